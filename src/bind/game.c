/* The game's side, from Lua: wits.game, stand-ins and emitted events. */
#include "bind/handles.h"

enum { HOST_ARG_LIMIT = 32 };

static int call_host_function(lua_State *L, world *w, const provider *by)
{
    wits_value args[HOST_ARG_LIMIT], result = {WITS_NIL};
    int count = lua_gettop(L);
    if (count > HOST_ARG_LIMIT)
        raise_error(L, "a host function takes at most %d arguments", HOST_ARG_LIMIT);
    for (int i = 0; i < count; i++) {
        value given;
        if (!peek_value(L, i + 1, &given))
            raise_wrong_type(L, i + 1, "an argument of a host function",
                             "a boolean, number, string, vec, agent or table");
        if (is_foreign_agent(L, w, i + 1))
            raise_error(L, "argument %d is an agent of another world", i + 1);
        args[i] = given.type == WITS_STRING
                      ? (wits_value){WITS_STRING, {.string = lua_tostring(L, i + 1)}}
                      : value_to_host(&given);
    }
    bool succeeded = by->function(w, by->function_user, args, (size_t)count, &result);
    const char *string = result.type == WITS_STRING ? result.as.string : NULL;
    if (!succeeded)
        raise_error(L, "wits.game.%s: %s", by->name->bytes, string ? string : "the host refused");
    value returned;
    if (string)
        lua_pushstring(L, string);
    else if (value_from_host(w, &result, &returned))
        push_value(L, w, &returned);
    else
        raise_fault(L, &w->fault);
    return 1;
}

static int return_all(lua_State *L, int status, lua_KContext context)
{
    return lua_gettop(L);
}

static int call_game(lua_State *L)
{
    const char *name = lua_tostring(L, lua_upvalueindex(1));
    const runtime *shared = runtime_of(L);
    world *w = shared ? shared->current : NULL;
    if (!w)
        raise_error(L, "wits.game.%s works only in a script that a world is running", name);
    const provider *by = provider_find(w, find_symbol(L, w, lua_upvalueindex(1)));
    if (by && by->function)
        return call_host_function(L, w, by);
    if (!by || !by->script_function) {
        provider_refuse(w, name, false);
        raise_fault(L, &w->fault);
    }
    bind_push_ref(L, w, by->script_function);
    lua_insert(L, 1);
    lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, return_all);
    return return_all(L, LUA_OK, 0);
}

/* A name is looked up when it is called, so `local raycast = wits.game.raycast` works anywhere. */
static int game_index(lua_State *L)
{
    check_string(L, 2, "a host function's name");
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, call_game, 1);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -2);
    lua_rawset(L, 1);
    return 1;
}

void push_game(lua_State *L)
{
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, game_index);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
}

static void replace_ref(world *w, script_ref *held, script_ref with)
{
    script_ref old = *held;
    *held = ref_hold(w, with);
    ref_drop(w, old);
}

int world_provide(lua_State *L)
{
    world *w = self_world(L);
    check_string(L, 2, "the name");
    bool is_function = lua_isfunction(L, 3);
    if (!is_function && !TO_HANDLE(L, 3, TAG_ACT, handle_tag))
        raise_wrong_type(L, 3, "a stand-in", "an act or a function");
    symbol *name = make_symbol(L, w, 2);
    provider *by = provider_change(w, name, !is_function);
    symbol_drop(name);
    if (!by)
        raise_fault(L, &w->fault);
    script_ref given = bind_ref(L, w, 3);
    bool serves_act = !is_function || by->how == PROVIDED_NOT ||
                      (by->how == PROVIDED_SCRIPT && by->stand_in == by->script_function);
    if (serves_act) {
        by->how = PROVIDED_SCRIPT;
        replace_ref(w, &by->stand_in, given);
    }
    if (is_function) {
        by->function = NULL;
        replace_ref(w, &by->script_function, given);
    }
    ref_drop(w, given);
    return 0;
}

int provide_rest(lua_State *L)
{
    world *w = self_world(L);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    script_ref given = bind_ref(L, w, 2);
    replace_ref(w, &w->host.default_stand_in, given);
    ref_drop(w, given);
    return 0;
}

typedef struct {
    world *world;
    script_ref function;
    value_list args;
    bool truth;
} test_job;

static int run_test(lua_State *L)
{
    test_job *job = lua_touserdata(L, 1);
    need_stack(L, (int)job->args.count + LUA_MINSTACK);
    bind_push_ref(L, job->world, job->function);
    for (uint32_t i = 0; i < job->args.count; i++)
        push_value(L, job->world, &job->args.items[i]);
    lua_call(L, (int)job->args.count, 1);
    job->truth = lua_toboolean(L, -1);
    return 0;
}

bool test_function(world *w, script_ref function, value_list args, bool *truth)
{
    test_job job = {w, function, args};
    bool done = bind_run(w, run_test, &job);
    *truth = job.truth;
    return done;
}

int world_emitted(lua_State *L)
{
    world *w = self_world(L);
    lua_newtable(L);
    lua_Integer count = 0;
    for (const emitted_event *each; (each = host_next_event(w));) {
        emitted_event taken = *each;
        lua_createtable(L, 0, 3);
        push_past_agent(L, w, taken.agent, taken.handle);
        lua_setfield(L, -2, "agent");
        push_symbol(L, taken.content.name);
        lua_setfield(L, -2, "name");
        push_value(L, w, &taken.content.payload);
        lua_setfield(L, -2, "payload");
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}
