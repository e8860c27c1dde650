#include "bind/plans.h"

enum { REASON_SIZE = 4096 };

static void push_step(lua_State *L, const planning *p, uint32_t action)
{
    lifted_instance step = p->ground->actions[action];
    lua_createtable(L, 0, 3);
    set_string(L, "action", step.schema->name);
    push_number(L, planning_cost(p, action));
    lua_setfield(L, -2, "cost");
    lua_createtable(L, (int)step.schema->parameter_count, 0);
    for (uint32_t i = 0; i < step.schema->parameter_count; i++) {
        lua_pushstring(L, p->ground->problem->objects[step.arguments[i]].name);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "args");
}

int push_planning(lua_State *L, planning *p, planning_status status)
{
    if (status != PLANNING_FOUND) {
        char reason[REASON_SIZE];
        text out = text_in(reason, sizeof reason);
        planning_say_failure(&out, p);
        lua_pushnil(L);
        lua_pushstring(L, reason);
        lua_pushstring(L, status == PLANNING_IMPOSSIBLE ? "impossible" : "limit");
        return 3;
    }
    const strips_result *result = strips_outcome(p->search);
    lua_createtable(L, (int)result->step_count, 2);
    push_number(L, result->cost);
    lua_setfield(L, -2, "cost");
    set_flag(L, "cheapest", result->cheapest);
    for (uint32_t i = 0; i < result->step_count; i++) {
        push_step(L, p, result->steps[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}
