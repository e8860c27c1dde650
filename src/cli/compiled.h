/* The module "wits.cli.compiled", which shows `wits check` a brain as the engine has compiled it.
 * lua/meta/compiled.lua declares it. */
#ifndef WITS_CLI_COMPILED_H
#define WITS_CLI_COMPILED_H

#include "bind/bind.h"

int open_compiled(lua_State *L);

#endif
