/* The methods of worlds. */
#include "bind/differences.h"
#include "bind/handles.h"
#include "bind/jobs.h"
#include "bind/maps.h"
#include "bind/reload.h"
#include "bind/squads.h"
#include "core/agent.h"
#include "core/blackboard.h"

/* Checks the key and the value on top against the brain. */
static void check_given_key(lua_State *L, world *w, const brain *mind)
{
    nearest search = {check_string(L, -2, "a key's name")};
    const key *declared = scope_find(mind->keys, find_symbol(L, w, -2));
    if (!declared && !mind->open) {
        scope_offer(mind->keys, &search);
        key_refuse(mind, &search, &w->fault);
        raise_fault(L, &w->fault);
    }
    value given;
    if (!peek_value(L, -1, &given))
        raise_error(L, "key \"%s\" cannot hold a value of type %s", search.wanted, type_at(L, -1));
    if (is_foreign_agent(L, w, -1))
        raise_error(L, "key \"%s\" is given an agent of another world", search.wanted);
    if (value_has_nan(&given))
        raise_error(L, "key \"%s\" cannot hold NaN", search.wanted);
    if (declared && declared->type == WITS_PATH && given.type == WITS_TABLE)
        given.type = WITS_PATH;
    if (declared && !(key_is_writable(declared, &w->fault) &&
                      key_accepts(declared->name, declared->type, &given, &w->fault)))
        raise_fault(L, &w->fault);
}

/* Takes the new agent's seat and its keys. Like defaults, those are no news to a watcher. */
static int fill_agent(lua_State *L)
{
    seat at = *(seat *)lua_touserdata(L, 1);
    world *w = at.block->world;
    bind_push_agent(L, at);
    for (lua_pushnil(L); lua_istable(L, 2) && lua_next(L, 2); lua_pop(L, 1)) {
        const key *declared = scope_find(at.block->brain->keys, find_symbol(L, w, -2));
        if (declared) {
            value given = declared->type == WITS_PATH ? check_route(L, w, -1)
                                                      : check_value(L, w, -1, "the value");
            key_accepts(declared->name, declared->type, &given, &w->fault);
            cell to = cell_of_agent(at, declared);
            cell_store(&to, given);
            value_drop(w, &given);
        } else {
            lua_pushvalue(L, -2);
            lua_pushvalue(L, -2);
            lua_settable(L, 3);
        }
    }
    lua_settop(L, 3);
    return 1;
}

static int spawn(lua_State *L)
{
    world *w = self_world(L);
    brain *mind = current_brain(L, w, 2);
    if (!mind)
        raise_wrong_type(L, 2, "what spawn is given", "a brain, made with wits.brain");
    if (is_origin(L, 3))
        lua_settop(L, 2);
    if (!lua_isnoneornil(L, 3) && !lua_istable(L, 3))
        raise_wrong_type(L, 3, "the keys", "a table");
    lua_settop(L, 3);
    for (lua_pushnil(L); lua_istable(L, 3) && lua_next(L, 3); lua_pop(L, 1))
        check_given_key(L, w, mind);

    script_ref keep = population_find(w, mind) ? 0 : bind_ref(L, w, 2);
    seat at = agent_spawn(w, mind, keep);
    ref_drop(w, keep);
    if (!at.block)
        raise_fault(L, &w->fault);
    lua_pushcfunction(L, fill_agent);
    lua_pushlightuserdata(L, &at);
    lua_pushvalue(L, 3);
    if (lua_pcall(L, 2, 1, 0) == LUA_OK)
        return 1;
    agent_unspawn(at);
    return lua_error(L);
}

static int world_spawn(lua_State *L)
{
    return call_undisturbed(L, self_world(L), spawn);
}

static int world_despawn(lua_State *L)
{
    world *w = self_world(L);
    if (!TO_HANDLE(L, 2, TAG_AGENT, agent_handle))
        raise_wrong_type(L, 2, "what despawn is given", "an agent");
    lua_getiuservalue(L, 2, 1);
    if (!lua_rawequal(L, 1, -1))
        raise_error(L, "that agent is of another world");
    seat at = bind_to_agent(L, 2);
    before_scripts(L, w);
    if (at.block && !agent_despawn(at))
        raise_fault(L, &w->fault);
    after_scripts(L, w);
    return 0;
}

static int tick(lua_State *L)
{
    world *w = self_world(L);
    double dt = check_number(L, 2, "dt");
    before_scripts(L, w);
    if (!world_tick(w, dt))
        raise_fault(L, &w->fault);
    after_scripts(L, w);
    return 0;
}

int close_world(lua_State *L)
{
    world *w = self_world(L);
    before_scripts(L, w);
    world_close(w);
    after_scripts(L, w);
    return 0;
}

static int world_now(lua_State *L)
{
    lua_pushnumber(L, self_world(L)->now);
    return 1;
}

static int world_agents(lua_State *L)
{
    world *w = self_world(L);
    lua_newtable(L);
    lua_Integer count = 0;
    for (seat at = seat_next(w, (seat){0}); at.block; at = seat_next(w, at)) {
        bind_push_agent(L, at);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int push_hash(lua_State *L)
{
    world *w = self_world(L);
    uint64_t found;
    if (!world_hash(w, &found))
        raise_fault(L, &w->fault);
    lua_pushinteger(L, (lua_Integer)found);
    return 1;
}

static int hash(lua_State *L)
{
    return call_undisturbed(L, self_world(L), push_hash);
}

const luaL_Reg world_methods[] = {
    {"tick", tick},
    {"spawn", world_spawn},
    {"despawn", world_despawn},
    {"now", world_now},
    {"agents", world_agents},
    {"hash", hash},
    {"compare", world_compare},
    {"provide", world_provide},
    {"emitted", world_emitted},
    {"trace", world_trace},
    {"overlay", world_overlay},
    {"plan_stats", world_plan_stats},
    {"board", world_board},
    {"squad", world_squad},
    {"squads", world_squads},
    {"find_squad", world_find_squad},
    {"map", world_get_map},
    {"set_map", world_swap_map},
    {"close", close_world},
    {NULL, NULL},
};
