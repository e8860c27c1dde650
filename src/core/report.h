/* What a world tells about its agents: errors, and on request a trace of starts and endings. Both
 * gather in running order, whatever path the agents took, until somebody takes them. */
#ifndef WITS_CORE_REPORT_H
#define WITS_CORE_REPORT_H

#include "core/value.h"

/* The endings are those of wits_reason. */
typedef enum { TRACE_START = WITS_REASON_RELOADED + 1, TRACE_SUSPEND, TRACE_RESUME } trace_step;

/* "success", "cancelled", "start" and so on. Takes a wits_reason too. */
const char *trace_word(int step);

/* What errors and trace entries begin with. */
typedef struct {
    uint64_t order; /* lane, then arrival */
    wits_agent agent;
    script_ref handle; /* held, if the agent had one, as it may be gone when this is read */
    uint32_t act_id;   /* the listener's number for the act, or 0 */
} report_head;

typedef struct {
    report_head head;
    symbol
        *message; /* all of it; the other three are parts. Any may be NULL, for lack of memory. */
    symbol *cause, *path, *traceback;
} error_report;

typedef struct {
    report_head head;
    const node *act; /* its program is held */
    symbol *path;    /* held; only for a nested act, whose node does not tell it */
    trace_step step;
    uint64_t tick;
    double time;

    /* Only for reports_order: */
    bool claimed;      /* the start of an ACT_CLAIMS_LATE act that has done something */
    const node *rival; /* the act whose start has brought this ending about */
} trace_entry;

/* Hears of reports without taking them from the world's owner. */
typedef struct listener {
    uint32_t (*identify)(struct listener *self, const frame *f, const node *n);
    void (*error)(struct listener *self, const error_report *taken);
    void (*trace)(struct listener *self, const trace_entry *entry);
    void (*world_gone)(struct listener *self);
} listener;

typedef struct {
    ARRAY(error_report) errors;
    uint32_t errors_taken;
    bool lost; /* for lack of memory, something was not done or not reported */
    bool tracing;
    ARRAY(trace_entry) trace;
    uint64_t count; /* of all there have been */
    listener *listener;
    uint32_t trace_heard;
} reports;

/* Report the world's `problem` and `traceback`, or its `fault`, for an agent and, unless that is
 * NULL, one of its acts. An act that goes on failing is reported once a minute of game time. */
void report_problem(seat at, const frame *f, const node *n);
void report_fault(seat at, const frame *f, const node *n);

/* Reports the fault of a script that ran for no agent. */
void report_for_world(world *w);
void complaints_keep(archive *a, seat at); /* the agent has its extras */
void complaints_forget(seat at);

/* Takes the oldest error, which the caller then drops. */
bool report_take(world *w, error_report *taken);
void report_drop(world *w, error_report *taken);
const char *report_message(const error_report *of);

void trace_record(const frame *f, const node *n, lanes set, trace_step step);
void trace_clear(world *w);

/* Between turns: tells the listener of the entries that it has not heard. Unless the world is
 * `tracing`, they are those of the blocks' `watched` lanes, and are then dropped. */
void trace_tell(world *w);

/* If the last entry is the start of this ACT_CLAIMS_LATE act, it stays however the run ends. */
void trace_claim(world *w, const node *n);

/* The entries from this count on are a pre-emption by `rival`. */
void trace_preempted(world *w, uint32_t from, const node *rival);

/* Puts what a turn has reported, from these counts on, into running order. It drops the trace of
 * acts that only tested conditions and ended at once, as a sleeper would not have run those. It
 * puts a pre-emption before the starts that led up to it with nothing done in between. */
void reports_order(world *w, uint32_t errors_from, uint32_t trace_from);

void reports_free(world *w);

#endif
