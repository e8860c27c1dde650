/* Scripts in a profile: see core/profile.h. */
#ifndef WITS_BIND_PROFILES_H
#define WITS_BIND_PROFILES_H

#include "bind/scripts.h"

/* The operations of a world with no profile. */
extern const script_ops lua_scripts;

/* The `profile` of script_ops. */
void profile_scripts(world *w, bool on);

/* A function on one of the engine's threads is called, or returns. */
void profile_hook(world *w, lua_State *L, lua_Debug *at);

#endif
