/* A box keeps regions for each kind of mover that it is asked about. Prices make no difference. */
#include "search/paths/regions.h"
#include "search/paths/voxel_box.h"

#include <string.h>

enum { MOST_MOVERS = 32 }; /* one more takes the place of the longest unused */

typedef struct mover_regions {
    traveller kind; /* without its costs */
    regions parts;
} mover_regions;

static const uint32_t chunk_size[3] = {8, 8, REGION_CHUNK / 64};

static uint32_t chunks_along(const voxel_box *box, int axis)
{
    return ((uint32_t)box->size[axis] + chunk_size[axis] - 1) / chunk_size[axis];
}

static uint32_t chunk_number(const voxel_box *box, uint32_t x, uint32_t y, uint32_t z)
{
    return (z * chunks_along(box, 1) + y) * chunks_along(box, 0) + x;
}

static uint32_t spot_of(const voxel_box *box, uint32_t node)
{
    voxel_place place = box_place(box, node);
    uint32_t x = (uint32_t)place.at[0], y = (uint32_t)place.at[1], z = (uint32_t)place.at[2];
    return chunk_number(box, x / chunk_size[0], y / chunk_size[1], z / chunk_size[2]) *
               REGION_CHUNK +
           (z % chunk_size[2] * chunk_size[1] + y % chunk_size[1]) * chunk_size[0] +
           x % chunk_size[0];
}

/* A diagonal connects nothing new, and a step between like stances has its reverse. */
static void survey_node(const voxel_box *box, const traveller *t, uint32_t node,
                        region_survey *survey)
{
    unsigned stance = stance_at(t, node);
    if (!(stance & ADMITTED))
        return;
    uint32_t spot = spot_of(box, node);
    hop_list hops;
    hops_from(t, node, stance, false, &hops);
    survey_spot(survey, spot);
    for (const hop *way = hops.items; way < array_end(&hops); way++)
        if (way->node > node || way->stance != stance || way->length > 1)
            survey_tie(survey, spot, spot_of(box, way->node));
}

static void survey_voxels(const terrain *land, const mover *who, uint32_t chunk,
                          region_survey *survey)
{
    const voxel_box *box = box_of(land);
    traveller t = traveller_in(box, who);
    int32_t low[3], end[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = (int32_t)(chunk % chunks_along(box, axis) * chunk_size[axis]);
        end[axis] = low[axis] + (int32_t)chunk_size[axis];
        end[axis] = end[axis] < box->size[axis] ? end[axis] : box->size[axis];
        chunk /= chunks_along(box, axis);
    }
    for (int32_t z = low[2]; z < end[2]; z++)
        for (int32_t y = low[1]; y < end[1]; y++)
            for (int32_t x = low[0]; x < end[0]; x++)
                if (box->cells[box_node(box, x, y, z)] != CELL_SOLID)
                    survey_node(box, &t, box_node(box, x, y, z), survey);
}

static bool same_kind(const traveller *a, const traveller *b)
{
    return a->moves == b->moves && a->height == b->height && a->max_fall == b->max_fall &&
           a->scales_walls == b->scales_walls;
}

/* NULL when out of memory. */
static regions *regions_for(voxel_box *box, const mover *who)
{
    mover_regions wanted = {.kind = traveller_in(box, who)};
    wanted.kind.costs = NULL;
    uint32_t at = 0;
    while (at < box->movers.count && !same_kind(&box->movers.items[at].kind, &wanted.kind))
        at++;
    if (at < box->movers.count)
        wanted = box->movers.items[at];
    else if (at == MOST_MOVERS)
        regions_free(box->land.mem, &box->movers.items[--at].parts);
    else if (!array_push(box->land.mem, &box->movers, wanted))
        return NULL;
    memmove(box->movers.items + 1, box->movers.items, at * sizeof wanted);
    box->movers.items[0] = wanted;
    return &box->movers.items[0].parts;
}

bool voxel_connects(terrain *land, const mover *who, uint32_t from, uint32_t to)
{
    voxel_box *box = (voxel_box *)land;
    regions *parts = regions_for(box, who);
    uint32_t chunk_count = chunk_number(box, 0, 0, chunks_along(box, 2));
    return !parts || !regions_refresh(parts, land, who, chunk_count, survey_voxels) ||
           regions_at(parts, spot_of(box, from)) == regions_at(parts, spot_of(box, to));
}

/* The most air that lies straight above the top of a block of cells. */
static uint32_t air_above(const voxel_box *box, voxel_place low, voxel_place high)
{
    uint32_t most = 0;
    for (int32_t y = low.at[1]; y <= high.at[1]; y++) {
        for (int32_t x = low.at[0]; x <= high.at[0]; x++) {
            uint32_t air = 0, node = box_node(box, x, y, high.at[2]);
            while (box->cells[node + (air + 1) * box->layer] == CELL_AIR)
                air++;
            most = air > most ? air : most;
        }
    }
    return most;
}

static uint32_t chunk_holding(const voxel_box *box, int axis, int64_t cell)
{
    cell = cell < 0 ? 0 : cell < box->size[axis] ? cell : box->size[axis] - 1;
    return (uint32_t)cell / chunk_size[axis];
}

/* A cell bears on the moves that start up to two aside from it, two above it or the mover's height
 * below it, and on the falls that come down to it. */
void voxel_regions_mark(voxel_box *box, voxel_place low, voxel_place high)
{
    int64_t air = box->movers.count ? air_above(box, low, high) : 0;
    for (uint32_t i = 0; i < box->movers.count; i++) {
        const traveller *t = &box->movers.items[i].kind;
        bool dives = t->moves >> MOVE_FALL & t->moves >> MOVE_SWIM & 1;
        int64_t drop = dives || air <= t->max_fall ? air : (int64_t)t->max_fall + 1;
        int64_t before[3] = {2, 2, t->height}, after[3] = {2, 2, drop > 2 ? drop : 2};
        uint32_t first[3], last[3];
        for (int axis = 0; axis < 3; axis++) {
            first[axis] = chunk_holding(box, axis, low.at[axis] - before[axis]);
            last[axis] = chunk_holding(box, axis, high.at[axis] + after[axis]);
        }
        for (uint32_t z = first[2]; z <= last[2]; z++)
            for (uint32_t y = first[1]; y <= last[1]; y++)
                for (uint32_t x = first[0]; x <= last[0]; x++)
                    regions_mark(&box->movers.items[i].parts, chunk_number(box, x, y, z));
    }
}

void voxel_regions_free(voxel_box *box)
{
    for (uint32_t i = 0; i < box->movers.count; i++)
        regions_free(box->land.mem, &box->movers.items[i].parts);
    array_free(box->land.mem, &box->movers);
}
