#define _XOPEN_SOURCE 700 /* NOLINT: the name is POSIX's; for realpath */

#include "bind/files.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#ifdef _WIN32

/* The C library's rename refuses a name that is taken. */
static int rename_over(lua_State *L)
{
    /* As in <windows.h>, whose macros would clash with the engine's names in the amalgamation. */
    extern __declspec(dllimport) int __stdcall MoveFileExA(const char *, const char *,
                                                           unsigned long);
    enum { REPLACING_EXISTING = 1 };

    if (MoveFileExA(luaL_checkstring(L, 1), luaL_checkstring(L, 2), REPLACING_EXISTING)) {
        lua_pushboolean(L, true);
        return 1;
    }
    lua_pushnil(L);
    lua_pushliteral(L, "the file is in use, or may not be replaced");
    return 2;
}

static void push_full_path(lua_State *L, const char *path)
{
    char full[_MAX_PATH];
    luaL_gsub(L, _fullpath(full, path, sizeof full) ? full : path, "\\", "/");
}

#else

static void push_full_path(lua_State *L, const char *path)
{
    char full[PATH_MAX];
    lua_pushstring(L, realpath(path, full));
}

#endif

static int file_to_replace(lua_State *L)
{
    const char *path = luaL_checkstring(L, 1);
    struct stat status;
    if (stat(path, &status) != 0)
        lua_pushvalue(L, 1);
    else if ((status.st_mode & S_IFMT) == S_IFREG)
        push_full_path(L, path);
    else
        lua_pushnil(L);
    return 1;
}

void open_files(lua_State *L)
{
    lua_pushcfunction(L, file_to_replace);
    lua_setfield(L, -2, "file_to_replace");
#ifdef _WIN32
    lua_pushcfunction(L, rename_over);
    lua_setfield(L, -2, "rename");
#endif
}
