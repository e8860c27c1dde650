/* Job boards, as a worker and the APIs see them. A board hands its jobs to the queues of its
 * workers as each tick begins; an act enrols its agent, and runs the head of its queue.
 *
 * A kind of job is an act, `job`, whose one child does the work. It is compiled once into each
 * brain that can do it, so its cost and its tests are formulas over that brain's keys and `job.x`.
 * Boards know kinds by name. Functions that fail leave the reason in the world's fault. */
#ifndef WITS_JOBS_BOARD_H
#define WITS_JOBS_BOARD_H

#include "core/formula.h"

typedef struct job job;
typedef struct job_board job_board;
typedef struct worker worker;

extern const service_kind jobs_service;

enum { PRIORITY_COUNT = WITS_PRIORITY_URGENT + 1 };

/* "eventually" to "urgent". */
const char *priority_word(wits_priority priority);

/* The def of a `job` act, whose name is the kind's. */
typedef struct {
    const scope *args; /* declares "job.at" and the like; the values are the job's */
    symbol *category;  /* may be NULL */
    formula cost, can, wanted;
    double pause, growth, longest, demote, tries; /* the retry rule */
    value_list cares;                             /* strings */
    symbol *place;                                /* of `args`, or NULL */
    bool reach;                                   /* the place must be reachable on the map */
    double within;                                /* how far a worker may be from the place */
    script_constant on_end;
} job_def;

/* ---- Workers. Each call is made in the worker's own turn, or as its act stops. ---- */

typedef struct {
    const symbol *board;      /* NULL: the world's main board */
    const node *const *kinds; /* `job` acts; they and this list must outlive the enrolment */
    uint32_t kind_count;
    uint32_t personal_from; /* kinds from this index on are for its personal and named jobs only */
    const value_list *allow, *prefer; /* categories. With `allow` NULL, all are allowed */
} enrolment;

/* NULL, and a fault, when out of memory or if the agent is enrolled already. */
worker *worker_enrol(seat at, const enrolment *terms);

/* In a load: takes up the enrolment that was saved, and keeps the jobs that fit these terms.
 * `*found` is NULL if there is none with that board. False, and a fault, when out of memory. */
bool worker_rejoin(seat at, const enrolment *terms, worker **found);

/* Has the next round look for work for it. */
void worker_seek(worker *me);

/* NULL unless the agent is enrolled. The pointer holds until it withdraws. */
worker *worker_of(seat at);

/* Frees its jobs at once, and cancels its personal ones. End the job's act first. */
void worker_withdraw(worker *me);

/* Call it on each turn. It notices when the keys that `can` reads have changed, and has the agent
 * woken when they next do. A worker that is not `available`, as it is suspended or holds off
 * pre-emption, is given nothing, and others may take what it was given. */
void worker_attend(worker *me, bool available);

/* Its job is over, so it looks for the next without waiting for a round. It may run scripts. */
void worker_choose(worker *me);

/* The best job in its queue, by priority and then cost, or NULL. The current job is not in the
 * queue. There is none while worker_choose has left the choice to the next round.
 * The agent is woken when this changes. */
job *worker_head(const worker *me);

/* Whether the board has jobs that it is yet to weigh for this worker. It is woken after each round
 * until that is over. */
bool worker_is_seeking(const worker *me);

/* Makes the head its current job; it must have none. `job.x` and self:job() then read that job.
 * It tests `wanted` and `can`, which may run scripts. False if the job is not to be done: the head
 * has then changed. */
bool worker_take(worker *me, job *head);

/* What it has taken, or NULL. The job can be read until the worker lets go, even if it has ended.
 */
job *worker_current(const worker *me);

/* Whether it should go on with its current job: false once that is cancelled or given to another,
 * or its crew has broken up. The agent is woken when that happens. It also tests `wanted`, and
 * watches that like any condition. After false, end the act and call worker_give_back. */
bool worker_keeps(worker *me);

/* Three ways to let go of the current job, after its act has ended. Each is safe whatever has
 * become of the job. A crew's job is done when every member has finished; if one fails or gives it
 * back, the crew breaks up. `why` is borrowed, and may be nil. */
void worker_finish(worker *me);
void worker_fail(worker *me, value why);

/* It goes back into the queue, where an idle worker may take it. A `suspended` one stays this
 * worker's, unless it is a crew's. */
void worker_give_back(worker *me, bool suspended);

/* Has `job.x` and self:job() read this job, or none, until the next call of it or of those above.
 * For cleaning up after a suspended job, which the caller holds. */
void worker_show(worker *me, job *shown);

/* Puts a personal job, with default arguments, straight into the queue. Nobody hears of its ending
 * but the kind's `on_end`. `kind` is one of those enrolled. */
job *worker_post(worker *me, const node *kind, wits_priority priority);

/* False if one of its personal jobs may have ended since the last call. */
bool worker_is_intact(worker *me);

/* Starts to fetch into the cache what the turns of the block's next workers will read. */
void worker_prefetch_next(seat at);

/* The enrolled `job` act for a job; each of its queue has one. Otherwise NULL. */
const node *worker_act_for(const worker *me, const job *of);

/* ---- Jobs ---- */

/* Ids count a world's jobs from 1. NULL if the job has ended. */
job *job_find(const world *w, wits_job id);

/* Likewise, but also one that has lately ended. */
job *job_recall(const world *w, wits_job id);

/* Keeps a job readable after it has ended. Dropping NULL does nothing. */
job *job_hold(job *held);
void job_drop(world *w, job *held);

wits_job job_id(const job *of);

/* As it stands, after its failures. */
wits_priority job_priority(const job *of);

/* Whether it is in this worker's queue, or its current job. */
bool job_is_with(const job *of, const worker *me);

/* How many workers it takes, and how many of those have yet to take it. The board gives a job to a
 * whole crew at once, when each member is free or on a lower priority. The members are woken when
 * the last has taken it. */
uint32_t job_crew(const job *of);
uint32_t job_crew_missing(const job *of);

/* For a job that has been taken. A crew starts together, in the tick after it is whole. */
bool job_may_start(const job *of);

/* Writes `mine #3`. */
void job_describe(text *out, const job *of);

/* Both do nothing to a job that has ended. */
void job_set_priority(job *of, wits_priority priority);
void job_cancel(job *gone);

#endif
