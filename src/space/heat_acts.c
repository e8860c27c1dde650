/* add_heat, clear_heat and hottest: an agent's heat maps, as acts. */
#include "space/area.h"
#include "space/heat.h"
#include "space/space.h"

typedef struct {
    area where;
    symbol *map, *into;
    formula amount;
    const heat_def *heat;
    const key *into_key;
} heat_act_def;

/* All of it is for why(). */
typedef struct {
    double x, y, z, heat;
    uint32_t status;
} heat_state;

static bool begin(frame *f, const node *n, unsigned lane, double usual, record_query *query)
{
    heat_state *state = act_state(f, n, lane);
    *state = (heat_state){.status = area_read(f, n, lane, usual, query)};
    return state->status == AREA_FOUND;
}

/* Returns `done`. */
static bool finish(frame *f, const node *n, unsigned lane, bool done, wits_vec place, double heat)
{
    *(heat_state *)act_state(f, n, lane) = (heat_state){place.x, place.y, place.z, heat};
    if (!done)
        act_fail(f, n, lane);
    return done;
}

static bool add_one(frame *f, const node *n, unsigned lane)
{
    const heat_act_def *def = n->def;
    heat_stamp stamp = def->heat->stamp;
    value amount = value_number(stamp.amount);
    record_query query;
    if (!begin(f, n, lane, stamp.radius, &query) ||
        (def->amount.act && !formula_value(f, &def->amount, lane, &amount)))
        return false;
    stamp.amount = value_is_number(&amount) ? value_to_number(&amount) : 0;
    stamp.radius = query.radius;
    bool done = value_is_number(&amount)
                    ? heat_add((seat){f->block, lane}, def->heat, query.centre, stamp)
                    : fault_set(&f->world->fault, WITS_ERROR_TYPE,
                                "the amount must be a number, not %s", type_phrase(amount.type));
    value_drop(f->world, &amount);
    return finish(f, n, lane, done, query.centre, stamp.amount);
}

static bool clear_one(frame *f, const node *n, unsigned lane)
{
    const heat_act_def *def = n->def;
    record_query query;
    if (!begin(f, n, lane, area_is_placed(&def->where) ? def->heat->stamp.radius : INFINITY,
               &query))
        return false;
    bool done = heat_clear((seat){f->block, lane}, def->heat, query.centre, query.radius);
    return finish(f, n, lane, done, query.centre, 0);
}

static bool hottest_one(frame *f, const node *n, unsigned lane)
{
    const heat_act_def *def = n->def;
    record_query query;
    wits_vec place = {0};
    double heat;
    if (!begin(f, n, lane, INFINITY, &query))
        return false;
    bool done =
        heat_hottest((seat){f->block, lane}, def->heat, query.centre, query.radius, &place, &heat);
    return finish(f, n, lane, done, place, heat) && heat > 0 &&
           area_write(f, n, lane, def->into_key, def->into, value_vec(place));
}

static outcome heat_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    return area_tick_each(f, n, set,
                          n->kind == &add_heat_kind  ? add_one
                          : n->kind == &hottest_kind ? hottest_one
                                                     : clear_one);
}

static void heat_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    const heat_act_def *def = n->def;
    const heat_state *state = act_state(f, n, lane);
    text *out = area_explain(x, f, n, n, (area_status)state->status);
    bool finds = n->kind == &hottest_kind;
    if (!out)
        return;
    if (finds && state->heat == 0) {
        text_format(out, "failed: \"%s\" is cold%s", def->map->bytes,
                    def->where.radius.act ? " nearby" : "");
        return;
    }
    if (n->kind == &clear_heat_kind)
        text_format(out, "emptied \"%s\"", def->map->bytes);
    else
        text_format(out, "%s %s of \"%s\"", finds ? "found" : "left",
                    number_text(state->heat, 3).bytes, def->map->bytes);
    if (area_is_placed(&def->where)) {
        text_add(out, " at ");
        point_describe(out, (wits_vec){state->x, state->y, state->z});
    }
}

static bool heat_prepare(node *n, fault *into)
{
    heat_act_def *def = n->def;
    bool sound = (def->heat = heat_find(n->program->brain, def->map->bytes, into));
    if (sound && n->kind == &add_heat_kind) {
        heat_stamp stamp = def->heat->stamp;
        area_fixed_number(&def->amount, &stamp.amount);
        area_fixed_number(&def->where.radius, &stamp.radius);
        sound = heat_stamp_fits(def->heat, stamp, into);
    }
    return sound && area_prepare(n, into) && amount_check(&def->amount, "the amount", into) &&
           (!def->into || area_find_key(n, def->into, WITS_VEC, &def->into_key, into));
}

static const act_param heat_params[] = {
    AREA_PARAMS,
    ACT_PARAM(heat_act_def, map, PARAM_SYMBOL),
    ACT_PARAM(heat_act_def, into, PARAM_SYMBOL),
    ACT_PARAM(heat_act_def, amount, PARAM_FORMULA),
};

static const state_field heat_fields[] = {
    LASTING_FIELD(heat_state, x, FIELD_NUMBER),     LASTING_FIELD(heat_state, y, FIELD_NUMBER),
    LASTING_FIELD(heat_state, z, FIELD_NUMBER),     LASTING_FIELD(heat_state, heat, FIELD_NUMBER),
    LASTING_FIELD(heat_state, status, FIELD_COUNT),
};

#define HEAT_KIND                                                                                  \
    .traits = AREA_TRAITS, ACT_DEF(heat_act_def, heat_params), ACT_STATE(heat_state, heat_fields), \
    .tick = heat_tick, .prepare = heat_prepare, .explain = heat_explain

const act_kind add_heat_kind = {"add_heat", HEAT_KIND};
const act_kind clear_heat_kind = {"clear_heat", HEAT_KIND};
const act_kind hottest_kind = {"hottest", HEAT_KIND};
