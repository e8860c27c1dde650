/* operator: runs a step of its planner's plan. And what the planner remembers of failed steps. */
#include "acts/planner.h"
#include "core/archive.h"

enum { SETBACK_LIMIT = 64 };

bool setback_read(const planner *p, packed *in, setback *found)
{
    if (!step_read(&p->def->known, in, &found->step))
        return false;
    found->failures = unpack_word(in);
    found->until = unpack_number(in);
    found->reason = unpack_name(in);
    return true;
}

void setback_write(text *out, const setback *of)
{
    step_write(out, &of->step);
    pack_word(out, of->failures);
    pack_number(out, of->until);
    pack_name(out, of->reason);
}

bool setback_is_aside(const planner *p, const setback *of)
{
    return of->failures >= p->def->tries && !time_reached(p->frame->world, of->until);
}

void planner_note_outcome(const planner *p, const plan_step *step, const char *reason)
{
    world *w = p->frame->world;
    setback latest = {*step, 1, w->now + p->def->set_aside, reason}, each;
    packed list = packed_symbol(p->state->setbacks);
    uint32_t left = 0;
    for (packed counted = list; setback_read(p, &counted, &each);)
        left++;
    text out = {w->mem};
    for (; setback_read(p, &list, &each); left--) {
        if (step_hash(&each.step) == step_hash(step))
            latest.failures += each.failures;
        else if (left < SETBACK_LIMIT)
            setback_write(&out, &each);
    }
    if (reason)
        setback_write(&out, &latest);
    symbol *made =
        out.length && !out.cut ? symbol_make(&w->shared->symbols, out.bytes, out.length) : NULL;
    if (made || !(out.length || out.cut))
        replace_symbol(&p->state->setbacks, made);
    else
        planner_no_memory(p);
    text_free(&out);
}

bool step_hold_arguments(world *w, const plan_step *step, value *room, value_list *list)
{
    *list = (value_list){room, 0};
    for (packed names = step->names; packed_left(&names); list->count++) {
        symbol *name = runtime_symbol(w->shared, unpack_name(&names));
        if (!name)
            return fault_no_memory(&w->fault);
        room[list->count] = value_string(name);
    }
    return true;
}

void step_drop_arguments(world *w, value *room, value_list list)
{
    for (uint32_t i = 0; i < list.count; i++)
        value_drop(w, &room[i]);
}

static bool nest_leaf(frame *f, const node *n, unsigned lane)
{
    world *w = f->world;
    planner owner = planner_at(f, n->parent, lane);
    plan_step step = {0};
    planner_step(&owner, &step);
    value arguments[PARAMETER_LIMIT];
    script_ref keep = 0;
    script_call call;
    act_call(&call, f, n, lane, ((const operator_def *)n->def)->bind);
    program *leaf = step_hold_arguments(w, &step, arguments, &call.values)
                        ? w->script->choose(w, &call, &keep)
                        : NULL;
    step_drop_arguments(w, arguments, call.values);
    bool nested = leaf && act_nest(f, n, lane, leaf, keep);
    ref_drop(w, keep);
    return nested;
}

/* The planner goes on, so the note belongs to the step. */
static void fail_step(frame *f, const node *n, unsigned lane)
{
    symbol *reason = runtime_symbol(f->world->shared, f->world->fault.message);
    act_fail(f, n, lane);
    if (reason)
        act_leave_note(f, n, lane, value_string(reason));
}

/* Its planner ticks one lane at a time. A failure's note is why the act failed. */
static outcome operator_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    const operator_def *def = n->def;
    unsigned lane = bits_lowest(set);
    if (fresh && !n->child_count && !nest_leaf(f, n, lane)) {
        fail_step(f, n, lane);
        return (outcome){0};
    }
    outcome result = n->child_count ? act_tick(f, n->children, set) : act_tick_nested(f, n, lane);
    frame inner;
    if (result.failure)
        act_leave_note(f, n, lane,
                       act_nested(f, n, lane, &inner)
                           ? act_why_failed(&inner, inner.program->root, lane)
                           : act_why_failed(f, n->children, lane));
    if (outcome_ended(result))
        act_unnest(f, n, lane, WITS_REASON_CANCELLED);
    if (result.success & ~f->block->halted && def->writes && !assignments_run(def->writes, f, lane))
        fail_step(f, n, lane);
    return result;
}

/* The leaf of a step is made again from the plan, which has been loaded by now. */
static bool operator_renest(archive *a, frame *f, const node *n, unsigned lane)
{
    planner owner = planner_at(f, n->parent, lane);
    plan_step step;
    if (n->child_count || !(act_running(f, n) & lane_bit(lane)) || !planner_fits(&owner) ||
        !planner_step(&owner, &step) || &owner.def->operators[step.action] != n)
        return false;
    return nest_leaf(f, n, lane) ||
           (f->world->fault.status == WITS_ERROR_MEMORY && archive_take_fault(a));
}

/* An edit may have given it a leaf to make in place of its child. */
static bool operator_keep(archive *a, frame *f, const node *n, unsigned lane)
{
    return n->child_count || act_bits_of(f, n)->nested & lane_bit(lane);
}

static const act_param operator_params[] = {
    ACT_PARAM(operator_def, needs, PARAM_REMARK),
    ACT_PARAM(operator_def, gives, PARAM_REMARK),
    ACT_PARAM(operator_def, cost, PARAM_FORMULA),
    ACT_PARAM(operator_def, available, PARAM_FORMULA),
    ACT_PARAM(operator_def, bind, PARAM_CONSTANT),
    ACT_PARAM(operator_def, writes, PARAM_ASSIGNMENTS),
    ACT_PARAM(operator_def, committed, PARAM_BOOLEAN),
};

/* Its effects may be written however its act has got there, so it always starts something. */
const act_kind operator_kind = {"operator",
                                ACT_PART | ACT_CLAIMS,
                                ACT_DEF(operator_def, operator_params),
                                .tick = operator_tick,
                                .keep = operator_keep,
                                .renest = operator_renest};
