/* Senses as a C host meets them: who is near, noises, threads, and its own ray casts. */
#include "fixture.h"

static const char *const script = SCRIPT(
    "local function keys() return { pos = wits.vec(), facing = wits.vec(1), team = 'red',"
    "  asleep = false, who = wits.key 'agent', seen = 0, heard = 0, smelt = 0 } end "
    "return { wits.brain { name = 'rock', tags = 'stone', blackboard = keys() },"
    "  wits.brain { name = 'guard', blackboard = keys(), scent = { strength = 2 }, senses = {"
    "    eyes = wits.sight { range = 5, cone = 200, unless = 'asleep', into = 'who',"
    "                        count_into = 'seen' },"
    "    ears = wits.hearing { muffle = 0.5, strength_into = 'heard' },"
    "    nose = wits.smell { kind = 'meat', strength_into = 'smelt' } } },"
    "  wits.brain { name = 'eye', blackboard = keys(),"
    "    senses = { eyes = wits.sight { range = 3, cone = 120, into = 'who' } } } }");

static wits_agent put(wits_world *w, const char *brain, double x, double y)
{
    wits_agent made = spawn(w, brain);
    wits_value pos = {WITS_VEC, {.vec = {x, y}}};
    ASSERT_OK(w, wits_set(w, made, key_of(w, brain, "pos"), &pos));
    return made;
}

static double guards(wits_world *w, wits_agent guard, const char *key)
{
    return number_of(w, guard, key_of(w, "guard", key));
}

START_TEST(near_lists_the_nearest_and_counts_them_all)
{
    host h = {0};
    wits_world *w = open_world(&h, script);
    wits_agent far = put(w, "rock", 3, 0), me = put(w, "guard", 0, 0), close = put(w, "rock", 0, 1);
    wits_agent found[2];
    wits_vec origin = {0};
    size_t count;
    ASSERT_OK(w, wits_near(w, &origin, 3, NULL, found, 2, &count));
    ck_assert(count == 3 && found[0] == me && found[1] == close);

    wits_filter filter = {sizeof filter, .team = "own", .asker = me};
    ASSERT_OK(w, wits_set_vecs(w, &far, 1, key_of(w, "rock", "pos"), &origin, sizeof origin));
    ASSERT_OK(w, wits_near(w, &origin, 3, &filter, found, 2, &count));
    ck_assert(count == 2 && found[0] == far && found[1] == close);
    filter = (wits_filter){sizeof filter, .tag = "no such tag"};
    ASSERT_OK(w, wits_near(w, &origin, 3, &filter, NULL, 0, &count));
    ck_assert_uint_eq(count, 0);

    ASSERT_FAILS(w, wits_near(w, &origin, -1, NULL, found, 2, &count), WITS_ERROR_ARGUMENT,
                 "radius");
    ASSERT_FAILS(w, wits_near(w, NULL, 1, NULL, found, 2, &count), WITS_ERROR_ARGUMENT, "`place`");
    ASSERT_OK(w, wits_despawn(w, far));
    ASSERT_FAILS(w, wits_make_noise(w, far, &origin, 1, NULL), WITS_ERROR_HANDLE, "despawned");
    close_world(&h);
}
END_TEST

START_TEST(a_host_makes_noises_and_leaves_scents)
{
    host h = {0};
    wits_world *w = open_world(&h, script);
    wits_agent me = put(w, "guard", 0, 0);
    ASSERT_OK(w, wits_make_noise(w, 0, &(wits_vec){3, 4}, 12, "crash"));
    ASSERT_OK(w, wits_leave_scent(w, 0, &(wits_vec){1, 1}, 9, "meat", 0.5, 2));
    tick(w, 1);
    ck_assert_double_eq(guards(w, me, "heard"), 12 - 5);
    ck_assert_double_eq(guards(w, me, "smelt"), 9 - 2 - 0.5);
    close_world(&h);
}
END_TEST

/* The host's world has a wall along x = 2. */
static bool is_clear(const wits_value *args)
{
    return (args[0].as.vec.x < 2) == (args[1].as.vec.x < 2);
}

static bool cast(wits_world *w, void *user, const wits_value *args, size_t count,
                 wits_value *result)
{
    *result = (wits_value){WITS_BOOLEAN, {.boolean = count == 4 && is_clear(args)}};
    return true;
}

START_TEST(a_callback_casts_the_rays)
{
    host h = {0};
    wits_world *w = open_world(&h, script);
    ASSERT_OK(w, wits_provide_function(w, "line_of_sight", cast, NULL));
    wits_agent me = put(w, "guard", 0, 0);
    put(w, "rock", 1, 0);
    put(w, "rock", 3, 0);
    ASSERT_OK(w, wits_make_noise(w, 0, &(wits_vec){3}, 10, NULL));
    tick(w, 1);
    ck_assert_double_eq(guards(w, me, "seen"), 1);
    ck_assert_double_eq(guards(w, me, "heard"), 10 * 0.5 - 3);
    close_world(&h);
}
END_TEST

typedef struct {
    uint64_t ids[8];
    bool clear[8];
    size_t starts, cancels;
} rays;

static rays take_rays(wits_world *w)
{
    rays taken = {0};
    for (const wits_command *each; (each = wits_next_command(w));) {
        ck_assert_str_eq(each->name, "line_of_sight");
        if (each->kind == WITS_COMMAND_CANCEL) {
            taken.cancels++;
        } else if (taken.starts < COUNT(taken.ids)) {
            taken.clear[taken.starts] = is_clear(each->args);
            taken.ids[taken.starts++] = each->id;
        }
    }
    return taken;
}

static void answer(wits_world *w, const rays *asked, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++)
        wits_complete(w, asked->ids[i], asked->clear[i] ? WITS_SUCCESS : WITS_FAILURE, NULL);
}

START_TEST(the_queue_casts_the_rays_and_a_look_ends_when_all_are_answered)
{
    host h = {0};
    wits_world *w = open_world(&h, script);
    ASSERT_OK(w, wits_provide_command(w, "line_of_sight"));
    wits_agent me = put(w, "guard", 0, 0);
    put(w, "rock", 1, 0);
    put(w, "rock", 3, 0);
    put(w, "rock", 9, 0);
    ASSERT_OK(w, wits_make_noise(w, 0, &(wits_vec){3}, 10, NULL));
    tick(w, 3);
    rays asked = take_rays(w);
    ck_assert_uint_eq(asked.starts, 3);
    ck_assert_double_eq(guards(w, me, "heard"), 0);
    answer(w, &asked, 0, 2);
    tick(w, 1);
    ck_assert_double_eq(guards(w, me, "heard"), 10 * 0.5 - 3);
    ck_assert_double_eq(guards(w, me, "seen"), 0);
    answer(w, &asked, 2, 3);
    tick(w, 1);
    ck_assert_double_eq(guards(w, me, "seen"), 1);
    ck_assert_uint_eq(take_rays(w).starts, 2);

    wits_value asleep = {WITS_BOOLEAN, {.boolean = true}};
    ASSERT_OK(w, wits_set(w, me, key_of(w, "guard", "asleep"), &asleep));
    tick(w, 1);
    ck_assert_uint_eq(take_rays(w).cancels, 2);
    ck_assert_double_eq(guards(w, me, "seen"), 0);
    close_world(&h);
}
END_TEST

START_TEST(a_query_says_that_it_cannot_wait_for_rays)
{
    host h = {0};
    wits_world *w = open_world(
        &h, SCRIPT("return wits.brain { name = 'shy', blackboard = { pos = wits.vec() }, root ="
                   "  wits.find_place { radius = 1, into = 'pos', { hidden_from = 'pos' } } }"));
    ASSERT_OK(w, wits_provide_command(w, "line_of_sight"));
    spawn(w, "shy");
    wits_tick(w, 1);
    ck_assert_ptr_nonnull(strstr(wits_last_error(w), "a query cannot wait"));
    close_world(&h);
}
END_TEST

START_TEST(a_swap_or_a_despawn_cancels_the_rays)
{
    host h = {0};
    wits_world *w = open_world(&h, script);
    ASSERT_OK(w, wits_provide_command(w, "line_of_sight"));
    wits_agent first = put(w, "guard", 0, 0), second = put(w, "guard", 0, 1);
    tick(w, 1);
    rays asked = take_rays(w);
    ck_assert_uint_eq(asked.starts, 2);
    ASSERT_OK(w, wits_swap_brain(w, first, wits_find_brain(w, "rock")));
    ASSERT_OK(w, wits_despawn(w, second));
    ck_assert_uint_eq(take_rays(w).cancels, 2);
    answer(w, &asked, 0, 2);
    tick(w, 1);
    ck_assert_ptr_null(wits_next_command(w));
    close_world(&h);
}
END_TEST

static void run_backwards(void *user, wits_task_fn *task, void *context, uint32_t count)
{
    note(user, "%s", ((host *)user)->log[0] ? "" : "shared");
    while (count-- > 0)
        task(context, count, count % 3);
}

enum { CROWD = 1500, PERIOD = 4 };

/* The crowd paces to and fro. Returns the hash, and counts what its last round has allocated. */
static uint64_t pace(host *h, wits_world_def def, size_t *requests)
{
    wits_world *w = open_with(h, def, script);
    wits_agent agents[CROWD];
    wits_vec places[CROWD];
    for (size_t i = 0; i < CROWD; i++)
        agents[i] = spawn(w, "eye");
    wits_key pos = key_of(w, "eye", "pos");
    for (size_t step = 0; step < (size_t)4 * PERIOD; step++) {
        *requests = step % PERIOD ? *requests : h->requests;
        for (size_t i = 0; i < CROWD; i++)
            places[i] =
                (wits_vec){(double)(i * 37 % 97 + i % 3 * (step % PERIOD)), (double)(i * 11 % 61)};
        ASSERT_OK(w, wits_set_vecs(w, agents, CROWD, pos, places, sizeof *places));
        tick(w, 1);
    }
    *requests = h->requests - *requests;
    uint64_t hash;
    ASSERT_OK(w, wits_hash(w, &hash));
    close_world(h);
    return hash;
}

START_TEST(threads_change_nothing_and_a_steady_tick_allocates_nothing)
{
    host alone = {0}, helped = {0};
    wits_world_def def = host_def(&helped);
    def.run_tasks = run_backwards;
    def.threads = 3;
    size_t requests[2];
    ck_assert(pace(&alone, host_def(&alone), &requests[0]) == pace(&helped, def, &requests[1]));
    ASSERT_LOG(&helped, "shared");
    ck_assert_uint_eq(requests[0] + requests[1], 0);
}
END_TEST

/* Each call may fail, so none is checked. */
static void live(wits_world *w, bool by_queue)
{
    wits_agent agents[3] = {0};
    wits_vec origin = {0};
    size_t count;
    if (by_queue)
        wits_provide_command(w, "line_of_sight");
    for (size_t i = 0; i < COUNT(agents); i++) {
        wits_spawn(w, wits_find_brain(w, "guard"), &agents[i]);
        wits_make_noise(w, agents[i], &origin, 5, "step");
        wits_leave_scent(w, agents[i], &origin, 3, "meat", 0.1, 4);
        wits_near(w, &origin, 1, &(wits_filter){sizeof(wits_filter), .team = "blue"}, NULL, 0,
                  &count);
        wits_tick(w, 1);
        rays asked = take_rays(w);
        answer(w, &asked, 0, asked.starts);
    }
    wits_despawn(w, agents[0]);
    wits_tick(w, 1);
}

START_TEST(any_allocation_may_fail)
{
    for (size_t at = 0, reached = 1; reached; at++) {
        host h = {0};
        wits_world *w = open_world(&h, script);
        h.fail_at = h.requests + at / 2;
        h.fail_for = 1;
        live(w, at % 2);
        reached = h.requests > h.fail_at || at % 2 == 0;
        close_world(&h);
    }
}
END_TEST

SUITE("senses", near_lists_the_nearest_and_counts_them_all, a_host_makes_noises_and_leaves_scents,
      a_callback_casts_the_rays, the_queue_casts_the_rays_and_a_look_ends_when_all_are_answered,
      a_query_says_that_it_cannot_wait_for_rays, a_swap_or_a_despawn_cancels_the_rays,
      threads_change_nothing_and_a_steady_tick_allocates_nothing, any_allocation_may_fail)
