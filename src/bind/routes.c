/* Between paths and the lists that scripts read and write. No metamethod runs. */
#include "bind/maps.h"
#include "space/route.h"

#include <math.h>
#include <string.h>

enum { INSTRUCTIONS_PER_STEP = 10 };

void push_step(lua_State *L, path_step step)
{
    lua_createtable(L, 0, 2);
    push_vec(L, step.to);
    lua_setfield(L, -2, "to");
    set_string(L, "move", move_names[step.move]);
}

static int build_list(lua_State *L)
{
    const symbol *route = lua_touserdata(L, 1);
    uint32_t length = route_length(route);
    lua_createtable(L, (int)length, 2);
    for (uint32_t i = 0; i < length; i++) {
        push_step(L, route_step(route, i));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    push_number(L, route_cost(route));
    lua_setfield(L, -2, "cost");
    set_flag(L, "partial", route_is_partial(route));
    return 1;
}

void push_route(lua_State *L, symbol *route)
{
    uint64_t length = route_length(route);
    lua_pushcfunction(L, build_list);
    lua_pushlightuserdata(L, route);
    int status = lua_pcall(L, 1, 1, 0);
    symbol_drop(route);
    if (status != LUA_OK)
        lua_error(L);
    bind_charge(L, length * INSTRUCTIONS_PER_STEP);
}

static int raw_field(lua_State *L, int table, const char *name)
{
    lua_pushstring(L, name);
    return lua_rawget(L, table);
}

/* The move's name is on top. */
static move_kind read_move(lua_State *L, int position)
{
    nearest search = {lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : type_at(L, -1)};
    for (int move = 0; move < MOVE_COUNT; move++) {
        if (strcmp(move_names[move], search.wanted) == 0)
            return (move_kind)move;
        nearest_offer(&search, move_names[move]);
    }
    fault problem;
    fault_set(&problem, WITS_ERROR_TYPE, "step %d of the path: no move \"%.60s\"", position,
              search.wanted);
    fault_suggest(&problem, &search);
    raise_fault(L, &problem);
}

static path_step read_step(lua_State *L, int list, int position)
{
    int item = lua_gettop(L) + 1;
    path_step step = {.move = MOVE_WALK};
    if (lua_rawgeti(L, list, position) == LUA_TTABLE) {
        if (raw_field(L, item, "move") != LUA_TNIL)
            step.move = read_move(L, position);
        raw_field(L, item, "to");
    }
    const vec_handle *to = TO_HANDLE(L, -1, TAG_VEC, vec_handle);
    if (!to)
        raise_wrong_type(L, item, lua_pushfstring(L, "step %d of the path", position),
                         "a vec or { to = a vec, move = a name }");
    step.to = to->vec;
    if (!point_is_finite(step.to))
        raise_error(L, "step %d of the path is not a finite point", position);
    lua_settop(L, item - 1);
    return step;
}

/* With no cost given, it is the length from the first step to the last. */
static symbol *read_list(lua_State *L, world *w, int list)
{
    need_stack(L, LUA_MINSTACK);
    int top = lua_gettop(L), count = (int)number_least((double)lua_rawlen(L, list), INT32_MAX / 64);
    bind_charge(L, (uint64_t)count * INSTRUCTIONS_PER_STEP);
    path_step *steps = lua_newuserdatauv(L, (size_t)count * sizeof *steps, 0);
    double cost = 0;
    for (int i = 0; i < count; i++) {
        steps[i] = read_step(L, list, i + 1);
        cost += i ? vec_distance(steps[i - 1].to, steps[i].to) : 0;
    }
    if (raw_field(L, list, "cost") != LUA_TNIL)
        cost = check_seconds(L, -1, "the path's cost");
    if (raw_field(L, list, "partial") != LUA_TNIL && !lua_isboolean(L, -1))
        raise_wrong_type(L, -1, "the path's `partial`", "a boolean");
    symbol *made = route_make(w, steps, (uint32_t)count, cost, lua_toboolean(L, -1));
    if (!made)
        raise_no_memory(L);
    lua_settop(L, top);
    return made;
}

value check_route(lua_State *L, world *w, int index)
{
    if (!lua_istable(L, index))
        return check_value(L, w, index, "the path");
    return (value){WITS_PATH, {.string = read_list(L, w, lua_absindex(L, index))}};
}

typedef struct {
    world *world;
    script_ref given;
    value_list args;
    value answer;
} route_job;

static int convert_list(lua_State *L)
{
    route_job *job = lua_touserdata(L, 1);
    bind_push_ref(L, job->world, job->given);
    job->answer = check_route(L, job->world, -1);
    return 0;
}

symbol *route_of_list(world *w, script_ref list)
{
    route_job job = {w, list};
    if (!bind_protect(w, convert_list, &job) && w->fault.status == WITS_ERROR_LOAD)
        w->fault.status = WITS_ERROR_TYPE;
    return job.answer.as.string;
}

static int call_stand_in(lua_State *L)
{
    enum { PATH = 2, WHY };
    route_job *job = lua_touserdata(L, 1);
    need_stack(L, (int)job->args.count + LUA_MINSTACK);
    bind_push_ref(L, job->world, job->given);
    for (uint32_t i = 0; i < job->args.count; i++)
        push_value(L, job->world, &job->args.items[i]);
    lua_call(L, (int)job->args.count, 2);
    if (lua_istable(L, PATH))
        job->answer = check_route(L, job->world, PATH);
    else if (lua_toboolean(L, PATH))
        raise_wrong_type(L, PATH, "what the stand-in for find_path returns", "a list, or nil");
    else if (lua_type(L, WHY) == LUA_TSTRING)
        job->answer = check_value(L, job->world, WHY, "the reason");
    return 0;
}

bool navigate_by_script(world *w, script_ref function, value_list args, value *answer)
{
    route_job job = {w, function, args};
    bool asked = bind_run(w, call_stand_in, &job);
    *answer = job.answer;
    return asked;
}
