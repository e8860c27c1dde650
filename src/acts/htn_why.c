/* What an HTN act says: its decomposition, and the methods that were refused. */
#include "acts/htn.h"
#include "core/details.h"

/* How many tasks, and how many steps, one answer goes into. */
enum { TOLD_LIMIT = 24 };

typedef struct {
    explainer *x;
    frame *frame;
    const node *act;
    unsigned lane;
    const node *told[TOLD_LIMIT];
    uint32_t told_count;
} teller;

static void add_method(text *out, const node *method)
{
    if (method->name)
        text_add(out, method->name->bytes);
    else
        text_format(out, "method %d", (int)(method - method->parent->children) + 1);
}

/* Whether the task is yet to be spoken of; from now on it is not. */
static bool is_new(teller *t, const node *task)
{
    for (uint32_t i = 0; i < t->told_count; i++)
        if (t->told[i] == task)
            return false;
    if (t->told_count == TOLD_LIMIT)
        return false;
    t->told[t->told_count++] = task;
    return true;
}

static bool flagged(const teller *t, const node *n, unsigned flag)
{
    return choice_flag(t->frame, n, flag, t->lane);
}

/* The first subtask that could not be done when it was last tried. NULL if there is none: what came
 * after the method then stood in the way. */
static const node *obstacle(const teller *t, const node *method)
{
    value_list subtasks = ((const choice_def *)method->def)->subtasks;
    for (uint32_t i = 0; i < subtasks.count; i++) {
        const node *task = &t->act->children[(uint32_t)value_to_number(&subtasks.items[i])];
        if (flagged(t, task, CHOICE_REFUSED) || flagged(t, task, STEP_SET_ASIDE))
            return task;
    }
    return NULL;
}

static void explain_blocked(teller *t, const node *task);

static bool is_false_now(const teller *t, const formula *when)
{
    value now;
    return when->expression && expression_value(when->expression, t->frame, t->lane, &now) &&
           !value_truth(&now);
}

/* A task under way goes by the keys as they are, any other by the planning copy. */
static void explain_refused(teller *t, const node *task, uint32_t below, bool under_way)
{
    for (const node *method = task->children; method < task->children + below; method++) {
        text *out = explain_begin(t->x, t->frame, method);
        text_format(out, "%s not by ", node_label(task));
        add_method(out, method);
        text_add(out, ": ");
        const node *blocked = obstacle(t, method);
        const formula *when = &((const choice_def *)method->def)->when;
        if (under_way && is_false_now(t, when)) {
            explain_present(t->x, t->frame, when, t->lane);
        } else if (flagged(t, method, CHOICE_REFUSED)) {
            explain_condition(t->x, t->frame, when, t->lane);
        } else if (blocked) {
            text_format(out, "%s cannot be done", node_label(blocked));
            explain_blocked(t, blocked);
        } else {
            text_add(out, "the plan cannot be finished that way");
        }
    }
}

static void explain_blocked(teller *t, const node *task)
{
    if (!is_new(t, task))
        return;
    if (task->kind == &compound_kind) {
        explain_refused(t, task, task->child_count, false);
    } else if (flagged(t, task, STEP_SET_ASIDE)) {
        explain_act(t->x, t->frame, task, t->lane);
    } else {
        text_format(explain_begin(t->x, t->frame, task), "%s: ", node_label(task));
        explain_condition(t->x, t->frame, &((const choice_def *)task->def)->when, t->lane);
    }
}

/* As in "the plan is fetch, heat, rest (later)". */
static void explain_steps(const teller *t, const htn_plan *plan, uint32_t first)
{
    text *out = explain_begin(t->x, t->frame, t->act);
    uint32_t told = 0;
    for (const htn_entry *each = plan->items + first; each < array_end(plan); each++) {
        const node *task = &t->act->children[each->task];
        bool is_step = task->kind == &step_kind;
        if ((is_step || each->method == HTN_UNDECIDED) && told++ < TOLD_LIMIT)
            text_format(out, "%s%s%s", told == 1 ? "the plan is " : ", ", node_label(task),
                        is_step ? "" : " (later)");
    }
    if (told > TOLD_LIMIT)
        text_format(out, " and %d more", (int)(told - TOLD_LIMIT));
}

/* Each task that is under way, with its method and those before it. Of a task that recurses, only
 * the innermost. */
static void explain_tasks(teller *t, const htn_plan *plan, uint32_t step)
{
    const htn_entry *around[TOLD_LIMIT];
    uint32_t count = 0, depth = step < plan->count ? plan->items[step].depth : 0;
    for (const htn_entry *each = plan->items + step; depth > 0 && each-- > plan->items;) {
        if (each->depth < depth && is_new(t, &t->act->children[each->task]))
            around[count++] = each;
        depth = each->depth < depth ? each->depth : depth;
    }
    text *out = count ? explain_begin(t->x, t->frame, t->act) : NULL;
    for (uint32_t i = count; i-- > 0;) {
        const node *task = &t->act->children[around[i]->task];
        text_format(out, "%s%s", i + 1 == count ? "it is doing " : ", ", node_label(task));
        if (task->child_count > 1) {
            text_add(out, " by ");
            add_method(out, &task->children[around[i]->method]);
        }
    }
    for (uint32_t i = count; i-- > 0;)
        explain_refused(t, &t->act->children[around[i]->task], around[i]->method, true);
}

static void explain_plan(teller *t, const symbol *packed)
{
    memory *mem = t->frame->world->mem;
    htn_plan plan = {0};
    uint32_t step = htn_first_step(t->act->def, packed);
    if (htn_unpack(mem, packed, &plan) && step < plan.count) {
        const node *at_hand = &t->act->children[plan.items[step].task];
        explain_steps(t, &plan, step);
        explain_tasks(t, &plan, step);
        if (act_running(t->frame, at_hand) & lane_bit(t->lane))
            explain_act(t->x, t->frame, at_hand, t->lane);
    }
    t->x->cut |= !plan.count;
    array_free(mem, &plan);
}

void htn_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    const htn_def *def = n->def;
    const htn_state *state = act_state(f, n, lane);
    const node *root = &n->children[(uint32_t)def->root];
    teller t = {x, f, n, lane};
    if (state->plan) {
        explain_plan(&t, state->plan);
    } else if (act_bits_of(f, n)->succeeded & lane_bit(lane)) {
        text_format(explain_begin(x, f, n), "%s is done", node_label(root));
    } else {
        text *out = explain_begin(x, f, n);
        text_format(out, "there is no plan for %s", node_label(root));
        if (state->result == HTN_TOO_DEEP)
            text_format(out, " within a depth of %d", (int)def->depth_limit);
        else if (state->result == HTN_TOO_LONG)
            text_format(out, ": the search was cut short after %d tries", (int)def->node_limit);
        explain_blocked(&t, root);
    }
}

/* The decomposition from its top. `act` and `method` are positions among children, and `current` is
 * one among the tasks. */
void htn_report(details *d, frame *f, const node *n, unsigned lane)
{
    const htn_state *state = act_state(f, n, lane);
    htn_plan plan = {0};
    if (!(act_running(f, n) & lane_bit(lane)) || !state->plan)
        return;
    d->cut |= !htn_unpack(f->world->mem, state->plan, &plan);
    detail_number(d, "current", htn_first_step(n->def, state->plan));
    d->open(d, "tasks", true);
    for (uint32_t i = 0; i < plan.count; i++) {
        const htn_entry *each = &plan.items[i];
        d->open(d, NULL, false);
        detail_number(d, "act", each->task);
        detail_number(d, "depth", each->depth);
        if (n->children[each->task].kind == &compound_kind && each->method != HTN_UNDECIDED)
            detail_number(d, "method", each->method);
        d->close(d, false);
    }
    d->close(d, true);
    array_free(f->world->mem, &plan);
}
