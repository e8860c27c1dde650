/* Saving and loading as a C host sees them. */
#include "fixture.h"

#include <inttypes.h>

#define PORTER(keys, act)                                                                          \
    SCRIPT("return wits.brain { name = 'porter', blackboard = { n = 0, bag = { 1 }, " keys " }, "  \
           "root = wits.sequence { wits.host '" act "' ('box'), wits.set 'n = n + 1' } }")

static const char porter[] = PORTER("hp = 40", "carry");

static void note_commands(host *h)
{
    for (const wits_command *each; (each = wits_next_command(h->world));)
        note(h, "%s %" PRIu64 " %s %s for %" PRIu64 "%s\n",
             each->kind == WITS_COMMAND_START ? "start" : "cancel", each->id, each->name,
             each->args[0].as.string, each->host_id, each->resumed ? ", resumed" : "");
}

static void on_start(wits_world *w, const wits_call *call)
{
    note(call->user, "start%s\n", call->resumed ? ", resumed" : "");
}

static void on_update(wits_world *w, const wits_call *call)
{
}

static void on_stop(wits_world *w, const wits_call *call)
{
    note(call->user, "stop%s\n", call->reason == WITS_REASON_DESPAWNED ? ", despawned" : "");
}

static wits_world *open_porters(host *h, bool by_callbacks)
{
    wits_world *w = open_world(h, porter);
    wits_act_def carry = {sizeof carry, h, on_start, on_update, on_stop};
    ASSERT_OK(w,
              by_callbacks ? wits_provide_act(w, "carry", &carry) : wits_provide_command(w, NULL));
    return w;
}

static uint64_t hash_of(wits_world *w)
{
    uint64_t hash;
    ASSERT_OK(w, wits_hash(w, &hash));
    return hash;
}

static void copy(wits_world *from, wits_world *to)
{
    const void *bytes;
    size_t size;
    ASSERT_OK(from, wits_save(from, &bytes, &size));
    ASSERT_OK(to, wits_load(to, bytes, size, NULL));
}

START_TEST(unfinished_commands_are_issued_again)
{
    host old = {0}, h = {0};
    wits_world *before = open_porters(&old, false), *w = open_porters(&h, false);
    wits_agent done = spawn(before, "porter"), busy = spawn(before, "porter");
    ASSERT_OK(before, wits_set_host_id(before, busy, 77));
    tick(before, 1);
    ASSERT_OK(before, wits_complete(before, 1, WITS_SUCCESS, NULL));
    spawn(w, "porter");
    tick(w, 1);

    copy(before, w);
    ck_assert(hash_of(w) == hash_of(before));
    note_commands(&h);
    ASSERT_LOG(&h, "start 1 carry box for 0\ncancel 1 carry box for 0\n"
                   "start 2 carry box for 77, resumed\n");
    ASSERT_OK(w, wits_complete(w, 2, WITS_SUCCESS, NULL));
    tick(w, 2);
    wits_key n = key_of(w, "porter", "n");
    ck_assert(number_of(w, done, n) == 1 && number_of(w, busy, n) == 1);
    note_commands(&h);
    ASSERT_LOG(&h, "start 3 carry box for 0\nstart 4 carry box for 77\n");
    close_world(&old);
    close_world(&h);
}
END_TEST

START_TEST(callbacks_stop_for_the_old_agent_and_resume_for_the_new)
{
    host h = {0}, other = {0};
    wits_world *w = open_porters(&h, true), *queued = open_porters(&other, false);
    wits_agent agent = spawn(w, "porter");
    tick(w, 1);
    uint64_t hash = hash_of(w);
    copy(w, w);
    ck_assert(hash_of(w) == hash);
    ASSERT_LOG(&h, "start\nstop, despawned\nstart, resumed\n");

    copy(w, queued);
    tick(queued, 1);
    note_commands(&other);
    ASSERT_LOG(&other, "start 1 carry box for 0, resumed\n");

    ASSERT_OK(w, wits_despawn(w, agent));
    ASSERT_OK(w, wits_provide_command(w, "carry"));
    close_world(&h);
    close_world(&other);
}
END_TEST

static void on_loss(wits_world *w, void *user, const wits_loss *loss)
{
    note(user, "%s: %s\n", loss->key ? loss->key : loss->path, loss->cause);
    if (loss->key)
        wits_set_number(w, loss->agent, key_of(w, "porter", "health"), loss->value.as.number / 100);
}

static bool refuse_agents(wits_world *w, void *user, wits_agent agent)
{
    return !agent;
}

START_TEST(the_host_hears_of_losses_and_may_refuse)
{
    host old = {0}, h = {0};
    wits_world *before = open_porters(&old, false),
               *w = open_world(&h, PORTER("health = 1", "haul"));
    wits_agent agent = spawn(before, "porter");
    tick(before, 1);
    const void *bytes;
    size_t size;
    ASSERT_OK(before, wits_save(before, &bytes, &size));
    wits_load_def def = {sizeof def, &h, .migrate = refuse_agents};
    ASSERT_FAILS(w, wits_load(w, bytes, size, &def), WITS_ERROR_LOAD, "`migrate` has refused");
    ck_assert(!wits_alive(w, agent));

    ASSERT_OK(w, wits_load(w, bytes, size, &(wits_load_def){sizeof def, &h, on_loss}));
    ASSERT_LOG(&h, "hp: it is no longer declared\nsequence: carry is no longer there\n");
    ck_assert(number_of(w, agent, key_of(w, "porter", "health")) == 0.4);

    ASSERT_FAILS(w, wits_load(w, bytes, size - 1, NULL), WITS_ERROR_LOAD, "cut short");
    ASSERT_FAILS(w, wits_load(w, NULL, 0, NULL), WITS_ERROR_LOAD, "cut short");
    ASSERT_FAILS(w, wits_load(w, NULL, size, NULL), WITS_ERROR_ARGUMENT, "`bytes` is NULL");
    ASSERT_FAILS(w, wits_save(w, &bytes, NULL), WITS_ERROR_ARGUMENT, "`size` is NULL");
    ASSERT_FAILS(w, wits_save_agent(w, 0, &bytes, &size), WITS_ERROR_HANDLE, "handle");
    close_world(&old);
    close_world(&h);
}
END_TEST

START_TEST(one_agent_takes_its_command_to_another_world)
{
    host old = {0}, h = {0};
    wits_world *town = open_porters(&old, false), *road = open_porters(&h, false);
    wits_agent leaving = spawn(town, "porter"), native = spawn(road, "porter"), arrived;
    ASSERT_OK(town, wits_set_host_id(town, leaving, 9));
    tick(town, 1);
    tick(road, 1);
    const void *bytes;
    size_t size;
    ASSERT_OK(town, wits_save_agent(town, leaving, &bytes, &size));
    ASSERT_OK(road, wits_load_agent(road, bytes, size, NULL, &arrived));
    ck_assert(arrived != native && wits_alive(road, arrived) && wits_alive(road, native));
    note_commands(&h);
    ASSERT_LOG(&h, "start 1 carry box for 0\nstart 2 carry box for 9, resumed\n");
    close_world(&old);
    close_world(&h);
}
END_TEST

/* Each request for memory fails in its turn, along with the next three, as Lua tries again. */
static void move_short_of_memory(host *old, host *h)
{
    wits_world *before = old->world, *w = h->world;
    uint64_t hash = hash_of(w);
    const void *bytes = NULL;
    size_t size = 0, refusals = 0;
    for (int loading = 0; loading < 2; loading++) {
        host *failing = loading ? h : old;
        for (size_t next = 0;; next++, refusals++) {
            failing->fail_at = failing->requests + next;
            failing->fail_for = 4;
            wits_status status =
                loading ? wits_load(w, bytes, size, NULL) : wits_save(before, &bytes, &size);
            failing->fail_for = 0;
            if (status == WITS_OK)
                break;
            ck_assert_msg(status == WITS_ERROR_MEMORY, "%s", wits_last_error(failing->world));
            ck_assert(hash_of(w) == hash && !wits_next_command(w));
        }
    }
    ck_assert(refusals > 20 && hash_of(w) == hash_of(before));
    close_world(old);
    close_world(h);
}

START_TEST(without_memory_a_save_or_a_load_changes_nothing)
{
    host old = {0}, h = {0};
    wits_world *before = open_porters(&old, false), *w = open_porters(&h, false);
    ASSERT_OK(before, wits_send(before, spawn(before, "porter"), "hello", NULL));
    tick(before, 1);
    ASSERT_OK(before, wits_send(before, spawn(before, "porter"), "hello", NULL));
    spawn(w, "porter");
    move_short_of_memory(&old, &h);
}
END_TEST

static const char smith[] = SCRIPT(
    "local forge = wits.job { name = 'forge', args = { tools = { 1 } }, "
    "  run = wits.reserve(wits.vec(1, 1), wits.wait(9), { wait = true }) } "
    "local walk = wits.domain { objects = { place = { 'a', 'b' } }, predicates = { 'at(place)' }, "
    "  sense = function() return {} end, actions = { { name = 'go(to: place)', gives = 'at(to)', "
    "  run = wits.action { update = function() end } } } } "
    "return wits.brain { name = 'smith', root = wits.parallel { "
    "  wits.worker { jobs = { forge } }, wits.planner { domain = walk, goal = 'at(b)' } } }");

START_TEST(nor_does_it_with_plans_jobs_and_reservations)
{
    host old = {0}, h = {0};
    wits_world *before = open_world(&old, smith);
    wits_job_def def = wits_default_job_def();
    wits_job last = 0;
    def.kind = "forge";
    for (int i = 0; i < 3; i++) {
        def.worker = spawn(before, "smith");
        def.after = &last;
        def.after_count = i == 2;
        ASSERT_OK(before, wits_post_job(before, &def, &last));
        tick(before, 1);
        tick(before, 1);
    }
    spawn(open_world(&h, smith), "smith");
    move_short_of_memory(&old, &h);
}
END_TEST

START_TEST(a_first_key_that_found_no_memory_is_nothing_to_a_load)
{
    wits_status status = WITS_ERROR_MEMORY;
    for (size_t failing = 0; status == WITS_ERROR_MEMORY; failing++) {
        host h = {0};
        wits_world *w = open_world(&h, NULL);
        const void *bytes;
        size_t size;
        ASSERT_OK(w, wits_save(w, &bytes, &size));
        h.fail_at = h.requests + failing;
        h.fail_for = 1;
        status = wits_add_world_key(w, "alarm", WITS_BOOLEAN, NULL, NULL);
        h.fail_for = 0;
        ASSERT_OK(w, wits_load(w, bytes, size, NULL));
        close_world(&h); /* all the bytes come back */
    }
    ck_assert_int_eq(status, WITS_OK);
}
END_TEST

START_TEST(the_sandboxs_random_numbers_go_on_from_a_save)
{
    for (int draws = 0; draws < 2; draws++) {
        host saver = {0}, loader = {0};
        wits_world *from = open_world(&saver, NULL), *to = open_world(&loader, NULL);
        const void *bytes;
        size_t size;
        ASSERT_OK(from, run(from, draws ? "math.random()" : ""));
        ASSERT_OK(from, wits_save(from, &bytes, &size));
        ASSERT_OK(to, run(to, "math.random() math.random()"));
        ASSERT_OK(to, wits_load(to, bytes, size, NULL));
        ASSERT_OK(from, run(from, "print(math.random(0))"));
        ASSERT_OK(to, run(to, "print(math.random(0))"));
        ck_assert_str_eq(loader.log, saver.log);
        close_world(&saver);
        close_world(&loader);
    }
}
END_TEST

/* An empty world in format 1, after math.randomseed(5) and one draw. */
static const char first_format_with_random[] =
    "wits\0wld\1\0\0\0\0\0\0\0\305\0\0\0\0\0\0\0\6roster\1\40\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
    "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\5world\1\1\0\0\0\0\4keys\1\0\0\0\0\4post\1\3\0\0"
    "\0\0\0\0\6random\1\10\0\0\0o\77\324\42\306\264\72\1\4acts\1\0\0\0\0\7qtables\1\1\0\0\0\0"
    "\6tables\1\1\0\0\0\0\10programs\1\1\0\0\0\0\7symbols\1\1\0\0\0\0\323\26u\307\210\321\330"
    "\23";

START_TEST(they_go_on_from_a_save_in_the_first_format)
{
    host h = {0};
    wits_world *w = open_world(&h, NULL);
    ASSERT_OK(w, wits_load(w, first_format_with_random, sizeof first_format_with_random - 1, NULL));
    ASSERT_OK(w, run(w, "local drawn = math.random(0) math.randomseed(5) math.random()"
                        "assert(drawn == math.random(0))"));
    close_world(&h);
}
END_TEST

SUITE("api save", they_go_on_from_a_save_in_the_first_format,
      the_sandboxs_random_numbers_go_on_from_a_save, unfinished_commands_are_issued_again,
      callbacks_stop_for_the_old_agent_and_resume_for_the_new,
      the_host_hears_of_losses_and_may_refuse, one_agent_takes_its_command_to_another_world,
      without_memory_a_save_or_a_load_changes_nothing, nor_does_it_with_plans_jobs_and_reservations,
      a_first_key_that_found_no_memory_is_nothing_to_a_load)
