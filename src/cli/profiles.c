#include "cli/profiles.h"

#include "cli/clock.h"
#include "cli/modules.h"
#include "inspect/profile_trace.h"

static world *idle_world(lua_State *L)
{
    world *w = check_world(L, 1);
    luaL_argcheck(L, !w->busy, 1, "it is in a tick");
    return w;
}

static const profile *check_profile(lua_State *L)
{
    const profile *found = idle_world(L)->profile;
    if (!found)
        raise_error(L, "the world has no profile");
    return found;
}

static int start(lua_State *L)
{
    if (!profile_start(idle_world(L), monotonic_clock, NULL))
        raise_no_memory(L);
    return 0;
}

static int step(lua_State *L)
{
    profile *p = idle_world(L)->profile;
    if (p && lua_isstring(L, 2))
        profile_begin_step(p, lua_tostring(L, 2));
    else if (p)
        profile_end_step(p);
    return 0;
}

static int trace(lua_State *L)
{
    const profile *p = check_profile(L);
    const char *title = luaL_checkstring(L, 2);
    uint32_t limit = lua_toboolean(L, 3) ? PROFILE_PAGE_SLICES : PROFILE_SLICE_LIMIT;
    memory mem = memory_make(NULL, NULL);
    text out = {&mem};
    push_and_free(L, &out, profile_write_trace(p, title, limit, &out));
    return 1;
}

static void set_count(lua_State *L, const char *field, uint64_t count)
{
    set_integer(L, field, (lua_Integer)count);
}

static int totals(lua_State *L)
{
    const profile *p = check_profile(L);
    profile_bar slowest = {0};
    for (uint32_t i = 0; i < p->bars.count; i++)
        if (p->bars.items[i].slowest_time >= slowest.slowest_time)
            slowest = p->bars.items[i];
    lua_newtable(L);
    set_count(L, "ticks", p->ticks);
    set_count(L, "time", p->time);
    set_count(L, "slowest", slowest.slowest);
    set_count(L, "slowest_time", slowest.slowest_time);
    set_count(L, "detailed", p->slowest.count);
    set_count(L, "unplaced", p->unplaced);
    for (uint32_t i = 0; i < p->parts.count; i++) {
        const profile_part *part = p->parts.items[i];
        lua_newtable(L);
        set_string(L, "kind", part_kind_word(part->label.kind));
        set_string(L, "name", part->label.name);
        set_string(L, "where", part->label.where);
        set_count(L, "calls", part->calls);
        set_count(L, "own", part->own);
        set_count(L, "total", part->total);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

int open_profiles(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"start", start}, {"step", step}, {"trace", trace}, {"totals", totals}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
