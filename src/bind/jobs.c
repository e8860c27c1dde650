/* Jobs as scripts see them: their arguments and their standing, as fields to read. */
#include "bind/jobs.h"

#include <string.h>

/* Making the handle may run a finalizer, but jobs are freed only as a tick ends. */
void push_job(lua_State *L, job *of)
{
    if (!of) {
        lua_pushnil(L);
        return;
    }
    world *w = of->board->world;
    if (of->handle) {
        bind_push_ref(L, w, of->handle);
        return;
    }
    wits_job id = of->id;
    job_handle *made = push_handle(L, TAG_JOB, sizeof *made, 1);
    *made = (job_handle){TAG_JOB, JOB_BLOCKED, handle_of(w), id};
    bind_push_world(L, w);
    lua_setiuservalue(L, -2, 1);
    script_ref ref = bind_ref(L, w, -1);
    if (!(of = job_recall(w, id)) || of->handle) {
        ref_drop(w, ref);
        return;
    }
    of->handle = ref;
    of->ending = &made->ending;
    made->ending = job_has_ended(of) ? of->state : JOB_BLOCKED;
}

wits_job check_job(lua_State *L, const world *w, int index, const char *what)
{
    const job_handle *given = TO_HANDLE(L, index, TAG_JOB, job_handle);
    if (given && given->owner != handle_of(w))
        raise_error(L, "%s is a job of another world", what);
    if (!given && !lua_isinteger(L, index))
        raise_wrong_type(L, index, what, "a job or its id");
    return given ? given->id : (wits_job)lua_tointeger(L, index);
}

static void push_workers(lua_State *L, world *w, wits_job id)
{
    lua_newtable(L);
    const job *of;
    for (uint32_t i = 0; (of = job_recall(w, id)) && i < of->members.count; i++) {
        bind_push_agent(L, of->members.items[i]->at);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void push_living(lua_State *L, world *w, wits_agent agent)
{
    value found = value_alive(w, value_agent(agent));
    push_value(L, w, &found);
}

static bool push_field(lua_State *L, world *w, const job *of, const char *name)
{
    if (strcmp(name, "kind") == 0)
        push_symbol(L, of->trade->name);
    else if (strcmp(name, "priority") == 0)
        lua_pushstring(L, priority_word(job_priority(of)));
    else if (strcmp(name, "failures") == 0)
        lua_pushinteger(L, job_failures(of));
    else if (strcmp(name, "crew") == 0)
        lua_pushinteger(L, of->crew);
    else if (strcmp(name, "workers") == 0)
        push_workers(L, w, of->id);
    else if (strcmp(name, "worker") == 0)
        push_living(L, w, of->members.count ? of->members.items[0]->agent : of->finisher);
    else
        return false;
    return true;
}

/* An argument wins over a field of the same name; none is called "id" or "state". */
static int job_index(lua_State *L)
{
    const job_handle *self = lua_touserdata(L, 1);
    const char *name = check_string(L, 2, "the name of a job's field");
    world *w = self->owner->world;
    const job *of = w ? job_recall(w, self->id) : NULL;
    const key *argument = of ? job_argument(of->act, name) : NULL;
    if (argument) {
        value held = value_alive(w, of->args.values[argument->index]);
        push_value(L, w, &held);
    } else if (strcmp(name, "id") == 0) {
        lua_pushinteger(L, (lua_Integer)self->id);
    } else if (strcmp(name, "state") == 0) {
        job_state state = of ? of->state : self->ending ? self->ending : JOB_CANCELLED;
        lua_pushstring(L, job_state_word(state));
    } else if (!of) {
        raise_error(L, "job %I has ended, and only its id and its state are left",
                    (lua_Integer)self->id);
    } else if (strcmp(name, "cancel") == 0 || strcmp(name, "change") == 0 ||
               strcmp(name, "why") == 0) {
        raise_error(L, "a job has no methods; write board:%s(job)", name);
    } else if (!push_field(L, w, of, name)) {
        job_refuse_argument(of->act, name, &w->fault);
        raise_fault(L, &w->fault);
    }
    return 1;
}

static int job_newindex(lua_State *L)
{
    raise_error(L, "a job's fields cannot be assigned; use board:change(job, { ... })");
}

static int job_tostring(lua_State *L)
{
    const job_handle *self = lua_touserdata(L, 1);
    const job *of = self->owner->world ? job_recall(self->owner->world, self->id) : NULL;
    lua_pushfstring(L, "%s #%I", of ? of->trade->name->bytes : "job", (lua_Integer)self->id);
    return 1;
}

void define_job(lua_State *L)
{
    static const luaL_Reg metamethods[] = {
        {"__index", job_index}, {"__newindex", job_newindex}, {"__tostring", job_tostring}, {0}};
    define_handle(L, TAG_JOB, metamethods);
    lua_pop(L, 1);
}

int agent_job(lua_State *L)
{
    const agent_extras *extras = seat_extras(self_agent(L));
    push_job(L, extras ? OWNER_OF(extras->job, job, args) : NULL);
    return 1;
}

typedef struct {
    script_constant function;
    job *ended;
} ending;

static int call_on_end(lua_State *L)
{
    const ending *told = lua_touserdata(L, 1);
    push_shared(L, SHARED_CONSTANTS);
    if (lua_rawgeti(L, -1, told->function) != LUA_TFUNCTION)
        return 0;
    push_job(L, told->ended);
    lua_pushstring(L, job_state_word(told->ended->state));
    push_symbol(L, told->ended->verdict);
    lua_call(L, 3, 0);
    return 0;
}

bool tell_job_ended(world *w, script_constant function, job_arguments *ended)
{
    return bind_run(w, call_on_end, &(ending){function, OWNER_OF(ended, job, args)});
}
