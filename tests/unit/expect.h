/* What the tests that compare with a model share. */
#ifndef WITS_TESTS_EXPECT_H
#define WITS_TESTS_EXPECT_H

#include "suite.h"

#include <math.h>
#include <stdbool.h>

/* Unlike ck_assert, it is free when it holds. */
#define EXPECT(test)                                                                               \
    do {                                                                                           \
        if (!(test))                                                                               \
            ck_abort_msg("not so: %s", #test);                                                     \
    } while (0)

static inline bool alike(double a, double b)
{
    return a == b || fabs(a - b) <= 1e-9 * fmin(a, b);
}

/* For Dijkstra's search: takes the cheapest place out of a list of open ones. */
static inline int take_cheapest(int *open, int *count, const double *costs)
{
    int best = 0;
    for (int i = 1; i < *count; i++)
        best = costs[open[i]] < costs[open[best]] ? i : best;
    int taken = open[best];
    open[best] = open[--*count];
    return taken;
}

#endif
