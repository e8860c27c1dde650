/* A worker joins a board with its skills, keeps those up to date, and leaves. */
#include "jobs/rounds.h"
#include "space/body.h"

static bool lists(const value_list *categories, const symbol *category)
{
    for (uint32_t i = 0; categories && i < categories->count; i++)
        if (categories->items[i].as.string == category)
            return true;
    return false;
}

static skill *make_skills(job_board *office, const enrolment *terms)
{
    world *w = office->world;
    for (uint32_t i = 0; i < terms->kind_count; i++)
        if (!trade_named(office, terms->kinds[i]->name))
            return NULL;
    skill *made = memory_alloc(w->mem, (terms->kind_count + 1) * sizeof *made);
    if (!made)
        fault_no_memory(&w->fault);
    for (uint32_t i = 0; made && i < terms->kind_count; i++) {
        const node *act = terms->kinds[i];
        const symbol *category = job_kind_def(act)->category;
        bool allowed = !terms->allow || !category || lists(terms->allow, category);
        made[i] = (skill){.trade = trade_named(office, act->name),
                          .act = act,
                          .allowed = allowed && i < terms->personal_from,
                          .preferred = lists(terms->prefer, category),
                          .able = true};
    }
    return made;
}

static void join_trades(worker *me)
{
    for (skill *each = me->skills; each < me->skills + me->skill_count; each++) {
        each->worker = me;
        each->trade->survey_at = 0;
        if (each->allowed)
            ring_append(&each->trade->skills, &each->in_trade);
    }
}

static void leave_trades(worker *me)
{
    for (skill *each = me->skills; each < me->skills + me->skill_count; each++) {
        spot_remove(&each->spot);
        ring_remove(&each->in_trade);
        each->trade->survey_at = 0;
    }
}

static void free_skills(memory *mem, skill *gone, uint32_t count)
{
    memory_free(mem, gone, ((size_t)count + 1) * sizeof *gone);
}

void worker_free_kit(worker *of)
{
    array_free(of->board->world->mem, &of->queue);
    free_skills(of->board->world->mem, of->skills, of->skill_count);
    program_drop(of->loaded_by);
    of->loaded_by = NULL;
    of->kinds = NULL;
}

worker *worker_enrol(seat at, const enrolment *terms)
{
    world *w = at.block->world;
    job_board *office = board_named(w, terms->board);
    worker *me = office ? worker_record(w, seat_agent(at)) : NULL;
    if (!me)
        return NULL;
    if (me->board) {
        fault_set(&w->fault, WITS_ERROR_STATE, "an agent can run only one worker act at a time");
        return NULL;
    }
    if (!(seat_make_extras(at) || fault_no_memory(&w->fault)) ||
        !(me->skills = make_skills(office, terms)))
        return NULL;
    me->skill_count = terms->kind_count;
    me->kinds = terms->kinds;
    me->seen = 0;
    me->board = office;
    me->at = at;
    me->pos = body_keys_of(at.block->brain).pos;
    me->available = false;
    me->doubt = 0;
    join_trades(me);
    ring_append(&office->workers, &me->in_board);
    office->worker_count++;
    office->at_level[me->level = PRIORITY_COUNT]++;
    worker_attend(me, true);
    return me;
}

worker *worker_of(seat at)
{
    const job_service *all = jobs_of(at.block->world);
    worker *found = all ? map_get(&all->workers, seat_agent(at)) : NULL;
    return found && found->board ? found : NULL;
}

/* Each step reads only what the step before it fetched, in an earlier turn. */
void worker_prefetch_next(seat at)
{
    const map *all = &jobs_of(at.block->world)->workers;
    const wits_agent *next = &at.block->handles[at.lane];
    uint32_t left = LANE_COUNT - 1 - at.lane;
    if (left >= 6)
        PREFETCH(&all->entries[map_home(all, next[6])]);
    const char *fourth = left >= 4 ? map_get(all, next[4]) : NULL;
    for (size_t offset = 0; fourth && offset < offsetof(worker, alarm); offset += CACHE_LINE)
        PREFETCH(fourth + offset);
    const worker *second = left >= 2 ? map_get(all, next[2]) : NULL;
    if (second) {
        PREFETCH(second->current);
        PREFETCH(second->queue.items);
    }
    const worker *first = left >= 1 ? map_get(all, next[1]) : NULL;
    if (first && first->current)
        PREFETCH(first->current->args.values);
    if (first && first->queue.count)
        PREFETCH(first->queue.items[0].job);
}

bool worker_is_intact(worker *me)
{
    bool was = me->intact;
    me->intact = true;
    return was;
}

static job *personal_job(const worker *of)
{
    EACH_IN_RING (job, each, &of->named, in_named)
        if (each->personal)
            return each;
    return NULL;
}

void worker_withdraw(worker *me)
{
    job_board *office = me->board;
    world *w = office->world;
    if (me->keeps)
        job_reopen(me->current);
    worker_let_go(me);
    worker_show(me, NULL);
    while (me->queue.count)
        job_reopen(me->queue.items[me->queue.count - 1].job);
    for (job *each; (each = personal_job(me));)
        job_cancel(each);
    leave_trades(me);
    if (me->timed)
        heap_remove(&jobs_of(w)->worker_alarms, &me->alarm);
    office->located = office->located == me ? NULL : office->located;
    office->worker_count--;
    office->at_level[me->level]--;
    ring_remove(&me->in_board);
    ring_remove(&me->in_seekers);
    ring_remove(&me->in_stale);
    worker_free_kit(me);
    me->timed = me->actless = false;
    me->seeks = 0;
    me->board = NULL;
}

static bool are_alike(const skill *a, const skill *b, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (a[i].trade != b[i].trade || a[i].allowed != b[i].allowed)
            return false;
    return true;
}

static bool may_keep(const worker *me, const job *of)
{
    const skill *known = worker_skill(me, of->trade);
    return known && (known->allowed || of->named);
}

/* Taking one job from it may reorder its queue, or take others. */
static void shed_jobs(worker *me)
{
    if (me->keeps && !may_keep(me, me->current))
        job_reopen(me->current);
    if (me->current && !worker_skill(me, me->current->trade))
        worker_let_go(me);
    for (uint32_t i = 0; i < me->queue.count;) {
        job *each = me->queue.items[i++].job;
        if (!may_keep(me, each)) {
            job_reopen(each);
            i = 0;
        }
    }
}

bool worker_rejoin(seat at, const enrolment *terms, worker **found)
{
    worker *me = worker_of(at);
    *found = NULL;
    if (!me || !me->actless || me->board->name != terms->board)
        return true;
    memory *mem = me->board->world->mem;
    skill *now = make_skills(me->board, terms);
    if (!now)
        return false;
    if (me->skill_count == terms->kind_count && are_alike(me->skills, now, me->skill_count)) {
        for (uint32_t i = 0; i < me->skill_count; i++) {
            me->skills[i].act = now[i].act;
            me->skills[i].preferred = now[i].preferred;
        }
        free_skills(mem, now, terms->kind_count);
    } else {
        leave_trades(me);
        free_skills(mem, me->skills, me->skill_count);
        me->skills = now;
        me->skill_count = terms->kind_count;
        join_trades(me);
        queue_settle(me);
    }
    me->actless = false;
    me->kinds = terms->kinds;
    me->seen = 0;
    me->loaded_by = terms->kind_count ? program_hold(terms->kinds[0]->program) : NULL;
    shed_jobs(me);
    *found = me;
    return true;
}

/* Of the keys that a kind's `can` reads, which it watches; `hash` itself if that gives no notice.
 */
static uint64_t fingerprint_can(const worker *me, const node *kind, uint64_t hash)
{
    const formula *can = &job_kind_def(kind)->can;
    if (!formula_gives_notice(can))
        return hash;
    frame f = frame_of(me->at.block);
    job_arguments **shown = &seat_extras(me->at)->job, *before = *shown;
    expression_watch(can->expression, &f, lane_bit(me->at.lane));
    *shown = NULL;
    hash = expression_fingerprint(can->expression, &f, me->at.lane, hash);
    *shown = before;
    return hash;
}

/* Whether the keys that its `can` reads have changed. */
static bool study(skill *of)
{
    const formula *can = &job_kind_def(of->act)->can;
    if (!formula_gives_notice(can))
        return false;
    seat at = of->worker->at;
    frame f = frame_of(at.block);
    uint64_t seen = fingerprint_can(of->worker, of->act, 1);
    if (seen == of->seen)
        return false;
    of->seen = seen;
    value found;
    bool was_able = of->able;
    of->able = can->expression->reads_job ||
               !expression_value(can->expression, &f, at.lane, &found) || value_truth(&found);
    return can->expression->reads_job || of->able != was_able;
}

void worker_attend(worker *me, bool available)
{
    bool changed = false;
    uint64_t seen = 1;
    for (uint32_t i = 0; i < me->skill_count; i++)
        seen = fingerprint_can(me, me->kinds[i], seen);
    for (uint32_t i = 0; seen != me->seen && i < me->skill_count; i++)
        changed |= study(&me->skills[i]);
    me->seen = seen;
    if (changed)
        worker_seek(me);
    if (!changed && available == me->available)
        return;
    me->available = available;
    queue_settle(me);
}

job *worker_post(worker *me, const node *kind, wits_priority priority)
{
    job_terms terms = {.priority = priority, .crew = 1, .named = me->agent};
    job *made = job_post(me->board, kind, 0, &terms);
    if (!made)
        return NULL;
    made->personal = true;
    if (queue_add(me, made, 0, CLAIM_OWN)) {
        ring_remove(&made->in_line);
        job_set_state(made, JOB_PROMISED);
        queue_settle(me);
    }
    return made;
}
