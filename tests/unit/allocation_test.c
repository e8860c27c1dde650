/* Each allocation fails in turn, in whole games: see shortage.h. A private Lua state takes its
 * small objects from slabs, so each of those fails only under ASan, or in the host's own state. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's */

#include "games.h"

#include "acts/acts.h"
#include "api/api.h"
#include "bind/bind.h"
#include "bind/compat.h"
#include "jobs/jobs.h"
#include "space/space.h"

#include <wits/lua.h>

#include <lualib.h>

/* WITS_FAIL is "all" for every allocation, or "places" for the first from each place. */
static sample sample_wanted(void)
{
    const char *wanted = getenv("WITS_FAIL");
    if (wanted)
        return (sample){1, strcmp(wanted, "all") != 0};
    return (sample){getenv("WITS_SANITIZED") ? 61 : 3, true};
}

static void fail_in_turn(trial *s, void (*story)(trial *s))
{
    trial_play(s, story, (sample){0});
    trial_play(s, story, sample_wanted());
    ck_assert_uint_gt(s->candidates, 0);
    ck_assert_uint_eq(s->faults, 0);
}

static void starve_game(size_t number, bool watched)
{
    match m = match_of(&games[number]);
    m.watched = watched;
    fail_in_turn(&m.s, play_match);
}

START_TEST(trees_and_machines)
{
    starve_game(0, true);
}
END_TEST

START_TEST(utility_planners_and_learners)
{
    starve_game(1, true);
}
END_TEST

START_TEST(jobs_and_reservations)
{
    starve_game(2, true);
}
END_TEST

START_TEST(movement_senses_and_squads_on_a_grid)
{
    starve_game(3, true);
}
END_TEST

START_TEST(movement_in_voxels)
{
    starve_game(4, false);
}
END_TEST

START_TEST(movement_on_waypoints)
{
    starve_game(5, false);
}
END_TEST

static bool has_kind(const game *in, const act_kind *kind, wits_world *w)
{
    for (int i = 0; i < BRAINS; i++) {
        const known_brain *known = api_brain(w, wits_find_brain(w, in->brains[i]));
        for (const node *n = known->loaded.mind->program->last; n; n = n->previous)
            if (n->kind == kind)
                return true;
    }
    return false;
}

#define LIST_KIND(name) &name##_kind,

START_TEST(the_games_have_every_kind_of_act)
{
    static const act_kind *const kinds[] = {EACH_ACT_KIND(LIST_KIND) EACH_SPACE_KIND(LIST_KIND)
                                                EACH_JOB_KIND(LIST_KIND)};
    bool met[COUNT(kinds)] = {0};
    for (size_t i = 0; i < COUNT(games); i++) {
        match m = match_of(&games[i]);
        open_private(&m);
        choose_edition(&m, 2);
        ASSERT_OK(m.s.h.world, wits_load_file(m.s.h.world, games[i].script));
        for (size_t k = 0; k < COUNT(kinds); k++)
            met[k] |= has_kind(&games[i], kinds[k], m.s.h.world);
        end_match(&m);
    }
    host missing = {0};
    for (size_t k = 0; k < COUNT(kinds); k++)
        if (!met[k])
            note(&missing, "%s ", kinds[k]->name);
    ASSERT_LOG(&missing, "");
}
END_TEST

/* ---- In the host's own state ---- */

static lua_State *open_state(trial *s)
{
    lua_State *L = compat_new_state(trial_allocate, s);
    luaL_openlibs(L);
    (void)luaL_dostring(L, "function print() end");
    lua_getglobal(L, "package");
    lua_pushfstring(L, "%s/tests/fuzz/scripts/?.lua", source_root());
    lua_setfield(L, -2, "path");
    lua_pop(L, 1);
    return L;
}

/* What the worlds of a state share comes from malloc. From here on the trial has that too. */
static void take_over_shared_memory(trial *s, lua_State *L)
{
    memory *mem = &bind_install(L, NULL)->mem;
    mem->allocate = trial_allocate;
    mem->user = s;
    s->h.bytes += mem->used;
}

static void open_attached(match *m)
{
    trial *s = &m->s;
    lua_State *L = m->lua = open_state(s);
    wits_world_def def = match_def(m);
    STEP(s, wits_world_attach(&def, L, &s->h.world));
    take_over_shared_memory(s, L);
    STEP(s, wits_push_world(s->h.world, L));
}

static void recover_attached(trial *s)
{
    recover_match(s);
    lua_close(((match *)s)->lua);
}

static void play_attached(trial *s)
{
    play_match(s);
    lua_close(((match *)s)->lua);
}

START_TEST(an_attached_world)
{
    match m = match_of(&games[0]);
    m.open = open_attached;
    m.s.recover = recover_attached;
    fail_in_turn(&m.s, play_attached);
}
END_TEST

/* ---- The Lua module: module_calls.lua has the story ---- */

typedef struct {
    trial s;
    lua_State *L;
    char name[64];
} module_story;

static module_story *story_of(lua_State *L)
{
    void *user = NULL;
    lua_getallocf(L, &user);
    return user;
}

static void call_global(trial *s, const char *name)
{
    lua_State *L = ((module_story *)s)->L;
    lua_getglobal(L, name);
    bool worked = lua_pcall(L, 0, 1, 0) == LUA_OK;
    trial_require(s, worked, name, worked ? "" : lua_tostring(L, -1));
}

static uint64_t hash_module(trial *s)
{
    lua_State *L = ((module_story *)s)->L;
    call_global(s, "hash");
    uint64_t hash = (uint64_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return hash;
}

static void recover_module(trial *s)
{
    call_global(s, "recover");
    lua_close(((module_story *)s)->L);
}

/* step(fn [, leaves_some]) */
static int take_step(lua_State *L)
{
    module_story *story = story_of(L);
    remains allowed = lua_toboolean(L, 2) ? LEAVES_SOME : LEAVES_NOTHING;
    lua_Debug about;
    lua_pushvalue(L, 1);
    lua_getinfo(L, ">S", &about);
    (void)snprintf(story->name, sizeof story->name, "module_calls.lua:%d", about.linedefined);
    trial_begin(&story->s, story->name);
    const char *error = NULL;
    do {
        lua_pushvalue(L, 1);
        error = lua_pcall(L, 0, 1, 0) == LUA_OK ? NULL : lua_tostring(L, -1);
    } while (!trial_end(&story->s, error, allowed));
    return 1;
}

static int report(lua_State *L)
{
    lua_getfield(L, 1, "message");
    trial_report(&story_of(L)->s, lua_tostring(L, -1));
    return 0;
}

static void play_module(trial *s)
{
    lua_State *L = ((module_story *)s)->L = open_state(s);
    lua_register(L, "step", take_step);
    lua_register(L, "report", report);
    take_over_shared_memory(s, L);
    const char *path = lua_pushfstring(L, "%s/tests/unit/module_calls.lua", source_root());
    ck_assert_msg(!luaL_dofile(L, path), "%s", lua_tostring(L, -1));
    lua_close(L);
}

START_TEST(the_lua_modules_own_calls)
{
    module_story story = {{.hash = hash_module, .recover = recover_module}};
    fail_in_turn(&story.s, play_module);
}
END_TEST

SUITE("allocation", the_games_have_every_kind_of_act, trees_and_machines,
      utility_planners_and_learners, jobs_and_reservations, movement_senses_and_squads_on_a_grid,
      movement_in_voxels, movement_on_waypoints, an_attached_world, the_lua_modules_own_calls)
