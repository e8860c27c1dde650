/* wits.qtable: the handle and its methods. lua/wits/learning.lua checks its options, and adds the
 * methods that use files. */
#include "base/hash.h"
#include "bind/handles.h"

enum { BYTES_AN_INSTRUCTION = 16 };

qtable *check_qtable(lua_State *L, int index)
{
    qtable_handle *found = TO_HANDLE(L, index, TAG_QTABLE, qtable_handle);
    if (!found)
        raise_error(L, "a method of a qtable was called on something else; write a colon, as in "
                       "qtable:method()");
    if (!found->table.shared)
        raise_error(L, "the qtable has been collected");
    return &found->table;
}

/* The caller holds the result. */
static symbol *intern(lua_State *L, runtime *shared, const char *bytes, size_t length)
{
    symbol *made = symbol_make(&shared->symbols, bytes, length);
    if (!made)
        raise_no_memory(L);
    return made;
}

static void add_part(lua_State *L, int index, text *state, uint32_t position, uint32_t count)
{
    value part;
    if (!peek_value(L, index, &part))
        raise_wrong_type(L, index, "a part of a state", "a string, a number, a boolean or a vec");
    if (part.type == WITS_STRING)
        part.as.string = intern(L, runtime_of(L), lua_tostring(L, index), lua_rawlen(L, index));
    fault problem;
    bool added = qtable_add_part(state, &part, position, count, &problem);
    if (part.type == WITS_STRING)
        symbol_drop(part.as.string);
    if (!added)
        raise_fault(L, &problem);
}

/* Writes the state at `index` in `room`, which has QTABLE_NAME_SIZE bytes. */
static text check_state(lua_State *L, int index, const char *what, char *room)
{
    text state = text_in(room, QTABLE_NAME_SIZE);
    if (lua_isnoneornil(L, index))
        raise_wrong_type(L, index, what, "a string, a number, a boolean, a vec or a list of them");
    if (!lua_istable(L, index)) {
        add_part(L, index, &state, 0, 1);
        return state;
    }
    uint32_t count = 0;
    for (lua_pushnil(L); count <= QTABLE_NAME_SIZE && lua_next(L, index); lua_pop(L, 1))
        count++;
    for (uint32_t i = 0; i < count || !count; i++, lua_pop(L, 1)) {
        if (lua_rawgeti(L, index, i + 1) == LUA_TNIL)
            raise_error(L, "%s is a table with %s; give a list, as in { x, y }", what,
                        count ? "names or gaps" : "nothing in it");
        add_part(L, -1, &state, i, count);
    }
    return state;
}

/* Holds nothing, so it lasts only until Lua next allocates. */
static const symbol *find_state(const qtable *table, text state)
{
    return symbol_find(&table->shared->symbols, state.bytes, state.length);
}

static const symbol *check_known_state(lua_State *L, const qtable *table)
{
    char room[QTABLE_NAME_SIZE];
    const symbol *state = find_state(table, check_state(L, 2, "the state", room));
    /* One that has a row is held by it. */
    return state && map_get(&table->learned.rows, map_address(state)) ? state : NULL;
}

static uint32_t check_choice(lua_State *L, const qtable *table, int index)
{
    nearest search = {check_string(L, index, "the choice")};
    uint32_t position = qtable_position(
        table, symbol_find(&table->shared->symbols, search.wanted, lua_rawlen(L, index)));
    if (position < table->choices.count)
        return position;
    for (uint32_t i = 0; i < table->choices.count; i++)
        nearest_offer(&search, table->choices.items[i]->bytes);
    fault problem;
    fault_set(&problem, WITS_ERROR_ARGUMENT, "qtable \"%.80s\" has no choice \"%.80s\"",
              table->name->bytes, search.wanted);
    fault_suggest(&problem, &search);
    raise_fault(L, &problem);
}

/* ---- Methods ---- */

static int table_choose(lua_State *L)
{
    qtable *table = check_qtable(L, 1);
    seat chooser = bind_to_agent(L, 3);
    if (!chooser.block && !lua_isnoneornil(L, 3))
        raise_wrong_type(L, 3, "the one who chooses", "an agent that is alive");
    bool explored;
    uint64_t *stream = chooser.block ? seat_random(chooser) : &table->learned.random;
    uint32_t choice = qtable_choose(table, check_known_state(L, table), stream, &explored);
    push_symbol(L, table->choices.items[choice]);
    lua_pushboolean(L, explored);
    return 2;
}

static int table_best(lua_State *L)
{
    const qtable *table = check_qtable(L, 1);
    const symbol *state = check_known_state(L, table);
    uint32_t choice = qtable_best(table, state);
    push_symbol(L, table->choices.items[choice]);
    push_number(L, qtable_value(table, state, choice));
    return 2;
}

static int table_values(lua_State *L)
{
    const qtable *table = check_qtable(L, 1);
    const symbol *state = check_known_state(L, table);
    lua_createtable(L, 0, (int)table->choices.count);
    for (uint32_t i = 0; i < table->choices.count; i++) {
        push_symbol(L, table->choices.items[i]);
        push_number(L, qtable_value(table, state, i));
        lua_rawset(L, -3);
    }
    return 1;
}

static int table_learn(lua_State *L)
{
    qtable *table = check_qtable(L, 1);
    char room[QTABLE_NAME_SIZE], next_room[QTABLE_NAME_SIZE];
    text state = check_state(L, 2, "the state", room);
    qtable_step step = {.choice = check_choice(L, table, 3)};
    step.reward = check_number(L, 4, "the reward");
    if (!lua_isnoneornil(L, 6) && !lua_isboolean(L, 6))
        raise_wrong_type(L, 6, "whether the next state is terminal", "a boolean");
    step.terminal = lua_toboolean(L, 6);
    if (!step.terminal)
        step.next = find_state(table, check_state(L, 5, "the next state", next_room));
    step.state = intern(L, table->shared, state.bytes, state.length);
    fault problem;
    bool learned = qtable_learn(table, step, &problem);
    symbol_drop(step.state);
    if (!learned)
        raise_fault(L, &problem);
    if (step.terminal)
        qtable_end_episode(table);
    return 0;
}

static int table_end_episode(lua_State *L)
{
    qtable_end_episode(check_qtable(L, 1));
    return 0;
}

static int table_freeze(lua_State *L)
{
    qtable *table = check_qtable(L, 1);
    if (!lua_isnoneornil(L, 2) && !lua_isboolean(L, 2))
        raise_wrong_type(L, 2, "what freeze is given", "a boolean");
    qtable_freeze(table, lua_isnoneornil(L, 2) || lua_toboolean(L, 2));
    return 0;
}

static int table_info(lua_State *L)
{
    const qtable *table = check_qtable(L, 1);
    const struct {
        const char *name;
        double number;
    } numbers[] = {
        {"states", table->learned.rows.count},         {"steps", (double)table->learned.steps},
        {"episodes", (double)table->learned.episodes}, {"reward", table->reward},
        {"exploration", qtable_exploration(table)},
    };
    lua_newtable(L);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        push_number(L, numbers[i].number);
        lua_setfield(L, -2, numbers[i].name);
    }
    push_symbol(L, table->name);
    lua_setfield(L, -2, "name");
    set_flag(L, "frozen", table->frozen);
    lua_newtable(L);
    for (uint32_t i = 0; i < table->choices.count; i++) {
        push_symbol(L, table->choices.items[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "choices");
    return 1;
}

static int table_save(lua_State *L)
{
    const qtable *table = check_qtable(L, 1);
    text written = {&table->shared->mem};
    fault problem;
    push_and_free(L, &written, qtable_write(table, &written, &problem));
    bind_charge(L, lua_rawlen(L, -1) / BYTES_AN_INSTRUCTION);
    return 1;
}

static int table_load(lua_State *L)
{
    qtable *table = check_qtable(L, 1);
    const char *bytes = check_string(L, 2, "the saved table");
    const char *source = lua_isnoneornil(L, 3) ? "the text" : check_string(L, 3, "its name");
    bind_charge(L, lua_rawlen(L, 2) / BYTES_AN_INSTRUCTION);
    fault problem;
    if (qtable_read(table, source, bytes, lua_rawlen(L, 2), &problem)) {
        lua_pushboolean(L, true);
        return 1;
    }
    if (problem.status == WITS_ERROR_MEMORY)
        raise_no_memory(L);
    lua_pushnil(L);
    lua_pushstring(L, problem.message);
    return 2;
}

static int table_tostring(lua_State *L)
{
    lua_pushfstring(L, "qtable \"%s\"", check_qtable(L, 1)->name->bytes);
    return 1;
}

static int table_collect(lua_State *L)
{
    qtable_close(&((qtable_handle *)lua_touserdata(L, 1))->table);
    return 0;
}

/* ---- For the Lua half: see lua/meta/native.lua ---- */

static symbol *intern_top(lua_State *L, runtime *shared)
{
    size_t length;
    const char *bytes = luaL_checklstring(L, -1, &length);
    return intern(L, shared, bytes, length);
}

static void add_choices(lua_State *L, qtable *table)
{
    luaL_argcheck(L, lua_getfield(L, 1, "choices") == LUA_TTABLE, 1, "no choices");
    for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL || i == 1; i++, lua_pop(L, 1)) {
        if (!array_reserve(&table->shared->mem, &table->choices, 1))
            raise_no_memory(L);
        symbol *choice = intern_top(L, table->shared);
        table->choices.items[table->choices.count++] = choice;
    }
}

static int new_qtable(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    qtable *table = &((qtable_handle *)push_handle(L, TAG_QTABLE, sizeof(qtable_handle), 0))->table;
    if (!runtime_of(L))
        raise_no_memory(L);
    table->shared = runtime_hold(runtime_of(L));
    const struct {
        const char *name;
        double *field;
    } numbers[] = {
        {"rate", &table->rate},
        {"discount", &table->discount},
        {"exploration", &table->exploration},
        {"decay", &table->decay},
        {"min_exploration", &table->min_exploration},
        {"initial", &table->initial},
        {"state_limit", &table->state_limit},
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++, lua_pop(L, 1)) {
        lua_getfield(L, 1, numbers[i].name);
        *numbers[i].field = lua_tonumber(L, -1) + 0.0;
    }
    lua_getfield(L, 1, "seed");
    table->learned.random = hash_word(0, (uint64_t)lua_tointeger(L, -1));
    lua_getfield(L, 1, "name");
    table->name = intern_top(L, table->shared);
    add_choices(L, table);
    lua_settop(L, 2);
    return 1;
}

static int state_name(lua_State *L)
{
    char room[QTABLE_NAME_SIZE];
    text state = check_state(L, 1, "what the state function returns", room);
    lua_pushlstring(L, state.bytes, state.length);
    return 1;
}

void open_qtables(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"qtable", new_qtable}, {"state_name", state_name}, {NULL, NULL}};
    static const luaL_Reg metamethods[] = {
        {"__gc", table_collect}, {"__tostring", table_tostring}, {NULL, NULL}};
    static const luaL_Reg methods[] = {
        {"choose", table_choose}, {"best", table_best},
        {"values", table_values}, {"learn", table_learn},
        {"freeze", table_freeze}, {"end_episode", table_end_episode},
        {"info", table_info},     {"save", table_save},
        {"load", table_load},     {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
    define_handle(L, TAG_QTABLE, metamethods);
    luaL_newlib(L, methods);
    lua_pushvalue(L, -1);
    lua_setfield(L, -4, "qtable_methods");
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    set_shared(L, SHARED_QTABLES);
    lua_setfield(L, -2, "qtables");
}

/* ---- For the C API ---- */

typedef struct {
    nearest search;
    qtable *found;
} lookup;

static int look_up(lua_State *L)
{
    lookup *job = lua_touserdata(L, 1);
    push_shared(L, SHARED_QTABLES);
    for (lua_pushnil(L); lua_istable(L, 2) && lua_next(L, 2); lua_pop(L, 1)) {
        qtable *each = check_qtable(L, -1);
        nearest_offer(&job->search, each->name->bytes);
        if (strcmp(each->name->bytes, job->search.wanted) == 0)
            job->found = each;
    }
    return 0;
}

qtable *bind_find_qtable(world *w, const char *name)
{
    lookup job = {{name}};
    if (bind_protect(w, look_up, &job) && !job.found) {
        fault_set(&w->fault, WITS_ERROR_ARGUMENT, "no script has made a qtable \"%.80s\"", name);
        fault_suggest(&w->fault, &job.search);
    }
    return job.found;
}
