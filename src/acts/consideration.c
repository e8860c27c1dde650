/* consideration: an input and its curve, one factor of an option's score. */
#include "acts/utility.h"

#include "core/details.h"
#include <math.h>

typedef struct {
    formula input;
    double low, high, shape, a, b;
    value_list points;        /* x, y, x, y, ... */
    script_constant function; /* in place of the shape */

    measure_fn *measure; /* in place of the input */
    curve curve;
    bool is_condition;
    uint32_t results_offset; /* of what `function` last gave, for each lane */
    uint32_t aside_offset;
} consideration_def;

typedef struct {
    double input; /* NaN: it had no value */
} consideration_state;

/* Only one with a `function` has the second flag. */
enum { NAN_REPORTED, HAS_RESULT, CONSIDERATION_FLAG_COUNT };

static const node *consideration_of(const node *option, uint32_t position)
{
    return &option->children[1 + position];
}

static uint32_t count_of(const node *option)
{
    return ((const option_def *)option->def)->consideration_count;
}

static double *kept_input(const frame *f, const node *n, unsigned lane)
{
    return act_state(f, n, lane);
}

static double *kept_result(const frame *f, const node *n, unsigned lane)
{
    const consideration_def *def = n->def;
    return (double *)(f->state + def->results_offset) + (n->state_stride ? lane : 0);
}

/* ---- One agent ---- */

bool input_value(frame *f, const formula *of, unsigned lane, lanes watching, value *out)
{
    if (!of->expression || watching & lane_bit(lane))
        return formula_value(f, of, lane, out);
    bool found = expression_value(of->expression, f, lane, out);
    *out = found ? value_hold(f->world, *out) : value_nil();
    if (!found)
        act_fail(f, of->act, lane);
    return found;
}

static void note_unset(void *user, size_t from, size_t to, const value *held)
{
    *(bool *)user |= held->type == WITS_NIL || value_has_nan(held);
}

/* Arithmetic on an unset key gives NaN too, and that is no mistake. */
static void report_nan(frame *f, const node *n, unsigned lane, const expression *source,
                       const char *what)
{
    lanes *reported = &act_flags(f, n)[NAN_REPORTED];
    bool excused = *reported & lane_bit(lane);
    if (source && !excused)
        expression_mentions(source, f, lane, false, note_unset, &excused);
    if (excused)
        return;
    *reported |= lane_bit(lane);
    fault *into = &f->world->fault;
    fault_set(into, WITS_ERROR_ARGUMENT, "%s", what);
    if (source)
        fault_append(into, " \"%.200s\"", source->source);
    fault_append(into, " gave NaN, so option \"%s\" scores 0; is 0 divided by 0?",
                 node_label(n->parent));
    report_fault((seat){f->block, lane}, f, n);
}

/* Drops `given`. NaN stands for no value. */
static double to_number(frame *f, const node *n, unsigned lane, value given,
                        const expression *source, const char *what)
{
    if (given.type == WITS_BOOLEAN)
        return given.as.boolean;
    if (value_is_number(&given)) {
        if (!isnan(value_to_number(&given)))
            return value_to_number(&given) + 0.0;
        report_nan(f, n, lane, source, what);
    } else if (given.type != WITS_NIL) {
        fault_set(&f->world->fault, WITS_ERROR_TYPE, "%s must give a number or a boolean, not %s",
                  what, type_phrase(given.type));
        act_fail(f, n, lane);
        value_drop(f->world, &given);
    }
    return NAN;
}

static double read_input(frame *f, const node *n, unsigned lane, lanes watching)
{
    const consideration_def *def = n->def;
    value given;
    if (def->measure)
        return def->measure(f, n->children, lane);
    if (!input_value(f, &def->input, lane, watching, &given))
        return NAN;
    return def->is_condition ? value_truth(&given)
                             : to_number(f, n, lane, given, def->input.expression, "the input");
}

/* Nothing tells when a function's answer changes, so its agent stays awake. */
static double call_curve(frame *f, const node *n, unsigned lane, double input)
{
    const consideration_def *def = n->def;
    value place = value_number(curve_place(&def->curve, input)), given = value_nil();
    script_call call;
    act_call(&call, f, n, lane, def->function);
    call.wish = WANT_VALUE;
    call.values = (value_list){&place, 1};
    call.result = &given;
    act_stay_awake(f, lane_bit(lane));
    act_run_script(&call);
    return curve_clamp(to_number(f, n, lane, given, NULL, "the curve"));
}

/* The factor that the kept input gave. */
static double kept_factor(const frame *f, const node *n, unsigned lane)
{
    const consideration_def *def = n->def;
    double input = *kept_input(f, n, lane);
    if (isnan(input))
        return 0;
    return def->function ? *kept_result(f, n, lane) : curve_result(&def->curve, input);
}

static double compensation_of(const node *option)
{
    const option_def *def = option->def;
    return def->compensate && def->consideration_count ? (double)def->consideration_count
                                                       : INFINITY;
}

static double first_score(const node *option)
{
    return score_times(((const option_def *)option->def)->weight, 1);
}

static void weigh_one(frame *f, const node *option, unsigned lane, lanes watching)
{
    double score = first_score(option);
    for (uint32_t i = 0; i < count_of(option) && score > 0; i++) {
        const node *n = consideration_of(option, i);
        double input = *kept_input(f, n, lane) = read_input(f, n, lane, watching);
        if (((const consideration_def *)n->def)->function && !isnan(input)) {
            *kept_result(f, n, lane) = call_curve(f, n, lane, input);
            act_flags(f, n)[HAS_RESULT] |= lane_bit(lane);
        }
        score = act_halted(f, lane) ? 0 : score_times(score, kept_factor(f, n, lane));
    }
    *option_score(f, option, lane) = score_compensated(score, compensation_of(option));
}

/* ---- A batch, which calls no function ---- */

/* NULL if the lanes must be read one at a time. */
static const double *read_column(frame *f, const consideration_def *def, lanes set, double *room)
{
    operand found = {0};
    lanes held = 0;
    if (def->is_condition ? !expression_truths(def->input.expression, f, set, &held)
                          : !expression_numbers(def->input.expression, f, set, room, &found))
        return NULL;
    if (found.column)
        return found.column;
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        room[lane] = found.number + (double)(held >> lane & 1);
    return room;
}

/* Multiplies `scores` by the consideration. Returns the lanes that are still above 0. */
static lanes weigh_column(frame *f, const node *n, lanes set, lanes watching, double *scores)
{
    const consideration_def *def = n->def;
    const lane_kernels *kernels = f->world->kernels;
    double room[LANE_COUNT], *kept = kept_input(f, n, 0);
    if (set & watching)
        expression_watch(def->input.expression, f, set & watching);
    const double *inputs = read_column(f, def, set, room);
    if (inputs)
        kernels->store(kept, inputs, set);
    EACH_LANE (lane, inputs ? set & ~lanes_numbered(kernels, kept) : set) {
        kept[lane] = read_input(f, n, lane, 0);
        scores[lane] = isnan(kept[lane]) ? 0 : scores[lane];
    }
    return kernels->weigh(scores, &def->curve, kept, set);
}

void option_weigh(frame *f, const node *option, lanes set, lanes watching)
{
    if (lanes_single(set)) {
        if (set)
            weigh_one(f, option, bits_lowest(set), watching);
        return;
    }
    double scores[LANE_COUNT], first = first_score(option);
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        scores[lane] = first;
    lanes above = first > 0 ? set : 0;
    for (uint32_t i = 0; i < count_of(option) && above; i++)
        above = weigh_column(f, consideration_of(option, i), above, watching, scores);
    f->world->kernels->compensate(option_score(f, option, 0), scores, compensation_of(option), set);
}

/* ---- What is kept for why() ---- */

static void move_inputs(const frame *f, const node *option, unsigned lane, bool back)
{
    for (uint32_t i = 0; i < count_of(option); i++) {
        const node *n = consideration_of(option, i);
        const consideration_def *def = n->def;
        double *aside = (double *)(f->state + def->aside_offset);
        double *kept[] = {kept_input(f, n, lane), def->function ? kept_result(f, n, lane) : NULL};
        for (size_t k = 0; k < COUNT_OF(kept) && kept[k]; k++)
            *(back ? kept[k] : &aside[k]) = back ? aside[k] : *kept[k];
    }
}

void inputs_put_aside(const frame *f, const node *option, unsigned lane)
{
    move_inputs(f, option, lane, false);
}

void inputs_bring_back(const frame *f, const node *option, unsigned lane)
{
    move_inputs(f, option, lane, true);
}

void inputs_explain(explainer *x, frame *f, const node *option, unsigned lane)
{
    double score = first_score(option);
    for (uint32_t i = 0; i < count_of(option) && score > 0; i++) {
        const node *n = consideration_of(option, i);
        double input = *kept_input(f, n, lane), factor = kept_factor(f, n, lane);
        text *out = explain_begin(x, f, n);
        if (n->name)
            text_add(out, n->name->bytes);
        else
            explain_source(out, &((const consideration_def *)n->def)->input);
        if (isnan(input))
            text_add(out, " has no value");
        else if (((const consideration_def *)n->def)->is_condition)
            text_add(out, input != 0 ? " is true" : " is false");
        else
            text_format(out, " is %s", number_text(input, 6).bytes);
        text_format(out, ", giving %s", number_text(factor, 3).bytes);
        explain_factor(x, factor, input);
        score = score_times(score, factor);
    }
}

/* ---- Compiling ---- */

void consideration_measure(const node *n, measure_fn *measure)
{
    ((consideration_def *)n->def)->measure = measure;
}

const curve *consideration_curve(const node *n)
{
    return &((const consideration_def *)n->def)->curve;
}

static bool add_keyframes(node *n, fault *into)
{
    consideration_def *def = n->def;
    uint32_t count = def->curve.keyframe_count = def->points.count / 2;
    keyframe *made = arena_alloc(&n->program->arena, count * sizeof *made);
    if (!made)
        return fault_no_memory(into);
    for (size_t i = 0; i < count; i++) {
        made[i].x = value_to_number(&def->points.items[2 * i]);
        made[i].y = value_to_number(&def->points.items[2 * i + 1]);
        if (i > 0)
            made[i - 1].slope = (made[i].y - made[i - 1].y) / (made[i].x - made[i - 1].x);
    }
    def->curve.keyframes = made;
    return true;
}

static bool consideration_prepare(node *n, fault *into)
{
    consideration_def *def = n->def;
    const expression *source = def->input.expression;
    wits_type type = source ? expression_type(source) : WITS_NIL;
    if (type > WITS_INTEGER)
        return fault_set(into, WITS_ERROR_LOAD,
                         "the input \"%.200s\" must give a number or a boolean, not %s",
                         source->source, type_phrase(type));
    def->is_condition = type == WITS_BOOLEAN;
    curve_shape shape = (curve_shape)def->shape;
    def->curve = (curve){shape == CURVE_POWER && def->a == 2 ? CURVE_SQUARE : shape, def->low,
                         def->high - def->low, def->a, def->b};
    if (def->function) {
        n->traits |= ACT_SOLITARY;
        def->results_offset =
            program_reserve(n->program, sizeof(double) * (n->program->wide ? LANE_COUNT : 1));
    }
    def->aside_offset = program_reserve(n->program, 2 * sizeof(double));
    node_add_flags(n, def->function ? CONSIDERATION_FLAG_COUNT : HAS_RESULT);
    return shape != CURVE_POINTS || add_keyframes(n, into);
}

static bool consideration_keep(archive *a, frame *f, const node *n, unsigned lane)
{
    bool scripted = ((const consideration_def *)n->def)->function, saved = scripted;
    archive_flag(a, &saved);
    if (saved && scripted)
        archive_number(a, kept_result(f, n, lane));
    return true;
}

/* The curve's results at even steps over the range. A script's curve cannot be asked. */
static void consideration_describe(details *d, const node *n)
{
    enum { STEPS = 100 };
    const consideration_def *def = n->def;
    if (def->function)
        return;
    d->open(d, "curve", true);
    for (int i = 0; i <= STEPS; i++)
        detail_number(d, NULL, curve_result(&def->curve, def->low + def->curve.span * i / STEPS));
    d->close(d, true);
}

static const act_param consideration_params[] = {
    ACT_PARAM(consideration_def, input, PARAM_FORMULA),
    ACT_PARAM(consideration_def, low, PARAM_NUMBER),
    ACT_PARAM(consideration_def, high, PARAM_NUMBER),
    ACT_PARAM(consideration_def, shape, PARAM_NUMBER),
    ACT_PARAM(consideration_def, a, PARAM_NUMBER),
    ACT_PARAM(consideration_def, b, PARAM_NUMBER),
    ACT_PARAM(consideration_def, points, PARAM_VALUES),
    ACT_PARAM(consideration_def, function, PARAM_CONSTANT),
};

static const state_field consideration_fields[] = {
    LASTING_FIELD(consideration_state, input, FIELD_NUMBER),
};

const act_kind consideration_kind = {"consideration",
                                     ACT_PART | ACT_INSTANT,
                                     ACT_DEF(consideration_def, consideration_params),
                                     ACT_STATE(consideration_state, consideration_fields),
                                     .prepare = consideration_prepare,
                                     .keep = consideration_keep,
                                     .describe = consideration_describe};
