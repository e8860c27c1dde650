/* The state of acts that are chosen at run time. An instance that is done goes back to its
 * program's pool, or stays parked with its agent if its acts have something to remember. */
#include "core/act.h"

/* For one agent, the sum of the depths at which nested acts nest others. */
enum { LEVELS_IN_A_TURN = 1000000 };

static size_t instance_size(const program *of)
{
    return sizeof(instance) + of->state_size;
}

static frame frame_in(frame *outer, const node *owner, instance *inner)
{
    return (frame){outer->world,
                   outer->block,
                   (char *)inner->state,
                   outer->contest,
                   outer->stirred,
                   .observed = outer->observed,
                   .program = inner->program,
                   .outer = outer,
                   .owner = owner,
                   .depth = outer->depth + (owner ? owner->depth : 0),
                   .route = owner ? act_route(outer, owner) : 0};
}

/* Zeroes and pools an instance that is neither an act's nor parked. */
static void recycle(seat at, instance *done)
{
    frame outer = frame_of(at.block), f = frame_in(&outer, NULL, done);
    program *of = done->program;
    program_wipe(&f, at.lane);
    for (const scope *keys = of->last_scope; keys; keys = keys->previous)
        for (const key *each = keys->first; each; each = each->next)
            column_wipe(f.world, each, column_in(f.state, each), 0);
    ref_drop(f.world, done->keep);
    done->next = of->spare_instances;
    of->spare_instances = done;
    program_drop(of);
}

void instances_drop_parked(seat at)
{
    agent_extras *extras = seat_extras(at);
    while (extras && extras->parked) {
        instance *gone = extras->parked;
        extras->parked = gone->next;
        recycle(at, gone);
    }
    if (extras)
        keepsakes_drop(at);
}

/* The instance of `chosen` that was parked last. Those that it passes go, if no script can start
 * them again. */
static instance *unpark(seat at, const program *chosen)
{
    for (instance **link = &seat_extras(at)->parked, *each; (each = *link);) {
        if (each->program != chosen && !each->program->abandoned) {
            link = &each->next;
            continue;
        }
        *link = each->next;
        if (each->program == chosen)
            return each;
        recycle(at, each);
    }
    return NULL;
}

void instances_free_spare(program *of)
{
    while (of->spare_instances) {
        instance *spare = of->spare_instances;
        of->spare_instances = spare->next;
        memory_free(&of->shared->mem, spare, instance_size(of));
    }
}

static instance *take(seat at, program *chosen)
{
    instance *taken = chosen->traits & ACT_REMEMBERS ? unpark(at, chosen) : NULL;
    if (taken)
        return taken;
    if ((taken = chosen->spare_instances))
        chosen->spare_instances = taken->next;
    else if (!(taken = memory_alloc(&chosen->shared->mem, instance_size(chosen))))
        return NULL;
    taken->program = program_hold(chosen);
    if (UNLIKELY(seat_extras(at)->keepsakes.count) && !at.block->world->loading)
        keepsakes_recall(at, taken);
    return taken;
}

bool act_can_nest(world *w, uint32_t depth, const program *chosen)
{
    if (depth + chosen->depth > NESTING_LIMIT)
        return fault_set(&w->fault, WITS_ERROR_LOAD,
                         "acts nest more than %d deep; does an act run itself without end?",
                         NESTING_LIMIT);
    return program_fits_world(chosen, w);
}

/* An act that runs itself twice would fill the levels that it may nest for ever, and neither a
 * depth nor any one script's budget would stop it. */
static bool count_nest(world *w, const frame *f, unsigned lane)
{
    if (!f->outer || w->loading || !w->instruction_budget)
        return true;
    wits_agent agent = seat_agent((seat){f->block, lane});
    w->nests.levels = w->nests.agent == agent ? w->nests.levels : 0;
    w->nests.agent = agent;
    if (w->nests.levels >= LEVELS_IN_A_TURN)
        return fault_set(&w->fault, WITS_ERROR_LOAD,
                         "too many acts have run others in one turn; does an act run itself "
                         "without end?");
    w->nests.levels += f->depth;
    return true;
}

bool act_nest(frame *f, const node *n, unsigned lane, program *chosen, script_ref keep)
{
    world *w = f->world;
    if (!act_can_nest(w, f->depth + n->depth, chosen) || !count_nest(w, f, lane))
        return false;
    act_wipe_nested(f, n, lane); /* a forged save may have left one under an act that had ended */
    seat at = {f->block, lane};
    uint64_t owner = map_address(act_bits_of(f, n));
    agent_extras *extras = seat_make_extras(at);
    if (!extras || !map_put(w->mem, &extras->instances, owner, NULL))
        return fault_no_memory(&w->fault);
    instance *taken = take(at, chosen);
    if (!taken) {
        map_remove(&extras->instances, owner);
        return fault_no_memory(&w->fault);
    }
    map_put(w->mem, &extras->instances, owner, taken);
    taken->keep = ref_hold(w, keep);
    act_bits_of(f, n)->nested |= lane_bit(lane);
    f->block->solo |= lane_bit(lane);
    return true;
}

static instance *nested_instance(const frame *f, const node *n, unsigned lane)
{
    const act_bits *bits = act_bits_of(f, n);
    const agent_extras *extras =
        bits->nested & lane_bit(lane) ? seat_extras((seat){f->block, lane}) : NULL;
    return extras ? map_get(&extras->instances, map_address(bits)) : NULL;
}

static void detach(const frame *f, const node *n, unsigned lane)
{
    act_bits *bits = act_bits_of(f, n);
    map_remove(&seat_extras((seat){f->block, lane})->instances, map_address(bits));
    bits->nested &= ~lane_bit(lane);
}

bool act_nested(frame *f, const node *n, unsigned lane, frame *inner)
{
    instance *found = nested_instance(f, n, lane);
    if (found)
        *inner = frame_in(f, n, found);
    return found;
}

outcome act_tick_nested(frame *f, const node *n, unsigned lane)
{
    frame inner;
    if (!act_nested(f, n, lane, &inner))
        return (outcome){0};
    outcome result = act_tick(&inner, inner.program->root, lane_bit(lane));
    f->stirred = inner.stirred;
    return result;
}

void act_unnest(frame *f, const node *n, unsigned lane, wits_reason reason)
{
    instance *done = nested_instance(f, n, lane);
    if (!done)
        return;
    seat at = {f->block, lane};
    frame inner = frame_in(f, n, done);
    act_leave(&inner, done->program->root, lane, reason);
    detach(f, n, lane);
    if (!(done->program->traits & ACT_REMEMBERS)) {
        recycle(at, done);
        return;
    }
    ref_drop(f->world, done->keep);
    done->keep = 0;
    done->next = seat_extras(at)->parked;
    seat_extras(at)->parked = done;
}

void act_wipe_nested(frame *f, const node *n, unsigned lane)
{
    instance *done = nested_instance(f, n, lane);
    if (done) {
        detach(f, n, lane);
        recycle((seat){f->block, lane}, done);
    }
}
