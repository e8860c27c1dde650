/* Agents in a save: who they are and where they sit, and then a block at a time. */
#include "core/agent.h"
#include "persist/saving.h"

#include <inttypes.h>
#include <math.h>

/* ---- Brains ---- */

static const program_match *match_of(const archive *a, const block *home)
{
    return map_get(&a->save->brains, map_address(home->population));
}

static void match_population(archive *a, saved_program *was, const population *members)
{
    const program_match *m = program_matched(a, was, members->brain->program);
    if (m && !map_put(a->world->mem, &a->save->brains, map_address(members), (void *)m))
        archive_no_memory(a);
}

static bool offered_brain(const archive *a, uint32_t index, known_mind *found)
{
    const load_request *asked = a->save->asked;
    const world *had = a->before ? a->before : a->world;
    if (index >= (asked->brains ? asked->brain_count : had->populations.count))
        return false;
    *found = asked->brains ? asked->brains[index]
                           : (known_mind){had->populations.items[index]->brain,
                                          had->populations.items[index]->keep};
    return true;
}

static bool is_taken(const archive *a, const brain *mind)
{
    return !a->alone && population_find(a->world, mind);
}

static void suggest_brain(archive *a, const symbol *wanted)
{
    nearest search = {wanted->bytes};
    known_mind each;
    for (uint32_t i = 0; offered_brain(a, i, &each); i++)
        if (!is_taken(a, each.mind))
            nearest_offer(&search, each.mind->name->bytes);
    fault_suggest(&a->fault, &search);
}

/* An offered brain, in a list of those with its name. */
typedef struct namesake {
    known_mind offered;
    struct namesake *next;
} namesake;

static bool list_namesakes(archive *a)
{
    save *s = a->save;
    known_mind each;
    uint32_t count = 0;
    while (offered_brain(a, count, &each))
        count++;
    while (count && offered_brain(a, --count, &each)) {
        uint64_t name = map_address(each.mind->name);
        namesake *first = arena_alloc(&s->room, sizeof *first);
        if (first)
            *first = (namesake){each, map_get(&s->namesakes, name)};
        if (!first || !map_put(a->world->mem, &s->namesakes, name, first))
            return archive_no_memory(a);
    }
    return true;
}

/* Of the free brains with that name, the first that is unchanged, or else the first. */
static known_mind find_brain(archive *a, const outline *was, bool needed)
{
    known_mind found = {0};
    if (!a->save->namesakes.count && !list_namesakes(a))
        return found;
    namesake *first = map_get(&a->save->namesakes, map_address(was->brain));
    for (namesake *each = first; each; each = each->next) {
        while (each->next && is_taken(a, each->next->offered.mind))
            each->next = each->next->next; /* so that no later search passes it */
        if (is_taken(a, each->offered.mind))
            continue;
        if (program_print(each->offered.mind->program) == was->print)
            return each->offered;
        found = found.mind ? found : each->offered;
    }
    if (!found.mind && needed && first) {
        archive_fail(a, WITS_ERROR_ARGUMENT,
                     "the save has more brains named \"%.80s\" than the load was given; give each "
                     "brain its own name",
                     was->brain->bytes);
    } else if (!found.mind && needed) {
        archive_fail(a, WITS_ERROR_ARGUMENT,
                     "the save has agents of brain \"%.80s\", which the load was not given",
                     was->brain->bytes);
        suggest_brain(a, was->brain);
    }
    return found;
}

static saved_program *keep_brain(archive *a, const population *members)
{
    saved_program *was = program_keep(a, members ? members->brain->program : NULL);
    return archive_check(a, was && was->outline.brain, "a brain") ? was : NULL;
}

/* ---- The roster ---- */

/* A word of the pool that is neither free nor a place. */
#define UNCLAIMED (POOL_FREE_BIT - 1)

static uint32_t *claim(archive *a, uint32_t number)
{
    const number_pool *places = &a->world->places;
    bool sound = number - 1 < places->words.count && *pool_word(places, number) == UNCLAIMED;
    return archive_check(a, sound, "an agent's handle") ? pool_word(places, number) : NULL;
}

/* The free numbers are listed in the order in which they will be used. */
static void keep_places(archive *a)
{
    number_pool *places = &a->world->places;
    archive_array(a, &places->words, 1);
    for (uint32_t i = 0; a->loading && i < places->words.count; i++)
        places->words.items[i] = UNCLAIMED;
    archive_count(a, &places->first_free);
    for (uint32_t number = places->first_free; number;) {
        uint32_t *word = a->loading ? claim(a, number) : pool_word(places, number);
        if (!word) {
            places->first_free = 0;
            return;
        }
        number = *word & ~POOL_FREE_BIT;
        number = archive_below(a, number, POOL_FREE_BIT);
        *word = POOL_FREE_BIT | number;
    }
}

static void keep_seats(archive *a, block *home)
{
    lanes live = home->live;
    archive_lanes(a, &live, ALL_LANES);
    EACH_LANE (lane, live) {
        wits_agent agent = home->handles[lane];
        archive_agent(a, &agent);
        if (!a->loading)
            continue;
        uint32_t *word = claim(a, agent_id(agent) ? agent_number(agent) : 0);
        if (!word)
            return;
        *word = home->number * LANE_COUNT + lane;
        home->handles[lane] = agent;
        home->live |= lane_bit(lane);
        seat_note_move((seat){home, lane});
    }
}

/* Its blocks up to the last that has an agent. */
static void keep_population(archive *a, population *members, uint32_t order)
{
    world *w = a->world;
    saved_program *was = keep_brain(a, members);
    uint32_t count = members ? members->blocks.count : 0;
    while (count && !members->blocks.items[count - 1]->live)
        count--;
    count = archive_below(a, count, w->places.words.count / LANE_COUNT + 2);
    if (a->failed)
        return;
    known_mind found = !a->loading    ? (known_mind){0}
                       : a->reloading ? a->save->scripts->reload->successors[order].given
                                      : find_brain(a, &was->outline, count);
    if (found.mind && !(members = population_of(w, found.mind, found.keep)))
        archive_take_fault(a);
    if (members)
        match_population(a, was, members);
    for (uint32_t i = 0; members && i < count && !a->failed; i++)
        if (!a->loading || population_grow(w, members) || archive_no_memory(a))
            keep_seats(a, members->blocks.items[i]);
}

/* A world that declares no keys takes those of the save, before a brain that reads them comes. */
static void keep_declarations(archive *a)
{
    world *w = a->world;
    const key *each = a->loading ? NULL : w->board.keys.first;
    bool adopts = a->loading && !w->board.keys.count;
    for (uint32_t left = archive_length(a, w->board.keys.count, 2); left && !a->failed; left--) {
        symbol *name = each ? symbol_hold(each->name) : NULL;
        archive_name(a, &name);
        wits_type type = (wits_type)archive_below(a, each ? each->type : 0, WITS_PATH + 1);
        if (adopts &&
            archive_check(a, type != WITS_NIL && !scope_find(&w->board.keys, name), "a key") &&
            !board_add_key(w, &w->board, name, type, value_nil()))
            archive_take_fault(a);
        symbol_drop(name);
        each = each ? each->next : NULL;
    }
}

static void keep_loner(archive *a)
{
    world *w = a->world;
    seat at = a->loading ? (seat){0} : seat_of_living(w, a->was);
    double then = w->now;
    archive_number(a, &then);
    archive_word(a, &a->was);
    saved_program *was = keep_brain(a, at.block ? at.block->population : NULL);
    if (a->loading && archive_check(a, isfinite(then), "its time")) {
        known_mind found = find_brain(a, &was->outline, true);
        if (found.mind && !(at = agent_spawn(w, found.mind, found.keep)).block)
            archive_take_fault(a);
        a->is = at.block ? seat_agent(at) : 0;
        a->time_shift = w->now - then;
    }
    if (at.block && was)
        match_population(a, was, at.block->population);
}

void roster_keep(archive *a)
{
    world *w = a->world;
    if (a->alone) {
        keep_loner(a);
        return;
    }
    archive_word(a, &w->seed);
    archive_total(a, &w->ticks);
    archive_number(a, &w->now);
    archive_number(a, &w->dt);
    archive_count(a, &w->last_id);
    archive_total(a, &w->budget_cursor);
    archive_total(a, &w->host.last_command_id);
    archive_check(a, w->now >= 0 && isfinite(w->now) && w->dt >= 0 && isfinite(w->dt), "its time");
    keep_declarations(a);
    keep_places(a);
    uint32_t count = archive_length(a, w->populations.count, 2);
    for (uint32_t i = 0; i < count && !a->failed; i++)
        keep_population(a, a->loading ? NULL : w->populations.items[i], i);
    for (uint32_t i = 0; a->loading && i < w->places.words.count; i++)
        if (w->places.words.items[i] == UNCLAIMED)
            w->places.words.items[i] =
                POOL_FREE_BIT | archive_check(a, false, "its list of agents");
}

block *next_saved(const archive *a, const block *after, lanes *set)
{
    seat at = !a->alone ? seat_next(a->world, (seat){(block *)after, LANE_COUNT - 1})
              : after   ? (seat){0}
                        : seat_of(a->world, a->is);
    *set = !at.block ? 0 : a->alone ? lane_bit(at.lane) : at.block->live;
    return at.block;
}

/* ---- What only some agents have ---- */

static int by_name(const void *first, const void *second)
{
    const loose_key *a = ((const map_entry *)first)->item, *b = ((const map_entry *)second)->item;
    return bytes_compare(a->name->bytes, a->name->length, b->name->bytes, b->name->length);
}

/* The brain may declare it by now. */
static void load_loose(archive *a, seat at, loose_key *read)
{
    const key *declared = scope_find(at.block->brain->keys, read->name);
    if (declared) {
        if (read->held.type != WITS_NIL &&
            key_takes_saved(a, seat_agent(at), read->name, declared, &read->held))
            column_store(a->world, declared, column_in(at.block->state, declared), at.lane,
                         read->held);
        return;
    }
    bool sound = !loose_find(at, read->name) &&
                 key_accepts(read->name, read->type, &read->held, &a->world->fault);
    loose_key *added =
        archive_check(a, sound, "a key") ? loose_add(at, read->name, read->type) : NULL;
    if (added)
        added->held = value_hold(a->world, read->held);
    else
        archive_no_memory(a);
}

static void keep_loose(archive *a, seat at)
{
    uint32_t count = archive_map(a, &seat_extras(at)->loose, by_name, 3);
    for (uint32_t i = 0; i < count && !a->failed; i++) {
        loose_key read = {0}, *each = a->loading ? &read : a->sorted.items[i].item;
        archive_name(a, &each->name);
        each->type = (wits_type)archive_below(a, each->type, WITS_PATH + 1);
        archive_value(a, &each->held);
        if (!a->loading)
            archive_place(a, "agent %" PRIu32 " of brain \"%.80s\": %.80s",
                          agent_id(seat_agent(at)), at.block->brain->name->bytes,
                          each->name->bytes);
        else if (!a->failed)
            load_loose(a, at, &read);
        symbol_drop(read.name);
        value_drop(a->world, &read.held);
    }
}

static void keep_cooldowns(archive *a, named_times *all)
{
    uint32_t count = archive_length(a, all->list.count, 9);
    for (uint32_t i = 0; i < count && !a->failed; i++) {
        named_time read = {0}, *each = a->loading ? &read : &all->list.items[i];
        archive_name(a, &each->name);
        archive_time(a, &each->time);
        if (a->loading && !a->failed && !named_times_add(a->world->mem, all, read.name, read.time))
            archive_no_memory(a);
        symbol_drop(read.name);
    }
}

static void keep_extras(archive *a, seat at)
{
    agent_extras *extras = seat_make_extras(at);
    if (!extras) {
        archive_no_memory(a);
        return;
    }
    keep_loose(a, at);
    post_keep_agent(a, at);
    keep_cooldowns(a, &extras->cooldowns);
    complaints_keep(a, at);
    keepsakes_keep(a, at);
    archive_place(a, "agent %" PRIu32 ": a target", agent_id(seat_agent(at)));
}

/* Those that no script can start again do not count, or the bytes would depend on the collector. */
static bool has_parked(archive *a, const agent_extras *of)
{
    if (of->parked && !a->save->collected) {
        a->save->collected = true;
        a->save->scripts->collect(a->world);
    }
    const instance *each = of->parked;
    while (each && each->program->abandoned)
        each = each->next;
    return each;
}

static bool has_extras(archive *a, const agent_extras *of)
{
    return of && (has_parked(a, of) || of->loose.count || of->timers.count || of->inbox.count ||
                  of->cooldowns.list.count || of->complaints.count || of->keepsakes.count);
}

/* ---- Blocks ---- */

/* A listener that has yet to hear of a change is saved as awake. */
static void keep_sleep(archive *a, block *home, lanes set)
{
    lanes unheard = !a->loading && home->changes_seen != a->world->changes ? home->listening : 0;
    lanes awake = home->awake | unheard, listening = home->listening & ~unheard;
    archive_lanes(a, &awake, set);
    archive_lanes(a, &listening, set);
    archive_lanes(a, &home->timed, set);
    EACH_LANE (lane, set & home->timed) {
        archive_time(a, &home->wake_at[lane]);
        home->next_wake = number_least(home->next_wake, home->wake_at[lane]);
    }
    archive_lanes(a, &home->finished, set);
    archive_lanes(a, &home->holders, set);
    if (!a->loading)
        return;
    home->awake = awake | (a->alone ? set : 0);
    home->listening = listening;
    home->stale |= set;
    home->finished = home->brain->restart ? 0 : home->finished;
}

static void keep_host_ids(archive *a, block *home, lanes set)
{
    lanes known = 0;
    EACH_LANE (lane, home->host_ids ? set : 0)
        known |= home->host_ids[lane] ? lane_bit(lane) : 0;
    archive_lanes(a, &known, set);
    EACH_LANE (lane, known) {
        uint64_t id = seat_host_id((seat){home, lane});
        archive_total(a, &id);
        if (!seat_set_host_id((seat){home, lane}, id))
            archive_no_memory(a);
    }
}

static void keep_block(archive *a, block *home, lanes set)
{
    const program_match *m = match_of(a, home);
    frame f = frame_of(home);
    EACH_LANE (lane, set)
        archive_word(a, &home->random[lane]);
    keep_sleep(a, home, set);
    keep_host_ids(a, home, set);
    pace_keep(a, home, set, m->was->rate);
    keys_keep(a, &f, set, &m->was->keys, m->keys, home->brain->keys, NULL);
    EACH_LANE (lane, a->loading && home->brain->chores ? set : 0)
        chores_begin((seat){home, lane});
    for (uint32_t i = 0; i < m->was->chore_count && !a->failed; i++)
        chore_keep(a, home, set, m->chores[i], m->was->chores[i].seconds);
    lanes extra = 0;
    EACH_LANE (lane, home->extras ? set : 0)
        extra |= has_extras(a, home->extras[lane]) ? lane_bit(lane) : 0;
    archive_lanes(a, &extra, set);
    EACH_LANE (lane, extra)
        keep_extras(a, (seat){home, lane});
}

void agents_keep_keys(archive *a)
{
    lanes set;
    for (block *home = NULL; !a->failed && (home = next_saved(a, home, &set));)
        keep_block(a, home, set);
}

void agents_keep_acts(archive *a)
{
    lanes set;
    for (block *home = NULL; !a->failed && (home = next_saved(a, home, &set));) {
        frame f = frame_of(home);
        if (a->reloading && a->loading) {
            const block *old = seat_of_living(a->before, home->handles[bits_lowest(set)]).block;
            a->threads_go_on =
                a->save->scripts->reload->successors[old->population->order].threads_go_on;
        }
        acts_keep(a, &f, set, match_of(a, home));
    }
}
