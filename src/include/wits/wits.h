/* Wits, a game AI engine: the C API.
 *
 * A world is used by one thread at a time; two worlds share nothing. A function that returns a
 * status other than WITS_OK has changed nothing (WITS_ERROR_SCRIPT aside), and wits_last_error
 * has the text. Strings and values that the host passes in are copied. */
#ifndef WITS_WITS_H
#define WITS_WITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define WITS_API __attribute__((visibility("default")))
#else
#define WITS_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define WITS_VERSION "0.1.0"

typedef struct wits_world wits_world;

/* Handles. Zero is none, and a stale handle is refused, never mistaken for a newer one. */
typedef uint64_t wits_agent;
typedef uint64_t wits_brain;
typedef uint64_t wits_domain;
typedef uint64_t wits_job;
typedef uint64_t wits_key;
typedef uint64_t wits_squad;

typedef enum wits_status {
    WITS_OK = 0,
    WITS_ERROR_ARGUMENT, /* a null pointer, a NaN, a value out of range */
    WITS_ERROR_HANDLE,   /* a handle that is zero, stale, or for another brain */
    WITS_ERROR_TYPE,     /* a value that does not fit its key, or an unset key */
    WITS_ERROR_STATE,    /* not possible now, such as a tick inside a tick */
    WITS_ERROR_MEMORY,
    WITS_ERROR_LOAD,  /* a file that cannot be read, or a mistake in a script or a brain */
    WITS_ERROR_SCRIPT /* the call was carried out, and a script failed on the way */
} wits_status;

/* ---- Values ---- */

typedef struct wits_vec {
    double x, y, z;
} wits_vec;

typedef enum wits_type {
    WITS_NIL = 0,
    WITS_BOOLEAN,
    WITS_NUMBER,
    WITS_INTEGER,
    WITS_STRING,
    WITS_VEC,
    WITS_AGENT,
    WITS_TABLE, /* a Lua table: the host sees that it is there, not what is in it */
    WITS_PATH   /* a path across a map: see wits_get_path */
} wits_type;

typedef struct wits_value {
    wits_type type;
    union {
        bool boolean;
        double number;
        int64_t integer;
        const char *string; /* ends at its first zero byte */
        wits_vec vec;
        wits_agent agent;
    } as;
} wits_value;

/* ---- Worlds ---- */

/* Works like realloc, and frees when new_size is 0. Making a block smaller must not fail. */
typedef void *wits_allocate_fn(void *user, void *block, size_t old_size, size_t new_size);

typedef enum wits_log_level { WITS_LOG_PRINT, WITS_LOG_ERROR } wits_log_level;

/* Receives what scripts print, and each report of a script error. */
typedef void wits_log_fn(void *user, wits_log_level level, const char *message);

/* Gives a script's bytes, which must last until the next call; false if there is no such file. */
typedef bool wits_read_fn(void *user, const char *path, const char **bytes, size_t *size);

/* How a world runs its agents. Every path gives the same results. */
typedef enum wits_tick_path {
    WITS_TICK_TUNED = 0, /* batches, sleep, and the best vector instructions of this processor */
    WITS_TICK_PORTABLE,  /* the same, without special instructions */
    WITS_TICK_PLAIN      /* every agent, one at a time, on every tick */
} wits_tick_path;

/* One item of work that the engine hands to the host's threads. */
typedef void wits_task_fn(void *context, uint32_t item, uint32_t thread);

/* Calls `task` once for each item below `count`, on any threads and in any order, and returns when
 * all are done. `thread` is below the def's `threads`, and no two running tasks share one. */
typedef void wits_run_tasks_fn(void *user, wits_task_fn *task, void *context, uint32_t count);

typedef struct wits_world_def {
    size_t size;                /* set by wits_default_world_def */
    void *user;                 /* handed to the callbacks */
    wits_allocate_fn *allocate; /* NULL: malloc */
    wits_log_fn *log;           /* NULL: nothing is logged */
    wits_read_fn *read;         /* NULL: the file system */
    uint64_t seed;
    size_t memory_limit;         /* bytes that scripts may grow the world to; 0: no limit */
    uint64_t instruction_budget; /* Lua instructions for one act in one tick; 0: no limit */
    uint32_t turn_budget;        /* agents that may run in one tick; 0: no limit */
    wits_tick_path tick_path;
    uint64_t plan_budget;         /* work for all planners in one tick; 0: no limit */
    wits_run_tasks_fn *run_tasks; /* NULL: everything runs on the calling thread */
    uint32_t threads;
    uint64_t path_budget; /* work for all path searches in one tick; 0: no limit */
    uint64_t job_budget;  /* pairs of worker and job that a board weighs in one tick; 0: no limit */
} wits_world_def;

/* Fills in the first `size` bytes of a def. For FFIs; C calls wits_default_world_def. */
WITS_API void wits_init_world_def(wits_world_def *def, size_t size);

static inline wits_world_def wits_default_world_def(void)
{
    wits_world_def def;
    wits_init_world_def(&def, sizeof def);
    return def;
}

WITS_API const char *wits_version(void);

/* Makes a world with a private, sandboxed Lua state. To use your own state, see <wits/lua.h>. */
WITS_API wits_status wits_world_create(const wits_world_def *def, wits_world **world);

/* Despawns every agent, then frees the world. From inside a callback it does nothing. */
WITS_API void wits_world_destroy(wits_world *world);

/* The text of the last failure on this world. It lasts until the next failure. */
WITS_API const char *wits_last_error(const wits_world *world);

/* Runs a script that returns a brain, a domain or a list of those, and keeps them by name. */
WITS_API wits_status wits_load_file(wits_world *world, const char *path);
WITS_API wits_status wits_load_string(wits_world *world, const char *name, const char *source);

/* Running coroutines go on in their old code, and do not start again. */
#define WITS_RELOAD_FINISH 1U

/* The same, with the modules that scripts have required read again; and each brain takes the place
 * of the one of its name, under living agents. A failure changes nothing. Brain and key handles go
 * on working, but for those of keys that have gone. `flags` is 0 or WITS_RELOAD_FINISH. After
 * WITS_ERROR_MEMORY, the acts that the reload would have ended may have ended. */
WITS_API wits_status wits_reload_file(wits_world *world, const char *path, uint32_t flags);
WITS_API wits_status wits_reload_string(wits_world *world, const char *name, const char *source,
                                        uint32_t flags);

/* Zero if there is none; wits_last_error then names the nearest. */
WITS_API wits_brain wits_find_brain(wits_world *world, const char *name);

/* Moves time on by `dt` seconds and runs the agents. A script error ends one act and no more: the
 * tick is finished, and then the report goes to the log. With no log, the status is
 * WITS_ERROR_SCRIPT. Either way wits_last_error has the tick's first report. */
WITS_API wits_status wits_tick(wits_world *world, double dt);

WITS_API double wits_now(const wits_world *world);
WITS_API wits_status wits_hash(wits_world *world, uint64_t *hash);

/* How a brain's agents are run as things stand: "single", or else the instructions that its batches
 * use, such as "avx2" or "portable". */
WITS_API const char *wits_brain_tick_path(wits_world *world, wits_brain brain);

/* ---- Agents ---- */

WITS_API wits_status wits_spawn(wits_world *world, wits_brain brain, wits_agent *agent);

/* Safe from anywhere, and twice. In a callback it takes effect when the running turn ends. */
WITS_API wits_status wits_despawn(wits_world *world, wits_agent agent);
WITS_API bool wits_alive(const wits_world *world, wits_agent agent);

/* Writes up to `capacity` handles, in running order, and returns how many agents there are. */
WITS_API size_t wits_agents(const wits_world *world, wits_agent *agents, size_t capacity);

/* The host's own id for an agent: 0 until it is set, and for a stale handle. */
WITS_API wits_status wits_set_host_id(wits_world *world, wits_agent agent, uint64_t id);
WITS_API uint64_t wits_host_id(const wits_world *world, wits_agent agent);

/* Cancels what the agent does and gives it another brain. Its keys stay. */
WITS_API wits_status wits_swap_brain(wits_world *world, wits_agent agent, wits_brain brain);

/* Puts the root act of `brain` into the agent's named slot; zero puts the slot's own act back. */
WITS_API wits_status wits_swap_slot(wits_world *world, wits_agent agent, const char *slot,
                                    wits_brain brain);

/* Turns a second for this agent; 0 is a turn on every tick. */
WITS_API wits_status wits_set_rate(wits_world *world, wits_agent agent, double rate);

/* Sends an event, which arrives in the next tick. `payload` may be NULL. */
WITS_API wits_status wits_send(wits_world *world, wits_agent agent, const char *event,
                               const wits_value *payload);

/* What the agent does and why, in words. Lasts until the next call; NULL on failure. */
WITS_API const char *wits_why(wits_world *world, wits_agent agent);

/* ---- Keys ---- */

/* A key of one brain's agents. With brain 0, a key of the world, which is used with agent 0.
 * Zero if there is none; wits_last_error then names the nearest. */
WITS_API wits_key wits_find_key(wits_world *world, wits_brain brain, const char *name);

/* Declares a key of the world. `initial` may be NULL, for an unset key; so may `key`. */
WITS_API wits_status wits_add_world_key(wits_world *world, const char *name, wits_type type,
                                        const wits_value *initial, wits_key *key);

/* A string that is read lasts until its key changes. Writing WITS_NIL unsets a key. */
WITS_API wits_status wits_get(wits_world *world, wits_agent agent, wits_key key, wits_value *value);
WITS_API wits_status wits_set(wits_world *world, wits_agent agent, wits_key key,
                              const wits_value *value);

/* Short forms for number and integer keys. */
WITS_API wits_status wits_get_number(wits_world *world, wits_agent agent, wits_key key,
                                     double *number);
WITS_API wits_status wits_set_number(wits_world *world, wits_agent agent, wits_key key,
                                     double number);

/* One key of many agents. `stride` is the bytes from one value to the next. A write happens whole
 * or not at all. Handles in spawn order are the fastest. */
WITS_API wits_status wits_get_numbers(wits_world *world, const wits_agent *agents, size_t count,
                                      wits_key key, double *numbers, size_t stride);
WITS_API wits_status wits_set_numbers(wits_world *world, const wits_agent *agents, size_t count,
                                      wits_key key, const double *numbers, size_t stride);
WITS_API wits_status wits_get_vecs(wits_world *world, const wits_agent *agents, size_t count,
                                   wits_key key, wits_vec *vecs, size_t stride);
WITS_API wits_status wits_set_vecs(wits_world *world, const wits_agent *agents, size_t count,
                                   wits_key key, const wits_vec *vecs, size_t stride);

/* ---- Squads ---- */

typedef struct wits_squad_def {
    size_t size;             /* sizeof (wits_squad_def) */
    const char *name;        /* for messages and wits_find_squad; may be NULL */
    const char *rank;        /* an expression: the highest member leads. NULL: the first to join */
    const wits_vec *offsets; /* of a custom formation */
    size_t offset_count;
} wits_squad_def;

/* `def` may be NULL. A squad lasts until it is disbanded, with members or without. */
WITS_API wits_status wits_make_squad(wits_world *world, const wits_squad_def *def,
                                     wits_squad *squad);
WITS_API wits_status wits_disband_squad(wits_world *world, wits_squad squad);

/* The oldest with this name, or zero. */
WITS_API wits_squad wits_find_squad(const wits_world *world, const char *name);

/* An agent is in one squad at a time. Leaving with none does nothing. */
WITS_API wits_status wits_join_squad(wits_world *world, wits_agent agent, wits_squad squad);
WITS_API wits_status wits_leave_squad(wits_world *world, wits_agent agent);

/* Zero if it has none, and for a stale handle. */
WITS_API wits_squad wits_squad_of(const wits_world *world, wits_agent agent);

/* Writes up to `capacity` handles, in joining order, and returns how many members there are. */
WITS_API size_t wits_squad_members(const wits_world *world, wits_squad squad, wits_agent *agents,
                                   size_t capacity);

/* Every squad has the keys "leader", "size", "formation" and "spacing". This adds another;
 * `initial` may be NULL. */
WITS_API wits_status wits_add_squad_key(wits_world *world, wits_squad squad, const char *name,
                                        wits_type type, const wits_value *initial);
WITS_API wits_status wits_squad_get(wits_world *world, wits_squad squad, const char *key,
                                    wits_value *value);
WITS_API wits_status wits_squad_set(wits_world *world, wits_squad squad, const char *key,
                                    const wits_value *value);

/* As wits_send, to each member. */
WITS_API wits_status wits_squad_send(wits_world *world, wits_squad squad, const char *event,
                                     const wits_value *payload);

/* Where the agent belongs in its squad's formation. */
WITS_API wits_status wits_formation_place(wits_world *world, wits_agent agent, wits_vec *place);

/* ---- Host acts: wits.host "name" (args) ---- */

typedef enum wits_outcome { WITS_RUNNING = 0, WITS_SUCCESS, WITS_FAILURE } wits_outcome;

/* Why an act ended. */
typedef enum wits_reason {
    WITS_REASON_SUCCESS = 0,
    WITS_REASON_FAILURE,
    WITS_REASON_CANCELLED,
    WITS_REASON_ERROR,
    WITS_REASON_DESPAWNED,
    WITS_REASON_RELOADED
} wits_reason;

/* What a host act's callbacks are given. It lasts for the call. */
typedef struct wits_call {
    void *user;
    const char *name;
    const wits_value *args;
    size_t arg_count;
    wits_agent agent;         /* the first of `agents`, and the only one unless batched */
    const wits_agent *agents; /* up to 64 */
    size_t count;
    wits_outcome *outcomes; /* update: one for each agent, WITS_RUNNING at first */
    wits_reason reason;     /* stop */
    bool resumed;           /* start: it goes on after a suspension, or a load */
} wits_call;

typedef void wits_act_fn(wits_world *world, const wits_call *call);

/* Any callback may be NULL; with no update, the act succeeds at once. `start` and the first
 * `update` share a tick, and `stop` follows each start exactly once.
 *
 * A batched act is called for many agents at once. In return it promises that the order of agents
 * does not matter to it, and that it changes nothing in the world but the keys of those agents. */
typedef struct wits_act_def {
    size_t size; /* sizeof (wits_act_def) */
    void *user;
    wits_act_fn *start, *update, *stop;
    bool batched;
} wits_act_def;

/* Provides a host act by callbacks. They cannot be replaced while an agent runs the act. */
WITS_API wits_status wits_provide_act(wits_world *world, const char *name, const wits_act_def *def);

/* Provides a host act by the command queue. With name NULL, every one not otherwise provided. */
WITS_API wits_status wits_provide_command(wits_world *world, const char *name);

typedef enum wits_command_kind { WITS_COMMAND_START, WITS_COMMAND_CANCEL } wits_command_kind;

typedef struct wits_command {
    wits_command_kind kind;
    uint64_t id; /* the same in a start and in its cancel */
    wits_agent agent;
    uint64_t host_id; /* the agent's, which may be gone by now */
    const char *name;
    const wits_value *args;
    size_t arg_count;
    wits_reason reason; /* cancel */
    bool resumed;       /* start: as in wits_call */
} wits_command;

/* Takes the oldest record; NULL when there is none. It lasts until the next call or tick. */
WITS_API const wits_command *wits_next_command(wits_world *world);

/* Ends a command, as its agent sees on its next turn. `value` may be NULL; it is the result, or why
 * it failed. A stale id is ignored. */
WITS_API wits_status wits_complete(wits_world *world, uint64_t id, wits_outcome outcome,
                                   const wits_value *value);

/* ---- Jobs: kinds are made by a script's wits.job, and done by its wits.worker ---- */

typedef enum wits_priority {
    WITS_PRIORITY_EVENTUALLY = 0,
    WITS_PRIORITY_LOW,
    WITS_PRIORITY_NORMAL,
    WITS_PRIORITY_HIGH,
    WITS_PRIORITY_URGENT
} wits_priority;

typedef struct wits_job_arg {
    const char *name;
    wits_value value;
} wits_job_arg;

typedef struct wits_job_def {
    size_t size;       /* set by wits_default_job_def */
    const char *board; /* NULL: the world's main board */
    const char *kind;
    const wits_job_arg *args; /* those left out take their defaults */
    size_t arg_count;
    wits_priority priority;
    uint32_t crew;         /* how many workers it takes at once */
    wits_agent worker;     /* the only one who may do it, or zero */
    wits_agent notify;     /* is sent "job_done", "job_failed" or "job_cancelled", or zero */
    const wits_job *after; /* jobs that must be done first */
    size_t after_count;
} wits_job_def;

/* Fills in the first `size` bytes of a def. For FFIs; C calls wits_default_job_def. */
WITS_API void wits_init_job_def(wits_job_def *def, size_t size);

static inline wits_job_def wits_default_job_def(void)
{
    wits_job_def def;
    wits_init_job_def(&def, sizeof def);
    return def;
}

WITS_API wits_status wits_post_job(wits_world *world, const wits_job_def *def, wits_job *job);

/* Fills in a def, whose `size` you have set, with the job's terms as they stand and no args. Its
 * `after` lasts until the next call of this function, and its names for as long as the job. */
WITS_API wits_status wits_get_job_def(wits_world *world, wits_job job, wits_job_def *def);

/* Sets the args that the def lists, and takes its priority, crew, worker, notify and after in place
 * of the job's: start from wits_get_job_def to keep the rest. Its board and kind are not read. */
WITS_API wits_status wits_change_job(wits_world *world, wits_job job, const wits_job_def *def);
WITS_API wits_status wits_cancel_job(wits_world *world, wits_job job);

/* Gives a fresh chance to the failed jobs of a board whose kind `cares` about this name. */
WITS_API wits_status wits_signal_jobs(wits_world *world, const char *board_name, const char *name);

/* The job that the agent is doing. Zero if it has none, and for a stale handle. */
WITS_API wits_job wits_job_of(const wits_world *world, wits_agent agent);

/* Why nobody is doing it, or who is. Lasts until the next call; NULL on failure. */
WITS_API const char *wits_why_job(wits_world *world, wits_job job);

typedef struct wits_job_ending {
    wits_job job;
    const char *kind;
    wits_reason reason; /* success, failure or cancelled */
    const char *why;    /* may be empty */
    wits_agent worker;  /* who finished it or last failed at it, or zero */
} wits_job_ending;

/* Takes the oldest record of a job that has ended; NULL when there is none. It lasts until the next
 * call or tick. A tick drops the records that the tick before it left. */
WITS_API const wits_job_ending *wits_next_job_ending(wits_world *world);

/* ---- Reservations: `what` is an item (an agent), a place (a vec) or a stock's name ---- */

/* Counts the agents that have some of it, and lists up to `capacity`. */
WITS_API wits_status wits_reserved_by(wits_world *world, const wits_value *what,
                                      wits_agent *holders, size_t capacity, size_t *count);

/* How much of it, or of an item's key, is free. `key_name` and `capacity` may be NULL. */
WITS_API wits_status wits_unreserved(wits_world *world, const wits_value *what,
                                     const char *key_name, const double *capacity, double *amount);

/* ---- Learned tables: wits.qtable { name = ... } ---- */

/* The table as the text of its file. Lasts until the next call; NULL on failure. */
WITS_API const char *wits_save_qtable(wits_world *world, const char *name);

/* Replaces what the table has learned with such a text, of `size` bytes. */
WITS_API wits_status wits_load_qtable(wits_world *world, const char *name, const char *source,
                                      size_t size);

/* ---- Saving and loading ---- */

/* The whole world, or one agent, as bytes that last until the world's next save. A table that is
 * not plain data is a WITS_ERROR_TYPE. */
WITS_API wits_status wits_save(wits_world *world, const void **bytes, size_t *size);
WITS_API wits_status wits_save_agent(wits_world *world, wits_agent agent, const void **bytes,
                                     size_t *size);

/* What a load could not bring back. It lasts for the call. */
typedef struct wits_loss {
    wits_agent agent; /* 0: the world or a squad */
    const char *path; /* of an act that starts again, or NULL */
    const char *key;  /* or the name of a key whose value has been dropped */
    const char *cause;
    wits_value value; /* that value */
} wits_loss;

/* Either callback may be NULL. They come when the save has been read and its agents can be read and
 * written, but before the load is accepted. */
typedef struct wits_load_def {
    size_t size; /* sizeof (wits_load_def) */
    void *user;
    void (*report)(wits_world *world, void *user, const wits_loss *loss);

    /* After the reports: for the world, as agent 0, and then for each agent. False refuses the
     * load. */
    bool (*migrate)(wits_world *world, void *user, wits_agent agent);
} wits_load_def;

/* Despawns everyone, and brings back the saved agents, with the handles that they had and the
 * loaded brains of the same names. Unfinished host acts start again, marked as resumed. `def` may
 * be NULL. A save that is cut short, damaged or too new is a WITS_ERROR_LOAD. */
WITS_API wits_status wits_load(wits_world *world, const void *bytes, size_t size,
                               const wits_load_def *def);

/* Adds the agent of wits_save_agent to a world, under a new handle. */
WITS_API wits_status wits_load_agent(wits_world *world, const void *bytes, size_t size,
                                     const wits_load_def *def, wits_agent *agent);

/* ---- Host functions: wits.game.name(args) ---- */

/* `result` is nil at first. Returning false raises an error in the script, with `result` as its
 * text if that is a string. A string result must outlive the return; it is then copied. */
typedef bool wits_function_fn(wits_world *world, void *user, const wits_value *args,
                              size_t arg_count, wits_value *result);

WITS_API wits_status wits_provide_function(wits_world *world, const char *name,
                                           wits_function_fn *function, void *user);

/* ---- Senses ---- */

/* Each field but `size` may be zero. */
typedef struct wits_filter {
    size_t size;      /* sizeof (wits_filter) */
    const char *tag;  /* only those whose brain has it */
    const char *team; /* a team's name; with an `asker`, also "own" or "other" */
    wits_agent asker; /* is left out */
} wits_filter;

/* Writes up to `capacity` of the agents whose `pos` is within `radius` of `place`, nearest first.
 * `*count` is how many there are. `filter` may be NULL. */
WITS_API wits_status wits_near(wits_world *world, const wits_vec *place, double radius,
                               const wits_filter *filter, wits_agent *agents, size_t capacity,
                               size_t *count);

/* Ears hear it as the next tick begins. `source` may be zero, and `kind` NULL. */
WITS_API wits_status wits_make_noise(wits_world *world, wits_agent source, const wits_vec *place,
                                     double loudness, const char *kind);

/* Likewise for noses. In a second it loses `fade` of its strength, and goes `spread` cells. */
WITS_API wits_status wits_leave_scent(wits_world *world, wits_agent source, const wits_vec *place,
                                      double strength, const char *kind, double fade,
                                      double spread);

/* ---- Emitted events: self:emit(name, payload) ---- */

typedef struct wits_event {
    wits_agent agent;
    uint64_t host_id;
    const char *name;
    wits_value payload;
} wits_event;

/* Takes the oldest event; NULL when there is none. It lasts until the next call or tick. What a
 * tick leaves in the queue is dropped when the next one begins. */
WITS_API const wits_event *wits_next_event(wits_world *world);

/* ---- Planning with no agent, in a wits.domain of facts and counters ---- */

/* Zero if there is none; wits_last_error then names the nearest. */
WITS_API wits_domain wits_find_domain(wits_world *world, const char *name);

/* Gives the number of a fact or a counter. A fact's value is 0 or 1. */
WITS_API wits_status wits_find_fact(wits_world *world, wits_domain domain, const char *name,
                                    uint32_t *fact);

typedef struct wits_fact {
    uint32_t fact;
    int32_t value;
} wits_fact;

typedef struct wits_goal {
    uint32_t fact;
    int32_t min, max;
} wits_goal;

typedef struct wits_plan_question {
    size_t size;            /* sizeof (wits_plan_question) */
    const wits_fact *start; /* the rest are 0; each is brought within its bounds */
    size_t start_count;
    const wits_goal *goal;
    size_t goal_count;
    const double *costs; /* NULL, or 0 to 1e12 for each action; INFINITY: not available */
    size_t cost_count;
    uint32_t node_limit; /* the most states to hold; 0: 100,000 */
    bool fast;           /* any plan will do */
    size_t memory_limit; /* the most bytes for the search; 0: 64 MiB */
} wits_plan_question;

typedef struct wits_plan_step {
    uint32_t action; /* its place in the domain's `actions`, from 0 */
    const char *name;
} wits_plan_step;

typedef struct wits_plan {
    const wits_plan_step *steps;
    size_t step_count;
    double cost;
    const char *why; /* NULL, or why there is no plan */
    bool cut_short;  /* there may be one beyond the limit */
} wits_plan;

/* Searches at once, with no cache and no budget. Having no plan is no error. `*plan` lasts until
 * the next call for this domain. */
WITS_API wits_status wits_make_plan(wits_world *world, wits_domain domain,
                                    const wits_plan_question *question, const wits_plan **plan);

/* ---- Assignment ---- */

#define WITS_UNASSIGNED UINT32_MAX

/* Gives as many rows as possible a column each, at the least total. `costs` is row after row, with
 * INFINITY for a forbidden pair. `chosen` gets each row's column or WITS_UNASSIGNED. `total` may be
 * NULL. */
WITS_API wits_status wits_assign(wits_world *world, const double *costs, uint32_t rows,
                                 uint32_t columns, uint32_t *chosen, double *total);

/* ---- The world's map. Each function that makes one replaces the last. ---- */

/* All floor, with 4 or 8 neighbours; or from the bytes of a Moving AI file, `name` in errors. */
WITS_API wits_status wits_make_grid(wits_world *world, uint32_t width, uint32_t height,
                                    uint32_t neighbours);
WITS_API wits_status wits_read_grid(wits_world *world, const char *name, const char *bytes,
                                    size_t size);

/* All air; and with no nodes. */
WITS_API wits_status wits_make_voxels(wits_world *world, uint32_t x, uint32_t y, uint32_t z);
WITS_API wits_status wits_make_waypoints(wits_world *world);
WITS_API void wits_remove_map(wits_world *world);

typedef struct wits_cell {
    double cost; /* 0.01 to 1e6; INFINITY: a wall */
    bool opaque;
} wits_cell;

typedef enum wits_voxel_kind {
    WITS_VOXEL_AIR = 0,
    WITS_VOXEL_SOLID,
    WITS_VOXEL_WATER,
    WITS_VOXEL_LADDER
} wits_voxel_kind;

typedef struct wits_voxel {
    uint8_t kind;     /* a wits_voxel_kind */
    uint8_t material; /* the game's own */
} wits_voxel;

/* Each sets a box, corners included. The values go along x, then y, then z, from its lowest corner.
 * `stride` is the bytes from one to the next; with 0, one value fills the box. */
WITS_API wits_status wits_set_cells(wits_world *world, const wits_vec *corner,
                                    const wits_vec *opposite, const wits_cell *cells,
                                    size_t stride);
WITS_API wits_status wits_set_voxels(wits_world *world, const wits_vec *corner,
                                     const wits_vec *opposite, const wits_voxel *voxels,
                                     size_t stride);

/* Nodes count from 0 in the order of adding. `number` may be NULL. */
WITS_API wits_status wits_add_waypoint(wits_world *world, const wits_vec *point, uint32_t *number);
WITS_API wits_status wits_remove_waypoint(wits_world *world, uint32_t number);

/* A cost of -1 is the link's length, and INFINITY takes the link away. */
WITS_API wits_status wits_link_waypoints(wits_world *world, uint32_t from, uint32_t to, double cost,
                                         bool one_way);

/* ---- Paths ---- */

typedef enum wits_move {
    WITS_MOVE_WALK = 0,
    WITS_MOVE_JUMP,
    WITS_MOVE_CLIMB,
    WITS_MOVE_FALL,
    WITS_MOVE_SWIM,
    WITS_MOVE_FLY
} wits_move;

typedef struct wits_path_step {
    wits_vec to;
    wits_move move;
} wits_path_step;

typedef struct wits_path {
    const wits_path_step *steps; /* without the start */
    size_t step_count;
    double cost;
    bool partial;    /* it ends as near to a goal as can be reached */
    const char *why; /* NULL, or why there is no path */
} wits_path;

typedef struct wits_path_question {
    size_t size; /* sizeof (wits_path_question) */
    wits_vec from;
    const wits_vec *goals; /* the cheapest to reach is taken */
    size_t goal_count;
    double within; /* it is enough to come this near */
    bool next_to, partial, smooth;
    wits_brain mover; /* the brain whose mover it is for; 0: a plain walker */
} wits_path_question;

/* Searches the world's map at once, with no budget. Having no path is no error. The steps last
 * until the next call of this function. */
WITS_API wits_status wits_find_path(wits_world *world, const wits_path_question *question,
                                    wits_path *path);

/* Reads a key of type WITS_PATH. The steps last until the next call of this function. */
WITS_API wits_status wits_get_path(wits_world *world, wits_agent agent, wits_key key,
                                   wits_path *path);

/* The host's own navigation. It fills in `path`, which is zeroed, with steps or with `why`. Those
 * must outlive the return; they are then copied. The question's `mover` is 0. */
typedef void wits_path_fn(wits_world *world, void *user, wits_agent agent,
                          const wits_path_question *question, wits_path *path);

/* From now on acts get their paths from `find`, as a tick begins. NULL ends that. */
WITS_API wits_status wits_provide_paths(wits_world *world, wits_path_fn *find, void *user);

/* After wits_provide_command(world, "find_path") they get them by the queue instead, and this ends
 * such a command. A stale id is ignored. */
WITS_API wits_status wits_complete_path(wits_world *world, uint64_t id, const wits_path *path);

/* ---- A debug overlay ---- */

typedef enum wits_layer {
    WITS_LAYER_LABEL = 1 << 0,  /* its name, and what it is doing */
    WITS_LAYER_FACING = 1 << 1, /* a line of length 1 */
    WITS_LAYER_PATH = 1 << 2,   /* the rest of its way, and a cross at its goal */
    WITS_LAYER_SIGHT = 1 << 3,  /* its view cones, and a line to each agent that it sees */
    WITS_LAYER_MEMORY = 1 << 4, /* a cross and a label at each place that it remembers */
    WITS_LAYER_HEAT = 1 << 5,   /* a label in each warm cell of its heat maps */
    WITS_LAYER_SQUAD = 1 << 6,  /* a line to its leader */
    WITS_LAYER_JOB = 1 << 7     /* a line to its job's place, and a label there */
} wits_layer;

#define WITS_ALL_LAYERS 0xffffffffu

/* A line, or with `text` a label at `from`. */
typedef struct wits_shape {
    wits_vec from, to;
    const char *text;
    wits_agent agent; /* whose it is; zero for a job that nobody has begun */
    uint32_t layer;   /* one wits_layer */
} wits_shape;

/* What there is to draw of one agent, or with zero of the whole world, in the `layers` that are
 * set. The shapes last until the next call of this function. It changes nothing. */
WITS_API wits_status wits_overlay(wits_world *world, wits_agent agent, uint32_t layers,
                                  const wits_shape **shapes, size_t *count);

/* ---- Recording, for `wits replay` and `wits why` ---- */

/* Takes the recording's next bytes; false if it cannot. It must not call the world. */
typedef bool wits_write_fn(void *user, const char *bytes, size_t size);

typedef struct wits_recording_def {
    size_t size;          /* sizeof (wits_recording_def) */
    wits_write_fn *write; /* is called as each tick ends, and at a few other times */
    void *user;
    uint32_t hash_every; /* ticks from one hash of the whole world to the next; 0: 64 */
} wits_recording_def;

/* Records all that the host does to the world from now on, with the text of its scripts. It must be
 * the first call after wits_world_create. A later failure ends the recording, and nothing else. */
WITS_API wits_status wits_start_recording(wits_world *world, const wits_recording_def *def);

/* Ends it, and tells whether all of it was written. wits_world_destroy ends it too. */
WITS_API wits_status wits_stop_recording(wits_world *world);

/* The first thing in which two worlds differ, in words; NULL if there is none. It lasts until the
 * next call on `world`. */
WITS_API wits_status wits_compare(wits_world *world, wits_world *other, const char **difference);

#ifdef __cplusplus
}
#endif

#endif
