/* Who decides whether a line is clear: the host, by a function or by its queue, or else the map. */
#include "core/act.h"
#include "space/maps.h"
#include "space/sense.h"

enum { RAY_ARG_COUNT = 4 };

static const provider *host_caster(const world *w)
{
    return w->host.providers.count ? provider_find(w, runtime_find_symbol(w->shared, RAY_CAST_NAME))
                                   : NULL;
}

static bool is_function(const provider *by)
{
    return by && (by->function || by->script_function);
}

static bool is_act(const provider *by)
{
    return by && (by->how == PROVIDED_SCRIPT || by->how == PROVIDED_CALLBACKS);
}

/* An act is called too, so that the mistake is reported. */
ray_caster rays_caster(const world *w)
{
    const provider *by = host_caster(w);
    return is_function(by) || is_act(by)       ? RAYS_BY_FUNCTION
           : by && by->how == PROVIDED_COMMAND ? RAYS_BY_QUEUE
                                               : RAYS_BY_MAP;
}

static void fill_args(const world *w, value *args, wits_vec from, wits_vec to, wits_agent viewer,
                      wits_agent subject)
{
    args[0] = value_vec(from);
    args[1] = value_vec(to);
    args[2] = value_alive(w, value_agent(viewer));
    args[3] = value_alive(w, value_agent(subject));
}

static void args_for_host(const value *args, wits_value *out)
{
    for (int i = 0; i < RAY_ARG_COUNT; i++)
        out[i] = value_to_host(&args[i]);
}

bool line_of_sight(world *w, wits_vec from, wits_vec to, wits_agent viewer, wits_agent subject,
                   bool *clear)
{
    const provider *by = host_caster(w);
    if (!is_function(by) && is_act(by))
        return fault_set(&w->fault, WITS_ERROR_STATE,
                         "an act is provided as \"" RAY_CAST_NAME "\", and cannot cast rays; "
                         "provide a function or a command, or rename it");
    if (!is_function(by)) {
        *clear = !world_terrain(w) || terrain_sees(world_terrain(w), from, to);
        return true;
    }
    value args[RAY_ARG_COUNT];
    fill_args(w, args, from, to, viewer, subject);
    if (!by->function)
        return w->script->test(w, by->script_function, (value_list){args, RAY_ARG_COUNT}, clear);
    wits_value given[RAY_ARG_COUNT];
    value answer;
    args_for_host(args, given);
    if (!provider_call(w, by, given, RAY_ARG_COUNT, &answer))
        return false;
    *clear = value_truth(&answer);
    value_drop(w, &answer);
    return true;
}

/* The record's arguments are NULL when out of memory. */
static wits_command record_for(seat viewer, wits_vec from, wits_vec to, wits_agent subject)
{
    world *w = viewer.block->world;
    wits_value *given = memory_alloc(w->mem, RAY_ARG_COUNT * sizeof *given);
    value args[RAY_ARG_COUNT];
    fill_args(w, args, from, to, seat_agent(viewer), subject);
    if (given)
        args_for_host(args, given);
    return (wits_command){.name = RAY_CAST_NAME, .args = given, .arg_count = RAY_ARG_COUNT};
}

command *ray_ask(seat viewer, wits_vec from, wits_vec to, wits_agent subject)
{
    world *w = viewer.block->world;
    wits_command record = record_for(viewer, from, to, subject);
    command *asked = record.args ? command_start(viewer, NULL, NULL, record) : NULL;
    if (asked) {
        asked->result = value_vec(from);
    } else {
        memory_free(w->mem, (void *)record.args, RAY_ARG_COUNT * sizeof *record.args);
        fault_no_memory(&w->fault);
    }
    return asked;
}

void ray_reissue(seat viewer, const percept *waiting)
{
    world *w = viewer.block->world;
    command *ray = waiting->ray;
    wits_vec from = ray->result.as.vec;
    wits_command record = rays_caster(w) == RAYS_BY_QUEUE
                              ? record_for(viewer, from, waiting->place, waiting->subject)
                              : (wits_command){0};
    if (record.args) {
        command_reissue(viewer, ray, NULL, record);
        return;
    }
    ray->unsent = false;
    ray->outcome = WITS_SUCCESS;
    ray->result =
        value_boolean(!world_terrain(w) || terrain_sees(world_terrain(w), from, waiting->place));
}

void ray_close(seat viewer, command *ray, wits_reason reason)
{
    command_close(viewer, ray, NULL, (wits_command){.name = RAY_CAST_NAME, .reason = reason});
}

uint32_t rays_answered(const percept_list *pending)
{
    uint32_t count = 0;
    while (count < pending->count &&
           !(pending->items[count].ray && pending->items[count].ray->outcome == WITS_RUNNING))
        count++;
    return count;
}

bool act_sees(frame *f, const node *n, unsigned lane, wits_vec from, wits_vec to,
              wits_agent subject)
{
    bool clear = false;
    if (line_of_sight(f->world, from, to, f->block->handles[lane], subject, &clear))
        return clear;
    act_fail(f, n, lane);
    return false;
}
