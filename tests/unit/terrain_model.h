/* Any terrain as a plain list of places and edges, which a test fills in from its own statement of
 * the rules, and the checks of a real terrain against that. */
#ifndef WITS_TESTS_TERRAIN_MODEL_H
#define WITS_TESTS_TERRAIN_MODEL_H

#include "expect.h"
#include "fixture.h"

#include "base/hash.h"
#include "search/flow.h"

enum { MOST_PLACES = 4096, MOST_EDGES = MOST_PLACES * 32 };

typedef struct {
    int to;
    move_kind move;
    double cost;
} edge;

typedef struct {
    int count;
    wits_vec points[MOST_PLACES];
    bool admitted[MOST_PLACES];
    int first[MOST_PLACES + 1]; /* the edges of a place run up to those of the next */
    edge edges[MOST_EDGES];
} chart;

static inline int pick(uint64_t *random, int count)
{
    return (int)random_up_to(random, (uint64_t)count - 1);
}

static inline int seed_count(int usual)
{
    const char *given = getenv("WITS_SEEDS");
    return given ? (int)strtol(given, NULL, 10) : usual;
}

static inline bool same_point(wits_vec a, wits_vec b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline double apart(wits_vec a, wits_vec b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

static inline void chart_place(chart *c, wits_vec point, bool admitted)
{
    c->points[c->count] = point;
    c->admitted[c->count++] = admitted;
    c->first[c->count] = c->first[c->count - 1];
}

/* From the last place. */
static inline void chart_edge(chart *c, int to, move_kind move, double cost)
{
    c->edges[c->first[c->count]++] = (edge){to, move, cost};
}

/* Dijkstra's search. */
static inline void chart_costs(const chart *c, int start, double *costs)
{
    int open[MOST_PLACES] = {start}, count = 1;
    for (int i = 0; i < MOST_PLACES; i++)
        costs[i] = i == start ? 0 : INFINITY;
    while (count) {
        int from = take_cheapest(open, &count, costs);
        for (const edge *e = c->edges + c->first[from]; e < c->edges + c->first[from + 1]; e++) {
            if (costs[e->to] == INFINITY)
                open[count++] = e->to;
            costs[e->to] = fmin(costs[e->to], costs[from] + e->cost);
        }
    }
}

/* Floods the lowest place of each region along the edges, both ways, until nothing changes. */
static inline void chart_regions(const chart *c, int *lowest)
{
    for (int i = 0; i < MOST_PLACES; i++)
        lowest[i] = i;
    for (bool changed = true; changed;) {
        changed = false;
        for (int from = 0; from < c->count; from++) {
            for (int i = c->first[from]; c->admitted[from] && i < c->first[from + 1]; i++) {
                int *a = &lowest[from], *b = &lowest[c->edges[i].to];
                changed |= *a != *b;
                *a = *b = lowest[*a < *b ? *a : *b];
            }
        }
    }
}

/* Each place connects with the lowest of its region, and no two of those connect. */
static inline void check_regions(const chart *c, terrain *land, const mover *who)
{
    int lowest[MOST_PLACES], heads[MOST_PLACES], count = 0;
    chart_regions(c, lowest);
    for (int i = 0; i < c->count; i++) {
        if (!c->admitted[i])
            continue;
        EXPECT(terrain_connects(land, who, c->points[i], c->points[lowest[i]]));
        if (lowest[i] != i)
            continue;
        for (int other = 0; other < count; other++)
            EXPECT(!terrain_connects(land, who, c->points[i], c->points[heads[other]]));
        heads[count++] = i;
    }
}

static inline const path_result *answer(path_search *search, terrain *land, path_question question)
{
    path_begin(search, land, &question);
    path_advance(search, UINT64_MAX);
    return path_outcome(search);
}

/* Every step is an edge, and they add up to the cost. Gives the place where they end. */
static inline int check_steps(const chart *c, int at, const path_result *path)
{
    double cost = 0;
    for (uint32_t i = 0; i < path->step_count; i++) {
        const edge *e = c->edges + c->first[at], *end = c->edges + c->first[at + 1];
        while (e < end &&
               !(e->move == path->steps[i].move && same_point(c->points[e->to], path->steps[i].to)))
            e++;
        EXPECT(e < end);
        cost += e->cost;
        at = e->to;
    }
    EXPECT(alike(cost, path->cost));
    return at;
}

/* A search finds the cheapest way to a place that `ends`, if `costs` has any. */
static inline void check_search(const chart *c, path_search *search, terrain *land,
                                path_question question, int start, const double *costs,
                                const bool *ends)
{
    double least = INFINITY;
    for (int i = 0; i < c->count; i++)
        least = ends[i] && c->admitted[i] ? fmin(least, costs[i]) : least;
    const path_result *path = answer(search, land, question);
    EXPECT((path->status == PATH_FOUND) == (least < INFINITY));
    if (path->status != PATH_FOUND)
        return;
    EXPECT(alike(path->cost, least) && ends[check_steps(c, start, path)]);
    for (int smooth = 0; smooth < 2; smooth++) {
        question.smooth = smooth;
        path = answer(search, land, question);
        for (uint32_t i = 0; i < path->step_count; i++)
            EXPECT(terrain_passes(land, question.who, i ? path->steps[i - 1].to : question.from,
                                  path->steps[i].to, path->steps[i].move));
    }
}

/* A flow field, which follows the edges backwards, gives this cost between two admitted places. */
static inline void check_flow(terrain *land, const mover *who, wits_vec from, wits_vec to,
                              double cost)
{
    flow_field *field = flow_new(land->mem);
    flow_answer way = {.cost = INFINITY};
    flow_begin(field, land, who, &to, 1);
    EXPECT(flow_advance(field, UINT64_MAX) == PATH_FOUND);
    EXPECT(flow_at(field, from, &way) == (cost < INFINITY ? PATH_FOUND : PATH_NONE));
    EXPECT(cost == INFINITY || alike(way.cost, cost));
    flow_free(field);
}

/* Runs a story once for each of its allocations, with that one failing. None may leak. */
static inline void fail_in_turn(void (*story)(memory *mem))
{
    for (size_t failing = 1, made = 1; made >= failing - 1; failing++) {
        host h = failing_host(failing);
        memory mem = memory_make(host_allocate, &h);
        story(&mem);
        EXPECT(h.bytes == 0);
        made = h.requests;
    }
}

#endif
