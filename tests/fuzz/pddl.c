/* A PDDL domain, a form feed and a problem. It is read, grounded and planned for in three ways,
 * which must agree; each plan must cost what its steps do. */
#include "fuzz.h"

#include "formats/pddl.h"
#include "search/planning.h"

#include <math.h>

enum { SEARCH_WORK = 200000 };

typedef struct {
    planning_status status;
    double cost;
} answer;

static void explain(planning *p, planning_status status)
{
    text words = {p->mem};
    if (status != PLANNING_FOUND)
        planning_say_failure(&words, p);
    for (uint32_t i = 0; status == PLANNING_FOUND && i < strips_outcome(p->search)->step_count; i++)
        lifted_say_action(&words, p->ground,
                          p->ground->actions[strips_outcome(p->search)->steps[i]]);
    look_at(text_string(&words));
    text_free(&words);
}

static bool near(double a, double b)
{
    return fabs(a - b) <= 1e-9 * (1 + fabs(a));
}

static answer solve(memory *mem, const lifted_domain *domain, const lifted_problem *problem,
                    strips_mode mode, strips_guide guide)
{
    planning p = {mem};
    planning_ground(&p, domain, problem, &(lifted_limits){2000, MEMORY_LIMIT, 50000});
    REQUIRE(p.ground);
    p.ground->question.mode = mode;
    p.ground->question.guide = guide;
    p.ground->question.node_limit = 2000;
    p.ground->question.memory_limit = MEMORY_LIMIT;
    answer found = {planning_step(&p, SEARCH_WORK)};
    if (found.status == PLANNING_FOUND) {
        const strips_result *plan = strips_outcome(p.search);
        for (uint32_t i = 0; i < plan->step_count; i++)
            found.cost += planning_cost(&p, plan->steps[i]);
        REQUIRE(near(found.cost, plan->cost));
    }
    explain(&p, found.status);
    planning_free(&p);
    return found;
}

static bool is_settled(answer given)
{
    return given.status == PLANNING_FOUND || given.status == PLANNING_IMPOSSIBLE;
}

static void compare_planners(memory *mem, const lifted_domain *domain,
                             const lifted_problem *problem)
{
    answer blind = solve(mem, domain, problem, STRIPS_CHEAPEST, STRIPS_BLIND);
    answer led = solve(mem, domain, problem, STRIPS_CHEAPEST, STRIPS_LANDMARKS);
    answer fast = solve(mem, domain, problem, STRIPS_FAST, STRIPS_LANDMARKS);
    if (is_settled(blind) && is_settled(led))
        REQUIRE(blind.status == led.status && near(blind.cost, led.cost));
    if (is_settled(blind) && is_settled(fast))
        REQUIRE(blind.status == fast.status &&
                (fast.cost >= blind.cost || near(blind.cost, fast.cost)));
}

static void run(char *bytes, size_t size)
{
    tally from = {0};
    memory mem = memory_make(tally_allocate, &from);
    arena data = {&mem};
    source_file files[2];
    lifted_domain domain;
    lifted_problem problem;
    fault why;
    split_files(bytes, size, files);
    if (pddl_read(&data, files[0], files[1], &domain, &problem, &why))
        compare_planners(&mem, &domain, &problem);
    else
        require_placed(&why);
    arena_free(&data);
    free_files(files);
    REQUIRE(from.bytes == 0);
}

const target pddl_target = {"pddl", run};
