/* Job boards, as those who post jobs see them, with the structs that the files of the boards share.
 * board.h has the worker's side. Functions that fail leave the reason in the world's fault.
 *
 * Scripts run while a board weighs its pairs, and may post, change or cancel any job. So a job's
 * memory lasts until a tick ends, and the sets of spots are brought up to date only between walks.
 */
#ifndef WITS_JOBS_POSTING_H
#define WITS_JOBS_POSTING_H

#include "base/ring.h"
#include "jobs/board.h"
#include "jobs/spots.h"
#include "search/assignment.h"
#include "search/paths/terrain.h"

enum { CREW_LIMIT = 1000, FAILURES_KEPT = 3, CAMP_LIMIT = 16 };

/* A need keeps an id in a double. */
#define LAST_JOB_ID ((wits_job)1 << 53)

typedef enum {
    JOB_BLOCKED,   /* by the jobs of its `after` */
    JOB_CLEARING,  /* a worker that has lost it is yet to let go */
    JOB_PAUSED,    /* after a failure */
    JOB_INCOMING,  /* to be tested, and then offered */
    JOB_OPEN,      /* nobody has it */
    JOB_QUEUED,    /* in a queue, from which anyone may take it */
    JOB_GATHERING, /* a part of its crew is held for it */
    JOB_PROMISED,  /* in the queues of those who will do it */
    JOB_RUNNING,
    JOB_DONE,
    JOB_FAILED,
    JOB_CANCELLED
} job_state;

typedef struct {
    double time;
    wits_agent worker; /* zero: the board saw it fail */
    symbol *why;       /* held; may be NULL */
} job_failure;

/* A worker's level is the lowest priority that it would turn to; PRIORITY_COUNT is none. */
enum { LEVEL_COUNT = PRIORITY_COUNT + 1 };

/* What a board has of one kind of job. */
typedef struct {
    symbol *name;
    uint32_t number; /* in the save at hand */
    ring in_board;
    ring skills;                      /* of the workers who may be given it */
    spot_set jobs[PRIORITY_COUNT];    /* those for any one worker that are open or queued */
    spot_set workers[2][LEVEL_COUNT]; /* by whether their queue is full, and their level */
    unsigned reported;                /* the sorts of mistake in its formulas that have been */

    /* A worker from each region that has any. See reach.c. */
    wits_agent camps[CAMP_LIMIT];
    uint32_t camp_count;
    double survey_at;
} trade;

struct job {
    job_arguments args;
    wits_job id;
    job_state state;
    wits_priority priority; /* as posted */
    uint32_t failures;
    bool fresh; /* its failures do not count until the next */
    trade *trade;
    const node *act; /* its program is held. A worker's turn mostly reads no further than this */

    job_board *board;
    script_ref keep; /* the script's side of that */
    size_t holders;
    enum { KIND_AS_SAVED, KIND_EDITED, KIND_GONE } kind_now; /* while it loads */

    uint32_t crew;
    bool personal;
    wits_agent named, notify;
    ARRAY(wits_job) after;     /* those that are not done yet */
    ARRAY(wits_job) followers; /* they have had it in their `after` */

    ARRAY(worker *) members; /* who have it; there is room for the crew */
    uint32_t taken, finished;
    uint64_t taken_in; /* the tick in which a member last took it */
    uint32_t hands;    /* workers whose current job it is, or was until they lost it */
    wits_agent finisher;

    uint32_t chances; /* that changes of the map have given it */
    bool owed;        /* it is fresh once its pause is over */
    bool unreachable; /* that was its last failure */
    job_failure last[FAILURES_KEPT];
    symbol *verdict; /* why it was cancelled or given up; may be NULL */

    bool dirty;      /* has not been weighed against the workers who could turn to it */
    bool timed;      /* `alarm` is set */
    heap_node alarm; /* the end of its pause, or of the wait for its crew */
    spot spot;
    ring in_world; /* the jobs by id, or those that have ended */
    ring in_line;  /* a board's `incoming`, `dirty`, `spare` or `crews` */
    ring in_stale, in_troubled, in_named;

    script_ref handle;
    job_state *ending; /* the handle's own copy of how it ended */
};

typedef struct {
    spot spot;
    ring in_trade;
    worker *worker;
    trade *trade;
    const node *act;
    bool allowed, preferred;
    bool able;     /* false if `can` rules out every job of the kind */
    uint64_t seen; /* the fingerprint of `can` */
} skill;

/* How a worker has a job in its queue. Of one priority, the later here come first. */
typedef enum {
    CLAIM_SPARE,    /* for later, unless somebody is free first */
    CLAIM_RETURNED, /* the same, but it had begun, and will go back to it */
    CLAIM_OWN,      /* named or personal */
    CLAIM_NEXT,     /* promised, for as long as it is what the worker would do now */
    CLAIM_SUSPENDED
} claim;

typedef struct {
    job *job;
    double cost;
    claim claim;
} queue_entry;

/* It lasts from when an agent first enrols or is named until it has gone. */
struct worker {
    wits_agent agent;
    ring named; /* the jobs for it alone */

    job_board *board; /* NULL unless it is enrolled */
    seat at;
    const key *pos;
    skill *skills;
    const node *const *kinds; /* their acts, shared and so in the cache; NULL while `actless` */
    uint64_t seen;            /* the fingerprint of every `can` */
    uint32_t skill_count;
    ARRAY(queue_entry) queue;
    job *current; /* held */
    bool keeps;   /* it has not lost that */
    bool available;
    program *loaded_by; /* held: a load that fails late may drop its act with no `stop` */
    bool actless;       /* it has been loaded, and its act is yet to be: its skills have none */
    bool intact;        /* no personal job has ended since it last asked */
    unsigned level;
    unsigned seeks; /* a bit for each priority at which it has not been weighed against the jobs */
    bool restudies; /* its own queue and named jobs are to be weighed again too */

    /* It was refused a job for a reason that may pass without notice. */
    bool timed;
    heap_node alarm;
    double doubt; /* the seconds to the last such alarm */

    ring in_board, in_seekers, in_stale;
};

typedef struct {
    worker *worker;
    double cost;
} bid;

struct job_board {
    world *world;
    symbol *name; /* NULL: the main one */
    ring in_service;
    script_ref handle;

    ring trades, workers;
    uint32_t job_count, worker_count;
    uint32_t at_level[LEVEL_COUNT];
    uint64_t pairs; /* that it has weighed, in all */
    uint64_t until; /* its `pairs` at which the budget is spent; each round sets it anew */

    /* What the next round has to do. */
    ring incoming[PRIORITY_COUNT];
    ring dirty[PRIORITY_COUNT];
    ring spare[PRIORITY_COUNT]; /* nobody could start them, but a queue may have room */
    ring crews[PRIORITY_COUNT]; /* open or gathering */
    unsigned crews_dirty;       /* a bit for each priority */
    ring seekers, stale_jobs, stale_workers;

    ring troubled;  /* jobs that have failed, and care about some change */
    ring reviewing; /* those of them that have yet to hear of the map's */
    uint64_t map_changes;
    double review_at;

    worker *located; /* the last whose place was looked at in turn */
    double located_at;
};

typedef struct {
    ring boards;
    ring jobs, ended;
    job *last_told, *last_taken; /* of `ended`: to scripts, and by the host */
    map by_id, workers;
    wits_job last_id;
    heap job_alarms, worker_alarms; /* each has room for all */
    wits_job_ending taken;
    ARRAY(job *) listed; /* by a save, or held by a load: all that can be read, by id */
    bool half_loaded;    /* nothing here can be relied on, but that it can be freed */

    /* Room for a round. */
    spot_walk walk;
    link_list links;
    assignment *solver;
    ARRAY(double) costs;
    ARRAY(bid) bids;
    ARRAY(job *) jobs_in_hand;
} job_service;

static inline job_service *jobs_of(const world *w)
{
    return service_state(w, SERVICE_JOBS);
}

static inline const job_def *job_kind_def(const node *act)
{
    return act->def;
}

static inline const job_def *job_def_of(const job *of)
{
    return job_kind_def(of->act);
}

static inline bool job_has_ended(const job *of)
{
    return of->state >= JOB_DONE;
}

/* The failures that count against it. */
static inline uint32_t job_failures(const job *of)
{
    return of->fresh ? 0 : of->failures;
}

/* The board of this name, made if need be. NULL is the main one. */
job_board *board_named(world *w, const symbol *name);

typedef struct {
    const key *key; /* of the kind's `args` */
    value given;
} job_setting;

/* What a job is posted or changed with. All of it is borrowed. */
typedef struct {
    const job_setting *settings;
    size_t setting_count;
    wits_priority priority;
    uint32_t crew;
    wits_agent named, notify; /* living, or zero */
    const wits_job *after;    /* they have not ended, or are done */
    size_t after_count;
} job_terms;

/* The argument that a kind declares with this name, without its "job.". */
const key *job_argument(const node *act, const char *name);

/* A hash of what a board needs of a kind, which tells kinds of one name apart in a save. */
uint64_t job_kind_print(const node *act);

/* Sets the fault for a name that it does not know. Returns false. */
bool job_refuse_argument(const node *act, const char *name, fault *into);

/* `act` is a `job` act, and `keep` keeps its script's side. */
job *job_post(job_board *to, const node *act, script_ref keep, const job_terms *terms);

/* On failure nothing has changed. */
bool job_change(job *of, const job_terms *terms);

/* Sets the fault for an id that job_find does not know. Returns false. */
bool job_refuse_id(world *w, wits_job id);

/* "waiting", "queued", "running", "done" and so on. */
const char *job_state_word(job_state state);

void board_signal(job_board *to, const char *name);

/* In place of what `out` held. It runs no script, so a function's answer goes untold. */
void job_why(job *of, text *out);

/* The oldest ending that the host has not had, or NULL. */
const wits_job_ending *job_next_ending(world *w);

#endif
