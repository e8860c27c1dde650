/* Spends the path budget in rounds of tasks. What goes into a round depends only on counts of work,
 * so the answers, and the ticks in which they come, are the same for any number of threads.
 *
 * A search that takes a seat keeps its buffers until it ends. With every seat taken, a fresh
 * question gets a glance: one slice of work, in its thread's buffers. That answers the short ones.
 * The others wait for a seat, and start again there. With no budget, every glance goes to the end.
 */
#include "space/route_service.h"

enum {
    SLICES = 32,       /* in a tick's budget */
    THIN_SLICES = 128, /* while the jobs are small, so that rounds are few */
    LARGEST_ROUND = 256,
    ONGOING_COUNT = SEAT_COUNT + FLOW_COUNT
};

/* ---- On the threads ---- */

static void search_some(route_job *job, path_search *search, bool launch)
{
    const path_result *result = path_outcome(search);
    uint64_t before = job->seat && job->seat->charged ? result->work : 0;
    if (launch)
        path_launch(search);
    job->status = path_advance(search, job->work);
    job->work = result->work - before;
    if (job->status != PATH_FOUND && job->status != PATH_PARTIAL)
        return;
    if (route_pack(&job->packed, result->steps, result->step_count, result->cost,
                   job->status == PATH_PARTIAL))
        job->packed_hash = symbol_hash(job->packed.bytes, job->packed.length);
    else
        job->status = PATH_OUT_OF_MEMORY;
}

static void run_job(void *context, uint32_t item, uint32_t thread)
{
    route_service *routes = context;
    route_job *job = &routes->jobs.items[item];
    if (job->build) {
        uint64_t before = flow_work(job->build->field);
        job->build->status = flow_advance(job->build->field, job->work);
        job->work = flow_work(job->build->field) - before;
    } else if (job->seat) {
        search_some(job, job->seat->search, !job->seat->launched);
        job->seat->launched = job->seat->charged = true;
    } else {
        path_trade_buffers(job->glance, routes->kits.items[thread]);
        search_some(job, job->glance, true);
        path_trade_buffers(job->glance, routes->kits.items[thread]);
    }
}

/* ---- Before and after a round ---- */

static bool make_search(world *w, path_search **search)
{
    return *search || (*search = path_search_new(w->mem));
}

/* Room for a round of this many jobs. */
static bool make_room(world *w, route_service *routes, uint32_t count)
{
    while (routes->jobs.count < count)
        if (!array_push(w->mem, &routes->jobs, ((route_job){.packed = {w->mem}})))
            return false;
    while (routes->kits.count < w->threads.count) {
        path_search *kit = NULL;
        if (!array_reserve(w->mem, &routes->kits, 1) || !make_search(w, &kit))
            return false;
        routes->kits.items[routes->kits.count++] = kit;
    }
    return true;
}

/* False if the ticket has ended for lack of memory. */
static bool prepare(world *w, path_search **search, ticket *asked)
{
    if (!make_search(w, search)) {
        ticket_finish(w, asked, ROUTE_ERROR, NULL);
        return false;
    }
    asked->searched = true;
    asked->as_of = world_map_changes(w);
    path_prepare(*search, world_terrain(w), &asked->question);
    return true;
}

static ticket *take_next(route_service *routes, heap *queue)
{
    ticket *next = (ticket *)heap_least(queue);
    ticket_withdraw(routes, next);
    return next;
}

static void fill_seats(world *w, route_service *routes)
{
    for (search_seat *place = routes->seats; place < routes->seats + SEAT_COUNT; place++) {
        heap *queue = routes->long_ones.count ? &routes->long_ones : &routes->fresh;
        if (place->user || !queue->count)
            continue;
        ticket *next = take_next(routes, queue);
        if (prepare(w, &place->search, next)) {
            next->stage = TICKET_SEATED;
            *place = (search_seat){next, place->search};
        }
    }
}

static void aim(route_job *job, flow_build *build, search_seat *place, ticket *about, uint64_t work)
{
    *job = (route_job){build, place, about, job->glance, work, .packed = job->packed};
}

/* Seats and flows take turns at being first. Returns how many have a job. */
static uint32_t add_ongoing(world *w, route_service *routes, uint32_t most)
{
    uint32_t count = 0;
    for (uint32_t i = 0, first = routes->turn; i < ONGOING_COUNT && count < most; i++) {
        uint32_t at = (first + i) % ONGOING_COUNT;
        search_seat *place = at < SEAT_COUNT ? &routes->seats[at] : NULL;
        flow_build *build = place ? NULL : flow_in_need(w, &routes->flows[at - SEAT_COUNT]);
        if (place ? !place->user : !build)
            continue;
        aim(&routes->jobs.items[count++], build, place, place ? place->user : NULL, 0);
        routes->turn = (at + 1) % ONGOING_COUNT;
    }
    return count;
}

static void settle(world *w, route_service *routes, route_job *job)
{
    ticket *about = job->about;
    if (!about || (job->seat && job->status == PATH_SEARCHING))
        return;
    if (job->seat)
        job->seat->user = NULL;
    if (job->status == PATH_SEARCHING)
        ticket_queue(w, routes, about, TICKET_LONG);
    else if (job->status == PATH_FOUND || job->status == PATH_PARTIAL)
        ticket_finish(w, about, ROUTE_FOUND,
                      symbol_make_hashed(&w->shared->symbols, job->packed.bytes, job->packed.length,
                                         job->packed_hash));
    else if (job->status == PATH_OUT_OF_MEMORY)
        ticket_finish(w, about, ROUTE_ERROR, NULL);
    else
        ticket_refuse(w, about, path_status_words(job->status));
}

/* Returns the work done, which is 0 only if there was none to do. */
static uint64_t run_jobs(world *w, route_service *routes, uint32_t count)
{
    tasks_run(w, count, run_job, routes);
    uint64_t done = 0;
    for (uint32_t i = 0; i < count; i++) {
        done += routes->jobs.items[i].work ? routes->jobs.items[i].work : 1;
        settle(w, routes, &routes->jobs.items[i]);
    }
    return done;
}

/* Fresh questions get half of a round, and more if nothing else wants it. */
static uint64_t run_round(world *w, route_service *routes, uint64_t allowed, uint32_t *slices)
{
    uint64_t slice = w->path_budget ? (w->path_budget - 1) / *slices + 1 : UINT64_MAX;
    uint32_t size = w->path_budget ? (uint32_t)(allowed / slice) : LARGEST_ROUND;
    size = size < *slices / 8 ? *slices / 8 : size;
    if (!make_room(w, routes, size)) {
        while (routes->fresh.count)
            ticket_finish(w, take_next(routes, &routes->fresh), ROUTE_ERROR, NULL);
        return 0;
    }
    if (w->path_budget)
        fill_seats(w, routes);
    uint32_t ongoing = add_ongoing(w, routes, routes->fresh.count ? size / 2 : size);
    uint32_t count = ongoing;
    while (count < size && routes->fresh.count) {
        route_job *job = &routes->jobs.items[count];
        aim(job, NULL, NULL, take_next(routes, &routes->fresh), slice);
        count += prepare(w, &job->glance, job->about);
    }
    for (uint32_t i = 0; i < ongoing; i++)
        routes->jobs.items[i].work =
            w->path_budget ? (size - (count - ongoing)) / ongoing * slice : slice;
    uint64_t done = run_jobs(w, routes, count);
    *slices = count && done / count < w->path_budget / THIN_SLICES / 2 ? THIN_SLICES : SLICES;
    return done;
}

void rounds_run(world *w, route_service *routes)
{
    uint64_t budget = w->path_budget ? w->path_budget : UINT64_MAX, spent = routes->debt;
    uint32_t slices = SLICES;
    for (uint64_t done = 1; done && spent < budget && world_terrain(w); spent += done)
        done = run_round(w, routes, budget - spent, &slices);
    routes->debt = spent > budget ? spent - budget : 0;
    for (search_seat *place = routes->seats; place < routes->seats + SEAT_COUNT; place++) {
        if (place->user && !place->launched)
            path_launch(place->search);
        place->launched = true;
    }
}

void rounds_search_at_once(world *w, route_service *routes, ticket *asked)
{
    if (!make_room(w, routes, 1)) {
        ticket_finish(w, asked, ROUTE_ERROR, NULL);
        return;
    }
    aim(routes->jobs.items, NULL, NULL, asked, UINT64_MAX);
    uint64_t done = prepare(w, &routes->jobs.items->glance, asked) ? run_jobs(w, routes, 1) : 0;
    routes->debt += w->path_budget ? done : 0;
}

void rounds_free(world *w, route_service *routes)
{
    for (uint32_t i = 0; i < SEAT_COUNT; i++)
        path_search_free(routes->seats[i].search);
    for (uint32_t i = 0; i < routes->kits.count; i++)
        path_search_free(routes->kits.items[i]);
    for (uint32_t i = 0; i < routes->jobs.count; i++) {
        path_search_free(routes->jobs.items[i].glance);
        text_free(&routes->jobs.items[i].packed);
    }
    array_free(w->mem, &routes->kits);
    array_free(w->mem, &routes->jobs);
}
