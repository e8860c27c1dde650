#include "search/paths/goals.h"

#include <math.h>

/* Looking around goals cannot be spread over ticks, so it stops after this many nodes. The search
 * then finds the same answer, more slowly. */
enum { LOOKS = 1 << 15, LOOKS_PER_GOAL = 256, WORK_PER_LOOK = 4 };

typedef struct {
    memory *mem;
    path_goals *goals;
    terrain *land;
    const mover *who;
    uint32_t start;
    const target *centre; /* the goal in hand */
    double range;         /* how far around it to look */
    double least;         /* the stand-ins' squared distance from their goals */
    uint64_t looks, most_looks;
    bool any_admitted, out_of_memory;
} survey;

static bool reachable(survey *s, uint32_t node)
{
    const terrain_ops *ops = s->land->ops;
    if (!ops->admits(s->land, s->who, node))
        return false;
    s->any_admitted = true;
    return node == s->start || !ops->connects || ops->connects(s->land, s->who, s->start, node);
}

static void add_end(survey *s, uint32_t node)
{
    wits_vec at = node == NO_NODE ? s->centre->at : s->land->ops->point_of(s->land, node);
    s->out_of_memory |=
        !array_push(s->mem, &s->goals->ends.all, ((target){at, node, s->centre->goal}));
}

/* False if the visitor stopped it. */
static bool look_around(survey *s, node_visitor *visit)
{
    const terrain_ops *ops = s->land->ops;
    if (ops->around)
        return ops->around(s->land, s->centre->node, s->range, visit, s);
    for (uint32_t node = 0, count = ops->node_count(s->land); node < count; node++)
        if (!visit(s, node))
            return false;
    return true;
}

static double gap_from_centre(const survey *s, uint32_t node)
{
    return squared_gap(s->land->ops->point_of(s->land, node), s->centre->at);
}

static bool rule_out(void *user, uint32_t node)
{
    survey *s = user;
    return ++s->looks <= s->most_looks &&
           (sqrt(gap_from_centre(s, node)) > s->range || !reachable(s, node));
}

static void add_touching(survey *s)
{
    link_list *links = &s->goals->touching;
    links->count = 0;
    s->out_of_memory |= !terrain_touching(s->land, s->who, s->centre->node, s->mem, links);
    s->looks += links->count;
    for (uint32_t i = 0; i < links->count; i++)
        if (reachable(s, links->items[i].node))
            add_end(s, links->items[i].node);
}

static void add_ends(survey *s, bool next_to)
{
    bool centre_reachable = reachable(s, s->centre->node);
    s->looks++;
    if (next_to)
        add_touching(s);
    if (s->range > 0 && (centre_reachable || !look_around(s, rule_out)))
        add_end(s, NO_NODE);
    if (s->range == 0 && !next_to && centre_reachable)
        add_end(s, s->centre->node);
}

static bool offer_stand_in(void *user, uint32_t node)
{
    survey *s = user;
    double gap = gap_from_centre(s, node);
    if (gap <= s->least && reachable(s, node)) {
        if (gap < s->least)
            s->goals->ends.all.count = 0;
        s->least = gap;
        add_end(s, node);
    }
    return ++s->looks <= s->most_looks;
}

/* Looks ever further from the goals for the nearest nodes of the start's region. */
static void add_stand_ins(survey *s)
{
    path_goals *goals = s->goals;
    goals->stand_ins = true;
    goals->ends.range = 0;
    for (s->range = 1; !goals->ends.all.count && !s->out_of_memory; s->range *= 2) {
        s->least = s->range * s->range;
        for (uint32_t i = 0; i < goals->centres.all.count; i++) {
            s->centre = &goals->centres.all.items[i];
            if (!look_around(s, offer_stand_in)) {
                goals->ends.all.count = 0;
                return;
            }
        }
    }
}

static bool find_centres(memory *mem, target_set *centres, const terrain *land,
                         const path_question *question)
{
    centres->all.count = 0;
    if (!array_reserve(mem, &centres->all, question->goal_count))
        return false;
    for (uint32_t goal = 0; goal < question->goal_count; goal++) {
        uint32_t node = terrain_node_at(land, question->goals[goal]);
        if (node != NO_NODE)
            centres->all.items[centres->all.count++] =
                (target){land->ops->point_of(land, node), node, goal};
    }
    return true;
}

path_status goals_choose(memory *mem, path_goals *goals, terrain *land,
                         const path_question *question, uint32_t start, uint64_t *work)
{
    if (!find_centres(mem, &goals->centres, land, question))
        return PATH_OUT_OF_MEMORY;
    uint32_t count = goals->centres.all.count;
    if (!count)
        return question->goal_count ? PATH_GOAL_OUTSIDE : PATH_NONE;

    goals->stand_ins = false;
    goals->ends.all.count = 0;
    goals->ends.range = question->range > 0 ? question->range : 0;
    survey s = {mem,
                goals,
                land,
                question->who,
                start,
                .range = goals->ends.range,
                .most_looks = LOOKS + (uint64_t)count * LOOKS_PER_GOAL};
    for (uint32_t i = 0; i < count; i++) {
        s.centre = &goals->centres.all.items[i];
        add_ends(&s, question->next_to);
    }
    if (!goals->ends.all.count && question->partial)
        add_stand_ins(&s);
    *work += s.looks * WORK_PER_LOOK;

    if (s.out_of_memory || !targets_build(mem, &goals->ends, work) ||
        (question->partial && !targets_build(mem, &goals->centres, work)))
        return PATH_OUT_OF_MEMORY;
    if (goals->ends.all.count || question->partial)
        return PATH_SEARCHING;
    return s.any_admitted ? PATH_NONE : PATH_GOAL_BLOCKED;
}

void goals_free(memory *mem, path_goals *goals)
{
    targets_free(mem, &goals->centres);
    targets_free(mem, &goals->ends);
    array_free(mem, &goals->touching);
}
