/* The life cycle of acts, as a kind of act uses it.
 *
 * Sleep: an agent gets another turn only if something asks for one. An act that stays running calls
 * act_stay_awake or act_wake_at, or relies on a child to. A tested key that changes, an event and a
 * finished command wake the agent by themselves. */
#ifndef WITS_CORE_ACT_H
#define WITS_CORE_ACT_H

#include "core/world.h"

#include <float.h>

/* How one act stands, for each lane. */
typedef struct {
    lanes running;
    lanes succeeded, failed; /* its last ending; neither if it was cancelled */
    lanes noted;             /* that ending left a note */
    lanes nested;            /* has an instance of an act chosen at run time */
    lanes keeping;           /* has fields to drop or reservations, whatever its `needs_stop` */
} act_bits;

/* A reactive parent is trying an earlier child, while a later one runs for `waiting`. */
typedef struct contest {
    frame *frame;
    const node *parent;
    uint32_t trying;
    lanes waiting;
    struct contest *outer;
} contest;

/* The state of one program, as it is being worked on. */
struct frame {
    world *world;
    block *block;
    char *state;
    contest *contest;
    lanes stirred; /* something has happened in this turn that another turn would not repeat */
    lanes noted;   /* the act that is being ticked has left a note */
    bool observed; /* acts are traced, counted or timed */
    const program *program;

    /* For a nested act: */
    frame *outer;
    const node *owner;
    uint32_t depth;
    uint64_t route; /* a hash of the positions that lead here */
};

static inline frame frame_of(block *home)
{
    world *w = home->world;
    bool observed =
        HOOKED(w->reports.tracing || w->shared->covering || home->watched || w->profile);
    return (frame){w, home, home->state, .observed = observed, .program = home->brain->program};
}

static inline act_bits *act_bits_of(const frame *f, const node *n)
{
    return (act_bits *)(f->state + n->bits_offset);
}

static inline lanes act_running(const frame *f, const node *n)
{
    return act_bits_of(f, n)->running;
}

/* Whether the agent's acts may do no more in this turn: it has had an error, or is leaving. */
static inline bool act_halted(const frame *f, unsigned lane)
{
    return f->block->halted & lane_bit(lane);
}

static inline void *act_state(const frame *f, const node *n, unsigned lane)
{
    return f->state + n->state_offset + (size_t)lane * n->state_stride;
}

static inline lanes *act_flags(const frame *f, const node *n)
{
    return (lanes *)(f->state + n->flag_offset);
}

static inline lanes outcome_ended(outcome of)
{
    return of.success | of.failure;
}

static inline void outcome_add(outcome *to, outcome more)
{
    to->success |= more.success;
    to->failure |= more.failure;
}

/* Identifies an act of an agent by its position alone. */
uint64_t act_route(const frame *f, const node *n);

/* As node_path, through the acts that this one is nested in. `f` may be NULL. */
void act_path(const frame *f, const node *n, text *out);

/* For `prepare`: the key of this name that the act sees; NULL for an undeclared key of an open
 * brain. False, with a fault, if there is none. */
bool act_find_key(const node *n, const symbol *name, const key **found, fault *into);

/* Gives keys their defaults, for the act that is being ticked. */
void act_reset_keys(frame *f, const node *n, const scope *keys, lanes set);

/* ---- Sleep ---- */

static inline void act_stay_awake(frame *f, lanes set)
{
    f->block->awake |= set;
}

static inline void act_wake_at(const frame *f, unsigned lane, double time)
{
    block *home = f->block;
    if (time > DBL_MAX)
        return;
    if (!(home->timed & lane_bit(lane)) || time < home->wake_at[lane])
        home->wake_at[lane] = time;
    home->timed |= lane_bit(lane);
    if (time < home->next_wake)
        home->next_wake = time;
}

/* Of `set`, the lanes whose deadline, the first field of the state, has come. The others are
 * woken then. For `fresh` lanes it is first set to `seconds` from now. */
lanes act_deadline(frame *f, const node *n, lanes set, lanes fresh, double seconds);

/* ---- Ticking ---- */

/* The slower parts of act_tick. */
lanes act_begin(frame *f, const node *n, lanes set, lanes fresh);
outcome act_tick_observed(frame *f, const node *n, lanes set, lanes fresh);
outcome act_finish(frame *f, const node *n, lanes set, outcome result);

/* Starts a part without ticking it. Its parent ends it, with act_conclude or as any child. */
static inline void act_start(frame *f, const node *n, lanes set)
{
    act_bits_of(f, n)->running |= set;
    if (HOOKED(f->observed))
        trace_record(f, n, set, TRACE_START);
}

/* Records how a tick of the act has gone. */
static ALWAYS_INLINE outcome act_conclude(frame *f, const node *n, lanes set, outcome result)
{
    act_bits *bits = act_bits_of(f, n);
    lanes ended = outcome_ended(result);
    lanes stopping = -(lanes)(n->needs_stop | HOOKED(f->observed)) | bits->keeping;
    if (UNLIKELY(((f->block->halted | f->noted) & set) | (ended & stopping)))
        return act_finish(f, n, set, result);
    bits->running &= ~ended;
    bits->succeeded = (bits->succeeded & ~ended) | result.success;
    bits->failed = (bits->failed & ~ended) | result.failure;
    bits->noted &= ~ended;
    return result;
}

/* Starts the act, or goes on with it. Halted lanes are left as they are, and count as running. */
static ALWAYS_INLINE outcome act_tick(frame *f, const node *n, lanes set)
{
    act_bits *bits = act_bits_of(f, n);
    set &= ~f->block->halted;
    lanes fresh = set & ~bits->running;
    f->stirred |= n->traits & ACT_QUIET ? 0 : fresh;
    if (HOOKED(f->observed))
        return act_tick_observed(f, n, set, fresh);
    if (n->traits & ACT_CLAIMS && f->contest && fresh)
        set = act_begin(f, n, set, fresh);
    if (UNLIKELY(!set))
        return (outcome){0};
    bits->running |= set;
    return act_conclude(f, n, set, n->tick(f, n, set, fresh & set));
}

/* Ticks an act that will start again on the next turn if it ends in this one. The agent may sleep
 * only if that would go just the same way. */
static ALWAYS_INLINE outcome act_tick_repeatedly(frame *f, const node *n, lanes set)
{
    lanes was_running = act_running(f, n);
    outcome result = act_tick(f, n, set);
    act_stay_awake(f, outcome_ended(result) & (was_running | f->stirred));
    return result;
}

/* ---- Ending ---- */

/* Ends a running act and what runs under it, children first and last to first. */
void act_end(frame *f, const node *n, lanes set, wits_reason reason);

/* The same for one whose state is lost, so that it has no `stop`. */
void act_abandon(frame *f, const node *n, lanes set, wits_reason reason);

/* A parent's act_end of its child. It leaves alone an agent that is about to despawn. */
static inline void act_cancel(frame *f, const node *n, lanes set)
{
    set &= act_running(f, n) & ~f->block->leaving;
    if (set)
        act_end(f, n, set, WITS_REASON_CANCELLED);
}

/* The same because the parent turns to another child, so resumable acts are suspended. */
void act_preempt(frame *f, const node *n, lanes set);

/* The lanes in which the act, or one under it, holds off pre-emption. */
lanes act_holding(frame *f, const node *n, lanes set);

/* The child being tried has won these lanes: the one that ran there is pre-empted. */
void contest_settle(contest *open, lanes set);

/* Carries out the pre-emptions that wait for these lanes to start something. */
void act_claim(frame *f, lanes set);

/* Suspends a running act and those under it, and lets them go on `seconds` later. */
void act_suspend(frame *f, const node *n, lanes set);
void act_resume(frame *f, const node *n, lanes set, double seconds);

/* Before resuming: gives a suspended act, and those under it, their reservations back. Returns the
 * lanes in which one has been lost; the act must then be cancelled. */
lanes act_reclaim(frame *f, const node *n, lanes set);

/* Ends everything of one agent in this frame, what is suspended too, and zeroes its state. */
void program_leave(frame *f, unsigned lane, wits_reason reason);

/* Only the ending, of one act and those under it. */
void act_leave(frame *f, const node *n, unsigned lane, wits_reason reason);

/* Zeroes one act's fields and flags. */
void act_wipe_state(frame *f, const node *n, unsigned lane);

/* Only the zeroing. */
void program_wipe(frame *f, unsigned lane);

/* ---- Errors, notes and scripts ---- */

/* Reports the world's fault. The act that is being ticked ends with an error, whatever it returns,
 * and ticks no more children. Returns false. */
bool act_fail(frame *f, const node *n, unsigned lane);

/* The same for a lack of memory. */
bool act_no_memory(frame *f, const node *n, unsigned lane);

/* The same for an error that has been reported. */
void act_err(frame *f, const node *n, unsigned lane, const char *message);

/* Leaves a note on the ending that this tick brings. Takes over `said`. */
void act_leave_note(frame *f, const node *n, unsigned lane, value said);

/* The note on the act's last ending, or NULL. */
const value *act_note_of(const frame *f, const node *n, unsigned lane);

/* Field by field, as compilers clear a struct of this size slowly. */
static ALWAYS_INLINE void act_call(script_call *call, frame *f, const node *n, unsigned lane,
                                   script_constant function)
{
    call->self = (seat){f->block, lane};
    call->frame = f;
    call->node = n;
    call->function = function;
    call->wish = WANT_NOTHING;
    call->args = (script_args){0};
    call->values = (value_list){0};
    call->reason = NULL;
    call->memory = NULL;
    call->coroutine = NULL;
    call->began = 0;
    call->result = NULL;
}

/* After a script error in the act that is being ticked: as act_fail. */
void act_script_failed(const script_call *call);

/* Runs a script for the act that is being ticked. */
static inline script_status act_run_script(const script_call *call)
{
    world *w = call->frame->world;
    script_status status = w->script->call(w, call);
    if (UNLIKELY(status == SCRIPT_ERROR))
        act_script_failed(call);
    return status;
}

/* Runs a script whose error is only reported. A call of no function does nothing. */
void act_run_hook(const script_call *call);

/* ---- Nested acts: those chosen at run time ---- */

typedef struct instance {
    program *program;
    script_ref keep;
    struct instance *next; /* among the parked, or the spare */
    lanes state[];
} instance;

/* Whether `chosen` can run in this world under an act at that depth. A fault if not. */
bool act_can_nest(world *w, uint32_t depth, const program *chosen);

/* Gives the act an instance of `chosen`, which then holds `keep`. A fault on failure. */
bool act_nest(frame *f, const node *n, unsigned lane, program *chosen, script_ref keep);

/* The frame of the act's instance. Its root is `inner->program->root`. False if there is none. */
bool act_nested(frame *f, const node *n, unsigned lane, frame *inner);
outcome act_tick_nested(frame *f, const node *n, unsigned lane);

/* Ends what is left in the instance, if there is one, and lets go of it. */
void act_unnest(frame *f, const node *n, unsigned lane, wits_reason reason);

/* Lets go of it with no act told. */
void act_wipe_nested(frame *f, const node *n, unsigned lane);
void instances_drop_parked(seat at);

/* A parked instance as a save holds it: see keepsakes.c. */
typedef struct {
    value held;
    bool is_time;
} keepsake_item;

typedef struct keepsake {
    uint64_t print; /* of its program */
    ARRAY(keepsake_item) state;
} keepsake;

void keepsakes_keep(archive *a, seat at);

/* Gives a new instance what the agent remembers of its program, if anything. */
void keepsakes_recall(seat at, instance *fresh);
void keepsakes_drop(seat at);

void instances_free_spare(program *of);

#endif
