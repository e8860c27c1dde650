#include "cli/inspector.h"

#include "cli/modules.h"

#ifdef HAVE_MICROHTTPD
#include "serve/server.h"

#define SERVER "wits.inspector"

static int server_serve(lua_State *L)
{
    lua_pushboolean(L, wits_inspector_serve(*(wits_inspector **)luaL_checkudata(L, 1, SERVER)));
    return 1;
}

static int server_close(lua_State *L)
{
    wits_inspector **held = (wits_inspector **)luaL_checkudata(L, 1, SERVER);
    wits_inspector_close(*held);
    *held = NULL;
    return 0;
}

static int open_server(lua_State *L)
{
    world *w = check_world(L, 1);
    const char *title = luaL_checkstring(L, 2);
    uint16_t port = (uint16_t)luaL_checkinteger(L, 3);
    name_first_script(L, w, 4);

    wits_inspector **held = (wits_inspector **)lua_newuserdatauv(L, sizeof(wits_inspector *), 0);
    *held = NULL;
    luaL_setmetatable(L, SERVER);
    if (inspector_open_paused(w, title, port, held) != WITS_OK) {
        lua_pushnil(L);
        lua_pushstring(L, w->fault.message);
    } else {
        lua_pushstring(L, wits_inspector_address(*held));
    }
    return 2;
}
#endif

int open_inspector(lua_State *L)
{
    lua_newtable(L);
#ifdef HAVE_MICROHTTPD
    static const luaL_Reg methods[] = {
        {"serve", server_serve}, {"close", server_close}, {"__gc", server_close}, {NULL, NULL}};
    define_class(L, SERVER, methods);
    lua_pushcfunction(L, open_server);
    lua_setfield(L, -2, "open");
#endif
    return 1;
}
