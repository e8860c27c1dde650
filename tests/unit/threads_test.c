/* Real threads: workers under one world, and worlds side by side. `scripts/test threads` runs this
 * under ThreadSanitizer. The threads share no lock or counter of the test's, which would hide a
 * race from it. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's */

#include "games.h"

#include <pthread.h>

enum { THREADS = 3, SIDE = 40, TICKS = 8 };

typedef struct {
    wits_task_fn *task;
    void *context;
    uint32_t count, thread;
} share;

typedef struct {
    host h;
    size_t batches;
} threaded_host;

static void *do_share(void *given)
{
    const share *mine = given;
    for (uint32_t item = mine->thread; item < mine->count; item += THREADS)
        mine->task(mine->context, item, mine->thread);
    return NULL;
}

static void run_on_new_threads(void *user, wits_task_fn *task, void *context, uint32_t count)
{
    pthread_t ids[THREADS];
    share shares[THREADS];
    ((threaded_host *)user)->batches++;
    for (uint32_t i = 0; i < THREADS; i++) {
        shares[i] = (share){task, context, count, i};
        EXPECT(pthread_create(&ids[i], NULL, do_share, &shares[i]) == 0);
    }
    for (uint32_t i = 0; i < THREADS; i++)
        EXPECT(pthread_join(ids[i], NULL) == 0);
}

/* ---- Workers ---- */

typedef enum { EVEN_GRID, UNEVEN_GRID, VOXELS, WAYPOINTS, NO_MAP } ground;

static void lay(wits_world *w, ground kind)
{
    if (kind == EVEN_GRID || kind == UNEVEN_GRID)
        ASSERT_OK(w, wits_make_grid(w, SIDE, SIDE, 8));
    if (kind == UNEVEN_GRID)
        ASSERT_OK(w, wits_set_cells(w, VEC(9, 9), VEC(20, 20), &(wits_cell){3}, 0));
    if (kind == VOXELS)
        ASSERT_OK(w, wits_make_voxels(w, SIDE, SIDE, 3));
    if (kind == WAYPOINTS)
        ASSERT_OK(w, wits_make_waypoints(w));
    for (uint32_t i = 0; kind == WAYPOINTS && i < 200; i++) {
        ASSERT_OK(w, wits_add_waypoint(w, VEC(i * 7 % SIDE, i * 3 % (SIDE - 3)), NULL));
        if (i)
            ASSERT_OK(w, wits_link_waypoints(w, i / 2, i, -1, false));
    }
}

/* An edit leaves the map's caches stale, for whoever asks next. */
static void edit(wits_world *w, ground kind, uint32_t step)
{
    wits_vec top = {step * 7 % SIDE, step * 11 % (SIDE - 9)}, foot = {top.x, top.y + 9};
    if (kind == EVEN_GRID || kind == UNEVEN_GRID)
        ASSERT_OK(w, wits_set_cells(w, &top, &foot, &(wits_cell){INFINITY, true}, 0));
    if (kind == VOXELS)
        ASSERT_OK(w, wits_set_voxels(w, &top, &foot, &(wits_voxel){WITS_VOXEL_SOLID}, 0));
    if (kind == WAYPOINTS)
        ASSERT_OK(w, wits_link_waypoints(w, step, 199 - step, -1, false));
}

typedef struct {
    const char *script;
    int agents;
    ground kind;
    uint64_t budget;
} crowd;

static uint64_t play_crowd(const crowd *of, bool threaded)
{
    threaded_host own = {0};
    wits_world_def def = host_def(&own.h);
    def.path_budget = def.plan_budget = of->budget;
    def.run_tasks = threaded ? run_on_new_threads : NULL;
    def.threads = THREADS;
    wits_world *w = open_with(&own.h, def, of->script);
    lay(w, of->kind);
    wits_key pos = key_of(w, "b", "pos");
    for (int i = 0; i < of->agents; i++)
        ASSERT_OK(w, wits_set_vecs(w, (wits_agent[]){spawn(w, "b")}, 1, pos,
                                   VEC(i * 37 % SIDE, i * 11 % (SIDE - 1)), sizeof(wits_vec)));
    uint64_t sum = 0, hash = 0;
    for (uint32_t i = 0; i < TICKS; i++) {
        edit(w, of->kind, i);
        tick(w, 1);
        ASSERT_OK(w, wits_hash(w, &hash));
        sum = sum * 31 + hash;
    }
    ASSERT_LOG(&own.h, "");
    ck_assert(threaded == (own.batches > 0));
    close_world(&own.h);
    return sum;
}

static void compare(crowd of)
{
    ck_assert_uint_eq(play_crowd(&of, true), play_crowd(&of, false));
}

START_TEST(paths_are_the_same_on_workers)
{
    static const char script[] = SCRIPT(
        "local function anywhere(self) return wits.vec(self:random(39), self:random(39)) end "
        "return wits.brain { name = 'b', mover = wits.mover { jump = 2, fall = 1 },"
        "  blackboard = { pos = wits.vec(), speed = 3, way = wits.key 'path' },"
        "  root = wits.random {"
        "    wits.find_path { into = 'way', partial = true, smooth = true, to = anywhere },"
        "    wits.find_path { into = 'way', within = 2, to = function(self)"
        "      return { anywhere(self), anywhere(self) } end },"
        "    wits.timeout(2, wits.move_to(wits.vec(39, 39), { flow = true })),"
        "    wits.timeout(2, wits.wander { radius = 20 }) } }");
    for (ground kind = EVEN_GRID; kind < NO_MAP; kind++) {
        compare((crowd){script, 40, kind, 0});
        compare((crowd){script, 40, kind, 5000});
    }
}
END_TEST

START_TEST(plans_are_the_same_on_workers)
{
    static const char script[] = SCRIPT(
        "local keys, counters, actions = { pos = wits.vec() }, {}, {} "
        "for name in ('abcde'):gmatch '.' do"
        "  keys[name], counters[name] = 0, { max = 7 }"
        "  actions[#actions + 1] = { name = name, gives = name .. ' + 1', run = wits.wait(9) } "
        "end "
        "local domain = wits.domain { counters = counters, actions = actions } "
        "local function planner(fast) return wits.timeout(2, wits.planner { domain = domain,"
        "  fast = fast, goal = 'a >= 7 and b >= 7 and c >= 7 and d >= 7 and e >= 7' }) end "
        "return wits.brain { name = 'b', blackboard = keys, root = wits.sequence {"
        "  wits.act('roll', function(self) for name in ('abcde'):gmatch '.' do"
        "    self[name] = self:random(0, 4) end end),"
        "  wits.random { planner(false), planner(true) } } }");
    compare((crowd){script, 16, NO_MAP, 5000});
    compare((crowd){script, 16, NO_MAP, 50000});
}
END_TEST

START_TEST(sight_is_the_same_on_workers)
{
    static const char script[] =
        SCRIPT("return wits.brain { name = 'b', tags = { 'body' }, blackboard = { pos = wits.vec(),"
               "  facing = wits.vec(1), team = 'red', seen = wits.key 'agent', count = 0 },"
               "  senses = { eyes = wits.sight { range = 3, cone = 120, tag = 'body', team = 'own',"
               "    into = 'seen', count_into = 'count' } } }");
    for (ground kind = UNEVEN_GRID; kind <= NO_MAP; kind++)
        compare((crowd){script, 700, kind, 0});
}
END_TEST

/* ---- Worlds side by side ---- */

enum { GAMES = COUNT(games) };

static void *play_all_games(void *matches)
{
    for (size_t i = 0; i < GAMES; i++) {
        match *m = (match *)matches + i;
        *m = match_of(&games[i]);
        m->watched = true;
        trial_play(&m->s, play_match, (sample){0});
    }
    return NULL;
}

/* The threads come first, so that they are the first to use anything that is made on first use. */
START_TEST(two_worlds_in_two_threads_play_as_they_do_alone)
{
    static match first[GAMES], second[GAMES], alone[GAMES];
    pthread_t ids[2];
    ck_assert_int_eq(pthread_create(&ids[0], NULL, play_all_games, first), 0);
    ck_assert_int_eq(pthread_create(&ids[1], NULL, play_all_games, second), 0);
    ck_assert_int_eq(pthread_join(ids[0], NULL) | pthread_join(ids[1], NULL), 0);
    play_all_games(alone);
    for (size_t i = 0; i < GAMES; i++) {
        ck_assert_mem_eq(first[i].s.hashes, alone[i].s.hashes, sizeof alone[i].s.hashes);
        ck_assert_mem_eq(second[i].s.hashes, alone[i].s.hashes, sizeof alone[i].s.hashes);
    }
}
END_TEST

SUITE("threads", paths_are_the_same_on_workers, plans_are_the_same_on_workers,
      sight_is_the_same_on_workers, two_worlds_in_two_threads_play_as_they_do_alone)
