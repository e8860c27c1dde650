/* Wits in the host's own Lua 5.4 state. */
#ifndef WITS_LUA_H
#define WITS_LUA_H

#include <wits/wits.h>

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

/* Makes a world whose scripts run in `lua`, where `require "wits"` then works. The state's globals,
 * hooks and collector are left alone, so there is no sandbox and no memory limit. Destroy the world
 * before closing the state. A libwits that was built --with-lua-source has a Lua of its own, and
 * refuses with WITS_ERROR_STATE. */
WITS_API wits_status wits_world_attach(const wits_world_def *def, struct lua_State *lua,
                                       wits_world **world);

/* Push the Lua handle of an attached world, or of one of its agents. */
WITS_API wits_status wits_push_world(wits_world *world, struct lua_State *lua);
WITS_API wits_status wits_push_agent(wits_world *world, struct lua_State *lua, wits_agent agent);

/* The living agent of this world at a stack index, or zero. */
WITS_API wits_agent wits_to_agent(wits_world *world, struct lua_State *lua, int index);

#ifdef __cplusplus
}
#endif

#endif
