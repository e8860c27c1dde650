#include "core/archive.h"
#include "core/world.h"

#include <string.h>

const key *board_add_key(world *w, board *to, symbol *name, wits_type type, value initial)
{
    if (scope_find(&to->keys, name)) {
        fault_set(&w->fault, WITS_ERROR_ARGUMENT, "%s already has a key \"%s\"", board_title(to),
                  name->bytes);
        return NULL;
    }
    if (to == &w->board && w->loading) {
        fault_set(&w->fault, WITS_ERROR_STATE, "the world cannot be given a key while it loads");
        return NULL;
    }
    if (!key_accepts(name, type, &initial, &w->fault))
        return NULL;
    size_t offset = to->state_size, size = column_size(&(key){.type = type});
    char *state = memory_resize(w->mem, to->state, offset, offset + size);
    if (state) {
        to->state = state;
        to->state_size += size;
        memset(state + offset, 0, size);
    }
    to->arena.mem = w->mem;
    key *added = state ? scope_add(&to->keys, &to->arena, name, type) : NULL;
    if (!added) {
        fault_no_memory(&w->fault);
        return NULL;
    }
    added->offset = (uint32_t)offset;
    column_store(w, added, column_in(state, added), 0, initial);
    return added;
}

/* Only a visit to its block undoes an agent's waking, and newcomers are woken as they join. So once
 * a large squad has been woken in a visit, the members in other blocks need no more. */
void board_wake(world *w, board *of)
{
    w->changes += of == &w->board;
    if (of->members.count > LANE_COUNT && of->woken_in == w->visits + 1) {
        EACH_LANE (lane, w->visited ? w->visited->live : 0)
            if (seat_squad((seat){w->visited, lane}) == of)
                seat_disturb((seat){w->visited, lane});
        return;
    }
    of->woken_in = w->visits + 1;
    for (uint32_t i = 0; i < of->members.count; i++)
        seat_disturb(seat_of_living(w, of->members.items[i]));
}

static void load_key(archive *a, board *to, symbol *name, wits_type type, value saved, bool tested)
{
    world *w = a->world;
    const key *now = scope_find(&to->keys, name);
    if (!now && to != &w->board && !(now = board_add_key(w, to, name, type, value_nil())))
        archive_take_fault(a);
    else if (key_takes_saved(a, 0, name, now, &saved) && now)
        column_store(w, now, column_in(to->state, now), 0, saved);
    if (now)
        column_in(to->state, now)->tested = tested;
}

void board_keep(archive *a, board *of)
{
    const key *each = a->loading ? NULL : of->keys.first;
    for (uint32_t left = archive_length(a, of->keys.count, 4); left && !a->failed; left--) {
        symbol *name = each ? symbol_hold(each->name) : NULL;
        const column *values = each ? column_in(of->state, each) : NULL;
        value held = each ? value_hold(a->world, column_stored(each, values, 0)) : value_nil();
        bool tested = each && values->tested & 1;
        archive_name(a, &name);
        wits_type type = (wits_type)archive_below(a, each ? each->type : 0, WITS_PATH + 1);
        archive_value(a, &held);
        archive_flag(a, &tested);
        if (each)
            archive_place(a, "%s: %s", board_title(of), name->bytes);
        else if (archive_check(a, type != WITS_NIL, "a key"))
            load_key(a, of, name, type, held, tested);
        symbol_drop(name);
        value_drop(a->world, &held);
        each = each ? each->next : NULL;
    }
}

void board_free(world *w, board *gone)
{
    for (const key *each = gone->keys.first; each; each = each->next)
        column_wipe(w, each, column_in(gone->state, each), 0);
    scope_free(&gone->keys, w->mem);
    arena_free(&gone->arena);
    memory_free(w->mem, gone->state, gone->state_size);
    array_free(w->mem, &gone->members);
    symbol_drop(gone->title);
}
