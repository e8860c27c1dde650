/* agent:inspect(): an agent's keys, acts and reasons, as tables. */
#include "bind/handles.h"
#include "inspect/walk.h"

#include <math.h>

/* The stack of `build`. */
enum { AT_INSPECTION = 2, AT_REASONS_BY_ACT, AT_RUNNING };

typedef struct {
    viewer viewer;
    lua_State *lua;
    seat at;
    explainer reasons;
    const char *source; /* of the condition whose values are being set */
} inspector;

static void append(lua_State *L, int list)
{
    lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1);
}

static void set_value(const inspector *in, const char *name, size_t length, const value *of)
{
    lua_pushlstring(in->lua, name, length);
    push_value(in->lua, in->at.block->world, of);
    lua_rawset(in->lua, -3);
}

static void set_mention(void *user, size_t from, size_t to, const value *held)
{
    const inspector *in = user;
    set_value(in, in->source + from, to - from, held);
}

static void push_reason(inspector *in, const frame *f, uint32_t index)
{
    lua_State *L = in->lua;
    const clause *of = &in->reasons.reasons.items[index];
    lua_createtable(L, 0, 4);
    lua_pushlstring(L, text_string(&in->reasons.words) + of->from,
                    reason_length(&in->reasons, index));
    lua_setfield(L, -2, "text");
    if (of->scored) {
        push_number(L, of->score);
        lua_setfield(L, -2, "score");
    }
    if (of->scored && !isnan(of->input)) {
        push_number(L, of->input);
        lua_setfield(L, -2, "input");
    }
    if (!of->condition)
        return;
    set_flag(L, "result", of->held);
    if (!of->condition->expression)
        return;
    in->source = of->condition->expression->source;
    set_string(L, "source", in->source);
    lua_newtable(L);
    expression_mentions(of->condition->expression, f, in->at.lane, of->as_tested, set_mention, in);
    lua_setfield(L, -2, "values");
}

/* Pushes a table from each act that has reasons to the list of their indices. */
static void push_reasons_by_act(const inspector *in)
{
    lua_State *L = in->lua;
    lua_newtable(L);
    for (uint32_t i = 0; i < in->reasons.reasons.count; i++) {
        const act_bits *act = in->reasons.reasons.items[i].act;
        if (lua_rawgetp(L, -1, act) == LUA_TNIL) {
            lua_pop(L, 1);
            lua_newtable(L);
            lua_pushvalue(L, -1);
            lua_rawsetp(L, -3, act);
        }
        lua_pushinteger(L, i);
        append(L, -2);
        lua_pop(L, 1);
    }
}

static void push_reasons(inspector *in, const frame *f, const act_bits *act)
{
    lua_State *L = in->lua;
    lua_newtable(L);
    int list = lua_gettop(L);
    bool any = lua_rawgetp(L, AT_REASONS_BY_ACT, act) != LUA_TNIL;
    for (lua_Integer i = 1; any && lua_rawgeti(L, list + 1, i) != LUA_TNIL; i++) {
        push_reason(in, f, (uint32_t)lua_tointeger(L, -1));
        append(L, list);
        lua_pop(L, 1);
    }
    lua_settop(L, list);
}

static void set_field(viewer *self, const state_field *which, const value *held)
{
    set_value((inspector *)self, which->name, strlen(which->name), held);
}

static void set_key(viewer *self, const symbol *name, const value *held)
{
    set_value((inspector *)self, name->bytes, name->length, held);
}

static const char *const status_words[] = {"idle", "running", "suspended", "success", "failure"};

static void push_act(inspector *in, frame *f, const node *n, bool parent_runs)
{
    lua_State *L = in->lua;
    unsigned lane = in->at.lane;
    const act_bits *bits = act_bits_of(f, n);
    bool runs = parent_runs && bits->running & lane_bit(lane);
    need_stack(L, LUA_MINSTACK);
    lua_createtable(L, 0, 8);
    int act = lua_gettop(L);
    set_act_fields(L, n, f);
    lua_pushstring(L, status_words[status_of(bits, lane_bit(lane), parent_runs)]);
    lua_setfield(L, act, "status");
    lua_newtable(L);
    show_state(&in->viewer, f, n, lane);
    lua_setfield(L, act, "state");

    push_reasons(in, f, bits);
    lua_setfield(L, act, "reasons");

    lua_Unsigned running_before = lua_rawlen(L, AT_RUNNING);
    lua_newtable(L);
    for (uint32_t i = 0; i < n->child_count; i++) {
        push_act(in, f, &n->children[i], runs);
        append(L, act + 1);
    }
    frame inner;
    if (act_nested(f, n, lane, &inner)) {
        push_act(in, &inner, inner.program->root, runs);
        append(L, act + 1);
    }
    lua_setfield(L, act, "children");
    if (runs && lua_rawlen(L, AT_RUNNING) == running_before && !node_stands_in(n)) {
        lua_getfield(L, act, "path");
        append(L, AT_RUNNING);
    }
}

static int build(lua_State *L)
{
    inspector *in = lua_touserdata(L, 1);
    frame f = frame_of(in->at.block);
    lua_createtable(L, 0, 6);
    if (!agent_explain(in->at, &in->reasons) || !agent_why(in->at, &f.world->scratch))
        raise_fault(L, &f.world->fault);
    lua_pushstring(L, text_string(&f.world->scratch));
    lua_setfield(L, AT_INSPECTION, "why");
    push_reasons_by_act(in);
    lua_newtable(L);
    lua_pushinteger(L, agent_id(seat_agent(in->at)));
    lua_setfield(L, AT_INSPECTION, "id");
    push_symbol(L, f.block->brain->name);
    lua_setfield(L, AT_INSPECTION, "brain");
    lua_newtable(L);
    show_keys(&in->viewer, in->at);
    lua_setfield(L, AT_INSPECTION, "keys");
    if (f.program->root) {
        push_act(in, &f, f.program->root, true);
        lua_setfield(L, AT_INSPECTION, "root");
    }
    lua_setfield(L, AT_INSPECTION, "running");
    lua_settop(L, AT_INSPECTION);
    return 1;
}

static int inspect(lua_State *L)
{
    inspector in = {{set_field, set_key}, L, self_agent(L)};
    lua_pushcfunction(L, build);
    lua_pushlightuserdata(L, &in);
    int status = lua_pcall(L, 1, 1, 0);
    if (in.reasons.world)
        explainer_free(&in.reasons);
    return status == LUA_OK ? 1 : lua_error(L);
}

int agent_inspect(lua_State *L)
{
    return call_undisturbed(L, self_agent(L).block->world, inspect);
}
