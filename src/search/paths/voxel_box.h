/* The inside of a box of voxels. voxels.c owns the cells, voxel_moves.c has the rules of voxels.h,
 * voxel_ways.c the terrain's operations, and voxel_regions.c the regions of each kind of mover. */
#ifndef WITS_SEARCH_PATHS_VOXEL_BOX_H
#define WITS_SEARCH_PATHS_VOXEL_BOX_H

#include "search/paths/terrain.h"
#include "search/voxels.h"

enum {
    CELL_AIR = 1 << VOXEL_AIR,
    CELL_SOLID = 1 << VOXEL_SOLID,
    CELL_WATER = 1 << VOXEL_WATER,
    CELL_LADDER = 1 << VOXEL_LADDER,
    CELL_SIDE = 1 << VOXEL_KIND_COUNT,
    CELL_SKY = CELL_SIDE << 1
};

/* A node is a place in `cells`, which has a border so that no move checks its bounds: a solid layer
 * below, a layer of sky above, and a side cell after each row and a row of them after each layer.
 */
typedef struct {
    terrain land;
    int32_t size[3];
    uint32_t row, layer; /* the steps along y and z */
    uint32_t node_count;
    uint8_t *cells, *materials;
    ARRAY(struct mover_regions) movers; /* the one last asked about is first */
} voxel_box;

typedef struct {
    int32_t at[3];
} voxel_place;

static inline const voxel_box *box_of(const terrain *land)
{
    return (const voxel_box *)land;
}

static inline uint32_t box_node(const voxel_box *box, int32_t x, int32_t y, int32_t z)
{
    return (uint32_t)(z + 1) * box->layer + (uint32_t)y * box->row + (uint32_t)x;
}

static inline voxel_place box_place(const voxel_box *box, uint32_t at)
{
    uint32_t flat = at % box->layer;
    return (voxel_place){
        {(int32_t)(flat % box->row), (int32_t)(flat / box->row), (int32_t)(at / box->layer) - 1}};
}

extern const terrain_ops voxel_ops;

void voxels_free(terrain *land);

/* ---- Moves ---- */

/* A mover in a box. */
typedef struct {
    const uint8_t *cells;
    const double *costs;
    uint32_t row, layer;
    uint32_t height, max_fall;
    unsigned moves;     /* a bit for each that it can make */
    unsigned obstacles; /* cells */
    bool scales_walls;
} traveller;

/* A stance: how a mover is at a node. It is 0 where it does not fit. */
enum { FITS = 1, FLOATS = 2, STANDS = 4, HANGS = 8, IN_LADDER = 16, ADMITTED = 32 };

typedef struct {
    uint32_t node;
    uint8_t moves;  /* a bit for each that leads there */
    uint8_t stance; /* there */
    double length;
} hop;

typedef struct {
    uint32_t count;
    hop items[4 * 5 + 4 + 3]; /* five to each side, the diagonals, and up, down and letting go */
} hop_list;

const mover *mover_or_walker(const mover *who);
traveller traveller_in(const voxel_box *box, const mover *who);
unsigned stance_at(const traveller *t, uint32_t node);

/* Those of walk, swim and fly that lead one cell aside, from an admitted stance to any other. */
unsigned glides_between(const traveller *t, unsigned from, unsigned to);

/* The moves from a node, where the mover has this stance. */
void hops_from(const traveller *t, uint32_t node, unsigned stance, bool diagonals, hop_list *hops);

/* As in terrain_ops. */
bool voxel_successors(const terrain *land, const mover *who, uint32_t node, memory *mem,
                      link_list *links);
bool voxel_predecessors(const terrain *land, const mover *who, uint32_t node, memory *mem,
                        link_list *links);
uint32_t voxel_landing(const terrain *land, const mover *who, uint32_t node);
double voxel_estimate(const terrain *land, const mover *who, wits_vec gap);

/* ---- Regions ---- */

bool voxel_connects(terrain *land, const mover *who, uint32_t from, uint32_t to);

/* After cells between these corners have changed their kind. */
void voxel_regions_mark(voxel_box *box, voxel_place low, voxel_place high);
void voxel_regions_free(voxel_box *box);

#endif
