#include "core/world.h"

#include "core/agent.h"

world *world_create(runtime *shared, const wits_world_def *def)
{
    memory own = memory_make(def->allocate, def->user);
    world *w = memory_alloc(def->allocate ? &own : &shared->mem, sizeof *w);
    if (!w)
        return NULL;
    w->shared = runtime_hold(shared);
    w->own_memory = own;
    w->mem = def->allocate ? &w->own_memory : &shared->mem;
    w->problem.mem = w->traceback.mem = w->first_script.mem = w->scratch.mem = w->mem;
    w->tick_path = def->tick_path;
    w->kernels = def->tick_path == WITS_TICK_TUNED ? best_kernels() : &portable_kernels;
    w->seed = def->seed;
    w->instruction_budget = def->instruction_budget;
    w->turn_budget = def->turn_budget;
    w->path_budget = def->path_budget;
    w->job_budget = def->job_budget;
    w->plans.budget = def->plan_budget;
    w->threads =
        (threads){def->run_tasks, def->user, def->run_tasks && def->threads ? def->threads : 1};
    w->host.provisions = 1;
    /* With this, a despawn from outside a tick needs no memory. */
    if (!array_reserve(w->mem, &w->requests, 1)) {
        world_free(w);
        return NULL;
    }
    return w;
}

void world_empty(world *w)
{
    agents_abandon(w);
    services_free(w);
    inquiries_free(w);
    post_free(w);
    for (uint32_t i = 0; i < w->populations.count; i++)
        population_free(w, w->populations.items[i]);
    array_free(w->mem, &w->populations);
    array_free(w->mem, &w->blocks);
    array_free(w->mem, &w->requests);
    array_free(w->mem, &w->places.words);
    map_free(w->mem, &w->population_by_brain);
    map_free(w->mem, &w->host.open_commands);
}

void world_free(world *w)
{
    if (!w)
        return;
    profile_stop(w);
    world_empty(w);
    host_free(w);
    reports_free(w);
    board_free(w, &w->board);
    array_free(w->mem, &w->refs.words);
    text_free(&w->problem);
    text_free(&w->traceback);
    text_free(&w->first_script);
    text_free(&w->scratch);

    runtime *shared = w->shared;
    memory own = w->own_memory;
    memory_free(w->mem == &w->own_memory ? &own : w->mem, w, sizeof *w);
    runtime_drop(shared);
}

bool world_is_open(world *w)
{
    return !w->closed || fault_set(&w->fault, WITS_ERROR_STATE, "the world is closed");
}

bool world_enter(world *w)
{
    bool outermost = !w->busy;
    w->busy = true;
    return outermost;
}

void world_leave(world *w, bool outermost)
{
    if (!outermost)
        return;
    agents_settle(w);
    if (w->closing && !w->closed) {
        agents_despawn_all(w);
        w->closed = true;
    }
    w->busy = false;
}

void world_close(world *w)
{
    bool outermost = world_enter(w);
    w->closing = true;
    world_leave(w, outermost);
}
