/* A turn of travelling: legs are taken one after another until the time is spent. */
#include "core/archive.h"
#include "space/senses.h"
#include "space/traveller.h"

#include <string.h>

/* Headway is this share of what its speed would cover in its patience, or this far. */
#define HEADWAY_SHARE 0.1
#define HEADWAY_ENOUGH 0.5

/* ---- Time. An agent's acts share its turn, so only the last mover need be remembered. ---- */

typedef struct {
    wits_agent agent;
    uint64_t tick;
    double left;
} turn_clock;

static const service_kind travel_service = {SERVICE_TRAVEL, sizeof(turn_clock)};

double travel_time_left(const frame *f, unsigned lane)
{
    seat self = {f->block, lane};
    const turn_clock *clock = service_state(f->world, SERVICE_TRAVEL);
    bool moved = clock && clock->agent == seat_agent(self) && clock->tick == f->world->ticks;
    return moved ? clock->left : seat_dt(self);
}

static void leave_time(frame *f, const node *n, unsigned lane, double left)
{
    turn_clock *clock = service_state(f->world, SERVICE_TRAVEL);
    if (clock || (clock = service_start(f->world, &travel_service)))
        *clock = (turn_clock){f->block->handles[lane], f->world->ticks, left};
    else
        act_fail(f, n, lane);
}

void travel_rest(frame *f, const node *n, unsigned lane, double seconds)
{
    journey *trip = act_state(f, n, lane);
    trip->until = f->world->now - travel_time_left(f, lane) + seconds;
    trip->flags |= seconds > 0 ? RESTING : 0;
}

bool travel_resting(frame *f, const node *n, unsigned lane)
{
    journey *trip = act_state(f, n, lane);
    if (!(trip->flags & RESTING))
        return false;
    if (!time_reached(f->world, trip->until)) {
        act_wake_at(f, lane, trip->until);
        return true;
    }
    trip->flags &= ~RESTING;
    double since = number_most(f->world->now - trip->until, 0);
    leave_time(f, n, lane, number_least(travel_time_left(f, lane), since));
    return false;
}

/* ---- Starting and stopping ---- */

bool travel_prepare(node *n, fault *into)
{
    gait *way = n->def;
    program *p = n->program;
    if (!body_require(n, &way->body, into) || !amount_check(&way->speed, "speed", into))
        return false;
    way->velocity = scope_find(p->brain->keys, runtime_find_symbol(p->shared, "desired_velocity"));
    if (way->velocity && way->velocity->type != WITS_VEC)
        return fault_set(into, WITS_ERROR_LOAD,
                         "the key \"desired_velocity\" must be a vec, not %s",
                         type_phrase(way->velocity->type));
    for (uint32_t i = 0; i < n->child_count; i++)
        way->moves[leg_move(&n->children[i])] = &n->children[i];
    way->host_name = program_symbol(p, "travel", strlen("travel"));
    return way->host_name || fault_no_memory(into);
}

void travel_begin(frame *f, const node *n, unsigned lane)
{
    memset(act_state(f, n, lane), 0, n->kind->state_size);
}

/* An ending act has no errors, so a watcher for whom there is no memory is not told. */
static void stop_driving(frame *f, const node *n, unsigned lane)
{
    journey *trip = act_state(f, n, lane);
    if (!(trip->flags & DRIVING))
        return;
    trip->flags &= ~DRIVING;
    cell velocity = cell_of_agent((seat){f->block, lane}, ((const gait *)n->def)->velocity);
    if (!cell_write(&velocity, value_vec((wits_vec){0})))
        cell_store(&velocity, value_vec((wits_vec){0}));
}

void travel_halt(frame *f, const node *n, unsigned lane)
{
    journey *trip = act_state(f, n, lane);
    if (!(trip->flags & UNDER_WAY))
        return;
    leg_take_back(f, n, lane);
    stop_driving(f, n, lane);
    route_cancel(f->world, &trip->ticket);
    symbol_drop(trip->path);
    trip->path = NULL;
    trip->flags = trip->step = trip->asks = 0;
}

void travel_stop(frame *f, const node *n, lanes set, wits_reason reason)
{
    EACH_LANE (lane, set) {
        stop_driving(f, n, lane);
        route_cancel(f->world, &((journey *)act_state(f, n, lane))->ticket);
    }
}

void travel_suspend(frame *f, const node *n, lanes set)
{
    EACH_LANE (lane, set) {
        journey *trip = act_state(f, n, lane);
        if (trip->flags & GIVEN) {
            leg_take_back(f, n, lane);
            stop_driving(f, n, lane);
            trip->flags |= RESUMED;
        } else {
            travel_halt(f, n, lane);
        }
    }
}

void travel_by(frame *f, const node *n, unsigned lane, symbol *route)
{
    journey *trip = act_state(f, n, lane);
    travel_halt(f, n, lane);
    trip->path = symbol_hold(route);
    trip->flags = UNDER_WAY | GIVEN | RESUMED;
}

travel_status travel_fail(frame *f, const node *n, unsigned lane, const char *why)
{
    travel_halt(f, n, lane);
    act_stay_awake(f, lane_bit(lane));
    symbol *said = runtime_symbol(f->world->shared, why);
    if (said) {
        act_leave_note(f, n, lane, value_string(said));
    } else {
        act_no_memory(f, n, lane);
    }
    return TRAVEL_FAILED;
}

void traveller_fail(traveller *t, const char *why)
{
    char words[384];
    text out = text_in(words, sizeof words);
    text_format(&out, "%s, going from ", why);
    point_describe(&out, t->pos);
    text_add(&out, t->aim->away ? " away from " : " to ");
    point_describe(&out, t->trip->goal);
    travel_fail(t->frame, t->node, t->self.lane, words);
}

void traveller_stuck(traveller *t)
{
    traveller_fail(t, "it is stuck");
}

travel_status travel_stand(frame *f, const node *n, unsigned lane, wits_vec facing)
{
    const body_keys *body = &((const gait *)n->def)->body;
    wits_vec pos;
    act_stay_awake(f, lane_bit(lane));
    travel_halt(f, n, lane);
    ((journey *)act_state(f, n, lane))->goal = facing;
    bool stands = claim_agent(f, n, lane) && body_read_pos(f, n, lane, body->pos, &pos) &&
                  body_face(f, n, lane, body->facing, vec_minus(facing, pos));
    return stands ? TRAVEL_ARRIVED : TRAVEL_FAILED;
}

/* ---- A turn ---- */

bool traveller_satisfied(const traveller *t, wits_vec point)
{
    const aim *at = t->aim;
    double distance = vec_distance(point, t->trip->goal);
    if (at->away)
        return distance >= at->within;
    if (distance > number_most(at->within, traveller_leeway(t)))
        return false;
    return !at->in_sight || act_sees(t->frame, t->node, t->self.lane, point, t->trip->goal, 0);
}

bool travel_in_the_air(const frame *f, const node *n, unsigned lane)
{
    const journey *trip = act_state(f, n, lane);
    bool own_act = trip->flags & HANDED && ((const gait *)n->def)->moves[trip->move];
    return trip->flags & ON_LEG && (!move_is_straight(trip->move) || own_act);
}

/* Not in the middle of a jump, nor before the end of a path that it was given. */
static bool has_arrived(const traveller *t)
{
    const journey *trip = t->trip;
    return traveller_satisfied(t, t->pos) && !travel_in_the_air(t->frame, t->node, t->self.lane) &&
           !(trip->flags & GIVEN && trip->step < route_length(trip->path));
}

/* Writes what the turn has done so far. */
static bool settle(traveller *t)
{
    frame *f = t->frame;
    const body_keys *body = &t->way->body;
    unsigned lane = t->self.lane;
    t->trip->left_at = t->pos;
    leave_time(f, t->node, lane, t->seconds);
    return (t->moved != MOVED_BY_ENGINE || body_write(f, t->node, lane, body->pos, t->pos)) &&
           body_face(f, t->node, lane, body->facing, t->heading);
}

static leg_status take_leg(traveller *t)
{
    if (t->way->moves[t->trip->move] || t->moved == MOVED_BY_HOST || t->trip->flags & HANDED)
        return settle(t) ? leg_hand_over(t) : LEG_FAILED;
    return t->moved == MOVED_BY_VELOCITY ? steer_by_velocity(t) : steer_along(t);
}

static void renew_patience(traveller *t)
{
    t->trip->flags &= ~WAITED;
    t->trip->anchor = t->pos;
    t->trip->until = t->frame->world->now + t->way->patience;
}

/* A move's own act takes as long as it likes. */
static travel_status watch_headway(traveller *t)
{
    journey *trip = t->trip;
    double patience = number_least(t->way->patience, SPACE_LIMIT);
    double headway = number_least(HEADWAY_SHARE * trip->speed * patience, HEADWAY_ENOUGH);
    if (vec_distance(t->pos, trip->anchor) > headway || t->way->moves[trip->move]) {
        trip->asks = 0;
        renew_patience(t);
    } else if (time_reached(t->frame->world, trip->until)) {
        traveller_stuck(t);
        return TRAVEL_FAILED;
    }
    return TRAVEL_GOING;
}

static travel_status take_legs(traveller *t)
{
    journey *trip = t->trip;
    while (!has_arrived(t)) {
        way_status way = way_next(t);
        if (way == WAY_ENDED || way == WAY_FAILED)
            return way == WAY_ENDED ? TRAVEL_ARRIVED : TRAVEL_FAILED;
        if (way == WAY_WAITING) {
            stop_driving(t->frame, t->node, t->self.lane);
            trip->flags |= WAITED;
            return TRAVEL_GOING;
        }
        if (trip->flags & WAITED)
            renew_patience(t);
        if (t->way->moves[trip->move])
            stop_driving(t->frame, t->node, t->self.lane);
        leg_status leg = take_leg(t);
        if (leg == LEG_FAILED)
            return TRAVEL_FAILED;
        if (leg == LEG_GOING)
            return has_arrived(t) ? TRAVEL_ARRIVED : watch_headway(t);
        bool home = trip->flags & HOMING && vec_same(trip->asked, trip->goal);
        trip->flags &= ~(ON_LEG | HOMING);
        if (!vec_same(t->pos, trip->anchor))
            trip->asks = 0;
        renew_patience(t);
        t->here = trip->to;
        if (home)
            break;
    }
    return TRAVEL_ARRIVED;
}

static bool read_speed(traveller *t)
{
    const gait *way = t->way;
    double *speed = &t->trip->speed;
    *speed = 1;
    if (way->speed.act || !way->body.speed)
        return amount_read(t->frame, &way->speed, t->self.lane, "speed", speed);
    value held = column_read(t->frame->world, way->body.speed,
                             column_in(t->self.block->state, way->body.speed), t->self.lane);
    return amount_take(t->frame, t->node, t->self.lane, &held, "speed", speed);
}

static locomotion locomotion_of(const world *w, const gait *way)
{
    if (way->velocity)
        return MOVED_BY_VELOCITY;
    const provider *by = w->host.providers.count ? provider_find(w, way->host_name) : NULL;
    return by && by->how ? MOVED_BY_HOST : MOVED_BY_ENGINE;
}

wits_vec travel_goal(const world *w, wits_vec pos, wits_vec place)
{
    const terrain *land = travel_terrain(w);
    place.z = land && land->kind == TERRAIN_GRID ? pos.z : place.z;
    return place;
}

/* Takes in the aim. False if it has met it already, and nothing has changed since. */
static bool set_out(traveller *t)
{
    journey *trip = t->trip;
    wits_vec goal = travel_goal(t->frame->world, t->pos, t->aim->to);
    bool goal_moved = !vec_same(goal, trip->goal), displaced = !vec_same(t->pos, trip->left_at);
    bool stricter = t->aim->away || t->aim->within < trip->within;
    trip->within = t->aim->within;
    if (trip->flags & MET && !goal_moved && !displaced && !stricter)
        return false;
    if (t->aim->away != !!(trip->flags & AWAY) && !(trip->flags & GIVEN))
        travel_halt(t->frame, t->node, t->self.lane);
    trip->goal = goal;
    if (trip->flags & GIVEN)
        trip->asked = goal;
    if (!(trip->flags & UNDER_WAY) || trip->flags & RESUMED)
        renew_patience(t);
    trip->flags = (trip->flags & ~MET) | UNDER_WAY | (t->aim->away ? AWAY : 0);
    way_review(t, displaced && (t->moved == MOVED_BY_ENGINE ? !(trip->flags & HANDED)
                                                            : trip->flags & RESUMED));
    trip->flags &= ~RESUMED;
    return true;
}

travel_status travel(frame *f, const node *n, unsigned lane, const aim *at)
{
    traveller t = {f, n, {f->block, lane}, n->def, act_state(f, n, lane), at};
    act_stay_awake(f, lane_bit(lane));
    if (!claim_agent(f, n, lane) || !read_speed(&t) ||
        !body_read_pos(f, n, lane, t.way->body.pos, &t.pos))
        return TRAVEL_FAILED;
    t.here = t.pos;
    t.moved = locomotion_of(f->world, t.way);
    t.seconds = travel_time_left(f, lane);
    if (!set_out(&t))
        return TRAVEL_ARRIVED;
    travel_status status = take_legs(&t);
    if (act_halted(f, lane) || !settle(&t))
        return TRAVEL_FAILED;
    if (status != TRAVEL_GOING)
        travel_halt(f, n, lane);
    t.trip->flags |= status == TRAVEL_ARRIVED ? MET : 0;
    return status;
}

/* ---- Loading ---- */

/* Far beyond any place, and yet its square is finite. */
#define LARGEST_COORDINATE 1e100

static bool has_sound_numbers(const node *n, const journey *trip)
{
    for (size_t i = 0; i < n->kind->field_count; i++) {
        const state_field *field = &n->kind->fields[i];
        const double *number = (const double *)((const char *)trip + field->offset);
        if (field->type == FIELD_NUMBER && number != &trip->within && number != &trip->speed &&
            !(fabs(*number) <= LARGEST_COORDINATE))
            return false;
    }
    return trip->within >= 0 && trip->speed >= 0 && !isnan(trip->until);
}

static bool has_sound_way(const journey *trip)
{
    if (!(trip->flags & UNDER_WAY))
        return !(trip->flags & ~(MET | RESTING)) && !trip->path && !trip->ticket && !trip->step;
    if (!trip->path)
        return !(trip->flags & GIVEN) && !trip->step;
    return !trip->ticket && route_is_sound(trip->path) && trip->step <= route_length(trip->path);
}

bool travel_keep(archive *a, frame *f, const node *n, unsigned lane)
{
    journey *trip = act_state(f, n, lane);
    if (!a->loading)
        return true;
    if (!(act_running(f, n) & lane_bit(lane)))
        return !trip->path && !trip->ticket;
    if (trip->move >= MOVE_COUNT || !has_sound_numbers(n, trip) || !has_sound_way(trip) ||
        !leg_mend(f, n, lane))
        return false;
    trip->flags &= ((const gait *)n->def)->velocity ? ~0U : ~(uint32_t)DRIVING;
    trip->flags |= a->alone && trip->flags & UNDER_WAY ? RESUMED : 0;
    return route_claim(a, (seat){f->block, lane}, &trip->ticket);
}

/* ---- Why ---- */

static void describe_way(text *out, const journey *trip, wits_vec pos)
{
    if (trip->flags & UNDER_WAY)
        text_add(out, trip->flags & AWAY ? "it is going away from " : "it is going to ");
    else
        text_add(out, "it stands by ");
    point_describe(out, trip->goal);
    text_format(out, ", %s away", number_text(vec_distance(pos, trip->goal), 3).bytes);
    if (trip->flags & ON_LEG && !(trip->flags & HOMING)) {
        text_format(out, ", by a %s to ",
                    trip->move == MOVE_FLY ? "flight" : move_names[trip->move]);
        point_describe(out, trip->to);
    } else if ((trip->flags & (UNDER_WAY | ON_LEG)) == UNDER_WAY) {
        text_add(out, ", and waits for a path");
    }
}

void travel_explain(explainer *x, frame *f, const node *n, unsigned lane, const formula *target)
{
    const journey *trip = act_state(f, n, lane);
    const act_bits *bits = act_bits_of(f, n);
    const gait *way = n->def;
    wits_vec pos = trip->left_at;
    body_vec((seat){f->block, lane}, way->body.pos, &pos);
    if (bits->running & lane_bit(lane) && trip->flags & RESTING) {
        text *out = explain_begin(x, f, n);
        text_add(out, "it pauses at ");
        point_describe(out, pos);
        text_add(out, " for ");
        explain_time_left(out, f->world, trip->until);
    } else if (bits->running & lane_bit(lane)) {
        describe_way(explain_begin(x, f, n), trip, pos);
        if (trip->flags & HANDED && way->moves[trip->move])
            explain_act(x, f, way->moves[trip->move], lane);
    } else if (bits->failed & lane_bit(lane)) {
        explain_unset(x, f, n, target);
    } else if (x->idle) {
        text_format(explain_begin(x, f, n), "%s succeeded", node_label(n));
    }
}
