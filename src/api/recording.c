/* Recording a host, and comparing two worlds. The host's callbacks are wrapped in taps, which note
 * each call and its answer, so the engine has no test for a recording. A tap outlives the
 * recording, and then only passes the call on. */
#include "api/callbacks.h"

#include "base/file.h"
#include "persist/differences.h"

typedef struct {
    const char *name; /* its provider's */
    wits_act_def act;
    wits_function_fn *function;
    void *function_user;
} tap;

typedef struct taps {
    map by_provider;
    wits_world_def def; /* the host's own */
    wits_path_fn *find_route;
    void *find_route_user;
    text file; /* the last that was read from the file system */
} taps;

/* ---- Taps ---- */

void api_note_callback(world *w, callback made)
{
    API_NOTE_ROWS(w, ENTRY_CALLBACK, made.count, {made.kind}, TEXT_FIELD(made.name), {made.digest});
    for (size_t i = 0; API_RECORDS(w) && i < made.count; i++)
        API_NOTE_ROW(w, {made.agents[i]});
}

static void pass_on(world *w, callback_kind kind, const wits_call *tapped)
{
    const wits_act_def *own = &((const tap *)tapped->user)->act;
    wits_call call = *tapped;
    call.user = own->user;
    api_note_callback(w, callback_of_act(kind, &call));
    (kind == CALLBACK_START  ? own->start
     : kind == CALLBACK_STOP ? own->stop
                             : own->update)(w, &call);
    size_t count = kind == CALLBACK_UPDATE ? call.count : 0;
    API_NOTE_ROWS(w, ENTRY_ACTED, count, {0});
    for (size_t i = 0; API_RECORDS(w) && i < count; i++)
        API_NOTE_ROW(w, {call.outcomes[i]});
}

static void tap_start(wits_world *w, const wits_call *call)
{
    pass_on(w, CALLBACK_START, call);
}

static void tap_update(wits_world *w, const wits_call *call)
{
    pass_on(w, CALLBACK_UPDATE, call);
}

static void tap_stop(wits_world *w, const wits_call *call)
{
    pass_on(w, CALLBACK_STOP, call);
}

static bool tap_function(wits_world *w, void *user, const wits_value *args, size_t count,
                         wits_value *result)
{
    const tap *own = user;
    api_note_callback(w, callback_of_function(w, own->name, args, count));
    bool answered = own->function(w, own->function_user, args, count, result);
    API_NOTE(w, ENTRY_RETURNED, {answered}, {.v = *result});
    return answered;
}

/* A route whose steps cannot be read is noted with a cost that is refused in the same words. */
void api_note_route(world *w, entry_kind kind, const wits_path *route, uint64_t number)
{
    bool readable = (route->steps || !route->step_count) && route->step_count <= INT32_MAX;
    size_t count = readable && !route->why ? route->step_count : 0;
    API_NOTE_ROWS(w, kind, count, {.n = readable ? route->cost : -1}, {route->partial},
                  TEXT_FIELD(route->why), {number});
    for (size_t i = 0; API_RECORDS(w) && i < count; i++)
        API_NOTE_ROW(w, {.p = route->steps[i].to}, {route->steps[i].move});
}

static void tap_route(wits_world *w, void *user, wits_agent agent,
                      const wits_path_question *question, wits_path *route)
{
    const taps *all = user;
    api_note_callback(w, callback_of_route(&agent, question));
    all->find_route(w, all->find_route_user, agent, question, route);
    api_note_route(w, ENTRY_ROUTED, route, 0);
}

static void tap_log(void *user, wits_log_level level, const char *message)
{
    world *w = user;
    const wits_world_def *own = &api_of(w)->taps->def;
    API_NOTE(w, ENTRY_LOG, {0});
    own->log(own->user, level, message);
    API_NOTE(w, ENTRY_LOGGED, {0});
}

static bool tap_read(void *user, const char *path, const char **bytes, size_t *size)
{
    world *w = user;
    taps *all = api_of(w)->taps;
    bool found = all->def.read ? all->def.read(all->def.user, path, bytes, size)
                               : file_read(&all->file, path);
    if (!all->def.read) {
        *bytes = all->file.bytes;
        *size = all->file.length;
    }
    span read = {found && !*size ? "" : found ? *bytes : NULL, found ? *size : 0};
    API_NOTE(w, ENTRY_FILE, TEXT_FIELD(path), {.s = read});
    return found;
}

const wits_world_def *api_untapped_def(const world *w)
{
    return api_of(w)->taps ? &api_of(w)->taps->def : &api_of(w)->def;
}

/* Without memory the recording fails, and the callback stays as it is. */
static tap *tap_of(world *w, const provider *of)
{
    map *all = &api_of(w)->taps->by_provider;
    tap *found = map_get(all, map_address(of));
    if (!found && !(found = map_add(w->mem, all, map_address(of), sizeof *found)))
        archive_no_memory(&api_of(w)->recording->tape.out);
    else
        found->name = of->name->bytes;
    return found;
}

void api_tap_act(world *w, provider *of)
{
    wits_act_def own = of->callbacks;
    tap *made = tap_of(w, of);
    if (!made)
        return;
    made->act = own;
    of->callbacks = (wits_act_def){own.size,
                                   made,
                                   own.start ? tap_start : NULL,
                                   own.update ? tap_update : NULL,
                                   own.stop ? tap_stop : NULL,
                                   own.batched};
    API_NOTE(w, ENTRY_PROVIDE_ACT, TEXT_FIELD(made->name), {own.start != NULL},
             {own.update != NULL}, {own.stop != NULL}, {own.batched});
}

void api_tap_function(world *w, provider *of)
{
    tap *made = tap_of(w, of);
    if (!made)
        return;
    made->function = of->function;
    made->function_user = of->function_user;
    of->function = tap_function;
    of->function_user = made;
    API_NOTE(w, ENTRY_PROVIDE_FUNCTION, TEXT_FIELD(made->name));
}

void api_tap_routes(world *w)
{
    taps *all = api_of(w)->taps;
    all->find_route = w->host.find_route;
    all->find_route_user = w->host.find_route_user;
    w->host.find_route = all->find_route ? tap_route : NULL;
    w->host.find_route_user = all;
    API_NOTE(w, ENTRY_PROVIDE_ROUTES, {all->find_route != NULL});
}

void api_free_taps(world *w)
{
    taps *all = api_of(w)->taps;
    if (!all)
        return;
    uint32_t cursor = 0;
    for (tap *each; (each = map_next(&all->by_provider, &cursor));)
        memory_free(w->mem, each, sizeof *each);
    map_free(w->mem, &all->by_provider);
    text_free(&all->file);
    api_of(w)->def = *private_def(api_of(w)->private_lua) = all->def;
    memory_free(w->mem, all, sizeof *all);
}

/* ---- Beginning and ending ---- */

static bool is_new(const world *w)
{
    const api_side *api = api_of(w);
    bool used = api->has_loaded || api->taps || api->keys.count || w->ticks || w->last_id ||
                w->now != 0 || w->host.provisions > 1 || w->host.find_route;
    for (unsigned slot = 0; slot < SERVICE_COUNT; slot++)
        used |= w->services[slot].kind != NULL;
    return !used;
}

static bool may_record(world *w, const wits_recording_def *def)
{
    if (!def->write)
        return api_given(w, NULL, "write");
    if (!api_of(w)->private_lua)
        return fault_set(&w->fault, WITS_ERROR_STATE,
                         "an attached world cannot be recorded, as the host's own Lua code cannot");
    return is_new(w) ||
           fault_set(&w->fault, WITS_ERROR_STATE,
                     "a recording begins with its world; call wits_start_recording first, "
                     "straight after wits_world_create");
}

static void drop_recording(world *w)
{
    recorder_free(api_of(w)->recording);
    memory_free(w->mem, api_of(w)->recording, sizeof(recorder));
    api_of(w)->recording = NULL;
}

static bool begin(world *w, const wits_recording_def *given)
{
    api_side *api = api_of(w);
    const wits_world_def *def = &api->def;
    if (!(api->recording = memory_alloc(w->mem, sizeof(recorder))))
        return fault_no_memory(&w->fault);
    archive *out = &api->recording->tape.out;
    recorder_begin(api->recording, w, given);
    API_NOTE(w, ENTRY_GAME, TEXT_FIELD(WITS_VERSION), {def->seed}, {def->memory_limit},
             {def->instruction_budget}, {def->turn_budget}, {def->tick_path}, {def->plan_budget},
             {def->path_budget}, {def->job_budget}, {def->log != NULL});
    tape_flush(&api->recording->tape);
    if (!out->failed && (api->taps = memory_alloc(w->mem, sizeof(taps))))
        return true;
    archive_no_memory(out);
    w->fault = out->fault;
    drop_recording(w);
    return false;
}

wits_status wits_start_recording(wits_world *w, const wits_recording_def *given)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    api_side *api = api_of(w);
    wits_recording_def def = {0};
    if (!api_given(w, given, "def") || !api_read_def(&def, sizeof def, given, &w->fault) ||
        !may_record(w, &def) || !begin(w, &def))
        return api_failure(w);
    *api->taps = (taps){.def = api->def, .file = {w->mem}};
    api->def.user = w;
    api->def.log = api->def.log ? tap_log : NULL;
    api->def.read = tap_read;
    *private_def(api->private_lua) = api->def;
    return WITS_OK;
}

wits_status wits_stop_recording(wits_world *w)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    api_side *api = api_of(w);
    if (!api->recording || w->busy)
        return api_status(
            w,
            fault_set(&w->fault, WITS_ERROR_STATE,
                      w->busy ? "a recording cannot end inside the world's own scripts or callbacks"
                              : "the world is not being recorded"));
    bool whole = recorder_end(api->recording, true, &w->fault);
    drop_recording(w);
    for (uint32_t i = 0; i < api->keys.count; i++) {
        known_key *each = &api->keys.items[i];
        each->plain = each->key && key_is_plain_number(each->key);
    }
    return api_status(w, whole);
}

void api_end_recording(world *w)
{
    const wits_world_def *def = &api_of(w)->def;
    if (API_RECORDS(w) && wits_stop_recording(w) != WITS_OK && def->log)
        def->log(def->user, WITS_LOG_ERROR, wits_last_error(w));
}

/* ---- Comparing ---- */

wits_status wits_compare(wits_world *w, wits_world *other, const char **first)
{
    if (first)
        *first = NULL;
    if (!w)
        return WITS_ERROR_ARGUMENT;
    differences found;
    if (!api_given(w, other, "other") || !api_given(w, first, "difference") ||
        !worlds_compare(w, other, &found))
        return api_failure(w);
    text_clear(&w->scratch);
    if (found.count)
        text_add(&w->scratch, found.first[0].message);
    if (w->scratch.cut)
        return api_status(w, fault_no_memory(&w->fault));
    *first = found.count ? text_string(&w->scratch) : NULL;
    return WITS_OK;
}
