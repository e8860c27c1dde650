/* What the movement acts are given, places and amounts, and what they read and write of a body.
 * The readers are for the act that is being ticked: bad input is an error of that act. */
#ifndef WITS_SPACE_INPUTS_H
#define WITS_SPACE_INPUTS_H

#include "core/why.h"
#include "space/body.h"

/* No coordinate, speed or distance is beyond this, so their squares and sums are finite. */
#define SPACE_LIMIT 1e15

/* A formula that gives a vec or an agent, or else one vec; or neither, if it was left out. */
typedef struct {
    formula target;
    value_list point;
} place_input;

/* clang-format off */
#define PLACE_PARAMS(def, name) \
    {"target", PARAM_FORMULA, offsetof(def, name) + offsetof(place_input, target)}, \
    {"point", PARAM_VALUES, offsetof(def, name) + offsetof(place_input, point)}
/* clang-format on */

/* For `prepare`: a fault if the formula can never be of the right type. */
bool place_check(const place_input *of, fault *into);
bool list_check(const formula *of, fault *into); /* of points */
bool amount_check(const formula *of, const char *name, fault *into);

/* For `prepare`: finds the body's keys. A fault if there is no `pos`. */
bool body_require(const node *n, body_keys *found, fault *into);

/* False if the place is unset, or on an error. `who` may be NULL; it gets the agent, or zero. */
bool place_read(frame *f, const node *n, unsigned lane, const place_input *of, wits_vec *out,
                wits_agent *who);

/* The same for a value in hand. */
bool place_take(frame *f, const node *n, unsigned lane, const value *of, wits_vec *out);

/* A number, 0 or more. `*out` is left alone if the formula was left out. False on an error. */
bool amount_read(frame *f, const formula *of, unsigned lane, const char *name, double *out);

/* The same for a value in hand. */
bool amount_take(frame *f, const node *n, unsigned lane, const value *of, const char *name,
                 double *out);

/* The agent's own place. That it is unset is an error. */
bool body_read_pos(frame *f, const node *n, unsigned lane, const key *pos, wits_vec *out);

/* `to` is a vec key of the brain. False on an error. */
bool body_write(frame *f, const node *n, unsigned lane, const key *to, wits_vec given);

/* Turns the agent along `way`, of any length, unless that is 0 or it has no key `facing`. */
bool body_face(frame *f, const node *n, unsigned lane, const key *facing, wits_vec way);

/* For an act that is ACT_CLAIMS_LATE, once it does something. False if the agent is then halted. */
static inline bool claim_agent(frame *f, const node *n, unsigned lane)
{
    if (HOOKED(f->observed))
        trace_claim(f->world, n);
    if (f->contest)
        act_claim(f, lane_bit(lane));
    return !act_halted(f, lane);
}

/* "(1, 2.5, 0)" */
void point_describe(text *out, wits_vec point);

/* "chase failed: target is unset" */
void explain_unset(explainer *x, const frame *f, const node *n, const formula *target);

#endif
