/* Reading and setting the named fields of a Lua table. Each leaves the stack as it was. */
#ifndef WITS_BIND_NAMED_FIELDS_H
#define WITS_BIND_NAMED_FIELDS_H

#include "bind/compat.h"

#include <stdbool.h>

/* ---- Of the table at `spec`, which a constructor has checked ---- */

static inline double number_in(lua_State *L, int spec, const char *name, double otherwise)
{
    double found = lua_getfield(L, spec, name) == LUA_TNIL ? otherwise : lua_tonumber(L, -1);
    lua_pop(L, 1);
    return found;
}

static inline lua_Integer integer_in(lua_State *L, int spec, const char *name,
                                     lua_Integer otherwise)
{
    lua_Integer found = lua_getfield(L, spec, name) == LUA_TNIL ? otherwise : lua_tointeger(L, -1);
    lua_pop(L, 1);
    return found;
}

static inline bool flag_in(lua_State *L, int spec, const char *name)
{
    lua_getfield(L, spec, name);
    bool found = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return found;
}

/* ---- In the table on top ---- */

static inline void set_string(lua_State *L, const char *name, const char *string)
{
    lua_pushstring(L, string);
    lua_setfield(L, -2, name);
}

static inline void set_integer(lua_State *L, const char *name, lua_Integer integer)
{
    lua_pushinteger(L, integer);
    lua_setfield(L, -2, name);
}

static inline void set_flag(lua_State *L, const char *name, bool truth)
{
    lua_pushboolean(L, truth);
    lua_setfield(L, -2, name);
}

#endif
