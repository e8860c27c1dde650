/* Calls about scripts, agents, keys, host acts and saves. */
#include "calls.h"

#include <lua.h>
#include <wits/lua.h>

enum { AGENT_LIMIT = 70, BULK = 3 };

/* ---- Callbacks. What one is given must outlast the calls that it makes. ---- */

static void look_at_call(const wits_call *call)
{
    look_at(call->name);
    for (size_t i = 0; i < call->arg_count; i++)
        look_at_value(&call->args[i]);
    REQUIRE(call->count && call->agents[0] == call->agent);
}

static void act(wits_world *w, const wits_call *call)
{
    caller *c = call->user;
    keep_handle(&c->agents, call->agent);
    call_back_in(c);
    look_at_call(call);
}

/* All that a batched act may change is its own agents' keys. */
static void act_in_batch(wits_world *w, const wits_call *call)
{
    caller *c = call->user;
    c->excuses++;
    look_at_call(call);
    wits_set_number(w, call->agents[call->count - 1], pick_handle(c, &c->keys), 3);
    for (size_t i = 0; call->outcomes && i < call->count; i++)
        call->outcomes[i] = (wits_outcome)pick(c, 3);
}

static void update(wits_world *w, const wits_call *call)
{
    act(w, call);
    call->outcomes[0] = (wits_outcome)(errs(call->user) ? 9 : pick(call->user, 3));
}

static bool ask(wits_world *w, void *user, const wits_value *args, size_t count, wits_value *result)
{
    call_back_in(user);
    for (size_t i = 0; i < count; i++)
        look_at_value(&args[i]);
    *result = pick_value(user);
    return !errs(user);
}

static void hear_loss(wits_world *w, void *user, const wits_loss *loss)
{
    call_back_in(user);
    look_at_loss(loss);
}

static bool migrate(wits_world *w, void *user, wits_agent agent)
{
    keep_handle(&((caller *)user)->agents, agent);
    call_back_in(user);
    return !errs(user);
}

/* ---- Scripts and agents ---- */

static wits_status spawn_from(caller *c, wits_brain brain)
{
    wits_agent agent = 0;
    if (wits_agents(c->world, NULL, 0) >= AGENT_LIMIT)
        return WITS_OK;
    wits_status status = wits_spawn(c->world, brain, &agent);
    keep_handle(&c->agents, agent);
    return status;
}

void begin_game(caller *c, const game *chosen)
{
    wits_world *w = c->world;
    wits_provide_act(w, "work", &(wits_act_def){sizeof(wits_act_def), c, act, update, act});
    wits_provide_act(w, "herd",
                     &(wits_act_def){sizeof(wits_act_def), c, NULL, act_in_batch, NULL, true});
    wits_provide_command(w, "order");
    wits_provide_function(w, "ask", ask, c);
    wits_status status = wits_load_file(w, chosen->script);
    REQUIRE_THAT(status == WITS_OK || c->tally.failures, wits_last_error(w));
    for (int i = 0; i < GAME_BRAINS; i++) {
        wits_brain brain = wits_find_brain(w, chosen->brains[i]);
        keep_handle(&c->brains, brain);
        keep_handle(&c->keys, wits_find_key(w, brain, "x"));
        spawn_from(c, brain);
    }
}

/* A reload that runs out of memory may have ended acts. */
static wits_status excuse_reload(caller *c, wits_status status)
{
    c->excuses += status == WITS_ERROR_MEMORY;
    return status;
}

static wits_status load_script(caller *c, wits_world *w)
{
    const game *chosen = &PICK(c, games);
    const char *path = pick_name(c, (const char *const[]){chosen->script, NULL});
    unsigned how = pick(c, 4);
    wits_status status =
        how ? excuse_reload(c, wits_reload_file(w, path, how == 3 && errs(c) ? 2 : how / 3))
            : wits_load_file(w, path);
    for (int i = 0; i < GAME_BRAINS; i++)
        keep_handle(&c->brains, wits_find_brain(w, chosen->brains[i]));
    return status;
}

static wits_status load_text(caller *c, wits_world *w)
{
    const char *source = PICK_NAME(
        c, "return require 'wits'.brain { name = 'crowd', root = require 'wits'.host 'work' }",
        "return require 'wits'.brain { name = 'hunter', blackboard = { pos = 1, x = 'a' } }",
        "require 'wits'.game.ask() print 'loading' return {}", "error {}", "return (");
    unsigned how = pick(c, 3);
    return how ? excuse_reload(c, wits_reload_string(w, "text.lua", source, how - 1))
               : wits_load_string(w, "text.lua", source);
}

static wits_status tick_once(caller *c, wits_world *w)
{
    return wits_tick(w, errs(c) ? pick_number(c) : 0.5);
}

static wits_status spawn(caller *c, wits_world *w)
{
    wits_brain brain = pick_handle(c, &c->brains);
    if (!errs(c))
        return spawn_from(c, brain);
    for (unsigned more = pick(c, AGENT_LIMIT); more > 0; more--)
        spawn_from(c, brain);
    return WITS_OK;
}

static wits_status despawn(caller *c, wits_world *w)
{
    return wits_despawn(w, pick_agent(c));
}

static wits_status change_agent(caller *c, wits_world *w)
{
    wits_agent agent = pick_agent(c);
    wits_brain brain = pick_handle(c, &c->brains);
    switch (pick(c, 4)) {
    case 0:
        return wits_swap_brain(w, agent, brain);
    case 1:
        return wits_swap_slot(w, agent, PICK_NAME(c, "hand"), brain);
    case 2:
        return wits_set_rate(w, agent, pick_number(c));
    default:
        return wits_set_host_id(w, agent, pick(c, 9));
    }
}

static wits_status send(caller *c, wits_world *w)
{
    wits_agent agent = pick_agent(c);
    wits_value payload = pick_value(c);
    const char *event = PICK_NAME(c, "bell", "job_done");
    return wits_send(w, agent, event, OR_NULL(c, &payload));
}

static void cross_to_lua(caller *c, wits_agent agent)
{
    int top = lua_gettop(c->lua);
    wits_push_world(c->world, c->lua);
    if (wits_push_agent(c->world, c->lua, agent) == WITS_OK)
        REQUIRE(wits_to_agent(c->world, c->lua, -1) == agent || !wits_alive(c->world, agent));
    lua_settop(c->lua, top);
}

static wits_status look(caller *c, wits_world *w)
{
    wits_agent agent = pick_agent(c);
    const char *difference = NULL;
    look_at(wits_version());
    look_at(wits_last_error(w));
    look_at(wits_brain_tick_path(w, pick_handle(c, &c->brains)));
    look_at(wits_why(w, agent));
    REQUIRE(wits_now(w) >= 0 && (wits_alive(w, agent) || !wits_host_id(w, agent)));
    if (wits_compare(w, w, &difference) == WITS_OK)
        REQUIRE_THAT(!difference, difference);
    if (c->lua)
        cross_to_lua(c, agent);
    if (!pick(c, 4))
        explain_world(w);
    if (c->depth)
        wits_world_destroy(w);
    return wits_hash(w, OR_NULL(c, &(uint64_t){0}));
}

/* ---- Keys ---- */

static wits_status find_key(caller *c, wits_world *w)
{
    wits_brain brain = pick_handle(c, &c->brains);
    keep_handle(&c->keys, wits_find_key(w, brain, pick_key_name(c)));
    return WITS_OK;
}

static wits_status add_world_key(caller *c, wits_world *w)
{
    wits_key key = 0;
    wits_value initial = pick_value(c);
    const char *name = PICK_NAME(c, "bench", "level", "x");
    wits_status status = wits_add_world_key(w, name, initial.type, OR_NULL(c, &initial), &key);
    keep_handle(&c->keys, key);
    return status;
}

/* Finds the key in whichever brain the agent has. */
static wits_status set_by_name(caller *c, wits_world *w)
{
    wits_agent agent = pick_agent(c);
    const char *name = pick_key_name(c);
    wits_value to = pick_value(c);
    wits_status status = WITS_ERROR_HANDLE;
    for (int i = 0; i < RECENT_COUNT && status != WITS_OK && c->brains.handles[i]; i++)
        status = wits_set(w, agent, wits_find_key(w, c->brains.handles[i], name), &to);
    return status;
}

static wits_status use_key(caller *c, wits_world *w)
{
    wits_agent agent = pick_agent(c);
    wits_key key = pick_handle(c, &c->keys);
    wits_value read = {WITS_NIL}, given = pick_value(c);
    wits_path path = {0};
    if (wits_get(w, agent, key, OR_NULL(c, &read)) == WITS_OK)
        look_at_value(&read);
    if (wits_get_path(w, agent, key, &path) == WITS_OK)
        look_at_path(&path);
    wits_get_number(w, agent, key, &(double){0});
    switch (pick(c, 3)) {
    case 0:
        return wits_set(w, agent, key, OR_NULL(c, &given));
    case 1:
        return wits_set(w, agent, key, &read);
    default:
        return wits_set_number(w, agent, key, pick_number(c));
    }
}

static wits_status use_keys(caller *c, wits_world *w)
{
    wits_agent agents[BULK];
    wits_vec vecs[BULK];
    wits_key key = pick_handle(c, &c->keys);
    size_t count = pick(c, BULK + 1), stride = errs(c) ? 0 : sizeof vecs[0];
    for (size_t i = 0; i < count; i++) {
        agents[i] = pick_agent(c);
        vecs[i] = pick_vec(c);
    }
    const wits_agent *whose = OR_NULL(c, agents);
    switch (pick(c, 4)) {
    case 0:
        return wits_set_numbers(w, whose, count, key, &vecs[0].x, stride);
    case 1:
        return wits_set_vecs(w, whose, count, key, vecs, stride);
    case 2:
        return wits_get_numbers(w, whose, count, key, &vecs[0].x, stride);
    default:
        return wits_get_vecs(w, whose, count, key, vecs, stride);
    }
}

/* ---- The host's side ---- */

static wits_status provide(caller *c, wits_world *w)
{
    const char *name = PICK_NAME(c, "work", "order", "herd", "ask", "find_path");
    unsigned bits = pick(c, 8);
    wits_act_def def = {pick_size(c, sizeof def), c, bits & 1 ? act : NULL,
                        bits & 2 ? update : NULL, bits & 4 ? act : NULL};
    switch (pick(c, 3)) {
    case 0:
        return wits_provide_act(w, name, OR_NULL(c, &def));
    case 1:
        return wits_provide_command(w, name);
    default:
        return wits_provide_function(w, name, OR_NULL(c, ask), c);
    }
}

static wits_status take_records(caller *c, wits_world *w)
{
    const wits_command *order = wits_next_command(w);
    for (size_t i = 0; order && i < order->arg_count; i++)
        look_at_value(&order->args[i]);
    if (order) {
        look_at(order->name);
        keep_handle(&c->commands, order->id);
    }
    const wits_event *event = wits_next_event(w);
    if (event) {
        look_at(event->name);
        look_at_value(&event->payload);
    }
    return WITS_OK;
}

static wits_status complete(caller *c, wits_world *w)
{
    take_records(c, w);
    uint64_t id = pick_handle(c, &c->commands);
    wits_value result = pick_value(c);
    wits_outcome outcome = (wits_outcome)pick(c, 4);
    return wits_complete(w, id, outcome, OR_NULL(c, &result));
}

/* ---- Saves ---- */

static wits_status save(caller *c, wits_world *w)
{
    const void *bytes = NULL;
    size_t size = 0;
    bool alone = pick(c, 3) == 2;
    wits_status status = alone ? wits_save_agent(w, pick_agent(c), &bytes, &size)
                               : wits_save(w, OR_NULL(c, &bytes), &size);
    if (status == WITS_OK) {
        text_clear(&c->saved);
        text_add_bytes(&c->saved, bytes, size);
        c->saved_alone = alone;
    }
    return status;
}

/* The world's own save may be refused for many reasons, but not as damaged. */
static wits_status load(caller *c, wits_world *w)
{
    unsigned bits = pick(c, 4);
    wits_load_def def = {pick_size(c, sizeof def), c, bits & 1 ? hear_loss : NULL,
                         bits & 2 ? migrate : NULL};
    wits_agent agent = 0;
    size_t size = c->saved.length;
    if (c->saved_alone && wits_agents(w, NULL, 0) >= AGENT_LIMIT)
        return WITS_OK;
    char *bytes = copy_bytes(c->saved.bytes, size);
    wits_status status = c->saved_alone ? wits_load_agent(w, bytes, size, &def, &agent)
                                        : wits_load(w, bytes, size, OR_NULL(c, &def));
    free(bytes);
    REQUIRE_THAT(status != WITS_ERROR_LOAD || !strstr(wits_last_error(w), "damaged"),
                 wits_last_error(w));
    keep_handle(&c->agents, agent);
    return status;
}

static call_fn *const calls[] = {tick_once,     tick_once,    tick_once,   tick_once, tick_once,
                                 tick_once,     load_script,  load_text,   spawn,     spawn,
                                 despawn,       change_agent, send,        look,      find_key,
                                 add_world_key, set_by_name,  set_by_name, use_key,   use_keys,
                                 provide,       take_records, complete,    save,      load};

const call_list world_calls = {calls, COUNT(calls)};
