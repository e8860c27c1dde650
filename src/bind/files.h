/* What lua/wits/files.lua needs of the system, beyond Lua's own `io` and `os`. */
#ifndef WITS_BIND_FILES_H
#define WITS_BIND_FILES_H

#include "bind/compat.h"

/* Adds its part to the module "wits.native", which is on top. */
void open_files(lua_State *L);

#endif
