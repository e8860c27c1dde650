/* The service that owns the boards, their jobs and their workers. */
#include "base/hash.h"
#include "jobs/rounds.h"

/* Workers that were refused are weighed again with this part of the budget. */
enum { DOUBT_SHARE = 32 };

/* The pairs that it may take to look for work for it. */
static uint64_t search_size(const worker *of)
{
    uint64_t size = 0;
    for (const skill *each = of->skills; each < of->skills + of->skill_count; each++) {
        uint32_t most = !each->allowed || !each->able                ? 0
                        : job_kind_def(each->act)->within < INFINITY ? CANDIDATES
                                                                     : UINT32_MAX;
        for (unsigned priority = of->level; priority < PRIORITY_COUNT; priority++) {
            uint32_t offers = each->trade->jobs[priority].count;
            size += offers < most ? offers : most;
        }
    }
    return size;
}

/* A search of n shares begins only in every nth tick. */
static void recall_doubters(world *w, job_service *all)
{
    uint64_t share = budget_of(w) / DOUBT_SHARE + 1, spent = 0;
    for (heap_node *due;
         spent < share && (due = heap_least(&all->worker_alarms)) && time_reached(w, due->rank);) {
        worker *woken = OWNER_OF(due, worker, alarm);
        uint64_t size = search_size(woken);
        if (w->ticks % (size / share + 1))
            return;
        spent += size;
        heap_remove(&all->worker_alarms, due);
        woken->timed = false;
        worker_seek(woken);
    }
}

static void begin_tick(world *w, void *state)
{
    job_service *all = state;
    for (heap_node *due; (due = heap_least(&all->job_alarms)) && time_reached(w, due->rank);)
        job_wake(OWNER_OF(due, job, alarm));
    recall_doubters(w, all);
    EACH_IN_RING (job_board, each, &all->boards, in_service)
        board_round(each);
}

static job *ended_after(const job_service *all, const job *last)
{
    return last ? RING_AFTER(&all->ended, last, job, in_world)
                : RING_FIRST(&all->ended, job, in_world);
}

static void forget_told(world *w, job_service *all)
{
    while (all->last_told) {
        job *gone = ended_after(all, NULL);
        all->last_told = gone == all->last_told ? NULL : all->last_told;
        all->last_taken = gone == all->last_taken ? NULL : all->last_taken;
        ring_remove(&gone->in_world);
        job_drop(w, gone);
    }
}

/* Jobs that end in an `on_end` are told of in the next tick, so that this ends. */
static void end_tick(world *w, void *state)
{
    job_service *all = state;
    forget_told(w, all);
    const job *last = ring_first(&all->ended) ? OWNER_OF(all->ended.previous, job, in_world) : NULL;
    for (job *each; all->last_told != last && (each = ended_after(all, all->last_told));) {
        all->last_told = each;
        script_constant function = job_def_of(each)->on_end;
        if (function && !w->script->job_ended(w, function, &each->args))
            report_for_world(w);
    }
}

const wits_job_ending *job_next_ending(world *w)
{
    job_service *all = jobs_of(w);
    for (job *next; all && (next = ended_after(all, all->last_taken));) {
        all->last_taken = next;
        if (next->personal)
            continue;
        all->taken = (wits_job_ending){next->id, next->trade->name->bytes,
                                       (wits_reason)(next->state - JOB_DONE),
                                       next->verdict ? next->verdict->bytes : "",
                                       next->finisher ? next->finisher : next->last[0].worker};
        return &all->taken;
    }
    return NULL;
}

static void agent_gone(world *w, void *state, seat at)
{
    job_service *all = state;
    worker *gone = map_get(&all->workers, seat_agent(at));
    if (!gone || all->half_loaded)
        return;
    if (gone->board)
        worker_withdraw(gone);
    for (job *each; (each = RING_FIRST(&gone->named, job, in_named));)
        job_end(each, JOB_CANCELLED, "its worker has despawned");
    map_remove(&all->workers, gone->agent);
    memory_free(w->mem, gone, sizeof *gone);
}

static uint64_t hash_name(uint64_t hash, const symbol *name)
{
    return name ? hash_bytes(hash, name->bytes, name->length) : hash_word(hash, 0);
}

static uint64_t hash_job(world *w, const job *of, uint64_t hash)
{
    const uint64_t words[] = {of->id,
                              of->state,
                              of->priority,
                              of->crew,
                              agent_id(of->named),
                              agent_id(of->notify),
                              of->finished,
                              of->failures,
                              of->chances,
                              of->fresh,
                              of->owed,
                              agent_id(of->last[0].worker)};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        hash = hash_word(hash, words[i]);
    for (uint32_t i = 0; i < of->args.keys->count; i++)
        hash = value_hash(w, hash, &of->args.values[i]);
    for (uint32_t i = 0; i < of->after.count; i++)
        hash = hash_word(hash, of->after.items[i]);
    hash = hash_name(hash_name(hash, of->board->name), of->trade->name);
    return hash_number(hash, of->timed ? of->alarm.rank : 0);
}

static uint64_t hash_worker(const worker *of, uint64_t hash)
{
    hash = hash_word(hash_word(hash, agent_id(of->agent)), of->keeps ? of->current->id : 0);
    for (const queue_entry *each = of->queue.items; each < array_end(&of->queue); each++)
        hash = hash_number(hash_word(hash_word(hash, each->job->id), each->claim), each->cost);
    return hash_number(hash_word(hash, of->seeks), of->timed ? of->alarm.rank : 0);
}

static uint64_t hash_boards(world *w, void *state, uint64_t hash)
{
    const job_service *all = state;
    EACH_IN_RING (job, each, &all->jobs, in_world)
        hash = hash_job(w, each, hash);
    EACH_IN_RING (job_board, office, &all->boards, in_service)
        EACH_IN_RING (worker, each, &office->workers, in_board)
            hash = hash_worker(each, hash);
    return all->last_id ? hash_word(hash, all->last_id) : hash;
}

static void free_boards(world *w, void *state)
{
    job_service *all = state;
    uint32_t cursor = 0;
    for (worker *each; (each = map_next(&all->workers, &cursor));) {
        if (each->board)
            worker_free_kit(each);
        memory_free(w->mem, each, sizeof *each);
    }
    /* No act is told as a world is freed, so a worker's hold on a suspended job ends here. */
    map every_job = all->by_id;
    all->by_id = (map){0};
    cursor = 0;
    for (job *each; (each = map_next(&every_job, &cursor));) {
        each->holders = 1;
        job_drop(w, each);
    }
    EACH_IN_RING (job_board, office, &all->boards, in_service) {
        EACH_IN_RING (trade, each, &office->trades, in_board) {
            symbol_drop(each->name);
            memory_free(w->mem, each, sizeof *each);
        }
        symbol_drop(office->name);
        ref_drop(w, office->handle);
        memory_free(w->mem, office, sizeof *office);
    }
    map_free(w->mem, &every_job);
    map_free(w->mem, &all->workers);
    array_free(w->mem, &all->job_alarms);
    array_free(w->mem, &all->worker_alarms);
    array_free(w->mem, &all->walk.ahead);
    array_free(w->mem, &all->links);
    array_free(w->mem, &all->costs);
    array_free(w->mem, &all->bids);
    array_free(w->mem, &all->jobs_in_hand);
    array_free(w->mem, &all->listed);
    assignment_free(all->solver);
}

const service_kind jobs_service = {
    SERVICE_JOBS,         sizeof(job_service),      .begin_tick = begin_tick,
    .end_tick = end_tick, .agent_gone = agent_gone, .hash = hash_boards,
    .keep = boards_keep,  .name = "jobs",           .version = 1,
    .free = free_boards};

static void *allocate(world *w, size_t size)
{
    void *made = memory_alloc(w->mem, size);
    if (!made)
        fault_no_memory(&w->fault);
    return made;
}

job_board *board_named(world *w, const symbol *name)
{
    job_service *all = service_start(w, &jobs_service);
    if (!all)
        return NULL;
    EACH_IN_RING (job_board, each, &all->boards, in_service)
        if (each->name == name)
            return each;
    job_board *made = allocate(w, sizeof *made);
    if (made) {
        made->world = w;
        made->name = name ? symbol_hold((symbol *)name) : NULL;
        ring_append(&all->boards, &made->in_service);
    }
    return made;
}

trade *trade_named(job_board *of, symbol *name)
{
    EACH_IN_RING (trade, each, &of->trades, in_board)
        if (each->name == name)
            return each;
    trade *made = allocate(of->world, sizeof *made);
    if (made) {
        made->name = symbol_hold(name);
        ring_append(&of->trades, &made->in_board);
    }
    return made;
}

worker *worker_record(world *w, wits_agent agent)
{
    job_service *all = jobs_of(w);
    worker *found = map_get(&all->workers, agent);
    if (found)
        return found;
    if (array_reserve(w->mem, &all->worker_alarms, all->workers.count + 1) &&
        (found = map_add(w->mem, &all->workers, agent, sizeof *found)))
        found->agent = agent;
    else
        fault_no_memory(&w->fault);
    return found;
}
