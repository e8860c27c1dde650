/* Names and reasons in words.
 *
 * A reason is a chain of tests that can never hold, each needed by an action that would bring about
 * the one before. An argument that could be any of several objects is written as its type:
 * "?place". */
#include "search/grounder.h"

/* Of a long chain, MOST_SHOWN links are shown at each end. */
enum { MOST_SHOWN = 4 };

/* ---- Names ---- */

static void say_term(text *out, const grounding *ground, lifted_term given, lifted_instance within)
{
    const char *const *types = ground->domain->type_names;
    lifted_term object = lifted_bind(given, within.arguments);
    if (object != UNBOUND) {
        text_add(out, ground->problem->objects[object].name);
        return;
    }
    const char *type = types && within.schema ? types[within.schema->types[-1 - given]] : NULL;
    text_format(out, "?%s", type ? type : "");
}

/* With no `terms`, they are the parameters in order. */
static void say_call(text *out, const grounding *ground, const char *name, uint32_t count,
                     const lifted_term *terms, lifted_instance within)
{
    bool lisp = ground->domain->lisp;
    text_format(out, "%s%s", lisp ? "(" : "", name);
    for (uint32_t i = 0; i < count; i++) {
        text_add(out, lisp ? " " : i == 0 ? "(" : ", ");
        say_term(out, ground, terms ? terms[i] : LIFTED_PARAMETER(i), within);
    }
    text_add(out, lisp || count > 0 ? ")" : "");
}

void lifted_say_action(text *out, const grounding *ground, lifted_instance action)
{
    say_call(out, ground, action.schema->name, action.schema->parameter_count, NULL, action);
}

static void say_test(text *out, const grounding *ground, const lifted_test *test,
                     lifted_instance within)
{
    const lifted_relation *relation = &ground->domain->relations[test->atom.relation];
    bool counts = relation->kind == LIFTED_COUNTER, denies = !counts && test->most < 1;
    bool floor = test->least > relation->least, ceiling = test->most < relation->most;
    if (denies)
        text_add(out, ground->domain->lisp ? "(not " : "not ");
    else if (relation->kind == LIFTED_TABLE)
        text_add(out, "a value for ");
    else if (counts && floor && ceiling && test->least != test->most)
        text_format(out, "%ld <= ", (long)test->least);
    say_call(out, ground, relation->name, relation->arity, test->atom.terms, within);
    if (denies && ground->domain->lisp)
        text_add(out, ")");
    else if (counts && test->least == test->most)
        text_format(out, " == %ld", (long)test->least);
    else if (counts)
        text_format(out, ceiling ? " <= %ld" : " >= %ld",
                    (long)(ceiling ? test->most : test->least));
}

void lifted_say_test(text *out, const grounding *ground, const lifted_test *test,
                     const lifted_term *arguments)
{
    say_test(out, ground, test, (lifted_instance){NULL, arguments});
}

/* ---- Chains ---- */

static void say_needed(text *out, const grounding *ground, const need *link)
{
    lifted_test test = link->test;
    if (link->written)
        test.atom.terms = link->written;
    say_test(out, ground, &test, link->needer);
}

static void say_need(text *out, const grounding *ground, const need *link, bool first)
{
    text_add(out, first ? "" : ", for which ");
    if (link->needer.schema)
        lifted_say_action(out, ground, link->needer);
    else
        text_add(out, "the goal");
    text_add(out, " needs ");
    say_needed(out, ground, link);
}

static void say_chain(text *out, const grounding *ground, const need *chain, uint32_t count)
{
    text_add(out, "nothing can bring about ");
    say_needed(out, ground, &chain[count - 1]);
    if (count == 1 && !chain->needer.schema) {
        text_add(out, ", which the goal needs");
        return;
    }
    text_add(out, ": ");
    for (uint32_t i = 0; i < count; i++) {
        if (i < MOST_SHOWN || i + MOST_SHOWN >= count)
            say_need(out, ground, &chain[i], i == 0);
        else if (i == MOST_SHOWN)
            text_add(out, ", and so on");
    }
}

static void say_rest(text *out, uint32_t count, const char *what)
{
    if (count > MOST_SHOWN)
        text_format(out, "%s%lu more", what, (unsigned long)(count - MOST_SHOWN));
}

/* ---- What the grounder found out of reach ---- */

static void say_traced(text *out, grounder *g, const lifted_test *goal, const lifted_schema *schema)
{
    arena scratch = {g->outer};
    need chain[MOST_LINKS];
    uint32_t count = trace_chain(g, &scratch, goal, schema, chain);
    if (count > 0)
        say_chain(out, &g->result, chain, count);
    else
        text_add(out, "what it needs never holds all at once");
    arena_free(&scratch);
}

static void say_unreachable(text *out, grounder *g)
{
    const lifted_problem *problem = g->result.problem;
    uint32_t count = 0;
    for (uint32_t i = 0; i < problem->goal_count; i++) {
        if (test_in_reach(g, &problem->goal[i], NULL) || count++ >= MOST_SHOWN)
            continue;
        text_add(out, count > 1 ? "; " : "");
        say_traced(out, g, &problem->goal[i], NULL);
    }
    say_rest(out, count, "; likewise for ");
}

void lifted_say_absence(text *out, grounding *ground, const lifted_schema *schema)
{
    grounder *g = (grounder *)ground;
    if (g->schemas[schema - ground->domain->schemas].applies) {
        text_format(out, "%s brings about nothing that %s", schema->name,
                    ground->status == LIFTED_GROUNDED ? "the goal needs" : "is missing");
        return;
    }
    text_format(out, "%s never applies, as ", schema->name);
    say_traced(out, g, NULL, schema);
}

/* ---- Grounding that was cut short ---- */

static void say_explosion(text *out, const grounder *g)
{
    const lifted_domain *domain = g->result.domain;
    lifted_status status = g->result.status;
    bool by_work = status == LIFTED_WORK_LIMIT || status == LIFTED_STOPPED;
    if (status == LIFTED_ACTION_LIMIT)
        text_format(out, "grounding passed its limit of %lu actions",
                    (unsigned long)g->limits.actions);
    else
        text_add(out, status == LIFTED_MEMORY_LIMIT ? "grounding reached the memory limit"
                      : status == LIFTED_WORK_LIMIT ? "grounding reached its limit of work"
                      : status == LIFTED_STOPPED    ? "grounding was stopped"
                                                    : "grounding ran out of memory");

    const schema_steps *worst = NULL;
    uint64_t most = 0;
    for (uint32_t i = 0; g->schemas && i < domain->schema_count + domain->rule_count; i++) {
        uint64_t share = by_work ? g->schemas[i].work : g->schemas[i].count;
        if (share > most) {
            most = share;
            worst = &g->schemas[i];
        }
    }
    if (worst)
        text_format(out, "; the %s \"%s\" %s, with %lu set%s of arguments so far",
                    worst < g->schemas + domain->schema_count ? "action" : "rule",
                    worst->schema->name, by_work ? "took longest" : "explodes",
                    (unsigned long)worst->count, worst->count == 1 ? "" : "s");
}

/* ---- Searches ---- */

static lifted_test lift(const grounding *ground, strips_test test)
{
    /* An end that is only the variable's own bound is not worth saying. */
    strips_variable bounds = ground->model.variables[test.variable];
    return (lifted_test){ground->variables[test.variable],
                         test.least > bounds.least ? test.least : INT32_MIN,
                         test.most < bounds.most ? test.most : INT32_MAX};
}

/* `links` is one chain. */
static void say_links(text *out, const grounding *ground, const strips_link *links, uint32_t count)
{
    need chain[MOST_LINKS];
    count -= count > 1 && links[count - 1].cause == STRIPS_CIRCULAR;
    if (count > MOST_LINKS)
        count = MOST_LINKS;
    for (uint32_t i = 0; i < count; i++)
        chain[i] = (need){i > 0 ? ground->actions[links[i - 1].action] : (lifted_instance){0},
                          lift(ground, links[i].test)};
    say_chain(out, ground, chain, count);
    if (links[count - 1].cause == STRIPS_UNAVAILABLE) {
        text_add(out, ", and ");
        lifted_say_action(out, ground, ground->actions[links[count - 1].action]);
        text_add(out, " is not available");
    }
}

static void say_chains(text *out, const grounding *ground, const strips_failure *failure)
{
    uint32_t count = 0;
    for (uint32_t from = 0, to; from < failure->link_count; from = to) {
        for (to = from + 1; to < failure->link_count && failure->links[to].depth > 0;)
            to++;
        if (count++ >= MOST_SHOWN)
            continue;
        text_add(out, count > 1 ? "; " : "");
        say_links(out, ground, failure->links + from, to - from);
    }
    say_rest(out, count, "; likewise for ");
}

static void say_nearest_miss(text *out, const grounding *ground, const strips_failure *failure)
{
    text_add(out, "no order of actions meets the whole goal");
    for (uint32_t i = 0; i < failure->unmet_count && i < MOST_SHOWN; i++) {
        lifted_test test = lift(ground, ground->question.goal[failure->unmet[i]]);
        text_add(out, i == 0 ? "; the nearest miss lacks " : " and ");
        lifted_say_test(out, ground, &test, NULL);
    }
    say_rest(out, failure->unmet_count, " and ");
    if (failure->rule != STRIPS_NONE) {
        text_add(out, "; a step was refused by the rule ");
        lifted_say_action(out, ground, ground->rules[failure->rule]);
    }
}

static void say_cut_short(text *out, const strips_result *result)
{
    text_format(out, "the search %s after %lu state%s",
                result->status == STRIPS_NODE_LIMIT     ? "reached the node limit"
                : result->status == STRIPS_MEMORY_LIMIT ? "reached the memory limit"
                : result->status == STRIPS_SEARCHING    ? "was stopped"
                                                        : "ran out of memory",
                (unsigned long)result->nodes, result->nodes == 1 ? "" : "s");
    text_add(out, "; a plan may exist");
    if (result->bound > 0) {
        text_add(out, ", at a cost of at least ");
        text_add_number(out, result->bound);
    }
}

void lifted_say_failure(text *out, grounding *ground, strips_search *search)
{
    strips_failure failure;
    if (ground->status == LIFTED_UNREACHABLE)
        say_unreachable(out, (grounder *)ground);
    else if (ground->status != LIFTED_GROUNDED)
        say_explosion(out, (grounder *)ground);
    else if (strips_outcome(search)->status != STRIPS_NO_PLAN)
        say_cut_short(out, strips_outcome(search));
    else if (!strips_why_no_plan(search, &failure))
        say_nearest_miss(out, ground, &(strips_failure){.rule = STRIPS_NONE});
    else if (failure.link_count > 0)
        say_chains(out, ground, &failure);
    else
        say_nearest_miss(out, ground, &failure);
}
