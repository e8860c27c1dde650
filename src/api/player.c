#include "api/player.h"

#include "base/file.h"
#include "base/hash.h"

#include <inttypes.h>

enum { DEPTH_LIMIT = 16 };

typedef struct {
    player *player;
    const char *name;
} played_function;

/* ---- Stopping ---- */

wits_status player_no_memory(player *p)
{
    p->over = !fault_no_memory(&p->problem);
    return WITS_ERROR_MEMORY;
}

/* Once the two sides have made different calls, the recorded answers no longer fit. */
static text derail(player *p, wits_agent agent)
{
    difference *only = &p->found.first[0];
    *only = (difference){ASPECT_COUNT, agent_id(agent)};
    p->found.count = 1;
    p->over = true;
    text out = text_in(only->message, sizeof only->message);
    if (agent) {
        agent_describe(&out, p->world, agent_id(agent));
        text_add(&out, ": ");
    }
    return out;
}

static void add_callback(text *out, const callback *made, wits_agent agent, wits_agent about)
{
    static const char *const words[CALLBACK_KIND_COUNT] = {
        "starts the host act",     "updates the host act", "stops the host act",
        "calls the host function", "asks the host to",     "calls the load's"};
    if (!made) {
        text_add(out, "asks no more of the host");
        return;
    }
    text_format(out, "%s \"%.80s\"", words[made->kind], made->name);
    if (agent != about)
        text_format(out, agent ? " for agent %" PRIu32 : " for nobody more", agent_id(agent));
}

/* Either may be NULL. The agents are the first in which the two calls differ. */
static void callbacks_differ(player *p, const callback *ours, wits_agent our_agent,
                             const callback *theirs, wits_agent their_agent)
{
    wits_agent about =
        !our_agent || (their_agent && their_agent < our_agent) ? their_agent : our_agent;
    text out = derail(p, about);
    text_add(&out, "the replay ");
    add_callback(&out, ours, our_agent, about);
    if (ours && theirs && ours->kind == theirs->kind && our_agent == their_agent &&
        strcmp(ours->name, theirs->name) == 0) {
        text_add(&out,
                 ours->kind == CALLBACK_STOP ? " for another reason" : " with other arguments");
        text_add(&out, " than the recording");
        return;
    }
    text_add(&out, ", but the recording ");
    add_callback(&out, theirs, their_agent, about);
}

/* Takes the callback that comes next, if one does. The replay goes on only if it is `ours`, or if
 * neither side has one. */
static bool match_callback(player *p, const callback *ours)
{
    entry next = p->from->next.kind == ENTRY_CALLBACK ? tape_take(p->from) : (entry){ENTRY_DONE};
    callback recorded = {(callback_kind)(next.head[0].u % CALLBACK_KIND_COUNT),
                         next.head[1].s.bytes ? next.head[1].s.bytes : "", (uint32_t)next.head[2].u,
                         NULL, next.row_count};
    const callback *theirs = next.kind == ENTRY_CALLBACK ? &recorded : NULL;
    bool alike = ours && theirs && ours->kind == theirs->kind && ours->digest == theirs->digest &&
                 strcmp(ours->name, theirs->name) == 0;
    for (size_t i = 0; ours || theirs; i++) {
        tape_field their = {0};
        if (i < recorded.count)
            tape_row(p->from, &next, &their);
        wits_agent our = ours && i < ours->count ? ours->agents[i] : 0;
        if (!alike || our != their.a)
            callbacks_differ(p, ours, our, theirs, their.a);
        if (p->over || !our)
            break;
    }
    return !p->over;
}

/* Takes the entry that must come next. The end of a tape that is cut short is no failure. */
static bool expect(player *p, entry_kind kind, entry *taken)
{
    if (p->over || !match_callback(p, NULL))
        return false;
    *taken = tape_take(p->from);
    p->over = taken->kind != kind;
    if (p->over && taken->kind != ENTRY_KIND_COUNT)
        fault_set(&p->problem, WITS_ERROR_LOAD,
                  "the recording is damaged: its calls after tick %" PRIu64 " are out of order",
                  p->ticks);
    return !p->over;
}

/* ---- Calls ---- */

static uint64_t file_number(const char *path)
{
    return hash_string(0, path) | 1;
}

static void keep_script(player *p, map *table, const char *path, span bytes)
{
    span *kept = arena_alloc(&p->arena, sizeof *kept);
    if (kept && map_put(&p->mem, table, file_number(path ? path : ""), kept))
        *kept = bytes;
    else
        player_no_memory(p);
}

static void keep_file(player *p, const entry *file)
{
    keep_script(p, &p->files, file->head[0].s.bytes, file->head[1].s);
}

void player_keep_string(player *p, const char *name, const char *source)
{
    keep_script(p, &p->strings, name, span_of(source));
}

bool player_source(player *p, const char *name, text *into)
{
    const span *kept = map_get(&p->strings, file_number(name));
    kept = kept ? kept : map_get(&p->files, file_number(name));
    if (player_edited(p, name, into))
        return true;
    text_clear(into);
    if (kept && kept->bytes)
        text_add_bytes(into, kept->bytes, kept->size);
    return into->length && !into->cut;
}

static void feed(player *p, entry_kind until);

static void judge(player *p, entry_kind kind, wits_status status, bool had_succeeded)
{
    bool succeeded = status == WITS_OK || status == WITS_ERROR_SCRIPT;
    if (p->over || succeeded == had_succeeded)
        return;
    if (status == WITS_ERROR_LOAD || status == WITS_ERROR_MEMORY) {
        p->over = !fault_set(&p->problem, status, "%s", wits_last_error(p->world));
        return;
    }
    text out = derail(p, 0);
    text_format(&out, "the game's call of %s %s in the replay, but not in the recording",
                entry_forms[kind].functions, succeeded ? "succeeds" : "fails");
    if (!succeeded)
        text_format(&out, ": %s", wits_last_error(p->world));
}

/* Where a call fails only in the replay, that is told, and not the callbacks that it has missed. */
static void make_call(player *p, entry *call)
{
    wits_status status = player_call(p, call);
    entry done = {.head = {{true}}};
    if (entry_forms[call->kind].role == ROLE_RUNS && status != WITS_ERROR_MEMORY) {
        bool failed = status != WITS_OK && status != WITS_ERROR_SCRIPT;
        feed(p, ENTRY_DONE);
        if (!failed || p->from->next.kind == ENTRY_DONE)
            expect(p, ENTRY_DONE, &done);
    }
    judge(p, call->kind, status, done.head[0].u);
}

/* Makes the calls that come before the next mark, or before an entry of this kind. */
static void feed(player *p, entry_kind until)
{
    for (entry_kind kind; !p->over && (kind = p->from->next.kind) != until &&
                          kind != ENTRY_KIND_COUNT && entry_forms[kind].role != ROLE_MARK;) {
        entry next = tape_take(p->from);
        if (kind == ENTRY_FILE) {
            keep_file(p, &next);
        } else if (entry_forms[kind].role != ROLE_ASIDE && ++p->depth > DEPTH_LIMIT) {
            p->over = !fault_set(&p->problem, WITS_ERROR_LOAD,
                                 "the recording is damaged: its calls nest too deep");
        } else if (entry_forms[kind].role != ROLE_ASIDE) {
            make_call(p, &next);
            p->depth--;
        }
    }
}

/* ---- The game's side ---- */

/* Does what the game did inside the callback, and takes the entry that has its answer. */
static bool answer(player *p, callback asked, entry_kind kind, entry *given)
{
    feed(p, ENTRY_CALLBACK);
    p->over |= p->from->next.kind == ENTRY_KIND_COUNT;
    if (p->over || !match_callback(p, &asked))
        return false;
    feed(p, kind);
    return expect(p, kind, given);
}

static void play_act(callback_kind kind, const wits_call *call)
{
    player *p = call->user;
    entry given;
    if (!answer(p, callback_of_act(kind, call), ENTRY_ACTED, &given) || kind != CALLBACK_UPDATE)
        return;
    for (size_t i = 0; i < call->count && i < given.row_count; i++) {
        tape_field how;
        tape_row(p->from, &given, &how);
        call->outcomes[i] = (wits_outcome)how.u;
    }
}

static void play_start(wits_world *w, const wits_call *call)
{
    play_act(CALLBACK_START, call);
}

static void play_update(wits_world *w, const wits_call *call)
{
    play_act(CALLBACK_UPDATE, call);
}

static void play_stop(wits_world *w, const wits_call *call)
{
    play_act(CALLBACK_STOP, call);
}

static bool play_function(wits_world *w, void *user, const wits_value *args, size_t count,
                          wits_value *result)
{
    const played_function *own = user;
    entry given;
    if (!answer(own->player, callback_of_function(w, own->name, args, count), ENTRY_RETURNED,
                &given))
        return false;
    *result = given.head[1].v;
    return given.head[0].u;
}

wits_status player_read_route(player *p, entry *from, wits_path *route)
{
    if (!array_reserve(&p->mem, &p->steps, from->row_count))
        return player_no_memory(p);
    for (uint32_t i = 0; i < from->row_count; i++) {
        tape_field step[2];
        tape_row(p->from, from, step);
        p->steps.items[i] = (wits_path_step){step[0].p, (wits_move)step[1].u};
    }
    *route = (wits_path){p->steps.items, from->row_count, from->head[0].n, from->head[1].u,
                         from->head[2].s.bytes};
    return WITS_OK;
}

static void play_route(wits_world *w, void *user, wits_agent agent,
                       const wits_path_question *question, wits_path *route)
{
    entry given;
    if (answer(user, callback_of_route(&agent, question), ENTRY_ROUTED, &given))
        player_read_route(user, &given, route);
}

/* Edited scripts may print more, or less, and still replay. */
static void play_log(void *user, wits_log_level level, const char *message)
{
    player *p = user;
    if (p->over || p->from->next.kind != ENTRY_LOG)
        return;
    feed(p, ENTRY_LOGGED);
    if (p->from->next.kind == ENTRY_LOGGED)
        tape_take(p->from);
}

static void play_report(wits_world *w, void *user, const wits_loss *lost)
{
    play_log(user, WITS_LOG_PRINT, lost->cause);
}

static bool play_migrate(wits_world *w, void *user, wits_agent agent)
{
    entry given;
    return answer(user, callback_of_migration(&agent), ENTRY_RETURNED, &given) && given.head[0].u;
}

wits_status player_load(player *p, const entry *call)
{
    const tape_field *f = call->head;
    wits_load_def def = {sizeof def, p, f[2].u ? play_report : NULL, f[3].u ? play_migrate : NULL};
    return f[1].u ? wits_load_agent(p->world, f[0].s.bytes, f[0].s.size, &def, &(wits_agent){0})
                  : wits_load(p->world, f[0].s.bytes, f[0].s.size, &def);
}

/* The folder may stand for any that leads to the file. Nothing outside it is read. */
const char *player_edited(player *p, const char *path, text *into)
{
    for (const char *rest = path; p->edits && rest; rest = strpbrk(rest, "/\\")) {
        char bytes[4096];
        text place = text_in(bytes, sizeof bytes);
        rest += strspn(rest, "/\\");
        text_format(&place, "%s/%s", p->edits, rest);
        if (!place.cut && !strstr(rest, "..") && file_read(into, bytes)) {
            p->edits_read++;
            return text_string(into);
        }
    }
    return NULL;
}

static bool play_read(void *user, const char *path, const char **bytes, size_t *size)
{
    player *p = user;
    while (!p->over && p->from->next.kind == ENTRY_FILE) {
        entry file = tape_take(p->from);
        keep_file(p, &file);
    }
    const span *kept = map_get(&p->files, file_number(path));
    const char *edited = player_edited(p, path, &p->file);
    span found = edited ? (span){edited, p->file.length} : kept ? *kept : (span){0};
    *bytes = found.bytes;
    *size = found.size;
    return found.bytes;
}

wits_status player_provide(player *p, const entry *call)
{
    const tape_field *f = call->head;
    if (call->kind == ENTRY_PROVIDE_ROUTES)
        return wits_provide_paths(p->world, f[0].u ? play_route : NULL, p);
    if (call->kind == ENTRY_PROVIDE_ACT)
        return wits_provide_act(p->world, f[0].s.bytes,
                                &(wits_act_def){sizeof(wits_act_def), p, f[1].u ? play_start : NULL,
                                                f[2].u ? play_update : NULL,
                                                f[3].u ? play_stop : NULL, f[4].u});
    played_function *made = arena_alloc(&p->arena, sizeof *made);
    if (!made)
        return player_no_memory(p);
    *made = (played_function){p, f[0].s.bytes};
    return wits_provide_function(p->world, made->name, play_function, made);
}

/* ---- Playing ---- */

bool player_open(player *p, tape *from, const char *edits)
{
    *p = (player){from, .edits = edits, .mem = memory_make(NULL, NULL)};
    p->arena.mem = p->file.mem = p->source.mem = &p->mem;
    const tape_field *f = from->opening.head;
    wits_world_def def = {sizeof def,
                          p,
                          .log = f[9].u ? play_log : NULL,
                          .read = play_read,
                          .seed = f[1].u,
                          .memory_limit = (size_t)f[2].u,
                          .instruction_budget = f[3].u,
                          .turn_budget = (uint32_t)f[4].u,
                          .tick_path = (wits_tick_path)(f[5].u % (WITS_TICK_PLAIN + 1)),
                          .plan_budget = f[6].u,
                          .path_budget = f[7].u,
                          .job_budget = f[8].u};
    if (wits_world_create(&def, &p->world) != WITS_OK)
        player_no_memory(p);
    p->seen.out.world = p->world;
    feed(p, ENTRY_TICK);
    return p->problem.status == WITS_OK;
}

bool player_step(player *p)
{
    bool last = p->ticks == p->from->ticks;
    entry mark;
    p->found.count = 0;
    p->over |= last && !p->from->complete;
    p->ticks += !last && !p->over;
    feed(p, ENTRY_TICKED);
    if (expect(p, last ? ENTRY_END : ENTRY_TICKED, &mark))
        p->over = !changes_check(&p->seen, &mark, &p->found, &p->problem) || last;
    return p->problem.status == WITS_OK;
}

void player_free(player *p)
{
    p->over = true;
    if (p->world)
        observer_free(&p->seen);
    wits_world_destroy(p->world);
    p->world = NULL;
    arena_free(&p->arena);
    array_free(&p->mem, &p->brains);
    array_free(&p->mem, &p->keys);
    array_free(&p->mem, &p->steps);
    map_free(&p->mem, &p->files);
    map_free(&p->mem, &p->strings);
    text_free(&p->file);
    text_free(&p->source);
}
