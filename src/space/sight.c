/* Sight. The looks that are due are listed in running order, done on the threads one band of space
 * at a time, and then reported in running order. The host's own rays are cast in that last part. */
#include "space/maps.h"
#include "space/memories.h"
#include "space/sense.h"
#include "space/vectors.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LOOKS_IN_A_BAND = 256, LOOK_AHEAD = 8, FEW = 16 };

/* So that rounding does not shut out what is on the edge of a cone. */
#define CONE_SLACK 1e-12

/* A look's `count` when a thread has run out of memory. */
#define STARVED UINT32_MAX

static sense_service *service_of(const world *w)
{
    return service_state(w, SERVICE_SENSES);
}

/* ---- Reporting ---- */

static int by_id(const void *first, const void *second)
{
    wits_agent a = *(const wits_agent *)first, b = *(const wits_agent *)second;
    return (a > b) - (a < b);
}

static bool is_among(const agent_list *sorted, wits_agent wanted)
{
    if (sorted->count > FEW)
        return bsearch(&wanted, sorted->items, sorted->count, sizeof wanted, by_id);
    bool found = false;
    for (uint32_t i = 0; i < sorted->count; i++)
        found |= sorted->items[i] == wanted;
    return found;
}

/* Those lost are told of by id, and then those noticed, nearest first. */
static bool tell_changes(seat at, const sense *of, const percept_list *now)
{
    world *w = at.block->world;
    agent_list *before = &organs_of(at.block, of)->seen[at.lane], *ids = &service_of(w)->ids;
    ids->count = 0;
    if (!array_reserve(w->mem, ids, now->count) ||
        (now->count > before->count && !array_reserve(w->mem, before, now->count - before->count)))
        return fault_no_memory(&w->fault);
    for (uint32_t i = 0; i < now->count; i++)
        ids->items[ids->count++] = now->items[i].subject;
    if (ids->count > 1)
        qsort(ids->items, ids->count, sizeof(wits_agent), by_id);
    bool sent = true;
    for (uint32_t i = 0; sent && i < before->count; i++)
        sent = is_among(ids, before->items[i]) ||
               sense_send(at, of->lost, value_agent(before->items[i]));
    for (uint32_t i = 0; sent && i < now->count; i++)
        sent = is_among(before, now->items[i].subject) ||
               sense_send(at, of->noticed, value_agent(now->items[i].subject));
    for (before->count = 0; before->count < ids->count; before->count++)
        before->items[before->count] = ids->items[before->count];
    return sent;
}

/* `now` is all that it sees, nearest first. */
static bool report(seat at, const sense *of, const percept_list *now)
{
    const agent_list *before = &organs_of(at.block, of)->seen[at.lane];
    bool same = before->count == now->count;
    for (uint32_t i = 0; same && i < now->count; i++)
        same = is_among(before, now->items[i].subject);
    return (same || tell_changes(at, of, now)) &&
           sense_report(at, of, now->items, now->count, now->count ? now->items : NULL);
}

/* ---- Looks that wait for the command queue ---- */

static bool ask_rays(const look *one, const sense *of, const neighbour *found)
{
    world *w = one->at.block->world;
    organs *eyes = organs_of(one->at.block, of);
    percept_list *pending = &eyes->pending[one->at.lane];
    if (!array_reserve(w->mem, pending, one->count))
        return fault_no_memory(&w->fault);
    for (const neighbour *each = found; each < found + one->count; each++) {
        command *ray = ray_ask(one->at, one->pos, each->pos, each->agent);
        if (!ray) {
            sense_drop_pending(one->at, of, pending->count, WITS_REASON_ERROR);
            return false;
        }
        pending->items[pending->count++] =
            (percept){each->agent, each->pos, each->distance, .ray = ray};
    }
    eyes->waiting |= lane_bit(one->at.lane);
    return true;
}

static bool take_answers(seat at, const sense *of)
{
    world *w = at.block->world;
    const percept_list *pending = &organs_of(at.block, of)->pending[at.lane];
    percept_list *seen = &service_of(w)->percepts;
    seen->count = 0;
    if (!array_reserve(w->mem, seen, pending->count))
        return fault_no_memory(&w->fault);
    for (uint32_t i = 0; i < pending->count; i++)
        if (ray_is_clear(pending->items[i].ray) && seat_of(w, pending->items[i].subject).block)
            seen->items[seen->count++] = pending->items[i];
    return report(at, of, seen);
}

/* Ends the looks that have all their answers, and those of the `due` whose sense is now off. */
static void end_waits(block *home, const sense *of, lanes due)
{
    organs *eyes = organs_of(home, of);
    EACH_LANE (lane, eyes->waiting) {
        seat at = {home, lane};
        const percept_list *pending = &eyes->pending[lane];
        bool off = due & lane_bit(lane) && sense_is_off(at, of);
        if (!off && rays_answered(pending) < pending->count)
            continue;
        if (!off && !take_answers(at, of))
            sense_fail(at, of);
        sense_drop_pending(at, of, pending->count, WITS_REASON_CANCELLED);
        eyes->waiting &= ~lane_bit(lane);
    }
}

/* ---- Before the threads ---- */

static void list_looks(world *w, block *home, const sense *of)
{
    sense_service *all = service_of(w);
    lanes due = sense_due(home, of);
    end_waits(home, of, due);
    due &= ~organs_of(home, of)->waiting;
    if (due && !array_reserve(w->mem, &all->looks, bits_count(due))) {
        fault_no_memory(&w->fault);
        sense_fail((seat){home, bits_lowest(due)}, of);
        return;
    }
    EACH_LANE (lane, due) {
        seat at = {home, lane};
        sense_beat(at, of);
        look *one = &all->looks.items[all->looks.count++];
        one->at = at;
        one->range = organs_of(home, of)->range[lane] = sense_amount(at, of);
        one->viewer = seat_agent(at);
        one->before = organs_of(home, of)->seen[lane];
        one->team = body_filter_for(of->filter, at, of->body.team).team;
        if (!body_vec(at, of->body.pos, &one->pos))
            one->pos.x = NAN;
        if (of->cosine <= -1 || !body_vec(at, of->body.facing, &one->facing))
            one->facing = (wits_vec){0};
    }
}

/* Groups the looks by band, with a counting sort. Returns the number of bands; 0 with no memory. */
static uint32_t arrange(world *w, sense_service *all)
{
    uint32_t count = all->looks.count, bands = count / LOOKS_IN_A_BAND + 1;
    look *looks = all->looks.items;
    if (!bodies_prepare(w, looks[count / 2].range, count) ||
        !array_reserve(w->mem, &all->looks_by_band, count) ||
        !array_reserve(w->mem, &all->band_starts, bands + 1) ||
        !array_reserve(w->mem, &all->sightings, w->threads.count - all->sightings.count))
        return 0;
    while (all->sightings.count < w->threads.count)
        all->sightings.items[all->sightings.count++] = (neighbour_list){0};
    for (uint32_t i = 0; i < all->sightings.count; i++)
        all->sightings.items[i].count = 0;
    uint32_t *starts = memset(all->band_starts.items, 0, (bands + 1) * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++)
        starts[looks[i].band = bodies_band(w, looks[i].at, bands)]++;
    for (uint32_t i = 0; i < bands; i++)
        starts[i + 1] += starts[i];
    for (uint32_t i = 0; i < count; i++)
        all->looks_by_band.items[--starts[looks[i].band]] = i;
    return bands;
}

/* ---- On the threads ---- */

typedef struct {
    const world *world;
    const sense *sense;
    const terrain *walls; /* NULL: the host's rays decide, or nothing is in the way */
} looking;

/* `least` is how far ahead it must be, for each unit of distance; with a NaN, anywhere will do. */
static bool in_cone(const look *one, double least, const neighbour *other)
{
    double ahead = vec_dot(vec_minus(other->pos, one->pos), one->facing);
    return !(ahead < least * other->distance);
}

static void look_once(const looking *job, look *one, neighbour_list *out)
{
    body_filter filter = job->sense->filter;
    filter.except = one->viewer;
    filter.team = one->team;
    one->first = out->count;
    PREFETCH(one->before.items);
    if (!bodies_gather(job->world, one->pos, one->range, &filter, out)) {
        one->count = STARVED;
        return;
    }
    double length = vec_length(one->facing);
    double least =
        length > 0 && isfinite(length) ? (job->sense->cosine - CONE_SLACK) * length : NAN;
    uint32_t kept = one->first;
    for (uint32_t i = one->first; i < out->count; i++)
        if (in_cone(one, least, &out->items[i]) &&
            (!job->walls || terrain_sees(job->walls, one->pos, out->items[i].pos)))
            out->items[kept++] = out->items[i];
    out->count = kept;
    one->count = kept - one->first;
    if (one->count > 1)
        neighbours_sort(out->items + one->first, one->count);
    one->same = one->count == one->before.count;
    for (uint32_t i = one->first; one->same && i < kept; i++)
        one->same = is_among(&one->before, out->items[i].agent);
}

static void look_in_band(void *context, uint32_t band, uint32_t thread)
{
    const looking *job = context;
    const sense_service *all = service_of(job->world);
    const uint32_t *order = all->looks_by_band.items;
    uint32_t end = all->band_starts.items[band + 1];
    neighbour_list out = all->sightings.items[thread]; /* a copy shares no cache line */
    for (uint32_t i = all->band_starts.items[band]; i < end; i++) {
        if (i + LOOK_AHEAD < end) {
            const look *later = &all->looks.items[order[i + LOOK_AHEAD]];
            PREFETCH(later);
            PREFETCH(&later->range);
            PREFETCH(&later->same);
        }
        all->looks.items[order[i]].thread = thread;
        look_once(job, &all->looks.items[order[i]], &out);
    }
    all->sightings.items[thread] = out;
}

/* ---- After the threads ---- */

static const neighbour *found_by(const sense_service *all, const look *one)
{
    return one->count && one->count != STARVED
               ? all->sightings.items[one->thread].items + one->first
               : NULL;
}

static bool finish(world *w, const look *one, const sense *of, ray_caster caster)
{
    sense_service *all = service_of(w);
    percept_list *seen = &all->percepts;
    seen->count = 0;
    if (one->count == STARVED || !array_reserve(w->mem, seen, one->count))
        return fault_no_memory(&w->fault);
    const neighbour *found = found_by(all, one);
    if (one->same && caster == RAYS_BY_MAP && !brain_remembers(one->at.block->brain))
        return sense_write_keys(one->at, of, one->count,
                                found ? &(percept){found->agent, found->pos, found->distance}
                                      : NULL);
    if (caster == RAYS_BY_QUEUE && found)
        return ask_rays(one, of, found);
    for (uint32_t i = 0; found && i < one->count; i++) {
        bool clear = true;
        if (caster == RAYS_BY_FUNCTION &&
            !line_of_sight(w, one->pos, found[i].pos, one->viewer, found[i].agent, &clear))
            return false;
        if (clear)
            seen->items[seen->count++] = (percept){found[i].agent, found[i].pos, found[i].distance};
    }
    return report(one->at, of, seen);
}

void sight_run(world *w, const population *members, const sense *of)
{
    sense_service *all = service_of(w);
    all->looks.count = 0;
    for (uint32_t i = 0; i < members->blocks.count; i++)
        list_looks(w, members->blocks.items[i], of);
    uint32_t count = all->looks.count, bands = count ? arrange(w, all) : 0;
    if (count && !bands) {
        fault_no_memory(&w->fault);
        sense_fail(all->looks.items[0].at, of);
        return;
    }
    ray_caster caster = rays_caster(w);
    looking job = {w, of, caster == RAYS_BY_MAP ? world_terrain(w) : NULL};
    tasks_run(w, bands, look_in_band, &job);
    for (uint32_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count)
            PREFETCH(found_by(all, &all->looks.items[i + LOOK_AHEAD]));
        if (!finish(w, &all->looks.items[i], of, caster))
            sense_fail(all->looks.items[i].at, of);
    }
}
