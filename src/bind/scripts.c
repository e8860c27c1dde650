#include "bind/scripts.h"

#include "bind/profiles.h"

#include <string.h>

/* A script that was stopped may still close its variables, on this many new budgets. */
enum { REFILL_LIMIT = 3 };

/* As many arguments as always fit on the runner's stack. */
enum { QUICK_ARG_LIMIT = 8 };

static void watch_script(lua_State *L, lua_Debug *at);

static world *running_world(lua_State *L)
{
    const runtime *shared = runtime_of(L);
    return shared ? shared->current : NULL;
}

static int hook_mask(const world_handle *handle)
{
    return (handle->hook_step ? LUA_MASKCOUNT : 0) | handle->call_hooks;
}

/* From now on every instruction fails, so that the script's own pcall cannot carry on.
 * lua_sethook visits every frame, so it is not called again at each step out of a deep stack. */
static void stop_script(lua_State *L, const world *w, int level)
{
    if (lua_gethook(L) != watch_script || lua_gethookmask(L) != LUA_MASKCOUNT ||
        lua_gethookcount(L) != 1)
        lua_sethook(L, watch_script, LUA_MASKCOUNT, 1);
    luaL_where(L, level);
    lua_pushfstring(L, "over the instruction budget of %I in one tick; does a loop never wait?",
                    (lua_Integer)w->instruction_budget);
    lua_concat(L, 2);
    lua_error(L);
}

static void watch_script(lua_State *L, lua_Debug *at)
{
    world *w = running_world(L);
    if (w && HOOKED(at->event != LUA_HOOKCOUNT)) {
        profile_hook(w, L, at);
        return;
    }
    if (!w || !handle_of(w)->hook_step)
        return;
    world_handle *handle = handle_of(w);
    int counted = lua_gethookcount(L);
    w->instructions += (uint64_t)counted;
    if (w->instructions > handle->limit)
        stop_script(L, w, 0);
    if (counted != handle->hook_step || HOOKED(lua_gethookmask(L) != hook_mask(handle)))
        script_watch(handle, L);
    if (handle->collect)
        handle->collect(w, L, true);
}

void bind_charge(lua_State *L, uint64_t instructions)
{
    world *w = running_world(L);
    if (!w || !handle_of(w)->hook_step)
        return;
    uint64_t limit = handle_of(w)->limit;
    if (w->instructions > limit || instructions > limit - w->instructions) {
        w->instructions = limit + 1;
        stop_script(L, w, 1);
    }
    w->instructions += instructions;
}

void script_watch(const world_handle *handle, lua_State *thread)
{
    if (hook_mask(handle))
        lua_sethook(thread, watch_script, hook_mask(handle), handle->hook_step);
    else
        script_unwatch(thread);
}

void script_unwatch(lua_State *thread)
{
    if (lua_gethook(thread) == watch_script)
        lua_sethook(thread, NULL, 0, 0);
}

/* The frames at the bottom are the engine's own. */
static void keep_traceback(world *w, const char *traceback)
{
    static const char engine_frame[] = "\n\t[C]: in ?";
    size_t length = strlen(traceback), excess = sizeof engine_frame - 1;
    while (length > excess && memcmp(traceback + length - excess, engine_frame, excess) == 0)
        length -= excess;
    text_clear(&w->traceback);
    text_add_bytes(&w->traceback, traceback, length);
    handle_of(w)->traced = true;
}

int handle_error(lua_State *L)
{
    world *w = running_world(L);
    if (!w)
        return 1;
    world_handle *handle = handle_of(w);
    if (handle->hook_step && w->instructions > handle->limit && handle->refills++ < REFILL_LIMIT)
        handle->limit = w->instructions + handle->allowance;
    luaL_traceback(L, L, NULL, 1);
    keep_traceback(w, lua_tostring(L, -1));
    if (lua_type(L, 1) == LUA_TSTRING) {
        lua_settop(L, 1);
        return 1;
    }
    push_where(L);
    lua_pushliteral(L, ": ");
    if (lua_istable(L, 1) && luaL_getmetafield(L, 1, "__tostring") == LUA_TNIL) {
        lua_pushliteral(L, "message");
        if (lua_rawget(L, 1) != LUA_TSTRING) {
            lua_pop(L, 1);
            lua_pushliteral(L, "an error that is a table");
        }
    } else {
        lua_settop(L, 4);
        luaL_tolstring(L, 1, NULL);
    }
    lua_concat(L, 3);
    return 1;
}

script_status script_failed(world *w, lua_State *L, script_entry before)
{
    world_handle *handle = handle_of(w);
    text_clear(&w->problem);
    if (lua_type(L, -1) == LUA_TSTRING)
        text_add(&w->problem, lua_tostring(L, -1));
    else
        text_format(&w->problem, "an error that is a %s", luaL_typename(L, -1));
    lua_pop(L, 1);
    if (!handle->traced)
        text_clear(&w->traceback);
    /* The act that ran this one pays for a part of a runaway, and so outlives a few. */
    if (handle->refills)
        w->instructions = before.began + w->instruction_budget / 4;
    handle->traced = false;
    handle->refills = 0;
    return SCRIPT_ERROR;
}

int push_call(lua_State *L, world *w, const script_call *call)
{
    need_stack(L, (int)(call->values.count + call->args.count) + 8);
    int base = lua_gettop(L);
    lua_State *shelf = handle_of(w)->shelf;
    lua_rawgeti(shelf, AT_CONSTANTS, call->function);
    lua_xmove(shelf, L, 1);
    bind_push_agent(L, call->self);
    if (call->reason)
        lua_pushstring(L, trace_word((int)*call->reason));
    for (uint32_t i = 0; i < call->values.count; i++)
        push_value(L, w, &call->values.items[i]);
    if (call->args.count) {
        lua_rawgeti(shelf, AT_CONSTANTS, call->args.list);
        lua_xmove(shelf, L, 1);
        int list = lua_gettop(L);
        for (uint32_t i = 1; i <= call->args.count && lua_istable(L, list); i++)
            lua_rawgeti(L, list, i);
        lua_remove(L, list);
    }
    return lua_gettop(L) - base - 1;
}

/* Anything may be given as a reason; what a value cannot hold is named by its type. */
static value said_at(lua_State *L, world *w, int index)
{
    value said;
    if (peek_value(L, index, &said) && !is_foreign_agent(L, w, index))
        return check_value(L, w, index, "the result");
    lua_pushstring(L, type_at(L, index));
    return value_string(make_symbol(L, w, -1));
}

script_status read_outcome(lua_State *L, world *w, int base, const script_call *call)
{
    int count = lua_gettop(L) - base;
    if (count == 0)
        return SCRIPT_TRUE;
    if (lua_touserdata(L, base + 1) == running_mark(w->shared))
        return SCRIPT_RUNNING;
    need_stack(L, 4);
    if (TO_HANDLE(L, base + 1, TAG_ACT, handle_tag))
        luaL_error(L,
                   "%s: it returned an act, which runs nothing; in wits.act, write "
                   "return self:run(act)",
                   call->node->where);
    bool succeeded = lua_toboolean(L, base + 1);
    /* A stand-in's result is its first value, or the one after `true`. */
    int said = succeeded && !lua_isboolean(L, base + 1) ? 1 : 2;
    if (count >= said && (!succeeded || node_stands_in(call->node)))
        *call->result = said_at(L, w, base + said);
    return succeeded ? SCRIPT_TRUE : SCRIPT_FALSE;
}

/* ---- Calls. Whatever may need memory happens in one of these two, under protection. ---- */

static int push_and_call(lua_State *L)
{
    world *w = lua_touserdata(L, 1);
    lua_pop(L, 1);
    lua_call(L, push_call(L, w, w->call), LUA_MULTRET);
    return lua_gettop(L);
}

/* Takes the world, then the results. */
static int read_results(lua_State *L)
{
    world *w = lua_touserdata(L, 1);
    const script_call *call = w->call;
    script_status status = SCRIPT_TRUE;
    if (call->wish == WANT_VALUE)
        *call->result = check_value(L, w, 2, "what the function returns");
    else
        status = read_outcome(L, w, 1, call);
    lua_pushinteger(L, status);
    return 1;
}

enum { RUNNER_TOP = AT_REASONS + WITS_REASON_RELOADED };

static inline int push_quickly(lua_State *L, world *w, const script_call *call)
{
    script_ref self = call->self.block->script_handles[call->self.lane];
    if (UNLIKELY(!self || call->values.count || call->args.count > QUICK_ARG_LIMIT)) {
        lua_pushcfunction(L, push_and_call);
        lua_pushlightuserdata(L, w);
        return 1;
    }
    lua_rawgeti(L, AT_CONSTANTS, call->function);
    lua_rawgeti(L, AT_ANCHORS, self);
    int count = 1;
    if (call->reason) {
        lua_pushvalue(L, AT_REASONS + (int)*call->reason);
        count++;
    }
    if (call->args.count) {
        int list = RUNNER_TOP + count + 2;
        bool there = lua_rawgeti(L, AT_CONSTANTS, call->args.list) == LUA_TTABLE;
        for (uint32_t i = 1; there && i <= call->args.count; i++, count++)
            lua_rawgeti(L, list, i);
        lua_remove(L, list);
    }
    return count;
}

/* SCRIPT_ERROR leaves the error on top. */
static inline script_status take_results(lua_State *L, world *w, const script_call *call, int count)
{
    if (call->wish == WANT_NOTHING)
        return SCRIPT_TRUE;
    if (call->wish == WANT_TRUTH)
        return count && lua_toboolean(L, RUNNER_TOP + 1) ? SCRIPT_TRUE : SCRIPT_FALSE;
    if (call->wish == WANT_VALUE) {
        if (!count || (lua_type(L, RUNNER_TOP + 1) <= LUA_TNUMBER &&
                       peek_value(L, RUNNER_TOP + 1, call->result)))
            return SCRIPT_TRUE;
    } else if (!count) {
        return SCRIPT_TRUE;
    } else if (lua_touserdata(L, RUNNER_TOP + 1) == running_mark(w->shared)) {
        return SCRIPT_RUNNING;
    } else if (count == 1 && lua_type(L, -1) <= LUA_TBOOLEAN) {
        return lua_toboolean(L, -1) ? SCRIPT_TRUE : SCRIPT_FALSE;
    }
    count = count < 2 ? count : 2;
    lua_settop(L, RUNNER_TOP + count);
    lua_pushcfunction(L, read_results);
    lua_pushlightuserdata(L, w);
    lua_rotate(L, RUNNER_TOP + 1, 2);
    return lua_pcall(L, count + 1, 1, 0) == LUA_OK ? (script_status)lua_tointeger(L, -1)
                                                   : SCRIPT_ERROR;
}

script_status script_call_function(world *w, const script_call *call)
{
    lua_State *L = handle_of(w)->runner;
    script_entry before = script_enter(w, call, w->instructions);
    script_status status = SCRIPT_ERROR;
    int count = 1;
    if (lua_pcall(L, push_quickly(L, w, call), LUA_MULTRET, AT_HANDLER) == LUA_OK)
        status = take_results(L, w, call, count = lua_gettop(L) - RUNNER_TOP);
    script_leave(w, before);
    if (UNLIKELY(status == SCRIPT_ERROR))
        script_failed(w, L, before);
    if (count)
        lua_settop(L, RUNNER_TOP);
    return status;
}

static bool fail_with(world *w, int status, wits_status otherwise, const char *message)
{
    const char *tab = strrchr(message, '\t'); /* Lua's `require` puts the cause after one */
    bool no_memory =
        status == LUA_ERRMEM || strcmp(tab ? tab + 1 : message, "not enough memory") == 0;
    return fault_set(&w->fault, no_memory ? WITS_ERROR_MEMORY : otherwise, "%s", message);
}

bool bind_run(world *w, lua_CFunction body, void *data)
{
    if (w->call)
        return fault_set(&w->fault, WITS_ERROR_STATE, "the world is already running a script");
    lua_State *L = handle_of(w)->runner;
    script_call nobody = {0};
    script_entry before = script_enter(w, &nobody, w->instructions);
    lua_pushcfunction(L, body);
    lua_pushlightuserdata(L, data);
    int status = lua_pcall(L, 1, 0, AT_HANDLER);
    script_leave(w, before);
    if (status == LUA_OK)
        return true;
    script_failed(w, L, before);
    return w->problem.cut ? fault_no_memory(&w->fault)
                          : fail_with(w, status, WITS_ERROR_LOAD, text_string(&w->problem));
}

bool bind_protect(world *w, lua_CFunction body, void *data)
{
    lua_State *L = handle_of(w)->aide;
    if (!lua_checkstack(L, 2))
        return fault_no_memory(&w->fault);
    lua_pushcfunction(L, body);
    lua_pushlightuserdata(L, data);
    int status = lua_pcall(L, 1, 0, 0);
    if (status == LUA_OK)
        return true;
    fail_with(w, status, WITS_ERROR_LOAD,
              lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an error with no text");
    lua_pop(L, 1);
    return false;
}
