#include "core/report.h"

#include "base/hash.h"
#include "core/act.h"
#include "core/archive.h"

#include <inttypes.h>
#include <stdlib.h>

#define QUIET_SECONDS 60.0

/* The errors that one act of one agent has reported lately. */
typedef struct {
    double since;
    uint64_t causes[3]; /* hashes; a fourth kind waits too, as its text may hold a counter */
    uint32_t cause_count;
    uint64_t unreported;
} complaint;

const char *trace_word(int step)
{
    static const char *const words[] = {"success",  "failure", "cancelled", "error", "despawned",
                                        "reloaded", "start",   "suspend",   "resume"};
    return words[step];
}

static complaint *complaint_about(seat at, uint64_t route)
{
    world *w = at.block->world;
    agent_extras *extras = seat_make_extras(at);
    if (!extras)
        return NULL;
    route = route ? route : UINT64_MAX; /* a map has no key 0 */
    complaint *found = map_get(&extras->complaints, route);
    if (!found && (found = map_add(w->mem, &extras->complaints, route, sizeof *found)))
        found->since = w->now;
    return found;
}

void complaints_keep(archive *a, seat at)
{
    uint32_t count = archive_map(a, &seat_extras(at)->complaints, NULL, 18);
    for (uint32_t i = 0; i < count && !a->failed; i++) {
        uint64_t route = a->loading ? 0 : a->sorted.items[i].key;
        archive_word(a, &route);
        complaint *each = complaint_about(at, route);
        if (!each) {
            archive_no_memory(a);
            return;
        }
        archive_time(a, &each->since);
        archive_total(a, &each->unreported);
        each->cause_count = archive_below(a, each->cause_count, COUNT_OF(each->causes) + 1);
        for (uint32_t cause = 0; cause < each->cause_count; cause++)
            archive_word(a, &each->causes[cause]);
    }
}

void complaints_forget(seat at)
{
    memory *mem = at.block->world->mem;
    map *complaints = &seat_extras(at)->complaints;
    uint32_t cursor = 0;
    for (complaint *each; (each = map_next(complaints, &cursor));)
        memory_free(mem, each, sizeof *each);
    map_free(mem, complaints);
}

/* Whether the world's problem is news. If so, `*unreported` is how many were not since the last. */
static bool is_news(seat at, uint64_t route, uint64_t *unreported)
{
    const world *w = at.block->world;
    complaint *known = complaint_about(at, route);
    if (!known)
        return true;
    if (w->now - known->since >= QUIET_SECONDS) {
        known->since = w->now;
        known->cause_count = 0;
    }
    uint64_t cause = hash_bytes(0, w->problem.bytes, w->problem.length);
    bool news = known->cause_count < COUNT_OF(known->causes);
    for (uint32_t i = 0; i < known->cause_count; i++)
        news = news && known->causes[i] != cause;
    if (news) {
        known->causes[known->cause_count++] = cause;
        *unreported = known->unreported;
    }
    known->unreported = news ? 0 : known->unreported + 1;
    return news;
}

static report_head head_for(seat at, const frame *f, const node *n)
{
    world *w = at.block->world;
    uint64_t arrival = w->reports.count++ & (UINT64_MAX >> 8);
    listener *hearing = w->reports.listener;
    return (report_head){(uint64_t)at.lane << 56 | arrival, seat_agent(at),
                         ref_hold(w, at.block->script_handles[at.lane]),
                         hearing && f && n ? hearing->identify(hearing, f, n) : 0};
}

static symbol *symbol_of(world *w, const text *of)
{
    return symbol_make(&w->shared->symbols, text_string(of), of->length);
}

void report_problem(seat at, const frame *f, const node *n)
{
    world *w = at.block->world;
    uint64_t unreported = 0;
    if (!is_news(at, n ? act_route(f, n) : 0, &unreported))
        return;
    if (!array_reserve(w->mem, &w->reports.errors, 1)) {
        w->reports.lost = true;
        return;
    }
    text path = {w->mem}, message = {w->mem};
    text_format(&message, "%s\n  agent %" PRIu32 " of brain \"%s\"", text_string(&w->problem),
                agent_id(seat_agent(at)), at.block->brain->name->bytes);
    if (n) {
        act_path(f, n, &path);
        text_format(&message, ", in %s (%s)", text_string(&path), n->where);
    }
    if (unreported)
        text_format(&message, "\n  %" PRIu64 " more errors here were not reported", unreported);
    if (w->traceback.length)
        text_format(&message, "\n%s", text_string(&w->traceback));
    w->reports.errors.items[w->reports.errors.count++] =
        (error_report){head_for(at, f, n), symbol_of(w, &message), symbol_of(w, &w->problem),
                       symbol_of(w, &path), symbol_of(w, &w->traceback)};
    text_free(&path);
    text_free(&message);
}

void report_fault(seat at, const frame *f, const node *n)
{
    world *w = at.block->world;
    text_clear(&w->problem);
    text_clear(&w->traceback);
    if (w->fault.status != WITS_ERROR_LOAD)
        text_format(&w->problem, "%s: ", n ? n->where : at.block->brain->where);
    text_add(&w->problem, w->fault.message);
    report_problem(at, f, n);
}

void report_for_world(world *w)
{
    if (!array_reserve(w->mem, &w->reports.errors, 1)) {
        w->reports.lost = true;
        return;
    }
    w->reports.errors.items[w->reports.errors.count++] =
        (error_report){{w->reports.count++ & (UINT64_MAX >> 8)},
                       runtime_symbol(w->shared, w->fault.message),
                       runtime_symbol(w->shared, w->fault.message),
                       .traceback = symbol_of(w, &w->traceback)};
}

bool report_take(world *w, error_report *taken)
{
    reports *all = &w->reports;
    if (all->errors_taken < all->errors.count) {
        *taken = all->errors.items[all->errors_taken++];
        if (all->listener)
            all->listener->error(all->listener, taken);
        return true;
    }
    bool lost = all->lost;
    all->errors.count = all->errors_taken = 0;
    all->lost = false;
    *taken = (error_report){0};
    return lost;
}

void report_drop(world *w, error_report *taken)
{
    ref_drop(w, taken->head.handle);
    symbol_drop(taken->message);
    symbol_drop(taken->cause);
    symbol_drop(taken->path);
    symbol_drop(taken->traceback);
    *taken = (error_report){0};
}

const char *report_message(const error_report *of)
{
    return of->message && of->message->length ? of->message->bytes
                                              : "not enough memory: some work was put off or lost";
}

void trace_record(const frame *f, const node *n, lanes set, trace_step step)
{
    world *w = f->world;
    if (step == TRACE_START)
        n->tally->starts += bits_count(set);
    else if ((int)step == WITS_REASON_FAILURE || (int)step == WITS_REASON_ERROR)
        n->tally->failures += bits_count(set);
    set &= w->reports.tracing ? ALL_LANES : f->block->watched;
    if (!set || node_stands_in(n) || !array_reserve(w->mem, &w->reports.trace, bits_count(set)))
        return;
    bool timing = profile_pause(w->profile);
    EACH_LANE (lane, set) {
        text path = {w->mem};
        if (f->owner)
            act_path(f, n, &path);
        symbol *nested_path = f->owner ? symbol_of(w, &path) : NULL;
        text_free(&path);
        program_hold(n->program);
        w->reports.trace.items[w->reports.trace.count++] = (trace_entry){
            head_for((seat){f->block, lane}, f, n), n, nested_path, step, w->ticks, w->now};
    }
    profile_go_on(w->profile, timing);
}

void trace_claim(world *w, const node *n)
{
    uint32_t count = w->reports.trace.count;
    if (count && w->reports.trace.items[count - 1].act == n)
        w->reports.trace.items[count - 1].claimed = true;
}

void trace_preempted(world *w, uint32_t from, const node *rival)
{
    for (uint32_t i = from; i < w->reports.trace.count; i++)
        w->reports.trace.items[i].rival = rival;
}

static void trace_drop(world *w, const trace_entry *gone)
{
    ref_drop(w, gone->head.handle);
    symbol_drop(gone->path);
    program_drop(gone->act->program);
}

static void tell_listener(reports *all)
{
    for (; all->listener && all->trace_heard < all->trace.count; all->trace_heard++)
        all->listener->trace(all->listener, &all->trace.items[all->trace_heard]);
}

void trace_tell(world *w)
{
    if (w->reports.tracing)
        tell_listener(&w->reports);
    else
        trace_clear(w);
}

void trace_clear(world *w)
{
    tell_listener(&w->reports);
    for (uint32_t i = 0; i < w->reports.trace.count; i++)
        trace_drop(w, &w->reports.trace.items[i]);
    w->reports.trace.count = w->reports.trace_heard = 0;
}

static int by_order(const void *first, const void *second)
{
    const report_head *a = first, *b = second;
    return (a->order > b->order) - (a->order < b->order);
}

static bool ends_quietly(const trace_entry *start, const trace_entry *end)
{
    if (start->step != TRACE_START || start->act != end->act ||
        start->head.agent != end->head.agent)
        return false;
    if (end->act->traits & ACT_CLAIMS_LATE)
        return (int)end->step == WITS_REASON_FAILURE && !start->claimed;
    return end->act->traits & ACT_QUIET && (int)end->step <= WITS_REASON_CANCELLED;
}

/* Adds an entry at `end`, or if it is a pre-emption, before its rival's latest starts. */
static void place_entry(const trace_entry *first, trace_entry *end, trace_entry entry)
{
    bool passing = entry.rival;
    for (; passing && end > first; end--) {
        if (end[-1].step != TRACE_START || end[-1].head.agent != entry.head.agent)
            break;
        *end = end[-1];
        passing = end->act != entry.rival;
    }
    *end = entry;
}

void reports_order(world *w, uint32_t errors_from, uint32_t trace_from)
{
    reports *all = &w->reports;
    if (all->errors.count > errors_from)
        qsort(all->errors.items + errors_from, all->errors.count - errors_from,
              sizeof(error_report), by_order);
    if (all->trace.count <= trace_from)
        return;
    bool timing = profile_pause(w->profile);
    trace_entry *entries = all->trace.items;
    qsort(entries + trace_from, all->trace.count - trace_from, sizeof(trace_entry), by_order);
    uint32_t kept = trace_from;
    for (uint32_t i = trace_from; i < all->trace.count; i++) {
        if (kept > trace_from && ends_quietly(&entries[kept - 1], &entries[i])) {
            trace_drop(w, &entries[--kept]);
            trace_drop(w, &entries[i]);
        } else {
            place_entry(entries + trace_from, entries + kept++, entries[i]);
        }
    }
    all->trace.count = kept;
    profile_go_on(w->profile, timing);
}

void reports_free(world *w)
{
    for (error_report taken; report_take(w, &taken);)
        report_drop(w, &taken);
    trace_clear(w);
    if (w->reports.listener)
        w->reports.listener->world_gone(w->reports.listener);
    array_free(w->mem, &w->reports.errors);
    array_free(w->mem, &w->reports.trace);
}
