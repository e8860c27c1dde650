/* Planning through the C API, and planners that run out of memory. */
#include "fixture.h"

#include <math.h>

static const char script[] = SCRIPT(
    "local shooter = wits.domain { name = 'shooter', writes = true,"
    "  facts = { 'armed', 'visible', 'dead' }, counters = { ammo = { max = 3 } },"
    "  forbid = { 'ammo >= 1 and not armed', { action = 'get_weapon', when = 'dead, visible' } },"
    "  actions = { { name = 'get_weapon', gives = 'armed' }, { name = 'get_ammo', gives = 'ammo + "
    "1' },"
    "    { name = 'shoot', needs = 'armed, visible, ammo >= 1', gives = 'dead, ammo - 1', cost = 3 "
    "},"
    "    { name = 'flank', needs = 'not visible', gives = 'visible', cost = 4 } } }"
    "local walk = wits.domain { name = 'walk', objects = { place = { 'a', 'b' } },"
    "  predicates = { 'at(place)' }, sense = function() return { 'at(a)' } end,"
    "  actions = { { name = 'go(to: place)', gives = 'at(to)', cost = function() return 2 end,"
    "    run = wits.act('go', function() return false, 'no' end) } } }"
    "return { shooter, walk, wits.domain { name = 'keyed', facts = { 'a' },"
    "    actions = { { name = 'x', gives = 'a', cost = 'price' } } },"
    "  wits.brain { name = 'b', blackboard = { armed = false, visible = false, dead = false, ammo "
    "= 0 },"
    "    root = wits.parallel { failure = 'all', wits.planner { domain = shooter, goal = 'dead' },"
    "      wits.planner { domain = walk, goal = 'at(b)' },"
    "      wits.act('ask', function(self) walk:plan(self, 'at(b)') end) } } }");

typedef struct {
    host host;
    wits_domain domain;
    wits_fact visible;
    wits_goal dead;
    wits_plan_question question;
    const wits_plan *plan;
} shooter;

static wits_world *open_shooter(shooter *s)
{
    *s =
        (shooter){.dead = {0, 1, 1}, .question = {sizeof s->question, &s->visible, 1, &s->dead, 1}};
    wits_world *w = open_world(&s->host, script);
    s->domain = wits_find_domain(w, "shooter");
    ASSERT_OK(w, wits_find_fact(w, s->domain, "visible", &s->visible.fact));
    ASSERT_OK(w, wits_find_fact(w, s->domain, "dead", &s->dead.fact));
    return w;
}

static wits_status ask(shooter *s)
{
    return wits_make_plan(s->host.world, s->domain, &s->question, &s->plan);
}

START_TEST(facts_go_in_and_steps_come_out_with_no_allocation_when_warm)
{
    shooter s;
    wits_world *w = open_shooter(&s);
    ASSERT_OK(w, ask(&s));
    ck_assert(s.plan->cost == 9 && s.plan->step_count == 4 && !s.plan->why);
    size_t requests = s.host.requests;
    s.visible.value = 1;
    ASSERT_OK(w, ask(&s));
    ck_assert(s.plan->cost == 5 && s.plan->step_count == 3);
    for (uint32_t i = 0; i < 3; i++)
        ck_assert_uint_eq(s.plan->steps[i].action, i);
    ck_assert_str_eq(s.plan->steps[2].name, "shoot");
    ck_assert_uint_eq(s.host.requests, requests);
    close_world(&s.host);
}
END_TEST

START_TEST(costs_come_with_the_question_and_no_plan_has_a_reason)
{
    shooter s;
    wits_world *w = open_shooter(&s);
    double costs[] = {10, 20, 30, 0.5};
    s.question.costs = costs;
    s.question.cost_count = COUNT(costs);
    ASSERT_OK(w, ask(&s));
    ck_assert(s.plan->cost == 60.5);
    costs[3] = INFINITY;
    ASSERT_OK(w, ask(&s));
    ck_assert(!s.plan->step_count && !s.plan->cut_short);
    ASSERT_HAS(s.plan->why, "flank is not available");
    costs[3] = 1;
    s.question.node_limit = 2;
    ASSERT_OK(w, ask(&s));
    ck_assert(s.plan->cut_short);
    ASSERT_HAS(s.plan->why, "limit");
    s.question.node_limit = 50; /* with room for 64 states, so small a task needs no memory */
    s.question.memory_limit = 1;
    ASSERT_OK(w, ask(&s));
    ASSERT_HAS(s.plan->why, "memory limit");
    close_world(&s.host);
}
END_TEST

START_TEST(mistakes_are_named)
{
    shooter s;
    wits_world *w = open_shooter(&s);
    uint32_t fact;
    ck_assert(!wits_find_domain(w, "shoter"));
    ASSERT_HAS(wits_last_error(w), "did you mean \"shooter\"?");
    ck_assert(!wits_find_domain(w, "walk"));
    ASSERT_HAS(wits_last_error(w), "has objects or predicates");
    ASSERT_FAILS(w, wits_find_fact(w, s.domain, "amo", &fact), WITS_ERROR_ARGUMENT, "\"ammo\"?");
    ASSERT_FAILS(w, wits_find_fact(w, 0, "ammo", &fact), WITS_ERROR_HANDLE, "zero");
    s.question.costs = (double[]){1, NAN, 1, 1};
    ASSERT_FAILS(w, ask(&s), WITS_ERROR_ARGUMENT, "has 4 actions");
    s.question.cost_count = 4;
    ASSERT_FAILS(w, ask(&s), WITS_ERROR_ARGUMENT, "the cost of \"get_ammo\"");
    s.question.costs = (double[]){1e12, 1, 2e12, 1};
    ASSERT_FAILS(w, ask(&s), WITS_ERROR_ARGUMENT, "\"shoot\" must be from 0 to 1e12");
    s.dead.fact = 4;
    ASSERT_FAILS(w, ask(&s), WITS_ERROR_ARGUMENT, "has no fact 4");
    s.domain = wits_find_domain(w, "keyed");
    s.question = (wits_plan_question){sizeof s.question};
    ASSERT_FAILS(w, ask(&s), WITS_ERROR_ARGUMENT, "give `costs`");
    s.question.size = 0;
    ASSERT_FAILS(w, ask(&s), WITS_ERROR_ARGUMENT, "`size` is 0");
    close_world(&s.host);
}
END_TEST

START_TEST(any_allocation_may_fail_and_the_planner_recovers)
{
    for (size_t failing = 0, requests = 1; failing < requests; failing += failure_stride()) {
        shooter s;
        wits_world *w = open_shooter(&s);
        wits_agent bob = spawn(w, "b");
        size_t before = s.host.requests;
        s.host.fail_at = before + failing;
        s.host.fail_for = 2; /* Lua collects, and tries once more */
        s.dead = (wits_goal){s.dead.fact, 2, 2};
        ck_assert(ask(&s) == WITS_ERROR_MEMORY || s.plan->why);
        tick(w, 3);
        requests = s.host.requests - before;
        s.host.fail_for = 0;
        tick(w, 20);
        wits_value dead;
        ASSERT_OK(w, wits_get(w, bob, key_of(w, "b", "dead"), &dead));
        ck_assert_msg(dead.as.boolean, "after failure %zu: %s", failing, wits_why(w, bob));
        close_world(&s.host);
    }
}
END_TEST

/* Both domains reach many atoms: one too many, and one has a use for only one of them. */
START_TEST(the_cache_does_not_fill_with_large_groundings)
{
    static const char *const goals[] = {"return make(18, 'done')",
                                        "return make(12, 'p(t1, t1, t1, t1)')"};
    for (size_t i = 0; i < COUNT(goals); i++) {
        char source[1024];
        snprintf(
            source, sizeof source,
            SCRIPT("local function make(count, goal)"
                   "  local things = {} for i = 1, count do things[i] = 't' .. i end"
                   "  local domain = wits.domain { facts = { 'done' }, objects = { t = things },"
                   "    counters = { n = { max = 99 } }, predicates = { 'p(t, t, t, t)' },"
                   "    actions = { { name = 'try(a: t, b: t, c: t, d: t)', needs = 'n >= 1',"
                   "      gives = 'done, p(a, b, c, d)', run = wits.fail 'true' } } }"
                   "  return wits.brain { name = 'b', blackboard = { done = false, n = 0 },"
                   "    root = wits.planner { domain = domain, goal = goal, tries = 99 } } "
                   "end %s"),
            goals[i]);
        host h = {0};
        wits_world *w = open_world(&h, source);
        wits_agent bob = spawn(w, "b");
        size_t early_peak = 0;
        for (int n = 1; n <= 7; n++) {
            ASSERT_OK(w, wits_set_number(w, bob, key_of(w, "b", "n"), n));
            tick(w, 3);
            early_peak = n == 4 ? h.peak : early_peak;
        }
        ck_assert_str_eq(h.log, "");
        ck_assert_uint_lt(h.peak, early_peak + early_peak / 4);
        close_world(&h);
    }
}
END_TEST

SUITE("api plan", facts_go_in_and_steps_come_out_with_no_allocation_when_warm,
      costs_come_with_the_question_and_no_plan_has_a_reason, mistakes_are_named,
      any_allocation_may_fail_and_the_planner_recovers,
      the_cache_does_not_fill_with_large_groundings)
