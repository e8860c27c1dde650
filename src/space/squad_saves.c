/* Squads in a save. Each keeps its number, which is what handles hold. */
#include "core/archive.h"
#include "search/paths.h"
#include "space/squads.h"

#define SQUAD "a squad"

static bool has_moved(seat at)
{
    return seat_extras(at) && seat_extras(at)->member.moves;
}

static void keep_moves(archive *a, void *state, seat at)
{
    if (seat_make_extras(at) || archive_no_memory(a))
        seat_extras(at)->member.moves = archive_below(a, seat_extras(at)->member.moves, INT32_MAX);
}

/* What squad_make takes. Loading, it returns the new squad, or NULL. */
static squad *keep_making(archive *a, squad_service *all, squad *of)
{
    squad read = {0}, *made = of ? of : &read;
    archive_total(a, &made->number);
    archive_symbol(a, &made->name);
    archive_symbol(a, &made->rank);
    archive_array(a, &made->offsets, sizeof(wits_vec));
    for (uint32_t i = 0; i < made->offsets.count; i++) {
        archive_vec(a, &made->offsets.items[i]);
        archive_check(a, point_is_finite(made->offsets.items[i]), SQUAD);
    }
    if (!of && archive_check(a, read.number > all->last_number, SQUAD)) {
        all->last_number = read.number - 1;
        of =
            squad_make(a->world, read.name ? read.name->bytes : NULL,
                       read.rank ? read.rank->bytes : NULL, read.offsets.items, read.offsets.count);
        if (!of)
            archive_take_fault(a);
    }
    symbol_drop(read.name);
    symbol_drop(read.rank);
    array_free(a->world->mem, &read.offsets);
    return of;
}

static void keep_members(archive *a, squad *of)
{
    uint32_t count = archive_length(a, of->board.members.count, 2);
    for (uint32_t i = 0; i < count && !a->failed; i++) {
        wits_agent member = a->loading ? 0 : of->board.members.items[i];
        seat at = archive_living(a, &member);
        if (!a->loading || !at.block || !archive_check(a, has_moved(at) && !squad_of(at), SQUAD))
            continue;
        membership *tie = &seat_extras(at)->member;
        if (array_push(a->world->mem, &of->board.members, member) || archive_no_memory(a))
            *tie = (membership){&of->board, i, i, tie->moves};
    }
}

/* Nothing has vetted the keys that were read. */
static bool has_sound_keys(const world *w, const squad *of)
{
    value size = squad_read(w, of, SQUAD_SIZE), formation = squad_read(w, of, SQUAD_FORMATION),
          spacing = squad_read(w, of, SQUAD_SPACING);
    seat leader = squad_leader(w, of);
    fault why;
    return size.type == WITS_INTEGER && size.as.integer == of->board.members.count &&
           (leader.block ? squad_of(leader) == of : !of->board.members.count) &&
           formation_check(of, &formation, &why) && formation_check_spacing(&spacing, &why);
}

/* The squad that had its number and its name in this world is the same one to scripts. */
static void take_over_handle(const archive *a, squad *loaded)
{
    const squad *old = squad_numbered(a->before, loaded->number);
    if (old && old->name == loaded->name)
        loaded->handle = ref_hold(a->world, old->handle);
}

static void keep_squad(archive *a, squad *of)
{
    keep_members(a, of);
    board_keep(a, &of->board);
    archive_flag(a, &of->appointed);
    archive_agent(a, &of->announced);
    tokens_keep(a, &of->tokens);
    if (!a->loading)
        return;
    archive_check(a, has_sound_keys(a->world, of), SQUAD);
    take_over_handle(a, of);
}

static void settle_tokens(world *w, void *data, bool accepted)
{
    squad_service *all = data;
    all->tokens.sharers = &w->board;
    for (uint32_t i = 0; accepted && i < all->squads.count; i++)
        tokens_settle(w, &all->squads.items[i]->tokens);
    if (accepted)
        tokens_settle(w, &all->tokens);
}

void squads_keep(archive *a, void *state)
{
    squad_service *all = state;
    uint64_t last_number = all->last_number;
    archive_total(a, &last_number);
    archive_agents(a, has_moved, keep_moves, NULL);
    uint32_t count = archive_length(a, all->squads.count, 8);
    for (uint32_t i = 0; i < count && !a->failed; i++) {
        squad *each = keep_making(a, all, a->loading ? NULL : all->squads.items[i]);
        if (each)
            keep_squad(a, each);
    }
    archive_check(a, all->last_number <= last_number && last_number < INT64_MAX, SQUAD);
    all->last_number = last_number;
    archive_flag(a, &all->news);
    tokens_keep(a, &all->tokens);
    if (a->loading)
        archive_defer(a, settle_tokens, all);
}
