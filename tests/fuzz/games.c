#include "games.h"

#include "search/paths/terrain.h"
#include "space/maps.h"

#include <math.h>

const game games[GAME_COUNT] = {{"trees.lua", {"crowd", "servant", "clerk"}},
                                {"minds.lua", {"chooser", "pupil", "schemer"}},
                                {"space.lua", {"walker", "hunter", "scout"}},
                                {"jobs.lua", {"sawyer", "foreman", "log"}}};

static void make_waypoints(wits_world *w)
{
    static const wits_vec points[] = {{0, 0}, {3, 0}, {5, 4}, {0, 4}, {7, 4}};
    wits_make_waypoints(w);
    for (uint32_t i = 0; i < COUNT(points); i++) {
        wits_add_waypoint(w, &points[i], NULL);
        wits_link_waypoints(w, i / 2, i, i == 3 ? 9 : -1, false);
    }
}

void make_map(wits_world *w, unsigned kind)
{
    wits_vec from = {1, 2}, to = {6, 2}, pond = {4, 4};
    if (kind == MAP_EVEN || kind == MAP_UNEVEN) {
        wits_make_grid(w, 8, 5, 8);
        wits_set_cells(w, &from, &to, &(wits_cell){INFINITY, true}, 0);
    }
    if (kind == MAP_UNEVEN) {
        wits_set_cells(w, &pond, &pond, &(wits_cell){3}, 0);
    } else if (kind == MAP_VOXELS) {
        wits_make_voxels(w, 8, 5, 3);
        wits_set_voxels(w, &from, &to, &(wits_voxel){WITS_VOXEL_SOLID, 7}, 0);
        wits_set_voxels(w, &pond, &pond, &(wits_voxel){WITS_VOXEL_WATER}, 0);
    } else if (kind == MAP_WAYPOINTS) {
        make_waypoints(w);
    }
}

bool has_large_map(wits_world *w)
{
    const terrain *land = world_terrain(w);
    return land && land->ops->node_count(land) > 1 << 16;
}

void explain_world(wits_world *w)
{
    wits_agent agents[16];
    size_t count = wits_agents(w, agents, COUNT(agents));
    for (size_t i = 0; i < count && i < COUNT(agents); i++) {
        look_at(wits_why(w, agents[i]));
        if (wits_job_of(w, agents[i]))
            look_at(wits_why_job(w, wits_job_of(w, agents[i])));
    }
    const wits_shape *shapes = NULL;
    if (wits_overlay(w, 0, WITS_ALL_LAYERS, &shapes, &count) == WITS_OK)
        for (size_t i = 0; i < count; i++)
            look_at(shapes[i].text);
}
