#include "cli/inspector.h"

#include "bind/bind.h"
#include "bind/handles.h"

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
    static const luaL_Reg methods[] = {
        {"serve", server_serve}, {"close", server_close}, {"__gc", server_close}, {NULL, NULL}};
    const world_handle *handle = TO_HANDLE(L, 1, TAG_WORLD, world_handle);
    if (!handle || !handle->world)
        raise_wrong_type(L, 1, "what is inspected", "a world");
    const char *title = luaL_checkstring(L, 2);
    uint16_t port = (uint16_t)luaL_checkinteger(L, 3);

    wits_inspector **held = (wits_inspector **)lua_newuserdatauv(L, sizeof(wits_inspector *), 0);
    *held = NULL;
    luaL_newmetatable(L, SERVER);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    if (inspector_open_paused(handle->world, title, port, held) != WITS_OK) {
        lua_pushnil(L);
        lua_pushstring(L, handle->world->fault.message);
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
    lua_pushcfunction(L, open_server);
    lua_setfield(L, -2, "open");
#endif
    return 1;
}
