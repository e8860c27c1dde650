/* A sequence of calls of the C API, on a world that plays one of the games. Callbacks make more
 * calls, and allocations fail when the input says so. A call that fails must change nothing, the
 * world must give back all its memory, and its recording must replay alike. */
#include "calls.h"

#include "base/hash.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <wits/lua.h>

/* The first byte's bits. */
enum { RECORDED = 1, ATTACHED = 2, FALLIBLE = 4, UNLOGGED = 8, THROTTLED = 16, THREADED = 32 };
enum { DEPTH_LIMIT = 3, THREADS = 3, SEED_COUNT = 24, SEED_SIZE = 600 };

/* ---- Calls ---- */

static bool hash_surely(caller *c, uint64_t *hash)
{
    tally before = c->tally;
    c->tally.fail_for = 0;
    bool hashed = wits_hash(c->world, hash) == WITS_OK;
    c->tally.fail_for = before.fail_for;
    c->tally.requests = before.requests;
    return hashed;
}

static void make_call(caller *c)
{
    unsigned number = pick(c, world_calls.count + service_calls.count), excuses = c->excuses;
    call_fn *call = number < world_calls.count ? world_calls.calls[number]
                                               : service_calls.calls[number - world_calls.count];
    uint64_t before = 0, after = 0;
    bool hashed = hash_surely(c, &before);
    if (getenv("WITS_FUZZ_LOG"))
        (void)fprintf(stderr, "%*scall %u\n", (int)c->depth * 2, "", number);
    wits_status status = call(c, c->world);
    if (status != WITS_OK && status != WITS_ERROR_SCRIPT && hashed && excuses == c->excuses)
        REQUIRE_THAT(hash_surely(c, &after) && before == after, wits_last_error(c->world));
}

void call_back_in(caller *c)
{
    c->excuses++;
    c->depth++;
    while (c->depth <= DEPTH_LIMIT && pick(c, 3) == 2)
        make_call(c);
    c->depth--;
}

static void plan_failure(caller *c)
{
    static const size_t lengths[] = {1, 2, 3, 40};
    size_t wait = pick(c, 16);
    wait <<= pick(c, 8);
    c->tally.fail_at = c->tally.requests + wait + pick(c, 4);
    c->tally.fail_for = PICK(c, lengths);
}

/* ---- The world ---- */

static void hear(void *user, wits_log_level level, const char *message)
{
    caller *c = user;
    if (c->world)
        call_back_in(c);
    limited_def(NULL).log(user, level, message);
}

static void run_backwards(void *user, wits_task_fn *task, void *context, uint32_t count)
{
    while (count-- > 0)
        task(context, count, count % THREADS);
}

static void create(caller *c, unsigned bits)
{
    wits_world_def def = limited_def(&c->tally);
    def.tick_path = pick(c, 3);
    def.log = bits & UNLOGGED ? NULL : hear;
    def.turn_budget = bits & THROTTLED ? 2 : 0;
    def.plan_budget = bits & THROTTLED ? 5 : def.plan_budget;
    def.run_tasks = bits & THREADED ? run_backwards : NULL;
    def.threads = bits & THREADED ? THREADS : 0;
    if ((bits & (ATTACHED | RECORDED)) != ATTACHED) {
        REQUIRE(wits_world_create(&def, &c->world) == WITS_OK);
        return;
    }
    c->lua = luaL_newstate();
    REQUIRE(c->lua);
    luaL_openlibs(c->lua);
    REQUIRE(!luaL_dostring(c->lua, "package.path = 'tests/fuzz/scripts/?.lua' print = type"));
    REQUIRE(wits_world_attach(&def, c->lua, &c->world) == WITS_OK);
}

bool write_to_text(void *user, const char *bytes, size_t size)
{
    text_add_bytes(user, bytes, size);
    return true;
}

/* Returns whether `recording` has a whole game in which no allocation failed. */
static bool play(const uint8_t *bytes, size_t size, text *recording)
{
    caller c = {.at = bytes, .end = bytes + size, .saved = {recording->mem}};
    unsigned bits = pick(&c, 64);
    create(&c, bits);
    wits_recording_def def = {sizeof def, write_to_text, recording, 1};
    if (bits & RECORDED)
        REQUIRE_OK(c.world, wits_start_recording(c.world, &def));
    make_map(c.world, pick(&c, MAP_KINDS));
    begin_game(&c, &PICK(&c, games));
    while (c.at < c.end) {
        if (bits & FALLIBLE && pick(&c, 4) == 3)
            plan_failure(&c);
        make_call(&c);
    }
    bool whole = wits_stop_recording(c.world) == WITS_OK && bits & RECORDED && !c.tally.failures;
    wits_world_destroy(c.world);
    if (c.lua)
        lua_close(c.lua);
    REQUIRE(c.tally.bytes == 0);
    text_free(&c.saved);
    return whole;
}

static void run(char *bytes, size_t size)
{
    memory mem = memory_make(NULL, NULL);
    text recording = {&mem};
    fault why = {WITS_OK};
    if (play((const uint8_t *)bytes, size, &recording))
        REQUIRE_THAT(replays_alike(recording.bytes, recording.length, &why), why.message);
    text_free(&recording);
}

/* ---- Seeds ---- */

static void fill_at_random(uint64_t stream, uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)random_bits(&stream);
}

void record_random_calls(unsigned seed, text *into)
{
    uint8_t bytes[SEED_SIZE / 2];
    fill_at_random(seed, bytes, sizeof bytes);
    bytes[0] = RECORDED;
    REQUIRE(play(bytes, sizeof bytes, into));
}

static void seed(const char *folder)
{
    for (unsigned i = 0; i < SEED_COUNT; i++) {
        uint8_t bytes[SEED_SIZE];
        fill_at_random(i, bytes, sizeof bytes);
        write_seed(folder, i, bytes, sizeof bytes);
    }
}

const target calls_target = {"calls", run, NULL, seed};
