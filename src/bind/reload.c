/* world:reload. A world's `succession` is a table with weak keys. It has each brain that a reload
 * has replaced, and by name the newest, so a handle that a script keeps holds no later brain. */
#include "bind/reload.h"

#include "bind/saves.h"

/* ---- Old handles ---- */

static void push_succession(lua_State *L, world *w)
{
    world_handle *handle = handle_of(w);
    if (handle->succession) {
        bind_push_ref(L, w, handle->succession);
        return;
    }
    push_weak_table(L, "k");
    handle->succession = bind_ref(L, w, -1);
}

brain *current_brain(lua_State *L, world *w, int index)
{
    brain *mind = bind_to_brain(L, index);
    if (!mind || !handle_of(w)->succession || population_find(w, mind))
        return mind;
    int top = lua_gettop(L);
    push_succession(L, w);
    lua_pushvalue(L, index);
    if (lua_rawget(L, top + 1) != LUA_TNIL &&
        lua_getfield(L, top + 1, mind->name->bytes) == LUA_TUSERDATA)
        lua_replace(L, index);
    lua_settop(L, top);
    return bind_to_brain(L, index);
}

/* With the succession at 2: notes the brain on top, and pops it. */
static void retire(lua_State *L)
{
    lua_pushboolean(L, true);
    lua_rawset(L, 2);
}

/* Pushes the set of the brains' names. Returns one that comes twice, or NULL. */
static const symbol *push_names(lua_State *L, const known_mind *minds, uint32_t count)
{
    const symbol *twice = NULL;
    lua_newtable(L);
    for (uint32_t i = 0; i < count; i++, lua_pop(L, 1)) {
        if (lua_rawgetp(L, -1, minds[i].mind->name) != LUA_TNIL && !twice)
            twice = minds[i].mind->name;
        lua_pushboolean(L, true);
        lua_rawsetp(L, -3, minds[i].mind->name);
    }
    return twice;
}

/* With such a set on top. */
static bool is_named(lua_State *L, const population *members)
{
    bool named = lua_rawgetp(L, -1, members->brain->name) != LUA_TNIL;
    lua_pop(L, 1);
    return named;
}

typedef struct {
    world *world;
    const reload_request *asked;
} succession_job;

/* Makes every entry, so that the next needs no memory. None yet changes what a handle stands for.
 */
static int prepare_succession(lua_State *L)
{
    const succession_job *job = lua_touserdata(L, 1);
    world *w = job->world;
    push_succession(L, w);
    push_names(L, job->asked->brains, job->asked->brain_count);
    for (uint32_t i = 0; i < w->populations.count; i++) {
        if (is_named(L, w->populations.items[i])) {
            push_program_handle(L, w->populations.items[i]->brain->program);
            retire(L);
        }
    }
    for (uint32_t i = 0; i < job->asked->brain_count; i++, lua_settop(L, 2)) {
        const symbol *name = job->asked->brains[i].mind->name;
        if (lua_getfield(L, 2, name->bytes) == LUA_TUSERDATA) {
            retire(L);
        } else {
            lua_pushboolean(L, false);
            lua_setfield(L, 2, name->bytes);
        }
    }
    return 0;
}

static int succeed(lua_State *L)
{
    const succession_job *job = lua_touserdata(L, 1);
    push_succession(L, job->world);
    for (uint32_t i = 0; i < job->asked->brain_count; i++) {
        bind_push_ref(L, job->world, job->asked->brains[i].keep);
        lua_setfield(L, 2, job->asked->brains[i].mind->name->bytes);
    }
    return 0;
}

bool bind_reload(world *w, reload_request asked)
{
    succession_job job = {w, &asked};
    asked.scripts = &lua_saves;
    if (!world_can_reload(w) || !bind_protect(w, prepare_succession, &job) ||
        !world_reload(w, &asked))
        return false;
    bind_protect(w, succeed, &job);
    for (uint32_t i = 0; handle_of(w)->reloaded && i < asked.brain_count; i++)
        handle_of(w)->reloaded(w, asked.brains[i].mind, asked.brains[i].keep);
    return true;
}

/* ---- The method ---- */

/* Its stack. STATE is that of report_losses. */
enum { BRAINS = 2, OPTIONS, MINDS, STATE };

static bool read_finish(lua_State *L)
{
    bool finish = false;
    if (lua_isnil(L, OPTIONS) || is_origin(L, OPTIONS))
        return false;
    if (!lua_istable(L, OPTIONS))
        raise_wrong_type(L, OPTIONS, "the options", "a table");
    for (lua_pushnil(L); lua_next(L, OPTIONS); lua_pop(L, 1)) {
        const char *name = check_string(L, -2, "an option's name");
        if (strcmp(name, "finish") != 0)
            raise_error(L, "a reload has no option \"%s\"; its only one is \"finish\"", name);
        if (!lua_isboolean(L, -1))
            raise_wrong_type(L, -1, "finish", "true or false");
        finish = lua_toboolean(L, -1);
    }
    return finish;
}

/* Turns BRAINS into a list, and pushes MINDS, which are yet to be anchored, and their names. */
static uint32_t list_minds(lua_State *L)
{
    if (!lua_istable(L, BRAINS) || !lua_rawlen(L, BRAINS)) {
        lua_createtable(L, 1, 0);
        lua_pushvalue(L, BRAINS);
        lua_rawseti(L, -2, 1);
        lua_replace(L, BRAINS);
    }
    uint32_t count = lua_rawlen(L, BRAINS) ? (uint32_t)lua_rawlen(L, BRAINS) : 1;
    known_mind *minds = lua_newuserdatauv(L, count * sizeof *minds, 0);
    for (uint32_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, BRAINS, (lua_Integer)i + 1);
        minds[i] = (known_mind){bind_to_brain(L, -1)};
        if (!minds[i].mind)
            raise_wrong_type(L, -1, "what reload is given", "a brain or a list of brains");
    }
    const symbol *twice = push_names(L, minds, count);
    if (twice)
        raise_error(L, "reload is given two brains named \"%s\"", twice->bytes);
    return count;
}

/* With the names on top. The fault speaks of the first brain. */
static bool has_namesake(lua_State *L, world *w, const brain *first)
{
    for (uint32_t i = 0; i < w->populations.count; i++)
        if (is_named(L, w->populations.items[i]))
            return true;
    nearest search = {first->name->bytes};
    for (uint32_t i = 0; i < w->populations.count; i++)
        nearest_offer(&search, w->populations.items[i]->brain->name->bytes);
    fault_set(&w->fault, WITS_ERROR_ARGUMENT,
              "cannot reload: the world has had no agent of a brain \"%.80s\"", search.wanted);
    fault_suggest(&w->fault, &search);
    return false;
}

typedef struct {
    world *world;
    known_mind *minds;
    uint32_t count;
    script_ref state;
} anchoring;

/* Takes the job, BRAINS and STATE. */
static int anchor(lua_State *L)
{
    anchoring *job = lua_touserdata(L, 1);
    job->state = bind_ref(L, job->world, 3);
    for (uint32_t i = 0; i < job->count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, BRAINS, (lua_Integer)i + 1);
        job->minds[i].keep = bind_ref(L, job->world, -1);
    }
    return 0;
}

/* Unless `strict`, the world need not have had any of the brains. */
static int reload(lua_State *L, bool strict)
{
    world *w = self_world(L);
    lua_settop(L, OPTIONS);
    bool finish = read_finish(L);
    anchoring job = {w, .count = list_minds(L)};
    job.minds = lua_touserdata(L, MINDS);
    if (!world_can_reload(w))
        raise_fault(L, &w->fault);
    bool known = !strict || has_namesake(L, w, job.minds[0].mind);
    lua_settop(L, MINDS);
    before_scripts(L, w);
    lua_newtable(L);
    lua_pushcfunction(L, anchor);
    lua_pushlightuserdata(L, &job);
    lua_pushvalue(L, BRAINS);
    lua_pushvalue(L, STATE);
    int status = lua_pcall(L, 3, 0, 0);
    bool done = status == LUA_OK && known &&
                bind_reload(w, (reload_request){NULL, job.minds, job.count, finish, report_losses,
                                                &job.state});
    for (uint32_t i = 0; i < job.count; i++)
        ref_drop(w, job.minds[i].keep);
    ref_drop(w, job.state);
    if (status != LUA_OK)
        return lua_error(L);
    if (!done) {
        lua_pushnil(L);
        lua_pushstring(L, w->fault.message);
        return 2;
    }
    after_scripts(L, w);
    lua_pushboolean(L, true);
    lua_rawgeti(L, STATE, STATE_REPORT);
    return 2;
}

int reload_world(lua_State *L)
{
    return reload(L, true);
}

int reload_watched(lua_State *L)
{
    enum { OLD = 3 };
    world *w = self_world(L);
    luaL_checktype(L, OLD, LUA_TTABLE);
    lua_settop(L, OLD);
    push_succession(L, w);
    lua_insert(L, 2);
    for (lua_Integer i = 1; lua_rawgeti(L, OLD + 1, i) != LUA_TNIL; i++)
        retire(L);
    lua_remove(L, 2);
    lua_settop(L, BRAINS);
    return reload(L, false);
}
