/* Worlds, scripts and agents through the C API. */
#include "fixture.h"

#include <math.h>

static const char counters[] =
    SCRIPT("return {"
           "  wits.brain { name = 'up', blackboard = { n = 0 }, root = wits.set 'n = n + 1' },"
           "  wits.brain { name = 'down', blackboard = { n = 0 }, root = wits.set 'n = n - 1' },"
           "  wits.brain { name = 'slotted', blackboard = { n = 0 },"
           "               root = wits.slot('item', wits.set 'n = n + 100') },"
           "}");

static const char faulty[] =
    SCRIPT("return wits.brain { name = 'faulty', root = wits.act('boom', function(self)\n"
           "  error('agent ' .. self:id() .. ' broke') end) }");

START_TEST(a_world_runs_its_agents_in_order_of_brain_then_spawn)
{
    host h = {0};
    wits_world *w = open_world(&h, counters);
    wits_agent a = spawn(w, "up"), b = spawn(w, "down"), c = spawn(w, "up"), found[3] = {0};
    tick(w, 3);
    ck_assert_double_eq(number_of(w, a, key_of(w, "up", "n")), 3);
    ck_assert_double_eq(number_of(w, b, key_of(w, "down", "n")), -3);
    ck_assert_double_eq(wits_now(w), 3);
    ck_assert_uint_eq(wits_agents(w, NULL, 0), 3);
    ck_assert_uint_eq(wits_agents(w, found, 2), 3);
    ck_assert(found[0] == a && found[1] == c && found[2] == 0);
    ck_assert_str_eq(wits_version(), WITS_VERSION);
    close_world(&h);
}
END_TEST

START_TEST(a_stale_handle_never_reaches_a_newer_agent)
{
    host h = {0};
    wits_world *w = open_world(&h, counters);
    wits_agent old = spawn(w, "up");
    ASSERT_OK(w, wits_set_host_id(w, old, 77));
    ck_assert_uint_eq(wits_host_id(w, old), 77);
    ASSERT_OK(w, wits_despawn(w, old));
    wits_agent young = spawn(w, "up");
    ASSERT_OK(w, wits_despawn(w, old));
    ck_assert(!wits_alive(w, old) && wits_alive(w, young));
    ck_assert(wits_host_id(w, old) == 0 && wits_host_id(w, young) == 0);
    ASSERT_FAILS(w, wits_set_number(w, old, key_of(w, "up", "n"), 1), WITS_ERROR_HANDLE,
                 "agent 1 has despawned");
    ASSERT_FAILS(w, wits_send(w, old, "hi", NULL), WITS_ERROR_HANDLE, "despawned");
    ASSERT_FAILS(w, wits_despawn(w, 0), WITS_ERROR_HANDLE, "zero");
    ASSERT_FAILS(w, wits_despawn(w, UINT64_MAX), WITS_ERROR_HANDLE, "not of this world");
    ck_assert_ptr_null(wits_why(w, old));
    close_world(&h);
}
END_TEST

START_TEST(a_zero_handle_says_why_it_was_not_found)
{
    host h = {0};
    wits_world *w = open_world(&h, counters);
    wits_agent agent = spawn(w, "up"), none;
    uint32_t fact;
    ASSERT_FAILS(w, wits_spawn(w, 0, &none), WITS_ERROR_HANDLE, "zero; wits_find_brain gives one");
    ASSERT_FAILS(w, wits_spawn(w, wits_find_brain(w, "dawn"), &none), WITS_ERROR_HANDLE,
                 "did you mean \"down\"?");
    ASSERT_FAILS(w, wits_spawn(w, 1, &none), WITS_ERROR_HANDLE, "wits_find_brain gives one");
    ASSERT_FAILS(w, wits_set_number(w, agent, 0, 1), WITS_ERROR_HANDLE, "wits_find_key gives one");
    wits_key lost = wits_find_key(w, wits_find_brain(w, "up"), "lost");
    for (int frame = 0; frame < 2; frame++)
        ASSERT_FAILS(w, wits_set_number(w, agent, lost, 1), WITS_ERROR_HANDLE,
                     "zero; wits_find_key last failed with: no key \"lost\" in brain \"up\"");
    ASSERT_FAILS(w, wits_find_fact(w, wits_find_domain(w, "war"), "ammo", &fact), WITS_ERROR_HANDLE,
                 "no domain \"war\"");
    close_world(&h);
}
END_TEST

START_TEST(handles_of_another_world_or_kind_are_refused)
{
    host h = {0}, other = {0};
    wits_world *w = open_world(&h, counters), *far = open_world(&other, counters);
    wits_agent agent = spawn(w, "up"), none = 1;
    wits_key n = key_of(w, "up", "n");
    ASSERT_FAILS(w, wits_spawn(w, wits_find_brain(far, "up"), &none), WITS_ERROR_HANDLE, "brain");
    ck_assert_uint_eq(none, 0);
    ASSERT_FAILS(w, wits_spawn(w, n, &none), WITS_ERROR_HANDLE, "brain");
    ASSERT_FAILS(w, wits_spawn(w, 0, &none), WITS_ERROR_HANDLE, "zero");
    ASSERT_FAILS(w, wits_set_number(w, agent, key_of(far, "up", "n"), 1), WITS_ERROR_HANDLE, "key");
    ASSERT_FAILS(w, wits_set_number(w, agent, wits_find_brain(w, "up"), 1), WITS_ERROR_HANDLE,
                 "key");
    ASSERT_FAILS(w, wits_set_number(w, agent, key_of(w, "down", "n"), 1), WITS_ERROR_HANDLE,
                 "found in brain \"down\", but the agent has brain \"up\"");
    close_world(&h);
    close_world(&other);
}
END_TEST

START_TEST(a_null_world_is_refused_by_every_function)
{
    wits_value value = {0};
    wits_agent agent = 1;
    double number = 0;
    wits_vec vec = {0};
    uint64_t hash;
    const wits_status statuses[] = {
        wits_load_file(NULL, "a"),
        wits_load_string(NULL, "a", "b"),
        wits_tick(NULL, 1),
        wits_hash(NULL, &hash),
        wits_spawn(NULL, 1, &agent),
        wits_despawn(NULL, 1),
        wits_set_host_id(NULL, 1, 1),
        wits_swap_brain(NULL, 1, 1),
        wits_swap_slot(NULL, 1, "a", 1),
        wits_set_rate(NULL, 1, 1),
        wits_send(NULL, 1, "a", NULL),
        wits_add_world_key(NULL, "a", WITS_NUMBER, NULL, NULL),
        wits_get(NULL, 1, 1, &value),
        wits_set(NULL, 1, 1, &value),
        wits_get_number(NULL, 1, 1, &number),
        wits_set_number(NULL, 1, 1, 1),
        wits_get_numbers(NULL, &agent, 1, 1, &number, 8),
        wits_set_numbers(NULL, &agent, 1, 1, &number, 8),
        wits_get_vecs(NULL, &agent, 1, 1, &vec, 24),
        wits_set_vecs(NULL, &agent, 1, 1, &vec, 24),
        wits_provide_act(NULL, "a", NULL),
        wits_provide_command(NULL, "a"),
        wits_complete(NULL, 1, WITS_SUCCESS, NULL),
        wits_provide_function(NULL, "a", NULL, NULL),
    };
    for (size_t i = 0; i < COUNT(statuses); i++)
        ck_assert_int_eq(statuses[i], WITS_ERROR_ARGUMENT);
    ck_assert(!wits_find_brain(NULL, "a") && !wits_find_key(NULL, 0, "a") && !wits_alive(NULL, 1));
    ck_assert(!wits_agents(NULL, &agent, 1) && !wits_host_id(NULL, 1) && wits_now(NULL) == 0);
    ck_assert(!wits_why(NULL, 1) && !wits_brain_tick_path(NULL, 1));
    ck_assert(!wits_next_command(NULL) && !wits_next_event(NULL));
    ASSERT_HAS(wits_last_error(NULL), "NULL");
    wits_world_destroy(NULL);
    wits_init_world_def(NULL, 8);
}
END_TEST

START_TEST(bad_arguments_are_named_and_change_nothing)
{
    host h = {0};
    wits_world *w = open_world(&h, counters);
    wits_agent a = spawn(w, "up");
    wits_key n = key_of(w, "up", "n");
    uint64_t before, after;
    ASSERT_OK(w, wits_hash(w, &before));
    const wits_status bad = WITS_ERROR_ARGUMENT;
    ASSERT_FAILS(w, wits_tick(w, -1), bad, "dt");
    ASSERT_FAILS(w, wits_tick(w, NAN), bad, "nan");
    ASSERT_FAILS(w, wits_tick(w, INFINITY), bad, "inf");
    ASSERT_FAILS(w, wits_set_rate(w, a, NAN), bad, "rate");
    ASSERT_FAILS(w, wits_hash(w, NULL), bad, "`hash` is NULL");
    ASSERT_FAILS(w, wits_load_file(w, NULL), bad, "`path`");
    ASSERT_FAILS(w, wits_load_string(w, "a", NULL), bad, "`source`");
    ASSERT_FAILS(w, wits_spawn(w, wits_find_brain(w, "up"), NULL), bad, "`agent`");
    ASSERT_FAILS(w, wits_swap_slot(w, a, NULL, 0), bad, "`slot`");
    ASSERT_FAILS(w, wits_send(w, a, "", NULL), bad, "`event` is empty");
    ASSERT_FAILS(w, wits_send(w, a, "e", &(wits_value){WITS_NUMBER, {.number = NAN}}), bad, "NaN");
    ASSERT_FAILS(w, wits_send(w, a, "e", &(wits_value){WITS_STRING, {.string = NULL}}), bad,
                 "NULL");
    ASSERT_FAILS(w, wits_send(w, a, "e", &(wits_value){WITS_TABLE}), bad, "type");
    ASSERT_FAILS(w, wits_get(w, a, n, NULL), bad, "`value`");
    ASSERT_FAILS(w, wits_set(w, a, n, NULL), bad, "`value`");
    ASSERT_FAILS(w, wits_get_number(w, a, n, NULL), bad, "`number`");
    ASSERT_FAILS(w, wits_provide_act(w, "a", NULL), bad, "`def`");
    ASSERT_FAILS(w, wits_provide_act(w, "a", &(wits_act_def){0}), bad, "`size` is 0");
    ASSERT_FAILS(w, wits_provide_function(w, "a", NULL, NULL), bad, "`function`");
    ASSERT_FAILS(w, wits_complete(w, 1, WITS_RUNNING, NULL), bad, "WITS_SUCCESS");
    ck_assert(!wits_find_brain(w, NULL) && !wits_find_key(w, 0, NULL));
    ASSERT_OK(w, wits_hash(w, &after));
    ck_assert_uint_eq(after, before);
    close_world(&h);
}
END_TEST

START_TEST(a_def_from_an_older_or_newer_header_works)
{
    struct {
        wits_world_def def;
        uint64_t later;
    } newer;
    wits_world *w;
    memset(&newer, 0xff, sizeof newer);
    wits_init_world_def(&newer.def, sizeof newer);
    ck_assert_int_eq(wits_world_create(&newer.def, &w), WITS_OK);
    wits_world_destroy(w);
    newer.later = 1;
    ck_assert_int_eq(wits_world_create(&newer.def, &w), WITS_ERROR_ARGUMENT);
    ck_assert_ptr_null(w);

    /* What lies past an older def's end is neither written nor read. */
    memset(&newer, 0xff, sizeof newer);
    wits_init_world_def(&newer.def, offsetof(wits_world_def, memory_limit));
    ck_assert_uint_eq(newer.def.memory_limit, SIZE_MAX);
    ck_assert_int_eq(wits_world_create(&newer.def, &w), WITS_OK);
    ASSERT_FAILS(w, run(w, "while true do end"), WITS_ERROR_LOAD, "budget");
    wits_world_destroy(w);
}
END_TEST

START_TEST(a_bad_def_is_refused_and_logged)
{
    host h = {0};
    wits_world_def def = host_def(&h);
    ck_assert_int_eq(wits_world_create(NULL, &h.world), WITS_ERROR_ARGUMENT);
    ck_assert_int_eq(wits_world_create(&def, NULL), WITS_ERROR_ARGUMENT);
    ck_assert_int_eq(wits_world_create(&(wits_world_def){0}, &h.world), WITS_ERROR_ARGUMENT);
    memset(&def.tick_path, 1, sizeof def.tick_path);
    ck_assert_int_eq(wits_world_create(&def, &h.world), WITS_ERROR_ARGUMENT);
    ASSERT_HAS(h.log, "`tick_path`");
    ck_assert_uint_eq(h.bytes, 0);
}
END_TEST

START_TEST(a_bad_script_is_named_and_keeps_no_brain)
{
    static const char *const cases[][2] = {
        {"\nreturn (", "bad.lua:2:"},
        {"\n\nerror('no')", "bad.lua:3: no"},
        {"", "must be a brain or a list of brains, not nil"},
        {"return {}", "an empty table"},
        {SCRIPT("return wits.wait(1)"), "not an act"},
        {SCRIPT("return { up = wits.brain { name = 'up' } }"), "names or gaps"},
        {SCRIPT("return { wits.brain { name = 'up' }, 3 }"), "item 2 of the list"},
        {SCRIPT("return { wits.brain { name = 'up' }, wits.brain { name = 'up' } }"), "two brains"},
        {SCRIPT("return wits.brain { blackboard = { ammo = 1 }, root = 'amo > 0' }"), "\"ammo\"?"},
        {"\x1bLuaT", "bad.lua: compiled Lua"},
    };
    host h = {0};
    wits_world *w = open_world(&h, counters);
    wits_brain up = wits_find_brain(w, "up");
    for (size_t i = 0; i < COUNT(cases); i++)
        ASSERT_FAILS(w, wits_load_string(w, "bad.lua", cases[i][0]), WITS_ERROR_LOAD, cases[i][1]);
    ASSERT_FAILS(w, wits_load_file(w, "gone.lua"), WITS_ERROR_LOAD, "gone.lua: cannot read");
    ck_assert_uint_eq(wits_find_brain(w, "up"), up);
    ck_assert_uint_eq(wits_find_brain(w, "dwon"), 0);
    ASSERT_HAS(wits_last_error(w), "did you mean \"down\"?");
    close_world(&h);
}
END_TEST

START_TEST(loading_a_name_again_leaves_old_handles_working)
{
    host h = {0};
    wits_world *w = open_world(&h, counters);
    wits_brain old = wits_find_brain(w, "up");
    wits_key old_n = key_of(w, "up", "n");
    ASSERT_OK(w, wits_load_string(w, "again.lua",
                                  SCRIPT("return wits.brain { name = 'up', blackboard = { n = 0 },"
                                         "root = wits.set 'n = n + 5' }")));
    ASSERT_OK(w, run(w, "collectgarbage()"));
    wits_agent elder, young = spawn(w, "up");
    ASSERT_OK(w, wits_spawn(w, old, &elder));
    tick(w, 1);
    ck_assert_double_eq(number_of(w, elder, old_n), 1);
    ck_assert_double_eq(number_of(w, young, key_of(w, "up", "n")), 5);
    ASSERT_FAILS(w, wits_set_number(w, young, old_n, 0), WITS_ERROR_HANDLE, "another load");
    close_world(&h);
}
END_TEST

START_TEST(files_come_from_the_file_system_by_default)
{
    const char *path = "api_world_test.tmp";
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_int_ge(fputs("\xEF\xBB\xBF#!/usr/bin/env wits\r\n\r\nerror('here')\r\n", file), 0);
    ck_assert_int_eq(fclose(file), 0);
    host h = {0};
    wits_world *w = open_with(&h, wits_default_world_def(), NULL);
    wits_status status = wits_load_file(w, path);
    ck_assert_int_eq(remove(path), 0);
    ASSERT_FAILS(w, status, WITS_ERROR_LOAD, "api_world_test.tmp:3: here");
    ASSERT_FAILS(w, wits_load_file(w, path), WITS_ERROR_LOAD, "cannot read the file: No such file");
    ASSERT_FAILS(w, wits_load_file(w, "."), WITS_ERROR_LOAD, "cannot read");
    close_world(&h);
}
END_TEST

START_TEST(script_errors_go_to_the_log_or_else_the_status)
{
    for (int logs = 0; logs < 2; logs++) {
        host h = {0};
        wits_world_def def = host_def(&h);
        def.log = logs ? def.log : NULL;
        wits_world *w = open_with(&h, def, faulty);
        ASSERT_OK(w, wits_load_string(w, "counters.lua", counters));
        spawn(w, "faulty");
        spawn(w, "faulty");
        wits_agent last = spawn(w, "up");
        ASSERT_FAILS(w, wits_tick(w, 1), logs ? WITS_OK : WITS_ERROR_SCRIPT,
                     "test.lua:2: agent 1 broke");
        ck_assert_int_eq(h.errors, 2 * logs);
        ck_assert_double_eq(number_of(w, last, key_of(w, "up", "n")), 1);
        close_world(&h);
    }
}
END_TEST

START_TEST(an_error_that_a_script_catches_is_not_the_last_error)
{
    host h = {0};
    wits_world *w = open_world(&h, SCRIPT("return wits.brain { root = wits.act('a', function(self)"
                                          "print((pcall(function() self.typo = 1 end))) end) }"));
    spawn(w, "brain");
    ck_assert_int_eq(wits_tick(w, -1), WITS_ERROR_ARGUMENT);
    tick(w, 1);
    ASSERT_LOG(&h, "false\n");
    ASSERT_HAS(wits_last_error(w), "dt must be");
    close_world(&h);
}
END_TEST

static void meddling_log(void *user, wits_log_level level, const char *message)
{
    host *h = user;
    wits_agent first;
    ck_assert_int_eq(wits_tick(h->world, 1), WITS_ERROR_STATE);
    ck_assert_int_eq(wits_load_string(h->world, "a", counters), WITS_ERROR_STATE);
    wits_world_destroy(h->world);
    if (wits_agents(h->world, &first, 1))
        ASSERT_OK(h->world, wits_despawn(h->world, first));
    h->errors++;
}

START_TEST(the_log_may_call_back_in)
{
    host h = {0};
    wits_world_def def = host_def(&h);
    def.log = meddling_log;
    wits_world *w = open_with(&h, def, faulty);
    ASSERT_OK(w, run(w, "print()"));
    spawn(w, "faulty");
    spawn(w, "faulty");
    tick(w, 1);
    ck_assert_int_eq(h.errors, 3);
    ck_assert_uint_eq(wits_agents(w, NULL, 0), 0);
    close_world(&h);
}
END_TEST

START_TEST(despawning_and_destroying_run_clean_up)
{
    host h = {0};
    wits_world *w = open_world(
        &h,
        SCRIPT("return wits.brain { root = wits.act('a', function(self)"
               "  self:defer(function(reason) print(self:id(), reason) end) self:wait(9) end) }"));
    spawn(w, "brain");
    wits_agent second = spawn(w, "brain");
    tick(w, 1);
    ASSERT_OK(w, wits_despawn(w, second));
    ASSERT_LOG(&h, "2\tdespawned\n");
    close_world(&h);
    ASSERT_LOG(&h, "1\tdespawned\n");
}
END_TEST

START_TEST(a_brain_or_a_slot_is_swapped_and_keys_stay)
{
    host h = {0};
    wits_world *w = open_world(&h, counters);
    wits_agent a = spawn(w, "up");
    wits_key n = key_of(w, "slotted", "n");
    tick(w, 2);
    ASSERT_OK(w, wits_swap_brain(w, a, wits_find_brain(w, "slotted")));
    tick(w, 1);
    ck_assert_double_eq(number_of(w, a, n), 102);
    ASSERT_OK(w, wits_swap_slot(w, a, "item", wits_find_brain(w, "down")));
    tick(w, 1);
    ck_assert_double_eq(number_of(w, a, n), 101);
    ASSERT_OK(w, wits_swap_slot(w, a, "item", 0));
    tick(w, 1);
    ck_assert_double_eq(number_of(w, a, n), 201);
    ASSERT_FAILS(w, wits_swap_slot(w, a, "itme", 0), WITS_ERROR_ARGUMENT, "\"item\"?");
    ASSERT_FAILS(w, wits_swap_brain(w, a, 0), WITS_ERROR_HANDLE, "zero");
    close_world(&h);
}
END_TEST

START_TEST(a_rate_thins_out_turns)
{
    host h = {0};
    wits_world *w = open_world(&h, counters);
    wits_agent a = spawn(w, "up");
    ASSERT_OK(w, wits_set_rate(w, a, 0.25));
    tick(w, 40);
    ck_assert_double_eq_tol(number_of(w, a, key_of(w, "up", "n")), 10, 1.5);
    close_world(&h);
}
END_TEST

START_TEST(every_path_gives_the_same_hash)
{
    uint64_t hashes[3];
    for (int path = 0; path < 3; path++) {
        host h = {0};
        wits_world_def def = host_def(&h);
        def.tick_path = (wits_tick_path)path;
        wits_world *w = open_with(&h, def, counters);
        for (int i = 0; i < 100; i++)
            spawn(w, i % 3 ? "up" : "down");
        tick(w, 5);
        ASSERT_OK(w, wits_hash(w, &hashes[path]));
        if (path != WITS_TICK_TUNED)
            ck_assert_str_eq(wits_brain_tick_path(w, wits_find_brain(w, "up")),
                             path == WITS_TICK_PLAIN ? "single" : "portable");
        close_world(&h);
    }
    ck_assert(hashes[0] == hashes[1] && hashes[1] == hashes[2]);
}
END_TEST

START_TEST(why_shows_the_values_that_decided)
{
    host h = {0};
    wits_world *w =
        open_world(&h, SCRIPT("return wits.brain { blackboard = { health = 100 }, root ="
                              "wits.priority { 'health < 30', wits.wait(5) } }"));
    wits_agent a = spawn(w, "brain");
    tick(w, 1);
    ASSERT_HAS(wits_why(w, a), "health (100) < 30 is false");
    close_world(&h);
}
END_TEST

SUITE("api world", a_world_runs_its_agents_in_order_of_brain_then_spawn,
      a_stale_handle_never_reaches_a_newer_agent, handles_of_another_world_or_kind_are_refused,
      a_zero_handle_says_why_it_was_not_found, a_null_world_is_refused_by_every_function,
      bad_arguments_are_named_and_change_nothing, a_def_from_an_older_or_newer_header_works,
      a_bad_def_is_refused_and_logged, a_bad_script_is_named_and_keeps_no_brain,
      loading_a_name_again_leaves_old_handles_working, files_come_from_the_file_system_by_default,
      script_errors_go_to_the_log_or_else_the_status,
      an_error_that_a_script_catches_is_not_the_last_error, the_log_may_call_back_in,
      despawning_and_destroying_run_clean_up, a_brain_or_a_slot_is_swapped_and_keys_stay,
      a_rate_thins_out_turns, every_path_gives_the_same_hash, why_shows_the_values_that_decided)
