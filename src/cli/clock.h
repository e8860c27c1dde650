/* The command's clock. */
#ifndef WITS_CLI_CLOCK_H
#define WITS_CLI_CLOCK_H

#include <stdint.h>

/* Nanoseconds. It is a profile_clock_fn. */
uint64_t monotonic_clock(void *user);

#endif
