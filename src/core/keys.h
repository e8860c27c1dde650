/* Declared keys, and the columns that store them. A key of a brain has a wide column, with a value
 * for each lane of a block. A key of the world, or of an act chosen at run time, has a narrow one,
 * with a single value in lane 0. */
#ifndef WITS_CORE_KEYS_H
#define WITS_CORE_KEYS_H

#include "core/value.h"

/* How a number key moves with game time: see drift.h. With a rate of 0 it does not. */
typedef struct {
    double rate; /* a second */
    double least, most;
} drift;

typedef struct key {
    symbol *name;
    wits_type type;
    uint32_t offset; /* of its column, in its owner's state */
    uint32_t index;  /* in its scope */
    bool wide;
    bool read_only; /* the engine keeps it */
    drift drift;
    const struct key *age, *age_of; /* they link a belief and its age: see chores.h */
    const struct chore *expiry;
    script_constant watcher;
    const program *owner;          /* NULL: the world */
    value initial;                 /* nil for a table */
    script_constant initial_table; /* copied for each agent */
    struct key *next;              /* in its scope, as declared */
} key;

/* Where its column has an agent's value. The column of a key that is not wide has only one. */
static inline unsigned key_lane(const key *of, unsigned lane)
{
    return of->wide ? lane : 0;
}

static inline bool key_drifts(const key *of)
{
    return of->drift.rate != 0;
}

/* Whether its column holds, for a whole block, the numbers that it reads as. */
static inline bool key_is_number_column(const key *of)
{
    return of->type == WITS_NUMBER && of->wide && !key_drifts(of);
}

/* Keys declared together. Those of an inner scope hide those further out. */
typedef struct scope {
    map by_name;
    key *first, *last;
    uint32_t count;
    program *owner;
    const struct scope *outer;
    struct scope *previous; /* among its owner's */
} scope;

/* The new key is zeroed but for its name, which it holds, its type and its index. */
key *scope_add(scope *to, arena *from, symbol *name, wits_type type);
void scope_free(scope *keys, memory *mem);

/* Looks outwards. Accepts NULL for both. */
const key *scope_find(const scope *keys, const symbol *name);
void scope_offer(const scope *keys, nearest *search);

/* Makes `given` fit a key of this name and type, or says why it cannot. Type nil takes anything. */
bool key_accepts(const symbol *name, wits_type type, value *given, fault *into);

/* The same for a value that a load has read. `now` is NULL if the key has gone. A value that does
 * not fit goes into the load's report. */
bool key_takes_saved(archive *a, wits_agent owner, const symbol *name, const key *now,
                     value *saved);

static inline bool key_is_writable(const key *of, fault *into)
{
    return !of->read_only ||
           fault_set(into, WITS_ERROR_ARGUMENT,
                     "key \"%s\" is kept by the engine, and cannot be written", of->name->bytes);
}

/* The values follow this header. An unset number is a NaN, so that it compares as false, and a zero
 * has no sign. */
typedef struct {
    lanes present;
    lanes tested;   /* a condition has read this value, so a change must wake the agent */
    lanes changed;  /* its watcher is yet to be told */
    lanes shadowed; /* `shadow` has the value that a condition read last, for why() */
    double *shadow;
    lanes truth; /* the values of a boolean key */
} column;

size_t column_size(const key *of);

static inline double *column_numbers(const column *values)
{
    return (double *)(values + 1);
}

static inline int64_t *column_integers(const column *values)
{
    return (int64_t *)(values + 1);
}

static inline symbol **column_strings(const column *values)
{
    return (symbol **)(values + 1);
}

static inline column *column_in(char *state, const key *of)
{
    return (column *)(state + of->offset);
}

/* An agent that has despawned reads as nil, and so does the age of a belief that reads so. */
value column_read(const world *w, const key *of, const column *values, unsigned at);

/* As it was stored, however time has passed and whoever has despawned. */
value column_stored(const key *of, const column *values, unsigned at);

/* Stores the key's default. False, and a fault, when out of memory. */
bool column_fill(world *w, const key *of, column *values, unsigned at);

/* Stores a value that fits, and tells nobody. */
void column_store(world *w, const key *of, column *values, unsigned at, value given);

/* Unsets a lane and forgets who has read it. */
void column_wipe(world *w, const key *of, column *values, unsigned at);

#endif
