#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's */

#include "cli/spool.h"

#include "cli/clock.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_WAIT = 10000000 }; /* nanoseconds */

static ring spools; /* NOLINT: a handler has nothing else to read */

#ifdef _WIN32
static ssize_t pwrite(int file, const char *bytes, size_t size, off_t at)
{
    return lseek(file, at, SEEK_SET) < 0 ? -1 : write(file, bytes, (unsigned)size);
}
#endif

/* Writing at a place does no harm twice, so a handler may break into a flush. */
static bool write_at(int file, const char *bytes, size_t size, off_t at)
{
    while (size) {
        ssize_t written = pwrite(file, bytes, size, at);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return false;
        bytes += written;
        at += written;
        size -= (size_t)written;
    }
    return true;
}

void spools_rescue(void)
{
    EACH_IN_RING (spool, each, &spools, open)
        write_at(each->file, each->bytes, (size_t)each->waiting, each->size);
}

#ifdef _WIN32

/* Windows runs a handler on another thread, where it could not safely write. */
static void guard_endings(void)
{
    (void)atexit(spools_rescue);
}

#else

static const int endings[] = {SIGINT,  SIGTERM, SIGHUP, SIGQUIT, SIGPIPE,
                              SIGABRT, SIGSEGV, SIGBUS, SIGFPE,  SIGILL};

static struct sigaction earlier[COUNT_OF(endings)]; /* NOLINT: for the handler */

/* The signal comes again as this returns, and is then dealt with as it would have been. */
static void on_signal(int number)
{
    int kept = errno;
    spools_rescue();
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (endings[i] == number)
            sigaction(number, &earlier[i], NULL);
    (void)raise(number);
    errno = kept;
}

static void guard_endings(void)
{
    struct sigaction action = {.sa_flags = SA_RESTART};
    action.sa_handler = on_signal;
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (sigaction(endings[i], NULL, &earlier[i]) == 0 && earlier[i].sa_handler != SIG_IGN)
            sigaction(endings[i], &action, NULL);
    (void)atexit(spools_rescue);
}

#endif

void spool_open(spool *to, int file)
{
    bool first = !spools.next;
    to->file = file;
    ring_append(&spools, &to->open);
    if (first)
        guard_endings();
}

static bool write_out(spool *to, const char *bytes, size_t size)
{
    bool written = write_at(to->file, bytes, size, to->size);
    to->waiting = 0;
    to->size += written ? (off_t)size : 0;
    to->written_at = monotonic_clock(NULL);
    return written;
}

bool spool_flush(spool *to)
{
    return write_out(to, to->bytes, (size_t)to->waiting);
}

bool spool_append(spool *to, const char *bytes, size_t size)
{
    if (size > (size_t)(SPOOL_ROOM - to->waiting) && !spool_flush(to))
        return false;
    if (size > SPOOL_ROOM)
        return write_out(to, bytes, size);
    memcpy(to->bytes + to->waiting, bytes, size);
    atomic_signal_fence(memory_order_seq_cst);
    to->waiting += (sig_atomic_t)size;
    return monotonic_clock(NULL) - to->written_at < LONGEST_WAIT || spool_flush(to);
}

void spool_close(spool *to)
{
    ring_remove(&to->open);
}
