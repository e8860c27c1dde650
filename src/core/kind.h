/* A kind of act: one table of operations and of data. From it the core compiles, cancels, suspends,
 * hashes, traces and explains an act, so that a kind has no code for those.
 *
 * Operations take a set of lanes, so one piece of code runs a batch of agents or just one. */
#ifndef WITS_CORE_KIND_H
#define WITS_CORE_KIND_H

#include "core/types.h"

/* How a tick went. A lane in neither set is still running. */
typedef struct {
    lanes success, failure;
} outcome;

/* What a description gives, and what the def then holds. One that is left out stays zeroed. */
typedef enum {
    PARAM_NUMBER,      /* double */
    PARAM_BOOLEAN,     /* bool */
    PARAM_SYMBOL,      /* symbol * */
    PARAM_REMARK,      /* symbol *, for an inspector alone: no part of the act's print */
    PARAM_VALUES,      /* value_list */
    PARAM_CONSTANT,    /* script_constant: a function, or anything else of the script's */
    PARAM_SELF,        /* script_constant: the description itself */
    PARAM_QTABLE,      /* qtable *, which the program keeps */
    PARAM_ARGS,        /* script_args */
    PARAM_FORMULA,     /* formula */
    PARAM_ASSIGNMENTS, /* const expression * */
    PARAM_KEYS         /* const scope *, which its later parameters and its children see */
} param_type;

typedef struct {
    const char *name;
    param_type type;
    size_t offset;
} act_param;

typedef enum {
    FIELD_COUNT,  /* uint32_t */
    FIELD_NUMBER, /* double */
    FIELD_TIME,   /* double: a moment of game time, which a suspension puts off */
    FIELD_SYMBOL, /* symbol *, held; dropped when the run ends */
    FIELD_VALUE,  /* value, held; dropped when the run ends */
    FIELD_REF,    /* script_ref, held; dropped when the run ends */
    FIELD_OPAQUE  /* the same, to something that is not data: it is neither hashed nor shown */
} field_type;

/* One field of the per-agent state. */
typedef struct {
    const char *name;
    field_type type;
    size_t offset;
    bool lasting; /* outlives a run of the act */
} state_field;

enum {
    /* Starting it is something that the agent does: a pending pre-emption happens first. */
    ACT_CLAIMS = 1 << 0,
    /* Starting it changes nothing, so a run that ends at once may be left out of a sleeper's day.
     * A tick that does change something adds its lanes to the frame's `stirred`. */
    ACT_QUIET = 1 << 1,
    /* It stays running only while a child does. */
    ACT_INSTANT = 1 << 2,
    /* Its agents must be run one at a time. */
    ACT_SOLITARY = 1 << 3,
    /* Its nested act is not released when a run ends. */
    ACT_KEEPS_NESTED = 1 << 4,
    /* One run affects the next, so its state is kept even if the act was chosen at run time. */
    ACT_REMEMBERS = 1 << 5,
    /* It is a fork, with `steer`. */
    ACT_STEERS = 1 << 6,
    /* It is a part of its parent, as a state is of a machine. Its errors are that act's. */
    ACT_PART = 1 << 7,
    /* It claims its agent in its tick, once it has something to do. A run that fails before that
     * has only tested conditions, and is left out of the trace. */
    ACT_CLAIMS_LATE = 1 << 8,
    /* Its flags are one for each child, and move with them when a script is edited. */
    ACT_FLAGS_CHILDREN = 1 << 9,
    /* Its `renest` runs a script, so it comes after `keep`, once the load has been accepted. */
    ACT_RENESTS_LATE = 1 << 10
};

typedef outcome act_tick_fn(frame *f, const node *n, lanes set, lanes fresh);

struct act_kind {
    const char *name;
    unsigned traits;

    size_t def_size;
    const act_param *params;
    size_t param_count;

    size_t state_size;
    const state_field *fields;
    size_t field_count;
    uint32_t flag_count; /* bits of each agent, in act_flags; they outlive a run */

    /* Runs the act for `set`, of which `fresh` start now. Before a lane ends, its children must
     * have. For a lane that stays running, it asks for the next turn that it needs: see act.h. */
    act_tick_fn *tick;

    /* The rest may be NULL. */

    /* After the def and the children are compiled: checks them, and may change the node's traits
     * or tick, or give it a number of flags that varies. Its fault is a mistake in the brain. */
    bool (*prepare)(node *n, fault *into);

    /* A run has ended, for any reason, and its children before it. */
    void (*stop)(frame *f, const node *n, lanes set, wits_reason reason);

    /* Takes the place of being cancelled by a pre-emption. */
    void (*preempt)(frame *f, const node *n, lanes set);

    /* The running lanes that hold off pre-emption. */
    lanes (*holds)(frame *f, const node *n, lanes set);

    /* A resumable act further up is suspended, or goes on. */
    void (*suspend)(frame *f, const node *n, lanes set);
    void (*resume)(frame *f, const node *n, lanes set, double seconds);

    /* The agent leaves this program: end whatever lasts. The core then zeroes the state. */
    void (*forget)(frame *f, const node *n, lanes set, wits_reason reason);

    /* For a fork: see steer.h. The first sends lanes into each child, and returns those that reach
     * a target. The second ends a tick in which `child` has ended; by default with its outcome. */
    lanes (*steer)(steering *s, const node *n, lanes set);
    outcome (*go_on)(frame *f, const node *n, const node *child, outcome ended);

    /* Whether this world can run the act in batches, where that depends on the world. */
    bool (*batches)(const world *w, const node *n);

    /* Adds state that is kept outside the fields. */
    uint64_t (*hash)(frame *f, const node *n, unsigned lane, uint64_t hash);

    /* Saving and loading: see archive.h. The core keeps the act's bits, flags, fields, own keys,
     * children and nested act; an opaque field comes back zeroed. `keep` comes after all those, for
     * each lane in which the act is running, or has a flag or a field set. It describes what else
     * there is. Loading, it also checks and repairs the fields, which may hold anything, and takes
     * the holds that they stand for. If it returns false it has taken none: the fields are zeroed,
     * and the act starts again with no `stop`. Those under it end as "reloaded". */
    bool (*keep)(archive *a, frame *f, const node *n, unsigned lane);

    /* Loading, after the fields, for a lane that had a nested act: finds that act and calls
     * act_nest. Its state is then read into the instance, or passed over if there is none. With
     * false, this act starts again. By default it is the archive's `seek_nested`. */
    bool (*renest)(archive *a, frame *f, const node *n, unsigned lane);

    /* These running lanes were saved by a program in which the act, or one under it, was different.
     * Whatever it is, a parent must cope with a child that has stopped with no outcome, by
     * starting it again, unless that child is an ACT_PART. */
    void (*mend)(frame *f, const node *n, lanes set);

    /* A load that is not seamless has been accepted: tells the host of these running lanes. */
    void (*reissue)(frame *f, const node *n, lanes set);

    /* Says why the act stands as it does: see why.h. By default, its children do. */
    void (*explain)(explainer *x, frame *f, const node *n, unsigned lane);

    /* What an inspector could not tell from the tables above: see details.h. The first is about the
     * def. The second is about one agent, and is called whatever the act's status. */
    void (*describe)(details *d, const node *n);
    void (*report)(details *d, frame *f, const node *n, unsigned lane);
};

#define ACT_PARAM(def, name, type)                                                                 \
    {                                                                                              \
#name, type, offsetof(def, name)                                                           \
    }
#define RUN_FIELD(state, name, type)                                                               \
    {                                                                                              \
#name, type, offsetof(state, name), false                                                  \
    }
#define LASTING_FIELD(state, name, type)                                                           \
    {                                                                                              \
#name, type, offsetof(state, name), true                                                   \
    }

#define ACT_DEF(def, list) .def_size = sizeof(def), .params = (list), .param_count = COUNT_OF(list)
#define ACT_STATE(state, list)                                                                     \
    .state_size = sizeof(state), .fields = (list), .field_count = COUNT_OF(list)

#endif
