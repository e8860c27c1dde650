/* A host with a Lua of its own, and a libwits that was built --with-lua-source. */
#include <wits/lua.h>

#include <lauxlib.h>
#include <lualib.h>
#include <string.h>

static void note(void *user, wits_log_level level, const char *message)
{
    *(bool *)user = level == WITS_LOG_ERROR && strstr(message, "--with-lua-source");
}

int main(void)
{
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    bool told = false;
    wits_world_def def = wits_default_world_def();
    def.user = &told;
    def.log = note;

    wits_world *world;
    bool refused = wits_world_attach(&def, lua, &world) == WITS_ERROR_STATE && !world && told;
    bool apart = wits_world_create(&def, &world) == WITS_OK &&
                 wits_push_world(world, lua) == WITS_ERROR_STATE && !wits_to_agent(world, lua, 1);
    wits_world_destroy(world);
    lua_close(lua);
    return refused && apart ? 0 : 1;
}
