/* A board's round, as each tick begins. It gives out the jobs of one priority after another.
 *
 * After a round, no worker who would turn to a job on offer fits it. So only a pair whose job is
 * dirty, or whose worker seeks, is ever weighed, and a board on which nothing has changed has no
 * work. A round that runs out of budget or memory stops, and the next finds the rest.
 *
 * A board whose pairs fit into the budget is solved exactly. On a larger one, each job or each
 * worker, whichever are fewer, takes the cheapest of a few that are near it. */
#include "jobs/rounds.h"

/* The most of a worker's own jobs that are weighed again when it seeks. */
enum { RESTUDY_LIMIT = 32 };

uint32_t board_takers(const job_board *of, wits_priority priority)
{
    uint32_t count = 0;
    for (unsigned level = 0; level <= priority; level++)
        count += of->at_level[level];
    return count;
}

uint32_t board_offers(const job_board *of, wits_priority priority)
{
    uint32_t count = 0;
    EACH_IN_RING (trade, each, &of->trades, in_board)
        count += each->jobs[priority].count;
    return count;
}

static bool give(job *what, worker *to, double cost, claim how)
{
    if (!array_reserve(to->board->world->mem, &to->queue, 1))
        return false;
    job_withhold(what);
    queue_add(to, what, cost, how);
    job_set_state(what, how == CLAIM_SPARE ? JOB_QUEUED : JOB_PROMISED);
    queue_settle(to);
    return true;
}

/* If a script has changed either since they were weighed, both are weighed again. */
static void promise(job *what, worker *to, double cost, wits_priority priority)
{
    if (job_is_on_offer(what) && to->level <= priority && give(what, to, cost, CLAIM_NEXT))
        return;
    worker_seek(to);
    if (job_is_on_offer(what))
        job_reopen(what);
}

/* ---- Before the jobs are given out ---- */

static void admit(job *what)
{
    job_board *office = what->board;
    worker *named = what->named ? worker_record(office->world, what->named) : NULL;
    named = named && named->board == office ? named : NULL;
    const skill *any = RING_FIRST(&what->trade->skills, skill, in_trade);
    ring_remove(&what->in_line);
    job_set_state(what, JOB_OPEN);
    if (!job_is_wanted(what, named ? named : any ? any->worker : NULL) || what->state != JOB_OPEN)
        return;
    if (!job_may_be_reached(what)) {
        job_fail_unreachable(what);
        return;
    }
    what->fresh |= what->unreachable;
    what->unreachable = false;
    if (!what->named)
        job_offer(what);
    if (!named)
        return;
    double cost = pair_weigh(named, what);
    if (cost < INFINITY && what->state == JOB_OPEN && !give(what, named, cost, CLAIM_OWN))
        job_reopen(what);
}

/* Jobs that scripts post meanwhile wait for the next round. */
static void admit_incoming(job_board *of, uint64_t most)
{
    for (unsigned priority = PRIORITY_COUNT; priority-- > 0;) {
        ring waiting = {0}, *incoming = &of->incoming[priority];
        for (ring *first; most > 0 && (first = ring_first(incoming)); most--)
            ring_append(&waiting, first);
        for (job *each; (each = RING_FIRST(&waiting, job, in_line));)
            admit(each);
    }
}

/* The worker has moved on since its queue was put in order, and may now fit its named jobs. */
static void restudy(worker *who)
{
    who->restudies = false;
    EACH_IN_RING (job, each, &who->named, in_named)
        if (each->state == JOB_OPEN)
            job_reopen(each);
    for (uint32_t i = 0; i < who->queue.count && i < RESTUDY_LIMIT; i++) {
        queue_entry was = who->queue.items[i];
        if (was.claim > CLAIM_OWN || was.cost == -INFINITY || was.job->personal)
            continue;
        double cost = pair_weigh(who, was.job);
        if (i >= who->queue.count || who->queue.items[i].job != was.job)
            break;
        who->queue.items[i].cost = cost;
    }
    for (uint32_t i = 0; i < who->queue.count; i++)
        if (who->queue.items[i].cost == INFINITY)
            job_reopen(who->queue.items[i--].job);
    queue_settle(who);
}

/* ---- One priority ---- */

static void pass_over_dirty(job_board *of, wits_priority priority)
{
    EACH_IN_RING (job, each, &of->dirty[priority], in_line) {
        each->dirty = false;
        ring_append(&of->spare[priority], &each->in_line);
    }
}

static void pass_over_seekers(job_board *of, wits_priority priority)
{
    EACH_IN_RING (worker, each, &of->seekers, in_seekers)
        each->seeks &= ~(1U << priority);
}

static bool seeks_at(const worker *who, wits_priority priority)
{
    return who->seeks >> priority & 1 && who->level <= priority;
}

/* Into the service's `jobs_in_hand`. */
static bool list_on_offer(job_board *of, wits_priority priority)
{
    memory *mem = of->world->mem;
    job_service *all = jobs_of(of->world);
    all->jobs_in_hand.count = 0;
    walk_begin(&all->walk, (wits_vec){0});
    EACH_IN_RING (trade, each, &of->trades, in_board)
        if (!walk_include(mem, &all->walk, &each->jobs[priority]))
            return false;
    if (!array_reserve(mem, &all->jobs_in_hand, all->walk.spots))
        return false;
    for (spot *next; (next = walk_next(mem, &all->walk));)
        all->jobs_in_hand.items[all->jobs_in_hand.count++] = OWNER_OF(next, job, spot);
    return true;
}

/* Lists the workers who matter in `bids`, and makes room for two matrices, which is never NULL. */
static bool lay_out(job_board *of, wits_priority priority)
{
    memory *mem = of->world->mem;
    job_service *all = jobs_of(of->world);
    all->bids.count = all->costs.count = 0;
    if (!list_on_offer(of, priority) || !array_reserve(mem, &all->bids, of->worker_count))
        return false;
    bool any_dirty = ring_first(&of->dirty[priority]);
    EACH_IN_RING (worker, each, &of->workers, in_board)
        if (any_dirty ? each->level <= priority : seeks_at(each, priority))
            all->bids.items[all->bids.count++] = (bid){each};
    size_t cells = (size_t)all->bids.count * all->jobs_in_hand.count;
    return array_reserve(mem, &all->costs, 2 * cells + 1) &&
           (all->solver || (all->solver = assignment_new(mem)));
}

static bool assign_exactly(job_board *of, wits_priority priority)
{
    job_service *all = jobs_of(of->world);
    if (!lay_out(of, priority))
        return false;
    uint32_t rows = all->bids.count, columns = all->jobs_in_hand.count;
    double *loaded = all->costs.items, *plain = loaded + (size_t)rows * columns;
    for (size_t at = 0; at < (size_t)rows * columns; at++) {
        worker *who = all->bids.items[at / columns].worker;
        job *what = all->jobs_in_hand.items[at % columns];
        bool is_news = job_is_on_offer(what) && (what->dirty || seeks_at(who, priority));
        plain[at] = is_news ? pair_weigh(who, what) : INFINITY;
        loaded[at] = cost_with_load(plain[at], who);
    }
    for (size_t at = 0; at < (size_t)rows * columns; at++)
        loaded[at] = job_is_on_offer(all->jobs_in_hand.items[at % columns]) ? loaded[at] : INFINITY;
    if (assignment_solve(all->solver, (cost_matrix){loaded, rows, columns}) != ASSIGNMENT_DONE)
        return false;
    pass_over_dirty(of, priority);
    for (uint32_t row = 0; row < rows; row++)
        all->bids.items[row].worker->seeks &= ~(1U << priority);
    const uint32_t *chosen = assignment_outcome(all->solver)->columns;
    for (uint32_t row = 0; row < rows; row++)
        if (chosen[row] != ASSIGNMENT_NONE)
            promise(all->jobs_in_hand.items[chosen[row]], all->bids.items[row].worker,
                    plain[(size_t)row * columns + chosen[row]], priority);
    return true;
}

/* Has every worker who would turn to this priority seek at it. */
static bool rouse_takers(job_board *of, wits_priority priority)
{
    memory *mem = of->world->mem;
    spot_walk *walk = &jobs_of(of->world)->walk;
    walk_begin(walk, (wits_vec){0});
    EACH_IN_RING (trade, each, &of->trades, in_board)
        for (unsigned level = 0; each->jobs[priority].count && level <= priority; level++)
            if (!walk_include(mem, walk, &each->workers[0][level]) ||
                !walk_include(mem, walk, &each->workers[1][level]))
                return false;
    for (spot *next; (next = walk_next(mem, walk));) {
        worker *who = OWNER_OF(next, skill, spot)->worker;
        who->seeks |= 1U << priority;
        if (!who->in_seekers.next)
            ring_append(&of->seekers, &who->in_seekers);
    }
    return true;
}

/* Where one side has more to weigh than the other has members, the other weighs instead. */
static bool choose_side(job_board *of, wits_priority priority, uint32_t seekers)
{
    job_service *all = jobs_of(of->world);
    uint32_t dirty = 0, takers = board_takers(of, priority);
    for (ring *each = &of->dirty[priority];
         dirty <= takers && (each = ring_after(&of->dirty[priority], each));)
        dirty++;
    if (dirty > takers) {
        if (!rouse_takers(of, priority))
            return false;
        pass_over_dirty(of, priority);
    } else if (seekers > board_offers(of, priority)) {
        if (!list_on_offer(of, priority))
            return false;
        for (uint32_t i = 0; i < all->jobs_in_hand.count; i++)
            job_offer(all->jobs_in_hand.items[i]);
        pass_over_seekers(of, priority);
    }
    return true;
}

static bool let_jobs_choose(const round_of_board *r, wits_priority priority)
{
    job_board *office = r->board;
    const job_service *all = jobs_of(office->world);
    if (ring_first(&office->dirty[priority]))
        board_locate(office);
    for (job *each; (each = RING_FIRST(&office->dirty[priority], job, in_line));) {
        if (board_is_spent(r->board) || !find_bids(each, priority, false, CANDIDATES))
            return false;
        if (!job_is_on_offer(each))
            continue;
        each->dirty = false;
        ring_append(&office->spare[priority], &each->in_line);
        if (all->bids.count)
            promise(each, all->bids.items[0].worker, all->bids.items[0].cost, priority);
    }
    return true;
}

static bool let_workers_choose(const round_of_board *r, wits_priority priority)
{
    EACH_IN_RING (worker, each, &r->board->seekers, in_seekers) {
        job *found = NULL;
        double cost;
        if (seeks_at(each, priority) &&
            (board_is_spent(r->board) || !find_job(each, priority, &found, &cost)))
            return false;
        each->seeks &= ~(1U << priority);
        if (found)
            promise(found, each, cost, priority);
    }
    return true;
}

static bool assign_greedily(const round_of_board *r, wits_priority priority, uint32_t seekers)
{
    if (!choose_side(r->board, priority, seekers))
        return false;
    if (board_offers(r->board, priority) > board_takers(r->board, priority))
        return let_workers_choose(r, priority) && let_jobs_choose(r, priority);
    return let_jobs_choose(r, priority) && let_workers_choose(r, priority);
}

static bool assign(const round_of_board *r, wits_priority priority)
{
    job_board *office = r->board;
    if (!gather_crews(r, priority))
        return false;
    board_index(office);
    bool any_offered = board_offers(office, priority);
    uint32_t seekers = 0;
    EACH_IN_RING (worker, each, &office->seekers, in_seekers) {
        if (!any_offered || each->level > priority)
            each->seeks &= ~(1U << priority);
        seekers += seeks_at(each, priority);
    }
    if (!seekers && !ring_first(&office->dirty[priority]))
        return true;
    return (r->exact && assign_exactly(office, priority)) || assign_greedily(r, priority, seekers);
}

/* A job that nobody can start goes to the queue where its cost, times the load, is least. */
static void queue_spares(const round_of_board *r, wits_priority priority)
{
    const job_service *all = jobs_of(r->board->world);
    for (job *each; (each = RING_FIRST(&r->board->spare[priority], job, in_line));) {
        bool open = each->state == JOB_OPEN;
        if (board_is_spent(r->board) || (open && !find_bids(each, PRIORITY_COUNT, true, r->enough)))
            return;
        if (job_is_on_offer(each))
            ring_remove(&each->in_line);
        if (open && all->bids.count)
            give(each, all->bids.items[0].worker, all->bids.items[0].cost, CLAIM_SPARE);
    }
}

/* Such a worker may come within reach of a job with nothing else changing. */
static bool minds_distance(const worker *who)
{
    for (uint32_t i = 0; i < who->skill_count; i++)
        if (job_kind_def(who->kinds[i])->within < INFINITY)
            return true;
    return false;
}

void board_round(job_board *of)
{
    uint64_t budget = budget_of(of->world);
    board_review(of, budget / 8 + 1);
    uint64_t began = of->pairs;
    EACH_IN_RING (worker, each, &of->seekers, in_seekers)
        if (each->restudies && of->pairs - began <= budget / 4)
            restudy(each);
    admit_incoming(of, budget / 4 + 1);
    board_index(of);
    uint64_t offered = 0, staff = of->worker_count;
    for (unsigned priority = 0; priority < PRIORITY_COUNT; priority++)
        offered += board_offers(of, priority);
    bool exact = staff * (offered > staff ? offered : staff) <= budget, whole = true;
    of->until = of->pairs + budget;
    round_of_board r = {of, exact ? UINT32_MAX : CANDIDATES, exact};
    for (unsigned priority = PRIORITY_COUNT; whole && priority-- > 0;)
        whole = assign(&r, priority);
    for (unsigned priority = PRIORITY_COUNT; whole && priority-- > 0;)
        queue_spares(&r, priority);
    EACH_IN_RING (worker, each, &of->seekers, in_seekers) {
        seat_wake(each->at);
        if (each->seeks || each->restudies)
            continue;
        ring_remove(&each->in_seekers);
        if (minds_distance(each))
            worker_doubt(each);
    }
    of->until = of->pairs + budget / 4 + 1; /* for those whose jobs end in this tick */
}

/* ---- Between rounds ---- */

/* Whether a line of jobs may have one for this worker. It looks at the first few. */
static bool may_concern(const ring *line, const worker *who)
{
    unsigned seen = 0;
    EACH_IN_RING (job, each, line, in_line) {
        const skill *known = worker_skill(who, each->trade);
        if (++seen > CANDIDATES ||
            (each->named ? each->named == who->agent : known && known->allowed && known->able))
            return true;
    }
    return false;
}

/* False if the choice is the next round's: for a crew, for a job that is yet to be offered, or as
 * there are so few jobs that it matters who gets which. */
static bool choose_at(worker *me, wits_priority priority, bool may_search)
{
    job_board *office = me->board;
    const queue_entry *first = me->queue.items;
    bool has_own = me->queue.count && job_priority(first->job) == priority;
    job *found = has_own && job_is_on_offer(first->job) ? first->job : NULL;
    double cost = found ? first->cost : INFINITY;
    uint32_t offers = board_offers(office, priority);
    if (may_concern(&office->crews[priority], me) ||
        (!me->queue.count && offers && offers < office->worker_count))
        return false;
    if (offers && (may_search ? !find_job(me, priority, &found, &cost) : !found))
        return false;
    if (!found && may_concern(&office->incoming[priority], me))
        return false;
    me->seeks &= ~(1U << priority);
    if (found)
        promise(found, me, cost, priority);
    return true;
}

void worker_choose(worker *me)
{
    bool may_search = !board_is_spent(me->board);
    if (me->restudies && may_search)
        restudy(me);
    board_index(me->board);
    for (unsigned priority = PRIORITY_COUNT; priority-- > 0;)
        if (seeks_at(me, priority) && !choose_at(me, priority, may_search))
            return;
}
