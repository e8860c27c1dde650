/* What the grounder's files share.
 *
 * Grounding pretends that an atom keeps every value it ever had, so each has a range that only
 * widens: its *reach*. A fact that comes true is joined with the facts before it to find the
 * *steps* (schemas with arguments) that it completes. A step waits until its other tests are within
 * reach, and then widens the reach of what it changes. */
#ifndef WITS_SEARCH_GROUNDER_H
#define WITS_SEARCH_GROUNDER_H

#include "base/array.h"
#include "base/map.h"
#include "search/lifted.h"

/* An argument that has no object yet. */
enum { UNBOUND = -1 };

typedef enum { RAISE, LOWER, DIRECTION_COUNT } direction;

typedef struct {
    int32_t least, most;
} span;

static inline bool span_meets(span of, int32_t least, int32_t most)
{
    return least <= most && least <= of.most && most >= of.least;
}

typedef struct ground_atom {
    struct ground_atom *same_hash, *next_queued;
    struct ground_atom **next_indexed; /* by position, then in its relation; NULL until indexed */
    struct step_link *waiting, *movers[DIRECTION_COUNT];
    double price;
    span reach;
    int32_t start;
    uint32_t relation, variable;
    uint32_t test_at, effect_at; /* in the step being made, if that entry is about this atom */
    bool queued, wanted[DIRECTION_COUNT];
    lifted_term objects[];
} ground_atom;

typedef struct {
    ground_atom *atom;
    int32_t least, most;
} ground_test;

static inline bool in_reach(const ground_test *test)
{
    return span_meets(test->atom->reach, test->least, test->most);
}

typedef struct {
    ground_atom *atom;
    int32_t amount;
    bool adds;
} ground_effect;

/* It has at most one test and one effect for an atom, and its tests keep its adds in bounds. */
typedef struct ground_step {
    struct ground_step *next;      /* of its schema */
    struct ground_step *next_work; /* on the list of those to be dealt with */
    ground_test *tests;
    ground_effect *effects;
    double cost;
    uint32_t test_count, effect_count;
    uint32_t unmet; /* tests that are out of reach */
    bool relevant;
    lifted_term arguments[];
} ground_step;

typedef struct step_link {
    struct step_link *next;
    ground_step *step;
    const ground_test *test; /* that it waits for */
} step_link;

/* The domain's schemas, and then its rules. */
typedef struct {
    const lifted_schema *schema;
    ground_step *first, *last;
    uint64_t work;
    uint32_t count;
    bool applies; /* with some arguments, if only to change nothing */
} schema_steps;

/* A test that a fact of its relation may meet. */
typedef struct trigger {
    struct trigger *next;
    schema_steps *owner;
    const lifted_test *test;
} trigger;

typedef struct {
    ground_atom *first;
    uint32_t count;
} atom_list;

typedef struct {
    atom_list all, *by_object; /* its indexed facts; by position, then object */
    trigger *triggers;
    bool changes; /* some schema has an effect on it */
} relation_facts;

/* One choice of a join: a fact for `test`, or with no test an object for `parameter`. */
typedef struct {
    const lifted_test *test;
    ground_atom *next_atom;
    uint32_t list, parameter, next_object;
    uint32_t settled, bound; /* the join's, before the choice */
} join_level;

typedef struct {
    const lifted_schema *schema;
    lifted_term *arguments;
    const lifted_test **tests; /* the first `settled` hold */
    uint32_t *trail;           /* the `bound` parameters, in the order in which they were bound */
    join_level *levels;
    uint32_t test_count, settled, bound, depth;
    const lifted_test *cause; /* tests before this one may not use `newest` */
    const ground_atom *newest;
    bool partial; /* parameters that no test mentions stay unbound */
    bool fresh;   /* `arguments` have grown since they were last tested */
} join;

typedef struct {
    grounding result;
    memory *outer, mem; /* a refusal by `mem` sets the status */
    arena kept, steps;  /* `steps` is freed once there is a model */
    lifted_limits limits;
    uint64_t next_poll;

    uint64_t *members; /* for each type, a bit for each object */
    size_t member_words;
    map atoms;
    relation_facts *relations;
    schema_steps *schemas;
    uint32_t step_count;
    uint32_t most_parameters, most_tests, most_arity; /* a test here: any atom of a schema */
    lifted_term *objects;                             /* room for one atom's */
    join join;
} grounder;

static inline bool grounder_going(const grounder *g)
{
    return g->result.status <= LIFTED_UNREACHABLE;
}

/* ---- ground_facts.c. What gives false or NULL for a failure has set the status. ---- */

/* Zeroed. */
void *grounder_alloc(grounder *g, arena *from, size_t count, size_t size);

/* Sets when the limits are next looked at, and looks at them. */
void grounder_schedule(grounder *g);
bool grounder_poll(grounder *g);

static inline bool grounder_spend(grounder *g, uint64_t work)
{
    return (g->result.work += work) < g->next_poll || grounder_poll(g);
}

bool types_gather(grounder *g);

static inline bool type_has(const grounder *g, uint32_t type, lifted_term object)
{
    return g->members[type * g->member_words + (uint32_t)object / 64] >> (uint32_t)object % 64 & 1;
}

/* The first of its objects from `from` on, or UNBOUND. */
lifted_term type_next(const grounder *g, uint32_t type, uint32_t from);

static inline const lifted_relation *relation_of(const grounder *g, const lifted_atom *atom)
{
    return &g->result.domain->relations[atom->relation];
}

/* The values that its atoms can have. */
static inline span relation_bounds(const lifted_relation *of)
{
    return of->kind == LIFTED_COUNTER ? (span){of->least, of->most} : (span){0, 1};
}

/* Whether only an indexed fact can meet it. */
static inline bool test_needs_fact(const grounder *g, const lifted_test *test)
{
    lifted_kind kind = relation_of(g, &test->atom)->kind;
    return test->least == 1 && test->most >= 1 &&
           (kind == LIFTED_PREDICATE || kind == LIFTED_TABLE);
}

/* `arguments` bind all of the atom's parameters. atom_find gives NULL for one not yet made. */
ground_atom *atom_find(grounder *g, const lifted_atom *atom, const lifted_term *arguments);
ground_atom *atom_make(grounder *g, const lifted_atom *atom, const lifted_term *arguments);
bool test_in_reach(grounder *g, const lifted_test *test, const lifted_term *arguments);

/* From now on joins find it. */
bool atom_index(grounder *g, ground_atom *atom);

/* ---- ground_join.c: the arguments with which some tests are all in reach ---- */

bool join_prepare(grounder *g);

/* Begins with no tests, and nothing bound. */
void join_begin(grounder *g, const lifted_schema *schema);

/* Binds the atom's parameters to these objects, passing over any that is UNBOUND. False if they do
 * not fit it. */
bool join_match(grounder *g, const lifted_atom *atom, const lifted_term *objects);

static inline void join_add(grounder *g, const lifted_test *test)
{
    g->join.tests[g->join.test_count++] = test;
}

/* Puts the next answer into the join's `arguments`. False at the end, or at a limit. */
bool join_next(grounder *g);

/* ---- ground_reach.c ---- */

/* Finds every step, and the reach of every atom. */
bool ground_reach(grounder *g);
void reach_widen(const grounder *g, const ground_effect *effect);

/* The values from which adding `amount` stays within `bounds`; maybe none. */
span span_before_adding(span bounds, int64_t amount);

/* ---- ground_trace.c ---- */

enum { MOST_LINKS = 200 };

/* A link of a chain. The test has no parameters, though it may have UNBOUND objects. */
typedef struct {
    lifted_instance needer; /* no schema: the goal */
    lifted_test test;
    const lifted_term *written; /* the test's terms in the needer's schema, if it was traced */
} need;

/* Fills `chain`, from the goal's test, or with none from what blocks `schema`, and counts its
 * links. They point into `scratch`. It has a budget of its own, and running out of that or of
 * memory only makes the chain shorter. */
uint32_t trace_chain(grounder *g, arena *scratch, const lifted_test *goal,
                     const lifted_schema *schema, need *chain);

/* ---- ground_model.c ---- */

/* Fills in the result from the steps that matter to the goal, which is in reach. */
bool ground_model(grounder *g);

#endif
