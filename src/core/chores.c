#include "core/chores.h"

#include "base/hash.h"
#include "core/act.h"
#include "core/agent.h"
#include "core/archive.h"
#include "core/drift.h"

const chore *chore_add(brain *mind, chore draft)
{
    chore *added = arena_alloc(&mind->program->arena, sizeof *added);
    if (!added)
        return NULL;
    *added = draft;
    added->due_offset = program_reserve(mind->program, LANE_COUNT * sizeof(double));
    added->next = mind->chores;
    return mind->chores = added;
}

static double *due_time(seat at, const chore *of)
{
    return (double *)(at.block->state + of->due_offset) + at.lane;
}

static void schedule(seat at, const chore *of, double time)
{
    *due_time(at, of) = time;
    at.block->next_chore = number_least(at.block->next_chore, time);
}

void chores_begin(seat at)
{
    for (const chore *each = at.block->brain->chores; each; each = each->next)
        schedule(at, each, -INFINITY);
}

/* ---- Beliefs ---- */

static key *add_age(brain *mind, const key *belief)
{
    text words = {&mind->program->shared->mem};
    text_format(&words, "age(%s)", belief->name->bytes);
    symbol *name = words.cut ? NULL : program_symbol(mind->program, words.bytes, words.length);
    text_free(&words);
    return name ? program_add_key(mind->keys, name, WITS_NUMBER, (drift){1, 0, INFINITY}) : NULL;
}

bool belief_declare(key *belief, double expires)
{
    brain *mind = belief->owner->brain;
    key *age = add_age(mind, belief);
    if (!age)
        return false;
    age->read_only = true;
    age->initial = value_number(0);
    age->age_of = belief;
    belief->age = age;
    if (isinf(expires))
        return true;
    belief->expiry = chore_add(mind, (chore){.seconds = expires, .key = belief});
    return belief->expiry;
}

void belief_renew(const cell *belief)
{
    seat at = belief->owner;
    const key *age = belief->key->age;
    const chore *expiry = belief->key->expiry;
    column *values = column_in(at.block->state, age);
    at.block->awake |= values->tested & lane_bit(at.lane);
    at.block->stale |= lane_bit(at.lane);
    values->tested &= ~lane_bit(at.lane);
    if (belief->keeps_age)
        return;
    column_store(belief->world, age, values, at.lane, value_number(0));
    if (expiry)
        schedule(at, expiry, belief->world->now + expiry->seconds);
}

/* Forgetting is no news, so the age runs on. It may have begun in another brain. */
static bool expire(seat at, const chore *expiry)
{
    const key *age = expiry->key->age;
    const column *values = column_in(at.block->state, age);
    double written_at = drift_times(age, values)[at.lane] - column_numbers(values)[at.lane];
    double time = written_at + expiry->seconds;
    bool reached = isnan(time) || time_reached(at.block->world, time); /* a save may lack the age */
    schedule(at, expiry, reached ? INFINITY : time);
    cell to = cell_of_agent(at, expiry->key);
    to.keeps_age = true;
    return !reached || cell_reset(&to);
}

/* ---- Sensors ---- */

double beat_after(seat at, double due, double every)
{
    double now = at.block->world->now;
    if (every < TIME_SLACK)
        return now;
    if (isinf(due))
        return now + every * seat_phase(at);
    return next_beat(at.block->world, due, every);
}

/* The caller holds the result. A script's error is reported here, and gives no result. */
static bool ask(seat at, const chore *sensor, value *result)
{
    world *w = at.block->world;
    const provider *by = provider_find(w, sensor->host_function);
    if (by && by->function)
        return provider_call(w, by, &(wits_value){WITS_AGENT, {.agent = seat_agent(at)}}, 1,
                             result);
    if (sensor->host_function && !(by && by->script_function))
        return provider_refuse(w, sensor->host_function->bytes, false);
    act_run_hook(&(script_call){at, .function = sensor->sense,
                                .wish = sensor->key ? WANT_VALUE : WANT_NOTHING, .result = result});
    return true;
}

static bool sense(seat at, const chore *sensor)
{
    world *w = at.block->world;
    value result = value_nil();
    schedule(at, sensor, beat_after(at, *due_time(at, sensor), sensor->seconds));
    bool done = ask(at, sensor, &result);
    if (done && sensor->key && result.type != WITS_NIL) {
        cell to = cell_of_agent(at, sensor->key);
        done = cell_write(&to, value_alive(w, result));
    }
    value_drop(w, &result);
    return done || fault_prefix(&w->fault, "sensor \"%s\": ", sensor->name->bytes);
}

/* ---- The round ---- */

/* A sensor may despawn or swap any agent, and a new one may take its lane. */
static void run_block(world *w, block *home)
{
    home->next_chore = INFINITY;
    EACH_LANE (lane, home->live) {
        seat at = {home, lane};
        for (const chore *each = home->brain->chores; each; each = each->next) {
            if (!time_reached(w, *due_time(at, each)) || !(block_settled(w, home) & lane_bit(lane)))
                schedule(at, each, *due_time(at, each));
            else if (!(each->name ? sense(at, each) : expire(at, each)))
                report_fault(at, NULL, NULL);
            if (UNLIKELY(w->requests.count))
                agents_settle(w);
        }
    }
}

void chores_run(world *w)
{
    for (uint32_t group = 0; group < w->populations.count; group++) {
        const population *members = w->populations.items[group];
        for (uint32_t i = 0; members->brain->chores && i < members->blocks.count; i++)
            if (time_reached(w, members->blocks.items[i]->next_chore))
                run_block(w, members->blocks.items[i]);
    }
}

void chore_keep(archive *a, block *home, lanes set, const chore *of, double saved_seconds)
{
    EACH_LANE (lane, set) {
        seat at = {home, lane};
        double due = of ? *due_time(at, of) : 0;
        archive_time(a, &due);
        if (a->loading && of && !a->failed)
            schedule(at, of, of->seconds == saved_seconds ? due : -INFINITY);
    }
}

uint64_t chores_hash(seat at, uint64_t hash)
{
    for (const chore *each = at.block->brain->chores; each; each = each->next)
        hash = hash_number(hash, *due_time(at, each));
    return hash;
}
