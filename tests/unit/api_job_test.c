/* Jobs as a C host posts them for its sandboxed scripts. */
#include "fixture.h"

static const char dwarf[] =
    SCRIPT("local mine = wits.job { name = 'mine', args = { at = wits.key 'vec', ore = 'tin' },"
           "can = 'pick', cares = { 'tools' }, retry = { pause = 50 }, run = wits.sequence {"
           "\"job.ore ~= 'granite'\", wits.wait(2), wits.set 'mined = job.at.x' } }"
           "return wits.brain { name = 'dwarf', root = wits.worker { jobs = { mine } },"
           "blackboard = { pos = wits.vec(), pick = true, mined = 0 },"
           "on = { job_done = function(self, id) print('done', id) end } }");

static const wits_job_arg east = {"at", {WITS_VEC, {.vec = {7, 0, 0}}}};
static const wits_job_arg granite = {"ore", {WITS_STRING, {.string = "granite"}}};

static wits_job_def mining(const wits_job_arg *arg)
{
    wits_job_def def = wits_default_job_def();
    def.kind = "mine";
    def.args = arg;
    def.arg_count = 1;
    return def;
}

START_TEST(a_host_posts_jobs_and_reads_their_endings)
{
    host h = {0};
    wits_world *w = open_world(&h, dwarf);
    wits_agent ann = spawn(w, "dwarf");
    wits_job first, second;
    wits_job_def def = mining(&east);
    def.notify = ann;
    ASSERT_OK(w, wits_post_job(w, &def, &first));
    def.after = &first;
    def.after_count = 1;
    ASSERT_OK(w, wits_post_job(w, &def, &second));
    ck_assert_str_eq(wits_why_job(w, second), "mine #2 (normal) waits for mine #1");
    tick(w, 3);
    ck_assert_uint_eq(wits_job_of(w, ann), first);
    ck_assert_ptr_null(wits_next_job_ending(w));
    tick(w, 1);
    const wits_job_ending *ended = wits_next_job_ending(w);
    ck_assert(ended->job == first && ended->reason == WITS_REASON_SUCCESS && ended->worker == ann);
    ck_assert_str_eq(ended->kind, "mine");
    ck_assert_ptr_null(wits_next_job_ending(w));
    ck_assert_double_eq(number_of(w, ann, key_of(w, "dwarf", "mined")), 7);
    ASSERT_OK(w, wits_cancel_job(w, second));
    tick(w, 1);
    ASSERT_LOG(&h, "done\t1\n");
    ended = wits_next_job_ending(w);
    ck_assert(ended->job == second && ended->reason == WITS_REASON_CANCELLED);
    close_world(&h);
}
END_TEST

START_TEST(a_failed_job_is_signalled_and_changed)
{
    host h = {0};
    wits_world *w = open_world(&h, dwarf);
    wits_agent ann = spawn(w, "dwarf");
    wits_job job;
    wits_job_def def = mining(&granite);
    ASSERT_OK(w, wits_post_job(w, &def, &job));
    tick(w, 3);
    ASSERT_HAS(wits_why_job(w, job), "is paused for another 49 s");
    ASSERT_OK(w, wits_signal_jobs(w, NULL, "tools"));
    tick(w, 1);
    ASSERT_HAS(wits_why_job(w, job), "failure 2, 0 s ago, by agent 1");
    def.args = &(wits_job_arg){"ore", {WITS_STRING, {.string = "gold"}}};
    def.priority = WITS_PRIORITY_URGENT;
    ASSERT_OK(w, wits_change_job(w, job, &def));
    tick(w, 1);
    ck_assert_uint_eq(wits_job_of(w, ann), job);
    ASSERT_HAS(wits_why_job(w, job), "mine #1 (urgent) is being done by agent 1");
    close_world(&h);
}
END_TEST

START_TEST(one_term_is_changed_and_the_rest_are_kept)
{
    host h = {0};
    wits_world *w = open_world(&h, dwarf);
    wits_agent ann = spawn(w, "dwarf"), bo = spawn(w, "dwarf");
    wits_job first, second;
    wits_job_def def = mining(&east), now = wits_default_job_def();
    ASSERT_OK(w, wits_post_job(w, &def, &first));
    def = (wits_job_def){sizeof def, "deep", "mine", &east,  1, WITS_PRIORITY_LOW,
                         1,          ann,    bo,     &first, 1};
    ASSERT_OK(w, wits_post_job(w, &def, &second));

    ASSERT_OK(w, wits_get_job_def(w, second, &now));
    ck_assert_int_eq(now.priority, WITS_PRIORITY_LOW);
    now.priority = WITS_PRIORITY_URGENT;
    ASSERT_OK(w, wits_change_job(w, second, &now));
    ck_assert_str_eq(wits_why_job(w, second), "mine #2 (urgent) waits for mine #1");
    now = wits_default_job_def();
    ASSERT_OK(w, wits_get_job_def(w, second, &now));
    ck_assert(now.worker == ann && now.notify == bo && now.crew == 1 && !now.arg_count);
    ck_assert(now.after_count == 1 && now.after[0] == first);
    ck_assert_str_eq(now.board, "deep");
    ck_assert_str_eq(now.kind, "mine");

    /* What it gives is always fit to hand back. */
    ASSERT_OK(w, wits_despawn(w, bo));
    ASSERT_OK(w, wits_get_job_def(w, second, &now));
    ck_assert_uint_eq(now.notify, 0);
    ASSERT_OK(w, wits_change_job(w, second, &now));

    ASSERT_FAILS(w, wits_get_job_def(w, second, NULL), WITS_ERROR_ARGUMENT, "`def`");
    ASSERT_FAILS(w, wits_get_job_def(w, second, &(wits_job_def){0}), WITS_ERROR_ARGUMENT, "size");
    ASSERT_OK(w, wits_despawn(w, ann));
    ASSERT_FAILS(w, wits_get_job_def(w, second, &now), WITS_ERROR_HANDLE, "job 2 has ended");
    close_world(&h);
}
END_TEST

START_TEST(a_def_from_a_newer_header_is_filled_in_to_its_end)
{
    struct {
        wits_job_def def;
        size_t later;
    } newer;
    memset(&newer, 0xff, sizeof newer);
    wits_init_job_def(&newer.def, sizeof newer);
    ck_assert_uint_eq(newer.def.size, sizeof newer);
    ck_assert_uint_eq(newer.def.crew, 1);
    ck_assert_uint_eq(newer.later, 0);
}
END_TEST

START_TEST(misuse_is_named)
{
    host h = {0};
    wits_world *w = open_world(&h, dwarf);
    wits_job job;
    wits_job_def def = mining(&(wits_job_arg){"att"});
    ASSERT_FAILS(w, wits_post_job(w, NULL, &job), WITS_ERROR_ARGUMENT, "`def`");
    ASSERT_FAILS(w, wits_post_job(w, &(wits_job_def){0}, &job), WITS_ERROR_ARGUMENT, "size");
    ASSERT_FAILS(w, wits_post_job(w, &def, &job), WITS_ERROR_ARGUMENT, "did you mean \"at\"?");
    def.args = &(wits_job_arg){"at", {WITS_NUMBER}};
    ASSERT_FAILS(w, wits_post_job(w, &def, &job), WITS_ERROR_TYPE, "holds a vec");
    def = mining(&east);
    def.kind = "mime";
    ASSERT_FAILS(w, wits_post_job(w, &def, &job), WITS_ERROR_ARGUMENT, "did you mean \"mine\"?");
    def = mining(&east);
    def.crew = 0;
    ASSERT_FAILS(w, wits_post_job(w, &def, &job), WITS_ERROR_ARGUMENT, "crew");
    def = mining(&east);
    ASSERT_OK(w, wits_post_job(w, &def, &job));
    def.after = &job;
    def.after_count = 1;
    ASSERT_FAILS(w, wits_change_job(w, job, &def), WITS_ERROR_ARGUMENT, "a cycle");
    ASSERT_OK(w, wits_cancel_job(w, job));
    ASSERT_FAILS(w, wits_cancel_job(w, job), WITS_ERROR_HANDLE, "job 1 has ended");
    ck_assert_ptr_null(wits_why_job(w, 0));
    ASSERT_HAS(wits_last_error(w), "never posted");
    close_world(&h);
}
END_TEST

START_TEST(ended_jobs_leave_nothing_behind_in_one_that_they_waited_for)
{
    host h = {0};
    wits_world *w = open_world(&h, dwarf);
    wits_job first, kept, passing;
    wits_job_def def = mining(&east);
    ASSERT_OK(w, wits_post_job(w, &def, &first));
    def.after = &first;
    def.after_count = 1;
    ASSERT_OK(w, wits_post_job(w, &def, &kept));
    size_t settled = 0;
    for (int i = 0; i < 3000; i++) {
        settled = i == 100 ? h.bytes : settled;
        ASSERT_OK(w, wits_post_job(w, &def, &passing));
        ASSERT_OK(w, wits_cancel_job(w, passing));
        tick(w, 1);
    }
    ck_assert_uint_le(h.bytes, settled + 4096);
    ASSERT_OK(w, wits_cancel_job(w, first));
    ASSERT_FAILS(w, wits_cancel_job(w, kept), WITS_ERROR_HANDLE, "has ended");
    close_world(&h);
}
END_TEST

/* Every job that was posted gets done. */
static size_t work_with_a_failure(size_t failing, uint64_t budget)
{
    host h = {0};
    wits_world_def world_def = host_def(&h);
    world_def.job_budget = budget;
    wits_world *w = open_with(&h, world_def, dwarf);
    wits_agent staff[] = {spawn(w, "dwarf"), spawn(w, "dwarf"), spawn(w, "dwarf")};
    size_t before = h.requests;
    h.fail_at = before + failing;
    h.fail_for = 1;
    wits_job jobs[6] = {0};
    for (size_t i = 0; i < COUNT(jobs); i++) {
        wits_job_def def = mining(&east);
        def.crew = i == 1 ? 2 : 1;
        def.worker = i == 2 ? staff[1] : 0;
        def.after = jobs;
        def.after_count = i == 3 && jobs[0];
        if (wits_post_job(w, &def, &jobs[i]) != WITS_OK)
            ASSERT_HAS(wits_last_error(w), "not enough memory");
    }
    for (int i = 0; i < 30; i++) {
        wits_tick(w, 5);
        if (i == 1)
            wits_despawn(w, staff[0]);
    }
    size_t asked = h.requests - before;
    for (size_t i = 0; i < COUNT(jobs); i++)
        ck_assert_int_eq(wits_cancel_job(w, jobs[i]), WITS_ERROR_HANDLE);
    close_world(&h);
    return asked;
}

START_TEST(jobs_survive_the_failure_of_any_allocation)
{
    for (size_t failing = 0; failing <= work_with_a_failure(failing, failing % 2 * 4);)
        failing++;
}
END_TEST

SUITE("api job", a_host_posts_jobs_and_reads_their_endings, a_failed_job_is_signalled_and_changed,
      one_term_is_changed_and_the_rest_are_kept, misuse_is_named,
      a_def_from_a_newer_header_is_filled_in_to_its_end,
      ended_jobs_leave_nothing_behind_in_one_that_they_waited_for,
      jobs_survive_the_failure_of_any_allocation)
