#include "core/agent.h"

#include "base/hash.h"
#include "core/act.h"
#include "core/blackboard.h"
#include "core/steer.h"

static uint32_t place_of(seat at)
{
    return at.block->number * LANE_COUNT + at.lane;
}

seat agent_spawn(world *w, brain *mind, script_ref keep)
{
    if (w->closing) {
        fault_set(&w->fault, WITS_ERROR_STATE, "the world is closed");
        return (seat){0};
    }
    population *into = population_of(w, mind, keep);
    seat at = into ? population_admit(w, into) : (seat){0};
    if (!at.block)
        return at;
    uint32_t number = pool_take(w->mem, &w->places, place_of(at));
    if (!number) {
        seat_vacate(at);
        fault_no_memory(&w->fault);
        return (seat){0};
    }
    w->last_id = w->last_id == UINT32_MAX ? 1 : w->last_id + 1;
    at.block->handles[at.lane] = (uint64_t)w->last_id << 32 | number;
    *seat_random(at) = hash_word(hash_word(0, w->seed), w->last_id);
    pace_set_rate(at, mind->rate);
    return at;
}

static void free_extras(world *w, seat at)
{
    agent_extras *extras = seat_extras(at);
    if (!extras)
        return;
    uint32_t cursor = 0;
    for (loose_key *each; (each = map_next(&extras->loose, &cursor)); cursor--)
        loose_remove(at, each);
    map_free(w->mem, &extras->loose);
    post_forget(at);
    commands_forget(at);
    complaints_forget(at);
    named_times_free(w->mem, &extras->cooldowns);
    map_free(w->mem, &extras->notes);
    map_free(w->mem, &extras->instances);
    memory_free(w->mem, extras, sizeof *extras);
}

/* The agent's acts have been forgotten. */
static void remove_agent(world *w, seat at)
{
    services_agent_gone(at);
    script_ref handle = at.block->script_handles[at.lane];
    if (handle)
        w->script->reseat(w, handle, (seat){0});
    ref_drop(w, handle);
    free_extras(w, at);
    pool_give(&w->places, (uint32_t)seat_agent(at));
    seat_vacate(at);
    w->changes++;
}

void agent_unspawn(seat at)
{
    world *w = at.block->world;
    w->last_id--;
    remove_agent(w, at);
}

static void halt(seat at)
{
    at.block->leaving |= lane_bit(at.lane);
    at.block->halted |= lane_bit(at.lane);
}

static void end_acts(seat at, wits_reason reason)
{
    frame f = frame_of(at.block);
    halt(at);
    program_leave(&f, at.lane, reason);
    instances_drop_parked(at);
}

bool agent_request(world *w, request wanted)
{
    if (!array_push(w->mem, &w->requests, wanted))
        return fault_no_memory(&w->fault);
    if (wanted.filling)
        program_hold(wanted.filling);
    ref_hold(w, wanted.keep);
    w->changes++;
    if (!wanted.slot)
        halt(seat_of_living(w, wanted.agent));
    world_leave(w, world_enter(w));
    return true;
}

bool agent_despawn(seat at)
{
    return agent_request(at.block->world, (request){seat_agent(at)});
}

/* The key of this name on the agent as it is now, declared or loose. */
static bool find_old_key(seat at, symbol *name, cell *found)
{
    const key *declared = scope_find(at.block->brain->keys, name);
    *found = declared ? cell_of_agent(at, declared) : (cell){at.block->world, at, .name = name};
    return declared || loose_find(at, name);
}

static bool keys_fit(seat at, const brain *mind)
{
    world *w = at.block->world;
    for (const key *each = mind->keys->first; each; each = each->next) {
        cell old;
        value held = find_old_key(at, each->name, &old) ? cell_read(&old) : value_nil();
        if (!key_accepts(each->name, each->type, &held, &w->fault))
            return fault_prefix(&w->fault, "cannot swap to brain \"%s\": its ", mind->name->bytes);
    }
    return true;
}

bool agent_swap_brain(seat at, brain *mind, script_ref keep)
{
    world *w = at.block->world;
    population *into = keys_fit(at, mind) ? population_of(w, mind, keep) : NULL;
    return into && agent_request(w, (request){seat_agent(at), into});
}

/* Does all of a move that can fail. Keys that the new brain lacks get a loose key to stay in, but
 * ages are left behind. */
static bool prepare_move(seat from, seat to)
{
    const scope *new_keys = to.block->brain->keys;
    if (!keys_fit(from, to.block->brain) || !seat_set_host_id(to, seat_host_id(from)))
        return false;
    bool ready = pace_prepare_move(from, to);
    for (const key *each = from.block->brain->keys->first; each && ready; each = each->next)
        ready = each->age_of || scope_find(new_keys, each->name) ||
                loose_add(from, each->name, each->type);
    if (ready && seat_extras(from))
        ready = seat_make_extras(to);
    return ready || fault_no_memory(&from.block->world->fault);
}

static void move_keys(world *w, seat from, seat to)
{
    const scope *new_keys = to.block->brain->keys;
    for (const key *each = new_keys->first; each; each = each->next) {
        cell old;
        if (!find_old_key(from, each->name, &old))
            continue;
        value held = cell_read(&old);
        bool ageless = each->age_of && held.type == WITS_NIL;
        if (!ageless && key_accepts(each->name, each->type, &held, &w->fault))
            column_store(w, each, column_in(to.block->state, each), to.lane, held);
        loose_key *loose = loose_find(from, each->name);
        if (loose)
            loose_remove(from, loose);
    }
    for (const key *each = from.block->brain->keys->first; each; each = each->next) {
        loose_key *loose = loose_find(from, each->name);
        cell old = cell_of_agent(from, each);
        if (loose) {
            value_drop(w, &loose->held);
            loose->held = value_hold(w, cell_read(&old));
        }
    }
}

static void move_agent(world *w, seat from, seat to)
{
    services_agent_swaps(from);
    move_keys(w, from, to);
    if (seat_extras(from)) {
        memory_free(w->mem, seat_extras(to), sizeof(agent_extras));
        to.block->extras[to.lane] = seat_extras(from);
    }
    if (from.block->mail & lane_bit(from.lane))
        to.block->mail |= lane_bit(to.lane);
    *seat_random(to) = *seat_random(from);
    to.block->handles[to.lane] = seat_agent(from);
    *pool_word(&w->places, (uint32_t)seat_agent(from)) = place_of(to);
    pace_move(from, to);
    script_ref handle = from.block->script_handles[from.lane];
    to.block->script_handles[to.lane] = handle;
    if (handle)
        w->script->reseat(w, handle, to);
    seat_vacate(from);
}

static void swap_now(world *w, seat from, population *into)
{
    end_acts(from, WITS_REASON_CANCELLED);
    seat to = population_admit(w, into);
    if (to.block && prepare_move(from, to)) {
        move_agent(w, from, to);
        return;
    }
    if (to.block)
        seat_vacate(to);
    from.block->leaving &= ~lane_bit(from.lane);
    from.block->halted &= ~lane_bit(from.lane);
    seat_wake(from);
    report_fault(from, NULL, NULL);
}

static void despawn_now(world *w, seat at)
{
    end_acts(at, WITS_REASON_DESPAWNED);
    remove_agent(w, at);
}

static void carry_out(world *w, const request *wanted)
{
    seat at = seat_of(w, wanted->agent);
    if (!at.block)
        return;
    if (wanted->brain) {
        swap_now(w, at, wanted->brain);
    } else if (!wanted->slot) {
        despawn_now(w, at);
    } else if (wanted->slot->program == at.block->brain->program) {
        frame f = frame_of(at.block);
        at.block->stale |= lane_bit(at.lane);
        wanted->fill(&f, wanted->slot, at.lane, wanted->filling, wanted->keep);
    }
}

static void drop_requests(world *w)
{
    for (uint32_t i = 0; i < w->requests.count; i++) {
        program_drop(w->requests.items[i].filling);
        ref_drop(w, w->requests.items[i].keep);
    }
    w->requests.count = 0;
}

void agents_settle(world *w)
{
    steering_catch_up(w);
    /* Clean-up may add requests, but no act starts here, so they run out. */
    for (uint32_t done = 0; done < w->requests.count; done++) {
        request wanted = w->requests.items[done];
        carry_out(w, &wanted);
    }
    drop_requests(w);
}

void agents_despawn_all(world *w)
{
    for (seat at; (at = seat_next(w, (seat){0})).block;) {
        for (; at.block; at = seat_next(w, at)) {
            despawn_now(w, at);
            agents_settle(w);
        }
    }
}

void agents_abandon(world *w)
{
    drop_requests(w);
    for (seat at = seat_next(w, (seat){0}); at.block; at = seat_next(w, at)) {
        frame f = frame_of(at.block);
        program_wipe(&f, at.lane);
        instances_drop_parked(at);
        remove_agent(w, at);
    }
}

/* ---- As people know them ---- */

const char *agent_name(seat at)
{
    world *w = at.block->world;
    symbol *name = runtime_find_symbol(w->shared, "name");
    cell from;
    value held = name && cell_find(w, at, name, &from) ? cell_read(&from) : value_nil();
    return held.type == WITS_STRING && held.as.string->length ? held.as.string->bytes : NULL;
}

seat seat_of_id(const world *w, uint32_t id)
{
    seat at = seat_next(w, (seat){0});
    while (at.block && agent_id(seat_agent(at)) != id)
        at = seat_next(w, at);
    return at;
}
