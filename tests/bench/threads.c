/* Two threads against one, on paths, plans and sight, with the default budgets. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

#define WALL_SHARE 0.2
#define LEAST_SPEED_UP 1.6

enum { SIDE = 256, ASKERS = 64 };

typedef struct {
    crowd *crowd;
    uint64_t seed;
} askers;

static void askers_finish(void *state)
{
    crowd_destroy(((askers *)state)->crowd);
    free(state);
}

static double askers_hash(void *state)
{
    return crowd_hash(((askers *)state)->crowd);
}

static runner askers_runner(const char *brain, uint32_t threads, void (*tick)(void *state))
{
    askers *all = allocate(1, sizeof *all);
    *all = (askers){crowd_with_threads("threads.lua", brain, ASKERS, threads), 1};
    return (runner){all, ASKERS, tick, askers_hash, askers_finish};
}

static void scatter(askers *all, const char *key)
{
    const crowd *c = all->crowd;
    wits_vec places[ASKERS] = {0};
    for (size_t i = 0; i < ASKERS; i++) {
        places[i].x = floor(next_fraction(&all->seed) * SIDE);
        places[i].y = floor(next_fraction(&all->seed) * SIDE);
    }
    must(c, wits_set_vecs(c->world, c->agents, ASKERS, crowd_key(c, key), places, sizeof *places));
}

static void travellers_tick(void *state)
{
    scatter(state, "pos");
    scatter(state, "goal");
    crowd_tick(((askers *)state)->crowd);
}

static runner travellers_runner(uint32_t threads)
{
    runner made = askers_runner("traveller", threads, travellers_tick);
    askers *all = made.state;
    const crowd *c = all->crowd;
    wits_cell *cells = allocate((size_t)SIDE * SIDE, sizeof *cells);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
        cells[i].cost = next_fraction(&all->seed) < WALL_SHARE ? INFINITY : 1;
    must(c, wits_make_grid(c->world, SIDE, SIDE, 8));
    must(c, wits_set_cells(c->world, &(wits_vec){0}, &(wits_vec){SIDE - 1, SIDE - 1}, cells,
                           sizeof *cells));
    free(cells);
    return made;
}

/* No two questions have the same costs, so the cache answers none. */
static void gatherers_tick(void *state)
{
    askers *all = state;
    crowd *c = all->crowd;
    wits_key effort = crowd_key(c, "effort");
    for (size_t i = 0; i < ASKERS; i++)
        must(c, wits_set_number(c->world, c->agents[i], effort, 1 + next_fraction(&all->seed)));
    crowd_tick(c);
}

static void report(const char *what, runner two, runner one)
{
    report_ratio(what, race_by_wall_clock(two, one, 3), "one thread", 1 / LEAST_SPEED_UP);
}

void bench_threads(void)
{
    report("paths on two threads", travellers_runner(2), travellers_runner(1));
    report("plans on two threads", askers_runner("gatherer", 2, gatherers_tick),
           askers_runner("gatherer", 1, gatherers_tick));
    report("sight on two threads", watchers_runner(CROWD, 2), watchers_runner(CROWD, 1));
}
