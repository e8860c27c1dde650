#include "space/heat.h"

#include "base/hash.h"
#include "core/archive.h"
#include "space/heat_cells.h"

/* So that no sum of stamps overflows. */
#define AMOUNT_LIMIT 1e30

typedef struct heat_map {
    symbol *name, *team; /* held; no team in an agent's own */
    double next_stamp;   /* of an influence map */
    heat_cells heat;
    struct heat_map *next; /* in the order made */
} heat_map;

typedef struct {
    heat_map *of_teams; /* only ever added to */
    map shortcuts;      /* by shortcut_key: the first link of those that leads to such a map */
    heat_map **beyond;  /* the first link with no shortcut yet; NULL: `of_teams` */
    ARRAY(heat_map *) by_agent; /* by agent_number, from 0 */
} heat_maps;

const heat_def *heat_find(const brain *mind, const char *name, fault *into)
{
    nearest search = {name};
    for (const heat_def *def = brain_heat_maps(mind); def; def = def->next) {
        if (strcmp(def->name->bytes, name) == 0)
            return def;
        nearest_offer(&search, def->name->bytes);
    }
    fault_set(into, WITS_ERROR_ARGUMENT,
              "no heat map \"%.80s\" in the heat_maps of brain \"%.80s\"", name, mind->name->bytes);
    fault_suggest(into, &search);
    return NULL;
}

bool heat_stamp_fits(const heat_def *def, heat_stamp stamp, fault *into)
{
    if (!(fabs(stamp.amount) <= AMOUNT_LIMIT))
        return fault_set(into, WITS_ERROR_ARGUMENT, "the heat must be from -1e30 to 1e30, not %s",
                         number_text(stamp.amount, 6).bytes);
    if (!(stamp.radius >= 0))
        return fault_set(into, WITS_ERROR_ARGUMENT, "the radius must be 0 or more, not %s",
                         number_text(stamp.radius, 6).bytes);
    return cells_in_stamp(&def->shape, stamp.radius) <= HEAT_STAMP_LIMIT ||
           fault_set(into, WITS_ERROR_ARGUMENT,
                     "a radius of %s spans more than %d cells of heat map \"%.80s\"; give the map "
                     "larger cells",
                     number_text(stamp.radius, 6).bytes, HEAT_STAMP_LIMIT, def->name->bytes);
}

/* ---- Whose map ---- */

static bool shapes_equal(const heat_shape *a, const heat_shape *b)
{
    return a->cell == b->cell && a->half_life == b->half_life && a->every == b->every &&
           a->size == b->size && a->layered == b->layered;
}

static heat_map **own_maps(heat_maps *all, seat at)
{
    uint32_t number = agent_number(seat_agent(at));
    return number < all->by_agent.count ? &all->by_agent.items[number] : NULL;
}

/* NULL when out of memory. */
static heat_map **make_own_maps(heat_maps *all, seat at)
{
    while (all->by_agent.count <= agent_number(seat_agent(at)))
        if (!array_push(at.block->world->mem, &all->by_agent, NULL))
            return NULL;
    return own_maps(all, at);
}

static symbol *team_for(seat at, const heat_def *def)
{
    return def->shared ? body_team(at, def->team) : NULL;
}

static uint64_t shortcut_key(const symbol *name, const symbol *team)
{
    return hash_word(name->hash, team->hash) | 1;
}

static heat_map **beyond_shortcuts(heat_maps *all)
{
    return all->beyond ? all->beyond : &all->of_teams;
}

/* False when out of memory, which leaves the rest to be searched. */
static bool add_shortcuts(world *w, heat_maps *all)
{
    for (heat_map **link = beyond_shortcuts(all); *link; all->beyond = link = &(*link)->next) {
        uint64_t known_as = shortcut_key((*link)->name, (*link)->team);
        if (!map_get(&all->shortcuts, known_as) &&
            !map_put(w->mem, &all->shortcuts, known_as, (void *)link))
            return false;
    }
    return true;
}

/* Where the search for a team's map begins. */
static heat_map **team_maps(heat_maps *all, const symbol *name, const symbol *team)
{
    heat_map **link = (heat_map **)map_get(&all->shortcuts, shortcut_key(name, team));
    return link ? link : beyond_shortcuts(all);
}

/* The link that leads to the agent's map, or that would; NULL if it has never had one of its own.
 */
static heat_map **link_to(seat at, const heat_def *def)
{
    heat_maps *all = service_state(at.block->world, SERVICE_HEAT);
    const symbol *team = team_for(at, def);
    heat_map **link = team ? team_maps(all, def->name, team) : own_maps(all, at);
    while (link && *link && ((*link)->name != def->name || (*link)->team != team))
        link = &(*link)->next;
    return link;
}

const heat_cells *heat_cells_of(seat at, const heat_def *def)
{
    heat_map **link = link_to(at, def);
    return link && *link && shapes_equal(&(*link)->heat.shape, &def->shape) ? &(*link)->heat : NULL;
}

/* Gives NULL if there is none yet. One that an earlier brain shaped otherwise counts as none. */
static bool find_map(seat at, const heat_def *def, heat_map **found)
{
    heat_map **link = link_to(at, def), *there = link ? *link : NULL;
    *found = there && shapes_equal(&there->heat.shape, &def->shape) ? there : NULL;
    return *found || !there || !there->team ||
           fault_set(&at.block->world->fault, WITS_ERROR_STATE,
                     "brain \"%.80s\" shares heat map \"%.80s\" with team \"%.80s\", but declares "
                     "it differently; use one declaration in all their brains",
                     at.block->brain->name->bytes, def->name->bytes, there->team->bytes);
}

/* NULL when out of memory. */
static heat_map *add_map(seat at, const heat_def *def)
{
    world *w = at.block->world;
    heat_maps *all = service_state(w, SERVICE_HEAT);
    heat_map **link = link_to(at, def);
    if (!link && !(link = make_own_maps(all, at)))
        return NULL;
    if (!*link) {
        if (!(*link = memory_alloc(w->mem, sizeof **link)))
            return NULL;
        **link = (heat_map){symbol_hold(def->name), symbol_hold(team_for(at, def))};
    }
    (*link)->next_stamp = w->now;
    (*link)->heat.shape = def->shape;
    (*link)->heat.cells.count = 0;
    return add_shortcuts(w, all) ? *link : NULL;
}

/* NULL, and a fault, on failure. */
static heat_map *make_map(seat at, const heat_def *def)
{
    heat_map *found;
    if (find_map(at, def, &found) && !found && !(found = add_map(at, def)))
        fault_no_memory(&at.block->world->fault);
    return found;
}

/* ---- Using a map ---- */

static bool stamp_onto(world *w, heat_map *to, wits_vec place, heat_stamp stamp)
{
    if (!cells_contain(&to->heat.shape, place))
        return fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                         "heat map \"%.80s\" has no cell at %s, %s, %s; it ends about a million "
                         "cells from the origin",
                         to->name->bytes, number_text(place.x, 6).bytes,
                         number_text(place.y, 6).bytes, number_text(place.z, 6).bytes);
    return cells_add(w->mem, &to->heat, w->now, place, stamp) || fault_no_memory(&w->fault);
}

bool heat_add(seat at, const heat_def *def, wits_vec place, heat_stamp stamp)
{
    world *w = at.block->world;
    heat_map *found = heat_stamp_fits(def, stamp, &w->fault) ? make_map(at, def) : NULL;
    return found && stamp_onto(w, found, place, stamp);
}

bool heat_read(seat at, const heat_def *def, wits_vec place, double *heat)
{
    heat_map *found;
    bool sound = find_map(at, def, &found);
    *heat = found ? cells_read(&found->heat, at.block->world->now, place) : 0;
    return sound;
}

bool heat_clear(seat at, const heat_def *def, wits_vec place, double radius)
{
    heat_map *found;
    bool sound = find_map(at, def, &found);
    if (found)
        cells_clear(&found->heat, place, radius);
    if (found && found->team && !found->heat.cells.count) /* the team may never be back */
        array_free(at.block->world->mem, &found->heat.cells);
    return sound;
}

bool heat_hottest(seat at, const heat_def *def, wits_vec from, double within, wits_vec *place,
                  double *heat)
{
    heat_map *found;
    bool sound = find_map(at, def, &found);
    *heat = found ? cells_hottest(&found->heat, at.block->world->now, from, within, place) : 0;
    return sound;
}

bool heat_perceive(seat at, const perception *what, likeness looks)
{
    for (const heat_def *def = brain_heat_maps(at.block->brain); def; def = def->next) {
        if (def->sense != what->sense)
            continue;
        body_filter filter = body_filter_for(def->filter, at, def->team);
        heat_stamp stamp = def->stamp;
        stamp.amount *= what->strength;
        if (body_filter_admits(&filter, &looks.tags, looks.team) &&
            !heat_add(at, def, what->place, stamp))
            return false;
    }
    return true;
}

/* ---- Influence ---- */

/* A team's map is stamped for all by its first member, whose own influence then counts too. */
static bool stamp_influence(seat at, const heat_def *def)
{
    world *w = at.block->world;
    heat_map *to = make_map(at, def);
    if (!to || !time_reached(w, to->next_stamp))
        return to;
    to->next_stamp = w->now + def->shape.every;
    to->heat.cells.count = 0;
    body_filter filter = body_filter_for(def->filter, at, def->team);
    filter.except = to->team ? 0 : filter.except;
    wits_vec centre = {0};
    if (!isinf(def->range) && !body_vec(at, body_keys_of(at.block->brain).pos, &centre))
        return true;
    const neighbour_list *found = bodies_near(w, centre, def->range, &filter);
    for (uint32_t i = 0; found && i < found->count; i++)
        if (!stamp_onto(w, to, found->items[i].pos, def->stamp))
            return false;
    return found;
}

static void stamp_for_all(const population *crowd, const heat_def *def)
{
    for (uint32_t i = 0; i < crowd->blocks.count; i++)
        EACH_LANE (lane, crowd->blocks.items[i]->live) {
            seat at = {crowd->blocks.items[i], lane};
            if (!stamp_influence(at, def))
                report_fault(at, NULL, NULL);
        }
}

static void stamp_what_is_due(world *w, void *state)
{
    for (uint32_t i = 0; i < w->populations.count; i++)
        for (const heat_def *def = brain_heat_maps(w->populations.items[i]->brain); def;
             def = def->next)
            if (def->influence)
                stamp_for_all(w->populations.items[i], def);
}

/* ---- The service ---- */

static void free_list(world *w, heat_map **list)
{
    while (list && *list) {
        heat_map *gone = *list;
        *list = gone->next;
        symbol_drop(gone->name);
        symbol_drop(gone->team);
        array_free(w->mem, &gone->heat.cells);
        memory_free(w->mem, gone, sizeof *gone);
    }
}

static void forget_agent(world *w, void *state, seat at)
{
    free_list(w, own_maps(state, at));
}

/* The map's declaration in this brain, with that shape unless `shape` is NULL. */
static const heat_def *declared_in(const brain *mind, const heat_map *of, const heat_shape *shape)
{
    const heat_def *def = brain_heat_maps(mind);
    while (def && def->name != of->name)
        def = def->next;
    bool fits = def && (def->shared || !of->team) && (!shape || shapes_equal(&def->shape, shape));
    return fits ? def : NULL;
}

/* In its owner's brain, or for a team's map in the first that has one. */
static const heat_def *declaration(const world *w, seat owner, const heat_map *of,
                                   const heat_shape *shape)
{
    const heat_def *found = owner.block ? declared_in(owner.block->brain, of, shape) : NULL;
    for (uint32_t i = 0; !owner.block && !found && i < w->populations.count; i++)
        found = declared_in(w->populations.items[i]->brain, of, shape);
    return found;
}

/* One that was in use takes the shape that an edited script gives it. */
static void keep_map(archive *a, seat owner, heat_map *each)
{
    const world *w = a->world;
    bool in_use = !a->loading && !a->hashing && declaration(w, owner, each, &each->heat.shape);
    archive_name(a, &each->name);
    if (!owner.block)
        archive_name(a, &each->team);
    archive_time(a, &each->next_stamp);
    archive_flag(a, &in_use);
    cells_keep(a, &each->heat);
    if (a->failed || !a->loading || !in_use || declaration(w, owner, each, &each->heat.shape))
        return;
    const heat_def *def = declaration(w, owner, each, NULL);
    if (def) {
        cells_reshape(&each->heat, &def->shape, w->now);
        each->next_stamp = w->now;
    }
}

/* Loading, the list is empty unless a damaged save has named its owner before. */
static void keep_list(archive *a, seat owner, heat_map **link)
{
    archive_check(a, !a->loading || !*link, "a heat map");
    while (archive_below(a, *link != NULL, 2) && !a->failed) {
        if (!*link && !(*link = memory_alloc(a->world->mem, sizeof **link))) {
            archive_no_memory(a);
            return;
        }
        keep_map(a, owner, *link);
        link = &(*link)->next;
    }
}

static void keep_own(archive *a, void *state, seat at)
{
    heat_map *none = NULL, **list = a->loading ? make_own_maps(state, at) : own_maps(state, at);
    if (!list && a->loading)
        archive_no_memory(a);
    keep_list(a, at, list ? list : &none);
}

static bool has_own(seat at)
{
    heat_map **list = own_maps(service_state(at.block->world, SERVICE_HEAT), at);
    return list && *list;
}

static void keep_maps(archive *a, void *state)
{
    heat_maps *all = state;
    archive_agents(a, has_own, keep_own, all);
    keep_list(a, (seat){0}, &all->of_teams);
    if (a->loading && !a->failed && !add_shortcuts(a->world, all))
        archive_no_memory(a);
}

static uint64_t hash_maps(world *w, void *state, uint64_t hash)
{
    return archive_hash(w, keep_maps, state, hash);
}

static void free_maps(world *w, void *state)
{
    heat_maps *all = state;
    free_list(w, &all->of_teams);
    map_free(w->mem, &all->shortcuts);
    array_free(w->mem, &all->by_agent);
}

const service_kind heat_service = {SERVICE_HEAT,
                                   sizeof(heat_maps),
                                   .begin_tick = stamp_what_is_due,
                                   .agent_gone = forget_agent,
                                   .hash = hash_maps,
                                   .keep = keep_maps,
                                   "heat",
                                   1,
                                   .keep_agent = keep_own,
                                   .free = free_maps};
