/* What lua/wits/scene.lua needs in order to save a play, as lua/meta/native.lua declares it. */
#include "bind/saves.h"

int list_unread(lua_State *L)
{
    host_side *host = &self_world(L)->host;
    uint32_t taken = host->emitted_taken;
    lua_settop(L, 1);
    lua_pushcfunction(L, world_emitted);
    lua_insert(L, 1);
    int status = lua_pcall(L, 1, 1, 0);
    host->emitted_taken = taken;
    if (status != LUA_OK)
        return lua_error(L);
    set_integer(L, "old",
                host->emitted_by_last_tick > taken ? host->emitted_by_last_tick - taken : 0);
    return 1;
}

/* The event is filled in where the world holds it, so an error on the way leaks nothing. */
static void add_unread(lua_State *L, world *w, int index)
{
    enum { AGENT = -3, NAME, PAYLOAD };
    lua_getfield(L, index, "agent");
    lua_getfield(L, index, "name");
    lua_getfield(L, index, "payload");
    check_string(L, NAME, "a saved event's name");
    if (!array_push(w->mem, &w->host.emitted, (emitted_event){0}))
        raise_no_memory(L);
    emitted_event *added = &w->host.emitted.items[w->host.emitted.count - 1];
    const agent_handle *from = TO_HANDLE(L, AGENT, TAG_AGENT, agent_handle);
    added->agent = from ? from->agent : 0;
    added->handle = from ? bind_ref(L, w, AGENT) : 0;
    added->content.name = make_symbol(L, w, NAME);
    added->content.payload = check_value(L, w, PAYLOAD, "a saved event's payload");
}

int restore_unread(lua_State *L)
{
    world *w = self_world(L);
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_getfield(L, 2, "old");
    lua_Integer old = lua_tointeger(L, -1);
    w->host.emitted_taken = w->host.emitted.count;
    for (lua_Integer i = 1; lua_settop(L, 2), lua_rawgeti(L, 2, i) == LUA_TTABLE; i++) {
        add_unread(L, w, 3);
        if (i <= old)
            w->host.emitted_by_last_tick = w->host.emitted.count;
    }
    return 0;
}

static int push_note(lua_State *L)
{
    push_symbol(L, lua_touserdata(L, 1));
    return 1;
}

int read_play_note(lua_State *L)
{
    world *w = self_world(L);
    const char *bytes = check_string(L, 2, "the save");
    symbol *note = world_peek_note(w, &lua_saves, bytes, lua_rawlen(L, 2));
    if (!note) {
        lua_pushnil(L);
        lua_pushstring(L, w->fault.message);
        return 2;
    }
    lua_pushcfunction(L, push_note);
    lua_pushlightuserdata(L, note);
    int status = lua_pcall(L, 1, 1, 0);
    symbol_drop(note);
    return status == LUA_OK ? 1 : lua_error(L);
}
