/* Throttling: a rate for each agent, and a budget of turns for each tick.
 *
 * A throttled agent is due at its rate, and also when one of its waits is up, so that timers keep
 * their time. A sleeper's turn passes as if it had been taken, and costs the budget nothing. An
 * agent that the budget leaves out is owed a turn, and the next tick's budget begins with it. */
#ifndef WITS_CORE_PACE_H
#define WITS_CORE_PACE_H

#include "core/types.h"

typedef struct pace {
    lanes throttled;
    lanes owed;
    uint64_t opened_in; /* the tick that the next four are about */
    lanes due;
    lanes wanting; /* due and awake as the tick began */
    lanes granted; /* of those, the ones within the budget */
    lanes refused;
    double next_due;
    double interval[LANE_COUNT], due_at[LANE_COUNT];
    double last_turn[LANE_COUNT], dt[LANE_COUNT];
    lanes own_dt; /* `dt` holds for these, and the tick's for the rest */
} pace;

bool pace_make(block *home);

/* Turns a second; 0 is a turn on every tick. */
bool pace_set_rate(seat at, double rate);
void pace_leave(seat at);

/* An agent that swaps its brain keeps a rate that was set for it alone. */
bool pace_prepare_move(seat from, seat to);
void pace_move(seat from, seat to);

/* Loading, those who had their brain's rate, which was `saved_rate`, get the one that it has now.
 */
void pace_keep(archive *a, block *home, lanes set, double saved_rate);

/* Seconds since the agent's turn before this one. */
double seat_dt(seat at);

/* In a tick: open each block, share the budget, admit those who want a turn, close each block. */
void pace_open(block *home, lanes rung, lanes awake);
uint32_t pace_share_budget(world *w);
lanes pace_admit(block *home, lanes wanting, uint32_t *spare_turns);
void pace_close(block *home);

/* Where in an interval the agent's beat falls: over 0, and up to 1. */
double seat_phase(seat at);

/* The first beat to come, of those every `period` from `due`; or now, if they are too many to
 * count. */
double next_beat(const world *w, double due, double period);

#endif
