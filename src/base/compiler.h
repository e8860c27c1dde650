/* What differs between compilers. */
#ifndef WITS_BASE_COMPILER_H
#define WITS_BASE_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(WITS_PLAIN_C)
#define UNLIKELY(test) __builtin_expect(!!(test), 0)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define PRINTF_LIKE(at) __attribute__((format(PRINTF_DIALECT, at, (at) + 1)))
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define UNLIKELY(test) (test)
#define ALWAYS_INLINE inline
#define NEVER_INLINE
#define PRINTF_LIKE(at)
#define PREFETCH(address) ((void)(address))
#endif

enum { CACHE_LINE = 64 }; /* in bytes; only speed depends on it */

#define COUNT_OF(items) (sizeof(items) / sizeof((items)[0]))

/* The place of the lowest set bit. `bits` is not zero. */
static inline unsigned bits_lowest(uint64_t bits)
{
#if defined(__GNUC__) && !defined(WITS_PLAIN_C)
    return (unsigned)__builtin_ctzll(bits);
#else
    unsigned place = 0;
    while (!(bits >> place & 1))
        place++;
    return place;
#endif
}

static inline unsigned bits_count(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    return (unsigned)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U >> 56);
}

static inline size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

/* A lock is a long. Trying it gives 0 if it was free. */
#if defined(_MSC_VER)
#include <intrin.h>
#define LOCK_TRY(lock) _InterlockedExchange(lock, 1)
#define LOCK_RELEASE(lock) _InterlockedExchange(lock, 0)
#else
#define LOCK_TRY(lock) __atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE)
#define LOCK_RELEASE(lock) __atomic_store_n(lock, 0, __ATOMIC_RELEASE)
#endif

/* To MinGW's gcc, "printf" is the one of Windows, which a C11 build does not use. */
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_DIALECT gnu_printf
#else
#define PRINTF_DIALECT printf
#endif

#endif
