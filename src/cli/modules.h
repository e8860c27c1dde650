/* What the command's C modules share. */
#ifndef WITS_CLI_MODULES_H
#define WITS_CLI_MODULES_H

#include "bind/handles.h"

/* One that is not closed. */
world *check_world(lua_State *L, int index);

/* Makes the string at `index`, if there is one, the world's `first_script`. */
void name_first_script(lua_State *L, world *w, int index);

/* Makes a metatable that is its own index. */
void define_class(lua_State *L, const char *type, const luaL_Reg *methods);

#endif
