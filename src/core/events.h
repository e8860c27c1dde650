/* Events, timers and watchers. Whatever is sent or changed, in a tick or between ticks, is
 * delivered as the next tick begins: changes first, then events as sent, then timers as due. */
#ifndef WITS_CORE_EVENTS_H
#define WITS_CORE_EVENTS_H

#include "base/heap.h"
#include "core/block.h"

/* An event on its way, or a key's change: its name and old value. */
typedef struct {
    wits_agent agent;
    event content;
    uint64_t place, order; /* for putting changes in running order */
} letter;

typedef ARRAY(letter) letters;

typedef struct {
    heap_node due; /* its rank is the time */
    wits_agent agent;
    event content;
    double period; /* 0: once */
} timer;

/* How far one listener has read the events of one name in this turn. */
typedef struct {
    uint64_t listener;
    const symbol *name;
    uint32_t next;
} bookmark;

typedef struct {
    letters sent, changes;
    letters delivering;
    heap timers;
    uint64_t timers_set;
    ARRAY(bookmark) bookmarks;
} post_office;

/* These hold what they keep, and fail only for memory. */
bool post_send(seat to, symbol *name, value payload);
bool watch_note(world *w, seat owner, symbol *name, value old);

/* Sends the event after `seconds`, and with `repeats` as often again. Replaces the agent's timer
 * of that name. */
bool timer_start(seat to, symbol *name, value payload, double seconds, bool repeats);

/* Whether there was one. */
bool timer_stop(seat of, const symbol *name);

void post_deliver(world *w);

/* The next event of this name and turn that this listener has not had, or NULL. */
const event *post_receive(seat of, uint64_t receiver, const symbol *name);
void post_end_turn(block *home, lanes set);

uint64_t post_hash_agent(seat of, uint64_t hash);
uint64_t post_hash(world *w, uint64_t hash);

/* The inbox and timers of an agent that has its extras, and the letters on their way: all, or
 * those to the agent that goes alone. */
void post_keep_agent(archive *a, seat of);
void post_keep(archive *a);

/* Takes back the letters to an agent that nobody has seen, which are the last that were sent. */
void post_recall(seat to);

void post_forget(seat of);
void post_free(world *w);

#endif
