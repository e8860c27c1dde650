/* htn: plans by decomposing tasks, and runs the plan's steps. What is left of the plan is made anew
 * after each step, from the keys as they then are. */
#include "acts/htn.h"

#include "core/trial.h"

/* ---- A plan is kept as the bytes of a symbol, which agents with the same plan share ---- */

enum { ENTRY_BYTES = 12 };

static symbol *pack(world *w, const htn_plan *plan)
{
    text bytes = {w->mem};
    for (const htn_entry *each = plan->items; each < array_end(plan); each++) {
        uint32_t words[] = {each->task, each->depth, each->method};
        unsigned char entry[ENTRY_BYTES];
        for (unsigned i = 0; i < ENTRY_BYTES; i++)
            entry[i] = (unsigned char)(words[i / 4] >> i % 4 * 8);
        text_add_bytes(&bytes, (const char *)entry, sizeof entry);
    }
    symbol *made = bytes.cut ? NULL : symbol_make(&w->shared->symbols, bytes.bytes, bytes.length);
    text_free(&bytes);
    return made;
}

static htn_entry entry_at(const symbol *packed, size_t place)
{
    uint32_t words[3] = {0};
    for (unsigned i = 0; i < ENTRY_BYTES; i++)
        words[i / 4] |= (uint32_t)(unsigned char)packed->bytes[place * ENTRY_BYTES + i]
                        << i % 4 * 8;
    return (htn_entry){words[0], words[1], words[2]};
}

bool htn_unpack(memory *mem, const symbol *packed, htn_plan *plan)
{
    size_t count = packed->length / ENTRY_BYTES;
    if (!array_reserve(mem, plan, count))
        return false;
    for (plan->count = 0; plan->count < count; plan->count++)
        plan->items[plan->count] = entry_at(packed, plan->count);
    return true;
}

uint32_t htn_first_step(const htn_def *def, const symbol *plan)
{
    uint32_t place = 0;
    while (place < plan->length / ENTRY_BYTES && def->tasks[entry_at(plan, place).task].methods)
        place++;
    return place;
}

/* ---- Planning, for one agent ---- */

typedef struct {
    frame *frame;
    const node *act;
    unsigned lane;
    htn_state *state;
    htn_plan plan, candidate; /* `plan` is empty until it is needed */
    trial copy;
} planner;

static bool halted(const planner *p)
{
    return act_halted(p->frame, p->lane);
}

static bool holds(const planner *p, const node *choice)
{
    const choice_def *def = choice->def;
    lanes bit = lane_bit(p->lane);
    if (halted(p) || choice_flag(p->frame, choice, STEP_SET_ASIDE, p->lane))
        return false;
    lanes held = def->when.act ? formula_test(p->frame, &def->when, bit) : bit;
    lanes *refused = &act_flags(p->frame, choice)[CHOICE_REFUSED];
    *refused = lanes_merge(*refused, bit, ~held);
    return held;
}

static bool imagine(planner *p, const expression *assignments)
{
    if (!assignments)
        return true;
    expression_watch(assignments, p->frame, lane_bit(p->lane));
    if (assignments_try(assignments, p->frame, p->lane, &p->copy))
        return true;
    act_fail(p->frame, assignments->act, p->lane);
    return false;
}

static bool admits(void *user, uint32_t task, uint32_t method)
{
    planner *p = user;
    const node *n = &p->act->children[task];
    if (n->kind == &compound_kind)
        return holds(p, &n->children[method]);
    const choice_def *step = n->def;
    return holds(p, n) && imagine(p, step->effect) && imagine(p, step->expect);
}

static uint32_t mark(void *user)
{
    return ((planner *)user)->copy.changes.count;
}

static void undo(void *user, uint32_t kept)
{
    planner *p = user;
    trial_undo(p->frame->world, &p->copy, kept);
}

static void tried(void *user, uint32_t task, bool stuck)
{
    planner *p = user;
    lanes *refused = &act_flags(p->frame, &p->act->children[task])[CHOICE_REFUSED];
    *refused = lanes_merge(*refused, lane_bit(p->lane), stuck ? ALL_LANES : 0);
}

static bool out_of_memory(const planner *p)
{
    return act_no_memory(p->frame, p->act, p->lane);
}

static bool recall(planner *p)
{
    return p->plan.count || htn_unpack(p->frame->world->mem, p->state->plan, &p->plan) ||
           out_of_memory(p);
}

/* Drops the tasks before the first step that had nothing to do, so that those left enclose it. */
static void drop_done(const htn_def *def, htn_plan *plan)
{
    uint32_t kept = 0;
    bool stepped = false;
    for (const htn_entry *each = plan->items; each < array_end(plan); each++) {
        kept = stepped ? kept : each->depth;
        stepped |= !def->tasks[each->task].methods;
        plan->items[kept++] = *each;
    }
    plan->count = kept;
}

/* As htn_replan. If a plan is found, it takes the place of the old. */
static bool replan(planner *p, uint32_t from, uint32_t methods_below)
{
    const htn_def *def = p->act->def;
    world *w = p->frame->world;
    htn_problem problem = {
        def->tasks, (uint32_t)def->depth_limit, (uint32_t)def->node_limit, p, admits, mark, undo,
        tried};
    htn_result result = htn_replan(w->mem, &problem, &p->plan, from, methods_below, &p->candidate);
    if (halted(p))
        return false;
    if (result == HTN_FOUND)
        drop_done(def, &p->candidate);
    symbol *packed = result == HTN_FOUND ? pack(w, &p->candidate) : NULL;
    if (!packed) {
        p->state->result = result;
        return (result == HTN_FOUND || result == HTN_NO_MEMORY) && out_of_memory(p);
    }
    symbol_drop(p->state->plan);
    p->state->plan = packed;
    htn_plan old = p->plan;
    p->plan = p->candidate;
    p->candidate = old;
    return true;
}

/* The place of the task that the entry at `inner` is a subtask of. */
static uint32_t enclosing(const htn_plan *plan, uint32_t inner)
{
    uint32_t outer = inner - 1;
    while (plan->items[outer].depth >= plan->items[inner].depth)
        outer--;
    return outer;
}

/* Plans from this entry on, or failing that from each task around it, the innermost first. */
static bool mend(planner *p, uint32_t from)
{
    while (!replan(p, from, HTN_UNDECIDED)) {
        if (!p->plan.items[from].depth || halted(p))
            return false;
        from = enclosing(&p->plan, from);
    }
    return true;
}

static bool begin(planner *p)
{
    const node *n = p->act;
    for (uint32_t i = 0; i < n->child_count; i++)
        if (n->children[i].kind == &step_kind)
            act_flags(p->frame, &n->children[i])[STEP_SET_ASIDE] &= ~lane_bit(p->lane);
    htn_entry root = {(uint32_t)((const htn_def *)n->def)->root};
    p->state->result = HTN_FOUND;
    return (array_push(p->frame->world->mem, &p->plan, root) || out_of_memory(p)) && mend(p, 0);
}

/* NULL if the plan has no steps. */
static const node *step_at_hand(const planner *p)
{
    uint32_t place = htn_first_step(p->act->def, p->state->plan);
    return place < p->state->plan->length / ENTRY_BYTES
               ? &p->act->children[entry_at(p->state->plan, place).task]
               : NULL;
}

/* Looks for an earlier method of each task that is under way, the outermost first. Most often all
 * their conditions are false, and then nothing is unpacked or searched. */
static bool improve(planner *p)
{
    uint32_t step = htn_first_step(p->act->def, p->state->plan);
    for (uint32_t place = 0; place < step; place++) {
        htn_entry entry = entry_at(p->state->plan, place);
        const node *methods = p->act->children[entry.task].children;
        uint32_t method = 0;
        while (method < entry.method && !holds(p, &methods[method]))
            method++;
        if (method < entry.method && recall(p) && replan(p, place, entry.method))
            return true;
    }
    return false;
}

/* ---- Running ---- */

/* At the start of a turn. False if no plan is left. */
static bool review_plan(planner *p)
{
    frame *f = p->frame;
    lanes bit = lane_bit(p->lane);
    const node *old = step_at_hand(p);
    /* A step that had to wait for this tick is planned again, as the keys may have changed. */
    if (!(act_running(f, old) & bit)) {
        if (!recall(p) || !mend(p, htn_first_step(p->act->def, p->state->plan)))
            return false;
        old = step_at_hand(p);
    }
    if (!old)
        return true;
    if (act_holding(f, old, bit)) {
        act_stay_awake(f, bit);
    } else if (improve(p)) {
        act_stay_awake(f, bit);
        if (step_at_hand(p) != old)
            act_preempt(f, old, bit);
    }
    return true;
}

/* The step at hand has ended. False if no plan is left; `*done` then says whether all is well. */
static bool move_on(planner *p, const node *step, bool succeeded, bool *done)
{
    if (!recall(p))
        return false;
    uint32_t place = htn_first_step(p->act->def, p->state->plan);
    if (!succeeded)
        act_flags(p->frame, step)[STEP_SET_ASIDE] |= lane_bit(p->lane);
    *done = succeeded && place + 1 == p->plan.count;
    return !*done && mend(p, place + succeeded);
}

static outcome run_steps(planner *p, bool fresh)
{
    frame *f = p->frame;
    lanes bit = lane_bit(p->lane);
    bool done = false, going = fresh ? begin(p) : review_plan(p);
    while (going && !halted(p)) {
        const node *step = step_at_hand(p);
        if (!step)
            return (outcome){.success = bit};
        if (choice_flag(f, step, STEP_RAN, p->lane) || !(act_running(f, step) & bit))
            act_stay_awake(f, bit);
        if (choice_flag(f, step, STEP_RAN, p->lane))
            break;
        act_flags(f, step)[STEP_RAN] |= bit;
        outcome result = act_tick(f, step, bit);
        if (!outcome_ended(result) || halted(p))
            break;
        going = move_on(p, step, result.success, &done);
    }
    return going ? (outcome){0} : (outcome){done ? bit : 0, done ? 0 : bit};
}

static outcome htn_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    outcome result = {0};
    EACH_LANE (lane, set) {
        planner p = {f, n, lane, act_state(f, n, lane)};
        outcome_add(&result, run_steps(&p, fresh & lane_bit(lane)));
        array_free(f->world->mem, &p.plan);
        array_free(f->world->mem, &p.candidate);
    }
    for (uint32_t i = 0; i < n->child_count; i++)
        if (n->children[i].kind == &step_kind)
            act_flags(f, &n->children[i])[STEP_RAN] = 0;
    return result;
}

static outcome step_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    const choice_def *def = n->def;
    outcome result = act_tick(f, n->children, set);
    EACH_LANE (lane, def->effect ? result.success & ~f->block->halted : 0)
        if (!assignments_run(def->effect, f, lane))
            act_fail(f, n, lane);
    return result;
}

/* ---- Loading ---- */

/* Moves the entries to where their tasks and methods now are. False unless they make a plan that
 * has a step, with only the tasks that enclose it before it. */
static bool move_entries(const archive *a, const htn_def *def, htn_plan *plan)
{
    bool stepped = false;
    uint32_t deepest = 0;
    for (htn_entry *each = plan->items; each < array_end(plan); each++) {
        uint32_t saved = each->task;
        if (!archive_moved_child(a, &each->task))
            return false;
        bool is_step = !def->tasks[each->task].methods;
        bool decided = !is_step && !(stepped && each->method == HTN_UNDECIDED);
        bool placed = stepped ? each->depth - 1 < deepest : each->depth == deepest;
        if (!placed || each->depth > def->depth_limit ||
            (decided && !archive_moved_grandchild(a, saved, &each->method)))
            return false;
        deepest = each->depth + decided;
        stepped |= is_step;
    }
    return stepped;
}

static bool htn_keep(archive *a, frame *f, const node *n, unsigned lane)
{
    htn_state *state = act_state(f, n, lane);
    if (!a->loading || !state->plan)
        return state->plan || !(act_running(f, n) & lane_bit(lane));
    htn_plan plan = {0};
    bool sound = state->plan->length % ENTRY_BYTES == 0 &&
                 (htn_unpack(f->world->mem, state->plan, &plan) || archive_no_memory(a)) &&
                 move_entries(a, n->def, &plan);
    if (sound && a->edited) {
        symbol_drop(state->plan);
        sound = (state->plan = pack(f->world, &plan)) || archive_no_memory(a);
    }
    array_free(f->world->mem, &plan);
    return sound && act_running(f, n) & lane_bit(lane);
}

/* ---- The kinds ---- */

static bool describe_methods(const node *task, htn_task *described)
{
    arena *from = &task->program->arena;
    htn_method *methods = arena_alloc(from, task->child_count * sizeof *methods);
    *described = (htn_task){methods, task->child_count, ((const compound_def *)task->def)->later};
    for (uint32_t i = 0; methods && i < task->child_count; i++) {
        value_list given = ((const choice_def *)task->children[i].def)->subtasks;
        uint32_t *subtasks = arena_alloc(from, given.count * sizeof *subtasks);
        if (!subtasks)
            return false;
        for (uint32_t j = 0; j < given.count; j++)
            subtasks[j] = (uint32_t)value_to_number(&given.items[j]);
        methods[i] = (htn_method){subtasks, given.count};
    }
    return methods;
}

static bool htn_prepare(node *n, fault *into)
{
    htn_def *def = n->def;
    bool ready = (def->tasks = arena_alloc(&n->program->arena, n->child_count * sizeof(htn_task)));
    for (uint32_t i = 0; ready && i < n->child_count; i++)
        if (n->children[i].kind == &compound_kind)
            ready = describe_methods(&n->children[i], &def->tasks[i]);
    return ready || fault_no_memory(into);
}

static const act_param htn_params[] = {
    ACT_PARAM(htn_def, root, PARAM_NUMBER),
    ACT_PARAM(htn_def, depth_limit, PARAM_NUMBER),
    ACT_PARAM(htn_def, node_limit, PARAM_NUMBER),
};

static const state_field htn_fields[] = {RUN_FIELD(htn_state, plan, FIELD_SYMBOL),
                                         RUN_FIELD(htn_state, result, FIELD_COUNT)};

static const act_param compound_params[] = {ACT_PARAM(compound_def, later, PARAM_BOOLEAN)};

static const act_param choice_params[] = {
    ACT_PARAM(choice_def, when, PARAM_FORMULA),
    ACT_PARAM(choice_def, subtasks, PARAM_VALUES),
    ACT_PARAM(choice_def, effect, PARAM_ASSIGNMENTS),
    ACT_PARAM(choice_def, expect, PARAM_ASSIGNMENTS),
};

const act_kind htn_kind = {"htn",
                           ACT_QUIET,
                           ACT_DEF(htn_def, htn_params),
                           ACT_STATE(htn_state, htn_fields),
                           .tick = htn_tick,
                           .prepare = htn_prepare,
                           .keep = htn_keep,
                           .explain = htn_explain,
                           .report = htn_report};
const act_kind compound_kind = {"task", ACT_PART, ACT_DEF(compound_def, compound_params),
                                .flag_count = CHOICE_FLAG_COUNT};
const act_kind method_kind = {"method", ACT_PART, ACT_DEF(choice_def, choice_params),
                              .flag_count = CHOICE_FLAG_COUNT};
const act_kind step_kind = {"step", ACT_PART, ACT_DEF(choice_def, choice_params),
                            .flag_count = CHOICE_FLAG_COUNT, .tick = step_tick};
