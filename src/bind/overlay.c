/* world:overlay([agent [, layers]]) */
#include "inspect/overlay.h"

#include "bind/handles.h"

enum { AGENT = 2, LAYERS };

static uint32_t check_layer(lua_State *L, world *w, int index)
{
    nearest search = {check_string(L, index, "a layer")};
    for (unsigned bit = 0; layer_names[bit]; bit++) {
        if (strcmp(layer_names[bit], search.wanted) == 0)
            return 1U << bit;
        nearest_offer(&search, layer_names[bit]);
    }
    fault_set(&w->fault, WITS_ERROR_ARGUMENT, "the overlay has no layer \"%.80s\"", search.wanted);
    fault_suggest(&w->fault, &search);
    raise_fault(L, &w->fault);
}

static uint32_t check_layers(lua_State *L, world *w)
{
    if (lua_isnil(L, LAYERS))
        return WITS_ALL_LAYERS;
    if (!lua_istable(L, LAYERS))
        return check_layer(L, w, LAYERS);
    uint32_t layers = 0;
    for (lua_pushnil(L); lua_next(L, LAYERS); lua_pop(L, 1))
        layers |= check_layer(L, w, -1);
    return layers;
}

static seat check_drawn_agent(lua_State *L, world *w)
{
    if (lua_isnil(L, AGENT))
        return (seat){0};
    const agent_handle *given = TO_HANDLE(L, AGENT, TAG_AGENT, agent_handle);
    if (!given)
        raise_wrong_type(L, AGENT, "whose overlay it is", "an agent, or nil for all");
    if (is_foreign_agent(L, w, AGENT))
        raise_error(L, "that agent is of another world");
    seat at = bind_to_agent(L, AGENT);
    if (!at.block)
        raise_despawned(L, given);
    return at;
}

static void push_shape(lua_State *L, world *w, const wits_shape *of)
{
    lua_createtable(L, 0, 4);
    set_string(L, "layer", layer_names[bits_lowest(of->layer)]);
    push_vec(L, of->from);
    lua_setfield(L, -2, "from");
    if (of->text)
        lua_pushstring(L, of->text);
    else
        push_vec(L, of->to);
    lua_setfield(L, -2, of->text ? "text" : "to");
    seat owner = seat_of(w, of->agent);
    if (owner.block) {
        bind_push_agent(L, owner);
        lua_setfield(L, -2, "agent");
    }
}

/* Takes the world and the overlay. */
static int push_shapes(lua_State *L)
{
    const overlay *drawn = lua_touserdata(L, 2);
    lua_newtable(L);
    for (uint32_t i = 0; i < drawn->shapes.count; i++) {
        push_shape(L, lua_touserdata(L, 1), &drawn->shapes.items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int list_shapes(lua_State *L)
{
    world *w = self_world(L);
    lua_settop(L, LAYERS);
    seat only = check_drawn_agent(L, w);
    uint32_t layers = check_layers(L, w);
    overlay drawn = {0};
    if (!overlay_draw(&drawn, w, only, layers)) {
        overlay_free(&drawn);
        raise_fault(L, &w->fault);
    }
    lua_pushcfunction(L, push_shapes);
    lua_pushlightuserdata(L, w);
    lua_pushlightuserdata(L, &drawn);
    int status = lua_pcall(L, 2, 1, 0);
    overlay_free(&drawn);
    return status == LUA_OK ? 1 : lua_error(L);
}

int world_overlay(lua_State *L)
{
    return call_undisturbed(L, self_world(L), list_shapes);
}
