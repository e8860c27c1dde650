/* Keys as the fields of agents, squads and worlds. */
#include "bind/handles.h"
#include "bind/memories.h"
#include "bind/methods.h"
#include "bind/reservations.h"
#include "bind/saves.h"
#include "bind/senses.h"
#include "bind/squads.h"
#include "core/blackboard.h"

#include <string.h>

/* Lua keeps one copy of each short string, so a brain finds a name by its address. An entry with
 * neither a key nor a method sends its name the slow way. */
typedef struct {
    const void *name;
    const key *key;
    lua_CFunction method;
    size_t number_offset; /* of its column, if it is a plain number key; else 0 */
} name_entry;

static const luaL_Reg *const methods_of_agents[] = {
    key_methods,   agent_methods,  coroutine_methods,
    sense_methods, memory_methods, agent_reservation_methods,
    NULL};
static const luaL_Reg *const methods_of_worlds[] = {
    key_methods, world_methods, save_methods, sense_methods, world_reservation_methods, NULL};
static const luaL_Reg *const methods_of_squads[] = {key_methods, squad_methods, NULL};

enum { METHOD_ROOM = 64 };

static ALWAYS_INLINE name_entry *entry_for(script_index index, const void *name)
{
    name_entry *entries = index.entries;
    size_t at = (size_t)(map_address(name) * 0x9e3779b97f4a7c15U >> 40) & index.mask;
    while (UNLIKELY(entries[at].name != name) && entries[at].name)
        at = (at + 1) & index.mask;
    return &entries[at];
}

static void index_name(lua_State *L, int owner, const brain *mind, name_entry entry)
{
    entry.name = lua_topointer(L, -1);
    lua_getiuservalue(L, owner, PROGRAM_KEPT);
    lua_insert(L, -2);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_pop(L, 1);
    *entry_for(mind->names, entry.name) = entry;
}

void index_brain(lua_State *L, int owner, brain *mind)
{
    size_t size = 1;
    while (size < 2 * ((size_t)mind->keys->count + METHOD_ROOM))
        size *= 2;
    mind->names =
        (script_index){arena_alloc(&mind->program->arena, size * sizeof(name_entry)), size - 1};
    if (!mind->names.entries)
        raise_no_memory(L);
    for (const luaL_Reg *const *group = methods_of_agents; *group; group++) {
        for (const luaL_Reg *method = *group; method->name; method++) {
            lua_pushstring(L, method->name);
            index_name(L, owner, mind, (name_entry){.method = method->func});
        }
    }
    for (const key *each = mind->keys->first; each; each = each->next) {
        push_symbol(L, each->name);
        index_name(L, owner, mind,
                   (name_entry){.key = each,
                                .number_offset = key_is_plain_number(each) ? each->offset : 0});
    }
}

void index_hide(lua_State *L, int index, const brain *mind)
{
    name_entry *entry = entry_for(mind->names, lua_topointer(L, index));
    *entry = (name_entry){entry->name};
}

/* ---- The slow way, for all: the name is at index 2 ---- */

typedef struct {
    world *world;
    seat agent;   /* or */
    squad *squad; /* with neither, the world's own keys */
} blackboard;

static blackboard self_blackboard(lua_State *L)
{
    if (TO_HANDLE(L, 1, TAG_WORLD, world_handle))
        return (blackboard){self_world(L)};
    if (TO_HANDLE(L, 1, TAG_SQUAD, squad_handle)) {
        blackboard shared = {0};
        shared.squad = self_squad(L, &shared.world);
        return shared;
    }
    seat at = self_agent(L);
    return (blackboard){at.block->world, at};
}

static const luaL_Reg *method_among(const luaL_Reg *const *group, const char *name, nearest *search)
{
    for (; *group; group++) {
        for (const luaL_Reg *method = *group; method->name; method++) {
            if (search)
                nearest_offer(search, method->name);
            else if (method->name[0] == name[0] && strcmp(method->name, name) == 0)
                return method;
        }
    }
    return NULL;
}

static const luaL_Reg *find_method(blackboard of, const char *name, nearest *search)
{
    const luaL_Reg *const *groups = of.agent.block ? methods_of_agents
                                    : of.squad     ? methods_of_squads
                                                   : methods_of_worlds;
    return method_among(groups, name, search);
}

bool names_a_method(bool of_world, const char *name)
{
    return method_among(of_world ? methods_of_worlds : methods_of_agents, name, NULL);
}

static bool find_cell(lua_State *L, blackboard of, cell *found)
{
    check_string(L, 2, "a key's name");
    symbol *name = find_symbol(L, of.world, 2);
    if (!of.squad)
        return cell_find(of.world, of.agent, name, found);
    const key *declared = scope_find(&of.squad->board.keys, name);
    if (declared)
        *found = cell_of_board(of.world, &of.squad->board, declared);
    return declared;
}

static void refuse_name(blackboard of, nearest *search)
{
    if (of.squad)
        board_refuse(&of.squad->board, search, &of.world->fault);
    else
        cell_refuse(of.world, of.agent, search);
}

/* A method is offered only where it is nearer than every key. */
static _Noreturn void raise_no_key(lua_State *L, blackboard of, bool or_method)
{
    nearest keys = {lua_tostring(L, 2)}, methods = keys;
    refuse_name(of, &keys);
    if (or_method)
        find_method(of, NULL, &methods);
    if (methods.best && methods.distance <= 2 && (!keys.best || methods.distance < keys.distance))
        refuse_name(of, &methods);
    else if (or_method && !keys.best)
        fault_append(&of.world->fault, " (nor has %s a method of that name)",
                     of.agent.block ? "an agent"
                     : of.squad     ? "a squad"
                                    : "a world");
    raise_fault(L, &of.world->fault);
}

static cell check_cell(lua_State *L, blackboard of)
{
    cell found;
    if (!find_cell(L, of, &found))
        raise_no_key(L, of, false);
    return found;
}

static int push_cell(lua_State *L, const cell *from)
{
    value held = cell_read(from);
    push_value(L, from->world, &held);
    return 1;
}

static NEVER_INLINE int read_field(lua_State *L)
{
    blackboard of = self_blackboard(L);
    cell from;
    bool is_key = find_cell(L, of, &from);
    if (is_key && (from.key || loose_find(of.agent, from.name)))
        return push_cell(L, &from);
    const luaL_Reg *method = find_method(of, lua_tostring(L, 2), NULL);
    if (!method && !is_key)
        raise_no_key(L, of, true);
    if (method)
        lua_pushcfunction(L, method->func);
    return method != NULL;
}

/* Writes the value at index 3. */
static int write_cell(lua_State *L, cell to)
{
    world *w = to.world;
    value given;
    if (!peek_value(L, 3, &given))
        raise_error(L, "key \"%s\" cannot hold a value of type %s", lua_tostring(L, 2),
                    type_at(L, 3));
    given = check_value(L, w, 3, "the value");
    size_t length;
    const char *bytes = to.key ? NULL : lua_tolstring(L, 2, &length);
    symbol *loose_name = bytes ? to.name = symbol_make(&w->shared->symbols, bytes, length) : NULL;
    bool written = to.name ? cell_write(&to, given) : fault_no_memory(&w->fault);
    symbol_drop(loose_name);
    value_drop(w, &given);
    if (!written)
        raise_fault(L, &w->fault);
    return 0;
}

int world_index(lua_State *L)
{
    return read_field(L);
}

int world_newindex(lua_State *L)
{
    return write_cell(L, check_cell(L, self_blackboard(L)));
}

/* ---- The quick way, for agents. Only they have these metamethods. ---- */

static NEVER_INLINE int index_despawned(lua_State *L, const agent_handle *self)
{
    const char *name = check_string(L, 2, "a key's name");
    if (strcmp(name, "alive") != 0 && strcmp(name, "id") != 0)
        raise_despawned(L, self);
    const luaL_Reg *method = agent_methods;
    while (strcmp(method->name, name) != 0)
        method++;
    lua_pushcfunction(L, method->func);
    return 1;
}

static NEVER_INLINE int push_key(lua_State *L, seat at, const key *of)
{
    cell from = cell_of_agent(at, of);
    return push_cell(L, &from);
}

int agent_index(lua_State *L)
{
    const agent_handle *self = lua_touserdata(L, 1);
    block *home = self->home;
    if (UNLIKELY(!home))
        return index_despawned(L, self);
    const name_entry *entry = entry_for(home->names, lua_topointer(L, 2));
    if (entry->number_offset) {
        double number = column_numbers((column *)(home->state + entry->number_offset))[self->lane];
        if (UNLIKELY(number != number))
            return 0;
        push_number(L, number);
        return 1;
    }
    seat at = {home, self->lane};
    if (entry->key)
        return push_key(L, at, entry->key);
    const agent_extras *extras = seat_extras(at);
    if (!entry->method || (extras && extras->loose.count))
        return read_field(L);
    lua_pushcfunction(L, entry->method);
    return 1;
}

int agent_newindex(lua_State *L)
{
    const agent_handle *self = lua_touserdata(L, 1);
    block *home = self->home;
    if (UNLIKELY(!home))
        raise_despawned(L, self);
    const name_entry *entry = entry_for(home->names, lua_topointer(L, 2));
    if (entry->number_offset && lua_type(L, 3) == LUA_TNUMBER) {
        double number = lua_tonumber(L, 3);
        if (number == number) {
            column_set_number(home, (column *)(home->state + entry->number_offset), self->lane,
                              number);
            return 0;
        }
    }
    return entry->key ? write_cell(L, cell_of_agent((seat){home, self->lane}, entry->key))
                      : world_newindex(L);
}

/* ---- Methods of all ---- */

static int key_get(lua_State *L)
{
    lua_settop(L, 3);
    cell from = check_cell(L, self_blackboard(L));
    return cell_read(&from).type == WITS_NIL ? 1 : push_cell(L, &from);
}

static int key_has(lua_State *L)
{
    cell from;
    lua_pushboolean(L,
                    find_cell(L, self_blackboard(L), &from) && cell_read(&from).type != WITS_NIL);
    return 1;
}

static int key_remove(lua_State *L)
{
    lua_settop(L, 2);
    return write_cell(L, check_cell(L, self_blackboard(L)));
}

static int key_clear(lua_State *L)
{
    blackboard of = self_blackboard(L);
    if (of.squad)
        squad_clear(of.world, of.squad);
    else if (!blackboard_clear(of.world, of.agent))
        raise_fault(L, &of.world->fault);
    return 0;
}

int agent_age(lua_State *L)
{
    seat at = self_agent(L);
    const key *belief = check_cell(L, (blackboard){at.block->world, at}).key;
    if (!belief || !belief->age)
        raise_error(L, "key \"%s\" has no age; declare it with wits.belief", lua_tostring(L, 2));
    return push_key(L, at, belief->age);
}

const luaL_Reg key_methods[] = {
    {"get", key_get}, {"has", key_has}, {"remove", key_remove}, {"clear", key_clear}, {NULL, NULL},
};
