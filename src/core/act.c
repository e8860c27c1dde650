/* Starts, endings, pre-emption and suspension. */
#include "core/act.h"

#include "base/hash.h"
#include "core/blackboard.h"

uint64_t act_route(const frame *f, const node *n)
{
    return hash_word(f->route, n->index);
}

void act_path(const frame *f, const node *n, text *out)
{
    if (f && f->owner) {
        act_path(f->outer, f->owner, out);
        text_add(out, "/");
    }
    node_path(n, out);
}

lanes act_deadline(frame *f, const node *n, lanes set, lanes fresh, double seconds)
{
    lanes reached = 0;
    EACH_LANE (lane, set) {
        double *deadline = act_state(f, n, lane);
        if (fresh & lane_bit(lane))
            *deadline = f->world->now + seconds;
        if (time_reached(f->world, *deadline))
            reached |= lane_bit(lane);
        else
            act_wake_at(f, lane, *deadline);
    }
    return reached;
}

bool act_find_key(const node *n, const symbol *name, const key **found, fault *into)
{
    const brain *mind = n->program->brain;
    if ((*found = scope_find(n->scope, name)) || mind->open)
        return true;
    nearest search = {name->bytes};
    scope_offer(n->scope, &search);
    return key_refuse(mind, &search, into);
}

void act_reset_keys(frame *f, const node *n, const scope *keys, lanes set)
{
    for (const key *each = keys->first; each; each = each->next) {
        EACH_LANE (lane, set & ~f->block->halted) {
            cell to = cell_in_frame(f, each, lane);
            if (!cell_reset(&to))
                act_fail(f, n, lane);
        }
    }
}

void contest_settle(contest *open, lanes set)
{
    lanes lost = open->waiting & set;
    world *w = open->frame->world;
    uint32_t traced = w->reports.trace.count;
    open->waiting &= ~lost;
    for (uint32_t i = open->parent->child_count; i-- > 0;)
        if (i != open->trying && act_running(open->frame, &open->parent->children[i]) & lost)
            act_preempt(open->frame, &open->parent->children[i], lost);
    if (HOOKED(open->frame->observed))
        trace_preempted(w, traced, &open->parent->children[open->trying]);
}

void act_claim(frame *f, lanes set)
{
    for (contest *open = f->contest; open; open = open->outer)
        if (open->waiting & set)
            contest_settle(open, set);
}

lanes act_begin(frame *f, const node *n, lanes set, lanes fresh)
{
    if (n->traits & ACT_CLAIMS && f->contest) {
        act_claim(f, fresh);
        set &= ~f->block->halted;
    }
    if (HOOKED(f->observed))
        trace_record(f, n, fresh & set, TRACE_START);
    return set;
}

outcome act_tick_observed(frame *f, const node *n, lanes set, lanes fresh)
{
    if (fresh)
        set = act_begin(f, n, set, fresh);
    if (!set)
        return (outcome){0};
    profile *timing = f->world->profile;
    uint32_t depth = timing ? profile_enter_act(timing, f, n, set) : 0;
    act_bits_of(f, n)->running |= set;
    outcome result = act_conclude(f, n, set, n->tick(f, n, set, fresh & set));
    if (timing)
        profile_leave(timing, depth);
    return result;
}

static void drop_field(world *w, const state_field *field, char *state)
{
    if (field->type == FIELD_SYMBOL) {
        symbol_drop(*(symbol **)(state + field->offset));
        *(symbol **)(state + field->offset) = NULL;
    } else if (field->type == FIELD_VALUE) {
        value_drop(w, (value *)(state + field->offset));
    } else if (field->type >= FIELD_REF && *(script_ref *)(state + field->offset)) {
        ref_drop(w, *(script_ref *)(state + field->offset));
        *(script_ref *)(state + field->offset) = 0;
    }
}

/* Returns the lanes that the service refuses. */
static lanes tell_reservations(const frame *f, const node *n, lanes set, owner_change how)
{
    const service *keeper = &f->world->services[SERVICE_RESERVATIONS];
    lanes refused = 0;
    EACH_LANE (lane, keeper->kind ? set & act_bits_of(f, n)->keeping : 0)
        if (!keeper->kind->owner_changes(f->world, keeper->state, (seat){f->block, lane},
                                         act_route(f, n), how))
            refused |= lane_bit(lane);
    return refused;
}

static NEVER_INLINE void tidy_up(frame *f, const node *n, lanes set, wits_reason reason)
{
    const act_kind *kind = n->kind;
    tell_reservations(f, n, set, OWNER_ENDS);
    act_bits_of(f, n)->keeping &= ~set;
    for (size_t i = 0; i < kind->field_count; i++)
        if (kind->fields[i].type >= FIELD_SYMBOL && !kind->fields[i].lasting)
            EACH_LANE (lane, set)
                drop_field(f->world, &kind->fields[i], act_state(f, n, lane));
    if (HOOKED(f->observed))
        trace_record(f, n, set, (trace_step)reason);
}

/* The run is over, and its bits say so. */
static ALWAYS_INLINE void stop(frame *f, const node *n, lanes set, wits_reason reason)
{
    if (n->kind->stop)
        n->kind->stop(f, n, set, reason);
    if (n->kind->field_count || HOOKED(f->observed) || act_bits_of(f, n)->keeping & set)
        tidy_up(f, n, set, reason);
}

static void end_act(frame *f, const node *n, lanes set, wits_reason reason, bool preempted);

static void end_children(frame *f, const node *n, lanes set, wits_reason reason, bool preempted)
{
    EACH_LANE (lane, set & act_bits_of(f, n)->nested) {
        frame inner;
        if (!(n->traits & ACT_KEEPS_NESTED))
            act_unnest(f, n, lane, reason);
        else if (act_nested(f, n, lane, &inner))
            end_act(&inner, inner.program->root, lane_bit(lane), reason, preempted);
    }
    for (uint32_t i = n->child_count; i-- > 0;)
        if (act_running(f, &n->children[i]) & set)
            end_act(f, &n->children[i], set, reason, preempted);
}

static void end_act(frame *f, const node *n, lanes set, wits_reason reason, bool preempted)
{
    act_bits *bits = act_bits_of(f, n);
    set &= bits->running;
    if (!set)
        return;
    bool suspends = preempted && n->kind->preempt;
    if (suspends)
        n->kind->preempt(f, n, set);
    else if (n->child_count || bits->nested)
        end_children(f, n, set, reason, preempted);
    bits->running &= ~set;
    bits->succeeded &= ~set;
    bits->failed &= ~set;
    bits->noted &= ~set;
    if (n->needs_stop || HOOKED(f->observed) || bits->keeping & set)
        stop(f, n, set, reason);
}

void act_end(frame *f, const node *n, lanes set, wits_reason reason)
{
    end_act(f, n, set, reason, false);
}

void act_abandon(frame *f, const node *n, lanes set, wits_reason reason)
{
    act_bits *bits = act_bits_of(f, n);
    end_children(f, n, set, reason, false);
    tell_reservations(f, n, set, OWNER_ENDS);
    bits->running &= ~set;
    bits->succeeded &= ~set;
    bits->failed &= ~set;
    if (HOOKED(f->observed))
        trace_record(f, n, set, (trace_step)reason);
}

void act_preempt(frame *f, const node *n, lanes set)
{
    end_act(f, n, set & ~f->block->halted, WITS_REASON_CANCELLED, true);
}

outcome act_finish(frame *f, const node *n, lanes set, outcome result)
{
    block *home = f->block;
    act_bits *bits = act_bits_of(f, n);
    lanes erred = home->erred & set, noted = f->noted & set;
    f->noted &= ~set;
    home->erred &= ~erred;
    home->halted = home->erred | home->leaving;

    /* A parent whose agent is leaving stays as it is, and ends for that reason. */
    lanes staying = n->child_count || bits->nested & set ? home->leaving & ~erred : 0;
    result.success &= ~(erred | staying);
    result.failure = (result.failure & ~staying) | erred;
    if (erred)
        end_children(f, n, erred, WITS_REASON_CANCELLED, false);

    lanes ended = outcome_ended(result);
    bits->running &= ~ended;
    bits->succeeded = (bits->succeeded & ~ended) | result.success;
    bits->failed = (bits->failed & ~ended) | result.failure;
    bits->noted = lanes_merge(bits->noted, ended, noted);
    if (result.success)
        stop(f, n, result.success, WITS_REASON_SUCCESS);
    if (result.failure & ~erred)
        stop(f, n, result.failure & ~erred, WITS_REASON_FAILURE);
    if (erred)
        stop(f, n, erred, WITS_REASON_ERROR);
    return result;
}

lanes act_holding(frame *f, const node *n, lanes set)
{
    const act_bits *bits = act_bits_of(f, n);
    set &= f->block->holders & bits->running;
    if (!set)
        return 0;
    lanes holding = n->kind->holds ? n->kind->holds(f, n, set) : 0;
    for (uint32_t i = 0; i < n->child_count; i++)
        holding |= act_holding(f, &n->children[i], set);
    frame inner;
    EACH_LANE (lane, set & bits->nested)
        if (act_nested(f, n, lane, &inner))
            holding |= act_holding(&inner, inner.program->root, lane_bit(lane));
    return holding;
}

void act_suspend(frame *f, const node *n, lanes set)
{
    set &= act_running(f, n);
    if (!set)
        return;
    frame inner;
    EACH_LANE (lane, set & act_bits_of(f, n)->nested)
        if (act_nested(f, n, lane, &inner))
            act_suspend(&inner, inner.program->root, lane_bit(lane));
    for (uint32_t i = n->child_count; i-- > 0;)
        act_suspend(f, &n->children[i], set);
    if (n->kind->suspend)
        n->kind->suspend(f, n, set);
    tell_reservations(f, n, set, OWNER_SUSPENDED);
    if (HOOKED(f->observed))
        trace_record(f, n, set, TRACE_SUSPEND);
}

lanes act_reclaim(frame *f, const node *n, lanes set)
{
    set &= act_running(f, n);
    if (!set || !service_state(f->world, SERVICE_RESERVATIONS))
        return 0;
    lanes lost = tell_reservations(f, n, set, OWNER_RESUMES);
    for (uint32_t i = 0; i < n->child_count; i++)
        lost |= act_reclaim(f, &n->children[i], set & ~lost);
    frame inner;
    EACH_LANE (lane, set & ~lost & act_bits_of(f, n)->nested)
        if (act_nested(f, n, lane, &inner))
            lost |= act_reclaim(&inner, inner.program->root, lane_bit(lane));
    return lost;
}

void act_resume(frame *f, const node *n, lanes set, double seconds)
{
    set &= act_running(f, n);
    if (!set)
        return;
    const act_kind *kind = n->kind;
    for (size_t i = 0; i < kind->field_count; i++)
        if (kind->fields[i].type == FIELD_TIME && !kind->fields[i].lasting)
            EACH_LANE (lane, set)
                *(double *)((char *)act_state(f, n, lane) + kind->fields[i].offset) += seconds;
    if (HOOKED(f->observed))
        trace_record(f, n, set, TRACE_RESUME);
    if (kind->resume)
        kind->resume(f, n, set, seconds);
    for (uint32_t i = 0; i < n->child_count; i++)
        act_resume(f, &n->children[i], set, seconds);
    frame inner;
    EACH_LANE (lane, set & act_bits_of(f, n)->nested)
        if (act_nested(f, n, lane, &inner))
            act_resume(&inner, inner.program->root, lane_bit(lane), seconds);
}

static value *find_note(const frame *f, const node *n, unsigned lane)
{
    const agent_extras *extras = seat_extras((seat){f->block, lane});
    return extras ? map_get(&extras->notes, map_address(act_bits_of(f, n))) : NULL;
}

/* It is nil. NULL when out of memory. */
static value *add_note(const frame *f, const node *n, unsigned lane)
{
    agent_extras *extras = seat_make_extras((seat){f->block, lane});
    return extras ? map_add(f->world->mem, &extras->notes, map_address(act_bits_of(f, n)),
                            sizeof(value))
                  : NULL;
}

void act_leave_note(frame *f, const node *n, unsigned lane, value said)
{
    if (said.type == WITS_NIL)
        return;
    value *note = find_note(f, n, lane);
    if (!note && !(note = add_note(f, n, lane))) {
        value_drop(f->world, &said);
        return;
    }
    value_drop(f->world, note);
    *note = said;
    f->noted |= lane_bit(lane);
}

const value *act_note_of(const frame *f, const node *n, unsigned lane)
{
    const act_bits *bits = act_bits_of(f, n);
    return bits->noted & ~bits->running & lane_bit(lane) ? find_note(f, n, lane) : NULL;
}

void act_err(frame *f, const node *n, unsigned lane, const char *message)
{
    while (n->traits & ACT_PART)
        n = n->parent;
    symbol *said = runtime_symbol(f->world->shared, message);
    if (said)
        act_leave_note(f, n, lane, value_string(said));
    f->block->erred |= lane_bit(lane);
    f->block->halted |= lane_bit(lane);
    f->stirred |= lane_bit(lane);
}

bool act_fail(frame *f, const node *n, unsigned lane)
{
    report_fault((seat){f->block, lane}, f, n);
    act_err(f, n, lane, text_string(&f->world->problem));
    return false;
}

bool act_no_memory(frame *f, const node *n, unsigned lane)
{
    fault_no_memory(&f->world->fault);
    return act_fail(f, n, lane);
}

void act_script_failed(const script_call *call)
{
    report_problem(call->self, call->frame, call->node);
    act_err(call->frame, call->node, call->self.lane, text_string(&call->frame->world->problem));
}

void act_run_hook(const script_call *call)
{
    world *w = call->self.block->world;
    if (call->function && w->script->call(w, call) == SCRIPT_ERROR)
        report_problem(call->self, call->frame, call->node);
}

static void forget(frame *f, const node *n, unsigned lane, wits_reason reason)
{
    for (uint32_t i = n->child_count; i-- > 0;)
        forget(f, &n->children[i], lane, reason);
    if (n->kind->forget)
        n->kind->forget(f, n, lane_bit(lane), reason);
}

void act_wipe_state(frame *f, const node *n, unsigned lane)
{
    for (size_t i = 0; i < n->kind->field_count; i++)
        drop_field(f->world, &n->kind->fields[i], act_state(f, n, lane));
    memset(act_state(f, n, lane), 0, n->kind->state_size);
    for (uint32_t i = 0; i < n->flag_count; i++)
        act_flags(f, n)[i] &= ~lane_bit(lane);
}

static void wipe(frame *f, const node *n, unsigned lane)
{
    for (uint32_t i = 0; i < n->child_count; i++)
        wipe(f, &n->children[i], lane);
    act_wipe_nested(f, n, lane);
    value *note = find_note(f, n, lane);
    if (note) {
        map_remove(&seat_extras((seat){f->block, lane})->notes, map_address(act_bits_of(f, n)));
        value_drop(f->world, note);
        memory_free(f->world->mem, note, sizeof *note);
    }
    act_wipe_state(f, n, lane);
    act_bits *bits = act_bits_of(f, n);
    bits->running &= ~lane_bit(lane);
    bits->succeeded &= ~lane_bit(lane);
    bits->failed &= ~lane_bit(lane);
    bits->noted &= ~lane_bit(lane);
    bits->keeping &= ~lane_bit(lane);
}

void act_leave(frame *f, const node *n, unsigned lane, wits_reason reason)
{
    act_end(f, n, lane_bit(lane), reason);
    if (f->program->traits & ACT_REMEMBERS)
        forget(f, n, lane, reason);
}

void program_wipe(frame *f, unsigned lane)
{
    if (f->program->root)
        wipe(f, f->program->root, lane);
}

void program_leave(frame *f, unsigned lane, wits_reason reason)
{
    if (f->program->root)
        act_leave(f, f->program->root, lane, reason);
    program_wipe(f, lane);
}
