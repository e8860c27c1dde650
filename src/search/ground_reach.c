/* Forwards from the start: every step that can be reached, and the reach of every atom. */
#include "search/grounder.h"

#include <string.h>

/* A step's effects on one atom. */
typedef struct {
    ground_atom *atom;
    int64_t added;
    int32_t set;
    bool sets;
} change;

typedef struct {
    grounder *g;
    ground_atom *first_queued, *last_queued; /* true, and not yet joined */
    ground_step *ready;                      /* in reach, and not yet applied */

    /* The step being made. */
    ground_test *tests;
    change *changes;
    ground_effect *effects;
    uint32_t test_count, change_count, effect_count;
} explorer;

static span bounds_of(const grounder *g, const ground_atom *atom)
{
    return relation_bounds(&g->result.domain->relations[atom->relation]);
}

span span_before_adding(span bounds, int64_t amount)
{
    if (amount > (int64_t)bounds.most - bounds.least ||
        amount < (int64_t)bounds.least - bounds.most)
        return (span){1, 0};
    return amount > 0 ? (span){bounds.least, (int32_t)(bounds.most - amount)}
                      : (span){(int32_t)(bounds.least - amount), bounds.most};
}

void reach_widen(const grounder *g, const ground_effect *effect)
{
    span *reach = &effect->atom->reach;
    int32_t value = effect->amount;
    if (effect->adds)
        value = value > 0 ? bounds_of(g, effect->atom).most : bounds_of(g, effect->atom).least;
    if (value < reach->least)
        reach->least = value;
    if (value > reach->most)
        reach->most = value;
}

/* ---- Applying steps ---- */

static void queue_if_true(explorer *e, ground_atom *atom)
{
    if (atom->queued || atom->reach.most < 1 ||
        e->g->result.domain->relations[atom->relation].kind == LIFTED_COUNTER)
        return;
    atom->queued = true;
    *(e->first_queued ? &e->last_queued->next_queued : &e->first_queued) = atom;
    e->last_queued = atom;
}

static void make_ready(explorer *e, ground_step *step)
{
    step->next_work = e->ready;
    e->ready = step;
}

static void wake_waiting(explorer *e, ground_atom *atom)
{
    for (step_link **at = &atom->waiting; *at; e->g->result.work++) {
        step_link *link = *at;
        if (!in_reach(link->test)) {
            at = &link->next;
            continue;
        }
        *at = link->next;
        if (--link->step->unmet == 0)
            make_ready(e, link->step);
    }
}

static void apply_ready(explorer *e)
{
    while (e->ready) {
        const ground_step *step = e->ready;
        e->ready = step->next_work;
        for (uint32_t i = 0; i < step->effect_count; i++) {
            ground_atom *atom = step->effects[i].atom;
            span before = atom->reach;
            reach_widen(e->g, &step->effects[i]);
            if (before.least != atom->reach.least || before.most != atom->reach.most) {
                queue_if_true(e, atom);
                wake_waiting(e, atom);
            }
        }
    }
}

/* ---- Making a step from the join's arguments. False: there is none, or see the status. ---- */

static ground_test *test_about(const explorer *e, const ground_atom *atom)
{
    ground_test *test = &e->tests[atom->test_at];
    return atom->test_at < e->test_count && test->atom == atom ? test : NULL;
}

static bool require(explorer *e, ground_atom *atom, int32_t least, int32_t most)
{
    ground_test *test = test_about(e, atom);
    if (!test) {
        span bounds = bounds_of(e->g, atom);
        test = &e->tests[atom->test_at = e->test_count++];
        *test = (ground_test){atom, bounds.least, bounds.most};
    }
    if (least > test->least)
        test->least = least;
    if (most < test->most)
        test->most = most;
    return test->least <= test->most;
}

static bool gather_tests(explorer *e, const lifted_schema *schema)
{
    grounder *g = e->g;
    e->test_count = 0;
    for (uint32_t i = 0; i < schema->test_count; i++) {
        const lifted_test *test = &schema->tests[i];
        if (!g->relations[test->atom.relation].changes)
            continue;
        ground_atom *atom = atom_make(g, &test->atom, g->join.arguments);
        if (!atom || !require(e, atom, test->least, test->most))
            return false;
    }
    return true;
}

static bool gather_changes(explorer *e, const lifted_schema *schema)
{
    e->change_count = 0;
    for (uint32_t i = 0; i < schema->effect_count; i++) {
        const lifted_effect *effect = &schema->effects[i];
        ground_atom *atom = atom_make(e->g, &effect->atom, e->g->join.arguments);
        if (!atom)
            return false;
        if (atom->effect_at >= e->change_count || e->changes[atom->effect_at].atom != atom)
            e->changes[atom->effect_at = e->change_count++] = (change){atom};
        change *made = &e->changes[atom->effect_at];
        if (effect->adds) {
            made->added += effect->amount;
        } else if (!made->sets || effect->amount > made->set) {
            made->set = effect->amount;
            made->sets = true;
        }
    }
    return true;
}

/* An add that is wider than 32 bits can only lead from one end of a counter to the other, and is
 * taken to leave its bounds. */
static bool add_effect(explorer *e, const change *made)
{
    span bounds = bounds_of(e->g, made->atom);
    int64_t amount = made->set + made->added;
    if (made->sets) {
        const ground_test *test = test_about(e, made->atom);
        if (amount < bounds.least || amount > bounds.most)
            return false;
        if (test && test->least == amount && test->most == amount)
            return true;
    } else {
        span from = span_before_adding(bounds, amount);
        if (amount == 0)
            return true;
        if (amount != (int32_t)amount || !require(e, made->atom, from.least, from.most))
            return false;
    }
    e->effects[e->effect_count++] = (ground_effect){made->atom, (int32_t)amount, !made->sets};
    return true;
}

static bool gather_step(explorer *e, const lifted_schema *schema, double *cost)
{
    *cost = schema->cost;
    for (uint32_t i = 0; i < schema->price_count; i++) {
        const ground_atom *entry = atom_find(e->g, &schema->prices[i], e->g->join.arguments);
        if (!entry)
            return false;
        *cost += entry->price;
    }
    if (!gather_tests(e, schema) || !gather_changes(e, schema))
        return false;
    e->effect_count = 0;
    for (uint32_t i = 0; i < e->change_count; i++)
        if (!add_effect(e, &e->changes[i]))
            return false;
    return true;
}

/* ---- Keeping a step ---- */

static ground_step *copy_step(const explorer *e, double cost)
{
    grounder *g = e->g;
    size_t arguments = g->join.schema->parameter_count * sizeof(lifted_term);
    ground_step *step = grounder_alloc(g, &g->steps, 1, sizeof *step + arguments);
    ground_test *tests = grounder_alloc(g, &g->steps, e->test_count, sizeof *tests);
    ground_effect *effects = grounder_alloc(g, &g->steps, e->effect_count, sizeof *effects);
    if (!step || !tests || !effects)
        return NULL;
    memcpy(step->arguments, g->join.arguments, arguments);
    step->tests = memcpy(tests, e->tests, e->test_count * sizeof *tests);
    step->effects = memcpy(effects, e->effects, e->effect_count * sizeof *effects);
    step->test_count = e->test_count;
    step->effect_count = e->effect_count;
    step->cost = cost;
    return step;
}

static void apply_or_wait(explorer *e, ground_step *step)
{
    for (const ground_test *test = step->tests; test < step->tests + step->test_count; test++) {
        if (in_reach(test))
            continue;
        step_link *link = grounder_alloc(e->g, &e->g->steps, 1, sizeof *link);
        if (!link)
            return;
        *link = (step_link){test->atom->waiting, step, test};
        test->atom->waiting = link;
        step->unmet++;
    }
    if (step->unmet == 0)
        make_ready(e, step);
    apply_ready(e);
}

static void add_step(explorer *e, schema_steps *owner)
{
    grounder *g = e->g;
    double cost;
    g->result.work += owner->schema->test_count + owner->schema->effect_count;
    if (!gather_step(e, owner->schema, &cost))
        return;
    if (e->effect_count == 0 && owner < g->schemas + g->result.domain->schema_count) {
        uint32_t met = 0;
        while (met < e->test_count && in_reach(&e->tests[met]))
            met++;
        owner->applies |= met == e->test_count;
        return;
    }
    if (g->step_count++ == g->limits.actions) {
        g->result.status = LIFTED_ACTION_LIMIT;
        return;
    }
    ground_step *step = copy_step(e, cost);
    if (!step)
        return;
    *(owner->last ? &owner->last->next : &owner->first) = step;
    owner->last = step;
    owner->count++;
    apply_or_wait(e, step);
}

/* ---- Joining ---- */

/* Adds the steps in which `newest` meets the test `cause`; with neither, all that there are. */
static bool explore(explorer *e, schema_steps *owner, const lifted_test *cause,
                    const ground_atom *newest)
{
    grounder *g = e->g;
    const lifted_schema *schema = owner->schema;
    uint64_t before = g->result.work;
    join_begin(g, schema);
    if (cause && !join_match(g, &cause->atom, newest->objects))
        return grounder_spend(g, 1);
    g->join.cause = cause;
    g->join.newest = newest;
    for (uint32_t i = 0; i < schema->test_count; i++) {
        const lifted_test *test = &schema->tests[i];
        if (test != cause &&
            (test_needs_fact(g, test) || !g->relations[test->atom.relation].changes))
            join_add(g, test);
    }
    while (grounder_going(g) && join_next(g))
        add_step(e, owner);
    owner->work += g->result.work - before;
    return grounder_going(g);
}

/* A schema that needs no changing fact has no trigger, and is joined at once. */
static bool watch_schema(explorer *e, schema_steps *owner)
{
    grounder *g = e->g;
    bool triggered = false;
    for (uint32_t i = 0; i < owner->schema->test_count; i++) {
        const lifted_test *test = &owner->schema->tests[i];
        relation_facts *facts = &g->relations[test->atom.relation];
        if (!facts->changes || !test_needs_fact(g, test))
            continue;
        trigger *made = grounder_alloc(g, &g->steps, 1, sizeof *made);
        if (!made)
            return false;
        *made = (trigger){facts->triggers, owner, test};
        facts->triggers = made;
        triggered = true;
    }
    return triggered || explore(e, owner, NULL, NULL);
}

static void state_fact(const grounder *g, ground_atom *atom, const lifted_fact *fact)
{
    span bounds = bounds_of(g, atom);
    double value = relation_of(g, &fact->atom)->kind == LIFTED_TABLE ? 1 : fact->value;
    atom->price = fact->value;
    atom->start = value >= bounds.most   ? bounds.most
                  : value > bounds.least ? (int32_t)value
                                         : bounds.least;
    atom->reach = (span){atom->start, atom->start};
}

/* What never changes is indexed before any join. */
static bool read_start(explorer *e)
{
    grounder *g = e->g;
    const lifted_problem *problem = g->result.problem;
    ground_atom **atoms = grounder_alloc(g, &g->steps, problem->fact_count, sizeof *atoms);
    if (!atoms)
        return false;
    for (uint32_t i = 0; i < problem->fact_count; i++) {
        atoms[i] = atom_make(g, &problem->facts[i].atom, NULL);
        if (!atoms[i] || !grounder_spend(g, 2))
            return false;
        state_fact(g, atoms[i], &problem->facts[i]);
    }
    for (uint32_t i = 0; i < problem->fact_count; i++) {
        ground_atom *atom = atoms[i];
        if (g->relations[atom->relation].changes)
            queue_if_true(e, atom);
        else if (atom->start == 1 && !atom->next_indexed && !atom_index(g, atom))
            return false;
    }
    return true;
}

bool ground_reach(grounder *g)
{
    const lifted_domain *domain = g->result.domain;
    explorer e = {g};
    e.tests = grounder_alloc(g, &g->steps, g->most_tests, sizeof *e.tests);
    e.changes = grounder_alloc(g, &g->steps, g->most_tests, sizeof *e.changes);
    e.effects = grounder_alloc(g, &g->steps, g->most_tests, sizeof *e.effects);
    if (!e.tests || !e.changes || !e.effects || !read_start(&e))
        return false;
    for (uint32_t i = 0; i < domain->schema_count + domain->rule_count; i++)
        if (!watch_schema(&e, &g->schemas[i]))
            return false;
    while (e.first_queued) {
        ground_atom *atom = e.first_queued;
        e.first_queued = atom->next_queued;
        if (!atom_index(g, atom))
            return false;
        for (const trigger *t = g->relations[atom->relation].triggers; t; t = t->next)
            if (!explore(&e, t->owner, t->test, atom))
                return false;
    }
    return true;
}
