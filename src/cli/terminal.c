#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's */

#include "cli/terminal.h"

#include "cli/spool.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/ioctl.h>
#endif

#define TAKE "\033[?1049h\033[?25l\033[?7l"
#define GIVE_BACK "\033[0m\033[?7h\033[?25h\033[?1049l"

static volatile sig_atomic_t taken; /* NOLINT: a handler has nothing else to read */

static void send_codes(const char *codes)
{
    while (write(STDOUT_FILENO, codes, strlen(codes)) < 0 && errno == EINTR) {
    }
}

#ifdef _WIN32

static BOOL WINAPI on_ending(DWORD event)
{
    if (taken)
        send_codes(GIVE_BACK);
    return FALSE;
}

static void prepare(void)
{
    HANDLE console = GetStdHandle(STD_OUTPUT_HANDLE);
    DWORD mode;
    if (GetConsoleMode(console, &mode))
        SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    SetConsoleCtrlHandler(on_ending, TRUE);
}

static bool ask_size(int *columns, int *rows)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &screen))
        return false;
    *columns = screen.srWindow.Right - screen.srWindow.Left + 1;
    *rows = screen.srWindow.Bottom - screen.srWindow.Top + 1;
    return true;
}

#else

static void handle(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_flags = SA_RESTART | SA_NODEFER};
    action.sa_handler = handler;
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

/* Only a stop comes back from `raise`. */
static void on_signal(int number)
{
    int kept = errno;
    spools_rescue();
    if (taken)
        send_codes(GIVE_BACK);
    handle(number, SIG_DFL);
    (void)raise(number);
    handle(number, on_signal);
    if (taken)
        send_codes(TAKE);
    errno = kept;
}

static bool is_ignored(int number)
{
    struct sigaction now;
    return sigaction(number, NULL, &now) == 0 && now.sa_handler == SIG_IGN;
}

static void prepare(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (!is_ignored(endings[i]))
            handle(endings[i], on_signal);
}

static bool ask_size(int *columns, int *rows)
{
    struct winsize size = {0};
    bool told = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0;
    *columns = size.ws_col;
    *rows = size.ws_row;
    return told;
}

#endif

void terminal_take(void)
{
    if (taken || atexit(terminal_give_back) != 0)
        return;
    prepare();
    (void)fflush(stdout);
    taken = 1;
    send_codes(TAKE);
}

void terminal_give_back(void)
{
    if (!taken)
        return;
    (void)fflush(stdout);
    send_codes(GIVE_BACK);
    taken = 0;
}

void terminal_size(int *columns, int *rows)
{
    if (!ask_size(columns, rows) || !*columns || !*rows) {
        *columns = 80;
        *rows = 24;
    }
}
