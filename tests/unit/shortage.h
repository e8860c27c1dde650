/* Makes each allocation of a long story fail in turn. The story is played once to learn its hashes,
 * and once more with a fork at each allocation. The child meets the failure, checks what became of
 * that step, shows that the world still works, and frees it. So no beginning is played twice. */
#ifndef WITS_TESTS_SHORTAGE_H
#define WITS_TESTS_SHORTAGE_H

#include "expect.h"
#include "fixture.h"
#include "places.h"

#include <unistd.h>

#ifdef _WIN32 /* where a story can only be played */
#define fork() (-1)
#define waitpid(id, status, options) (-1)
#else
#include <sys/wait.h>
#endif

enum { MOST_STEPS = 400, CHILDREN_AT_ONCE = 4 };

/* Lua collects and asks again, so it takes two failures in a row to reach its error paths. */
typedef enum { FAIL_NEVER, FAIL_ONE_REQUEST, FAIL_FOR_THE_STEP } failure;

/* What a step that is refused may leave. Either way it is then taken again, and must work. */
typedef enum { LEAVES_NOTHING, LEAVES_SOME } remains;

/* Which allocations fail. */
typedef struct {
    size_t stride; /* every Nth; with 0 the story is only played */
    bool by_place; /* of those that are the first from their place */
} sample;

typedef struct {
    pid_t id;
    char about[160];
    call_place place;
} child;

typedef struct trial {
    host h;
    uint64_t (*hash)(struct trial *s);
    void (*recover)(struct trial *s); /* uses the world a little, and frees everything */

    sample chosen;
    place_set places;
    size_t candidates, forks, faults;
    child children[CHILDREN_AT_ONCE];
    uint64_t hashes[MOST_STEPS + 1];
    size_t step;
    const char *name;
    bool armed, retried, reported;
    failure failing;
    size_t refused_size;
} trial;

static inline void trial_require(trial *s, bool holds, const char *what, const char *detail)
{
    if (holds)
        return;
    if (!s->failing)
        ck_abort_msg("%s: %s: %s", s->name, what, detail);
    (void)fprintf(stderr, "[%d] %s: %.600s\n", (int)getpid(), what, detail);
    _exit(1);
}

#define REQUIRE_OK(s, call)                                                                        \
    do {                                                                                           \
        bool worked = (call) == WITS_OK;                                                           \
        trial_require(s, worked, #call, worked ? "" : wits_last_error((s)->h.world));              \
    } while (0)

static inline void trial_await(trial *s, child *one)
{
    int status = 0;
    EXPECT(!one->id || waitpid(one->id, &status, 0) == one->id);
    one->id = 0;
    if (status) {
        s->faults++;
        (void)fprintf(stderr, "%s, status %d; the allocation was at:\n", one->about, status);
        print_place(&one->place);
    }
}

/* Returns in each child, and in the parent. */
static inline void trial_fork(trial *s, const call_place *at)
{
    for (failure how = FAIL_ONE_REQUEST; how <= FAIL_FOR_THE_STEP; how++) {
        child *next = &s->children[s->forks++ % CHILDREN_AT_ONCE];
        trial_await(s, next);
        *next = (child){fork(), .place = *at};
        EXPECT(next->id >= 0);
        if (next->id == 0) {
            s->failing = how;
            s->h.fail_at = s->h.requests;
            s->h.fail_for = SIZE_MAX / 2;
            return;
        }
        (void)snprintf(next->about, sizeof next->about, "[%d] %s in %s", (int)next->id,
                       how == FAIL_ONE_REQUEST ? "one failure" : "no memory", s->name);
    }
}

/* A wits_allocate_fn and a lua_Alloc, whose `user` is the trial. */
static inline void *trial_allocate(void *user, void *piece, size_t old_size, size_t new_size)
{
    trial *s = user;
    old_size = piece ? old_size : 0;
    if (s->armed && new_size > old_size) {
        if (s->failing == FAIL_ONE_REQUEST &&
            (new_size != s->refused_size || s->h.requests > s->h.fail_at + 1))
            s->h.fail_for = 0;
        if (!s->failing && s->chosen.stride) {
            call_place at = this_place();
            s->refused_size = new_size;
            if ((!s->chosen.by_place || place_is_new(&s->places, &at)) &&
                ++s->candidates % s->chosen.stride == 0)
                trial_fork(s, &at);
        }
    }
    return host_allocate(&s->h, piece, old_size, new_size);
}

/* The stories have no errors of their own. */
static inline void trial_report(trial *s, const char *message)
{
    trial_require(s, s->failing && strstr(message, "enough memory"), "another error", message);
    s->reported = true;
}

static inline void trial_begin(trial *s, const char *name)
{
    EXPECT(s->step < MOST_STEPS);
    s->step++;
    s->name = name;
    s->armed = true;
}

static inline void trial_disarm(trial *s)
{
    s->armed = false;
    s->h.fail_for = 0;
}

/* `error` is NULL if the step has worked. False: take it again. It does not return in a child that
 * is done. */
static inline bool trial_end(trial *s, const char *error, remains allowed)
{
    trial_disarm(s);
    if (error) {
        trial_require(s, s->failing && !s->retried, "it fails with memory to spare", error);
        trial_require(s, strstr(error, "memory"), "the wrong error", error);
        trial_require(s, allowed == LEAVES_SOME || s->hash(s) == s->hashes[s->step - 1],
                      "a refusal has changed the world", error);
        s->reported |= allowed == LEAVES_SOME;
        s->retried = true;
        return false;
    }
    uint64_t hash = s->hash(s);
    if (s->failing) {
        s->recover(s); /* a report may wait for the next tick */
        trial_require(s, s->reported || hash == s->hashes[s->step], "the hash differs",
                      s->retried ? "after a second try" : "with no error");
        trial_require(s, s->h.bytes == 0, "a leak", "");
        _exit(0);
    }
    s->hashes[s->step] = hash;
    return true;
}

static inline bool trial_end_call(trial *s, wits_status status, remains allowed)
{
    const char *error = s->h.world ? wits_last_error(s->h.world) : "no memory for a world";
    trial_require(s, status == WITS_OK || status == WITS_ERROR_MEMORY, "the wrong status", error);
    return trial_end(s, status == WITS_OK ? NULL : error, allowed);
}

/* A call of the C API. It does what it did with all its memory, or a script's error says why not,
 * or it is refused and changes nothing. */
#define STEP(s, call) STEP_THAT(s, LEAVES_NOTHING, call)
#define STEP_THAT(s, allowed, call) for (trial_begin(s, #call); !trial_end_call(s, call, allowed);)

/* The same for a function that gives zero or NULL for a failure. */
#define STEP_TO_GET(s, call) STEP(s, (call) ? WITS_OK : WITS_ERROR_MEMORY)

static inline void trial_play(trial *s, void (*story)(trial *s), sample chosen)
{
    s->chosen = chosen;
    s->step = 0;
    story(s);
    for (size_t i = 0; i < CHILDREN_AT_ONCE; i++)
        trial_await(s, &s->children[i]);
    EXPECT(s->h.bytes == 0);
}

#endif
