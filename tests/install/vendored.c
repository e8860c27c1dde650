/* A game that has the amalgamation among its own sources. Usage: game SCRIPT [ARGUMENT...] */
#include <wits/wits.h>

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>

/* The amalgamation's header declares this; an installed Wits has it in <wits/lua.h>. */
#ifndef WITS_LUA_H
#include <wits/lua.h>
#endif

int main(int argc, char **argv)
{
    lua_State *lua = argc > 1 ? luaL_newstate() : NULL;
    if (!lua)
        return 2;
    luaL_openlibs(lua);
    lua_newtable(lua);
    for (int i = 1; i < argc; i++) {
        lua_pushstring(lua, argv[i]);
        lua_rawseti(lua, -2, i - 1);
    }
    lua_setglobal(lua, "arg");

    wits_world_def def = wits_default_world_def();
    wits_world *world = NULL;
    bool ran = wits_world_attach(&def, lua, &world) == WITS_OK && !luaL_dofile(lua, argv[1]);
    if (!ran)
        fprintf(stderr, "%s\n", world ? lua_tostring(lua, -1) : "cannot attach a world");
    wits_world_destroy(world);
    lua_close(lua);
    return ran ? 0 : 1;
}
