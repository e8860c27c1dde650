#include "inspect/film.h"

#include "base/hash.h"
#include "core/agent.h"
#include "core/describe.h"
#include "inspect/camera.h"
#include "inspect/flaps.h"
#include "inspect/scenery.h"
#include "space/squads.h"

/* A track is packed early once it has LARGE_PIECE bytes, and all are at MOST_PENDING. */
enum { LARGE_PIECE = 1 << 17, MOST_PENDING = 1 << 26, MOST_PROGRAMS_HELD = 1024 };

typedef struct {
    wits_agent agent;
    uint32_t seen_in; /* a shot */
    uint64_t label;   /* a hash of what the index last said of it */
    bool gone;
    track track;
    flap_watch flaps;
} subject;

/* A report that waits for the next shot, which tells what the film calls its tick. */
typedef struct {
    trace_entry entry; /* nothing in it is held */
    uint32_t brain;    /* its name, among the texts */
    size_t error_size; /* of an error's part of `error_words`; 0 for an entry of the trace */
} report;

struct film {
    listener listener;
    world *world; /* NULL once it has gone */
    encoder encoder;
    cast cast;
    camera camera;
    track world_track;
    map subjects_by_id;
    ARRAY(subject *) subjects; /* until they have gone and been packed */
    ARRAY(report) reports;
    ARRAY(uint32_t) swept; /* the names given to film_sweep in this shot */
    text error_words;
    uint32_t followed_id;
    wits_agent followed;
    bool made_trace; /* the world would keep none by itself */
};

static memory *memory_of(film *f)
{
    return &f->encoder.mem;
}

/* ---- Listening ---- */

static bool is_filmed(const film *f, wits_agent agent)
{
    return !f->encoder.def.live || agent_id(agent) == f->followed_id;
}

static uint32_t identify(listener *self, const frame *in, const node *n)
{
    return cast_identify(&((film *)self)->cast, in, n);
}

static void hear_trace(listener *self, const trace_entry *told)
{
    film *f = (film *)self;
    if (!told->head.act_id || !is_filmed(f, told->head.agent) || f->encoder.failed)
        return;
    report heard = {*told, encoder_name(&f->encoder, told->act->program->brain->name)};
    encoder_check(&f->encoder, array_push(memory_of(f), &f->reports, heard));
}

static void put_symbol(pen *p, const symbol *of)
{
    pen_bytes(p, of ? of->bytes : "", of ? of->length : 0);
}

static void hear_error(listener *self, const error_report *taken)
{
    film *f = (film *)self;
    size_t before = f->error_words.length;
    pen p = {&f->error_words};
    pen_string(&p, report_message(taken));
    put_symbol(&p, taken->cause);
    put_symbol(&p, taken->traceback);
    report heard = {{taken->head, .tick = f->world->ticks},
                    encoder_literal(&f->encoder, ""),
                    f->error_words.length - before};
    encoder_check(&f->encoder, !f->error_words.cut && array_push(memory_of(f), &f->reports, heard));
}

static void watch(film *f, seat only)
{
    for (uint32_t i = 0; i < f->world->blocks.count; i++)
        f->world->blocks.items[i]->watched = 0;
    if (only.block)
        only.block->watched = lane_bit(only.lane);
}

static void leave_world(listener *self)
{
    film *f = (film *)self;
    reports *all = &f->world->reports;
    watch(f, (seat){0});
    cast_release(&f->cast);
    all->listener = NULL;
    all->tracing &= !f->made_trace;
    if (!all->tracing)
        trace_clear(f->world);
    for (uint32_t i = 0; i < all->trace.count; i++)
        all->trace.items[i].head.act_id = 0;
    for (uint32_t i = 0; i < all->errors.count; i++)
        all->errors.items[i].head.act_id = 0;
    f->world = NULL;
}

/* ---- Who there is ---- */

static subject *subject_for(film *f, wits_agent agent)
{
    subject *found = map_get(&f->subjects_by_id, agent_id(agent));
    if (!found && array_reserve(memory_of(f), &f->subjects, 1) &&
        (found = map_add(memory_of(f), &f->subjects_by_id, agent_id(agent), sizeof *found))) {
        found->track.number = (uint64_t)TRACK_WORLD + agent_id(agent);
        f->subjects.items[f->subjects.count++] = found;
    }
    if (encoder_check(&f->encoder, found))
        found->agent = agent;
    return found;
}

static void subject_free(film *f, subject *gone)
{
    map_remove(&f->subjects_by_id, agent_id(gone->agent));
    track_free(&f->encoder, &gone->track);
    flaps_free(&gone->flaps, memory_of(f));
    memory_free(memory_of(f), gone, sizeof *gone);
}

static void list_agent(film *f, subject *who, uint32_t brain_name, uint32_t root, const char *name)
{
    uint64_t label = (uint64_t)brain_name << 32 | root;
    label = hash_string(label, name) | 1;
    if (label == who->label && !who->gone)
        return;
    who->label = label;
    who->gone = false;
    pen line = index_begin(&f->encoder, "agent");
    pen_number(&line, agent_id(who->agent));
    pen_number(&line, brain_name);
    pen_number(&line, root);
    pen_string(&line, name);
    index_end(&line);
}

static void list_seated(film *f, subject *who, seat at)
{
    const brain *mind = at.block->brain;
    list_agent(f, who, encoder_name(&f->encoder, mind->name),
               cast_mount(&f->cast, 0, mind->program).root, agent_name(at));
}

static void take_agent(film *f, seat at)
{
    subject *who = subject_for(f, seat_agent(at));
    if (!who)
        return;
    who->seen_in = f->encoder.shot;
    list_seated(f, who, at);
    camera_take_agent(&f->camera, &who->track, at);
}

/* Those that the shot has passed over have gone, or are not followed. */
static void take_the_rest(film *f)
{
    for (uint32_t i = 0; i < f->subjects.count; i++) {
        subject *who = f->subjects.items[i];
        if (who->gone || who->seen_in == f->encoder.shot)
            continue;
        track_sweep(&f->encoder, &who->track);
        seat at = seat_of(f->world, who->agent);
        who->gone = !at.block;
        if (at.block) {
            list_seated(f, who, at);
        } else {
            pen line = index_begin(&f->encoder, "gone");
            pen_number(&line, agent_id(who->agent));
            index_end(&line);
        }
    }
}

/* ---- Shots ---- */

static void take_report(film *f, const report *heard, const char *words)
{
    const report_head *head = &heard->entry.head;
    subject *who = head->agent ? subject_for(f, head->agent) : NULL;
    seat at = seat_of(f->world, head->agent);
    if (who && !who->label && at.block)
        list_seated(f, who, at);
    else if (who && !who->label)
        list_agent(f, who, heard->brain, 0, NULL);
    if (heard->error_size) {
        pen line = index_begin(&f->encoder, "error");
        pen_number(&line, agent_id(head->agent));
        pen_number(&line, head->act_id);
        pen_json(&line, words, heard->error_size);
        index_end(&line);
    } else if (who) {
        camera_take_step(&f->camera, &who->track, &heard->entry);
        flaps_hear(&who->flaps, &f->cast, &heard->entry);
    }
}

/* What a game does between two ticks belongs to the second, whose shot is the first to show it. */
static void take_reports(film *f, uint64_t tick)
{
    encoder *e = &f->encoder;
    const char *words = text_string(&f->error_words);
    e->tick = e->shot > 1 && e->tick < tick ? e->tick + 1 : tick;
    for (uint32_t i = 0; i < f->reports.count && !e->failed; i++) {
        const report *heard = &f->reports.items[i];
        uint64_t ago = f->world->ticks - heard->entry.tick;
        if (ago < tick - e->tick)
            e->tick = tick - ago;
        take_report(f, heard, words);
        words += heard->error_size;
    }
    f->reports.count = 0;
    text_clear(&f->error_words);
    e->tick = tick;
}

typedef struct {
    viewer viewer;
    world *world;
    pen *pen;
} key_writer;

static void write_key(viewer *self, const symbol *name, const value *held)
{
    const key_writer *to = (key_writer *)self;
    pen_value(pen_key_bytes(to->pen, name->bytes, name->length), to->world, held);
}

static void take_squad(film *f, squad *of)
{
    pen *p = film_pen(f);
    pen_open(p, '{');
    pen_string(pen_key(p, "name"), of->name ? of->name->bytes : NULL);
    pen_open(pen_key(p, "members"), '[');
    for (uint32_t i = 0; i < of->board.members.count; i++)
        pen_number(p, agent_id(of->board.members.items[i]));
    pen_close(p, ']');
    pen_open(pen_key(p, "keys"), '{');
    show_board(&(key_writer){{.key = write_key}, f->world, p}.viewer, f->world, &of->board);
    pen_close(p, '}');
    pen_close(p, '}');
    film_set(f, "squad", of->number);
}

static void sweep_world(film *f)
{
    track *t = &f->world_track;
    for (uint32_t i = 0; i < t->channels.count; i++) {
        channel *each = &t->channels.items[i];
        for (uint32_t j = 0; each->holds && each->shot != f->encoder.shot && j < f->swept.count;
             j++)
            if (each->name == f->swept.items[j])
                channel_unset(&f->encoder, t, each);
    }
    f->swept.count = 0;
}

static void take_world(film *f)
{
    world *w = f->world;
    pen_number(film_pen(f), w->now);
    film_set(f, "time", 0);
    camera_take_board(&f->camera, &f->world_track, &w->board);
    film_sweep(f, "key");
    const squad_service *all = service_state(w, SERVICE_SQUADS);
    seat followed = film_followed(f);
    for (uint32_t i = 0; all && !film_is_live(f) && i < all->squads.count; i++)
        take_squad(f, all->squads.items[i]);
    if (followed.block && squad_of(followed))
        take_squad(f, squad_of(followed));
    film_sweep(f, "squad");
    scenery_shoot(f);
    sweep_world(f);
}

/* A load gives an agent another place, and so another handle. */
static seat find_followed(film *f)
{
    seat at = seat_of(f->world, f->followed);
    if (agent_id(f->followed) != f->followed_id || !at.block)
        at = f->followed_id ? seat_of_id(f->world, f->followed_id) : (seat){0};
    f->followed = at.block ? seat_agent(at) : 0;
    watch(f, at);
    return at;
}

bool film_shoot(film *f, uint64_t tick)
{
    encoder *e = &f->encoder;
    world *w = f->world;
    if (!w)
        return !e->failed;
    (f->made_trace ? trace_clear : trace_tell)(w);
    e->shot++;
    take_reports(f, tick < e->tick ? e->tick : tick);
    if (e->failed)
        return false;
    if (f->cast.programs.count > MOST_PROGRAMS_HELD)
        cast_release(&f->cast);
    seat at = e->def.live ? find_followed(f) : seat_next(w, (seat){0});
    for (; at.block; at = e->def.live ? (seat){0} : seat_next(w, at))
        take_agent(f, at);
    take_the_rest(f);
    take_world(f);
    if (e->shot == 1) {
        pen line = index_begin(e, "first");
        index_end(&line);
    }
    return encoder_check(e, !f->cast.writer.details.cut) && !e->failed;
}

bool film_pack(film *f, bool all, text *out)
{
    encoder *e = &f->encoder;
    size_t pending = 0;
    for (uint32_t i = 0; i < f->subjects.count; i++)
        pending += f->subjects.items[i]->track.pending;
    size_t least = all || pending > MOST_PENDING ? 0 : LARGE_PIECE;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < f->subjects.count; i++) {
        subject *who = f->subjects.items[i];
        if (who->track.pending && (who->gone || who->track.pending >= least))
            track_pack(e, &who->track, out);
        if (who->gone)
            subject_free(f, who);
        else
            f->subjects.items[kept++] = who;
    }
    f->subjects.count = kept;
    if (f->world_track.pending >= least * 8)
        track_pack(e, &f->world_track, out);
    if (all && e->shot) {
        pen line = index_begin(e, "last");
        index_end(&line);
    }
    if (e->index.length >= least * 8)
        index_pack(e, out);
    return !e->failed;
}

/* ---- The film ---- */

film *film_begin(world *w, const film_def *def)
{
    memory mem = memory_make(def->allocate, def->user);
    film *f = w->reports.listener ? NULL : memory_alloc(&mem, sizeof *f);
    if (!f)
        return NULL;
    *f = (film){{identify, hear_error, hear_trace, leave_world}, w, .world_track = {TRACK_WORLD}};
    encoder_begin(&f->encoder, mem, def);
    cast_begin(&f->cast, &f->encoder, w);
    camera_begin(&f->camera, &f->encoder, &f->cast, w);
    f->error_words.mem = memory_of(f);
    pen line = index_begin(&f->encoder, "title");
    pen_string(&line, def->title ? def->title : "");
    pen_boolean(&line, def->live);
    index_end(&line);
    f->made_trace = !def->live && !w->reports.tracing;
    w->reports.tracing |= f->made_trace;
    w->reports.listener = &f->listener;
    return f;
}

void film_free(film *f)
{
    if (!f)
        return;
    if (f->world)
        leave_world(&f->listener);
    for (uint32_t i = 0; i < f->subjects.count; i++)
        subject_free(f, f->subjects.items[i]);
    array_free(memory_of(f), &f->subjects);
    array_free(memory_of(f), &f->reports);
    array_free(memory_of(f), &f->swept);
    map_free(memory_of(f), &f->subjects_by_id);
    text_free(&f->error_words);
    track_free(&f->encoder, &f->world_track);
    camera_free(&f->camera);
    cast_free(&f->cast);
    encoder_free(&f->encoder);
    memory mem = f->encoder.mem;
    memory_free(&mem, f, sizeof *f);
}

size_t film_memory(const film *f)
{
    return f->encoder.mem.used;
}

void film_follow(film *f, uint32_t id)
{
    f->followed_id = id;
}

void film_add_source(film *f, const char *where)
{
    cast_add_source(&f->cast, where);
}

void film_add_error(film *f, const char *message, const char *cause, const char *traceback)
{
    pen line = index_begin(&f->encoder, "error");
    pen_number(&line, 0); /* of no agent */
    pen_number(&line, 0); /* and no act */
    pen_string(&line, message);
    pen_string(&line, cause);
    pen_string(&line, traceback);
    index_end(&line);
}

void film_note(film *f, const char *name, const char *json, size_t length)
{
    pen line = index_begin(&f->encoder, "note");
    pen_string(&line, name);
    pen_bytes(&line, json, length);
    index_end(&line);
}

/* ---- The world's track ---- */

world *film_world(const film *f)
{
    return f->world;
}

bool film_is_live(const film *f)
{
    return f->encoder.def.live;
}

seat film_followed(const film *f)
{
    return seat_of(f->world, f->followed);
}

pen *film_pen(film *f)
{
    return encoder_pen(&f->encoder);
}

static channel *world_channel(film *f, const char *name, uint64_t number)
{
    return track_channel(&f->encoder, &f->world_track, encoder_literal(&f->encoder, name), number,
                         0);
}

void film_set(film *f, const char *name, uint64_t number)
{
    channel_set(&f->encoder, &f->world_track, world_channel(f, name, number));
}

bool film_same(film *f, const char *name, uint64_t number, uint64_t stamp)
{
    return channel_same(&f->encoder, &f->world_track, world_channel(f, name, number), stamp);
}

void film_sweep(film *f, const char *name)
{
    uint32_t position = encoder_literal(&f->encoder, name);
    encoder_check(&f->encoder, array_push(memory_of(f), &f->swept, position));
}
