/* Squads, their members and their leaders. */
#include "space/squads.h"

#include "base/hash.h"
#include "search/paths.h"

#include <inttypes.h>

static squad_service *service_of(const world *w)
{
    return service_state(w, SERVICE_SQUADS);
}

token_box *tokens_of(seat at)
{
    if (squad_of(at))
        return &squad_of(at)->tokens;
    token_box *common = &service_of(at.block->world)->tokens;
    common->sharers = &at.block->world->board;
    return common;
}

seat squad_leader(const world *w, const squad *of)
{
    value leader = squad_read(w, of, SQUAD_LEADER);
    return leader.type == WITS_AGENT ? seat_of_living(w, leader.as.agent) : (seat){0};
}

/* The engine's own write, which nothing vets. */
static void store(world *w, squad *of, const key *which, value given)
{
    column *values = column_in(of->board.state, which);
    column_store(w, which, values, 0, given);
    service_of(w)->news |= which->index == SQUAD_LEADER;
    if (values->tested)
        board_wake(w, &of->board);
    values->tested = 0;
}

static bool vet_leader(world *w, squad *of, value *given)
{
    seat chosen = given->type == WITS_AGENT ? seat_of(w, given->as.agent) : (seat){0};
    if (chosen.block && seat_squad(chosen) != &of->board)
        return fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                         "agent %" PRIu32 " cannot lead %s, as it is not a member",
                         agent_id(given->as.agent), board_title(&of->board));
    of->appointed = chosen.block;
    service_of(w)->news = true;
    if (!chosen.block)
        *given = squad_successor(w, of);
    return true;
}

static bool vet(world *w, board *self, const key *of, value *given)
{
    switch (of->index) {
    case SQUAD_LEADER:
        return vet_leader(w, (squad *)self, given);
    case SQUAD_FORMATION:
        return formation_check((squad *)self, given, &w->fault);
    case SQUAD_SPACING:
        return formation_check_spacing(given, &w->fault);
    default:
        return true;
    }
}

/* ---- Making and disbanding ---- */

static bool add_own_key(world *w, squad *to, const char *name, wits_type type, value initial)
{
    symbol *made = runtime_symbol(w->shared, name);
    const key *added = made ? board_add_key(w, &to->board, made, type, initial) : NULL;
    symbol_drop(made);
    if (added) {
        to->keys[added->index] = added;
        to->board.keys.last->read_only = added->index == SQUAD_SIZE;
    }
    return added;
}

static bool add_own_keys(world *w, squad *to)
{
    symbol *shape = runtime_symbol(w->shared, to->offsets.count ? "custom" : "column");
    bool added = shape && add_own_key(w, to, "leader", WITS_AGENT, value_nil()) &&
                 add_own_key(w, to, "size", WITS_INTEGER, value_number(0)) &&
                 add_own_key(w, to, "formation", WITS_STRING, value_string(shape)) &&
                 add_own_key(w, to, "spacing", WITS_NUMBER, value_number(1));
    symbol_drop(shape);
    return added;
}

static bool give_title(world *w, squad *to, const char *name)
{
    char title[100];
    text out = text_in(title, sizeof title);
    if (name && !(to->name = runtime_symbol(w->shared, name)))
        return false;
    if (name)
        text_format(&out, "squad \"%.80s\"", name);
    else
        text_format(&out, "squad %" PRIu64, to->number);
    return (to->board.title = runtime_symbol(w->shared, title));
}

static void free_squad(world *w, squad *gone)
{
    board_free(w, &gone->board);
    tokens_free(w, &gone->tokens);
    array_free(w->mem, &gone->offsets);
    symbol_drop(gone->name);
    symbol_drop(gone->rank);
    ref_drop(w, gone->handle);
    memory_free(w->mem, gone, sizeof *gone);
}

squad *squad_make(world *w, const char *name, const char *rank, const wits_vec *offsets,
                  size_t offset_count)
{
    for (size_t i = 0; i < offset_count; i++) {
        if (!point_is_finite(offsets[i])) {
            fault_set(&w->fault, WITS_ERROR_ARGUMENT, "a squad's offsets must be finite");
            return NULL;
        }
    }
    squad_service *all = world_is_open(w) ? service_start(w, &squads_service) : NULL;
    if (!all)
        return NULL;
    squad *made = memory_alloc(w->mem, sizeof *made);
    if (made) {
        *made = (squad){.board.vet = vet, .number = all->last_number + 1};
        made->tokens.sharers = &made->board;
        bool ready = array_reserve(w->mem, &made->offsets, offset_count);
        for (size_t i = 0; ready && i < offset_count; i++)
            made->offsets.items[made->offsets.count++] = offsets[i];
        if (ready && give_title(w, made, name) && add_own_keys(w, made) &&
            (!rank || (made->rank = runtime_symbol(w->shared, rank))) &&
            array_push(w->mem, &all->squads, made)) {
            all->last_number++;
            return made;
        }
        free_squad(w, made);
    }
    fault_no_memory(&w->fault);
    return NULL;
}

/* Of the first squad whose number is no lower. */
static uint32_t index_of(const squad_service *all, uint64_t number)
{
    uint32_t low = 0, high = all->squads.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (all->squads.items[middle]->number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

squad *squad_numbered(const world *w, uint64_t number)
{
    const squad_service *all = service_of(w);
    uint32_t at = all ? index_of(all, number) : 0;
    squad *found = all && at < all->squads.count ? all->squads.items[at] : NULL;
    return found && found->number == number ? found : NULL;
}

squad *squad_named(const world *w, const char *name)
{
    const squad_service *all = service_of(w);
    for (uint32_t i = 0; all && i < all->squads.count; i++)
        if (all->squads.items[i]->name && strcmp(all->squads.items[i]->name->bytes, name) == 0)
            return all->squads.items[i];
    return NULL;
}

static membership *tie_at(const world *w, const board *of, uint32_t position)
{
    return &seat_extras(seat_of_living(w, of->members.items[position]))->member;
}

/* With a squad, the agent is about to be its last member. */
static void set_membership(seat at, board *to)
{
    membership *tie = &seat_extras(at)->member;
    uint32_t count = to ? to->members.count : 0;
    uint64_t joined = count ? tie_at(at.block->world, to, count - 1)->joined + 1 : 0;
    *tie = (membership){to, joined, count, tie->moves + 1};
    seat_disturb(at);
}

void squad_disband(world *w, squad *gone)
{
    for (uint32_t i = 0; i < gone->board.members.count; i++)
        set_membership(seat_of_living(w, gone->board.members.items[i]), NULL);
    squad_service *all = service_of(w);
    uint32_t at = index_of(all, gone->number);
    array_remove(&all->squads, at);
    free_squad(w, gone);
}

/* ---- Members ---- */

static void count_members(world *w, squad *of)
{
    store(w, of, of->keys[SQUAD_SIZE], (value){WITS_INTEGER, {.integer = of->board.members.count}});
}

uint32_t squad_search_position(seat member)
{
    membership *tie = &seat_extras(member)->member;
    const board *of = tie->squad;
    uint32_t low = 0, high = of->members.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (tie_at(member.block->world, of, middle)->joined < tie->joined)
            low = middle + 1;
        else
            high = middle;
    }
    return tie->position = low;
}

void squad_leave(seat at)
{
    world *w = at.block->world;
    squad *from = squad_of(at);
    if (!from)
        return;
    uint32_t position = squad_position(at);
    array_remove(&from->board.members, position);
    set_membership(at, NULL);
    tokens_revoke(w, &from->tokens, seat_agent(at));
    count_members(w, from);
    if (seat_equal(squad_leader(w, from), at)) {
        from->appointed = false;
        store(w, from, from->keys[SQUAD_LEADER], squad_successor(w, from));
    }
}

/* False if there is no memory to tell. A leader that can no longer be ranked comes last. */
static bool would_lead(const world *w, const squad *of, double rank, bool *leads)
{
    seat leader = squad_leader(w, of);
    *leads = !leader.block;
    if (!leader.block || of->appointed)
        return true;
    double to_beat;
    bool known = squad_rank(of, leader, &to_beat);
    *leads = rank > to_beat;
    return known || w->fault.status != WITS_ERROR_MEMORY;
}

bool squad_join(squad *to, seat at)
{
    world *w = at.block->world;
    double rank;
    bool leads;
    if (squad_of(at) == to)
        return true;
    if (!squad_rank(to, at, &rank) || !would_lead(w, to, rank, &leads))
        return false;
    if (!seat_make_extras(at) || !array_reserve(w->mem, &to->board.members, 1))
        return fault_no_memory(&w->fault);
    tokens_revoke(w, tokens_of(at), seat_agent(at));
    squad_leave(at);
    set_membership(at, &to->board);
    to->board.members.items[to->board.members.count++] = seat_agent(at);
    count_members(w, to);
    if (leads)
        store(w, to, to->keys[SQUAD_LEADER], value_agent(seat_agent(at)));
    return true;
}

bool squad_send(world *w, const squad *to, symbol *name, value payload, wits_agent except)
{
    bool sent =
        array_reserve(w->mem, &w->post.sent, to->board.members.count) || fault_no_memory(&w->fault);
    for (uint32_t i = 0; sent && i < to->board.members.count; i++)
        if (to->board.members.items[i] != except)
            sent = post_send(seat_of_living(w, to->board.members.items[i]), name, payload);
    return sent;
}

void squad_clear(world *w, squad *of)
{
    for (const key *each = of->keys[SQUAD_OWN_KEYS - 1]->next; each; each = each->next)
        store(w, of, each, value_nil());
}

/* ---- The service ---- */

/* Without memory, it is tried again in the next tick. */
static void announce_leaders(world *w, void *state)
{
    squad_service *all = state;
    if (!all->news)
        return;
    all->news = false;
    for (uint32_t i = 0; i < all->squads.count; i++) {
        squad *each = all->squads.items[i];
        value leader = squad_read(w, each, SQUAD_LEADER);
        wits_agent now = leader.type == WITS_AGENT ? leader.as.agent : 0;
        symbol *name = now != each->announced ? runtime_symbol(w->shared, "new_leader") : NULL;
        if (name && squad_send(w, each, name, leader, 0))
            each->announced = now;
        symbol_drop(name);
        all->news |= now != each->announced;
    }
}

static void agent_gone(world *w, void *state, seat at)
{
    squad_leave(at);
}

static uint64_t hash_squad(world *w, const squad *of, uint64_t hash)
{
    hash = hash_word(hash_word(hash, of->number), of->rank ? of->rank->hash : 0);
    hash = hash_word(hash_word(hash, of->appointed), agent_id(of->announced));
    hash = hash_word(hash_word(hash, board_hash(w, &of->board)), tokens_hash(&of->tokens));
    for (uint32_t i = 0; i < of->board.members.count; i++)
        hash = hash_word(hash, agent_id(of->board.members.items[i]));
    for (uint32_t i = 0; i < of->offsets.count; i++)
        hash = value_hash(w, hash, &(value){WITS_VEC, {.vec = of->offsets.items[i]}});
    return hash;
}

static uint64_t hash_squads(world *w, void *state, uint64_t hash)
{
    const squad_service *all = state;
    for (uint32_t i = 0; i < all->squads.count; i++)
        hash = hash_squad(w, all->squads.items[i], hash);
    return hash + tokens_hash(&all->tokens);
}

static void free_squads(world *w, void *state)
{
    squad_service *all = state;
    for (uint32_t i = 0; i < all->squads.count; i++)
        free_squad(w, all->squads.items[i]);
    array_free(w->mem, &all->squads);
    tokens_free(w, &all->tokens);
}

const service_kind squads_service = {SERVICE_SQUADS,
                                     sizeof(squad_service),
                                     .begin_tick = announce_leaders,
                                     .agent_gone = agent_gone,
                                     .hash = hash_squads,
                                     .keep = squads_keep,
                                     "squads",
                                     1,
                                     .free = free_squads};
