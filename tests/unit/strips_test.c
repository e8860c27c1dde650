/* The ground planner, against a plain Dijkstra on random domains and against hand-worked cases. */
#include "domains.h"
#include "fixture.h"

#define IS(variable, value)                                                                        \
    {                                                                                              \
        variable, value, value                                                                     \
    }
#define TESTS(...)                                                                                 \
    .tests = (const strips_test[]){__VA_ARGS__},                                                   \
    .test_count = COUNT_OF(((const strips_test[]){__VA_ARGS__}))
#define EFFECTS(...)                                                                               \
    .effects = (const strips_effect[]){__VA_ARGS__},                                               \
    .effect_count = COUNT_OF(((const strips_effect[]){__VA_ARGS__}))

enum { WAYS = 6 };

/* A search and its task, on an allocator that counts and can be made to fail. */
typedef struct {
    memory mem;
    host h;
    strips_search *search;
    strips_task *task;
} rig;

static bool rig_open(rig *r, const strips_model *model, size_t failing)
{
    *r = (rig){memory_make(host_allocate, &r->h), failing_host(failing)};
    r->search = strips_search_new(&r->mem);
    r->task = strips_compile(&r->mem, model);
    return r->search && r->task;
}

static void rig_close(rig *r)
{
    strips_search_free(r->search);
    strips_task_free(r->task);
    ck_assert_uint_eq(r->mem.used, 0);
}

static const strips_result *ask(rig *r, const strips_question *question, uint64_t slice)
{
    strips_begin(r->search, r->task, question);
    while (strips_step(r->search, slice) == STRIPS_SEARCHING)
        continue;
    return strips_outcome(r->search);
}

/* Each mode with each guide. */
static void set_way(strips_question *question, unsigned way)
{
    question->mode = (strips_mode)(way % WAYS / 3);
    question->guide = (strips_guide)(way % 3);
}

static unsigned seeds(unsigned usual)
{
    const char *given = getenv("WITS_SEEDS");
    return given ? (unsigned)strtoul(given, NULL, 10) : usual;
}

static void check_answer(const domain *d, const strips_result *result, double least)
{
    int32_t state[VARIABLES];
    ck_assert_int_eq(result->status, isinf(least) ? STRIPS_NO_PLAN : STRIPS_FOUND);
    if (isinf(least))
        return;
    ck_assert_double_eq(follow_steps(d, result->steps, result->step_count, state), result->cost);
    ck_assert(all_hold(d->question.goal, d->question.goal_count, state));
    ck_assert(result->cheapest || d->question.mode == STRIPS_FAST);
    ck_assert_double_le(result->bound, least + 1e-9);
    if (result->cheapest)
        ck_assert_double_eq_tol(result->cost, least, 1e-9);
}

START_TEST(every_way_of_searching_agrees_with_dijkstra)
{
    unsigned long_plans = 0, failures = 0, count = seeds(3000);
    for (unsigned seed = 0; seed < count; seed++) {
        domain d;
        rig r;
        random_domain(&d, seed);
        ck_assert(rig_open(&r, &d.model, 0));
        double least = dijkstra(&d, d.question.goal, d.question.goal_count);
        for (unsigned way = 0; way < WAYS; way++) {
            set_way(&d.question, way);
            check_answer(&d, ask(&r, &d.question, UINT64_MAX), least);
        }
        long_plans += strips_outcome(r.search)->step_count >= 4;
        failures += isinf(least) != 0;
        rig_close(&r);
    }
    ck_assert_uint_ge(long_plans, count / 20);
    ck_assert_uint_ge(failures, count / 20);
}
END_TEST

static uint64_t fingerprint(const strips_result *result)
{
    uint64_t hash = hash_word(hash_word(result->status, result->nodes), result->work);
    for (uint32_t i = 0; i < result->step_count; i++)
        hash = hash_word(hash, result->steps[i]);
    return hash_number(hash, result->bound);
}

START_TEST(slices_and_earlier_questions_change_nothing_and_a_warm_search_allocates_nothing)
{
    memory mem = memory_make(NULL, NULL);
    strips_search *veteran = strips_search_new(&mem);
    for (unsigned seed = 0; seed < seeds(1500); seed++) {
        domain d;
        rig r;
        random_domain(&d, seed);
        set_way(&d.question, seed);
        d.question.node_limit = seed % 5 ? 0 : (uint32_t)roll(&d, 1, 300);
        d.question.memory_limit = seed % 7 ? 0 : (size_t)roll(&d, 1, 60000);
        ck_assert(rig_open(&r, &d.model, 0));
        uint64_t whole = fingerprint(ask(&r, &d.question, UINT64_MAX));
        size_t allocations = r.h.requests;
        ck_assert_uint_eq(fingerprint(ask(&r, &d.question, 0)), whole);
        ck_assert(r.h.requests == allocations || d.question.memory_limit);

        strips_begin(veteran, r.task, &d.question);
        memset(d.start, 0, sizeof d.start);
        memset(d.tests, 0, sizeof d.tests);
        memset(d.costs, 0, sizeof d.costs);
        while (strips_step(veteran, (uint64_t)roll(&d, 1, 900)) == STRIPS_SEARCHING)
            continue;
        ck_assert_uint_eq(fingerprint(strips_outcome(veteran)), whole);
        rig_close(&r);
    }
    strips_search_free(veteran);
}
END_TEST

START_TEST(a_limit_gives_the_right_answer_or_is_named)
{
    unsigned cut_short[2] = {0};
    for (unsigned seed = 0; seed < 1500; seed++) {
        domain d;
        rig r;
        random_domain(&d, seed);
        set_way(&d.question, seed / 2);
        bool by_nodes = seed % 2;
        d.question.node_limit = by_nodes ? (uint32_t)roll(&d, 1, 200) : 0;
        d.question.memory_limit = by_nodes ? 0 : (size_t)roll(&d, 1, 30000);
        ck_assert(rig_open(&r, &d.model, 0));
        const strips_result *result = strips_outcome(r.search);
        strips_begin(r.search, r.task, &d.question);
        while (strips_step(r.search, 0) == STRIPS_SEARCHING)
            ck_assert(!by_nodes || result->nodes <= d.question.node_limit);
        strips_failure failure;
        if (result->status == (by_nodes ? STRIPS_NODE_LIMIT : STRIPS_MEMORY_LIMIT)) {
            cut_short[by_nodes]++;
            ck_assert_uint_eq(by_nodes ? result->nodes : 0, d.question.node_limit);
            ck_assert(strips_why_no_plan(r.search, &failure));
        } else {
            check_answer(&d, result, dijkstra(&d, d.question.goal, d.question.goal_count));
        }
        rig_close(&r);
    }
    ck_assert(cut_short[0] > 20 && cut_short[1] > 20);
}
END_TEST

/* Each action adds 1 to two neighbours in a ring, so the sum stays even; the goal's sum is odd. */
static void parity_puzzle(domain *d, uint32_t size, int32_t most)
{
    *d = (domain){.model = {d->variables, d->actions, NULL, size, size}};
    strips_test *goal = d->tests[0];
    for (uint32_t i = 0; i < size; i++) {
        d->variables[i] = (strips_variable){0, most};
        d->effects[i][0] = (strips_effect){i, 1, true};
        d->effects[i][1] = (strips_effect){(i + 1) % size, 1, true};
        d->actions[i] = (strips_action){.effects = d->effects[i], .effect_count = 2, .cost = 1};
        goal[i] = (strips_test)IS(i, most - (i == 0));
    }
    d->question = (strips_question){d->start, goal, size};
}

START_TEST(a_hopeless_search_stays_within_its_memory)
{
    enum { LIMIT = 1 << 20, TABLES = 16 << 10 };
    for (unsigned way = 0; way < WAYS; way++) {
        domain d;
        rig r;
        parity_puzzle(&d, PARTS, 1000);
        set_way(&d.question, way);
        d.question.memory_limit = LIMIT;
        ck_assert(rig_open(&r, &d.model, 0));
        ck_assert_int_eq(ask(&r, &d.question, UINT64_MAX)->status, STRIPS_MEMORY_LIMIT);
        ck_assert_uint_le(r.h.peak, LIMIT + TABLES);
        ck_assert_uint_ge(r.h.peak, LIMIT / 3);
        rig_close(&r);
    }
}
END_TEST

static bool ask_and_explain(rig *r, const domain *d)
{
    strips_failure failure;
    strips_verdict verdict;
    strips_status status = ask(r, &d->question, UINT64_MAX)->status;
    bool explained = status == STRIPS_FOUND || strips_why_no_plan(r->search, &failure);
    return explained && (!d->model.action_count || strips_why_not(r->search, 0, &verdict));
}

START_TEST(each_allocation_fails_in_turn_and_the_search_recovers)
{
    for (unsigned seed = 0; seed < 60; seed++) {
        domain d;
        random_domain(&d, seed);
        set_way(&d.question, seed);
        double least = dijkstra(&d, d.question.goal, d.question.goal_count);
        bool done = false;
        for (size_t failing = 1; !done; failing++) {
            rig r;
            bool opened = rig_open(&r, &d.model, failing);
            done = opened && ask_and_explain(&r, &d);
            ck_assert(done == (r.h.requests < failing));
            r.h.fail_for = 0;
            if (opened)
                check_answer(&d, ask(&r, &d.question, UINT64_MAX), least);
            rig_close(&r);
        }
    }
}
END_TEST

static void check_chains(const domain *d, const strips_link *links, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        ck_assert(isinf(dijkstra(d, &links[i].test, 1)));
        bool goes_on = i + 1 < count && links[i + 1].depth == links[i].depth + 1;
        ck_assert(goes_on == (links[i].cause == STRIPS_NEEDS));
        if (links[i].action != STRIPS_NONE)
            ck_assert(!isinf(cost_of(d, links[i].action)) == goes_on);
    }
}

static void check_nearest_miss(const domain *d, const strips_failure *failure)
{
    int32_t state[VARIABLES];
    ck_assert(!isnan(follow_steps(d, failure->steps, failure->step_count, state)));
    uint32_t unmet = 0;
    for (uint32_t i = 0; i < d->question.goal_count; i++)
        if (!all_hold(&d->question.goal[i], 1, state))
            ck_assert(unmet < failure->unmet_count && failure->unmet[unmet++] == i);
    ck_assert(unmet > 0 && unmet == failure->unmet_count);
}

START_TEST(what_an_explanation_says_is_true)
{
    for (unsigned seed = 0; seed < seeds(600); seed++) {
        domain d;
        rig r;
        strips_failure failure;
        strips_verdict verdict;
        random_domain(&d, seed);
        set_way(&d.question, seed);
        ck_assert(rig_open(&r, &d.model, 0));
        if (ask(&r, &d.question, UINT64_MAX)->status == STRIPS_NO_PLAN) {
            ck_assert(strips_why_no_plan(r.search, &failure));
            check_chains(&d, failure.links, failure.link_count);
            if (!failure.link_count)
                check_nearest_miss(&d, &failure);
        }
        for (uint32_t action = 0; action < d.model.action_count && action < 4; action++) {
            ck_assert(strips_why_not(r.search, action, &verdict));
            ck_assert((verdict.use == STRIPS_NEVER_APPLIES) == (verdict.link_count > 0));
            check_chains(&d, verdict.links, verdict.link_count);
        }
        rig_close(&r);
    }
}
END_TEST

enum { ARMED, LOADED, COVERED, VISIBLE, DEAD, KEY, FACTS };
enum { ARM, LOAD, COVER, SHOOT, FLANK, STAB, LOOT, UNLOCK };

static const strips_variable facts[FACTS] = {{0, 1}, {0, 1}, {0, 1}, {0, 1}, {0, 1}, {0, 1}};
static const strips_action shooter_actions[] = {
    [ARM] = {EFFECTS({ARMED, 1}), .cost = 1},
    [LOAD] = {EFFECTS({LOADED, 1}), .cost = 1},
    [COVER] = {EFFECTS({COVERED, 1}), .cost = 2},
    [SHOOT] = {TESTS(IS(ARMED, 1), IS(LOADED, 1), IS(VISIBLE, 1)), EFFECTS({DEAD, 1}), .cost = 3},
    [FLANK] = {TESTS(IS(VISIBLE, 0)), EFFECTS({VISIBLE, 1}), .cost = 4},
    [STAB] = {EFFECTS({DEAD, 1}), .cost = 20},
    [LOOT] = {TESTS(IS(DEAD, 1)), EFFECTS({LOADED, 1}), .cost = 1},
    [UNLOCK] = {TESTS(IS(KEY, 1)), EFFECTS({ARMED, 1}), .cost = 0},
};
static const strips_model shooter = {facts, shooter_actions, NULL, FACTS,
                                     COUNT_OF(shooter_actions)};
static const strips_test enemy_dead = IS(DEAD, 1);

START_TEST(the_shooter_plans_and_says_why_each_action_was_left_out)
{
    static const strips_use uses[] = {STRIPS_USED,       STRIPS_USED,         STRIPS_NOT_RELEVANT,
                                      STRIPS_USED,       STRIPS_USED,         STRIPS_NOT_CHOSEN,
                                      STRIPS_NOT_CHOSEN, STRIPS_NEVER_APPLIES};
    rig r;
    strips_verdict verdict;
    int32_t start[FACTS] = {[VISIBLE] = 1};
    strips_question question = {start, &enemy_dead, 1};
    ck_assert(rig_open(&r, &shooter, 0));
    const strips_result *result = ask(&r, &question, UINT64_MAX);
    ck_assert(result->cost == 5 && result->step_count == 3);
    ck_assert(result->steps[0] == ARM && result->steps[1] == LOAD && result->steps[2] == SHOOT);

    start[VISIBLE] = 0;
    ck_assert_double_eq(ask(&r, &question, UINT64_MAX)->cost, 9);
    for (uint32_t action = 0; action < COUNT_OF(uses); action++) {
        ck_assert(strips_why_not(r.search, action, &verdict));
        ck_assert_int_eq(verdict.use, uses[action]);
    }
    ck_assert(verdict.link_count == 1 && verdict.links[0].test.variable == KEY);

    question.costs = (double[]){1, 1, 2, 3, INFINITY, 20, 1, 0};
    ck_assert_double_eq(ask(&r, &question, UINT64_MAX)->cost, 20);
    ck_assert(strips_why_not(r.search, FLANK, &verdict) && verdict.use == STRIPS_NOT_AVAILABLE);
    rig_close(&r);
}
END_TEST

START_TEST(a_chain_leads_from_the_goal_to_its_root_cause)
{
    static const struct {
        uint32_t missing, count;
        strips_link below[2];
    } cases[] = {
        {FLANK, 2, {{IS(VISIBLE, 1), STRIPS_UNAVAILABLE, FLANK, 1}}},
        {ARM,
         3,
         {{IS(ARMED, 1), STRIPS_NEEDS, UNLOCK, 1}, {IS(KEY, 1), STRIPS_NO_ACTION, STRIPS_NONE, 2}}},
        {LOAD,
         3,
         {{IS(LOADED, 1), STRIPS_NEEDS, LOOT, 1}, {IS(DEAD, 1), STRIPS_CIRCULAR, STRIPS_NONE, 2}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rig r;
        strips_failure failure;
        double costs[COUNT_OF(shooter_actions)] = {[STAB] = INFINITY};
        costs[cases[i].missing] = INFINITY;
        strips_question question = {(int32_t[FACTS]){0}, &enemy_dead, 1, costs};
        ck_assert(rig_open(&r, &shooter, 0));
        ck_assert_int_eq(ask(&r, &question, UINT64_MAX)->status, STRIPS_NO_PLAN);
        ck_assert(strips_why_no_plan(r.search, &failure));
        ck_assert_uint_eq(failure.link_count, cases[i].count);
        ck_assert_uint_eq(failure.links[0].action, SHOOT);
        ck_assert_mem_eq(failure.links + 1, cases[i].below,
                         (cases[i].count - 1) * sizeof(strips_link));
        rig_close(&r);
    }
}
END_TEST

START_TEST(a_nearest_miss_names_the_rule_in_the_way)
{
    const strips_rule rules[] = {{TESTS(IS(KEY, 1))}, {TESTS(IS(ARMED, 1), IS(COVERED, 1))}};
    const strips_test goal[] = {IS(COVERED, 1), IS(ARMED, 1), IS(LOADED, 1)};
    strips_model model = shooter;
    model.forbidden = rules;
    model.forbidden_count = COUNT_OF(rules);
    rig r;
    strips_failure failure;
    ck_assert(rig_open(&r, &model, 0));
    strips_question question = {(int32_t[FACTS]){0}, goal, COUNT_OF(goal)};
    ck_assert_int_eq(ask(&r, &question, UINT64_MAX)->status, STRIPS_NO_PLAN);
    ck_assert(strips_why_no_plan(r.search, &failure));
    ck_assert(failure.link_count == 0 && failure.rule == 1);
    ck_assert(failure.unmet_count == 1 && failure.unmet[0] == 0);
    ck_assert(failure.step_count == 2 && failure.steps[0] == ARM && failure.steps[1] == LOAD);
    rig_close(&r);
}
END_TEST

START_TEST(counters_reach_the_ends_of_their_range_and_no_further)
{
    const strips_variable wide[] = {{INT32_MIN, INT32_MAX}, {INT32_MIN, INT32_MAX}};
    const strips_action actions[] = {
        {EFFECTS({0, INT32_MAX, true}), .cost = 1},
        {EFFECTS({1, INT32_MIN, true}), .cost = 1},
        {EFFECTS({0, INT32_MAX, true}, {0, INT32_MAX, true}, {0, INT32_MAX, true}), .cost = 0},
    };
    const strips_test goal[] = {IS(0, INT32_MAX - 1), IS(1, INT32_MIN)};
    rig r;
    ck_assert(rig_open(&r, &(strips_model){wide, actions, NULL, 2, COUNT_OF(actions)}, 0));
    for (unsigned way = 0; way < WAYS; way++) {
        int32_t start[] = {INT32_MIN, 0};
        strips_question question = {start, goal, 2};
        set_way(&question, way);
        ck_assert_double_eq(ask(&r, &question, UINT64_MAX)->cost, 3);
        start[1] = -1;
        ck_assert_int_eq(ask(&r, &question, UINT64_MAX)->status, STRIPS_NO_PLAN);
    }
    rig_close(&r);
}
END_TEST

/* Blind search would need all 2^120 states. */
START_TEST(many_independent_chores_take_few_nodes)
{
    enum { CHORES = 120 };
    domain d = {.model = {d.variables, d.actions, NULL, CHORES, CHORES}};
    strips_test goal[CHORES];
    for (uint32_t i = 0; i < CHORES; i++) {
        d.variables[i] = (strips_variable){0, 1};
        d.effects[i][0] = (strips_effect){i, 1};
        d.actions[i] =
            (strips_action){.effects = d.effects[i], .effect_count = 1, .cost = i / 10.0};
        goal[i] = (strips_test)IS(i, 1);
    }
    d.question = (strips_question){d.start, goal, CHORES, .node_limit = 50000};
    rig r;
    ck_assert(rig_open(&r, &d.model, 0));
    for (d.question.mode = STRIPS_CHEAPEST; d.question.mode <= STRIPS_FAST; d.question.mode++) {
        const strips_result *result = ask(&r, &d.question, UINT64_MAX);
        check_answer(&d, result, 714);
        ck_assert(result->cheapest == (d.question.mode == STRIPS_CHEAPEST));
    }
    rig_close(&r);
}
END_TEST

/* Each step is a landmark whose cut walks back from the goal: 3000 * 3000 / 2 facts in all. */
START_TEST(the_landmarks_of_one_state_are_spread_over_slices)
{
    enum { STEPS = 3000 };
    static strips_variable variables[STEPS + 1] = {{0, 1}};
    static strips_test tests[STEPS];
    static strips_effect effects[STEPS];
    static strips_action actions[STEPS];
    static const int32_t start[STEPS + 1] = {1};
    for (uint32_t i = 0; i < STEPS; i++) {
        variables[i + 1] = variables[0];
        tests[i] = (strips_test)IS(i, 1);
        effects[i] = (strips_effect){i + 1, 1};
        actions[i] = (strips_action){&tests[i], &effects[i], 1, 1, .cost = 2};
    }
    const strips_test goal = IS(STEPS, 1);
    rig r;
    ck_assert(rig_open(&r, &(strips_model){variables, actions, NULL, STEPS + 1, STEPS}, 0));
    strips_begin(r.search, r.task, &(strips_question){start, &goal, 1, .guide = STRIPS_LANDMARKS});
    const strips_result *result = strips_outcome(r.search);
    uint64_t longest = 0;
    while (result->status == STRIPS_SEARCHING) {
        uint64_t before = result->work;
        strips_step(r.search, 1);
        longest = result->work - before > longest ? result->work - before : longest;
    }
    ck_assert_uint_lt(longest, 1000000);
    ck_assert(result->cheapest && result->cost == 2 * STEPS);
    rig_close(&r);
}
END_TEST

SUITE("strips", every_way_of_searching_agrees_with_dijkstra,
      slices_and_earlier_questions_change_nothing_and_a_warm_search_allocates_nothing,
      a_limit_gives_the_right_answer_or_is_named, a_hopeless_search_stays_within_its_memory,
      each_allocation_fails_in_turn_and_the_search_recovers, what_an_explanation_says_is_true,
      the_shooter_plans_and_says_why_each_action_was_left_out,
      a_chain_leads_from_the_goal_to_its_root_cause, a_nearest_miss_names_the_rule_in_the_way,
      counters_reach_the_ends_of_their_range_and_no_further, many_independent_chores_take_few_nodes,
      the_landmarks_of_one_state_are_spread_over_slices)
