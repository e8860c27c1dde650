/* Rules out places by the map's regions, with no search. To tell whether anybody can reach one, a
 * board asks one worker from each region: a camp. Any camp that says yes is right; only before a no
 * is believed are the camps surveyed again. */
#include "jobs/rounds.h"
#include "space/body.h"
#include "space/maps.h"

#define SURVEY_SECONDS 0.5

static const mover *mover_of(const worker *who)
{
    return brain_mover(who->at.block->brain);
}

static uint32_t footing_of(const terrain *land, const worker *who)
{
    wits_vec at;
    return body_vec(who->at, who->pos, &at)
               ? terrain_footing(land, mover_of(who), terrain_node_at(land, at))
               : NO_NODE;
}

/* NULL if the regions have no say. */
static terrain *terrain_for(const job *what, wits_vec *place)
{
    terrain *land = job_def_of(what)->reach ? world_terrain(what->board->world) : NULL;
    return land && land->ops->connects && job_place(what, place) ? land : NULL;
}

/* To the place itself, or next to it. With no memory to tell, it may. */
static bool leads_to(world *w, terrain *land, const mover *who, uint32_t from, wits_vec place)
{
    const terrain_ops *ops = land->ops;
    uint32_t goal = terrain_node_at(land, place), ground = terrain_footing(land, who, goal);
    if (goal == NO_NODE || (ground != NO_NODE && ops->connects(land, who, from, ground)))
        return goal != NO_NODE;
    link_list *around = &jobs_of(w)->links;
    around->count = 0;
    if (!terrain_touching(land, who, goal, w->mem, around))
        return true;
    for (uint32_t i = 0; i < around->count; i++) {
        uint32_t next = around->items[i].node;
        if (ops->admits(land, who, next) && ops->connects(land, who, from, next))
            return true;
    }
    return false;
}

bool worker_may_reach(const worker *who, const job *what)
{
    wits_vec place;
    terrain *land = terrain_for(what, &place);
    uint32_t from = land ? footing_of(land, who) : NO_NODE;
    return from == NO_NODE || leads_to(what->board->world, land, mover_of(who), from, place);
}

/* NULL if the agent no longer works for the board. */
static const worker *enrolled(const job_board *with, wits_agent agent)
{
    const worker *found = map_get(&jobs_of(with->world)->workers, agent);
    return found && found->board == with ? found : NULL;
}

/* With more regions than camps, it finds none. */
static void survey(terrain *land, trade *of)
{
    struct {
        const mover *who;
        uint32_t stand;
    } camps[CAMP_LIMIT];
    of->camp_count = 0;
    EACH_IN_RING (skill, each, &of->skills, in_trade) {
        const mover *who = mover_of(each->worker);
        uint32_t stand = footing_of(land, each->worker), at = 0;
        while (stand != NO_NODE && at < of->camp_count &&
               (camps[at].who != who || !land->ops->connects(land, who, camps[at].stand, stand)))
            at++;
        if (stand == NO_NODE || at < of->camp_count)
            continue;
        if (at == CAMP_LIMIT) {
            of->camp_count = 0;
            return;
        }
        camps[at].who = who;
        camps[at].stand = stand;
        of->camps[of->camp_count++] = each->worker->agent;
    }
}

static bool some_camp_reaches(const job *what, terrain *land, wits_vec place)
{
    for (uint32_t i = 0; i < what->trade->camp_count; i++) {
        const worker *who = enrolled(what->board, what->trade->camps[i]);
        uint32_t from = who ? footing_of(land, who) : NO_NODE;
        if (from != NO_NODE && leads_to(what->board->world, land, mover_of(who), from, place))
            return true;
    }
    return false;
}

bool job_may_be_reached(const job *of)
{
    const world *w = of->board->world;
    wits_vec place;
    terrain *land = terrain_for(of, &place);
    if (of->named) {
        const worker *who = enrolled(of->board, of->named);
        return !who || worker_may_reach(who, of);
    }
    if (!land || some_camp_reaches(of, land, place))
        return true;
    if (!time_reached(w, of->trade->survey_at))
        return !of->trade->camp_count;
    of->trade->survey_at = w->now + SURVEY_SECONDS;
    survey(land, of->trade);
    return !of->trade->camp_count || some_camp_reaches(of, land, place);
}
