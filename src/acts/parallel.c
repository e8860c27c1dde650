/* parallel: all children side by side, until enough have succeeded or failed. */
#include "acts/acts.h"

typedef struct {
    double success, failure; /* how many are enough */
} parallel_def;

typedef struct {
    uint32_t successes, failures;
} parallel_state;

static outcome parallel_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    const parallel_def *def = n->def;
    EACH_LANE (lane, fresh)
        *(parallel_state *)act_state(f, n, lane) = (parallel_state){0};

    lanes changed = fresh | (set & *act_flags(f, n));
    *act_flags(f, n) &= ~set;
    for (uint32_t i = 0; i < n->child_count; i++) {
        const node *child = &n->children[i];
        const act_bits *bits = act_bits_of(f, child);
        lanes unfinished = bits->running | ~(bits->succeeded | bits->failed);
        outcome ticked = act_tick(f, child, fresh | (set & unfinished));
        changed |= outcome_ended(ticked);
        EACH_LANE (lane, outcome_ended(ticked)) {
            parallel_state *state = act_state(f, n, lane);
            ++*(ticked.success & lane_bit(lane) ? &state->successes : &state->failures);
        }
    }

    outcome result = {0};
    EACH_LANE (lane, changed) {
        const parallel_state *state = act_state(f, n, lane);
        if (state->successes >= def->success)
            result.success |= lane_bit(lane);
        else if (state->failures >= def->failure ||
                 state->successes + state->failures == n->child_count)
            result.failure |= lane_bit(lane);
    }
    for (uint32_t i = outcome_ended(result) ? n->child_count : 0; i-- > 0;)
        act_cancel(f, &n->children[i], outcome_ended(result));
    return result;
}

/* The flag has the counts looked at in the next tick, though no child ends. */
static void parallel_mend(frame *f, const node *n, lanes set)
{
    *act_flags(f, n) |= set;
    EACH_LANE (lane, set) {
        parallel_state *state = act_state(f, n, lane);
        *state = (parallel_state){0};
        for (uint32_t i = 0; i < n->child_count; i++) {
            const act_bits *bits = act_bits_of(f, &n->children[i]);
            state->successes += (bits->succeeded & ~bits->running) >> lane & 1;
            state->failures += (bits->failed & ~bits->running) >> lane & 1;
        }
    }
}

static const act_param parallel_params[] = {
    ACT_PARAM(parallel_def, success, PARAM_NUMBER),
    ACT_PARAM(parallel_def, failure, PARAM_NUMBER),
};

static const state_field parallel_fields[] = {
    RUN_FIELD(parallel_state, successes, FIELD_COUNT),
    RUN_FIELD(parallel_state, failures, FIELD_COUNT),
};

const act_kind parallel_kind = {"parallel",
                                ACT_QUIET | ACT_INSTANT,
                                ACT_DEF(parallel_def, parallel_params),
                                ACT_STATE(parallel_state, parallel_fields),
                                .flag_count = 1,
                                .tick = parallel_tick,
                                .mend = parallel_mend};
