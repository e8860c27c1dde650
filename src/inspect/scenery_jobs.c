/* The job boards: each job as it stands, and for one that is open, what holds it up. */
#include "core/describe.h"
#include "inspect/scenery.h"
#include "jobs/rounds.h"
#include "space/body.h"

/* The second bounds the pairs of a job and a worker that are judged again in a second of game time.
 */
enum { WORKERS_QUOTED = 3, PAIRS_IN_A_SECOND = 100000 };

/* ---- Jobs ---- */

static uint64_t stamp_job(world *w, const job *of)
{
    uint64_t stamp = of->state | job_priority(of) << 4 | of->priority << 8 | of->unreachable << 12;
    stamp = hash_word(stamp | (uint64_t)of->failures << 16, of->named);
    stamp = hash_word(stamp + of->crew, of->after.count);
    stamp = of->timed ? hash_number(stamp, of->alarm.rank) : stamp;
    for (uint32_t i = 0; i < of->members.count; i++)
        stamp = hash_word(stamp, of->members.items[i]->agent);
    for (uint32_t i = 0; i < of->args.keys->count; i++) {
        value held = value_alive(w, of->args.values[i]);
        stamp =
            held.type == WITS_TABLE ? hash_word(stamp, held.as.table) : value_hash(w, stamp, &held);
    }
    return stamp;
}

static void pen_failures(pen *p, const job *of)
{
    pen_number(pen_key(p, "tries"), of->failures);
    pen_open(pen_key(p, "failures"), '[');
    for (uint32_t i = 0; i < of->failures && i < FAILURES_KEPT; i++) {
        pen_open(p, '{');
        pen_number(pen_key(p, "time"), of->last[i].time);
        pen_number(pen_key(p, "by"), agent_id(of->last[i].worker));
        pen_string(pen_key(p, "why"), of->last[i].why ? of->last[i].why->bytes : NULL);
        pen_close(p, '}');
    }
    pen_close(p, ']');
}

static void pen_terms(pen *p, world *w, const job *of)
{
    pen_string(pen_key(p, "kind"), of->trade->name->bytes);
    pen_string(pen_key(p, "board"), of->board->name ? of->board->name->bytes : NULL);
    pen_open(pen_key(p, "args"), '{');
    for (const key *each = of->args.keys->first; each; each = each->next)
        pen_value(pen_key(p, each->name->bytes + strlen("job.")), w, &of->args.values[each->index]);
    pen_close(p, '}');
    pen_number(pen_key(p, "priority"), job_priority(of));
    pen_number(pen_key(p, "posted"), of->priority);
    pen_number(pen_key(p, "crew"), of->crew);
    pen_number(pen_key(p, "named"), agent_id(of->named));
    pen_boolean(pen_key(p, "personal"), of->personal);
    pen_open(pen_key(p, "after"), '[');
    for (uint32_t i = 0; i < of->after.count; i++)
        pen_number(p, (double)of->after.items[i]);
    pen_close(p, ']');
}

static void shoot_job(film *f, const char *channel, const job *of)
{
    world *w = film_world(f);
    wits_vec place = {0};
    bool placed = job_place(of, &place) && point_is_finite(place);
    if (film_same(f, channel, of->id, job_has_ended(of) ? 1 : hash_vec(stamp_job(w, of), place)))
        return;
    pen *p = film_pen(f);
    pen_open(p, '{');
    pen_terms(p, w, of);
    pen_string(pen_key(p, "state"), job_state_word(of->state));
    pen_boolean(pen_key(p, "unreachable"), of->unreachable);
    pen_open(pen_key(p, "workers"), '[');
    for (uint32_t i = 0; i < of->members.count; i++)
        pen_number(p, agent_id(of->members.items[i]->agent));
    pen_close(p, ']');
    pen_failures(p, of);
    if (placed)
        pen_place(pen_key(p, "at"), place);
    if (of->state == JOB_PAUSED)
        pen_number(pen_key(p, "until"), of->alarm.rank);
    if (of->verdict)
        pen_string(pen_key(p, "verdict"), of->verdict->bytes);
    pen_close(p, '}');
    film_set(f, channel, of->id);
}

/* ---- Holdups ---- */

/* How near a worker comes to doing a job. The page knows these by their words. */
typedef enum {
    NEAR_ABSENT,
    NEAR_UNSKILLED,
    NEAR_NOT_ALLOWED,
    NEAR_CANNOT,
    NEAR_TOO_FAR,
    NEAR_NO_WAY,
    NEAR_REFUSED,
    NEAR_FITS
} nearness;

static const char *const causes[] = {"no workers", "nobody does this kind", "nobody is allowed",
                                     "nobody can", "nobody is near",        "unreachable",
                                     "refused",    "workers are busy"};

typedef struct {
    worker *who;
    nearness rank;
    double distance;
} applicant;

typedef struct {
    applicant best[WORKERS_QUOTED + 1]; /* the last is room to work in */
    uint32_t count, fitting;
} shortlist;

static nearness nearness_of(worker *who, job *what)
{
    static const nearness by_verdict[] = {
        [PAIR_FITS] = NEAR_FITS,           [PAIR_UNTOLD] = NEAR_FITS,
        [PAIR_UNSKILLED] = NEAR_UNSKILLED, [PAIR_NOT_ALLOWED] = NEAR_NOT_ALLOWED,
        [PAIR_CANNOT] = NEAR_CANNOT,       [PAIR_TOO_FAR] = NEAR_TOO_FAR,
        [PAIR_NO_WAY] = NEAR_NO_WAY,       [PAIR_NO_COST] = NEAR_REFUSED};
    double cost;
    pair_verdict judged = pair_judge(who, what, &cost);
    return judged == PAIR_UNTOLD && pair_was_refused(who, what) ? NEAR_REFUSED : by_verdict[judged];
}

static bool is_better(const applicant *a, const applicant *b)
{
    return a->rank != b->rank ? a->rank > b->rank : a->distance < b->distance;
}

/* `place` may be NULL. */
static void consider(shortlist *list, worker *who, job *what, const wits_vec *place)
{
    wits_vec pos;
    applicant next = {who, nearness_of(who, what),
                      place && body_vec(who->at, who->pos, &pos) ? vec_distance(pos, *place) : 0};
    list->fitting += next.rank == NEAR_FITS;
    uint32_t at = list->count;
    for (; at > 0 && is_better(&next, &list->best[at - 1]); at--)
        list->best[at] = list->best[at - 1];
    list->best[at] = next;
    list->count += list->count < WORKERS_QUOTED;
}

/* It stops once enough workers fit. */
static shortlist shortlist_for(job *what)
{
    shortlist list = {0};
    wits_vec spot_of_job;
    const wits_vec *place = job_place(what, &spot_of_job) ? &spot_of_job : NULL;
    if (what->named) {
        worker *named = map_get(&jobs_of(what->board->world)->workers, what->named);
        if (named && named->board == what->board)
            consider(&list, named, what, place);
        return list;
    }
    EACH_IN_RING (worker, each, &what->board->workers, in_board) {
        consider(&list, each, what, place);
        if (list.fitting == what->crew)
            break;
    }
    return list;
}

static void pen_applicants(pen *p, const shortlist *list, job *what)
{
    char buffer[400];
    for (uint32_t i = 0; i < list->count; i++) {
        text words = text_in(buffer, sizeof buffer);
        job_why_worker(&words, list->best[i].who, what);
        pen_open(p, '[');
        pen_number(p, agent_id(list->best[i].who->agent));
        pen_words(p, words.bytes, words.length);
        pen_close(p, ']');
    }
}

/* The seconds between two judgements of a job that has not changed: a power of two. */
static double judging_period(const job_board *of)
{
    double period = 1;
    while (period * PAIRS_IN_A_SECOND < (double)of->job_count * of->worker_count)
        period *= 2;
    return period;
}

static void shoot_holdup(film *f, job *of)
{
    double beat = film_world(f)->now / judging_period(of->board) + (double)(of->id % 16) / 16;
    uint64_t stamp = hash_word(hash_word(of->failures, of->named), of->board->worker_count > 0);
    if (film_same(f, "holdup", of->id, hash_number(stamp, floor(beat))))
        return;
    shortlist list = shortlist_for(of);
    nearness rank = list.count ? list.best[0].rank : NEAR_ABSENT;
    bool stuck = list.fitting < of->crew;
    pen *p = film_pen(f);
    pen_open(p, '{');
    pen_string(pen_key(p, "cause"), stuck && list.fitting ? "too few for its crew" : causes[rank]);
    pen_boolean(pen_key(p, "stuck"), stuck);
    pen_open(pen_key(p, "workers"), '[');
    if (stuck)
        pen_applicants(p, &list, of);
    pen_close(p, ']');
    pen_close(p, '}');
    film_set(f, "holdup", of->id);
}

/* ---- The boards ---- */

static void shoot_errands(film *f, const worker *of)
{
    if (of->current && !job_has_ended(of->current))
        shoot_job(f, "job", of->current);
    for (uint32_t i = 0; i < of->queue.count; i++)
        shoot_job(f, "job", of->queue.items[i].job);
}

void scenery_shoot_jobs(film *f)
{
    job_service *all = jobs_of(film_world(f));
    if (!all)
        return;
    if (film_is_live(f)) {
        const worker *followed = film_followed(f).block ? worker_of(film_followed(f)) : NULL;
        if (followed)
            shoot_errands(f, followed);
        return;
    }
    EACH_IN_RING (job, each, &all->jobs, in_world) {
        shoot_job(f, "job", each);
        if (each->state == JOB_OPEN || each->state == JOB_GATHERING)
            shoot_holdup(f, each);
    }
    EACH_IN_RING (job, each, &all->ended, in_world)
        if (each->state == JOB_FAILED || (each->verdict && !each->personal))
            shoot_job(f, "dropped", each);
}
