/* A worker's current job: taking it, keeping it, and the ways to let go of it. */
#include "jobs/rounds.h"

void worker_show(worker *me, job *shown)
{
    seat_extras(me->at)->job = shown ? &shown->args : NULL;
}

void worker_let_go(worker *me)
{
    job *had = me->current;
    if (!had)
        return;
    me->current = NULL;
    worker_show(me, NULL);
    if (!--had->hands && had->state == JOB_CLEARING)
        job_reopen(had);
    job_drop(me->board->world, had);
}

job *worker_current(const worker *me)
{
    return me->current;
}

const node *worker_act_for(const worker *me, const job *of)
{
    const skill *known = worker_skill(me, of->trade);
    return known && me->kinds ? me->kinds[known - me->skills] : NULL;
}

bool worker_take(worker *me, job *head)
{
    bool fits = job_is_wanted(head, me) && pair_can(me, head);
    if (worker_head(me) != head)
        return false;
    if (!fits) {
        job_reopen(head);
        return false;
    }
    array_remove(&me->queue, 0);
    ring_remove(&head->in_line);
    head->dirty = false;
    head->taken++;
    head->taken_in = head->board->world->ticks;
    head->hands++;
    job_set_state(head, JOB_RUNNING);
    me->current = job_hold(head);
    me->keeps = true;
    me->doubt = 0;
    worker_show(me, head);
    queue_settle(me);
    for (uint32_t i = 0; i < head->members.count; i++)
        seat_wake(head->members.items[i]->at);
    return true;
}

bool worker_keeps(worker *me)
{
    if (!me->keeps)
        return false;
    const formula *wanted = &job_kind_def(worker_act_for(me, me->current))->wanted;
    frame f = frame_of(me->at.block);
    if (wanted->expression)
        expression_watch(wanted->expression, &f, lane_bit(me->at.lane));
    else if (wanted->act)
        seat_wake(me->at);
    return !wanted->act || (job_is_wanted(me->current, me) && me->keeps);
}

/* It goes back to the job that it was called away from, if nothing better waits. */
static void carry_on(worker *me)
{
    queue_entry *first = me->queue.items;
    worker_let_go(me);
    if (!me->queue.count || first->claim != CLAIM_RETURNED)
        return;
    first->claim = CLAIM_NEXT;
    ring_remove(&first->job->in_line);
    first->job->dirty = false;
    job_set_state(first->job, JOB_PROMISED);
    queue_settle(me);
}

static void leave_crew(worker *me, job *of)
{
    uint32_t at = 0;
    while (of->members.items[at] != me)
        at++;
    array_remove(&of->members, at);
    me->keeps = false;
}

void worker_finish(worker *me)
{
    job *done = me->current;
    if (me->keeps && ++done->finished == done->crew) {
        done->finisher = me->agent;
        job_end(done, JOB_DONE, NULL);
    } else if (me->keeps) {
        leave_crew(me, done);
        queue_settle(me);
    }
    carry_on(me);
}

static symbol *words_for(world *w, value why)
{
    if (why.type == WITS_STRING)
        return symbol_hold(why.as.string);
    char words[120];
    text out = text_in(words, sizeof words);
    value_describe(&out, &why);
    return why.type == WITS_NIL ? NULL : runtime_symbol(w->shared, words);
}

void worker_fail(worker *me, value why)
{
    if (me->keeps)
        job_fail(me->current, me->agent, words_for(me->board->world, why));
    carry_on(me);
}

void worker_give_back(worker *me, bool suspended)
{
    job *back = me->current;
    if (!me->keeps) {
        carry_on(me);
        return;
    }
    claim how = suspended ? CLAIM_SUSPENDED : back->named ? CLAIM_OWN : CLAIM_RETURNED;
    leave_crew(me, back);
    if (back->crew > 1 || !queue_add(me, back, -INFINITY, how)) {
        job_reopen(back);
    } else {
        back->taken = 0;
        job_set_state(back, how == CLAIM_RETURNED ? JOB_QUEUED : JOB_PROMISED);
        if (how == CLAIM_RETURNED)
            job_offer(back);
    }
    queue_settle(me);
    worker_let_go(me);
}
