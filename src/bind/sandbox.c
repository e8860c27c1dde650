/* Puts the sandbox together, and has its base and string functions. */
#include "bind/sandbox.h"

#include "persist/save.h"

#include <string.h>

static int base_print(lua_State *L)
{
    int count = lua_gettop(L);
    luaL_Buffer line;
    luaL_buffinit(L, &line);
    for (int i = 1; i <= count; i++) {
        if (i > 1)
            luaL_addchar(&line, '\t');
        luaL_tolstring(L, i, NULL);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    const wits_world_def *def = &sandbox_of(L)->def;
    if (def->log)
        def->log(def->user, WITS_LOG_PRINT, lua_tostring(L, -1));
    return 0;
}

static int base_load(lua_State *L)
{
    if (lua_type(L, 1) == LUA_TSTRING)
        bind_charge(L, lua_rawlen(L, 1));
    if (lua_gettop(L) < 3)
        lua_settop(L, 3);
    lua_pushliteral(L, "t");
    lua_replace(L, 3);
    return sandbox_stock(L);
}

/* No hook runs in a finaliser. Lua looks for one only as a metatable is set. */
static int base_setmetatable(lua_State *L)
{
    if (lua_istable(L, 2)) {
        lua_pushliteral(L, "__gc");
        if (lua_rawget(L, 2) != LUA_TNIL)
            return luaL_error(L, "the sandbox has no __gc; use self:defer or a <close> variable");
        lua_pop(L, 1);
    }
    return sandbox_stock(L);
}

static int base_collectgarbage(lua_State *L)
{
    const char *option = luaL_optstring(L, 1, "collect");
    if (strcmp(option, "collect") == 0 || strcmp(option, "step") == 0)
        bind_charge(L, (uint64_t)lua_gc(L, LUA_GCCOUNT) * 1024 / SANDBOX_BYTES_AN_INSTRUCTION);
    else if (strcmp(option, "count") != 0)
        return luaL_error(L,
                          "the sandbox has no collectgarbage(\"%s\"); the engine runs the "
                          "collector",
                          option);
    return sandbox_stock(L);
}

/* The stack is the handler, true, and the results or the error. */
static int finish_xpcall(lua_State *L, int status, lua_KContext unused)
{
    if (status == LUA_OK || status == LUA_YIELD)
        return lua_gettop(L) - 1;
    lua_pushboolean(L, false);
    lua_insert(L, 1);
    lua_remove(L, 3);
    (void)lua_pcall(L, 1, 1, 0);
    return 2;
}

/* The handler runs after the stack has unwound. Lua's own would run inside the budget's hook, where
 * nothing counts instructions, and could be left behind in a thread that is used again. */
static int base_xpcall(lua_State *L)
{
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_pushvalue(L, 2);
    lua_pushboolean(L, true);
    lua_rotate(L, 1, 2);
    lua_remove(L, 4);
    return finish_xpcall(L, lua_pcallk(L, lua_gettop(L) - 3, LUA_MULTRET, 0, 0, finish_xpcall), 0);
}

static int string_rep(lua_State *L)
{
    size_t length, gap;
    luaL_checklstring(L, 1, &length);
    lua_Integer times = luaL_checkinteger(L, 2);
    luaL_optlstring(L, 3, "", &gap);
    if (times <= 0 || length + gap == 0) {
        lua_pushliteral(L, "");
        return 1;
    }
    int results = sandbox_stock(L);
    bind_charge(L, (uint64_t)times / 4 + lua_rawlen(L, -1) / SANDBOX_BYTES_AN_INSTRUCTION);
    return results;
}

/* A world of its own would give a script a budget of its own. */
static int refuse_world(lua_State *L)
{
    raise_error(L, "the sandbox has no wits.world; the host makes it, and self:world() gives it");
}

static const luaL_Reg native_functions[] = {
    {"world", refuse_world},
    {"read_data", sandbox_read_data},
    {"file_to_replace", NULL},
    {"rename", NULL},
    {NULL, NULL},
};

static const luaL_Reg base_functions[] = {
    {"print", base_print},   {"load", base_load}, {"setmetatable", base_setmetatable},
    {"xpcall", base_xpcall}, {"dofile", NULL},    {"collectgarbage", base_collectgarbage},
    {"loadfile", NULL},      {NULL, NULL},
};

static const luaL_Reg string_functions[] = {{"rep", string_rep}, {"dump", NULL}, {NULL, NULL}};

/* Changes the library on top. A NULL function is taken out. */
static void replace(lua_State *L, sandbox *box, const luaL_Reg *functions)
{
    push_weak_table(L, "k");
    for (; functions->name; functions++) {
        if (functions->func) {
            lua_getfield(L, -2, functions->name);
            lua_pushlightuserdata(L, box);
            lua_pushvalue(L, -3);
            lua_pushcclosure(L, functions->func, 3);
        } else {
            lua_pushnil(L);
        }
        lua_setfield(L, -3, functions->name);
    }
    lua_pop(L, 1);
}

static const char stream_key;

uint64_t *sandbox_stream(world *w)
{
    lua_State *shelf = handle_of(w)->shelf;
    lua_rawgetp(shelf, LUA_REGISTRYINDEX, &stream_key);
    uint64_t *stream = lua_touserdata(shelf, -1);
    lua_pop(shelf, 1);
    return stream;
}

void sandbox_open(lua_State *L, sandbox *box, runtime *shared)
{
    static const struct {
        const char *name;
        lua_CFunction open;
        const luaL_Reg *changes[3];
    } libraries[] = {
        {LUA_GNAME,
         luaopen_base,
         {base_functions, sandbox_order_functions, sandbox_require_functions}},
        {LUA_STRLIBNAME, luaopen_string, {string_functions, sandbox_pattern_functions}},
        {LUA_TABLIBNAME, luaopen_table, {sandbox_table_functions}},
        {LUA_MATHLIBNAME, luaopen_math, {sandbox_math_functions}},
        {LUA_COLIBNAME, luaopen_coroutine, {sandbox_coroutine_functions}},
        {LUA_UTF8LIBNAME, luaopen_utf8},
    };
    box->random = shared_stream_start(box->def.seed);
    lua_pushlightuserdata(L, &box->random);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &stream_key);
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        luaL_requiref(L, libraries[i].name, libraries[i].open, true);
        for (size_t j = 0; j < COUNT_OF(libraries[i].changes) && libraries[i].changes[j]; j++)
            replace(L, box, libraries[i].changes[j]);
        lua_pop(L, 1);
    }
    bind_install(L, shared);
    bind_require(L, "wits.native");
    replace(L, box, native_functions);
    bind_require(L, "wits");
    lua_pop(L, 2);
}
