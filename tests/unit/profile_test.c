/* Profiles, by a clock that moves only when a script calls `spend`. */
#include "fixture.h"

#include "core/world.h"
#include "inspect/profile_trace.h"

/* NOLINTBEGIN(bugprone-suspicious-missing-comma) */

#define TIMED(source) SCRIPT("local function spend(n) wits.game.spend(n) end\n" source)

typedef struct {
    host h;
    uint64_t now;
} game;

static uint64_t read_clock(void *user)
{
    return ((game *)user)->now;
}

static bool spend(wits_world *w, void *user, const wits_value *args, size_t count,
                  wits_value *result)
{
    ((game *)user)->now += args->type == WITS_INTEGER ? (uint64_t)args->as.integer : 0;
    return true;
}

/* With no budget, threads take their hooks at once, though the script has been loaded. */
static wits_world *open_timed(game *g, const char *source, int agents)
{
    wits_world_def def = host_def(&g->h);
    def.instruction_budget = 0;
    wits_world *w = open_with(&g->h, def, source);
    ASSERT_OK(w, wits_provide_function(w, "spend", spend, g));
    while (agents-- > 0)
        spawn(w, "b");
    ck_assert(profile_start(w, read_clock, g));
    return w;
}

static const profile_part *part_named(const world *w, const char *name)
{
    for (uint32_t i = 0; i < w->profile->parts.count; i++)
        if (strcmp(w->profile->parts.items[i]->label.name, name) == 0)
            return w->profile->parts.items[i];
    ck_abort_msg("no part is named %s", name);
    return NULL;
}

static void check_part(const world *w, const char *name, unsigned calls, unsigned own,
                       unsigned total)
{
    const profile_part *part = part_named(w, name);
    ck_assert_msg(part->calls == calls && part->own == own && part->total == total,
                  "%s: %u calls, %u own, %u in all", name, (unsigned)part->calls,
                  (unsigned)part->own, (unsigned)part->total);
}

static void check_sums(const profile *p, uint64_t time)
{
    uint64_t of_parts = 0, of_branches = 0, of_bars = 0, ticks = 0;
    for (uint32_t i = 0; i < p->parts.count; i++)
        of_parts += p->parts.items[i]->own;
    for (uint32_t i = 0; i < p->branches.count; i++)
        of_branches += p->branches.items[i]->own;
    for (uint32_t i = 0; i < p->bars.count; i++) {
        ticks += p->bars.items[i].count;
        for (int kind = 0; kind < PART_KIND_COUNT; kind++)
            of_bars += p->bars.items[i].own[kind];
    }
    ck_assert_uint_eq(p->time, time);
    ck_assert_uint_eq(of_parts, time);
    ck_assert_uint_eq(of_branches, time);
    ck_assert_uint_eq(of_bars, time);
    ck_assert_uint_eq(ticks, p->ticks);
    ck_assert_uint_eq(p->open.count, 0);
}

static const char every_role[] =
    TIMED("local function near() spend(1) return true end\n"
          "local work = wits.act('work', function(self)\n"
          "  self:defer(function() spend(7) end) spend(10) self:yield() spend(20) end)\n"
          "return wits.brain { name = 'b', blackboard = { n = 0 },\n"
          "  sensors = { eye = { every = 0, sense = function() spend(100) end } },\n"
          "  on = { ping = function(self) spend(1000) self.n = 1 end },\n"
          "  watch = { n = function() spend(2000) end },\n"
          "  root = wits.guard(near, work) }");

START_TEST(each_role_has_its_calls_and_its_time)
{
    game g = {0};
    wits_world *w = open_timed(&g, every_role, 1);
    ASSERT_OK(w, wits_send(w, spawn(w, "b"), "ping", NULL));
    for (int i = 0; i < 4; i++) {
        tick(w, 1);
        g.now += 500000; /* the host's own */
    }
    /* Two agents have four turns each, and finish `work` twice each. */
    check_part(w, "guard.condition", 8, 0, 8);
    check_part(w, "work.body", 8, 0, 4 * 30);
    check_part(w, "work", 8, 0, 4 * 37);
    check_part(w, "guard", 8, 0, 8 + 4 * 37);
    check_part(w, "b", 4, 0, 156);
    check_part(w, "sensor eye", 8, 0, 800);
    check_part(w, "on ping", 1, 0, 1000);
    check_part(w, "watch n", 1, 0, 2000);
    check_part(w, "spend", 8 + 12 + 8 + 2, 3956, 3956);
    check_part(w, "tick", 4, 0, 3956);
    check_sums(w->profile, 3956);
    ck_assert_str_eq(part_named(w, "guard.condition")->label.where, "test.lua:2");
    ck_assert_str_eq(part_named(w, "sensor eye")->label.where, "test.lua:6");
    ck_assert_str_eq(part_named(w, "work")->label.path, "guard/work");
    close_world(&g.h);
}
END_TEST

START_TEST(a_batch_counts_a_call_for_each_agent)
{
    game g = {0};
    wits_world *w = open_timed(&g,
                               SCRIPT("return wits.brain { name = 'b', blackboard = { n = 0 },"
                                      "root = wits.guard('n < 2', wits.set 'n = n + 1') }"),
                               70);
    tick(w, 3);
    check_part(w, "guard", 210, 0, 0);
    check_part(w, "set", 140, 0, 0);
    close_world(&g.h);
}
END_TEST

/* The body is that of an act, and has two ticks. */
static wits_world *run_body(game *g, const char *body)
{
    char source[2048];
    (void)snprintf(source, sizeof source,
                   SCRIPT("local spend = wits.game.spend\n"
                          "return wits.brain { name = 'b', restart = false,\n"
                          "root = wits.act('a', function(self)\n%s\nend) }"),
                   body);
    wits_world *w = open_timed(g, source, 1);
    tick(w, 2);
    check_sums(w->profile, g->now);
    return w;
}

START_TEST(a_function_that_waits_is_called_once_and_not_timed_meanwhile)
{
    game g = {0};
    wits_world *w = run_body(&g, "local function inner() spend(1) self:yield() spend(2) end\n"
                                 "local function outer() inner() spend(4) end\n"
                                 "outer() spend(8)");
    check_part(w, "inner", 1, 3, 3);
    check_part(w, "outer", 1, 4, 7);
    check_part(w, "a.body", 2, 8, 15);
    close_world(&g.h);
}
END_TEST

START_TEST(a_caught_error_ends_the_functions_that_it_leaves)
{
    game g = {0};
    wits_world *w = run_body(&g, "local function thrower() spend(1) error 'x' end\n"
                                 "local function catcher()\n"
                                 "  pcall(function() thrower() end) spend(2) end\n"
                                 "catcher() spend(4) thrower()");
    check_part(w, "thrower", 2, 2, 2);
    check_part(w, "catcher", 1, 2, 3);
    check_part(w, "a.body", 1, 4, 8);
    ck_assert_int_eq(g.h.errors, 1);
    close_world(&g.h);
}
END_TEST

START_TEST(recursion_counts_its_time_once)
{
    game g = {0};
    wits_world *w =
        run_body(&g, "local odd\n"
                     "local function even(n) spend(1) if n > 0 then odd(n - 1) end end\n"
                     "function odd(n) spend(10) even(n - 1) end\n"
                     "local function down(n) spend(100) if n > 0 then down(n - 1) end end\n"
                     "even(4) down(999)");
    check_part(w, "even", 3, 3, 23);
    check_part(w, "odd", 2, 20, 22);
    check_part(w, "down", 1000, 100000, 100000);
    ck_assert_uint_lt(w->profile->branches.count, 20);
    close_world(&g.h);
}
END_TEST

START_TEST(a_long_chain_of_tail_calls_takes_no_room)
{
    game g = {0};
    wits_world *w =
        run_body(&g, "local function spin(n) spend(1) if n > 0 then return spin(n - 1) end end\n"
                     "spin(0)\n"
                     "local function lead() spend(2) return spin(9999) end\n"
                     "lead() spend(4)");
    check_part(w, "spin", 10001, 10001, 10001);
    check_part(w, "lead", 1, 2, 10002);
    check_part(w, "a.body", 1, 4, 10007);
    ck_assert_uint_lt(w->profile->calls.capacity, 100);
    close_world(&g.h);
}
END_TEST

START_TEST(a_scripts_own_coroutine_gives_its_time_back_when_it_yields)
{
    game g = {0};
    wits_world *w = run_body(&g, "local function give() spend(1) coroutine.yield() end\n"
                                 "local next = coroutine.wrap(function() give() give() end)\n"
                                 "next() spend(4) next() next() spend(8)");
    check_part(w, "give", 2, 2, 2);
    check_part(w, "a.body", 1, 12, 14);
    close_world(&g.h);
}
END_TEST

START_TEST(the_step_is_a_part_of_the_tick_that_follows)
{
    game g = {0};
    wits_world *w = open_timed(&g, every_role, 1);
    profile_begin_step(w->profile, "scene.lua:3");
    g.now += 40;
    profile_end_step(w->profile);
    g.now += 9999;
    tick(w, 1);
    check_part(w, "step", 1, 40, 40);
    check_part(w, "tick", 1, 0, 40 + 100 + 1 + 10);
    check_sums(w->profile, 151);
    close_world(&g.h);
}
END_TEST

/* Tick n takes 10, but each thousandth takes n. */
static const char spiky[] =
    TIMED("return wits.brain { name = 'b', root = wits.check(function(self)\n"
          "  local n = math.tointeger(self:now()) spend(n % 1000 == 0 and n or 10) end) }");

START_TEST(a_long_run_shares_bars_and_keeps_its_slowest_ticks)
{
    game g = {0};
    wits_world *w = open_timed(&g, spiky, 1);
    tick(w, 10000);
    const profile *p = w->profile;
    check_sums(p, 9990 * 10 + 55000);
    ck_assert_uint_eq(p->bars.count, 2500);
    const profile_bar *bar = &p->bars.items[249];
    ck_assert(bar->first == 997 && bar->last == 1000 && bar->slowest == 1000);
    ck_assert(bar->slowest_start == 9990 && bar->slowest_time == 1000);
    ck_assert_uint_le(p->kept_slices, PROFILE_SLICE_LIMIT);
    ck_assert_uint_lt(p->slowest.count, 10000);
    int spikes = 0;
    for (uint32_t i = 0; i < p->slowest.count; i++)
        spikes += ((const profile_tick *)p->slowest.items[i])->number % 1000 == 0;
    ck_assert_int_eq(spikes, 10);

    /* A tick has 9 spans, so there is room for the slowest alone. */
    memory mem = memory_make(NULL, NULL);
    text out = {&mem};
    ck_assert(profile_write_trace(p, "spiky", 17, &out));
    ASSERT_HAS(out.bytes, "\"ts\":144.900,\"dur\":9.999999,\"args\":{\"branch\":0,\"tick\":10000,");
    ASSERT_HAS(out.bytes, "\"ts\":9.990,\"dur\":0.999999,\"args\":{\"tick\":1000}");
    ASSERT_HAS(out.bytes, "\"wits\":{\"ticks\":10000,\"time\":154900,\"detailed\":1,");
    text_free(&out);
    close_world(&g.h);
}
END_TEST

START_TEST(a_crowded_tick_keeps_its_longer_spans)
{
    game g = {0};
    wits_world *w = run_body(&g, "local function small() spend(1) end\n"
                                 "local function large() spend(500) end\n"
                                 "large() for _ = 1, 20000 do small() end");
    check_part(w, "small", 20000, 20000, 20000);
    const profile_tick *first = (const profile_tick *)w->profile->slowest.items[1];
    ck_assert(first->number == 1 && first->shortest == 64);
    const char *const names[] = {"large", "a.body", "a", "b", "tick"};
    ck_assert_uint_eq(first->count, COUNT(names));
    for (size_t i = 0; i < COUNT(names); i++)
        ck_assert_str_eq(first->slices[i].branch->part->label.name, names[i]);
    close_world(&g.h);
}
END_TEST

/* Where a runaway is stopped shows in its key. */
static uint64_t hash_of_runaways(int profiled_from, int profiled_to)
{
    game g = {0};
    wits_world_def def = host_def(&g.h);
    def.instruction_budget = 5000;
    wits_world *w = open_with(
        &g.h, def,
        SCRIPT("local function count(self) self.n = self.n + 1 end\n"
               "local function run(self) while true do count(self) end end\n"
               "return wits.brain { name = 'b', blackboard = { n = 0 },\n"
               "root = wits.select { wits.check(count), wits.check(run),\n"
               "  wits.act('a', function(self) count(self) self:yield() run(self) end) } }"));
    spawn(w, "b");
    for (int i = 0; i < 12; i++) {
        if (i == profiled_from)
            ck_assert(profile_start(w, read_clock, &g));
        if (i == profiled_to) {
            ck_assert_uint_gt(part_named(w, "count")->calls, 1000);
            profile_stop(w);
        }
        tick(w, 1);
    }
    uint64_t hash;
    ASSERT_OK(w, wits_hash(w, &hash));
    close_world(&g.h);
    return hash;
}

START_TEST(a_runaway_is_stopped_where_it_would_have_been)
{
    uint64_t plain = hash_of_runaways(-1, -1);
    ck_assert_uint_eq(hash_of_runaways(0, -1), plain);
    ck_assert_uint_eq(hash_of_runaways(3, 8), plain);
}
END_TEST

START_TEST(the_times_add_up_whichever_allocation_fails)
{
    for (size_t fail_at = 0;; fail_at++) {
        game g = {0};
        wits_world *w = open_timed(&g, every_role, 1);
        host own = {.fail_at = fail_at, .fail_for = 1, .bytes = w->profile->mem.used};
        w->profile->mem.user = &own;
        tick(w, 4);
        check_sums(w->profile, 4 * 101 + 2 * 37);
        text out = {&w->profile->mem};
        size_t before = own.requests;
        bool written = profile_write_trace(w->profile, "", PROFILE_SLICE_LIMIT, &out);
        ck_assert(written == (fail_at < before || fail_at >= own.requests));
        text_free(&out);
        wits_world_destroy(w);
        ck_assert_uint_eq(own.bytes, 0);
        if (fail_at >= own.requests)
            break;
    }
}
END_TEST

/* NOLINTEND(bugprone-suspicious-missing-comma) */

SUITE("profile", each_role_has_its_calls_and_its_time, a_batch_counts_a_call_for_each_agent,
      a_function_that_waits_is_called_once_and_not_timed_meanwhile,
      a_caught_error_ends_the_functions_that_it_leaves, recursion_counts_its_time_once,
      a_long_chain_of_tail_calls_takes_no_room,
      a_scripts_own_coroutine_gives_its_time_back_when_it_yields,
      the_step_is_a_part_of_the_tick_that_follows,
      a_long_run_shares_bars_and_keeps_its_slowest_ticks, a_crowded_tick_keeps_its_longer_spans,
      a_runaway_is_stopped_where_it_would_have_been, the_times_add_up_whichever_allocation_fails)
