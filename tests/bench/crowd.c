/* The two places where a workload's scripts run: a world, and a stock Lua state. */
#include "bench.h"

#include "cli/pool.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char bytes[4096];
} path;

static path script_path(const char *script)
{
    const char *source = getenv("WITS_SOURCE");
    path made;
    snprintf(made.bytes, sizeof made.bytes, "%s/tests/bench/%s", source ? source : ".", script);
    return made;
}

static void *counted(void *user, void *block, size_t old_size, size_t new_size)
{
    crowd *of = user;
    of->bytes += new_size - old_size;
    of->allocations += new_size > 0;
    if (new_size > 0)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

void must(const crowd *of, wits_status status)
{
    if (status != WITS_OK)
        give_up(of->world ? wits_last_error(of->world) : "cannot create a world");
}

static void run_tasks(void *user, wits_task_fn *task, void *context, uint32_t count)
{
    pool_run(((crowd *)user)->pool, task, context, count);
}

crowd *crowd_create(const char *script, const char *brain, size_t count)
{
    return crowd_with_threads(script, brain, count, 1);
}

crowd *crowd_with_threads(const char *script, const char *brain, size_t count, uint32_t threads)
{
    wits_world_def def = wits_default_world_def();
    def.threads = threads;
    return crowd_with(script, brain, count, def);
}

crowd *crowd_with(const char *script, const char *brain, size_t count, wits_world_def def)
{
    crowd *made = allocate(1, sizeof *made);
    def.allocate = counted;
    def.user = made;
    if (def.threads > 1) {
        if (!(made->pool = pool_create(def.threads)))
            give_up("cannot start the threads");
        def.run_tasks = run_tasks;
    }
    must(made, wits_world_create(&def, &made->world));
    must(made, wits_load_file(made->world, script_path(script).bytes));
    made->brain = wits_find_brain(made->world, brain);
    made->agents = allocate(count, sizeof(wits_agent));
    made->count = count;
    made->bytes_before_agents = made->bytes;
    for (size_t i = 0; i < count; i++)
        must(made, wits_spawn(made->world, made->brain, &made->agents[i]));
    return made;
}

void crowd_destroy(crowd *of)
{
    wits_world_destroy(of->world);
    pool_free(of->pool);
    free(of->agents);
    free(of);
}

void crowd_tick(crowd *of)
{
    must(of, wits_tick(of->world, 1.0 / 60));
}

wits_key crowd_key(const crowd *of, const char *name)
{
    wits_key found = wits_find_key(of->world, of->brain, name);
    must(of, found ? WITS_OK : WITS_ERROR_ARGUMENT);
    return found;
}

double crowd_sum(const crowd *of, const char *key)
{
    wits_key summed = crowd_key(of, key);
    double sum = 0, number;
    for (size_t i = 0; i < of->count; i++) {
        must(of, wits_get_number(of->world, of->agents[i], summed, &number));
        sum += number;
    }
    return sum;
}

double crowd_hash(const crowd *of)
{
    uint64_t hash;
    must(of, wits_hash(of->world, &hash));
    return (double)(hash >> 11);
}

/* The state's stack holds the baseline's two functions. */
enum { PLAIN_TICK = 2, PLAIN_RESULT };

static void call_plain(lua_State *L, int arguments, int results)
{
    if (lua_pcall(L, arguments, results, 0) != LUA_OK)
        give_up(lua_tostring(L, -1));
}

static void plain_tick(void *state)
{
    lua_pushvalue(state, PLAIN_TICK);
    call_plain(state, 0, 0);
}

static double plain_result(void *state)
{
    lua_pushvalue(state, PLAIN_RESULT);
    call_plain(state, 0, 1);
    return lua_tonumber(state, -1);
}

static void plain_finish(void *state)
{
    lua_close(state);
}

runner plain_lua(const char *name, size_t agents)
{
    lua_State *L = luaL_newstate();
    if (!L)
        give_up("not enough memory");
    luaL_openlibs(L);
    if (luaL_dofile(L, script_path("plain.lua").bytes))
        give_up(lua_tostring(L, -1));
    lua_settop(L, 1);
    lua_getfield(L, 1, name);
    lua_pushinteger(L, (lua_Integer)agents);
    call_plain(L, 1, 2);
    return (runner){L, agents, plain_tick, plain_result, plain_finish};
}
