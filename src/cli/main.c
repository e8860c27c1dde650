/* The `wits` command. It makes a Lua state and hands over to lua/wits/cli/main.lua. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's */

#include "base/hash.h"
#include "bind/bind.h"
#include "cli/clock.h"
#include "cli/compiled.h"
#include "cli/decode.h"
#include "cli/disk.h"
#include "cli/films.h"
#include "cli/inspector.h"
#include "cli/pool.h"
#include "cli/processes.h"
#include "cli/profiles.h"
#include "cli/recordings.h"
#include "cli/terminal.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_BAD_INPUT = 2 };

/* As lua/meta/system.lua declares it. */
static int system_kind(lua_State *L)
{
    const char *path = luaL_checkstring(L, 1);
    struct stat status;
    if (stat(path, &status) != 0)
        return luaL_fileresult(L, 0, path);
    lua_pushstring(L, S_ISDIR(status.st_mode) ? "folder" : "file");
    return 1;
}

static int close_folder(lua_State *L)
{
    DIR **open = (DIR **)lua_touserdata(L, 1);
    if (*open)
        closedir(*open);
    return 0;
}

static int system_list(lua_State *L)
{
    const char *path = luaL_checkstring(L, 1);
    DIR **open = (DIR **)lua_newuserdatauv(L, sizeof(DIR *), 0);
    *open = NULL;
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, close_folder);
    lua_setfield(L, -2, "__close");
    lua_setmetatable(L, -2);
    lua_toclose(L, -1);
    lua_newtable(L);
    *open = opendir(path);
    lua_Integer count = 0;
    for (const struct dirent *each; *open && (each = readdir(*open));) {
        lua_pushstring(L, each->d_name);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

/* An editor that saves by renaming makes another inode. */
static int system_stamp(lua_State *L)
{
    struct stat status;
    if (stat(luaL_checkstring(L, 1), &status) != 0)
        return 0;
#ifdef __APPLE__
    lua_Integer nanoseconds = status.st_mtimensec;
#elif defined(_WIN32)
    lua_Integer nanoseconds = 0;
#else
    lua_Integer nanoseconds = status.st_mtim.tv_nsec;
#endif
    lua_pushfstring(L, "%I %I %I %I", (lua_Integer)status.st_ino, (lua_Integer)status.st_size,
                    (lua_Integer)status.st_mtime, nanoseconds);
    return 1;
}

static int system_make_folder(lua_State *L)
{
    const char *path = luaL_checkstring(L, 1);
    return luaL_fileresult(L, disk_make_folder(path), path);
}

static int system_create(lua_State *L)
{
    size_t size;
    const char *path = luaL_checkstring(L, 1), *bytes = luaL_checklstring(L, 2, &size);
    FILE *file = disk_open_new(path);
    if (!file)
        return luaL_fileresult(L, 0, path);
    bool written = fwrite(bytes, 1, size, file) == size;
    written = fclose(file) == 0 && written;
    int results = luaL_fileresult(L, written, path);
    if (!written)
        (void)remove(path);
    return results;
}

static int close_stream(lua_State *L)
{
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    return luaL_fileresult(L, fclose(stream->f) == 0, NULL);
}

static int system_open_new(lua_State *L)
{
    const char *path = luaL_checkstring(L, 1);
    luaL_Stream *stream = lua_newuserdatauv(L, sizeof *stream, 0);
    stream->closef = NULL;
    luaL_setmetatable(L, LUA_FILEHANDLE);
    if (!(stream->f = disk_open_new(path)))
        return luaL_fileresult(L, 0, path);
    stream->closef = close_stream;
    return 1;
}

static int system_hash(lua_State *L)
{
    size_t length;
    const char *bytes = luaL_checklstring(L, 1, &length);
    lua_pushinteger(L, (lua_Integer)hash_bytes(0, bytes, length));
    return 1;
}

static int system_is_terminal(lua_State *L)
{
    static const char *const streams[] = {"stdout", "stderr", NULL};
    int stream = luaL_checkoption(L, 1, "stdout", streams);
    lua_pushboolean(L, isatty(stream == 0 ? STDOUT_FILENO : STDERR_FILENO));
    return 1;
}

static int system_clock(lua_State *L)
{
    lua_pushnumber(L, (double)monotonic_clock(NULL) / 1e9);
    return 1;
}

static int system_sleep(lua_State *L)
{
    const double day = 86400;
    double seconds = luaL_checknumber(L, 1);
    seconds = seconds > day ? day : seconds;
    if (seconds > 0) {
        struct timespec rest = {.tv_sec = (time_t)seconds};
        rest.tv_nsec = (long)((seconds - (double)rest.tv_sec) * 1e9);
        nanosleep(&rest, NULL);
    }
    return 0;
}

static int system_take_terminal(lua_State *L)
{
    (lua_toboolean(L, 1) ? terminal_take : terminal_give_back)();
    return 0;
}

static int system_terminal_size(lua_State *L)
{
    int columns, rows;
    terminal_size(&columns, &rows);
    lua_pushinteger(L, columns);
    lua_pushinteger(L, rows);
    return 2;
}

static int collect_pool(lua_State *L)
{
    pool_free(*(pool **)lua_touserdata(L, 1));
    return 0;
}

/* The registry keeps the pool, which is collected after the worlds that were made later. */
static int system_start_threads(lua_State *L)
{
    lua_Integer count = luaL_checkinteger(L, 1);
    if (count < 1 || count > POOL_LIMIT)
        return luaL_error(L, "there can be 1 to %d threads", POOL_LIMIT);
    pool **held = (pool **)lua_newuserdatauv(L, sizeof(pool *), 0);
    *held = NULL;
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, collect_pool);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    luaL_ref(L, LUA_REGISTRYINDEX);
    if (!(*held = pool_create((uint32_t)count)))
        return luaL_error(L, "the system would not start %d threads", (int)count);
    bind_set_threads(L, (threads){pool_run, *held, (uint32_t)count});
    return 0;
}

static int open_system(lua_State *L)
{
    static const luaL_Reg functions[] = {{"kind", system_kind},
                                         {"list", system_list},
                                         {"stamp", system_stamp},
                                         {"make_folder", system_make_folder},
                                         {"create", system_create},
                                         {"open_new", system_open_new},
                                         {"hash", system_hash},
                                         {"clock", system_clock},
                                         {"sleep", system_sleep},
                                         {"is_terminal", system_is_terminal},
                                         {"take_terminal", system_take_terminal},
                                         {"terminal_size", system_terminal_size},
                                         {"start_threads", system_start_threads},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

/* Takes argc and argv, and returns the exit status. */
static int run_command(lua_State *L)
{
    int count = (int)lua_tointeger(L, 1);
    char **words = (char **)lua_touserdata(L, 2);

    luaL_openlibs(L);
    bind_install(L, NULL);
    bind_preload(L, embedded_command);
    luaL_requiref(L, "wits.cli.system", open_system, 0);
    luaL_requiref(L, "wits.cli.json", open_json, 0);
    luaL_requiref(L, "wits.cli.inspector", open_inspector, 0);
    luaL_requiref(L, "wits.cli.processes", open_processes, 0);
    luaL_requiref(L, "wits.cli.profiles", open_profiles, 0);
    luaL_requiref(L, "wits.cli.compiled", open_compiled, 0);
    luaL_requiref(L, "wits.cli.films", open_films, 0);
    luaL_requiref(L, "wits.cli.recordings", open_recordings, 0);

    bind_require(L, "wits.cli.main");
    lua_createtable(L, count, 1);
    for (int i = 0; i < count; i++) {
        lua_pushstring(L, words[i]);
        lua_rawseti(L, -2, i);
    }
    lua_call(L, 1, 1);
    return 1;
}

/* A file that is opened later would take the number of a closed stream, and with it all that is
 * printed. What holds the place cannot be written either. */
static void hold_closed_streams(void)
{
#ifndef _WIN32
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            return;
#endif
}

int main(int argc, char **argv)
{
    hold_closed_streams();
    disk_keep_line_ends();
    lua_State *L = luaL_newstate();
    if (!L) {
        (void)fputs("wits: not enough memory\n", stderr);
        return EXIT_BAD_INPUT;
    }

    int status = EXIT_BAD_INPUT;
    lua_pushcfunction(L, run_command);
    lua_pushinteger(L, argc);
    lua_pushlightuserdata(L, (void *)argv);
    if (lua_pcall(L, 2, 1, 0) == LUA_OK)
        status = (int)lua_tointeger(L, -1);
    else
        (void)fprintf(stderr, "wits: %s\n", lua_isstring(L, -1) ? lua_tostring(L, -1) : "failed");
    lua_close(L);

    if (fflush(stdout) != 0 || ferror(stdout)) {
        (void)fputs("wits: could not write all of the output\n", stderr);
        return EXIT_BAD_INPUT;
    }
    return status;
}
