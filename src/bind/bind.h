/* The bindings, as the C API, the command and the Lua module use them. Functions that take a
 * lua_State may raise; those that take only a world do not. */
#ifndef WITS_BIND_BIND_H
#define WITS_BIND_BIND_H

#include "acts/qtable.h"
#include "bind/compat.h"
#include "bind/embedded.h"
#include "core/world.h"

#define DEFAULT_INSTRUCTION_BUDGET 10000000

/* Makes the state ready for Wits, once, and returns its runtime. With `shared` NULL it gets a new
 * one, on malloc. The library's modules ("wits", "wits.kit" and so on) go into the registry's
 * preload table, where `require` finds them. Needs the base, string, table and math libraries. */
runtime *bind_install(lua_State *L, runtime *shared);

/* Puts Lua files that are compiled in into the preload table. */
void bind_preload(lua_State *L, const embedded_file *files);

/* Pushes a module of the preload table, loading it once. It uses no global. */
void bind_require(lua_State *L, const char *name);

/* The worlds that the state's scripts make from now on run their tasks there. */
void bind_set_threads(lua_State *L, threads given);

/* Makes a world and pushes its handle, which frees the world when it is collected. */
world *bind_new_world(lua_State *L, const wits_world_def *def);

/* Frees the world now. Its handles live on, and say that it is closed. */
void bind_free_world(world *w);

/* Has `collect` called as each tick ends, and with `urgent` every thousand instructions of a script
 * that is under a budget. For a state whose collector is stopped. It must not raise. */
void bind_set_collector(world *w, void (*collect)(world *w, lua_State *L, bool urgent));

/* Both call `body` in protected mode, with `data` as a light userdata at index 1. On failure the
 * world's fault has the message.
 *
 * bind_run may run scripts: under the instruction budget and the memory limit, in a world that is
 * not already running one. A script's error is a WITS_ERROR_LOAD. bind_protect must run none, and
 * may be called at any time. */
bool bind_run(world *w, lua_CFunction body, void *data);
bool bind_protect(world *w, lua_CFunction body, void *data);

/* Counts work that a C function does for the running script against its budget. Raises when that
 * is spent. */
void bind_charge(lua_State *L, uint64_t instructions);

/* Anchors the value at `index` in the world. The caller holds the ref. */
script_ref bind_ref(lua_State *L, world *w, int index);
void bind_push_ref(lua_State *L, world *w, script_ref ref);

void bind_push_world(lua_State *L, world *w);
void bind_push_agent(lua_State *L, seat at);

/* No seat, or NULL, if the value is something else or its agent has despawned. */
seat bind_to_agent(lua_State *L, int index);
brain *bind_to_brain(lua_State *L, int index);

/* The last table that was made with this name. NULL, and a fault, if there is none. */
qtable *bind_find_qtable(world *w, const char *name);

/* Puts the root of the brain behind `source` into the agent's slot; with 0, the slot's own act. */
bool bind_swap_slot(seat at, const char *slot, script_ref source);

/* Set by the C API: takes the world's error reports after a call from Lua that ran scripts. Where
 * it is not set, or returns false, the reports go to `on_error` or are raised. */
void bind_set_reporter(world *w, bool (*take_reports)(world *w));

/* Set by the C API: is told of each brain that a reload has put in place of those of its name. */
void bind_set_reloaded(world *w, void (*reloaded)(world *w, brain *mind, script_ref keep));

/* As math.random does with the arguments from `first` on, drawing from `stream`. */
int bind_random(lua_State *L, int first, uint64_t *stream);

#endif
