/* Times by name, in the order in which they were added. A zeroed set is empty. */
#ifndef WITS_CORE_NAMED_TIMES_H
#define WITS_CORE_NAMED_TIMES_H

#include "base/array.h"
#include "base/symbol.h"

/* Most sets have no more, and so need no map. */
enum { NAMED_TIMES_FEW = 8 };

typedef struct {
    symbol *name; /* held */
    double time;
} named_time;

typedef struct {
    ARRAY(named_time) list;
    map later; /* by name: the position of each but the first few */
} named_times;

/* NULL if there is none. It lasts until the next is added. */
static inline double *named_times_find(const named_times *in, const symbol *name)
{
    for (uint32_t i = 0; i < in->list.count && i < NAMED_TIMES_FEW; i++)
        if (in->list.items[i].name == name)
            return &in->list.items[i].time;
    uintptr_t position = (uintptr_t)map_get(&in->later, map_address(name));
    return position ? &in->list.items[position].time : NULL;
}

/* False, with nothing added, when out of memory. */
bool named_times_add(memory *mem, named_times *to, symbol *name, double time);
void named_times_free(memory *mem, named_times *gone);

#endif
