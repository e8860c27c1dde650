/* action: a leaf made of script functions, with no stack between ticks. */
#include "acts/acts.h"

typedef struct {
    script_constant start, update, stop, suspend, resume;
    script_args args;
    bool instant;
} action_def;

typedef struct {
    script_ref memory;
} action_state;

static ALWAYS_INLINE void prepare_call(script_call *call, frame *f, const node *n, unsigned lane,
                                       script_constant function)
{
    act_call(call, f, n, lane, function);
    call->args = ((const action_def *)n->def)->args;
    call->memory = &((action_state *)act_state(f, n, lane))->memory;
}

/* Calls the function whose result is the action's. */
static ALWAYS_INLINE script_status decide(frame *f, const node *n, unsigned lane,
                                          script_constant function)
{
    value said = value_nil();
    script_call call;
    prepare_call(&call, f, n, lane, function);
    call.wish = WANT_OUTCOME;
    call.result = &said;
    script_status status = act_run_script(&call);
    if (UNLIKELY(said.type != WITS_NIL))
        act_leave_note(f, n, lane, said);
    return status;
}

static ALWAYS_INLINE script_status step(frame *f, const node *n, unsigned lane, bool fresh)
{
    const action_def *def = n->def;
    if (!def->update)
        return !fresh ? SCRIPT_RUNNING : def->start ? decide(f, n, lane, def->start) : SCRIPT_TRUE;
    if (fresh && def->start) {
        script_call call;
        prepare_call(&call, f, n, lane, def->start);
        act_run_script(&call);
        if (act_halted(f, lane))
            return SCRIPT_RUNNING;
    }
    act_stay_awake(f, lane_bit(lane));
    return decide(f, n, lane, def->update);
}

/* A script's acts are solitary, so `set` is one lane. */
static outcome action_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    unsigned lane = bits_lowest(set);
    script_status status = step(f, n, lane, fresh);
    if (UNLIKELY(status == SCRIPT_RUNNING && n->traits & ACT_INSTANT &&
                 !(f->block->halted & set))) {
        fault_set(&f->world->fault, WITS_ERROR_STATE,
                  "an instant action cannot return wits.RUNNING; drop `instant`, or end at once");
        act_fail(f, n, lane);
    }
    return (outcome){status == SCRIPT_TRUE ? set : 0, status == SCRIPT_FALSE ? set : 0};
}

static void run_hook(frame *f, const node *n, lanes set, script_constant hook,
                     const wits_reason *reason)
{
    if (!hook)
        return;
    script_call call;
    prepare_call(&call, f, n, bits_lowest(set), hook);
    call.reason = reason;
    act_run_hook(&call);
}

static void action_stop(frame *f, const node *n, lanes set, wits_reason reason)
{
    run_hook(f, n, set, ((const action_def *)n->def)->stop, &reason);
}

static void action_suspend(frame *f, const node *n, lanes set)
{
    run_hook(f, n, set, ((const action_def *)n->def)->suspend, NULL);
}

static void action_resume(frame *f, const node *n, lanes set, double seconds)
{
    run_hook(f, n, set, ((const action_def *)n->def)->resume, NULL);
}

static bool action_prepare(node *n, fault *into)
{
    const action_def *def = n->def;
    n->traits |= def->instant ? ACT_INSTANT : ACT_CLAIMS;
    n->needs_stop = def->stop; /* self:memory() sets `keeping` */
    return true;
}

static const act_param action_params[] = {
    ACT_PARAM(action_def, start, PARAM_CONSTANT),  ACT_PARAM(action_def, update, PARAM_CONSTANT),
    ACT_PARAM(action_def, stop, PARAM_CONSTANT),   ACT_PARAM(action_def, suspend, PARAM_CONSTANT),
    ACT_PARAM(action_def, resume, PARAM_CONSTANT), ACT_PARAM(action_def, args, PARAM_ARGS),
    ACT_PARAM(action_def, instant, PARAM_BOOLEAN),
};

static const state_field action_fields[] = {RUN_FIELD(action_state, memory, FIELD_REF)};

const act_kind action_kind = {"action",
                              ACT_SOLITARY,
                              ACT_DEF(action_def, action_params),
                              ACT_STATE(action_state, action_fields),
                              .tick = action_tick,
                              .prepare = action_prepare,
                              .stop = action_stop,
                              .suspend = action_suspend,
                              .resume = action_resume};
