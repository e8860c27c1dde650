#include "search/waypoints.h"

#include "base/hash.h"
#include "search/paths/point_set.h"
#include "search/paths/regions.h"
#include "search/paths/terrain.h"

#include <math.h>

/* Links are counted by their cost for each unit of length: in equal bands up to 1, and one more
 * for the rest. The estimate takes the foot of the lowest band in use. */
enum { PRICE_BANDS = 64 };

typedef ARRAY(waypoint_link) link_array; /* in order of `to` */

/* A link is in the `out` of its start and, turned round, in the `in` of its end. */
typedef struct {
    wits_vec point;
    link_array out, in;
    bool removed;
} waypoint;

typedef struct {
    terrain land;
    ARRAY(waypoint) nodes;
    point_set points;
    regions parts; /* a node's spot is its number */
    uint32_t priced[PRICE_BANDS + 1];
    double least_price;
} graph;

static const graph *graph_of(const terrain *land)
{
    return (const graph *)land;
}

static bool exists(const terrain *land, uint32_t node)
{
    return node < graph_of(land)->nodes.count && !graph_of(land)->nodes.items[node].removed;
}

static double length_of(wits_vec v)
{
    return sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
}

static double link_length(const graph *g, uint32_t from, uint32_t to)
{
    wits_vec a = g->nodes.items[from].point, b = g->nodes.items[to].point;
    return length_of((wits_vec){b.x - a.x, b.y - a.y, b.z - a.z});
}

/* ---- Sorted links ---- */

/* Where the link to a node is, or would be. */
static uint32_t place_for(const link_array *links, uint32_t to)
{
    uint32_t low = 0;
    for (uint32_t high = links->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (links->items[middle].to < to)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static waypoint_link *link_to(const link_array *links, uint32_t to)
{
    uint32_t at = place_for(links, to);
    return at < links->count && links->items[at].to == to ? &links->items[at] : NULL;
}

/* There is room for it. */
static void insert_link(link_array *links, waypoint_link link)
{
    uint32_t at = place_for(links, link.to);
    memmove(links->items + at + 1, links->items + at, (links->count++ - at) * sizeof link);
    links->items[at] = link;
}

static void delete_link(link_array *links, uint32_t to)
{
    uint32_t at = place_for(links, to);
    array_remove(links, at);
}

/* ---- Edits ---- */

/* Each adds to the hash, which is a sum, or with a `sign` of -1 takes out of it. */
static void tally_node(graph *g, uint32_t node, int sign)
{
    wits_vec point = g->nodes.items[node].point;
    g->land.hash += (uint64_t)sign * hash_vec(node, point);
    regions_mark(&g->parts, node / REGION_CHUNK);
}

static void tally_link(graph *g, uint32_t from, uint32_t to, double cost, int sign)
{
    double length = link_length(g, from, to);
    g->priced[cost < length ? (int)(cost / length * PRICE_BANDS) : PRICE_BANDS] += (uint32_t)sign;
    g->land.hash += (uint64_t)sign * hash_number(hash_word(from, to), cost);
    regions_mark(&g->parts, from / REGION_CHUNK);
}

/* These say whether they changed anything. */
static bool cut(graph *g, uint32_t from, uint32_t to)
{
    const waypoint_link *link = link_to(&g->nodes.items[from].out, to);
    if (!link)
        return false;
    tally_link(g, from, to, link->cost, -1);
    delete_link(&g->nodes.items[from].out, to);
    delete_link(&g->nodes.items[to].in, from);
    return true;
}

static bool join(graph *g, uint32_t from, uint32_t to, double cost)
{
    const waypoint_link *link = link_to(&g->nodes.items[from].out, to);
    if (link && link->cost == cost)
        return false;
    cut(g, from, to);
    tally_link(g, from, to, cost, 1);
    insert_link(&g->nodes.items[from].out, (waypoint_link){to, cost});
    insert_link(&g->nodes.items[to].in, (waypoint_link){from, cost});
    return true;
}

static waypoints_status conclude(graph *g, bool changed)
{
    int band = 0;
    while (band < PRICE_BANDS && !g->priced[band])
        band++;
    g->least_price = (double)band / PRICE_BANDS;
    g->land.version += changed;
    return WAYPOINTS_DONE;
}

static bool within_limit(double value)
{
    return fabs(value) <= WAYPOINTS_MAX_VALUE;
}

waypoints_status waypoints_add(terrain *land, wits_vec point, uint32_t *node)
{
    graph *g = (graph *)land;
    if (!within_limit(point.x) || !within_limit(point.y) || !within_limit(point.z))
        return WAYPOINTS_BAD_VALUE;
    wits_vec near;
    if (waypoints_get(land, waypoints_nearest(land, point), &near) &&
        length_of((wits_vec){near.x - point.x, near.y - point.y, near.z - point.z}) == 0)
        return WAYPOINTS_TAKEN;
    if (g->nodes.count == WAYPOINTS_MAX_NODES)
        return WAYPOINTS_FULL;
    if (!array_reserve(land->mem, &g->nodes, 1) ||
        !point_set_add(land->mem, &g->points, point, g->nodes.count))
        return WAYPOINTS_OUT_OF_MEMORY;
    *node = g->nodes.count++;
    g->nodes.items[*node] = (waypoint){.point = point};
    tally_node(g, *node, 1);
    return conclude(g, true);
}

waypoints_status waypoints_remove(terrain *land, uint32_t node)
{
    graph *g = (graph *)land;
    if (!exists(land, node))
        return WAYPOINTS_NO_NODE;
    waypoint *gone = &g->nodes.items[node];
    while (gone->out.count)
        cut(g, node, gone->out.items[gone->out.count - 1].to);
    while (gone->in.count)
        cut(g, gone->in.items[gone->in.count - 1].to, node);
    array_free(land->mem, &gone->out);
    array_free(land->mem, &gone->in);
    gone->removed = true;
    point_set_remove(&g->points, gone->point);
    tally_node(g, node, -1);
    return conclude(g, true);
}

static waypoints_status check_ends(const terrain *land, uint32_t from, uint32_t to)
{
    if (!exists(land, from) || !exists(land, to))
        return WAYPOINTS_NO_NODE;
    return from == to ? WAYPOINTS_SAME_NODE : WAYPOINTS_DONE;
}

static bool make_room(graph *g, uint32_t from, uint32_t to)
{
    return array_reserve(g->land.mem, &g->nodes.items[from].out, 1) &&
           array_reserve(g->land.mem, &g->nodes.items[to].in, 1);
}

waypoints_status waypoints_link(terrain *land, uint32_t from, uint32_t to, double cost,
                                bool both_ways)
{
    graph *g = (graph *)land;
    waypoints_status status = check_ends(land, from, to);
    if (status != WAYPOINTS_DONE)
        return status;
    if (cost == WAYPOINT_LENGTH)
        cost = link_length(g, from, to);
    else if (cost < 0 || !within_limit(cost))
        return WAYPOINTS_BAD_VALUE;
    if (!make_room(g, from, to) || (both_ways && !make_room(g, to, from)))
        return WAYPOINTS_OUT_OF_MEMORY;
    bool there = join(g, from, to, cost), back = both_ways && join(g, to, from, cost);
    return conclude(g, there || back);
}

waypoints_status waypoints_unlink(terrain *land, uint32_t from, uint32_t to, bool both_ways)
{
    graph *g = (graph *)land;
    waypoints_status status = check_ends(land, from, to);
    if (status != WAYPOINTS_DONE)
        return status;
    bool there = cut(g, from, to), back = both_ways && cut(g, to, from);
    return conclude(g, there || back);
}

/* ---- Questions ---- */

uint32_t waypoints_count(const terrain *land)
{
    return graph_of(land)->nodes.count;
}

static wits_vec point_of(const terrain *land, uint32_t node)
{
    return graph_of(land)->nodes.items[node].point;
}

bool waypoints_get(const terrain *land, uint32_t node, wits_vec *point)
{
    if (!exists(land, node))
        return false;
    *point = point_of(land, node);
    return true;
}

const waypoint_link *waypoints_links(const terrain *land, uint32_t node, uint32_t *count)
{
    const link_array *links = exists(land, node) ? &graph_of(land)->nodes.items[node].out : NULL;
    *count = links ? links->count : 0;
    return links ? links->items : NULL;
}

uint32_t waypoints_nearest(const terrain *land, wits_vec point)
{
    return terrain_node_at(land, point);
}

/* ---- The terrain's operations ---- */

static void graph_free(terrain *land)
{
    graph *g = (graph *)land;
    for (uint32_t node = 0; node < g->nodes.count; node++) {
        array_free(land->mem, &g->nodes.items[node].out);
        array_free(land->mem, &g->nodes.items[node].in);
    }
    array_free(land->mem, &g->nodes);
    point_set_free(land->mem, &g->points);
    regions_free(land->mem, &g->parts);
    memory_free(land->mem, g, sizeof *g);
}

static uint32_t node_at(const terrain *land, wits_vec point)
{
    return point_set_nearest(&graph_of(land)->points, point);
}

static bool admits(const terrain *land, const mover *who, uint32_t node)
{
    return exists(land, node);
}

static bool copy_links(const link_array *from, memory *mem, link_list *links)
{
    if (!array_reserve(mem, links, from->count))
        return false;
    for (uint32_t i = 0; i < from->count; i++)
        links->items[links->count++] =
            (terrain_link){from->items[i].to, MOVE_WALK, from->items[i].cost};
    return true;
}

static bool successors(const terrain *land, const mover *who, uint32_t node, memory *mem,
                       link_list *links)
{
    return copy_links(&graph_of(land)->nodes.items[node].out, mem, links);
}

static bool predecessors(const terrain *land, const mover *who, uint32_t node, memory *mem,
                         link_list *links)
{
    return copy_links(&graph_of(land)->nodes.items[node].in, mem, links);
}

static double estimate(const terrain *land, const mover *who, wits_vec gap)
{
    return length_of(gap) * graph_of(land)->least_price;
}

static bool sees(const terrain *land, wits_vec from, wits_vec to)
{
    return true;
}

static bool passes(const terrain *land, const mover *who, wits_vec from, wits_vec to,
                   move_kind move)
{
    uint32_t start = node_at(land, from), end = node_at(land, to);
    return move == MOVE_WALK &&
           (start == end || link_to(&graph_of(land)->nodes.items[start].out, end));
}

static void survey_nodes(const terrain *land, const mover *who, uint32_t chunk,
                         region_survey *survey)
{
    for (uint32_t node = chunk * REGION_CHUNK; node < (chunk + 1) * REGION_CHUNK; node++) {
        uint32_t count;
        const waypoint_link *links = waypoints_links(land, node, &count);
        if (exists(land, node))
            survey_spot(survey, node);
        for (uint32_t i = 0; i < count; i++)
            survey_tie(survey, node, links[i].to);
    }
}

static bool connects(terrain *land, const mover *who, uint32_t from, uint32_t to)
{
    graph *g = (graph *)land;
    uint32_t chunk_count = (g->nodes.count + REGION_CHUNK - 1) / REGION_CHUNK;
    return !regions_refresh(&g->parts, land, who, chunk_count, survey_nodes) ||
           regions_at(&g->parts, from) == regions_at(&g->parts, to);
}

static const terrain_ops graph_ops = {
    .free = graph_free,
    .node_count = waypoints_count,
    .node_at = node_at,
    .point_of = point_of,
    .admits = admits,
    .successors = successors,
    .predecessors = predecessors,
    .estimate = estimate,
    .sees = sees,
    .passes = passes,
    .connects = connects,
};

terrain *waypoints_new(memory *mem)
{
    graph *g = memory_alloc(mem, sizeof *g);
    if (!g)
        return NULL;
    *g = (graph){{TERRAIN_GRAPH, &graph_ops, mem, .hash = hash_word(TERRAIN_GRAPH, 0)},
                 .least_price = 1};
    return &g->land;
}
