/* One sense of a brain, and what each of its agents keeps for it. This is for the files that make
 * up the senses, and for the bindings that build them; others use senses.h.
 *
 * A sense gathers percepts, and then reports them: to the agent's memory, its keys and its inbox.
 * In between they may wait for the sense's beat, or for the host to cast a ray. */
#ifndef WITS_SPACE_SENSE_H
#define WITS_SPACE_SENSE_H

#include "core/expression.h"
#include "space/scents.h"
#include "space/senses.h"

/* A brain's own scent is left on a beat too, so it counts as a sense here. */
typedef enum { SENSE_SIGHT, SENSE_HEARING, SENSE_SMELL, SENSE_SCENT } sense_type;

/* An expression, a script's function, or with neither a constant. */
typedef struct {
    const expression *expression;
    script_constant function;
    value constant;
} sense_input;

/* The program's own. Each pointer but `name` may be NULL. */
typedef struct sense {
    sense_type type;
    symbol *name;
    double interval; /* 0: every tick */
    sense_input unless;
    sense_input amount; /* a range, or the strength of a scent */
    body_filter filter;
    symbol *kind; /* of the noises or scents that it takes, or leaves */

    double cosine; /* of half the cone; -1 is all round */
    double threshold, falloff, muffle;
    double fade, spread;

    const key *into, *place_into, *count_into, *measure_into, *kind_into;
    symbol *noticed, *lost;

    body_keys body;
    uint32_t offset; /* of its organs, in a block's state */
    const struct sense *next;
} sense;

/* Puts a copy before the brain's other senses. False when out of memory. */
bool sense_add(brain *mind, const sense *draft);

/* Compiles an input of the sense called `name`, which `where` declares. */
const expression *sense_compile(brain *mind, symbol *name, const char *where, const char *source,
                                size_t length, bool is_number, fault *into);

static inline const sense *brain_senses(const brain *mind)
{
    return mind->parts[SERVICE_SENSES].def;
}

/* ---- What agents keep ---- */

typedef struct {
    wits_agent subject; /* 0: none */
    wits_vec place;
    double measure; /* the distance of what is seen, or the strength of what is not */
    double muffled; /* the strength of a noise if a wall is in the way */
    symbol *kind;   /* held while it is pending */
    command *ray;   /* open, and the agent's own */
} percept;

typedef ARRAY(percept) percept_list;
typedef ARRAY(wits_agent) agent_list;

/* One sense of the agents of one block. It is zeroed where there is no agent. */
typedef struct {
    lanes begun;    /* has had its first beat */
    lanes waiting;  /* has had its beat, and reports when the host has cast its rays */
    lanes smelling; /* since it was noticed */
    double due[LANE_COUNT];
    double range[LANE_COUNT];    /* of the last look. It is only drawn, so it is not saved */
    agent_list seen[LANE_COUNT]; /* at the last look, by id */
    percept_list pending[LANE_COUNT];
} organs;

static inline organs *organs_of(const block *home, const sense *of)
{
    return (organs *)(home->state + of->offset);
}

/* ---- What the world keeps ---- */

typedef struct {
    emission made; /* its kind is held */
    origin from;
} noise;

/* One agent's look in this tick, and where a thread has left what it saw. */
typedef struct {
    seat at;
    wits_agent viewer;
    wits_vec pos, facing;
    double range; /* below 0: it sees nothing */
    const symbol *team;
    agent_list before; /* a copy of its `seen` */
    uint32_t band, thread, first, count;
    bool same; /* as before */
} look;

typedef struct {
    ARRAY(noise) noises; /* since the last tick began */
    scent_field scents;

    /* The rest is room to work in. */
    ARRAY(look) looks;
    ARRAY(uint32_t) looks_by_band, band_starts;
    ARRAY(neighbour_list) sightings; /* for each thread */
    neighbour_list listeners;
    percept_list percepts;
    agent_list ids;
} sense_service;

extern const service_kind senses_service;

/* ---- senses.c. Each runs in the serial part, and reports its own errors. ---- */

/* Reports the world's fault, as that of this sense. */
void sense_fail(seat at, const sense *of);

/* Whether `unless` holds, or fails. */
bool sense_is_off(seat at, const sense *of);

/* Its `amount`; below 0 if the sense is off, or that is unset or fails. */
double sense_amount(seat at, const sense *of);

/* The agents whose beat it is. The second sets an agent's next one. */
lanes sense_due(const block *home, const sense *of);
void sense_beat(seat at, const sense *of);

/* Tells the agent's memory of all, and writes its keys, chiefly about `best`. That is NULL if there
 * are none. These three leave their failures in the world's fault. */
bool sense_report(seat at, const sense *of, const percept *all, uint32_t count,
                  const percept *best);
bool sense_write_keys(seat at, const sense *of, uint32_t count, const percept *best);
bool sense_send(seat at, symbol *event_name, value payload);

/* Lets go of the first `count` pending percepts, and cancels their rays. */
void sense_drop_pending(seat at, const sense *of, uint32_t count, wits_reason reason);

/* ---- rays.c ---- */

typedef enum { RAYS_BY_MAP, RAYS_BY_FUNCTION, RAYS_BY_QUEUE } ray_caster;

ray_caster rays_caster(const world *w);

/* Asks through the command queue. NULL, and a fault, when out of memory. Until it is answered, the
 * command's result is `from`, so that it can be asked again after a load. */
command *ray_ask(seat viewer, wits_vec from, wits_vec to, wits_agent subject);
void ray_close(seat viewer, command *ray, wits_reason reason);

/* For one that has been loaded. If this world has no rays by the queue, its map answers. */
void ray_reissue(seat viewer, const percept *waiting);

/* How many of the percepts, from the first, wait for no ray. */
uint32_t rays_answered(const percept_list *pending);

static inline bool ray_is_clear(const command *ray)
{
    return ray->outcome == WITS_SUCCESS &&
           (ray->result.type == WITS_NIL || value_truth(&ray->result));
}

/* ---- sense_saves.c ---- */

void senses_keep(archive *a, void *state);
void senses_keep_agent(archive *a, void *state, seat at);

/* ---- Each kind's part of a tick, for the agents of one brain ---- */

void sight_run(world *w, const population *members, const sense *of);
void hearing_run(const population *members, const sense *of);
void smell_run(const population *members, const sense *of);
void scent_run(const population *members, const sense *of);

/* Before those: takes the new noises to the ears that they reach. */
void noises_carry(world *w, sense_service *all);

/* Forgets the oldest `count`. */
void noises_drop(sense_service *all, uint32_t count);

#endif
