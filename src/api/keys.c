/* Key handles, and reading and writing one key of one agent. */
#include "api/api.h"

#include <math.h>

static map *keys_by_name(world *w, known_brain *owner)
{
    return owner ? &owner->keys : &api_of(w)->world_keys;
}

/* With `owner` NULL, a key of the world. Zero when out of memory. */
static wits_key key_handle(world *w, known_brain *owner, symbol *name)
{
    api_side *api = api_of(w);
    uintptr_t number = (uintptr_t)map_get(keys_by_name(w, owner), map_address(name));
    if (number)
        return api->key_base + number - 1;
    number = api->keys.count + 1;
    if (!array_reserve(w->mem, &api->keys, 1) ||
        !map_put(w->mem, keys_by_name(w, owner), map_address(name), (void *)number))
        return fault_no_memory(&w->fault);
    api->keys.items[api->keys.count++] =
        (known_key){owner ? owner->loaded.mind : NULL, .name = symbol_hold(name)};
    API_NOTE(w, ENTRY_FIND_KEY, {owner ? owner->found_as : 0}, TEXT_FIELD(name->bytes));
    return api->key_base + number - 1;
}

static void declare(world *w, wits_key handle, const key *declared)
{
    known_key *known = &api_of(w)->keys.items[handle - api_of(w)->key_base];
    known->key = declared;
    known->offset = declared->offset;
    known->plain = key_is_plain_number(declared) && !API_RECORDS(w);
}

/* A key that has gone has neither a brain nor a declaration, until a reload brings it back. */
void api_find_keys_again(world *w, const known_brain *owner)
{
    const brain *mind = owner->loaded.mind;
    uint32_t cursor = 0;
    for (uintptr_t number; (number = (uintptr_t)map_next(&owner->keys, &cursor));) {
        known_key *known = &api_of(w)->keys.items[number - 1];
        const key *declared = scope_find(mind->keys, known->name);
        *known = (known_key){declared || mind->open ? mind : NULL, .name = known->name};
        if (declared)
            declare(w, api_of(w)->key_base + number - 1, declared);
    }
}

static wits_key find_key(world *w, known_brain *owner, symbol *name)
{
    const brain *mind = owner ? owner->loaded.mind : NULL;
    const scope *keys = mind ? mind->keys : &w->board.keys;
    const key *declared = scope_find(keys, name);
    if (declared || (mind && mind->open)) {
        wits_key handle = key_handle(w, owner, name);
        if (handle && declared)
            declare(w, handle, declared);
        return handle;
    }
    nearest search = {name->bytes};
    scope_offer(keys, &search);
    if (mind)
        fault_set(&w->fault, WITS_ERROR_ARGUMENT, "no key \"%s\" in brain \"%s\"", name->bytes,
                  mind->name->bytes);
    else
        fault_set(&w->fault, WITS_ERROR_ARGUMENT, "no key \"%s\" in the world", name->bytes);
    fault_suggest(&w->fault, &search);
    return 0;
}

wits_key wits_find_key(wits_world *w, wits_brain mind, const char *name)
{
    if (!w)
        return 0;
    known_brain *owner = mind ? api_brain(w, mind) : NULL;
    symbol *wanted = owner || !mind ? api_name(w, name, "name") : NULL;
    wits_key found = wanted ? find_key(w, owner, wanted) : 0;
    symbol_drop(wanted);
    return api_found(w, "key", found);
}

bool api_check_type(world *w, const symbol *name, wits_type type)
{
    return (type != WITS_NIL && (unsigned)type <= WITS_PATH) ||
           fault_set(&w->fault, WITS_ERROR_ARGUMENT, "key \"%s\" cannot have the type %d",
                     name->bytes, (int)type);
}

/* The handle comes first, as a key cannot be taken back. Nobody sees it unless the key follows. */
static wits_key add_world_key(world *w, symbol *name, wits_type type, value initial)
{
    wits_key handle = api_check_type(w, name, type) ? key_handle(w, NULL, name) : 0;
    const key *added = handle ? board_add_key(w, &w->board, name, type, initial) : NULL;
    if (!added)
        return 0;
    declare(w, handle, added);
    return handle;
}

wits_status wits_add_world_key(wits_world *w, const char *name, wits_type type,
                               const wits_value *initial, wits_key *handle)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    symbol *wanted = api_name(w, name, "name");
    value given = value_nil();
    wits_key added =
        wanted && api_value(w, initial, &given) ? add_world_key(w, wanted, type, given) : 0;
    value_drop(w, &given);
    symbol_drop(wanted);
    if (handle)
        *handle = added;
    return API_NOTED(w, added, ENTRY_ADD_WORLD_KEY, TEXT_FIELD(name), {type}, VALUE_FIELD(initial));
}

bool api_check_key(world *w, wits_key handle)
{
    const known_key *known = api_key(w, handle);
    if (known && !known->mind && !known->key)
        return fault_set(&w->fault, WITS_ERROR_HANDLE,
                         "the handle of key \"%s\" is stale: a reload has taken that key away",
                         known->name->bytes);
    return known || api_refuse_handle(w, "key", handle);
}

static bool refuse_owner(world *w, const known_key *known, const brain *actual)
{
    const char *name = known->name->bytes;
    if (!known->mind)
        return fault_set(&w->fault, WITS_ERROR_HANDLE,
                         "key \"%s\" is the world's; use it with agent 0", name);
    return fault_set(&w->fault, WITS_ERROR_HANDLE,
                     "key \"%s\" was found in brain \"%s\", but the agent has %s \"%s\"; find the "
                     "key in that one",
                     name, known->mind->name->bytes,
                     actual->name == known->mind->name ? "another load of" : "brain",
                     actual->name->bytes);
}

bool api_cell(world *w, wits_agent agent, wits_key handle, cell *found)
{
    *found = (cell){w};
    if (!api_check_key(w, handle))
        return false;
    const known_key *known = api_key(w, handle);
    if (!known->mind && !agent) {
        *found = cell_of_world(w, known->key);
        return true;
    }
    seat at = api_seat(w, agent);
    if (!at.block)
        return false;
    if (at.block->brain != known->mind)
        return refuse_owner(w, known, at.block->brain);
    *found = known->key ? cell_of_agent(at, known->key) : (cell){w, at, .name = known->name};
    return true;
}

bool api_read(world *w, wits_agent agent, wits_key handle, wits_type type, value *out)
{
    cell from;
    *out = value_nil();
    if (!api_cell(w, agent, handle, &from))
        return false;
    *out = cell_read(&from);
    if (type == WITS_NUMBER && out->type == WITS_INTEGER)
        *out = value_number(value_to_number(out));
    if (out->type == WITS_NIL)
        return fault_set(&w->fault, WITS_ERROR_TYPE, "key \"%s\" is unset", from.name->bytes);
    return out->type == type ||
           fault_set(&w->fault, WITS_ERROR_TYPE, "key \"%s\" holds %s, not %s", from.name->bytes,
                     type_phrase(out->type), type_phrase(type));
}

wits_status wits_get(wits_world *w, wits_agent agent, wits_key handle, wits_value *out)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    cell from;
    if (!api_given(w, out, "value") || !api_cell(w, agent, handle, &from))
        return api_failure(w);
    value found = cell_read(&from);
    *out = value_to_host(&found);
    return WITS_OK;
}

wits_status wits_set(wits_world *w, wits_agent agent, wits_key handle, const wits_value *in)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    cell to;
    value given = value_nil();
    bool written = api_given(w, in, "value") && api_cell(w, agent, handle, &to) &&
                   api_value(w, in, &given) && cell_write(&to, given);
    if (written)
        API_NOTE(w, ENTRY_SET, {agent}, {handle - api_of(w)->key_base},
                 {.v = value_to_host(&given)});
    value_drop(w, &given);
    return api_status(w, written);
}

/* ---- Numbers. The quick paths leave every special case, and every failure, to the slow. ---- */

static ALWAYS_INLINE column *plain_column(const world *w, wits_agent agent, wits_key handle,
                                          seat *at)
{
    const known_key *known = w ? api_key(w, handle) : NULL;
    if (UNLIKELY(!known || !known->plain))
        return NULL;
    *at = seat_of(w, agent);
    if (UNLIKELY(!at->block || at->block->brain != known->mind))
        return NULL;
    return (column *)(at->block->state + known->offset);
}

static NEVER_INLINE wits_status get_slowly(world *w, wits_agent agent, wits_key handle,
                                           double *number)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    value found;
    if (!api_given(w, number, "number") || !api_read(w, agent, handle, WITS_NUMBER, &found))
        return api_failure(w);
    *number = found.as.number;
    return WITS_OK;
}

wits_status wits_get_number(wits_world *w, wits_agent agent, wits_key handle, double *number)
{
    seat at;
    const column *values = plain_column(w, agent, handle, &at);
    if (UNLIKELY(!values || !number || isnan(column_numbers(values)[at.lane])))
        return get_slowly(w, agent, handle, number);
    *number = column_numbers(values)[at.lane];
    return WITS_OK;
}

static NEVER_INLINE wits_status set_slowly(world *w, wits_agent agent, wits_key handle,
                                           double number)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    cell to;
    return API_NOTED(w, api_cell(w, agent, handle, &to) && cell_write(&to, value_number(number)),
                     ENTRY_SET, {agent}, {handle - api_of(w)->key_base},
                     {.v = {WITS_NUMBER, {.number = number}}});
}

wits_status wits_set_number(wits_world *w, wits_agent agent, wits_key handle, double number)
{
    seat at;
    column *values = plain_column(w, agent, handle, &at);
    if (UNLIKELY(!values || isnan(number)))
        return set_slowly(w, agent, handle, number);
    column_set_number(at.block, values, at.lane, number);
    return WITS_OK;
}
