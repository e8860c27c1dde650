/* The ground planner: cheapest sequences of actions over bounded integer variables. It knows no
 * world and no names: variables, actions and rules are numbered by their place in the model.
 *
 * A *model* compiles to a *task*, which never changes and which any number of searches may share,
 * across threads too. A *search* answers one *question* at a time, a slice of work at a time. The
 * answer depends only on the task and the question: not on how the work was cut, nor on what the
 * search did before. */
#ifndef WITS_SEARCH_STRIPS_H
#define WITS_SEARCH_STRIPS_H

#include "base/memory.h"

#define STRIPS_NONE UINT32_MAX

/* ---- Models. What these comments ask of a model or a question is for the caller to check. ---- */

/* A fact is {0, 1}. `least` is at most `most`. */
typedef struct {
    int32_t least, most;
} strips_variable;

/* Holds when least <= value <= most. The range may reach past the variable's, or be empty. */
typedef struct {
    uint32_t variable;
    int32_t least, most;
} strips_test;

/* Sets the variable to `amount`, or adds `amount` to it. */
typedef struct {
    uint32_t variable;
    int32_t amount;
    bool adds;
} strips_effect;

/* Applies where all its tests hold, unless it would leave a variable out of bounds or lead to a
 * forbidden state. Its effects on one variable combine in order, so a later set wins. */
typedef struct {
    const strips_test *tests;
    const strips_effect *effects;
    uint32_t test_count, effect_count;
    double cost; /* 0 or more; INFINITY: not available, unless a question gives another cost */
} strips_action;

/* No step may lead to a state in which all these tests hold. The start is exempt. */
typedef struct {
    const strips_test *tests;
    uint32_t test_count;
} strips_rule;

typedef struct {
    const strips_variable *variables;
    const strips_action *actions;
    const strips_rule *forbidden;
    uint32_t variable_count, action_count, forbidden_count;
} strips_model;

typedef struct strips_task strips_task;

/* Keeps nothing of `model`. NULL when out of memory. */
strips_task *strips_compile(memory *mem, const strips_model *model);
void strips_task_free(strips_task *task); /* NULL is allowed */

/* ---- Questions ---- */

typedef enum {
    STRIPS_CHEAPEST,
    STRIPS_FAST, /* greedy, led by relaxed plans: any plan, usually much sooner */
} strips_mode;

/* What leads the search; tests force each in turn. In fast mode, relaxed plans stand in for the
 * landmarks, and a plan that was found blindly is known to be cheapest. */
typedef enum { STRIPS_AUTOMATIC, STRIPS_BLIND, STRIPS_LANDMARKS } strips_guide;

typedef struct {
    const int32_t *start; /* a value for each variable, within its bounds */
    const strips_test *goal;
    uint32_t goal_count;
    const double *costs; /* NULL, or one for each action: 0 or more; INFINITY: not available */
    strips_mode mode;
    strips_guide guide;
    uint32_t node_limit; /* the most states to hold; 0: no limit */
    size_t memory_limit; /* the most bytes for them, besides tables of the task's size; 0: none */
} strips_question;

typedef enum {
    STRIPS_SEARCHING,
    STRIPS_FOUND,
    STRIPS_NO_PLAN,
    STRIPS_NODE_LIMIT,   /* cut short: a plan may exist */
    STRIPS_MEMORY_LIMIT, /* likewise */
    STRIPS_OUT_OF_MEMORY,
} strips_status;

/* Good at any time, so it also serves to show progress. */
typedef struct {
    strips_status status;
    const uint32_t *steps; /* FOUND: the actions, in order; none if the goal holds at the start */
    uint32_t step_count;
    double cost;   /* FOUND: the sum of the steps' costs, in order */
    bool cheapest; /* FOUND: false if a cheaper plan may exist */
    double bound;  /* no plan costs less than this */
    uint32_t nodes;
    uint64_t work;
} strips_result;

typedef struct strips_search strips_search;

/* A search belongs to no task. It keeps its buffers from one question to the next, and allocates
 * nothing for a question that it has room for. NULL when out of memory. */
strips_search *strips_search_new(memory *mem);
void strips_search_free(strips_search *search); /* NULL is allowed */

/* Drops the last question and takes this one, which is copied. `task` must last as long as the
 * search is stepped or asked why. Running out of memory here shows in the status. */
void strips_begin(strips_search *search, const strips_task *task, const strips_question *question);

/* Searches until the end, or until `work` more is done; UINT64_MAX is no limit. A unit of work is
 * a few nanoseconds. A call always makes progress, and may overrun by the work of one state,
 * of growing a table, or of a whole tiny search. */
strips_status strips_step(strips_search *search, uint64_t work);

/* The search's own; it and its steps last until the next question. */
const strips_result *strips_outcome(const strips_search *search);

/* ---- Why. These leave the result as it is; what they give lasts until the next of them. ---- */

typedef enum {
    STRIPS_NEEDS,       /* `action` would bring the test about, but needs the next link's test */
    STRIPS_NO_ACTION,   /* a root: no action brings the test about */
    STRIPS_UNAVAILABLE, /* a root: `action` would, but is not available */
    STRIPS_CIRCULAR,    /* a root: the test is earlier in this chain, so it needs itself */
} strips_cause;

/* A test that can never hold. An action's tests here are those of the model, narrowed to the
 * variable's bounds, to each other and to the values from which its effects stay in bounds.
 * Where they contradict each other, `least` is above `most`. */
typedef struct {
    strips_test test;
    strips_cause cause;
    uint32_t action; /* or STRIPS_NONE */
    uint32_t depth;  /* 0: a test of the goal, which begins a chain */
} strips_link;

typedef struct {
    /* For each goal test that nothing can bring about, a chain from it down to a root. */
    const strips_link *links;
    uint32_t link_count;

    /* With no links, the nearest miss: of the states tried, a cheapest one that meets the most
     * goal tests. After NO_PLAN, every state that could matter was tried. */
    const uint32_t *steps; /* the way there */
    const uint32_t *unmet; /* the goal tests that fail there, by their place in the question */
    uint32_t step_count, unmet_count;
    uint32_t rule; /* the first rule that refused a step in the search, or STRIPS_NONE */
} strips_failure;

/* For a search that ended with no plan or was cut short. False when out of memory. */
bool strips_why_no_plan(strips_search *search, strips_failure *failure);

/* The first of these that is true. */
typedef enum {
    STRIPS_USED,
    STRIPS_NOT_AVAILABLE,
    STRIPS_NOT_RELEVANT,  /* it brings about nothing that the goal needs, however indirectly */
    STRIPS_NEVER_APPLIES, /* one of its tests can never hold: see the links */
    STRIPS_NOT_CHOSEN,    /* it may help, but the plan is no dearer without it, or there is none */
} strips_use;

typedef struct {
    strips_use use;
    const strips_link *links; /* NEVER_APPLIES: a chain for each such test, from depth 0 */
    uint32_t link_count;
} strips_verdict;

/* For a search that has ended. False when out of memory. */
bool strips_why_not(strips_search *search, uint32_t action, strips_verdict *verdict);

#endif
