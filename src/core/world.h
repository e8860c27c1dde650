/* A world owns agents, time, events and their memory. Functions that fail leave the reason in its
 * `fault`. Whatever may run scripts stands between world_enter and world_leave. */
#ifndef WITS_CORE_WORLD_H
#define WITS_CORE_WORLD_H

#include "core/block.h"
#include "core/events.h"
#include "core/host.h"
#include "core/inquiries.h"
#include "core/pace.h"
#include "core/profile.h"
#include "core/report.h"
#include "core/script.h"
#include "core/services.h"
#include "core/tasks.h"

/* A timer is due this long before its time, so that thirty ticks of 1/30 make a second. */
#define TIME_SLACK 1e-6

#define DEFAULT_PATH_BUDGET 500000
#define DEFAULT_JOB_BUDGET 40000

/* A change that waits for the running turn to end: see agent.h. */
typedef struct {
    wits_agent agent;
    population *brain; /* a new brain, or */
    const node *slot;  /* a slot to fill, or with neither, a despawn */
    program *filling;  /* held; NULL puts the slot's own act back */
    script_ref keep;
    void (*fill)(frame *f, const node *slot, unsigned lane, program *filling, script_ref keep);
} request;

struct wits_world {
    double now, dt;
    uint64_t ticks;
    uint64_t changes; /* counts what the listeners of blocks must hear of */
    const lane_kernels *kernels;
    const script_ops *script; /* set by the bindings as they make the world */
    void *binding;            /* the bindings' own */
    const script_call *call;  /* the script that is running */
    bool busy;                /* between world_enter and world_leave */
    bool ticking, closing, closed;
    bool loading;                  /* it has two sets of contents: see archive.h */
    bool paced;                    /* some block has a pace */
    void (*before_tick)(world *w); /* what a load has left to do, or NULL */
    steering *steering;            /* of the block that is being run */
    profile *profile;              /* NULL unless its ticks are being timed */
    wits_tick_path tick_path;

    runtime *shared;
    memory *mem; /* the runtime's, or `own_memory` */
    memory own_memory;
    void *api; /* the C API's own */
    uint64_t seed;
    uint64_t instruction_budget;
    uint64_t instructions; /* that scripts have been charged for, in all */
    struct {
        wits_agent agent;
        uint32_t levels;
    } nests;              /* inside other nested acts, in this tick: see instance.c */
    uint64_t path_budget; /* see space/routes.h */
    uint64_t job_budget;  /* see jobs/rounds.c */
    uint32_t turn_budget;
    uint64_t budget_cursor; /* the seat_order from which turns are handed out */

    uint32_t last_id;
    number_pool places; /* by the low half of a handle: block number * 64 + lane */
    ARRAY(block *) blocks;
    ARRAY(population *) populations;
    block *visited;     /* whose agents are taking their turns, or NULL */
    uint64_t visits;    /* how often that has changed */
    block *first_moved; /* lists each block that has `moved` lanes */
    map population_by_brain;
    ARRAY(request) requests;
    number_pool refs; /* the count of each script_ref */

    board board;
    post_office post;
    host_side host;
    reports reports;
    inquiries plans;
    service services[SERVICE_COUNT];
    threads threads;

    text problem, traceback; /* of the script error that is about to be reported */
    text first_script;       /* its path; Lua gives the inspector only the end of a long one */
    text scratch;            /* what why() and the like hand out */
    fault fault;
};

/* With `def->allocate` NULL, the world uses the runtime's memory. NULL when out of memory. */
world *world_create(runtime *shared, const wits_world_def *def);

/* Runs no script and tells the host nothing. */
void world_free(world *w);

/* Likewise frees its contents: agents, services, plans and post. */
void world_empty(world *w);

/* False, with a fault, if the world is closed. */
bool world_is_open(world *w);

/* Returns whether this is the outermost entry, which is what world_leave takes. The outermost leave
 * carries out the requests that have gathered. */
bool world_enter(world *w);
void world_leave(world *w, bool outermost);

/* Despawns everyone. From a script, that happens when the tick or the outer call ends. */
void world_close(world *w);

bool world_tick(world *w, double dt);
bool world_hash(world *w, uint64_t *hash);

/* "avx2", "portable" or "single". */
const char *world_path_of(const world *w, const brain *mind);

/* NULL if it has not been used. */
static inline void *service_state(const world *w, service_slot slot)
{
    return w->services[slot].state;
}

/* The agents of a block that were there before this tick. */
static inline lanes block_settled(const world *w, const block *home)
{
    return home->live & ~(home->born_in == w->ticks ? home->newborn : 0);
}

static inline bool time_reached(const world *w, double time)
{
    return w->now >= time - TIME_SLACK;
}

/* A handle is the agent's id, which counts spawns from 1, above the number of its place. */
static inline uint32_t agent_id(wits_agent agent)
{
    return (uint32_t)(agent >> 32);
}

/* A small number from 1 that no other living agent has: an index for a service's arrays. It is
 * reused, and must not decide an order or go into a hash. */
static inline uint32_t agent_number(wits_agent agent)
{
    return (uint32_t)agent;
}

static inline seat seat_of(const world *w, wits_agent agent)
{
    uint32_t number = (uint32_t)agent;
    if (number - 1 >= w->places.words.count)
        return (seat){0};
    uint32_t place = *pool_word(&w->places, number);
    if (place & POOL_FREE_BIT)
        return (seat){0};
    seat at = {w->blocks.items[place / LANE_COUNT], place % LANE_COUNT};
    return seat_agent(at) == agent ? at : (seat){0};
}

/* The same for an agent that is known to be alive. */
static ALWAYS_INLINE seat seat_of_living(const world *w, wits_agent agent)
{
    uint32_t place = *pool_word(&w->places, (uint32_t)agent);
    return (seat){w->blocks.items[place / LANE_COUNT], place % LANE_COUNT};
}

/* The agent has come or gone, or one of its vecs or strings has changed. The spatial index takes
 * these notes when it is next asked something. */
static inline void seat_note_move(seat at)
{
    block *home = at.block;
    if (!home->moved) {
        home->next_moved = home->world->first_moved;
        home->world->first_moved = home;
    }
    home->moved |= lane_bit(at.lane);
}

/* Nil in place of an agent that has despawned. */
static inline value value_alive(const world *w, value of)
{
    return of.type == WITS_AGENT && !seat_of(w, of.as.agent).block ? value_nil() : of;
}

#endif
