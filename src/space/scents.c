#include "space/scents.h"

#include "base/hash.h"
#include "core/archive.h"
#include "space/maps.h"

#include <math.h>

/* A cell's coordinates are packed in one word. These leave room to spread and to sniff. */
enum { LEVEL_BITS = 24, HEIGHT_BITS = 15, LEVEL_LIMIT = 8000000, HEIGHT_LIMIT = 16000 };

enum { LEAST_PATCH = 21 }; /* bytes, in a save */

#define SCENT "a scent"
#define SWEEP_SECONDS 1.0

/* Less than this is rounding, not scent. */
#define FAINTEST 1e-9

typedef struct {
    int32_t x, y, z;
} spot;

/* The scent in one cell. */
typedef struct {
    spot at;
    double strength, time; /* it has been fading since then */
    wits_agent source;
} patch;

/* A patch as it was laid, which is yet to spread. */
typedef struct {
    patch from;
    double due;
} front;

typedef struct scent_layer {
    symbol *kind; /* held */
    origin from;  /* with no agent */
    double fade, spread;
    map patches; /* by spot_key */
    ARRAY(front) fronts;
} scent_layer;

/* ---- Origins ---- */

origin origin_of(seat source)
{
    if (!source.block)
        return (origin){0};
    symbol *team = body_team(source, body_keys_of(source.block->brain).team);
    return (origin){seat_agent(source), source.block->population->order + 1, symbol_hold(team)};
}

/* NULL for nobody, and for a brain that a load was not given. */
static const brain *brain_of(const world *w, uint32_t group)
{
    return group - 1 < w->populations.count ? w->populations.items[group - 1]->brain : NULL;
}

bool origin_passes(const world *w, const origin *of, const body_filter *filter)
{
    const brain *mind = brain_of(w, of->group);
    return !of->group || (of->agent != filter->except &&
                          body_filter_admits(filter, mind ? brain_tags(mind) : NULL, of->team));
}

/* A load may leave out brains that have no agents, which moves the others up. */
void origin_keep(archive *a, origin *of)
{
    const world *w = a->world;
    symbol *name = brain_of(w, of->group) ? symbol_hold(brain_of(w, of->group)->name) : NULL;
    archive_agent(a, &of->agent);
    archive_symbol(a, &of->team);
    archive_count(a, &of->group);
    archive_symbol(a, &name);
    if (a->loading && of->group) {
        uint32_t group = of->group < w->populations.count ? of->group : w->populations.count;
        while (group && brain_of(w, group)->name != name)
            group--;
        of->group = group ? group : UINT32_MAX;
    }
    symbol_drop(name);
}

uint64_t origin_hash(const origin *of, uint64_t hash)
{
    hash = hash_word(hash_word(hash, agent_id(of->agent)), of->group);
    return hash_word(hash, of->team ? of->team->hash : 0);
}

/* ---- Cells ---- */

static bool has_height(const world *w)
{
    return world_terrain(w) && world_terrain(w)->kind == TERRAIN_VOXELS;
}

static bool spot_at(const world *w, wits_vec place, spot *found)
{
    double z = has_height(w) ? place.z : 0;
    if (!(fabs(place.x) <= LEVEL_LIMIT && fabs(place.y) <= LEVEL_LIMIT && fabs(z) <= HEIGHT_LIMIT))
        return false;
    *found = (spot){(int32_t)floor(place.x + 0.5), (int32_t)floor(place.y + 0.5),
                    (int32_t)floor(z + 0.5)};
    return true;
}

static uint64_t biased(int32_t coordinate, int bits)
{
    return (uint32_t)(coordinate + (1 << (bits - 1)));
}

static uint64_t spot_key(spot of)
{
    return (biased(of.z, HEIGHT_BITS) << LEVEL_BITS | biased(of.y, LEVEL_BITS)) << LEVEL_BITS |
           biased(of.x, LEVEL_BITS);
}

static wits_vec centre_of(spot of)
{
    return (wits_vec){of.x, of.y, of.z};
}

/* NULL if nothing stops a scent: a graph has no walls. */
static const terrain *walls_of(const world *w)
{
    const terrain *land = world_terrain(w);
    return land && land->kind != TERRAIN_GRAPH ? land : NULL;
}

static bool is_open(const terrain *walls, spot at)
{
    static const mover air = {{1, 1, 1, 1, 1, 1}, .height = 1};
    return !walls || terrain_admits(walls, &air, centre_of(at));
}

static double strength_now(const world *w, const scent_layer *layer, const patch *of)
{
    double left = of ? of->strength - layer->fade * (w->now - of->time) : 0;
    return left > FAINTEST ? left : 0;
}

/* ---- Spreading ---- */

/* It takes the cell if it is the stronger, and then spreads at `due`. False when out of memory. */
static bool lay(world *w, scent_layer *layer, patch laid, double due)
{
    patch *there = map_get(&layer->patches, spot_key(laid.at));
    if (strength_now(w, layer, &laid) <= strength_now(w, layer, there) + FAINTEST ||
        !is_open(walls_of(w), laid.at))
        return true;
    if (!array_reserve(w->mem, &layer->fronts, 1) ||
        !(there || (there = map_add(w->mem, &layer->patches, spot_key(laid.at), sizeof *there))))
        return false;
    *there = laid;
    if (laid.strength > 1)
        layer->fronts.items[layer->fronts.count++] = (front){laid, due};
    return true;
}

/* False when out of memory; it can then be done again. */
static bool spread_front(world *w, scent_layer *layer, front of)
{
    static const spot sides[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                 {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    for (unsigned i = 0; i < (has_height(w) ? 6U : 4U); i++) {
        patch next = of.from;
        next.at = (spot){next.at.x + sides[i].x, next.at.y + sides[i].y, next.at.z + sides[i].z};
        next.strength -= 1;
        if (!lay(w, layer, next, of.due + 1 / layer->spread))
            return false;
    }
    return true;
}

static void spread_layer(world *w, scent_layer *layer)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < layer->fronts.count; i++) {
        front each = layer->fronts.items[i];
        if (strength_now(w, layer, &each.from) > 1 &&
            !(time_reached(w, each.due) && spread_front(w, layer, each)))
            layer->fronts.items[kept++] = each;
    }
    layer->fronts.count = kept;
}

/* A removal may move another entry into the place just passed, so look there again. */
static void sweep_layer(world *w, scent_layer *layer, bool everything)
{
    uint32_t cursor = 0;
    for (patch *each; (each = map_next(&layer->patches, &cursor));) {
        if (everything || strength_now(w, layer, each) == 0) {
            map_remove(&layer->patches, spot_key(each->at));
            memory_free(w->mem, each, sizeof *each);
            cursor--;
        }
    }
}

static void free_layer(world *w, scent_layer *gone)
{
    sweep_layer(w, gone, true);
    map_free(w->mem, &gone->patches);
    array_free(w->mem, &gone->fronts);
    symbol_drop(gone->kind);
    symbol_drop(gone->from.team);
    memory_free(w->mem, gone, sizeof *gone);
}

void scents_advance(world *w, scent_field *field)
{
    bool sweeping = field->layers.count && time_reached(w, field->next_sweep);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < field->layers.count; i++) {
        scent_layer *layer = field->layers.items[i];
        spread_layer(w, layer);
        if (sweeping)
            sweep_layer(w, layer, false);
        if (layer->patches.count)
            field->layers.items[kept++] = layer;
        else
            free_layer(w, layer);
    }
    field->layers.count = kept;
    if (sweeping)
        field->next_sweep = w->now + SWEEP_SECONDS;
}

/* A zeroed one. NULL when out of memory. */
static scent_layer *add_layer(world *w, scent_field *field)
{
    scent_layer *added =
        array_reserve(w->mem, &field->layers, 1) ? memory_alloc(w->mem, sizeof *added) : NULL;
    if (added)
        field->layers.items[field->layers.count++] = added;
    return added;
}

static scent_layer *layer_for(world *w, scent_field *field, const origin *from,
                              const emission *made)
{
    for (uint32_t i = 0; i < field->layers.count; i++) {
        scent_layer *each = field->layers.items[i];
        if (each->kind == made->kind && each->from.group == from->group &&
            each->from.team == from->team && each->fade == made->fade &&
            each->spread == made->spread)
            return each;
    }
    scent_layer *added = add_layer(w, field);
    if (added)
        *added = (scent_layer){symbol_hold(made->kind),
                               {0, from->group, symbol_hold(from->team)},
                               made->fade,
                               made->spread};
    return added;
}

bool scents_put(world *w, scent_field *field, seat source, const emission *made)
{
    patch laid = {.strength = made->strength, .time = w->now};
    if (!spot_at(w, made->place, &laid.at))
        return fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                         "a scent must be within %d of the origin, and within %d in height",
                         LEVEL_LIMIT, HEIGHT_LIMIT);
    origin from = origin_of(source);
    laid.source = from.agent;
    uint32_t layers = field->layers.count;
    scent_layer *layer = layer_for(w, field, &from, made);
    symbol_drop(from.team);
    if (layer && lay(w, layer, laid, w->now + 1 / made->spread))
        return true;
    if (field->layers.count > layers)
        free_layer(w, field->layers.items[--field->layers.count]);
    return fault_no_memory(&w->fault);
}

/* ---- Smelling ---- */

/* One's own scent counts for nothing. */
static const patch *patch_for(const scent_layer *layer, spot at, wits_agent nose)
{
    const patch *found = map_get(&layer->patches, spot_key(at));
    return found && found->source != nose ? found : NULL;
}

/* Of equals, the nose's own cell is taken, and then the first by z, y and x. */
static const patch *strongest_near(const world *w, const scent_layer *layer, const patch *here,
                                   double range, wits_agent nose)
{
    const terrain *walls = walls_of(w);
    const patch *best = here;
    int32_t reach = (int32_t)range, rise = has_height(w) ? reach : 0, side = 2 * reach + 1;
    for (int32_t i = 0; i < side * side * (2 * rise + 1); i++) {
        int32_t x = i % side - reach, y = i / side % side - reach, z = i / side / side - rise;
        spot at = {here->at.x + x, here->at.y + y, here->at.z + z};
        const patch *each =
            x * x + y * y + z * z <= range * range ? patch_for(layer, at, nose) : NULL;
        if (strength_now(w, layer, each) > strength_now(w, layer, best) + FAINTEST &&
            is_open(walls, at) &&
            (!walls || terrain_sees(walls, centre_of(here->at), centre_of(at))))
            best = each;
    }
    return best;
}

whiff scents_sniff(const world *w, const scent_field *field, wits_vec nose, double range,
                   const body_filter *filter, const symbol *kind)
{
    const scent_layer *chosen = NULL;
    const patch *here = NULL;
    whiff found = {0};
    spot at;
    if (!spot_at(w, nose, &at))
        return found;
    for (uint32_t i = 0; i < field->layers.count; i++) {
        const scent_layer *layer = field->layers.items[i];
        if ((kind && layer->kind != kind) || !origin_passes(w, &layer->from, filter))
            continue;
        const patch *each = patch_for(layer, at, filter->except);
        if (strength_now(w, layer, each) > found.strength) {
            found.strength = strength_now(w, layer, each);
            chosen = layer;
            here = each;
        }
    }
    if (!here)
        return found;
    const patch *best = strongest_near(w, chosen, here, range, filter->except);
    return (whiff){found.strength,
                   {best->at.x, best->at.y, has_height(w) ? best->at.z : nose.z},
                   best->source,
                   chosen->kind};
}

/* ---- The whole field ---- */

static uint64_t hash_patch(uint64_t hash, const patch *of)
{
    hash = hash_word(hash_word(hash, spot_key(of->at)), agent_id(of->source));
    return hash_number(hash_number(hash, of->strength), of->time);
}

uint64_t scents_hash(const scent_field *field, uint64_t hash)
{
    for (uint32_t i = 0; i < field->layers.count; i++) {
        const scent_layer *layer = field->layers.items[i];
        hash = origin_hash(&layer->from, hash_word(hash, layer->kind ? layer->kind->hash : 0));
        hash = hash_number(hash_number(hash, layer->fade), layer->spread);
        hash = hash_number(hash, field->next_sweep);
        uint32_t cursor = 0;
        for (const patch *each; (each = map_next(&layer->patches, &cursor));)
            hash += hash_patch(0, each);
        for (uint32_t j = 0; j < layer->fronts.count; j++)
            hash = hash_number(hash_patch(hash, &layer->fronts.items[j].from),
                               layer->fronts.items[j].due);
    }
    return hash;
}

static void keep_coordinate(archive *a, int32_t *coordinate, int limit)
{
    int64_t wide = *coordinate, furthest = limit + SCENT_STRENGTH_LIMIT;
    archive_integer(a, &wide);
    *coordinate =
        archive_check(a, wide >= -furthest && wide <= furthest, SCENT) ? (int32_t)wide : 0;
}

static void keep_patch(archive *a, patch *of)
{
    keep_coordinate(a, &of->at.x, LEVEL_LIMIT);
    keep_coordinate(a, &of->at.y, LEVEL_LIMIT);
    keep_coordinate(a, &of->at.z, HEIGHT_LIMIT);
    archive_number(a, &of->strength);
    archive_number(a, &of->time);
    archive_agent(a, &of->source);
    archive_check(a,
                  of->strength >= 0 && of->strength <= SCENT_STRENGTH_LIMIT && of->time >= 0 &&
                      of->time <= a->world->now,
                  SCENT);
}

static void keep_patches(archive *a, map *patches)
{
    uint32_t count = archive_map(a, patches, NULL, LEAST_PATCH);
    for (uint32_t i = 0; i < count && !a->failed; i++) {
        patch each = a->loading ? (patch){0} : *(const patch *)a->sorted.items[i].item;
        keep_patch(a, &each);
        if (!a->loading || !archive_check(a, !map_get(patches, spot_key(each.at)), SCENT))
            continue;
        patch *added = map_add(a->world->mem, patches, spot_key(each.at), sizeof each);
        if (added)
            *added = each;
        else
            archive_no_memory(a);
    }
}

static void keep_layer(archive *a, scent_layer *layer)
{
    archive_symbol(a, &layer->kind);
    origin_keep(a, &layer->from);
    archive_number(a, &layer->fade);
    archive_number(a, &layer->spread);
    archive_check(a, layer->fade >= 0 && isfinite(layer->fade) && layer->spread >= 0, SCENT);
    keep_patches(a, &layer->patches);
    archive_array(a, &layer->fronts, LEAST_PATCH);
    for (uint32_t i = 0; i < layer->fronts.count; i++) {
        keep_patch(a, &layer->fronts.items[i].from);
        archive_number(a, &layer->fronts.items[i].due);
    }
}

void scents_keep(archive *a, scent_field *field)
{
    archive_number(a, &field->next_sweep);
    uint32_t count = archive_length(a, field->layers.count, LEAST_PATCH);
    for (uint32_t i = 0; i < count && !a->failed; i++)
        if (!a->loading || add_layer(a->world, field) || archive_no_memory(a))
            keep_layer(a, field->layers.items[i]);
}

void scents_free(world *w, scent_field *field)
{
    for (uint32_t i = 0; i < field->layers.count; i++)
        free_layer(w, field->layers.items[i]);
    array_free(w->mem, &field->layers);
}
