/* What a planner says to why(), and to an inspector. */
#include "acts/planner.h"
#include "core/details.h"

/* "the plan for kill costs 4: [load (cost 1)], shoot (cost 3)"; brackets mark the current step. */
static void say_plan(const planner *p, const node *goal, text *out)
{
    packed steps = packed_symbol(p->state->plan);
    bool cheapest = unpack_word(&steps) == ANSWER_CHEAPEST;
    double total = 0;
    plan_step step;
    for (packed summed = steps; step_read(&p->def->known, &summed, &step);)
        total += step.cost;
    text_format(out, "the plan for %s costs %s%s: ", node_label(goal), number_text(total, 6).bytes,
                cheapest ? "" : ", and may not be the cheapest");
    for (const char *at = steps.at; step_read(&p->def->known, &steps, &step); at = steps.at) {
        bool current = at == planner_rest(p).at;
        text_add(out, current ? "[" : "");
        step_say(out, &p->def->known, &step);
        text_format(out, " (cost %s)%s%s", number_text(step.cost, 6).bytes, current ? "]" : "",
                    packed_left(&steps) ? ", " : "");
    }
    if (p->state->phase != PLAN_SOUND)
        text_add(out, p->state->phase == PLAN_STALE ? ", but it no longer reaches the goal"
                                                    : ", and waits for that step's effects");
}

/* A goal that is only outranked has nothing to say. */
static void explain_goal(explainer *x, const planner *p, const node *goal)
{
    const goal_def *def = goal->def;
    const goal_state *state = goal_state_of(p, goal);
    uint32_t position = (uint32_t)(goal - p->act->children) + 1;
    const char *name = node_label(goal);
    if (position == p->state->goal && p->state->plan) {
        say_plan(p, goal, explain_begin(x, p->frame, goal));
    } else if (!goal_is(p, goal, GOAL_WANTED)) {
        text_format(explain_begin(x, p->frame, goal), "%s is not wanted", name);
        if (def->when.act && !(*formula_held(p->frame, &def->when) & lane_bit(p->lane))) {
            text_add(&x->words, " as ");
            explain_condition(x, p->frame, &def->when, p->lane);
        }
    } else if (goal_is(p, goal, GOAL_MET)) {
        text_format(explain_begin(x, p->frame, goal), "%s is met", name);
    } else if (state->refusal && state->refused_print == state->print) {
        packed words = packed_symbol(state->refusal);
        unpack_word(&words);
        text_format(explain_begin(x, p->frame, goal), "%s has no plan: %s", name, words.at);
    }
    if (position == p->state->asking)
        text_format(explain_begin(x, p->frame, goal), "%s waits for a search", name);
}

/* A step that has sat out its time has nothing to say until it fails again. */
static void explain_setback(explainer *x, const planner *p, const setback *of)
{
    bool aside = setback_is_aside(p, of);
    if (!aside && of->failures >= p->def->tries)
        return;
    text *out = explain_begin(x, p->frame, &p->def->operators[of->step.action]);
    step_say(out, &p->def->known, &of->step);
    if (aside) {
        text_add(out, " is set aside for ");
        explain_time_left(out, p->frame->world, of->until);
    } else {
        text_format(out, " failed on try %lu of %s", (unsigned long)of->failures,
                    number_text(p->def->tries, 6).bytes);
    }
    text_format(out, "%s%s", *of->reason ? ": " : "", of->reason);
}

void planner_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    planner p = planner_at(f, n, lane);
    for (const node *goal = n->children; goal < p.def->operators; goal++)
        explain_goal(x, &p, goal);
    packed list = packed_symbol(p.state->setbacks);
    for (setback each; setback_read(&p, &list, &each);)
        explain_setback(x, &p, &each);
    for (const node *each = p.def->operators; each < p.def->facts; each++)
        if (act_running(f, each) & lane_bit(lane))
            explain_act(x, f, each, lane);
}

/* `goal` and each step's `act` are positions among its children; `current` is one among the steps.
 */
void planner_report(details *d, frame *f, const node *n, unsigned lane)
{
    planner p = planner_at(f, n, lane);
    if (!(act_running(f, n) & lane_bit(lane)) || !p.state->plan)
        return;
    packed steps = packed_symbol(p.state->plan);
    uint32_t done = 0;
    plan_step step;
    unpack_word(&steps);
    detail_number(d, "goal", (double)p.state->goal - 1);
    d->open(d, "steps", true);
    while (step_read(&p.def->known, &steps, &step)) {
        done += steps.at <= planner_rest(&p).at;
        d->open(d, NULL, false);
        step_say(&d->words, &p.def->known, &step);
        detail_words(d, "text");
        detail_number(d, "cost", step.cost);
        detail_number(d, "act", (double)(&p.def->operators[step.action] - n->children));
        d->close(d, false);
    }
    d->close(d, true);
    detail_number(d, "current", done);
    detail_flag(d, "stale", p.state->phase == PLAN_STALE);
    detail_flag(d, "settling", p.state->phase == PLAN_SETTLING);
}
