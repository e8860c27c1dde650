/* The module "wits.cli.json", as lua/meta/json.lua declares it. */
#ifndef WITS_CLI_DECODE_H
#define WITS_CLI_DECODE_H

#include "bind/bind.h"

int open_json(lua_State *L);

#endif
