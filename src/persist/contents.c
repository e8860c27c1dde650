#include "persist/contents.h"

#include "core/agent.h"
#include "core/blackboard.h"

static void exchange_bytes(void *a, void *b, size_t size)
{
    for (unsigned char *x = a, *y = b, *end = x + size; x < end; x++, y++) {
        unsigned char held = *x;
        *x = *y;
        *y = held;
    }
}

#define EXCHANGE(field) exchange_bytes((void *)&w->field, (void *)&aside->field, sizeof(w->field))

void contents_exchange(world *w, world *aside)
{
    /* NOLINTBEGIN(bugprone-sizeof-expression) */
    EXCHANGE(now), EXCHANGE(dt), EXCHANGE(ticks), EXCHANGE(changes), EXCHANGE(seed);
    EXCHANGE(paced), EXCHANGE(budget_cursor), EXCHANGE(last_id), EXCHANGE(places);
    EXCHANGE(blocks), EXCHANGE(populations), EXCHANGE(first_moved), EXCHANGE(population_by_brain);
    EXCHANGE(requests), EXCHANGE(board), EXCHANGE(post), EXCHANGE(plans), EXCHANGE(services);
    EXCHANGE(host.open_commands), EXCHANGE(host.last_command_id);
    /* NOLINTEND(bugprone-sizeof-expression) */
}

world *contents_make_aside(world *w, arena *room)
{
    world *aside = arena_alloc(room, sizeof *aside);
    if (!aside || !array_reserve(w->mem, &aside->requests, 1))
        return NULL;
    aside->mem = w->mem;
    aside->shared = w->shared;
    aside->plans.budget = w->plans.budget;
    aside->board = w->board.keys.count ? w->board : (board){0};
    size_t size = aside->board.state_size;
    if (size && !(aside->board.state = memory_alloc(w->mem, size))) {
        array_free(w->mem, &aside->requests);
        return NULL;
    }
    for (const key *each = w->board.keys.first; each; each = each->next)
        column_store(w, each, column_in(aside->board.state, each), 0,
                     column_read(w, each, column_in(w->board.state, each), 0));
    return aside;
}

void contents_discard(world *w, world *aside)
{
    world_empty(w);
    if (w->board.keys.first && w->board.keys.first == aside->board.keys.first) {
        for (const key *each = w->board.keys.first; each; each = each->next)
            column_wipe(w, each, column_in(w->board.state, each), 0);
        memory_free(w->mem, w->board.state, w->board.state_size);
    } else {
        board_free(w, &w->board);
    }
    contents_exchange(w, aside);
}

void contents_hand_over(world *w, const world *from, const world *to)
{
    for (seat old = seat_next(from, (seat){0}); old.block; old = seat_next(from, old)) {
        script_ref *handle = &old.block->script_handles[old.lane];
        seat now = *handle ? seat_of(to, seat_agent(old)) : (seat){0};
        if (!now.block)
            continue;
        now.block->script_handles[now.lane] = *handle;
        w->script->reseat(w, *handle, now);
        *handle = 0;
    }
}

void contents_show_handles(world *w, const world *of, bool shown)
{
    for (seat at = seat_next(of, (seat){0}); at.block; at = seat_next(of, at))
        if (at.block->script_handles[at.lane])
            w->script->reseat(w, at.block->script_handles[at.lane], shown ? at : (seat){0});
}
