/* A large native brain, on the tuned path and on the plain one. Each soldier has a foe that roams,
 * so they are spread over the brain's states, and none sleeps. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

enum { FARTHEST = 40, WARM_UP = 600 };

typedef struct {
    crowd *crowd;
    uint64_t seed;
    wits_key dist, noise;
    double *distances, *noises;
} soldiers;

static void soldiers_tick(void *state)
{
    soldiers *s = state;
    crowd *c = s->crowd;
    uint64_t seed = s->seed;
    for (size_t i = 0; i < c->count; i++) {
        double moved = s->distances[i] + next_fraction(&seed) - 0.5;
        s->distances[i] = moved < 0 || moved > FARTHEST ? s->distances[i] : moved;
        s->noises[i] = next_fraction(&seed);
    }
    s->seed = seed;
    must(c, wits_set_numbers(c->world, c->agents, c->count, s->dist, s->distances, sizeof(double)));
    must(c, wits_set_numbers(c->world, c->agents, c->count, s->noise, s->noises, sizeof(double)));
    crowd_tick(c);
}

static double soldiers_result(void *state)
{
    return crowd_hash(((soldiers *)state)->crowd);
}

static void soldiers_finish(void *state)
{
    soldiers *s = state;
    crowd_destroy(s->crowd);
    free(s->distances);
    free(s->noises);
    free(s);
}

static runner soldiers_on(wits_tick_path path)
{
    soldiers *s = allocate(1, sizeof *s);
    wits_world_def def = wits_default_world_def();
    def.tick_path = path;
    crowd *c = s->crowd = crowd_with("soldiers.lua", "soldier", CROWD, def);
    s->dist = crowd_key(c, "dist");
    s->noise = crowd_key(c, "noise");
    s->distances = allocate(CROWD, sizeof(double));
    s->noises = allocate(CROWD, sizeof(double));
    for (size_t i = 0; i < CROWD; i++)
        s->distances[i] = next_fraction(&s->seed) * FARTHEST;
    for (int i = 0; i < WARM_UP; i++)
        soldiers_tick(s);
    return (runner){s, CROWD, soldiers_tick, soldiers_result, soldiers_finish};
}

void bench_soldiers(void)
{
    runner ours = soldiers_on(WITS_TICK_TUNED);
    const crowd *c = ((soldiers *)ours.state)->crowd;
    char what[64];
    snprintf(what, sizeof what, "soldiers, a large native brain (%s)",
             wits_brain_tick_path(c->world, c->brain));
    report_ratio(what, race(ours, soldiers_on(WITS_TICK_PLAIN), 2), "the plain path", -1);
    report_ratio(what, compare_sizes(soldiers_on(WITS_TICK_TUNED), 4, sentry_yardstick(CROWD), 20),
                 "a sentry in C", -1);
}
