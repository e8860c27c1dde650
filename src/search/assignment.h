/* Optimal assignment of rows to columns, each used once at most. It assigns as many rows as can be,
 * and of those assignments finds one with the least total. The answer and the work depend on the
 * costs alone, so they are the same on every platform and however the work is spread.
 *
 * A solver keeps its buffers from one question to the next, and nothing else. */
#ifndef WITS_SEARCH_ASSIGNMENT_H
#define WITS_SEARCH_ASSIGNMENT_H

#include "base/memory.h"

#define ASSIGNMENT_NONE UINT32_MAX

typedef struct assignment assignment;

/* Of any shape, empty too. A cost is any finite number, or INFINITY for a forbidden pair. */
typedef struct {
    const double *costs; /* row after row; the caller's, and unchanged until the answer is there */
    uint32_t rows, columns;
} cost_matrix;

typedef enum {
    ASSIGNMENT_DONE,
    ASSIGNMENT_UNFINISHED,
    ASSIGNMENT_BAD_COST, /* a NaN or -INFINITY */
    ASSIGNMENT_OUT_OF_MEMORY
} assignment_status;

typedef struct {
    const uint32_t *columns; /* once done: each row's, or ASSIGNMENT_NONE */
    uint32_t assigned;
    double total;
    uint64_t work;                /* so far. A unit is a look at one cost: about a nanosecond */
    uint32_t bad_row, bad_column; /* of the first bad cost, from 0 */
} assignment_result;

/* NULL when out of memory. Freeing NULL does nothing. */
assignment *assignment_new(memory *mem);
void assignment_free(assignment *solver);

/* Drops the last question, checks this one and takes all the memory that it needs. */
assignment_status assignment_begin(assignment *solver, cost_matrix question);

/* Goes on until it is done or has spent `work`, which it overshoots by one row's search at most.
 * After a question that was refused, it gives the same status again. */
assignment_status assignment_advance(assignment *solver, uint64_t work);

static inline assignment_status assignment_solve(assignment *solver, cost_matrix question)
{
    assignment_begin(solver, question);
    return assignment_advance(solver, UINT64_MAX);
}

/* Lasts until the next question. */
const assignment_result *assignment_outcome(const assignment *solver);

#endif
