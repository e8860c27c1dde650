/* A small grid kept a second time in plain arrays, with the slowest and plainest answers. */
#ifndef WITS_TESTS_GRID_MODEL_H
#define WITS_TESTS_GRID_MODEL_H

#include "expect.h"

#include "base/hash.h"
#include "search/grid.h"

enum { MODEL_CELLS = 1024 };

typedef struct {
    grid *real;
    int width, height, neighbours;
    bool costly;
    grid_cell cells[MODEL_CELLS];
    uint64_t random;
} model;

static inline int roll(model *m, int sides)
{
    return (int)random_up_to(&m->random, (uint64_t)sides - 1);
}

static inline wits_vec place(const model *m, int cell)
{
    int x = cell % m->width, y = cell / m->width;
    return (wits_vec){x, y};
}

static inline int cell_of(const model *m, wits_vec point)
{
    return (int)floor(point.y + 0.5) * m->width + (int)floor(point.x + 0.5);
}

static inline int any_cell(model *m)
{
    return roll(m, m->width * m->height);
}

/* Somewhere in the cell, off its centre. */
static inline wits_vec within(model *m, int cell)
{
    wits_vec at = place(m, cell);
    at.x += (roll(m, 99) - 49) / 100.0;
    at.y += (roll(m, 99) - 49) / 100.0;
    return at;
}

static inline bool is_open(const model *m, int x, int y)
{
    return x >= 0 && x < m->width && y >= 0 && y < m->height &&
           m->cells[y * m->width + x].cost < INFINITY;
}

/* Mostly one cell, and sometimes a line or a box. */
static inline void model_edit(model *m)
{
    static const double costs[] = {0.01, 0.3, 0.999, 1.5, 3, 40};
    grid_cell to = roll(m, 2) ? GRID_WALL : GRID_FLOOR;
    if (m->costly && roll(m, 3) == 0)
        to.cost = costs[roll(m, (int)COUNT_OF(costs))];
    to.opaque ^= roll(m, 8) == 0;
    wits_vec a = place(m, any_cell(m)), b = a, far = place(m, any_cell(m));
    if (roll(m, 16) == 0)
        b.x = far.x;
    if (roll(m, 16) == 0)
        b.y = far.y;
    fault why;
    EXPECT(grid_fill(m->real, a, b, to, &why));
    for (int y = (int)fmin(a.y, b.y); y <= (int)fmax(a.y, b.y); y++)
        for (int x = (int)fmin(a.x, b.x); x <= (int)fmax(a.x, b.x); x++)
            m->cells[y * m->width + x] = to;
}

/* Some are square, and some so long or so tall that a line of bits takes several words. */
static inline void model_make(model *m, memory *mem, int seed)
{
    *m = (model){.neighbours = seed & 1 ? 4 : 8, .costly = seed & 2, .random = (uint64_t)seed};
    int shape = roll(m, 4);
    int first = shape < 2 ? 1 + roll(m, 24) : 62 + roll(m, 70);
    int second = 1 + roll(m, shape < 2 ? 24 : 5);
    m->width = shape & 1 ? first : second;
    m->height = shape & 1 ? second : first;
    fault why;
    m->real = grid_new(mem, m->width, m->height, m->neighbours, &why);
    EXPECT(m->real);
    for (int cell = 0; cell < m->width * m->height; cell++)
        m->cells[cell] = GRID_FLOOR;
    for (int edits = any_cell(m); edits > 0; edits--)
        model_edit(m);
}

/* Whether a step leads from one cell to the other, whatever those two hold. */
static inline bool model_touches(const model *m, int from, int to)
{
    int x = from % m->width, y = from / m->width, to_x = to % m->width, to_y = to / m->width;
    if (abs(x - to_x) + abs(y - to_y) == 1)
        return true;
    return m->neighbours == 8 && abs(x - to_x) == 1 && abs(y - to_y) == 1 && is_open(m, x, to_y) &&
           is_open(m, to_x, y);
}

static inline double model_distance(const model *m, int from, int to)
{
    wits_vec a = place(m, from), b = place(m, to);
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static inline double model_step(const model *m, int from, int to)
{
    if (!model_touches(m, from, to))
        return INFINITY;
    return model_distance(m, from, to) * (m->cells[from].cost + m->cells[to].cost) / 2;
}

/* Dijkstra's search. `costs` comes with 0 for the sources and INFINITY elsewhere. */
static inline void model_spread(const model *m, double *costs)
{
    int open[MODEL_CELLS], count = 0;
    for (int cell = 0; cell < m->width * m->height; cell++)
        if (costs[cell] == 0)
            open[count++] = cell;
    while (count) {
        int from = take_cheapest(open, &count, costs);
        for (int way = 0; way < 9; way++) {
            int x = from % m->width + way % 3 - 1, y = from / m->width + way / 3 - 1;
            int to = y * m->width + x;
            double cost = is_open(m, x, y) ? costs[from] + model_step(m, from, to) : INFINITY;
            if (cost < INFINITY && costs[to] == INFINITY)
                open[count++] = to;
            if (cost < INFINITY && cost < costs[to])
                costs[to] = cost;
        }
    }
}

/* The share of a line that lies in a cell, by clipping: about 0 at a corner, and below for a miss.
 */
static inline double model_share(const model *m, wits_vec a, wits_vec b, int cell)
{
    wits_vec centre = place(m, cell);
    double starts[2] = {a.x - centre.x, a.y - centre.y}, spans[2] = {b.x - a.x, b.y - a.y};
    double enters = 0, leaves = 1;
    for (int axis = 0; axis < 2; axis++) {
        if (spans[axis] == 0 && fabs(starts[axis]) > 0.5)
            return -1;
        if (spans[axis] == 0)
            continue;
        double low = (-0.5 - starts[axis]) / spans[axis], high = (0.5 - starts[axis]) / spans[axis];
        enters = fmax(enters, fmin(low, high));
        leaves = fmin(leaves, fmax(low, high));
    }
    return leaves - enters;
}

/* Of going straight between two cells. INFINITY if the line so much as touches a wall. */
static inline double model_line(const model *m, int from, int to)
{
    wits_vec a = place(m, from), b = place(m, to);
    double mean = 0;
    for (int y = (int)fmin(a.y, b.y); y <= (int)fmax(a.y, b.y); y++) {
        for (int x = (int)fmin(a.x, b.x); x <= (int)fmax(a.x, b.x); x++) {
            double share = model_share(m, a, b, y * m->width + x);
            if (share >= 0 && !is_open(m, x, y))
                return INFINITY;
            if (share > 0)
                mean += share * m->cells[y * m->width + x].cost;
        }
    }
    return mean * model_distance(m, from, to);
}

#endif
