/* The planner, for the files that make up the act. Its children are its goals, then an operator for
 * each action of its domain, then a fact for each fact and counter. Only operators ever run.
 *
 * What it has seen, and which goals and steps have failed, outlives a run. So a planner that has no
 * plan, and starts again on each turn, asks nothing until something changes. A *print* is a hash
 * that has been cut to fit a double. */
#ifndef WITS_ACTS_PLANNER_H
#define WITS_ACTS_PLANNER_H

#include "acts/acts.h"
#include "core/inquiry.h"

enum {
    DOUBLING_LIMIT = 4,            /* of the back-off */
    FIRST_STEP = sizeof(uint32_t), /* in a packed answer */
};

typedef struct {
    symbol *domain;
    formula sense;
    double tries, set_aside, patience, back_off, node_limit, memory_limit;
    bool fast;

    domain known;
    const node *operators, *facts; /* among its children */
} planner_def;

typedef enum {
    PLAN_SOUND,
    PLAN_STALE, /* it no longer reaches the goal; its running step goes on until there is another */
    PLAN_SETTLING /* its step has succeeded, and the effects have yet to show */
} plan_phase;

typedef struct {
    symbol *plan;          /* a packed answer */
    symbol *question;      /* of the inquiry that it holds and waits for */
    symbol *scene;         /* what `sense` last gave */
    symbol *setbacks;      /* a list of them, oldest first */
    uint32_t goal, asking; /* a goal's position, from 1: the one pursued, and the one asked about */
    uint32_t at;           /* where the current step is in `plan` */
    uint32_t phase;
    double seen;    /* the print of all that it reads */
    double checked; /* `seen`, when the plan was last found sound */
    double began;   /* `seen`, when the step began */
    double asked;   /* the goal's print, when the question was put */
    double settled_by;
    double domain; /* the print of the one whose numbers are in the symbols above */
} planner_state;

typedef struct {
    symbol *tests; /* a packed goal, unless `choose` gives one */
    formula choose, when, score;
    double priority;
} goal_def;

typedef struct {
    symbol *tests;
    symbol *refusal; /* the last answer, if it was no plan */
    double score;
    double print;         /* of all that matters to this goal */
    double refused_print; /* of the question that was refused */
    double retry_at;
    uint32_t refusals; /* of that question */
} goal_state;

enum { GOAL_WANTED, GOAL_MET, GOAL_FLAG_COUNT };

typedef struct {
    formula cost, available;
    script_constant bind; /* gives the leaf for a step's arguments; a child comes before it */
    const expression *writes;
    symbol *needs, *gives; /* as they were written */
    bool committed;
} operator_def;

/* A step that has failed, and not succeeded since. */
typedef struct {
    plan_step step;
    uint32_t failures;
    double until; /* it is set aside till then, once it has had its tries */
    const char *reason;
} setback;

/* One agent's planner. */
typedef struct {
    frame *frame;
    const node *act;
    unsigned lane;
    const planner_def *def;
    planner_state *state;
} planner;

static inline double print_of(uint64_t hash)
{
    return (double)(hash >> 11 | 1);
}

static inline planner planner_at(frame *f, const node *n, unsigned lane)
{
    return (planner){f, n, lane, n->def, act_state(f, n, lane)};
}

static inline bool planner_halted(const planner *p)
{
    return act_halted(p->frame, p->lane);
}

static inline goal_state *goal_state_of(const planner *p, const node *goal)
{
    return act_state(p->frame, goal, p->lane);
}

static inline bool goal_is(const planner *p, const node *goal, unsigned flag)
{
    return act_flags(p->frame, goal)[flag] & lane_bit(p->lane);
}

/* Whether it has no plan as things stand, and the time to try again has not come. */
static inline bool goal_is_refused(const planner *p, const node *goal)
{
    const goal_state *state = goal_state_of(p, goal);
    return state->refusal && state->refused_print == state->print &&
           !time_reached(p->frame->world, state->retry_at);
}

/* The plan from its current step on. */
static inline packed planner_rest(const planner *p)
{
    packed rest = packed_symbol(p->state->plan);
    return p->state->plan ? (packed){rest.at + p->state->at, rest.end} : rest;
}

/* False if there is none. */
static inline bool planner_step(const planner *p, plan_step *step)
{
    packed rest = planner_rest(p);
    return step_read(&p->def->known, &rest, step);
}

/* Takes over `with`. */
static inline void replace_symbol(symbol **field, symbol *with)
{
    symbol_drop(*field);
    *field = with;
}

/* ---- planner_facts.c. Where these fail, the planner ends with an error, and so is halted. ---- */

bool planner_no_memory(const planner *p);

/* Reads the facts, and brings `seen` and the goals up to date. */
bool planner_look(const planner *p);

/* Writes how each of its questions begins, after the domain's hash. */
void planner_write_options(const planner_def *def, text *out);

/* Writes the question for a goal, from the facts that matter to it: see inquiry_write. */
void planner_write_question(const planner *p, const node *goal);

/* Reads that question. It points into the service's bytes; the caller frees it, even on failure. */
bool planner_open_puzzle(const planner *p, const node *goal, puzzle *opened);

/* Whether the step is available, and not set aside. */
bool planner_may_take(const planner *p, const plan_step *step);

/* Writes the question that searches this grounding, with the agent's costs. */
bool planner_write_costs(const planner *p, const inquiry *basis);

/* ---- planner_steps.c ---- */

bool setback_read(const planner *p, packed *in, setback *found);
void setback_write(text *out, const setback *of);
bool setback_is_aside(const planner *p, const setback *of);

/* Counts a failure of the step, or with `reason` NULL forgets its failures. */
void planner_note_outcome(const planner *p, const plan_step *step, const char *reason);

/* Sets a call's values to the step's arguments, which `room` holds until they are dropped. */
bool step_hold_arguments(world *w, const plan_step *step, value *room, value_list *list);
void step_drop_arguments(world *w, value *room, value_list list);

/* ---- planner_keep.c ---- */

/* Whether fields that have been loaded are of this domain, and safe to read a step from. */
bool planner_fits(const planner *p);
bool planner_keep(archive *a, frame *f, const node *n, unsigned lane);
bool goal_keep(archive *a, frame *f, const node *n, unsigned lane);

/* ---- planner_why.c ---- */

void planner_explain(explainer *x, frame *f, const node *n, unsigned lane);
void planner_report(details *d, frame *f, const node *n, unsigned lane);

#endif
