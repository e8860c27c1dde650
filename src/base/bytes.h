/* Numbers as bytes, the same on every platform. Each `put` needs room for its longest form, and
 * returns the end of what it wrote. */
#ifndef WITS_BASE_BYTES_H
#define WITS_BASE_BYTES_H

#include "base/compiler.h"

#include <string.h>

enum { LONGEST_VARINT = 10 };

/* Seven bits at a time, lowest first. */
static ALWAYS_INLINE uint8_t *put_varint(uint8_t *at, uint64_t number)
{
    for (; number > 0x7f; number >>= 7)
        *at++ = (uint8_t)(number | 0x80);
    *at = (uint8_t)number;
    return at + 1;
}

/* 0, -1, 1, -2 and so on become 0, 1, 2, 3. */
static inline uint64_t zigzag(int64_t number)
{
    return (uint64_t)number << 1 ^ -(uint64_t)(number < 0);
}

/* Lowest byte first. Compilers make one move of this. */
static ALWAYS_INLINE uint8_t *put_four(uint8_t *at, uint32_t word)
{
    const uint8_t bytes[] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                             (uint8_t)(word >> 24)};
    memcpy(at, bytes, sizeof bytes);
    return at + sizeof bytes;
}

static ALWAYS_INLINE uint8_t *put_eight(uint8_t *at, uint64_t word)
{
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    memcpy(at, &word, sizeof word);
    return at + sizeof word;
#else
    return put_four(put_four(at, (uint32_t)word), (uint32_t)(word >> 32));
#endif
}

/* Processors differ in the NaNs that they make, so all count as one. */
static ALWAYS_INLINE uint64_t number_bits(double number)
{
    uint64_t bits = 0x7ff8000000000000U;
    if (number == number)
        memcpy(&bits, &number, sizeof bits);
    return bits;
}

#endif
