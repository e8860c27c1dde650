/* Grounding, against trying every tuple of objects in every state, and against hand-worked cases.
 */
#include "base/hash.h"
#include "fixture.h"
#include "formats/pddl.h"
#include "search/planning.h"

#include <math.h>

#define P LIFTED_PARAMETER
#define ATOM(relation, ...) ((lifted_atom){relation, (const lifted_term[]){__VA_ARGS__}})

/* A planner on an allocator that can be made to fail. */
typedef struct {
    memory mem;
    host h;
    planning plan;
    char words[1024];
} rig;

static void rig_open(rig *r, size_t failing)
{
    *r = (rig){memory_make(host_allocate, &r->h), failing_host(failing), {&r->mem}};
}

static void rig_close(rig *r)
{
    planning_free(&r->plan);
    ck_assert_uint_eq(r->mem.used, 0);
}

/* Leaves any reason in `words`. */
static planning_status answer(rig *r)
{
    planning_status status = planning_step(&r->plan, UINT64_MAX);
    text out = text_in(r->words, sizeof r->words);
    if (status != PLANNING_FOUND)
        planning_say_failure(&out, &r->plan);
    return status;
}

static planning_status ask(rig *r, const lifted_domain *domain, const lifted_problem *problem,
                           const lifted_limits *limits)
{
    planning_ground(&r->plan, domain, problem, limits);
    return answer(r);
}

/* ---- Random domains ---- */

enum { OBJECTS = 3, TUPLES = 27, TYPES = 4, SCHEMAS = 7, RULES = 2, PARTS = 4, STATES = 400 };
enum { FLAG, MARK, LINK, STOCK, HEAT, ROAD, SAME, TOLL, RELATIONS };

/* Those before ROAD may change. */
static const lifted_relation relations[RELATIONS] = {
    {"flag", LIFTED_PREDICATE, 0},       {"mark", LIFTED_PREDICATE, 1},
    {"link", LIFTED_PREDICATE, 2},       {"stock", LIFTED_COUNTER, 1, 0, 2},
    {"heat", LIFTED_COUNTER, 0, -3, -1}, {"road", LIFTED_PREDICATE, 2},
    {"same", LIFTED_EQUALITY, 2},        {"toll", LIFTED_TABLE, 1},
};

/* A table's missing value is -1. */
typedef struct {
    signed char values[RELATIONS][OBJECTS * OBJECTS];
} state;

typedef struct {
    uint64_t stream;
    lifted_domain domain;
    lifted_problem problem;
    lifted_subtype subtypes[TYPES];
    lifted_schema schemas[SCHEMAS + RULES];
    lifted_test tests[SCHEMAS + RULES + 1][PARTS];
    lifted_effect effects[SCHEMAS][PARTS];
    lifted_atom prices[SCHEMAS];
    uint32_t types[SCHEMAS + RULES][3];
    lifted_object objects[OBJECTS];
    lifted_fact facts[40];
    lifted_term terms[400], *free_terms;
    state start;
} sample;

static int roll(sample *s, int least, int most)
{
    return least + (int)random_up_to(&s->stream, (uint64_t)(most - least));
}

static lifted_atom random_atom(sample *s, int relation, uint32_t parameters)
{
    lifted_atom atom = {(uint32_t)relation, s->free_terms};
    for (uint32_t i = 0; i < relations[relation].arity; i++)
        *s->free_terms++ = parameters && roll(s, 0, 5) ? P(roll(s, 0, (int)parameters - 1))
                                                       : roll(s, 0, OBJECTS - 1);
    return atom;
}

static int random_value(sample *s, int relation)
{
    const lifted_relation *of = &relations[relation];
    return of->kind == LIFTED_COUNTER ? roll(s, of->least, of->most) : roll(s, 0, 2) > 0;
}

static lifted_test random_test(sample *s, int last_relation, uint32_t parameters)
{
    int relation = roll(s, 0, last_relation), value = random_value(s, relation);
    int open = relations[relation].kind == LIFTED_COUNTER ? roll(s, 0, 2) : 0;
    return (lifted_test){random_atom(s, relation, parameters), open == 1 ? INT32_MIN : value,
                         open == 2 ? INT32_MAX : value};
}

static void random_schema(sample *s, int at)
{
    lifted_schema *made = &s->schemas[at];
    *made = (lifted_schema){"it", s->types[at], s->tests[at]};
    made->parameter_count = (uint32_t)roll(s, 0, 3);
    for (uint32_t i = 0; i < made->parameter_count; i++)
        s->types[at][i] = (uint32_t)(roll(s, 0, 2) ? LIFTED_ANY_TYPE : roll(s, 0, TYPES - 1));
    made->test_count = (uint32_t)roll(s, at < SCHEMAS ? 0 : 2, PARTS - 1);
    for (uint32_t i = 0; i < made->test_count; i++)
        s->tests[at][i] = random_test(s, roll(s, 0, 1) ? LINK : SAME, made->parameter_count);
    if (at >= SCHEMAS)
        return;
    made->effects = s->effects[at];
    made->effect_count = (uint32_t)roll(s, 1, PARTS - 1);
    for (uint32_t i = 0; i < made->effect_count; i++) {
        int relation = roll(s, 0, ROAD - 1);
        bool adds = relations[relation].kind == LIFTED_COUNTER && roll(s, 0, 2);
        lifted_atom atom = random_atom(s, relation, made->parameter_count);
        s->effects[at][i] =
            (lifted_effect){atom, adds ? roll(s, -2, 2) : random_value(s, relation), adds};
    }
    s->prices[at] = random_atom(s, TOLL, made->parameter_count);
    made->prices = &s->prices[at];
    made->price_count = !roll(s, 0, 3);
    made->cost = roll(s, 0, 5);
}

static signed char *slot(state *in, const lifted_atom *atom, const lifted_term *arguments)
{
    int at = 0;
    for (uint32_t i = 0; i < relations[atom->relation].arity; i++)
        at = at * OBJECTS + (atom->terms[i] < 0 ? arguments[-1 - atom->terms[i]] : atom->terms[i]);
    return &in->values[atom->relation][at];
}

static void random_sample(sample *s, uint64_t seed)
{
    static const lifted_term none[3];
    *s = (sample){seed,
                  {s->subtypes, relations, s->schemas, s->schemas + SCHEMAS, TYPES},
                  {s->objects, s->facts, s->tests[SCHEMAS + RULES], OBJECTS},
                  .free_terms = s->terms};
    s->domain.relation_count = RELATIONS;
    s->domain.subtype_count = (uint32_t)roll(s, 0, TYPES);
    s->domain.schema_count = (uint32_t)roll(s, 2, SCHEMAS);
    s->domain.rule_count = (uint32_t)(roll(s, 0, 1) ? 0 : roll(s, 1, RULES));
    for (int i = 0; i < TYPES; i++) {
        s->subtypes[i].sub = (uint32_t)roll(s, 1, TYPES - 1);
        s->subtypes[i].super = (uint32_t)roll(s, 0, TYPES - 1);
    }
    for (int i = 0; i < SCHEMAS + RULES; i++)
        random_schema(s, i);
    for (int i = 0; i < OBJECTS; i++) {
        s->objects[i] = (lifted_object){"thing", (uint32_t)roll(s, 0, TYPES - 1)};
        s->start.values[SAME][i * OBJECTS + i] = 1;
        s->start.values[TOLL][i] = -1;
    }
    s->start.values[HEAT][0] = -1;
    s->problem.fact_count = (uint32_t)roll(s, 5, COUNT_OF(s->facts));
    for (uint32_t i = 0; i < s->problem.fact_count; i++) {
        int relation = roll(s, 0, SAME);
        relation += relation == SAME;
        s->facts[i].atom = random_atom(s, relation, 0);
        s->facts[i].value = relation == TOLL ? roll(s, 0, 4) : random_value(s, relation);
        *slot(&s->start, &s->facts[i].atom, none) = (signed char)s->facts[i].value;
    }
    s->problem.goal_count = (uint32_t)roll(s, 1, PARTS);
    for (uint32_t i = 0; i < s->problem.goal_count; i++)
        s->tests[SCHEMAS + RULES][i] = random_test(s, roll(s, 0, 9) ? HEAT : SAME, 0);
}

/* ---- The rules, read plainly ---- */

static bool is_under(const sample *s, uint32_t type, uint32_t above, int hops)
{
    bool under = type == above || above == LIFTED_ANY_TYPE;
    for (uint32_t i = 0; i < s->domain.subtype_count && hops > 0 && !under; i++)
        under = s->subtypes[i].sub == type && is_under(s, s->subtypes[i].super, above, hops - 1);
    return under;
}

static bool all_hold(const lifted_test *tests, uint32_t count, const lifted_term *arguments,
                     state *in)
{
    for (uint32_t i = 0; i < count; i++) {
        signed char value = *slot(in, &tests[i].atom, arguments);
        if (value < tests[i].least || value > tests[i].most)
            return false;
    }
    return true;
}

static bool fits(const sample *s, const lifted_schema *schema, const lifted_term *arguments,
                 state *in)
{
    for (uint32_t i = 0; i < schema->parameter_count && i < 3; i++)
        if (!is_under(s, s->objects[arguments[i]].type, schema->types[i], TYPES))
            return false;
    return all_hold(schema->tests, schema->test_count, arguments, in);
}

/* False past the schema's last tuple. */
static bool nth_tuple(const lifted_schema *schema, int n, lifted_term arguments[3])
{
    for (uint32_t i = 0; i < 3; i++) {
        arguments[i] = i < schema->parameter_count ? n % OBJECTS : 0;
        n /= i < schema->parameter_count ? OBJECTS : 1;
    }
    return n == 0;
}

static bool is_allowed(const sample *s, state *in)
{
    lifted_term arguments[3];
    for (int i = 0; i < OBJECTS; i++)
        if (in->values[STOCK][i] < 0 || in->values[STOCK][i] > 2)
            return false;
    for (uint32_t i = 0; i < s->domain.rule_count; i++)
        for (int n = 0; nth_tuple(&s->domain.rules[i], n, arguments); n++)
            if (fits(s, &s->domain.rules[i], arguments, in))
                return false;
    return in->values[HEAT][0] >= -3 && in->values[HEAT][0] <= -1;
}

/* The step's cost, or NAN if it does not apply. */
static double take(const sample *s, const lifted_schema *schema, const lifted_term *arguments,
                   state *in)
{
    double toll = schema->price_count ? *slot(in, schema->prices, arguments) : 0;
    if (toll < 0 || !fits(s, schema, arguments, in))
        return NAN;
    const lifted_effect *end = schema->effects + schema->effect_count;
    for (int value = -3; value <= 2; value++)
        for (const lifted_effect *e = schema->effects; e < end; e++)
            if (!e->adds && e->amount == value)
                *slot(in, &e->atom, arguments) = (signed char)value;
    for (const lifted_effect *e = schema->effects; e < end; e++)
        *slot(in, &e->atom, arguments) += (signed char)(e->adds ? e->amount : 0);
    return is_allowed(s, in) ? schema->cost + toll : NAN;
}

static bool is_goal(const sample *s, state *in)
{
    return all_hold(s->problem.goal, s->problem.goal_count, (lifted_term[3]){0}, in);
}

/* Dijkstra's. INFINITY for no plan; NAN if there are too many states to tell. */
static double least_cost(const sample *s)
{
    struct {
        state at;
        double cost;
    } seen[STATES + 1] = {{s->start, 0}};
    lifted_term arguments[3];
    for (int done = 0, count = 1; done < count; done++) {
        for (int i = done + 1; i < count; i++) {
            if (seen[i].cost < seen[done].cost) {
                seen[STATES] = seen[i];
                seen[i] = seen[done];
                seen[done] = seen[STATES];
            }
        }
        if (is_goal(s, &seen[done].at))
            return seen[done].cost;
        for (uint32_t i = 0; i < s->domain.schema_count; i++) {
            for (int n = 0, to; nth_tuple(&s->schemas[i], n, arguments); n++) {
                seen[count] = seen[done];
                seen[count].cost += take(s, &s->schemas[i], arguments, &seen[count].at);
                if (isnan(seen[count].cost))
                    continue;
                for (to = 0; memcmp(&seen[to].at, &seen[count].at, sizeof(state)) != 0;)
                    to++;
                seen[to].cost = fmin(seen[to].cost, seen[count].cost);
                if (to == count && ++count == STATES)
                    return NAN;
            }
        }
    }
    return INFINITY;
}

/* Few random goals are far away, so this takes one from the end of a random walk. */
static void wander_for_goal(sample *s)
{
    state at = s->start;
    lifted_term arguments[3];
    for (int i = 0; i < 60; i++) {
        const lifted_schema *schema = &s->schemas[roll(s, 0, (int)s->domain.schema_count - 1)];
        state next = at;
        nth_tuple(schema, roll(s, 0, TUPLES - 1), arguments);
        if (!isnan(take(s, schema, arguments, &next)))
            at = next;
    }
    lifted_term *terms = s->free_terms;
    s->problem.goal_count = 0;
    for (int i = 0; i < 40 && s->problem.goal_count < PARTS; i++) {
        lifted_atom atom = random_atom(s, roll(s, 0, ROAD - 1), 0);
        int32_t value = +*slot(&at, &atom, arguments);
        if (value != *slot(&s->start, &atom, arguments) || i == 0) {
            s->tests[SCHEMAS + RULES][s->problem.goal_count++] = (lifted_test){atom, value, value};
            terms = s->free_terms;
        }
        s->free_terms = terms;
    }
}

static void check_plan(const sample *s, const planning *p)
{
    const strips_result *result = strips_outcome(p->search);
    state at = s->start;
    double cost = 0;
    for (uint32_t i = 0; i < result->step_count; i++) {
        lifted_instance step = p->ground->actions[result->steps[i]];
        cost += take(s, step.schema, step.arguments, &at);
    }
    ck_assert(cost == result->cost && is_goal(s, &at));
}

static void check_no_twins(const grounding *ground)
{
    bool made[SCHEMAS][TUPLES] = {{false}}, twins = false;
    for (uint32_t i = 0; i < ground->model.action_count; i++) {
        lifted_instance action = ground->actions[i];
        int n = 0;
        for (uint32_t k = 0; k < action.schema->parameter_count; k++)
            n = n * OBJECTS + action.arguments[k];
        twins |= made[action.schema - ground->domain->schemas][n];
        made[action.schema - ground->domain->schemas][n] = true;
    }
    ck_assert(!twins);
}

START_TEST(random_domains_cost_what_trying_every_tuple_does)
{
    const char *given = getenv("WITS_SEEDS");
    unsigned count = given ? (unsigned)strtoul(given, NULL, 10) : 3000, plans = 0, failures = 0;
    for (unsigned seed = 0; seed < count; seed++) {
        sample s;
        rig r;
        random_sample(&s, seed);
        if (seed % 3)
            wander_for_goal(&s);
        rig_open(&r, 0);
        double least = least_cost(&s), cost = INFINITY;
        if (ask(&r, &s.domain, &s.problem, NULL) == PLANNING_FOUND) {
            check_plan(&s, &r.plan);
            cost = strips_outcome(r.plan.search)->cost;
            plans += !isnan(least) && strips_outcome(r.plan.search)->step_count >= 2;
        }
        ck_assert_msg(isnan(least) || cost == least, "seed %u: %g, not %g", seed, cost, least);
        check_no_twins(r.plan.ground);
        failures += isinf(least) && strncmp(r.words, "no", 2) == 0;
        rig_close(&r);
    }
    ck_assert_uint_ge(plans, count / 20);
    ck_assert_uint_ge(failures, count / 20);
}
END_TEST

/* ---- A workshop, by hand ---- */

enum { WOOD, BUILT, ANGRY, SITE, WORKSHOP_RELATIONS };
enum { HUT, TOWER };

START_TEST(reasons_name_counters_rules_and_what_is_ruled_out)
{
    const lifted_relation known[] = {{"wood", LIFTED_COUNTER, 0, 0, 9},
                                     {"built", LIFTED_PREDICATE, 1},
                                     {"angry", LIFTED_PREDICATE, 0},
                                     {"site", LIFTED_PREDICATE, 1}};
    const uint32_t any = LIFTED_ANY_TYPE;
    const lifted_test site = {ATOM(SITE, P(0)), 1, 1}, angry = {{ANGRY}, 1, 1};
    const lifted_effect building[] = {{ATOM(BUILT, P(0)), 1}, {{WOOD}, -3, true}};
    const lifted_effect felling[] = {{{ANGRY}, 1}, {{WOOD}, 2, true}};
    const lifted_schema schemas[] = {{"build", &any, &site, building, NULL, 1, 1, 2, .cost = 10},
                                     {"sulk", .effects = felling, .effect_count = 1},
                                     {"fell", .effects = felling, .effect_count = 2, .cost = 1}};
    const lifted_schema rule = {"peace", .tests = &angry, .test_count = 1};
    const lifted_object objects[] = {{"hut"}, {"tower"}};
    const lifted_fact facts[] = {{ATOM(SITE, HUT), 1}, {ATOM(SITE, TOWER), 1}};
    const lifted_test goal = {ATOM(BUILT, HUT), 1, 1};
    lifted_domain domain = {NULL, known, schemas, &rule, 1, 0, WORKSHOP_RELATIONS, 3};
    lifted_problem problem = {objects, facts, &goal, 2, 2, 1};
    rig r;
    rig_open(&r, 0);

    ck_assert_int_eq(ask(&r, &domain, &problem, NULL), PLANNING_FOUND);
    ck_assert_double_eq(strips_outcome(r.plan.search)->cost, 12);
    ck_assert_uint_eq(r.plan.ground->model.variable_count, 2);
    text out = text_in(r.words, sizeof r.words);
    lifted_say_absence(&out, r.plan.ground, &schemas[1]);
    ck_assert_str_eq(r.words, "sulk brings about nothing that the goal needs");

    /* build(tower) only uses wood up, which may make room for more. */
    planning_ground(&r.plan, &domain, &problem, NULL);
    ck_assert_uint_eq(r.plan.ground->model.action_count, 3);
    r.plan.ground->question.costs = (const double[]){10, 10, INFINITY};
    ck_assert_int_eq(answer(&r), PLANNING_IMPOSSIBLE);
    ck_assert_str_eq(r.words, "nothing can bring about wood >= 3: the goal needs built(hut), "
                              "for which build(hut) needs wood >= 3, and fell is not available");

    domain.rule_count = 1;
    ck_assert_int_eq(ask(&r, &domain, &problem, NULL), PLANNING_IMPOSSIBLE);
    ASSERT_HAS(r.words, "built(hut)");
    ASSERT_HAS(r.words, "the rule peace");

    domain.schema_count = 2;
    ck_assert_int_eq(ask(&r, &domain, &problem, NULL), PLANNING_IMPOSSIBLE);
    ck_assert_str_eq(r.words, "nothing can bring about wood >= 3: the goal needs built(hut), "
                              "for which build(hut) needs wood >= 3");
    text_clear(&out);
    lifted_say_absence(&out, r.plan.ground, &schemas[0]);
    ck_assert_str_eq(r.words, "build never applies, as nothing can bring about wood >= 3: "
                              "build(?) needs wood >= 3");
    rig_close(&r);
}
END_TEST

/* ---- Limits, on domains in PDDL ---- */

static const char tangle[] =
    "(define (domain d) (:types a b - c) (:functions (f ?x)) (:predicates (p ?x) (q ?x ?y ?z) (r))"
    "(:action calm :parameters (?x - (either a b)) :effect (and (p ?x) (increase (total-cost) 1)))"
    "(:action tangle :parameters (?x ?y ?z) :precondition (and (p ?x) (p ?y) (not (q ?z ?y ?x)))"
    "  :effect (and (q ?x ?y ?z) (increase (total-cost) (f ?x)))))";

#define TANGLE_PROBLEM(objects, goal)                                                              \
    "(define (problem p) (:objects " objects " - a) (:init (= (f i) 5) (= (f j) 5))"               \
    "(:goal " goal ") (:metric minimize (total-cost)))"

static bool read_tangle(arena *into, const char *source, lifted_domain *domain,
                        lifted_problem *problem)
{
    fault why;
    bool read = pddl_read(into, (source_file){"d", tangle, strlen(tangle)},
                          (source_file){"p", source, strlen(source)}, domain, problem, &why);
    ck_assert_msg(read || why.status == WITS_ERROR_MEMORY, "%s", why.message);
    return read;
}

static bool stop_now(void *asked)
{
    return ++*(int *)asked > 0;
}

START_TEST(each_limit_names_the_action_that_explodes)
{
    memory mem = memory_make(NULL, NULL);
    arena data = {&mem};
    lifted_domain domain;
    lifted_problem problem;
    ck_assert(read_tangle(
        &data, TANGLE_PROBLEM("a b c d e f g h i j k l m n o p q r s t u v w x y z", "(q i j k)"),
        &domain, &problem));
    int asked = 0;
    const struct {
        lifted_limits limits;
        const char *words;
    } cases[] = {
        {{.actions = 100}, "limit of 100 actions; the action \"tangle\" explodes, with 74 sets"},
        {{.memory = 100000}, "memory limit; the action \"tangle\" explodes"},
        {{.work = 5000}, "limit of work; the action \"tangle\" took longest"},
        {{.stop = stop_now, .user = &asked}, "was stopped; the action \"tangle\" took longest"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rig r;
        rig_open(&r, 0);
        ck_assert_int_eq(ask(&r, &domain, &problem, &cases[i].limits), PLANNING_LIMIT);
        ASSERT_HAS(r.words, cases[i].words);
        ck_assert(!cases[i].limits.memory || r.h.peak <= cases[i].limits.memory + 1024);
        rig_close(&r);
    }
    ck_assert_int_eq(asked, 1);
    arena_free(&data);
}
END_TEST

START_TEST(any_allocation_may_fail)
{
    static const char *const sources[] = {TANGLE_PROBLEM("i j k", "(and (q i j k) (q j j i))"),
                                          TANGLE_PROBLEM("i j k", "(and (r) (q k j i))")};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        for (size_t failing = 1, made = 1; made >= failing - 1; failing++) {
            rig r;
            rig_open(&r, failing);
            arena data = {&r.mem};
            lifted_domain domain;
            lifted_problem problem;
            bool read = read_tangle(&data, sources[i], &domain, &problem);
            planning_status status = read ? ask(&r, &domain, &problem, NULL) : PLANNING_LIMIT;
            made = r.h.requests;
            if (status == PLANNING_LIMIT)
                ck_assert(made >= failing && (!read || strstr(r.words, "ran out of memory")));
            else if (i == 0)
                ck_assert_double_eq(strips_outcome(r.plan.search)->cost, 12);
            else
                ASSERT_HAS(r.words, "nothing can bring about (r)");
            arena_free(&data);
            rig_close(&r);
        }
    }
}
END_TEST

SUITE("lifted", random_domains_cost_what_trying_every_tuple_does,
      reasons_name_counters_rules_and_what_is_ruled_out, each_limit_names_the_action_that_explodes,
      any_allocation_may_fail)
