/* planner: plans for the best goal, runs the steps, and plans again when it must. */
#include "acts/planner.h"

enum { ROUND_LIMIT = 32 }; /* steps that may end in one turn */

static const node *goal_at(const planner *p, uint32_t position)
{
    return &p->act->children[position - 1];
}

static bool is_pursued(const planner *p, const node *goal)
{
    return goal - p->act->children + 1 == p->state->goal;
}

/* The operator of the current step, if it is running. */
static const node *running_operator(const planner *p)
{
    plan_step step;
    const node *found = planner_step(p, &step) ? &p->def->operators[step.action] : NULL;
    return found && act_running(p->frame, found) & lane_bit(p->lane) ? found : NULL;
}

/* Its running step has opted out of being watched. */
static bool is_committed(const planner *p)
{
    const node *running = running_operator(p);
    return running && ((const operator_def *)running->def)->committed;
}

static void drop_plan(const planner *p)
{
    if (running_operator(p))
        act_cancel(p->frame, running_operator(p), lane_bit(p->lane));
    replace_symbol(&p->state->plan, NULL);
    p->state->at = p->state->phase = PLAN_SOUND;
}

static void drop_question(const planner *p)
{
    inquiry_release(p->frame->world, inquiry_find(p->frame->world, p->state->question));
    replace_symbol(&p->state->question, NULL);
    p->state->asking = 0;
}

/* ---- Watching the plan ---- */

static packed after_first(const planner *p, packed steps)
{
    plan_step first;
    step_read(&p->def->known, &steps, &first);
    return steps;
}

static bool reaches_goal(const planner *p, puzzle *now, packed steps)
{
    if (!rehearse(now, steps, UINT32_MAX) || !rehearsal_meets_goal(now))
        return false;
    for (plan_step step; step_read(&p->def->known, &steps, &step);)
        if (!planner_may_take(p, &step))
            return false;
    return true;
}

static void advance(const planner *p)
{
    p->state->at = (uint32_t)(after_first(p, planner_rest(p)).at - p->state->plan->bytes);
    p->state->phase = PLAN_SOUND;
}

/* A step that has succeeded is done once the rest of the plan works, or its effects show. */
static void settle(const planner *p, puzzle *now, const plan_step *step)
{
    planner_state *state = p->state;
    if (reaches_goal(p, now, after_first(p, planner_rest(p))) ||
        (state->seen != state->began && rehearse(now, (packed){0}, 0) &&
         rehearsal_shows(now, step, p->frame->world->plans.marks.items))) {
        planner_note_outcome(p, step, NULL);
        advance(p);
    }
}

static void check_plan(const planner *p, puzzle *now)
{
    plan_step step;
    if (running_operator(p) && planner_step(p, &step)) {
        if (!rehearse(now, (packed){0}, 0) || !rehearsal_allows(now, &step))
            drop_plan(p);
        else if (reaches_goal(p, now, planner_rest(p)) ||
                 reaches_goal(p, now, after_first(p, planner_rest(p))))
            p->state->phase = PLAN_SOUND;
        else
            p->state->phase = PLAN_STALE;
        return;
    }
    while (planner_step(p, &step) && reaches_goal(p, now, after_first(p, planner_rest(p))))
        advance(p);
    if (!reaches_goal(p, now, planner_rest(p)))
        drop_plan(p);
}

static void watch_plan(const planner *p, const node *goal, bool step_just_ended)
{
    planner_state *state = p->state;
    plan_step step;
    if (state->checked != state->seen && planner_step(p, &step)) {
        puzzle now;
        if (planner_open_puzzle(p, goal, &now) && state->phase == PLAN_SETTLING)
            settle(p, &now, &step);
        if (!planner_halted(p) && state->phase != PLAN_SETTLING)
            check_plan(p, &now);
        puzzle_free(&now);
        state->checked = state->seen;
    }
    bool settling = state->phase == PLAN_SETTLING;
    if (!planner_step(p, &step) || (!settling && !planner_may_take(p, &step))) {
        drop_plan(p);
    } else if (settling && !step_just_ended && time_reached(p->frame->world, state->settled_by)) {
        planner_note_outcome(p, &step, "it succeeded, but its effects did not show");
        drop_plan(p);
        planner_look(p);
    }
}

/* ---- Choosing a goal, and asking for its plan ---- */

static bool outranks(const planner *p, const node *a, const node *b)
{
    const goal_def *of_a = a->def, *of_b = b->def;
    double score_a = goal_state_of(p, a)->score, score_b = goal_state_of(p, b)->score;
    if (of_a->priority != of_b->priority)
        return of_a->priority > of_b->priority;
    return score_a != score_b ? score_a > score_b : is_pursued(p, a);
}

static bool is_open(const planner *p, const node *goal)
{
    if (is_pursued(p, goal) && is_committed(p))
        return true;
    if (!goal_is(p, goal, GOAL_WANTED) || goal_is(p, goal, GOAL_MET))
        return false;
    if (goal_is_refused(p, goal))
        act_wake_at(p->frame, p->lane, goal_state_of(p, goal)->retry_at);
    return !goal_is_refused(p, goal);
}

/* Its position; 0 if there is none. */
static uint32_t best_goal(const planner *p)
{
    const node *best = NULL;
    for (const node *goal = p->act->children; goal < p->def->operators; goal++)
        if (is_open(p, goal) && (!best || outranks(p, goal, best)))
            best = goal;
    return best ? (uint32_t)(best - p->act->children) + 1 : 0;
}

/* Waits for `next` in place of the last inquiry. */
static inquiry *await(const planner *p, inquiry *next)
{
    world *w = p->frame->world;
    inquiry_release(w, inquiry_find(w, p->state->question));
    replace_symbol(&p->state->question, next ? symbol_hold(next->question) : NULL);
    return next;
}

/* The answer for this goal, which the caller holds. NULL while it waits, and after an error. */
static symbol *consult(const planner *p, uint32_t position)
{
    world *w = p->frame->world;
    planner_state *state = p->state;
    inquiry *open = state->asking == position ? inquiry_find(w, state->question) : NULL;
    if (!open) {
        state->asking = position;
        state->asked = goal_state_of(p, goal_at(p, position))->print;
        planner_write_question(p, goal_at(p, position));
        open = await(p, inquiry_ground(w, p->act->program, &p->def->known));
    }
    if (open && open->owner)
        inquiry_restore(w, open);
    if (open && open->done && open->owner && !open->starved && planner_write_costs(p, open))
        open = await(p, inquiry_search(w, open));
    if (!open || open->starved)
        planner_no_memory(p);
    symbol *answer = open ? symbol_hold(open->answer) : NULL;
    if (answer)
        drop_question(p);
    return answer;
}

/* Takes over `answer`. */
static void back_off(const planner *p, const node *goal, symbol *answer)
{
    goal_state *state = goal_state_of(p, goal);
    bool again = state->refusal && state->refused_print == p->state->asked;
    state->refusals = !again ? 0 : state->refusals + (state->refusals < DOUBLING_LIMIT);
    state->retry_at = p->frame->world->now + p->def->back_off * (1 << state->refusals);
    state->refused_print = p->state->asked;
    replace_symbol(&state->refusal, answer);
}

/* Takes over `answer`. One that took a while may no longer fit the facts, and is then dropped. */
static void adopt(const planner *p, uint32_t position, symbol *answer)
{
    planner_state *state = p->state;
    const node *goal = goal_at(p, position), *running = running_operator(p);
    packed steps = {answer->bytes + FIRST_STEP, answer->bytes + answer->length};
    puzzle now = {0};
    bool fits = state->asked == goal_state_of(p, goal)->print ||
                (planner_open_puzzle(p, goal, &now) && reaches_goal(p, &now, steps));
    puzzle_free(&now);
    plan_step old, first;
    if (!fits || !step_read(&p->def->known, &steps, &first) || !planner_may_take(p, &first)) {
        symbol_drop(answer);
        return;
    }
    if (running && planner_step(p, &old) && step_hash(&old) != step_hash(&first))
        act_preempt(p->frame, running, lane_bit(p->lane));
    replace_symbol(&goal_state_of(p, goal)->refusal, NULL);
    replace_symbol(&state->plan, answer);
    state->goal = position;
    state->at = FIRST_STEP;
    state->phase = PLAN_SOUND;
    state->checked = state->seen;
}

/* Each goal is refused once at most, after one answer at most that came too late. False if the
 * matter is still open. */
static bool choose(const planner *p)
{
    planner_state *state = p->state;
    const node *running = running_operator(p);
    if (running && act_holding(p->frame, running, lane_bit(p->lane)))
        return false;
    for (ptrdiff_t left = p->def->operators - p->act->children + 2; left; left--) {
        uint32_t best = best_goal(p);
        if (!best || (best == state->goal && state->plan && state->phase != PLAN_STALE)) {
            drop_question(p);
            return true;
        }
        symbol *answer = planner_halted(p) ? NULL : consult(p, best);
        if (!answer)
            break;
        packed bytes = packed_symbol(answer);
        if (unpack_word(&bytes) >= ANSWER_IMPOSSIBLE)
            back_off(p, goal_at(p, best), answer);
        else
            adopt(p, best, answer);
    }
    return false;
}

/* ---- A turn ---- */

typedef enum { TURN_OVER, TURN_SUCCESS, TURN_FAILURE, TURN_GOES_ON } turn_result;

static turn_result with_nothing_to_do(const planner *p)
{
    turn_result result = TURN_FAILURE;
    for (const node *goal = p->act->children; goal < p->def->operators; goal++) {
        if (goal_is(p, goal, GOAL_WANTED) && !goal_is(p, goal, GOAL_MET))
            return TURN_FAILURE;
        result = goal_is(p, goal, GOAL_WANTED) ? TURN_SUCCESS : result;
    }
    return result;
}

/* TURN_GOES_ON: there is a plan. */
static turn_result think(const planner *p, bool step_just_ended)
{
    planner_state *state = p->state;
    const node *goal = state->goal ? goal_at(p, state->goal) : NULL;
    plan_step step;
    if (!planner_look(p))
        return TURN_OVER;
    if (goal && goal_is(p, goal, GOAL_WANTED) && !is_committed(p)) {
        if (goal_is(p, goal, GOAL_MET)) {
            if (state->phase == PLAN_SETTLING && planner_step(p, &step))
                planner_note_outcome(p, &step, NULL);
            drop_plan(p);
            return TURN_SUCCESS;
        }
        watch_plan(p, goal, step_just_ended);
    }
    bool settled = !planner_halted(p) && choose(p);
    if (planner_halted(p))
        return TURN_OVER;
    if (state->goal && !is_open(p, goal_at(p, state->goal))) {
        drop_plan(p);
        state->goal = 0;
    }
    act_stay_awake(p->frame, settled ? 0 : lane_bit(p->lane));
    return state->plan ? TURN_GOES_ON : settled ? with_nothing_to_do(p) : TURN_OVER;
}

static void note_failure(const planner *p, const plan_step *step)
{
    const value *note = act_note_of(p->frame, &p->def->operators[step->action], p->lane);
    char words[256];
    text reason = text_in(words, sizeof words);
    if (note && note->type == WITS_STRING)
        text_add(&reason, note->as.string->bytes);
    else if (note)
        value_describe(&reason, note);
    planner_note_outcome(p, step, words);
}

/* Returns whether the step has ended. */
static bool run_step(const planner *p, const plan_step *step)
{
    planner_state *state = p->state;
    if (!running_operator(p))
        state->began = state->seen;
    outcome result = act_tick(p->frame, &p->def->operators[step->action], lane_bit(p->lane));
    if (result.failure) {
        note_failure(p, step);
        drop_plan(p);
    } else if (result.success) {
        state->phase = PLAN_SETTLING;
        state->checked = 0;
        state->settled_by = p->frame->world->now + p->def->patience;
    }
    return outcome_ended(result);
}

static turn_result take_turn(const planner *p)
{
    uint64_t ran[ROUND_LIMIT];
    for (uint32_t round = 0; round < ROUND_LIMIT && !planner_halted(p); round++) {
        turn_result result = think(p, round > 0);
        plan_step step;
        if (result != TURN_GOES_ON || !planner_step(p, &step))
            return result == TURN_GOES_ON ? TURN_OVER : result;
        if (p->state->phase == PLAN_SETTLING) {
            act_wake_at(p->frame, p->lane, p->state->settled_by);
            return TURN_OVER;
        }
        ran[round] = step_hash(&step);
        uint32_t first = 0;
        while (ran[first] != ran[round])
            first++;
        if (first < round)
            break;
        if (!run_step(p, &step))
            return TURN_OVER;
    }
    act_stay_awake(p->frame, lane_bit(p->lane));
    return TURN_OVER;
}

static outcome planner_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    outcome result = {0};
    EACH_LANE (lane, set) {
        planner p = planner_at(f, n, lane);
        turn_result ended = take_turn(&p);
        result.success |= (lanes)(ended == TURN_SUCCESS) << lane;
        result.failure |= (lanes)(ended == TURN_FAILURE) << lane;
    }
    return result;
}

static void planner_stop(frame *f, const node *n, lanes set, wits_reason reason)
{
    EACH_LANE (lane, set) {
        planner p = planner_at(f, n, lane);
        planner_state *state = p.state;
        drop_question(&p);
        symbol_drop(state->plan);
        *state = (planner_state){.scene = state->scene,
                                 .setbacks = state->setbacks,
                                 .seen = state->seen,
                                 .domain = state->domain};
    }
}

static bool planner_prepare(node *n, fault *into)
{
    planner_def *def = n->def;
    if (!domain_read(&def->known, &n->program->arena, packed_symbol(def->domain), into))
        return false;
    def->facts = n->children + n->child_count - def->known.value_count;
    def->operators = def->facts - def->known.action_count;
    return true;
}

static const act_param planner_params[] = {
    ACT_PARAM(planner_def, domain, PARAM_SYMBOL),
    ACT_PARAM(planner_def, sense, PARAM_FORMULA),
    ACT_PARAM(planner_def, tries, PARAM_NUMBER),
    ACT_PARAM(planner_def, set_aside, PARAM_NUMBER),
    ACT_PARAM(planner_def, patience, PARAM_NUMBER),
    ACT_PARAM(planner_def, back_off, PARAM_NUMBER),
    ACT_PARAM(planner_def, fast, PARAM_BOOLEAN),
    ACT_PARAM(planner_def, node_limit, PARAM_NUMBER),
    ACT_PARAM(planner_def, memory_limit, PARAM_NUMBER),
};

static const state_field planner_fields[] = {
    RUN_FIELD(planner_state, plan, FIELD_SYMBOL),
    RUN_FIELD(planner_state, question, FIELD_SYMBOL),
    RUN_FIELD(planner_state, goal, FIELD_COUNT),
    RUN_FIELD(planner_state, asking, FIELD_COUNT),
    RUN_FIELD(planner_state, at, FIELD_COUNT),
    RUN_FIELD(planner_state, phase, FIELD_COUNT),
    RUN_FIELD(planner_state, checked, FIELD_NUMBER),
    RUN_FIELD(planner_state, began, FIELD_NUMBER),
    RUN_FIELD(planner_state, asked, FIELD_NUMBER),
    RUN_FIELD(planner_state, settled_by, FIELD_TIME),
    LASTING_FIELD(planner_state, scene, FIELD_SYMBOL),
    LASTING_FIELD(planner_state, setbacks, FIELD_SYMBOL),
    LASTING_FIELD(planner_state, seen, FIELD_NUMBER),
    LASTING_FIELD(planner_state, domain, FIELD_NUMBER),
};

/* The world's budget goes to those who ask first, so its agents run one at a time. */
const act_kind planner_kind = {"planner",
                               ACT_QUIET | ACT_SOLITARY | ACT_REMEMBERS,
                               ACT_DEF(planner_def, planner_params),
                               ACT_STATE(planner_state, planner_fields),
                               .tick = planner_tick,
                               .prepare = planner_prepare,
                               .stop = planner_stop,
                               .keep = planner_keep,
                               .explain = planner_explain,
                               .report = planner_report};
