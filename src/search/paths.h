/* Terrains, and the ways across them. A terrain is a grid, a box of voxels or a waypoint graph:
 * grid.h, voxels.h and waypoints.h make and edit them. This header is what they have in common.
 *
 * Cells count from 0, and a cell's centre is at its whole coordinates, so a point lies in the cell
 * nearest to it. A grid ignores z; in voxels z is up. A point on a graph is at its nearest node.
 *
 * A terrain is edited by one thread, and never while it is being searched. Stepping a search only
 * reads the terrain, so many may be stepped at once. Work is counted, never timed. */
#ifndef WITS_SEARCH_PATHS_H
#define WITS_SEARCH_PATHS_H

#include "base/memory.h"
#include "base/text.h"

#include <math.h>

static inline bool point_is_finite(wits_vec point)
{
    return isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
}

typedef enum { TERRAIN_GRID, TERRAIN_VOXELS, TERRAIN_GRAPH } terrain_kind;

/* Each kind's struct begins with this. */
typedef struct terrain {
    terrain_kind kind;
    const struct terrain_ops *ops; /* see paths/terrain.h */
    memory *mem;
    uint64_t version; /* counts the edits that changed something */
    uint64_t hash;    /* of its contents, kept up to date by each edit */
} terrain;

void terrain_free(terrain *land); /* NULL is allowed */

typedef enum {
    MOVE_WALK,
    MOVE_JUMP,
    MOVE_CLIMB,
    MOVE_FALL,
    MOVE_SWIM,
    MOVE_FLY,
    MOVE_COUNT
} move_kind;

/* What a kind of mover can do in voxels. Elsewhere everyone walks. NULL is a plain walker. */
typedef struct {
    double costs[MOVE_COUNT]; /* for each unit of length; INFINITY: it cannot */
    uint32_t height;          /* the cells that it needs to fit in */
    uint32_t max_fall;
    bool scales_walls; /* it climbs sheer walls as well as ladders */
} mover;

/* Whether the point is on the terrain, and whether this mover can be there. */
bool terrain_contains(const terrain *land, wits_vec point);
bool terrain_admits(const terrain *land, const mover *who, wits_vec point);

/* Whether nothing opaque lies between two points; their own cells do not count. It is the same
 * both ways. Nothing is seen from outside the terrain, or there. */
bool terrain_sees(const terrain *land, wits_vec from, wits_vec to);

/* Whether this mover can go straight from one point to the other by this move. It holds for each
 * step of a path until an edit breaks that step. */
bool terrain_passes(const terrain *land, const mover *who, wits_vec from, wits_vec to,
                    move_kind move);

/* Whether a way may lead from one point to the other, by the regions alone: false is certain, and
 * so is true unless some moves go one way only. It brings the regions up to date, so it is not for
 * threads. With no memory for them it says true. */
bool terrain_connects(terrain *land, const mover *who, wits_vec from, wits_vec to);

/* ---- Searching ---- */

typedef struct {
    wits_vec from;
    const wits_vec *goals; /* the cheapest to reach is taken */
    uint32_t goal_count;
    double range; /* above 0: any cell whose centre is this near to a goal's */
    bool next_to; /* a cell that touches a goal's, which may be a wall */
    bool partial; /* with no path, the way to the reachable cell nearest to a goal */
    bool smooth;  /* leave out the steps that a straight line, no dearer, makes needless */
    const mover *who;
} path_question;

typedef enum {
    PATH_SEARCHING,
    PATH_FOUND,
    PATH_PARTIAL,
    PATH_NONE,
    PATH_START_OUTSIDE,
    PATH_START_BLOCKED,
    PATH_GOAL_OUTSIDE, /* every goal is */
    PATH_GOAL_BLOCKED, /* likewise */
    PATH_OUT_OF_MEMORY
} path_status;

/* "the start is in a wall", and so on. */
const char *path_status_words(path_status status);

typedef struct {
    wits_vec to;
    move_kind move;
} path_step;

typedef struct {
    path_status status;
    const path_step *steps; /* one for each cell or node after the start's, unless smoothed */
    uint32_t step_count;
    uint32_t goal; /* the one reached, or come nearest to */
    double cost;   /* before smoothing */
    uint64_t work;
} path_result;

typedef struct path_search path_search;

/* A search belongs to no terrain, and keeps its buffers from one question to the next. What it has
 * done before changes neither its answers nor its counts of work. NULL when out of memory. */
path_search *path_search_new(memory *mem);
void path_search_free(path_search *search); /* NULL is allowed */

/* Drops the last question and takes this one, which is copied. It consults the regions, so it is
 * not for threads, and the answer may be known at once. */
void path_begin(path_search *search, terrain *land, const path_question *question);

/* path_begin in two parts, with no edit between them. The second is for threads too. */
void path_prepare(path_search *search, terrain *land, const path_question *question);
void path_launch(path_search *search);

/* Swaps the large buffers of two searches, each of which is either yet to be launched or done with.
 * The steps of an outcome go with them. */
void path_trade_buffers(path_search *a, path_search *b);

/* Searches until the end, or until about `work` more is done; UINT64_MAX is no limit. A unit is a
 * few nanoseconds, and a call always makes progress. The result is the same however the work is
 * divided. After an edit it goes on safely, but may then find a path that is dearer than need be,
 * or broken, or none: the caller decides whether to begin again. */
path_status path_advance(path_search *search, uint64_t work);

/* The search's own; it lasts until the next question. */
const path_result *path_outcome(const path_search *search);

#endif
