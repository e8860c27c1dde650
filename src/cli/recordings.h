/* The module "wits.cli.recordings", as lua/meta/recordings.lua declares it. */
#ifndef WITS_CLI_RECORDINGS_H
#define WITS_CLI_RECORDINGS_H

#include "api/player.h"
#include "bind/handles.h"

int open_recordings(lua_State *L);

/* Pushes what the agent's `inspect` gives, as plain data. Its world may be of another Lua state. */
void push_inspection(lua_State *L, seat at);

/* The player of a game's reel that has been started, or NULL for any other value. */
player *to_game(lua_State *L, int index);

#endif
