/* A world's handle: making and freeing it, and the callbacks that it gives the core. */
#include "bind/jobs.h"
#include "bind/maps.h"
#include "bind/profiles.h"
#include "core/blackboard.h"

enum { HOOK_STEP = 1000, RUNNER_ROOM = 48 };

static bool same_object(world *w, script_ref a, script_ref b)
{
    lua_State *shelf = handle_of(w)->shelf;
    lua_rawgeti(shelf, AT_ANCHORS, a);
    lua_rawgeti(shelf, AT_ANCHORS, b);
    bool same = lua_rawequal(shelf, -1, -2);
    lua_pop(shelf, 2);
    return same;
}

/* False, unlike nil, keeps the table's array whole. */
static void release(world *w, script_ref ref)
{
    lua_State *shelf = handle_of(w)->shelf;
    lua_pushboolean(shelf, false);
    lua_rawseti(shelf, AT_ANCHORS, ref);
}

static void reseat(world *w, script_ref handle, seat now)
{
    lua_State *shelf = handle_of(w)->shelf;
    lua_rawgeti(shelf, AT_ANCHORS, handle);
    agent_handle *moved = lua_touserdata(shelf, -1);
    moved->home = now.block;
    moved->lane = now.lane;
    lua_pop(shelf, 1);
}

static void ticked(world *w)
{
    world_handle *handle = handle_of(w);
    if (handle->collect)
        handle->collect(w, handle->aide, false);
}

const script_ops lua_scripts = {
    .call = script_call_function,
    .resume = script_resume,
    .tick_coroutine = script_tick_coroutine,
    .rewind = script_rewind,
    .hash_steps = hash_steps,
    .keep_steps = keep_steps,
    .clean_up = script_clean_up,
    .stand_in = compile_stand_in,
    .choose = compile_chosen,
    .test = test_function,
    .copy = copy_constant,
    .item = list_item,
    .route = route_of_list,
    .job_ended = tell_job_ended,
    .job_kind = find_saved_job_kind,
    .navigate = navigate_by_script,
    .same = same_object,
    .hash = hash_table,
    .describe = describe_value,
    .describe_arguments = describe_arguments,
    .release = release,
    .reseat = reseat,
    .ticked = ticked,
    .profile = profile_scripts,
};

/* A new thread takes over its maker's hook, which may be another world's. */
static lua_State *add_thread(lua_State *L, int owner, int place)
{
    lua_State *thread = lua_newthread(L);
    lua_setiuservalue(L, owner, place);
    script_unwatch(thread);
    return thread;
}

static void stock(lua_State *L, lua_State *thread, int count)
{
    for (int i = 0; i < count; i++)
        lua_pushvalue(L, -count);
    lua_xmove(L, thread, count);
}

world *bind_new_world(lua_State *L, const wits_world_def *def)
{
    need_stack(L, RUNNER_ROOM);
    runtime *shared = bind_install(L, NULL);
    world_handle *made = push_handle(L, TAG_WORLD, sizeof *made, 3);
    int owner = lua_gettop(L);
    made->runner = add_thread(L, owner, 1);
    made->aide = add_thread(L, owner, 2);
    made->shelf = add_thread(L, owner, 3);
    if (!lua_checkstack(made->runner, RUNNER_ROOM))
        raise_no_memory(L);
    lua_newtable(L);
    push_shared(L, SHARED_CONSTANTS);
    lua_pushvalue(L, owner);
    stock(L, made->shelf, AT_WORLD);
    lua_pushcfunction(L, handle_error);
    for (int reason = 0; reason <= WITS_REASON_RELOADED; reason++)
        lua_pushstring(L, trace_word(reason));
    lua_xmove(L, made->runner, lua_gettop(L) - owner);

    /* The hook's first call may come at once, so one step is free. */
    uint64_t budget = def->instruction_budget;
    made->hook_step = (int)(budget < HOOK_STEP ? budget : HOOK_STEP);
    made->allowance = (budget < INT64_MAX ? budget : INT64_MAX) + (uint64_t)made->hook_step;
    script_watch(made, made->runner);
    if (!(made->world = world_create(shared, def)))
        raise_no_memory(L);
    made->world->binding = made;
    made->world->script = &lua_scripts;
    return made->world;
}

void bind_free_world(world *w)
{
    world_handle *handle = handle_of(w);
    report_drop(w, &handle->reporting);
    world_free(w);
    handle->world = NULL;
    lua_settop(handle->shelf, 0);
    lua_settop(handle->runner, 0);
}

void bind_set_collector(world *w, void (*collect)(world *w, lua_State *L, bool urgent))
{
    handle_of(w)->collect = collect;
}

void bind_set_reloaded(world *w, void (*reloaded)(world *w, brain *mind, script_ref keep))
{
    handle_of(w)->reloaded = reloaded;
}

void bind_set_reporter(world *w, bool (*take_reports)(world *w))
{
    handle_of(w)->take_reports = take_reports;
}

void bind_set_threads(lua_State *L, threads given)
{
    runtime_of(L)->threads = given;
}

static void add_key(lua_State *L, world *w, board *to, int spec)
{
    wits_type type = key_spec_type(L, spec);
    lua_getfield(L, spec, "name");
    lua_getfield(L, spec, "default");
    push_deep_copy(L, -1);
    value initial = check_value(L, w, -1, "a default");
    symbol *name = runtime_symbol(w->shared, luaL_checkstring(L, spec + 1));
    bool added =
        name ? board_add_key(w, to, name, type, initial) != NULL : fault_no_memory(&w->fault);
    symbol_drop(name);
    value_drop(w, &initial);
    if (!added)
        raise_fault(L, &w->fault);
    lua_settop(L, spec - 1);
}

void add_board_keys(lua_State *L, world *w, board *to, int spec)
{
    int top = lua_gettop(L);
    if (lua_getfield(L, spec, "keys") == LUA_TTABLE)
        for (lua_Integer i = 1; lua_rawgeti(L, top + 1, i) == LUA_TTABLE; i++)
            add_key(L, w, to, top + 2);
    lua_settop(L, top);
}

int new_world(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    threads lent = runtime_of(L)->threads;
    wits_world_def def = {
        .seed = (uint64_t)integer_in(L, 1, "seed", 0),
        .instruction_budget =
            (uint64_t)integer_in(L, 1, "instruction_budget", DEFAULT_INSTRUCTION_BUDGET),
        .turn_budget = (uint32_t)integer_in(L, 1, "turn_budget", 0),
        .tick_path = (wits_tick_path)integer_in(L, 1, "tick_path", WITS_TICK_TUNED),
        .plan_budget = (uint64_t)integer_in(L, 1, "plan_budget", DEFAULT_PLAN_BUDGET),
        .path_budget = (uint64_t)integer_in(L, 1, "path_budget", DEFAULT_PATH_BUDGET),
        .job_budget = (uint64_t)integer_in(L, 1, "job_budget", DEFAULT_JOB_BUDGET),
        .user = lent.user,
        .run_tasks = lent.run,
        .threads = lent.count,
    };
    world *w = bind_new_world(L, &def);
    if (lua_getfield(L, 1, "on_error") != LUA_TNIL)
        handle_of(w)->on_error = bind_ref(L, w, -1);
    lua_getfield(L, 1, "map");
    bind_set_map(L, w, -1);
    lua_getfield(L, 1, "trace");
    w->reports.tracing = lua_toboolean(L, -1);
    add_board_keys(L, w, &w->board, 1);
    lua_settop(L, 2);
    return 1;
}

static int collect_world(lua_State *L)
{
    world_handle *handle = lua_touserdata(L, 1);
    if (handle->world)
        bind_free_world(handle->world);
    return 0;
}

static int world_tostring(lua_State *L)
{
    const world *w = ((world_handle *)lua_touserdata(L, 1))->world;
    lua_pushfstring(L, w && !w->closed ? "world at %s s" : "closed world",
                    number_text(w ? w->now : 0, 6).bytes);
    return 1;
}

void define_world(lua_State *L)
{
    static const luaL_Reg metamethods[] = {
        {"__index", world_index}, {"__newindex", world_newindex}, {"__gc", collect_world},
        {"__close", close_world}, {"__tostring", world_tostring}, {NULL, NULL},
    };
    define_handle(L, TAG_WORLD, metamethods);
    lua_pop(L, 1);
}
