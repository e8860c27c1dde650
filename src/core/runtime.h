/* A runtime is what the brains and worlds of one Lua state share. Each of them holds it. */
#ifndef WITS_CORE_RUNTIME_H
#define WITS_CORE_RUNTIME_H

#include "core/tasks.h"

/* Hands out small numbers from 1, each with a word of the caller's, and reuses those given back. */
typedef struct {
    ARRAY(uint32_t) words;
    uint32_t first_free;
} number_pool;

#define POOL_FREE_BIT 0x80000000U /* set in the word of a number that is not in use */

/* Zero when out of memory. */
uint32_t pool_take(memory *mem, number_pool *pool, uint32_t word);
void pool_give(number_pool *pool, uint32_t number);

static inline uint32_t *pool_word(const number_pool *pool, uint32_t number)
{
    return &pool->words.items[number - 1];
}

struct runtime {
    memory mem;
    symbol_table symbols;
    number_pool constants;
    map handled;   /* by address: each program that a script's handle holds */
    map held_maps; /* likewise: each shared_map */
    size_t holders;
    uint64_t batch_changes; /* counts what may change an act's `batches` in every world */
    world *current;         /* the world whose script is running */
    threads threads;        /* for the worlds that scripts make */
    bool covering;          /* acts count their starts and failures */
};

runtime *runtime_create(wits_allocate_fn *allocate, void *user);

static inline runtime *runtime_hold(runtime *shared)
{
    shared->holders++;
    return shared;
}

void runtime_drop(runtime *shared);

/* As symbol_make and symbol_find, for C strings. */
symbol *runtime_symbol(runtime *shared, const char *string);
symbol *runtime_find_symbol(const runtime *shared, const char *string);

#endif
