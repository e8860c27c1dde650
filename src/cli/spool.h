/* Appends to a file with few system calls. Bytes wait only while more follow within 10 ms of the
 * last write. They are also written if the process exits or, except on Windows, is ended by a
 * signal that can be caught. */
#ifndef WITS_CLI_SPOOL_H
#define WITS_CLI_SPOOL_H

#include "base/compiler.h"
#include "base/ring.h"

#include <signal.h>
#include <sys/types.h>

enum { SPOOL_ROOM = 1 << 16 };

/* It must not move while it is open. */
typedef struct {
    ring open;
    int file;
    uint64_t written_at; /* by the monotonic clock */
    volatile off_t size; /* of the file, without what waits */
    volatile sig_atomic_t waiting;
    char bytes[SPOOL_ROOM];
} spool;

/* For a zeroed spool and an empty file, which stays the caller's. */
void spool_open(spool *to, int file);

/* Both give false, and set errno, on failure. */
bool spool_append(spool *to, const char *bytes, size_t size);
bool spool_flush(spool *to);

/* Forgets what waits. */
void spool_close(spool *to);

/* Writes what waits in every spool. A signal's handler may call it. */
void spools_rescue(void);

#endif
