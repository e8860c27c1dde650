/* Saving and loading a world, or one agent. core/archive.h says how a load stays atomic, and
 * docs/formats.md has the format. Failures are left in the world's fault. */
#ifndef WITS_PERSIST_SAVE_H
#define WITS_PERSIST_SAVE_H

#include "base/hash.h"
#include "core/archive.h"
#include "core/world.h"

struct outline;

/* What only the bindings can do. None of them raises. */
typedef struct {
    /* Writes the table, and those in it, into `out` unless they are there, and gives its number,
     * from 1. `*known` begins as 0, and is dropped by the caller. A failure is left in `out`. */
    void (*write_table)(archive *out, script_ref *known, script_ref table, uint32_t *number,
                        uint32_t *count);

    /* Fills the archive's tables, and makes those that are 0. */
    void (*read_tables)(archive *a);

    /* Frees the programs that no script can start again, so that they are `abandoned`. */
    void (*collect)(world *w);

    /* The act that `was` stands for, compiled for these keys: from the request's `acts`, or one
     * that has been compiled already. The caller holds `*keep`. NULL if there is none. */
    program *(*find_act)(archive *a, script_ref acts, const scope *keys, const struct outline *was,
                         script_ref *keep);

    /* The act that `old` was compiled from, compiled for these keys. Likewise. */
    program *(*compile_again)(archive *a, const program *old, const scope *keys, script_ref *keep);

    /* The random stream that all scripts share; NULL if it is not the engine's. */
    uint64_t *(*shared_stream)(world *w);

    script_ref *numbering; /* unless NULL, a save leaves write_table's `known` there, held */

    struct reload_state *reload; /* NULL but in a reload */
} save_scripts;

/* Where the shared stream begins. A save leaves it out while it is still there. */
static inline uint64_t shared_stream_start(uint64_t seed)
{
    return hash_word(0, seed);
}

/* What a scene's play adds to the save of its world. A load fills the caller's own tables, even if
 * it is then refused. */
enum { PLAY_GAME, PLAY_UNREAD, PLAY_TABLES };
typedef struct {
    symbol *note;
    script_ref tables[PLAY_TABLES];
} saved_play;

/* A brain that saved agents may be given. */
typedef struct {
    brain *mind;
    script_ref keep;
} known_mind;

typedef struct {
    const save_scripts *scripts;
    const char *bytes;
    size_t size;
    const known_mind *brains; /* NULL: those that the world has had agents of */
    uint32_t brain_count;
    script_ref acts; /* a script's list of acts and brains for `find_act`, or 0 */
    bool alone;      /* the save is of one agent, which joins the world */
    bool seamless;   /* see archive.h. Scripts' handles of agents go on working */

    const saved_play *play; /* may be NULL */

    /* Either may be NULL, and may refuse the load by failing the archive. They are called when all
     * has been read: the first for the archive's `losses`, and again if rewound coroutines add to
     * them; the second for the world, as agent 0, and then for each agent that was loaded. */
    void (*report)(archive *a, void *user);
    void (*migrate)(archive *a, wits_agent agent, void *user);
    void *user;
} load_request;

/* The world, or with a seat that agent alone, in place of what `out` held. */
bool world_save(world *w, const save_scripts *scripts, seat only, text *out);

bool world_save_play(world *w, const save_scripts *scripts, const saved_play *play, text *out);

/* The note in a play's save, which the caller holds. The world is not changed. */
symbol *world_peek_note(world *w, const save_scripts *scripts, const char *bytes, size_t size);

/* Runs scripts. On success `*agent` is the one that came alone. */
bool world_load(world *w, const load_request *asked, wits_agent *agent);

#endif
