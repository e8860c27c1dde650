#include "core/why.h"

#include "core/steer.h"

#include <math.h>
#include <string.h>

text *explain_begin(explainer *x, const frame *f, const node *n)
{
    clause begun = {act_bits_of(f, n), f->state, (uint32_t)x->words.length};
    x->cut |= !array_push(x->words.mem, &x->reasons, begun);
    return &x->words;
}

static clause *last_reason(const explainer *x)
{
    return x->cut || !x->reasons.count ? NULL : &x->reasons.items[x->reasons.count - 1];
}

typedef struct {
    text *out;
    const char *source;
    size_t written;
} quotation;

/* Up to `end`, on one line. */
static void quote(quotation *q, size_t end)
{
    while (q->written < end) {
        size_t blank = strspn(q->source + q->written, " \t\r\n");
        bool inside = q->written > 0 && q->source[q->written + blank];
        text_add_bytes(q->out, blank ? " " : q->source + q->written, !blank || inside);
        q->written += blank ? blank : 1;
    }
}

static void quote_with_value(void *user, size_t from, size_t to, const value *held)
{
    quotation *q = user;
    quote(q, to);
    text_add(q->out, " (");
    value_describe(q->out, held);
    text_add(q->out, ")");
}

/* With `f` NULL, it has no values. */
static void write_formula(text *out, const frame *f, const formula *of, unsigned lane,
                          bool as_tested)
{
    if (!of->act) {
        text_add(out, "what the script had before it was edited");
        return;
    }
    if (!of->expression) {
        text_format(out, "the function at %s", of->act->where);
        return;
    }
    quotation q = {out, of->expression->source};
    if (f)
        expression_mentions(of->expression, f, lane, as_tested, quote_with_value, &q);
    quote(&q, strlen(q.source));
}

void explain_formula(text *out, const frame *f, const formula *of, unsigned lane)
{
    write_formula(out, f, of, lane, true);
}

void explain_formula_now(text *out, const frame *f, const formula *of, unsigned lane)
{
    write_formula(out, f, of, lane, false);
}

void explain_source(text *out, const formula *of)
{
    write_formula(out, NULL, of, 0, false);
}

static void conclude(explainer *x, const formula *of, const char *verb, bool held, bool as_tested)
{
    text_format(&x->words, " %s %s", verb, held ? "true" : "false");
    if (last_reason(x)) {
        last_reason(x)->condition = of;
        last_reason(x)->held = held;
        last_reason(x)->as_tested = as_tested;
    }
}

void explain_present(explainer *x, const frame *f, const formula *of, unsigned lane)
{
    value now;
    bool known = of->expression && expression_value(of->expression, f, lane, &now);
    write_formula(&x->words, f, of, lane, false);
    if (known)
        conclude(x, of, "is", value_truth(&now), false);
    else
        text_add(&x->words, " decides");
}

/* Values that would no longer give the result are left out, as they would mislead. */
void explain_condition(explainer *x, const frame *f, const formula *of, unsigned lane)
{
    if (!of->act) {
        explain_source(&x->words, of);
        text_add(&x->words, " settled it");
        return;
    }
    bool held = *formula_held(f, of) & lane_bit(lane);
    value again;
    bool stands = !of->expression || (expression_recall(of->expression, f, lane, &again) &&
                                      value_truth(&again) == held);
    write_formula(&x->words, stands ? f : NULL, of, lane, true);
    conclude(x, of, stands ? "is" : "was", held, true);
}

static void add_score(explainer *x, double score, double input, bool is_detail)
{
    clause *reason = last_reason(x);
    if (reason) {
        reason->scored = true;
        reason->score = score;
        reason->input = input;
        reason->is_detail = is_detail;
    }
}

void explain_score(explainer *x, double score)
{
    add_score(x, score, NAN, false);
}

void explain_factor(explainer *x, double factor, double input)
{
    add_score(x, factor, input, true);
}

void explain_time_left(text *out, const world *w, double time)
{
    text_format(out, "%s s", number_text(number_most(time - w->now, 0), 3).bytes);
}

/* A stand-in goes by the name of the host act that it serves. */
static const char *shown_name(const frame *f, const node *n)
{
    return node_label(node_stands_in(n) ? f->owner : n);
}

static void explain_failure(explainer *x, const frame *f, const node *n, const value *note)
{
    text *out = explain_begin(x, f, n);
    text_format(out, "%s failed%s", shown_name(f, n), note ? ": " : "");
    if (note && note->type == WITS_STRING)
        text_add(out, note->as.string->bytes);
    else if (note)
        value_describe(out, note);
    if (last_reason(x))
        last_reason(x)->note = note;
}

void explain_parts(explainer *x, frame *f, const node *n, unsigned lane)
{
    const act_bits *bits = act_bits_of(f, n);
    frame inner;
    if (act_nested(f, n, lane, &inner)) {
        explain_act(x, &inner, inner.program->root, lane);
    } else if (n->child_count || bits->running & lane_bit(lane)) {
        for (uint32_t i = 0; i < n->child_count; i++)
            explain_act(x, f, &n->children[i], lane);
    } else if (bits->failed & lane_bit(lane)) {
        explain_failure(x, f, n, NULL);
    } else if (x->idle) {
        text_format(explain_begin(x, f, n), "%s succeeded", shown_name(f, n));
    }
}

/* The named acts that lead to this one, each with a slash after it. A name that repeats the next,
 * as a state's often does its act's, is left out. */
static void add_names_above(text *out, const frame *f, const node *n, const symbol *next)
{
    const node *above = n->parent ? n->parent : f->owner;
    if (!above)
        return;
    bool shown = above->name && above->name != next && !node_stands_in(above);
    add_names_above(out, n->parent ? f : f->outer, above, shown ? above->name : next);
    if (shown)
        text_format(out, "%s/", above->name->bytes);
}

void explain_act(explainer *x, frame *f, const node *n, unsigned lane)
{
    const act_bits *bits = act_bits_of(f, n);
    if (!((bits->running | bits->succeeded | bits->failed) & lane_bit(lane)))
        return;
    const value *note = bits->failed & lane_bit(lane) ? act_note_of(f, n, lane) : NULL;
    uint32_t running_before = x->running_count;
    if (note)
        explain_failure(x, f, n, note);
    else
        (n->kind->explain ? n->kind->explain : explain_parts)(x, f, n, lane);
    if (bits->running & lane_bit(lane) && x->running_count == running_before &&
        !node_stands_in(n)) {
        add_names_above(&x->running, f, n, n->name);
        text_add(&x->running, node_label(n));
        text_add_bytes(&x->running, "", 1);
        x->running_count++;
    }
}

explainer explainer_in(memory *mem)
{
    return (explainer){.words = {mem}, .running = {mem}};
}

void explainer_free(explainer *x)
{
    text_free(&x->words);
    text_free(&x->running);
    array_free(x->words.mem, &x->reasons);
}

bool agent_explain(seat at, explainer *x)
{
    *x = explainer_in(at.block->world->mem);
    return agent_explain_again(at, x);
}

bool agent_explain_again(seat at, explainer *x)
{
    frame f = frame_of(at.block);
    const node *root = f.program->root;
    x->world = f.world;
    x->reasons.count = x->running_count = 0;
    x->cut = false;
    text_clear(&x->words);
    text_clear(&x->running);
    steering_catch_up(f.world);
    if (!root)
        return true;
    const act_bits *bits = act_bits_of(&f, root);
    x->idle = !(bits->running & lane_bit(at.lane));
    explain_act(x, &f, root, at.lane);
    if (!((bits->running | bits->succeeded | bits->failed) & lane_bit(at.lane)))
        text_add(explain_begin(x, &f, root), "it starts on its next turn");
    if (at.block->finished & lane_bit(at.lane))
        text_add(explain_begin(x, &f, root), "its brain does not restart");
    return !(x->cut || x->words.cut || x->running.cut) || fault_no_memory(&f.world->fault);
}

size_t reason_length(const explainer *x, uint32_t index)
{
    const clause *of = &x->reasons.items[index];
    return (index + 1 < x->reasons.count ? of[1].from : x->words.length) - of->from;
}

static void add_reasons(const explainer *x, text *out)
{
    for (uint32_t i = 0; x->reasons.items && i < x->reasons.count; i++) {
        text_add(out, i ? "; " : "");
        text_add_bytes(out, text_string(&x->words) + x->reasons.items[i].from, reason_length(x, i));
    }
}

static void add_lines(const explainer *x, text *out)
{
    static const char full[] = "##########", empty[] = "..........";
    enum { WIDTH = sizeof full - 1 };
    bool any_scored = false;
    for (uint32_t i = 0; i < x->reasons.count; i++)
        any_scored |= x->reasons.items[i].scored;
    for (uint32_t i = 0; i < x->reasons.count; i++) {
        const clause *of = &x->reasons.items[i];
        int filled = (int)(curve_clamp(of->score) * WIDTH + 0.5);
        if (of->scored)
            text_format(out, "\n  [%.*s%s] ", filled, full, empty + filled);
        else
            text_format(out, "\n  %*s", any_scored ? WIDTH + 3 : 0, "");
        text_add(out, of->is_detail ? "  " : "");
        text_add_bytes(out, text_string(&x->words) + of->from, reason_length(x, i));
    }
}

void explain_heading(const explainer *x, text *out)
{
    const char *name = text_string(&x->running);
    for (uint32_t i = 0; i < x->running_count; i++, name += strlen(name) + 1)
        text_format(out, "%s%s", i == 0 ? "" : i + 1 < x->running_count ? ", " : " and ", name);
    text_add(out, x->running_count == 0   ? "nothing runs"
                  : x->running_count == 1 ? " runs"
                                          : " run");
}

static bool write_answer(const explainer *x, bool in_bars, text *out)
{
    text_clear(out);
    explain_heading(x, out);
    text_add(out, x->reasons.count && !in_bars ? ": " : "");
    (in_bars ? add_lines : add_reasons)(x, out);
    return !out->cut || fault_no_memory(&x->world->fault);
}

static bool answer(seat at, bool in_bars, text *out)
{
    explainer x;
    bool told = agent_explain(at, &x) && write_answer(&x, in_bars, out);
    explainer_free(&x);
    if (told && !at.block->brain->program->root)
        text_add(out, ": its brain has no root");
    return told;
}

bool agent_why(seat at, text *out)
{
    return answer(at, false, out);
}

bool agent_why_in_bars(seat at, text *out)
{
    return answer(at, true, out);
}

value act_why_failed(frame *f, const node *n, unsigned lane)
{
    world *w = f->world;
    const value *note = act_note_of(f, n, lane);
    if (note)
        return value_hold(w, *note);
    explainer x = explainer_in(w->mem);
    x.world = w;
    text words = {w->mem};
    explain_act(&x, f, n, lane);
    note = last_reason(&x) ? last_reason(&x)->note : NULL;
    add_reasons(&x, &words);
    if (!words.length)
        text_format(&words, "%s failed", shown_name(f, n));
    symbol *said = note ? NULL : runtime_symbol(w->shared, text_string(&words));
    text_free(&words);
    explainer_free(&x);
    return note ? value_hold(w, *note) : said ? value_string(said) : value_nil();
}
