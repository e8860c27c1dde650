/* A small pool of POSIX threads, to stand behind a world's `run_tasks`. It needs only
 * <wits/wits.h>, so a host with no job system can copy it. */
#ifndef WITS_CLI_POOL_H
#define WITS_CLI_POOL_H

#include <wits/wits.h>

enum { POOL_LIMIT = 64 };

typedef struct pool pool;

/* `threads`, from 1 to POOL_LIMIT, counts the calling thread. NULL if the threads cannot be had. */
pool *pool_create(uint32_t threads);
void pool_free(pool *threads); /* NULL is allowed */

/* A wits_run_tasks_fn whose `user` is the pool. One thread at a time calls it. */
void pool_run(void *user, wits_task_fn *task, void *context, uint32_t count);

#endif
