/* wait, delay, timeout and uninterruptible: acts with a deadline, counted from their start. */
#include "acts/acts.h"

typedef struct {
    double seconds;
} deadline_def;

typedef struct {
    double deadline;
} deadline_state;

static double seconds_of(const node *n)
{
    return ((const deadline_def *)n->def)->seconds;
}

static double *deadline_of(const frame *f, const node *n, unsigned lane)
{
    return &((deadline_state *)act_state(f, n, lane))->deadline;
}

static outcome wait_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    return (outcome){.success = act_deadline(f, n, set, fresh, seconds_of(n))};
}

static outcome delay_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    lanes begun = set & act_running(f, n->children);
    return act_tick(f, n->children, begun | act_deadline(f, n, set & ~begun, fresh, seconds_of(n)));
}

static void delay_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    if (!(act_running(f, n) & ~act_running(f, n->children) & lane_bit(lane))) {
        explain_parts(x, f, n, lane);
        return;
    }
    text *out = explain_begin(x, f, n);
    if (n->children->name)
        text_format(out, "%s starts in ", node_label(n->children));
    else
        text_add(out, "the delay ends in ");
    explain_time_left(out, f->world, *deadline_of(f, n, lane));
}

static outcome timeout_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    lanes late = act_deadline(f, n, set, fresh, seconds_of(n));
    act_cancel(f, n->children, late);
    outcome result = act_tick(f, n->children, set & ~late);
    result.failure |= late;
    return result;
}

static void timeout_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    lanes failed = act_bits_of(f, n)->failed & ~act_running(f, n);
    if (failed & ~act_bits_of(f, n->children)->failed & lane_bit(lane))
        text_format(explain_begin(x, f, n), "%s timed out after %s s", node_label(n->children),
                    number_text(seconds_of(n), 6).bytes);
    else
        explain_parts(x, f, n, lane);
}

/* A parent that is held off stays awake, so the deadline needs no alarm. */
static outcome uninterruptible_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    f->block->holders |= set;
    EACH_LANE (lane, fresh)
        *deadline_of(f, n, lane) = f->world->now + seconds_of(n);
    return act_tick(f, n->children, set);
}

static lanes uninterruptible_holds(frame *f, const node *n, lanes set)
{
    EACH_LANE (lane, set)
        if (time_reached(f->world, *deadline_of(f, n, lane)))
            set &= ~lane_bit(lane);
    return set;
}

static void uninterruptible_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    if (uninterruptible_holds(f, n, act_running(f, n) & lane_bit(lane))) {
        text *out = explain_begin(x, f, n);
        text_format(out, "%s cannot be interrupted for ", node_label(n->children));
        explain_time_left(out, f->world, *deadline_of(f, n, lane));
    }
    explain_parts(x, f, n, lane);
}

static const act_param deadline_params[] = {ACT_PARAM(deadline_def, seconds, PARAM_NUMBER)};
static const state_field deadline_fields[] = {RUN_FIELD(deadline_state, deadline, FIELD_TIME)};

#define DEADLINE_KIND                                                                              \
    ACT_DEF(deadline_def, deadline_params), ACT_STATE(deadline_state, deadline_fields)

const act_kind wait_kind = {"wait", ACT_CLAIMS, DEADLINE_KIND, .tick = wait_tick};
const act_kind delay_kind = {"delay", ACT_QUIET, DEADLINE_KIND, .tick = delay_tick,
                             .explain = delay_explain};
const act_kind timeout_kind = {"timeout", ACT_QUIET | ACT_INSTANT, DEADLINE_KIND,
                               .tick = timeout_tick, .explain = timeout_explain};
const act_kind uninterruptible_kind = {"uninterruptible",
                                       ACT_QUIET | ACT_INSTANT,
                                       DEADLINE_KIND,
                                       .tick = uninterruptible_tick,
                                       .holds = uninterruptible_holds,
                                       .explain = uninterruptible_explain};
