/* A program is a compiled tree of acts, with the layout of its per-agent state. It does not change
 * once it is built. A brain's program is wide: its state serves a block of 64 agents. That of an
 * act chosen at run time is narrow, and each run takes an instance of it for one agent. */
#ifndef WITS_CORE_PROGRAM_H
#define WITS_CORE_PROGRAM_H

#include "core/keys.h"
#include "core/kind.h"
#include "core/runtime.h"
#include "core/services.h"

enum { ACT_COUNT_LIMIT = 100000, STATE_SIZE_LIMIT = 1 << 30 };

/* For coverage, and for a profile. */
typedef struct {
    uint64_t starts, failures;
    uint64_t profile_hash; /* 0 until one has met the act */
} act_tally;

struct node {
    act_tick_fn *tick;
    void *def;
    node *children;
    uint32_t child_count;
    uint32_t bits_offset;
    uint32_t state_offset, state_stride; /* the stride is 0 in a narrow program */
    unsigned traits;                     /* ACT_INSTANT only if its children have it too */
    bool needs_stop;                     /* has a stop operation, or fields to drop */
    bool lasts;                          /* has a field that outlives a run */
    bool finished;                       /* by program_finish_act */
    bool repeats_name;                   /* of an earlier sibling, once the parent is finished */
    uint32_t flag_offset, flag_count;

    const act_kind *kind;
    program *program;
    const node *parent;
    node *previous; /* in the order written */
    const scope *scope;
    const scope *own_keys; /* NULL unless it declares `scope` */
    symbol *name;          /* NULL: unnamed */
    const char *where;     /* "file:line" */
    uint32_t index;
    uint32_t depth;
    act_tally *tally;
    uint64_t arguments; /* a hash of its PARAM_ARGS, but for what is inside tables */
};

struct program {
    runtime *shared;
    size_t holders;
    arena arena;
    brain *brain;
    program *outer; /* held: the owner of the keys around a narrow program */
    node *root;     /* NULL in a brain that never ticks */
    node *last;
    uint32_t act_count, depth;
    size_t state_size;
    unsigned traits; /* of any of its acts */
    uint64_t print;  /* see program_print */
    bool wide;
    bool abandoned;         /* no script can start it again */
    bool stands_in;         /* for a host act */
    script_constant handle; /* the script's side of it */
    scope *last_scope;
    map slots; /* by the address of a name: the node */
    const struct expression *last_world_reader;
    ARRAY(symbol *) symbols;
    ARRAY(script_constant) constants;
    struct instance *spare_instances;
};

/* The bindings' own table from a name to a key. */
typedef struct {
    void *entries;
    size_t mask;
} script_index;

struct brain {
    program *program; /* which owns the brain */
    symbol *name;
    const char *where;
    scope *keys;
    map handlers; /* by event name: a script_constant * */
    struct chore *chores;
    brain_part parts[SERVICE_COUNT];
    double rate;
    bool open, restart;
    script_index names;
};

/* The caller holds the new program. A brain's has an empty outermost scope. */
program *program_create_brain(runtime *shared);
program *program_create_narrow(const scope *around);

static inline program *program_hold(program *held)
{
    held->holders++;
    return held;
}

void program_drop(program *held);

/* ---- Building. What these return belongs to the program; NULL or false is a failure. ---- */

symbol *program_symbol(program *p, const char *bytes, size_t length);
script_constant program_constant(program *p);
scope *program_add_scope(program *p, const scope *outer);
key *program_add_key(scope *to, symbol *name, wits_type type, drift moves);

/* Zeroed room in the state; returns its offset. */
uint32_t program_reserve(program *p, size_t size);

/* Makes the root, or a child of `parent`, with room for children of its own. */
node *program_add_act(program *p, node *parent, uint32_t position, const act_kind *kind,
                      uint32_t child_count, fault *into);

/* After its def is filled in and its children are finished. */
bool program_finish_act(node *n, fault *into);

/* Gives the act `count` flags for each agent. They outlive a run. */
void node_add_flags(node *n, uint32_t count);

/* ---- Reading ---- */

/* Its name, or else its kind's. */
const char *node_label(const node *n);

/* A hash of the kinds, names, parameters and keys of the act and those under it. Of a function or
 * any other constant, it tells only whether there is one. */
uint64_t node_print(const node *n);

/* The same for just the arguments that a leaf has been given. */
uint64_t node_arguments_print(const node *n);

/* The same for the root and, in a brain's program, the brain's keys. It is worked out once. */
uint64_t program_print(program *p);

/* Such an act is the host act above it, as far as stories and reasons go. */
static inline bool node_stands_in(const node *n)
{
    return !n->parent && n->program->stands_in;
}

/* The stable address of an act, such as "priority/guard[2]/attack": names, then positions. */
void node_path(const node *n, text *out);

/* Puts `file:line: brain "b", path: ` before the message. Returns false. */
bool node_blame(const node *n, fault *into);

/* Whether the world has the keys that the program reads from it. */
bool program_fits_world(const program *p, world *w);

#endif
