/* world:save and world:load, and the same for one agent. */
#include "bind/saves.h"

#include "bind/reload.h"
#include "bind/sandbox.h"

#include <stdlib.h>

static void collect(world *w)
{
    lua_gc(handle_of(w)->aide, LUA_GCCOLLECT);
}

const save_scripts lua_saves = {write_table,    read_tables,       collect,
                                find_saved_act, compile_saved_act, sandbox_stream};

typedef struct {
    world *world;
    const known_mind *brains;
    uint32_t count;
    script_ref list;
} listing;

static int list_job(lua_State *L)
{
    listing *job = lua_touserdata(L, 1);
    lua_newtable(L);
    for (uint32_t i = 0; i < job->count; i++) {
        bind_push_ref(L, job->world, job->brains[i].keep);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    job->list = bind_ref(L, job->world, -1);
    return 0;
}

script_ref bind_list_brains(world *w, const known_mind *brains, uint32_t count)
{
    listing job = {w, brains, count};
    bind_protect(w, list_job, &job);
    return job.list;
}

/* ---- Saving ---- */

static int push_save(lua_State *L, const save_scripts *scripts, seat only, const saved_play *play)
{
    world *w = self_world(L);
    text bytes = {w->mem};
    before_scripts(L, w);
    if (!(play ? world_save_play(w, scripts, play, &bytes) : world_save(w, scripts, only, &bytes)))
        raise_fault(L, &w->fault);
    push_and_free(L, &bytes, true);
    return 1;
}

static int save_world(lua_State *L)
{
    self_world(L);
    if (!lua_isnoneornil(L, 2))
        raise_error(L, "world:save takes nothing, and returns the bytes; for one agent there is "
                       "world:save_agent");
    return push_save(L, &lua_saves, (seat){0}, NULL);
}

static int save_agent(lua_State *L)
{
    world *w = self_world(L);
    const agent_handle *given = TO_HANDLE(L, 2, TAG_AGENT, agent_handle);
    if (!given)
        raise_wrong_type(L, 2, "what save_agent is given", "an agent");
    if (!given->home)
        raise_despawned(L, given);
    if (is_foreign_agent(L, w, 2))
        raise_error(L, "that agent is of another world");
    return push_save(L, &lua_saves, bind_to_agent(L, 2), NULL);
}

/* ---- Loading ---- */

/* The stack of a load. OFFERED is the list of brains and acts; for STATE, see saves.h. */
enum { BYTES = 2, GIVEN, OPTIONS, OFFERED, STATE, MINDS };

typedef struct {
    archive *archive;
    script_ref state;
    wits_agent agent; /* whose turn it is to migrate; 0 is the world */
} approval;

/* The stack of the two jobs below. */
enum { AT_STATE = 2, AT_REPORT, AT_LOST };

static void push_loss(lua_State *L, world *w, const loss *of)
{
    lua_createtable(L, 0, 4);
    if (of->agent) {
        push_value(L, w, &(value){WITS_AGENT, {.agent = of->agent}});
        lua_setfield(L, -2, "agent");
    }
    push_symbol(L, of->path);
    lua_setfield(L, -2, of->is_key ? "key" : "path");
    push_symbol(L, of->cause);
    lua_setfield(L, -2, "cause");
    push_value(L, w, &of->saved);
    lua_setfield(L, -2, "value");
}

/* Leaves the report in the state, and by each agent's handle a table of the values that it lost. */
static int report_job(lua_State *L)
{
    const approval *job = lua_touserdata(L, 1);
    const archive *a = job->archive;
    bind_push_ref(L, a->world, job->state);
    lua_newtable(L);
    lua_pushvalue(L, AT_REPORT);
    lua_rawseti(L, AT_STATE, STATE_REPORT);
    luaL_getsubtable(L, AT_REPORT, "restarted");
    luaL_getsubtable(L, AT_REPORT, "dropped");
    luaL_getsubtable(L, AT_STATE, "lost");
    int lost = lua_gettop(L);
    for (uint32_t i = 0; i < a->losses.count; i++, lua_settop(L, lost)) {
        const loss *each = &a->losses.items[i];
        int list = AT_REPORT + 1 + each->is_key;
        push_loss(L, a->world, each);
        lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1);
        if (!each->is_key)
            continue;
        if (lua_rawgeti(L, lost, (lua_Integer)each->agent) == LUA_TNIL) {
            lua_newtable(L);
            lua_pushvalue(L, -1);
            lua_rawseti(L, lost, (lua_Integer)each->agent);
        }
        push_value(L, a->world, &each->saved);
        lua_setfield(L, -2, each->path->bytes);
    }
    return 0;
}

static int migrate_job(lua_State *L)
{
    const approval *job = lua_touserdata(L, 1);
    world *w = job->archive->world;
    bind_push_ref(L, w, job->state);
    lua_getfield(L, AT_STATE, "lost");
    lua_rawgeti(L, AT_STATE, STATE_MIGRATE);
    if (job->agent)
        bind_push_agent(L, seat_of_living(w, job->agent));
    else
        bind_push_world(L, w);
    if (lua_rawgeti(L, AT_STATE + 1, (lua_Integer)job->agent) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
    }
    lua_call(L, 2, 0);
    return 0;
}

void report_losses(archive *a, void *user)
{
    approval job = {a, *(script_ref *)user};
    if (!bind_protect(a->world, report_job, &job))
        archive_take_fault(a);
}

static void migrate(archive *a, wits_agent agent, void *user)
{
    if (!bind_run(a->world, migrate_job, &(approval){a, *(script_ref *)user, agent}))
        archive_take_fault(a);
}

static bool read_options(lua_State *L)
{
    lua_newtable(L);
    if (lua_isnil(L, OPTIONS) || is_origin(L, OPTIONS))
        return false;
    if (!lua_istable(L, OPTIONS))
        raise_wrong_type(L, OPTIONS, "the options", "a table");
    for (lua_pushnil(L); lua_next(L, OPTIONS); lua_rawseti(L, STATE, STATE_MIGRATE)) {
        nearest meant = {check_string(L, -2, "an option's name")};
        nearest_offer(&meant, "migrate");
        if (strcmp(meant.wanted, "migrate") != 0)
            raise_error(L, "a load has no option \"%s\"%s", meant.wanted,
                        meant.best ? "; did you mean \"migrate\"?" : "");
        if (!lua_isfunction(L, -1))
            raise_wrong_type(L, -1, "migrate", "a function");
    }
    return lua_rawlen(L, STATE);
}

/* Pops the brain or the act on top into OFFERED. */
static void offer(lua_State *L)
{
    if (!bind_to_brain(L, -1) && !TO_HANDLE(L, -1, TAG_ACT, handle_tag))
        raise_wrong_type(L, -1, "each of a load's brains", "a brain or an act");
    lua_rawseti(L, OFFERED, (lua_Integer)lua_rawlen(L, OFFERED) + 1);
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Counts the names in GIVEN, and lists them unless `names` is NULL, up to `most`. */
static size_t list_names(lua_State *L, const char **names, size_t most)
{
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, GIVEN); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING || count == most)
            continue;
        if (names)
            names[count] = lua_tostring(L, -2);
        count++;
    }
    return count;
}

/* One, a list, or a table by name, whose entries are taken in the order of their names. */
static void list_offered(lua_State *L)
{
    lua_newtable(L);
    if (!lua_istable(L, GIVEN)) {
        if (lua_isnil(L, GIVEN))
            return;
        lua_pushvalue(L, GIVEN);
        offer(L);
        return;
    }
    for (lua_Integer i = 1; lua_rawgeti(L, GIVEN, i) != LUA_TNIL; i++)
        offer(L);
    size_t count = list_names(L, NULL, SIZE_MAX);
    const char **names = (const char **)lua_newuserdatauv(L, count * sizeof *names, 0);
    count = list_names(L, names, count);
    qsort((void *)names, count, sizeof *names, by_bytes);
    for (size_t i = 0; i < count; i++) {
        lua_getfield(L, GIVEN, names[i]);
        offer(L);
    }
    lua_settop(L, OFFERED);
}

typedef struct {
    world *world;
    load_request request;
    known_mind *minds;
    script_ref state;
} loading;

/* Takes the job, OFFERED and STATE. Whatever it anchors is dropped by its caller. */
static int anchor(lua_State *L)
{
    loading *job = lua_touserdata(L, 1);
    job->request.acts = bind_ref(L, job->world, 2);
    job->state = bind_ref(L, job->world, 3);
    for (lua_Integer i = 1; lua_rawgeti(L, 2, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
        brain *mind = bind_to_brain(L, -1);
        if (mind) {
            job->minds[job->request.brain_count] = (known_mind){mind, bind_ref(L, job->world, -1)};
            job->request.brain_count++;
        }
    }
    return 0;
}

/* `how` has all that the stack does not. */
static int load(lua_State *L, load_request how)
{
    world *w = self_world(L);
    loading job = {w, how};
    job.request.bytes = check_string(L, BYTES, "the save");
    job.request.size = lua_rawlen(L, BYTES);
    job.request.report = report_losses;
    job.request.user = &job.state;
    lua_settop(L, OPTIONS);
    list_offered(L);
    job.request.migrate = read_options(L) ? migrate : NULL;
    job.minds = lua_newuserdatauv(L, lua_rawlen(L, OFFERED) * sizeof(known_mind), 0);
    job.request.brains = lua_isnil(L, GIVEN) ? NULL : job.minds;
    before_scripts(L, w);
    lua_pushcfunction(L, anchor);
    lua_pushlightuserdata(L, &job);
    lua_pushvalue(L, OFFERED);
    lua_pushvalue(L, STATE);
    int status = lua_pcall(L, 3, 0, 0);
    wits_agent agent = 0;
    bool loaded = status == LUA_OK && world_load(w, &job.request, &agent);
    for (uint32_t i = 0; i < job.request.brain_count; i++)
        ref_drop(w, job.minds[i].keep);
    ref_drop(w, job.request.acts);
    ref_drop(w, job.state);
    if (status != LUA_OK)
        return lua_error(L);
    if (!loaded && (w->busy || w->closed))
        raise_fault(L, &w->fault);
    if (!loaded) {
        lua_pushnil(L);
        lua_pushstring(L, w->fault.message);
        return 2;
    }
    after_scripts(L, w);
    push_value(L, w,
               how.alone ? &(value){WITS_AGENT, {.agent = agent}} : &(value){WITS_BOOLEAN, {true}});
    lua_rawgeti(L, STATE, STATE_REPORT);
    return 2;
}

static int load_world(lua_State *L)
{
    return load(L, (load_request){&lua_saves});
}

static int load_agent(lua_State *L)
{
    return load(L, (load_request){&lua_saves, .alone = true});
}

static int seamless_job(lua_State *L)
{
    save_scripts scripts = lua_saves;
    scripts.numbering = lua_touserdata(L, 2);
    scripts.read_tables = reuse_tables;
    lua_settop(L, 1);
    push_save(L, &scripts, (seat){0}, NULL);
    return load(L, (load_request){&scripts, .seamless = true});
}

int load_seamlessly(lua_State *L)
{
    world *w = self_world(L);
    script_ref numbering = 0;
    lua_pushcfunction(L, seamless_job);
    lua_pushvalue(L, 1);
    lua_pushlightuserdata(L, &numbering);
    int status = lua_pcall(L, 2, 2, 0);
    ref_drop(w, numbering);
    return status == LUA_OK ? 2 : lua_error(L);
}

/* ---- Plays ---- */

/* Pops the saved_play, and anchors in it the two tables that are then on top. */
static saved_play *anchor_play(lua_State *L)
{
    saved_play *play = lua_touserdata(L, -1);
    lua_pop(L, 1);
    for (int i = 0; i < PLAY_TABLES; i++) {
        luaL_checktype(L, i - PLAY_TABLES, LUA_TTABLE);
        play->tables[i] = bind_ref(L, self_world(L), i - PLAY_TABLES);
    }
    return play;
}

static int save_play_job(lua_State *L)
{
    saved_play *play = anchor_play(L);
    check_string(L, 2, "the note");
    play->note = make_symbol(L, self_world(L), 2);
    return push_save(L, &lua_saves, (seat){0}, play);
}

static int load_play_job(lua_State *L)
{
    return load(L, (load_request){&lua_saves, .play = anchor_play(L)});
}

static int with_play(lua_State *L, lua_CFunction job)
{
    world *w = self_world(L);
    saved_play play = {0};
    lua_pushcfunction(L, job);
    lua_insert(L, 1);
    lua_pushlightuserdata(L, &play);
    int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    symbol_drop(play.note);
    for (int i = 0; i < PLAY_TABLES; i++)
        ref_drop(w, play.tables[i]);
    return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

int save_play(lua_State *L)
{
    return with_play(L, save_play_job);
}

int load_play(lua_State *L)
{
    return with_play(L, load_play_job);
}

const luaL_Reg save_methods[] = {
    {"save", save_world},       {"load", load_world},     {"save_agent", save_agent},
    {"load_agent", load_agent}, {"reload", reload_world}, {NULL, NULL},
};
