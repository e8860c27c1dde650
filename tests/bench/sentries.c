/* The sentry workload: flee, attack, chase or patrol, with a new random distance on every tick. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FLEE = 1, ATTACK, CHASE, PATROL };

static double draw_health(uint64_t *seed)
{
    return 1 + (int)(next_fraction(seed) * 100);
}

static double draw_ammo(uint64_t *seed)
{
    return (int)(next_fraction(seed) * 6);
}

static double draw_dist(uint64_t *seed)
{
    return next_fraction(seed) * 20;
}

/* ---- The yardstick: if/else over an array of structs ---- */

typedef struct {
    uint64_t seed;
    size_t count;
    unsigned char *states; /* for the machine */
    struct sentry {
        float health, dist;
        int ammo, counter;
    } all[];
} yardstick;

static void draw_distances(yardstick *y)
{
    uint64_t seed = y->seed;
    for (struct sentry *s = y->all, *end = s + y->count; s < end; s++)
        s->dist = (float)draw_dist(&seed);
    y->seed = seed;
}

static void yardstick_tick(void *state)
{
    yardstick *y = state;
    draw_distances(y);
    for (struct sentry *s = y->all; s < y->all + y->count; s++) {
        if (s->health < 30)
            s->counter += FLEE;
        else if (s->dist <= 2 && s->ammo > 0)
            s->counter += ATTACK;
        else if (s->dist <= 10)
            s->counter += CHASE;
        else
            s->counter += PATROL;
    }
}

static double yardstick_result(void *state)
{
    const yardstick *y = state;
    double sum = 0;
    for (size_t i = 0; i < y->count; i++)
        sum += y->all[i].counter;
    return sum;
}

runner sentry_yardstick(size_t agents)
{
    yardstick *y = allocate(1, sizeof *y + agents * sizeof(struct sentry));
    y->count = agents;
    for (size_t i = 0; i < agents; i++) {
        y->all[i].health = (float)draw_health(&y->seed);
        y->all[i].ammo = (int)draw_ammo(&y->seed);
    }
    return (runner){y, agents, yardstick_tick, yardstick_result, free};
}

/* ---- The machine's baseline: a switch on each one's state ---- */

static int next_state(const struct sentry *s, int state)
{
    if (s->health < 30)
        return FLEE;
    switch (state) {
    case PATROL:
        return s->dist <= 2 && s->ammo > 0 ? ATTACK : s->dist <= 10 ? CHASE : PATROL;
    case CHASE:
        return s->dist <= 2 && s->ammo > 0 ? ATTACK : s->dist > 10 ? PATROL : CHASE;
    case ATTACK:
        return s->dist > 10 ? PATROL : s->dist > 2 ? CHASE : ATTACK;
    default:
        return PATROL;
    }
}

/* A state's number is also what it adds to the counter. */
static void switch_tick(void *state)
{
    yardstick *y = state;
    unsigned char *states = y->states;
    draw_distances(y);
    for (struct sentry *s = y->all, *end = s + y->count; s < end; s++, states++)
        s->counter += *states = (unsigned char)next_state(s, *states);
}

static void switch_finish(void *state)
{
    free(((yardstick *)state)->states);
    free(state);
}

static runner sentry_switch(size_t agents)
{
    yardstick *y = sentry_yardstick(agents).state;
    y->states = memset(allocate(agents, 1), PATROL, agents);
    return (runner){y, agents, switch_tick, yardstick_result, switch_finish};
}

/* ---- The same in a world ---- */

typedef struct {
    crowd *crowd;
    uint64_t seed;
    wits_key dist;
    double *distances;
    size_t stops;
    struct host_act {
        wits_key counter;
        double amount;
        size_t *stops;
    } acts[PATROL];
} sentries;

static void sentries_tick(void *state)
{
    sentries *s = state;
    crowd *c = s->crowd;
    uint64_t seed = s->seed;
    for (double *each = s->distances, *end = each + c->count; each < end; each++)
        *each = draw_dist(&seed);
    s->seed = seed;
    must(c, wits_set_numbers(c->world, c->agents, c->count, s->dist, s->distances, sizeof(double)));
    crowd_tick(c);
}

static double sentries_result(void *state)
{
    return crowd_sum(((sentries *)state)->crowd, "counter");
}

static void sentries_finish(void *state)
{
    sentries *s = state;
    crowd_destroy(s->crowd);
    free(s->distances);
    free(s);
}

runner sentry_runner(const char *brain, size_t agents)
{
    sentries *s = allocate(1, sizeof *s);
    crowd *c = s->crowd = crowd_create("sentries.lua", brain, agents);
    s->dist = crowd_key(c, "dist");
    s->distances = allocate(agents, sizeof(double));
    wits_key health = crowd_key(c, "health"), ammo = crowd_key(c, "ammo");
    for (size_t i = 0; i < agents; i++) {
        must(c, wits_set_number(c->world, c->agents[i], health, draw_health(&s->seed)));
        must(c, wits_set_number(c->world, c->agents[i], ammo, draw_ammo(&s->seed)));
    }
    return (runner){s, agents, sentries_tick, sentries_result, sentries_finish};
}

crowd *sentry_crowd(runner of)
{
    return ((sentries *)of.state)->crowd;
}

/* ---- Host acts, which keep running until they are cancelled ---- */

static void update_one(wits_world *world, const wits_call *call)
{
    const struct host_act *act = call->user;
    double counter = 0;
    wits_get_number(world, call->agent, act->counter, &counter);
    wits_set_number(world, call->agent, act->counter, counter + act->amount);
}

static void update_many(wits_world *world, const wits_call *call)
{
    const struct host_act *act = call->user;
    double counters[64];
    wits_get_numbers(world, call->agents, call->count, act->counter, counters, sizeof(double));
    for (size_t i = 0; i < call->count; i++)
        counters[i] += act->amount;
    wits_set_numbers(world, call->agents, call->count, act->counter, counters, sizeof(double));
}

static void count_stops(wits_world *world, const wits_call *call)
{
    *((const struct host_act *)call->user)->stops += call->count;
}

static runner hosted_sentries(size_t agents, bool batched)
{
    static const char *const names[] = {"flee", "attack", "chase", "patrol"};
    runner made = sentry_runner("hosted", agents);
    sentries *s = made.state;
    for (int i = 0; i < PATROL; i++) {
        s->acts[i] = (struct host_act){crowd_key(s->crowd, "counter"), FLEE + i, &s->stops};
        wits_act_def def = {sizeof def, &s->acts[i], .update = batched ? update_many : update_one,
                            .stop = count_stops, .batched = batched};
        must(s->crowd, wits_provide_act(s->crowd->world, names[i], &def));
    }
    return made;
}

/* ---- The benchmarks ---- */

void bench_native(void)
{
    runner ours = sentry_runner("native", CROWD);
    const crowd *c = sentry_crowd(ours);
    char what[64];
    snprintf(what, sizeof what, "sentries, all native (%s)",
             wits_brain_tick_path(c->world, c->brain));
    report_ratio(what, race(ours, sentry_yardstick(CROWD), 20), "C if/else", 1);
}

void bench_machine(void)
{
    report_ratio("sentries, a native state machine",
                 race(sentry_runner("machine", CROWD), sentry_switch(CROWD), 100), "C switch", 1.5);
}

void bench_host_acts(void)
{
    report_ratio("sentries, host acts in batches",
                 race(hosted_sentries(CROWD, true), sentry_yardstick(CROWD), 10), "C if/else", 1.5);
    report_ratio("sentries, host acts called for each agent",
                 race(hosted_sentries(CROWD, false), sentry_yardstick(CROWD), 5), "C if/else", 4);
}

void bench_lua_actions(void)
{
    report_ratio("sentries, Lua actions",
                 race(sentry_runner("scripted", CROWD), plain_lua("branches", CROWD), 2),
                 "Lua if/else", 2);
}

static void report_footprint(const char *what, runner of)
{
    enum { KEY_BYTES = 4 * sizeof(double) };
    const crowd *c = sentry_crowd(of);
    for (int i = 0; i < 10; i++)
        of.tick(of.state);
    size_t allocations = c->allocations;
    for (int i = 0; i < 100; i++)
        of.tick(of.state);
    double bytes = (double)(c->bytes - c->bytes_before_agents) / (double)c->count;
    report_figure(what, bytes - KEY_BYTES, "bytes an agent beside its keys", 64);
    report_figure(what, (double)(c->allocations - allocations), "allocations in 100 ticks", 0);
    of.finish(of.state);
}

void bench_memory(void)
{
    enum { LARGE = 1000000 };
    report_footprint("sentries, all native", sentry_runner("native", CROWD));
    report_footprint("sentries, host acts in batches", hosted_sentries(CROWD, true));
    report_ratio(
        "1,000,000 sentries, all native",
        compare_sizes(sentry_runner("native", LARGE), 1, sentry_runner("native", CROWD), 20),
        "an agent of 10,000", 2);
    report_ratio("1,000,000 sentries, host acts in batches",
                 compare_sizes(hosted_sentries(LARGE, true), 1, hosted_sentries(CROWD, true), 10),
                 "an agent of 10,000", 2);
}
