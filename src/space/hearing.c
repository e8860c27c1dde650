/* Hearing. A noise is taken once to each ear that it reaches, as the next tick begins, and waits
 * there for the ear's beat. So a silent tick asks nothing of the index. */
#include "search/paths.h"
#include "space/sense.h"

#include <math.h>
#include <string.h>

bool senses_make_noise(world *w, seat source, const emission *made)
{
    if (!point_is_finite(made->place))
        return fault_set(&w->fault, WITS_ERROR_ARGUMENT, "a noise's place must be finite");
    if (!(made->strength >= 0) || isinf(made->strength))
        return fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                         "a noise's loudness must be a finite number, 0 or more, not %s",
                         number_text(made->strength, 14).bytes);
    sense_service *all = service_start(w, &senses_service);
    if (!all || !array_reserve(w->mem, &all->noises, 1))
        return fault_no_memory(&w->fault);
    all->noises.items[all->noises.count++] = (noise){*made, origin_of(source)};
    symbol_hold(made->kind);
    return true;
}

/* How far the keenest ear would hear it, or a little more. Below 0 if none would. */
static double reach_of(const world *w, double loudness)
{
    double reach = -1;
    for (uint32_t i = 0; i < w->populations.count; i++)
        for (const sense *of = brain_senses(w->populations.items[i]->brain); of; of = of->next)
            if (of->type == SENSE_HEARING && loudness >= of->threshold)
                reach = number_most(reach, (loudness * (1 + 1e-9) - of->threshold) / of->falloff);
    return reach;
}

static bool hear(seat at, const sense *of, const noise *made, const neighbour *ear)
{
    world *w = at.block->world;
    body_filter filter = body_filter_for(of->filter, at, of->body.team);
    double loudness = made->made.strength, loss = of->falloff * ear->distance;
    percept heard = {made->from.agent, made->made.place, loudness - loss,
                     loudness * (1 - of->muffle) - loss, made->made.kind};
    if (heard.measure < of->threshold || (of->kind && of->kind != heard.kind) ||
        !origin_passes(w, &made->from, &filter) || sense_is_off(at, of))
        return true;
    bool clear = true, queued = of->muffle > 0 && rays_caster(w) == RAYS_BY_QUEUE;
    if (of->muffle > 0 && !queued &&
        !line_of_sight(w, ear->pos, heard.place, ear->agent, heard.subject, &clear))
        return false;
    if (!clear && (of->muffle == 1 || (heard.measure = heard.muffled) < of->threshold))
        return true;
    percept_list *pending = &organs_of(at.block, of)->pending[at.lane];
    if (!array_reserve(w->mem, pending, 1))
        return fault_no_memory(&w->fault);
    if (queued && !(heard.ray = ray_ask(at, ear->pos, heard.place, heard.subject)))
        return false;
    pending->items[pending->count++] = heard;
    symbol_hold(heard.kind);
    return true;
}

/* False when out of memory, before any ear has had it. */
static bool carry(world *w, sense_service *all, noise made)
{
    double reach = reach_of(w, made.made.strength);
    neighbour_list *listeners = &all->listeners;
    listeners->count = 0;
    if (reach >= 0 &&
        !(bodies_prepare(w, reach, 1) && bodies_gather(w, made.made.place, reach, NULL, listeners)))
        return false;
    neighbours_sort(listeners->items, listeners->count);
    for (uint32_t i = 0; i < listeners->count; i++) {
        seat at = seat_of_living(w, listeners->items[i].agent);
        for (const sense *of = brain_senses(at.block->brain); of; of = of->next)
            if (of->type == SENSE_HEARING && !hear(at, of, &made, &listeners->items[i]))
                sense_fail(at, of);
    }
    return true;
}

void noises_drop(sense_service *all, uint32_t count)
{
    if (!count)
        return;
    for (uint32_t i = 0; i < count; i++) {
        symbol_drop(all->noises.items[i].made.kind);
        symbol_drop(all->noises.items[i].from.team);
    }
    array_drop_first(&all->noises, count);
}

/* A noise that a script makes meanwhile waits for the next tick, as does one with no memory. */
void noises_carry(world *w, sense_service *all)
{
    uint32_t done = 0;
    for (uint32_t count = all->noises.count;
         done < count && carry(w, all, all->noises.items[done]);)
        done++;
    noises_drop(all, done);
}

static bool report(seat at, const sense *of, const percept *answered, uint32_t count)
{
    world *w = at.block->world;
    percept_list *heard = &((sense_service *)service_state(w, SERVICE_SENSES))->percepts;
    heard->count = 0;
    if (!array_reserve(w->mem, heard, count))
        return fault_no_memory(&w->fault);
    const percept *loudest = NULL;
    for (uint32_t i = 0; i < count; i++) {
        percept each = answered[i];
        if (each.ray && !ray_is_clear(each.ray) &&
            (of->muffle == 1 || (each.measure = each.muffled) < of->threshold))
            continue;
        if (!sense_send(at, of->noticed, value_vec(each.place)))
            return false;
        if (!loudest || each.measure > loudest->measure)
            loudest = &heard->items[heard->count];
        heard->items[heard->count++] = each;
    }
    return !loudest || sense_report(at, of, heard->items, heard->count, loudest);
}

void hearing_run(const population *members, const sense *of)
{
    for (uint32_t i = 0; i < members->blocks.count; i++) {
        block *home = members->blocks.items[i];
        organs *ears = organs_of(home, of);
        lanes due = sense_due(home, of);
        EACH_LANE (lane, due | ears->waiting) {
            seat at = {home, lane};
            const percept_list *pending = &ears->pending[lane];
            if (due & lane_bit(lane))
                sense_beat(at, of);
            uint32_t answered = rays_answered(pending);
            if (answered && !report(at, of, pending->items, answered))
                sense_fail(at, of);
            sense_drop_pending(at, of, answered, WITS_REASON_CANCELLED);
            ears->waiting = (ears->waiting & ~lane_bit(lane)) | (lanes)(pending->count > 0) << lane;
        }
    }
}
