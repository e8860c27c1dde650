/* Failures, the pauses after them, and fresh chances. */
#include "base/maths.h"
#include "jobs/rounds.h"
#include "space/maps.h"

/* However often the map changes, the jobs hear of it only this often. */
#define REVIEW_SECONDS 0.25

static double pause_after(const job *of, uint32_t failures)
{
    const job_def *def = job_def_of(of);
    double pause = def->pause > 0 ? def->pause * maths_pow(def->growth, failures - 1.0) : 0;
    return number_least(pause, def->longest);
}

static void give_up(job *of)
{
    char why[240];
    text out = text_in(why, sizeof why);
    text_format(&out, "it failed %u time%s", (unsigned)of->failures, of->failures > 1 ? "s" : "");
    if (of->last[0].why)
        text_format(&out, ": %.200s", of->last[0].why->bytes);
    job_end(of, JOB_FAILED, why);
}

void job_fail(job *of, wits_agent by, symbol *why)
{
    world *w = of->board->world;
    symbol_drop(of->last[FAILURES_KEPT - 1].why);
    memmove(of->last + 1, of->last, sizeof of->last - sizeof *of->last);
    of->last[0] = (job_failure){w->now, by, why};
    of->failures += of->failures < UINT32_MAX;
    of->fresh = of->owed = of->unreachable = false;
    if (of->failures >= job_def_of(of)->tries) {
        give_up(of);
        return;
    }
    job_withhold(of);
    job_set_state(of, JOB_PAUSED);
    job_set_alarm(of, w->now + pause_after(of, of->failures));
    if (job_def_of(of)->cares.count)
        ring_append(&of->board->troubled, &of->in_troubled);
}

void job_fail_unreachable(job *of)
{
    job_fail(of, 0, runtime_symbol(of->board->world->shared, "no worker can reach it"));
    of->unreachable = true;
}

void job_refresh(job *of)
{
    if (!job_failures(of))
        return;
    of->fresh = true;
    of->owed = of->unreachable = false;
    ring_remove(&of->in_troubled);
    if (!job_is_under_way(of))
        job_reopen(of);
    for (uint32_t i = 0; i < of->members.count; i++)
        queue_settle(of->members.items[i]);
}

void job_wake(job *of)
{
    if (of->state == JOB_GATHERING)
        job_fail(of, 0, runtime_symbol(of->board->world->shared, "its crew did not gather"));
    else if (of->owed && job_failures(of))
        job_refresh(of);
    else
        job_reopen(of);
}

static bool cares_about(const job *of, const char *name)
{
    value_list cares = job_def_of(of)->cares;
    for (uint32_t i = 0; i < cares.count; i++)
        if (strcmp(cares.items[i].as.string->bytes, name) == 0)
            return true;
    return false;
}

void board_signal(job_board *to, const char *name)
{
    const ring *lists[] = {&to->reviewing, &to->troubled};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        EACH_IN_RING (job, each, lists[i], in_troubled)
            if (cares_about(each, name))
                job_refresh(each);
}

/* A job that the regions still rule out stays as it is. One that a worker failed at may fail again
 * whatever is dug, so its chances come at growing intervals too. */
static void review(job *of)
{
    ring_append(&of->board->troubled, &of->in_troubled);
    if (of->owed || of->state >= JOB_GATHERING || !cares_about(of, "map") ||
        !job_may_be_reached(of))
        return;
    double due = of->last[0].time + (of->chances ? pause_after(of, of->chances) : 0);
    of->chances += !of->unreachable;
    if (of->unreachable || of->state != JOB_PAUSED || time_reached(of->board->world, due)) {
        job_refresh(of);
        return;
    }
    of->owed = true;
    job_set_alarm(of, number_least(due, of->alarm.rank));
}

void board_review(job_board *of, uint64_t most)
{
    const world *w = of->world;
    uint64_t changes = world_map_changes(w);
    if (!ring_first(&of->troubled) && !ring_first(&of->reviewing))
        of->map_changes = changes;
    if (of->map_changes != changes && !ring_first(&of->reviewing) &&
        time_reached(w, of->review_at)) {
        of->map_changes = changes;
        of->review_at = w->now + REVIEW_SECONDS;
        EACH_IN_RING (trade, each, &of->trades, in_board)
            each->survey_at = 0;
        EACH_IN_RING (job, each, &of->troubled, in_troubled)
            ring_append(&of->reviewing, &each->in_troubled);
    }
    for (job *each; most-- > 0 && (each = RING_FIRST(&of->reviewing, job, in_troubled));)
        review(each);
}
