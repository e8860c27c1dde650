/* A profile: where the time of a world's ticks goes. It only watches, and has its own memory.
 *
 * A *part* is an act, a script function, a service or a stage of the tick. A *span* is one visit to
 * a part. Each moment belongs to the innermost open span, so own times add up to the ticks exactly.
 * The profile's time stands still between ticks and during a pause. */
#ifndef WITS_CORE_PROFILE_H
#define WITS_CORE_PROFILE_H

#include "base/heap.h"
#include "core/types.h"

/* Guards each hook of tracing, profiling and recording. The benchmark of what they cost while they
 * are off has a build with WITS_NO_HOOKS as its baseline. */
#ifdef WITS_NO_HOOKS
#define HOOKED(test) (0 && (test))
#else
#define HOOKED(test) UNLIKELY(test)
#endif

/* Nanoseconds since any moment. */
typedef uint64_t profile_clock_fn(void *user);

typedef enum {
    PART_ENGINE,
    PART_SCENE,
    PART_SERVICE,
    PART_BRAIN,
    PART_ACT,
    PART_FUNCTION,
    PART_KIND_COUNT
} part_kind;

enum {
    PROFILE_PART_LIMIT = 10000,
    PROFILE_BRANCH_LIMIT = 30000,
    PROFILE_BAR_LIMIT = 4096,
    PROFILE_TICK_SLICES = 8192, /* kept of one tick */
    PROFILE_SLICE_LIMIT = 65536 /* kept in all */
};

typedef struct {
    part_kind kind;
    const char *name;
    const char *where, *brain, *path; /* each may be NULL */
} part_label;

typedef struct {
    part_label label;
    uint32_t number;
    uint32_t open; /* its spans that are */
    uint64_t calls, own, total;
} profile_part;

/* A part, as it is reached from one other. The first is the tick, which has no parent. */
typedef struct profile_branch {
    profile_part *part;
    const struct profile_branch *parent;
    uint32_t number;
    uint64_t calls, own;
} profile_branch;

/* A span, open or kept. */
typedef struct {
    profile_branch *branch;
    uint64_t start, time;
    uint32_t calls;
    uint32_t agent; /* its id; 0 for none, or for a batch */
} profile_slice;

/* `ticks_a_bar` ticks in a row. */
typedef struct {
    uint64_t first, last; /* the world's numbers for them */
    uint64_t count;
    uint64_t own[PART_KIND_COUNT];
    uint64_t slowest, slowest_start, slowest_time;
} profile_bar;

/* A tick with its spans, in the order of their ends. */
typedef struct {
    heap_node by_time;
    uint64_t number;
    uint64_t shortest; /* spans below this were left out */
    uint32_t count;
    profile_slice slices[];
} profile_tick;

typedef struct profile {
    memory mem;
    profile_clock_fn *clock;
    void *user;
    uint64_t reading; /* the clock's last */
    uint64_t time;
    uint64_t ticks;
    bool running; /* its time passes */

    arena arena;
    map part_by_hash, branch_by_hash;
    ARRAY(profile_part *) parts;
    ARRAY(profile_branch *) branches;
    ARRAY(profile_slice) open;
    uint64_t unplaced; /* calls with no room for a part or a branch: their time is their caller's */

    /* The tick under way: */
    profile_bar bar;
    ARRAY(profile_slice) slices;
    uint64_t shortest;

    ARRAY(profile_bar) bars;
    uint64_t ticks_a_bar;
    heap slowest; /* of profile_tick */
    uint32_t kept_slices;

    /* The bindings' own: the functions that the running script is in. */
    ARRAY(struct profiled_call) calls;
} profile;

typedef struct profiled_call {
    const void *thread, *function;
    uint32_t depth; /* of the open spans, before it */
    bool tail;
} profiled_call;

/* Both only between ticks. Starting a world's profile again does nothing. False when out of memory.
 * A world stops its profile as it is freed. */
bool profile_start(world *w, profile_clock_fn *clock, void *user);
void profile_stop(world *w);

/* ---- Spans. Entering returns a depth, and leaving closes every span above that depth. Outside a
 * tick, or with a NULL part, entering does nothing. ---- */

/* `hash` is of what makes the part itself. The second copies the label. Both may give NULL.
 */
profile_part *profile_find_part(const profile *p, uint64_t hash);
profile_part *profile_add_part(profile *p, uint64_t hash, part_label label);

uint32_t profile_enter(profile *p, profile_part *part, uint32_t calls, uint32_t agent);
uint32_t profile_enter_named(profile *p, part_label label);
uint32_t profile_enter_act(profile *p, const frame *f, const node *n, lanes set);
void profile_leave(profile *p, uint32_t depth);

/* Does the statement as a part of its own, if the world has a profile. */
#define PROFILED(w, kind, name, statement)                                                         \
    do {                                                                                           \
        profile *profile_ = HOOKED((w)->profile) ? (w)->profile : NULL;                            \
        uint32_t depth_ = profile_ ? profile_enter_named(profile_, (part_label){kind, name}) : 0;  \
        statement;                                                                                 \
        if (profile_)                                                                              \
            profile_leave(profile_, depth_);                                                       \
    } while (0)

/* Around the work of whoever watches the world. Both accept NULL, and pauses may nest. */
bool profile_pause(profile *p);
void profile_go_on(profile *p, bool was_running);

/* ---- Ticks ---- */

void profile_begin_tick(profile *p);
void profile_end_tick(profile *p, uint64_t number);

/* Around the game's own work before a tick, which then counts as a part of that tick. */
void profile_begin_step(profile *p, const char *where);
void profile_end_step(profile *p);

/* For profile.c: a span has closed; the tick has. */
void profile_keep_slice(profile *p, const profile_slice *closed);
void profile_keep_tick(profile *p, const profile_slice *whole, uint64_t number);
void profile_free_ticks(profile *p);

#endif
