/* What the files of the job boards ask of each other. */
#ifndef WITS_JOBS_ROUNDS_H
#define WITS_JOBS_ROUNDS_H

#include "jobs/posting.h"

/* ---- board.c ---- */

/* Made if need be. */
trade *trade_named(job_board *of, symbol *name);
worker *worker_record(world *w, wits_agent agent);

/* ---- posting.c ---- */

/* A job with its kind's default arguments, which the caller holds, and then its id. */
job *job_make(job_board *to, trade *kind, const node *act, script_ref keep);
bool job_number(job *made, wits_job id);

/* Forgets those that have ended. */
void job_prune_followers(job *of);

/* ---- board_keep.c ---- */

void boards_keep(archive *a, void *state);

/* ---- enrolment.c ---- */

/* Frees an enrolled worker's queue and skills, and tells nobody. */
void worker_free_kit(worker *of);

/* ---- current_job.c ---- */

/* It no longer has a current job. One that it still `keeps` must be given its next state first. */
void worker_let_go(worker *me);

/* ---- job.c ---- */

/* Takes it from whoever has it, and out of every line. The caller gives it its next state. */
void job_withhold(job *of);

/* Withholds it, and sends it on its way to being offered. */
void job_reopen(job *of);

/* Its state is now open or queued, or its priority has changed: it is to be offered again. */
void job_offer(job *of);

/* Whether any one worker may take it. */
static inline bool job_is_on_offer(const job *of)
{
    return (of->state == JOB_OPEN || of->state == JOB_QUEUED) && of->crew == 1 && !of->named;
}

/* Whether it is running, or suspended. */
bool job_is_under_way(const job *of);

void job_set_state(job *of, job_state state);
void job_set_alarm(job *of, double time);
void job_clear_alarm(job *of);

/* `why` may be NULL. */
void job_end(job *of, job_state how, const char *why);

bool job_place(const job *of, wits_vec *out);

/* ---- retries.c ---- */

/* Takes over `why`. */
void job_fail(job *of, wits_agent by, symbol *why);
void job_fail_unreachable(job *of);
void job_refresh(job *of);

/* Its alarm has rung. */
void job_wake(job *of);

/* Tells up to `most` troubled jobs of a change to the map. */
void board_review(job_board *of, uint64_t most);

/* ---- queues.c ---- */

/* Makes the worker a member; the caller settles it. False when out of memory. */
bool queue_add(worker *to, job *added, double cost, claim how);

/* Takes a job from the worker, whether it is queued or current, and leaves the job as it is. */
void queue_drop(worker *from, const job *gone);

/* After any change: puts the queue in order, and works out the worker's level. */
void queue_settle(worker *me);

/* As worker_seek, after a pause, which grows. */
void worker_doubt(worker *me);

/* The jobs that it has, counting the current one. */
static inline uint32_t worker_load(const worker *of)
{
    return of->queue.count + of->keeps;
}

/* ---- pairs.c ---- */

typedef enum {
    PAIR_FITS,
    PAIR_UNTOLD, /* it takes a script to know */
    PAIR_UNSKILLED,
    PAIR_NOT_ALLOWED,
    PAIR_CANNOT,
    PAIR_TOO_FAR,
    PAIR_NO_WAY,
    PAIR_NO_COST
} pair_verdict;

skill *worker_skill(const worker *of, const trade *in);

/* Changes nothing, and runs no script. */
pair_verdict pair_judge(worker *who, job *what, double *cost);

/* The cost, with the worker's liking and the job's failures; INFINITY if the pair is ruled out. It
 * may run scripts, and may find that the job is unreachable. */
double pair_weigh(worker *who, job *what);

/* That cost, times the jobs that the worker would then have. */
double cost_with_load(double cost, const worker *of);

/* These may run scripts too. */
bool pair_can(worker *who, job *what);
bool job_is_wanted(job *of, worker *asked);

/* Whether a change of the formula's value is always a change of a key. */
static inline bool formula_gives_notice(const formula *of)
{
    return of->expression && !of->expression->restless && !of->expression->has_thresholds;
}

/* ---- board_why.c ---- */

/* For a pair that is PAIR_UNTOLD: the worker is free and has been weighed against the open job, so
 * a function must have refused it. */
bool pair_was_refused(const worker *who, const job *what);

/* Writes how the worker stands to the job: "has no way there". */
void job_why_worker(text *out, worker *who, job *what);

/* ---- reach.c ---- */

/* Both say true unless the map's regions rule it out. */
bool worker_may_reach(const worker *who, const job *what);
bool job_may_be_reached(const job *of);

/* ---- candidates.c ---- */

/* How many fitting pairs a search settles for on a large board. */
enum { CANDIDATES = 8 };

/* Brings the sets of spots up to date. */
void board_index(job_board *of);

/* Looks at where some workers now are, so that each is looked at once a second. */
void board_locate(job_board *of);

/* Workers from the job's place outwards whose level is at most `level`, until `enough` fit. Leaves
 * them in the service's `bids`, the least cost with load first. False when out of memory. */
bool find_bids(job *what, unsigned level, bool with_room, uint32_t enough);

/* The cheapest job of this priority among those nearest to the worker; NULL if none fits. */
bool find_job(worker *who, wits_priority priority, job **found, double *cost);

/* Whether more jobs for later would be too many. */
static inline bool queue_is_full(const worker *of)
{
    return of->queue.count >= 3 || !of->available;
}

/* ---- crews.c and rounds.c ---- */

typedef struct {
    job_board *board;
    uint32_t enough; /* candidates for a job */
    bool exact;
} round_of_board;

/* In pairs, for each board in each tick. */
static inline uint64_t budget_of(const world *w)
{
    return w->job_budget ? w->job_budget : UINT64_MAX / 2;
}

static inline bool board_is_spent(const job_board *of)
{
    return of->pairs >= of->until;
}

/* How many workers would turn to a job of this priority. */
uint32_t board_takers(const job_board *of, wits_priority priority);

/* How many jobs of this priority were on offer when the spots were last brought up to date. */
uint32_t board_offers(const job_board *of, wits_priority priority);

/* False if the round must stop here, for its budget or for memory. */
bool gather_crews(const round_of_board *r, wits_priority priority);

void board_round(job_board *of);

#endif
