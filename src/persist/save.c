/* The order of a save's sections, and the steps of saving and of loading. */
#include "core/agent.h"
#include "persist/contents.h"
#include "persist/saving.h"
#include "persist/services.h"
#include "space/route.h"

/* ---- What saving and loading have in common ---- */

static bool number_table(archive *a, script_ref table, uint32_t *number)
{
    save *s = a->save;
    s->scripts->write_table(&s->tables, &s->known_tables, table, number, &s->table_count);
    if (s->tables.failed) {
        archive_fail(a, s->tables.fault.status, "%s", s->tables.fault.message);
        a->unplaced = a->fault.status == WITS_ERROR_TYPE;
    }
    return !a->failed;
}

static save *save_begin(world *w, const save_scripts *scripts, bool loading)
{
    if (!world_is_open(w))
        return NULL;
    if (w->busy) {
        fault_set(&w->fault, WITS_ERROR_STATE,
                  "a world cannot be %s from inside its own scripts or callbacks",
                  loading ? "loaded" : "saved");
        return NULL;
    }
    save *s = memory_alloc(w->mem, sizeof *s);
    if (!s) {
        fault_no_memory(&w->fault);
        return NULL;
    }
    s->archive = (archive){w,
                           loading,
                           .reloading = scripts && scripts->reload,
                           .seek_nested = acts_seek_nested,
                           .is_route = route_is_sound,
                           .number_table = number_table,
                           .save = s};
    s->outlines.world = s->tables.world = w;
    s->scripts = scripts;
    s->room.mem = w->mem;
    world_enter(w);
    return s;
}

static bool save_end(save *s)
{
    world *w = s->archive.world;
    bool failed = s->archive.failed;
    fault why = s->archive.fault;
    programs_free(s);
    ref_drop(w, s->known_tables);
    archive_free(&s->archive);
    archive_free(&s->outlines);
    archive_free(&s->tables);
    array_free(w->mem, &s->qtables);
    map_free(w->mem, &s->brains);
    map_free(w->mem, &s->namesakes);
    map_free(w->mem, &s->endings);
    map_free(w->mem, &s->postponed);
    arena_free(&s->room);
    memory_free(w->mem, s, sizeof *s);
    world_leave(w, true);
    if (failed)
        w->fault = why;
    return !failed;
}

/* The section "play" has the note, and then the numbers of its tables. */
static bool open_play(archive *a, symbol **note)
{
    if (!section_begin(a, "play", 1, &(size_t){0}))
        return archive_fail(a, WITS_ERROR_LOAD, "the save is of a world, not of a scene's play");
    archive_name(a, note);
    return !a->failed;
}

static void place_play_tables(archive *a)
{
    uint8_t *at = a->at, *end = a->end;
    symbol *note = NULL;
    open_play(a, &note);
    symbol_drop(note);
    for (unsigned i = 0; i < PLAY_TABLES; i++) {
        uint32_t number = archive_below(a, 0, a->tables.count + 1);
        if (archive_check(a, number && !a->tables.items[number - 1], "its play"))
            a->tables.items[number - 1] = ref_hold(a->world, a->save->play->tables[i]);
    }
    if (!a->failed) {
        a->at = at;
        a->end = end;
    }
}

static void keep_tables(archive *a)
{
    save *s = a->save;
    uint32_t count = archive_length(a, s->table_count, 1);
    if (!a->loading) {
        archive_bytes(a, s->tables.bytes, (size_t)(s->tables.at - s->tables.bytes));
        return;
    }
    if (!count || !(array_reserve(a->world->mem, &a->tables, count) || archive_no_memory(a)))
        return;
    for (uint32_t i = 0; i < count; i++)
        a->tables.items[i] = 0;
    a->tables.count = count;
    if (s->play)
        place_play_tables(a);
    s->scripts->read_tables(a);
}

static void keep_world_keys(archive *a)
{
    board_keep(a, &a->world->board);
}

/* Left out while no planner has asked anything. */
static void keep_plans(archive *a)
{
    size_t part = 0;
    const inquiries *desk = &a->world->plans;
    if (!(a->loading || desk->made || desk->releases) || !section_begin(a, "plans", 1, &part))
        return;
    inquiries_keep(a);
    section_end(a, part);
}

static void keep_shared_stream(archive *a)
{
    save *s = a->save;
    size_t part = 0;
    uint64_t start = shared_stream_start(a->world->seed);
    const uint64_t *stream = a->loading ? NULL : s->scripts->shared_stream(a->world);
    s->shared_stream = stream ? *stream : start;
    if (!(a->loading || s->shared_stream != start) || !section_begin(a, "random", 1, &part))
        return;
    archive_word(a, &s->shared_stream);
    section_end(a, part);
}

static void keep_service(archive *a, const service_kind *kind)
{
    size_t part = 0;
    if (!section_begin(a, kind->name, kind->version, &part))
        return;
    void *state = service_start(a->world, kind);
    if (!state)
        archive_no_memory(a);
    else if (a->alone)
        kind->keep_agent(a, state, seat_of_living(a->world, a->is));
    else
        kind->keep(a, state);
    archive_place(a, "%s: a value", kind->name);
    section_end(a, part);
}

static void keep_services(archive *a)
{
    const save *s = a->save;
    for (unsigned slot = 0; slot < SERVICE_COUNT; slot++) {
        const service_kind *kind = a->loading ? NULL : a->world->services[slot].kind;
        for (uint32_t i = 0; i < s->section_count && !kind; i++) {
            const service_kind *named = service_named(s->sections[i].name);
            kind = named && named->slot == slot ? named : NULL;
        }
        if (kind && kind->keep && (!a->alone || kind->keep_agent))
            keep_service(a, kind);
    }
}

/* All that comes after the roster and the tables. */
static void keep_state(archive *a)
{
    if (!a->alone)
        section_keep(a, "world", keep_world_keys);
    section_keep(a, "keys", agents_keep_keys);
    section_keep(a, "post", post_keep);
    if (!a->alone) {
        keep_plans(a);
        keep_shared_stream(a);
    }
    keep_services(a);
    section_keep(a, "acts", agents_keep_acts);
    if (!a->alone)
        section_keep(a, "qtables", qtables_keep);
}

/* ---- Saving ---- */

static void write_play(archive *a)
{
    saved_play play = *a->save->play;
    archive_name(a, &play.note);
    archive_table(a, &play.tables[PLAY_GAME]);
    archive_place(a, "game");
    archive_table(a, &play.tables[PLAY_UNREAD]);
    archive_place(a, "world:emitted()");
}

static bool write_save(world *w, const save_scripts *scripts, seat only, const saved_play *play,
                       text *out)
{
    save *s = save_begin(w, scripts, false);
    if (!s)
        return false;
    archive *a = &s->archive;
    a->alone = only.block;
    a->was = a->is = only.block ? seat_agent(only) : 0;
    s->play = play;
    format_begin(a);
    if (play)
        section_keep(a, "play", write_play);
    section_keep(a, "roster", roster_keep);
    keep_state(a);
    section_keep(a, "tables", keep_tables);
    section_keep(a, "programs", programs_keep);
    format_end(a);
    if (a->failed && a->fault.status != WITS_ERROR_MEMORY)
        fault_prefix(&a->fault, "cannot save ");
    if (!a->failed && scripts->numbering)
        *scripts->numbering = ref_hold(w, s->known_tables);
    if (!a->failed) {
        text_free(out);
        *out = (text){w->mem, (char *)a->bytes, (size_t)(a->at - a->bytes),
                      (size_t)(a->end - a->bytes)};
        a->bytes = a->at = a->end = NULL;
    }
    return save_end(s);
}

bool world_save(world *w, const save_scripts *scripts, seat only, text *out)
{
    return write_save(w, scripts, only, NULL, out);
}

bool world_save_play(world *w, const save_scripts *scripts, const saved_play *play, text *out)
{
    return write_save(w, scripts, (seat){0}, play, out);
}

/* ---- Loading ---- */

static void finish_deferrals(archive *a)
{
    for (uint32_t i = 0; i < a->deferrals.count; i++)
        a->deferrals.items[i].finish(a->world, a->deferrals.items[i].data, !a->failed);
}

/* Despawns and swaps that the hook asks for wait until the load is over. */
static void migrate(archive *a, const load_request *asked)
{
    lanes set;
    uint32_t last_id = a->world->last_id;
    if (!a->alone && !a->failed)
        asked->migrate(a, 0, asked->user);
    for (block *home = NULL; (home = next_saved(a, home, &set));)
        EACH_LANE (lane, set)
            if (!a->failed && agent_id(home->handles[lane]) <= last_id)
                asked->migrate(a, home->handles[lane], asked->user);
}

/* A few bytes can stand for a huge map, so a save may add no more than the memory limit. */
static void read_state(archive *a)
{
    memory *mem = a->world->mem;
    size_t limit = mem->limit;
    bool limited = mem->limited;
    if (limit && limit <= SIZE_MAX - mem->used && !a->seamless) {
        mem->limit += mem->used;
        mem->limited = true;
    }
    keep_state(a);
    mem->limit = limit;
    mem->limited = limited;
}

static void read_rest(archive *a)
{
    const save *s = a->save;
    a->world->loading = true;
    section_begin(a, "play", 1, &(size_t){0}); /* a world alone can be loaded from a play's save */
    section_keep(a, "tables", keep_tables);
    read_state(a);
    for (uint32_t i = 0; i < s->section_count; i++)
        if (!s->sections[i].opened)
            archive_fail(a, WITS_ERROR_LOAD,
                         "the save is from a newer version of Wits: it has a section \"%s\"",
                         s->sections[i].name);
    if (s->asked->report && !a->failed)
        s->asked->report(a, s->asked->user);
    if (s->asked->migrate)
        migrate(a, s->asked);
}

/* The acts that this finds may have learned tables, and losses. It is too late to refuse them. */
static void read_postponed(archive *a)
{
    const save *s = a->save;
    uint32_t losses = a->losses.count;
    lanes set;
    if (a->failed || !s->postponed.count)
        return;
    for (block *home = NULL; (home = next_saved(a, home, &set));)
        acts_renest_late(a, home, set);
    uint32_t deferrals = a->deferrals.count;
    if (s->qtables.count)
        section_keep(a, "qtables", qtables_keep);
    while (a->failed && a->deferrals.count > deferrals) {
        const deferral *undone = &a->deferrals.items[--a->deferrals.count];
        undone->finish(a->world, undone->data, false);
    }
    if (s->asked->report && a->losses.count > losses)
        s->asked->report(a, s->asked->user);
    a->failed = false;
}

static void go_on(archive *a)
{
    lanes set;
    for (block *home = NULL; (home = next_saved(a, home, &set));)
        acts_go_on(a, home, set);
}

static void load_world(archive *a)
{
    world *w = a->world, *aside = contents_make_aside(w, &a->save->room);
    if (!aside) {
        archive_no_memory(a);
        return;
    }
    contents_exchange(w, aside);
    a->before = aside;
    section_keep(a, "roster", roster_keep);
    if (a->seamless)
        contents_hand_over(w, aside, w);
    contents_show_handles(w, aside, false);
    read_rest(a);
    contents_show_handles(w, aside, true);
    if (a->failed && a->seamless)
        contents_hand_over(w, w, aside);
    if (!a->failed && !a->seamless) {
        contents_exchange(w, aside);
        contents_show_handles(w, aside, false);
        agents_despawn_all(w);
        contents_show_handles(w, aside, true);
        contents_exchange(w, aside);
    }
    read_postponed(a);
    finish_deferrals(a);
    if (!a->failed)
        contents_exchange(w, aside);
    contents_discard(w, aside);
}

static void load_loner(archive *a)
{
    world *w = a->world;
    section_keep(a, "roster", roster_keep);
    read_rest(a);
    read_postponed(a);
    finish_deferrals(a);
    seat at = seat_of(w, a->is);
    if (!a->failed || !at.block)
        return;
    frame f = frame_of(at.block);
    program_wipe(&f, at.lane);
    instances_drop_parked(at);
    post_recall(at);
    agent_unspawn(at);
}

symbol *world_peek_note(world *w, const save_scripts *scripts, const char *bytes, size_t size)
{
    save *s = save_begin(w, scripts, true);
    symbol *note = NULL;
    if (!s)
        return NULL;
    if (format_open(&s->archive, bytes, size))
        open_play(&s->archive, &note);
    if (save_end(s))
        return note;
    symbol_drop(note);
    return NULL;
}

bool world_load(world *w, const load_request *asked, wits_agent *agent)
{
    save *s = save_begin(w, asked->scripts, true);
    if (!s)
        return false;
    archive *a = &s->archive;
    s->asked = asked;
    s->play = asked->play;
    a->alone = asked->alone;
    a->seamless = asked->seamless;
    if (format_open(a, asked->bytes, asked->size))
        section_keep(a, "programs", programs_keep);
    if (!a->failed)
        (a->alone ? load_loner : load_world)(a);
    w->loading = false;
    if (!a->failed)
        go_on(a);
    /* Last, as the scripts that a load runs may draw from it. */
    uint64_t *stream = a->failed || a->alone ? NULL : s->scripts->shared_stream(w);
    if (stream)
        *stream = s->shared_stream;
    *agent = a->failed ? 0 : a->is;
    return save_end(s);
}
