/* attack: hits a target that is in range and in sight, once its cooldown is over. It claims its
 * agent only when the target is, so a chase of lower priority runs undisturbed until then. */
#include "core/archive.h"
#include "space/inputs.h"
#include "space/maps.h"
#include "space/senses.h"
#include "space/space.h"
#include "space/vectors.h"

typedef struct {
    place_input place;
    formula range, cooldown, damage;
    symbol *key, *event;
    script_constant on_hit;
    body_keys body;
} attack_def;

typedef enum { TARGET_UNSET, TARGET_TOO_FAR, TARGET_HIDDEN, TARGET_IN_REACH } target_standing;

typedef struct {
    double ready_at;
    double distance, range; /* these three are only for why() */
    target_standing standing;
} attack_state;

/* On an error it is TARGET_UNSET. */
static target_standing size_up(frame *f, const node *n, unsigned lane, value *target, wits_vec *gap)
{
    const attack_def *def = n->def;
    attack_state *state = act_state(f, n, lane);
    wits_vec pos, place;
    wits_agent who;
    state->range = 1;
    if (!place_read(f, n, lane, &def->place, &place, &who) ||
        !amount_read(f, &def->range, lane, "range", &state->range) ||
        !body_read_pos(f, n, lane, def->body.pos, &pos))
        return TARGET_UNSET;
    act_stay_awake(f, lane_bit(lane));
    *target = who ? value_agent(who) : value_vec(place);
    const terrain *land = world_terrain(f->world);
    *gap = vec_minus(place, pos);
    *gap = land && land->kind == TERRAIN_GRID ? vec_level(*gap) : *gap;
    state->distance = vec_length(*gap);
    if (state->distance > state->range)
        return TARGET_TOO_FAR;
    return act_sees(f, n, lane, pos, place, who) ? TARGET_IN_REACH : TARGET_HIDDEN;
}

/* False, with a fault, on failure. */
static bool take_from(seat victim, symbol *name, double amount)
{
    world *w = victim.block->world;
    cell held;
    if (!cell_find(w, victim, name, &held))
        return cell_refuse(w, victim, &(nearest){name->bytes});
    value before = cell_read(&held);
    if (!value_is_number(&before))
        return fault_set(&w->fault, WITS_ERROR_TYPE, "the target's \"%s\" must be a number, not %s",
                         name->bytes, type_phrase(before.type));
    return cell_write(&held, value_number(value_to_number(&before) - amount));
}

static bool harm(frame *f, const node *n, unsigned lane, const value *target, double damage)
{
    const attack_def *def = n->def;
    world *w = f->world;
    if (!def->damage.act && !def->event)
        return true;
    if (target->type != WITS_AGENT)
        return fault_set(&w->fault, WITS_ERROR_TYPE,
                         "damage and events need an agent as the target, not a vec");
    seat victim = seat_of_living(w, target->as.agent);
    value attacker = value_agent(f->block->handles[lane]);
    return (!def->damage.act || take_from(victim, def->key, damage)) &&
           (!def->event || post_send(victim, def->event, attacker));
}

static void hit(frame *f, const node *n, unsigned lane, value target)
{
    const attack_def *def = n->def;
    double cooldown = 1, damage = 0;
    if (!amount_read(f, &def->cooldown, lane, "cooldown", &cooldown) ||
        !amount_read(f, &def->damage, lane, "damage", &damage))
        return;
    ((attack_state *)act_state(f, n, lane))->ready_at = f->world->now + cooldown;
    if (!harm(f, n, lane, &target, damage)) {
        act_fail(f, n, lane);
    } else if (def->on_hit) {
        script_call call;
        act_call(&call, f, n, lane, def->on_hit);
        call.values = (value_list){&target, 1};
        act_run_script(&call);
    }
}

static outcome attack_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    const attack_def *def = n->def;
    unsigned lane = bits_lowest(set);
    attack_state *state = act_state(f, n, lane);
    value target;
    wits_vec gap;
    state->standing = size_up(f, n, lane, &target, &gap);
    if (state->standing != TARGET_IN_REACH || !claim_agent(f, n, lane) ||
        !body_face(f, n, lane, def->body.facing, gap))
        return (outcome){.failure = set};
    if (!time_reached(f->world, state->ready_at)) {
        act_wake_at(f, lane, state->ready_at);
        return (outcome){0};
    }
    hit(f, n, lane, target);
    return (outcome){.success = set};
}

static bool attack_keep(archive *a, frame *f, const node *n, unsigned lane)
{
    attack_state *state = act_state(f, n, lane);
    state->standing = (target_standing)archive_below(a, state->standing, TARGET_IN_REACH + 1);
    archive_number(a, &state->distance);
    archive_number(a, &state->range);
    return true;
}

static bool attack_prepare(node *n, fault *into)
{
    attack_def *def = n->def;
    return body_require(n, &def->body, into) && place_check(&def->place, into) &&
           amount_check(&def->range, "range", into) &&
           amount_check(&def->cooldown, "cooldown", into) &&
           amount_check(&def->damage, "damage", into);
}

static void attack_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    const attack_state *state = act_state(f, n, lane);
    if (state->standing == TARGET_UNSET) {
        explain_unset(x, f, n, &((const attack_def *)n->def)->place.target);
    } else if (state->standing == TARGET_TOO_FAR) {
        text_format(explain_begin(x, f, n), "%s failed: the target is %s away, and its range is %s",
                    node_label(n), number_text(state->distance, 3).bytes,
                    number_text(state->range, 3).bytes);
    } else if (state->standing == TARGET_HIDDEN) {
        text_format(explain_begin(x, f, n), "%s failed: the target is out of sight", node_label(n));
    } else if (act_running(f, n) & lane_bit(lane)) {
        text *out = explain_begin(x, f, n);
        text_add(out, "it can hit again in ");
        explain_time_left(out, f->world, state->ready_at);
    } else if (x->idle) {
        text_format(explain_begin(x, f, n), "%s has hit", node_label(n));
    }
}

static const act_param attack_params[] = {
    PLACE_PARAMS(attack_def, place),
    ACT_PARAM(attack_def, range, PARAM_FORMULA),
    ACT_PARAM(attack_def, cooldown, PARAM_FORMULA),
    ACT_PARAM(attack_def, damage, PARAM_FORMULA),
    ACT_PARAM(attack_def, key, PARAM_SYMBOL),
    ACT_PARAM(attack_def, event, PARAM_SYMBOL),
    ACT_PARAM(attack_def, on_hit, PARAM_CONSTANT),
};

static const state_field attack_fields[] = {LASTING_FIELD(attack_state, ready_at, FIELD_TIME)};

const act_kind attack_kind = {"attack",
                              ACT_CLAIMS_LATE | ACT_SOLITARY | ACT_REMEMBERS,
                              ACT_DEF(attack_def, attack_params),
                              ACT_STATE(attack_state, attack_fields),
                              .tick = attack_tick,
                              .prepare = attack_prepare,
                              .keep = attack_keep,
                              .explain = attack_explain};
