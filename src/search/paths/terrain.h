/* What a kind of terrain fills in, so that searches, flow fields and smoothing work on it.
 *
 * Its cells or waypoints are nodes, numbered from 0. A number stays safe to pass to every operation
 * for as long as the terrain lives, whatever is edited. Operations get finite points only, and
 * `who` as the caller gave it, so perhaps NULL. Those that take a const terrain run on threads. */
#ifndef WITS_SEARCH_PATHS_TERRAIN_H
#define WITS_SEARCH_PATHS_TERRAIN_H

#include "base/array.h"
#include "search/paths.h"

#define NO_NODE UINT32_MAX

typedef struct {
    uint32_t node; /* at the other end */
    move_kind move;
    double cost; /* finite, and not negative */
} terrain_link;

typedef ARRAY(terrain_link) link_list;
typedef ARRAY(path_step) step_list;

/* Returns false to stop. */
typedef bool node_visitor(void *user, uint32_t node);

/* A search that a terrain offers in place of A*, under the rules of path_advance. Its state belongs
 * to one path_search, is made on first use, and is kept from one question to the next. */
typedef struct {
    void *(*create)(memory *mem); /* NULL when out of memory */
    void (*free)(void *state);

    /* Whether it can find the cheapest way to one of this many nodes, as the terrain is now. */
    bool (*suits)(const terrain *land, uint32_t target_count);

    /* Makes what the searches of this terrain share. Not for threads. False when out of memory. */
    bool (*prepare)(terrain *land);

    /* The nodes are admitted, and `from` is no target. The targets last until the next question.
     * False when out of memory. */
    bool (*begin)(void *state, const terrain *land, uint32_t from, const uint32_t *targets,
                  uint32_t target_count);

    /* Adds what it does to `result->work`, and stops once that has reached `until`. Gives
     * PATH_SEARCHING, PATH_NONE, PATH_OUT_OF_MEMORY or PATH_FOUND. With the last it sets
     * `result->cost` and fills the empty `steps`, one for each node after the start, using the
     * memory that `create` was given. */
    path_status (*advance)(void *state, uint64_t until, path_result *result, step_list *steps);
} fast_search;

typedef struct terrain_ops {
    void (*free)(terrain *land);

    uint32_t (*node_count)(const terrain *land);
    uint32_t (*node_at)(const terrain *land, wits_vec point); /* NO_NODE: outside */
    wits_vec (*point_of)(const terrain *land, uint32_t node);
    bool (*admits)(const terrain *land, const mover *who, uint32_t node);

    /* Add to the empty `links` the moves out of a node, or into it, in a fixed order. The node may
     * no longer be admitted; the other ends are. False when `mem` runs out. */
    bool (*successors)(const terrain *land, const mover *who, uint32_t node, memory *mem,
                       link_list *links);
    bool (*predecessors)(const terrain *land, const mover *who, uint32_t node, memory *mem,
                         link_list *links);

    /* At most the cost of any way between two nodes that are `gap` apart; no part of `gap` is
     * negative. It is 0 for no gap, never falls as a part grows, and obeys the triangle
     * inequality. It is called for every node reached. */
    double (*estimate)(const terrain *land, const mover *who, wits_vec gap);

    /* As in paths.h. Both points are on the terrain. */
    bool (*sees)(const terrain *land, wits_vec from, wits_vec to);
    bool (*passes)(const terrain *land, const mover *who, wits_vec from, wits_vec to,
                   move_kind move);

    /* ---- Each of the rest may be NULL ---- */

    /* The cost of going straight between two nodes' points by this move, which for one step is
     * that of its link. INFINITY if it does not pass, or if such moves are not to be merged.
     * Without it, paths are not smoothed. */
    double (*straight)(const terrain *land, const mover *who, wits_vec from, wits_vec to,
                       move_kind move);

    /* Adds to the empty `links` the nodes that are next to this one, which may be a wall. Only
     * `node` is read, and the caller drops those not admitted. Without it, the predecessors. */
    bool (*touching)(const terrain *land, const mover *who, uint32_t node, memory *mem,
                     link_list *links);

    /* Visits, in a fixed order, at least the nodes within `range` of this one; the range may be
     * INFINITY. False if the visitor stopped it. Without it, every node is visited. */
    bool (*around)(const terrain *land, uint32_t node, double range, node_visitor *visit,
                   void *user);

    /* For a node that is not admitted: where its one successor is, if a mover there is in mid-air
     * and so may start from it. Otherwise NO_NODE. */
    uint32_t (*landing)(const terrain *land, const mover *who, uint32_t node);

    /* terrain_connects, for two admitted nodes. One question may call it thousands of times with
     * the same `from`. Without it, everything may connect. */
    bool (*connects)(terrain *land, const mover *who, uint32_t from, uint32_t to);

    const fast_search *fast;
} terrain_ops;

/* NO_NODE for a point that is outside, or not finite. */
uint32_t terrain_node_at(const terrain *land, wits_vec point);

/* Where a mover that starts at a node comes to rest: that node if it is admitted, the end of its
 * fall if it is in mid-air, and otherwise NO_NODE, which it may be given too. */
uint32_t terrain_footing(const terrain *land, const mover *who, uint32_t node);

/* The operation `touching`, or what stands in for it. */
static inline bool terrain_touching(const terrain *land, const mover *who, uint32_t around,
                                    memory *mem, link_list *links)
{
    const terrain_ops *ops = land->ops;
    return (ops->touching ? ops->touching : ops->predecessors)(land, who, around, mem, links);
}

/* The centre of the cell, or the node, that a point on the terrain is at. */
static inline wits_vec terrain_centre(const terrain *land, wits_vec point)
{
    return land->ops->point_of(land, terrain_node_at(land, point));
}

/* The cell, of `count` along an axis, that holds a coordinate; -1 if none does. */
static inline int32_t cell_along(double coordinate, uint32_t count)
{
    double shifted = coordinate + 0.5;
    return shifted >= 0 && shifted < count ? (int32_t)shifted : -1;
}

#endif
