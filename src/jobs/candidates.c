/* The workers near a job, and the jobs near a worker. What has no place stands at the origin, and
 * so comes oldest first. */
#include "jobs/rounds.h"
#include "space/body.h"

/* The square of how far a worker may be from its spot. */
#define SLACK 4.0

/* Once one pair fits, a search tries at most this many for each that it wants. */
enum { TRIES = 4 };

/* To begin a search, and to hand over what it finds, is as much work as to weigh so many pairs. */
enum { SEARCH_PAIRS = 32 };

static void charge_search(job_board *to)
{
    to->until -= to->until < SEARCH_PAIRS ? to->until : SEARCH_PAIRS;
}

static wits_vec place_of_worker(const worker *of)
{
    wits_vec at = {0};
    body_vec(of->at, of->pos, &at);
    return at;
}

static wits_vec place_of_job(const job *of)
{
    wits_vec at;
    return job_place(of, &at) ? at : (wits_vec){0};
}

static void index_worker(worker *of)
{
    wits_vec at = place_of_worker(of);
    ring_remove(&of->in_stale);
    for (skill *each = of->skills; each < of->skills + of->skill_count; each++) {
        spot_set *set = &each->trade->workers[queue_is_full(of)][of->level];
        set = each->allowed && each->able ? set : NULL;
        if (set == each->spot.set && (!set || spot_gap(&each->spot, at) <= SLACK))
            continue;
        spot_remove(&each->spot);
        if (set)
            spot_add(set, &each->spot, at, agent_id(of->agent));
    }
}

void board_index(job_board *of)
{
    EACH_IN_RING (worker, each, &of->stale_workers, in_stale)
        index_worker(each);
    EACH_IN_RING (job, each, &of->stale_jobs, in_stale) {
        ring_remove(&each->in_stale);
        spot_remove(&each->spot);
        if (job_is_on_offer(each))
            spot_add(&each->trade->jobs[job_priority(each)], &each->spot, place_of_job(each),
                     each->id);
    }
}

void board_locate(job_board *of)
{
    double share = number_least(of->world->now - of->located_at, 1);
    of->located_at = of->world->now;
    for (uint32_t left = (uint32_t)ceil(share * of->worker_count); left > 0; left--) {
        worker *next = of->located ? RING_AFTER(&of->workers, of->located, worker, in_board) : NULL;
        of->located = next ? next : RING_FIRST(&of->workers, worker, in_board);
        index_worker(of->located);
    }
}

static bool has_enough(uint32_t fitting, uint64_t tried, uint32_t enough)
{
    return fitting >= enough ||
           (fitting + CANDIDATES > enough && tried >= (uint64_t)enough * TRIES);
}

/* In order. There is room for it. */
static void add_bid(job_service *all, bid added)
{
    double rank = cost_with_load(added.cost, added.worker);
    uint32_t at = all->bids.count++;
    for (bid *bids = all->bids.items;
         at > 0 && cost_with_load(bids[at - 1].cost, bids[at - 1].worker) > rank; at--)
        bids[at] = bids[at - 1];
    all->bids.items[at] = added;
}

bool find_bids(job *what, unsigned level, bool with_room, uint32_t enough)
{
    memory *mem = what->board->world->mem;
    job_service *all = jobs_of(what->board->world);
    board_index(what->board);
    all->bids.count = 0;
    wits_vec place;
    walk_begin(&all->walk, place_of_job(what));
    if (job_place(what, &place))
        walk_limit(&all->walk, job_def_of(what)->within + sqrt(SLACK));
    for (unsigned full = 0; full <= !with_room; full++)
        for (unsigned each = 0; each <= level; each++)
            if (!walk_include(mem, &all->walk, &what->trade->workers[full][each]))
                return false;
    if (!array_reserve(mem, &all->bids, all->walk.spots))
        return false;
    if (all->walk.spots && enough < UINT32_MAX)
        charge_search(what->board);
    job_state state = what->state;
    spot *next;
    for (uint64_t tried = 0; what->state == state && !has_enough(all->bids.count, tried, enough) &&
                             (next = walk_next(mem, &all->walk));
         tried++) {
        worker *who = OWNER_OF(next, skill, spot)->worker;
        double cost = pair_weigh(who, what);
        if (cost < INFINITY)
            add_bid(all, (bid){who, cost});
    }
    if (what->state != state)
        all->bids.count = 0;
    return true;
}

/* Whether no job of its kind that is farther off can cost less. */
static bool is_unbeatable(const skill *by, const job *near)
{
    const job_def *def = by->act->def;
    const key *place = scope_find(def->args, def->place);
    return !def->cost.act && !job_failures(near) && (!place || place->type == WITS_VEC);
}

static bool consider(worker *who, job *what, job **best, double *least)
{
    double cost = job_is_on_offer(what) ? pair_weigh(who, what) : INFINITY;
    if (cost < *least && job_is_on_offer(what)) {
        *best = what;
        *least = cost;
    }
    return cost < INFINITY;
}

/* False when out of memory. */
static bool consider_near(worker *who, const spot_set *jobs, wits_vec from, double within,
                          job **best, double *least)
{
    memory *mem = who->board->world->mem;
    spot_walk *walk = &jobs_of(who->board->world)->walk;
    walk_begin(walk, from);
    walk_limit(walk, within + sqrt(SLACK));
    if (!walk_include(mem, walk, jobs))
        return false;
    spot *next;
    for (uint32_t fitting = 0, tried = 0;
         !has_enough(fitting, tried, CANDIDATES) && (next = walk_next(mem, walk)); tried++) {
        job *near = OWNER_OF(next, job, spot);
        if (consider(who, near, best, least))
            fitting += is_unbeatable(worker_skill(who, near->trade), near) ? CANDIDATES : 1;
    }
    return true;
}

/* A job with no place is within anybody's distance. */
bool find_job(worker *who, wits_priority priority, job **found, double *cost)
{
    board_index(who->board);
    charge_search(who->board);
    *found = NULL;
    *cost = INFINITY;
    for (const skill *each = who->skills; each < who->skills + who->skill_count; each++) {
        if (!each->allowed || !each->able)
            continue;
        const spot_set *jobs = &each->trade->jobs[priority];
        wits_vec at = {0};
        double within =
            body_vec(who->at, who->pos, &at) ? job_kind_def(each->act)->within : INFINITY;
        if (!consider_near(who, jobs, at, within, found, cost) ||
            (within < INFINITY && !consider_near(who, jobs, (wits_vec){0}, 0, found, cost)))
            return false;
    }
    for (uint32_t i = 0; i < who->queue.count; i++) {
        const queue_entry *each = &who->queue.items[i];
        if (job_is_on_offer(each->job) && job_priority(each->job) == priority &&
            each->claim == CLAIM_SPARE && each->cost < *cost) {
            *found = each->job;
            *cost = each->cost;
        }
    }
    return true;
}
