/* Tables and paths as JSON. No metamethod runs, and nothing is allocated in the Lua state but
 * stack, so that watching does not move the collector. */
#include "core/describe.h"
#include "bind/handles.h"
#include "space/route.h"

#include <math.h>

/* What lies beyond these is left out, and marked. */
enum { DEEPEST = 16, MOST_ENTRIES = 4096 };

typedef struct {
    world *world;
    lua_State *lua;
    pen *pen;
    const void *open[DEEPEST];
    uint32_t depth, entries;
} table_walk;

static void describe_at(table_walk *walk, int index);

static void describe_table(table_walk *walk, int index)
{
    lua_State *L = walk->lua;
    pen *p = walk->pen;
    bool cycle = false, cut = false;
    for (uint32_t i = 0; i < walk->depth; i++)
        cycle |= walk->open[i] == lua_topointer(L, index);
    if (cycle || walk->depth == DEEPEST || !lua_checkstack(L, 4)) {
        pen_other(p, cycle ? "a table that it is in" : "a table");
        return;
    }
    walk->open[walk->depth++] = lua_topointer(L, index);
    int top = lua_gettop(L);
    pen_open(p, '{');
    pen_open(pen_key(p, "table"), '[');
    for (lua_pushnil(L); lua_next(L, index) && !(cut = ++walk->entries > MOST_ENTRIES);) {
        pen_open(p, '[');
        describe_at(walk, top + 1);
        describe_at(walk, top + 2);
        pen_close(p, ']');
        lua_pop(L, 1);
    }
    lua_settop(L, top);
    pen_close(p, ']');
    if (cut)
        pen_boolean(pen_key(p, "cut"), true);
    pen_close(p, '}');
    walk->depth--;
}

static void describe_at(table_walk *walk, int index)
{
    lua_State *L = walk->lua;
    value plain;
    if (!peek_value(L, index, &plain))
        pen_other(walk->pen, lua_isfunction(L, index) ? "a function" : "an object");
    else if (plain.type == WITS_TABLE)
        describe_table(walk, index);
    else if (plain.type == WITS_STRING)
        pen_bytes(walk->pen, lua_tostring(L, index), lua_rawlen(L, index));
    else if (plain.type == WITS_NUMBER && isnan(plain.as.number))
        pen_other(walk->pen, "nan");
    else
        pen_value(walk->pen, walk->world, &plain);
}

static void describe_route(pen *p, const symbol *route)
{
    pen_open(p, '{');
    pen_open(pen_key(p, "path"), '[');
    for (uint32_t i = 0; i < route_length(route); i++) {
        path_step step = route_step(route, i);
        pen_open(p, '{');
        pen_vec(pen_key(p, "to"), step.to);
        pen_string(pen_key(p, "move"), move_names[step.move]);
        pen_close(p, '}');
    }
    pen_close(p, ']');
    pen_number(pen_key(p, "cost"), route_cost(route));
    pen_boolean(pen_key(p, "partial"), route_is_partial(route));
    pen_close(p, '}');
}

void describe_value(world *w, const value *of, pen *p)
{
    if (of->type == WITS_PATH) {
        describe_route(p, of->as.string);
        return;
    }
    lua_State *L = handle_of(w)->shelf;
    table_walk walk = {w, L, p};
    lua_rawgeti(L, AT_ANCHORS, of->as.table);
    describe_at(&walk, lua_gettop(L));
    lua_pop(L, 1);
}

/* A table may be the whole game, and may change, which an act's description does not. */
void describe_arguments(world *w, script_args args, pen *p)
{
    lua_State *L = handle_of(w)->shelf;
    table_walk walk = {w, L, p};
    pen_open(p, '[');
    if (lua_rawgeti(L, AT_CONSTANTS, args.list) == LUA_TTABLE)
        for (uint32_t i = 0; i < args.count; i++, lua_pop(L, 1)) {
            if (lua_rawgeti(L, -1, i + 1) == LUA_TTABLE)
                pen_other(p, "a table");
            else
                describe_at(&walk, lua_gettop(L));
        }
    lua_pop(L, 1);
    pen_close(p, ']');
}
