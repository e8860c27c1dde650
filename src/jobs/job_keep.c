/* Jobs in a save. A job's kind is found again by name, and its arguments by theirs. */
#include "base/hash.h"
#include "jobs/jobs.h"
#include "jobs/keeping.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LEAST_JOB_BYTES = 24, LEAST_ARGUMENT_BYTES = 2 };

/* ---- Its kind ---- */

static const job *job_before(const archive *a, wits_job id, const trade *in)
{
    const job *found = a->seamless && !a->reloading ? job_recall(a->before, id) : NULL;
    return found && found->trade->name == in->name ? found : NULL;
}

/* Of the kinds with this name in the brains that have been loaded, the first that is as it was
 * saved, or else the first. Failing those, it asks the scripts. The caller holds `*keep`. */
static const node *find_kind(world *w, const symbol *name, uint64_t print, script_ref *keep,
                             bool *gone)
{
    const node *found = NULL;
    for (uint32_t i = 0; i < w->populations.count; i++) {
        const population *each = w->populations.items[i];
        for (const node *n = each->brain->program->last; n; n = n->previous)
            if (n->kind == &job_kind && n->name == name &&
                (!found || (job_kind_print(found) != print && job_kind_print(n) == print))) {
                found = n;
                *keep = each->keep;
            }
    }
    ref_hold(w, *keep);
    return found ? found : w->script->job_kind(w, name, keep, gone);
}

static job *make_job(keeper *k, wits_job id, placed_trade in, uint64_t print)
{
    world *w = k->a->world;
    uint64_t kind = hash_word(print, in.trade->number) | 1;
    const job *like = job_before(k->a, id, in.trade);
    like = like ? like : map_get(&k->kinds, kind);
    bool gone = like && like->kind_now == KIND_GONE;
    script_ref keep = like ? ref_hold(w, like->keep) : 0;
    const node *act = like ? like->act : find_kind(w, in.trade->name, print, &keep, &gone);
    job *made = act ? job_make(in.board, in.trade, act, keep) : NULL;
    ref_drop(w, keep);
    if (!made || !job_number(made, id)) {
        archive_take_fault(k->a);
        job_drop(w, made);
        return NULL;
    }
    made->kind_now = gone ? KIND_GONE : job_kind_print(act) == print ? KIND_AS_SAVED : KIND_EDITED;
    if (!like && !map_put(w->mem, &k->kinds, kind, made))
        archive_no_memory(k->a);
    return made;
}

/* ---- Its fields ---- */

static void load_argument(archive *a, job *of)
{
    symbol *name = NULL;
    value saved = value_nil();
    archive_name(a, &name);
    archive_value(a, &saved);
    const key *declared = of->args.keys->first; /* scope_find would go on to the brain's keys */
    while (declared && declared->name != name)
        declared = declared->next;
    fault why;
    if (declared && key_accepts(name, declared->type, &saved, &why)) {
        value_drop(a->world, &of->args.values[declared->index]);
        of->args.values[declared->index] = value_hold(a->world, saved);
    } else if (!a->failed && of->kind_now != KIND_GONE) {
        char path[256];
        text out = text_in(path, sizeof path);
        job_describe(&out, of);
        text_format(&out, "/%.80s", name->bytes);
        archive_lose(a, 0, path, declared ? why.message : "the kind no longer has this argument",
                     &saved);
    }
    value_drop(a->world, &saved);
    symbol_drop(name);
}

static void keep_arguments(archive *a, job *of)
{
    uint32_t count = archive_length(a, of->args.keys->count, LEAST_ARGUMENT_BYTES);
    for (uint32_t i = 0; a->loading && i < count && !a->failed; i++)
        load_argument(a, of);
    for (const key *each = of->args.keys->first; each && !a->loading; each = each->next) {
        archive_name(a, &(symbol *){each->name});
        archive_value(a, &of->args.values[each->index]);
        archive_place(a, "job %.80s #%" PRIu64 ": %.80s", of->trade->name->bytes, of->id,
                      each->name->bytes);
    }
}

static void keep_failures(archive *a, job *of)
{
    archive_count(a, &of->failures);
    if (!of->failures)
        return;
    archive_count(a, &of->chances);
    archive_flag(a, &of->fresh);
    archive_flag(a, &of->owed);
    archive_flag(a, &of->unreachable);
    for (uint32_t i = 0; i < of->failures && i < FAILURES_KEPT; i++) {
        archive_time(a, &of->last[i].time);
        archive_agent(a, &of->last[i].worker);
        archive_symbol(a, &of->last[i].why);
    }
}

/* What matters only until it ends. */
static void keep_progress(archive *a, job *of)
{
    archive_agent(a, &of->notify);
    archive_array(a, &of->after, 1);
    for (uint32_t i = 0; i < of->after.count; i++)
        archive_total(a, &of->after.items[i]);
    if (!a->loading)
        job_prune_followers(of);
    archive_array(a, &of->followers, 1);
    for (uint32_t i = 0; i < of->followers.count; i++)
        archive_total(a, &of->followers.items[i]);
    of->taken = archive_below(a, of->taken, of->crew + 1);
    of->finished = archive_below(a, of->finished, of->crew + 1);
    archive_total(a, &of->taken_in);
    archive_flag(a, &of->dirty);
    bool timed = of->timed;
    archive_flag(a, &timed);
    if (timed)
        archive_time(a, &of->alarm.rank);
    if (timed && a->loading)
        job_set_alarm(of, of->alarm.rank);
}

static void keep_job(keeper *k, job *of)
{
    archive *a = k->a;
    keep_arguments(a, of);
    of->state = archive_below(a, of->state, JOB_CANCELLED + 1);
    of->priority = archive_below(a, of->priority, PRIORITY_COUNT);
    of->crew = archive_below(a, of->crew - 1, CREW_LIMIT) + 1;
    archive_flag(a, &of->personal);
    archive_agent(a, &of->named);
    keep_failures(a, of);
    keep_spot(a, &of->spot, of->trade->jobs, PRIORITY_COUNT, of->id);
    if (job_has_ended(of)) {
        archive_agent(a, &of->finisher);
        archive_symbol(a, &of->verdict);
        return;
    }
    keep_progress(a, of);
    if (!a->loading)
        return;
    of->board->job_count++;
    ring_append(&k->all->jobs, &job_hold(of)->in_world);
    if (!array_reserve(a->world->mem, &of->members, of->crew))
        archive_no_memory(a);
    else
        memset((void *)of->members.items, 0, of->crew * sizeof(worker *));
}

static int by_id(const void *a, const void *b)
{
    return (*(job *const *)a)->id < (*(job *const *)b)->id ? -1 : 1;
}

void jobs_keep(keeper *k)
{
    archive *a = k->a;
    job_service *all = k->all;
    uint32_t cursor = 0;
    for (job *each; (each = map_next(&all->by_id, &cursor));)
        if (!array_push(a->world->mem, &all->listed, each))
            archive_no_memory(a);
    if (all->listed.count)
        qsort((void *)all->listed.items, all->listed.count, sizeof(job *), by_id);
    archive_array(a, &all->listed, LEAST_JOB_BYTES);
    wits_job id = 0;
    for (uint32_t i = 0; i < all->listed.count && !a->failed; i++) {
        job **each = &all->listed.items[i];
        uint64_t gap = *each ? (*each)->id - id : 0;
        uint64_t print = *each ? job_kind_print((*each)->act) : 0;
        archive_total(a, &gap);
        placed_trade in = keep_trade_number(k, *each ? (*each)->trade : NULL);
        archive_word(a, &print);
        if (!archive_check(a, gap - 1 < all->last_id - id, "a job's id"))
            break;
        id += gap;
        if (*each || (*each = make_job(k, id, in, print)))
            keep_job(k, *each);
    }
}

/* ---- Checking it ---- */

static bool has_sound_members(const job *of)
{
    for (uint32_t i = 0; i < of->members.count; i++)
        if (!of->members.items[i])
            return false;
    return of->members.count ? of->state >= JOB_QUEUED : of->state != JOB_PROMISED;
}

bool job_is_sound(const job *of)
{
    bool may_be_timed = of->state == JOB_PAUSED || of->state == JOB_GATHERING;
    bool named = of->named && !job_has_ended(of);
    return has_sound_members(of) && (may_be_timed || !of->timed) && (!of->named || of->crew == 1) &&
           (of->in_named.next != NULL) == named && (!of->after.count || of->state == JOB_BLOCKED) &&
           (!of->spot.set || of->in_stale.next || job_is_on_offer(of));
}
