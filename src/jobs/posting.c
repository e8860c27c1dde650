/* Posting and changing jobs. Whatever can fail is done before anything is changed. */
#include "jobs/rounds.h"

#include <inttypes.h>

enum { PREFIX = sizeof "job." - 1 };

const key *job_argument(const node *act, const char *name)
{
    for (const key *each = job_kind_def(act)->args->first; each; each = each->next)
        if (strcmp(each->name->bytes + PREFIX, name) == 0)
            return each;
    return NULL;
}

bool job_refuse_argument(const node *act, const char *name, fault *into)
{
    nearest search = {name};
    for (const key *each = job_kind_def(act)->args->first; each; each = each->next)
        nearest_offer(&search, each->name->bytes + PREFIX);
    fault_set(into, WITS_ERROR_ARGUMENT, "job \"%.80s\" has no argument \"%.80s\"",
              act->name->bytes, name);
    return search.best ? fault_suggest(into, &search)
                       : fault_append(into, "; declare it in the kind's args");
}

static bool check_terms(world *w, const job_terms *terms)
{
    fault *into = &w->fault;
    if ((unsigned)terms->priority >= PRIORITY_COUNT)
        return fault_set(into, WITS_ERROR_ARGUMENT, "%d is no priority", (int)terms->priority);
    if (terms->crew < 1 || terms->crew > CREW_LIMIT)
        return fault_set(into, WITS_ERROR_ARGUMENT, "a crew is of 1 to %d workers, not %" PRIu32,
                         CREW_LIMIT, terms->crew);
    if (terms->crew > 1 && terms->named)
        return fault_set(into, WITS_ERROR_ARGUMENT,
                         "a job for one named worker cannot have a crew");
    for (size_t i = 0; i < terms->setting_count; i++) {
        job_setting each = terms->settings[i];
        if (!key_accepts(each.key->name, each.key->type, &each.given, into))
            return false;
    }
    for (size_t i = 0; i < terms->after_count; i++) {
        const job *before = job_recall(w, terms->after[i]);
        if (!before || before->state > JOB_DONE)
            return job_refuse_id(w, terms->after[i]);
    }
    return true;
}

/* Searches from the job through those that wait for it, for one that it is to wait for. */
static bool check_no_cycle(job *of, const job_terms *terms)
{
    world *w = of->board->world;
    ARRAY(job *) ahead = {0};
    map seen = {0};
    bool fits = array_push(w->mem, &ahead, of) && map_put(w->mem, &seen, of->id, of);
    while (fits && ahead.count) {
        const job *at = ahead.items[--ahead.count];
        for (uint32_t i = 0; fits && i < at->followers.count; i++) {
            job *next = job_find(w, at->followers.items[i]);
            if (next && !map_get(&seen, next->id))
                fits = array_push(w->mem, &ahead, next) && map_put(w->mem, &seen, next->id, next);
        }
    }
    wits_job closing = 0;
    for (size_t i = 0; !closing && i < terms->after_count; i++)
        closing = map_get(&seen, terms->after[i]) ? terms->after[i] : 0;
    array_free(w->mem, &ahead);
    map_free(w->mem, &seen);
    if (!fits)
        return fault_no_memory(&w->fault);
    return !closing ||
           fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                     "job %" PRIu64 " cannot come after job %" PRIu64 ": that would be a cycle",
                     of->id, closing);
}

void job_prune_followers(job *of)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < of->followers.count; i++)
        if (job_find(of->board->world, of->followers.items[i]))
            of->followers.items[kept++] = of->followers.items[i];
    of->followers.count = kept;
}

/* Followers that have ended give up their places before the list grows. */
static bool make_room_to_follow(world *w, job *before)
{
    if (before->followers.count < before->followers.capacity)
        return true;
    job_prune_followers(before);
    return array_reserve(w->mem, &before->followers, before->followers.count + 1);
}

static bool make_room(job *of, const job_terms *terms)
{
    world *w = of->board->world;
    bool fits = array_reserve(w->mem, &of->members, terms->crew) &&
                array_reserve(w->mem, &of->after, terms->after_count);
    for (size_t i = 0; fits && i < terms->after_count; i++)
        fits = make_room_to_follow(w, job_recall(w, terms->after[i]));
    return fits ? !terms->named || worker_record(w, terms->named) : fault_no_memory(&w->fault);
}

static void stop_following(const job *of)
{
    for (uint32_t i = 0; i < of->after.count; i++) {
        job *before = job_find(of->board->world, of->after.items[i]);
        for (uint32_t at = before->followers.count; at-- > 0;)
            if (before->followers.items[at] == of->id)
                array_remove(&before->followers, at);
    }
}

static void follow(job *of, const job_terms *terms)
{
    stop_following(of);
    of->after.count = 0;
    for (size_t i = 0; i < terms->after_count; i++) {
        job *before = job_find(of->board->world, terms->after[i]);
        uint32_t count = before ? before->followers.count : 0;
        if (!before || (count && before->followers.items[count - 1] == of->id))
            continue;
        before->followers.items[before->followers.count++] = of->id;
        of->after.items[of->after.count++] = before->id;
    }
}

static void apply(job *of, const job_terms *terms)
{
    world *w = of->board->world;
    for (size_t i = 0; i < terms->setting_count; i++) {
        job_setting each = terms->settings[i];
        key_accepts(each.key->name, each.key->type, &each.given, &w->fault);
        value old = of->args.values[each.key->index];
        of->args.values[each.key->index] = value_hold(w, each.given);
        value_drop(w, &old);
    }
    of->crew = terms->crew;
    of->notify = terms->notify;
    of->named = terms->named;
    ring_remove(&of->in_named);
    if (of->named)
        ring_append(&worker_record(w, of->named)->named, &of->in_named);
    follow(of, terms);
}

static bool take_defaults(world *w, job *made)
{
    for (const key *each = made->args.keys->first; each; each = each->next) {
        value *held = &made->args.values[each->index];
        script_ref table = each->initial_table ? w->script->copy(w, each->initial_table) : 0;
        if (each->initial_table && !table)
            return false;
        *held = table ? (value){WITS_TABLE, {.table = table}} : value_hold(w, each->initial);
    }
    return true;
}

job *job_make(job_board *to, trade *kind, const node *act, script_ref keep)
{
    world *w = to->world;
    const scope *args = job_kind_def(act)->args;
    job *made = memory_alloc(w->mem, sizeof *made + args->count * sizeof(value));
    if (!made) {
        fault_no_memory(&w->fault);
        return NULL;
    }
    *made = (job){{args, (value *)(made + 1)}, UINT64_MAX,  .board = to, .trade = kind, .act = act,
                  .keep = ref_hold(w, keep),   .holders = 1};
    program_hold(act->program);
    if (take_defaults(w, made))
        return made;
    job_drop(w, made);
    return NULL;
}

bool job_number(job *made, wits_job id)
{
    world *w = made->board->world;
    job_service *all = jobs_of(w);
    if (!array_reserve(w->mem, &all->job_alarms, all->by_id.count + 1) ||
        !map_put(w->mem, &all->by_id, id, made))
        return fault_no_memory(&w->fault);
    made->id = id;
    return true;
}

job *job_post(job_board *to, const node *act, script_ref keep, const job_terms *terms)
{
    world *w = to->world;
    job_service *all = jobs_of(w);
    trade *kind = trade_named(to, act->name);
    job *made = kind ? job_make(to, kind, act, keep) : NULL;
    bool ready = made && check_terms(w, terms) && make_room(made, terms) &&
                 job_number(made, all->last_id + 1);
    if (!ready) {
        job_drop(w, made);
        return NULL;
    }
    all->last_id++;
    made->priority = terms->priority;
    to->job_count++;
    ring_append(&all->jobs, &made->in_world);
    apply(made, terms);
    job_reopen(made);
    return made;
}

bool job_change(job *of, const job_terms *terms)
{
    world *w = of->board->world;
    if (of->personal)
        return fault_set(&w->fault, WITS_ERROR_STATE,
                         "job %" PRIu64 " serves a worker's own need, and cannot be changed",
                         of->id);
    if (!check_terms(w, terms) || (terms->after_count && !check_no_cycle(of, terms)) ||
        !make_room(of, terms))
        return false;
    bool same_hands = terms->crew == of->crew &&
                      (!terms->named || job_is_with(of, worker_record(w, terms->named)));
    apply(of, terms);
    bool goes_on = job_is_under_way(of) && same_hands && !of->after.count;
    if (terms->setting_count)
        job_refresh(of);
    if (!goes_on && (of->state != JOB_PAUSED || of->after.count))
        job_reopen(of);
    job_set_priority(of, terms->priority);
    for (uint32_t i = 0; i < of->members.count; i++)
        seat_disturb(of->members.items[i]->at);
    return true;
}
