/* Finding again, for a load, an act that was chosen at run time. */
#include "bind/saves.h"

#include "persist/outline.h"

typedef struct {
    world *world;
    script_ref offered;
    const scope *keys;
    const outline *was;
    program *found;
    script_ref keep;
} search;

static int compile_offered(lua_State *L)
{
    push_compiled(L, lua_touserdata(L, 1), 2);
    return 1;
}

/* Replaces the act on top with its program's handle. NULL if it does not suit the keys. */
static program *try_compiling(lua_State *L, const scope *keys)
{
    lua_pushcfunction(L, compile_offered);
    lua_pushlightuserdata(L, (void *)keys);
    lua_rotate(L, -3, 2);
    int status = lua_pcall(L, 2, 1, 0);
    if (status == LUA_ERRMEM)
        raise_no_memory(L);
    return status == LUA_OK ? ((program_handle *)lua_touserdata(L, -1))->program : NULL;
}

/* With an act or a brain on top: whether the act, or the root, which replaces it, is a namesake. */
static bool is_namesake(lua_State *L, const outline_act *was)
{
    if (bind_to_brain(L, -1)) {
        lua_getiuservalue(L, -1, PROGRAM_ROOT);
        lua_remove(L, -2);
    }
    int act = lua_gettop(L);
    if (!push_spec(L, act))
        return false;
    lua_getfield(L, act + 1, "kind");
    push_symbol(L, was->kind);
    lua_getfield(L, act + 1, "name");
    push_symbol(L, was->name);
    bool same = lua_rawequal(L, -1, -2) && lua_rawequal(L, -3, -4);
    lua_settop(L, act);
    return same;
}

/* The best program so far has its handle at BEST. */
enum { BEST = 2, LIST };

/* One that has been edited must have a name, and be given the same arguments. */
static bool search_offered(lua_State *L, const search *job)
{
    const outline *was = job->was;
    bind_push_ref(L, job->world, job->offered);
    for (lua_Integer i = 1; lua_rawgeti(L, LIST, i) != LUA_TNIL; i++, lua_settop(L, LIST)) {
        if (!is_namesake(L, was->root))
            continue;
        program *each = try_compiling(L, job->keys);
        bool same = each && program_print(each) == was->print;
        if (same || (each && was->root->name && lua_isnil(L, BEST) &&
                     node_arguments_print(each->root) == was->arguments))
            lua_replace(L, BEST);
        if (same)
            return true;
    }
    return !lua_isnil(L, BEST);
}

/* What has been compiled for these keys will do if just one has the print. */
static void search_compiled(lua_State *L, const search *job)
{
    int found = 0;
    for (int strings = 0; strings < 2; strings++) {
        lua_settop(L, BEST);
        push_cache(L, job->keys->owner, job->keys, strings);
        for (lua_pushnil(L); lua_next(L, LIST); lua_pop(L, 1)) {
            program *each = ((program_handle *)lua_touserdata(L, -1))->program;
            if (each && program_print(each) == job->was->print) {
                lua_copy(L, -1, BEST);
                found++;
            }
        }
    }
    if (found > 1) {
        lua_pushnil(L);
        lua_replace(L, BEST);
    }
}

static int search_job(lua_State *L)
{
    search *job = lua_touserdata(L, 1);
    lua_settop(L, BEST);
    if (!job->offered || !search_offered(L, job))
        search_compiled(L, job);
    if (!lua_isnil(L, BEST)) {
        job->keep = bind_ref(L, job->world, BEST);
        job->found = ((program_handle *)lua_touserdata(L, BEST))->program;
    }
    return 0;
}

program *find_saved_act(archive *a, script_ref offered, const scope *keys, const outline *was,
                        script_ref *keep)
{
    search job = {a->world, offered, keys, was};
    if (!bind_protect(a->world, search_job, &job))
        archive_take_fault(a);
    *keep = job.keep;
    return job.found;
}

typedef struct {
    search search;
    const program *old;
} recompilation;

/* An act that no longer suits the keys around it is not found. */
static int compile_again_job(lua_State *L)
{
    recompilation *job = lua_touserdata(L, 1);
    push_program_handle(L, job->old);
    lua_getiuservalue(L, -1, PROGRAM_ROOT);
    program *made = try_compiling(L, job->search.keys);
    if (made && program_fits_world(made, job->search.world)) {
        made->stands_in = job->old->stands_in;
        job->search.keep = bind_ref(L, job->search.world, -1);
        job->search.found = made;
    }
    return 0;
}

program *compile_saved_act(archive *a, const program *old, const scope *keys, script_ref *keep)
{
    recompilation job = {{a->world, .keys = keys}, old};
    if (!bind_protect(a->world, compile_again_job, &job))
        archive_take_fault(a);
    *keep = job.search.keep;
    return job.search.found;
}
