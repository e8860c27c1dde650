#include "core/world.h"

void tasks_run(world *w, uint32_t count, wits_task_fn *task, void *context)
{
    if (!w->threads.run || w->threads.count < 2 || count < 2) {
        for (uint32_t item = 0; item < count; item++)
            task(context, item, 0);
        return;
    }
    w->mem->contended = w->shared->mem.contended = true;
    w->threads.run(w->threads.user, task, context, count);
    w->mem->contended = w->shared->mem.contended = false;
}
