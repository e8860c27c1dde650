/* Passing handles between C and the Lua state that a world is attached to. */
#include "api/api.h"

#include "bind/attached.h"

#include <wits/lua.h>

static bool attached_here(world *w, lua_State *lua)
{
    return api_given(w, lua, "lua") &&
           ((!compat_lua_is_hidden && attached_to(w, lua)) ||
            fault_set(&w->fault, WITS_ERROR_STATE, "the world is not attached to this Lua state"));
}

wits_status wits_push_world(wits_world *w, struct lua_State *lua)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    return api_status(w, attached_here(w, lua) && attached_push(w, lua, (seat){0}));
}

wits_status wits_push_agent(wits_world *w, struct lua_State *lua, wits_agent agent)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    seat at = api_seat(w, agent);
    return api_status(w, at.block && attached_here(w, lua) && attached_push(w, lua, at));
}

wits_agent wits_to_agent(wits_world *w, struct lua_State *lua, int index)
{
    seat at = w && lua && !compat_lua_is_hidden ? attached_agent(lua, index) : (seat){0};
    return at.block && at.block->world == w ? seat_agent(at) : 0;
}
