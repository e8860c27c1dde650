#include "space/maps.h"

#include "base/hash.h"
#include "search/paths/terrain.h"
#include "space/saved_paths.h"

shared_map *shared_map_make(runtime *shared, terrain *land)
{
    shared_map *made = land ? memory_alloc(&shared->mem, sizeof *made) : NULL;
    if (made)
        *made = (shared_map){land, runtime_hold(shared), 1};
    else
        terrain_free(land);
    return made;
}

void shared_map_drop(shared_map *held)
{
    if (!held || --held->holders > 0)
        return;
    runtime *shared = held->shared;
    path_search_free(held->search);
    flow_free(held->field);
    terrain_free(held->land);
    memory_free(&shared->mem, held, sizeof *held);
    runtime_drop(shared);
}

static void use_map(world *w, map_service *maps, shared_map *given, script_ref handle)
{
    ref_hold(w, handle);
    ref_drop(w, maps->handle);
    maps->handle = handle;
    if (given) {
        shared_map_hold(given);
        given->worlds++;
    }
    if (maps->current)
        maps->current->worlds--;
    shared_map_drop(maps->current);
    maps->current = given;
}

bool world_set_map(world *w, shared_map *given, script_ref handle)
{
    if (!given && !world_map(w))
        return true;
    map_service *maps = service_start(w, &maps_service);
    if (!maps)
        return false;
    if (given != maps->current) {
        maps->offset = world_map_changes(w) + 1 - (given ? given->land->version : 0);
        maps->swaps++;
    }
    use_map(w, maps, given, handle);
    return true;
}

uint64_t path_goals_hash(const path_question *question)
{
    const mover *who = question->who;
    uint64_t hash = who ? hash_word(hash_word(who->height, who->max_fall), who->scales_walls) : 0;
    for (int move = 0; who && move < MOVE_COUNT; move++)
        hash = hash_number(hash, who->costs[move]);
    for (uint32_t i = 0; i < question->goal_count; i++)
        hash = hash_vec(hash, question->goals[i]);
    return hash;
}

static uint64_t maps_hash(world *w, void *state, uint64_t hash)
{
    return world_terrain(w) ? hash_word(hash, world_terrain(w)->hash) : hash;
}

/* ---- Saving and loading ---- */

/* The game's map gets the loaded terrain, so that its handle stays good. Searches point at a
 * terrain, so one that another world uses cannot be replaced. */
static void take_over_old_map(world *w, void *data, bool accepted)
{
    const map_service *old = data;
    map_service *maps = accepted ? service_state(w, SERVICE_MAPS) : NULL;
    shared_map *held = old->current, *loaded = maps ? maps->current : NULL;
    if (!held || !loaded || held->worlds > 1 || loaded->holders > 1 ||
        held->land->kind != loaded->land->kind)
        return;
    terrain *land = loaded->land;
    loaded->land = held->land;
    held->land = land;
    held->field_about = 0;
    use_map(w, maps, held, old->handle);
}

static bool is_shared_and_same(const shared_map *held, const terrain *land)
{
    return held && held->worlds > 1 && held->land->hash == land->hash &&
           held->land->ops == land->ops &&
           land->ops->node_count(held->land) == land->ops->node_count(land);
}

/* Takes over `land`. */
static void load_map(archive *a, map_service *maps, terrain *land)
{
    world *w = a->world;
    map_service *old = service_state(a->before, SERVICE_MAPS);
    if (old && is_shared_and_same(old->current, land)) {
        terrain_free(land);
        use_map(w, maps, old->current, old->handle);
        return;
    }
    shared_map *made = shared_map_make(w->shared, land);
    use_map(w, maps, made, 0);
    if (!made)
        archive_no_memory(a);
    else if (old)
        archive_defer(a, take_over_old_map, old);
    shared_map_drop(made);
}

static void maps_keep(archive *a, void *state)
{
    map_service *maps = state;
    uint64_t changes = world_map_changes(a->world);
    terrain *land = world_terrain(a->world);
    archive_total(a, &changes);
    terrain_keep(a, &land);
    if (!a->loading)
        return;
    if (land)
        load_map(a, maps, land);
    maps->offset = changes - (maps->current ? maps->current->land->version : 0);
}

static void maps_free(world *w, void *state)
{
    use_map(w, state, NULL, 0);
}

const service_kind maps_service = {
    SERVICE_MAPS,     sizeof(map_service), .hash = maps_hash, .keep = maps_keep, "maps", 1,
    .free = maps_free};
