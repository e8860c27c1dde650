/* The command's films, as lua/meta/films.lua declares them. */
#ifndef WITS_CLI_FILMS_H
#define WITS_CLI_FILMS_H

#include "bind/compat.h"

int open_films(lua_State *L);

#endif
