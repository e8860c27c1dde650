/* Where agents live. The agents of one brain in one world are a population, kept in blocks of 64.
 * A block never moves, and an agent keeps its lane; the lowest free lane is filled first. */
#ifndef WITS_CORE_BLOCK_H
#define WITS_CORE_BLOCK_H

#include "core/board.h"
#include "core/named_times.h"
#include "core/program.h"

typedef struct {
    symbol *name;
    value payload;
} event;

/* What `job.x` reads: a value for each of the keys. See jobs/board.h. */
struct job_arguments {
    const scope *keys;
    value *values;
};

/* What only some agents need. It is made on first use, and follows the agent to another brain. */
typedef struct {
    map loose;          /* by name: loose_key */
    map timers;         /* by event name: timer */
    ARRAY(event) inbox; /* for the coming turn */
    named_times cooldowns;
    struct instance *parked;
    ARRAY(struct keepsake) keepsakes; /* parked instances that a load has brought */
    map complaints;                   /* by route: complaint */
    membership member;
    job_arguments *job; /* or NULL */

    /* By the address of an act's act_bits: */
    map notes;     /* value: what it said as it ended, such as why it failed */
    map instances; /* instance */
    map commands;  /* command */
} agent_extras;

typedef struct population {
    brain *brain;
    script_ref keep; /* the script's side of the brain */
    uint32_t order;
    ARRAY(block *) blocks;
    uint32_t first_with_room;
    bool batches;
    uint64_t batches_as_of; /* `provisions` plus `batch_changes` when that was worked out */
} population;

struct block {
    lanes awake; /* needs its next turn; the others' would change nothing */
    lanes timed; /* has a `wake_at` */
    double next_wake;
    lanes listening;       /* has tested a key of the world, or one that holds an agent */
    uint64_t changes_seen; /* the world's `changes`, when the listeners were last woken */
    double next_chore;     /* none of its agents has one due before */
    struct pace *pace;     /* NULL unless some agent here is throttled */
    lanes newborn;         /* came in the tick `born_in`, and first runs in the next */
    uint64_t born_in;

    lanes live;
    lanes finished; /* its root has ended for good */
    lanes leaving;  /* a despawn or a new brain waits for the turn to end */
    lanes erred;    /* the act that is being ticked has had an error */
    lanes halted;   /* either of those: no further act is ticked */
    lanes stale;    /* a key has changed since this visit to the block began */
    lanes mail;     /* has events in its inbox */
    lanes solo;     /* may have acts that its brain does not show, so not in a batch */
    lanes holders;  /* has started an uninterruptible act */
    lanes moved;    /* see seat_note_move */
    lanes watched;  /* is traced for the listener: see report.h */
    block *next_moved;

    world *world;
    brain *brain;
    script_index names; /* the brain's, one step nearer */
    char *state;        /* laid out by the brain's program */
    population *population;
    uint32_t number; /* in the world */
    uint32_t order;  /* in the population */
    agent_extras **extras;
    uint64_t *host_ids;

    script_ref script_handles[LANE_COUNT];
    wits_agent handles[LANE_COUNT]; /* 0 in a free lane */
    double wake_at[LANE_COUNT];
    uint64_t random[LANE_COUNT];
};

static inline wits_agent seat_agent(seat at)
{
    return at.block->handles[at.lane];
}

static inline bool seat_equal(seat a, seat b)
{
    return a.block == b.block && a.lane == b.lane;
}

static inline void seat_wake(seat at)
{
    at.block->awake |= lane_bit(at.lane);
}

/* Something that its conditions read has changed. */
static inline void seat_disturb(seat at)
{
    seat_wake(at);
    at.block->stale |= lane_bit(at.lane);
}

static inline uint64_t *seat_random(seat at)
{
    return &at.block->random[at.lane];
}

static inline uint64_t seat_host_id(seat at)
{
    return at.block->host_ids ? at.block->host_ids[at.lane] : 0;
}

/* Its place in the running order. */
static inline uint64_t seat_order(seat at)
{
    return (uint64_t)at.block->population->order << 32 | at.block->order * LANE_COUNT | at.lane;
}

static inline agent_extras *seat_extras(seat at)
{
    return at.block->extras ? at.block->extras[at.lane] : NULL;
}

/* The board of the agent's squad, or NULL. */
static inline board *seat_squad(seat at)
{
    const agent_extras *extras = seat_extras(at);
    return extras ? extras->member.squad : NULL;
}

/* NULL or false when out of memory. */
agent_extras *seat_make_extras(seat at);
bool seat_set_host_id(seat at, uint64_t id);

/* The brain's population, made if need be; it then holds `keep`. */
population *population_of(world *w, brain *mind, script_ref keep);
population *population_find(const world *w, const brain *mind);
void population_free(world *w, population *gone);

/* Adds an empty block. False when out of memory. */
bool population_grow(world *w, population *to);

/* Takes a lane and gives its keys their defaults. No seat, and a fault, on failure. */
seat population_admit(world *w, population *into);

/* Frees the lane. Its acts have been forgotten, and its extras freed or moved. */
void seat_vacate(seat at);

/* The next agent in running order. Start from no seat; the end is no seat too. */
seat seat_next(const world *w, seat after);

#endif
