/* leg: one leg of a journey that another act makes. It is a child of the travelling act, or for the
 * host's act is nested in it, and has the keys `leg_to` and `leg_speed` for its own child. */
#include "core/archive.h"
#include "space/space.h"
#include "space/traveller.h"

typedef struct {
    double move;
    const scope *keys;
} leg_def;

move_kind leg_move(const node *leg)
{
    return (move_kind)((const leg_def *)leg->def)->move;
}

static outcome leg_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    unsigned lane = bits_lowest(set);
    const journey *trip =
        n->parent ? act_state(f, n->parent, lane) : act_state(f->outer, f->owner, lane);
    const key *first = n->own_keys->first;
    cell to = cell_in_frame(f, first, lane), speed = cell_in_frame(f, first->next, lane);
    if (!cell_write(&to, value_vec(trip->to)) || !cell_write(&speed, value_number(trip->speed)))
        act_fail(f, n, lane);
    return act_tick(f, n->children, set);
}

static bool leg_prepare(node *n, fault *into)
{
    host_acts_tell(n->children, n->own_keys);
    return true;
}

static const act_param leg_params[] = {
    ACT_PARAM(leg_def, move, PARAM_NUMBER),
    ACT_PARAM(leg_def, keys, PARAM_KEYS),
};

const act_kind leg_kind = {"leg", ACT_SOLITARY, ACT_DEF(leg_def, leg_params), .tick = leg_tick,
                           .prepare = leg_prepare};

static bool nest_host_leg(frame *f, const node *n, unsigned lane)
{
    script_ref keep = 0;
    script_call call;
    act_call(&call, f, n, lane, ((const gait *)n->def)->host_leg);
    program *chosen = f->world->script->choose(f->world, &call, &keep);
    bool nested = chosen && act_nest(f, n, lane, chosen, keep);
    ref_drop(f->world, keep);
    return nested;
}

bool travel_renest(archive *a, frame *f, const node *n, unsigned lane)
{
    return nest_host_leg(f, n, lane) || archive_take_fault(a);
}

bool leg_mend(frame *f, const node *n, unsigned lane)
{
    journey *trip = act_state(f, n, lane);
    const node *own = ((const gait *)n->def)->moves[trip->move];
    bool handed = trip->flags & HANDED, nested = act_bits_of(f, n)->nested & lane_bit(lane);
    for (uint32_t i = 0; i < n->child_count; i++)
        if (act_running(f, &n->children[i]) & lane_bit(lane) && !(handed && &n->children[i] == own))
            return false;
    if (!own && !nested)
        trip->flags &= ~HANDED;
    return !nested || (handed && !own);
}

void leg_take_back(frame *f, const node *n, unsigned lane)
{
    journey *trip = act_state(f, n, lane);
    if (!(trip->flags & HANDED) || f->block->leaving & lane_bit(lane))
        return;
    trip->flags &= ~HANDED;
    for (uint32_t i = 0; i < n->child_count; i++)
        act_cancel(f, &n->children[i], lane_bit(lane));
    act_unnest(f, n, lane, WITS_REASON_CANCELLED);
}

static value why_it_failed(const traveller *t, const node *own)
{
    frame inner;
    if (own)
        return act_why_failed(t->frame, own, t->self.lane);
    return act_nested(t->frame, t->node, t->self.lane, &inner)
               ? act_why_failed(&inner, inner.program->root, t->self.lane)
               : value_nil();
}

leg_status leg_hand_over(traveller *t)
{
    frame *f = t->frame;
    unsigned lane = t->self.lane;
    const node *own = t->way->moves[t->trip->move];
    bool starts = !(t->trip->flags & HANDED);
    if (starts && !own && !nest_host_leg(f, t->node, lane)) {
        act_fail(f, t->node, lane);
        return LEG_FAILED;
    }
    t->trip->flags |= HANDED;
    outcome result = own ? act_tick(f, own, lane_bit(lane)) : act_tick_nested(f, t->node, lane);
    if (!starts || !outcome_ended(result))
        t->seconds = 0;
    if (act_halted(f, lane) || !body_read_pos(f, t->node, lane, t->way->body.pos, &t->pos))
        return LEG_FAILED;
    t->here = t->pos;
    t->heading = (wits_vec){0};
    if (!outcome_ended(result))
        return LEG_GOING;
    if (result.failure)
        act_leave_note(f, t->node, lane, why_it_failed(t, own));
    leg_take_back(f, t->node, lane);
    if (result.success && t->moved == MOVED_BY_ENGINE)
        t->pos = t->trip->to;
    return result.success ? LEG_DONE : LEG_FAILED;
}
