#include "inspect/shapes.h"

#include "base/maths.h"
#include "space/sense.h"
#include "space/squads.h"
#include "space/traveller.h"

typedef struct {
    figure *into;
    unsigned lane;
    bool named; /* `doing` is the name of an act */
} survey;

static void note_course(figure *into, const journey *trip)
{
    if (into->travels || !(trip->flags & UNDER_WAY) || !point_is_finite(trip->goal))
        return;
    into->travels = true;
    into->way = (course){.goal = trip->goal,
                         .away = trip->flags & AWAY,
                         .on_leg = trip->flags & ON_LEG,
                         .leg_end = trip->to,
                         .path = trip->path,
                         .next_step = trip->step};
}

/* The act runs. So do those under a suspended one, which is passed over with them. */
static void survey_act(survey *s, frame *f, const node *n)
{
    if (!node_stands_in(n) && (n->name || !s->named)) {
        s->into->doing = node_label(n);
        s->named = n->name;
    }
    if (n->kind->stop == travel_stop)
        note_course(s->into, act_state(f, n, s->lane));
    frame inner;
    lanes bit = lane_bit(s->lane);
    if (act_bits_of(f, n)->nested & bit && act_nested(f, n, s->lane, &inner) &&
        act_running(&inner, inner.program->root) & bit)
        survey_act(s, &inner, inner.program->root);
    for (uint32_t i = 0; i < n->child_count; i++)
        if (act_running(f, &n->children[i]) & bit)
            survey_act(s, f, &n->children[i]);
}

bool figure_of(seat at, const body_keys *body, figure *out)
{
    *out = (figure){.doing = ""};
    if (!body_vec(at, body->pos, &out->pos) || !point_is_finite(out->pos))
        return false;
    wits_vec facing;
    if (body_vec(at, body->facing, &facing) && isfinite(vec_length(facing)))
        out->facing = vec_unit(facing);
    frame f = frame_of(at.block);
    const node *root = f.program->root;
    if (root && act_running(&f, root) & lane_bit(at.lane))
        survey_act(&(survey){out, at.lane}, &f, root);
    return true;
}

bool figure_place(const world *w, wits_agent agent, wits_vec *out)
{
    value held = value_agent(agent);
    return body_place_of(w, &held, out) && point_is_finite(*out);
}

bool cone_next(seat at, view_cone *cone)
{
    const sense *of = cone->sense ? cone->sense->next : brain_senses(at.block->brain);
    while (of && (of->type != SENSE_SIGHT || !(organs_of(at.block, of)->range[at.lane] > 0)))
        of = of->next;
    if (!of)
        return false;
    const organs *eyes = organs_of(at.block, of);
    *cone = (view_cone){of,
                        of->name->bytes,
                        eyes->range[at.lane],
                        maths_acos(of->cosine),
                        eyes->seen[at.lane].items,
                        eyes->seen[at.lane].count};
    return true;
}

const record *remembered_next(seat at, uint32_t *cursor)
{
    record_query all = every_record();
    return service_state(at.block->world, SERVICE_MEMORIES) ? memories_next(at, &all, cursor)
                                                            : NULL;
}

const char *remembered_name(const record *of)
{
    const symbol *name = of->looked.tags.count ? of->looked.tags.items[0]
                         : of->last.kind       ? of->last.kind
                                               : of->last.sense;
    return name ? name->bytes : "something";
}

wits_agent leader_of(seat at)
{
    seat leader = squad_of(at) ? squad_leader(at.block->world, squad_of(at)) : (seat){0};
    return leader.block ? seat_agent(leader) : 0;
}
