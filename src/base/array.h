/* The growable array. A zeroed one is empty; its owner passes the same `memory` to every call. */
#ifndef WITS_BASE_ARRAY_H
#define WITS_BASE_ARRAY_H

#include "base/memory.h"

#include <string.h>

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

/* `items` is the address of the array's pointer. */
bool array_grow(memory *mem, void *items, uint32_t *capacity, size_t wanted, size_t item_size);

#define ARRAY_ITEM_SIZE(array) ((size_t)sizeof(*(array)->items))

/* Makes room for `more` items. False when out of memory. */
#define array_reserve(mem, array, more)                                                            \
    ((size_t)(array)->count + (more) <= (array)->capacity ||                                       \
     array_grow(mem, &(array)->items, &(array)->capacity, (size_t)(array)->count + (more),         \
                ARRAY_ITEM_SIZE(array)))

#define array_push(mem, array, item)                                                               \
    (array_reserve(mem, array, 1) && ((array)->items[(array)->count++] = (item), true))

/* Takes one item out, and keeps the order of the rest. */
#define array_remove(array, index)                                                                 \
    memmove(&(array)->items[index], &(array)->items[(index) + 1],                                  \
            (--(array)->count - (index)) * ARRAY_ITEM_SIZE(array))

/* Takes out the first `some` items, which are at least one. */
#define array_drop_first(array, some)                                                              \
    memmove((array)->items, (array)->items + (some),                                               \
            ((array)->count -= (some)) * ARRAY_ITEM_SIZE(array))

#define array_free(mem, array)                                                                     \
    (memory_free(mem, (void *)(array)->items, ARRAY_ITEM_SIZE(array) * (array)->capacity),         \
     (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* Just past the last item. C forbids adding even 0 to the NULL of an empty array. */
#define array_end(array) ((array)->count ? (array)->items + (array)->count : (array)->items)

#endif
