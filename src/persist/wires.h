/* For changes.c: wires, which tell quickly what cannot have changed in a block. A wire watches one
 * word of the block's state. They lie side by side, so a look at a quiet block reads little else.
 */
#ifndef WITS_PERSIST_WIRES_H
#define WITS_PERSIST_WIRES_H

#include "base/array.h"

#include <string.h>

typedef struct {
    uint32_t offset;
    uint32_t alarm; /* a bit; several things may share one */
    uint64_t was;
} wire;

typedef struct {
    ARRAY(wire) laid;
    uint64_t unwired; /* the alarms that always go off */
} wire_set;

static inline void wires_clear(wire_set *all)
{
    all->laid.count = 0;
    all->unwired = 0;
}

/* Watches `count` words from `first`, which is in `state`. Without memory, the alarm is unwired. */
static inline void wires_lay(wire_set *all, memory *mem, const char *state, const void *first,
                             uint32_t count, uint32_t alarm)
{
    if (!array_reserve(mem, &all->laid, count)) {
        all->unwired |= (uint64_t)1 << alarm;
        return;
    }
    for (const char *at = first; count--; at += sizeof(uint64_t)) {
        wire *added = &all->laid.items[all->laid.count++];
        *added = (wire){(uint32_t)(at - state), alarm};
        memcpy(&added->was, at, sizeof added->was);
    }
}

/* The alarms of the words that have changed since the last check, or since they were laid. */
static inline uint64_t wires_check(wire_set *all, const char *state)
{
    uint64_t alarms = all->unwired;
    wire *each = all->laid.items;
    for (uint32_t left = all->laid.count; left; left--, each++) {
        uint64_t now;
        memcpy(&now, state + each->offset, sizeof now);
        if (now != each->was) {
            each->was = now;
            alarms |= (uint64_t)1 << each->alarm;
        }
    }
    return alarms;
}

#endif
