/* Saves of maps, searches, senses and squads as a C host meets them. */
#include "fixture.h"

#include <math.h>

static const char script[] = SCRIPT(
    "local function keys() return { pos = wits.vec(), team = 'red', seen = 0,"
    "  path = wits.key 'path' } end "
    "local far = wits.vec(15, 15) "
    "return { wits.brain { name = 'rock', blackboard = keys() },"
    "  wits.brain { name = 'seeker', blackboard = keys(), restart = false,"
    "    root = wits.find_path { to = far, into = 'path' } },"
    "  wits.brain { name = 'eye', blackboard = keys(),"
    "    senses = { eyes = wits.sight { range = 5, count_into = 'seen' } } },"
    "  wits.brain { name = 'scout', tags = 'scout', blackboard = keys(), remembers = {},"
    "    senses = { eyes = wits.sight { range = 5 }, ears = wits.hearing { every = 1 } },"
    "    scent = { strength = 2 }, heat_maps = { seen = wits.heat_map { sense = 'eyes' } },"
    "    root = wits.token('t', 1, wits.move_to(far, { flow = true }), { wait = true }) } }");

static void put(wits_world *w, wits_agent agent, const char *brain, double x)
{
    ASSERT_OK(w,
              wits_set(w, agent, key_of(w, brain, "pos"), &(wits_value){WITS_VEC, {.vec = {x}}}));
}

static uint64_t hash_of(wits_world *w)
{
    uint64_t hash;
    ASSERT_OK(w, wits_hash(w, &hash));
    return hash;
}

static void carry(wits_world *from, wits_world *to)
{
    const void *bytes;
    size_t size;
    ASSERT_OK(from, wits_save(from, &bytes, &size));
    ASSERT_OK(to, wits_load(to, bytes, size, NULL));
}

static wits_world *open_queued(host *h, const char *command)
{
    wits_world *w = open_world(h, script);
    ASSERT_OK(w, wits_provide_command(w, command));
    return w;
}

static void go_straight(wits_world *w, void *user, wits_agent agent,
                        const wits_path_question *question, wits_path *route)
{
    static const wits_path_step step = {{15, 15}};
    *route = (wits_path){&step, 1, 42};
}

static double cost_found(wits_world *w, wits_agent seeker)
{
    wits_path route;
    ASSERT_OK(w, wits_get_path(w, seeker, key_of(w, "seeker", "path"), &route));
    return route.cost;
}

START_TEST(a_question_for_a_path_is_put_again_to_whoever_finds_paths)
{
    host first = {0}, second = {0}, third = {0};
    wits_world *w = open_queued(&first, "find_path"), *later = open_queued(&second, "find_path");
    wits_agent seeker = spawn(w, "seeker");
    tick(w, 2);
    uint64_t id = wits_next_command(w)->id;
    carry(w, later);
    const wits_command *again = wits_next_command(later);
    ck_assert(again->id == id && again->resumed && again->args[1].as.vec.x == 15);
    ck_assert_ptr_null(wits_next_command(later));
    ASSERT_OK(later, wits_complete_path(later, id, &(wits_path){&(wits_path_step){{15}}, 1, 7}));
    carry(later, w);
    tick(w, 1);
    ck_assert_double_eq(cost_found(w, seeker), 7);

    seeker = spawn(later, "seeker");
    tick(later, 1);
    wits_world *other = open_world(&third, script);
    ASSERT_OK(other, wits_provide_paths(other, go_straight, NULL));
    carry(later, other);
    ck_assert_ptr_null(wits_next_command(other));
    tick(other, 1);
    ck_assert_double_eq(cost_found(other, seeker), 42);
    close_world(&first);
    close_world(&second);
    close_world(&third);
}
END_TEST

START_TEST(a_ray_is_asked_again_from_where_it_was_asked)
{
    host first = {0}, second = {0}, third = {0};
    wits_world *w = open_queued(&first, "line_of_sight");
    wits_world *later = open_queued(&second, "line_of_sight"), *plain = open_world(&third, script);
    wits_agent eye = spawn(w, "eye");
    put(w, eye, "eye", 1);
    put(w, spawn(w, "rock"), "rock", 2);
    put(w, spawn(w, "rock"), "rock", 3);
    tick(w, 1);
    ASSERT_OK(w, wits_complete(w, wits_next_command(w)->id, WITS_FAILURE, NULL));
    uint64_t id = wits_next_command(w)->id;
    put(w, eye, "eye", 50);
    carry(w, later);
    ck_assert_uint_eq(hash_of(later), hash_of(w));
    const wits_command *again = wits_next_command(later);
    ck_assert(again->id == id && again->resumed);
    ck_assert(again->args[0].as.vec.x == 1 && again->args[1].as.vec.x == 3);
    ck_assert_ptr_null(wits_next_command(later));
    ASSERT_OK(later, wits_complete(later, id, WITS_SUCCESS, NULL));
    put(later, eye, "eye", 3);
    tick(later, 1);
    ck_assert_double_eq(number_of(later, eye, key_of(later, "eye", "seen")), 1);

    carry(w, plain);
    ck_assert_ptr_null(wits_next_command(plain));
    tick(plain, 1);
    ASSERT_LOG(&third, "");
    close_world(&first);
    close_world(&second);
    close_world(&third);
}
END_TEST

/* It has searches and a flow field under way, and something in every other service. */
static wits_world *open_busy(host *h)
{
    wits_world_def def = host_def(h);
    def.path_budget = 300;
    wits_world *w = open_with(h, def, script);
    ASSERT_OK(w, wits_make_grid(w, 16, 16, 8));
    for (int x = 1; x < 15; x += 2)
        ASSERT_OK(w, wits_set_cells(w, &(wits_vec){x, x % 4}, &(wits_vec){x, 11 + x % 4},
                                    &(wits_cell){INFINITY, true}, 0));
    wits_squad red;
    ASSERT_OK(w, wits_make_squad(w, &(wits_squad_def){sizeof(wits_squad_def), "red"}, &red));
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(w, wits_join_squad(w, spawn(w, "scout"), red));
        spawn(w, "seeker");
    }
    tick(w, 2);
    ASSERT_OK(w, wits_set_cells(w, &(wits_vec){0, 9}, &(wits_vec){0, 9}, &(wits_cell){2}, 0));
    spawn(w, "seeker");
    tick(w, 2);
    ASSERT_OK(w, wits_make_noise(w, 0, &(wits_vec){0}, 9, "bang"));
    return w;
}

START_TEST(a_load_survives_the_failure_of_any_allocation)
{
    host first = {0}, h = {0};
    wits_world *w = open_busy(&first), *later = open_busy(&h);
    const void *bytes;
    size_t size;
    wits_status status = WITS_ERROR_MEMORY;
    first.fail_for = h.fail_for = 1;
    for (size_t failing = 0; status == WITS_ERROR_MEMORY; failing++) {
        first.fail_at = first.requests + failing;
        status = wits_save(w, &bytes, &size);
    }
    ck_assert_int_eq(status, WITS_OK);
    h.fail_for = first.fail_for = 0;
    tick(later, 3);
    uint64_t before = hash_of(later);
    h.fail_for = 1;
    status = WITS_ERROR_MEMORY;
    for (size_t failing = 0; status == WITS_ERROR_MEMORY; failing++) {
        ck_assert_uint_eq(hash_of(later), before);
        h.fail_at = h.requests + failing;
        status = wits_load(later, bytes, size, NULL);
    }
    h.fail_for = 0;
    ASSERT_OK(later, status);
    ck_assert_uint_eq(wits_squad_members(later, wits_find_squad(later, "red"), NULL, 0), 2);
    ck_assert_uint_eq(wits_find_squad(later, "blue"), 0);
    tick(w, 60);
    tick(later, 60);
    ck_assert_uint_eq(hash_of(later), hash_of(w));
    close_world(&first);
    close_world(&h);
}
END_TEST

START_TEST(a_load_may_add_no_more_than_the_memory_limit)
{
    host first = {0}, h = {0};
    wits_world *w = open_world(&first, NULL);
    wits_world_def def = host_def(&h);
    def.memory_limit = 1 << 20;
    wits_world *small = open_with(&h, def, NULL);
    ASSERT_OK(w, wits_make_voxels(w, 80, 80, 60)); /* 2 bytes a cell: 0.8 MB */
    carry(w, small);
    carry(w, small); /* beside the old one, which does not count */

    const void *bytes;
    size_t size, held = h.peak = h.bytes;
    ASSERT_OK(w, wits_make_voxels(w, 100, 100, 60));
    ASSERT_OK(w, wits_save(w, &bytes, &size));
    uint64_t before = hash_of(small);
    ASSERT_FAILS(small, wits_load(small, bytes, size, NULL), WITS_ERROR_MEMORY, "memory");
    ck_assert_uint_lt(h.peak, held + def.memory_limit);
    ck_assert_uint_eq(hash_of(small), before);
    close_world(&first);
    close_world(&h);
}
END_TEST

START_TEST(a_scent_that_finds_no_memory_leaves_no_trace)
{
    wits_status status = WITS_ERROR_MEMORY;
    for (size_t failing = 0; status == WITS_ERROR_MEMORY; failing++) {
        host h = {0};
        wits_world *w = open_world(&h, NULL);
        uint64_t before = hash_of(w);
        h.fail_at = h.requests + failing;
        h.fail_for = 1;
        status = wits_leave_scent(w, 0, &(wits_vec){0}, 3, "musk", 1, 1);
        ck_assert_int_eq(hash_of(w) != before, status == WITS_OK);
        close_world(&h);
    }
    ck_assert_int_eq(status, WITS_OK);
}
END_TEST

SUITE("api saved space", a_load_may_add_no_more_than_the_memory_limit,
      a_scent_that_finds_no_memory_leaves_no_trace,
      a_question_for_a_path_is_put_again_to_whoever_finds_paths,
      a_ray_is_asked_again_from_where_it_was_asked, a_load_survives_the_failure_of_any_allocation)
