/* The command's profiles, as lua/meta/profiles.lua declares them. */
#ifndef WITS_CLI_PROFILES_H
#define WITS_CLI_PROFILES_H

#include "bind/compat.h"

int open_profiles(lua_State *L);

/* A profile_clock_fn. */
uint64_t monotonic_clock(void *user);

#endif
