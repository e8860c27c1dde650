/* The HTN act, for the files that make it up. Its children are its tasks. A compound task's are its
 * methods, and a step's is its act. Only steps run. */
#ifndef WITS_ACTS_HTN_H
#define WITS_ACTS_HTN_H

#include "acts/acts.h"
#include "search/htn.h"

typedef struct {
    double root; /* a child's position */
    double depth_limit, node_limit;
    htn_task *tasks; /* one for each child */
} htn_def;

typedef struct {
    symbol *plan;    /* see htn_unpack; its first step is the one at hand */
    uint32_t result; /* of the last planning that failed: an htn_result */
} htn_state;

typedef struct {
    bool later;
} compound_def;

/* A method, or a step. */
typedef struct {
    formula when;
    value_list subtasks;               /* positions among the tasks */
    const expression *effect, *expect; /* both are planned; only the first is then carried out */
} choice_def;

enum {
    CHOICE_REFUSED, /* when it was last tried, its condition was false, or a task had no method */
    STEP_SET_ASIDE, /* it has failed in this run of the HTN act */
    STEP_RAN,       /* in the turn at hand */
    CHOICE_FLAG_COUNT
};

static inline bool choice_flag(const frame *f, const node *n, unsigned flag, unsigned lane)
{
    return act_flags(f, n)[flag] & lane_bit(lane);
}

/* The caller frees `plan`. False when out of memory. */
bool htn_unpack(memory *mem, const symbol *packed, htn_plan *plan);

/* The place of a plan's first step, or its length. What comes before is done, or encloses it. */
uint32_t htn_first_step(const htn_def *def, const symbol *plan);

void htn_explain(explainer *x, frame *f, const node *n, unsigned lane);
void htn_report(details *d, frame *f, const node *n, unsigned lane);

#endif
