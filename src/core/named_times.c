#include "core/named_times.h"

bool named_times_add(memory *mem, named_times *to, symbol *name, double time)
{
    void *position = (void *)(uintptr_t)to->list.count; /* NOLINT(performance-no-int-to-ptr) */
    if (!array_reserve(mem, &to->list, 1) ||
        (to->list.count >= NAMED_TIMES_FEW &&
         !map_put(mem, &to->later, map_address(name), position)))
        return false;
    to->list.items[to->list.count++] = (named_time){symbol_hold(name), time};
    return true;
}

void named_times_free(memory *mem, named_times *gone)
{
    for (uint32_t i = 0; i < gone->list.count; i++)
        symbol_drop(gone->list.items[i].name);
    array_free(mem, &gone->list);
    map_free(mem, &gone->later);
}
