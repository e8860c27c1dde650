/* The game's side: host acts and functions, commands, and emitted events. */
#include "api/api.h"

static provider *provider_named(world *w, const char *name, bool for_act)
{
    symbol *wanted = api_name(w, name, "name");
    provider *found = wanted ? provider_change(w, wanted, for_act) : NULL;
    symbol_drop(wanted);
    return found;
}

static bool provide_act(world *w, const char *name, provision how, wits_act_def callbacks)
{
    provider *found = provider_named(w, name, true);
    if (!found)
        return false;
    ref_drop(w, found->stand_in);
    found->stand_in = 0;
    found->how = how;
    found->callbacks = callbacks;
    if (how == PROVIDED_COMMAND)
        API_NOTE(w, ENTRY_PROVIDE_COMMAND, TEXT_FIELD(name));
    else if (API_RECORDS(w))
        api_tap_act(w, found);
    return true;
}

wits_status wits_provide_act(wits_world *w, const char *name, const wits_act_def *def)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    wits_act_def callbacks = {0};
    return api_status(w, api_given(w, def, "def") &&
                             api_read_def(&callbacks, sizeof callbacks, def, &w->fault) &&
                             provide_act(w, name, PROVIDED_CALLBACKS, callbacks));
}

wits_status wits_provide_command(wits_world *w, const char *name)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    if (name)
        return api_status(w, provide_act(w, name, PROVIDED_COMMAND, (wits_act_def){0}));
    w->host.commands_by_default = true;
    w->host.provisions++;
    API_NOTE(w, ENTRY_PROVIDE_COMMAND, TEXT_FIELD(NULL));
    return WITS_OK;
}

const wits_command *wits_next_command(wits_world *w)
{
    const wits_command *next = w ? command_next(w) : NULL;
    if (next)
        API_NOTE(w, ENTRY_NEXT_COMMAND, {0});
    return next;
}

wits_status wits_complete(wits_world *w, uint64_t id, wits_outcome how, const wits_value *result)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    if (how != WITS_SUCCESS && how != WITS_FAILURE) {
        fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                  "a command is completed with WITS_SUCCESS or WITS_FAILURE, not %d", (int)how);
        return api_failure(w);
    }
    value given;
    if (!api_value(w, result, &given))
        return api_failure(w);
    API_NOTE(w, ENTRY_COMPLETE, {id}, {how}, VALUE_FIELD(result));
    command_complete(w, id, how, given);
    return WITS_OK;
}

wits_status wits_provide_function(wits_world *w, const char *name, wits_function_fn *function,
                                  void *user)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    if (!function)
        return api_status(w, api_given(w, NULL, "function"));
    provider *found = provider_named(w, name, false);
    if (!found)
        return api_failure(w);
    ref_drop(w, found->script_function);
    found->script_function = 0;
    found->function = function;
    found->function_user = user;
    if (API_RECORDS(w))
        api_tap_function(w, found);
    return WITS_OK;
}

const wits_event *wits_next_event(wits_world *w)
{
    const emitted_event *next = w ? host_next_event(w) : NULL;
    if (!next)
        return NULL;
    API_NOTE(w, ENTRY_NEXT_EVENT, {0});
    w->host.event_out = (wits_event){next->agent, next->host_id, next->content.name->bytes,
                                     value_to_host(&next->content.payload)};
    return &w->host.event_out;
}
