/* What can be reserved, and why not. */
#include "jobs/ledger.h"
#include "space/bodies.h"
#include "space/tokens.h"

#include <math.h>

/* So that three tenths fit into 0.3. */
#define ROUNDING 1e-12

/* The nearest item is sought in circles that grow, and then everywhere. */
enum { FIRST_RADIUS = 8, RADIUS_GROWTH = 4, LAST_RADIUS = 512 };

/* ---- Checking a wish ---- */

bool thing_check(const value *thing, fault *into)
{
    wits_type type = thing->type;
    if (type != WITS_NIL && type != WITS_AGENT && type != WITS_VEC && type != WITS_STRING)
        return fault_set(into, WITS_ERROR_TYPE,
                         "what is reserved must be an agent, a vec or the name of a stock, not %s",
                         type_phrase(type));
    return !value_has_nan(thing) ||
           fault_set(into, WITS_ERROR_ARGUMENT, "a place to reserve cannot have a NaN in it");
}

bool wish_check(const wish *wanted, fault *into)
{
    if (wanted->has_amount && !(wanted->amount >= 0 && isfinite(wanted->amount)))
        return fault_set(into, WITS_ERROR_ARGUMENT,
                         "the amount must be a finite number, 0 or more, not %s",
                         number_text(wanted->amount, 14).bytes);
    if (wanted->has_capacity && isnan(wanted->capacity))
        return fault_set(into, WITS_ERROR_ARGUMENT, "the capacity must be a number, not NaN");
    if (wanted->key && wanted->thing.type != WITS_AGENT && wanted->thing.type != WITS_NIL)
        return fault_set(into, WITS_ERROR_ARGUMENT, "only an item has a `key`, and this is %s",
                         type_phrase(wanted->thing.type));
    return thing_check(&wanted->thing, into);
}

/* ---- Counting ---- */

/* The key that the capacity is read from. Its `name` is NULL if there is none. The item lives. */
static bool find_store(world *w, const wish *wanted, cell *found)
{
    *found = (cell){0};
    bool is_stock = wanted->thing.type == WITS_STRING;
    if (wanted->has_capacity || !(is_stock || wanted->key))
        return true;
    symbol *name = is_stock ? wanted->thing.as.string : wanted->key;
    seat item = is_stock ? (seat){0} : seat_of_living(w, wanted->thing.as.agent);
    const scope *keys = is_stock ? &w->board.keys : item.block->brain->keys;
    const key *declared = scope_find(keys, name);
    if (declared || (!is_stock && item.block->brain->open)) {
        *found = is_stock   ? cell_of_world(w, declared)
                 : declared ? cell_of_agent(item, declared)
                            : (cell){w, item, .name = name};
        return true;
    }
    nearest search = {name->bytes};
    scope_offer(keys, &search);
    if (!is_stock)
        return key_refuse(item.block->brain, &search, &w->fault);
    fault_set(&w->fault, WITS_ERROR_ARGUMENT,
              "the stock \"%.80s\" needs a key of that name in the world, or a `capacity`",
              name->bytes);
    return fault_suggest(&w->fault, &search);
}

static bool find_capacity(world *w, const wish *wanted, double *capacity)
{
    cell store;
    if (!find_store(w, wanted, &store))
        return false;
    value held =
        store.name ? cell_read(&store) : value_number(wanted->has_capacity ? wanted->capacity : 1);
    *capacity = value_is_number(&held) ? value_to_number(&held) : 0;
    return value_is_number(&held) || held.type == WITS_NIL ||
           fault_set(&w->fault, WITS_ERROR_TYPE, "key \"%s\" is %s, so it has no amount to reserve",
                     store.name->bytes, type_phrase(held.type));
}

static bool is_share(const claim *of, const ledger_entry *entry, const symbol *part)
{
    return of->entry == entry && of->wanted.key == part && !of->wanted.has_amount && !of->lapsed;
}

/* The one that counts, of the holder's claims with no amount. NULL if it has none. */
static const claim *share_of(const world *w, wits_agent holder, const ledger_entry *entry,
                             const symbol *part)
{
    const claim *each = claims_of(w, holder);
    while (each && !is_share(each, entry, part))
        each = each->next;
    return each;
}

static double amount_of(const wish *wanted)
{
    return wanted->has_amount ? wanted->amount : 1;
}

/* What this act of this agent could have; it is negative if there is less than is reserved. An item
 * and the amounts in it cannot be reserved by different agents. */
static double room_for(world *w, const wish *wanted, double capacity, wits_agent asker,
                       uint64_t act)
{
    const ledger_entry *entry = ledger_find(w, &wanted->thing);
    double room = capacity;
    for (uint32_t i = 0; entry && i < entry->claims.count; i++) {
        const claim *each = entry->claims.items[i];
        bool own = each->holder == asker;
        if (each->lapsed)
            continue;
        if (!own && !each->wanted.key != !wanted->key)
            return 0;
        if (each->wanted.key != wanted->key || (own && each->act == act))
            continue;
        if (each->wanted.has_amount)
            room -= each->wanted.amount;
        else if (!own || wanted->has_amount)
            room -= each == share_of(w, each->holder, entry, wanted->key);
    }
    return room;
}

static bool is_gone(const world *w, const value *thing)
{
    return value_alive(w, *thing).type == WITS_NIL;
}

static verdict judge(world *w, const wish *wanted, wits_agent asker, uint64_t act, double *room)
{
    double capacity;
    *room = 0;
    if (is_gone(w, &wanted->thing))
        return WISH_REFUSED;
    if (!find_capacity(w, wanted, &capacity))
        return WISH_FAULTY;
    *room = number_most(room_for(w, wanted, capacity, asker, act), 0);
    return amount_of(wanted) * (1 - ROUNDING) <= *room ? WISH_GRANTED : WISH_REFUSED;
}

bool claim_fits(world *w, const claim *lapsed)
{
    double room;
    return judge(w, &lapsed->wanted, lapsed->holder, lapsed->act, &room) == WISH_GRANTED;
}

bool unreserved(world *w, const wish *about, double *amount)
{
    return wish_check(about, &w->fault) && judge(w, about, 0, 0, amount) != WISH_FAULTY;
}

wits_agent reserved_by(world *w, const value *thing, uint32_t *cursor)
{
    const ledger_entry *entry = ledger_find(w, thing);
    while (entry && *cursor < entry->claims.count) {
        const claim *each = entry->claims.items[(*cursor)++], *older = each->next;
        while (older && (older->entry != entry || older->lapsed))
            older = older->next;
        if (!each->lapsed && !older)
            return each->holder;
    }
    return 0;
}

/* ---- Words ---- */

static void describe_thing(text *out, const wish *of)
{
    if (of->key)
        text_format(out, "\"%s\" in ", of->key->bytes);
    text_add(out, of->thing.type == WITS_VEC ? "the place " : "");
    value_describe(out, &of->thing);
}

static void describe_refusal(text *out, world *w, const wish *wanted, double room)
{
    if (is_gone(w, &wanted->thing)) {
        text_add(out, "what it would reserve is unset, or has despawned");
        return;
    }
    uint32_t holders = 0, cursor = 0;
    while (reserved_by(w, &wanted->thing, &cursor))
        holders++;
    describe_thing(out, wanted);
    if (wanted->has_amount || !holders) {
        text_format(out, " has %s free", number_text(room, 6).bytes);
        text_format(out, ", and it needs %s", number_text(amount_of(wanted), 6).bytes);
        text_add(out, holders ? "; some" : "");
    }
    text_add(out, holders ? " is reserved by " : "");
    cursor = 0;
    for (uint32_t i = 0; i < holders; i++)
        holder_describe(out, reserved_by(w, &wanted->thing, &cursor), i, holders);
}

bool reservation_describe(text *out, const frame *f, const node *owner, unsigned lane)
{
    const claim *held = claims_of(f->world, f->block->handles[lane]);
    while (held && held->act != act_route(f, owner))
        held = held->next;
    if (held && held->wanted.has_amount)
        text_format(out, "%s of ", number_text(held->wanted.amount, 6).bytes);
    if (held)
        describe_thing(out, &held->wanted);
    return held;
}

/* ---- Taking and letting go ---- */

/* Nothing tells when another agent's key changes, so one who depends on that stays awake. */
static void watch(frame *f, unsigned lane, const wish *wanted)
{
    world *w = f->world;
    cell store;
    if (is_gone(w, &wanted->thing) || !find_store(w, wanted, &store))
        return;
    ledger_entry *entry = ledger_find(w, &wanted->thing);
    if (store.owner.block ||
        (entry && !map_put(w->mem, &entry->refused, f->block->handles[lane], entry))) {
        act_stay_awake(f, lane_bit(lane));
    } else if (store.board) {
        store.column->tested = 1;
        f->block->listening |= lane_bit(lane);
    }
}

static verdict grant(frame *f, const node *owner, unsigned lane, const wish *wanted)
{
    world *w = f->world;
    wits_agent asker = f->block->handles[lane];
    uint64_t act = act_route(f, owner);
    claim *old = claims_of(w, asker);
    while (old && !(old->act == act && old->wanted.key == wanted->key &&
                    value_equal(w, &old->wanted.thing, &wanted->thing)))
        old = old->next;
    if (old) {
        if (amount_of(&old->wanted) != amount_of(wanted))
            ledger_changed(w, old->entry);
        old->wanted = *wanted;
    } else if (!claim_add(w, asker, act, wanted)) {
        return WISH_FAULTY;
    }
    act_bits_of(f, owner)->keeping |= lane_bit(lane);
    f->stirred |= lane_bit(lane);
    return WISH_GRANTED;
}

verdict reservation_take(frame *f, const node *owner, unsigned lane, const wish *wanted, text *why)
{
    world *w = f->world;
    double room;
    if (!wish_check(wanted, &w->fault))
        return WISH_FAULTY;
    verdict found = judge(w, wanted, f->block->handles[lane], act_route(f, owner), &room);
    if (found == WISH_REFUSED) {
        describe_refusal(why, w, wanted, room);
        watch(f, lane, wanted);
    }
    return found == WISH_GRANTED ? grant(f, owner, lane, wanted) : found;
}

static verdict first_to_be_had(world *w, const neighbour_list *items, wish *wanted,
                               wits_agent asker, uint64_t act)
{
    verdict found = WISH_REFUSED;
    for (uint32_t i = 0; i < items->count && found == WISH_REFUSED; i++) {
        double room;
        wanted->thing = value_agent(items->items[i].agent);
        seat item = seat_of_living(w, wanted->thing.as.agent);
        bool has_it =
            !wanted->has_amount && share_of(w, asker, ledger_find(w, &wanted->thing), wanted->key);
        if (!has_it && !(item.block->leaving & lane_bit(item.lane)))
            found = judge(w, wanted, asker, act, &room);
    }
    return found;
}

verdict reservation_take_nearest(frame *f, const node *owner, unsigned lane, wish *wanted,
                                 symbol *tag, double within, text *why)
{
    world *w = f->world;
    seat at = {f->block, lane};
    wits_vec centre;
    if (!wish_check(wanted, &w->fault))
        return WISH_FAULTY;
    if (!body_vec(at, body_keys_of(at.block->brain).pos, &centre)) {
        fault_set(&w->fault, WITS_ERROR_STATE, "an agent needs a `pos` to reserve what is nearest");
        return WISH_FAULTY;
    }
    for (uint32_t radius = FIRST_RADIUS;; radius *= RADIUS_GROWTH) {
        bool last = !(radius < within) || radius > LAST_RADIUS;
        const neighbour_list *items =
            bodies_ask(w, at, centre, last ? within : radius, (tag_list){&tag, 1}, NULL);
        verdict found = items
                            ? first_to_be_had(w, items, wanted, seat_agent(at), act_route(f, owner))
                            : WISH_FAULTY;
        if (found != WISH_REFUSED)
            return found == WISH_GRANTED ? grant(f, owner, lane, wanted) : found;
        if (last) {
            text_format(why, items->count ? "no \"%s\"" : "there is no \"%s\"", tag->bytes);
            if (isfinite(within))
                text_format(why, " within %s", number_text(within, 6).bytes);
            text_add(why, !items->count        ? ""
                          : wanted->has_amount ? " has enough free"
                                               : " is free");
            act_stay_awake(f, lane_bit(lane));
            return WISH_REFUSED;
        }
    }
}

bool reservation_release(const frame *f, const node *owner, unsigned lane, const value *thing)
{
    world *w = f->world;
    bool had = false;
    for (claim *each = claims_of(w, f->block->handles[lane]), *next; each; each = next) {
        next = each->next;
        if (each->act == act_route(f, owner) &&
            (!thing || value_equal(w, &each->wanted.thing, thing))) {
            claim_remove(w, each);
            had = true;
        }
    }
    return had;
}
