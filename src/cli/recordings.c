#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's */

#include "cli/recordings.h"

#include "api/player.h"
#include "bind/differences.h"
#include "cli/modules.h"
#include "cli/spool.h"
#include "core/agent.h"
#include "persist/recorder.h"

#include <errno.h>
#include <stdio.h>

#define RECORDER "wits.recorder"
#define REEL "wits.reel"

/* User values. A recorder is made after its world, and so is collected before it. */
enum { KEPT_WORLD = 1, KEPT_BYTES, KEPT_EDITS, KEPT_COUNT = KEPT_EDITS };

static int refuse(lua_State *L, const char *why)
{
    lua_pushnil(L);
    lua_pushstring(L, why);
    return 2;
}

static span check_span(lua_State *L, int index)
{
    span bytes;
    bytes.bytes = luaL_checklstring(L, index, &bytes.size);
    return bytes;
}

static void *push_userdata(lua_State *L, const char *type, size_t size)
{
    void *made = memset(lua_newuserdatauv(L, size, KEPT_COUNT), 0, size);
    luaL_setmetatable(L, type);
    return made;
}

static void keep(lua_State *L, int owner, int place, int index)
{
    owner = lua_absindex(L, owner);
    lua_pushvalue(L, index);
    lua_setiuservalue(L, owner, place);
}

/* ---- Recording a scene ---- */

typedef struct {
    recorder recorder;
    luaL_Stream *stream; /* NULL once it has ended */
    spool spool;
    int error; /* the errno of a failed write */
} scene_recorder;

static bool write_stream(void *user, const char *bytes, size_t size)
{
    scene_recorder *r = user;
    bool written = r->stream->closef && spool_append(&r->spool, bytes, size);
    r->error = written ? r->error : errno;
    return !r->error && written;
}

static void flush_stream(scene_recorder *r)
{
    if (!r->error && r->stream->closef && !spool_flush(&r->spool))
        r->error = errno;
}

static tape_field optional_integer(lua_State *L, int index)
{
    bool given = !lua_isnoneornil(L, index);
    return (tape_field){
        .v = {given ? WITS_INTEGER : WITS_NIL, {.integer = luaL_optinteger(L, index, 0)}}};
}

static int record(lua_State *L)
{
    enum { WORLD = 1, STREAM, HASH_EVERY, NAMED, BESIDE, SEED, TICKS, ARGUMENTS };
    world *w = check_world(L, WORLD);
    luaL_Stream *stream = luaL_checkudata(L, STREAM, LUA_FILEHANDLE);
    lua_Integer every = luaL_optinteger(L, HASH_EVERY, 0);
    tape_field head[] = {TEXT_FIELD(WITS_VERSION),
                         {.s = check_span(L, NAMED)},
                         {.s = check_span(L, BESIDE)},
                         optional_integer(L, SEED),
                         optional_integer(L, TICKS)};
    int count = lua_gettop(L) - ARGUMENTS + 1;
    scene_recorder *r = push_userdata(L, RECORDER, sizeof *r);
    keep(L, -1, KEPT_WORLD, WORLD);
    keep(L, -1, KEPT_BYTES, STREAM);
    r->stream = stream;
    spool_open(&r->spool, stream->closef ? fileno(stream->f) : -1);
    recorder_begin(&r->recorder, w,
                   &(wits_recording_def){0, write_stream, r,
                                         every < UINT32_MAX ? (uint32_t)every : UINT32_MAX});
    tape_put(&r->recorder.tape, ENTRY_SCENE, head, count > 0 ? (size_t)count : 0);
    for (int i = 0; i < count; i++)
        tape_put_row(&r->recorder.tape, &(tape_field){.s = check_span(L, ARGUMENTS + i)});
    tape_flush(&r->recorder.tape);
    flush_stream(r);
    return 1;
}

static scene_recorder *self_recorder(lua_State *L)
{
    scene_recorder *r = luaL_checkudata(L, 1, RECORDER);
    luaL_argcheck(L, r->stream, 1, "the recording has ended");
    return r;
}

static int recorder_answer(lua_State *L)
{
    tape_field head[] = {{.s = check_span(L, 2)}, {.s = check_span(L, 3)}};
    tape_put(&self_recorder(L)->recorder.tape, ENTRY_ANSWER, head, 0);
    return 0;
}

static int mark_tick(lua_State *L)
{
    scene_recorder *r = lua_touserdata(L, lua_upvalueindex(1));
    if (r->stream)
        recorder_ticked(&r->recorder);
    return 0;
}

/* A method would have to check its object on every tick. */
static int recorder_marker(lua_State *L)
{
    self_recorder(L);
    lua_settop(L, 1);
    lua_pushcclosure(L, mark_tick, 1);
    return 1;
}

static int collect_recorder(lua_State *L)
{
    scene_recorder *r = lua_touserdata(L, 1);
    if (r->stream) {
        recorder_free(&r->recorder);
        flush_stream(r);
    }
    spool_close(&r->spool);
    r->stream = NULL;
    return 0;
}

static int recorder_finish(lua_State *L)
{
    scene_recorder *r = self_recorder(L);
    fault problem;
    bool whole = recorder_end(&r->recorder, lua_toboolean(L, 2), &problem);
    collect_recorder(L);
    if (!whole || r->error)
        return refuse(L, r->error ? strerror(r->error) : problem.message);
    lua_pushboolean(L, true);
    return 1;
}

/* ---- A reel: a recording that is being read ---- */

typedef struct {
    tape tape;
    player game; /* a scene's has only `world` and `seen` */
    bool plays;
} reel;

static reel *self_reel(lua_State *L)
{
    return luaL_checkudata(L, 1, REEL);
}

player *to_game(lua_State *L, int index)
{
    reel *r = luaL_testudata(L, index, REEL);
    return r && r->plays && r->game.world ? &r->game : NULL;
}

static void set_span(lua_State *L, const char *field, span bytes)
{
    lua_pushlstring(L, bytes.bytes, bytes.size);
    lua_setfield(L, -2, field);
}

static void push_scene(lua_State *L, tape *from)
{
    entry opening = from->opening;
    const tape_field *f = opening.head;
    lua_newtable(L);
    set_span(L, "named", f[1].s);
    set_span(L, "beside", f[2].s);
    if (f[3].v.type == WITS_INTEGER)
        set_integer(L, "seed", f[3].v.as.integer);
    if (f[4].v.type == WITS_INTEGER)
        set_integer(L, "ticks", f[4].v.as.integer);
    lua_newtable(L);
    for (uint32_t i = 0; i < opening.row_count; i++) {
        tape_field word;
        tape_row(from, &opening, &word);
        lua_pushlstring(L, word.s.bytes, word.s.size);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "arguments");
}

static int open_reel(lua_State *L)
{
    span bytes = check_span(L, 1);
    reel *r = push_userdata(L, REEL, sizeof *r);
    keep(L, -1, KEPT_BYTES, 1);
    fault problem;
    if (!tape_open(&r->tape, bytes, &problem))
        return refuse(L, problem.message);
    lua_newtable(L);
    set_span(L, "version", r->tape.opening.head[0].s);
    set_integer(L, "ticks", (lua_Integer)r->tape.ticks);
    set_flag(L, "complete", r->tape.complete);
    if (r->tape.opening.kind == ENTRY_SCENE) {
        push_scene(L, &r->tape);
        lua_setfield(L, -2, "scene");
    }
    return 2;
}

static int push_progress(lua_State *L, const player *p)
{
    if (p->problem.status != WITS_OK)
        return refuse(L, p->problem.message);
    lua_newtable(L);
    set_integer(L, "ticks", (lua_Integer)p->ticks);
    set_integer(L, "edits", p->edits_read);
    set_flag(L, "over", p->over);
    push_difference(L, &p->found);
    lua_setfield(L, -2, "difference");
    return 1;
}

static int reel_start(lua_State *L)
{
    reel *r = self_reel(L);
    const char *edits = luaL_optstring(L, 2, NULL);
    luaL_argcheck(L, r->tape.opening.kind == ENTRY_GAME && !r->game.world, 1,
                  "not a game's, at its start");
    lua_settop(L, 2);
    keep(L, 1, KEPT_EDITS, 2);
    r->plays = true;
    player_open(&r->game, &r->tape, edits);
    return push_progress(L, &r->game);
}

static int reel_step(lua_State *L)
{
    reel *r = self_reel(L);
    luaL_argcheck(L, r->plays, 1, "not started");
    player_step(&r->game);
    return push_progress(L, &r->game);
}

static int reel_watch(lua_State *L)
{
    reel *r = self_reel(L);
    luaL_argcheck(L, !r->game.world, 1, "it has a world");
    r->game.seen.out.world = r->game.world = check_world(L, 2);
    keep(L, 1, KEPT_WORLD, 2);
    return 0;
}

static int reel_answer(lua_State *L)
{
    tape *from = &self_reel(L)->tape;
    if (from->next.kind != ENTRY_ANSWER)
        return 0;
    entry taken = tape_take(from);
    lua_pushlstring(L, taken.head[0].s.bytes, taken.head[0].s.size);
    lua_pushlstring(L, taken.head[1].s.bytes, taken.head[1].s.size);
    return 2;
}

static entry take_mark(tape *from)
{
    entry taken;
    do
        taken = tape_take(from);
    while (taken.kind != ENTRY_TICKED && taken.kind != ENTRY_END && taken.kind != ENTRY_KIND_COUNT);
    return taken;
}

static int reel_runs_on(lua_State *L)
{
    const entry *next = &self_reel(L)->tape.next;
    lua_pushboolean(L, next->kind == ENTRY_END && next->head[0].s.bytes);
    return 1;
}

static int reel_check(lua_State *L)
{
    reel *r = self_reel(L);
    player *p = &r->game;
    luaL_argcheck(L, p->world && !r->plays, 1, "it watches no world");
    entry mark = take_mark(&r->tape);
    p->ticks += mark.kind == ENTRY_TICKED;
    p->over = mark.kind != ENTRY_TICKED;
    p->found.count = 0;
    if (mark.kind != ENTRY_KIND_COUNT)
        changes_check(&p->seen, &mark, &p->found, &p->problem);
    return push_progress(L, p);
}

/* Only one of the two may have hashed the whole world at a tick. */
static int reel_compare(lua_State *L)
{
    tape *ours = &self_reel(L)->tape, *theirs = &((reel *)luaL_checkudata(L, 2, REEL))->tape;
    player result = {.mem = memory_make(NULL, NULL)};
    while (!result.found.count && result.problem.status == WITS_OK) {
        entry a = take_mark(ours), b = take_mark(theirs);
        if (a.kind != ENTRY_TICKED || b.kind != ENTRY_TICKED)
            break;
        sides words = {{"the first", "the second"}, "unchanged"};
        result.ticks++;
        changes_compare(&result.mem, a.head[1].s, b.head[1].s, &words, &result.found,
                        &result.problem);
        if (a.head[0].u != b.head[0].u && result.found.first[0].of >= ASPECT_ACT_STATE)
            result.found.count = 0;
    }
    return push_progress(L, &result);
}

static world *self_reel_world(lua_State *L)
{
    world *w = self_reel(L)->game.world;
    luaL_argcheck(L, w, 1, "it has no world");
    return w;
}

static int reel_now(lua_State *L)
{
    lua_pushnumber(L, self_reel_world(L)->now);
    return 1;
}

static int reel_agents(lua_State *L)
{
    world *w = self_reel_world(L);
    lua_Integer count = 0;
    lua_newtable(L);
    for (seat at = seat_next(w, (seat){0}); at.block; at = seat_next(w, at)) {
        lua_newtable(L);
        set_integer(L, "id", agent_id(seat_agent(at)));
        set_span(L, "brain", span_of(at.block->brain->name->bytes));
        if (agent_name(at))
            set_span(L, "name", span_of(agent_name(at)));
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int reel_inspect(lua_State *L)
{
    lua_Integer id = luaL_checkinteger(L, 2);
    seat at = id == (uint32_t)id ? seat_of_id(self_reel_world(L), (uint32_t)id) : (seat){0};
    if (at.block)
        push_inspection(L, at);
    return at.block != NULL;
}

/* A scene's world may be collected first, so its reel must be closed by hand. */
static int reel_close(lua_State *L)
{
    reel *r = self_reel(L);
    lua_getiuservalue(L, 1, KEPT_WORLD);
    const world_handle *watched = lua_touserdata(L, -1);
    if (r->plays)
        player_free(&r->game);
    else if (r->game.world && watched->world)
        observer_free(&r->game.seen);
    r->plays = false;
    r->game.world = NULL;
    return 0;
}

int open_recordings(lua_State *L)
{
    static const luaL_Reg recorder_methods[] = {{"answer", recorder_answer},
                                                {"marker", recorder_marker},
                                                {"finish", recorder_finish},
                                                {"__gc", collect_recorder},
                                                {NULL, NULL}};
    static const luaL_Reg reel_methods[] = {{"start", reel_start},
                                            {"step", reel_step},
                                            {"watch", reel_watch},
                                            {"answer", reel_answer},
                                            {"check", reel_check},
                                            {"compare", reel_compare},
                                            {"runs_on", reel_runs_on},
                                            {"now", reel_now},
                                            {"agents", reel_agents},
                                            {"inspect", reel_inspect},
                                            {"close", reel_close},
                                            {"__gc", reel_close},
                                            {NULL, NULL}};
    static const luaL_Reg functions[] = {{"record", record}, {"open", open_reel}, {NULL, NULL}};
    define_class(L, RECORDER, recorder_methods);
    define_class(L, REEL, reel_methods);
    luaL_newlib(L, functions);
    return 1;
}
