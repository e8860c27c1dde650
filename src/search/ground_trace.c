/* Where the grounder found a test out of reach, the actions that would bring it about were never
 * made. So the chain of what they need is traced through the schemas. */
#include "search/grounder.h"

#include <string.h>

enum { TRACE_WORK = 1 << 21, MOST_SAMPLES = 1000 };

typedef struct {
    grounder *g;
    arena *scratch;
    need *chain;
    uint32_t count;
    lifted_test *tests; /* all that the schema at hand needs, with what never changes first */
    uint32_t test_count;
    lifted_term *sample; /* arguments that meet the tests before the one that blocks */
} tracer;

static void list_tests(tracer *t, const lifted_schema *schema)
{
    t->test_count = 0;
    for (int changing = 0; changing < 2; changing++)
        for (uint32_t i = 0; i < schema->test_count; i++)
            if (t->g->relations[schema->tests[i].atom.relation].changes == changing)
                t->tests[t->test_count++] = schema->tests[i];
    for (uint32_t i = 0; i < schema->price_count; i++)
        t->tests[t->test_count++] = (lifted_test){schema->prices[i], 1, 1};
    for (uint32_t i = 0; i < schema->effect_count; i++) {
        const lifted_effect *effect = &schema->effects[i];
        span bounds = relation_bounds(relation_of(t->g, &effect->atom));
        span from = span_before_adding(bounds, effect->amount);
        if (effect->adds && from.least <= from.most)
            t->tests[t->test_count++] = (lifted_test){effect->atom, from.least, from.most};
    }
}

/* Gives the first answer of a join of some of the listed tests, with `given` bound beforehand. */
static bool join_some(tracer *t, lifted_instance given, uint32_t from, uint32_t to)
{
    join *j = &t->g->join;
    join_begin(t->g, given.schema);
    j->partial = true;
    memcpy(j->arguments, given.arguments, given.schema->parameter_count * sizeof(lifted_term));
    for (uint32_t i = from; i < to; i++)
        join_add(t->g, &t->tests[i]);
    return join_next(t->g);
}

/* Binds the arguments on which all ways to meet the tests before `blocker` agree. If that leaves
 * it some way to hold, takes one of those ways whole. */
static void narrow(tracer *t, const lifted_schema *schema, lifted_term *arguments, uint32_t blocker)
{
    const lifted_term *found = t->g->join.arguments;
    lifted_instance given = {schema, arguments};
    size_t size = schema->parameter_count * sizeof(lifted_term);
    if (!join_some(t, given, 0, blocker))
        return;
    memcpy(t->sample, found, size);
    memcpy(arguments, found, size);
    for (int tried = 0; tried < MOST_SAMPLES && join_next(t->g); tried++)
        for (uint32_t i = 0; i < schema->parameter_count; i++)
            if (arguments[i] != found[i])
                arguments[i] = UNBOUND;
    if (join_some(t, given, blocker, blocker + 1))
        memcpy(arguments, t->sample, size);
}

static void bind_sole_objects(const grounder *g, const lifted_schema *schema,
                              lifted_term *arguments)
{
    for (uint32_t i = 0; i < schema->parameter_count; i++) {
        lifted_term first = type_next(g, schema->types[i], 0);
        if (first != UNBOUND && type_next(g, schema->types[i], (uint32_t)first + 1) == UNBOUND)
            arguments[i] = first;
    }
}

/* Finds what keeps the join's schema from applying with the join's arguments. */
static bool find_blocker(tracer *t, need *found)
{
    grounder *g = t->g;
    const lifted_schema *schema = g->join.schema;
    size_t size = schema->parameter_count * sizeof(lifted_term);
    lifted_term *arguments = arena_alloc(t->scratch, size);
    lifted_term *objects = arena_alloc(t->scratch, g->most_arity * sizeof(lifted_term));
    if (!arguments || !objects)
        return false;
    found->needer = (lifted_instance){schema, memcpy(arguments, g->join.arguments, size)};
    bind_sole_objects(g, schema, arguments);
    list_tests(t, schema);
    uint32_t blocker = 0;
    while (blocker < t->test_count && join_some(t, found->needer, 0, blocker + 1))
        blocker++;
    if (blocker == t->test_count)
        return false;
    narrow(t, schema, arguments, blocker);
    found->test = t->tests[blocker];
    found->written = found->test.atom.terms;
    for (uint32_t i = 0; i < relation_of(g, &found->test.atom)->arity; i++)
        objects[i] = lifted_bind(found->test.atom.terms[i], arguments);
    found->test.atom.terms = objects;
    return grounder_going(g);
}

static bool is_in_chain(const tracer *t, const lifted_test *test)
{
    size_t size = relation_of(t->g, &test->atom)->arity * sizeof(lifted_term);
    for (uint32_t i = 0; i < t->count; i++) {
        const lifted_test *earlier = &t->chain[i].test;
        if (earlier->atom.relation == test->atom.relation &&
            (size == 0 || memcmp(earlier->atom.terms, test->atom.terms, size) == 0))
            return true;
    }
    return false;
}

static bool could_meet(const grounder *g, const lifted_effect *effect, const lifted_test *test)
{
    span bounds = relation_bounds(relation_of(g, &test->atom));
    if (effect->atom.relation != test->atom.relation ||
        !span_meets(bounds, test->least, test->most))
        return false;
    if (!effect->adds)
        return effect->amount >= test->least && effect->amount <= test->most;
    return effect->amount > 0 ? test->least > bounds.least : test->most < bounds.most;
}

/* Of the actions that would meet the last test, takes the first that gets past what never changes,
 * or else the first. One that needs a test of the chain explains nothing. */
static bool lengthen(tracer *t)
{
    grounder *g = t->g;
    const lifted_domain *domain = g->result.domain;
    const lifted_test *last = &t->chain[t->count - 1].test;
    need best = {0}, found;
    bool changes = false;
    for (uint32_t i = 0; i < domain->schema_count && !changes && grounder_spend(g, 1); i++) {
        const lifted_schema *schema = &domain->schemas[i];
        for (uint32_t k = 0; k < schema->effect_count && !changes && grounder_going(g); k++) {
            if (!could_meet(g, &schema->effects[k], last))
                continue;
            join_begin(g, schema);
            if (!join_match(g, &schema->effects[k].atom, last->atom.terms) ||
                !find_blocker(t, &found) || is_in_chain(t, &found.test))
                continue;
            changes = g->relations[found.test.atom.relation].changes;
            if (changes || !best.needer.schema)
                best = found;
        }
    }
    if (best.needer.schema)
        t->chain[t->count++] = best;
    return best.needer.schema != NULL;
}

uint32_t trace_chain(grounder *g, arena *scratch, const lifted_test *goal,
                     const lifted_schema *schema, need *chain)
{
    grounding before = g->result;
    lifted_limits limits = g->limits;
    g->limits = (lifted_limits){.work = before.work + TRACE_WORK};
    grounder_schedule(g);

    tracer t = {g, scratch, chain};
    t.tests = arena_alloc(scratch, g->most_tests * sizeof *t.tests);
    t.sample = arena_alloc(scratch, g->most_parameters * sizeof *t.sample);
    bool roomy = t.tests && t.sample;
    if (goal) {
        t.chain[t.count++] = (need){.test = *goal};
    } else if (roomy) {
        join_begin(g, schema);
        t.count = find_blocker(&t, &t.chain[0]);
    }
    while (roomy && t.count > 0 && t.count < MOST_LINKS && lengthen(&t))
        ;
    g->limits = limits;
    g->result = before;
    return t.count;
}
