/* The map. It goes in chunks, of whole rows of cells or of waypoints, so an edit rewrites little.
 * A row runs along x; rows are counted along y, and then z. */
#include "inspect/scenery.h"
#include "inspect/stamps.h"
#include "search/grid.h"
#include "search/paths/voxel_box.h"
#include "search/waypoints.h"
#include "space/maps.h"

enum { CELLS_IN_A_CHUNK = 1024, WAYPOINTS_IN_A_CHUNK = 64 };

/* A grid or a box of voxels. */
typedef struct {
    const grid *flat;
    const voxel_box *box;
    uint32_t size[3];
    uint32_t chunk_rows;
} lattice;

static lattice lattice_of(const terrain *land)
{
    lattice made = {land->kind == TERRAIN_GRID ? (const grid *)land : NULL};
    if (made.flat) {
        made = (lattice){made.flat, NULL, {made.flat->width, made.flat->height, 1}};
    } else {
        made.box = box_of(land);
        for (int axis = 0; axis < 3; axis++)
            made.size[axis] = (uint32_t)made.box->size[axis];
    }
    made.chunk_rows = (CELLS_IN_A_CHUNK + made.size[0] - 1) / made.size[0];
    return made;
}

static uint32_t first_node(const lattice *of, uint32_t row)
{
    return of->flat
               ? row * of->size[0]
               : box_node(of->box, 0, (int32_t)(row % of->size[1]), (int32_t)(row / of->size[1]));
}

static uint64_t stamp_row(uint64_t stamp, const lattice *of, uint32_t row)
{
    size_t width = of->size[0], first = first_node(of, row);
    if (of->box)
        return stamp_all(stamp_all(stamp, of->box->cells + first, width),
                         of->box->materials + first, width);
    size_t bits = (width + 63) / 64 * sizeof(uint64_t);
    stamp = stamp_all(stamp, grid_line(&of->flat->rows, (int32_t)row), bits);
    stamp = stamp_all(stamp, grid_line(&of->flat->opaque, (int32_t)row), bits);
    return of->flat->costs ? stamp_all(stamp, of->flat->costs + first, width * sizeof(double))
                           : stamp;
}

/* The lowest two bits are a voxel's kind, under its material. In a grid they are 1 for a wall and
 * 2 if it is opaque, under its cost in hundredths. */
static uint32_t look_of(const lattice *of, uint32_t row, uint32_t x, uint32_t index)
{
    if (of->box)
        return (uint32_t)of->box->materials[index] << 2 | bits_lowest(of->box->cells[index]);
    uint32_t opaque = grid_bit(&of->flat->opaque, (int32_t)row, (int32_t)x) ? 2 : 0;
    if (!grid_open(of->flat, (int32_t)x, (int32_t)row))
        return opaque | 1;
    return (uint32_t)round((of->flat->costs ? of->flat->costs[index] : 1) * 100) << 2 | opaque;
}

/* As pairs of a count and a look. */
static void pen_rows(pen *p, const lattice *of, uint32_t first, uint32_t end)
{
    uint32_t count = 0, last = look_of(of, first, 0, first_node(of, first));
    pen_open(p, '[');
    for (uint32_t row = first; row < end; row++)
        for (uint32_t x = 0, start = first_node(of, row); x < of->size[0]; x++, count++) {
            uint32_t look = look_of(of, row, x, start + x);
            if (look == last)
                continue;
            pen_number(p, count);
            pen_number(p, last);
            count = 0;
            last = look;
        }
    pen_number(p, count);
    pen_number(p, last);
    pen_close(p, ']');
}

static void shoot_cells(film *f, const lattice *of)
{
    uint32_t rows = of->size[1] * of->size[2];
    for (uint32_t first = 0, chunk = 0; first < rows; first += of->chunk_rows, chunk++) {
        uint32_t end = rows - first < of->chunk_rows ? rows : first + of->chunk_rows;
        uint64_t stamp = of->size[0];
        for (uint32_t row = first; row < end; row++)
            stamp = stamp_row(stamp, of, row);
        if (film_same(f, "cells", chunk, stamp))
            continue;
        pen_rows(film_pen(f), of, first, end);
        film_set(f, "cells", chunk);
    }
}

static void pen_waypoint(pen *p, const terrain *land, uint32_t index)
{
    wits_vec point;
    if (!waypoints_get(land, index, &point)) {
        pen_null(p);
        return;
    }
    uint32_t count;
    const waypoint_link *links = waypoints_links(land, index, &count);
    pen_open(p, '[');
    pen_place(p, point);
    for (uint32_t i = 0; i < count; i++)
        pen_number(p, links[i].to);
    pen_close(p, ']');
}

static void shoot_waypoints(film *f, const terrain *land)
{
    for (uint32_t index = 0, chunk = 0, count = waypoints_count(land); index < count; chunk++) {
        pen *p = film_pen(f);
        pen_open(p, '[');
        for (uint32_t i = 0; i < WAYPOINTS_IN_A_CHUNK && index < count; i++)
            pen_waypoint(p, land, index++);
        pen_close(p, ']');
        film_set(f, "waypoints", chunk);
    }
}

void scenery_shoot_map(film *f)
{
    static const char *const kinds[] = {"grid", "voxels", "graph"};
    const terrain *land = world_terrain(film_world(f));
    uint64_t changes = world_map_changes(film_world(f));
    if (film_same(f, "map", 0, land ? hash_word(land->hash, changes) : 0))
        return;
    pen *p = film_pen(f);
    lattice cells = land && land->kind != TERRAIN_GRAPH ? lattice_of(land) : (lattice){0};
    pen_open(p, '{');
    pen_string(pen_key(p, "kind"), land ? kinds[land->kind] : "none");
    pen_open(pen_key(p, "size"), '[');
    for (int axis = 0; axis < 3; axis++)
        pen_number(p, cells.size[axis]);
    pen_close(p, ']');
    pen_number(pen_key(p, "chunk"),
               cells.size[0] ? cells.chunk_rows * cells.size[0] : WAYPOINTS_IN_A_CHUNK);
    pen_number(pen_key(p, "changes"), (double)changes);
    pen_close(p, '}');
    film_set(f, "map", 0);
    if (cells.size[0])
        shoot_cells(f, &cells);
    else if (land)
        shoot_waypoints(f, land);
    film_sweep(f, "cells");
    film_sweep(f, "waypoints");
}
