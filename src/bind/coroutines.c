/* The threads of coroutine acts, and the methods that wait. */
#include "bind/coroutines.h"

#include "acts/coroutine.h"

#include <math.h>

/* ---- Threads ---- */

typedef struct {
    world *world;
    spare_thread made;
} thread_job;

static int make_thread(lua_State *L)
{
    thread_job *job = lua_touserdata(L, 1);
    lua_State *thread = lua_newthread(L);
    script_watch(handle_of(job->world), thread);
    job->made = (spare_thread){thread, bind_ref(L, job->world, -1)};
    return 0;
}

static bool take_thread(world *w, coroutine *run)
{
    world_handle *handle = handle_of(w);
    thread_job job = {w};
    if (handle->spare_count)
        job.made = handle->spares[--handle->spare_count];
    else if (!bind_protect(w, make_thread, &job))
        return false;
    run->thread = job.made.thread;
    run->thread_ref = job.made.ref;
    return true;
}

/* A script can get hold of its thread, and have it running while its act is ended. */
static bool is_active(lua_State *thread)
{
    lua_Debug top;
    return lua_status(thread) == LUA_OK && lua_getstack(thread, 0, &top);
}

static void give_thread_back(world *w, coroutine *run)
{
    world_handle *handle = handle_of(w);
    if (handle->spare_count < SPARE_THREAD_LIMIT && !is_active(run->thread)) {
        lua_settop(run->thread, 0);
        handle->spares[handle->spare_count++] = (spare_thread){run->thread, run->thread_ref};
    } else {
        ref_drop(w, run->thread_ref);
    }
    run->thread = NULL;
    run->thread_ref = 0;
}

/* The call that is resuming `L`, if the engine is. */
static const script_call *call_on(const world *w, lua_State *L)
{
    const script_call *call = w ? w->call : NULL;
    return call && call->coroutine && call->coroutine->thread == L && !call->reason ? call : NULL;
}

/* The stack of `body`: the world's handle, the message handler, then the results or the error. */
enum { BODY_TOP = 2 };

static int finish_body(lua_State *L, int status, lua_KContext context);

/* An error's traceback is on top. */
static int finish_in_turn(lua_State *L, int resumed, lua_KContext status)
{
    world_handle *handle = lua_touserdata(L, 1);
    if (call_on(handle->world, L) && (handle->traced = !lua_isnil(L, -1))) {
        text_clear(&handle->world->traceback);
        text_add(&handle->world->traceback, lua_tostring(L, -1));
    }
    lua_pop(L, 1);
    return finish_body(L, (int)status, 0);
}

static NEVER_INLINE int end_in_rewind(lua_State *L, const script_call *call, int status,
                                      bool failed)
{
    world_handle *handle = lua_touserdata(L, 1);
    bool traced = failed && handle->traced;
    handle->traced = false;
    handle->refills = 0;
    rewind_arrives(L, call, WAIT_NONE);
    lua_pushstring(L, traced ? text_string(&handle->world->traceback) : NULL);
    return lua_yieldk(L, 0, status, finish_in_turn);
}

static int finish_body(lua_State *L, int status, lua_KContext context)
{
    world_handle *handle = lua_touserdata(L, 1);
    const script_call *call = call_on(handle->world, L);
    bool failed = status != LUA_OK && status != LUA_YIELD;
    if (!call)
        return failed ? lua_error(L) : 0;
    if (UNLIKELY(call->wish == WANT_REWIND))
        return end_in_rewind(L, call, status, failed);
    handle->ending = failed ? SCRIPT_ERROR : read_outcome(L, handle->world, BODY_TOP, call);
    if (handle->ending == SCRIPT_RUNNING) {
        handle->ending = SCRIPT_ERROR;
        lua_pushfstring(L,
                        "%s: an act cannot return wits.RUNNING; loop with self:yield(), or use "
                        "wits.action",
                        call->node->where);
    }
    return handle->ending == SCRIPT_ERROR;
}

/* An error from the count hook would leave hooks off in a thread that it killed, so it is caught.
 */
static int body(lua_State *L)
{
    world *w = ((world_handle *)lua_touserdata(L, 1))->world;
    lua_pushcfunction(L, handle_error);
    int count = push_call(L, w, w->call);
    return finish_body(L, lua_pcallk(L, count, LUA_MULTRET, BODY_TOP, 0, finish_body), 0);
}

static NEVER_INLINE script_status cannot_resume(world *w, const script_call *call, const char *why)
{
    text_clear(&w->problem);
    text_clear(&w->traceback);
    text_format(&w->problem, "%s: %s", call->node->where, why);
    return SCRIPT_ERROR;
}

/* A rewind that runs out of memory leaves its thread dead until the act's turn. */
static NEVER_INLINE const char *why_dead(lua_State *thread)
{
    return lua_status(thread) == LUA_ERRMEM
               ? "not enough memory"
               : "a script has resumed or closed this act's coroutine itself";
}

static NEVER_INLINE bool begin(world *w, const script_call *call)
{
    script_entry before = script_enter(w, call, call->began);
    bool taken = take_thread(w, call->coroutine);
    script_leave(w, before);
    if (taken) {
        lua_pushcfunction(call->coroutine->thread, body);
        bind_push_world(call->coroutine->thread, w);
    }
    return taken;
}

static ALWAYS_INLINE script_status resume(world *w, const script_call *call)
{
    coroutine *run = call->coroutine;
    int given = !run->thread, results = 0;
    if (given && !begin(w, call))
        return cannot_resume(w, call, w->fault.message);
    lua_State *thread = run->thread;
    if (UNLIKELY(!given && lua_status(thread) != LUA_YIELD))
        return cannot_resume(w, call, why_dead(thread));
    run->waiting = WAIT_TICK;
    script_entry before = script_enter(w, call, call->began);
    int status = lua_resume(thread, NULL, given, &results);
    script_leave(w, before);
    if (status != LUA_YIELD)
        return status != LUA_OK || handle_of(w)->ending == SCRIPT_ERROR
                   ? script_failed(w, thread, before)
                   : handle_of(w)->ending;
    if (UNLIKELY(results))
        lua_pop(thread, results);
    return SCRIPT_RUNNING;
}

script_status script_resume(world *w, const script_call *call)
{
    return resume(w, call);
}

script_status script_rewind(world *w, const script_call *call)
{
    rewind_begins(w, call, call->coroutine->waiting);
    return script_resume(w, call);
}

outcome script_tick_coroutine(frame *f, const node *n, lanes bit)
{
    value said;
    said.type = WITS_NIL;
    script_call call;
    coroutine_call(&call, f, n, bit, &said);
    script_status status = resume(f->world, &call);
    if (status != SCRIPT_RUNNING || call.coroutine->waiting != WAIT_TICK)
        return coroutine_carry_on(&call, status);
    act_stay_awake(f, bit);
    return (outcome){0};
}

static script_status close_thread(world *w, const script_call *call)
{
    lua_State *thread = call->coroutine->thread;
    script_status status = SCRIPT_TRUE;
    int state = lua_status(thread);
    if (state != LUA_OK) {
        script_entry before = script_enter(w, call, w->instructions);
        bool failed = compat_close_thread(thread, NULL) != LUA_OK;
        script_leave(w, before);
        /* A thread that died gives its old error again. */
        if (failed && state == LUA_YIELD)
            status = script_failed(w, thread, before);
    }
    give_thread_back(w, call->coroutine);
    return status;
}

script_status script_clean_up(world *w, const script_call *call)
{
    const coroutine *run = call->coroutine;
    if (run->thread)
        return close_thread(w, call);
    if (!run->journal)
        return SCRIPT_FALSE;
    lua_State *L = handle_of(w)->runner;
    lua_rawgeti(L, AT_ANCHORS, run->journal);
    lua_Integer last = (lua_Integer)lua_rawlen(L, -1);
    if (!last) {
        lua_pop(L, 1);
        return SCRIPT_FALSE;
    }
    lua_rawgeti(L, -1, last);
    lua_pushnil(L);
    lua_rawseti(L, -3, last);
    lua_remove(L, -2);
    lua_pushvalue(L, AT_REASONS + (int)*call->reason);
    script_entry before = script_enter(w, call, w->instructions);
    int status = lua_pcall(L, 1, 0, AT_HANDLER);
    script_leave(w, before);
    return status == LUA_OK ? SCRIPT_TRUE : script_failed(w, L, before);
}

/* ---- Methods ---- */

/* The call of the coroutine act that this agent is running. */
static const script_call *own_call(lua_State *L, seat self, const char *method)
{
    const script_call *call = self.block->world->call;
    if (!call || !call->coroutine)
        raise_error(L, "self:%s works only inside a coroutine act, made with wits.act", method);
    if (!seat_equal(call->self, self))
        raise_error(L, "an act can call %s only on its own agent, self", method);
    if (call->reason)
        raise_error(L, "self:%s cannot be used in clean-up, as the act has ended", method);
    return call;
}

static ALWAYS_INLINE const script_call *waiting_call(lua_State *L, const char *method)
{
    const agent_handle *handle = TO_HANDLE(L, 1, TAG_AGENT, agent_handle);
    seat self = handle && handle->home ? (seat){handle->home, handle->lane} : self_agent(L);
    const script_call *call = call_on(self.block->world, L);
    if (call && seat_equal(call->self, self) && lua_isyieldable(L))
        return call;
    if (own_call(L, self, method)->coroutine->thread != L)
        raise_error(L, "self:%s cannot wait inside a coroutine of the script's own; use self:run",
                    method);
    raise_error(L, "self:%s cannot wait here, inside a call from C", method);
}

const script_call *check_own_thread(lua_State *L, const char *method)
{
    const script_call *call = own_call(L, self_agent(L), method);
    if (call->coroutine->thread != L)
        raise_error(L, "self:%s cannot be used inside a coroutine of the script's own", method);
    return call;
}

static int give_answer(lua_State *L, int status, lua_KContext context)
{
    world *w = self_agent(L).block->world;
    const script_call *call = call_on(w, L);
    if (!call)
        raise_error(L, "only the engine may resume an act's coroutine");
    for (uint32_t i = 0; i < call->values.count; i++)
        push_value(L, w, &call->values.items[i]);
    return (int)call->values.count;
}

static int wait_in_turn(lua_State *L, int status, lua_KContext context)
{
    lua_Debug method;
    lua_getstack(L, 0, &method);
    lua_getinfo(L, "f", &method);
    lua_CFunction wait = lua_tocfunction(L, -1);
    lua_pop(L, 1);
    return wait(L);
}

static int wait_for_nested(lua_State *L, const script_call *call, wait_cause cause);

/* A rewind has come to its first wait. An act that is ending has no use for the saved one. */
static NEVER_INLINE int rejoin(lua_State *L, const script_call *call, wait_cause cause)
{
    coroutine *run = call->coroutine;
    if (!rewind_arrives(L, call, cause) ||
        !(act_running(call->frame, call->node) & lane_bit(call->self.lane)))
        return lua_yieldk(L, 0, 0, wait_in_turn);
    if (cause >= WAIT_CONDITION)
        return wait_for_nested(L, call, cause);
    if (cause == WAIT_EVENT) {
        symbol *name = make_symbol(L, call->frame->world, 2);
        symbol_drop(run->event);
        run->event = name;
    }
    run->waiting = cause;
    return lua_yieldk(L, 0, 0, give_answer);
}

static int agent_yield(lua_State *L)
{
    const script_call *call = waiting_call(L, "yield");
    return UNLIKELY(call->wish == WANT_REWIND) ? rejoin(L, call, WAIT_TICK) : lua_yield(L, 0);
}

static int agent_wait(lua_State *L)
{
    const script_call *call = waiting_call(L, "wait");
    double seconds = check_seconds(L, 2, "the seconds to wait");
    if (UNLIKELY(call->wish == WANT_REWIND))
        return rejoin(L, call, WAIT_TIME);
    call->coroutine->until = call->frame->world->now + seconds;
    call->coroutine->waiting = WAIT_TIME;
    return lua_yield(L, 0);
}

static int agent_receive(lua_State *L)
{
    const script_call *call = waiting_call(L, "receive");
    world *w = call->frame->world;
    coroutine *run = call->coroutine;
    check_string(L, 2, "the event's name");
    double seconds = lua_isnoneornil(L, 3) ? INFINITY : check_seconds(L, 3, "the timeout");
    if (UNLIKELY(call->wish == WANT_REWIND))
        return rejoin(L, call, WAIT_EVENT);
    run->until = w->now + seconds;
    run->event = make_symbol(L, w, 2);
    run->waiting = WAIT_EVENT;
    return lua_yieldk(L, 0, 0, give_answer);
}

static int wait_for_nested(lua_State *L, const script_call *call, wait_cause cause)
{
    world *w = call->frame->world;
    program *chosen = push_compiled(L, call->node->scope, 2);
    script_ref keep = bind_ref(L, w, -1);
    bool nested = act_nest(call->frame, call->node, call->self.lane, chosen, keep);
    ref_drop(w, keep);
    if (!nested)
        raise_fault(L, &w->fault);
    call->coroutine->waiting = cause;
    return lua_yieldk(L, 0, 0, give_answer);
}

static int agent_await(lua_State *L)
{
    const script_call *call = waiting_call(L, "await");
    if (lua_type(L, 2) != LUA_TSTRING && !lua_isfunction(L, 2))
        raise_wrong_type(L, 2, "the condition", "an expression in a string, or a function");
    return call->wish == WANT_REWIND ? rejoin(L, call, WAIT_CONDITION)
                                     : wait_for_nested(L, call, WAIT_CONDITION);
}

static int agent_run(lua_State *L)
{
    const script_call *call = waiting_call(L, "run");
    if (!lua_isnoneornil(L, 3) && !is_origin(L, 3))
        raise_error(L, "self:run takes one act; give it its arguments as in self:run(act(1, 2))");
    check_child(L, 2, "what self:run is given");
    return call->wish == WANT_REWIND ? rejoin(L, call, WAIT_ACT)
                                     : wait_for_nested(L, call, WAIT_ACT);
}

static int agent_defer(lua_State *L)
{
    seat self = self_agent(L);
    const script_call *call = own_call(L, self, "defer");
    if (!lua_isfunction(L, 2))
        raise_wrong_type(L, 2, "the clean-up", "a function");
    if (call->coroutine->journal && push_open_step(L, call->coroutine->thread, 0) != LUA_TNIL)
        raise_error(L,
                    "self:defer cannot be used inside the step \"%s\", which a load may skip; "
                    "defer before or after the step",
                    lua_tostring(L, -1));
    push_anchored(L, self.block->world, &call->coroutine->journal);
    lua_pushvalue(L, 2);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    return 0;
}

static int agent_memory(lua_State *L)
{
    seat self = self_agent(L);
    const script_call *call = self.block->world->call;
    if (!call || !call->memory || !seat_equal(call->self, self))
        raise_error(L, "self:memory works only inside the agent's own act or action");
    act_bits_of(call->frame, call->node)->keeping |= lane_bit(self.lane);
    push_anchored(L, self.block->world, call->memory);
    return 1;
}

const luaL_Reg coroutine_methods[] = {
    {"yield", agent_yield},   {"wait", agent_wait}, {"receive", agent_receive},
    {"await", agent_await},   {"run", agent_run},   {"defer", agent_defer},
    {"memory", agent_memory}, {"step", agent_step}, {NULL, NULL},
};
