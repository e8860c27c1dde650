/* host: a leaf that the game carries out, by callbacks, by the command queue or by a script's
 * stand-in. A run stays with the way in which it started. */
#include "acts/acts.h"
#include "core/blackboard.h"

#include <string.h>

typedef struct {
    symbol *act;
    value_list values;
    script_constant description; /* for a stand-in, which takes its arguments from there */
    wits_call call;              /* what every call has in common */
    uint32_t provider_offset;    /* where a block remembers the provider, in a wide program */
    const scope *told;           /* keys whose values are its arguments, or NULL */
} host_def;

typedef wits_value told_args[COPIED_ARGS];

/* CALLED: between its start and stop callbacks. PAUSED: stopped by a suspension, so its next tick
 * starts it as resumed. LOADED: was called when it was saved, and the load is yet to be accepted.
 */
enum { CALLED, PAUSED, LOADED, FLAG_COUNT };

static NEVER_INLINE provider *look_up_provider(const frame *f, const node *n)
{
    const host_def *def = n->def;
    provider *found = provider_find(f->world, def->act);
    if (!f->outer)
        *(provider **)(f->state + def->provider_offset) = found;
    return found;
}

static ALWAYS_INLINE provider *provider_of(const frame *f, const node *n)
{
    provider *known = *(provider **)(f->state + ((const host_def *)n->def)->provider_offset);
    return known ? known : look_up_provider(f, n);
}

static provision provision_of(const world *w, const provider *by)
{
    return by && by->how                 ? by->how
           : w->host.default_stand_in    ? PROVIDED_SCRIPT
           : w->host.commands_by_default ? PROVIDED_COMMAND
                                         : PROVIDED_NOT;
}

/* ---- Callbacks ---- */

static ALWAYS_INLINE void call_back_one(const frame *f, const provider *by, wits_act_fn *fn,
                                        lanes bit, wits_call *call)
{
    call->user = by->callbacks.user;
    call->agents = &f->block->handles[bits_lowest(bit)];
    call->agent = *call->agents;
    fn(f->world, call);
}

static ALWAYS_INLINE void call_back(const frame *f, const provider *by, wits_act_fn *fn, lanes set,
                                    wits_call *call)
{
    host_side *host = &f->world->host;
    const wits_agent *handles = f->block->handles;
    wits_agent gathered[LANE_COUNT];
    size_t count = 0;
    EACH_LANE (lane, set)
        gathered[count++] = handles[lane];
    call->user = by->callbacks.user;
    call->agent = handles[bits_lowest(set)];
    call->agents = gathered;
    call->count = count;
    host->calling = call;
    host->calling_block = f->block;
    host->calling_set = set;
    fn(f->world, call);
    host->calling = NULL;
}

static wits_call call_of(const node *n)
{
    return ((const host_def *)n->def)->call;
}

/* The same for an act that may be told keys. Such an act has one lane, and `room` gets them. */
static ALWAYS_INLINE wits_call call_for(const frame *f, const node *n, lanes set, told_args room)
{
    const scope *told = ((const host_def *)n->def)->told;
    wits_call call = call_of(n);
    for (const key *each = UNLIKELY(told) ? told->first : NULL; each; each = each->next) {
        cell from = cell_in_frame(f, each, bits_lowest(set));
        value held = cell_read(&from);
        room[call.arg_count++] = value_to_host(&held);
        call.args = room;
    }
    return call;
}

static ALWAYS_INLINE void start_calls(frame *f, const node *n, provider *by, lanes set,
                                      bool resumed)
{
    act_flags(f, n)[CALLED] |= set;
    by->runs += bits_count(set);
    if (by->callbacks.start && set) {
        told_args room;
        wits_call call = call_for(f, n, set, room);
        call.resumed = resumed;
        call_back(f, by, by->callbacks.start, set, &call);
    }
}

static ALWAYS_INLINE outcome outcome_in(wits_outcome given, lanes bit)
{
    return (outcome){given == WITS_SUCCESS ? bit : 0,
                     given != WITS_SUCCESS && given != WITS_RUNNING ? bit : 0};
}

static NEVER_INLINE outcome update_many(frame *f, const node *n, const provider *by, lanes set)
{
    static const wits_outcome all_running[LANE_COUNT];
    if (!by->callbacks.update)
        return (outcome){.success = set};
    act_stay_awake(f, set);
    wits_outcome outcomes[LANE_COUNT];
    memcpy(outcomes, all_running, sizeof outcomes);
    told_args room;
    wits_call call = call_for(f, n, set, room);
    call.outcomes = outcomes;
    call_back(f, by, by->callbacks.update, set, &call);
    outcome result = {0};
    const wits_outcome *next = outcomes;
    EACH_LANE (lane, memcmp(outcomes, all_running, sizeof outcomes) != 0 ? set : 0)
        outcome_add(&result, outcome_in(*next++, lane_bit(lane)));
    return result;
}

static ALWAYS_INLINE void stop_calls(frame *f, const node *n, lanes set, wits_reason reason)
{
    provider *by = provider_of(f, n);
    act_flags(f, n)[CALLED] &= ~set;
    by->runs -= bits_count(set);
    if (by->callbacks.stop) {
        told_args room;
        wits_call call = call_for(f, n, set, room);
        call.reason = reason;
        call_back(f, by, by->callbacks.stop, set, &call);
    }
}

/* ---- Commands and stand-ins ---- */

static wits_command record_of(wits_call call, wits_reason reason, bool resumed)
{
    return (wits_command){.name = call.name,
                          .args = call.args,
                          .arg_count = call.arg_count,
                          .reason = reason,
                          .resumed = resumed};
}

static bool start_stand_in(frame *f, const node *n, const provider *by, unsigned lane)
{
    world *w = f->world;
    script_ref keep = 0;
    script_call call;
    act_call(&call, f, n, lane, ((const host_def *)n->def)->description);
    program *chosen = w->script->stand_in(w, &call, by && by->how ? by->stand_in : 0, &keep);
    bool started = chosen && act_nest(f, n, lane, chosen, keep);
    ref_drop(w, keep);
    return started;
}

static bool start_one(frame *f, const node *n, const provider *by, unsigned lane, bool resumed)
{
    told_args room;
    switch (provision_of(f->world, by)) {
    case PROVIDED_COMMAND:
        return command_start(
            (seat){f->block, lane}, act_bits_of(f, n), n->program,
            record_of(call_for(f, n, lane_bit(lane), room), WITS_REASON_SUCCESS, resumed));
    case PROVIDED_SCRIPT:
        return start_stand_in(f, n, by, lane);
    default:
        return provider_refuse(f->world, ((const host_def *)n->def)->act->bytes, true);
    }
}

static outcome poll_one(frame *f, const node *n, unsigned lane)
{
    const command *open = command_find((seat){f->block, lane}, act_bits_of(f, n));
    const value *said = open ? &open->result : NULL;
    outcome result = act_tick_nested(f, n, lane);
    frame inner;
    if (open && open->outcome != WITS_RUNNING)
        *(open->outcome == WITS_SUCCESS ? &result.success : &result.failure) = lane_bit(lane);
    else if (outcome_ended(result) && act_nested(f, n, lane, &inner))
        said = act_note_of(&inner, inner.program->root, lane);
    if (!outcome_ended(result))
        return result;
    if (said)
        act_leave_note(f, n, lane, value_hold(f->world, *said));
    act_unnest(f, n, lane, WITS_REASON_CANCELLED);
    return result;
}

/* ---- The act ---- */

static void start(frame *f, const node *n, provider *by, lanes set, bool resumed)
{
    if (by && by->how == PROVIDED_CALLBACKS) {
        start_calls(f, n, by, set, resumed);
        return;
    }
    EACH_LANE (lane, set)
        if (!start_one(f, n, by, lane, resumed))
            act_fail(f, n, lane);
}

static NEVER_INLINE outcome tick_any(frame *f, const node *n, provider *by, lanes set, lanes fresh)
{
    lanes *flags = act_flags(f, n), paused = set & flags[PAUSED];
    if (fresh)
        start(f, n, by, fresh, false);
    if (UNLIKELY(paused)) {
        flags[PAUSED] &= ~paused;
        start(f, n, by, paused, true);
    }
    set &= ~f->block->halted;
    lanes called = set & flags[CALLED];
    outcome result = called ? update_many(f, n, by, called) : (outcome){0};
    EACH_LANE (lane, set & ~called)
        outcome_add(&result, poll_one(f, n, lane));
    return result;
}

/* Lanes that run by callbacks, and of which none has been stopped by a suspension. */
static NEVER_INLINE outcome tick_calls(frame *f, const node *n, provider *by, lanes set,
                                       lanes fresh)
{
    start_calls(f, n, by, fresh, false);
    set &= ~f->block->halted;
    return set ? update_many(f, n, by, set) : (outcome){0};
}

/* The commonest case by far, one agent with no start to call, is kept short. */
static outcome host_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    provider *by = provider_of(f, n);
    lanes *called = &act_flags(f, n)[CALLED];
    if (UNLIKELY(!by || by->how != PROVIDED_CALLBACKS || set != ((set & *called) | fresh)))
        return tick_any(f, n, by, set, fresh);
    if (!lanes_single(set) || !by->callbacks.update || (by->callbacks.start && fresh))
        return tick_calls(f, n, by, set, fresh);
    *called |= set;
    by->runs += fresh != 0;
    act_stay_awake(f, set);
    wits_outcome given = WITS_RUNNING;
    wits_call call = call_of(n);
    call.outcomes = &given;
    call_back_one(f, by, by->callbacks.update, set, &call);
    return given == WITS_RUNNING ? (outcome){0} : outcome_in(given, set);
}

static NEVER_INLINE void stop_any(frame *f, const node *n, lanes set, wits_reason reason)
{
    lanes *flags = act_flags(f, n), called = set & flags[CALLED];
    flags[PAUSED] &= ~set;
    flags[LOADED] &= ~set;
    if (called)
        stop_calls(f, n, called, reason);
    EACH_LANE (lane, set & ~called) {
        seat at = {f->block, lane};
        command *open = command_find(at, act_bits_of(f, n));
        told_args room;
        if (open)
            command_close(at, open, n->program,
                          record_of(call_for(f, n, lane_bit(lane), room), reason, false));
    }
}

static void host_stop(frame *f, const node *n, lanes set, wits_reason reason)
{
    lanes *called = &act_flags(f, n)[CALLED];
    provider *by = provider_of(f, n);
    if (!lanes_single(set) || !(set & *called) || !by->callbacks.stop ||
        ((const host_def *)n->def)->told) {
        stop_any(f, n, set, reason);
        return;
    }
    *called ^= set;
    by->runs--;
    wits_call call = call_of(n);
    call.reason = reason;
    call_back_one(f, by, by->callbacks.stop, set, &call);
}

/* A stand-in is suspended as any act is, and a command that is complete keeps its outcome. */
static void host_suspend(frame *f, const node *n, lanes set)
{
    set &= ~act_bits_of(f, n)->nested;
    EACH_LANE (lane, set) {
        const command *open = command_find((seat){f->block, lane}, act_bits_of(f, n));
        if (open && open->outcome != WITS_RUNNING)
            set &= ~lane_bit(lane);
    }
    host_stop(f, n, set, WITS_REASON_CANCELLED);
    act_flags(f, n)[PAUSED] |= set;
}

/* ---- Saving and loading ---- */

static bool host_renest(archive *a, frame *f, const node *n, unsigned lane)
{
    const provider *by = provider_of(f, n);
    return provision_of(f->world, by) != PROVIDED_SCRIPT || start_stand_in(f, n, by, lane) ||
           archive_take_fault(a);
}

/* A run that this world provides in another way than the saved one did is left as if suspended. */
static bool host_keep(archive *a, frame *f, const node *n, unsigned lane)
{
    seat at = {f->block, lane};
    const act_bits *bits = act_bits_of(f, n);
    command *open = command_keep(a, at, bits, command_find(at, bits));
    if (!a->loading || a->seamless)
        return true;
    lanes *flags = act_flags(f, n), bit = lane_bit(lane);
    bool called = flags[CALLED] & bit, paused = flags[PAUSED] & bit, nested = bits->nested & bit;
    bool sound = bits->running & ~flags[LOADED] & bit && called + paused + nested + !!open <= 1;
    flags[CALLED] &= ~bit;
    if (!archive_check(a, sound, "a host act") || paused || nested)
        return true;
    provision how = provision_of(f->world, provider_of(f, n));
    if (called && how == PROVIDED_CALLBACKS) {
        flags[LOADED] |= bit;
    } else if (!open || (open->unsent && how != PROVIDED_COMMAND)) {
        stop_any(f, n, bit, WITS_REASON_RELOADED);
        flags[PAUSED] |= bit;
        seat_wake(at);
    }
    return true;
}

static void host_reissue(frame *f, const node *n, lanes set)
{
    lanes *flags = act_flags(f, n), called = set & flags[LOADED];
    provider *by = provider_of(f, n);
    flags[LOADED] &= ~set;
    if (provision_of(f->world, by) != PROVIDED_CALLBACKS) {
        flags[PAUSED] |= called;
        act_stay_awake(f, called);
    } else if (by->callbacks.batched) {
        start_calls(f, n, by, called, true);
    } else {
        EACH_LANE (lane, called)
            start_calls(f, n, by, lane_bit(lane), true);
    }
    EACH_LANE (lane, set & ~called) {
        seat at = {f->block, lane};
        command *open = command_find(at, act_bits_of(f, n));
        told_args room;
        if (open && open->unsent)
            command_reissue(
                at, open, n->program,
                record_of(call_for(f, n, lane_bit(lane), room), WITS_REASON_SUCCESS, true));
    }
}

/* ---- The kind ---- */

static bool host_batches(const world *w, const node *n)
{
    const provider *by = provider_find(w, ((const host_def *)n->def)->act);
    return by && by->how == PROVIDED_CALLBACKS && by->callbacks.batched;
}

static bool host_prepare(node *n, fault *into)
{
    host_def *def = n->def;
    wits_value *args = arena_alloc(&n->program->arena, def->values.count * sizeof *args);
    if (!args)
        return fault_no_memory(into);
    for (uint32_t i = 0; i < def->values.count; i++)
        args[i] = value_to_host(&def->values.items[i]);
    def->call = (wits_call){
        .name = def->act->bytes, .args = args, .arg_count = def->values.count, .count = 1};
    def->provider_offset = program_reserve(n->program, sizeof(provider *));
    return true;
}

static outcome told_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    return tick_any(f, n, provider_of(f, n), set, fresh);
}

void host_acts_tell(node *n, const scope *keys)
{
    host_def *def = n->kind == &host_kind ? n->def : NULL;
    if (def && !def->values.count && !def->told) {
        def->told = keys;
        n->tick = told_tick;
    }
    for (uint32_t i = 0; i < n->child_count; i++)
        host_acts_tell(&n->children[i], keys);
}

static const act_param host_params[] = {
    ACT_PARAM(host_def, act, PARAM_SYMBOL),
    {"args", PARAM_VALUES, offsetof(host_def, values)},
    ACT_PARAM(host_def, description, PARAM_SELF),
};

const act_kind host_kind = {"host",
                            ACT_CLAIMS,
                            ACT_DEF(host_def, host_params),
                            .flag_count = FLAG_COUNT,
                            .tick = host_tick,
                            .prepare = host_prepare,
                            .stop = host_stop,
                            .suspend = host_suspend,
                            .batches = host_batches,
                            .keep = host_keep,
                            .renest = host_renest,
                            .reissue = host_reissue};
