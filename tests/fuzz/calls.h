/* What the files of the `calls` target share: a host whose every choice is read from the input. */
#ifndef WITS_TESTS_FUZZ_CALLS_H
#define WITS_TESTS_FUZZ_CALLS_H

#include "games.h"

enum { RECENT_COUNT = 8 };

/* The last few handles of one kind. They stay when they go stale. */
typedef struct {
    uint64_t handles[RECENT_COUNT];
    unsigned count;
} recent;

typedef struct {
    tally tally; /* first, as the world's `user` is both */
    const uint8_t *at, *end;
    wits_world *world;
    struct lua_State *lua; /* NULL unless the world is attached */
    unsigned depth;        /* of callbacks */
    unsigned excuses;      /* for a failed call to have changed the world, such as callbacks */
    recent agents, brains, keys, squads, jobs, commands, domains;
    text saved;
    bool saved_alone;
} caller;

/* ---- call_choices.c. At the end of the input, each gives its plainest choice. ---- */

/* From 0 to `limit` - 1, which is at most 255. */
unsigned pick(caller *c, unsigned limit);

/* True for one byte in 32: the time for a wrong argument. */
bool errs(caller *c);

#define PICK(c, items) ((items)[pick(c, COUNT(items))])
#define OR_NULL(c, pointer) (errs(c) ? NULL : (pointer))

double pick_number(caller *c);
wits_vec pick_vec(caller *c);
wits_value pick_value(caller *c);
uint64_t pick_handle(caller *c, const recent *from);
wits_agent pick_agent(caller *c);

/* One of these names, which end with a NULL; or seldom a wrong one. */
const char *pick_name(caller *c, const char *const *names);
#define PICK_NAME(c, ...) pick_name(c, (const char *const[]){__VA_ARGS__, NULL})

const char *pick_key_name(caller *c);

/* A def's `size`. */
size_t pick_size(caller *c, size_t right);

/* Passes over zero. */
void keep_handle(recent *into, uint64_t handle);

/* ---- Calls. Each returns the status of the one that may change the world. ---- */

typedef wits_status call_fn(caller *c, wits_world *w);

typedef struct {
    call_fn *const *calls;
    unsigned count;
} call_list;

extern const call_list world_calls, service_calls;

/* ---- calls.c ---- */

/* Makes a few calls from inside a callback. */
void call_back_in(caller *c);

/* Its `user` is a text. */
wits_write_fn write_to_text;

/* The recording of a short random game, with no failed allocation. */
void record_random_calls(unsigned seed, text *into);

/* ---- call_world.c ---- */

/* Provides what the games ask of a host, loads one, and spawns its brains. */
void begin_game(caller *c, const game *chosen);

/* ---- recordings.c ---- */

/* Replays it to its end. If not alike, `why` has the first difference or the refusal. */
bool replays_alike(const char *bytes, size_t size, fault *why);

#endif
