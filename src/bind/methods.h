/* The names of the methods that a key would hide. */
#ifndef WITS_BIND_METHODS_H
#define WITS_BIND_METHODS_H

#include <stdbool.h>

/* Of an agent, or else of a world. */
bool names_a_method(bool of_world, const char *name);

#endif
