/* Reading and writing the keys of agents and boards. A write that changes a value wakes those who
 * have tested it, and is noted for its watcher. Failures are left in the world's fault. */
#ifndef WITS_CORE_BLACKBOARD_H
#define WITS_CORE_BLACKBOARD_H

#include "core/world.h"

/* A key that the agent's brain does not declare: one of an open brain, or one that an earlier brain
 * left behind. */
typedef struct {
    symbol *name;
    wits_type type; /* nil: any */
    value held;
} loose_key;

/* One key of one agent, or of a board. */
typedef struct {
    world *world;
    seat owner;     /* none for a board */
    const key *key; /* NULL: the loose key `name` */
    column *column;
    symbol *name;
    bool keeps_age; /* a write does not renew a belief */
    board *board;
} cell;

/* Of a declared key. */
static inline unsigned cell_lane(const cell *of)
{
    return key_lane(of->key, of->owner.lane);
}

static inline cell cell_of_agent(seat owner, const key *of)
{
    return (cell){owner.block->world, owner, of, column_in(owner.block->state, of), of->name};
}

static inline cell cell_of_board(world *w, board *shared, const key *of)
{
    return (cell){w, {0}, of, column_in(shared->state, of), of->name, .board = shared};
}

static inline cell cell_of_world(world *w, const key *of)
{
    return cell_of_board(w, &w->board, of);
}

/* The column of a key that an act of this frame can see. */
column *column_in_frame(const frame *f, const key *of);
cell cell_in_frame(const frame *f, const key *of, unsigned lane);

/* A key that act_find_key has found. */
cell cell_named(const frame *f, const key *of, symbol *name, unsigned lane);

/* The key of this name as the running script sees it: for its own agent, scopes come first. With
 * no seat, a key of the world. False, and no fault, if there is none. */
bool cell_find(world *w, seat owner, symbol *name, cell *found);

/* Sets the fault for a name that cell_find did not know. `search` may have had other offers. */
bool cell_refuse(world *w, seat owner, nearest *search);

/* The same for a board, and for a brain once its keys have been offered. */
bool board_refuse(const board *of, nearest *search, fault *into);
bool key_refuse(const brain *mind, const nearest *search, fault *into);

value cell_read(const cell *from);

/* The value as a condition last read it, where that is known. */
value cell_read_tested(const cell *from);
bool cell_write(const cell *to, value given);

/* As column_store, for a declared key: only the spatial index hears of it. */
void cell_store(const cell *to, value given);

/* Gives a key its declared default. */
bool cell_reset(const cell *to);

/* Unsets every key of an agent, or of the world. */
bool blackboard_clear(world *w, seat owner);

/* Makes room for the values that conditions have read. Without memory, why() does without. */
bool column_make_shadow(world *w, column *values);

/* The rest of column_set_number, for a value that a condition has read. */
void column_set_tested_number(block *home, column *values, unsigned lane, double number);

/* The quick write of a number, not a NaN, to an unwatched number key of the agent's brain. */
static ALWAYS_INLINE void column_set_number(block *home, column *values, unsigned lane,
                                            double number)
{
    lanes bit = lane_bit(lane);
    if (values->tested & bit) {
        column_set_tested_number(home, values, lane, number);
        return;
    }
    home->stale |= bit;
    values->present |= bit;
    column_numbers(values)[lane] = number + 0.0;
}

/* The same for many lanes. */
void column_set_numbers(block *home, column *values, lanes set, const double *numbers);

/* As column_set_number, for a vec key. */
static inline void column_set_vec(block *home, column *values, unsigned lane, wits_vec vec)
{
    lanes bit = lane_bit(lane);
    wits_vec *old = (wits_vec *)column_numbers(values) + lane;
    if (values->present & bit && old->x == vec.x && old->y == vec.y && old->z == vec.z)
        return;
    home->awake |= values->tested & bit;
    home->stale |= bit;
    values->tested &= ~bit;
    values->present |= bit;
    *old = vec;
    seat_note_move((seat){home, lane});
}

/* Whether a write does no more than store the value and wake the agent. */
static inline bool key_is_plain(const key *of)
{
    return !of->watcher && !of->age;
}

static inline bool key_is_plain_number(const key *of)
{
    return key_is_number_column(of) && key_is_plain(of);
}

loose_key *loose_find(seat owner, const symbol *name);

/* Finds it, or makes it unset. */
loose_key *loose_add(seat owner, symbol *name, wits_type type);
void loose_remove(seat owner, loose_key *gone);

#endif
