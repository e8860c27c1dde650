#include "bind/senses.h"

#include "base/maths.h"
#include "bind/maps.h"
#include "space/sense.h"

#include <float.h>
#include <string.h>

#define HALF_DEGREE (FULL_TURN / 720)

enum { FILTER_TAG_LIMIT = 64, INSTRUCTIONS_PER_AGENT = 4 };

/* ---- Brains. Each of these reads a field of the table at `spec`. ---- */

symbol *symbol_in(lua_State *L, brain *mind, int spec, const char *name)
{
    symbol *found =
        lua_getfield(L, spec, name) == LUA_TNIL ? NULL : keep_symbol(L, mind->program, -1);
    lua_pop(L, 1);
    return found;
}

static const key *key_in(lua_State *L, brain *mind, int spec, const char *name)
{
    return scope_find(mind->keys, symbol_in(L, mind, spec, name));
}

tag_list tags_in(lua_State *L, brain *mind, int spec, const char *name)
{
    uint32_t count = lua_getfield(L, spec, name) == LUA_TTABLE ? (uint32_t)lua_rawlen(L, -1) : 0;
    if (!count)
        return (tag_list){0};
    symbol **items = (symbol **)arena_alloc(&mind->program->arena, count * sizeof(symbol *));
    if (!items)
        raise_no_memory(L);
    for (uint32_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, i + 1);
        items[i] = keep_symbol(L, mind->program, -1);
    }
    return (tag_list){items, count};
}

static sense_input input_in(lua_State *L, int owner, brain *mind, int spec, const char *name)
{
    int type = lua_getfield(L, spec, name);
    if (type == LUA_TFUNCTION)
        return (sense_input){.function = keep_constant(L, owner)};
    if (type != LUA_TSTRING)
        return (sense_input){.constant = type == LUA_TNIL ? value_nil()
                                                          : value_number(lua_tonumber(L, -1))};
    size_t length;
    const char *source = lua_tolstring(L, -1, &length);
    fault why;
    const expression *made = sense_compile(mind, symbol_in(L, mind, spec, "name"),
                                           symbol_in(L, mind, spec, "where")->bytes, source, length,
                                           strcmp(name, "amount") == 0, &why);
    if (!made)
        raise_fault(L, &why);
    return (sense_input){made};
}

/* Its spec is on top. */
static void compile_sense(lua_State *L, int owner, brain *mind)
{
    static const char *const types[] = {"sight", "hearing", "smell", "scent", NULL};
    int spec = lua_gettop(L);
    lua_getfield(L, spec, "type");
    sense draft = {(sense_type)luaL_checkoption(L, -1, NULL, types)};
    double every = number_in(L, spec, "every", 0), cone = number_in(L, spec, "cone", 360);
    draft.name = symbol_in(L, mind, spec, "name");
    draft.interval = number_least(every, DBL_MAX);
    draft.unless = input_in(L, owner, mind, spec, "unless");
    draft.amount = input_in(L, owner, mind, spec, "amount");
    draft.filter.tags = tags_in(L, mind, spec, "tags");
    body_filter_set_team(&draft.filter, symbol_in(L, mind, spec, "team"));
    draft.kind = symbol_in(L, mind, spec, "kind");
    draft.cosine = cone < 360 ? maths_cos(cone * HALF_DEGREE) : -1;
    draft.threshold = number_in(L, spec, "threshold", 0);
    draft.falloff = number_in(L, spec, "falloff", 1);
    draft.muffle = number_in(L, spec, "muffle", 0);
    draft.fade = number_in(L, spec, "fade", DEFAULT_SCENT_FADE);
    draft.spread = number_in(L, spec, "spread", DEFAULT_SCENT_SPREAD);
    draft.into = key_in(L, mind, spec, "into");
    draft.place_into = key_in(L, mind, spec, "place_into");
    draft.count_into = key_in(L, mind, spec, "count_into");
    draft.measure_into =
        key_in(L, mind, spec, draft.type == SENSE_SIGHT ? "distance_into" : "strength_into");
    draft.kind_into = key_in(L, mind, spec, "kind_into");
    draft.noticed = symbol_in(L, mind, spec, "noticed");
    draft.lost = symbol_in(L, mind, spec, "lost");
    if (!sense_add(mind, &draft))
        raise_no_memory(L);
}

void compile_senses(lua_State *L, int owner, brain *mind)
{
    int top = lua_gettop(L);
    need_stack(L, LUA_MINSTACK);
    tag_list tags = tags_in(L, mind, 1, "tags");
    if (tags.count && !brain_set_tags(mind, tags))
        raise_no_memory(L);
    int list = top + 2;
    lua_Integer count = lua_getfield(L, 1, "senses") == LUA_TTABLE ? luaL_len(L, list) : 0;
    /* The last is added first, so that they run in the list's order. */
    for (; count > 0; count--, lua_settop(L, list)) {
        lua_rawgeti(L, list, count);
        compile_sense(L, owner, mind);
    }
    lua_settop(L, top);
}

/* ---- Methods. Each takes a place first; called on an agent, it is that agent's doing. ---- */

static world *world_called(lua_State *L, seat *self)
{
    *self = TO_HANDLE(L, 1, TAG_AGENT, agent_handle) ? self_agent(L) : (seat){0};
    return self->block ? self->block->world : self_world(L);
}

static wits_vec check_place(lua_State *L, const world *w)
{
    if (is_foreign_agent(L, w, 2))
        raise_error(L, "the place is an agent of another world");
    return check_map_place(L, 2, "the place");
}

/* Pushes the two fields of an optional table that may have no others. */
static void push_options(lua_State *L, int index, const char *what, const char *first,
                         const char *second)
{
    if (!lua_isnil(L, index) && !lua_istable(L, index))
        raise_wrong_type(L, index, what, "a table");
    for (lua_pushnil(L); lua_istable(L, index) && lua_next(L, index); lua_pop(L, 1)) {
        const char *name = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "";
        if (strcmp(name, first) != 0 && strcmp(name, second) != 0)
            raise_error(L, "%s can have only \"%s\" and \"%s\", not \"%s\"", what, first, second,
                        luaL_tolstring(L, -2, NULL));
    }
    lua_settop(L, index);
    for (int i = 0; i < 2; i++) {
        lua_pushstring(L, i ? second : first);
        if (lua_istable(L, index))
            lua_rawget(L, index);
        else
            lua_copy(L, index, -1);
    }
}

/* A name that the runtime does not know is nobody's, and stays NULL. */
static tag_list check_tags(lua_State *L, const world *w, int index, symbol **room)
{
    if (!lua_istable(L, index)) {
        check_string(L, index, "the filter's tag");
        room[0] = find_symbol(L, w, index);
        return (tag_list){room, 1};
    }
    uint32_t count = (uint32_t)lua_rawlen(L, index);
    if (count < 1 || count > FILTER_TAG_LIMIT)
        raise_error(L, "the filter's tag must list from 1 to %d tags", FILTER_TAG_LIMIT);
    for (uint32_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, i + 1);
        check_string(L, -1, "each tag of the filter");
        room[i] = find_symbol(L, w, -1);
    }
    return (tag_list){room, count};
}

/* Making a handle may run a finalizer that asks again, so the answer is first copied to plain
 * integers. To fill a table with those runs nothing. */
static void push_agents(lua_State *L, world *w, const neighbour_list *found, int list)
{
    uint32_t count = found->count;
    for (uint32_t i = 0; i < count; i++) {
        lua_pushinteger(L, (lua_Integer)found->items[i].agent);
        lua_rawseti(L, list, i + 1);
    }
    bind_charge(L, (uint64_t)count * INSTRUCTIONS_PER_AGENT);
    for (uint32_t i = 1; i <= count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i);
        bind_push_agent(L, seat_of_living(w, (wits_agent)lua_tointeger(L, -1)));
        lua_rawseti(L, list, i);
    }
}

static int list_near(lua_State *L)
{
    enum { FILTER = 4, TAG, TEAM, LIST };
    seat self;
    world *w = world_called(L, &self);
    lua_settop(L, FILTER);
    wits_vec centre = check_place(L, w);
    double radius = check_number(L, 3, "the radius");
    push_options(L, FILTER, "the filter", "tag", "team");
    lua_newtable(L);
    symbol *tags[FILTER_TAG_LIMIT];
    tag_list wanted = lua_isnil(L, TAG) ? (tag_list){0} : check_tags(L, w, TAG, tags);
    const char *team = lua_isnil(L, TEAM) ? NULL : check_string(L, TEAM, "the filter's team");
    const neighbour_list *found = bodies_ask(w, self, centre, radius, wanted, team);
    if (!found)
        raise_fault(L, &w->fault);
    push_agents(L, w, found, LIST);
    return 1;
}

static int near_place(lua_State *L)
{
    seat self;
    return call_undisturbed(L, world_called(L, &self), list_near);
}

/* The place, the strength and the kind are the first arguments. */
static int emit(lua_State *L, emission made, const char *strength,
                bool (*put)(world *w, seat source, const emission *made))
{
    seat self;
    world *w = world_called(L, &self);
    if (!world_is_open(w))
        raise_fault(L, &w->fault);
    made.place = check_place(L, w);
    made.strength = check_number(L, 3, strength);
    if (!lua_isnoneornil(L, 4)) {
        check_string(L, 4, "the kind");
        made.kind = make_symbol(L, w, 4);
    }
    bool done = put(w, self, &made);
    symbol_drop(made.kind);
    if (!done)
        raise_fault(L, &w->fault);
    return 0;
}

static int make_noise(lua_State *L)
{
    return emit(L, (emission){0}, "the loudness", senses_make_noise);
}

static int leave_scent(lua_State *L)
{
    enum { OPTIONS = 5, FADE, SPREAD };
    lua_settop(L, OPTIONS);
    push_options(L, OPTIONS, "a scent's options", "fade", "spread");
    emission made = {.fade = lua_isnil(L, FADE) ? DEFAULT_SCENT_FADE
                                                : check_number(L, FADE, "a scent's fade"),
                     .spread = lua_isnil(L, SPREAD) ? DEFAULT_SCENT_SPREAD
                                                    : check_number(L, SPREAD, "a scent's spread")};
    return emit(L, made, "the strength", senses_leave_scent);
}

const luaL_Reg sense_methods[] = {
    {"near", near_place},
    {"make_noise", make_noise},
    {"leave_scent", leave_scent},
    {NULL, NULL},
};
