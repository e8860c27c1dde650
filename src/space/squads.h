/* Squads. The world owns them, and numbers them from 1; a number is never used again. What the core
 * knows of a squad is its board, whose first keys are the engine's. Writing those is how a leader
 * is appointed and a formation chosen. Functions that fail leave the reason in the world's fault.
 */
#ifndef WITS_SPACE_SQUADS_H
#define WITS_SPACE_SQUADS_H

#include "core/blackboard.h"
#include "space/tokens.h"

typedef enum { SQUAD_LEADER, SQUAD_SIZE, SQUAD_FORMATION, SQUAD_SPACING, SQUAD_OWN_KEYS } squad_key;

typedef struct {
    board board; /* first, so that an agent's membership leads here */
    const key *keys[SQUAD_OWN_KEYS];
    uint64_t number;
    symbol *name;            /* may be NULL */
    symbol *rank;            /* an expression over a member's keys; NULL: joining order */
    bool appointed;          /* no newcomer takes over from this leader */
    wits_agent announced;    /* the leader that the members last heard of */
    ARRAY(wits_vec) offsets; /* of the custom formation */
    token_box tokens;
    script_ref handle; /* the script's side of it, once there is one */
} squad;

typedef struct {
    ARRAY(squad *) squads; /* by number */
    uint64_t last_number;
    bool news;        /* some leader may be yet to be announced */
    token_box tokens; /* for agents in no squad */
} squad_service;

extern const service_kind squads_service;

/* ---- squads.c ---- */

/* The name and the rank may be NULL. With offsets, its formation is "custom". NULL on failure. */
squad *squad_make(world *w, const char *name, const char *rank, const wits_vec *offsets,
                  size_t offset_count);
void squad_disband(world *w, squad *gone);

/* NULL if it has been disbanded, or never was. */
squad *squad_numbered(const world *w, uint64_t number);

/* The oldest with that name, or NULL. */
squad *squad_named(const world *w, const char *name);

static inline squad *squad_of(seat at)
{
    return (squad *)seat_squad(at);
}

static inline value squad_read(const world *w, const squad *of, squad_key which)
{
    return column_read(w, of->keys[which], column_in(of->board.state, of->keys[which]), 0);
}

/* No seat while it is empty. */
seat squad_leader(const world *w, const squad *of);

/* A member's place in the joining order, from 0. Those behind one who leaves are not told, so they
 * have to search once. */
uint32_t squad_search_position(seat member);

static inline uint32_t squad_position(seat member)
{
    const membership *tie = &seat_extras(member)->member;
    bool unmoved = tie->position < tie->squad->members.count &&
                   tie->squad->members.items[tie->position] == seat_agent(member);
    return unmoved ? tie->position : squad_search_position(member);
}

/* The agent leaves any other squad. On failure nothing has changed. */
bool squad_join(squad *to, seat at);
void squad_leave(seat at);

/* To each member but `except`, in joining order. On failure, to none. */
bool squad_send(world *w, const squad *to, symbol *name, value payload, wits_agent except);

/* Unsets the keys that are not the engine's. */
void squad_clear(world *w, squad *of);

/* The box that the agent draws from. The service has been started. */
token_box *tokens_of(seat at);

/* ---- squad_saves.c ---- */

void squads_keep(archive *a, void *state);

/* ---- ranks.c ---- */

/* Minus infinity if it is unset, or with no `rank`. False if it is no number for this agent. */
bool squad_rank(const squad *of, seat at, double *rank);

/* The member of highest rank, and among equals the first to have joined; nil if there is none. */
value squad_successor(world *w, const squad *of);

/* ---- formations.c ---- */

/* Whether the squad can take this value as its `formation`, or as its `spacing`. */
bool formation_check(const squad *of, const value *given, fault *into);
bool formation_check_spacing(const value *given, fault *into);

/* Where the agent belongs. False if it has no squad, or its leader has no `pos`. */
bool formation_place(seat at, wits_vec *place);

#endif
