/* A moving crowd that sees through cones among walls, at one density and two sizes. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

#define CELLS_FOR_AN_AGENT 20
#define WALL_SHARE 0.1
#define RANGE 10.0
#define CONE_COSINE 0.5
#define STEP (3.0 / 60)

typedef struct {
    crowd *crowd;
    wits_key pos, facing;
    uint32_t side;
    wits_cell *cells;
    wits_vec *places, *headings;
} watchers;

static void walk(double *along, double *heading, double most)
{
    if (*along + *heading * STEP < 0 || *along + *heading * STEP > most)
        *heading = -*heading;
    *along += *heading * STEP;
}

static void watchers_tick(void *state)
{
    watchers *all = state;
    crowd *c = all->crowd;
    for (size_t i = 0; i < c->count; i++) {
        walk(&all->places[i].x, &all->headings[i].x, all->side - 1);
        walk(&all->places[i].y, &all->headings[i].y, all->side - 1);
    }
    must(c, wits_set_vecs(c->world, c->agents, c->count, all->pos, all->places, sizeof(wits_vec)));
    must(c, wits_set_vecs(c->world, c->agents, c->count, all->facing, all->headings,
                          sizeof(wits_vec)));
    crowd_tick(c);
}

static void watchers_finish(void *state)
{
    watchers *all = state;
    crowd_destroy(all->crowd);
    free(all->cells);
    free(all->places);
    free(all->headings);
    free(all);
}

static double watchers_hash(void *state)
{
    return crowd_hash(((watchers *)state)->crowd);
}

runner watchers_runner(size_t count, uint32_t threads)
{
    watchers *all = allocate(1, sizeof *all);
    crowd *c = all->crowd = crowd_with_threads("sight.lua", "watcher", count, threads);
    uint64_t seed = 1;
    uint32_t side = all->side = (uint32_t)sqrt((double)count * CELLS_FOR_AN_AGENT);
    all->pos = crowd_key(c, "pos");
    all->facing = crowd_key(c, "facing");
    all->cells = allocate((size_t)side * side, sizeof(wits_cell));
    for (size_t i = 0; i < (size_t)side * side; i++)
        all->cells[i] =
            next_fraction(&seed) < WALL_SHARE ? (wits_cell){INFINITY, true} : (wits_cell){1};
    must(c, wits_make_grid(c->world, side, side, 8));
    must(c, wits_set_cells(c->world, &(wits_vec){0}, &(wits_vec){side - 1, side - 1}, all->cells,
                           sizeof(wits_cell)));
    all->places = allocate(count, sizeof(wits_vec));
    all->headings = allocate(count, sizeof(wits_vec));
    for (size_t i = 0; i < count; i++) {
        double angle = next_fraction(&seed) * 2 * acos(-1);
        all->headings[i] = (wits_vec){cos(angle), sin(angle)};
        all->places[i].x = next_fraction(&seed) * (side - 1);
        all->places[i].y = next_fraction(&seed) * (side - 1);
    }
    return (runner){all, count, watchers_tick, watchers_hash, watchers_finish};
}

/* ---- The check: every pair, against every wall between them ---- */

/* A cell of the line's bounding box is crossed if it has corners on both sides of the line. */
static bool is_hidden(const watchers *all, wits_vec a, wits_vec b)
{
    long ax = lround(a.x), ay = lround(a.y), bx = lround(b.x), by = lround(b.y);
    double dx = b.x - a.x, dy = b.y - a.y;
    for (long y = ay < by ? ay : by; y <= (ay < by ? by : ay); y++)
        for (long x = ax < bx ? ax : bx; x <= (ax < bx ? bx : ax); x++)
            if (all->cells[y * all->side + x].opaque && (x != ax || y != ay) &&
                (x != bx || y != by) &&
                fabs(((double)x - a.x) * dy - ((double)y - a.y) * dx) < (fabs(dx) + fabs(dy)) / 2)
                return true;
    return false;
}

static void check_watcher(const watchers *all, size_t me)
{
    const crowd *c = all->crowd;
    wits_vec from = all->places[me], heading = all->headings[me];
    wits_agent nearest = 0;
    double least = INFINITY, count = 0, counted;
    for (size_t i = 0; i < c->count; i++) {
        double dx = all->places[i].x - from.x, dy = all->places[i].y - from.y, away = hypot(dx, dy);
        if (i == me || away > RANGE || dx * heading.x + dy * heading.y < CONE_COSINE * away ||
            is_hidden(all, from, all->places[i]))
            continue;
        count++;
        nearest = away < least ? c->agents[i] : nearest;
        least = fmin(least, away);
    }
    wits_value found;
    must(c, wits_get(c->world, c->agents[me], crowd_key(c, "nearest"), &found));
    must(c, wits_get_number(c->world, c->agents[me], crowd_key(c, "seen"), &counted));
    if (counted != count || (found.type == WITS_AGENT ? found.as.agent : 0) != nearest)
        give_up("sight differs from a test of every pair");
}

void bench_sight(void)
{
    runner small = watchers_runner(1000, 1);
    for (int tick = 0; tick < 100; tick++) {
        small.tick(small.state);
        for (size_t i = 0; tick % 10 == 0 && i < small.agents; i++)
            check_watcher(small.state, i);
    }
    report_ratio("sight among 100,000 moving agents",
                 compare_sizes(watchers_runner(100000, 1), 1, small, 20), "among 1,000", 2);
}
