/* Squads. A handle is the squad's number. */
#include "space/squads.h"

#include "api/api.h"

#include <inttypes.h>

static squad *api_squad(world *w, wits_squad handle)
{
    squad *found = squad_numbered(w, handle);
    const squad_service *all = service_state(w, SERVICE_SQUADS);
    if (found)
        return found;
    if (all && handle - 1 < all->last_number)
        fault_set(&w->fault, WITS_ERROR_HANDLE, "squad %" PRIu64 " has been disbanded", handle);
    else
        fault_set(&w->fault, WITS_ERROR_HANDLE, "the squad handle is %s; wits_make_squad gives one",
                  handle ? "not of this world" : "zero");
    return NULL;
}

wits_status wits_make_squad(wits_world *w, const wits_squad_def *given, wits_squad *handle)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    wits_squad_def def = {0};
    if (!api_given(w, handle, "squad"))
        return api_failure(w);
    *handle = 0;
    if ((given && !api_read_def(&def, sizeof def, given, &w->fault)) ||
        (def.offset_count && !api_given(w, def.offsets, "offsets")))
        return api_failure(w);
    const squad *made = squad_make(w, def.name, def.rank, def.offsets, def.offset_count);
    if (!made)
        return api_failure(w);
    *handle = made->number;
    API_NOTE_ROWS(w, ENTRY_MAKE_SQUAD, def.offset_count, TEXT_FIELD(def.name),
                  TEXT_FIELD(def.rank));
    for (size_t i = 0; API_RECORDS(w) && i < def.offset_count; i++)
        API_NOTE_ROW(w, {.p = def.offsets[i]});
    return WITS_OK;
}

wits_status wits_disband_squad(wits_world *w, wits_squad handle)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    squad *found = api_squad(w, handle);
    if (found)
        squad_disband(w, found);
    return API_NOTED(w, found, ENTRY_DISBAND, {handle});
}

wits_status wits_join_squad(wits_world *w, wits_agent agent, wits_squad handle)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    seat at = api_seat(w, agent);
    squad *to = at.block ? api_squad(w, handle) : NULL;
    return API_NOTED(w, to && squad_join(to, at), ENTRY_JOIN, {agent}, {handle});
}

wits_status wits_leave_squad(wits_world *w, wits_agent agent)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    seat at = api_seat(w, agent);
    if (at.block)
        squad_leave(at);
    return API_NOTED(w, at.block, ENTRY_LEAVE, {agent});
}

wits_squad wits_find_squad(const wits_world *w, const char *name)
{
    const squad *found = w && name ? squad_named(w, name) : NULL;
    return found ? found->number : 0;
}

wits_squad wits_squad_of(const wits_world *w, wits_agent agent)
{
    seat at = w ? seat_of(w, agent) : (seat){0};
    return at.block && squad_of(at) ? squad_of(at)->number : 0;
}

size_t wits_squad_members(const wits_world *w, wits_squad handle, wits_agent *agents,
                          size_t capacity)
{
    const squad *found = w ? squad_numbered(w, handle) : NULL;
    size_t count = found ? found->board.members.count : 0;
    for (size_t i = 0; agents && i < count && i < capacity; i++)
        agents[i] = found->board.members.items[i];
    return count;
}

/* A squad, a name and a value, as a host has given them. */
typedef struct {
    squad *to;
    symbol *name; /* held */
    value given;  /* held */
} parcel;

static bool open_parcel(world *w, wits_squad handle, const char *name, const char *parameter,
                        const wits_value *given, parcel *out)
{
    *out = (parcel){api_squad(w, handle)};
    return out->to && (out->name = api_name(w, name, parameter)) &&
           api_value(w, given, &out->given);
}

static wits_status close_parcel(world *w, parcel *done, bool succeeded)
{
    symbol_drop(done->name);
    value_drop(w, &done->given);
    return api_status(w, succeeded);
}

static bool find_cell(world *w, const parcel *about, cell *found)
{
    const key *declared = scope_find(&about->to->board.keys, about->name);
    if (declared)
        *found = cell_of_board(w, &about->to->board, declared);
    else
        board_refuse(&about->to->board, &(nearest){about->name->bytes}, &w->fault);
    return declared;
}

wits_status wits_add_squad_key(wits_world *w, wits_squad handle, const char *name, wits_type type,
                               const wits_value *initial)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    parcel p;
    bool added = open_parcel(w, handle, name, "name", initial, &p) &&
                 api_check_type(w, p.name, type) &&
                 board_add_key(w, &p.to->board, p.name, type, p.given);
    if (added)
        API_NOTE(w, ENTRY_ADD_SQUAD_KEY, {handle}, TEXT_FIELD(name), VALUE_FIELD(initial), {type});
    return close_parcel(w, &p, added);
}

wits_status wits_squad_get(wits_world *w, wits_squad handle, const char *name, wits_value *out)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    parcel p;
    cell from;
    bool found = open_parcel(w, handle, name, "key", NULL, &p) && api_given(w, out, "value") &&
                 find_cell(w, &p, &from);
    if (found) {
        value held = cell_read(&from);
        *out = value_to_host(&held);
    }
    return close_parcel(w, &p, found);
}

wits_status wits_squad_set(wits_world *w, wits_squad handle, const char *name, const wits_value *in)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    parcel p;
    cell to;
    bool written = open_parcel(w, handle, name, "key", in, &p) && api_given(w, in, "value") &&
                   find_cell(w, &p, &to) && cell_write(&to, p.given);
    if (written)
        API_NOTE(w, ENTRY_SQUAD_SET, {handle}, TEXT_FIELD(name), {.v = value_to_host(&p.given)});
    return close_parcel(w, &p, written);
}

wits_status wits_squad_send(wits_world *w, wits_squad handle, const char *event_name,
                            const wits_value *payload)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    parcel p;
    bool sent = open_parcel(w, handle, event_name, "event", payload, &p) &&
                squad_send(w, p.to, p.name, p.given, 0);
    if (sent)
        API_NOTE(w, ENTRY_SQUAD_SEND, {handle}, TEXT_FIELD(event_name), VALUE_FIELD(payload));
    return close_parcel(w, &p, sent);
}

wits_status wits_formation_place(wits_world *w, wits_agent agent, wits_vec *place)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    seat at = api_seat(w, agent);
    if (!at.block || !api_given(w, place, "place"))
        return api_failure(w);
    return api_status(w, formation_place(at, place) ||
                             fault_set(&w->fault, WITS_ERROR_STATE, "agent %" PRIu32 " has %s",
                                       agent_id(agent),
                                       squad_of(at) ? "a leader with no pos" : "no squad"));
}
