/* Between Lua's values and the core's, and the anchors that keep a world's Lua objects alive. */
#include "bind/maps.h"

static void push_from_shelf(lua_State *L, const world *w, int at)
{
    lua_State *shelf = handle_of(w)->shelf;
    lua_pushvalue(shelf, at);
    lua_xmove(shelf, L, 1);
}

script_ref bind_ref(lua_State *L, world *w, int index)
{
    index = lua_absindex(L, index);
    script_ref ref = ref_make(w);
    if (!ref)
        raise_no_memory(L);
    push_from_shelf(L, w, AT_ANCHORS);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, ref);
    lua_pop(L, 1);
    return ref;
}

void bind_push_ref(lua_State *L, world *w, script_ref ref)
{
    lua_State *shelf = handle_of(w)->shelf;
    lua_rawgeti(shelf, AT_ANCHORS, ref);
    lua_xmove(shelf, L, 1);
}

void bind_push_world(lua_State *L, world *w)
{
    push_from_shelf(L, w, AT_WORLD);
}

/* An agent has one handle for life, so that handles compare equal and serve as table keys. */
void bind_push_agent(lua_State *L, seat at)
{
    world *w = at.block->world;
    script_ref *ref = &at.block->script_handles[at.lane];
    if (*ref) {
        bind_push_ref(L, w, *ref);
        return;
    }
    agent_handle *made = push_handle(L, TAG_AGENT, sizeof *made, 1);
    bind_push_world(L, w);
    lua_setiuservalue(L, -2, 1);
    *ref = bind_ref(L, w, -1);
    *made = (agent_handle){TAG_AGENT, at.lane, at.block, seat_agent(at)};
}

bool is_foreign_agent(lua_State *L, const world *w, int index)
{
    const block *home = bind_to_agent(L, index).block;
    return home && home->world != w;
}

seat bind_to_agent(lua_State *L, int index)
{
    const agent_handle *found = TO_HANDLE(L, index, TAG_AGENT, agent_handle);
    return found ? (seat){found->home, found->lane} : (seat){0};
}

void push_symbol(lua_State *L, const symbol *of)
{
    if (of)
        lua_pushlstring(L, of->bytes, of->length);
    else
        lua_pushnil(L);
}

static int push_written(lua_State *L)
{
    const text *written = lua_touserdata(L, 1);
    lua_pushlstring(L, written->bytes, written->length);
    return 1;
}

void push_and_free(lua_State *L, text *written, bool whole)
{
    lua_pushcfunction(L, push_written);
    lua_pushlightuserdata(L, written);
    int status = whole ? lua_pcall(L, 1, 1, 0) : LUA_OK;
    text_free(written);
    if (!whole)
        raise_no_memory(L);
    if (status != LUA_OK)
        lua_error(L);
}

void push_value(lua_State *L, world *w, const value *of)
{
    switch (value_alive(w, *of).type) {
    case WITS_BOOLEAN:
        lua_pushboolean(L, of->as.boolean);
        break;
    case WITS_NUMBER:
        push_number(L, of->as.number);
        break;
    case WITS_INTEGER:
        lua_pushinteger(L, of->as.integer);
        break;
    case WITS_STRING:
        push_symbol(L, of->as.string);
        break;
    case WITS_VEC:
        push_vec(L, of->as.vec);
        break;
    case WITS_AGENT:
        bind_push_agent(L, seat_of_living(w, of->as.agent));
        break;
    case WITS_TABLE:
        bind_push_ref(L, w, of->as.table);
        break;
    case WITS_PATH:
        push_route(L, symbol_hold(of->as.string));
        break;
    default:
        lua_pushnil(L);
    }
}

static bool peek_handle(lua_State *L, int index, value *out)
{
    const vec_handle *vec = TO_HANDLE(L, index, TAG_VEC, vec_handle);
    const agent_handle *agent = TO_HANDLE(L, index, TAG_AGENT, agent_handle);
    if (vec)
        *out = value_vec(vec->vec);
    else if (agent && agent->home)
        *out = value_agent(agent->agent);
    return vec || agent;
}

bool peek_value(lua_State *L, int index, value *out)
{
    *out = value_nil();
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
        return true;
    case LUA_TBOOLEAN:
        *out = value_boolean(lua_toboolean(L, index));
        return true;
    case LUA_TNUMBER:
        *out = lua_isinteger(L, index) ? (value){WITS_INTEGER, {.integer = lua_tointeger(L, index)}}
                                       : value_number(lua_tonumber(L, index));
        return true;
    case LUA_TSTRING:
        out->type = WITS_STRING;
        return true;
    case LUA_TTABLE:
        out->type = WITS_TABLE;
        return true;
    default:
        return peek_handle(L, index, out);
    }
}

value check_value(lua_State *L, world *w, int index, const char *what)
{
    value found;
    if (!peek_value(L, index, &found))
        raise_wrong_type(L, index, what, "a boolean, number, string, vec, agent or table");
    if (is_foreign_agent(L, w, index))
        raise_error(L, "%s is an agent of another world", what);
    if (found.type == WITS_STRING)
        found.as.string = make_symbol(L, w, index);
    else if (found.type == WITS_TABLE)
        found.as.table = bind_ref(L, w, index);
    return found;
}

symbol *make_symbol(lua_State *L, world *w, int index)
{
    size_t length;
    const char *bytes = lua_tolstring(L, index, &length);
    symbol *made = symbol_make(&w->shared->symbols, bytes, length);
    if (!made)
        raise_no_memory(L);
    return made;
}

symbol *find_symbol(lua_State *L, const world *w, int index)
{
    size_t length;
    const char *bytes = lua_tolstring(L, index, &length);
    return symbol_find(&w->shared->symbols, bytes, length);
}
