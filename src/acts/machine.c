/* machine and state: rounds of transitions, then the current state's hook and act. */
#include "acts/machine.h"

#include "core/blackboard.h"
#include "core/details.h"
#include "core/drift.h"

/* ---- States ---- */

static outcome state_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    lanes *flags = act_flags(f, n);
    outcome result =
        act_tick(f, n->children, set & ~(flags[STATE_SUCCEEDED] | flags[STATE_FAILED]));
    flags[STATE_SUCCEEDED] |= result.success;
    flags[STATE_FAILED] |= result.failure;
    act_stay_awake(f, outcome_ended(result));
    return (outcome){0};
}

static void state_stop(frame *f, const node *n, lanes set, wits_reason reason)
{
    const state_def *def = n->def;
    EACH_LANE (lane, def->exit ? set : 0) {
        script_call call;
        act_call(&call, f, n, lane, def->exit);
        act_run_hook(&call);
    }
}

static bool state_prepare(node *n, fault *into)
{
    const state_def *def = n->def;
    if (def->enter || def->update || def->exit)
        n->traits |= ACT_SOLITARY;
    n->needs_stop = def->exit;
    return true;
}

static void state_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    const node *act = state_act(n);
    const lanes *flags = act_flags(f, n);
    if (act && flags[STATE_SUCCEEDED] & lane_bit(lane))
        text_format(explain_begin(x, f, n), "%s has succeeded", node_label(act));
    else if (act && (flags[STATE_FAILED] | act_running(f, act)) & lane_bit(lane))
        explain_act(x, f, act, lane);
}

static void state_report(details *d, frame *f, const node *n, unsigned lane)
{
    detail_flag(d, "left", act_flags(f, n)[STATE_LEFT] & lane_bit(lane));
}

static const act_param state_params[] = {
    ACT_PARAM(state_def, keys, PARAM_KEYS),       ACT_PARAM(state_def, enter, PARAM_CONSTANT),
    ACT_PARAM(state_def, update, PARAM_CONSTANT), ACT_PARAM(state_def, exit, PARAM_CONSTANT),
    ACT_PARAM(state_def, final, PARAM_NUMBER),
};

const act_kind state_kind = {"state",
                             ACT_PART,
                             ACT_DEF(state_def, state_params),
                             .flag_count = STATE_FLAG_COUNT,
                             .tick = state_tick,
                             .prepare = state_prepare,
                             .stop = state_stop,
                             .explain = state_explain,
                             .report = state_report};

/* ---- Entering ---- */

static const key *state_time(const node *machine)
{
    return ((const machine_def *)machine->def)->keys->first;
}

double *machine_entered_at(const frame *f, const node *machine, unsigned lane)
{
    const key *counter = state_time(machine);
    return drift_times(counter, column_in(f->state, counter)) + key_lane(counter, lane);
}

/* The key's value is always 0: only its time moves. */
static void restart_state_time(frame *f, const node *n, lanes set)
{
    const key *counter = state_time(n);
    double *times = drift_times(counter, column_in(f->state, counter)), now = f->world->now;
    EACH_LANE (lane, counter->wide ? set : 1)
        times[lane] = now;
}

/* An error in `enter` or `update` is the machine's. */
static void run_hooks(frame *f, const node *state, script_constant hook, lanes set)
{
    EACH_LANE (lane, hook ? set & ~f->block->halted : 0) {
        script_call call;
        act_call(&call, f, state, lane, hook);
        act_run_script(&call);
    }
}

static NEVER_INLINE void store_payloads(frame *f, const node *n, lanes set, uint32_t round)
{
    const machine_def *def = n->def;
    for (uint32_t i = 0; i < def->transition_count; i++) {
        const node *t = def->ranked[i];
        const transition_def *way = t->def;
        EACH_LANE (lane, way->into ? set & act_flags(f, t)[TRANSITION_TAKEN] : 0) {
            cell to = cell_named(f, way->into_key, way->into, lane);
            if (!cell_write(&to, value_alive(f->world, round_event(f, lane, round)->payload)))
                act_fail(f, t, lane);
        }
    }
}

static void clear_in_states(frame *f, const node *n, unsigned flag, lanes set)
{
    for (uint32_t i = 0; i < ((const machine_def *)n->def)->state_count; i++)
        act_flags(f, &n->children[i])[flag] &= ~set;
}

static outcome enter(frame *f, const node *n, const node *state, lanes set, uint32_t round)
{
    const machine_def *all = n->def;
    const state_def *def = state->def;
    lanes *flags = act_flags(f, state);
    flags[STATE_SUCCEEDED] &= ~set;
    flags[STATE_FAILED] &= ~set;
    if (all->has_held)
        transitions_reset(f, state, set);
    if (all->history) {
        clear_in_states(f, n, STATE_REMEMBERED, set);
        flags[STATE_REMEMBERED] |= def->final == 0 ? set : 0;
    }
    act_start(f, state, set);
    if (def->keys)
        act_reset_keys(f, state, def->keys, set);
    if (all->has_into && set & f->block->mail)
        store_payloads(f, n, set & ~f->block->halted, round);
    run_hooks(f, state, def->enter, set);
    if (def->final == 0)
        return (outcome){0};
    set &= ~f->block->halted;
    bool succeeds = def->final == ENDS_IN_SUCCESS;
    return act_conclude(f, state, set, (outcome){succeeds ? set : 0, succeeds ? 0 : set});
}

/* Enters the states that are marked for it. Their transitions have yet to be tested. */
static outcome enter_marked(frame *f, const node *n, lanes set, uint32_t round)
{
    outcome ended = {0};
    f->stirred |= set;
    act_stay_awake(f, set);
    restart_state_time(f, n, set);
    for (uint32_t i = 0; i < ((const machine_def *)n->def)->state_count; i++) {
        lanes *entering = &act_flags(f, &n->children[i])[STATE_ENTERING];
        lanes here = *entering & ~f->block->halted;
        *entering = 0;
        if (here)
            outcome_add(&ended, enter(f, n, &n->children[i], here, round));
    }
    return ended;
}

static NEVER_INLINE outcome begin(frame *f, const node *n, lanes fresh)
{
    const machine_def *def = n->def;
    const key *counter = state_time(n);
    for (uint32_t i = 0; i < def->transition_count; i++)
        for (unsigned flag = 0; flag < TRANSITION_FLAG_COUNT; flag++)
            act_flags(f, def->ranked[i])[flag] &= ~fresh;
    lanes initial = fresh;
    for (uint32_t i = 0; i < def->state_count; i++) {
        lanes *flags = act_flags(f, &n->children[i]);
        flags[STATE_ENTERING] = fresh & flags[STATE_REMEMBERED];
        flags[STATE_LEFT] &= ~fresh;
        initial &= ~flags[STATE_REMEMBERED];
    }
    act_flags(f, &n->children[(uint32_t)def->initial])[STATE_ENTERING] |= initial;
    EACH_LANE (lane, counter->wide ? fresh : 1)
        column_store(f->world, counter, column_in(f->state, counter), lane, value_number(0));
    return enter_marked(f, n, fresh, 0);
}

/* ---- Ticking ---- */

static void leave(frame *f, const node *n, lanes set)
{
    for (uint32_t i = 0; i < ((const machine_def *)n->def)->state_count; i++) {
        lanes here = set & act_running(f, &n->children[i]);
        lanes *left = &act_flags(f, &n->children[i])[STATE_LEFT];
        *left = lanes_merge(*left, set, here);
        if (here)
            act_preempt(f, &n->children[i], here);
    }
}

/* While a state's act holds off pre-emption, a round takes nothing, and its event is lost. */
static outcome play_round(frame *f, const node *n, lanes set, uint32_t round)
{
    lanes held = f->block->holders & set ? act_holding(f, n, set) : 0;
    act_stay_awake(f, held);
    if (((const machine_def *)n->def)->has_held)
        transitions_keep_time(f, n, set);
    lanes moving = transitions_choose(f, n, set & ~held, round);
    if (!moving)
        return (outcome){0};
    leave(f, n, moving);
    return enter_marked(f, n, moving, round);
}

static outcome machine_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    outcome ended = fresh ? begin(f, n, fresh) : (outcome){0};
    lanes playing = set;
    for (uint32_t round = 0; (playing &= ~outcome_ended(ended)); playing &= f->block->mail) {
        outcome_add(&ended, play_round(f, n, playing, round++));
        EACH_LANE (lane, playing & f->block->mail)
            playing &= round_event(f, lane, round) ? ALL_LANES : ~lane_bit(lane);
    }
    for (uint32_t i = 0; i < ((const machine_def *)n->def)->state_count; i++) {
        const node *state = &n->children[i];
        script_constant update = ((const state_def *)state->def)->update;
        lanes here = set & act_running(f, state);
        if (here && update) {
            act_stay_awake(f, here);
            f->stirred |= here;
            run_hooks(f, state, update, here);
        }
        if (here && state_act(state))
            state_tick(f, state, here, 0);
    }
    return ended;
}

/* The core puts off the times of acts that run, which these are not. */
static void machine_resume(frame *f, const node *n, lanes set, double seconds)
{
    const machine_def *def = n->def;
    EACH_LANE (lane, set) {
        *machine_entered_at(f, n, lane) += seconds;
        for (uint32_t i = 0; i < def->transition_count; i++) {
            transition_state *times = act_state(f, def->ranked[i], lane);
            times->held_since += seconds;
            times->drawn_at += seconds;
        }
    }
}

/* Only a cancelled machine goes back to where it was. */
static void machine_stop(frame *f, const node *n, lanes set, wits_reason reason)
{
    if (reason != WITS_REASON_CANCELLED)
        clear_in_states(f, n, STATE_REMEMBERED, set);
}

static bool machine_prepare(node *n, fault *into)
{
    machine_def *def = n->def;
    while (def->state_count < n->child_count && n->children[def->state_count].kind == &state_kind)
        def->state_count++;
    if (def->history)
        n->traits |= ACT_REMEMBERS;
    n->needs_stop = def->history;
    return transitions_prepare(n, into);
}

/* Says which transition was taken last, and returns its state. NULL if none has been. */
static const node *explain_entry(explainer *x, frame *f, const node *n, unsigned lane)
{
    const machine_def *def = n->def;
    const transition_def *way = NULL;
    const node *left = NULL;
    for (uint32_t i = 0; i < def->transition_count; i++)
        if (act_flags(f, def->ranked[i])[TRANSITION_TAKEN] & lane_bit(lane))
            way = def->ranked[i]->def;
    for (uint32_t i = 0; i < def->state_count; i++)
        if (act_flags(f, &n->children[i])[STATE_LEFT] & lane_bit(lane))
            left = &n->children[i];
    if (!way || !left)
        return NULL;
    text *out = explain_begin(x, f, n);
    text_format(out, "%s came after %s", node_label(way->target), node_label(left));
    if (way->on) {
        text_format(out, " on event \"%s\"", way->on->bytes);
    } else if (way->when.expression) {
        text_add(out, " when ");
        explain_source(out, &way->when);
    }
    if (way->weight.act)
        text_add(out, ", by chance");
    return way->target;
}

static void machine_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    const machine_def *def = n->def;
    const node *entered = explain_entry(x, f, n, lane);
    if (!(act_running(f, n) & lane_bit(lane))) {
        const node *last = entered ? entered : &n->children[(uint32_t)def->initial];
        text_format(explain_begin(x, f, n), "%s is final", node_label(last));
        return;
    }
    transitions_explain(x, f, n, lane);
    for (const node *each = n->children; each < n->children + def->state_count; each++)
        if (act_running(f, each) & lane_bit(lane))
            explain_act(x, f, each, lane);
}

static const act_param machine_params[] = {
    ACT_PARAM(machine_def, keys, PARAM_KEYS),
    ACT_PARAM(machine_def, initial, PARAM_NUMBER),
    ACT_PARAM(machine_def, history, PARAM_BOOLEAN),
};

const act_kind machine_kind = {"machine",
                               ACT_CLAIMS,
                               ACT_DEF(machine_def, machine_params),
                               .tick = machine_tick,
                               .prepare = machine_prepare,
                               .stop = machine_stop,
                               .resume = machine_resume,
                               .explain = machine_explain};
