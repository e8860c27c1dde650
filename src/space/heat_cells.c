#include "space/heat_cells.h"

#include "base/maths.h"
#include "core/archive.h"

#include <math.h>
#include <stdlib.h>

enum { AXIS_BITS = 21, AXIS_HALF = 1 << (AXIS_BITS - 1), HALVINGS_LIMIT = 32 };

/* A place in whole cells. */
static wits_vec index_of(const heat_shape *shape, wits_vec place)
{
    return (wits_vec){floor(place.x / shape->cell + 0.5), floor(place.y / shape->cell + 0.5),
                      shape->layered ? floor(place.z / shape->cell + 0.5) : 0};
}

static bool index_fits(wits_vec index)
{
    return fabs(index.x) < AXIS_HALF && fabs(index.y) < AXIS_HALF && fabs(index.z) < AXIS_HALF;
}

static uint64_t code_of(wits_vec index)
{
    return (uint64_t)(index.z + AXIS_HALF) << 2 * AXIS_BITS |
           (uint64_t)(index.y + AXIS_HALF) << AXIS_BITS | (uint64_t)(index.x + AXIS_HALF);
}

static double axis_of(uint64_t code, unsigned axis)
{
    return (double)(code >> axis * AXIS_BITS & (2 * AXIS_HALF - 1)) - AXIS_HALF;
}

wits_vec cells_index(const heat_cell *of)
{
    return (wits_vec){axis_of(of->code, 0), axis_of(of->code, 1), axis_of(of->code, 2)};
}

bool cells_contain(const heat_shape *shape, wits_vec place)
{
    return index_fits(index_of(shape, place));
}

/* Where the cell is, or would go. */
static uint32_t position_of(const heat_cell *cells, uint32_t count, uint64_t code)
{
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (cells[middle].code < code)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double cells_fading(const heat_cells *of, double now)
{
    return maths_pow(0.5, (now - of->epoch) / of->shape.half_life);
}

/* ---- Adding ---- */

/* In cells. The slack keeps 0.3 / 0.1 from being under 3. */
static double reach_of(const heat_shape *shape, double radius)
{
    return radius / shape->cell * (1 + 1e-9);
}

double cells_in_stamp(const heat_shape *shape, double radius)
{
    double side = 2 * floor(reach_of(shape, radius)) + 1;
    return side * side * (shape->layered ? side : 1);
}

static double share_of(const heat_shape *shape, heat_stamp stamp, double cells_away)
{
    if (cells_away > reach_of(shape, stamp.radius))
        return 0;
    if (cells_away == 0 || stamp.falloff == FALLOFF_NONE)
        return 1;
    double rest = number_most(1 - cells_away * shape->cell / stamp.radius, 0);
    return stamp.falloff == FALLOFF_QUADRATIC ? rest * rest : rest;
}

/* Goes through a stamp's cells from the highest code down, and counts those that are not stored.
 * Given that count as `*missing`, it adds the stamp: each stored cell then moves at most once, to
 * its final place. */
static uint32_t walk_stamp(heat_cells *to, wits_vec centre, heat_stamp stamp, uint32_t *missing)
{
    const heat_shape *shape = &to->shape;
    heat_cell *cells = to->cells.items;
    uint32_t counted = 0, unmoved = to->cells.count;
    int reach = (int)reach_of(shape, stamp.radius), height = shape->layered ? reach : 0;
    for (int z = height; z >= -height; z--)
        for (int y = reach; y >= -reach; y--)
            for (int x = reach; x >= -reach; x--) {
                wits_vec index = {centre.x + x, centre.y + y, centre.z + z};
                double heat = stamp.amount * share_of(shape, stamp, vec_distance(index, centre));
                if (heat == 0 || !index_fits(index))
                    continue;
                uint64_t code = code_of(index);
                uint32_t at = position_of(cells, unmoved, code);
                bool stored = at < unmoved && cells[at].code == code;
                counted += !stored;
                if (!missing)
                    continue;
                if (*missing)
                    memmove(cells + at + *missing, cells + at, (unmoved - at) * sizeof *cells);
                unmoved = at;
                if (!stored)
                    cells[at + --*missing] = (heat_cell){code, 0};
                cells[at + *missing].heat += heat;
            }
    return counted;
}

static int by_code(const void *a, const void *b)
{
    uint64_t first = ((const heat_cell *)a)->code, second = ((const heat_cell *)b)->code;
    return (first > second) - (first < second);
}

static int by_strength(const void *a, const void *b)
{
    double first = fabs(((const heat_cell *)a)->heat), second = fabs(((const heat_cell *)b)->heat);
    return first == second ? by_code(a, b) : first > second ? -1 : 1;
}

/* Dropping a quarter at once spreads the cost of sorting over the additions that follow. */
static void drop_faintest(heat_cells *of)
{
    qsort(of->cells.items, of->cells.count, sizeof(heat_cell), by_strength);
    of->cells.count = of->shape.size - of->shape.size / 4;
    qsort(of->cells.items, of->cells.count, sizeof(heat_cell), by_code);
}

static void move_epoch(heat_cells *of, double now)
{
    double left = cells_fading(of, now);
    for (uint32_t i = 0; i < of->cells.count; i++)
        of->cells.items[i].heat *= left;
    of->epoch = now;
}

bool cells_add(memory *mem, heat_cells *to, double now, wits_vec place, heat_stamp stamp)
{
    const heat_shape *shape = &to->shape;
    if (!array_reserve(mem, &to->cells, (size_t)cells_in_stamp(shape, stamp.radius)))
        return false;
    if (!to->cells.count || now - to->epoch > HALVINGS_LIMIT * shape->half_life)
        move_epoch(to, now); /* which keeps the stored numbers within a double's range */
    wits_vec centre = index_of(shape, place);
    stamp.amount /= cells_fading(to, now);
    uint32_t missing = walk_stamp(to, centre, stamp, NULL);
    to->cells.count += walk_stamp(to, centre, stamp, &missing);
    if (to->cells.count > shape->size)
        drop_faintest(to);
    return true;
}

void cells_clear(heat_cells *of, wits_vec place, double radius)
{
    wits_vec centre = index_of(&of->shape, place);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < of->cells.count; i++)
        if (vec_distance(cells_index(&of->cells.items[i]), centre) > reach_of(&of->shape, radius))
            of->cells.items[kept++] = of->cells.items[i];
    of->cells.count = kept;
}

/* ---- Reading ---- */

double cells_read(const heat_cells *of, double now, wits_vec place)
{
    wits_vec index = index_of(&of->shape, place);
    if (!index_fits(index))
        return 0;
    uint32_t at = position_of(of->cells.items, of->cells.count, code_of(index));
    bool stored = at < of->cells.count && of->cells.items[at].code == code_of(index);
    return stored ? of->cells.items[at].heat * cells_fading(of, now) : 0;
}

double cells_hottest(const heat_cells *of, double now, wits_vec from, double within,
                     wits_vec *place)
{
    double most = 0, nearest_at = INFINITY, width = of->shape.cell;
    for (uint32_t i = 0; i < of->cells.count; i++) {
        const heat_cell *each = &of->cells.items[i];
        if (each->heat < most)
            continue;
        wits_vec index = cells_index(each);
        wits_vec centre = {index.x * width, index.y * width,
                           of->shape.layered ? index.z * width : from.z};
        double distance = vec_distance(centre, from);
        if (distance <= within && (each->heat > most || distance < nearest_at)) {
            most = each->heat;
            nearest_at = distance;
            *place = centre;
        }
    }
    most *= cells_fading(of, now);
    return most < HEAT_COLD ? 0 : most;
}

/* ---- Saving and loading ---- */

/* A code is told by how far it is past the one before. */
void cells_keep(archive *a, heat_cells *of)
{
    heat_shape *shape = &of->shape;
    archive_number(a, &shape->cell);
    archive_number(a, &shape->half_life);
    archive_number(a, &shape->every);
    archive_count(a, &shape->size);
    archive_flag(a, &shape->layered);
    archive_time(a, &of->epoch);
    archive_check(a, shape->half_life > 0 && isfinite(of->epoch), "a heat map");
    of->epoch = number_least(of->epoch, a->world->now);
    archive_array(a, &of->cells, 1 + sizeof(double));
    uint64_t code = 0, limit = (uint64_t)1 << 3 * AXIS_BITS;
    for (uint32_t i = 0; i < of->cells.count; i++) {
        heat_cell *each = &of->cells.items[i];
        uint64_t gap = each->code - code;
        archive_total(a, &gap);
        archive_number(a, &each->heat);
        archive_check(a, gap && gap < limit - code && fabs(each->heat) <= 1e100, "a heat map");
        each->code = code += gap;
    }
}

void cells_reshape(heat_cells *of, const heat_shape *shape, double now)
{
    if (of->shape.cell != shape->cell || of->shape.layered != shape->layered)
        of->cells.count = 0;
    move_epoch(of, now);
    of->shape = *shape;
    if (of->cells.count > shape->size)
        drop_faintest(of);
}
