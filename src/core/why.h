/* "Why?": what runs for an agent, and the reasons. It reads what the last turn left, and runs no
 * script. A kind of act takes part through its `explain`, which is called if the act is running or
 * has succeeded or failed, and which picks the children that matter. */
#ifndef WITS_CORE_WHY_H
#define WITS_CORE_WHY_H

#include "core/formula.h"

/* One clause of the answer. */
typedef struct {
    const act_bits *act;
    const char *state;        /* of the act's frame */
    uint32_t from;            /* where its words begin; they end where the next one's do */
    const formula *condition; /* if it is about one */
    bool held, as_tested;
    const value *note;      /* if it quotes why an act failed */
    bool scored, is_detail; /* a detail is a factor of the score before it */
    double score, input;    /* if scored; the input may be NaN, for none */
} clause;

struct explainer {
    world *world;
    bool idle; /* nothing runs, so acts that succeeded are worth a word */
    text words;
    ARRAY(clause) reasons;
    text running; /* the names of the innermost running acts, each ended by a zero byte */
    uint32_t running_count;
    bool cut;
};

/* ---- For a kind's `explain` ---- */

void explain_act(explainer *x, frame *f, const node *n, unsigned lane);

/* Every child, and the nested act. For a leaf that has ended, how. */
void explain_parts(explainer *x, frame *f, const node *n, unsigned lane);

/* Begins a reason of this act, and returns the text to write it in. */
text *explain_begin(explainer *x, const frame *f, const node *n);

/* Writes the formula with its values: "dist (1) <= 2". */
void explain_formula(text *out, const frame *f, const formula *of, unsigned lane);

/* The same with the values that the keys have now, and with none. */
void explain_formula_now(text *out, const frame *f, const formula *of, unsigned lane);
void explain_source(text *out, const formula *of);

/* Ends the reason with how an expression comes out now, for an act that may not have tested it. */
void explain_present(explainer *x, const frame *f, const formula *of, unsigned lane);

/* Ends the reason with how the condition last came out: "dist (1) <= 2 is true". */
void explain_condition(explainer *x, const frame *f, const formula *of, unsigned lane);

/* Gives the reason a score, or makes it a factor of the last score. `input` may be NaN, for none.
 */
void explain_score(explainer *x, double score);
void explain_factor(explainer *x, double factor, double input);

/* Writes the seconds until `time`: "1.5 s". */
void explain_time_left(text *out, const world *w, double time);

/* ---- Asking ---- */

/* Fills `x`, which the caller frees, even on failure. */
bool agent_explain(seat at, explainer *x);

/* The same into one from explainer_in, which may be filled many times. */
bool agent_explain_again(seat at, explainer *x);
explainer explainer_in(memory *mem);
void explainer_free(explainer *x);
size_t reason_length(const explainer *x, uint32_t index);

/* Adds how the answer begins: "chase runs". */
void explain_heading(const explainer *x, text *out);

/* The answer as one sentence, in place of what `out` held. */
bool agent_why(seat at, text *out);

/* The same with one reason a line, and a bar before each that has a score. */
bool agent_why_in_bars(seat at, text *out);

/* Why an act has just failed: what it said, or else the reasons in words. The caller holds it. */
value act_why_failed(frame *f, const node *n, unsigned lane);

#endif
