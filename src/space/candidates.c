#include "space/candidates.h"

#include "base/maths.h"
#include "search/paths.h"
#include "space/space.h"

typedef enum { FROM_GRID, FROM_RING, FROM_MEMORY, FROM_AGENTS, FROM_LIST } source;

typedef struct {
    area where;
    double source;
    double spacing, height; /* of a grid */
    double ring;            /* its points */
    formula each;
} candidates_def;

/* What adds to it returns false, with a fault, on failure. */
typedef struct {
    world *world;
    seat self;
    const candidates_def *def;
    record_query query;
    candidate_list *out;
} gathering;

static bool too_many(const candidates_def *def, fault *into)
{
    static const char *const mends[] = {"widen the spacing, or lessen the radius", "use fewer",
                                        "lessen the radius", "lessen the radius",
                                        "shorten the list"};
    return fault_set(into, WITS_ERROR_ARGUMENT, "there are more than %d candidates; %s",
                     CANDIDATE_LIMIT, mends[(source)def->source]);
}

static bool add(const gathering *g, wits_vec place, wits_agent agent)
{
    if (g->out->count == CANDIDATE_LIMIT)
        return too_many(g->def, &g->world->fault);
    return array_push(g->world->mem, g->out, ((candidate){place, agent})) ||
           fault_no_memory(&g->world->fault);
}

/* The steps to each side of the middle. The slack keeps 0.3 / 0.1 from being under 3. */
static double steps_in(const candidates_def *def, double length)
{
    return length / def->spacing * (1 + 1e-9);
}

/* With `g` NULL it only counts, up to one over the limit. */
static bool walk_grid(const candidates_def *def, double radius, const gathering *g, fault *into)
{
    double reach = steps_in(def, radius), layers = floor(def->height);
    wits_vec centre = g ? g->query.centre : (wits_vec){0};
    double across = floor(centre.x / def->spacing + 0.5),
           down = floor(centre.y / def->spacing + 0.5);
    if (reach + layers > CANDIDATE_LIMIT)
        return too_many(def, into);
    if (!isfinite(across) || !isfinite(down))
        return fault_set(into, WITS_ERROR_ARGUMENT, "the spacing is too fine for such a place");
    uint32_t count = 0;
    for (int z = -(int)layers; z <= (int)layers; z++)
        for (int y = -(int)reach; y <= (int)reach; y++) {
            int width = (int)sqrt(reach * reach - y * y);
            if ((count += 2 * (uint32_t)width + 1) > CANDIDATE_LIMIT)
                return too_many(def, into);
            for (int x = -width; g && x <= width; x++) {
                wits_vec place = {(across + x) * def->spacing, (down + y) * def->spacing,
                                  centre.z + z};
                if (!add(g, place, 0))
                    return false;
            }
        }
    return true;
}

/* Rounded, so that a quarter turn is exact and mirrored points tie. */
static double tidy(double share)
{
    return floor(share * 0x1p40 + 0.5) * 0x1p-40;
}

static bool add_ring(const gathering *g)
{
    wits_vec centre = g->query.centre;
    for (uint32_t i = 0; i < g->def->ring; i++) {
        double angle = FULL_TURN * i / g->def->ring;
        wits_vec place = {centre.x + g->query.radius * tidy(maths_cos(angle)),
                          centre.y + g->query.radius * tidy(maths_sin(angle)), centre.z};
        if (!add(g, place, 0))
            return false;
    }
    return true;
}

static bool add_remembered(const gathering *g)
{
    uint32_t cursor = 0;
    for (const record *each; (each = memories_next(g->self, &g->query, &cursor));)
        if (!add(g, each->last.place, 0))
            return false;
    return true;
}

static bool add_agents(const gathering *g)
{
    const neighbour_list *found =
        bodies_near(g->world, g->query.centre, g->query.radius, &g->query.filter);
    for (uint32_t i = 0; found && i < found->count; i++)
        if (!add(g, found->items[i].pos, found->items[i].agent))
            return false;
    return found;
}

/* An agent that has despawned, or has no place, is passed over. */
static bool add_item(const gathering *g, const value *item, uint32_t index)
{
    wits_vec place;
    if (item->type != WITS_NIL && item->type != WITS_VEC && item->type != WITS_AGENT)
        return fault_set(&g->world->fault, WITS_ERROR_TYPE,
                         "item %u of the list must be a vec or an agent, not %s",
                         (unsigned)index + 1, type_phrase(item->type));
    return !body_place_of(g->world, item, &place) || !point_is_finite(place) ||
           vec_distance(place, g->query.centre) > g->query.radius ||
           add(g, place, item->type == WITS_AGENT ? item->as.agent : 0);
}

static bool add_list(const gathering *g, const value *list)
{
    world *w = g->world;
    bool sound = list->type == WITS_TABLE || list->type == WITS_NIL ||
                 fault_set(&w->fault, WITS_ERROR_TYPE, "\"each\" must give a list, not %s",
                           type_phrase(list->type));
    for (uint32_t i = 0, length = 1; list->type == WITS_TABLE && sound && i < length; i++) {
        value item = value_nil();
        sound = w->script->item(w, list->as.table, i, &item, &length) && add_item(g, &item, i);
        value_drop(w, &item);
    }
    return sound;
}

static bool add_all(const gathering *g, const value *list)
{
    switch ((source)g->def->source) {
    case FROM_GRID:
        return walk_grid(g->def, g->query.radius, g, &g->world->fault);
    case FROM_RING:
        return add_ring(g);
    case FROM_MEMORY:
        return add_remembered(g);
    case FROM_AGENTS:
        return add_agents(g);
    default:
        return add_list(g, list);
    }
}

area_status candidates_gather(frame *f, const node *n, unsigned lane, candidate_list *out,
                              wits_vec *centre)
{
    gathering g = {f->world, {f->block, lane}, n->def, .out = out};
    value list = value_nil();
    area_status status = area_read(f, n, lane, INFINITY, &g.query);
    if (status != AREA_FOUND)
        return status;
    if (g.def->each.act && !formula_value(f, &g.def->each, lane, &list))
        return AREA_ERROR;
    g.query.subject = 0;
    *centre = g.query.centre;
    bool added = add_all(&g, &list);
    if (!added)
        act_fail(f, n, lane);
    value_drop(f->world, &list);
    return added ? AREA_FOUND : AREA_ERROR;
}

bool candidates_have_agents(const node *n)
{
    return (source)((const candidates_def *)n->def)->source >= FROM_AGENTS;
}

static bool can_be_gathered(const node *n, fault *into)
{
    const candidates_def *def = n->def;
    double radius = 0;
    area_fixed_number(&def->where.radius, &radius);
    switch ((source)def->source) {
    case FROM_GRID:
        return walk_grid(def, number_most(radius, 0), NULL, into);
    case FROM_RING:
        return def->ring <= CANDIDATE_LIMIT || too_many(def, into);
    case FROM_MEMORY:
        return memory_of(n->program->brain, into);
    default:
        return list_check(&def->each, into);
    }
}

static bool candidates_prepare(node *n, fault *into)
{
    return can_be_gathered(n, into) && area_prepare(n, into);
}

static const act_param candidates_params[] = {
    AREA_PARAMS,
    ACT_PARAM(candidates_def, source, PARAM_NUMBER),
    ACT_PARAM(candidates_def, spacing, PARAM_NUMBER),
    ACT_PARAM(candidates_def, height, PARAM_NUMBER),
    ACT_PARAM(candidates_def, ring, PARAM_NUMBER),
    ACT_PARAM(candidates_def, each, PARAM_FORMULA),
};

const act_kind candidates_kind = {"candidates", ACT_PART | AREA_TRAITS,
                                  ACT_DEF(candidates_def, candidates_params),
                                  .prepare = candidates_prepare};
