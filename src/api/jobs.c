/* Jobs. A handle is the job's id. */
#include "bind/jobs.h"

#include "api/api.h"

void wits_init_job_def(wits_job_def *def, size_t size)
{
    wits_job_def defaults = {size, .priority = WITS_PRIORITY_NORMAL, .crew = 1};
    api_init_def(def, size, &defaults, sizeof defaults);
}

static job *api_job(world *w, wits_job id)
{
    job *found = job_find(w, id);
    if (!found)
        job_refuse_id(w, id);
    return found;
}

static job_board *api_board(world *w, const char *name)
{
    symbol *held = name ? api_name(w, name, "board") : NULL;
    job_board *found = world_is_open(w) && (held || !name) ? board_named(w, held) : NULL;
    symbol_drop(held);
    return found;
}

static bool read_def(world *w, const wits_job_def *given, wits_job_def *def)
{
    *def = wits_default_job_def();
    return api_given(w, given, "def") && api_read_def(def, sizeof *def, given, &w->fault) &&
           (!def->arg_count || api_given(w, def->args, "args")) &&
           (!def->after_count || api_given(w, def->after, "after")) &&
           (!def->worker || api_seat(w, def->worker).block) &&
           (!def->notify || api_seat(w, def->notify).block);
}

/* `changed` is 0 for a new job. The jobs that come first are rows with no name. */
static void note_job(world *w, const wits_job_def *def, wits_job changed,
                     const job_setting *settings)
{
    API_NOTE_ROWS(w, ENTRY_JOB, def->arg_count + def->after_count, {changed},
                  TEXT_FIELD(changed ? NULL : def->board), TEXT_FIELD(changed ? NULL : def->kind),
                  {def->priority}, {def->crew}, {def->worker}, {def->notify});
    for (size_t i = 0; i < def->arg_count; i++)
        API_NOTE_ROW(w, TEXT_FIELD(def->args[i].name), {.v = value_to_host(&settings[i].given)});
    for (size_t i = 0; i < def->after_count; i++)
        API_NOTE_ROW(w, TEXT_FIELD(NULL),
                     {.v = {WITS_INTEGER, {.integer = (int64_t)def->after[i]}}});
}

/* Posts a job to `office`, or with none changes `*subject`. */
static bool carry_out(world *w, const wits_job_def *def, job_board *office, const node *act,
                      script_ref keep, job **subject)
{
    ARRAY(job_setting) settings = {0};
    bool fine = array_reserve(w->mem, &settings, def->arg_count) || fault_no_memory(&w->fault);
    for (size_t i = 0; fine && i < def->arg_count; i++) {
        const wits_job_arg *each = &def->args[i];
        job_setting *made = &settings.items[i];
        fine = api_given(w, each->name, "name") &&
               ((made->key = job_argument(act, each->name)) ||
                job_refuse_argument(act, each->name, &w->fault)) &&
               api_value(w, &each->value, &made->given);
        settings.count += fine;
    }
    job_terms terms = {settings.items, settings.count, def->priority, def->crew,
                       def->worker,    def->notify,    def->after,    def->after_count};
    fine = fine && (office ? (*subject = job_post(office, act, keep, &terms)) != NULL
                           : job_change(*subject, &terms));
    if (fine && API_RECORDS(w))
        note_job(w, def, office ? 0 : (*subject)->id, settings.items);
    for (uint32_t i = 0; i < settings.count; i++)
        value_drop(w, &settings.items[i].given);
    array_free(w->mem, &settings);
    return fine;
}

wits_status wits_post_job(wits_world *w, const wits_job_def *given, wits_job *id)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    wits_job_def def;
    job *made = NULL;
    script_ref keep = 0;
    bool fine = read_def(w, given, &def) && api_given(w, def.kind, "kind");
    const node *act = fine ? bind_find_job_kind(w, def.kind, &keep) : NULL;
    job_board *office = act ? api_board(w, def.board) : NULL;
    fine = office && carry_out(w, &def, office, act, keep, &made);
    ref_drop(w, keep);
    if (id)
        *id = fine ? made->id : 0;
    return api_status(w, fine);
}

/* `after` is a copy, as a change rewrites the job's own list while it reads the def's. */
wits_status wits_get_job_def(wits_world *w, wits_job id, wits_job_def *given)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    api_side *api = api_of(w);
    wits_job_def def;
    bool sized = api_given(w, given, "def") && api_read_def(&def, sizeof def, given, &w->fault);
    const job *found = sized ? api_job(w, id) : NULL;
    if (!found ||
        !(array_reserve(w->mem, &api->after, found->after.count) || fault_no_memory(&w->fault)))
        return api_failure(w);
    for (uint32_t i = 0; i < found->after.count; i++)
        api->after.items[i] = found->after.items[i];
    def = (wits_job_def){
        .size = given->size,
        .board = found->board->name ? found->board->name->bytes : NULL,
        .kind = found->trade->name->bytes,
        .priority = found->priority,
        .crew = found->crew,
        .worker = found->named,
        .notify = wits_alive(w, found->notify) ? found->notify : 0,
        .after = api->after.items,
        .after_count = found->after.count,
    };
    memcpy(given, &def, def.size < sizeof def ? def.size : sizeof def);
    return WITS_OK;
}

wits_status wits_change_job(wits_world *w, wits_job id, const wits_job_def *given)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    wits_job_def def;
    job *found = read_def(w, given, &def) ? api_job(w, id) : NULL;
    return api_status(w, found && carry_out(w, &def, NULL, found->act, 0, &found));
}

wits_status wits_cancel_job(wits_world *w, wits_job id)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    job *found = api_job(w, id);
    if (found)
        job_cancel(found);
    return API_NOTED(w, found, ENTRY_CANCEL_JOB, {id});
}

wits_status wits_signal_jobs(wits_world *w, const char *board_name, const char *name)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    job_board *found = api_given(w, name, "name") ? api_board(w, board_name) : NULL;
    if (found)
        board_signal(found, name);
    return API_NOTED(w, found, ENTRY_SIGNAL_JOBS, TEXT_FIELD(board_name), TEXT_FIELD(name));
}

wits_job wits_job_of(const wits_world *w, wits_agent agent)
{
    seat at = w ? seat_of(w, agent) : (seat){0};
    const worker *found = at.block ? worker_of(at) : NULL;
    return found && found->keeps ? found->current->id : 0;
}

const char *wits_why_job(wits_world *w, wits_job id)
{
    if (!w)
        return NULL;
    job *found = api_job(w, id);
    if (found)
        job_why(found, &w->scratch);
    bool told = found && (!w->scratch.cut || fault_no_memory(&w->fault));
    return api_status(w, told) == WITS_OK ? text_string(&w->scratch) : NULL;
}

const wits_job_ending *wits_next_job_ending(wits_world *w)
{
    return w ? job_next_ending(w) : NULL;
}
