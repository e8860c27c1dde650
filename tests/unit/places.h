/* Where in the program a call comes from: the innermost frames of the stack, less those of shared
 * libraries such as Lua. Without glibc no two places are told apart. */
#ifndef WITS_TESTS_PLACES_H
#define WITS_TESTS_PLACES_H

#include "base/hash.h"

#include <stdlib.h>

#ifdef __GLIBC__
#include <execinfo.h>
#endif

enum { PLACE_DEPTH = 9, PLACE_BITS = 1 << 18 };

typedef struct {
    void *frames[PLACE_DEPTH];
    int count;
} call_place;

typedef struct {
    uint8_t bits[PLACE_BITS / 8];
} place_set;

static inline call_place this_place(void)
{
    call_place found = {0};
#ifdef __GLIBC__
    extern char __executable_start, etext; /* NOLINT: the names are the linker's */
    void *frames[40];
    int count = backtrace(frames, 40);
    for (int i = 0; i < count && found.count < PLACE_DEPTH; i++)
        if ((char *)frames[i] >= &__executable_start && (char *)frames[i] < &etext)
            found.frames[found.count++] = frames[i];
#endif
    return found;
}

/* As offsets for addr2line. */
static inline void print_place(const call_place *at)
{
#ifdef __GLIBC__
    backtrace_symbols_fd(at->frames, at->count, 2);
#endif
}

/* Adds it, and tells whether it is new. Distances do not depend on where the program is loaded. */
static inline bool place_is_new(place_set *seen, const call_place *at)
{
    uint64_t hash = 0;
    for (int i = 1; i < at->count; i++)
        hash = hash_scramble(hash + (uint64_t)((char *)at->frames[i] - (char *)at->frames[0]));
    uint8_t *byte = &seen->bits[hash % PLACE_BITS / 8], bit = (uint8_t)(1 << hash % 8);
    bool is_new = !(*byte & bit);
    *byte |= bit;
    return is_new;
}

#endif
