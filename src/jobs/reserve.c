/* reserve: runs its child once it has reserved something. The act is solitary, so its `tick` gets
 * one lane. */
#include "core/archive.h"
#include "core/blackboard.h"
#include "jobs/jobs.h"
#include "jobs/reservations.h"

#include <math.h>

typedef struct {
    formula what;       /* or */
    value_list place;   /* one vec, or */
    symbol *tag, *into; /* the nearest item */
    symbol *key;
    formula amount, capacity, within;
    bool wait;
    const key *target; /* `into` */
} reserve_def;

typedef struct {
    symbol *refusal; /* while it waits */
    value item;      /* the nearest, once it has one */
} reserve_state;

static bool read_number(frame *f, const formula *of, unsigned lane, const char *what, double *out)
{
    return !of->act || formula_number(f, of, lane, what, out);
}

static bool write_item(frame *f, const node *n, unsigned lane)
{
    const reserve_def *def = n->def;
    cell to = cell_named(f, def->target, def->into, lane);
    return cell_write(&to, value_alive(f->world, ((reserve_state *)act_state(f, n, lane))->item));
}

static verdict ask_nearest(frame *f, const node *n, unsigned lane, wish *wanted, double within,
                           text *why)
{
    const reserve_def *def = n->def;
    verdict found = reservation_take_nearest(f, n, lane, wanted, def->tag, within, why);
    if (found != WISH_GRANTED)
        return found;
    ((reserve_state *)act_state(f, n, lane))->item = wanted->thing;
    return write_item(f, n, lane) ? WISH_GRANTED : WISH_FAULTY;
}

/* A fault has been reported by the time that it returns. */
static verdict ask(frame *f, const node *n, unsigned lane, text *why)
{
    const reserve_def *def = n->def;
    wish wanted = {def->place.count ? def->place.items[0] : value_nil(), def->key,
                   .has_amount = def->amount.act, .has_capacity = def->capacity.act};
    double within = INFINITY;
    if (!read_number(f, &def->amount, lane, "the amount", &wanted.amount) ||
        !read_number(f, &def->capacity, lane, "the capacity", &wanted.capacity) ||
        !read_number(f, &def->within, lane, "within", &within) ||
        (def->what.act && !formula_value(f, &def->what, lane, &wanted.thing)))
        return WISH_FAULTY;
    verdict found = def->tag ? ask_nearest(f, n, lane, &wanted, within, why)
                             : reservation_take(f, n, lane, &wanted, why);
    value_drop(f->world, &wanted.thing);
    if (found == WISH_FAULTY)
        act_fail(f, n, lane);
    return found;
}

static outcome reserve_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    if (act_running(f, n->children) & set)
        return act_tick(f, n->children, set);
    unsigned lane = bits_lowest(set);
    reserve_state *state = act_state(f, n, lane);
    char buffer[REASON_SIZE];
    text why = text_in(buffer, sizeof buffer);
    verdict found = ask(f, n, lane, &why);
    symbol *said = found == WISH_REFUSED ? runtime_symbol(f->world->shared, buffer) : NULL;
    bool waits = ((const reserve_def *)n->def)->wait;
    symbol_drop(state->refusal);
    state->refusal = waits ? said : NULL;
    if (found == WISH_GRANTED)
        return act_tick(f, n->children, set);
    if (said && !waits)
        act_leave_note(f, n, lane, value_string(said));
    return (outcome){.failure = waits ? 0 : set};
}

/* Another act may have used the key meanwhile. */
static void reserve_resume(frame *f, const node *n, lanes set, double seconds)
{
    EACH_LANE (lane, ((const reserve_def *)n->def)->tag ? set & act_running(f, n->children) : 0)
        if (!write_item(f, n, lane))
            report_fault((seat){f->block, lane}, f, n);
}

static bool check_what(const reserve_def *def, fault *into)
{
    const expression *source = def->what.expression;
    value sample = {source ? expression_type(source) : WITS_NIL};
    if (thing_check(def->place.count ? def->place.items : &sample, into))
        return true;
    return sample.type == WITS_NUMBER &&
           fault_append(into, "; a stock's name goes in quotes of its own, as in \"'wood'\"");
}

static bool reserve_prepare(node *n, fault *into)
{
    reserve_def *def = n->def;
    n->traits |= def->wait ? 0 : ACT_INSTANT;
    if (def->into && !act_find_key(n, def->into, &def->target, into))
        return false;
    if (def->target && (def->target->type != WITS_AGENT || def->target->read_only))
        return fault_set(into, WITS_ERROR_LOAD,
                         "key \"%s\" cannot take an item; declare one with wits.key \"agent\"",
                         def->into->bytes);
    return check_what(def, into) && formula_is_number(&def->amount, "the amount", into) &&
           formula_is_number(&def->capacity, "the capacity", into) &&
           formula_is_number(&def->within, "within", into);
}

static void reserve_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    const reserve_state *state = act_state(f, n, lane);
    char buffer[REASON_SIZE];
    text held = text_in(buffer, sizeof buffer);
    if (state->refusal) {
        text_add(explain_begin(x, f, n), state->refusal->bytes);
        return;
    }
    if (reservation_describe(&held, f, n, lane))
        text_format(explain_begin(x, f, n), "it has reserved %s", buffer);
    explain_parts(x, f, n, lane);
}

/* An agent that comes alone has left what it had behind, and asks again. */
static bool reserve_keep(archive *a, frame *f, const node *n, unsigned lane)
{
    return !a->alone || !(act_running(f, n->children) & lane_bit(lane));
}

static const act_param reserve_params[] = {
    ACT_PARAM(reserve_def, what, PARAM_FORMULA),     ACT_PARAM(reserve_def, place, PARAM_VALUES),
    ACT_PARAM(reserve_def, tag, PARAM_SYMBOL),       ACT_PARAM(reserve_def, into, PARAM_SYMBOL),
    ACT_PARAM(reserve_def, key, PARAM_SYMBOL),       ACT_PARAM(reserve_def, amount, PARAM_FORMULA),
    ACT_PARAM(reserve_def, capacity, PARAM_FORMULA), ACT_PARAM(reserve_def, within, PARAM_FORMULA),
    ACT_PARAM(reserve_def, wait, PARAM_BOOLEAN),
};

static const state_field reserve_fields[] = {
    RUN_FIELD(reserve_state, refusal, FIELD_SYMBOL),
    RUN_FIELD(reserve_state, item, FIELD_VALUE),
};

const act_kind reserve_kind = {"reserve",
                               ACT_QUIET | ACT_SOLITARY,
                               ACT_DEF(reserve_def, reserve_params),
                               ACT_STATE(reserve_state, reserve_fields),
                               .tick = reserve_tick,
                               .prepare = reserve_prepare,
                               .keep = reserve_keep,
                               .resume = reserve_resume,
                               .explain = reserve_explain};
