/* Only the jump points of straight moves are nodes. The way from one to the next is a diagonal run
 * and then a straight one, and either may be empty. A jump point's turn to one side opens the
 * quarter between that side and straight on, so expanding it is one scan of that quarter's
 * diagonal, whose bits tell which straight moves are worth making. */
#include "search/paths/jump.h"

#include "search/paths/jump_map.h"

#include <stdlib.h>
#include <string.h>

/* Costs are whole numbers. This ratio is so near the root of 2 that it orders two ways exactly,
 * unless their counts of diagonal steps differ by STRAIGHT or more. */
enum { STRAIGHT = 13860, DIAGONAL = 19601 };

/* A record is a cost above a cell's number. */
enum { CELL_BITS = 25, CELL_MASK = (1 << CELL_BITS) - 1 };

/* Estimates that differ only in these low bits share a bucket: 0.6 of a step. */
enum { BUCKET_BITS = 13 };

enum { LEAST_TABLE_BITS = 8, SLOTS_PER_NODE = 4 };
enum { WORK_PER_TAKING = 4, WORK_PER_DIAGONAL = 8, WORK_PER_STRAIGHT = 4, WORK_PER_TARGET = 1 };

#define NOT_FOUND UINT64_MAX

typedef struct {
    int32_t x, y;
} spot;

typedef struct {
    uint64_t record;       /* the node is stale once the table has a cheaper one */
    uint32_t slot;         /* its cell's, in the table */
    uint32_t parent, next; /* on its way, and in its bucket; node 0 is the start */
    unsigned x : 13, y : 13;
    unsigned arrival : 3, turns : 3; /* the move that came here; a bit for each side that opens */
} jump_node;

typedef struct {
    memory *mem;
    const jump_map *jumps;
    spot targets[JUMP_TARGET_LIMIT], low, high; /* and the box around them */
    uint32_t target_count;
    uint64_t work;

    ARRAY(jump_node) nodes; /* a cheaper way to a cell is a new node */
    ARRAY(uint64_t) table;  /* each cell's least record, by open addressing; 0 is empty */
    unsigned table_bits;

    /* The queue is a ring of stacks. A bucket's nodes come out in no order of cost, so a cell may
     * be expanded again, and the search ends only when the bucket of what it found is empty. */
    ARRAY(uint32_t) tops;
    ARRAY(uint64_t) filled; /* a bit for each bucket; without it, the top means nothing */
    uint64_t bucket;        /* none before it is filled */
    uint32_t waiting;

    uint64_t found; /* the cost of the best way so far, which goes from `last` to `end` */
    uint32_t last;
    spot end;
} jumper;

static ALWAYS_INLINE int32_t least(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static ALWAYS_INLINE int32_t most(int32_t a, int32_t b)
{
    return a < b ? b : a;
}

static ALWAYS_INLINE spot moved(spot from, unsigned direction, int32_t steps)
{
    return (spot){from.x + steps * jump_dx(direction), from.y + steps * jump_dy(direction)};
}

static ALWAYS_INLINE uint64_t octile(int32_t across, int32_t down)
{
    return (uint64_t)most(across, down) * STRAIGHT +
           (uint64_t)least(across, down) * (DIAGONAL - STRAIGHT);
}

static ALWAYS_INLINE uint64_t estimate(const jumper *j, spot at, uint64_t cost)
{
    return cost + octile(most(most(j->low.x - at.x, at.x - j->high.x), 0),
                         most(most(j->low.y - at.y, at.y - j->high.y), 0));
}

/* ---- The table and the queue ---- */

static ALWAYS_INLINE uint32_t slot_of(const jumper *j, uint64_t record)
{
    const uint64_t *table = j->table.items;
    uint32_t slot = (uint32_t)(record & CELL_MASK) * 0x9E3779B1U >> (32 - j->table_bits);
    /* A product, so that the only branch is on the rare collision. */
    while (UNLIKELY((table[slot] & CELL_MASK) * ((table[slot] ^ record) & CELL_MASK) != 0))
        slot = (slot + 1) & (j->table.count - 1);
    return slot;
}

/* Makes room for this many nodes in all, and enters those that there are. */
static NEVER_INLINE bool make_room(jumper *j, size_t wanted)
{
    unsigned bits = LEAST_TABLE_BITS;
    while (((uint64_t)1 << bits) / SLOTS_PER_NODE < wanted)
        bits++;
    size_t slots = (size_t)1 << bits;
    j->table.count = 0;
    if (!array_reserve(j->mem, &j->table, slots) ||
        !array_reserve(j->mem, &j->nodes, slots / SLOTS_PER_NODE - j->nodes.count))
        return false;
    j->table.count = (uint32_t)slots;
    j->table_bits = bits;
    memset(j->table.items, 0, slots * sizeof *j->table.items);
    for (jump_node *node = j->nodes.items; node < array_end(&j->nodes); node++) {
        node->slot = slot_of(j, node->record);
        j->table.items[node->slot] = node->record;
    }
    return true;
}

/* From one node to the next, an estimate grows by at most twice the way between them. */
static bool make_queue(jumper *j)
{
    uint32_t buckets = 64;
    while (buckets < 2 + (2 * octile(j->jumps->width, j->jumps->height) >> BUCKET_BITS))
        buckets *= 2;
    j->tops.count = j->waiting = 0;
    if (!array_reserve(j->mem, &j->tops, buckets) ||
        !array_reserve(j->mem, &j->filled, buckets / 64))
        return false;
    j->tops.count = buckets;
    memset(j->filled.items, 0, buckets / 8);
    return true;
}

/* Makes a node, unless its cell has been reached as cheaply. False when out of memory. */
static ALWAYS_INLINE bool reach(jumper *j, spot at, uint64_t cost, uint32_t parent,
                                unsigned arrival, unsigned turns)
{
    if (UNLIKELY(j->nodes.count == j->table.count / SLOTS_PER_NODE) &&
        !make_room(j, (size_t)j->nodes.count * 4))
        return false;
    uint64_t record = cost << CELL_BITS | (uint32_t)(at.y * j->jumps->width + at.x);
    uint32_t slot = slot_of(j, record);
    if (record > j->table.items[slot] - 1)
        return true;
    j->table.items[slot] = record;

    uint32_t bucket = (uint32_t)(estimate(j, at, cost) >> BUCKET_BITS) & (j->tops.count - 1);
    uint64_t *filled = &j->filled.items[bucket / 64];
    uint32_t next = j->tops.items[bucket] & (0 - (uint32_t)(*filled >> bucket % 64 & 1));
    *filled |= (uint64_t)1 << bucket % 64;
    j->tops.items[bucket] = j->nodes.count;
    j->nodes.items[j->nodes.count++] =
        (jump_node){record, slot, parent, next, (unsigned)at.x, (unsigned)at.y, arrival, turns};
    j->waiting++;
    return true;
}

/* The start comes out before any other goes in, so a `next` of 0 ends a stack. */
static ALWAYS_INLINE uint32_t take(jumper *j)
{
    uint64_t mask = j->tops.count - 1, bucket = j->bucket, ahead;
    while (UNLIKELY(!(ahead = j->filled.items[(bucket & mask) / 64] >> bucket % 64)))
        bucket = (bucket | 63) + 1;
    j->bucket = bucket + bits_lowest(ahead);
    bucket = j->bucket & mask;
    uint32_t number = j->tops.items[bucket], next = j->nodes.items[number].next;
    j->tops.items[bucket] = next;
    j->filled.items[bucket / 64] ^= (uint64_t)!next << bucket % 64;
    j->waiting--;
    return number;
}

/* ---- Jumping ---- */

/* The first bit from `first` on that is 0. The ring of walls has one for every line. */
static ALWAYS_INLINE uint32_t next_zero(const uint8_t *bits, uint32_t first)
{
    uint64_t zeros;
    while (UNLIKELY(!(zeros = ~jump_window(bits, first) & (((uint64_t)1 << JUMP_WINDOW) - 1))))
        first += JUMP_WINDOW;
    return first + bits_lowest(zeros);
}

/* The steps of a straight move, up to and into the next jump point or wall. */
static ALWAYS_INLINE int32_t straight_run(const jumper *j, spot from, unsigned d, unsigned *turns)
{
    const jump_plane *plane = &j->jumps->planes[d];
    uint32_t place = jump_place(plane, from.x, from.y);
    uint32_t stop = next_zero(plane->sides, 2 * place + 2) / 2;
    *turns = ~(unsigned)plane->sides[stop / 4] >> stop % 4 * 2 & 3;
    return (int32_t)(stop - place);
}

/* How many steps along a diagonal bring it level with a cell; below 0 if the cell is behind. */
static ALWAYS_INLINE int32_t steps_to_level(spot from, unsigned d, spot to)
{
    return least((to.x - from.x) * jump_dx(d), (to.y - from.y) * jump_dy(d));
}

/* Whether some cell of a diagonal run is level with some cell of the targets' box. */
static ALWAYS_INLINE bool passes_targets(const jumper *j, spot from, unsigned d, int32_t run)
{
    int32_t x0 = (j->low.x - from.x) * jump_dx(d), x1 = (j->high.x - from.x) * jump_dx(d);
    int32_t y0 = (j->low.y - from.y) * jump_dy(d), y1 = (j->high.y - from.y) * jump_dy(d);
    int32_t first = least(least(x0, x1), least(y0, y1)), last = least(most(x0, x1), most(y0, y1));
    return least(run - first, last) >= 0;
}

/* Looks for a target that a straight move from this diagonal run meets before any jump point. */
static NEVER_INLINE void try_targets(jumper *j, uint32_t number, spot from, unsigned d, int32_t run)
{
    j->work += (uint64_t)j->target_count * WORK_PER_TARGET;
    for (const spot *to = j->targets; to < j->targets + j->target_count; to++) {
        int32_t level = steps_to_level(from, d, *to);
        uint64_t cost = (j->nodes.items[number].record >> CELL_BITS) +
                        octile(abs(to->x - from.x), abs(to->y - from.y));
        if (level < 0 || level > run || cost >= j->found)
            continue;
        spot bend = moved(from, d, level);
        int32_t dx = to->x - bend.x, dy = to->y - bend.y;
        unsigned onward = dx > 0 ? 0 : dy > 0 ? 2 : dx < 0 ? 4 : 6, turns;
        if (straight_run(j, bend, onward, &turns) >= abs(dx + dy)) {
            j->found = cost;
            j->last = number;
            j->end = *to;
        }
    }
}

static ALWAYS_INLINE bool scan_diagonal(jumper *j, uint32_t number, spot from, uint64_t cost,
                                        unsigned d)
{
    const jump_plane *plane = &j->jumps->planes[d];
    uint32_t place = jump_place(plane, from.x, from.y);
    uint32_t cells = next_zero(plane->clear, place + 1) - place;
    j->work += WORK_PER_DIAGONAL;

    if (UNLIKELY(passes_targets(j, from, d, (int32_t)cells - 1)))
        try_targets(j, number, from, d, (int32_t)cells - 1);

    for (uint32_t first = 0; first < 2 * cells; first += JUMP_WINDOW) {
        uint64_t within = ((uint64_t)1 << least((int32_t)(2 * cells - first), JUMP_WINDOW)) - 1;
        for (uint64_t moves = jump_window(plane->sides, 2 * place + first) & within; moves;
             moves &= moves - 1) {
            uint32_t bit = first + bits_lowest(moves), slant = bit / 2;
            unsigned onward = jump_beside(d, bit % 2), turns;
            spot bend = moved(from, d, (int32_t)slant);
            int32_t steps = straight_run(j, bend, onward, &turns);
            j->work += WORK_PER_STRAIGHT;
            if (!reach(j, moved(bend, onward, steps),
                       cost + (uint64_t)slant * DIAGONAL + (uint64_t)steps * STRAIGHT, number,
                       onward, turns))
                return false;
        }
    }
    return true;
}

static path_status search_until(jumper *j, uint64_t until)
{
    while (j->waiting) {
        if (j->work >= until)
            return PATH_SEARCHING;
        uint32_t number = take(j);
        if (j->bucket > j->found >> BUCKET_BITS)
            break;
        j->work += WORK_PER_TAKING;
        jump_node node = j->nodes.items[number];
        spot at = {node.x, node.y};
        uint64_t cost = node.record >> CELL_BITS;
        if (j->table.items[node.slot] != node.record ||
            (UNLIKELY(j->found != NOT_FOUND) && estimate(j, at, cost) >= j->found))
            continue;
        /* The start has four sides, and so all the diagonals. */
        for (unsigned sides = number ? node.turns : 15; sides; sides &= sides - 1)
            if (!scan_diagonal(j, number, at, cost, jump_beside(node.arrival, bits_lowest(sides))))
                return PATH_OUT_OF_MEMORY;
    }
    return j->found == NOT_FOUND ? PATH_NONE : PATH_FOUND;
}

/* ---- The path, which is written from its end backwards ---- */

static uint32_t measure(const jumper *j, double *cost)
{
    int32_t steps = 0, slant = 0;
    spot to = j->end;
    for (const jump_node *from = &j->nodes.items[j->last];; from = &j->nodes.items[from->parent]) {
        steps += most(abs(to.x - from->x), abs(to.y - from->y));
        slant += least(abs(to.x - from->x), abs(to.y - from->y));
        to = (spot){from->x, from->y};
        if (from == j->nodes.items)
            break;
    }
    *cost = (steps - slant) + slant * GRID_DIAGONAL;
    return (uint32_t)steps;
}

static void write_steps(const jumper *j, path_step *first, path_step *step)
{
    spot to = j->end;
    double x = to.x - 1, y = to.y - 1;
    for (const jump_node *from = &j->nodes.items[j->last]; step != first;
         from = &j->nodes.items[from->parent]) {
        int32_t across = abs(to.x - from->x), down = abs(to.y - from->y);
        int32_t dx = to.x < from->x ? -1 : 1, dy = to.y < from->y ? -1 : 1;
        for (int32_t left = most(across, down); left > 0; left--) {
            *--step = (path_step){{x, y, 0}, MOVE_WALK};
            x -= dx * (left <= across);
            y -= dy * (left <= down);
        }
        to = (spot){from->x, from->y};
    }
}

/* ---- The operations ---- */

static void *create(memory *mem)
{
    jumper *j = memory_alloc(mem, sizeof *j);
    if (j)
        j->mem = mem;
    return j;
}

static void destroy(void *state)
{
    jumper *j = state;
    array_free(j->mem, &j->nodes);
    array_free(j->mem, &j->table);
    array_free(j->mem, &j->tops);
    array_free(j->mem, &j->filled);
    memory_free(j->mem, j, sizeof *j);
}

static bool suits(const terrain *land, uint32_t target_count)
{
    const grid *cells = (const grid *)land;
    return cells->neighbours == 8 && grid_uniform(cells) && target_count <= JUMP_TARGET_LIMIT;
}

static spot spot_of(const grid *cells, uint32_t node)
{
    return (spot){(int32_t)(node % cells->width) + 1, (int32_t)(node / cells->width) + 1};
}

static bool prepare(terrain *land)
{
    grid *cells = (grid *)land;
    return cells->jumps || (cells->jumps = jump_map_new(cells));
}

static bool begin(void *state, const terrain *land, uint32_t from, const uint32_t *targets,
                  uint32_t target_count)
{
    jumper *j = state;
    const grid *cells = (const grid *)land;
    j->jumps = cells->jumps;
    j->target_count = target_count;
    j->low = j->high = spot_of(cells, targets[0]);
    for (uint32_t i = 0; i < target_count; i++) {
        spot at = j->targets[i] = spot_of(cells, targets[i]);
        j->low = (spot){least(j->low.x, at.x), least(j->low.y, at.y)};
        j->high = (spot){most(j->high.x, at.x), most(j->high.y, at.y)};
    }

    /* The last question's size is a guess that spares most growing. It changes no answer. */
    uint32_t guess = j->nodes.count;
    spot start = spot_of(cells, from);
    j->nodes.count = 0;
    j->found = NOT_FOUND;
    j->bucket = estimate(j, start, 0) >> BUCKET_BITS;
    return make_room(j, guess) && make_queue(j) && reach(j, start, 0, 0, 0, 0);
}

static path_status advance(void *state, uint64_t until, path_result *result, step_list *steps)
{
    jumper *j = state;
    j->work = result->work;
    path_status status = search_until(j, until);
    result->work = j->work;
    if (status != PATH_FOUND)
        return status;
    uint32_t count = measure(j, &result->cost);
    if (!array_reserve(j->mem, steps, count))
        return PATH_OUT_OF_MEMORY;
    write_steps(j, steps->items, steps->items + count);
    steps->count = count;
    result->work += count;
    return PATH_FOUND;
}

/* ---- Stopping and going on ---- */

uint32_t jump_node_count(const void *state)
{
    return ((const jumper *)state)->nodes.count;
}

void jump_write_down(const void *state, jump_note *notes, jump_note *best)
{
    const jumper *j = state;
    for (uint32_t i = 0; i < j->nodes.count; i++) {
        const jump_node *node = &j->nodes.items[i];
        notes[i] = (jump_note){node->x, node->y, node->parent, node->arrival, node->turns};
    }
    for (uint32_t bucket = 0; bucket < j->tops.count; bucket++) {
        bool more = j->filled.items[bucket / 64] >> bucket % 64 & 1;
        for (uint32_t at = more ? j->tops.items[bucket] : 0; more; more = at) {
            notes[at].waiting = true;
            at = j->nodes.items[at].next;
        }
    }
    *best = j->found == NOT_FOUND ? (jump_note){0}
                                  : (jump_note){(uint32_t)j->end.x, (uint32_t)j->end.y, j->last};
}

/* NOT_FOUND unless it is in the grid, follows a node, and ends a way of a likely length. */
static uint64_t cost_of_note(const jumper *j, const jump_note *note)
{
    uint32_t width = (uint32_t)j->jumps->width, height = (uint32_t)j->jumps->height;
    if (note->x - 1 >= width - 2 || note->y - 1 >= height - 2 || note->parent >= j->nodes.count)
        return NOT_FOUND;
    const jump_node *from = &j->nodes.items[note->parent];
    uint64_t cost = (from->record >> CELL_BITS) +
                    octile(abs((int32_t)note->x - from->x), abs((int32_t)note->y - from->y));
    return cost <= (uint64_t)width * height * DIAGONAL ? cost : NOT_FOUND;
}

static bool take_up_best(jumper *j, const jump_note *best)
{
    j->found = cost_of_note(j, best);
    j->last = best->parent;
    j->end = (spot){(int32_t)best->x, (int32_t)best->y};
    for (uint32_t i = 0; i < j->target_count; i++)
        if (j->targets[i].x == j->end.x && j->targets[i].y == j->end.y)
            return j->found != NOT_FOUND;
    return false;
}

/* Each node is reached again. One that no longer waits is then taken off the top of its stack. */
path_status jump_take_up(void *state, const jump_note *notes, uint32_t count, const jump_note *best)
{
    jumper *j = state;
    if (!notes->waiting || count > 1)
        take(j);
    uint64_t lowest = j->waiting ? j->bucket : UINT64_MAX;
    for (const jump_note *note = notes + 1; note < notes + count; note++) {
        spot at = {(int32_t)note->x, (int32_t)note->y};
        uint64_t cost = cost_of_note(j, note);
        if (cost == NOT_FOUND)
            return PATH_NONE;
        if (!reach(j, at, cost, note->parent, note->arrival, note->turns))
            return PATH_OUT_OF_MEMORY;
        if (j->nodes.count != (size_t)(note - notes) + 1)
            return PATH_NONE;
        j->bucket = estimate(j, at, cost) >> BUCKET_BITS;
        if (!note->waiting)
            take(j);
        else if (j->bucket < lowest)
            lowest = j->bucket;
    }
    j->bucket = lowest;
    return !best->x || take_up_best(j, best) ? PATH_SEARCHING : PATH_NONE;
}

const fast_search jump_point_search = {create, destroy, suits, prepare, begin, advance};
