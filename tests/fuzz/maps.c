/* A Moving AI map, a form feed and its queries. Each path must pass, step by step, and cost what
 * the way back does. */
#include "fuzz.h"

#include "formats/movingai.h"

enum { QUERY_LIMIT = 8 };

/* INFINITY if there is no path. */
static double cost_between(path_search *search, terrain *land, wits_vec from, wits_vec to,
                           bool smooth)
{
    path_begin(search, land, &(path_question){from, &to, 1, .smooth = smooth});
    if (path_advance(search, UINT64_MAX) != PATH_FOUND)
        return INFINITY;
    const path_result *path = path_outcome(search);
    for (uint32_t i = 0; i < path->step_count; from = path->steps[i++].to)
        REQUIRE(terrain_passes(land, NULL, from, path->steps[i].to, path->steps[i].move));
    REQUIRE(from.x == to.x && from.y == to.y);
    return path->cost;
}

static void answer(memory *mem, terrain *land, const movingai_queries *queries)
{
    path_search *search = path_search_new(mem);
    for (uint32_t i = 0; i < queries->count && i < QUERY_LIMIT; i++) {
        wits_vec from = queries->items[i].from, to = queries->items[i].to;
        double there = cost_between(search, land, from, to, false);
        double back = cost_between(search, land, to, from, true);
        REQUIRE(there == back || fabs(there - back) < 1e-9);
        REQUIRE(terrain_connects(land, NULL, from, to) == (there < INFINITY));
        REQUIRE(terrain_sees(land, from, to) == terrain_sees(land, to, from));
    }
    path_search_free(search);
}

static void run(char *bytes, size_t size)
{
    tally from = {0};
    memory mem = memory_make(tally_allocate, &from);
    source_file files[2];
    movingai_queries queries = {0};
    fault why;
    split_files(bytes, size, files);
    terrain *land = movingai_read_map(&mem, files[0], &why);
    if (land && movingai_read_queries(&mem, files[1], land, &queries, &why))
        answer(&mem, land, &queries);
    else
        require_placed(&why);
    array_free(&mem, &queries);
    terrain_free(land);
    free_files(files);
    REQUIRE(from.bytes == 0);
}

const target maps_target = {"maps", run};
