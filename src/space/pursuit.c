/* chase, flee and keep_distance: acts that mind the distance to a target. The first two go on from
 * where the target was last, once it is unset. */
#include "space/space.h"
#include "space/travel.h"

typedef struct {
    gait way;
    place_input place;
    formula least, most; /* of the distance */
} pursuit_def;

typedef struct {
    journey trip;
    wits_vec last_seen;
    uint32_t lost;
} pursuit_state;

/* False if there has never been a target in this run, or on an error. */
static bool look(frame *f, const node *n, unsigned lane, bool fresh)
{
    pursuit_state *state = act_state(f, n, lane);
    if (fresh)
        travel_begin(f, n, lane);
    wits_vec seen;
    state->lost = !place_read(f, n, lane, &((const pursuit_def *)n->def)->place, &seen, NULL);
    if (!state->lost)
        state->last_seen = seen;
    return !(state->lost && fresh) && !act_halted(f, lane);
}

static outcome chase_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    const pursuit_def *def = n->def;
    unsigned lane = bits_lowest(set);
    const pursuit_state *state = act_state(f, n, lane);
    double within = 1;
    if (!look(f, n, lane, fresh) || !amount_read(f, &def->most, lane, "within", &within))
        return (outcome){.failure = set};
    aim at = {state->last_seen, state->lost ? 0 : within, .in_sight = true, .a_body = true};
    travel_status status = travel(f, n, lane, &at);
    if (status == TRAVEL_ARRIVED && state->lost)
        status = travel_fail(f, n, lane, "the target is not where it was last seen");
    return travel_outcome(status, set);
}

static outcome flee_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    const pursuit_def *def = n->def;
    unsigned lane = bits_lowest(set);
    const pursuit_state *state = act_state(f, n, lane);
    double distance = 10;
    if (!look(f, n, lane, fresh) || !amount_read(f, &def->least, lane, "distance", &distance))
        return (outcome){.failure = set};
    return travel_outcome(travel(f, n, lane, &(aim){state->last_seen, distance, .away = true}),
                          set);
}

static travel_status keep_between(frame *f, const node *n, unsigned lane, double least, double most)
{
    const pursuit_def *def = n->def;
    wits_vec target = ((const pursuit_state *)act_state(f, n, lane))->last_seen, pos;
    if (least > most) {
        fault_set(&f->world->fault, WITS_ERROR_ARGUMENT, "min (%s) is more than max (%s)",
                  number_text(least, 14).bytes, number_text(most, 14).bytes);
        act_fail(f, n, lane);
        return TRAVEL_FAILED;
    }
    if (!body_read_pos(f, n, lane, def->way.body.pos, &pos))
        return TRAVEL_FAILED;
    target = travel_goal(f->world, pos, target);
    double distance = vec_distance(pos, target);
    bool too_near = distance < least;
    if (!too_near && distance <= most && !travel_in_the_air(f, n, lane))
        return travel_stand(f, n, lane, target);
    return travel(f, n, lane,
                  &(aim){target, too_near ? least : most, .away = too_near, .a_body = true});
}

static outcome keep_distance_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    const pursuit_def *def = n->def;
    unsigned lane = bits_lowest(set);
    const pursuit_state *state = act_state(f, n, lane);
    double least = 0, most = SPACE_LIMIT;
    if (look(f, n, lane, fresh) && !state->lost &&
        amount_read(f, &def->least, lane, "min", &least) &&
        amount_read(f, &def->most, lane, "max", &most) &&
        keep_between(f, n, lane, least, most) != TRAVEL_FAILED)
        return (outcome){0};
    travel_halt(f, n, lane);
    return (outcome){.failure = set};
}

static bool pursuit_prepare(node *n, fault *into)
{
    const pursuit_def *def = n->def;
    return travel_prepare(n, into) && place_check(&def->place, into) &&
           amount_check(&def->least, "a distance", into) &&
           amount_check(&def->most, "a distance", into);
}

static void pursuit_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    const formula *target = &((const pursuit_def *)n->def)->place.target;
    if (act_running(f, n) & lane_bit(lane) && ((pursuit_state *)act_state(f, n, lane))->lost) {
        text *out = explain_begin(x, f, n);
        text_add(out, "it has lost ");
        explain_source(out, target);
    }
    travel_explain(x, f, n, lane, target);
}

static const act_param pursuit_params[] = {
    GAIT_PARAMS,
    PLACE_PARAMS(pursuit_def, place),
    ACT_PARAM(pursuit_def, least, PARAM_FORMULA),
    ACT_PARAM(pursuit_def, most, PARAM_FORMULA),
};

static const state_field pursuit_fields[] = {
    JOURNEY_FIELDS,
    VEC_FIELDS(pursuit_state, last_seen),
    RUN_FIELD(pursuit_state, lost, FIELD_COUNT),
};

#define PURSUIT_KIND(name)                                                                         \
    const act_kind name##_kind = {#name,                                                           \
                                  TRAVEL_TRAITS,                                                   \
                                  ACT_DEF(pursuit_def, pursuit_params),                            \
                                  ACT_STATE(pursuit_state, pursuit_fields),                        \
                                  .tick = name##_tick,                                             \
                                  .prepare = pursuit_prepare,                                      \
                                  TRAVEL_OPERATIONS,                                               \
                                  .explain = pursuit_explain}

PURSUIT_KIND(chase);
PURSUIT_KIND(flee);
PURSUIT_KIND(keep_distance);
