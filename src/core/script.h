/* How the core reaches scripts: a table of callbacks that the bindings fill in. None of them
 * raises. Within one world, script calls never nest: what a script asks for that would run another
 * script, such as a despawn, waits until the running turn has ended. */
#ifndef WITS_CORE_SCRIPT_H
#define WITS_CORE_SCRIPT_H

#include "core/kind.h"
#include "core/value.h"

struct pen;

/* The arguments bound to a leaf. */
typedef struct {
    script_constant list;
    uint32_t count;
} script_args;

typedef enum {
    WAIT_TICK,
    WAIT_TIME,
    WAIT_EVENT,
    WAIT_CONDITION, /* for the nested act, a check, to succeed */
    WAIT_ACT,       /* for the nested act to end */
    WAIT_NONE       /* no wait at all; never a run's */
} wait_cause;

/* A run of a coroutine act. The script says what it waits for; the act does the waiting. */
typedef struct {
    void *thread; /* NULL until the first resume, or after a load until the rewind */
    script_ref thread_ref, memory;
    script_ref journal; /* its clean-up and its steps; a loaded run always has one */
    uint32_t waiting;   /* a wait_cause */
    double until;
    symbol *event;
} coroutine;

typedef enum {
    WANT_NOTHING,
    WANT_TRUTH,
    WANT_VALUE,
    WANT_OUTCOME, /* as a leaf ends; `result` is then why it failed */
    WANT_REWIND   /* see `rewind` */
} script_wish;

typedef enum { SCRIPT_TRUE, SCRIPT_FALSE, SCRIPT_RUNNING, SCRIPT_ERROR } script_status;

/* One call of `function(self, reason, values..., args...)`. */
typedef struct {
    seat self;
    frame *frame; /* with `node`: the act that calls, or NULL */
    const node *node;
    script_constant function;
    script_wish wish;
    script_args args;
    value_list values;
    const wits_reason *reason;
    script_ref *memory;   /* where self:memory() is kept */
    coroutine *coroutine; /* the run that is resumed or closed */
    uint64_t began;       /* resume: the world's `instructions` when the act's tick began */
    value *result;        /* nil at first; the caller holds what is put there */
} script_call;

typedef struct {
    /* On SCRIPT_ERROR, the world's `problem` and `traceback` say what went wrong. */
    script_status (*call)(world *w, const script_call *call);

    /* Starts the coroutine, or goes on with `values` as what its wait gives back. */
    script_status (*resume)(world *w, const script_call *call);

    /* A tick of a coroutine act that waits for nothing else: see acts/coroutine.h. */
    outcome (*tick_coroutine)(frame *f, const node *n, lanes bit);

    /* Runs a loaded coroutine from its top to its first wait. If that is the one that was saved,
     * the run waits as before, and any act that it waits for is nested afresh. If not, or if the
     * script ends first, it waits for a tick, and does that in its turn. */
    script_status (*rewind)(world *w, const script_call *call);

    /* A coroutine's finished steps, and in a save the one that it is in. */
    uint64_t (*hash_steps)(world *w, coroutine *run, uint64_t hash);
    void (*keep_steps)(archive *a, coroutine *run);

    /* Runs the coroutine's next piece of clean-up. Call it until it gives SCRIPT_FALSE. */
    script_status (*clean_up)(world *w, const script_call *call);

    /* The program that stands in for a host act, whose description is the call's function. With no
     * `provider`, it is the world's default. The caller holds `*keep`. Both this and the next leave
     * their failures in the world's fault. */
    program *(*stand_in)(world *w, const script_call *call, script_ref provider, script_ref *keep);

    /* Calls the function, and compiles the act that it returns for the call's act. Likewise. */
    program *(*choose)(world *w, const script_call *call, script_ref *keep);

    /* Whether a function that is given these arguments, and no `self`, returns a true value. Its
     * failure is left in the world's fault. */
    bool (*test)(world *w, script_ref function, value_list args, bool *truth);

    /* A deep copy. */
    script_ref (*copy)(world *w, script_constant table);

    /* A list's length, and its item at `index`, from 0, which the caller holds. A despawned agent
     * is nil. A failure is left in the world's fault. */
    bool (*item)(world *w, script_ref list, uint32_t index, value *out, uint32_t *length);

    /* The path that a list of steps or vecs stands for: see space/route.h. The caller holds it. A
     * failure is left in the world's fault. */
    symbol *(*route)(world *w, script_ref list);

    /* Asks a stand-in for the host's navigation. The caller holds `*answer`: a path, the reason
     * that there is none, or nil. Likewise. */
    bool (*navigate)(world *w, script_ref function, value_list args, value *answer);

    /* Calls a kind's `on_end` for a job that has ended. Likewise. */
    bool (*job_ended)(world *w, script_constant function, job_arguments *job);

    /* The `job` act of the last kind that was made with this name. With none, it is a blank one,
     * and
     * `*gone` is set. The caller holds `*keep`. Likewise. */
    const node *(*job_kind)(world *w, const symbol *name, script_ref *keep, bool *gone);

    /* Writes a table or a path: see describe.h. */
    void (*describe)(world *w, const value *of, struct pen *p);

    /* Writes a leaf's arguments as a list. Of a table it says only that it is one. */
    void (*describe_arguments)(world *w, script_args args, struct pen *p);

    bool (*same)(world *w, script_ref a, script_ref b);
    uint64_t (*hash)(world *w, script_ref table);
    void (*release)(world *w, script_ref ref);

    /* The agent behind this handle now sits elsewhere, or nowhere. */
    void (*reseat)(world *w, script_ref handle, seat now);

    /* A tick is over: the time to collect garbage. */
    void (*ticked)(world *w);

    /* The world has gained a profile, or lost it. */
    void (*profile)(world *w, bool on);
} script_ops;

#endif
