#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's */

#include "cli/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

/* A tick's batches come microseconds apart, and waking a thread takes longer than that. So a thread
 * gives way this many times before it sleeps. */
enum { PATIENCE = 4000 };

typedef struct {
    pool *owner;
    uint32_t number;
    pthread_t thread;
} member;

struct pool {
    wits_task_fn *task;
    void *context;
    uint32_t count;
    atomic_uint untaken; /* whoever lowers it may read the three above, until it lowers the next */
    atomic_uint undone;
    atomic_bool closing;

    pthread_mutex_t lock;
    pthread_cond_t called;
    uint32_t started;
    member others[POOL_LIMIT - 1];
};

static void take_items(pool *p, uint32_t number)
{
    for (unsigned left = p->untaken; left;) {
        if (!atomic_compare_exchange_weak(&p->untaken, &left, left - 1))
            continue;
        p->task(p->context, p->count - left, number);
        p->undone--;
        left = p->untaken;
    }
}

static void await_items(pool *p)
{
    for (int i = 0; i < PATIENCE; i++) {
        if (p->untaken || p->closing)
            return;
        sched_yield();
    }
    pthread_mutex_lock(&p->lock);
    while (!p->untaken && !p->closing)
        pthread_cond_wait(&p->called, &p->lock);
    pthread_mutex_unlock(&p->lock);
}

static void *work(void *given)
{
    const member *self = given;
    while (!self->owner->closing) {
        await_items(self->owner);
        take_items(self->owner, self->number);
    }
    return NULL;
}

static void call_workers(pool *p)
{
    pthread_mutex_lock(&p->lock);
    pthread_cond_broadcast(&p->called);
    pthread_mutex_unlock(&p->lock);
}

void pool_run(void *user, wits_task_fn *task, void *context, uint32_t count)
{
    pool *p = user;
    p->task = task;
    p->context = context;
    p->count = count;
    p->undone = count;
    p->untaken = count;
    call_workers(p);
    take_items(p, 0);
    while (p->undone)
        sched_yield();
}

pool *pool_create(uint32_t threads)
{
    pool *p = threads >= 1 && threads <= POOL_LIMIT ? malloc(sizeof *p) : NULL;
    if (!p)
        return NULL;
    *p = (pool){.lock = PTHREAD_MUTEX_INITIALIZER, .called = PTHREAD_COND_INITIALIZER};
    for (; p->started < threads - 1; p->started++) {
        member *next = &p->others[p->started];
        *next = (member){.owner = p, .number = p->started + 1};
        if (pthread_create(&next->thread, NULL, work, next) != 0) {
            pool_free(p);
            return NULL;
        }
    }
    return p;
}

void pool_free(pool *threads)
{
    if (!threads)
        return;
    threads->closing = true;
    call_workers(threads);
    for (uint32_t i = 0; i < threads->started; i++)
        pthread_join(threads->others[i].thread, NULL);
    pthread_cond_destroy(&threads->called);
    pthread_mutex_destroy(&threads->lock);
    free(threads);
}
