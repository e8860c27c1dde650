/* The module "wits.native", on which the Lua half stands: see lua/meta/native.lua. */
#include "acts/acts.h"
#include "bind/files.h"
#include "bind/handles.h"
#include "bind/jobs.h"
#include "bind/maps.h"
#include "bind/reload.h"
#include "bind/saves.h"
#include "bind/scripts.h"

static int call_located(lua_State *L)
{
    lua_pushvalue(L, lua_upvalueindex(1));
    push_where(L);
    lua_rotate(L, 1, 2);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

static int located(lua_State *L)
{
    lua_settop(L, 1);
    lua_pushcclosure(L, call_located, 1);
    return 1;
}

static int origin(lua_State *L)
{
    lua_pushboolean(L, is_origin(L, 1));
    return 1;
}

static int seal(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    push_handle(L, TAG_ACT, sizeof(handle_tag), 1);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    return 1;
}

static int unseal(lua_State *L)
{
    if (!push_spec(L, 1))
        lua_pushnil(L);
    return 1;
}

static int role(lua_State *L)
{
    const act_kind *kind = act_kind_named(luaL_checkstring(L, 1));
    lua_pushstring(L, !kind || !(kind->traits & ACT_PART) ? "act"
                      : kind->tick                        ? "holder"
                                                          : "detail");
    return 1;
}

static int equip(lua_State *L)
{
    lua_settop(L, 4);
    set_shared(L, SHARED_BIND);
    set_shared(L, SHARED_CHECK);
    luaL_getmetatable(L, "wits.act");
    lua_insert(L, 1);
    lua_setfield(L, 1, "__call");
    lua_setfield(L, 1, "__index");
    return 0;
}

static int type_word(lua_State *L)
{
    lua_pushstring(L, type_at(L, 1));
    return 1;
}

static int nearest_name(lua_State *L)
{
    nearest search = {luaL_checkstring(L, 1)};
    luaL_checktype(L, 2, LUA_TTABLE);
    for (lua_Integer i = 1; lua_rawgeti(L, 2, i) == LUA_TSTRING; i++) {
        nearest_offer(&search, lua_tostring(L, -1));
        lua_pop(L, 1);
    }
    lua_pushstring(L, search.best);
    return 1;
}

static int before(lua_State *L)
{
    size_t a_length, b_length;
    const char *a = luaL_checklstring(L, 1, &a_length), *b = luaL_checklstring(L, 2, &b_length);
    lua_pushboolean(L, bytes_compare(a, a_length, b, b_length) < 0);
    return 1;
}

static int cover(lua_State *L)
{
    lua_newtable(L);
    set_shared(L, SHARED_COVERED);
    runtime_of(L)->covering = true;
    return 0;
}

static int can_tick(lua_State *L)
{
    const world_handle *given = TO_HANDLE(L, 1, TAG_WORLD, world_handle);
    lua_pushboolean(L, given && given->world && !given->world->closed && !given->world->busy);
    return 1;
}

int open_native(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"located", located},
        {"is_origin", origin},
        {"seal", seal},
        {"unseal", unseal},
        {"role", role},
        {"equip", equip},
        {"type", type_word},
        {"nearest", nearest_name},
        {"before", before},
        {"brain", new_brain},
        {"world", new_world},
        {"load_seamlessly", load_seamlessly},
        {"save_play", save_play},
        {"load_play", load_play},
        {"play_note", read_play_note},
        {"unread", list_unread},
        {"restore_unread", restore_unread},
        {"holdings", list_holdings},
        {"can_tick", can_tick},
        {"vec", new_vec},
        {"holds", expression_holds},
        {"job_of", agent_job},
        {"pddl", run_pddl},
        {"path_lengths", path_lengths},
        {"assign", assign_rows},
        {"plan", plan_directly},
        {"cover", cover},
        {"coverage", list_coverage},
        {"reload", reload_watched},
        {"rewinds", take_rewinds},
        {"provide_rest", provide_rest},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    lua_pushliteral(L, WITS_VERSION);
    lua_setfield(L, -2, "version");
    lua_pushlightuserdata(L, running_mark(runtime_of(L)));
    lua_setfield(L, -2, "RUNNING");
    lua_newtable(L);
    luaL_setfuncs(L, agent_methods, 0);
    luaL_setfuncs(L, coroutine_methods, 0);
    lua_setfield(L, -2, "agent_methods");
    open_maps(L);
    open_qtables(L);
    open_files(L);
    push_game(L);
    lua_setfield(L, -2, "game");
    return 1;
}
