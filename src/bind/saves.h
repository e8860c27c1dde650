/* Saving and loading, as far as Lua has a part in it. */
#ifndef WITS_BIND_SAVES_H
#define WITS_BIND_SAVES_H

#include "bind/handles.h"
#include "persist/save.h"

extern const save_scripts lua_saves;
extern const luaL_Reg save_methods[];

/* native.load_seamlessly(world): see `seamless` in core/archive.h. */
int load_seamlessly(lua_State *L);

/* As lua/meta/native.lua declares them. The last three are in plays.c. */
int save_play(lua_State *L);
int load_play(lua_State *L);
int read_play_note(lua_State *L);
int list_unread(lua_State *L);
int restore_unread(lua_State *L);

/* Anchors a list of these brains, for a request's `acts`. 0, and a fault, on failure. */
script_ref bind_list_brains(world *w, const known_mind *brains, uint32_t count);

/* A request's `report`. Its `user` points to the ref of a table, the state, with these in it. */
enum { STATE_MIGRATE = 1, STATE_REPORT };
void report_losses(archive *a, void *user);

/* ---- saved_acts.c: see save_scripts ---- */

program *find_saved_act(archive *a, script_ref offered, const scope *keys,
                        const struct outline *was, script_ref *keep);
program *compile_saved_act(archive *a, const program *old, const scope *keys, script_ref *keep);

/* ---- saved_tables.c: see save_scripts ---- */

void write_table(archive *out, script_ref *known, script_ref table, uint32_t *number,
                 uint32_t *count);
void read_tables(archive *a);

/* In place of the last: gives the very tables that were saved, by the scripts' `numbering`. */
void reuse_tables(archive *a);

#endif
