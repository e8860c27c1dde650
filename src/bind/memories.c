/* Memory and heat maps: the parts of a brain that declare them, and the methods of agents. */
#include "bind/memories.h"

#include "bind/maps.h"
#include "bind/senses.h"
#include "space/heat_cells.h"

/* ---- Compiling ---- */

static void *keep_room(lua_State *L, brain *mind, size_t size)
{
    void *made = arena_alloc(&mind->program->arena, size);
    if (!made)
        raise_no_memory(L);
    return made;
}

static void add_memory(lua_State *L, brain *mind, int spec)
{
    memory_def *def = keep_room(L, mind, sizeof *def);
    def->seconds = number_in(L, spec, "seconds", 60);
    def->merge = number_in(L, spec, "merge", 1);
    def->size = (uint32_t)number_in(L, spec, "size", 16);
    def->senses = tags_in(L, mind, spec, "senses");
    mind->parts[SERVICE_MEMORIES] = (brain_part){&memories_service, def};
}

static void add_heat_map(lua_State *L, brain *mind, int spec)
{
    heat_def *def = keep_room(L, mind, sizeof *def);
    def->name = symbol_in(L, mind, spec, "name");
    def->shape =
        (heat_shape){number_in(L, spec, "cell", 1), number_in(L, spec, "half_life", INFINITY),
                     number_in(L, spec, "every", 0), (uint32_t)number_in(L, spec, "size", 1024),
                     flag_in(L, spec, "layered")};
    def->shared = flag_in(L, spec, "shared");
    def->influence = flag_in(L, spec, "influence");
    def->team = body_keys_of(mind).team;
    def->stamp = (heat_stamp){number_in(L, spec, "amount", 1), number_in(L, spec, "radius", 0),
                              (heat_falloff)number_in(L, spec, "falloff", FALLOFF_LINEAR)};
    def->sense = symbol_in(L, mind, spec, "sense");
    def->filter.tags = tags_in(L, mind, spec, "tags");
    body_filter_set_team(&def->filter, symbol_in(L, mind, spec, "team"));
    def->range = number_in(L, spec, "range", INFINITY);
    def->next = mind->parts[SERVICE_HEAT].def;
    mind->parts[SERVICE_HEAT] = (brain_part){&heat_service, def};

    fault why;
    if (!heat_stamp_fits(def, def->stamp, &why))
        raise_error(L, "wits.brain: heat_maps.%s: %s", def->name->bytes, why.message);
    if (!def->team && (def->shared || (def->filter.rule != TEAM_ANY && !def->filter.team)))
        raise_error(L, "wits.brain: heat_maps.%s needs a string key \"team\"", def->name->bytes);
}

void compile_memory(lua_State *L, brain *mind)
{
    int list = lua_gettop(L) + 1;
    need_stack(L, LUA_MINSTACK);
    lua_getfield(L, 1, "heat_maps");
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, list); i > 0; i--, lua_settop(L, list)) {
        lua_rawgeti(L, list, i);
        add_heat_map(L, mind, list + 1);
    }
    if (lua_getfield(L, 1, "remembers") == LUA_TTABLE)
        add_memory(L, mind, list + 1);
    lua_settop(L, list - 1);
}

/* ---- Arguments ---- */

/* Zero for another value. An agent of another world is an error. */
static wits_agent agent_at(lua_State *L, const world *w, int index)
{
    const agent_handle *given = TO_HANDLE(L, index, TAG_AGENT, agent_handle);
    if (given && is_foreign_agent(L, w, index))
        raise_error(L, "agent %I is of another world", (lua_Integer)agent_id(given->agent));
    return given ? given->agent : 0;
}

static wits_vec check_place(lua_State *L, const world *w, int index)
{
    agent_at(L, w, index);
    wits_vec place = check_map_place(L, index, "the place");
    if (!point_is_finite(place))
        raise_error(L, "the place must be finite");
    return place;
}

static double distance_or(lua_State *L, int index, double usual)
{
    return lua_isnoneornil(L, index) ? usual : check_seconds(L, index, "the distance");
}

/* ---- Memory ---- */

static const memory_def *check_memory(lua_State *L, seat self)
{
    world *w = self.block->world;
    const memory_def *def = memory_of(self.block->brain, &w->fault);
    check_done(L, w, def);
    bind_charge(L, def->size);
    return def;
}

/* Narrows the query to the tag at `index`. One that is no symbol is NULL, which nothing has. */
static void ask_for_tag(lua_State *L, const world *w, int index, symbol **tag, record_query *query)
{
    check_string(L, index, "the tag");
    *tag = find_symbol(L, w, index);
    query->filter.tags = (tag_list){tag, 1};
}

/* Whatever allocates may run a finalizer that changes the memory, so a record is found afresh for
 * each symbol that is read from it. */
static record record_from(seat self, const record_query *query, uint32_t cursor)
{
    const record *found = memories_next(self, query, &cursor);
    return found ? *found : (record){0};
}

static void push_record(lua_State *L, seat self, const record_query *query, uint32_t cursor)
{
    world *w = self.block->world;
    record found = record_from(self, query, cursor);
    value subject = value_agent(found.last.subject);
    lua_createtable(L, 0, 7);
    push_value(L, w, &subject);
    lua_setfield(L, -2, "agent");
    push_vec(L, found.last.place);
    lua_setfield(L, -2, "place");
    push_number(L, w->now - found.time);
    lua_setfield(L, -2, "age");
    push_number(L, found.last.strength);
    lua_setfield(L, -2, "strength");
    push_symbol(L, record_from(self, query, cursor).last.sense);
    lua_setfield(L, -2, "sense");
    push_symbol(L, record_from(self, query, cursor).looked.team);
    lua_setfield(L, -2, "team");
    lua_newtable(L);
    for (uint32_t i = 0; i < (found = record_from(self, query, cursor)).looked.tags.count; i++) {
        push_symbol(L, found.looked.tags.items[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "tags");
}

static int list_records(lua_State *L)
{
    seat self = self_agent(L);
    world *w = self.block->world;
    record_query query = every_record();
    symbol *tag;
    check_memory(L, self);
    if (!lua_isnoneornil(L, 2) && !(query.subject = agent_at(L, w, 2)))
        ask_for_tag(L, w, 2, &tag, &query);
    lua_newtable(L);
    for (uint32_t cursor = 0, count = 0; memories_next(self, &query, &cursor);) {
        push_record(L, self, &query, cursor - 1);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int agent_recall(lua_State *L)
{
    return call_undisturbed(L, self_agent(L).block->world, list_records);
}

static int agent_remember(lua_State *L)
{
    seat self = self_agent(L);
    world *w = self.block->world;
    check_memory(L, self);
    perception what = {.place = check_place(L, w, 2), .strength = 1};
    what.subject = agent_at(L, w, lua_isnoneornil(L, 3) ? 2 : 3);
    likeness looks = likeness_of(w, what.subject);
    symbol *tag = NULL;
    if (!what.subject && !lua_isnoneornil(L, 3)) {
        check_string(L, 3, "what is there, unless it is an agent,");
        tag = make_symbol(L, w, 3);
        looks.tags = (tag_list){&tag, 1};
    }
    bool added = memories_add(self, &what, looks);
    symbol_drop(tag);
    return check_done(L, w, added);
}

static int agent_forget(lua_State *L)
{
    seat self = self_agent(L);
    world *w = self.block->world;
    const memory_def *def = check_memory(L, self);
    record_query query = every_record();
    symbol *tag;
    if (TO_HANDLE(L, 2, TAG_VEC, vec_handle) || !lua_isnoneornil(L, 3)) {
        query.centre = check_place(L, w, 2);
        query.radius = distance_or(L, 3, def->merge);
    } else if (!lua_isnoneornil(L, 2) && !(query.subject = agent_at(L, w, 2))) {
        ask_for_tag(L, w, 2, &tag, &query);
    }
    lua_pushinteger(L, memories_forget(self, &query));
    return 1;
}

/* ---- Heat ---- */

static const heat_def *check_heat_map(lua_State *L, seat self)
{
    world *w = self.block->world;
    const heat_def *def =
        heat_find(self.block->brain, check_string(L, 2, "the heat map's name"), &w->fault);
    check_done(L, w, def);
    return def;
}

/* The place at index 3, or else the agent's own. */
static wits_vec place_or_own(lua_State *L, const world *w)
{
    return check_place(L, w, lua_isnoneornil(L, 3) ? 1 : 3);
}

static int agent_heat(lua_State *L)
{
    seat self = self_agent(L);
    world *w = self.block->world;
    const heat_def *def = check_heat_map(L, self);
    double heat;
    check_done(L, w, heat_read(self, def, place_or_own(L, w), &heat));
    push_number(L, heat);
    return 1;
}

static int agent_add_heat(lua_State *L)
{
    seat self = self_agent(L);
    world *w = self.block->world;
    const heat_def *def = check_heat_map(L, self);
    heat_stamp stamp = def->stamp;
    if (!lua_isnoneornil(L, 4))
        stamp.amount = check_number(L, 4, "the amount");
    stamp.radius = distance_or(L, 5, stamp.radius);
    check_done(L, w, heat_add(self, def, place_or_own(L, w), stamp));
    bind_charge(L, (uint64_t)cells_in_stamp(&def->shape, stamp.radius));
    return 0;
}

static int agent_clear_heat(lua_State *L)
{
    seat self = self_agent(L);
    world *w = self.block->world;
    const heat_def *def = check_heat_map(L, self);
    bool all = lua_isnoneornil(L, 3) && lua_isnoneornil(L, 4);
    bind_charge(L, def->shape.size);
    wits_vec place = all ? (wits_vec){0} : place_or_own(L, w);
    return check_done(
        L, w, heat_clear(self, def, place, all ? INFINITY : distance_or(L, 4, def->stamp.radius)));
}

static int agent_hottest(lua_State *L)
{
    seat self = self_agent(L);
    world *w = self.block->world;
    const heat_def *def = check_heat_map(L, self);
    double within = distance_or(L, 3, INFINITY), heat;
    wits_vec from = {0}, place;
    if (!body_vec(self, body_keys_of(self.block->brain).pos, &from) && !isinf(within))
        from = check_place(L, w, 1);
    bind_charge(L, def->shape.size);
    check_done(L, w, heat_hottest(self, def, from, within, &place, &heat));
    if (heat == 0) {
        lua_pushnil(L);
        return 1;
    }
    push_vec(L, place);
    push_number(L, heat);
    return 2;
}

const luaL_Reg memory_methods[] = {
    {"recall", agent_recall},     {"remember", agent_remember},
    {"forget", agent_forget},     {"heat", agent_heat},
    {"add_heat", agent_add_heat}, {"clear_heat", agent_clear_heat},
    {"hottest", agent_hottest},   {NULL, NULL},
};
