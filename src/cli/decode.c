#include "cli/decode.h"

#ifdef HAVE_JANSSON

#include <jansson.h>

/* Jansson limits the depth, and so this recursion. */
static void push_json(lua_State *L, json_t *json)
{
    luaL_checkstack(L, 3, "the JSON is nested too deeply");
    if (json_is_object(json)) {
        lua_newtable(L);
        for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
            push_json(L, json_object_iter_value(at));
            lua_setfield(L, -2, json_object_iter_key(at));
        }
    } else if (json_is_array(json)) {
        lua_newtable(L);
        for (size_t i = 0; i < json_array_size(json); i++) {
            push_json(L, json_array_get(json, i));
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
    } else if (json_is_string(json)) {
        lua_pushlstring(L, json_string_value(json), json_string_length(json));
    } else if (json_is_integer(json)) {
        lua_pushinteger(L, (lua_Integer)json_integer_value(json));
    } else if (json_is_real(json)) {
        lua_pushnumber(L, json_real_value(json));
    } else if (json_is_boolean(json)) {
        lua_pushboolean(L, json_is_true(json));
    } else {
        lua_pushnil(L);
    }
}

static int push_protected(lua_State *L)
{
    push_json(L, lua_touserdata(L, 1));
    return 1;
}

static int decode(lua_State *L)
{
    size_t length;
    const char *source = luaL_checklstring(L, 1, &length);
    json_error_t error;
    json_t *json = json_loadb(source, length, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
    if (!json) {
        lua_pushnil(L);
        lua_pushfstring(L, "%d:%d: %s", error.line, error.column, error.text);
        return 2;
    }
    lua_pushcfunction(L, push_protected);
    lua_pushlightuserdata(L, json);
    int status = lua_pcall(L, 1, 1, 0);
    json_decref(json);
    return status == LUA_OK ? 1 : lua_error(L);
}

#endif

int open_json(lua_State *L)
{
    lua_newtable(L);
#ifdef HAVE_JANSSON
    lua_pushcfunction(L, decode);
    lua_setfield(L, -2, "decode");
#endif
    return 1;
}
