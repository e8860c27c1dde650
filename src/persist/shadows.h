/* For changes.c: the copy of a key's column by which an observer tells what has changed. It is the
 * lanes that were present, and then the values. */
#ifndef WITS_PERSIST_SHADOWS_H
#define WITS_PERSIST_SHADOWS_H

#include "core/drift.h"
#include "core/world.h"
#include "persist/wires.h"

typedef struct {
    const key *key;
    uint64_t *old; /* its part of the shadow's words */
} key_shadow;

/* The words that stand for a lane's value. */
static inline size_t key_width(const key *of)
{
    return of->type == WITS_VEC ? 3 : 1;
}

static inline size_t key_words(const key *of)
{
    return 1 + (of->type == WITS_BOOLEAN ? 1 : LANE_COUNT * (key_width(of) + key_drifts(of)));
}

/* Many blocks hold one agent, and for it calling memcmp costs more than the comparing. */
static ALWAYS_INLINE bool same_words(const uint64_t *old, const void *now, size_t count)
{
    return count == 1 ? memcmp(old, now, sizeof *old) == 0
                      : memcmp(old, now, count * sizeof *old) == 0;
}

/* Brings `old` up to date in the first `count` lanes, and returns those that differed. */
static ALWAYS_INLINE lanes catch_up(uint64_t *old, const void *now, size_t width, unsigned count)
{
    size_t size = width * sizeof *old;
    if (same_words(old, now, width * count))
        return 0;
    lanes changed = 0;
    for (unsigned lane = 0; lane < count; lane++)
        changed |= (lanes)(memcmp(old + lane * width, (const char *)now + lane * size, size) != 0)
                   << lane;
    memcpy(old, now, size * count);
    return changed;
}

/* A table may change with no write to its key, so it is hashed on every look. */
static inline lanes catch_up_hashes(block *home, const key *of, const column *values, uint64_t *old)
{
    lanes changed = 0;
    EACH_LANE (lane, values->present & home->live) {
        world *w = home->world;
        uint64_t hash = of->type == WITS_TABLE
                            ? w->script->hash(w, column_read(w, of, values, lane).as.table)
                            : column_strings(values)[lane]->hash;
        changed |= (lanes)(hash != old[lane]) << lane;
        old[lane] = hash;
    }
    return changed;
}

static inline lanes catch_up_values(block *home, const key *of, uint64_t *old, unsigned count)
{
    const column *values = column_in(home->state, of);
    switch (of->type) {
    case WITS_BOOLEAN: {
        lanes changed = *old ^ values->truth;
        *old = values->truth;
        return changed;
    }
    case WITS_VEC:
        return catch_up(old, values + 1, 3, count);
    case WITS_STRING:
    case WITS_TABLE:
    case WITS_PATH:
        return catch_up_hashes(home, of, values, old);
    default:
        return catch_up(old, values + 1, 1, count) |
               (key_drifts(of) ? catch_up(old + LANE_COUNT, drift_times(of, values), 1, count) : 0);
    }
}

/* A quick test for the usual case, while the same agents are there. It may say no in doubt. */
static ALWAYS_INLINE bool is_unchanged(const block *home, const key_shadow *seen, unsigned count)
{
    const key *of = seen->key;
    const column *values = column_in(home->state, of);
    const uint64_t *old = seen->old + 1;
    lanes present = values->present & home->live;
    if (present != old[-1] || !present)
        return present == old[-1];
    switch (of->type) {
    case WITS_BOOLEAN:
        return *old == values->truth;
    case WITS_VEC:
        return count == 1 ? same_words(old, values + 1, 3)
                          : same_words(old, values + 1, 3 * (size_t)count);
    case WITS_STRING:
        EACH_LANE (lane, present)
            if (column_strings(values)[lane]->hash != old[lane])
                return false;
        return true;
    case WITS_TABLE:
    case WITS_PATH:
        return false;
    default:
        return same_words(old, values + 1, count) &&
               (!key_drifts(of) || same_words(old + LANE_COUNT, drift_times(of, values), count));
    }
}

/* The alarm of a key is its place among the block's, modulo 64. A string may be a new one at an old
 * address, and many lanes are compared more quickly in one go, so those have no wires. */
static inline void wire_key(wire_set *all, const block *home, const key *of, unsigned count,
                            uint32_t alarm)
{
    enum { MOST_LANES = 8 };
    memory *mem = home->world->mem;
    const column *values = column_in(home->state, of);
    if (count > MOST_LANES || of->type == WITS_STRING || of->type >= WITS_TABLE) {
        all->unwired |= (uint64_t)1 << alarm;
        return;
    }
    wires_lay(all, mem, home->state, &values->present, 1, alarm);
    if (of->type == WITS_BOOLEAN)
        wires_lay(all, mem, home->state, &values->truth, 1, alarm);
    else
        wires_lay(all, mem, home->state, values + 1, count * (uint32_t)key_width(of), alarm);
    if (key_drifts(of))
        wires_lay(all, mem, home->state, drift_times(of, values), count, alarm);
}

#endif
