/* The inside of the path service. routes.c keeps the tickets, route_rounds.c searches for them,
 * route_hosts.c answers those that are not searched for, route_flows.c keeps the flow fields, and
 * route_saves.c saves and loads it all. */
#ifndef WITS_SPACE_ROUTE_SERVICE_H
#define WITS_SPACE_ROUTE_SERVICE_H

#include "base/heap.h"
#include "space/routes.h"

typedef enum {
    TICKET_FREE,
    TICKET_FRESH, /* in the queue of that name */
    TICKET_LONG,  /* likewise: one slice was not enough */
    TICKET_SEATED,
    TICKET_COMMANDED,
    TICKET_DONE
} ticket_stage;

/* It never moves, and keeps the room for its goals from one use to the next. */
typedef struct {
    heap_node queued;
    ticket_stage stage;
    wits_agent agent;
    path_question question;
    ARRAY(wits_vec) goals;
    uint32_t setbacks; /* answers that an edit has spoilt */
    bool searched;     /* the answer is about the map as it was after `as_of` changes */
    uint64_t as_of;
    route_status status;
    symbol *answer; /* held. Of an error, its message; NULL for lack of memory */
    bool unclaimed; /* it has been loaded, and no act has said that it holds it */
} ticket;

/* A search that may go on over several ticks. */
typedef struct {
    ticket *user; /* NULL: free */
    path_search *search;
    bool launched; /* in the tick in which it is seated, as no edit may come between */
    bool charged;  /* its work so far has been counted against the budget */
} search_seat;

typedef struct {
    flow_field *field;
    path_status status;
    uint64_t as_of;
} flow_build;

/* Agents follow `current`, even as it is built. After an edit, `next` is built to take its place.
 */
typedef struct {
    uint64_t about; /* a hash of the goal and the mover; 0: free */
    wits_vec goal;
    mover who;
    bool has_mover;
    uint64_t used_in; /* the tick */
    bool renewing;
    flow_build current, next;
} shared_flow;

/* One task of a round: a field, a seat's search, or else a glance with a search of its own. */
typedef struct {
    flow_build *build;
    search_seat *seat;
    ticket *about;
    path_search *glance;
    uint64_t work; /* allowed, and afterwards done */
    path_status status;
    text packed;
    uint64_t packed_hash;
} route_job;

enum { SEAT_COUNT = 8, FLOW_COUNT = 16 };

typedef struct {
    number_pool numbers;
    ARRAY(ticket *) tickets; /* by number, from 1 */
    uint32_t open;           /* tickets in use; each queue has room for them all */
    uint64_t asked;
    heap fresh, long_ones;
    search_seat seats[SEAT_COUNT];
    shared_flow flows[FLOW_COUNT];
    uint64_t swaps; /* of the map, as the seats and the flows know */
    uint64_t debt;  /* work done beyond the budget, which later ticks do without */
    uint32_t turn;  /* among the seats and the flows */

    ARRAY(route_job) jobs;     /* and what they keep from round to round */
    ARRAY(path_search *) kits; /* by thread: they only lend their buffers to glances */
} route_service;

/* ---- routes.c ---- */

/* NULL, and a fault, when out of memory. */
route_service *routes_start(world *w);

/* Zero when out of memory. */
route_ticket ticket_take(memory *mem, route_service *routes, uint32_t goal_count);

/* Takes it out of its queue or its seat. */
void ticket_withdraw(route_service *routes, ticket *gone);
void ticket_queue(world *w, route_service *routes, ticket *waiting, ticket_stage stage);

/* Each wakes the agent. The first takes over `answer`; NULL is a lack of memory. */
void ticket_finish(world *w, ticket *done, route_status status, symbol *answer);
void ticket_refuse(world *w, ticket *done, const char *why);

/* Frees the seats and the flows if the map has been swapped, as their terrain may be gone. */
void routes_notice_swap(world *w, route_service *routes);

/* ---- route_rounds.c ---- */

/* Spends this tick's budget. */
void rounds_run(world *w, route_service *routes);

/* Answers a ticket that is in no queue now, whatever it costs. */
void rounds_search_at_once(world *w, route_service *routes, ticket *asked);
void rounds_free(world *w, route_service *routes);

/* ---- route_hosts.c ---- */

/* Whether asking the host would run a script or a callback. */
bool host_calls_back(const world *w);

/* Asks the host, or draws a straight line, for a ticket that is in no queue. */
void ticket_answer_elsewhere(world *w, ticket *asked);

/* Finishes the ticket if the host has completed its command; with `cancel`, closes that anyway. */
void ticket_check_command(world *w, ticket *asked, bool cancel);

/* Tells the host again of a ticket's command that has been loaded. */
void ticket_reissue(world *w, route_service *routes, ticket *asked);

/* ---- route_saves.c ---- */

void routes_keep(archive *a, void *state);

/* ---- route_flows.c ---- */

/* The field that needs work in this tick, or NULL. Call it again after each piece of work. */
flow_build *flow_in_need(world *w, shared_flow *flow);
uint64_t flow_about(wits_vec goal, const mover *who);
uint64_t flows_hash(const world *w, const route_service *routes);

#endif
