/* A job's states, and its end. */
#include "jobs/rounds.h"
#include "space/body.h"

#include <inttypes.h>

const char *priority_word(wits_priority priority)
{
    static const char *const words[] = {"eventually", "low", "normal", "high", "urgent"};
    return words[priority];
}

const char *job_state_word(job_state state)
{
    static const char *const words[] = {"blocked", "waiting", "paused", "waiting",
                                        "waiting", "queued",  "queued", "queued",
                                        "running", "done",    "failed", "cancelled"};
    return words[state];
}

job *job_recall(const world *w, wits_job id)
{
    return id && jobs_of(w) ? map_get(&jobs_of(w)->by_id, id) : NULL;
}

job *job_find(const world *w, wits_job id)
{
    job *found = job_recall(w, id);
    return found && !job_has_ended(found) ? found : NULL;
}

bool job_refuse_id(world *w, wits_job id)
{
    bool posted = jobs_of(w) && id - 1 < jobs_of(w)->last_id;
    return fault_set(&w->fault, WITS_ERROR_HANDLE, "job %" PRIu64 " %s", id,
                     posted ? "has ended, so its id is stale" : "was never posted in this world");
}

job *job_hold(job *held)
{
    held->holders++;
    return held;
}

void job_drop(world *w, job *held)
{
    if (!held || --held->holders)
        return;
    map_remove(&jobs_of(w)->by_id, held->id);
    spot_remove(&held->spot);
    ring_remove(&held->in_stale);
    uint32_t count = held->args.keys->count;
    for (uint32_t i = 0; i < count; i++)
        value_drop(w, &held->args.values[i]);
    for (size_t i = 0; i < FAILURES_KEPT; i++)
        symbol_drop(held->last[i].why);
    symbol_drop(held->verdict);
    array_free(w->mem, &held->after);
    array_free(w->mem, &held->followers);
    array_free(w->mem, &held->members);
    ref_drop(w, held->handle);
    ref_drop(w, held->keep);
    program_drop(held->act->program);
    memory_free(w->mem, held, sizeof *held + count * sizeof(value));
}

wits_job job_id(const job *of)
{
    return of->id;
}

wits_priority job_priority(const job *of)
{
    uint32_t failures = job_failures(of);
    double steps = failures ? floor(failures / job_def_of(of)->demote) : 0;
    return steps < of->priority ? of->priority - (unsigned)steps : WITS_PRIORITY_EVENTUALLY;
}

bool job_is_with(const job *of, const worker *me)
{
    for (uint32_t i = 0; i < of->members.count; i++)
        if (of->members.items[i] == me)
            return true;
    return false;
}

bool job_is_under_way(const job *of)
{
    const worker *with = of->state == JOB_PROMISED ? of->members.items[0] : NULL;
    for (uint32_t i = 0; with && i < with->queue.count; i++)
        if (with->queue.items[i].job == of)
            return with->queue.items[i].claim == CLAIM_SUSPENDED;
    return of->state == JOB_RUNNING;
}

uint32_t job_crew(const job *of)
{
    return of->crew;
}

uint32_t job_crew_missing(const job *of)
{
    return of->crew - of->taken;
}

bool job_may_start(const job *of)
{
    return of->crew == 1 || (!job_crew_missing(of) && of->taken_in < of->board->world->ticks);
}

void job_describe(text *out, const job *of)
{
    text_format(out, "%s #%" PRIu64, of->trade->name->bytes, of->id);
}

bool job_place(const job *of, wits_vec *out)
{
    const key *place = scope_find(of->args.keys, job_def_of(of)->place);
    return place && body_place_of(of->board->world, &of->args.values[place->index], out);
}

void job_set_state(job *of, job_state state)
{
    of->state = state;
    if (of->spot.set || job_is_on_offer(of))
        ring_append(&of->board->stale_jobs, &of->in_stale);
}

void job_clear_alarm(job *of)
{
    if (of->timed)
        heap_remove(&jobs_of(of->board->world)->job_alarms, &of->alarm);
    of->timed = false;
}

void job_set_alarm(job *of, double time)
{
    world *w = of->board->world;
    job_clear_alarm(of);
    of->alarm = (heap_node){time, of->id};
    of->timed = heap_push(w->mem, &jobs_of(w)->job_alarms, &of->alarm);
}

void job_withhold(job *of)
{
    job_clear_alarm(of);
    ring_remove(&of->in_line);
    of->dirty = false;
    of->taken = of->finished = 0;
    if (of->state == JOB_GATHERING)
        of->board->crews_dirty = ~0U;
    while (of->members.count)
        queue_drop(of->members.items[--of->members.count], of);
}

void job_reopen(job *of)
{
    job_withhold(of);
    job_set_state(of, of->after.count ? JOB_BLOCKED : of->hands ? JOB_CLEARING : JOB_INCOMING);
    if (of->state == JOB_INCOMING)
        ring_append(&of->board->incoming[job_priority(of)], &of->in_line);
}

void job_offer(job *of)
{
    job_board *office = of->board;
    wits_priority priority = job_priority(of);
    of->dirty = true;
    ring_append(of->crew > 1 ? &office->crews[priority] : &office->dirty[priority], &of->in_line);
}

void job_set_priority(job *of, wits_priority priority)
{
    if (job_has_ended(of) || of->priority == priority)
        return;
    of->priority = priority;
    if (of->state != JOB_RUNNING && of->state != JOB_PROMISED && of->state != JOB_PAUSED)
        job_reopen(of);
    for (uint32_t i = 0; i < of->members.count; i++) {
        seat_wake(of->members.items[i]->at);
        queue_settle(of->members.items[i]);
    }
}

static void notify(const job *of)
{
    static const char *const events[] = {"job_done", "job_failed", "job_cancelled"};
    world *w = of->board->world;
    seat to = seat_of(w, of->notify);
    if (!to.block || w->closing || w->closed)
        return;
    symbol *name = runtime_symbol(w->shared, events[of->state - JOB_DONE]);
    if (!name || !post_send(to, name, (value){WITS_INTEGER, {.integer = (int64_t)of->id}}))
        w->reports.lost = true;
    symbol_drop(name);
}

static void end_alone(job *of, job_state how, const char *why)
{
    world *w = of->board->world;
    job_withhold(of);
    job_set_state(of, how);
    of->verdict = why ? runtime_symbol(w->shared, why) : NULL;
    w->reports.lost |= why && !of->verdict;
    if (of->ending)
        *of->ending = how;
    worker *owner = of->personal ? map_get(&jobs_of(w)->workers, of->named) : NULL;
    if (owner)
        owner->intact = false;
    of->board->job_count--;
    ring_remove(&of->in_troubled);
    ring_remove(&of->in_named);
    ring_append(&jobs_of(w)->ended, &of->in_world);
    notify(of);
}

/* Whether the job was waiting for the other. */
static bool stop_waiting(job *follower, wits_job id)
{
    for (uint32_t i = 0; i < follower->after.count; i++)
        if (follower->after.items[i] == id) {
            array_remove(&follower->after, i);
            return true;
        }
    return false;
}

static void tell_followers(const job *of)
{
    char why[160];
    text out = text_in(why, sizeof why);
    if (of->followers.count) {
        text_add(&out, "it waited for ");
        job_describe(&out, of);
        text_add(&out, of->state == JOB_FAILED ? ", which failed" : ", which was cancelled");
    }
    for (uint32_t i = 0; i < of->followers.count; i++) {
        job *each = job_find(of->board->world, of->followers.items[i]);
        if (!each || !stop_waiting(each, of->id))
            continue;
        if (of->state != JOB_DONE)
            end_alone(each, JOB_CANCELLED, why);
        else if (!each->after.count)
            job_reopen(each);
    }
}

/* The jobs that it takes with it join the list of the ended, which thus serves as a queue. */
void job_end(job *of, job_state how, const char *why)
{
    if (job_has_ended(of))
        return;
    const ring *ended = &jobs_of(of->board->world)->ended;
    end_alone(of, how, why);
    for (const job *each = of; each; each = RING_AFTER(ended, each, job, in_world))
        tell_followers(each);
}

void job_cancel(job *gone)
{
    job_end(gone, JOB_CANCELLED, NULL);
}
