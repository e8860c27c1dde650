/* The Lua side of tags and senses. */
#ifndef WITS_BIND_SENSES_H
#define WITS_BIND_SENSES_H

#include "bind/handles.h"
#include "space/bodies.h"

/* Gives the brain the `tags` and `senses` of the spec at index 1. Its keys are declared. */
void compile_senses(lua_State *L, int owner, brain *mind);

/* Each reads a field of the table at `spec`, for the brain to keep. The last leaves it pushed. */
symbol *symbol_in(lua_State *L, brain *mind, int spec, const char *name);
tag_list tags_in(lua_State *L, brain *mind, int spec, const char *name);

/* For both agents and worlds. */
extern const luaL_Reg sense_methods[];

#endif
