/* The benchmarks' harness. A workload races its baseline in one run, through the public API. */
#ifndef WITS_BENCH_H
#define WITS_BENCH_H

#include <wits/wits.h>

#define COUNT_OF(items) (sizeof(items) / sizeof((items)[0]))

enum { CROWD = 10000 };

/* One way of doing a workload. Those that race each other must come to the same `result`. */
typedef struct {
    void *state;
    size_t agents;
    void (*tick)(void *state);
    double (*result)(void *state);
    void (*finish)(void *state);
} runner;

/* Nanoseconds for an agent and a tick. */
typedef struct {
    double ours, baseline;
} times;

/* Takes turns, and keeps each one's best try. Finishes both. */
times race(runner ours, runner baseline, int ticks_a_try);

/* The same for two sizes of one workload, whose results differ. */
times compare_sizes(runner large, int large_ticks, runner small, int small_ticks);

/* A race in real time, for work that threads share. */
times race_by_wall_clock(runner ours, runner baseline, int ticks_a_try);

/* Prints a line. `target` is the most that the figure may be; below 0 there is none. */
void report_ratio(const char *what, times measured, const char *baseline, double target);
void report_figure(const char *what, double figure, const char *unit, double target);

/* Of processor time, so that other programs on the machine count for less. */
double seconds_now(void);
void *allocate(size_t count, size_t size);
_Noreturn void give_up(const char *why);

/* A world with default settings, whose memory is counted. */
typedef struct {
    wits_world *world;
    wits_brain brain;
    wits_agent *agents;
    size_t count;
    size_t bytes, allocations;
    size_t bytes_before_agents;
    struct pool *pool;
} crowd;

/* Spawns `count` agents of a brain from tests/bench/`script`. */
crowd *crowd_create(const char *script, const char *brain, size_t count);
crowd *crowd_with(const char *script, const char *brain, size_t count, wits_world_def def);
crowd *crowd_with_threads(const char *script, const char *brain, size_t count, uint32_t threads);
void crowd_destroy(crowd *of);
void crowd_tick(crowd *of);
wits_key crowd_key(const crowd *of, const char *name);
double crowd_sum(const crowd *of, const char *key);
double crowd_hash(const crowd *of);
void must(const crowd *of, wits_status status);

/* A baseline from plain.lua, in a stock Lua state. */
runner plain_lua(const char *name, size_t agents);

/* Every runner draws the same numbers: a linear congruential generator (Knuth's constants). */
static inline double next_fraction(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)(int32_t)(*seed >> 40) * 0x1p-24;
}

/* The sentries: `brain` is one of sentries.lua. */
runner sentry_runner(const char *brain, size_t agents);
crowd *sentry_crowd(runner of);
runner sentry_yardstick(size_t agents);

/* A moving crowd in which everyone looks in every tick. */
runner watchers_runner(size_t count, uint32_t threads);

void bench_native(void);
void bench_machine(void);
void bench_utility(void);
void bench_soldiers(void);
void bench_host_acts(void);
void bench_lua_actions(void);
void bench_memory(void);
void bench_coroutines(void);
void bench_sleepers(void);
void bench_garbage(void);
void bench_plan(void);
void bench_threads(void);
void bench_paths(void);
void bench_sight(void);
void bench_saves(void);

#endif
