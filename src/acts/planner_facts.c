/* fact and goal: what a planner reads of its agent, and the questions that it makes of that. */
#include "acts/planner.h"

#include "base/hash.h"

#include <math.h>

typedef struct {
    formula input;
    bool is_key; /* it is true or false, and is the key of its name */
} fact_def;

typedef struct {
    double value;
} fact_state;

bool planner_no_memory(const planner *p)
{
    return act_no_memory(p->frame, p->act, p->lane);
}

/* Takes over `found`. Nil gives 0. */
static double as_number(const planner *p, const node *n, const char *what, value found)
{
    double number = value_is_number(&found) ? value_to_number(&found) : 0;
    if (isnan(number) || (!value_is_number(&found) && found.type != WITS_NIL)) {
        fault_set(&p->frame->world->fault, WITS_ERROR_TYPE, "the %s is %s, not a number", what,
                  isnan(number) ? "NaN" : type_phrase(found.type));
        act_fail(p->frame, n, p->lane);
    }
    value_drop(p->frame->world, &found);
    return isnan(number) ? 0 : number;
}

static double number_from(const planner *p, const formula *of, const char *what)
{
    value found;
    formula_value(p->frame, of, p->lane, &found);
    return as_number(p, of->act, what, found);
}

/* For a function of the library's own, which gives packed bytes or nil. The caller holds them. */
static symbol *bytes_from(const planner *p, const formula *of)
{
    value found;
    formula_value(p->frame, of, p->lane, &found);
    if (found.type == WITS_STRING)
        return found.as.string;
    value_drop(p->frame->world, &found);
    return NULL;
}

static bool holds(const planner *p, const formula *of)
{
    return !of->act || formula_test(p->frame, of, lane_bit(p->lane));
}

/* ---- Looking. Each of these adds what it finds to a hash. ---- */

static uint64_t look_at_facts(const planner *p, uint64_t hash)
{
    const domain *known = &p->def->known;
    for (uint32_t i = 0; i < known->value_count && !planner_halted(p); i++) {
        const lifted_relation *relation = &known->lifted.relations[i];
        const formula *input = &((const fact_def *)p->def->facts[i].def)->input;
        double found = relation->kind == LIFTED_COUNTER ? floor(number_from(p, input, "counter"))
                                                        : holds(p, input);
        found = number_most(relation->least, number_least(found, relation->most));
        ((fact_state *)act_state(p->frame, &p->def->facts[i], p->lane))->value = found;
        hash = hash_number(hash, found);
    }
    if (p->def->sense.act && !planner_halted(p))
        replace_symbol(&p->state->scene, bytes_from(p, &p->def->sense));
    return hash_word(hash, p->state->scene ? p->state->scene->hash : 0);
}

/* A function of a step's arguments is left until there is a step. */
static bool tests_each_step(const planner *p, uint32_t action)
{
    const operator_def *def = p->def->operators[action].def;
    return def->available.function && domain_action(&p->def->known, action)->parameter_count;
}

static uint64_t look_at_actions(const planner *p, uint64_t hash)
{
    for (uint32_t i = 0; i < p->def->known.action_count && !planner_halted(p); i++) {
        const formula *available = &((const operator_def *)p->def->operators[i].def)->available;
        if (available->act && !tests_each_step(p, i))
            hash = hash_word(hash, holds(p, available));
    }
    packed list = packed_symbol(p->state->setbacks);
    for (setback each; setback_read(p, &list, &each);) {
        if (setback_is_aside(p, &each)) {
            hash = hash_word(hash, step_hash(&each.step));
            act_wake_at(p->frame, p->lane, each.until);
        }
    }
    return hash;
}

static void set_flag(const planner *p, const node *goal, unsigned flag, bool on)
{
    lanes *flags = &act_flags(p->frame, goal)[flag];
    *flags = lanes_merge(*flags, lane_bit(p->lane), -(lanes)on);
}

static uint64_t look_at_goal(const planner *p, const node *goal, uint64_t hash)
{
    const goal_def *def = goal->def;
    goal_state *state = goal_state_of(p, goal);
    bool open = !planner_halted(p) && holds(p, &def->when) && !planner_halted(p);
    replace_symbol(&state->tests, !open             ? NULL
                                  : def->choose.act ? bytes_from(p, &def->choose)
                                                    : symbol_hold(def->tests));
    set_flag(p, goal, GOAL_WANTED, state->tests);
    state->score = state->tests && def->score.act ? number_from(p, &def->score, "score") : 0;
    return hash_word(hash, state->tests ? state->tests->hash : 0);
}

static bool review_goal(const planner *p, const node *goal, uint64_t actions)
{
    const text *bytes = &p->frame->world->plans.bytes;
    puzzle now;
    bool read = planner_open_puzzle(p, goal, &now) &&
                (rehearse(&now, (packed){0}, 0) || planner_no_memory(p));
    set_flag(p, goal, GOAL_MET, read && rehearsal_meets_goal(&now));
    goal_state_of(p, goal)->print =
        print_of(hash_bytes(actions, text_string(bytes), bytes->length));
    puzzle_free(&now);
    return read;
}

bool planner_look(const planner *p)
{
    p->state->domain = print_of(p->def->known.hash);
    uint64_t hash = look_at_facts(p, 0), actions = look_at_actions(p, 0);
    for (const node *goal = p->act->children; goal < p->def->operators; goal++)
        hash = look_at_goal(p, goal, hash);
    double seen = print_of(hash_word(hash, actions));
    for (const node *goal = p->act->children; goal < p->def->operators; goal++)
        if (seen != p->state->seen && !planner_halted(p) && goal_is(p, goal, GOAL_WANTED))
            review_goal(p, goal, actions);
    p->state->seen = planner_halted(p) ? 0 : seen;
    return !planner_halted(p);
}

/* ---- Questions ---- */

static void write_scene(const planner *p, const uint32_t *matters, text *out)
{
    packed scene = packed_symbol(p->state->scene), written = scene;
    for (uint32_t left = unpack_count(&scene); left; left--) {
        unpack_word(&scene);
        unpack_name(&scene);
    }
    if (p->state->scene)
        pack_rest(out, (packed){written.at, scene.at});
    else
        pack_word(out, 0);
    while (packed_left(&scene)) {
        written = scene;
        uint32_t relation = domain_skip_atom(&p->def->known, &scene);
        unpack_word(&scene);
        if (!scene.broken && matters[relation])
            pack_rest(out, (packed){written.at, scene.at});
    }
}

void planner_write_options(const planner_def *def, text *out)
{
    pack_word(out, def->fast);
    pack_word(out, (uint32_t)number_most(0, number_least(def->node_limit, INT32_MAX)));
    pack_number(out, def->memory_limit);
}

void planner_write_question(const planner *p, const node *goal)
{
    world *w = p->frame->world;
    const domain *known = &p->def->known;
    packed tests = packed_symbol(goal_state_of(p, goal)->tests);
    text *out = inquiry_write(w, known->hash);
    if (!array_reserve(w->mem, &w->plans.marks, 2 * (size_t)known->lifted.relation_count + 1)) {
        out->cut = true;
        return;
    }
    uint32_t *matters = w->plans.marks.items;
    domain_mark_relevant(known, tests, matters, matters + known->lifted.relation_count);
    planner_write_options(p->def, out);
    pack_rest(out, tests);
    write_scene(p, matters, out);
    for (uint32_t i = 0; i < known->value_count; i++) {
        const fact_state *fact = act_state(p->frame, &p->def->facts[i], p->lane);
        if (matters[i] && fact->value) {
            pack_word(out, i);
            pack_word(out, (uint32_t)(int32_t)fact->value);
        }
    }
}

bool planner_open_puzzle(const planner *p, const node *goal, puzzle *opened)
{
    world *w = p->frame->world;
    *opened = (puzzle){&p->def->known, {w->mem}};
    planner_write_question(p, goal);
    if (w->plans.bytes.cut)
        return planner_no_memory(p);
    packed question = packed_text(&w->plans.bytes);
    unpack_number(&question); /* the domain's hash */
    if (!puzzle_read(opened, question, &w->fault))
        act_fail(p->frame, p->act, p->lane);
    return !planner_halted(p);
}

/* Calls a function with the step's arguments. The caller holds the result. */
static value call_for_step(const planner *p, const formula *of, const plan_step *step)
{
    world *w = p->frame->world;
    value arguments[PARAMETER_LIMIT], result = value_nil();
    script_call call;
    act_call(&call, p->frame, of->act, p->lane, of->function);
    call.wish = WANT_VALUE;
    call.result = &result;
    if (step_hold_arguments(w, step, arguments, &call.values))
        act_run_script(&call);
    else
        planner_no_memory(p);
    step_drop_arguments(w, arguments, call.values);
    return result;
}

bool planner_may_take(const planner *p, const plan_step *step)
{
    packed list = packed_symbol(p->state->setbacks);
    for (setback each; setback_read(p, &list, &each);)
        if (setback_is_aside(p, &each) && step_hash(&each.step) == step_hash(step))
            return false;
    const formula *available =
        &((const operator_def *)p->def->operators[step->action].def)->available;
    if (!tests_each_step(p, step->action))
        return !available->act || *formula_held(p->frame, available) & lane_bit(p->lane);
    if (planner_halted(p))
        return false;
    value found = call_for_step(p, available, step);
    bool may = value_truth(&found);
    value_drop(p->frame->world, &found);
    act_stay_awake(p->frame, lane_bit(p->lane));
    return may;
}

static double cost_of(const planner *p, const plan_step *step)
{
    const formula *of = &((const operator_def *)p->def->operators[step->action].def)->cost;
    if (!planner_may_take(p, step) || planner_halted(p))
        return INFINITY;
    if (!of->act)
        return step->cost;
    value found = value_nil();
    if (of->expression)
        formula_value(p->frame, of, p->lane, &found);
    else
        found = call_for_step(p, of, step);
    bool unset = found.type == WITS_NIL;
    double cost = as_number(p, of->act, "cost", found);
    if ((unset || !cost_is_allowed(cost)) && !planner_halted(p)) {
        fault_set(&p->frame->world->fault, WITS_ERROR_TYPE,
                  "the cost is %s; it must be from 0 to 1e12",
                  unset ? "nil" : number_text(cost, 6).bytes);
        act_fail(p->frame, of->act, p->lane);
    }
    return cost + 0.0;
}

bool planner_write_costs(const planner *p, const inquiry *basis)
{
    world *w = p->frame->world;
    text *out = inquiry_write(w, basis->question->hash), names = {w->mem};
    for (uint32_t i = 0; i < puzzle_action_count(&basis->puzzle) && !planner_halted(p); i++) {
        plan_step step = puzzle_step(&basis->puzzle, i, &names);
        double cost = names.cut ? planner_no_memory(p) : cost_of(p, &step);
        if (cost != step.cost) {
            pack_word(out, i);
            pack_number(out, cost);
        }
    }
    text_free(&names);
    return !planner_halted(p);
}

/* ---- The parts ---- */

/* A number is always true, so a number key that is taken for a fact is a mistake. */
static bool fact_prepare(node *n, fault *into)
{
    const key *found = NULL;
    if (((const fact_def *)n->def)->is_key && !act_find_key(n, n->name, &found, into))
        return false;
    return !found || (found->type != WITS_NUMBER && found->type != WITS_INTEGER) ||
           fault_set(into, WITS_ERROR_LOAD,
                     "key \"%s\" is a number, which is always true; put it in `counters`, or write "
                     "%s = \"%s > 0\" in `facts`",
                     n->name->bytes, n->name->bytes, n->name->bytes);
}

static const act_param fact_params[] = {
    ACT_PARAM(fact_def, input, PARAM_FORMULA),
    ACT_PARAM(fact_def, is_key, PARAM_BOOLEAN),
};

static const state_field fact_fields[] = {LASTING_FIELD(fact_state, value, FIELD_NUMBER)};

const act_kind fact_kind = {"fact", ACT_PART, ACT_DEF(fact_def, fact_params),
                            ACT_STATE(fact_state, fact_fields), .prepare = fact_prepare};

static const act_param goal_params[] = {
    ACT_PARAM(goal_def, tests, PARAM_SYMBOL),    ACT_PARAM(goal_def, choose, PARAM_FORMULA),
    ACT_PARAM(goal_def, when, PARAM_FORMULA),    ACT_PARAM(goal_def, score, PARAM_FORMULA),
    ACT_PARAM(goal_def, priority, PARAM_NUMBER),
};

static const state_field goal_fields[] = {
    LASTING_FIELD(goal_state, tests, FIELD_SYMBOL),
    LASTING_FIELD(goal_state, refusal, FIELD_SYMBOL),
    LASTING_FIELD(goal_state, score, FIELD_NUMBER),
    LASTING_FIELD(goal_state, print, FIELD_NUMBER),
    LASTING_FIELD(goal_state, refused_print, FIELD_NUMBER),
    LASTING_FIELD(goal_state, retry_at, FIELD_TIME),
    LASTING_FIELD(goal_state, refusals, FIELD_COUNT),
};

const act_kind goal_kind = {"goal",
                            ACT_PART,
                            ACT_DEF(goal_def, goal_params),
                            ACT_STATE(goal_state, goal_fields),
                            .flag_count = GOAL_FLAG_COUNT,
                            .keep = goal_keep};
