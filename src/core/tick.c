/* The tick loop. Agents run in batches of a block where that cannot be told from running them one
 * at a time, and sleepers are passed over. */
#include "core/act.h"
#include "core/agent.h"
#include "core/batching.h"
#include "core/chores.h"
#include "core/steer.h"

#include <math.h>

/* Steering pays from this many turns in a block. */
enum { STEER_FROM = 4 };

enum { PREFETCH_LIMIT = 4096 };

static bool brain_batches(const world *w, const brain *mind)
{
    if (w->tick_path == WITS_TICK_PLAIN || mind->program->traits & ACT_SOLITARY)
        return false;
    for (const node *n = mind->program->last; n; n = n->previous)
        if (act_runs_singly(w, n))
            return false;
    return true;
}

const char *world_path_of(const world *w, const brain *mind)
{
    return brain_batches(w, mind) ? w->kernels->name : "single";
}

/* Wakes the agents whose time has come, and returns them. */
static lanes ring_alarms(const world *w, block *home)
{
    if (!time_reached(w, home->next_wake))
        return 0;
    lanes rung = 0;
    double next = INFINITY;
    EACH_LANE (lane, home->timed) {
        double time = home->wake_at[lane];
        bool reached = time_reached(w, time);
        rung |= (lanes)reached << lane;
        next = reached || time > next ? next : time;
    }
    home->next_wake = next;
    home->timed &= ~rung;
    home->awake |= rung;
    return rung;
}

static lanes awake_in(const world *w, block *home)
{
    if (UNLIKELY(home->changes_seen != w->changes)) {
        home->changes_seen = w->changes;
        home->awake |= home->listening;
        home->listening = 0;
    }
    return home->awake;
}

/* Those who may run in this tick. */
static lanes able_in(const world *w, const block *home)
{
    return block_settled(w, home) & ~home->finished;
}

static void run_root(frame *f, lanes set)
{
    world *w = f->world;
    block *home = f->block;
    uint32_t errors = w->reports.errors.count, traced = w->reports.trace.count;
    f->stirred = 0;
    lanes ended = outcome_ended(act_tick_repeatedly(f, f->program->root, set));
    if (UNLIKELY(!home->brain->restart))
        home->finished |= ended;
    if (UNLIKELY(home->mail & set))
        post_end_turn(home, set);
    if (HOOKED(f->observed) || UNLIKELY(w->reports.errors.count > errors))
        reports_order(w, errors, traced);
}

static void take_turn(frame *f, lanes set)
{
    f->block->awake &= ~set;
    f->block->timed &= ~set;
    if (UNLIKELY(f->block->holders & set)) /* one walk now spares one for each reactive parent */
        f->block->holders &= ~set | act_holding(f, f->program->root, set);
    run_root(f, set);
    if (UNLIKELY(f->world->requests.count))
        agents_settle(f->world);
}

/* The plain path runs a sleeper too. That changes nothing, not even when it will wake. */
static void take_idle_turn(frame *f, unsigned lane)
{
    block *home = f->block;
    lanes timed = home->timed;
    double wake_at = home->wake_at[lane];
    run_root(f, lane_bit(lane));
    home->awake &= ~lane_bit(lane);
    home->timed = timed;
    home->wake_at[lane] = wake_at;
    agents_settle(f->world);
}

static lanes admitted(block *home, lanes wanting, uint32_t *spare_turns)
{
    return UNLIKELY(home->pace) ? pace_admit(home, wanting, spare_turns) : wanting;
}

/* Steering keeps no trace, and may give an agent one turn more than it needs. */
static bool may_steer(const frame *f, lanes set)
{
    return f->world->tick_path != WITS_TICK_PLAIN && !HOOKED(f->observed) &&
           !f->world->turn_budget && f->block->brain->restart && bits_count(set) >= STEER_FROM;
}

/* A turn may wake, despawn or replace any agent, so the next is chosen only after it. */
static NEVER_INLINE void run_singly(frame *f, lanes rest, uint32_t *spare_turns)
{
    world *w = f->world;
    block *home = f->block;
    bool plain = w->tick_path == WITS_TICK_PLAIN;
    steering ahead;
    if (may_steer(f, rest & home->awake))
        steering_begin(&ahead, f, rest & home->awake);
    for (;;) {
        if (w->steering)
            rest = steering_run(&ahead, rest);
        if (w->requests.count) {
            agents_settle(w);
            continue;
        }
        lanes awake = awake_in(w, home);
        lanes next = rest & able_in(w, home) & (plain ? ALL_LANES : awake);
        if (!next)
            break;
        lanes bit = next & -next;
        rest &= ~(bit * 2 - 1);
        if (w->steering && ahead.open & bit)
            steering_release(&ahead, bit);
        if (!(awake & bit))
            take_idle_turn(f, bits_lowest(bit));
        else if (admitted(home, bit, spare_turns))
            take_turn(f, bit);
    }
    steering_catch_up(w);
    w->steering = NULL;
}

static lanes still_solo(block *home)
{
    EACH_LANE (lane, home->solo) {
        const agent_extras *extras = seat_extras((seat){home, lane});
        if (!extras || !(extras->instances.count | extras->commands.count))
            home->solo &= ~lane_bit(lane);
    }
    return home->solo;
}

static void set_visited(world *w, block *home)
{
    w->visited = home;
    w->visits++;
}

static void visit(world *w, block *home, uint32_t *spare_turns)
{
    lanes due = ALL_LANES;
    if (home->pace && home->pace->opened_in == w->ticks)
        due = home->pace->due;
    else
        ring_alarms(w, home);
    if (awake_in(w, home) || w->tick_path == WITS_TICK_PLAIN) {
        frame f = frame_of(home);
        set_visited(w, home);
        home->stale = 0;
        due &= able_in(w, home);
        if (!home->population->batches || (home->solo && still_solo(home)))
            run_singly(&f, due, spare_turns);
        else if ((due = admitted(home, due & home->awake, spare_turns)))
            take_turn(&f, due);
        set_visited(w, NULL);
    }
    if (home->pace)
        pace_close(home);
}

/* Settles which throttled agents have a turn. Returns the turns that the budget has left. */
static uint32_t open_paces(world *w)
{
    for (uint32_t i = 0; w->paced && i < w->blocks.count; i++) {
        block *home = w->blocks.items[i];
        if (home->pace && home->brain->program->root) {
            lanes rung = ring_alarms(w, home);
            pace_open(home, rung, awake_in(w, home) & able_in(w, home));
        }
    }
    return w->turn_budget ? pace_share_budget(w) : 0;
}

/* A batch goes through its block's state faster than memory can follow, so the next block's state
 * is sent for in good time, and the head of the one after that. */
static void prefetch_after(const population *members, uint32_t place)
{
    if (place + 2 >= members->blocks.count)
        return;
    const block *next = members->blocks.items[place + 1];
    const char *later = (const char *)members->blocks.items[place + 2];
    for (size_t at = 0; at < offsetof(block, script_handles); at += CACHE_LINE)
        PREFETCH(later + at);
    size_t size = members->batches && next->awake ? members->brain->program->state_size : 0;
    for (size_t at = 0; at < size && at < PREFETCH_LIMIT; at += CACHE_LINE)
        PREFETCH(next->state + at);
}

static uint32_t enter_brain(profile *p, const brain *mind)
{
    return profile_enter_named(p, (part_label){PART_BRAIN, mind->name->bytes, mind->where});
}

static void run_agents(world *w)
{
    uint32_t spare_turns = open_paces(w);
    for (uint32_t group = 0; group < w->populations.count; group++) {
        population *members = w->populations.items[group];
        if (!members->brain->program->root)
            continue;
        uint32_t depth = HOOKED(w->profile) ? enter_brain(w->profile, members->brain) : 0;
        for (uint32_t i = 0; i < members->blocks.count; i++) {
            uint64_t changes = w->host.provisions + w->shared->batch_changes;
            if (UNLIKELY(members->batches_as_of != changes)) {
                members->batches_as_of = changes;
                members->batches = brain_batches(w, members->brain);
            }
            prefetch_after(members, i);
            visit(w, members->blocks.items[i], &spare_turns);
        }
        if (HOOKED(w->profile))
            profile_leave(w->profile, depth);
    }
}

static uint32_t refusals(const world *w)
{
    return w->mem->refusals + w->shared->mem.refusals;
}

bool world_tick(world *w, double dt)
{
    if (!world_is_open(w))
        return false;
    if (w->busy)
        return fault_set(&w->fault, WITS_ERROR_STATE,
                         "a world cannot be ticked from inside its own scripts or callbacks");
    if (!(dt >= 0) || !isfinite(w->now + dt))
        return fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                         "dt must be a finite number of seconds, 0 or more, not %s",
                         number_text(dt, 14).bytes);
    if (HOOKED(w->profile))
        profile_begin_tick(w->profile);
    uint32_t refused_before = refusals(w);
    world_enter(w);
    if (UNLIKELY(w->before_tick))
        w->before_tick(w);
    w->ticking = true;
    w->ticks++;
    w->nests.levels = 0;
    w->now += dt;
    w->dt = dt;
    host_begin_tick(w);
    PROFILED(w, PART_SERVICE, "sensors", chores_run(w));
    services_begin_tick(w);
    PROFILED(w, PART_ENGINE, "events", post_deliver(w));
    run_agents(w);
    services_end_tick(w);
    PROFILED(w, PART_SERVICE, "planning", inquiries_end_tick(w));
    host_end_tick(w);
    w->ticking = false;
    PROFILED(w, PART_ENGINE, "garbage", w->script->ticked(w));
    world_leave(w, true);
    /* Services put off or drop what they have no memory for, and have no act to blame. */
    w->reports.lost |= refusals(w) != refused_before;
    if (HOOKED(w->profile))
        profile_end_tick(w->profile, w->ticks);
    return true;
}
