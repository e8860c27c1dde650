/* Work that the host's threads may share. */
#ifndef WITS_CORE_TASKS_H
#define WITS_CORE_TASKS_H

#include "core/types.h"

typedef struct {
    wits_run_tasks_fn *run; /* NULL: tasks run here, in order */
    void *user;
    uint32_t count; /* 1 or more */
} threads;

/* Calls `task` once for each item below `count`, and returns when all are done. They may run at
 * once and in any order, each with a `thread` below `w->threads.count` that no running task shares.
 *
 * A task may read the world, write what belongs to its item or its thread, and allocate. It makes
 * no symbol, holds and drops nothing, sets no shared fault, and calls no script or host callback.
 * What it works out must not depend on `thread`. */
void tasks_run(world *w, uint32_t count, wits_task_fn *task, void *context);

#endif
