/* Hashing and random streams: the same bits on every platform. Neither is cryptographic. */
#ifndef WITS_BASE_HASH_H
#define WITS_BASE_HASH_H

#include "base/compiler.h"
#include <wits/wits.h>

#include <string.h>

#define GOLDEN_RATIO_64 0x9e3779b97f4a7c15U

/* The SplitMix64 finaliser (Steele, Lea and Flood; constants by Stafford). */
static inline uint64_t hash_scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    return hash_scramble(hash * 0xff51afd7ed558ccdU + word + GOLDEN_RATIO_64);
}

/* Both zeros hash alike, and so does every NaN. */
static inline uint64_t hash_number(uint64_t hash, double number)
{
    uint64_t bits = 1;
    if (number == number) {
        number += 0.0;
        memcpy(&bits, &number, sizeof bits);
    }
    return hash_word(hash, bits);
}

static inline uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t length)
{
    hash = hash_word(hash, length);
    const unsigned char *at = (const unsigned char *)bytes;
    for (; length >= 8; at += 8, length -= 8) /* compilers make one load of this */
        hash = hash_word(hash, at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 |
                                   (uint64_t)at[3] << 24 | (uint64_t)at[4] << 32 |
                                   (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 |
                                   (uint64_t)at[7] << 56);
    uint64_t rest = 0;
    for (size_t i = 0; i < length; i++)
        rest |= (uint64_t)at[i] << i * 8;
    return length ? hash_word(hash, rest) : hash;
}

/* NULL hashes as an empty one. */
static inline uint64_t hash_string(uint64_t hash, const char *string)
{
    return hash_bytes(hash, string, string ? strlen(string) : 0);
}

static inline uint64_t hash_vec(uint64_t hash, wits_vec of)
{
    return hash_number(hash_number(hash_number(hash, of.x), of.y), of.z);
}

/* A random stream is one word of state: SplitMix64. */
static inline uint64_t random_bits(uint64_t *stream)
{
    return hash_scramble(*stream += GOLDEN_RATIO_64);
}

/* From 0 up to but not including 1. */
static inline double bits_to_fraction(uint64_t bits)
{
    return (double)(bits >> 11) * 0x1p-53;
}

static inline double random_fraction(uint64_t *stream)
{
    return bits_to_fraction(random_bits(stream));
}

/* From 0 to `most`, each as likely. */
static inline uint64_t random_up_to(uint64_t *stream, uint64_t most)
{
    uint64_t cover = most;
    for (int shift = 1; shift < 64; shift *= 2)
        cover |= cover >> shift;
    for (;;) {
        uint64_t drawn = random_bits(stream) & cover;
        if (drawn <= most)
            return drawn;
    }
}

#endif
