/* A player replays the recording of a C host. It is a host itself: it makes a world with a private
 * state, makes the recorded calls, and answers the world's callbacks as the game did. */
#ifndef WITS_API_PLAYER_H
#define WITS_API_PLAYER_H

#include "api/callbacks.h"
#include "persist/differences.h"

typedef struct {
    uint64_t owner; /* a brain's number, or 0 */
    const char *name;
    wits_key handle; /* 0 until it is first used */
} played_key;

typedef struct {
    tape *from;
    world *world;
    observer seen;
    uint64_t ticks;
    differences found; /* in the last step */
    bool over;         /* it can go no further */
    fault problem;     /* its status is WITS_OK unless the replay has failed */

    const char *edits; /* a folder whose files are read in place of the recorded ones, or NULL */
    uint32_t edits_read;

    /* The rest is its own. */
    unsigned depth; /* of calls inside callbacks */
    memory mem;
    arena arena;
    ARRAY(wits_brain) brains;
    ARRAY(played_key) keys;
    map files;   /* by the hash of the path: a span */
    map strings; /* likewise, for the scripts that the game gave as strings */
    text file, source;
    ARRAY(wits_path_step) steps;
} player;

/* Plays what comes before the first tick. The tape and `edits` must outlive it, and it must not
 * move. Free it after a failure too. */
bool player_open(player *p, tape *from, const char *edits);

/* Plays the next tick, or after the last what is left. False if it has failed. */
bool player_step(player *p);
void player_free(player *p);

/* Puts a script that the replay has run in place of what `into` held. */
bool player_source(player *p, const char *name, text *into);

/* ---- For player.c and player_calls.c ---- */

/* Makes the call that an entry stands for. */
wits_status player_call(player *p, entry *call);

/* Those of them that give the world callbacks. */
wits_status player_provide(player *p, const entry *call);
wits_status player_load(player *p, const entry *call);

/* What the folder of edits has in place of this script. It lasts until `into` is next used. */
const char *player_edited(player *p, const char *path, text *into);

/* The source must be the tape's. */
void player_keep_string(player *p, const char *name, const char *source);

/* Its steps last until the next one is read. */
wits_status player_read_route(player *p, entry *from, wits_path *route);

/* Fails the replay. */
wits_status player_no_memory(player *p);

#endif
