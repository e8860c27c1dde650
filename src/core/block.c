#include "core/block.h"

#include "core/chores.h"

#include <math.h>

enum { STATE_ALIGNMENT = 64, BLOCK_COUNT_LIMIT = 1 << 24 };

static size_t block_size(const brain *mind)
{
    return sizeof(block) + STATE_ALIGNMENT + mind->program->state_size;
}

static void block_free(world *w, block *gone)
{
    for (const scope *keys = gone->brain->program->last_scope; keys; keys = keys->previous)
        for (const key *each = keys->first; each; each = each->next)
            memory_free(w->mem, column_in(gone->state, each)->shadow, LANE_COUNT * sizeof(double));
    memory_free(w->mem, (void *)gone->extras, LANE_COUNT * sizeof(agent_extras *));
    memory_free(w->mem, gone->host_ids, LANE_COUNT * sizeof(uint64_t));
    memory_free(w->mem, gone->pace, sizeof(pace));
    memory_free(w->mem, gone, block_size(gone->brain));
}

bool population_grow(world *w, population *to)
{
    if (w->blocks.count >= BLOCK_COUNT_LIMIT || !array_reserve(w->mem, &w->blocks, 1) ||
        !array_reserve(w->mem, &to->blocks, 1))
        return false;
    block *added = memory_alloc(w->mem, block_size(to->brain));
    if (!added)
        return false;
    char *after = (char *)(added + 1);
    added->state = after + (-(uintptr_t)after & (STATE_ALIGNMENT - 1));
    added->world = w;
    added->brain = to->brain;
    added->names = to->brain->names;
    added->population = to;
    added->number = w->blocks.count;
    added->order = to->blocks.count;
    added->next_wake = added->next_chore = INFINITY;
    if ((w->turn_budget || to->brain->rate > 0) && !pace_make(added)) {
        block_free(w, added);
        return false;
    }
    w->blocks.items[w->blocks.count++] = added;
    to->blocks.items[to->blocks.count++] = added;
    return true;
}

population *population_find(const world *w, const brain *mind)
{
    return map_get(&w->population_by_brain, map_address(mind));
}

population *population_of(world *w, brain *mind, script_ref keep)
{
    population *found = population_find(w, mind);
    if (found)
        return found;
    if (!program_fits_world(mind->program, w) || !services_start_for(w, mind))
        return NULL;
    population *made = memory_alloc(w->mem, sizeof *made);
    if (!made || !array_reserve(w->mem, &w->populations, 1) ||
        !map_put(w->mem, &w->population_by_brain, map_address(mind), made)) {
        memory_free(w->mem, made, sizeof *made);
        fault_no_memory(&w->fault);
        return NULL;
    }
    program_hold(mind->program);
    *made = (population){mind, ref_hold(w, keep), w->populations.count};
    w->populations.items[w->populations.count++] = made;
    return made;
}

void population_free(world *w, population *gone)
{
    for (uint32_t i = 0; i < gone->blocks.count; i++)
        block_free(w, gone->blocks.items[i]);
    array_free(w->mem, &gone->blocks);
    ref_drop(w, gone->keep);
    program_drop(gone->brain->program);
    memory_free(w->mem, gone, sizeof *gone);
}

static void wipe_keys(seat at)
{
    for (const scope *keys = at.block->brain->program->last_scope; keys; keys = keys->previous)
        for (const key *each = keys->first; each; each = each->next)
            column_wipe(at.block->world, each, column_in(at.block->state, each), at.lane);
}

/* Defaults are no changes, so no watcher hears of them. */
static bool fill_keys(world *w, seat at)
{
    wipe_keys(at);
    for (const key *each = at.block->brain->keys->first; each; each = each->next)
        if (!column_fill(w, each, column_in(at.block->state, each), at.lane))
            return false;
    return true;
}

seat population_admit(world *w, population *into)
{
    while (into->first_with_room < into->blocks.count &&
           into->blocks.items[into->first_with_room]->live == ALL_LANES)
        into->first_with_room++;
    if (into->first_with_room == into->blocks.count && !population_grow(w, into)) {
        fault_no_memory(&w->fault);
        return (seat){0};
    }
    block *home = into->blocks.items[into->first_with_room];
    seat at = {home, bits_lowest(~home->live)};
    lanes bit = lane_bit(at.lane);
    home->live |= bit;
    if (!fill_keys(w, at)) {
        seat_vacate(at);
        return (seat){0};
    }
    chores_begin(at);
    seat_note_move(at);
    home->awake |= bit;
    home->stale |= bit;
    if (w->ticking) {
        home->newborn = (home->born_in == w->ticks ? home->newborn : 0) | bit;
        home->born_in = w->ticks;
    }
    return at;
}

void seat_vacate(seat at)
{
    block *home = at.block;
    wipe_keys(at);
    pace_leave(at);
    seat_note_move(at);
    lanes *sets[] = {&home->live,    &home->awake,    &home->timed,   &home->listening,
                     &home->newborn, &home->finished, &home->leaving, &home->halted,
                     &home->mail,    &home->solo,     &home->holders, &home->watched};
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        *sets[i] &= ~lane_bit(at.lane);
    home->handles[at.lane] = 0;
    home->script_handles[at.lane] = 0;
    if (home->extras)
        home->extras[at.lane] = NULL;
    if (home->host_ids)
        home->host_ids[at.lane] = 0;
    if (home->order < home->population->first_with_room)
        home->population->first_with_room = home->order;
}

agent_extras *seat_make_extras(seat at)
{
    block *home = at.block;
    memory *mem = home->world->mem;
    if (!home->extras && !(home->extras = memory_alloc(mem, LANE_COUNT * sizeof(agent_extras *))))
        return NULL;
    if (!home->extras[at.lane])
        home->extras[at.lane] = memory_alloc(mem, sizeof(agent_extras));
    return home->extras[at.lane];
}

bool seat_set_host_id(seat at, uint64_t id)
{
    block *home = at.block;
    if (!home->host_ids && id)
        home->host_ids = memory_alloc(home->world->mem, LANE_COUNT * sizeof(uint64_t));
    if (home->host_ids)
        home->host_ids[at.lane] = id;
    return home->host_ids || !id || fault_no_memory(&home->world->fault);
}

seat seat_next(const world *w, seat after)
{
    uint32_t group = 0, order = 0;
    if (after.block) {
        lanes later = after.block->live & ~(lane_bit(after.lane) * 2 - 1);
        if (later)
            return (seat){after.block, bits_lowest(later)};
        group = after.block->population->order;
        order = after.block->order + 1;
    }
    for (; group < w->populations.count; group++, order = 0) {
        const population *members = w->populations.items[group];
        for (; order < members->blocks.count; order++) {
            block *home = members->blocks.items[order];
            if (home->live)
                return (seat){home, bits_lowest(home->live)};
        }
    }
    return (seat){0};
}
