/* Making, ticking and destroying worlds. */
#include "api/api.h"

#include "base/hash.h"
#include "bind/attached.h"
#include "search/assignment.h"
#include "search/paths.h"

#include <wits/lua.h>

#define DEFAULT_MEMORY_LIMIT ((size_t)256 << 20)

const char *wits_version(void)
{
    return WITS_VERSION;
}

void wits_init_world_def(wits_world_def *def, size_t size)
{
    wits_world_def defaults = {.size = size,
                               .memory_limit = DEFAULT_MEMORY_LIMIT,
                               .instruction_budget = DEFAULT_INSTRUCTION_BUDGET,
                               .plan_budget = DEFAULT_PLAN_BUDGET,
                               .path_budget = DEFAULT_PATH_BUDGET,
                               .job_budget = DEFAULT_JOB_BUDGET};
    api_init_def(def, size, &defaults, sizeof defaults);
}

/* The world is busy while the log runs, so the log is a callback like any other. What it asks for
 * may lead to more reports. */
static wits_status hand_out_reports(world *w)
{
    const wits_world_def *def = &api_of(w)->def;
    bool any = false;
    for (error_report taken; !w->busy && report_take(w, &taken); any = true) {
        bool outermost = world_enter(w);
        if (!any)
            fault_set(&api_of(w)->last, WITS_ERROR_SCRIPT, "%s", report_message(&taken));
        if (def->log)
            def->log(def->user, WITS_LOG_ERROR, report_message(&taken));
        report_drop(w, &taken);
        world_leave(w, outermost);
    }
    return any && !def->log ? WITS_ERROR_SCRIPT : WITS_OK;
}

void api_begin_scripts(world *w)
{
    if (API_RECORDS(w) && entry_forms[api_of(w)->recording->tape.last].role != ROLE_RUNS)
        archive_fail(&api_of(w)->recording->tape.out, WITS_ERROR_STATE,
                     "the host has made a call that a recording cannot hold");
    if (api_of(w)->private_lua && !w->busy)
        private_enter(api_of(w)->private_lua);
}

static wits_status end_scripts(world *w, bool succeeded)
{
    if (w->busy)
        return api_status(w, succeeded);
    fault own;
    if (!succeeded)
        own = w->fault;
    wits_status status = hand_out_reports(w);
    if (api_of(w)->private_lua)
        private_leave(api_of(w)->private_lua);
    return succeeded ? status : (api_of(w)->last = own).status;
}

wits_status api_end_scripts(world *w, bool succeeded)
{
    wits_status status = end_scripts(w, succeeded);
    API_NOTE(w, ENTRY_DONE, {succeeded});
    return status;
}

/* For a tick that Lua asked for, in an attached world. */
static bool log_reports(world *w)
{
    return api_of(w)->def.log && hand_out_reports(w) == WITS_OK;
}

static void release(world *w, private_state *private_lua)
{
    if (private_lua)
        private_close(private_lua);
    else
        attached_close(w);
}

static bool read_world_def(wits_world_def *into, const wits_world_def *given, fault *problem)
{
    return api_read_def(into, sizeof *into, given, problem) &&
           ((unsigned)into->tick_path <= WITS_TICK_PLAIN ||
            fault_set(problem, WITS_ERROR_ARGUMENT,
                      "the def's `tick_path` is %d, which is no wits_tick_path",
                      (int)into->tick_path));
}

/* With `lua` NULL, the world gets a private state. */
static world *open_world(const wits_world_def *def, lua_State *lua, fault *problem)
{
    if (lua && compat_lua_is_hidden) {
        fault_set(problem, WITS_ERROR_STATE,
                  "this libwits was built --with-lua-source, so it cannot attach to the host's Lua "
                  "state; use wits_world_create, or a libwits that links the host's Lua");
        return NULL;
    }
    private_state *private_lua = NULL;
    world *w = lua ? attached_open(lua, def, problem) : private_open(def, &private_lua, problem);
    if (!w)
        return NULL;
    api_side *api = w->api = memory_alloc(w->mem, sizeof *api);
    if (!api) {
        release(w, private_lua);
        fault_no_memory(problem);
        return NULL;
    }
    api->def = *def;
    api->private_lua = private_lua;
    api->key_base = hash_scramble(map_address(w)) << 34 | (uint64_t)1 << 32;
    api->brain_base = api->key_base + ((uint64_t)1 << 32);
    bind_set_reporter(w, log_reports);
    bind_set_reloaded(w, api_follow_reload);
    return w;
}

static wits_status create(const wits_world_def *given, lua_State *lua, wits_world **out)
{
    if (out)
        *out = NULL;
    if (!out || !given)
        return WITS_ERROR_ARGUMENT;
    wits_world_def def = wits_default_world_def();
    fault problem;
    if (read_world_def(&def, given, &problem) && (*out = open_world(&def, lua, &problem)))
        return WITS_OK;
    if (def.log)
        def.log(def.user, WITS_LOG_ERROR, problem.message);
    return problem.status;
}

wits_status wits_world_create(const wits_world_def *def, wits_world **w)
{
    return create(def, NULL, w);
}

wits_status wits_world_attach(const wits_world_def *def, struct lua_State *lua, wits_world **w)
{
    return create(lua ? def : NULL, lua, w);
}

void wits_world_destroy(wits_world *w)
{
    if (!w || w->busy)
        return;
    api_end_recording(w);
    api_begin_scripts(w);
    world_close(w);
    api_end_scripts(w, true);

    private_state *private_lua = api_of(w)->private_lua;
    api_forget_handles(w);
    api_free_taps(w);
    text_free(&api_of(w)->saved);
    text_free(&api_of(w)->dumped);
    overlay_free(&api_of(w)->drawn);
    assignment_free(api_of(w)->assigner);
    path_search_free(api_of(w)->search);
    array_free(w->mem, &api_of(w)->steps);
    array_free(w->mem, &api_of(w)->after);
    memory_free(w->mem, w->api, sizeof(api_side));
    w->api = NULL;
    release(w, private_lua);
}

wits_status wits_tick(wits_world *w, double dt)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    API_NOTE(w, ENTRY_TICK, {.n = dt});
    api_begin_scripts(w);
    bool ticked = world_tick(w, dt);
    wits_status status = api_end_scripts(w, ticked);
    if (API_RECORDS(w) && ticked)
        recorder_ticked(api_of(w)->recording);
    return status;
}

double wits_now(const wits_world *w)
{
    return w ? w->now : 0;
}

wits_status wits_hash(wits_world *w, uint64_t *hash)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    uint64_t found;
    if (!api_given(w, hash, "hash") || !world_hash(w, &found))
        return api_failure(w);
    *hash = found;
    return WITS_OK;
}
