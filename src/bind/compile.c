/* From descriptions to nodes, by the parameter table of each kind. The constructors have checked
 * the descriptions. On an error the program stays with its handle, which frees it. */
#include "acts/acts.h"
#include "base/hash.h"
#include "bind/handles.h"
#include "core/chores.h"

#include <string.h>

typedef struct {
    lua_State *lua;
    int owner; /* the stack index of the program's handle */
    program *program;
    fault fault;
} compiler;

static program *program_at(lua_State *L, int owner)
{
    return ((program_handle *)lua_touserdata(L, owner))->program;
}

static _Noreturn void blame(compiler *c, const node *n)
{
    if (n && c->fault.status != WITS_ERROR_MEMORY)
        node_blame(n, &c->fault);
    raise_fault(c->lua, &c->fault);
}

bool push_spec(lua_State *L, int index)
{
    return TO_HANDLE(L, index, TAG_ACT, handle_tag) && lua_getiuservalue(L, index, 1);
}

script_constant keep_constant(lua_State *L, int owner)
{
    script_constant made = program_constant(program_at(L, owner));
    if (!made)
        raise_no_memory(L);
    lua_getiuservalue(L, owner, PROGRAM_KEPT);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    push_shared(L, SHARED_CONSTANTS);
    lua_pushvalue(L, -3);
    lua_rawseti(L, -2, made);
    lua_pop(L, 3);
    return made;
}

symbol *keep_symbol(lua_State *L, program *p, int index)
{
    size_t length;
    const char *bytes = luaL_checklstring(L, index, &length);
    symbol *made = program_symbol(p, bytes, length);
    if (!made)
        raise_no_memory(L);
    return made;
}

/* What only a world can hold, such as a table, is known here by its type alone. */
static value constant_value(lua_State *L, program *p, int index)
{
    value found;
    if (!peek_value(L, index, &found))
        found.type = WITS_TABLE;
    if (found.type == WITS_STRING)
        found.as.string = keep_symbol(L, p, index);
    return found;
}

wits_type key_spec_type(lua_State *L, int index)
{
    lua_getfield(L, index, "type");
    wits_type type = WITS_PATH;
    while (type > WITS_BOOLEAN && strcmp(type_name(type), luaL_checkstring(L, -1)) != 0)
        type--;
    lua_pop(L, 1);
    return type;
}

static void compile_key(lua_State *L, int owner, scope *into)
{
    int spec = lua_gettop(L);
    program *p = into->owner;
    lua_getfield(L, spec, "name");
    drift moves = {number_in(L, spec, "rate", 0), number_in(L, spec, "least", 0),
                   number_in(L, spec, "most", 0)};
    key *added = program_add_key(into, keep_symbol(L, p, -1), key_spec_type(L, spec), moves);
    if (!added)
        raise_no_memory(L);
    if (into->outer)
        index_hide(L, -1, p->brain);
    added->read_only = lua_getfield(L, spec, "read_only") != LUA_TNIL;
    lua_getfield(L, spec, "default");
    value initial = constant_value(L, p, -1);
    fault refusal;
    if (!key_accepts(added->name, added->type, &initial, &refusal))
        raise_fault(L, &refusal);
    if (initial.type == WITS_TABLE) {
        push_deep_copy(L, -1);
        added->initial_table = keep_constant(L, owner);
    } else {
        added->initial = value_hold(NULL, initial);
    }
    if (lua_getfield(L, spec, "watcher") != LUA_TNIL)
        added->watcher = keep_constant(L, owner);
    if (lua_getfield(L, spec, "expires") != LUA_TNIL && !belief_declare(added, lua_tonumber(L, -1)))
        raise_no_memory(L);
    lua_settop(L, spec);
}

void compile_keys(lua_State *L, int owner, int index, scope *into)
{
    index = lua_absindex(L, index);
    for (lua_Integer i = 1; lua_rawgeti(L, index, i) == LUA_TTABLE; i++, lua_pop(L, 1))
        compile_key(L, owner, into);
    lua_pop(L, 1);
}

/* Of the list on top, which may have holes if it has an `n`. */
static uint32_t list_length(lua_State *L)
{
    luaL_checktype(L, -1, LUA_TTABLE);
    bool counted = lua_getfield(L, -1, "n") == LUA_TNUMBER;
    uint32_t length = (uint32_t)(counted ? (lua_Unsigned)lua_tointeger(L, -1) : lua_rawlen(L, -2));
    lua_pop(L, 1);
    return length;
}

static uint64_t hash_arguments(lua_State *L, uint32_t count)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++, lua_pop(L, 1))
        hash = hash_word(hash,
                         lua_rawgeti(L, -1, i + 1) == LUA_TTABLE ? 0 : hash_value_at(L, NULL, -1));
    return hash;
}

static value_list compile_values(compiler *c)
{
    lua_State *L = c->lua;
    uint32_t count = list_length(L);
    value *items = arena_alloc(&c->program->arena, count * sizeof(value));
    if (!items)
        raise_no_memory(L);
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(L, -1, i + 1);
        items[i] = constant_value(L, c->program, -1);
        lua_pop(L, 1);
    }
    return (value_list){items, count};
}

static void compile_formula(compiler *c, node *n, formula *made)
{
    lua_State *L = c->lua;
    size_t length = 0;
    const char *source = lua_type(L, -1) == LUA_TSTRING ? lua_tolstring(L, -1, &length) : NULL;
    script_constant function = source ? 0 : keep_constant(L, c->owner);
    if (!formula_compile(made, n, source, length, function, &c->fault))
        blame(c, n);
}

static const expression *compile_assignments(compiler *c, node *n)
{
    size_t length;
    const char *source = luaL_checklstring(c->lua, -1, &length);
    const expression *made = assignments_compile(n, source, length, &c->fault);
    if (!made)
        blame(c, n);
    return made;
}

static const scope *compile_scope(compiler *c, const scope *outer)
{
    scope *added = program_add_scope(c->program, outer);
    if (!added)
        raise_no_memory(c->lua);
    compile_keys(c->lua, c->owner, -1, added);
    return added;
}

/* The parameter is on top, and may be popped. */
static void compile_param(compiler *c, node *n, const act_param *param)
{
    lua_State *L = c->lua;
    void *field = (char *)n->def + param->offset;
    switch (param->type) {
    case PARAM_NUMBER:
        *(double *)field = lua_tonumber(L, -1);
        break;
    case PARAM_BOOLEAN:
        *(bool *)field = lua_toboolean(L, -1);
        break;
    case PARAM_SYMBOL:
    case PARAM_REMARK:
        *(symbol **)field = keep_symbol(L, c->program, -1);
        break;
    case PARAM_VALUES:
        *(value_list *)field = compile_values(c);
        break;
    case PARAM_CONSTANT:
    case PARAM_SELF:
        *(script_constant *)field = keep_constant(L, c->owner);
        break;
    case PARAM_QTABLE:
        *(qtable **)field = check_qtable(L, -1);
        keep_constant(L, c->owner);
        break;
    case PARAM_ARGS:
        ((script_args *)field)->count = list_length(L);
        n->arguments = hash_arguments(L, ((script_args *)field)->count);
        ((script_args *)field)->list = keep_constant(L, c->owner);
        break;
    case PARAM_FORMULA:
        compile_formula(c, n, field);
        break;
    case PARAM_ASSIGNMENTS:
        *(const expression **)field = compile_assignments(c, n);
        break;
    case PARAM_KEYS:
        *(const scope **)field = n->scope = n->own_keys = compile_scope(c, n->scope);
        break;
    }
}

/* The spec is on top. */
static node *add_act(compiler *c, node *parent, uint32_t position)
{
    lua_State *L = c->lua;
    int spec = lua_gettop(L);
    lua_getfield(L, spec, "kind");
    const act_kind *kind = act_kind_named(luaL_checkstring(L, -1));
    if (!kind)
        raise_error(L, "no kind of act \"%s\"; is it in EACH_ACT_KIND?", lua_tostring(L, -1));
    node *n = program_add_act(c->program, parent, position, kind, (uint32_t)lua_rawlen(L, spec),
                              &c->fault);
    if (!n)
        blame(c, parent);
    if (lua_getfield(L, spec, "where") != LUA_TNIL)
        n->where = keep_symbol(L, c->program, -1)->bytes;
    if (lua_getfield(L, spec, "name") != LUA_TNIL)
        n->name = keep_symbol(L, c->program, -1);
    lua_settop(L, spec);
    return n;
}

/* Pops the act that is on top. */
static void compile_act(compiler *c, node *parent, uint32_t position, const scope *keys)
{
    lua_State *L = c->lua;
    need_stack(L, LUA_MINSTACK);
    if (!push_spec(L, -1))
        raise_wrong_type(L, -1, "a child", "an act");
    int spec = lua_gettop(L);
    node *n = add_act(c, parent, position);
    n->scope = keys;
    for (size_t i = 0; i < n->kind->param_count; i++) {
        const act_param *param = &n->kind->params[i];
        if (param->type == PARAM_SELF)
            lua_pushvalue(L, spec);
        else
            lua_getfield(L, spec, param->name);
        if (!lua_isnil(L, -1))
            compile_param(c, n, param);
        lua_settop(L, spec);
    }
    for (uint32_t i = 0; i < n->child_count; i++) {
        lua_rawgeti(L, spec, i + 1);
        compile_act(c, n, i, n->scope);
    }
    if (!program_finish_act(n, &c->fault))
        blame(c, n);
    lua_pop(L, 2);
}

void compile_root(lua_State *L, int owner, int index, const scope *keys)
{
    compiler c = {L, owner, program_at(L, owner)};
    lua_pushvalue(L, index);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, owner, PROGRAM_ROOT);
    compile_act(&c, NULL, 0, keys);
}
