/* What Wits keeps in a Lua state: its runtime, its metatables and its modules. */
#include "bind/handles.h"
#include "bind/jobs.h"
#include "bind/maps.h"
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
