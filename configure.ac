AC_PREREQ([2.69])
AC_INIT([Wits], [0.1.0], [], [wits])
AC_CONFIG_SRCDIR([src/include/wits/wits.h])
AC_CONFIG_AUX_DIR([build-aux/autotools])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

# The shared library's current:revision:age, by libtool's rules.
AC_SUBST([ABI_VERSION], [0:0:0])

AC_PROG_CC
AM_PROG_AR
LT_INIT([pic-only])
LT_LIB_M
# Only the command and the benchmarks have threads.
saved_LIBS=$LIBS LIBS=
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SUBST([THREAD_LIBS], [$LIBS])
LIBS=$saved_LIBS
AC_CHECK_TOOL([OBJCOPY], [objcopy], [false])
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])
AC_ARG_VAR([LUA], [a Lua 5.4 interpreter, which spares `make amalgamation' a build of the command])
AC_CHECK_PROGS([LUA], [lua5.4 lua54])

m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([install pkg-config, then run autoreconf again])])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_ARG_VAR([LUA_PC], [the pkg-config name of Lua 5.4 or 5.5])
AC_ARG_WITH([lua-source], [AS_HELP_STRING([--with-lua-source=DIR],
  [compile in the Lua whose source is in DIR, with hidden symbols; builds no Lua module])],
  [], [with_lua_source=no])
AM_CONDITIONAL([LUA_SOURCE], [test "$with_lua_source" != no])

dnl WITS_LUA_SOURCE(DIR): sets the flags for the Lua in DIR or DIR/src.
AC_DEFUN([WITS_LUA_SOURCE], [
AS_CASE([$1], [yes | ""], [AC_MSG_ERROR([--with-lua-source needs a folder, as in --with-lua-source=lua-5.4.8])],
  [\~/*], [lua_dir=$HOME/$(echo "$1" | cut -c3-)], [lua_dir=$1])
AS_IF([test -f "$lua_dir/src/lapi.c"], [lua_dir=$lua_dir/src])
AS_IF([test ! -d "$lua_dir"], [AC_MSG_ERROR([--with-lua-source: there is no folder $lua_dir])])
for name in lua.h $(sed -n 's/^.include "\(.*\)"/\1/p' "$srcdir/build-aux/lua-source.c"); do
  AS_IF([test ! -f "$lua_dir/$name"],
    [AC_MSG_ERROR([--with-lua-source: $lua_dir has no $name; name the unpacked source of Lua 5.4.4 or later])])
done
lua_dir=$(CDPATH= cd -- "$lua_dir" && pwd)
AC_MSG_CHECKING([whether $lua_dir has Lua 5.4.4 or later])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include "$lua_dir/lua.h"
  int recent[LUA_VERSION_RELEASE_NUM >= 50404 ? 1 : -1];]])], [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   AC_MSG_ERROR([--with-lua-source: the Lua in $lua_dir is older than 5.4.4])])
LUA_PC= LUA_CFLAGS="-I'$lua_dir' -DWITS_LUA_SOURCE=1" LUA_LIBS=
# Only the command loads C modules, such as those of busted.
AS_CASE([$host_os], [mingw* | windows* | emscripten* | wasi* | none], [], [
  LUA_SYSTEM=-DLUA_USE_POSIX
  saved_LIBS=$LIBS LIBS=
  AC_SEARCH_LIBS([dlopen], [dl], [LUA_LOADER=-DLUA_USE_DLOPEN LUA_LIBS=$LIBS])
  LIBS=$saved_LIBS])
AC_SUBST([LUA_SYSTEM])
AC_SUBST([LUA_LOADER])])

AS_IF([test "$with_lua_source" != no], [WITS_LUA_SOURCE([$with_lua_source])], [
  AC_MSG_CHECKING([for the pkg-config name of Lua])
  for name in lua5.4 lua-5.4 lua54 lua lua5.5 lua-5.5 lua55; do
    AS_IF([test -z "$LUA_PC"], [PKG_CHECK_EXISTS([$name >= 5.4.4 $name < 5.6], [LUA_PC=$name])])
  done
  AC_MSG_RESULT([${LUA_PC:-none}])
  AS_IF([test -z "$LUA_PC"],
    [AC_MSG_ERROR([Wits needs Lua 5.4.4 to 5.5, with its headers (Debian: liblua5.4-dev), or --with-lua-source=DIR])])
  PKG_CHECK_MODULES([LUA], [$LUA_PC >= 5.4.4])])

# The module's folder is named for the version in Lua's header.
AC_MSG_CHECKING([for the version of Lua])
AS_IF([echo '@%:@include <lua.h>
  int recent@<:@LUA_VERSION_NUM >= 505 ? 1 : -1@:>@;' >conftest.c &&
  eval "$CC -c $CPPFLAGS $LUA_CFLAGS conftest.c" >&AS_MESSAGE_LOG_FD 2>&1], [LUA_VERSION=5.5], [LUA_VERSION=5.4])
AC_MSG_RESULT([$LUA_VERSION])
AC_SUBST([LUA_VERSION])

# Where Check cannot be linked, as in a cross build, the suites run on tests/unit/stand_in.h.
have_check=no
PKG_CHECK_MODULES([CHECK], [check >= 0.13], [
  saved_LIBS=$LIBS LIBS=$CHECK_LIBS
  AC_CHECK_FUNC([suite_create], [have_check=yes])
  LIBS=$saved_LIBS], [:])
AS_IF([test "$have_check" = no], [CHECK_CFLAGS= CHECK_LIBS=])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

# Under Node, Emscripten's programs see the real files, and end with their status. Its usual stack
# is too small for Lua, and the older releases would load the module with a browser's fetch.
AS_CASE([$host_os], [emscripten*], [PROGRAM_LDFLAGS="-sNODERAWFS -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME"
  PROGRAM_LDFLAGS="$PROGRAM_LDFLAGS -sTOTAL_STACK=1048576 -sWASM_ASYNC_COMPILATION=0"])
AC_SUBST([PROGRAM_LDFLAGS])

# The live inspector is optional. A cross build may be told of a library that it cannot link.
AC_ARG_WITH([microhttpd], [AS_HELP_STRING([--without-microhttpd], [leave out the live inspector])])
have_microhttpd=no
AS_IF([test "$with_microhttpd" != no], [
  PKG_CHECK_MODULES([MICROHTTPD], [libmicrohttpd >= 0.9.74],
    [AC_CHECK_LIB([microhttpd], [MHD_run], [have_microhttpd=yes], [], [$MICROHTTPD_LIBS])], [:])])
AS_IF([test "$with_microhttpd,$have_microhttpd" = yes,no],
  [AC_MSG_ERROR([the live inspector needs libmicrohttpd 0.9.74 (Debian: libmicrohttpd-dev)])])
AM_CONDITIONAL([HAVE_MICROHTTPD], [test "$have_microhttpd" = yes])

# Without zlib, the pages of `wits view` are larger.
have_zlib=no
PKG_CHECK_MODULES([ZLIB], [zlib], [AC_CHECK_LIB([z], [compress2], [have_zlib=yes], [], [$ZLIB_LIBS])], [:])
AM_CONDITIONAL([HAVE_ZLIB], [test "$have_zlib" = yes])

# Only `wits import` reads JSON.
have_jansson=no
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.7],
  [AC_CHECK_LIB([jansson], [json_loadb], [have_jansson=yes], [], [$JANSSON_LIBS])], [:])
AM_CONDITIONAL([HAVE_JANSSON], [test "$have_jansson" = yes])

dnl WITS_TRY_FLAGS(FLAGS): adds to WITS_CFLAGS each flag that the compiler takes without a warning.
AC_DEFUN([WITS_TRY_FLAGS], [
for flag in m4_normalize([$1]); do
  AC_MSG_CHECKING([whether $CC accepts $flag])
  saved_CFLAGS=$CFLAGS
  CFLAGS="$CFLAGS -Werror $flag"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int main(void) { return 0; }]])],
    [accepted=yes WITS_CFLAGS="$WITS_CFLAGS $flag"], [accepted=no])
  CFLAGS=$saved_CFLAGS
  AC_MSG_RESULT([$accepted])
done])

# Results are the same everywhere only without fused multiply-adds and the x87's extra precision.
WITS_CFLAGS="-std=c11 -ffp-contract=off -fvisibility=hidden"
AS_CASE([$host_cpu], [i?86], [WITS_CFLAGS="$WITS_CFLAGS -msse2 -mfpmath=sse"])
# Pairs of lane sets are stored as words; loading them as one vector would stall the processor.
WITS_TRY_FLAGS([-fno-tree-slp-vectorize -fno-plt])
WITS_TRY_FLAGS([-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes
  -Wpointer-arith -Wundef -Wvla -Wwrite-strings -Wformat-security
  -Wno-missing-field-initializers -Wno-unused-parameter])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WITS_CFLAGS="$WITS_CFLAGS -Werror"])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes], [
  WITS_CFLAGS="$WITS_CFLAGS -fsanitize=address,undefined,float-cast-overflow"
  WITS_CFLAGS="$WITS_CFLAGS -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AC_SUBST([WITS_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([optional libraries:
  libmicrohttpd, for the live inspector: $have_microhttpd
  zlib, for smaller pages from wits view: $have_zlib
  Jansson, for wits import: $have_jansson
  Check, for the unit tests: $have_check])
