/* native.pddl: reads two PDDL texts and plans for them, all within one call, so that no memory that
 * the collector cannot see outlives it. */
#include "formats/pddl.h"
#include "bind/plans.h"

enum { AT_DOMAIN = 1, AT_PROBLEM, AT_DOMAIN_NAME, AT_PROBLEM_NAME, AT_OPTIONS, AT_JOB };

/* A slice of search is a few milliseconds. A unit of it costs a script one instruction. */
enum { SEARCH_SLICE = 1 << 20, INSTRUCTIONS_PER_BYTE = 4, INSTRUCTIONS_PER_GROUNDING_WORK = 4 };

/* Grounding may take this much work for each action that it may make, and at least the second. */
enum { WORK_PER_ACTION = 250, LEAST_WORK = 500000000 };

typedef struct {
    lua_State *L;
    arena data;
    lifted_domain domain;
    lifted_problem problem;
    planning plan;
    uint64_t charged;
    bool raised; /* the error is on top of the stack */
} pddl_job;

static source_file file_at(lua_State *L, int contents, int name)
{
    source_file file = {luaL_checkstring(L, name)};
    file.bytes = luaL_checklstring(L, contents, &file.length);
    bind_charge(L, (uint64_t)file.length * INSTRUCTIONS_PER_BYTE);
    return file;
}

/* No more than `most`, which also stands for none. */
static uint64_t limit_at(lua_State *L, const char *name, uint64_t most)
{
    uint64_t given = (uint64_t)integer_in(L, AT_OPTIONS, name, 0);
    return given == 0 || given > most ? most : given;
}

/* Takes the options and the job. Charges for the work so far, and returns whether to go on. */
static int report(lua_State *L)
{
    pddl_job *job = lua_touserdata(L, 2);
    const strips_result *result = job->plan.task ? strips_outcome(job->plan.search) : NULL;
    bind_charge(L, result ? result->work - job->charged
                          : LIFTED_POLL_WORK * INSTRUCTIONS_PER_GROUNDING_WORK);
    job->charged = result ? result->work : 0;
    if (lua_getfield(L, 1, "progress") != LUA_TNIL) {
        lua_pushinteger(L, result ? result->nodes : 0);
        push_number(L, result ? result->bound : 0);
        lua_call(L, 2, 1);
    }
    lua_pushboolean(L, !lua_isboolean(L, -1) || lua_toboolean(L, -1));
    return 1;
}

/* No error may pass through the grounder, so one is kept for later. */
static bool should_stop(void *user)
{
    pddl_job *job = user;
    lua_State *L = job->L;
    lua_pushcfunction(L, report);
    lua_pushvalue(L, AT_OPTIONS);
    lua_pushlightuserdata(L, job);
    job->raised = lua_pcall(L, 2, 1, 0) != LUA_OK;
    if (job->raised)
        return true;
    bool going = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return !going;
}

static int solve(lua_State *L, pddl_job *job)
{
    planning *p = &job->plan;
    size_t used_before = p->mem->used;
    lifted_limits limits = {(uint32_t)limit_at(L, "action_limit", INT32_MAX),
                            (size_t)limit_at(L, "memory_limit", SIZE_MAX), 0, should_stop, job};
    limits.work = (uint64_t)limits.actions * WORK_PER_ACTION;
    if (limits.work < LEAST_WORK)
        limits.work = LEAST_WORK;
    planning_ground(p, &job->domain, &job->problem, &limits);
    if (job->raised)
        return lua_error(L);

    if (p->ground) {
        strips_question *question = &p->ground->question;
        size_t used = p->mem->used > used_before ? p->mem->used - used_before : 0;
        question->memory_limit = used < limits.memory ? limits.memory - used : 1;
        question->node_limit = (uint32_t)limit_at(L, "node_limit", UINT32_MAX);
        lua_getfield(L, AT_OPTIONS, "fast");
        question->mode = lua_toboolean(L, -1) ? STRIPS_FAST : STRIPS_CHEAPEST;
    }
    planning_status status;
    while ((status = planning_step(p, SEARCH_SLICE)) == PLANNING_SEARCHING && !should_stop(job))
        ;
    return job->raised ? lua_error(L) : push_planning(L, p, status);
}

static int read_and_solve(lua_State *L)
{
    pddl_job *job = lua_touserdata(L, AT_JOB);
    source_file domain = file_at(L, AT_DOMAIN, AT_DOMAIN_NAME);
    source_file problem = file_at(L, AT_PROBLEM, AT_PROBLEM_NAME);
    fault why;
    if (!pddl_read(&job->data, domain, problem, &job->domain, &job->problem, &why)) {
        if (why.status != WITS_ERROR_LOAD)
            raise_fault(L, &why);
        lua_pushnil(L);
        lua_pushstring(L, why.message);
        return 2;
    }
    if (lua_istable(L, AT_OPTIONS))
        return solve(L, job);
    lua_pushboolean(L, true);
    return 1;
}

int run_pddl(lua_State *L)
{
    memory *mem = &runtime_of(L)->mem;
    pddl_job job = {L, {mem}, .plan = {mem}};
    lua_settop(L, AT_OPTIONS);
    lua_pushlightuserdata(L, &job);
    lua_pushcfunction(L, read_and_solve);
    lua_insert(L, 1);
    int status = lua_pcall(L, AT_JOB, LUA_MULTRET, 0);
    planning_free(&job.plan);
    arena_free(&job.data);
    return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}
