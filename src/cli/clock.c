#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's */

#include "cli/clock.h"

#include <time.h>

uint64_t monotonic_clock(void *user)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}
