/* self:step, and what a save holds of a coroutine. No field says which step a thread is in: that is
 * read off its stack, so an error that leaves a step has nothing to undo. */
#include "base/hash.h"
#include "bind/coroutines.h"
#include "core/act.h"
#include "core/archive.h"

#include <limits.h>

/* ---- Steps ---- */

/* The stack of agent_step. */
enum { NAME = 2, BODY, JOURNAL, STEP_TOP = JOURNAL };

int push_open_step(lua_State *L, lua_State *thread, int level)
{
    lua_Debug at;
    if (!lua_checkstack(thread, 2))
        raise_no_memory(L);
    while (lua_getstack(thread, level++, &at)) {
        lua_getinfo(thread, "f", &at);
        bool is_step = lua_tocfunction(thread, -1) == agent_step;
        lua_pop(thread, 1);
        if (is_step && lua_getlocal(thread, &at, NAME)) {
            lua_xmove(thread, L, 1);
            return LUA_TSTRING;
        }
    }
    lua_pushnil(L);
    return LUA_TNIL;
}

static void push_section(lua_State *L, int section)
{
    if (lua_rawgeti(L, JOURNAL, section) == LUA_TTABLE)
        return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawseti(L, JOURNAL, section);
}

/* Replaces the name on top with the record of that step; false unless it has finished. */
static bool find_record(lua_State *L)
{
    bool any = lua_rawgeti(L, JOURNAL, JOURNAL_DONE) == LUA_TTABLE;
    lua_insert(L, -2);
    bool found = any && lua_rawget(L, -2) == LUA_TTABLE;
    lua_remove(L, -2);
    return found;
}

/* A step that gives back its saved results has used the names of those that ran inside it. */
static void use_name(lua_State *L, bool finished)
{
    enum { USED = STEP_TOP + 2 };
    push_section(L, JOURNAL_USED);
    lua_pushvalue(L, NAME);
    for (int depth = 0; depth < NESTING_LIMIT; depth++) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, USED) != LUA_TNIL && (!depth || lua_toboolean(L, -1)))
            raise_error(L,
                        "the step \"%s\" is used twice in one run of the act; give each its own "
                        "name, in a loop such as \"%s \" .. i",
                        lua_tostring(L, NAME), lua_tostring(L, NAME));
        lua_pop(L, 1);
        if (!find_record(L) || lua_getfield(L, -1, "within") != LUA_TSTRING)
            break;
        lua_remove(L, -2);
    }
    lua_pushvalue(L, NAME);
    lua_pushboolean(L, finished);
    lua_rawset(L, USED);
    lua_settop(L, USED - 1);
}

static int give_back(lua_State *L)
{
    int record = lua_gettop(L);
    lua_getfield(L, record, "n");
    lua_Integer count = lua_tointeger(L, -1);
    if (count < 0 || count > INT_MAX || !lua_checkstack(L, (int)count))
        raise_error(L, "the step \"%s\" has too many results", lua_tostring(L, NAME));
    for (lua_Integer i = 1; i <= count; i++)
        lua_rawgeti(L, record, i);
    return (int)count;
}

static int finish_step(lua_State *L, int status, lua_KContext context)
{
    int count = lua_gettop(L) - STEP_TOP;
    need_stack(L, 6);
    push_section(L, JOURNAL_DONE);
    lua_pushvalue(L, NAME);
    lua_createtable(L, count, 2);
    for (int i = 1; i <= count; i++) {
        lua_pushvalue(L, STEP_TOP + i);
        lua_rawseti(L, -2, i);
    }
    set_integer(L, "n", count);
    push_open_step(L, L, 1);
    lua_setfield(L, -2, "within");
    lua_rawset(L, -3);
    lua_pop(L, 1);
    return count;
}

int agent_step(lua_State *L)
{
    const script_call *call = check_own_thread(L, "step");
    check_string(L, NAME, "the step's name");
    if (!lua_isfunction(L, BODY))
        raise_wrong_type(L, BODY, "the step", "a function");
    if (lua_gettop(L) > BODY)
        raise_error(L, "self:step takes a name and a function, which is given no arguments");
    push_anchored(L, call->frame->world, &call->coroutine->journal);
    lua_pushvalue(L, NAME);
    bool finished = find_record(L);
    use_name(L, finished);
    if (finished)
        return give_back(L);
    lua_copy(L, BODY, -1);
    lua_callk(L, 0, LUA_MULTRET, 0, finish_step);
    return finish_step(L, LUA_OK, 0);
}

/* ---- Hashing and saving ---- */

typedef struct {
    world *world;
    coroutine *run;
    script_ref done;
    symbol *step, *where;
} bookmark_job;

static int find_done(lua_State *L)
{
    bookmark_job *job = lua_touserdata(L, 1);
    push_anchored(L, job->world, &job->run->journal);
    if (lua_rawgeti(L, -1, JOURNAL_DONE) == LUA_TTABLE)
        job->done = bind_ref(L, job->world, -1);
    lua_pop(L, 1);
    return 0;
}

uint64_t hash_steps(world *w, coroutine *run, uint64_t hash)
{
    bookmark_job job = {w, run};
    bind_protect(w, find_done, &job);
    hash = job.done ? hash_word(hash, hash_table(w, job.done)) : hash;
    ref_drop(w, job.done);
    return hash;
}

/* Lines go into a save only for those who watch rewinds. */
static int take_bookmark(lua_State *L)
{
    bookmark_job *job = lua_touserdata(L, 1);
    lua_State *thread = job->run->thread;
    if (job->run->journal)
        find_done(L);
    if (thread) {
        push_open_step(L, thread, 0);
        if (handle_of(job->world)->rewinds)
            push_where_in(L, thread);
        else
            lua_pushnil(L);
    } else if (job->run->journal) {
        lua_rawgeti(L, -1, JOURNAL_STEP);
        lua_rawgeti(L, -2, JOURNAL_WHERE);
    } else {
        return 0;
    }
    job->step = lua_isnil(L, -2) ? NULL : make_symbol(L, job->world, -2);
    job->where = lua_isnil(L, -1) ? NULL : make_symbol(L, job->world, -1);
    return 0;
}

static int put_bookmark(lua_State *L)
{
    bookmark_job *job = lua_touserdata(L, 1);
    push_anchored(L, job->world, &job->run->journal);
    if (job->done) {
        bind_push_ref(L, job->world, job->done);
        lua_rawseti(L, -2, JOURNAL_DONE);
    }
    push_symbol(L, job->step);
    lua_rawseti(L, -2, JOURNAL_STEP);
    push_symbol(L, job->where);
    lua_rawseti(L, -2, JOURNAL_WHERE);
    return 0;
}

void keep_steps(archive *a, coroutine *run)
{
    world *w = a->world;
    bookmark_job job = {w, run};
    if (!a->loading && !bind_protect(w, take_bookmark, &job))
        archive_take_fault(a);
    archive_table(a, &job.done);
    archive_symbol(a, &job.step);
    archive_symbol(a, &job.where);
    if (a->loading && !a->failed && !bind_protect(w, put_bookmark, &job))
        archive_take_fault(a);
    ref_drop(w, job.done);
    symbol_drop(job.step);
    symbol_drop(job.where);
}

/* ---- Rewinds, and watching them ---- */

/* What a re-run could change, as far as the engine can see. */
static uint64_t effects_so_far(world *w)
{
    uint64_t hash;
    world_hash(w, &hash);
    return hash_word(hash_word(hash, w->host.emitted.count), w->requests.count);
}

void rewind_begins(world *w, const script_call *call, wait_cause saved)
{
    world_handle *handle = handle_of(w);
    handle->saved_wait = saved;
    call->coroutine->waiting = WAIT_TICK;
    if (handle->rewinds)
        handle->before_rewind = effects_so_far(w);
}

static void push_wait(lua_State *L, wait_cause cause, int step, int where)
{
    static const char *const methods[] = {"yield", "wait", "receive", "await", "run"};
    lua_createtable(L, 0, 3);
    set_string(L, "method", methods[cause]);
    lua_pushvalue(L, step);
    lua_setfield(L, -2, "step");
    lua_pushvalue(L, where);
    lua_setfield(L, -2, "where");
}

/* The journal, the saved step and the step that has been reached are on top. */
static void log_rewind(lua_State *L, const script_call *call, wait_cause reached, bool matched)
{
    world *w = call->frame->world;
    const world_handle *handle = handle_of(w);
    int journal = lua_gettop(L) - 2;
    bool effects = effects_so_far(w) != handle->before_rewind;
    lua_rawgeti(L, journal, JOURNAL_WHERE);
    push_where(L);
    bool moved = !lua_isnil(L, -2) && !lua_rawequal(L, -1, -2);
    bind_push_ref(L, w, handle->rewinds);
    lua_newtable(L);
    set_act_fields(L, call->node, call->frame);
    bind_push_agent(L, call->self);
    lua_setfield(L, -2, "agent");
    push_wait(L, handle->saved_wait, journal + 1, journal + 3);
    lua_setfield(L, -2, "saved");
    if (reached != WAIT_NONE) {
        push_wait(L, reached, journal + 2, journal + 4);
        lua_setfield(L, -2, "reached");
    }
    set_flag(L, "effects", effects);
    set_flag(L, "strayed", moved || !matched);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

bool rewind_arrives(lua_State *L, const script_call *call, wait_cause reached)
{
    world *w = call->frame->world;
    int top = lua_gettop(L);
    need_stack(L, 12);
    bind_push_ref(L, w, call->coroutine->journal);
    lua_rawgeti(L, -1, JOURNAL_STEP);
    push_open_step(L, L, 0);
    bool matched = reached == handle_of(w)->saved_wait && lua_rawequal(L, -1, -2);
    if (handle_of(w)->rewinds)
        log_rewind(L, call, reached, matched);
    lua_settop(L, top);
    return matched;
}

int take_rewinds(lua_State *L)
{
    world *w = self_world(L);
    script_ref *list = &handle_of(w)->rewinds, fresh = 0;
    push_anchored(L, w, list);
    push_anchored(L, w, &fresh);
    lua_pop(L, 1);
    ref_drop(w, *list);
    *list = fresh;
    return 1;
}
