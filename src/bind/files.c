#define _XOPEN_SOURCE 700 /* NOLINT: the name is POSIX's; for realpath */

#include "bind/files.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#ifdef _WIN32

#include <io.h>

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

static int sync_stream(FILE *stream)
{
    return _commit(_fileno(stream));
}

#else

#include <unistd.h>

static int sync_stream(FILE *stream)
{
    return fsync(fileno(stream));
}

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

/* Some file systems cannot sync, nor can the files of a host's own `io`. That is no reason to
 * refuse them. */
static int sync_file(lua_State *L)
{
    const luaL_Stream *file = luaL_testudata(L, 1, LUA_FILEHANDLE);
    if (!file)
        return luaL_fileresult(L, true, NULL);
    luaL_argcheck(L, file->closef, 1, "it is closed");
    bool synced =
        fflush(file->f) == 0 && (sync_stream(file->f) == 0 || errno == EINVAL || errno == ENOTSUP);
    return luaL_fileresult(L, synced, NULL);
}

void open_files(lua_State *L)
{
    lua_pushcfunction(L, sync_file);
    lua_setfield(L, -2, "sync_file");
    lua_pushcfunction(L, file_to_replace);
    lua_setfield(L, -2, "file_to_replace");
#ifdef _WIN32
    lua_pushcfunction(L, rename_over);
    lua_setfield(L, -2, "rename");
#endif
}
