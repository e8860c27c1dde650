/* Symbols: strings that are stored once and counted, so that equal ones have one address. They
 * serve as names and as string values. */
#ifndef WITS_BASE_SYMBOL_H
#define WITS_BASE_SYMBOL_H

#include "base/map.h"

typedef struct {
    memory *mem;
    map by_hash;
} symbol_table;

typedef struct symbol {
    symbol_table *table;
    struct symbol *same_hash;
    uint64_t hash; /* of the bytes alone */
    size_t holders;
    size_t length;
    char bytes[]; /* with a zero byte after them */
} symbol;

/* The caller holds the result. NULL when out of memory. */
symbol *symbol_make(symbol_table *table, const char *bytes, size_t length);

/* The same in two parts, so that a thread may do the first. */
uint64_t symbol_hash(const char *bytes, size_t length);
symbol *symbol_make_hashed(symbol_table *table, const char *bytes, size_t length, uint64_t hash);

/* Holds nothing. NULL if there is none. */
symbol *symbol_find(const symbol_table *table, const char *bytes, size_t length);

static inline symbol *symbol_hold(symbol *held)
{
    if (held)
        held->holders++;
    return held;
}

/* Accepts NULL. */
void symbol_drop(symbol *held);

/* Byte order, whatever the locale. */
int bytes_compare(const char *a, size_t a_length, const char *b, size_t b_length);

#endif
