/* What a profile keeps of single ticks, in bounded room: a bar for each, until neighbours have to
 * share one, and the spans of the slowest. */
#include "core/profile.h"

/* A span is no longer than the one around it, so those that stay still nest. The last place is kept
 * for the tick itself. */
void profile_keep_slice(profile *p, const profile_slice *closed)
{
    bool whole = !closed->branch->parent;
    while (!whole && p->slices.count == PROFILE_TICK_SLICES - 1) {
        uint32_t kept = 0;
        p->shortest = p->shortest ? p->shortest * 2 : 64;
        for (uint32_t i = 0; i < p->slices.count; i++)
            if (p->slices.items[i].time >= p->shortest)
                p->slices.items[kept++] = p->slices.items[i];
        p->slices.count = kept;
    }
    if (whole || closed->time >= p->shortest)
        p->slices.items[p->slices.count++] = *closed;
}

static void merge_bars(profile_bar *into, const profile_bar *later)
{
    into->last = later->last;
    into->count += later->count;
    for (int kind = 0; kind < PART_KIND_COUNT; kind++)
        into->own[kind] += later->own[kind];
    if (later->slowest_time <= into->slowest_time)
        return;
    into->slowest = later->slowest;
    into->slowest_start = later->slowest_start;
    into->slowest_time = later->slowest_time;
}

static void add_bar(profile *p)
{
    profile_bar *bars = p->bars.items;
    if (p->bars.count && bars[p->bars.count - 1].count < p->ticks_a_bar) {
        merge_bars(&bars[p->bars.count - 1], &p->bar);
        return;
    }
    if (p->bars.count == PROFILE_BAR_LIMIT) {
        p->bars.count /= 2;
        p->ticks_a_bar *= 2;
        for (size_t i = 0; i < p->bars.count; i++) {
            bars[i] = bars[2 * i];
            merge_bars(&bars[i], &bars[2 * i + 1]);
        }
    }
    bars[p->bars.count++] = p->bar;
}

static size_t tick_size(uint32_t slices)
{
    return sizeof(profile_tick) + slices * sizeof(profile_slice);
}

static void drop_quickest(profile *p)
{
    profile_tick *gone = (profile_tick *)heap_least(&p->slowest);
    heap_remove(&p->slowest, &gone->by_time);
    p->kept_slices -= gone->count;
    memory_free(&p->mem, gone, tick_size(gone->count));
}

static void keep_if_slow(profile *p, uint64_t number, double time)
{
    uint32_t count = p->slices.count;
    while (p->kept_slices + count > PROFILE_SLICE_LIMIT) {
        if (heap_least(&p->slowest)->rank >= time)
            return;
        drop_quickest(p);
    }
    profile_tick *kept = memory_alloc(&p->mem, tick_size(count));
    if (!kept)
        return;
    *kept = (profile_tick){{time, p->ticks}, number, p->shortest, count};
    memcpy(kept->slices, p->slices.items, count * sizeof(profile_slice));
    if (heap_push(&p->mem, &p->slowest, &kept->by_time))
        p->kept_slices += count;
    else
        memory_free(&p->mem, kept, tick_size(count));
}

void profile_keep_tick(profile *p, const profile_slice *whole, uint64_t number)
{
    p->bar.first = p->bar.last = p->bar.slowest = number;
    p->bar.count = 1;
    p->bar.slowest_start = whole->start;
    p->bar.slowest_time = whole->time;
    add_bar(p);
    keep_if_slow(p, number, (double)whole->time);
    p->bar = (profile_bar){0};
    p->slices.count = 0;
    p->shortest = 0;
}

void profile_free_ticks(profile *p)
{
    while (p->slowest.count)
        drop_quickest(p);
    array_free(&p->mem, &p->slowest);
    array_free(&p->mem, &p->bars);
    array_free(&p->mem, &p->slices);
}
