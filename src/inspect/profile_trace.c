#include "inspect/profile_trace.h"

#include "base/json.h"

#include <inttypes.h>
#include <stdlib.h>

typedef ARRAY(const profile_tick *) tick_list;

const char *part_kind_word(part_kind kind)
{
    static const char *const words[PART_KIND_COUNT] = {"engine", "scene", "service",
                                                       "brain",  "act",   "function"};
    return words[kind];
}

static void put_count(pen *out, uint64_t count)
{
    pen_number(out, (double)count);
}

static void put_text(pen *out, const char *key, const char *string)
{
    if (string)
        pen_string(pen_key(out, key), string);
}

/* ---- Events ---- */

static void put_microseconds(pen *out, uint64_t nanoseconds)
{
    char bytes[32];
    text number = text_in(bytes, sizeof bytes);
    text_format(&number, "%" PRIu64 ".%03u", nanoseconds / 1000, (unsigned)(nanoseconds % 1000));
    pen_json(out, number.bytes, number.length);
}

/* Viewers add `ts` and `dur` as doubles, and drop or misplace a span whose end is rounded past its
 * parent's, or past the next one's start. So each is cut short by a picosecond for each level. */
static void put_duration(pen *out, uint64_t nanoseconds, const profile_branch *of)
{
    enum { MOST_CUT = 499 };
    uint64_t cut = 1;
    for (; of->parent && cut < MOST_CUT; of = of->parent)
        cut++;
    uint64_t picoseconds = nanoseconds ? nanoseconds * 1000 - cut : 0;
    char bytes[32];
    text number = text_in(bytes, sizeof bytes);
    text_format(&number, "%" PRIu64 ".%06u", picoseconds / 1000000,
                (unsigned)(picoseconds % 1000000));
    pen_json(out, number.bytes, number.length);
}

static void open_event(pen *out, const char *name, const char *phase)
{
    pen_open(out, '{');
    put_text(out, "name", name);
    put_text(out, "ph", phase);
    put_count(pen_key(out, "pid"), 1);
    put_count(pen_key(out, "tid"), 1);
}

static void open_arguments(pen *out)
{
    pen_open(pen_key(out, "args"), '{');
}

static void close_event(pen *out)
{
    pen_close(out, '}');
    pen_close(out, '}');
}

static void put_name(pen *out, const char *of_what, const char *name)
{
    open_event(out, of_what, "M");
    open_arguments(out);
    put_text(out, "name", name);
    close_event(out);
}

static void open_slice(pen *out, const profile_branch *of, uint64_t start, uint64_t time)
{
    open_event(out, of->part->label.name, "X");
    put_text(out, "cat", part_kind_word(of->part->label.kind));
    put_microseconds(pen_key(out, "ts"), start);
    put_duration(pen_key(out, "dur"), time, of);
    open_arguments(out);
}

static void put_slice(pen *out, const profile_tick *tick, const profile_slice *slice)
{
    const part_label *label = &slice->branch->part->label;
    open_slice(out, slice->branch, slice->start, slice->time);
    put_count(pen_key(out, "branch"), slice->branch->number);
    if (slice->calls != 1)
        put_count(pen_key(out, "calls"), slice->calls);
    if (slice->agent)
        put_count(pen_key(out, "agent"), slice->agent);
    put_text(out, "where", label->where);
    if (!slice->branch->parent) {
        put_count(pen_key(out, "tick"), tick->number);
        put_count(pen_key(out, "shortest_ns"), tick->shortest);
    }
    close_event(out);
}

static uint64_t start_of(const profile_tick *tick)
{
    return tick->slices[tick->count - 1].start;
}

/* A span that is no longer than one inside it ends later, and must come first. */
static int by_start(const void *first, const void *second)
{
    const profile_slice *a = *(const profile_slice *const *)first;
    const profile_slice *b = *(const profile_slice *const *)second;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->time != b->time)
        return a->time > b->time ? -1 : 1;
    return a > b ? -1 : a < b;
}

static void put_tick(pen *out, const profile_tick *tick, const profile_slice **sorted)
{
    for (uint32_t i = 0; i < tick->count; i++)
        sorted[i] = &tick->slices[i];
    qsort((void *)sorted, tick->count, sizeof(profile_slice *), by_start);
    for (uint32_t i = 0; i < tick->count; i++)
        put_slice(out, tick, sorted[i]);
}

/* Of each bar, the slowest tick is there at least as a plain slice. */
static void put_events(pen *out, const profile *p, const tick_list *kept,
                       const profile_slice **sorted)
{
    uint32_t next = 0;
    for (const profile_bar *bar = p->bars.items; bar < array_end(&p->bars); bar++) {
        bool written = false;
        for (; next < kept->count && start_of(kept->items[next]) <= bar->slowest_start; next++) {
            written |= kept->items[next]->number == bar->slowest;
            put_tick(out, kept->items[next], sorted);
        }
        if (written)
            continue;
        open_slice(out, p->branches.items[0], bar->slowest_start, bar->slowest_time);
        put_count(pen_key(out, "tick"), bar->slowest);
        close_event(out);
    }
    for (; next < kept->count; next++)
        put_tick(out, kept->items[next], sorted);
}

/* ---- The totals ---- */

static void put_parts(pen *out, const profile *p)
{
    pen_open(pen_key(out, "parts"), '[');
    for (uint32_t i = 0; i < p->parts.count; i++) {
        const profile_part *part = p->parts.items[i];
        pen_open(out, '{');
        put_text(out, "kind", part_kind_word(part->label.kind));
        put_text(out, "name", part->label.name);
        put_text(out, "where", part->label.where);
        put_text(out, "brain", part->label.brain);
        put_text(out, "path", part->label.path);
        put_count(pen_key(out, "calls"), part->calls);
        put_count(pen_key(out, "own"), part->own);
        put_count(pen_key(out, "total"), part->total);
        pen_close(out, '}');
    }
    pen_close(out, ']');
}

static void put_branches(pen *out, const profile *p)
{
    pen_open(pen_key(out, "branches"), '[');
    for (uint32_t i = 0; i < p->branches.count; i++) {
        const profile_branch *branch = p->branches.items[i];
        pen_open(out, '{');
        put_count(pen_key(out, "part"), branch->part->number);
        if (branch->parent)
            put_count(pen_key(out, "parent"), branch->parent->number);
        put_count(pen_key(out, "calls"), branch->calls);
        put_count(pen_key(out, "own"), branch->own);
        pen_close(out, '}');
    }
    pen_close(out, ']');
}

static void put_bars(pen *out, const profile *p)
{
    pen_open(pen_key(out, "bars"), '[');
    for (const profile_bar *bar = p->bars.items; bar < array_end(&p->bars); bar++) {
        pen_open(out, '{');
        put_count(pen_key(out, "first"), bar->first);
        put_count(pen_key(out, "last"), bar->last);
        put_count(pen_key(out, "slowest"), bar->slowest);
        put_count(pen_key(out, "time"), bar->slowest_time);
        pen_open(pen_key(out, "own"), '[');
        for (int kind = 0; kind < PART_KIND_COUNT; kind++)
            put_count(out, bar->own[kind]);
        pen_close(out, ']');
        pen_close(out, '}');
    }
    pen_close(out, ']');
}

static void put_totals(pen *out, const profile *p, uint32_t detailed)
{
    pen_open(pen_key(out, "wits"), '{');
    put_count(pen_key(out, "ticks"), p->ticks);
    put_count(pen_key(out, "time"), p->time);
    put_count(pen_key(out, "detailed"), detailed);
    put_count(pen_key(out, "unplaced"), p->unplaced);
    put_parts(out, p);
    put_branches(out, p);
    put_bars(out, p);
    pen_close(out, '}');
}

/* ---- The file ---- */

static int slowest_first(const void *first, const void *second)
{
    const heap_node *a = *(const heap_node *const *)first, *b = *(const heap_node *const *)second;
    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static int earliest_first(const void *first, const void *second)
{
    const heap_node *a = *(const heap_node *const *)first, *b = *(const heap_node *const *)second;
    return (a->order > b->order) - (a->order < b->order);
}

/* `kept` has room for them all. */
static void choose_ticks(const profile *p, uint32_t slice_limit, tick_list *kept)
{
    for (uint32_t i = 0; i < p->slowest.count; i++)
        kept->items[i] = (const profile_tick *)p->slowest.items[i];
    qsort((void *)kept->items, p->slowest.count, sizeof(profile_tick *), slowest_first);
    while (kept->count < p->slowest.count && kept->items[kept->count]->count <= slice_limit)
        slice_limit -= kept->items[kept->count++]->count;
    qsort((void *)kept->items, kept->count, sizeof(profile_tick *), earliest_first);
}

/* Perfetto may stop reading at a key that it does not know, so the events come first. */
bool profile_write_trace(const profile *p, const char *title, uint32_t slice_limit, text *out)
{
    memory mem = memory_make(p->mem.allocate, p->mem.user);
    tick_list kept = {0};
    ARRAY(const profile_slice *) sorted = {0};
    bool room = array_reserve(&mem, &kept, p->slowest.count + 1) &&
                array_reserve(&mem, &sorted, PROFILE_TICK_SLICES);
    if (room) {
        pen writer = {out};
        choose_ticks(p, slice_limit, &kept);
        pen_open(&writer, '{');
        pen_open(pen_key(&writer, "traceEvents"), '[');
        put_name(&writer, "process_name", title);
        put_name(&writer, "thread_name", "ticks");
        put_events(&writer, p, &kept, sorted.items);
        pen_close(&writer, ']');
        put_totals(&writer, p, kept.count);
        pen_close(&writer, '}');
    }
    array_free(&mem, &kept);
    array_free(&mem, &sorted);
    return room && !out->cut;
}
