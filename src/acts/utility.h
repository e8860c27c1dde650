/* A utility selector, for the files that make it up. Its children are its options, highest tier
 * first. An option's are its act, its considerations, and its targets if it has any. An option runs
 * while its act does; the other parts are never ticked. */
#ifndef WITS_ACTS_UTILITY_H
#define WITS_ACTS_UTILITY_H

#include "acts/acts.h"

typedef struct {
    double threshold, inertia, every;
    bool weighted;
    double top;             /* 0: all */
    double under_threshold; /* the highest score that is too low */
    bool has_min_time, has_targets;
} utility_def;

typedef struct {
    double weight, priority, min_time;
    bool compensate;
    uint32_t consideration_count;
    const node *targets; /* NULL if it has none */
} option_def;

/* An option's flags. It has been ticked in the last turn; it is to be ticked in this round; it
 * runs, but its score is that of a better target. */
enum { OPTION_TRIED, OPTION_PICKED, OPTION_TURNING, OPTION_FLAG_COUNT };

/* Its state is its score, without inertia. For a batch, those are a column. */
static inline double *option_score(const frame *f, const node *option, unsigned lane)
{
    return act_state(f, option, lane);
}

/* ---- consideration.c ---- */

/* For the `prepare` of a consideration's child, a solitary part: the input is what this function
 * gives for that child. NaN is no value. */
typedef double measure_fn(frame *f, const node *n, unsigned lane);
void consideration_measure(const node *n, measure_fn *measure);

/* Scores an option for a batch of agents, or for one. Those of `watching` are woken when an input
 * may have changed. The inputs that were needed are kept, for why(). */
void option_weigh(frame *f, const node *option, lanes set, lanes watching);

/* Puts the kept inputs of an option with targets aside, or brings them back. */
void inputs_put_aside(const frame *f, const node *option, unsigned lane);
void inputs_bring_back(const frame *f, const node *option, unsigned lane);

void inputs_explain(explainer *x, frame *f, const node *option, unsigned lane);

/* As formula_value, but the agent is woken for a change only if it is `watching`. */
bool input_value(frame *f, const formula *of, unsigned lane, lanes watching, value *out);

/* ---- targets.c: for one agent at a time ---- */

enum { FAILED_TARGET_LIMIT = 8 };

/* The pairs that have failed in this turn. Their targets are held. */
typedef struct {
    uint32_t count;
    struct {
        const node *option;
        value target;
    } pairs[FAILED_TARGET_LIMIT];
} failed_targets;

/* Scores the option while the key holds `target`, which fits it. Nobody is told of that. */
double option_weigh_with(frame *f, const node *option, unsigned lane, const key *into,
                         value target);

/* For `prepare`: the key of this name, which must be fit for that. */
bool targets_find_key(const node *n, const symbol *name, const key **found, fault *into);

/* Gives the option its best target, and that pair's score. With `stays`, a running pair is best. */
void targets_weigh(frame *f, const node *option, unsigned lane, bool stays);

/* After its act has failed: the same among the others. False, with nothing changed, if none is
 * left at the threshold. */
bool targets_weigh_rest(frame *f, const node *option, unsigned lane, failed_targets *failed);
void targets_forget(world *w, failed_targets *failed);

/* Cancels the option if its target has despawned. True if its best one has. */
bool targets_drop_gone(frame *f, const node *option, unsigned lane);

/* Ends whatever ran before, and puts the best target into the key. */
void targets_take(frame *f, const node *option, unsigned lane);

/* Nil if the option has none. */
value targets_best(const frame *f, const node *option, unsigned lane);

/* It is not used if the consideration has a function for a curve. */
const curve *consideration_curve(const node *n);

#endif
