/* learner: one episode of Q-learning. Its children are a `choice` for each of the table's, in that
 * order, and then an `aspect` for each part of the state.
 *
 * A step is judged on the turn after its act has ended, so the game has had a tick to answer, and
 * the state that it led to is the one that the next choice is made in. A step that the learner does
 * not see through is never judged. */
#include "acts/acts.h"
#include "acts/qtable.h"
#include "core/details.h"

typedef struct {
    qtable *table;
    formula reward, terminal;
    double max_steps; /* 0: no limit */
} learner_def;

typedef struct {
    formula input;
} aspect_def;

typedef struct {
    symbol *state; /* in which the last choice was made */
    uint32_t choice, explored;
    uint32_t teaches; /* that step is yet to be judged */
    double steps;
} learner_state;

static uint32_t choice_count(const node *n)
{
    return ((const learner_def *)n->def)->table->choices.count;
}

/* The caller holds `*state`. */
static bool observe(frame *f, const node *n, unsigned lane, symbol **state)
{
    world *w = f->world;
    char room[QTABLE_NAME_SIZE];
    text name = text_in(room, sizeof room);
    uint32_t first = choice_count(n), count = n->child_count - first;
    for (uint32_t i = 0; i < count; i++) {
        const aspect_def *aspect = n->children[first + i].def;
        value part;
        bool known = formula_value(f, &aspect->input, lane, &part) && !act_halted(f, lane) &&
                     (qtable_add_part(&name, &part, i, count, &w->fault) || act_fail(f, n, lane));
        value_drop(w, &part);
        if (!known)
            return false;
    }
    *state = symbol_make(&w->shared->symbols, name.bytes, name.length);
    return *state || act_no_memory(f, n, lane);
}

/* With `next` NULL, the step has ended the episode. */
static bool judge(frame *f, const node *n, unsigned lane, const symbol *next)
{
    const learner_def *def = n->def;
    const learner_state *last = act_state(f, n, lane);
    fault *problem = &f->world->fault;
    if (!last->teaches || def->table->frozen)
        return true;
    value reward;
    bool known = formula_value(f, &def->reward, lane, &reward) && !act_halted(f, lane);
    if (known && !value_is_number(&reward))
        known = fault_set(problem, WITS_ERROR_TYPE, "the reward must be a number, not %s",
                          type_phrase(reward.type)) ||
                act_fail(f, n, lane);
    qtable_step step = {last->state, last->choice, known ? value_to_number(&reward) : 0, next,
                        !next};
    value_drop(f->world, &reward);
    return known && (qtable_learn(def->table, step, problem) || act_fail(f, n, lane));
}

static void choose(frame *f, const node *n, unsigned lane, symbol *now)
{
    const learner_def *def = n->def;
    learner_state *state = act_state(f, n, lane);
    bool explored;
    symbol_drop(state->state);
    state->state = symbol_hold(now);
    state->choice = qtable_choose(def->table, now, seat_random((seat){f->block, lane}), &explored);
    state->explored = explored;
    state->teaches = true;
    state->steps++;
}

/* No choice is running: judges the last, and ends the episode or makes the next. */
static outcome turn(frame *f, const node *n, unsigned lane, bool terminal)
{
    const learner_def *def = n->def;
    const learner_state *state = act_state(f, n, lane);
    bool spent = def->max_steps > 0 && state->steps >= def->max_steps;
    symbol *now = NULL;
    outcome result = {0};
    if ((terminal || observe(f, n, lane, &now)) && judge(f, n, lane, now)) {
        if (!terminal && !spent)
            choose(f, n, lane, now);
        else
            *(terminal ? &result.success : &result.failure) = lane_bit(lane);
    }
    if (outcome_ended(result) && state->steps > 0)
        qtable_end_episode(def->table);
    symbol_drop(now);
    return result;
}

static void run_choices(frame *f, const node *n, lanes set)
{
    while (set) {
        uint32_t choice = ((learner_state *)act_state(f, n, bits_lowest(set)))->choice;
        lanes alike = 0;
        EACH_LANE (lane, set)
            alike |= (lanes)(((learner_state *)act_state(f, n, lane))->choice == choice) << lane;
        act_stay_awake(f, outcome_ended(act_tick(f, &n->children[choice], alike)));
        set &= ~alike;
    }
}

static outcome learner_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    const learner_def *def = n->def;
    outcome result = {0};
    /* Only a finaliser can tick a world whose table has been collected. */
    if (!def->table->shared)
        return (outcome){.failure = set};
    EACH_LANE (lane, fresh)
        *(learner_state *)act_state(f, n, lane) = (learner_state){0};
    lanes terminal = def->terminal.act ? formula_test(f, &def->terminal, set) : 0;
    EACH_LANE (lane, set & ~f->block->halted) {
        const node *chosen = &n->children[((learner_state *)act_state(f, n, lane))->choice];
        act_cancel(f, chosen, terminal & lane_bit(lane));
        if (!((act_running(f, chosen) | f->block->halted) & lane_bit(lane)))
            outcome_add(&result, turn(f, n, lane, terminal & lane_bit(lane)));
    }
    run_choices(f, n, set & ~outcome_ended(result));
    return result;
}

/* What other acts do in the meantime is not this choice's doing. */
static void learner_suspend(frame *f, const node *n, lanes set)
{
    EACH_LANE (lane, set)
        ((learner_state *)act_state(f, n, lane))->teaches = false;
}

static bool learner_prepare(node *n, fault *into)
{
    const learner_def *def = n->def;
    bool whole = def->table && def->reward.act && n->child_count > choice_count(n);
    for (uint32_t i = 0; whole && i < n->child_count; i++)
        whole = n->children[i].kind == (i < choice_count(n) ? &choice_kind : &aspect_kind);
    return whole || fault_set(into, WITS_ERROR_LOAD, "a learner must come from wits.learner");
}

/* Agents that teach a table see each other's work. */
static bool learner_batches(const world *w, const node *n)
{
    return ((const learner_def *)n->def)->table->frozen;
}

static uint64_t learner_hash(frame *f, const node *n, unsigned lane, uint64_t hash)
{
    return qtable_hash(((const learner_def *)n->def)->table, hash);
}

static bool learner_keep(archive *a, frame *f, const node *n, unsigned lane)
{
    learner_state *state = act_state(f, n, lane);
    bool judges = state->teaches && act_running(f, n) & lane_bit(lane);
    return archive_moved_child(a, &state->choice) && state->choice < choice_count(n) &&
           (state->state || !judges);
}

static void explain_choice(text *out, const qtable *table, const learner_state *state)
{
    text_format(out, "in state \"%s\" it %s %s (values now:", state->state->bytes,
                state->explored ? "explored" : "chose", table->choices.items[state->choice]->bytes);
    for (uint32_t i = 0; i < table->choices.count; i++)
        text_format(out, "%s %s %s", i ? "," : "", table->choices.items[i]->bytes,
                    number_text(qtable_value(table, state->state, i), 4).bytes);
    text_add(out, table->frozen ? ", frozen)" : ")");
}

static void learner_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    const learner_def *def = n->def;
    const learner_state *state = act_state(f, n, lane);
    if (act_bits_of(f, n)->succeeded & ~act_running(f, n) & lane_bit(lane)) {
        text_add(explain_begin(x, f, n), "the episode is over, as ");
        explain_condition(x, f, &def->terminal, lane);
    } else if (!(act_running(f, n) & lane_bit(lane))) {
        text_format(explain_begin(x, f, n), "the episode is over, at its limit of %s step%s",
                    number_text(def->max_steps, 14).bytes, def->max_steps == 1 ? "" : "s");
    } else if (state->state && def->table->shared) {
        explain_choice(explain_begin(x, f, n), def->table, state);
        explain_act(x, f, &n->children[state->choice], lane);
    }
}

static void learner_report(details *d, frame *f, const node *n, unsigned lane)
{
    const qtable *table = ((const learner_def *)n->def)->table;
    const learner_state *state = act_state(f, n, lane);
    if (!(act_running(f, n) & lane_bit(lane)) || !state->state || !table->shared)
        return;
    detail_text(d, "state", state->state->bytes);
    detail_number(d, "choice", state->choice);
    detail_flag(d, "explored", state->explored);
    detail_flag(d, "frozen", table->frozen);
    d->open(d, "values", true);
    for (uint32_t i = 0; i < table->choices.count; i++)
        detail_number(d, NULL, qtable_value(table, state->state, i));
    d->close(d, true);
}

static const act_param learner_params[] = {
    ACT_PARAM(learner_def, table, PARAM_QTABLE),
    ACT_PARAM(learner_def, reward, PARAM_FORMULA),
    ACT_PARAM(learner_def, terminal, PARAM_FORMULA),
    ACT_PARAM(learner_def, max_steps, PARAM_NUMBER),
};

static const state_field learner_fields[] = {
    RUN_FIELD(learner_state, state, FIELD_SYMBOL),   RUN_FIELD(learner_state, choice, FIELD_COUNT),
    RUN_FIELD(learner_state, explored, FIELD_COUNT), RUN_FIELD(learner_state, teaches, FIELD_COUNT),
    RUN_FIELD(learner_state, steps, FIELD_NUMBER),
};

const act_kind learner_kind = {"learner",
                               ACT_CLAIMS,
                               ACT_DEF(learner_def, learner_params),
                               ACT_STATE(learner_state, learner_fields),
                               .tick = learner_tick,
                               .prepare = learner_prepare,
                               .suspend = learner_suspend,
                               .batches = learner_batches,
                               .hash = learner_hash,
                               .keep = learner_keep,
                               .explain = learner_explain,
                               .report = learner_report};

const act_kind choice_kind = {"choice", ACT_PART, .tick = holder_tick};

static const act_param aspect_params[] = {ACT_PARAM(aspect_def, input, PARAM_FORMULA)};

/* It is read, and never ticked. */
const act_kind aspect_kind = {"aspect", ACT_PART, ACT_DEF(aspect_def, aspect_params)};
