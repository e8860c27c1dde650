/* The world's path service. An act asks for a path and gets a ticket. As each tick begins, the
 * service searches under the world's `path_budget`, on the host's threads, and wakes the agents
 * whose answers are ready. A host that provides "find_path" is asked instead. With neither that nor
 * a map, the answer is a straight line, and is ready at once.
 *
 * An act that calls any of this is ACT_SOLITARY. */
#ifndef WITS_SPACE_ROUTES_H
#define WITS_SPACE_ROUTES_H

#include "space/maps.h"
#include "space/route.h"

extern const service_kind routes_service;

/* Zero is none. An act keeps it in a FIELD_COUNT, and cancels it in its `stop`. */
typedef uint32_t route_ticket;

/* The question is copied, and its `who` is replaced with the agent's mover. It has one goal or
 * more. Zero, and a fault, when out of memory. Runs no script. */
route_ticket route_ask(seat asker, const path_question *question);

typedef enum {
    ROUTE_WAITING, /* the agent will be woken, so it may sleep */
    ROUTE_FOUND,   /* a path, which is partial only if the question allowed that */
    ROUTE_NONE,
    ROUTE_ERROR /* the world's fault says what: call act_fail */
} route_status;

/* Anything but ROUTE_WAITING spends the ticket and zeroes it. With ROUTE_FOUND, `*answer` is a
 * route that holds on the map as it is now; with ROUTE_NONE it is the reason, in words such as "the
 * start is in a wall". The caller holds it. Otherwise it is left alone. Runs no script. */
route_status route_poll(world *w, route_ticket *ticket, symbol **answer);

/* Zeroes the ticket, which may be zero already. Never fails. */
void route_cancel(world *w, route_ticket *ticket);

/* For the `keep` of a running act that is being loaded. False unless the ticket is zero or the
 * agent's. Tickets that no act claims are cancelled. An agent that goes alone loses its ticket. */
bool route_claim(const archive *a, seat asker, route_ticket *ticket);

/* Whether the host finds the paths. The world's map then has no say in whether one holds. */
bool routes_are_hosted(const world *w);

typedef enum {
    FLOW_STEP,     /* `*next` is a step that can be taken now */
    FLOW_ARRIVED,  /* `from` is in the goal's cell */
    FLOW_BUILDING, /* stay awake, and ask again on the next turn */
    FLOW_NO_HELP   /* use route_ask, which also gives the reason if there is no path */
} flow_advice;

/* The next step from `from` towards `goal`, by a flow field that is shared among all who have this
 * goal's cell and this mover. Fields are built, and renewed after edits, under the same budget.
 * There is no help with no map, with the host's paths, with too many fields in use, or where the
 * field knows no step that can be taken. Never fails. */
flow_advice route_flow(seat asker, wits_vec from, wits_vec goal, path_step *next);

#endif
