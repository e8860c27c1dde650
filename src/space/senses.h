/* Senses: sight, hearing and smell. They run as a tick begins, outside any turn, and report each
 * perception to memories_perceive. */
#ifndef WITS_SPACE_SENSES_H
#define WITS_SPACE_SENSES_H

#include "space/bodies.h"

/* The name by which a host provides its own ray cast. */
#define RAY_CAST_NAME "line_of_sight"

/* Whether nothing opaque lies between two points: by the host's ray cast if that is a function,
 * else by the world's map; with neither, nothing does. `viewer` and `subject` are the agents at the
 * two ends, or 0. It may run a script or a host callback, so it is for an ACT_SOLITARY act, not for
 * a thread or for a running script. False, and a fault, if the host's ray cast fails. */
bool line_of_sight(world *w, wits_vec from, wits_vec to, wits_agent viewer, wits_agent subject,
                   bool *clear);

/* The same for the act that is being ticked. A failure ends it with an error, and gives false. */
bool act_sees(frame *f, const node *n, unsigned lane, wits_vec from, wits_vec to,
              wits_agent subject);

/* A noise or a scent, as it is made. */
typedef struct {
    wits_vec place;
    double strength;
    symbol *kind;        /* NULL: none */
    double fade, spread; /* of a scent: strength and units, a second */
} emission;

#define DEFAULT_SCENT_FADE 1.0
#define DEFAULT_SCENT_SPREAD 4.0

/* `source` may be no seat. False, and a fault, for numbers out of range or when out of memory. */
bool senses_make_noise(world *w, seat source, const emission *made);
bool senses_leave_scent(world *w, seat source, const emission *made);

#endif
