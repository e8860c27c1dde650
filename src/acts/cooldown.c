/* cooldown: refuses to run its child for a while. Its flag says that it refused last time. */
#include "acts/acts.h"

typedef struct {
    double seconds;
    bool from_start;
    symbol *timer; /* shared by name within an agent; NULL: its own */
} cooldown_def;

typedef struct {
    double ready_at;
} cooldown_state;

/* NULL if it is a shared timer that has never been set. */
static double *timer_of(const frame *f, const node *n, unsigned lane)
{
    const cooldown_def *def = n->def;
    if (!def->timer)
        return &((cooldown_state *)act_state(f, n, lane))->ready_at;
    agent_extras *extras = seat_extras((seat){f->block, lane});
    return extras ? named_times_find(&extras->cooldowns, def->timer) : NULL;
}

static void begin_cooling(frame *f, const node *n, lanes set)
{
    const cooldown_def *def = n->def;
    double ready_at = f->world->now + def->seconds;
    f->stirred |= set;
    act_stay_awake(f, def->timer ? set : 0);
    EACH_LANE (lane, set) {
        double *own = timer_of(f, n, lane);
        agent_extras *extras = own ? NULL : seat_make_extras((seat){f->block, lane});
        if (own)
            *own = ready_at;
        else if (!extras ||
                 !named_times_add(f->world->mem, &extras->cooldowns, def->timer, ready_at))
            act_no_memory(f, n, lane);
    }
}

static outcome cooldown_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    const cooldown_def *def = n->def;
    lanes refused = 0;
    EACH_LANE (lane, fresh) {
        const double *ready_at = timer_of(f, n, lane);
        if (ready_at && !time_reached(f->world, *ready_at)) {
            refused |= lane_bit(lane);
            act_wake_at(f, lane, *ready_at);
        }
    }
    *act_flags(f, n) = lanes_merge(*act_flags(f, n), fresh, refused);
    if (def->from_start)
        begin_cooling(f, n, fresh & ~refused);
    outcome result = act_tick(f, n->children, set & ~refused);
    if (!def->from_start)
        begin_cooling(f, n, result.success);
    result.failure |= refused;
    return result;
}

static void cooldown_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    if (!(*act_flags(f, n) & lane_bit(lane)) || !timer_of(f, n, lane)) {
        explain_parts(x, f, n, lane);
        return;
    }
    text *out = explain_begin(x, f, n);
    text_format(out, "%s is cooling down for ", node_label(n->children));
    explain_time_left(out, f->world, *timer_of(f, n, lane));
}

static const act_param cooldown_params[] = {
    ACT_PARAM(cooldown_def, seconds, PARAM_NUMBER),
    ACT_PARAM(cooldown_def, from_start, PARAM_BOOLEAN),
    ACT_PARAM(cooldown_def, timer, PARAM_SYMBOL),
};

static const state_field cooldown_fields[] = {LASTING_FIELD(cooldown_state, ready_at, FIELD_TIME)};

const act_kind cooldown_kind = {"cooldown",
                                ACT_QUIET | ACT_INSTANT | ACT_REMEMBERS,
                                ACT_DEF(cooldown_def, cooldown_params),
                                ACT_STATE(cooldown_state, cooldown_fields),
                                .flag_count = 1,
                                .tick = cooldown_tick,
                                .explain = cooldown_explain};
