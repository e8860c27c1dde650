#include "bind/differences.h"

void push_difference(lua_State *L, const differences *found)
{
    const difference *first = found->first;
    if (!found->count) {
        lua_pushnil(L);
        return;
    }
    lua_newtable(L);
    set_string(L, "message", first->message);
    if (first->agent)
        set_integer(L, "agent", first->agent);
    if (first->of >= ASPECT_KEY && first->of <= ASPECT_SQUAD_KEY && *first->name)
        set_string(L, "key", first->name);
    else if (first->of == ASPECT_ACT || first->of == ASPECT_ACT_STATE)
        set_string(L, "path", first->name);
    if (first->of >= ASPECT_ACT_STATE && first->of < ASPECT_COUNT)
        set_flag(L, "hashed", true);
    set_integer(L, "count", found->count);
    lua_newtable(L);
    for (uint32_t i = 1; i < found->count && i < DIFFERENCES_KEPT; i++) {
        lua_pushstring(L, first[i].message);
        lua_rawseti(L, -2, i);
    }
    lua_setfield(L, -2, "others");
}

int world_compare(lua_State *L)
{
    world *w = self_world(L);
    const world_handle *other = TO_HANDLE(L, 2, TAG_WORLD, world_handle);
    if (!other)
        raise_wrong_type(L, 2, "what compare is given", "a world");
    if (!other->world)
        raise_error(L, "the other world is closed");
    differences found;
    if (!worlds_compare(w, other->world, &found))
        raise_fault(L, &w->fault);
    push_difference(L, &found);
    return 1;
}
