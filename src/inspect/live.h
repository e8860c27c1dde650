/* A live session: whether a game may tick, and the stream that its viewers read. It knows no
 * network, and is used only between ticks.
 *
 * The stream is records: a kind, a length in four bytes with the lowest first, and that many bytes.
 * Kind 'F' has the next piece of a film, and 'S' the session's state as JSON. All viewers share one
 * stream, of which only the latest LIVE_BACKLOG bytes are sure to be kept. */
#ifndef WITS_INSPECT_LIVE_H
#define WITS_INSPECT_LIVE_H

#include "base/text.h"

enum {
    LIVE_BACKLOG = 4 << 20,
    LIVE_GROWTH = 32 << 20, /* of a film's memory, beyond twice what its first shot took */
    LIVE_CROWD = 256,       /* in a world with more agents, only the watched one is filmed */
    LIVE_PAGE = 200,        /* the most agents in one answer of live_list */
    LIVE_BREAKS = 32
};

typedef struct live live;

/* Nanoseconds, for a profile. */
typedef uint64_t live_clock_fn(void *unused);

/* A place in the stream. `film` counts the times that the stream has begun anew. */
typedef struct {
    uint64_t film, offset;
} live_cursor;

/* "pause", "continue", "step", "profile", "unprofile", "watch" with an agent, or "break" and
 * "unbreak" with an act's name or path. Agent 0 is none to watch, and any for a break. */
typedef struct {
    const char *verb, *act;
    uint64_t agent;
} live_order;

typedef struct {
    const char *title;
    live_clock_fn *clock;
    bool (*read)(wits_world *w, const char *path, text *into); /* as in film_def */
} live_def;

/* NULL leaves a fault in the world. If the world is freed first, the session has ended. */
live *live_open(wits_world *w, const live_def *def);
void live_close(live *l);

/* A step lasts until the world has really ticked. */
bool live_may_tick(live *l);

/* False if the order makes no sense, or there is no room for it. */
bool live_obey(live *l, const live_order *order);

/* JSON: a page of the living agents whose id, name or brain has each word of `search`, and how many
 * those are. It lasts until the next call. NULL when out of memory. */
const char *live_list(live *l, const char *search, uint64_t from, uint64_t count);

/* Likewise the profile so far, or "null". */
const char *live_profile(live *l);

/* Adds the state to the stream, changed or not. Call it each second. */
void live_tell(live *l, bool ended);

/* A viewer goes on from `at` if it can, and is otherwise moved to the beginning of a film. Nothing
 * is filmed before the first joins. False when out of memory. */
bool live_join(live *l, live_cursor *at);
void live_leave(live *l);

/* How many bytes were copied; -1 if those at the cursor are no longer kept. */
ptrdiff_t live_read(live *l, live_cursor *at, char *into, size_t most);

#endif
