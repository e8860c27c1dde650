/* Agents come, go, and swap brains. While the world is busy, going and swapping are requests: the
 * agent's acts are halted at once, and ended when the running turn is over. */
#ifndef WITS_CORE_AGENT_H
#define WITS_CORE_AGENT_H

#include "core/world.h"

/* `keep` is the script's side of the brain. No seat on failure. */
seat agent_spawn(world *w, brain *mind, script_ref keep);

/* Takes back a spawn whose agent nobody has seen. */
void agent_unspawn(seat at);

bool agent_despawn(seat at);
bool agent_swap_brain(seat at, brain *mind, script_ref keep);

/* Holds the request's program and ref. */
bool agent_request(world *w, request wanted);

/* Carries out the requests, and those that they lead to. */
void agents_settle(world *w);
void agents_despawn_all(world *w);

/* Frees what agents hold, with no act told. */
void agents_abandon(world *w);

/* The string in its key "name", or NULL. */
const char *agent_name(seat at);

/* No seat if none lives. */
seat seat_of_id(const world *w, uint32_t id);

#endif
