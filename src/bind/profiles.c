/* Scripts in a profile. While a world has one, its script_ops are those of this file, which put a
 * span around each of the usual ones; and its threads' hooks tell of the functions that they call.
 */
#include "bind/profiles.h"

#include "acts/coroutine.h"
#include "base/hash.h"
#include "core/chores.h"
#include "core/formula.h"

enum { RESUMED_LEVEL_LIMIT = 32 };

/* ---- Naming what the engine calls ---- */

static const char *parameter_with(const node *n, script_constant function)
{
    for (size_t i = 0; i < n->kind->param_count; i++) {
        const act_param *each = &n->kind->params[i];
        const void *held = (const char *)n->def + each->offset;
        if ((each->type == PARAM_CONSTANT && *(const script_constant *)held == function) ||
            (each->type == PARAM_FORMULA && ((const formula *)held)->function == function))
            return each->name;
    }
    return NULL;
}

static bool name_in_brain(const brain *mind, script_constant function, text *name)
{
    for (const chore *each = mind->chores; each; each = each->next)
        if (each->sense == function)
            text_format(name, "sensor %s", each->name->bytes);
    for (const key *each = mind->keys->first; each; each = each->next)
        if (each->watcher == function)
            text_format(name, "watch %s", each->name->bytes);
    for (uint32_t i = 0; i < mind->handlers.capacity; i++) {
        const map_entry *each = &mind->handlers.entries[i];
        if (each->key && *(const script_constant *)each->item == function)
            text_format(name, "on %s", ((const symbol *)(uintptr_t)each->key)->bytes);
    }
    return name->length;
}

/* As in "attack.body", "chase.enter" or "on noise". An unnamed part goes by its parent. */
static void name_call(const script_call *call, text *name)
{
    const node *n = call->node, *named = n;
    if (!n) {
        if (!name_in_brain(call->self.block->brain, call->function, name))
            text_add(name, "function");
        return;
    }
    while (!named->name && named->traits & ACT_PART)
        named = named->parent;
    const char *role = parameter_with(n, call->function);
    text_format(name, "%s.%s", node_label(named), role ? role : "function");
}

/* ---- Parts. A function is known by where it is written. ---- */

static uint64_t hash_of_function(const lua_Debug *about)
{
    uint64_t lines = (uint64_t)about->linedefined << 32 | (uint32_t)about->lastlinedefined;
    return hash_string(lines, about->short_src);
}

static profile_part *add_function(profile *p, uint64_t hash, const lua_Debug *about,
                                  const char *name)
{
    char bytes[LUA_IDSIZE + 16];
    text where = text_in(bytes, sizeof bytes);
    if (about->linedefined > 0)
        text_format(&where, "%s:%d", about->short_src, about->linedefined);
    return profile_add_part(p, hash,
                            (part_label){PART_FUNCTION, name, where.length ? bytes : NULL});
}

/* It has the name by which it was first called. */
static profile_part *part_of_function(profile *p, lua_State *L, lua_Debug *at)
{
    lua_getinfo(L, "S", at);
    uint64_t hash = hash_of_function(at);
    profile_part *found = profile_find_part(p, hash);
    if (found)
        return found;
    lua_getinfo(L, "n", at);
    return add_function(p, hash, at, at->name && *at->name != '?' ? at->name : "function");
}

/* A function that serves in two roles is two parts. */
static profile_part *part_of_call(world *w, const script_call *call, const void **function)
{
    lua_State *shelf = handle_of(w)->shelf;
    lua_Debug about = {0};
    lua_rawgeti(shelf, AT_CONSTANTS, call->function);
    *function = lua_topointer(shelf, -1);
    if (lua_isfunction(shelf, -1))
        lua_getinfo(shelf, ">S", &about);
    else
        lua_pop(shelf, 1);
    char bytes[160];
    text name = text_in(bytes, sizeof bytes);
    name_call(call, &name);
    uint64_t hash = hash_bytes(hash_of_function(&about), bytes, name.length);
    profile_part *found = profile_find_part(w->profile, hash);
    return found ? found : add_function(w->profile, hash, &about, bytes);
}

/* ---- The calls that are under way.
 *
 * The first stands for the engine's call, and has no thread. Its function has a span already, and
 * is forgotten once that is met. A C function has no span, but its return tells of the errors that
 * it has caught and the coroutines that have yielded to it. ---- */

static const void *function_at(lua_State *L, lua_Debug *at, bool *is_lua)
{
    lua_getinfo(L, "f", at);
    const void *function = lua_topointer(L, -1);
    *is_lua = !lua_iscfunction(L, -1);
    lua_pop(L, 1);
    return function;
}

static void enter_function(profile *p, lua_State *L, lua_Debug *at, uint32_t calls, bool tail)
{
    bool is_lua;
    profiled_call call = {L, function_at(L, at, &is_lua), p->open.count, tail};
    if (!array_push(&p->mem, &p->calls, call) || !is_lua)
        return;
    if (call.function == p->calls.items[0].function) {
        p->calls.items[0].function = NULL;
        return;
    }
    bool was_running = profile_pause(p);
    profile_part *part = part_of_function(p, L, at);
    profile_go_on(p, was_running);
    profile_enter(p, part, calls, 0);
}

/* A function that has made a tail call returns with the function that it called. */
static void leave_function(profile *p, lua_State *L, lua_Debug *at)
{
    bool is_lua;
    const void *function = function_at(L, at, &is_lua);
    const profiled_call *calls = p->calls.items;
    uint32_t place = p->calls.count - 1;
    while (place && (calls[place].function != function || calls[place].thread != L))
        place--;
    if (!place)
        return;
    place -= calls[place].tail;
    profile_leave(p, calls[place].depth);
    p->calls.count = place;
}

void profile_hook(world *w, lua_State *L, lua_Debug *at)
{
    profile *p = w->profile;
    if (!p || !p->calls.count)
        return;
    const profiled_call *last = &p->calls.items[p->calls.count - 1];
    bool tail = at->event == LUA_HOOKTAILCALL && last->thread == L;
    if (tail && last->tail) { /* the chain may never end, so only its first and its last stay */
        profile_leave(p, last->depth);
        p->calls.count--;
    }
    if (at->event == LUA_HOOKRET)
        leave_function(p, L, at);
    else
        enter_function(p, L, at, 1, tail);
}

/* The functions in which a thread has waited go on, which is no new call of them. */
static void enter_waiting_functions(profile *p, lua_State *thread)
{
    lua_Debug at;
    int levels = 0;
    if (!p->calls.count || !(lua_gethookmask(thread) & LUA_MASKRET) || !lua_checkstack(thread, 1))
        return;
    while (levels < RESUMED_LEVEL_LIMIT && lua_getstack(thread, levels, &at))
        levels++;
    while (levels-- > 0 && lua_getstack(thread, levels, &at))
        enter_function(p, thread, &at, 0, false);
}

/* ---- Spans around scripts ---- */

static void begin_calls(profile *p, const void *function)
{
    p->calls.count = 0;
    if (p->running && array_reserve(&p->mem, &p->calls, 1))
        p->calls.items[p->calls.count++] = (profiled_call){NULL, function};
}

static uint32_t enter_call(world *w, const script_call *call)
{
    profile *p = w->profile;
    const void *function = NULL;
    bool was_running = profile_pause(p);
    profile_part *part = was_running ? part_of_call(w, call, &function) : NULL;
    profile_go_on(p, was_running);
    begin_calls(p, function);
    return profile_enter(p, part, 1, agent_id(seat_agent(call->self)));
}

/* For a script whose function only the hook will tell. */
static uint32_t enter_script(world *w, const char *name)
{
    if (!w->call)
        begin_calls(w->profile, NULL);
    return profile_enter_named(w->profile, (part_label){PART_FUNCTION, name});
}

static void leave_script(world *w, uint32_t depth)
{
    if (!w->call)
        w->profile->calls.count = 0;
    profile_leave(w->profile, depth);
}

static script_status call_function(world *w, const script_call *call)
{
    uint32_t depth = enter_call(w, call);
    script_status status = script_call_function(w, call);
    leave_script(w, depth);
    return status;
}

static script_status resume(world *w, const script_call *call)
{
    uint32_t depth = enter_call(w, call);
    if (call->coroutine->thread)
        enter_waiting_functions(w->profile, call->coroutine->thread);
    script_status status = script_resume(w, call);
    leave_script(w, depth);
    return status;
}

static outcome tick_coroutine(frame *f, const node *n, lanes bit)
{
    value said = value_nil();
    script_call call;
    coroutine_call(&call, f, n, bit, &said);
    return coroutine_carry_on(&call, resume(f->world, &call));
}

static script_status clean_up(world *w, const script_call *call)
{
    if (!call->coroutine->journal || call->coroutine->thread)
        return script_clean_up(w, call);
    uint32_t depth = enter_script(w, "clean-up");
    script_status status = script_clean_up(w, call);
    leave_script(w, depth);
    return status;
}

static program *choose(world *w, const script_call *call, script_ref *keep)
{
    uint32_t depth = enter_call(w, call);
    program *chosen = compile_chosen(w, call, keep);
    leave_script(w, depth);
    return chosen;
}

static bool test(world *w, script_ref function, value_list args, bool *truth)
{
    uint32_t depth = enter_script(w, "line of sight");
    bool done = test_function(w, function, args, truth);
    leave_script(w, depth);
    return done;
}

static bool navigate(world *w, script_ref function, value_list args, value *answer)
{
    uint32_t depth = enter_script(w, "navigation");
    bool done = lua_scripts.navigate(w, function, args, answer);
    leave_script(w, depth);
    return done;
}

static bool job_ended(world *w, script_constant function, job_arguments *job)
{
    uint32_t depth = enter_script(w, "on_end");
    bool done = lua_scripts.job_ended(w, function, job);
    leave_script(w, depth);
    return done;
}

/* Setting a hook starts its count again, which would move the instruction at which a runaway is
 * stopped. So a thread that may have run under a budget changes its hook when its count is next up.
 */
void profile_scripts(world *w, bool on)
{
    world_handle *handle = handle_of(w);
    script_ops *ops = &handle->profiled_ops;
    *ops = lua_scripts;
    ops->call = call_function;
    ops->resume = resume;
    ops->tick_coroutine = tick_coroutine;
    ops->clean_up = clean_up;
    ops->choose = choose;
    ops->test = test;
    ops->navigate = navigate;
    ops->job_ended = job_ended;
    w->script = on ? ops : &lua_scripts;
    handle->call_hooks = on ? LUA_MASKCALL | LUA_MASKRET : 0;
    if (handle->hook_step && handle->limit)
        return;
    script_watch(handle, handle->runner);
    for (uint32_t i = 0; i < handle->spare_count; i++)
        script_watch(handle, handle->spares[i].thread);
}
