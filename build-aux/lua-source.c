/* Lua as one file, from the folder that `configure --with-lua-source` names. It is compiled twice:
 * with hidden symbols for libwits, and with WITS_LUA_VISIBLE for the command and the tests. */
#define LUA_COMPAT_5_3 /* as in Lua's own Makefile */
#define LUA_CORE
#define LUA_LIB
#define ltable_c /* these two unlock parts of luaconf.h */
#define lvm_c

#include "lprefix.h"

#include <stdbool.h>

#ifdef WITS_LUA_VISIBLE
const bool compat_lua_is_hidden = false;
#else
const bool compat_lua_is_hidden = true;
#endif

/* With 32-bit pointers, Lua casts its state to a union that is more strictly aligned. */
#if defined(__clang__) && __SIZEOF_POINTER__ == 4
#define SPARE_ALIGNMENT_CHECKS
#pragma clang attribute push(__attribute__((no_sanitize("alignment"))), apply_to = function)
#endif

// clang-format off
#include "lzio.c"
#include "lctype.c"
#include "lopcodes.c"
#include "lmem.c"
#include "lundump.c"
#include "ldump.c"
#include "lstate.c"
#include "lgc.c"
#include "llex.c"
#include "lcode.c"
#include "lparser.c"
#include "ldebug.c"
#include "lfunc.c"
#include "lobject.c"
#include "ltm.c"
#include "lstring.c"
#include "ltable.c"
#include "ldo.c"
#include "lvm.c"
#include "lapi.c"
#include "lauxlib.c"
#include "lbaselib.c"
#include "lcorolib.c"
#include "ldblib.c"
#include "liolib.c"
#include "lmathlib.c"
#include "loadlib.c"
#include "loslib.c"
#include "lstrlib.c"
#include "ltablib.c"
#include "lutf8lib.c"
#include "linit.c"

#ifdef SPARE_ALIGNMENT_CHECKS
#pragma clang attribute pop
#endif
