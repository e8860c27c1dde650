/* What is shown of an agent, both by agent:inspect() and in a film. */
#ifndef WITS_INSPECT_WALK_H
#define WITS_INSPECT_WALK_H

#include "core/blackboard.h"
#include "core/why.h"

typedef enum {
    STATUS_IDLE,
    STATUS_RUNNING,
    STATUS_SUSPENDED,
    STATUS_SUCCESS,
    STATUS_FAILURE
} act_status;

static inline act_status status_of(const act_bits *bits, lanes bit, bool parent_runs)
{
    if (bits->running & bit)
        return parent_runs ? STATUS_RUNNING : STATUS_SUSPENDED;
    return bits->succeeded & bit ? STATUS_SUCCESS
           : bits->failed & bit  ? STATUS_FAILURE
                                 : STATUS_IDLE;
}

/* Is shown each thing that has a name. The value is borrowed, and may be nil. */
typedef struct viewer {
    void (*field)(struct viewer *self, const state_field *which, const value *held);
    void (*key)(struct viewer *self, const symbol *name, const value *held);
} viewer;

/* An act's lasting fields and, while it runs, its others and its own keys. */
void show_state(viewer *to, const frame *f, const node *n, unsigned lane);

/* The keys that its brain declares, and then the others. */
void show_keys(viewer *to, seat at);
void show_board(viewer *to, world *w, board *of);

#endif
