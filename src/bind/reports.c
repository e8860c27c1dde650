/* What a world reports, as Lua sees it: errors, the trace and coverage. */
#include "bind/handles.h"
#include "core/act.h"

/* Each level costs C stack that Lua does not count. */
enum { WORLD_DEPTH_LIMIT = 8 };

void push_past_agent(lua_State *L, world *w, wits_agent agent, script_ref handle)
{
    if (handle)
        bind_push_ref(L, w, handle);
    else
        push_value(L, w, &(value){WITS_AGENT, {.agent = agent}});
}

static void set_symbol(lua_State *L, const char *field, const symbol *of)
{
    push_symbol(L, of && of->length ? of : NULL);
    lua_setfield(L, -2, field);
}

static void push_error(lua_State *L, world *w, const error_report *of)
{
    lua_createtable(L, 0, 5);
    set_string(L, "message", report_message(of));
    set_symbol(L, "cause", of->cause);
    set_symbol(L, "path", of->path);
    set_symbol(L, "traceback", of->traceback);
    push_past_agent(L, w, of->head.agent, of->head.handle);
    lua_setfield(L, -2, "agent");
}

/* The report stays in the handle until the next, so that an error on the way leaks nothing. */
static bool take_report(world *w)
{
    report_drop(w, &handle_of(w)->reporting);
    return report_take(w, &handle_of(w)->reporting);
}

void before_scripts(lua_State *L, world *w)
{
    const world *outer = w->shared->current;
    if (w->busy)
        return;
    handle_of(w)->depth = outer && outer != w ? handle_of(outer)->depth + 1 : 0;
    if (handle_of(w)->depth > WORLD_DEPTH_LIMIT)
        raise_error(L, "worlds run inside each other more than %d deep", WORLD_DEPTH_LIMIT);
}

/* What the handler's own calls add is told after it has returned, so that it never nests. */
static void tell_on_error(lua_State *L, world *w)
{
    world_handle *handle = handle_of(w);
    while (!handle->telling && handle->world && take_report(w)) {
        bind_push_ref(L, w, handle->on_error);
        push_error(L, w, &handle->reporting);
        handle->telling = true;
        int status = lua_pcall(L, 1, 0, 0);
        handle->telling = false;
        if (status != LUA_OK)
            lua_error(L);
    }
}

void after_scripts(lua_State *L, world *w)
{
    world_handle *handle = handle_of(w);
    if (w->busy || (handle->take_reports && handle->take_reports(w)))
        return;
    if (handle->on_error)
        tell_on_error(L, w);
    if (handle->on_error || !take_report(w))
        return;
    lua_pushstring(L, report_message(&handle->reporting));
    int more = 0;
    while (take_report(w))
        more++;
    if (more) {
        lua_pushfstring(L, "\nand %d more; a world's on_error is told of each", more);
        lua_concat(L, 2);
    }
    lua_error(L);
}

int call_undisturbed(lua_State *L, world *w, lua_CFunction method)
{
    lua_pushcfunction(L, method);
    lua_insert(L, 1);
    bool outermost = world_enter(w);
    int status = lua_pcall(L, lua_gettop(L) - 1, 1, 0);
    world_leave(w, outermost);
    return status == LUA_OK ? 1 : lua_error(L);
}

void set_act_fields(lua_State *L, const node *n, const frame *f)
{
    set_string(L, "kind", n->kind->name);
    push_symbol(L, n->name);
    lua_setfield(L, -2, "name");
    set_string(L, "where", n->where);
    char path[4096];
    text out = text_in(path, sizeof path);
    act_path(f, n, &out);
    set_string(L, "path", path);
}

int world_trace(lua_State *L)
{
    world *w = self_world(L);
    if (!w->reports.tracing)
        raise_error(L, "this world keeps no trace; make it with wits.world { trace = true }");
    if (w->busy)
        raise_error(L, "the trace can be taken only between ticks");
    lua_createtable(L, (int)w->reports.trace.count, 0);
    for (uint32_t i = 0; i < w->reports.trace.count; i++) {
        trace_entry each = w->reports.trace.items[i];
        lua_createtable(L, 0, 8);
        set_act_fields(L, each.act, NULL);
        if (each.path)
            set_symbol(L, "path", each.path);
        set_string(L, "step", trace_word(each.step));
        push_past_agent(L, w, each.head.agent, each.head.handle);
        lua_setfield(L, -2, "agent");
        set_integer(L, "tick", (lua_Integer)each.tick);
        lua_pushnumber(L, each.time);
        lua_setfield(L, -2, "time");
        lua_rawseti(L, -2, i + 1);
    }
    trace_clear(w);
    return 1;
}

/* Adds to the list at index 1. */
static void list_tallies(lua_State *L, const node *n)
{
    lua_createtable(L, 0, 7);
    set_act_fields(L, n, NULL);
    set_symbol(L, "brain", n->program->brain->name);
    set_integer(L, "starts", (lua_Integer)n->tally->starts);
    set_integer(L, "failures", (lua_Integer)n->tally->failures);
    lua_rawseti(L, 1, (lua_Integer)lua_rawlen(L, 1) + 1);
    for (uint32_t i = 0; i < n->child_count; i++)
        list_tallies(L, &n->children[i]);
}

int list_coverage(lua_State *L)
{
    lua_settop(L, 0);
    lua_newtable(L);
    push_shared(L, SHARED_COVERED);
    for (lua_Integer i = 1; lua_istable(L, 2) && lua_rawgeti(L, 2, i) != LUA_TNIL; i++) {
        const program *covered = ((program_handle *)lua_touserdata(L, -1))->program;
        if (covered && covered->root)
            list_tallies(L, covered->root);
        lua_pop(L, 1);
    }
    lua_settop(L, 1);
    return 1;
}
