/* The methods of job boards. */
#include "bind/jobs.h"

#include <string.h>

static job_board *self_board(lua_State *L)
{
    const board_handle *self = TO_HANDLE(L, 1, TAG_BOARD, board_handle);
    if (!self)
        raise_wrong_self(L, "board");
    world *w = self->owner->world;
    if (!w)
        raise_error(L, "the board's world is closed");
    if (!world_is_open(w))
        raise_fault(L, &w->fault);
    bool is_named = lua_getiuservalue(L, 1, 2) == LUA_TSTRING;
    symbol *name = is_named ? make_symbol(L, w, lua_gettop(L)) : NULL;
    lua_pop(L, 1);
    job_board *found = board_named(w, name);
    symbol_drop(name);
    if (!found)
        raise_fault(L, &w->fault);
    return found;
}

/* Calls a function of "wits.jobs" with the caller's place and the value at `index`. */
static void call_reader(lua_State *L, const char *name, int index)
{
    bind_require(L, "wits.jobs");
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
    push_where(L);
    lua_pushvalue(L, index);
    lua_call(L, 2, 1);
}

/* ---- Posting and changing ---- */

/* The stack of both methods, and of the protected call that they end in. */
enum { AT_BOARD = 1, AT_SUBJECT, AT_ARGS, AT_OPTIONS, AT_DRAFT };

/* It holds the values of its settings, and `keep`. */
typedef struct {
    job_terms terms;
    job_setting *settings;
    const node *act;
    job *changed; /* NULL for a new job */
    script_ref keep;
} draft;

static bool is_option(const char *name)
{
    static const char *const names[] = {"priority", "worker", "crew", "after", "notify"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static void read_args(lua_State *L, world *w, draft *d)
{
    if (lua_isnil(L, AT_ARGS))
        return;
    if (!lua_istable(L, AT_ARGS))
        raise_wrong_type(L, AT_ARGS, "a job's args", "a table");
    uint32_t room = job_kind_def(d->act)->args->count;
    for (lua_pushnil(L); lua_next(L, AT_ARGS); lua_pop(L, 1)) {
        const char *name = check_string(L, lua_gettop(L) - 1, "the name of a job's argument");
        const key *declared = job_argument(d->act, name);
        if (!declared && is_option(name))
            raise_error(L, "%s is an option, not an argument of job \"%s\"; write it %s", name,
                        d->act->name->bytes,
                        d->changed ? "beside args" : "last, as in board:post(kind, args, options)");
        if (!declared || d->terms.setting_count == room) {
            job_refuse_argument(d->act, name, &w->fault);
            raise_fault(L, &w->fault);
        }
        value given = check_value(L, w, lua_gettop(L), declared->name->bytes);
        d->settings[d->terms.setting_count++] = (job_setting){declared, given};
    }
}

/* `false` stands for nobody. */
static void read_agent(lua_State *L, const world *w, const char *name, wits_agent *agent)
{
    if (lua_getfield(L, AT_OPTIONS, name) == LUA_TBOOLEAN && !lua_toboolean(L, -1))
        *agent = 0;
    if (!lua_toboolean(L, -1))
        return;
    int at = lua_gettop(L);
    if (!TO_HANDLE(L, at, TAG_AGENT, agent_handle))
        raise_wrong_type(L, at, name, "an agent, or false");
    if (is_foreign_agent(L, w, at))
        raise_error(L, "%s is an agent of another world", name);
    if (!bind_to_agent(L, at).block)
        raise_despawned(L, lua_touserdata(L, at));
    *agent = seat_agent(bind_to_agent(L, at));
}

/* A handle knows that its job was done, however long ago. The ids are left on the stack. */
static void read_after(lua_State *L, const world *w, draft *d)
{
    bool given = lua_getfield(L, AT_OPTIONS, "after") != LUA_TNIL;
    int list = lua_gettop(L);
    size_t count = given ? lua_rawlen(L, list) : d->changed ? d->changed->after.count : 0;
    wits_job *ids = count ? lua_newuserdatauv(L, count * sizeof *ids, 0) : NULL;
    d->terms.after = ids;
    for (size_t i = 0; !given && i < count && i < d->changed->after.count; i++)
        ids[d->terms.after_count++] = d->changed->after.items[i];
    for (size_t i = 0; given && i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        const job_handle *before = TO_HANDLE(L, -1, TAG_JOB, job_handle);
        ids[d->terms.after_count] = check_job(L, w, lua_gettop(L), "an item of after");
        d->terms.after_count += !before || before->ending != JOB_DONE || job_recall(w, before->id);
    }
}

static int carry_out(lua_State *L)
{
    job_board *office = self_board(L);
    world *w = office->world;
    draft *d = lua_touserdata(L, AT_DRAFT);
    if (!d->changed)
        d->keep = bind_ref(L, w, AT_SUBJECT);
    read_args(L, w, d);
    if (!lua_isnil(L, AT_OPTIONS)) {
        read_after(L, w, d);
        read_agent(L, w, "worker", &d->terms.named);
        read_agent(L, w, "notify", &d->terms.notify);
        if (lua_getfield(L, AT_OPTIONS, "priority") != LUA_TNIL)
            d->terms.priority = (wits_priority)lua_tointeger(L, -1);
        if (lua_getfield(L, AT_OPTIONS, "crew") != LUA_TNIL)
            d->terms.crew = (uint32_t)lua_tointeger(L, -1);
    }
    job *result = d->changed ? d->changed : job_post(office, d->act, d->keep, &d->terms);
    if (d->changed && job_has_ended(result))
        job_refuse_id(w, result->id);
    if (!result || job_has_ended(result) || (d->changed && !job_change(result, &d->terms)))
        raise_fault(L, &w->fault);
    push_job(L, result);
    return 1;
}

static int protected_draft(lua_State *L, world *w, draft d)
{
    lua_settop(L, AT_OPTIONS);
    size_t room = job_kind_def(d.act)->args->count;
    draft *kept = lua_newuserdatauv(L, sizeof d + room * sizeof(job_setting), 0);
    *kept = d;
    kept->terms.settings = kept->settings = (job_setting *)(kept + 1);
    lua_pushcfunction(L, carry_out);
    for (int i = AT_BOARD; i <= AT_DRAFT; i++)
        lua_pushvalue(L, i);
    int status = lua_pcall(L, AT_DRAFT, 1, 0);
    for (size_t i = 0; i < kept->terms.setting_count; i++)
        value_drop(w, &kept->settings[i].given);
    ref_drop(w, kept->keep);
    return status == LUA_OK ? 1 : lua_error(L);
}

static int post_undisturbed(lua_State *L)
{
    world *w = self_board(L)->world;
    lua_settop(L, AT_OPTIONS);
    call_reader(L, "outline", AT_SUBJECT);
    lua_replace(L, AT_SUBJECT);
    if (!lua_isnil(L, AT_OPTIONS)) {
        call_reader(L, "read_post", AT_OPTIONS);
        lua_replace(L, AT_OPTIONS);
    }
    seat poster = w->call ? w->call->self : (seat){0};
    job_terms terms = {.priority = WITS_PRIORITY_NORMAL,
                       .crew = 1,
                       .notify = poster.block ? seat_agent(poster) : 0};
    return protected_draft(L, w,
                           (draft){terms, .act = bind_to_brain(L, AT_SUBJECT)->program->root});
}

static job *living_job(lua_State *L, world *w)
{
    wits_job id = check_job(L, w, AT_SUBJECT, "the job");
    job *found = job_find(w, id);
    if (!found)
        job_refuse_id(w, id);
    return found;
}

static int change_undisturbed(lua_State *L)
{
    world *w = self_board(L)->world;
    lua_settop(L, AT_ARGS);
    call_reader(L, "read_change", AT_ARGS);
    lua_getfield(L, AT_OPTIONS, "args");
    lua_replace(L, AT_ARGS);
    job *of = living_job(L, w);
    if (!of)
        raise_fault(L, &w->fault);
    job_terms terms = {
        .priority = of->priority, .crew = of->crew, .named = of->named, .notify = of->notify};
    return protected_draft(L, w, (draft){terms, .act = of->act, .changed = of});
}

static int post(lua_State *L)
{
    return call_undisturbed(L, self_board(L)->world, post_undisturbed);
}

static int change(lua_State *L)
{
    call_undisturbed(L, self_board(L)->world, change_undisturbed);
    return 0;
}

/* ---- The other methods ---- */

static int cancel(lua_State *L)
{
    world *w = self_board(L)->world;
    job *gone = living_job(L, w);
    lua_pushboolean(L, gone != NULL);
    if (gone)
        job_cancel(gone);
    else
        lua_pushstring(L, w->fault.message);
    return gone ? 1 : 2;
}

static int find(lua_State *L)
{
    world *w = self_board(L)->world;
    wits_job id = check_job(L, w, AT_SUBJECT, "the job");
    job *found = job_recall(w, id);
    push_job(L, found);
    if (found)
        return 1;
    job_refuse_id(w, id);
    lua_pushstring(L, w->fault.message);
    return 2;
}

static int why(lua_State *L)
{
    world *w = self_board(L)->world;
    wits_job id = check_job(L, w, AT_SUBJECT, "the job");
    job *found = job_recall(w, id);
    if (found)
        job_why(found, &w->scratch);
    else
        job_refuse_id(w, id);
    if (found && w->scratch.cut)
        raise_no_memory(L);
    lua_pushstring(L, found ? text_string(&w->scratch) : w->fault.message);
    return 1;
}

static int signal_change(lua_State *L)
{
    board_signal(self_board(L), check_string(L, 2, "the signal's name"));
    return 0;
}

/* The ids are taken first, as making a handle may run a finalizer. */
static int list_jobs(lua_State *L)
{
    const job_board *office = self_board(L);
    world *w = office->world;
    const worker *of = NULL;
    bool whole = lua_isnoneornil(L, 2);
    if (!whole && (!TO_HANDLE(L, 2, TAG_AGENT, agent_handle) || is_foreign_agent(L, w, 2)))
        raise_wrong_type(L, 2, "the worker", "an agent of this world");
    uint32_t room = office->job_count, count = 0;
    wits_job *ids = lua_newuserdatauv(L, room * sizeof *ids, 0);
    if (!whole && bind_to_agent(L, 2).block)
        of = worker_of(bind_to_agent(L, 2));
    of = of && of->board == office ? of : NULL;
    if (of && of->keeps && room)
        ids[count++] = of->current->id;
    for (uint32_t i = 0; of && i < of->queue.count && count < room; i++)
        ids[count++] = of->queue.items[i].job->id;
    if (whole)
        EACH_IN_RING (job, each, &jobs_of(w)->jobs, in_world)
            if (each->board == office && count < room)
                ids[count++] = each->id;
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        push_job(L, job_recall(w, ids[i]));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int stats(lua_State *L)
{
    const job_board *office = self_board(L);
    const char *const names[] = {"jobs", "workers", "pairs"};
    const uint64_t counts[] = {office->job_count, office->worker_count, office->pairs};
    lua_createtable(L, 0, COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        set_integer(L, names[i], (lua_Integer)counts[i]);
    return 1;
}

static int board_tostring(lua_State *L)
{
    lua_getiuservalue(L, 1, 2);
    const char *name = lua_tostring(L, -1);
    lua_pushfstring(L, name ? "board \"%s\"" : "board", name);
    return 1;
}

void define_board(lua_State *L)
{
    static const luaL_Reg metamethods[] = {{"__tostring", board_tostring}, {0}};
    static const luaL_Reg methods[] = {
        {"post", post}, {"change", change},  {"cancel", cancel},        {"job", find},
        {"why", why},   {"jobs", list_jobs}, {"signal", signal_change}, {"stats", stats},
        {NULL, NULL}};
    define_handle(L, TAG_BOARD, metamethods);
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}

/* ---- Finding boards and kinds ---- */

static int push_board(lua_State *L, world *w, job_board *office)
{
    if (!office && !lua_isnoneornil(L, 2))
        check_string(L, 2, "the board's name");
    if (!office) {
        symbol *name = lua_isnoneornil(L, 2) ? NULL : make_symbol(L, w, 2);
        office = board_named(w, name);
        symbol_drop(name);
    }
    if (!office)
        raise_fault(L, &w->fault);
    if (!office->handle) {
        board_handle *made = push_handle(L, TAG_BOARD, sizeof *made, 2);
        *made = (board_handle){TAG_BOARD, handle_of(w)};
        push_symbol(L, office->name);
        lua_setiuservalue(L, -2, 2);
        bind_push_world(L, w);
        lua_setiuservalue(L, -2, 1);
        script_ref ref = bind_ref(L, w, -1);
        ref_drop(w, office->handle);
        office->handle = ref;
    }
    bind_push_ref(L, w, office->handle);
    return 1;
}

int world_board(lua_State *L)
{
    return push_board(L, self_world(L), NULL);
}

int agent_board(lua_State *L)
{
    seat self = self_agent(L);
    const worker *me = lua_isnoneornil(L, 2) ? worker_of(self) : NULL;
    return push_board(L, self.block->world, me ? me->board : NULL);
}

typedef struct {
    world *world;
    const char *name;
    const node *act;
    script_ref keep;
    bool gone; /* of a saved job */
} kind_search;

static int find_kind(lua_State *L)
{
    kind_search *search = lua_touserdata(L, 1);
    bind_require(L, "wits.jobs");
    lua_getfield(L, -1, "outline");
    lua_pushliteral(L, "wits_post_job");
    lua_pushstring(L, search->name);
    lua_call(L, 2, 1);
    search->keep = bind_ref(L, search->world, -1);
    search->act = bind_to_brain(L, -1)->program->root;
    return 0;
}

const node *bind_find_job_kind(world *w, const char *name, script_ref *keep)
{
    kind_search search = {w, name};
    if (!bind_protect(w, find_kind, &search) && w->fault.status == WITS_ERROR_LOAD)
        w->fault.status = WITS_ERROR_ARGUMENT;
    *keep = search.keep;
    return search.act;
}

static int find_saved_kind(lua_State *L)
{
    kind_search *search = lua_touserdata(L, 1);
    bind_require(L, "wits.jobs");
    lua_getfield(L, -1, "saved_outline");
    lua_pushstring(L, search->name);
    lua_call(L, 1, 2);
    search->gone = lua_toboolean(L, -1);
    lua_pop(L, 1);
    search->keep = bind_ref(L, search->world, -1);
    search->act = bind_to_brain(L, -1)->program->root;
    return 0;
}

const node *find_saved_job_kind(world *w, const symbol *name, script_ref *keep, bool *gone)
{
    kind_search search = {w, name->bytes};
    bind_protect(w, find_saved_kind, &search);
    *keep = search.keep;
    *gone = search.gone;
    return search.act;
}
