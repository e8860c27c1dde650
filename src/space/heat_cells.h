/* The cells of one heat map. Its owner passes the same `memory` to every call, and a time that
 * never goes back. */
#ifndef WITS_SPACE_HEAT_CELLS_H
#define WITS_SPACE_HEAT_CELLS_H

#include "space/heat.h"

typedef struct {
    uint64_t code; /* its z, y and x, packed */
    double heat;   /* as it would have been at the epoch, so that all cells fade by one factor */
} heat_cell;

typedef struct {
    heat_shape shape;
    double epoch;
    ARRAY(heat_cell) cells; /* by code */
} heat_cells;

/* Whether a place is near enough to the origin to have a cell. */
bool cells_contain(const heat_shape *shape, wits_vec place);

/* The place has a cell, and the stamp fits. A map that is then over its size keeps the three
 * quarters of that size which are furthest from 0. False, with nothing added, when out of memory.
 */
bool cells_add(memory *mem, heat_cells *to, double now, wits_vec place, heat_stamp stamp);

/* The rest are as in heat.h. */
double cells_read(const heat_cells *of, double now, wits_vec place);
void cells_clear(heat_cells *of, wits_vec place, double radius);
double cells_hottest(const heat_cells *of, double now, wits_vec from, double within,
                     wits_vec *place);

/* The centre of a stored cell, in cells, and what is left now of each unit of its `heat`. */
wits_vec cells_index(const heat_cell *of);
double cells_fading(const heat_cells *of, double now);

/* The agent's map of this declaration, or its team's. NULL while it has none. */
const heat_cells *heat_cells_of(seat at, const heat_def *def);

/* The cells in the box around a stamp. */
double cells_in_stamp(const heat_shape *shape, double radius);

void cells_keep(archive *a, heat_cells *of);

/* The heat stays, and fades at the new rate from now, unless the cells themselves are others. */
void cells_reshape(heat_cells *of, const heat_shape *shape, double now);

#endif
