/* Takes one agent, or one board, into a track. An agent's channels, by name, number and part:
 *
 *   key      0, the name                the value
 *   status   the root of a mount        its acts' act_status, as digits in base 8
 *   state    an act                     its fields and own keys that are set
 *   details  an act                     its report, unless that is empty
 *   reason   an act, its place there    as in agent:inspect()
 *   why                                 the heading, and the act of each reason in turn
 *   runs                                events: an act * 16 + a trace_step
 *
 * Whatever a shot does not set is unset. */
#ifndef WITS_INSPECT_CAMERA_H
#define WITS_INSPECT_CAMERA_H

#include "inspect/cast.h"
#include "inspect/walk.h"

typedef struct {
    uint32_t act;
    uint32_t next; /* of the same frame, from 1; 0 is none */
} reason_link;

typedef struct {
    viewer viewer;
    encoder *encoder;
    cast *cast;
    struct {
        uint32_t key, status, state, details, reason, why, runs;
    } names;

    /* What is being taken: */
    world *world;
    track *track;
    unsigned lane;
    const char *source;
    ARRAY(uint8_t) statuses;
    ARRAY(reason_link) links; /* for each reason; only its room is used */
    map first_reasons;        /* by the state of a frame: its first reason, from 1 */
    ARRAY(uint32_t) places;   /* for each act of a frame, its reasons so far; likewise */
    explainer reasons;
    text heading;
} camera;

void camera_begin(camera *c, encoder *e, cast *all, world *w);
void camera_free(camera *c);
void camera_take_agent(camera *c, track *into, seat at);
void camera_take_board(camera *c, track *into, board *of);
void camera_take_step(camera *c, track *into, const trace_entry *entry);

#endif
