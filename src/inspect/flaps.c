#include "inspect/flaps.h"

#define SHORT_SECONDS 1.0
enum { SHORT_TICKS = 2, FLAP_RUNS = 4 };

typedef struct {
    uint64_t tick; /* of its last start, as the world counts */
    uint64_t film_tick;
    double time;

    /* The runs under it that have been cut short in a row: */
    uint32_t count, last, before_last;
    uint64_t ended, began, last_began; /* the first as the world counts, the others as the film */
} act_notes;

static act_notes *notes_on(flap_watch *watch, encoder *e, uint32_t act)
{
    act_notes *found = map_get(&watch->acts, act);
    found = found ? found : map_add(&e->mem, &watch->acts, act, sizeof *found);
    encoder_check(e, found);
    return found;
}

static void count_run(encoder *e, act_notes *row, const act_notes *run, const trace_entry *end)
{
    uint32_t act = end->head.act_id;
    bool follows = row->count && run->tick <= row->ended + 1 && act != row->last;
    if (follows && (row->count == 1 || act == row->before_last)) {
        row->count++;
    } else {
        row->count = follows ? 2 : 1;
        row->began = follows ? row->last_began : run->film_tick;
    }
    row->before_last = row->last;
    row->last = act;
    row->last_began = run->film_tick;
    row->ended = end->tick;
    if (row->count < FLAP_RUNS)
        return;
    pen line = index_begin(e, "flap");
    const double fields[] = {agent_id(end->head.agent), row->before_last, act, (double)row->began,
                             row->count};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        pen_number(&line, fields[i]);
    index_end(&line);
}

void flaps_hear(flap_watch *watch, cast *all, const trace_entry *entry)
{
    encoder *e = all->encoder;
    uint32_t act = entry->head.act_id, parent = cast_parent(all, act);
    act_notes *run = parent ? notes_on(watch, e, act) : NULL;
    if (!run)
        return;
    if (entry->step == TRACE_START || entry->step == TRACE_RESUME) {
        run->tick = entry->tick;
        run->film_tick = e->tick;
        run->time = entry->time;
        watch->last_cut = 0;
        return;
    }
    bool cut = (int)entry->step == WITS_REASON_CANCELLED || entry->step == TRACE_SUSPEND ||
               (watch->last_cut && watch->cut_in == entry->tick &&
                cast_parent(all, watch->last_cut) == act);
    watch->last_cut = cut ? act : 0;
    watch->cut_in = entry->tick;
    bool brief = entry->tick <= run->tick + SHORT_TICKS ||
                 entry->time <= run->time + SHORT_SECONDS + TIME_SLACK;
    act_notes *row = cut && brief && entry->tick > run->tick ? notes_on(watch, e, parent) : NULL;
    if (row)
        count_run(e, row, run, entry);
}

void flaps_free(flap_watch *watch, memory *mem)
{
    uint32_t cursor = 0;
    for (act_notes *each; (each = map_next(&watch->acts, &cursor));)
        memory_free(mem, each, sizeof *each);
    map_free(mem, &watch->acts);
}
