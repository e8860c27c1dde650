/* The game's side of a world: who provides host acts and functions, the queue of commands that the
 * host carries out, and the events that agents emit to it. */
#ifndef WITS_CORE_HOST_H
#define WITS_CORE_HOST_H

#include "core/block.h"

typedef enum { PROVIDED_NOT, PROVIDED_CALLBACKS, PROVIDED_COMMAND, PROVIDED_SCRIPT } provision;

/* All that goes by one name. An act and a function may share it. */
typedef struct {
    symbol *name;
    provision how;
    wits_act_def callbacks;
    size_t runs; /* under way with those callbacks */
    script_ref stand_in;

    wits_function_fn *function;
    void *function_user;
    script_ref script_function;
} provider;

/* A run of a host act through the queue. */
typedef struct {
    const void *act; /* the address of its act_bits; if none was given, its own */
    uint64_t id;
    wits_agent agent;
    wits_outcome outcome;
    value result;
    bool unsent; /* it has been loaded, and the host has yet to hear of it */
} command;

enum { COPIED_ARGS = 2 };

typedef struct {
    wits_command record;
    program *source; /* held: it owns the name and the arguments. NULL: see command_start */
    wits_value args[COPIED_ARGS]; /* so few are copied, and may differ from run to run */
} queued_command;

typedef struct {
    wits_agent agent;
    uint64_t host_id;
    script_ref handle;
    event content;
} emitted_event;

typedef struct {
    map providers;       /* by name */
    uint64_t provisions; /* counts changes to them */
    bool commands_by_default;
    script_ref default_stand_in;
    wits_path_fn *find_route; /* in place of a provider of "find_path" */
    void *find_route_user;

    /* Whom the running callback is called for, so that bulk access need not look them up. */
    const wits_call *calling;
    block *calling_block;
    lanes calling_set;

    map open_commands; /* by id */
    uint64_t last_command_id;
    ARRAY(queued_command) queue; /* always with room for each open command's cancel */
    uint32_t queue_taken;
    queued_command command_out;

    ARRAY(emitted_event) emitted;
    uint32_t emitted_taken;
    uint32_t emitted_by_last_tick;
    wits_event event_out;
} host_side;

provider *provider_find(const world *w, const symbol *name);

/* Finds or makes the provider of a name, in order to change it. With `for_act`, this fails while
 * runs by its callbacks are under way. */
provider *provider_change(world *w, symbol *name, bool for_act);

/* Calls its C function. The caller holds the result; a refusal is left in the world's fault. */
bool provider_call(world *w, const provider *by, const wits_value *args, size_t count,
                   value *result);

/* Sets the fault for an act, or a function, that nobody provides. */
bool provider_refuse(world *w, const char *name, bool for_act);

/* Queues `record` as a start, and opens a command for it. With no `source`, the name is a constant,
 * and on success the queue takes over the arguments, which are in the world's memory. */
command *command_start(seat at, const void *act, program *source, wits_command record);
command *command_find(seat at, const void *act);

/* Queues `record` as a cancel, unless the host has completed the command. Closes it. */
void command_close(seat at, command *open, program *source, wits_command record);

/* Describes a command, or with `open` NULL that there is none, and returns it. Loading opens it as
 * command_start does, with the id that it had, but queues nothing. */
command *command_keep(archive *a, seat at, const void *act, command *open);

/* Once the load is accepted: queues the start of one that is `unsent`, marked as resumed. */
void command_reissue(seat at, command *open, program *source, wits_command record);

/* Takes over `result`. */
void command_complete(world *w, uint64_t id, wits_outcome how, value result);
const wits_command *command_next(world *w);
void commands_forget(seat at);

bool host_emit(seat from, symbol *name, value payload);

/* The oldest event not yet taken. It lasts until the next tick. */
const emitted_event *host_next_event(world *w);

void host_begin_tick(world *w);
void host_end_tick(world *w);
void host_free(world *w);

#endif
