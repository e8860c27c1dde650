/* Questions that Lua puts to a domain directly, and the counts of a world's planning. */
#include "bind/handles.h"
#include "search/domain.h"

enum { AT_DOMAIN = 1, AT_QUESTION, AT_PRICE, AT_ACTION, AT_JOB };

/* A slice of a search, and the Lua instructions that it counts as. */
enum { SLICE = 100000, SLICE_CHARGE = 1000 };

typedef struct {
    domain known;
    arena arena;
    puzzle puzzle;
    strips_search *search;
    text out;
} direct_job;

static packed packed_at(lua_State *L, int index)
{
    size_t length;
    const char *bytes = luaL_checklstring(L, index, &length);
    return (packed){bytes, bytes + length};
}

static const double *ask_costs(lua_State *L, direct_job *job)
{
    uint32_t count = puzzle_action_count(&job->puzzle);
    double *costs = arena_alloc(&job->arena, count * sizeof *costs);
    for (uint32_t i = 0; costs && i < count; i++, lua_pop(L, 1)) {
        plan_step step = puzzle_step(&job->puzzle, i, &job->out);
        if (job->out.cut)
            raise_no_memory(L);
        lua_pushvalue(L, AT_PRICE);
        lua_pushinteger(L, step.action);
        while (packed_left(&step.names))
            lua_pushstring(L, unpack_name(&step.names));
        lua_call(L, lua_gettop(L) - AT_JOB - 1, 1);
        costs[i] = lua_isnil(L, -1) ? step.cost : number_most(0, lua_tonumber(L, -1));
    }
    if (!costs)
        raise_no_memory(L);
    return costs;
}

static int solve(lua_State *L)
{
    direct_job *job = lua_touserdata(L, AT_JOB);
    puzzle *p = &job->puzzle;
    fault problem;
    if (!domain_read(&job->known, &job->arena, packed_at(L, AT_DOMAIN), &problem) ||
        !puzzle_read(p, packed_at(L, AT_QUESTION), &problem))
        raise_fault(L, &problem);
    uint64_t work = puzzle_ground(p);
    if (!work || (p->task && !(job->search = strips_search_new(job->arena.mem))))
        raise_no_memory(L);
    bind_charge(L, work / (SLICE / SLICE_CHARGE));
    const double *costs = ask_costs(L, job);
    if (p->task)
        puzzle_begin(p, job->search, costs);
    while (p->task && strips_step(job->search, SLICE) == STRIPS_SEARCHING)
        bind_charge(L, SLICE_CHARGE);
    text_clear(&job->out);
    if (lua_isnil(L, AT_ACTION))
        puzzle_answer(p, job->search, costs, &job->out);
    else if ((lua_Unsigned)lua_tointeger(L, AT_ACTION) < job->known.action_count)
        puzzle_say_why_not(p, job->search, (uint32_t)lua_tointeger(L, AT_ACTION), &job->out);
    if (job->out.cut || (p->task && strips_outcome(job->search)->status == STRIPS_OUT_OF_MEMORY))
        raise_no_memory(L);
    lua_pushlstring(L, text_string(&job->out), job->out.length);
    return 1;
}

int plan_directly(lua_State *L)
{
    runtime *shared = runtime_of(L);
    if (!shared)
        raise_no_memory(L);
    memory *mem = &shared->mem;
    direct_job job = {.arena = {mem}, .puzzle = {&job.known, {mem}}, .out = {mem}};
    lua_settop(L, AT_ACTION);
    lua_pushlightuserdata(L, &job);
    lua_pushcfunction(L, solve);
    lua_insert(L, 1);
    int status = lua_pcall(L, AT_JOB, 1, 0);
    strips_search_free(job.search);
    puzzle_free(&job.puzzle);
    arena_free(&job.arena);
    text_free(&job.out);
    return status == LUA_OK ? 1 : lua_error(L);
}

int world_plan_stats(lua_State *L)
{
    const inquiries *desk = &self_world(L)->plans;
    const struct {
        const char *name;
        uint64_t count;
    } counts[] = {{"searches", desk->searches},
                  {"hits", desk->hits},
                  {"work", desk->work},
                  {"waiting", desk->queue.count}};
    lua_createtable(L, 0, COUNT_OF(counts));
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        set_integer(L, counts[i].name, (lua_Integer)counts[i].count);
    return 1;
}
