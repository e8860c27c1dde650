#include "cli/modules.h"

world *check_world(lua_State *L, int index)
{
    const world_handle *handle = TO_HANDLE(L, index, TAG_WORLD, world_handle);
    if (!handle || !handle->world)
        raise_wrong_type(L, index, "what is watched", "a world");
    return handle->world;
}

void name_first_script(lua_State *L, world *w, int index)
{
    if (lua_type(L, index) != LUA_TSTRING)
        return;
    text_clear(&w->first_script);
    text_add(&w->first_script, lua_tostring(L, index));
}

void define_class(lua_State *L, const char *type, const luaL_Reg *methods)
{
    luaL_newmetatable(L, type);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}
