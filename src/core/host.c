#include "core/host.h"

#include "core/archive.h"
#include "core/world.h"

#include <string.h>

provider *provider_find(const world *w, const symbol *name)
{
    return name ? map_get(&w->host.providers, map_address(name)) : NULL;
}

provider *provider_change(world *w, symbol *name, bool for_act)
{
    provider *found = provider_find(w, name);
    if (found && for_act && found->runs) {
        fault_set(&w->fault, WITS_ERROR_STATE,
                  "host act \"%s\" cannot be provided anew while its callbacks run it",
                  name->bytes);
        return NULL;
    }
    if (!found) {
        found = map_add(w->mem, &w->host.providers, map_address(name), sizeof *found);
        if (!found) {
            fault_no_memory(&w->fault);
            return NULL;
        }
        found->name = symbol_hold(name);
    }
    w->host.provisions++;
    return found;
}

bool provider_refuse(world *w, const char *name, bool for_act)
{
    nearest search = {name};
    uint32_t cursor = 0;
    for (const provider *each; (each = map_next(&w->host.providers, &cursor));)
        if (for_act ? each->how != PROVIDED_NOT : each->function || each->script_function)
            nearest_offer(&search, each->name->bytes);
    fault_set(&w->fault, WITS_ERROR_STATE, "nobody provides the host %s \"%s\"",
              for_act ? "act" : "function", name);
    return search.best ? fault_suggest(&w->fault, &search)
                       : fault_append(&w->fault, "; use world:provide or wits_provide_%s",
                                      for_act ? "act" : "function");
}

bool provider_call(world *w, const provider *by, const wits_value *args, size_t count,
                   value *result)
{
    wits_value answer = {WITS_NIL};
    if (by->function(w, by->function_user, args, count, &answer))
        return value_from_host(w, &answer, result);
    bool says_why = answer.type == WITS_STRING && answer.as.string;
    return fault_set(&w->fault, WITS_ERROR_STATE, "%s: %s", by->name->bytes,
                     says_why ? answer.as.string : "the host refused");
}

/* ---- Commands ---- */

static void enqueue(seat at, const command *about, program *source, wits_command record)
{
    host_side *host = &at.block->world->host;
    record.id = about->id;
    record.agent = about->agent;
    record.host_id = seat_host_id(at);
    queued_command *added = &host->queue.items[host->queue.count++];
    *added = (queued_command){record, source ? program_hold(source) : NULL};
    for (size_t i = 0; i < record.arg_count && i < COPIED_ARGS; i++)
        added->args[i] = record.args[i];
}

/* Makes room in the queue for `records` more than the open commands' cancels. */
static command *open_command(seat at, const void *act, uint64_t id, uint32_t records)
{
    world *w = at.block->world;
    host_side *host = &w->host;
    agent_extras *extras = seat_make_extras(at);
    command *made = extras ? memory_alloc(w->mem, sizeof *made) : NULL;
    act = act ? act : made;
    if (!made || !map_put(w->mem, &extras->commands, map_address(act), made) ||
        !array_reserve(w->mem, &host->queue, (size_t)host->open_commands.count + records) ||
        !map_put(w->mem, &host->open_commands, id, made)) {
        if (made)
            map_remove(&extras->commands, map_address(act));
        memory_free(w->mem, made, sizeof *made);
        fault_no_memory(&w->fault);
        return NULL;
    }
    *made = (command){act, id, seat_agent(at)};
    at.block->solo |= lane_bit(at.lane);
    return made;
}

command *command_start(seat at, const void *act, program *source, wits_command record)
{
    host_side *host = &at.block->world->host;
    command *made = open_command(at, act, host->last_command_id + 1, 2);
    if (made) {
        host->last_command_id++;
        record.kind = WITS_COMMAND_START;
        enqueue(at, made, source, record);
    }
    return made;
}

/* The queue needs room for the cancels of the old agents, and the starts of the new. */
static command *reopen(archive *a, seat at, const void *act, uint64_t id)
{
    host_side *host = &a->world->host;
    id = a->alone ? ++host->last_command_id : id;
    uint32_t old = a->before ? a->before->host.open_commands.count : 0;
    if (!archive_check(a, id <= host->last_command_id && !map_get(&host->open_commands, id),
                       "a command"))
        return NULL;
    command *made = open_command(at, act, id, old + host->open_commands.count + 2);
    if (!made)
        archive_no_memory(a);
    return made;
}

command *command_keep(archive *a, seat at, const void *act, command *open)
{
    uint64_t id = open ? open->id : 0;
    archive_total(a, &id);
    if (a->loading)
        open = id ? reopen(a, at, act, id) : NULL;
    if (!open)
        return NULL;
    open->outcome = (wits_outcome)archive_below(a, open->outcome, WITS_FAILURE + 1);
    archive_value(a, &open->result);
    open->unsent = a->loading && !a->seamless && open->outcome == WITS_RUNNING;
    return open;
}

void command_reissue(seat at, command *open, program *source, wits_command record)
{
    open->unsent = false;
    record.kind = WITS_COMMAND_START;
    record.resumed = true;
    enqueue(at, open, source, record);
}

command *command_find(seat at, const void *act)
{
    const agent_extras *extras = seat_extras(at);
    return extras ? map_get(&extras->commands, map_address(act)) : NULL;
}

static void command_free(seat at, command *gone)
{
    world *w = at.block->world;
    map_remove(&seat_extras(at)->commands, map_address(gone->act));
    map_remove(&w->host.open_commands, gone->id);
    value_drop(w, &gone->result);
    memory_free(w->mem, gone, sizeof *gone);
}

void command_close(seat at, command *open, program *source, wits_command record)
{
    record.kind = WITS_COMMAND_CANCEL;
    if (open->outcome == WITS_RUNNING && !open->unsent)
        enqueue(at, open, source, record);
    command_free(at, open);
}

void commands_forget(seat at)
{
    map *commands = &seat_extras(at)->commands;
    uint32_t cursor = 0;
    for (command *each; (each = map_next(commands, &cursor)); cursor--)
        command_free(at, each);
    map_free(at.block->world->mem, commands);
}

void command_complete(world *w, uint64_t id, wits_outcome how, value result)
{
    command *open = id ? map_get(&w->host.open_commands, id) : NULL;
    if (!open || open->outcome != WITS_RUNNING) {
        value_drop(w, &result);
        return;
    }
    open->outcome = how;
    open->result = result;
    seat_wake(seat_of_living(w, open->agent));
}

static void drop_taken_commands(world *w)
{
    host_side *host = &w->host;
    if (!host->queue_taken)
        return;
    for (uint32_t i = 0; i < host->queue_taken; i++) {
        const queued_command *gone = &host->queue.items[i];
        if (gone->source)
            program_drop(gone->source);
        else
            memory_free(w->mem, (void *)gone->record.args,
                        gone->record.arg_count * sizeof(wits_value));
    }
    array_drop_first(&host->queue, host->queue_taken);
    host->queue_taken = 0;
}

const wits_command *command_next(world *w)
{
    host_side *host = &w->host;
    if (host->queue_taken == host->queue.count)
        return NULL;
    queued_command *out = &host->command_out;
    *out = host->queue.items[host->queue_taken++];
    if (out->record.arg_count <= COPIED_ARGS)
        out->record.args = out->args;
    return &out->record;
}

/* ---- Emitted events ---- */

bool host_emit(seat from, symbol *name, value payload)
{
    world *w = from.block->world;
    if (!array_reserve(w->mem, &w->host.emitted, 1))
        return fault_no_memory(&w->fault);
    w->host.emitted.items[w->host.emitted.count++] =
        (emitted_event){seat_agent(from),
                        seat_host_id(from),
                        ref_hold(w, from.block->script_handles[from.lane]),
                        {symbol_hold(name), value_hold(w, payload)}};
    return true;
}

const emitted_event *host_next_event(world *w)
{
    host_side *host = &w->host;
    return host->emitted_taken < host->emitted.count ? &host->emitted.items[host->emitted_taken++]
                                                     : NULL;
}

static void drop_events(world *w, uint32_t count)
{
    host_side *host = &w->host;
    if (!count)
        return;
    for (uint32_t i = 0; i < count; i++) {
        emitted_event *gone = &host->emitted.items[i];
        ref_drop(w, gone->handle);
        symbol_drop(gone->content.name);
        value_drop(w, &gone->content.payload);
    }
    array_drop_first(&host->emitted, count);
    host->emitted_taken = 0;
}

void host_begin_tick(world *w)
{
    host_side *host = &w->host;
    drop_taken_commands(w);
    drop_events(w, host->emitted_taken > host->emitted_by_last_tick ? host->emitted_taken
                                                                    : host->emitted_by_last_tick);
}

void host_end_tick(world *w)
{
    w->host.emitted_by_last_tick = w->host.emitted.count;
}

void host_free(world *w)
{
    host_side *host = &w->host;
    host->queue_taken = host->queue.count;
    drop_taken_commands(w);
    drop_events(w, host->emitted.count);
    array_free(w->mem, &host->queue);
    array_free(w->mem, &host->emitted);
    uint32_t cursor = 0;
    for (provider *each; (each = map_next(&host->providers, &cursor));) {
        symbol_drop(each->name);
        ref_drop(w, each->stand_in);
        ref_drop(w, each->script_function);
        memory_free(w->mem, each, sizeof *each);
    }
    map_free(w->mem, &host->providers);
    ref_drop(w, host->default_stand_in);
}
