/* The module wits.cli.inspector, as lua/meta/inspector.lua declares it: the live inspector. */
#ifndef WITS_CLI_INSPECTOR_H
#define WITS_CLI_INSPECTOR_H

struct lua_State;

int open_inspector(struct lua_State *L);

#endif
