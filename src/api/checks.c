/* Checking what a host passes in, and telling it what went wrong. */
#include "api/api.h"

#include <inttypes.h>
#include <string.h>

enum { LARGEST_DEF = 1024 };

wits_status api_failure(world *w)
{
    return (api_of(w)->last = w->fault).status;
}

const char *wits_last_error(const wits_world *w)
{
    return w ? api_of(w)->last.message : "the world is NULL";
}

uint64_t api_found(world *w, const char *kind, uint64_t handle)
{
    if (!handle) {
        api_of(w)->miss = w->fault;
        api_of(w)->missed = kind;
        api_failure(w);
    }
    return handle;
}

bool api_refuse_handle(world *w, const char *kind, uint64_t handle)
{
    const api_side *api = api_of(w);
    fault_set(&w->fault, WITS_ERROR_HANDLE, "the %s handle is %s; wits_find_%s ", kind,
              handle ? "not of this world" : "zero", kind);
    if (!handle && api->missed && strcmp(api->missed, kind) == 0)
        return fault_append(&w->fault, "last failed with: %s", api->miss.message);
    return fault_append(&w->fault, "gives one");
}

seat api_seat(world *w, wits_agent agent)
{
    seat at = seat_of(w, agent);
    if (at.block)
        return at;
    if (api_was_spawned(w, agent))
        fault_set(&w->fault, WITS_ERROR_HANDLE, "agent %" PRIu32 " has despawned", agent_id(agent));
    else
        fault_set(&w->fault, WITS_ERROR_HANDLE, "the agent handle is %s; wits_spawn gives one",
                  agent ? "not of this world" : "zero");
    return at;
}

symbol *api_name(world *w, const char *name, const char *parameter)
{
    if (!name || !*name) {
        fault_set(&w->fault, WITS_ERROR_ARGUMENT, "`%s` is %s", parameter, name ? "empty" : "NULL");
        return NULL;
    }
    symbol *made = runtime_symbol(w->shared, name);
    if (!made)
        fault_no_memory(&w->fault);
    return made;
}

bool api_value(world *w, const wits_value *given, value *out)
{
    if (!value_from_host(w, given, out))
        return false;
    if (value_has_nan(out))
        return fault_set(&w->fault, WITS_ERROR_ARGUMENT, "a value cannot be NaN");
    return out->type != WITS_AGENT || api_seat(w, out->as.agent).block;
}

void api_init_def(void *def, size_t size, const void *defaults, size_t known_size)
{
    if (def)
        memcpy(memset(def, 0, size), defaults, size < known_size ? size : known_size);
}

bool api_read_def(void *into, size_t size, const void *given, fault *problem)
{
    size_t given_size = *(const size_t *)given;
    if (!given_size || given_size % sizeof(size_t) || given_size > LARGEST_DEF)
        return fault_set(problem, WITS_ERROR_ARGUMENT,
                         "the def's `size` is %zu; set it to the size of the struct", given_size);
    for (size_t at = size; at < given_size; at++)
        if (((const char *)given)[at])
            return fault_set(problem, WITS_ERROR_ARGUMENT,
                             "the def sets a field that Wits " WITS_VERSION " does not have");
    memcpy(into, given, given_size < size ? given_size : size);
    return true;
}
