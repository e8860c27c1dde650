/* desire and read: whether one desire is wanted, worked out only when what it reads has changed. */
#include "acts/desires.h"

#include "base/hash.h"
#include "core/details.h"

#include <math.h>

/* ---- What a desire reads ---- */

typedef struct {
    formula input;
} read_def;

/* A table is known by its identity, so the last one is kept, and its successors are counted. */
typedef struct {
    script_ref table;
    uint32_t tables;
} read_state;

static uint64_t read_fingerprint(frame *f, const node *n, unsigned lane, uint64_t hash)
{
    world *w = f->world;
    read_state *state = act_state(f, n, lane);
    value found, last = {WITS_TABLE, {.table = state->table}};
    formula_value(f, &((const read_def *)n->def)->input, lane, &found);
    if (found.type == WITS_TABLE && !(state->table && value_equal(w, &found, &last))) {
        ref_drop(w, state->table);
        state->table = ref_hold(w, found.as.table);
        state->tables++;
    }
    hash = found.type == WITS_TABLE ? hash_word(hash, state->tables) : value_hash(w, hash, &found);
    value_drop(w, &found);
    return hash;
}

static const act_param read_params[] = {ACT_PARAM(read_def, input, PARAM_FORMULA)};

static const state_field read_fields[] = {
    LASTING_FIELD(read_state, table, FIELD_OPAQUE),
    LASTING_FIELD(read_state, tables, FIELD_COUNT),
};

static bool read_keep(archive *a, frame *f, const node *n, unsigned lane)
{
    archive_table(a, &((read_state *)act_state(f, n, lane))->table);
    return true;
}

const act_kind read_kind = {"read", ACT_PART, ACT_DEF(read_def, read_params),
                            ACT_STATE(read_state, read_fields), .keep = read_keep};

/* How the inputs of a desire stand. */
typedef struct {
    uint64_t hash;
    double steady_until;
} survey;

static void survey_formula(survey *so_far, const frame *f, const formula *of, unsigned lane)
{
    if (!of->expression)
        return;
    expression_watch(of->expression, f, lane_bit(lane));
    so_far->hash = expression_fingerprint(of->expression, f, lane, so_far->hash);
    so_far->steady_until =
        number_least(so_far->steady_until, expression_steady_until(of->expression, f, lane));
}

/* Only the formulas that the last evaluation needed count. The hash is cut to fit a double. */
static survey survey_desire(frame *f, const node *n, unsigned lane)
{
    const desire_def *def = n->def;
    const lanes *flags = act_flags(f, n);
    survey found = {0, INFINITY};
    survey_formula(&found, f, &def->when, lane);
    if ((flags[DESIRE_BEGINS] | flags[DESIRE_WANTED]) & lane_bit(lane))
        survey_formula(&found, f, &def->go_on, lane);
    if (flags[DESIRE_WANTED] & lane_bit(lane))
        survey_formula(&found, f, &def->score, lane);
    for (uint32_t i = 1; i < n->child_count && !act_halted(f, lane); i++)
        found.hash = read_fingerprint(f, &n->children[i], lane, found.hash);
    found.hash >>= 11;
    return found;
}

/* ---- Evaluating ---- */

static double score_of(frame *f, const node *n, unsigned lane)
{
    fault *into = &f->world->fault;
    value found;
    if (!formula_value(f, &((const desire_def *)n->def)->score, lane, &found))
        return 0;
    double score = value_is_number(&found) ? value_to_number(&found) : NAN;
    if (!value_is_number(&found) && found.type != WITS_NIL) {
        fault_set(into, WITS_ERROR_TYPE, "the score is %s, not a number", type_phrase(found.type));
        act_fail(f, n, lane);
    } else if (isnan(score)) {
        fault_set(into, WITS_ERROR_TYPE, "the score is %s, so it counts as 0; is a key unset?",
                  found.type == WITS_NIL ? "nil" : "NaN");
        report_fault((seat){f->block, lane}, f, n);
    }
    value_drop(f->world, &found);
    return isnan(score) ? 0 : score;
}

static void evaluate(frame *f, const node *n, lanes set, lanes fresh)
{
    const desire_def *def = n->def;
    lanes *flags = act_flags(f, n);
    lanes begins = def->when.act ? formula_test(f, &def->when, set) : set, wanted = begins;
    if (def->go_on.act) {
        wanted = (begins | (set & flags[DESIRE_WANTED] & ~fresh)) & ~f->block->halted;
        wanted = wanted ? formula_test(f, &def->go_on, wanted) : 0;
    }
    flags[DESIRE_BEGINS] = lanes_merge(flags[DESIRE_BEGINS], set, begins);
    flags[DESIRE_WANTED] = lanes_merge(flags[DESIRE_WANTED], set, wanted);
    flags[DESIRE_ASIDE] &= ~set | wanted;
    EACH_LANE (lane, set) {
        desire_state *state = act_state(f, n, lane);
        bool scored = def->score.act && wanted & ~f->block->halted & lane_bit(lane);
        state->score = scored ? score_of(f, n, lane) : 0;
        state->evaluations++;
        survey found = survey_desire(f, n, lane);
        state->fingerprint = (double)found.hash;
        state->steady_until = found.steady_until;
    }
    flags[DESIRE_KNOWN] = lanes_merge(flags[DESIRE_KNOWN], set, ~f->block->halted);
}

/* The mere passing of time calls for an evaluation, but is no reason to try again. */
void desire_review(frame *f, const node *n, lanes set, lanes fresh)
{
    lanes *flags = act_flags(f, n);
    lanes lingering = fresh & flags[DESIRE_WANTED] & ~flags[DESIRE_BEGINS];
    lanes due = set & (lingering | ~flags[DESIRE_KNOWN]), changed = fresh;
    EACH_LANE (lane, set & ~due) {
        const desire_state *state = act_state(f, n, lane);
        if ((double)survey_desire(f, n, lane).hash != state->fingerprint) {
            changed |= lane_bit(lane);
            due |= lane_bit(lane);
        } else if (time_reached(f->world, state->steady_until)) {
            due |= lane_bit(lane);
        }
    }
    flags[DESIRE_ASIDE] &= ~changed;
    if (due & ~f->block->halted)
        evaluate(f, n, due & ~f->block->halted, fresh);
}

/* ---- The part ---- */

static bool desire_prepare(node *n, fault *into)
{
    desire_def *def = n->def;
    def->when.lets_sleep = def->go_on.lets_sleep = def->score.lets_sleep = true;
    return true;
}

void desire_explain_wish(explainer *x, frame *f, const node *n, unsigned lane)
{
    const desire_def *def = n->def;
    const lanes *flags = act_flags(f, n);
    lanes bit = lane_bit(lane);
    bool wanted = flags[DESIRE_WANTED] & bit;
    bool goes_on = def->go_on.act && (wanted || flags[DESIRE_BEGINS] & bit);
    const formula *decider = goes_on ? &def->go_on : &def->when;
    text *out = explain_begin(x, f, n);
    text_format(out, "%s is %s", node_label(n),
                flags[DESIRE_ASIDE] & bit ? "set aside"
                : wanted                  ? "wanted"
                                          : "not wanted");
    if (wanted && def->score.act)
        text_format(out, " (score %s)",
                    number_text(((desire_state *)act_state(f, n, lane))->score, 6).bytes);
    if (decider->act) {
        text_add(out, wanted ? " while " : " as ");
        explain_condition(x, f, decider, lane);
    }
}

static void desire_report(details *d, frame *f, const node *n, unsigned lane)
{
    detail_flag(d, "wanted", act_flags(f, n)[DESIRE_WANTED] & lane_bit(lane));
    detail_flag(d, "aside", act_flags(f, n)[DESIRE_ASIDE] & lane_bit(lane));
}

static const act_param desire_params[] = {
    ACT_PARAM(desire_def, when, PARAM_FORMULA),
    ACT_PARAM(desire_def, go_on, PARAM_FORMULA),
    ACT_PARAM(desire_def, score, PARAM_FORMULA),
    ACT_PARAM(desire_def, priority, PARAM_NUMBER),
};

static const state_field desire_fields[] = {
    LASTING_FIELD(desire_state, score, FIELD_NUMBER),
    LASTING_FIELD(desire_state, fingerprint, FIELD_NUMBER),
    LASTING_FIELD(desire_state, steady_until, FIELD_NUMBER),
    LASTING_FIELD(desire_state, evaluations, FIELD_COUNT),
};

const act_kind desire_kind = {"desire",
                              ACT_PART | ACT_QUIET,
                              ACT_DEF(desire_def, desire_params),
                              ACT_STATE(desire_state, desire_fields),
                              .flag_count = DESIRE_FLAG_COUNT,
                              .tick = holder_tick,
                              .prepare = desire_prepare,
                              .report = desire_report};
