/* The module "wits.cli.processes", as lua/meta/processes.lua declares it: the copies of the command
 * in which a sweep plays its runs. Where there is no fork, as on Windows, the module is empty. */
#ifndef WITS_CLI_PROCESSES_H
#define WITS_CLI_PROCESSES_H

#include "bind/bind.h"

int open_processes(lua_State *L);

#endif
