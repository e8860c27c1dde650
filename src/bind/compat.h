/* Lua's headers, and what differs between its versions. */
#ifndef WITS_BIND_COMPAT_H
#define WITS_BIND_COMPAT_H

#include "base/compiler.h"

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#if LUA_VERSION_NUM < 504 || (LUA_VERSION_NUM == 504 && LUA_VERSION_RELEASE_NUM < 50404)
#error "Wits needs Lua 5.4.4 or later"
#endif

/* Whether this Lua is a copy that no host can call, so that a host's state is another Lua's. */
#ifdef WITS_LUA_SOURCE
extern const bool compat_lua_is_hidden;
#else
static const bool compat_lua_is_hidden = false;
#endif

/* Runs the thread's pending `<close>` variables, and makes it fit to start again. */
static inline int compat_close_thread(lua_State *thread, lua_State *from)
{
#if LUA_VERSION_RELEASE_NUM >= 50406
    return lua_closethread(thread, from);
#elif LUA_VERSION_RELEASE_NUM == 50405
    return lua_resetthread(thread, from);
#else
    return lua_resetthread(thread);
#endif
}

static inline lua_State *compat_new_state(lua_Alloc allocate, void *user)
{
#if LUA_VERSION_NUM >= 505
    return lua_newstate(allocate, user, 0);
#else
    return lua_newstate(allocate, user);
#endif
}

/* The first makes the collector's basic step about 500 of Lua's units of work. The second collects
 * as if so much had been allocated, or for 0 takes a basic step; it is true if a cycle has ended.
 */
#if LUA_VERSION_NUM >= 505
#define COMPAT_PACE_COLLECTOR(L)                                                                   \
    (lua_gc(L, LUA_GCPARAM, LUA_GCPSTEPMUL, 100),                                                  \
     lua_gc(L, LUA_GCPARAM, LUA_GCPSTEPSIZE, (int)(512 * sizeof(void *))))
#define COMPAT_STEP_COLLECTOR(L, bytes) (lua_gc(L, LUA_GCSTEP, (size_t)(bytes)) == 1)
#else
#define COMPAT_PACE_COLLECTOR(L) lua_gc(L, LUA_GCINC, 0, 8, 10)
#define COMPAT_STEP_COLLECTOR(L, bytes) (lua_gc(L, LUA_GCSTEP, (int)((bytes) / 1024)) == 1)
#endif

#endif
