/* Why nobody is doing a job, or who is. */
#include "core/why.h"
#include "jobs/rounds.h"

#include <inttypes.h>

/* The workers who get a line of their own, and the jobs waited for that are named. */
enum { WORKERS_SHOWN = 10, JOBS_SHOWN = 5 };

static void add_members(text *out, const job *of)
{
    for (uint32_t i = 0; i < of->members.count && i < WORKERS_SHOWN; i++)
        text_format(out, "%sagent %" PRIu32, i ? ", " : "", agent_id(of->members.items[i]->agent));
    if (of->members.count > WORKERS_SHOWN)
        text_format(out, " and %" PRIu32 " more", of->members.count - WORKERS_SHOWN);
}

static void add_blockers(text *out, const job *of)
{
    for (uint32_t i = 0; i < of->after.count && i < JOBS_SHOWN; i++) {
        text_add(out, i ? ", " : "waits for ");
        job_describe(out, job_find(of->board->world, of->after.items[i]));
    }
    if (of->after.count > JOBS_SHOWN)
        text_format(out, " and %" PRIu32 " more", of->after.count - JOBS_SHOWN);
}

static void add_state(text *out, const job *of)
{
    const world *w = of->board->world;
    switch (of->state) {
    case JOB_BLOCKED:
        add_blockers(out, of);
        break;
    case JOB_PAUSED:
        text_add(out, "is paused for another ");
        explain_time_left(out, w, of->alarm.rank);
        break;
    case JOB_CLEARING:
    case JOB_INCOMING:
        text_add(out, "is about to be offered");
        break;
    case JOB_OPEN:
        if (of->crew > 1)
            text_format(out, "waits for a crew of %" PRIu32, of->crew);
        else if (of->named)
            text_format(out, "waits for agent %" PRIu32, agent_id(of->named));
        else
            text_add(out, "waits for a worker");
        break;
    case JOB_GATHERING:
        text_format(out, "waits for a crew of %" PRIu32 ", and has ", of->crew);
        add_members(out, of);
        break;
    case JOB_QUEUED:
    case JOB_PROMISED:
    case JOB_RUNNING:
        text_add(out, of->state == JOB_RUNNING ? "is being done by " : "is in the queue of ");
        add_members(out, of);
        break;
    default:
        text_format(out, "has ended (%s)%s%s", job_state_word(of->state), of->verdict ? ": " : "",
                    of->verdict ? of->verdict->bytes : "");
    }
}

static void add_formula(text *out, worker *who, job *what, const formula *of)
{
    frame f = frame_of(who->at.block);
    job_arguments **shown = &seat_extras(who->at)->job, *before = *shown;
    *shown = &what->args;
    explain_formula_now(out, &f, of, who->at.lane);
    *shown = before;
}

static void add_errand(text *out, const worker *who, const job *what)
{
    const job *first = who->keeps         ? who->current
                       : who->queue.count ? who->queue.items[0].job
                                          : NULL;
    if (!who->available) {
        text_add(out, "cannot be interrupted");
    } else if (first == what) {
        text_add(out, "will do it next");
    } else if (first) {
        text_add(out, "is busy with ");
        job_describe(out, first);
        text_format(out, " (%s)", priority_word(job_priority(first)));
    } else {
        text_add(out, "is free");
    }
}

bool pair_was_refused(const worker *who, const job *what)
{
    return what->state == JOB_OPEN && what->crew == 1 && !what->dirty && !who->seeks &&
           who->level <= job_priority(what);
}

static void add_untold(text *out, const worker *who, const job *what, const job_def *def)
{
    if (!pair_was_refused(who, what))
        return;
    text_format(out, ", but was refused by the function for %s",
                !def->can.function    ? "cost"
                : !def->cost.function ? "can"
                                      : "can or for cost");
}

void job_why_worker(text *out, worker *who, job *what)
{
    double cost;
    pair_verdict verdict = pair_judge(who, what, &cost);
    const skill *known = worker_skill(who, what->trade);
    if (!known) {
        text_add(out, "does not do this kind of job");
        return;
    }
    const job_def *def = known->act->def;
    if (verdict == PAIR_NOT_ALLOWED) {
        if (def->category)
            text_format(out, "is not allowed %s", def->category->bytes);
        else
            text_add(out, "does this kind only for its own needs; list it in the worker's jobs");
    } else if (verdict == PAIR_TOO_FAR) {
        text_format(out, "is not within %s of it", number_text(def->within, 4).bytes);
    } else if (verdict == PAIR_NO_WAY) {
        text_add(out, "has no way there");
    } else if (verdict == PAIR_CANNOT || verdict == PAIR_NO_COST) {
        text_add(out, "cannot: ");
        add_formula(out, who, what, verdict == PAIR_CANNOT ? &def->can : &def->cost);
        text_add(out, verdict == PAIR_CANNOT ? " is false" : " gives no finite cost");
    } else {
        add_errand(out, who, what);
        if (verdict == PAIR_FITS)
            text_format(out, "; its cost is %s", number_text(cost, 4).bytes);
        else
            add_untold(out, who, what, def);
    }
}

static void add_worker(text *out, worker *who, job *what)
{
    if (who->actless) /* a script asks in the middle of a load */
        return;
    text_format(out, "\n  agent %" PRIu32 " ", agent_id(who->agent));
    job_why_worker(out, who, what);
}

/* Those who have the job, then those who do its kind, then the rest. */
static unsigned interest(const worker *who, const job *what)
{
    return job_is_with(what, who) ? 2 : worker_skill(who, what->trade) != NULL;
}

static void add_workers(text *out, job *of)
{
    const job_board *office = of->board;
    if (of->named) {
        worker *named = worker_record(office->world, of->named);
        if (named->board == office)
            add_worker(out, named, of);
        else
            text_format(out, "\n  agent %" PRIu32 " is not working for this board",
                        agent_id(of->named));
        return;
    }
    uint32_t shown = 0;
    for (unsigned wanted = 3; wanted-- > 0;)
        EACH_IN_RING (worker, each, &office->workers, in_board)
            if (shown < WORKERS_SHOWN && interest(each, of) == wanted) {
                add_worker(out, each, of);
                shown++;
            }
    if (!shown && office->name)
        text_format(out, "\n  board \"%.80s\" has no workers", office->name->bytes);
    else if (!shown)
        text_add(out, "\n  the board has no workers");
    if (shown < office->worker_count)
        text_format(out, "\n  and %" PRIu32 " more workers", office->worker_count - shown);
}

static void add_failures(text *out, const job *of)
{
    for (uint32_t i = 0; i < of->failures && i < FAILURES_KEPT; i++) {
        const job_failure *each = &of->last[i];
        text_format(out, "\n  failure %" PRIu32 ", %s s ago", of->failures - i,
                    number_text(of->board->world->now - each->time, 3).bytes);
        if (each->worker)
            text_format(out, ", by agent %" PRIu32, agent_id(each->worker));
        if (each->why)
            text_format(out, ": %.300s", each->why->bytes);
    }
}

void job_why(job *of, text *out)
{
    text_clear(out);
    job_describe(out, of);
    text_format(out, " (%s", priority_word(job_priority(of)));
    if (job_priority(of) != of->priority)
        text_format(out, ", down from %s", priority_word(of->priority));
    if (job_failures(of))
        text_format(out, "; %s times the cost", number_text(job_failures(of) + 1.0, 10).bytes);
    text_add(out, ") ");
    add_state(out, of);
    if (of->state > JOB_BLOCKED && of->state < JOB_RUNNING)
        add_workers(out, of);
    add_failures(out, of);
}
