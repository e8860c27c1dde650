/* The handles of maps and movers, and the making of maps. */
#include "bind/maps.h"

#include "formats/movingai.h"
#include "search/grid.h"
#include "search/voxels.h"
#include "search/waypoints.h"
#include "space/body.h"
#include "space/route.h"

enum { BYTES_AN_INSTRUCTION = 16 };

/* Pushes a handle that is yet to be given its map. */
static map_handle *push_empty(lua_State *L)
{
    return push_handle(L, TAG_MAP, sizeof(map_handle), 0);
}

/* Takes over `held`, which may be NULL. A map has one handle. */
static bool fill_handle(map_handle *handle, shared_map *held)
{
    if (held && map_put(&held->shared->mem, &held->shared->held_maps, map_address(held), held))
        handle->held = held;
    else
        shared_map_drop(held);
    return handle->held;
}

static void let_go(shared_map *held)
{
    map_remove(&held->shared->held_maps, map_address(held));
    shared_map_drop(held);
}

void abandon_maps(runtime *shared)
{
    uint32_t cursor = 0;
    for (shared_map *each; (each = map_next(&shared->held_maps, &cursor)); cursor--)
        let_go(each);
}

static int collect_map(lua_State *L)
{
    map_handle *handle = lua_touserdata(L, 1);
    if (handle->held)
        let_go(handle->held);
    handle->held = NULL;
    return 0;
}

static shared_map *check_map(lua_State *L, int index, const char *what)
{
    const map_handle *found = TO_HANDLE(L, index, TAG_MAP, map_handle);
    if (!found)
        raise_wrong_type(L, index, what, "a map, such as a wits.grid");
    if (!found->held)
        raise_error(L, "the map has been collected");
    return found->held;
}

shared_map *self_map(lua_State *L)
{
    if (!TO_HANDLE(L, 1, TAG_MAP, map_handle))
        raise_error(L, "call a map's methods with a colon, as in map:size()");
    return check_map(L, 1, "the map");
}

wits_vec check_map_place(lua_State *L, int index, const char *what)
{
    value given;
    seat at = bind_to_agent(L, index);
    if (!peek_value(L, index, &given) || (given.type != WITS_VEC && !at.block))
        raise_wrong_type(L, index, what, "a vec or a living agent");
    if (value_has_nan(&given))
        raise_error(L, "%s has a NaN", what);
    wits_vec place;
    if (!body_place_of(at.block ? at.block->world : NULL, &given, &place))
        raise_error(L, "%s is an agent with no `pos`", what);
    return place;
}

/* ---- Making maps ---- */

typedef terrain *map_maker(lua_State *L, memory *mem, fault *why);

/* Lua does not know how large a map is, so its collector is told, or run when memory is short. */
static int push_new_map(lua_State *L, map_maker *make)
{
    map_handle *handle = push_empty(L);
    runtime *shared = runtime_of(L);
    if (!shared)
        raise_error(L, "the Lua state is closing");
    fault why = {WITS_ERROR_MEMORY};
    size_t before = shared->mem.used;
    terrain *land = make(L, &shared->mem, &why);
    if (!land && why.status == WITS_ERROR_MEMORY && shared->mem.limit) {
        lua_gc(L, LUA_GCCOLLECT);
        before = shared->mem.used;
        land = make(L, &shared->mem, &why);
    }
    if (!land && why.status != WITS_ERROR_MEMORY)
        raise_error(L, "%s", why.message);
    if (!fill_handle(handle, shared_map_make(shared, land)))
        raise_no_memory(L);
    size_t size = shared->mem.used - before;
    bind_charge(L, size / BYTES_AN_INSTRUCTION);
    if (size >= 1024 && lua_gc(L, LUA_GCISRUNNING) == 1)
        (void)COMPAT_STEP_COLLECTOR(L, size);
    return 1;
}

static terrain *make_grid(lua_State *L, memory *mem, fault *why)
{
    if (lua_type(L, 1) == LUA_TSTRING)
        return movingai_read_map(
            mem, (source_file){lua_tostring(L, 1), lua_tostring(L, 2), lua_rawlen(L, 2)}, why);
    return (terrain *)grid_new(mem, lua_tointeger(L, 1), lua_tointeger(L, 2), lua_tointeger(L, 3),
                               why);
}

static terrain *make_voxels(lua_State *L, memory *mem, fault *why)
{
    return voxels_make(mem, check_map_place(L, 1, "the size"), why);
}

static terrain *make_waypoints(lua_State *L, memory *mem, fault *why)
{
    return waypoints_new(mem);
}

static int new_grid(lua_State *L)
{
    return push_new_map(L, make_grid);
}

static int new_voxels(lua_State *L)
{
    return push_new_map(L, make_voxels);
}

static int new_waypoints(lua_State *L)
{
    return push_new_map(L, make_waypoints);
}

/* ---- Movers ---- */

static int new_mover(lua_State *L)
{
    mover who = {.height = (uint32_t)number_in(L, 1, "height", 0),
                 .max_fall = (uint32_t)number_in(L, 1, "max_fall", 0)};
    for (int move = 0; move < MOVE_COUNT; move++)
        who.costs[move] = number_in(L, 1, move_names[move], 0);
    lua_getfield(L, 1, "scales_walls");
    who.scales_walls = lua_toboolean(L, -1);
    ((mover_handle *)push_handle(L, TAG_MOVER, sizeof(mover_handle), 0))->who = who;
    return 1;
}

const mover *check_mover(lua_State *L, int index)
{
    const mover_handle *found = TO_HANDLE(L, index, TAG_MOVER, mover_handle);
    if (!found && !lua_isnoneornil(L, index))
        raise_wrong_type(L, index, "the mover", "made with wits.mover");
    return found ? &found->who : NULL;
}

void brain_set_mover(lua_State *L, brain *mind, int index)
{
    mover *copy = arena_alloc(&mind->program->arena, sizeof *copy);
    if (!copy)
        raise_no_memory(L);
    *copy = *check_mover(L, index);
    mind->parts[SERVICE_MAPS] = (brain_part){&maps_service, copy};
}

/* ---- A world's map ---- */

void bind_set_map(lua_State *L, world *w, int index)
{
    shared_map *given = lua_isnil(L, index) ? NULL : check_map(L, index, "what set_map is given");
    script_ref handle = given ? bind_ref(L, w, index) : 0;
    bool set = world_set_map(w, given, handle);
    ref_drop(w, handle);
    if (!set)
        raise_fault(L, &w->fault);
}

int world_swap_map(lua_State *L)
{
    lua_settop(L, 2);
    bind_set_map(L, self_world(L), 2);
    return 0;
}

/* A map that the host has made gets its handle here. */
static int push_map_of(lua_State *L, world *w)
{
    const map_service *maps = service_state(w, SERVICE_MAPS);
    map_handle *made = maps && maps->current && !maps->handle ? push_empty(L) : NULL;
    if (!maps || !maps->current) {
        lua_pushnil(L);
    } else if (maps->handle) {
        bind_push_ref(L, w, maps->handle);
    } else {
        if (!fill_handle(made, shared_map_hold(maps->current)))
            raise_no_memory(L);
        bind_set_map(L, w, lua_gettop(L));
    }
    return 1;
}

int world_get_map(lua_State *L)
{
    return push_map_of(L, self_world(L));
}

int agent_get_map(lua_State *L)
{
    return push_map_of(L, self_agent(L).block->world);
}

/* ---- Setting up ---- */

static int equip_maps(lua_State *L)
{
    luaL_getmetatable(L, "wits.map");
    lua_pushvalue(L, 1);
    lua_setfield(L, -2, "__index");
    return 0;
}

static int map_tostring(lua_State *L)
{
    lua_pushstring(L, terrain_name(self_map(L)->land->kind));
    return 1;
}

void define_maps(lua_State *L)
{
    static const luaL_Reg of_maps[] = {{"__gc", collect_map}, {"__tostring", map_tostring}, {0}};
    static const luaL_Reg of_movers[] = {{0}};
    define_handle(L, TAG_MAP, of_maps);
    define_handle(L, TAG_MOVER, of_movers);
    lua_pop(L, 2);
}

void open_maps(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"grid", new_grid},   {"voxels", new_voxels}, {"waypoints", new_waypoints},
        {"mover", new_mover}, {"equip", equip_maps},  {NULL, NULL},
    };
    luaL_newlib(L, functions);
    luaL_setfuncs(L, map_edits, 0);
    luaL_setfuncs(L, map_questions, 0);
    lua_setfield(L, -2, "maps");
}
