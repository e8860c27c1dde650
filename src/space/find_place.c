/* find_place: scores candidates as a utility does its targets, and writes the best to a key.
 *
 * Its child is an option, whose children are the candidates and the considerations. A consideration
 * may have a `measure` for its input. None of these is ever ticked. */
#include "acts/utility.h"
#include "space/candidates.h"
#include "space/heat.h"
#include "space/routes.h"
#include "space/sense.h"
#include "space/space.h"

typedef struct {
    symbol *into;
    double threshold;
    bool reachable;
    const key *key, *pos;
} query_def;

typedef struct {
    double x, y, z; /* of the candidate that is being scored; afterwards, of the best */
    uint32_t status, count, blocked, cut_off;
} query_state;

static wits_vec place_in(const query_state *state)
{
    return (wits_vec){state->x, state->y, state->z};
}

static void keep_place(query_state *state, wits_vec place)
{
    state->x = place.x;
    state->y = place.y;
    state->z = place.z;
}

static value value_for(const query_def *def, const candidate *each)
{
    return def->key->type == WITS_VEC ? value_vec(each->place) : value_agent(each->agent);
}

/* ---- measure ---- */

typedef enum { MEASURE_DISTANCE, MEASURE_SEEN, MEASURE_HIDDEN, MEASURE_HEAT } measure_rule;

typedef struct {
    area where;
    double rule;
    symbol *map;
    const heat_def *heat;
} measure_def;

/* A query ends in its turn, so it cannot wait for the command queue's rays. */
static bool can_tell_sight(world *w)
{
    return world_terrain(w) || rays_caster(w) != RAYS_BY_QUEUE ||
           fault_set(&w->fault, WITS_ERROR_STATE,
                     "a query cannot wait for \"" RAY_CAST_NAME "\" commands; provide that as a "
                     "function, or give the world a map");
}

static double measure(frame *f, const node *n, unsigned lane)
{
    const measure_def *def = n->def;
    seat self = {f->block, lane};
    wits_vec here = place_in(act_state(f, n->parent->parent->parent, lane)), there;
    wits_agent viewer;
    double found = NAN;
    bool sound, clear;
    if (def->heat) {
        sound = heat_read(self, def->heat, here, &found);
    } else if (!place_read(f, n, lane, &def->where.place, &there, &viewer)) {
        return NAN;
    } else if ((measure_rule)def->rule == MEASURE_DISTANCE) {
        return vec_distance(here, there);
    } else if ((sound = can_tell_sight(f->world) &&
                        line_of_sight(f->world, there, here, viewer, 0, &clear))) {
        found = clear == ((measure_rule)def->rule == MEASURE_SEEN);
    }
    if (!sound)
        act_fail(f, n, lane);
    return found;
}

static bool measure_prepare(node *n, fault *into)
{
    measure_def *def = n->def;
    consideration_measure(n->parent, measure);
    return (!def->map || (def->heat = heat_find(n->program->brain, def->map->bytes, into))) &&
           area_prepare(n, into);
}

static const act_param measure_params[] = {
    AREA_PARAMS,
    ACT_PARAM(measure_def, rule, PARAM_NUMBER),
    ACT_PARAM(measure_def, map, PARAM_SYMBOL),
};

const act_kind measure_kind = {"measure", ACT_PART | AREA_TRAITS,
                               ACT_DEF(measure_def, measure_params), .prepare = measure_prepare};

/* ---- find_place ---- */

/* Counts those that the map rules out. A script may have swapped the map since the last call. */
static bool is_open(frame *f, const node *n, unsigned lane, wits_vec place)
{
    const query_def *def = n->def;
    query_state *state = act_state(f, n, lane);
    terrain *land = def->reachable ? world_terrain(f->world) : NULL;
    const mover *who = brain_mover(f->block->brain);
    wits_vec pos;
    if (!land)
        return true;
    if (!terrain_admits(land, who, place)) {
        state->blocked++;
        return false;
    }
    bool cut_off = !routes_are_hosted(f->world) &&
                   body_vec((seat){f->block, lane}, def->pos, &pos) &&
                   !terrain_connects(land, who, pos, place);
    state->cut_off += cut_off;
    return !cut_off;
}

/* Leaves the best one's score and inputs in the option. Of equals, the nearest to the centre is
 * best, and then the first. NULL if none could be scored. */
static const candidate *weigh_all(frame *f, const node *n, unsigned lane, const candidate_list *all,
                                  wits_vec centre)
{
    const query_def *def = n->def;
    query_state *state = act_state(f, n, lane);
    const candidate *best = NULL;
    double most = 0;
    for (uint32_t i = 0; i < all->count && !act_halted(f, lane); i++) {
        const candidate *each = &all->items[i];
        if (def->key->type == WITS_AGENT && !each->agent) {
            fault_set(&f->world->fault, WITS_ERROR_TYPE,
                      "key \"%.80s\" holds an agent, but the list has a vec", def->into->bytes);
            act_fail(f, n, lane);
        } else if (is_open(f, n, lane, each->place)) {
            keep_place(state, each->place);
            double score = option_weigh_with(f, n->children, lane, def->key, value_for(def, each));
            if (best && (score < most || (score == most && vec_distance(each->place, centre) >=
                                                               vec_distance(best->place, centre))))
                continue;
            best = each;
            most = score;
            inputs_put_aside(f, n->children, lane);
        }
    }
    if (best) {
        keep_place(state, best->place);
        inputs_bring_back(f, n->children, lane);
    }
    *option_score(f, n->children, lane) = most;
    return best;
}

static bool qualifies(const frame *f, const node *n, unsigned lane)
{
    double score = *option_score(f, n->children, lane);
    return score > 0 && score >= ((const query_def *)n->def)->threshold;
}

static bool find_one(frame *f, const node *n, unsigned lane)
{
    const query_def *def = n->def;
    query_state *state = act_state(f, n, lane);
    candidate_list all = {0};
    wits_vec centre;
    area_status status = candidates_gather(f, n->children->children, lane, &all, &centre);
    *state = (query_state){.status = status, .count = all.count};
    const candidate *best = status == AREA_FOUND ? weigh_all(f, n, lane, &all, centre) : NULL;
    bool found = best && qualifies(f, n, lane) && !act_halted(f, lane) &&
                 area_write(f, n, lane, def->key, def->into, value_for(def, best));
    array_free(f->world->mem, &all);
    return found;
}

static outcome query_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    return area_tick_each(f, n, set, find_one);
}

static void explain_counts(text *out, const query_state *state)
{
    text_format(out, "%u candidate%s", (unsigned)state->count, state->count == 1 ? "" : "s");
    if (state->blocked || state->cut_off)
        text_format(out, " (%u blocked, %u out of reach)", (unsigned)state->blocked,
                    (unsigned)state->cut_off);
}

static void query_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    const query_state *state = act_state(f, n, lane);
    double score = *option_score(f, n->children, lane);
    text *out = area_explain(x, f, n, n->children->children, (area_status)state->status);
    if (!out)
        return;
    if (state->count == state->blocked + state->cut_off) {
        text_add(out, "failed: nothing to score among ");
        explain_counts(out, state);
        return;
    }
    text_add(out, qualifies(f, n, lane) ? "chose the best of " : "failed: the best of ");
    explain_counts(out, state);
    text_add(out, qualifies(f, n, lane) ? ": " : " is too poor: ");
    point_describe(out, place_in(state));
    text_format(out, " scores %s", number_text(score, 3).bytes);
    if (score > 0 && !qualifies(f, n, lane))
        text_format(out, ", under the threshold of %s",
                    number_text(((const query_def *)n->def)->threshold, 6).bytes);
    explain_score(x, score);
    inputs_explain(x, f, n->children, lane);
}

static bool query_prepare(node *n, fault *into)
{
    query_def *def = n->def;
    def->pos = body_keys_of(n->program->brain).pos;
    if (!targets_find_key(n, def->into, &def->key, into))
        return false;
    return (def->key->type == WITS_AGENT && candidates_have_agents(n->children->children)) ||
           area_find_key(n, def->into, WITS_VEC, &def->key, into);
}

static const act_param query_params[] = {
    ACT_PARAM(query_def, into, PARAM_SYMBOL),
    ACT_PARAM(query_def, threshold, PARAM_NUMBER),
    ACT_PARAM(query_def, reachable, PARAM_BOOLEAN),
};

static const state_field query_fields[] = {
    LASTING_FIELD(query_state, x, FIELD_NUMBER),
    LASTING_FIELD(query_state, y, FIELD_NUMBER),
    LASTING_FIELD(query_state, z, FIELD_NUMBER),
    LASTING_FIELD(query_state, status, FIELD_COUNT),
    LASTING_FIELD(query_state, count, FIELD_COUNT),
    LASTING_FIELD(query_state, blocked, FIELD_COUNT),
    LASTING_FIELD(query_state, cut_off, FIELD_COUNT),
};

const act_kind find_place_kind = {"find_place",
                                  AREA_TRAITS,
                                  ACT_DEF(query_def, query_params),
                                  ACT_STATE(query_state, query_fields),
                                  .tick = query_tick,
                                  .prepare = query_prepare,
                                  .explain = query_explain};
