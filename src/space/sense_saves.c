/* The senses in a save. A sense is known by its name and its type: what one that has gone had is
 * passed over, and one that is new begins as in a new agent. */
#include "core/archive.h"
#include "search/paths.h"
#include "space/sense.h"

#define PERCEPT "something perceived"

static void keep_percept(archive *a, seat at, const sense *of, percept *each)
{
    archive_agent(a, &each->subject);
    archive_vec(a, &each->place);
    archive_number(a, &each->measure);
    archive_number(a, &each->muffled);
    archive_symbol(a, &each->kind);
    const command *ray = each->ray = command_keep(a, at, NULL, each->ray);
    bool is_asked = ray ? ray->outcome != WITS_RUNNING || ray->result.type == WITS_VEC
                        : of->type == SENSE_HEARING;
    archive_check(a,
                  is_asked && point_is_finite(each->place) && !isnan(each->measure) &&
                      !isnan(each->muffled),
                  PERCEPT);
}

static void keep_lists(archive *a, seat at, const sense *of)
{
    agent_list *seen = &organs_of(at.block, of)->seen[at.lane];
    percept_list *pending = &organs_of(at.block, of)->pending[at.lane];
    if (a->loading && !archive_check(a, !seen->count && !pending->count, PERCEPT))
        return;
    archive_array(a, seen, 2);
    for (uint32_t i = 0; i < seen->count; i++) {
        archive_agent(a, &seen->items[i]);
        archive_check(a, seen->items[i] > (i ? seen->items[i - 1] : 0), PERCEPT);
    }
    archive_array(a, pending, 5 * sizeof(double));
    for (uint32_t i = 0; i < pending->count; i++)
        keep_percept(a, at, of, &pending->items[i]);
}

/* An agent that goes alone keeps only its beat: what it has perceived stays behind. */
static void keep_organs(archive *a, block *home, lanes set, const sense *of)
{
    organs *all = organs_of(home, of);
    double interval = of->interval;
    archive_number(a, &interval);
    archive_lanes(a, &all->begun, set);
    EACH_LANE (lane, all->begun & set) {
        archive_time(a, &all->due[lane]);
        if (interval != of->interval)
            all->due[lane] = number_least(all->due[lane], a->world->now + of->interval);
    }
    if (a->alone)
        return;
    lanes listed = 0;
    EACH_LANE (lane, set)
        listed |= all->seen[lane].count || all->pending[lane].count ? lane_bit(lane) : 0;
    archive_lanes(a, &all->waiting, set);
    archive_lanes(a, &all->smelling, set);
    archive_lanes(a, &listed, set);
    EACH_LANE (lane, listed)
        keep_lists(a, (seat){home, lane}, of);
}

static const sense *sense_named(const brain *mind, const symbol *name, uint32_t type)
{
    const sense *found = brain_senses(mind);
    while (found && (found->name != name || found->type != type))
        found = found->next;
    return found;
}

/* The list ends with no name. */
static void keep_block(archive *a, block *home, lanes set)
{
    const sense *of = a->loading ? NULL : brain_senses(home->brain);
    symbol *name = of ? symbol_hold(of->name) : NULL;
    for (archive_symbol(a, &name); name; archive_symbol(a, &name)) {
        uint32_t type = archive_below(a, of ? of->type : 0, SENSE_SCENT + 1);
        const sense *now = of ? of : sense_named(home->brain, name, type);
        size_t part = archive_begin_part(a);
        if (now)
            keep_organs(a, home, set, now);
        archive_end_part(a, part);
        of = of ? of->next : NULL;
        symbol_drop(name);
        name = of ? symbol_hold(of->name) : NULL;
    }
}

static void keep_noise(archive *a, noise *each)
{
    emission *made = &each->made;
    archive_vec(a, &made->place);
    archive_number(a, &made->strength);
    archive_symbol(a, &made->kind);
    origin_keep(a, &each->from);
    archive_check(a,
                  point_is_finite(made->place) && made->strength >= 0 && isfinite(made->strength),
                  "a noise");
}

static void reissue_rays(world *w, void *data, bool accepted)
{
    for (seat at = seat_next(w, (seat){0}); accepted && at.block; at = seat_next(w, at)) {
        for (const sense *of = brain_senses(at.block->brain); of; of = of->next) {
            const percept_list *pending = &organs_of(at.block, of)->pending[at.lane];
            for (uint32_t i = 0; i < pending->count; i++)
                if (pending->items[i].ray && pending->items[i].ray->unsent)
                    ray_reissue(at, &pending->items[i]);
        }
    }
}

void senses_keep(archive *a, void *state)
{
    sense_service *all = state;
    const world *w = a->world;
    for (seat at = seat_next(w, (seat){0}); at.block;
         at = seat_next(w, (seat){at.block, LANE_COUNT - 1}))
        keep_block(a, at.block, at.block->live);
    archive_array(a, &all->noises, 4 * sizeof(double));
    for (uint32_t i = 0; i < all->noises.count; i++)
        keep_noise(a, &all->noises.items[i]);
    scents_keep(a, &all->scents);
    if (a->loading)
        archive_defer(a, reissue_rays, NULL);
}

void senses_keep_agent(archive *a, void *state, seat at)
{
    keep_block(a, at.block, lane_bit(at.lane));
}
