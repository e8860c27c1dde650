/* The command's profiles, as lua/meta/profiles.lua declares them. */
#ifndef WITS_CLI_PROFILES_H
#define WITS_CLI_PROFILES_H

#include "bind/compat.h"

int open_profiles(lua_State *L);

#endif
