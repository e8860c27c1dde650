/* native.path_lengths: reads a Moving AI map and its queries and answers them, all within one call,
 * so that no memory that the collector cannot see outlives it. */
#include "formats/movingai.h"
#include "bind/handles.h"
#include "search/grid.h"

enum { AT_MAP = 1, AT_QUERIES, AT_MAP_NAME, AT_QUERIES_NAME, AT_JOB };

typedef struct {
    memory *mem;
    terrain *land, *waters; /* the second is read when a query starts off the land */
    movingai_queries queries;
    path_search *search;
} lengths_job;

static source_file file_at(lua_State *L, int contents, int name)
{
    source_file file = {luaL_checkstring(L, name)};
    file.bytes = luaL_checklstring(L, contents, &file.length);
    return file;
}

static terrain *medium_at(lua_State *L, lengths_job *job, wits_vec start, fault *why)
{
    if (grid_open((const grid *)job->land, (int32_t)start.x, (int32_t)start.y))
        return job->land;
    if (!job->waters)
        job->waters = movingai_read_waters(job->mem, file_at(L, AT_MAP, AT_MAP_NAME), why);
    return job->waters;
}

static bool push_lengths(lua_State *L, lengths_job *job, fault *why)
{
    job->search = path_search_new(job->mem);
    if (!job->search)
        return fault_no_memory(why);
    lua_createtable(L, (int)job->queries.count, 0);
    for (uint32_t i = 0; i < job->queries.count; i++) {
        const movingai_query *query = &job->queries.items[i];
        terrain *medium = medium_at(L, job, query->from, why);
        if (!medium)
            return false;
        path_begin(job->search, medium, &(path_question){query->from, &query->to, 1});
        path_status status = path_advance(job->search, UINT64_MAX);
        if (status == PATH_OUT_OF_MEMORY)
            return fault_no_memory(why);
        lua_pushnumber(L, status == PATH_FOUND ? path_outcome(job->search)->cost : -1);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return true;
}

static int read_and_answer(lua_State *L)
{
    lengths_job *job = lua_touserdata(L, AT_JOB);
    source_file queries = file_at(L, AT_QUERIES, AT_QUERIES_NAME);
    fault why;
    job->land = movingai_read_map(job->mem, file_at(L, AT_MAP, AT_MAP_NAME), &why);
    if (job->land && movingai_read_queries(job->mem, queries, job->land, &job->queries, &why) &&
        push_lengths(L, job, &why))
        return 1;
    if (why.status != WITS_ERROR_LOAD)
        raise_fault(L, &why);
    lua_pushnil(L);
    lua_pushstring(L, why.message);
    return 2;
}

int path_lengths(lua_State *L)
{
    lengths_job job = {&runtime_of(L)->mem};
    lua_settop(L, AT_QUERIES_NAME);
    lua_pushlightuserdata(L, &job);
    lua_pushcfunction(L, read_and_answer);
    lua_insert(L, 1);
    int status = lua_pcall(L, AT_JOB, LUA_MULTRET, 0);
    path_search_free(job.search);
    array_free(job.mem, &job.queries);
    terrain_free(job.land);
    terrain_free(job.waters);
    return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}
