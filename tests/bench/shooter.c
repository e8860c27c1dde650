/* The shooter's plan through the C API, which has no cache. */
#include "bench.h"

#include <stdlib.h>

enum { QUESTIONS = 200, COST_IF_VISIBLE = 5, COST_IF_HIDDEN = 9 };

typedef struct {
    crowd *crowd;
    wits_domain domain;
    wits_fact visible;
    wits_goal dead;
} shooter;

static void shooter_tick(void *state)
{
    shooter *s = state;
    wits_plan_question question = {sizeof question, &s->visible, 1, &s->dead, 1};
    for (int i = 0; i < QUESTIONS; i++) {
        const wits_plan *plan;
        must(s->crowd, wits_make_plan(s->crowd->world, s->domain, &question, &plan));
        if (plan->cost != (s->visible.value ? COST_IF_VISIBLE : COST_IF_HIDDEN))
            give_up("the shooter's plan is not the cheapest");
    }
}

static void shooter_finish(void *state)
{
    crowd_destroy(((shooter *)state)->crowd);
    free(state);
}

static runner shooter_runner(bool visible)
{
    shooter *s = allocate(1, sizeof *s);
    *s = (shooter){crowd_create("shooter.lua", "nobody", 1), 0, {0, visible}, {0, 1, 1}};
    s->domain = wits_find_domain(s->crowd->world, "shooter");
    must(s->crowd, wits_find_fact(s->crowd->world, s->domain, "visible", &s->visible.fact));
    must(s->crowd, wits_find_fact(s->crowd->world, s->domain, "dead", &s->dead.fact));
    return (runner){s, QUESTIONS, shooter_tick, NULL, shooter_finish};
}

void bench_plan(void)
{
    report_ratio("the shooter's plan, enemy in sight",
                 compare_sizes(shooter_runner(true), 10, sentry_yardstick(CROWD), 10), "C if/else",
                 50);
    report_ratio("the shooter's plan, enemy hidden",
                 compare_sizes(shooter_runner(false), 10, sentry_yardstick(CROWD), 10), "C if/else",
                 50);
}
