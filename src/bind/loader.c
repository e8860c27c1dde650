#include "bind/loader.h"

#include "bind/scripts.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char folder_key = 0;

typedef struct {
    world *world;
    const wits_world_def *def;
    const char *name, *source;
    loaded_brains *found;
} load_job;

static void push_text(lua_State *L, const char *name, const char *bytes, size_t size)
{
    size_t start = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (start < size && bytes[start] == '#')
        while (start < size && bytes[start] != '\n' && bytes[start] != '\r')
            start++;
    const char *label = lua_pushfstring(L, "@%s", name);
    int status = luaL_loadbufferx(L, size ? bytes + start : "", size - start, label, "t");
    if (status != LUA_OK && start < size && bytes[start] == LUA_SIGNATURE[0])
        lua_pushfstring(L, "%s: compiled Lua is not loaded; give the source", name);
    if (status != LUA_OK)
        lua_error(L);
    lua_remove(L, -2);
}

static int push_rest(lua_State *L)
{
    FILE *file = lua_touserdata(L, 1);
    luaL_Buffer bytes;
    luaL_buffinit(L, &bytes);
    while (!feof(file) && !ferror(file)) {
        char *room = luaL_prepbuffsize(&bytes, BUFSIZ);
        luaL_addsize(&bytes, fread(room, 1, BUFSIZ, file));
    }
    luaL_pushresult(&bytes);
    if (ferror(file))
        lua_pushnil(L);
    return 1;
}

/* Pushes the file's bytes, or nil. */
static void push_from_disk(lua_State *L, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        lua_pushnil(L);
        return;
    }
    lua_pushcfunction(L, push_rest);
    lua_pushlightuserdata(L, file);
    int status = lua_pcall(L, 1, 1, 0);
    (void)fclose(file);
    if (status != LUA_OK)
        lua_error(L);
}

bool loader_push_bytes(lua_State *L, const wits_world_def *def, const char *path)
{
    const char *bytes = NULL;
    size_t size = 0;
    if (!def->read)
        push_from_disk(L, path);
    else if (def->read(def->user, path, &bytes, &size) && (bytes || !size))
        lua_pushlstring(L, bytes, size);
    else
        lua_pushnil(L);
    if (!lua_isnil(L, -1))
        return true;
    lua_pop(L, 1);
    return false;
}

bool loader_push_file(lua_State *L, const wits_world_def *def, const char *path)
{
    if (!loader_push_bytes(L, def, path))
        return false;
    push_text(L, path, lua_tostring(L, -1), lua_rawlen(L, -1));
    lua_remove(L, -2);
    return true;
}

const char *loader_push_folder(lua_State *L)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &folder_key);
    return lua_tostring(L, -1);
}

static void set_folder(lua_State *L, const char *path)
{
    size_t length = strlen(path);
    while (length && path[length - 1] != '/' && path[length - 1] != '\\')
        length--;
    lua_pushlstring(L, path, length);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &folder_key);
}

/* ---- Modules ---- */

/* By a module's key, the cache that has it. */
static void push_modules(lua_State *L)
{
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "wits.modules");
}

void loader_note_module(lua_State *L, int cache, int name)
{
    push_modules(L);
    lua_pushvalue(L, name);
    lua_pushvalue(L, cache);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

typedef struct {
    world *world;
    script_ref taken; /* 0 until they are */
} module_job;

/* Exchanges what the caches have for what `taken` has, which at first is nothing. */
static int exchange_modules(lua_State *L)
{
    enum { TAKEN = 2, MODULES, NAME, CACHE };
    module_job *job = lua_touserdata(L, 1);
    push_anchored(L, job->world, &job->taken);
    push_modules(L);
    for (lua_pushnil(L); lua_next(L, MODULES); lua_settop(L, NAME)) {
        const char *name = lua_tostring(L, NAME);
        lua_getfield(L, TAKEN, name);
        lua_getfield(L, CACHE, name);
        lua_setfield(L, TAKEN, name);
        lua_setfield(L, CACHE, name);
    }
    return 0;
}

bool loader_forget_modules(world *w, script_ref *taken)
{
    module_job job = {w};
    bool done = bind_protect(w, exchange_modules, &job);
    *taken = job.taken;
    return done;
}

void loader_recall_modules(world *w, script_ref taken)
{
    fault problem = w->fault;
    if (taken)
        bind_protect(w, exchange_modules, &(module_job){w, taken});
    w->fault = problem;
}

/* ---- Running a script ---- */

/* Takes the value on top if it is a domain. Its bytes begin with its name. */
static bool take_domain(lua_State *L, const load_job *job)
{
    if (luaL_getmetafield(L, -1, "__packed") == LUA_TNIL)
        return false;
    const char *name = check_string(L, lua_gettop(L), "a domain");
    for (uint32_t i = 0; i < job->found->count; i++)
        if (job->found->items[i].domain && strcmp(job->found->items[i].domain->bytes, name) == 0)
            luaL_error(L, "%s: it returns two domains named \"%s\"; give each its own `name`",
                       job->name, name);
    if (!array_reserve(job->world->mem, job->found, 1))
        raise_no_memory(L);
    symbol *bytes = make_symbol(L, job->world, -1);
    job->found->items[job->found->count++] = (loaded_brain){.domain = bytes};
    lua_pop(L, 2);
    return true;
}

/* Takes the value on top, which is number `position` of a list, or with 0 all there is. */
static void take_brain(lua_State *L, const load_job *job, lua_Integer position)
{
    brain *mind = bind_to_brain(L, -1);
    if (!mind) {
        int index = lua_gettop(L);
        const char *what = lua_pushfstring(
            L, position ? "%s: item %I of the list that it returns" : "%s: what it returns",
            job->name, position);
        raise_wrong_type(L, index, what, position ? "a brain" : "a brain or a list of brains");
    }
    for (uint32_t i = 0; i < job->found->count; i++)
        if (job->found->items[i].mind && job->found->items[i].mind->name == mind->name)
            luaL_error(L, "%s: it returns two brains named \"%s\"; give each its own `name`",
                       job->name, mind->name->bytes);
    if (!array_reserve(job->world->mem, job->found, 1))
        raise_no_memory(L);
    script_ref keep = bind_ref(L, job->world, -1);
    job->found->items[job->found->count++] = (loaded_brain){mind, keep};
    lua_pop(L, 1);
}

static void take_brains(lua_State *L, const load_job *job)
{
    if (take_domain(L, job))
        return;
    if (!lua_istable(L, -1)) {
        take_brain(L, job, 0);
        return;
    }
    lua_Integer count = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        count++;
    if (!count || (lua_Unsigned)count != lua_rawlen(L, -1))
        luaL_error(L, "%s: what it returns must be a brain or a list of brains, not %s", job->name,
                   count ? "a table with names or gaps" : "an empty table");
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, -1, i);
        if (!take_domain(L, job))
            take_brain(L, job, i);
    }
}

/* Calls the function on top, for one result. In a host's state, whatever it adds to
 * `package.loaded` is a script's module. */
static void call_noting_modules(lua_State *L)
{
    int loaded = lua_gettop(L) + 1, before = loaded + 1;
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, loaded); lua_rawset(L, before)) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
    }
    lua_pushcfunction(L, handle_error);
    lua_pushvalue(L, loaded - 1);
    int status = lua_pcall(L, 0, 1, before + 1);
    for (lua_pushnil(L); lua_next(L, loaded); lua_pop(L, 1)) {
        lua_copy(L, -2, -1);
        const char *name = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "wits";
        bool ours = strcmp(name, "wits") == 0 || strncmp(name, "wits.", 5) == 0;
        if (lua_rawget(L, before) == LUA_TNIL && !ours)
            loader_note_module(L, loaded, lua_gettop(L) - 1);
    }
    if (status != LUA_OK)
        lua_error(L);
}

/* A host's `read` gives no cause. */
static void refuse_file(lua_State *L, const load_job *job)
{
    if (job->def->read || !errno)
        luaL_error(L, "%s: cannot read the file", job->name);
    luaL_fileresult(L, false, NULL);
    luaL_error(L, "%s: cannot read the file: %s", job->name, lua_tostring(L, -2));
}

static int run_script(lua_State *L)
{
    const load_job *job = lua_touserdata(L, 1);
    errno = 0;
    if (job->source)
        push_text(L, job->name, job->source, strlen(job->source));
    else if (!loader_push_file(L, job->def, job->name))
        refuse_file(L, job);
    set_folder(L, job->name);
    call_noting_modules(L);
    take_brains(L, job);
    return 0;
}

bool loader_run(world *w, const wits_world_def *def, const char *name, const char *source,
                loaded_brains *found)
{
    bool outermost = world_enter(w);
    bool ran = bind_run(w, run_script, &(load_job){w, def, name, source, found});
    fault problem = w->fault;
    world_leave(w, outermost);
    w->fault = problem;
    return ran;
}
