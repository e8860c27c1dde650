/* Maps and routes as a C host sees them, and the path service on its threads. */
#include "fixture.h"

#include <math.h>

#define SEEKER                                                                                     \
    "wits.brain { name = 'seeker', restart = false, mover = wits.mover { jump = 2 }, "             \
    "blackboard = { pos = wits.vec(), goal = wits.vec(2, 0), path = wits.key 'path' }, "           \
    "root = wits.find_path { to = 'goal', into = 'path' } }"

static const char seeker[] = SCRIPT("return " SEEKER);
static const wits_cell wall = {INFINITY, true};

static wits_path route_to(wits_world *w, wits_vec goal, wits_brain mover)
{
    wits_path_question question = {sizeof question, .goals = &goal, 1, .mover = mover};
    wits_path route;
    ASSERT_OK(w, wits_find_path(w, &question, &route));
    return route;
}

static wits_path route_of(wits_world *w, wits_agent agent)
{
    wits_path route;
    ASSERT_OK(w, wits_get_path(w, agent, key_of(w, "seeker", "path"), &route));
    return route;
}

START_TEST(a_host_makes_edits_and_searches_a_grid)
{
    host h = {0};
    wits_world *w = open_world(&h, NULL);
    wits_vec origin = {0}, corner = {2, 1};
    ASSERT_FAILS(w, wits_set_cells(w, &origin, &origin, &wall, 0), WITS_ERROR_STATE, "no map");
    ASSERT_FAILS(w, wits_make_grid(w, 5000, 1, 4), WITS_ERROR_ARGUMENT, "4096");
    ASSERT_OK(w, wits_make_grid(w, 3, 2, 4));
    wits_cell cells[] = {{1}, wall, {1}, {1}, {3}, {1}};
    ASSERT_OK(w, wits_set_cells(w, &corner, &origin, cells, sizeof *cells));
    wits_path route = route_to(w, (wits_vec){2}, 0);
    ck_assert(route.step_count == 4 && route.cost == 1 + 2 + 2 + 1 && route.steps[1].to.x == 1);

    cells[1].cost = 1;
    cells[5].cost = NAN;
    ASSERT_FAILS(w, wits_set_cells(w, &origin, &corner, cells, sizeof *cells), WITS_ERROR_ARGUMENT,
                 "cost");
    ASSERT_FAILS(w, wits_set_cells(w, &origin, &(wits_vec){3}, &wall, 0), WITS_ERROR_ARGUMENT,
                 "outside");
    ck_assert_str_eq(route_to(w, (wits_vec){1}, 0).why, "the goal is in a wall");
    wits_path_question question = {sizeof question, {NAN}, &origin, 1};
    ASSERT_FAILS(w, wits_find_path(w, &question, &route), WITS_ERROR_ARGUMENT, "finite");

    static const char file[] = "type octile\nheight 1\nwidth 3\nmap\n.@.\n";
    ASSERT_FAILS(w, wits_read_grid(w, "a.map", file, sizeof file - 3), WITS_ERROR_LOAD, "a.map:5");
    ASSERT_OK(w, wits_read_grid(w, "a.map", file, sizeof file - 1));
    ck_assert_str_eq(route_to(w, (wits_vec){2}, 0).why, "there is no path");
    wits_remove_map(w);
    ASSERT_FAILS(w, wits_find_path(w, &question, &route), WITS_ERROR_STATE, "no map");
    close_world(&h);
}
END_TEST

START_TEST(a_host_makes_voxels_and_waypoints)
{
    host h = {0};
    wits_world *w = open_world(&h, seeker);
    wits_vec origin = {0}, end = {1};
    wits_voxel row[] = {{WITS_VOXEL_AIR}, {WITS_VOXEL_SOLID}};
    ASSERT_OK(w, wits_make_voxels(w, 2, 1, 3));
    ASSERT_OK(w, wits_set_voxels(w, &origin, &end, row, sizeof *row));
    ASSERT_FAILS(w, wits_set_voxels(w, &origin, &end, &(wits_voxel){9}, 0), WITS_ERROR_ARGUMENT,
                 "kind 9");
    ck_assert_ptr_nonnull(route_to(w, (wits_vec){1, 0, 1}, 0).why);
    wits_path route = route_to(w, (wits_vec){1, 0, 1}, wits_find_brain(w, "seeker"));
    ck_assert(route.step_count == 1 && route.steps->move == WITS_MOVE_JUMP && route.cost == 4);

    uint32_t far;
    ASSERT_FAILS(w, wits_add_waypoint(w, &origin, NULL), WITS_ERROR_STATE, "has voxels");
    ASSERT_OK(w, wits_make_waypoints(w));
    ASSERT_OK(w, wits_add_waypoint(w, &origin, NULL));
    ASSERT_OK(w, wits_add_waypoint(w, &(wits_vec){3, 4}, &far));
    ASSERT_OK(w, wits_link_waypoints(w, 0, far, -1, false));
    ck_assert(route_to(w, (wits_vec){3, 4}, 0).cost == 5);
    ASSERT_OK(w, wits_link_waypoints(w, 0, far, INFINITY, false));
    ck_assert_ptr_nonnull(route_to(w, (wits_vec){3, 4}, 0).why);
    ASSERT_OK(w, wits_remove_waypoint(w, far));
    ASSERT_FAILS(w, wits_remove_waypoint(w, far), WITS_ERROR_ARGUMENT, "no such node");
    close_world(&h);
}
END_TEST

START_TEST(a_sandboxed_script_has_maps_within_its_cap)
{
    static const char *const files[] = {"a.map", "type octile\nheight 1\nwidth 2\nmap\n..\n", NULL};
    host h = {.files = files};
    wits_world_def def = host_def(&h);
    def.memory_limit = 4 << 20;
    wits_world *w = open_with(&h, def,
                              SCRIPT("return wits.brain { name = 'digger', root = wits.act('dig', "
                                     "function(self) print(self:map():size().x) "
                                     "self:world():set_map(wits.grid { file = 'a.map' }) end) }"));
    ASSERT_OK(w, wits_make_grid(w, 7, 1, 8));
    spawn(w, "digger");
    tick(w, 2);
    ASSERT_LOG(&h, "7\n2\n");
    ASSERT_FAILS(w, run(w, "wits.grid { file = 'a.txt' }"), WITS_ERROR_LOAD, "ai/guard.map");
    ASSERT_FAILS(w, run(w, "wits.voxels { size = wits.vec(256, 256, 256) }"), WITS_ERROR_MEMORY,
                 "not enough memory");
    ASSERT_OK(w, run(w, "for i = 1, 20 do wits.voxels { size = wits.vec(64, 64, 128) } end"));
    close_world(&h);
}
END_TEST

/* ---- The host's navigation ---- */

static void detour(wits_world *w, void *user, wits_agent agent, const wits_path_question *question,
                   wits_path *route)
{
    wits_path_step *steps = user;
    steps[1].to = question->goals[0];
    *route = (wits_path){steps, 2, .why = steps[1].to.x < 0 ? "off the mesh" : NULL};
}

START_TEST(a_callback_finds_the_paths)
{
    host h = {0};
    wits_world *w = open_world(&h, seeker);
    wits_path_step steps[2] = {{{0.5, 9}, WITS_MOVE_FLY}};
    ASSERT_OK(w, wits_provide_paths(w, detour, steps));
    wits_agent found = spawn(w, "seeker"), lost = spawn(w, "seeker");
    ASSERT_OK(w, wits_set_vecs(w, &lost, 1, key_of(w, "seeker", "goal"), &(wits_vec){-1},
                               sizeof(wits_vec)));
    tick(w, 2);
    wits_path route = route_of(w, found);
    ck_assert(route.step_count == 2 && route.steps[0].move == WITS_MOVE_FLY);
    ck_assert(route.steps[0].to.x == 0.5 && route.steps[1].to.x == 2);
    ASSERT_HAS(wits_why(w, lost), "off the mesh");

    steps[0].to.y = NAN;
    spawn(w, "seeker");
    tick(w, 2);
    ASSERT_HAS(h.log, "step 0 of the host's path");
    close_world(&h);
}
END_TEST

START_TEST(the_command_queue_finds_the_paths)
{
    host h = {0};
    wits_world *w = open_world(&h, seeker);
    ASSERT_OK(w, wits_provide_command(w, "find_path"));
    wits_agent agents[5];
    uint64_t ids[COUNT(agents)];
    for (size_t i = 0; i < COUNT(agents); i++)
        agents[i] = spawn(w, "seeker");
    tick(w, 3);
    ASSERT_OK(w, wits_despawn(w, agents[1]));
    for (size_t i = 0; i < COUNT(agents); i++) {
        const wits_command *start = wits_next_command(w);
        ck_assert_str_eq(start->name, "find_path");
        ck_assert(start->agent == agents[i] && start->arg_count == 5);
        ck_assert(start->args[0].as.vec.x == 0 && start->args[1].as.vec.x == 2);
        ids[i] = start->id;
    }
    const wits_command *cancel = wits_next_command(w);
    ck_assert(cancel->kind == WITS_COMMAND_CANCEL && cancel->id == ids[1]);

    wits_path given = {&(wits_path_step){{2}}, 1, 7};
    ASSERT_OK(w, wits_complete_path(w, ids[0], &given));
    ASSERT_OK(w, wits_complete_path(w, ids[1], &given));
    ASSERT_OK(w, wits_complete_path(w, ids[2], &(wits_path){.why = "a locked door"}));
    ASSERT_OK(w, wits_complete(w, ids[3], WITS_SUCCESS, NULL));
    ASSERT_FAILS(w, wits_complete_path(w, ids[4], &(wits_path){NULL, 1}), WITS_ERROR_ARGUMENT,
                 "needs its steps");
    tick(w, 1);
    ck_assert(route_of(w, agents[0]).cost == 7);
    ASSERT_HAS(wits_why(w, agents[2]), "a locked door");
    ASSERT_HAS(h.log, "use wits_complete_path");
    ASSERT_HAS(wits_why(w, agents[4]), "waiting for the host's path");
    ck_assert_ptr_null(wits_next_command(w));
    close_world(&h);
}
END_TEST

/* ---- Threads and memory ---- */

enum { SIDE = 48, THREADS = 3 };

static void run_backwards(void *user, wits_task_fn *task, void *context, uint32_t count)
{
    ((host *)user)->log[0] = 'w';
    while (count-- > 0)
        task(context, count, count % THREADS);
}

static const char crowd[] =
    SCRIPT("return wits.brain { name = 'seeker', blackboard = { pos = wits.vec(), path = wits.key "
           "'path' }, "
           "root = wits.find_path { into = 'path', partial = true, smooth = true, "
           "to = function(self) return wits.vec(self:random(47), self:random(47)) end } }");

/* Returns a sum of the hashes of every tick. */
static uint64_t play(host *h, wits_world_def def, uint32_t neighbours, int agents, int ticks)
{
    wits_world *w = open_with(h, def, crowd);
    ASSERT_OK(w, wits_make_grid(w, SIDE, SIDE, neighbours));
    while (agents-- > 0)
        spawn(w, "seeker");
    h->fail_at += h->requests;
    h->fail_for = h->fail_at > h->requests;
    uint64_t sum = 0, hash = 0;
    for (int i = 0; i < ticks; i++) {
        wits_vec top = {i * 7 % (SIDE - 1) + 1, i * 11 % (SIDE - 9)}, foot = {top.x, top.y + 9};
        wits_set_cells(w, &top, &foot, &wall, 0);
        tick(w, 1);
        wits_hash(w, &hash);
        sum = sum * 31 + hash;
    }
    close_world(h);
    return sum;
}

START_TEST(threads_change_neither_the_answers_nor_their_ticks)
{
    static const uint64_t budgets[] = {0, 3000, 50000};
    for (size_t i = 0; i < 2 * COUNT(budgets); i++) {
        host alone = {0}, shared = {0};
        wits_world_def one = host_def(&alone), many = host_def(&shared);
        one.path_budget = many.path_budget = budgets[i / 2];
        many.run_tasks = run_backwards;
        many.threads = THREADS;
        uint32_t neighbours = i % 2 ? 4 : 8;
        ck_assert_uint_eq(play(&alone, one, neighbours, 40, 30),
                          play(&shared, many, neighbours, 40, 30));
        ck_assert(shared.log[0] == 'w' && !shared.errors);
    }
}
END_TEST

START_TEST(searching_survives_the_failure_of_any_allocation)
{
    bool reached = true;
    for (size_t allowed = 1; reached; allowed += 1 + allowed / 32) {
        host h = {.fail_at = allowed};
        wits_world_def def = host_def(&h);
        def.path_budget = 20000;
        play(&h, def, 8, 10, 4);
        reached = h.requests > h.fail_at;
        if (h.errors)
            ASSERT_HAS(h.log, "not enough memory");
    }
}
END_TEST

SUITE("api route", a_host_makes_edits_and_searches_a_grid, a_host_makes_voxels_and_waypoints,
      a_sandboxed_script_has_maps_within_its_cap, a_callback_finds_the_paths,
      the_command_queue_finds_the_paths, threads_change_neither_the_answers_nor_their_ticks,
      searching_survives_the_failure_of_any_allocation)
