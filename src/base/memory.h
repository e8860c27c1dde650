/* All memory comes from a `memory`: an allocator, a count and a limit. An arena hands out pieces
 * that are freed together. Every allocation may fail, and then gives NULL. */
#ifndef WITS_BASE_MEMORY_H
#define WITS_BASE_MEMORY_H

#include "base/compiler.h"
#include <wits/wits.h>

typedef struct memory {
    wits_allocate_fn *allocate;
    void *user;
    size_t used;
    size_t limit;   /* 0: none */
    bool limited;   /* the limit binds only while a script runs, so the engine can always report */
    bool contended; /* threads are running, so each call takes the lock */
    uint32_t refusals; /* by the allocator, not by the limit */
    volatile long lock;
} memory;

/* `allocate` may be NULL, for malloc. */
memory memory_make(wits_allocate_fn *allocate, void *user);

/* Zeroed. */
void *memory_alloc(memory *mem, size_t size);
void *memory_resize(memory *mem, void *piece, size_t old_size, size_t new_size);
void memory_free(memory *mem, void *piece, size_t size);

typedef struct arena {
    memory *mem;
    struct arena_chunk *chunks;
    size_t spare; /* in the newest chunk */
} arena;

/* Zeroed, and aligned for any of the engine's types. */
void *arena_alloc(arena *from, size_t size);

void arena_free(arena *from);

#endif
