#include "inspect/live.h"

#include "inspect/backlog.h"
#include "inspect/breaks.h"
#include "inspect/film.h"
#include "inspect/profile_trace.h"
#include "inspect/roster.h"

/* Long enough for a page to join again. */
enum { ATTENTION = 3 };

struct live {
    listener ear; /* first; it is the world's for the whole session, and passes on to the film's */
    listener *film_ear;
    world *world; /* NULL once it has gone */
    memory mem;   /* its own, so that watching counts against no script's limit */
    text title, scratch;
    live_def def;   /* but for its title */
    bool profiling; /* the world's profile is this session's to stop */

    film *film;     /* NULL while nobody watches */
    uint64_t films; /* that have been begun */
    bool crowd;     /* the film follows one agent */
    uint64_t tick;  /* the world's, when it was last looked at */
    size_t film_limit;
    backlog stream;
    uint64_t furthest; /* that any viewer has read */
    uint32_t viewers, watched;
    uint32_t attention; /* calls of live_tell until it counts as unwatched */

    bool paused, ended;
    uint32_t steps; /* ticks that are allowed though paused */
    break_list breaks;
    uint32_t hit_agent; /* who has paused the game, or 0 */
    text hit_path;
    bool made_trace; /* for the breaks; neither the film nor the world's owner keeps one */
    bool untold;     /* the state has changed since it was last sent */
};

/* ---- Hearing ---- */

static uint32_t identify(listener *self, const frame *f, const node *n)
{
    listener *next = ((live *)self)->film_ear;
    return next ? next->identify(next, f, n) : 0;
}

static void hear_error(listener *self, const error_report *taken)
{
    listener *next = ((live *)self)->film_ear;
    if (next)
        next->error(next, taken);
}

/* With no viewer, nobody would know why the game had stopped. */
static void hear_trace(listener *self, const trace_entry *entry)
{
    live *l = (live *)self;
    if (l->film_ear)
        l->film_ear->trace(l->film_ear, entry);
    if (l->attention && !l->hit_agent && breaks_match(&l->breaks, entry, &l->hit_path)) {
        l->hit_agent = agent_id(entry->head.agent);
        l->paused = l->untold = true;
        l->steps = 0;
    }
}

static void hear_world_gone(listener *self)
{
    live *l = (live *)self;
    if (l->film_ear)
        l->film_ear->world_gone(l->film_ear);
    l->world = NULL;
    l->film_ear = NULL;
    l->ended = l->untold = true;
}

/* ---- The stream ---- */

static bool is_between_ticks(const live *l)
{
    return l->world && !l->world->busy;
}

/* Has the breaks hear of all that has started, and ends a trace that was only for them. */
static void take_trace(live *l)
{
    if (!l->world)
        return;
    l->world->reports.tracing &= !l->made_trace;
    l->made_trace = false;
    trace_tell(l->world);
}

static void stop_film(live *l)
{
    take_trace(l);
    if (l->world)
        l->world->reports.listener = l->film_ear;
    film_free(l->film);
    if (l->world)
        l->world->reports.listener = &l->ear;
    l->film = NULL;
    l->film_ear = NULL;
    l->furthest = 0;
    backlog_free(&l->stream);
}

static void write_state(const live *l, pen *p)
{
    pen_open(p, '{');
    pen_number(pen_key(p, "tick"), (double)l->tick);
    pen_boolean(pen_key(p, "paused"), l->paused);
    pen_boolean(pen_key(p, "ended"), l->ended);
    pen_boolean(pen_key(p, "crowd"), l->crowd);
    pen_number(pen_key(p, "watched"), l->watched);
    breaks_write(&l->breaks, pen_key(p, "breaks"));
    if (l->hit_agent) {
        pen_open(pen_key(p, "hit"), '{');
        pen_number(pen_key(p, "agent"), l->hit_agent);
        pen_string(pen_key(p, "act"), text_string(&l->hit_path));
        pen_close(p, '}');
    }
    pen_close(p, '}');
}

static void send_state(live *l)
{
    l->untold = false;
    if (!l->film)
        return;
    text_clear(&l->scratch);
    write_state(l, &(pen){&l->scratch});
    if (!backlog_add(&l->stream, 'S', &l->scratch))
        stop_film(l);
}

/* A film that cannot go on is stopped, and its viewers then join another. So is one that all
 * viewers have fallen behind, as nobody can read any more of it. */
static void send_shot(live *l)
{
    if (!l->film || !l->world)
        return;
    bool unread = l->furthest < l->stream.dropped;
    text_clear(&l->scratch);
    if (unread || !film_shoot(l->film, l->tick) || !film_pack(l->film, true, &l->scratch) ||
        (l->scratch.length && !backlog_add(&l->stream, 'F', &l->scratch)))
        stop_film(l);
}

static void *allocate_for_film(void *user, void *piece, size_t old_size, size_t new_size)
{
    const memory *mem = &((live *)user)->mem;
    return mem->allocate(mem->user, piece, old_size, new_size);
}

static bool read_for_film(void *user, const char *path, text *into)
{
    const live *l = user;
    return l->def.read(l->world, path, into);
}

static void start_film(live *l)
{
    stop_film(l);
    l->crowd = roster_size(l->world) > LIVE_CROWD;
    l->world->reports.listener = NULL;
    l->film = film_begin(l->world, &(film_def){text_string(&l->title), l->crowd, l,
                                               allocate_for_film, read_for_film});
    l->film_ear = l->world->reports.listener;
    l->world->reports.listener = &l->ear;
    l->films++;
    if (l->film && l->crowd)
        film_follow(l->film, l->watched);
    send_shot(l);
    l->film_limit = l->film ? 2 * film_memory(l->film) + LIVE_GROWTH : 0;
    send_state(l);
}

static bool is_outgrown(const live *l)
{
    return film_memory(l->film) > l->film_limit ||
           (!l->crowd && roster_size(l->world) > LIVE_CROWD);
}

/* Films what has happened since the last call. Another film begins after a load of an earlier tick,
 * and when the film has grown too large or the world into a crowd. */
static void catch_up(live *l, bool always)
{
    if (!is_between_ticks(l))
        return;
    uint64_t before = l->tick;
    l->tick = l->world->ticks;
    if (l->tick > before && l->steps)
        l->steps--;
    take_trace(l);
    if (l->film && (l->tick < before || is_outgrown(l)))
        (l->attention ? start_film : stop_film)(l);
    else if (l->tick != before || always)
        send_shot(l);
    l->untold |= l->paused && l->tick != before;
}

bool live_join(live *l, live_cursor *at)
{
    if (!is_between_ticks(l))
        return false;
    catch_up(l, false);
    if (!l->film || at->film != l->films || !backlog_has(&l->stream, at->offset)) {
        if (!l->film || l->stream.dropped)
            start_film(l);
        *at = (live_cursor){l->films};
    }
    if (!l->film)
        return false;
    l->viewers++;
    l->attention = ATTENTION;
    return true;
}

void live_leave(live *l)
{
    l->viewers--;
}

ptrdiff_t live_read(live *l, live_cursor *at, char *into, size_t most)
{
    if (!l->film || at->film != l->films || !backlog_has(&l->stream, at->offset))
        return -1;
    size_t size = backlog_read(&l->stream, at->offset, into, most);
    at->offset += size;
    l->furthest = at->offset > l->furthest ? at->offset : l->furthest;
    return (ptrdiff_t)size;
}

static bool set_profiling(live *l, bool wanted)
{
    if (!is_between_ticks(l))
        return false;
    if (wanted && !l->world->profile) {
        l->profiling = profile_start(l->world, l->def.clock, NULL);
        return l->profiling;
    }
    if (!wanted && l->profiling) {
        profile_stop(l->world);
        l->profiling = false;
    }
    return true;
}

/* A profile slows the game, so it ends with the last viewer. */
void live_tell(live *l, bool ended)
{
    catch_up(l, false);
    if (!l->viewers && l->attention && --l->attention == 0)
        set_profiling(l, false);
    l->ended |= ended;
    send_state(l);
}

/* ---- Orders ---- */

static void let_go(live *l, bool paused, uint32_t steps)
{
    l->paused = paused;
    l->steps = steps;
    l->hit_agent = 0;
}

static void watch(live *l, uint32_t id)
{
    l->watched = id;
    if (l->film && l->crowd) {
        film_follow(l->film, id);
        catch_up(l, true);
    }
}

bool live_obey(live *l, const live_order *order)
{
    if (order->agent > UINT32_MAX)
        return false;
    catch_up(l, false);
    l->untold = true;
    if (strcmp(order->verb, "pause") == 0) {
        l->paused = true;
        l->steps = 0;
    } else if (strcmp(order->verb, "continue") == 0) {
        let_go(l, false, 0);
    } else if (strcmp(order->verb, "step") == 0) {
        let_go(l, true, l->steps + 1);
    } else if (strcmp(order->verb, "watch") == 0) {
        watch(l, (uint32_t)order->agent);
    } else if (strcmp(order->verb, "profile") == 0 || strcmp(order->verb, "unprofile") == 0) {
        return set_profiling(l, order->verb[0] == 'p');
    } else if (strcmp(order->verb, "unbreak") == 0) {
        breaks_remove(&l->breaks, order->act, order->agent);
    } else {
        return strcmp(order->verb, "break") == 0 &&
               breaks_add(&l->breaks, order->act, order->agent);
    }
    return true;
}

bool live_may_tick(live *l)
{
    catch_up(l, false);
    if (l->untold)
        send_state(l);
    if (is_between_ticks(l) && l->breaks.count && l->attention && !l->world->reports.tracing)
        l->made_trace = l->world->reports.tracing = true;
    return !l->paused || l->steps;
}

const char *live_list(live *l, const char *search, uint64_t from, uint64_t count)
{
    if (!is_between_ticks(l))
        return NULL;
    text_clear(&l->scratch);
    roster_write(l->world, search, from, count < LIVE_PAGE ? count : LIVE_PAGE,
                 &(pen){&l->scratch});
    return l->scratch.cut ? NULL : text_string(&l->scratch);
}

const char *live_profile(live *l)
{
    if (!is_between_ticks(l) || !l->world->profile)
        return "null";
    text_clear(&l->scratch);
    bool written = profile_write_trace(l->world->profile, text_string(&l->title),
                                       PROFILE_PAGE_SLICES, &l->scratch);
    return written ? text_string(&l->scratch) : NULL;
}

/* ---- Opening and closing ---- */

live *live_open(world *w, const live_def *def)
{
    if (!world_is_open(w))
        return NULL;
    if (w->reports.listener) {
        fault_set(&w->fault, WITS_ERROR_STATE, "this world is being inspected already");
        return NULL;
    }
    memory mem = memory_make(w->mem->allocate, w->mem->user);
    live *l = memory_alloc(&mem, sizeof *l);
    if (!l) {
        fault_no_memory(&w->fault);
        return NULL;
    }
    *l = (live){
        {identify, hear_error, hear_trace, hear_world_gone}, .world = w, .mem = mem, .def = *def};
    l->title.mem = l->scratch.mem = l->hit_path.mem = &l->mem;
    l->stream.kept.mem = l->breaks.mem = &l->mem;
    l->tick = w->ticks;
    text_add(&l->title, def->title);
    w->reports.listener = &l->ear;
    return l;
}

void live_close(live *l)
{
    set_profiling(l, false);
    stop_film(l);
    if (l->world)
        l->world->reports.listener = NULL;
    breaks_free(&l->breaks);
    text_free(&l->title);
    text_free(&l->scratch);
    text_free(&l->hit_path);
    memory mem = l->mem;
    memory_free(&mem, l, sizeof *l);
}
