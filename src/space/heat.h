/* Heat maps: a number for each cell of space, which halves with time. Only warm cells are stored,
 * and fading is worked out when a map is read. An influence map is one that the engine stamps anew
 * from the agents that match a filter.
 *
 * A map belongs to an agent or to a team, and goes by its name. The service owns them all. */
#ifndef WITS_SPACE_HEAT_H
#define WITS_SPACE_HEAT_H

#include "space/memories.h"

enum { HEAT_STAMP_LIMIT = 1 << 16 /* the cells in the box around one stamp */ };

/* A cell with less is never the hottest. */
#define HEAT_COLD 0.001

typedef enum { FALLOFF_LINEAR, FALLOFF_QUADRATIC, FALLOFF_NONE } heat_falloff;

/* The cell of its place gets the whole amount, and others by the distance between the centres. */
typedef struct {
    double amount, radius;
    heat_falloff falloff;
} heat_stamp;

/* What those who share a map must agree on. */
typedef struct {
    double cell;
    double half_life; /* infinite: it never fades */
    double every;     /* the seconds between an influence map's stamps; 0 for others */
    uint32_t size;    /* in cells */
    bool layered;     /* z counts */
} heat_shape;

/* One map of a brain. The brain's part is the first of a list. */
typedef struct heat_def {
    symbol *name;
    heat_shape shape;
    bool shared, influence;
    const key *team; /* the brain's; may be NULL */
    heat_stamp stamp;
    symbol *sense;      /* that feeds it; may be NULL */
    body_filter filter; /* of what that sense perceives, or of the agents that have influence */
    double range;       /* of those agents, from the owner */
    const struct heat_def *next;
} heat_def;

extern const service_kind heat_service;

static inline const heat_def *brain_heat_maps(const brain *mind)
{
    return mind->parts[SERVICE_HEAT].def;
}

/* NULL, and a fault, if the brain declares no such map. */
const heat_def *heat_find(const brain *mind, const char *name, fault *into);

/* False, and a fault, if it is not finite or covers too many cells. */
bool heat_stamp_fits(const heat_def *def, heat_stamp stamp, fault *into);

/* These take a map of the agent's brain. On failure the world's fault says why. */
bool heat_add(seat at, const heat_def *def, wits_vec place, heat_stamp stamp);
bool heat_read(seat at, const heat_def *def, wits_vec place, double *heat);

/* Empties the cells that a stamp of this radius, which may be infinite, would reach. */
bool heat_clear(seat at, const heat_def *def, wits_vec place, double radius);

/* The centre of the hottest cell `within` that distance of `from`; of equals, the nearest. `*heat`
 * is 0 if they are all cold. */
bool heat_hottest(seat at, const heat_def *def, wits_vec from, double within, wits_vec *place,
                  double *heat);

/* Feeds the maps that name its sense. */
bool heat_perceive(seat at, const perception *what, likeness looks);

#endif
