/* What keeps a brain from running in batches. */
#ifndef WITS_CORE_BATCHING_H
#define WITS_CORE_BATCHING_H

#include "core/program.h"

/* Whether the act makes its brain's agents run one at a time in this world. */
static inline bool act_runs_singly(const world *w, const node *n)
{
    return n->traits & ACT_SOLITARY || (n->kind->batches && !n->kind->batches(w, n));
}

#endif
