/* The handles of brains and of acts compiled at run time, and the caches of those. */
#include "acts/acts.h"
#include "bind/maps.h"
#include "bind/memories.h"
#include "bind/scripts.h"
#include "bind/senses.h"
#include "core/chores.h"

#include <string.h>

/* Pushes a handle, and gives it a brain's program, or with `around` a narrow one. */
static program *push_program(lua_State *L, const scope *around)
{
    program_handle *made =
        push_handle(L, around ? TAG_PROGRAM : TAG_BRAIN, sizeof *made, PROGRAM_ROOT);
    int owner = lua_gettop(L);
    lua_newtable(L);
    lua_setiuservalue(L, owner, PROGRAM_KEPT);
    runtime *shared = runtime_of(L);
    made->program = around   ? program_create_narrow(around)
                    : shared ? program_create_brain(shared)
                             : NULL;
    if (made->program &&
        !map_put(&shared->mem, &shared->handled, map_address(made->program), made->program)) {
        program_drop(made->program);
        made->program = NULL;
    }
    if (!made->program)
        raise_no_memory(L);
    lua_pushvalue(L, owner);
    made->program->handle = keep_constant(L, owner);
    return made->program;
}

/* The program on top is whole. Coverage keeps it, to count its acts in the end. */
static void offer_to_coverage(lua_State *L, const program *p)
{
    if (!p->shared->covering || p->stands_in)
        return;
    push_shared(L, SHARED_COVERED);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_pop(L, 1);
}

static void add_handlers(lua_State *L, int owner, program *p)
{
    int handlers = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, handlers);) {
        script_constant *function = arena_alloc(&p->arena, sizeof *function);
        if (!function || !map_put(&p->shared->mem, &p->brain->handlers,
                                  map_address(keep_symbol(L, p, -2)), function))
            raise_no_memory(L);
        *function = keep_constant(L, owner);
    }
}

/* Their list is on top. The last is added first, so that they run in its order. */
static void add_sensors(lua_State *L, int owner, program *p)
{
    int list = lua_gettop(L), spec = list + 1;
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, list); i > 0; i--, lua_settop(L, list)) {
        lua_rawgeti(L, list, i);
        lua_getfield(L, spec, "name");
        chore sensor = {keep_symbol(L, p, -1)};
        lua_getfield(L, spec, "every");
        sensor.seconds = lua_tonumber(L, -1);
        lua_getfield(L, spec, "sense");
        sensor.sense = keep_constant(L, owner);
        if (lua_getfield(L, spec, "host_function") != LUA_TNIL)
            sensor.host_function = keep_symbol(L, p, -1);
        if (lua_getfield(L, spec, "into") != LUA_TNIL)
            sensor.key = scope_find(p->brain->keys, keep_symbol(L, p, -1));
        if (!chore_add(p->brain, sensor))
            raise_no_memory(L);
    }
}

int new_brain(lua_State *L)
{
    enum { OWNER = 2 };
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    program *p = push_program(L, NULL);
    brain *mind = p->brain;
    lua_getfield(L, 1, "name");
    mind->name = keep_symbol(L, p, -1);
    lua_getfield(L, 1, "where");
    mind->where = keep_symbol(L, p, -1)->bytes;
    lua_getfield(L, 1, "rate");
    mind->rate = lua_tonumber(L, -1);
    mind->open = flag_in(L, 1, "open");
    mind->restart = flag_in(L, 1, "restart");
    lua_settop(L, OWNER);
    if (lua_getfield(L, 1, "keys") == LUA_TTABLE)
        compile_keys(L, OWNER, -1, mind->keys);
    if (lua_getfield(L, 1, "on") == LUA_TTABLE)
        add_handlers(L, OWNER, p);
    if (lua_getfield(L, 1, "sensors") == LUA_TTABLE)
        add_sensors(L, OWNER, p);
    if (lua_getfield(L, 1, "mover") != LUA_TNIL)
        brain_set_mover(L, mind, -1);
    compile_senses(L, OWNER, mind);
    compile_memory(L, mind);
    index_brain(L, OWNER, mind);
    if (lua_getfield(L, 1, "root") != LUA_TNIL)
        compile_root(L, OWNER, -1, mind->keys);
    lua_settop(L, OWNER);
    offer_to_coverage(L, p);
    return 1;
}

brain *bind_to_brain(lua_State *L, int index)
{
    const program_handle *found = TO_HANDLE(L, index, TAG_BRAIN, program_handle);
    return found && found->program ? found->program->brain : NULL;
}

void push_program_handle(lua_State *L, const program *of)
{
    push_shared(L, SHARED_CONSTANTS);
    if (lua_rawgeti(L, -1, of->handle) != LUA_TUSERDATA)
        raise_error(L, "the brain has been collected");
    lua_remove(L, -2);
}

/* ---- Acts chosen at run time ---- */

void push_cache(lua_State *L, const program *of, const void *place, bool for_strings)
{
    int which = for_strings ? PROGRAM_TEXT_CACHE : PROGRAM_CACHE;
    push_program_handle(L, of);
    int owner = lua_gettop(L);
    if (lua_getiuservalue(L, owner, which) == LUA_TNIL) {
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_setiuservalue(L, owner, which);
    }
    if (lua_rawgetp(L, -1, place) == LUA_TNIL) {
        lua_pop(L, 1);
        push_weak_table(L, for_strings ? "v" : "k");
        lua_pushvalue(L, -1);
        lua_rawsetp(L, -3, place);
    }
    lua_replace(L, owner);
    lua_settop(L, owner);
}

/* With the cache on top: if it has the value at `index`, the program's handle takes its place. */
static program *find_cached(lua_State *L, int index)
{
    lua_pushvalue(L, index);
    lua_rawget(L, -2);
    const program_handle *found = lua_touserdata(L, -1);
    lua_remove(L, found && found->program ? -2 : -1);
    return found ? found->program : NULL;
}

/* With the cache and an act on top: compiles that, and leaves the program's handle alone there. */
static program *compile_cached(lua_State *L, int index, const scope *keys, bool stands_in)
{
    int cache = lua_gettop(L) - 1;
    program *made = push_program(L, keys);
    made->stands_in = stands_in;
    compile_root(L, cache + 2, cache + 1, keys);
    offer_to_coverage(L, made);
    lua_pushvalue(L, index);
    lua_pushvalue(L, -2);
    lua_rawset(L, cache);
    lua_replace(L, cache);
    lua_settop(L, cache);
    return made;
}

static void push_check(lua_State *L, int index)
{
    push_shared(L, SHARED_CHECK);
    push_where(L);
    lua_pushvalue(L, index);
    lua_call(L, 2, 1);
}

program *push_compiled(lua_State *L, const scope *keys, int index)
{
    push_cache(L, keys->owner, keys, lua_type(L, index) == LUA_TSTRING);
    program *found = find_cached(L, index);
    if (found)
        return found;
    if (lua_isuserdata(L, index))
        lua_pushvalue(L, index);
    else
        push_check(L, index);
    return compile_cached(L, index, keys, false);
}

/* Compiled as a stand-in is, so that coverage does not count it. */
int expression_holds(lua_State *L)
{
    seat at = self_agent(L);
    world *w = at.block->world;
    const scope *keys = at.block->brain->keys;
    check_string(L, 2, "the condition");
    push_cache(L, keys->owner, at.block->brain, true);
    program *test = find_cached(L, 2);
    if (!test) {
        push_check(L, 2);
        test = compile_cached(L, 2, keys, true);
    }
    frame f = frame_of(at.block);
    value found;
    if (!act_can_nest(w, 0, test) ||
        !expression_value(condition_expression(test->root), &f, at.lane, &found))
        raise_fault(L, &w->fault);
    lua_pushboolean(L, value_truth(&found));
    push_value(L, w, &found);
    return 2;
}

void check_child(lua_State *L, int index, const char *what)
{
    if (lua_isfunction(L, index))
        raise_error(L,
                    "%s is a bare function; write wits.act(name, fn) to run it, or "
                    "wits.check(fn) to test it",
                    what);
    if (lua_type(L, index) != LUA_TSTRING && !TO_HANDLE(L, index, TAG_ACT, handle_tag))
        raise_wrong_type(L, index, what, "an act");
}

typedef struct {
    world *world;
    const script_call *call;
    script_ref stand_in, keep;
    program *found;
} stand_in_job;

static int find_stand_in(lua_State *L)
{
    enum { PROVIDED = 2 };
    stand_in_job *job = lua_touserdata(L, 1);
    world *w = job->world;
    const node *host = job->call->node;
    bind_push_ref(L, w, job->stand_in ? job->stand_in : w->host.default_stand_in);
    push_cache(L, host->program, host, false);
    program *found = find_cached(L, PROVIDED);
    if (!found) {
        push_shared(L, SHARED_BIND);
        lua_pushvalue(L, PROVIDED);
        push_shared(L, SHARED_CONSTANTS);
        lua_rawgeti(L, -1, job->call->function);
        lua_remove(L, -2);
        lua_pushboolean(L, !job->stand_in);
        lua_call(L, 3, 1);
        found = compile_cached(L, PROVIDED, host->scope, true);
    }
    job->keep = bind_ref(L, w, -1);
    job->found = found;
    return 0;
}

program *compile_stand_in(world *w, const script_call *call, script_ref stand_in, script_ref *keep)
{
    stand_in_job job = {w, call, stand_in};
    bind_run(w, find_stand_in, &job);
    *keep = job.keep;
    return job.found;
}

static int find_chosen(lua_State *L)
{
    stand_in_job *job = lua_touserdata(L, 1);
    lua_call(L, push_call(L, job->world, job->call), 1);
    program *found = push_compiled(L, job->call->node->scope, lua_gettop(L));
    job->keep = bind_ref(L, job->world, -1);
    job->found = found;
    return 0;
}

program *compile_chosen(world *w, const script_call *call, script_ref *keep)
{
    stand_in_job job = {w, call};
    bind_run(w, find_chosen, &job);
    *keep = job.keep;
    return job.found;
}

typedef struct {
    seat at;
    const node *slot;
    script_ref source, keep;
    program *found;
} slot_job;

static int compile_filling(lua_State *L)
{
    slot_job *job = lua_touserdata(L, 1);
    world *w = job->at.block->world;
    const node *slot = job->slot;
    bind_push_ref(L, w, job->source);
    if (lua_getiuservalue(L, -1, PROGRAM_ROOT) != LUA_TUSERDATA)
        raise_error(L, "brain \"%s\" has no root to put into a slot",
                    bind_to_brain(L, -2)->name->bytes);
    job->found = push_compiled(L, slot->scope, lua_gettop(L));
    job->keep = bind_ref(L, w, -1);
    return 0;
}

bool bind_swap_slot(seat at, const char *slot, script_ref source)
{
    world *w = at.block->world;
    slot_job job = {at, slot_find(at, slot), source};
    bool swapped = job.slot && (!source || bind_protect(w, compile_filling, &job)) &&
                   slot_swap(at, job.slot, job.found, job.keep);
    ref_drop(w, job.keep);
    return swapped;
}

/* ---- Metatables ---- */

static void abandon(program *gone)
{
    map_remove(&gone->shared->handled, map_address(gone));
    gone->abandoned = true;
    program_drop(gone);
}

void abandon_programs(runtime *shared)
{
    uint32_t cursor = 0;
    for (program *each; (each = map_next(&shared->handled, &cursor)); cursor--)
        abandon(each);
}

static int collect_program(lua_State *L)
{
    program_handle *handle = lua_touserdata(L, 1);
    if (handle->program)
        abandon(handle->program);
    handle->program = NULL;
    return 0;
}

static int brain_index(lua_State *L)
{
    const brain *mind = bind_to_brain(L, 1);
    bool wants_name = lua_type(L, 2) == LUA_TSTRING && strcmp(lua_tostring(L, 2), "name") == 0;
    push_symbol(L, mind && wants_name ? mind->name : NULL);
    return 1;
}

static int brain_tostring(lua_State *L)
{
    const brain *mind = bind_to_brain(L, 1);
    lua_pushfstring(L, "brain \"%s\"", mind ? mind->name->bytes : "?");
    return 1;
}

static int act_tostring(lua_State *L)
{
    push_spec(L, 1);
    lua_getfield(L, 2, "kind");
    bool named = lua_getfield(L, 2, "name") != LUA_TNIL;
    lua_pushfstring(L, named ? "%s \"%s\"" : "%s", lua_tostring(L, 3), lua_tostring(L, 4));
    return 1;
}

void define_programs(lua_State *L)
{
    static const luaL_Reg of_brains[] = {
        {"__gc", collect_program}, {"__index", brain_index}, {"__tostring", brain_tostring}, {0}};
    static const luaL_Reg of_programs[] = {{"__gc", collect_program}, {0}};
    static const luaL_Reg of_acts[] = {{"__tostring", act_tostring}, {0}};
    define_handle(L, TAG_BRAIN, of_brains);
    define_handle(L, TAG_PROGRAM, of_programs);
    define_handle(L, TAG_ACT, of_acts);
    lua_pop(L, 3);
}
