/* patrol: goes from point to point, in a loop, there and back, or once. */
#include "core/archive.h"
#include "space/route.h"
#include "space/space.h"
#include "space/travel.h"

enum { POINTS_IN_A_TURN = 4096 };

typedef struct {
    gait way;
    value_list list;
    formula points; /* in place of the list */
    formula pause, within;
    bool there_and_back, once;
} patrol_def;

typedef struct {
    journey trip;
    uint32_t point; /* the one that it is going to, from 0 */
    uint32_t count;
    uint32_t returning;
} patrol_state;

/* The caller holds the item, which is nil past the end. False, with a fault, if it is no list. */
static bool item_of(world *w, const value *list, uint32_t index, value *out, uint32_t *count)
{
    *out = value_nil();
    if (list->type == WITS_TABLE)
        return w->script->item(w, list->as.table, index, out, count);
    if (list->type != WITS_PATH)
        return fault_set(&w->fault, WITS_ERROR_TYPE, "points must be a list or a path, not %s",
                         type_phrase(list->type));
    *count = route_length(list->as.string);
    if (index < *count)
        *out = value_vec(route_step(list->as.string, index).to);
    return true;
}

/* A list that has shrunk is begun again. False if the act fails. */
static bool point_from(frame *f, const node *n, unsigned lane, const value *list, wits_vec *out)
{
    patrol_state *state = act_state(f, n, lane);
    value item;
    bool read = item_of(f->world, list, state->point, &item, &state->count);
    if (read && state->point >= state->count) {
        state->point = state->returning = 0;
        read = item_of(f->world, list, 0, &item, &state->count);
    }
    if (!read)
        act_fail(f, n, lane);
    else if (item.type == WITS_NIL)
        travel_fail(f, n, lane, state->count ? "its next point is gone" : "it has no points");
    read = read && place_take(f, n, lane, &item, out);
    value_drop(f->world, &item);
    return read;
}

static bool read_point(frame *f, const node *n, unsigned lane, wits_vec *out)
{
    const patrol_def *def = n->def;
    patrol_state *state = act_state(f, n, lane);
    if (!def->points.act) {
        state->count = def->list.count;
        *out = def->list.items[state->point].as.vec;
        return true;
    }
    value list;
    bool read = formula_value(f, &def->points, lane, &list) && list.type != WITS_NIL &&
                point_from(f, n, lane, &list, out);
    value_drop(f->world, &list);
    return read;
}

static void turn_to_next(const patrol_def *def, patrol_state *state)
{
    if (!def->there_and_back || state->count == 1) {
        state->point = (state->point + 1) % state->count;
        return;
    }
    if (state->point == (state->returning ? 0 : state->count - 1))
        state->returning = !state->returning;
    state->point = state->returning ? state->point - 1 : state->point + 1;
}

/* One stretch, as far as the time goes. */
static travel_status go_on(frame *f, const node *n, unsigned lane, bool *finished)
{
    const patrol_def *def = n->def;
    patrol_state *state = act_state(f, n, lane);
    aim at = {0};
    double pause = 0;
    if (!read_point(f, n, lane, &at.to) ||
        !amount_read(f, &def->within, lane, "within", &at.within)) {
        travel_halt(f, n, lane);
        return TRAVEL_FAILED;
    }
    *finished = def->once && state->point == state->count - 1;
    at.passing = !def->pause.act && !*finished;
    travel_status status = travel(f, n, lane, &at);
    if (status != TRAVEL_ARRIVED || *finished)
        return status;
    if (!amount_read(f, &def->pause, lane, "pause", &pause))
        return TRAVEL_FAILED;
    turn_to_next(def, state);
    travel_rest(f, n, lane, pause);
    return status;
}

/* A round that takes no time ends the turn. */
static outcome patrol_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    unsigned lane = bits_lowest(set);
    const patrol_state *state = act_state(f, n, lane);
    uint32_t timeless = 0;
    if (fresh)
        travel_begin(f, n, lane);
    for (int i = 0; i < POINTS_IN_A_TURN && timeless <= state->count; i++) {
        if (travel_resting(f, n, lane))
            break;
        double before = travel_time_left(f, lane);
        bool finished = false;
        travel_status status = go_on(f, n, lane, &finished);
        if (status != TRAVEL_ARRIVED || finished)
            return travel_outcome(status, set);
        timeless = travel_time_left(f, lane) < before ? 0 : timeless + 1;
    }
    return (outcome){0};
}

static bool patrol_keep(archive *a, frame *f, const node *n, unsigned lane)
{
    const patrol_def *def = n->def;
    patrol_state *state = act_state(f, n, lane);
    if (a->loading && !def->points.act && state->point >= def->list.count)
        state->point = state->returning = 0;
    return travel_keep(a, f, n, lane);
}

static bool patrol_prepare(node *n, fault *into)
{
    const patrol_def *def = n->def;
    return travel_prepare(n, into) && list_check(&def->points, into) &&
           amount_check(&def->pause, "pause", into) && amount_check(&def->within, "within", into);
}

static void patrol_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    const patrol_state *state = act_state(f, n, lane);
    if (act_running(f, n) & lane_bit(lane))
        text_format(explain_begin(x, f, n), "point %u of %u is next", (unsigned)state->point + 1,
                    (unsigned)state->count);
    travel_explain(x, f, n, lane, &((const patrol_def *)n->def)->points);
}

static const act_param patrol_params[] = {
    GAIT_PARAMS,
    ACT_PARAM(patrol_def, list, PARAM_VALUES),
    ACT_PARAM(patrol_def, points, PARAM_FORMULA),
    ACT_PARAM(patrol_def, pause, PARAM_FORMULA),
    ACT_PARAM(patrol_def, within, PARAM_FORMULA),
    ACT_PARAM(patrol_def, there_and_back, PARAM_BOOLEAN),
    ACT_PARAM(patrol_def, once, PARAM_BOOLEAN),
};

static const state_field patrol_fields[] = {
    JOURNEY_FIELDS,
    RUN_FIELD(patrol_state, point, FIELD_COUNT),
    RUN_FIELD(patrol_state, count, FIELD_COUNT),
    RUN_FIELD(patrol_state, returning, FIELD_COUNT),
};

const act_kind patrol_kind = {"patrol",
                              TRAVEL_TRAITS,
                              ACT_DEF(patrol_def, patrol_params),
                              ACT_STATE(patrol_state, patrol_fields),
                              .tick = patrol_tick,
                              .prepare = patrol_prepare,
                              TRAVEL_HOOKS,
                              .keep = patrol_keep,
                              .explain = patrol_explain};
