/* Stamps: hashes that only tell whether something has changed. They differ between platforms. */
#ifndef WITS_INSPECT_STAMPS_H
#define WITS_INSPECT_STAMPS_H

#include "base/hash.h"

/* Quicker than hash_word. */
static inline uint64_t stamp_word(uint64_t stamp, uint64_t word)
{
    stamp = (stamp ^ word) * GOLDEN_RATIO_64;
    stamp = (stamp ^ stamp >> 32) * GOLDEN_RATIO_64;
    return (stamp ^ stamp >> 29) + 1;
}

static inline uint64_t stamp_all(uint64_t stamp, const void *bytes, size_t size)
{
    const unsigned char *at = bytes;
    uint64_t word, rest = size;
    for (; size >= sizeof word; size -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        stamp = stamp_word(stamp, word);
    }
    for (; size; size--)
        rest = rest << 8 | *at++;
    return stamp_word(stamp, rest);
}

#endif
