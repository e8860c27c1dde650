/* What Wits keeps in a Lua state: its runtime, its metatables and its modules. */
#include "acts/acts.h"
#include "bind/files.h"
#include "bind/handles.h"
#include "bind/jobs.h"
#include "bind/maps.h"
#include "bind/reload.h"
#include "bind/saves.h"
#include "bind/scripts.h"
#include "bind/squads.h"

#include <string.h>

#define LIBRARY_KEY "wits " WITS_VERSION

static const struct {
    const char *registered, *word;
    size_t size;
} handle_types[] = {
    {"wits.act", "act", sizeof(handle_tag)},
    {"wits.agent", "agent", sizeof(agent_handle)},
    {"wits.board", "board", sizeof(board_handle)},
    {"wits.brain", "brain", sizeof(program_handle)},
    {"wits.job", "job", sizeof(job_handle)},
    {"wits.map", "map", sizeof(map_handle)},
    {"wits.mover", "mover", sizeof(mover_handle)},
    {"wits.program", "userdata", sizeof(program_handle)},
    {"wits.qtable", "qtable", sizeof(qtable_handle)},
    {"wits.squad", "squad", sizeof(squad_handle)},
    {"wits.vec", "vec", sizeof(vec_handle)},
    {"wits.world", "world", sizeof(world_handle)},
};

runtime *runtime_of(lua_State *L)
{
    lua_getfield(L, LUA_REGISTRYINDEX, LIBRARY_KEY);
    runtime **held = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return held ? *held : NULL;
}

void push_shared(lua_State *L, shared_item item)
{
    lua_getfield(L, LUA_REGISTRYINDEX, LIBRARY_KEY);
    lua_getiuservalue(L, -1, item);
    lua_remove(L, -2);
}

void set_shared(lua_State *L, shared_item item)
{
    lua_getfield(L, LUA_REGISTRYINDEX, LIBRARY_KEY);
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, item);
    lua_pop(L, 1);
}

void *push_handle(lua_State *L, handle_tag tag, size_t size, int user_values)
{
    handle_tag *made = memset(lua_newuserdatauv(L, size, user_values), 0, size);
    *made = tag;
    luaL_setmetatable(L, handle_types[tag - TAG_ACT].registered);
    return made;
}

void define_handle(lua_State *L, handle_tag tag, const luaL_Reg *metamethods)
{
    luaL_newmetatable(L, handle_types[tag - TAG_ACT].registered);
    luaL_setfuncs(L, metamethods, 0);
    set_flag(L, "__metatable", false);
}

const char *type_at(lua_State *L, int index)
{
    for (size_t i = 0; i < COUNT_OF(handle_types); i++)
        if (to_handle(L, index, (handle_tag)(TAG_ACT + i), handle_types[i].size))
            return handle_types[i].word;
    return lua_isnone(L, index) ? "nil" : luaL_typename(L, index);
}

void push_weak_table(lua_State *L, const char *mode)
{
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    set_string(L, "__mode", mode);
    lua_setmetatable(L, -2);
}

/* ---- The module "wits.native": see lua/meta/native.lua ---- */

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
    luaL_getmetatable(L, handle_types[0].registered);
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

static int open_native(lua_State *L)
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

/* ---- Modules ---- */

static int require_module(lua_State *L)
{
    const char *name = luaL_checkstring(L, 1);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    if (lua_getfield(L, -1, name) == LUA_TFUNCTION && strncmp(name, "wits", 4) == 0) {
        bind_require(L, name);
        return 1;
    }
    lua_getglobal(L, "require");
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

/* The library's modules find each other with a `require` of their own, as the global one may be
 * missing, or may keep them from scripts. */
static void push_environment(lua_State *L)
{
    lua_createtable(L, 0, 1);
    lua_createtable(L, 0, 1);
    lua_pushglobaltable(L);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    lua_pushcfunction(L, require_module);
    lua_setfield(L, -2, "require");
}

static int open_embedded(lua_State *L)
{
    const embedded_file *file = lua_touserdata(L, lua_upvalueindex(1));
    const char *chunk_name = lua_pushfstring(L, "=%s", file->name);
    if (luaL_loadbufferx(L, (const char *)file->bytes, file->size, chunk_name, "t") != LUA_OK)
        return lua_error(L);
    push_environment(L);
    lua_setupvalue(L, -2, 1);
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

void bind_preload(lua_State *L, const embedded_file *files)
{
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    for (const embedded_file *file = files; file->name; file++) {
        size_t length = strlen(file->name);
        bool is_folder = length > 5 && strcmp(file->name + length - 5, ".init") == 0;
        lua_pushlstring(L, file->name, is_folder ? length - 5 : length);
        lua_pushlightuserdata(L, (void *)file);
        lua_pushcclosure(L, open_embedded, 1);
        lua_rawset(L, -3);
    }
    lua_pop(L, 1);
}

void bind_require(lua_State *L, const char *name)
{
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    if (lua_getfield(L, -1, name) != LUA_TFUNCTION)
        luaL_error(L, "the library has no module '%s'", name);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, name) == LUA_TNIL) {
        lua_copy(L, -3, -1);
        lua_pushstring(L, name);
        lua_call(L, 1, 1);
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, name);
    }
    lua_replace(L, -4);
    lua_pop(L, 2);
}

static int collect_library(lua_State *L)
{
    runtime **held = lua_touserdata(L, 1);
    if (*held) {
        abandon_programs(*held);
        abandon_maps(*held);
    }
    runtime_drop(*held);
    *held = NULL;
    return 0;
}

runtime *bind_install(lua_State *L, runtime *shared)
{
    luaL_checkversion(L);
    if (runtime_of(L))
        return runtime_of(L);
    runtime **held = lua_newuserdatauv(L, sizeof(runtime *), SHARED_COUNT);
    *held = NULL;
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, collect_library);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    *held = shared ? runtime_hold(shared) : runtime_create(NULL, NULL);
    if (!*held)
        luaL_error(L, "not enough memory");
    push_weak_table(L, "v");
    lua_setiuservalue(L, -2, SHARED_CONSTANTS);

    define_agent(L);
    define_board(L);
    define_job(L);
    define_maps(L);
    define_programs(L);
    define_squad(L);
    define_vec(L);
    define_world(L);
    bind_preload(L, embedded_library);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, open_native);
    lua_setfield(L, -2, "wits.native");
    lua_pop(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, LIBRARY_KEY);
    return *held;
}
