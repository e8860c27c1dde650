#define _GNU_SOURCE /* NOLINT: the name is the C library's, for sched_getaffinity */

#include "cli/processes.h"

#if defined(_WIN32) || defined(__EMSCRIPTEN__)

int open_processes(lua_State *L)
{
    lua_newtable(L);
    return 1;
}

#else

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sched.h>
#include <sys/prctl.h>
#endif

enum { CHILD_LIMIT = 1024, EXIT_BROKEN = 125 };

static int check_int(lua_State *L, int index)
{
    return (int)luaL_checkinteger(L, index);
}

static int send_to_parent(lua_State *L)
{
    size_t length;
    const char *bytes = luaL_checklstring(L, 1, &length);
    while (length > 0) {
        ssize_t sent = write((int)lua_tointeger(L, lua_upvalueindex(1)), bytes, length);
        if (sent >= 0) {
            bytes += sent;
            length -= (size_t)sent;
        } else if (errno != EINTR) {
            _exit(EXIT_BROKEN);
        }
    }
    return 0;
}

/* Takes the body and the pipe. It is called protected, so that no error unwinds in a child what
 * the parent has under way. */
static int call_body(lua_State *L)
{
    lua_pushcclosure(L, send_to_parent, 1);
    lua_call(L, 1, 0);
    return 0;
}

static void be_child(lua_State *L, pid_t parent, int channel, double seconds)
{
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (getppid() != parent || nothing < 0 || dup2(nothing, STDIN_FILENO) < 0 ||
        dup2(nothing, STDOUT_FILENO) < 0)
        _exit(EXIT_BROKEN);
    fcntl(channel, F_SETFD, FD_CLOEXEC);

    struct itimerval limit = {.it_value.tv_sec = (time_t)seconds};
    limit.it_value.tv_usec = (suseconds_t)((seconds - (double)limit.it_value.tv_sec) * 999999) + 1;
    (void)signal(SIGPROF, SIG_DFL);
    setitimer(ITIMER_PROF, &limit, NULL);

    lua_pushcfunction(L, call_body);
    lua_pushvalue(L, 1);
    lua_pushinteger(L, channel);
    int status = lua_pcall(L, 2, 0, 0);
    (void)fflush(NULL);
    _exit(status == LUA_OK ? 0 : EXIT_BROKEN);
}

static int processes_start(lua_State *L)
{
    const double year = 365 * 86400.0;
    double seconds = luaL_checknumber(L, 2);
    int ends[2];
    if (pipe(ends) != 0)
        return luaL_fileresult(L, 0, NULL);
    (void)signal(SIGCHLD, SIG_DFL); /* if it were ignored, no status would be kept */
    (void)fflush(NULL);
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        close(ends[0]);
        be_child(L, parent, ends[1], seconds < year ? seconds : year);
    }
    int problem = errno;
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        errno = problem;
        return luaL_fileresult(L, 0, NULL);
    }
    lua_pushinteger(L, child);
    lua_pushinteger(L, ends[0]);
    return 2;
}

static int processes_listen(lua_State *L)
{
    struct pollfd channels[CHILD_LIMIT];
    int count = (int)luaL_len(L, 1), milliseconds = (int)(luaL_checknumber(L, 2) * 1000);
    luaL_argcheck(L, count <= CHILD_LIMIT, 1, "too many channels");
    for (int i = 0; i < count; i++) {
        lua_geti(L, 1, i + 1);
        channels[i] = (struct pollfd){.fd = check_int(L, -1), .events = POLLIN};
        lua_pop(L, 1);
    }
    poll(channels, (nfds_t)count, milliseconds);
    lua_newtable(L);
    for (int i = 0; i < count; i++) {
        char bytes[16384];
        ssize_t length = channels[i].revents ? read(channels[i].fd, bytes, sizeof bytes) : -1;
        if (length >= 0) {
            lua_pushlstring(L, bytes, (size_t)length);
            lua_seti(L, -2, channels[i].fd);
        }
    }
    return 1;
}

static int processes_finish(lua_State *L)
{
    pid_t child = check_int(L, 1);
    int status = 0;
    if (lua_toboolean(L, 3))
        kill(child, SIGKILL);
    close(check_int(L, 2));
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    int number = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    lua_pushstring(L, WIFEXITED(status) ? "exit" : number == SIGPROF ? "timeout" : "signal");
    lua_pushinteger(L, number);
    return 2;
}

static int processes_cores(lua_State *L)
{
    long online = sysconf(_SC_NPROCESSORS_ONLN), allowed = online;
#ifdef __linux__
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) == 0)
        allowed = CPU_COUNT(&set);
#endif
    lua_pushinteger(L, allowed > 1 ? allowed : 1);
    lua_pushinteger(L, online > 1 ? online : 1);
    return 2;
}

static int processes_lock(lua_State *L)
{
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    bool locked = fcntl(fileno(stream->f), F_SETLK, &whole) == 0;
    lua_pushboolean(L, locked || (errno != EACCES && errno != EAGAIN));
    return 1;
}

static struct {
    pid_t speaker; /* its copies inherit the handler, and say nothing */
    char text[256];
} last_words; /* NOLINT: a handler has nothing else to read */

static void on_interrupt(int number)
{
    if (getpid() == last_words.speaker)
        (void)!write(STDERR_FILENO, last_words.text, strlen(last_words.text));
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static int processes_on_interrupt(lua_State *L)
{
    (void)snprintf(last_words.text, sizeof last_words.text, "%s", luaL_checkstring(L, 1));
    last_words.speaker = getpid();
    struct sigaction before;
    if (sigaction(SIGINT, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        (void)signal(SIGINT, on_interrupt);
    return 0;
}

int open_processes(lua_State *L)
{
    static const luaL_Reg functions[] = {{"start", processes_start},
                                         {"listen", processes_listen},
                                         {"finish", processes_finish},
                                         {"cores", processes_cores},
                                         {"lock", processes_lock},
                                         {"on_interrupt", processes_on_interrupt},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

#endif
