/* Usage: wits-bench [NAME...]. Runs the benchmarks of those names, or all. */
#define _POSIX_C_SOURCE 200809L

#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { TRIES = 150 };

static const struct {
    const char *name;
    void (*run)(void);
} benchmarks[] = {
    {"native", bench_native},
    {"host-acts", bench_host_acts},
    {"lua-actions", bench_lua_actions},
    {"coroutines", bench_coroutines},
    {"sleepers", bench_sleepers},
    {"memory", bench_memory},
    {"garbage", bench_garbage},
    {"plan", bench_plan},
    {"threads", bench_threads},
    {"machine", bench_machine},
    {"utility", bench_utility},
    {"soldiers", bench_soldiers},
    {"paths", bench_paths},
    {"sight", bench_sight},
    {"saves", bench_saves},
};

static double seconds_by(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double seconds_now(void)
{
    return seconds_by(CLOCK_THREAD_CPUTIME_ID);
}

void give_up(const char *why)
{
    fprintf(stderr, "wits-bench: %s\n", why);
    exit(1);
}

void *allocate(size_t count, size_t size)
{
    void *piece = calloc(count, size);
    if (!piece)
        give_up("not enough memory");
    return piece;
}

/* The first tick of a try brings the runner's data back into the cache, and is not timed. */
static double time_try(const runner *of, int ticks, clockid_t clock)
{
    of->tick(of->state);
    double began = seconds_by(clock);
    for (int i = 0; i < ticks; i++)
        of->tick(of->state);
    return (seconds_by(clock) - began) * 1e9 / ticks / (double)of->agents;
}

static times take_turns(runner a, int a_ticks, runner b, int b_ticks, bool same_result,
                        clockid_t clock)
{
    times best = {INFINITY, INFINITY};
    for (int i = 0; i < TRIES; i++) {
        best.ours = fmin(best.ours, time_try(&a, a_ticks, clock));
        best.baseline = fmin(best.baseline, time_try(&b, b_ticks, clock));
    }
    if (same_result && a.result(a.state) != b.result(b.state))
        give_up("a workload and its baseline have come to different results");
    a.finish(a.state);
    b.finish(b.state);
    return best;
}

times race(runner ours, runner baseline, int ticks_a_try)
{
    return take_turns(ours, ticks_a_try, baseline, ticks_a_try, true, CLOCK_THREAD_CPUTIME_ID);
}

times race_by_wall_clock(runner ours, runner baseline, int ticks_a_try)
{
    return take_turns(ours, ticks_a_try, baseline, ticks_a_try, true, CLOCK_MONOTONIC);
}

times compare_sizes(runner large, int large_ticks, runner small, int small_ticks)
{
    return take_turns(large, large_ticks, small, small_ticks, false, CLOCK_THREAD_CPUTIME_ID);
}

static void end_line(double figure, double target)
{
    if (target >= 0)
        printf("  target %g: %s", target, figure <= target ? "met" : "MISSED");
    printf("\n");
    fflush(stdout);
}

void report_ratio(const char *what, times measured, const char *baseline, double target)
{
    double ratio = measured.ours / measured.baseline;
    printf("%-46s %7.3f x %s (%.2f and %.2f ns)", what, ratio, baseline, measured.ours,
           measured.baseline);
    end_line(ratio, target);
}

void report_figure(const char *what, double figure, const char *unit, double target)
{
    printf("%-46s %7.4g %s", what, figure, unit);
    end_line(figure, target);
}

int main(int argc, char **argv)
{
    bool wanted[COUNT_OF(benchmarks)] = {false};
    for (int i = 1; i < argc; i++) {
        size_t found = 0;
        while (found < COUNT_OF(benchmarks) && strcmp(argv[i], benchmarks[found].name) != 0)
            found++;
        if (found == COUNT_OF(benchmarks)) {
            fprintf(stderr, "wits-bench: no benchmark \"%s\"; there are:", argv[i]);
            for (size_t each = 0; each < COUNT_OF(benchmarks); each++)
                fprintf(stderr, " %s", benchmarks[each].name);
            fprintf(stderr, "\n");
            return 2;
        }
        wanted[found] = true;
    }
    for (size_t i = 0; i < COUNT_OF(benchmarks); i++)
        if (argc == 1 || wanted[i])
            benchmarks[i].run();
    return 0;
}
