/* Shapes: what there is to draw of an agent. The film and the overlay both read them from here.
 * Reading changes nothing and runs no script. What is read is borrowed until the world changes. */
#ifndef WITS_INSPECT_SHAPES_H
#define WITS_INSPECT_SHAPES_H

#include "space/memories.h"

/* Where a running movement act is taking its agent. */
typedef struct {
    wits_vec goal;
    bool away;          /* the goal is what it flees from */
    bool on_leg;        /* it goes straight to `leg_end`, and then by the path */
    wits_vec leg_end;   /* which is mostly the step before `next_step` */
    const symbol *path; /* a route, or NULL */
    uint32_t next_step;
} course;

typedef struct {
    wits_vec pos;
    wits_vec facing;   /* of length 1, or zero if it has none */
    const char *doing; /* the innermost running act that has a name, or else the innermost; or "" */
    bool travels;
    course way; /* if it travels */
} figure;

/* False if the agent has no finite `pos`. `body` is its brain's, from body_keys_of. */
bool figure_of(seat at, const body_keys *body, figure *out);

/* The same for the place alone, of an agent that may have gone. */
bool figure_place(const world *w, wits_agent agent, wits_vec *out);

/* One sense of sight, as of its last look. */
typedef struct {
    const struct sense *sense;
    const char *name;
    double range;      /* may be infinite */
    double half_angle; /* in radians; pi is all round */
    const wits_agent *seen;
    uint32_t seen_count;
} view_cone;

/* The next sense that is on. Start with a zeroed one; false at the end. */
bool cone_next(seat at, view_cone *cone);

/* The next thing that the agent remembers, from `*cursor`, which starts at 0. NULL at the end. */
const record *remembered_next(seat at, uint32_t *cursor);

/* What was there: its tag, its kind, or else the sense's name. */
const char *remembered_name(const record *of);

/* The leader of the agent's squad, or 0. */
wits_agent leader_of(seat at);

#endif
