/* Errors that name the script's line, and checks of what a method is given. */
#include "bind/handles.h"

#include <string.h>

enum { CALLER_SEARCH_DEPTH = 16 };

void push_where_in(lua_State *L, lua_State *thread)
{
    lua_Debug caller;
    for (int level = 1; level < CALLER_SEARCH_DEPTH && lua_getstack(thread, level, &caller);
         level++) {
        lua_getinfo(thread, "Sl", &caller);
        if (caller.currentline > 0 && strncmp(caller.source, "=wits.", 6) != 0) {
            lua_pushfstring(L, "%s:%d", caller.short_src, caller.currentline);
            return;
        }
    }
    lua_pushliteral(L, "?");
}

void push_where(lua_State *L)
{
    push_where_in(L, L);
}

static _Noreturn void raise_top(lua_State *L)
{
    for (;;)
        lua_error(L);
}

void raise_error(lua_State *L, const char *format, ...)
{
    need_stack(L, 4);
    push_where(L);
    bool placed = lua_rawlen(L, -1) > 1;
    lua_pushliteral(L, ": ");
    va_list arguments;
    va_start(arguments, format);
    lua_pushvfstring(L, format, arguments);
    va_end(arguments);
    lua_concat(L, placed ? 3 : 1);
    raise_top(L);
}

/* A mistake in a brain has its own place. */
void raise_fault(lua_State *L, const fault *from)
{
    if (from->status != WITS_ERROR_LOAD && from->status != WITS_ERROR_MEMORY)
        raise_error(L, "%s", from->message);
    lua_pushstring(L, from->message);
    raise_top(L);
}

void raise_no_memory(lua_State *L)
{
    lua_pushliteral(L, "not enough memory");
    raise_top(L);
}

void need_stack(lua_State *L, int slots)
{
    /* Lua's limit is a million slots. Fewer calls, of at most 255 registers, fill under half. */
    enum { DEEP = 1000, HALF_THE_LIMIT = 500000 };
    lua_Debug call;
    if (lua_checkstack(L, slots))
        return;
    if (slots < HALF_THE_LIMIT - lua_gettop(L) && !lua_getstack(L, DEEP, &call))
        raise_no_memory(L);
    luaL_checkstack(L, slots, NULL);
}

static const char *article(const char *word)
{
    return strcmp(word, "nil") == 0 ? "" : strchr("aeio", word[0]) ? "an " : "a ";
}

void raise_wrong_type(lua_State *L, int index, const char *what, const char *wanted)
{
    const char *given = type_at(L, index);
    raise_error(L, "%s must be %s, not %s%s", what, wanted, article(given), given);
}

void raise_wrong_self(lua_State *L, const char *wanted)
{
    const char *given = type_at(L, 1);
    raise_error(L, "a method of %s%s was called on %s%s; write a colon, as in %s:method()",
                article(wanted), wanted, article(given), given, wanted);
}

void raise_despawned(lua_State *L, const agent_handle *gone)
{
    raise_error(L, "agent %I has despawned; ask agent:alive() first",
                (lua_Integer)agent_id(gone->agent));
}

seat self_agent(lua_State *L)
{
    const agent_handle *self = TO_HANDLE(L, 1, TAG_AGENT, agent_handle);
    if (UNLIKELY(!self))
        raise_wrong_self(L, "agent");
    if (UNLIKELY(!self->home))
        raise_despawned(L, self);
    return (seat){self->home, self->lane};
}

world *self_world(lua_State *L)
{
    const world_handle *self = TO_HANDLE(L, 1, TAG_WORLD, world_handle);
    if (!self)
        raise_wrong_self(L, "world");
    if (!self->world)
        raise_error(L, "the world is closed");
    return self->world;
}

const char *check_string(lua_State *L, int index, const char *what)
{
    if (lua_type(L, index) != LUA_TSTRING)
        raise_wrong_type(L, index, what, "a string");
    return lua_tostring(L, index);
}

double check_number(lua_State *L, int index, const char *what)
{
    if (lua_type(L, index) != LUA_TNUMBER)
        raise_wrong_type(L, index, what, "a number");
    return lua_tonumber(L, index);
}

double check_seconds(lua_State *L, int index, const char *what)
{
    double seconds = check_number(L, index, what);
    if (!(seconds >= 0))
        raise_error(L, "%s must be 0 or more, not %s", what, number_text(seconds, 14).bytes);
    return seconds;
}

bool is_origin(lua_State *L, int index)
{
    if (lua_type(L, index) != LUA_TSTRING)
        return false;
    const char *given = lua_tostring(L, index), *extension = strrchr(given, '.');
    return extension ? strcmp(extension, ".lua") == 0 : strcmp(given, ":preload:") == 0;
}
