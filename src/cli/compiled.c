#include "cli/compiled.h"

#include "acts/utility.h"
#include "bind/handles.h"
#include "bind/methods.h"
#include "core/batching.h"
#include "core/term.h"

/* The stack of `describe`. KEYS has each key's table, by its address. */
enum { BRAIN = 1, WORLD, KEYS };

static const char *const operators[] = {
    [TERM_CONSTANT] = "constant",
    [TERM_KEY] = "key",
    [TERM_LOOSE] = "loose",
    [TERM_WORLD] = "world",
    [TERM_SQUAD] = "squad",
    [TERM_JOB] = "job",
    [TERM_SELF] = "self",
    [TERM_NOW] = "now",
    [TERM_DT] = "dt",
    [TERM_FIELD] = "field",
    [TERM_DISTANCE] = "distance",
    [TERM_NOT] = "not",
    [TERM_AND] = "and",
    [TERM_OR] = "or",
    [TERM_EQUAL] = "==",
    [TERM_UNEQUAL] = "~=",
    [TERM_LESS] = "<",
    [TERM_AT_MOST] = "<=",
    [TERM_MORE] = ">",
    [TERM_AT_LEAST] = ">=",
    [TERM_ADD] = "+",
    [TERM_SUBTRACT] = "-",
    [TERM_MULTIPLY] = "*",
    [TERM_DIVIDE] = "/",
    [TERM_MIN] = "min",
    [TERM_MAX] = "max",
    [TERM_FLOOR_DIVIDE] = "//",
    [TERM_MODULO] = "%",
    [TERM_POWER] = "^",
    [TERM_NEGATE] = "negate",
    [TERM_ABS] = "abs",
    [TERM_ASSIGN] = "=",
    [TERM_THEN] = ";",
};

static void put_number(lua_State *L, const char *field, double number)
{
    lua_pushnumber(L, number);
    lua_setfield(L, -2, field);
}

static void put_plain_value(lua_State *L, const char *field, const value *given)
{
    if (value_is_number(given)) {
        put_number(L, field, value_to_number(given));
    } else if (given->type == WITS_BOOLEAN) {
        set_flag(L, field, given->as.boolean);
    } else if (given->type == WITS_STRING) {
        push_symbol(L, given->as.string);
        lua_setfield(L, -2, field);
    }
}

static void push_key(lua_State *L, const key *of)
{
    if (lua_rawgetp(L, KEYS, of) != LUA_TNIL)
        return;
    lua_pop(L, 1);
    lua_newtable(L);
    set_string(L, "name", of->name->bytes);
    set_string(L, "type", type_name(of->type));
    put_plain_value(L, "default", &of->initial);
    set_flag(L, "kept", of->read_only);
    set_flag(L, "watched", of->watcher);
    if (key_drifts(of)) {
        put_number(L, "least", of->drift.least);
        put_number(L, "most", of->drift.most);
    }
    if (of->age_of) {
        push_key(L, of->age_of);
        lua_setfield(L, -2, "age_of");
    }
    lua_pushvalue(L, -1);
    lua_rawsetp(L, KEYS, of);
}

static void put_keys(lua_State *L, const scope *declared)
{
    lua_newtable(L);
    lua_Integer count = 0;
    for (const key *each = declared ? declared->first : NULL; each; each = each->next) {
        push_key(L, each);
        lua_rawseti(L, -2, ++count);
    }
    lua_setfield(L, -2, "keys");
}

static void put_term(lua_State *L, const char *field, const term *t)
{
    if (!t)
        return;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_newtable(L);
    set_string(L, "op", operators[t->op]);
    set_string(L, "type", t->type == TYPE_ANY ? NULL : type_name((wits_type)t->type));
    set_string(L, "name", t->name ? t->name->bytes : NULL);
    if (t->op == TERM_CONSTANT)
        put_plain_value(L, "value", &t->constant);
    if (t->key) {
        push_key(L, t->key);
        lua_setfield(L, -2, "key");
    }
    put_term(L, "a", t->a);
    put_term(L, "b", t->b);
    lua_setfield(L, -2, field);
}

/* With no expression, it is a function. */
static void put_formula(lua_State *L, const char *field, const expression *of)
{
    lua_newtable(L);
    if (of) {
        set_string(L, "source", of->source);
        set_flag(L, "foreign", of->foreign);
        put_term(L, "term", of->root);
    }
    lua_setfield(L, -2, field);
}

static void put_formulas(lua_State *L, const node *n)
{
    lua_newtable(L);
    for (size_t i = 0; i < n->kind->param_count; i++) {
        const act_param *param = &n->kind->params[i];
        const void *field = (const char *)n->def + param->offset;
        if (param->type == PARAM_FORMULA && ((const formula *)field)->act)
            put_formula(L, param->name, ((const formula *)field)->expression);
        else if (param->type == PARAM_ASSIGNMENTS && *(const expression *const *)field)
            put_formula(L, param->name, *(const expression *const *)field);
    }
    lua_setfield(L, -2, "formulas");
}

/* Its upvalues are the curve and the brain that owns it. */
static int apply_curve(lua_State *L)
{
    lua_pushnumber(L, curve_result(lua_touserdata(L, lua_upvalueindex(1)), luaL_checknumber(L, 1)));
    return 1;
}

static void put_path(lua_State *L, const node *n)
{
    char path[512];
    text out = text_in(path, sizeof path);
    node_path(n, &out);
    set_string(L, "path", path);
}

/* The node's table takes the place of its act, which is on top. */
static void describe_act(lua_State *L, const world *w, const node *n)
{
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    int act = lua_gettop(L), spec = act + 1;
    push_spec(L, act);
    lua_createtable(L, (int)n->child_count, 16);
    lua_pushvalue(L, spec);
    lua_setfield(L, -2, "spec");
    set_string(L, "kind", n->kind->name);
    put_path(L, n);
    set_flag(L, "claims", n->traits & ACT_CLAIMS);
    set_flag(L, "instant", n->traits & ACT_INSTANT);
    if (act_runs_singly(w, n))
        set_string(L, "singly",
                   n->kind->traits & ACT_SOLITARY ? "kind"
                   : n->traits & ACT_SOLITARY     ? "use"
                                                  : "world");
    put_keys(L, n->own_keys);
    put_formulas(L, n);
    if (n->kind == &consideration_kind) {
        lua_pushlightuserdata(L, (void *)consideration_curve(n));
        lua_pushvalue(L, BRAIN);
        lua_pushcclosure(L, apply_curve, 2);
        lua_setfield(L, -2, "curve");
    }
    for (uint32_t i = 0; i < n->child_count; i++) {
        lua_rawgeti(L, spec, i + 1);
        describe_act(L, w, &n->children[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_replace(L, act);
    lua_settop(L, act);
}

static int describe(lua_State *L)
{
    const brain *mind = bind_to_brain(L, BRAIN);
    const world_handle *in = TO_HANDLE(L, WORLD, TAG_WORLD, world_handle);
    if (!mind || !in || !in->world)
        return luaL_error(L, "describe takes a brain and a world");
    lua_settop(L, WORLD);
    lua_newtable(L);
    lua_newtable(L);
    set_string(L, "name", mind->name->bytes);
    set_string(L, "where", mind->where);
    set_flag(L, "restart", mind->restart);
    put_keys(L, mind->keys);
    if (mind->program->root) {
        lua_getiuservalue(L, BRAIN, PROGRAM_ROOT);
        describe_act(L, in->world, mind->program->root);
        lua_setfield(L, -2, "root");
    }
    return 1;
}

/* As an option scores: from its weight, its factors, and how many of them to make up for. */
static int score(lua_State *L)
{
    double result = score_times(luaL_checknumber(L, 1), 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    for (lua_Integer i = 1; lua_rawgeti(L, 2, i) == LUA_TNUMBER; i++, lua_pop(L, 1))
        result = score_times(result, lua_tonumber(L, -1));
    lua_pushnumber(L, score_compensated(result, luaL_checknumber(L, 3)));
    return 1;
}

static int is_method(lua_State *L)
{
    static const char *const owners[] = {"agent", "world", NULL};
    lua_pushboolean(
        L, names_a_method(luaL_checkoption(L, 1, NULL, owners) == 1, luaL_checkstring(L, 2)));
    return 1;
}

int open_compiled(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"describe", describe}, {"score", score}, {"is_method", is_method}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
