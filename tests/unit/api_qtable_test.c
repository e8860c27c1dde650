/* Learned tables as a C host and its sandboxed scripts see them. */
#include "fixture.h"

#define TABLE "q = wits.qtable { name = 'moves', choices = { 'go' }, rate = 1, discount = 0 } "

static const char walker[] =
    SCRIPT(TABLE "return wits.brain { name = 'walker', blackboard = { x = 0 }, "
                 "root = wits.learner { table = q, state = 'x', reward = 'x / 4', "
                 "choices = { go = wits.set 'x = x + 1' } } }");

/* The text lasts as long as the host's world. */
static const char *trained(host *h)
{
    wits_world *w = open_world(h, walker);
    spawn(w, "walker");
    tick(w, 3);
    return wits_save_qtable(w, "moves");
}

START_TEST(a_table_goes_from_one_world_to_another)
{
    host teacher = {0}, h = {0};
    const char *saved = trained(&teacher);
    ASSERT_HAS(saved, " state \"0\" 0.25\n");
    wits_world *w = open_world(&h, walker);
    ASSERT_OK(w, wits_load_qtable(w, "moves", saved, strlen(saved)));
    ASSERT_OK(w, run(w, "print(q:best(1))"));
    ASSERT_LOG(&h, "go\t0.5\n");

    ASSERT_FAILS(w, wits_load_qtable(w, "moves", saved, 20), WITS_ERROR_LOAD, "moves:2: ");
    ASSERT_FAILS(w, wits_load_qtable(w, "moves", NULL, 0), WITS_ERROR_ARGUMENT, "`source`");
    ck_assert_ptr_null(wits_save_qtable(w, "move"));
    ASSERT_HAS(wits_last_error(w), "did you mean \"moves\"?");
    ck_assert_ptr_null(wits_save_qtable(w, NULL));
    ck_assert_str_eq(wits_save_qtable(w, "moves"), saved);
    close_world(&h);
    close_world(&teacher);
}
END_TEST

START_TEST(a_sandboxed_script_loads_through_the_host_and_writes_no_file)
{
    host teacher = {0};
    const char *saved = trained(&teacher);
    const char *files[] = {"ai/a.qtable", saved, "../a.qtable", saved, "ai/a.txt", saved, NULL};
    host h = {.files = files};
    wits_world *w = open_world(&h, NULL);
    ASSERT_OK(
        w, wits_load_string(w, "ai/main.lua",
                            SCRIPT(TABLE "print(q:load_file 'a.qtable', q:load_file 'ai/a.qtable', "
                                         "q:load(q:save()), q:best(0)) "
                                         "print(q:load_file 'b.qtable') return wits.brain {}")));
    ASSERT_LOG(&h, "true\ttrue\ttrue\tgo\t0.25\nnil\tb.qtable: cannot read the file\n");
    ASSERT_FAILS(w, run(w, "assert(q:load_file '../a.qtable')"), WITS_ERROR_LOAD,
                 "the sandbox reads");
    ASSERT_FAILS(w, run(w, "assert(q:load_file 'ai/a.txt')"), WITS_ERROR_LOAD, "the sandbox reads");
    ASSERT_FAILS(w, run(w, "assert(q:save_file 'a.qtable')"), WITS_ERROR_LOAD,
                 "cannot write files");
    close_world(&h);
    close_world(&teacher);
}
END_TEST

START_TEST(agents_run_in_batches_only_while_their_table_is_frozen)
{
    host h = {0};
    wits_world *w = open_world(&h, walker);
    wits_brain brain = wits_find_brain(w, "walker");
    ck_assert_str_eq(wits_brain_tick_path(w, brain), "single");
    ASSERT_OK(w, run(w, "q:freeze()"));
    ck_assert_str_ne(wits_brain_tick_path(w, brain), "single");
    ASSERT_OK(w, run(w, "q:freeze(false)"));
    ck_assert_str_eq(wits_brain_tick_path(w, brain), "single");
    close_world(&h);
}
END_TEST

START_TEST(a_restore_that_runs_out_of_memory_changes_nothing)
{
    host teacher = {0};
    const char *saved = trained(&teacher);
    wits_status status = WITS_ERROR_MEMORY;
    for (size_t allowed = 0; status != WITS_OK; allowed++) {
        host h = {0};
        wits_world *w = open_world(&h, walker);
        h.fail_at = h.requests + allowed;
        h.fail_for = 1000;
        status = wits_load_qtable(w, "moves", saved, strlen(saved));
        const char *dumped = wits_save_qtable(w, "moves");
        ck_assert(status == WITS_OK ? allowed > 0 : status == WITS_ERROR_MEMORY);
        ck_assert(!dumped || status != WITS_OK || strcmp(dumped, saved) == 0);
        h.fail_for = 0;
        ASSERT_OK(w, run(w, "print(q:info().states)"));
        ASSERT_LOG(&h, status == WITS_OK ? "2\n" : "0\n");
        close_world(&h);
    }
    close_world(&teacher);
}
END_TEST

START_TEST(learning_survives_the_failure_of_any_allocation)
{
    for (size_t allowed = 0, asked = 1; allowed < asked; allowed++) {
        host h = {0};
        wits_world *w = open_world(&h, walker);
        spawn(w, "walker");
        size_t before = h.requests;
        h.fail_at = before + allowed;
        h.fail_for = 1;
        tick(w, 8);
        const char *dumped = wits_save_qtable(w, "moves");
        asked = h.requests - before;
        ASSERT_HAS(dumped ? dumped : wits_last_error(w), dumped ? " end\n" : "not enough memory");
        close_world(&h);
    }
}
END_TEST

SUITE("api qtable", a_table_goes_from_one_world_to_another,
      a_sandboxed_script_loads_through_the_host_and_writes_no_file,
      agents_run_in_batches_only_while_their_table_is_frozen,
      a_restore_that_runs_out_of_memory_changes_nothing,
      learning_survives_the_failure_of_any_allocation)
