#include "core/keys.h"

#include "core/archive.h"
#include "core/drift.h"
#include "core/world.h"

#include <math.h>
#include <string.h>

key *scope_add(scope *to, arena *from, symbol *name, wits_type type)
{
    key *added = arena_alloc(from, sizeof *added);
    if (!added || !map_put(from->mem, &to->by_name, map_address(name), added))
        return NULL;
    *added = (key){.name = symbol_hold(name), .type = type, .index = to->count++};
    *(to->last ? &to->last->next : &to->first) = added;
    to->last = added;
    return added;
}

void scope_free(scope *keys, memory *mem)
{
    for (key *each = keys->first; each; each = each->next) {
        symbol_drop(each->name);
        value_drop(NULL, &each->initial);
    }
    map_free(mem, &keys->by_name);
}

const key *scope_find(const scope *keys, const symbol *name)
{
    for (; keys && name; keys = keys->outer) {
        const key *found = map_get(&keys->by_name, map_address(name));
        if (found)
            return found;
    }
    return NULL;
}

void scope_offer(const scope *keys, nearest *search)
{
    for (; keys; keys = keys->outer)
        for (const key *each = keys->first; each; each = each->next)
            nearest_offer(search, each->name->bytes);
}

bool key_accepts(const symbol *name, wits_type type, value *given, fault *into)
{
    if (value_has_nan(given))
        return fault_set(into, WITS_ERROR_ARGUMENT, "key \"%s\" cannot hold NaN", name->bytes);
    if (type == WITS_NIL || given->type == WITS_NIL || given->type == type)
        return true;
    if (type == WITS_NUMBER && given->type == WITS_INTEGER) {
        *given = value_number((double)given->as.integer);
        return true;
    }
    int64_t whole;
    bool wants_whole = type == WITS_INTEGER && given->type == WITS_NUMBER;
    if (wants_whole && number_to_integer(given->as.number, &whole)) {
        *given = (value){WITS_INTEGER, {.integer = whole}};
        return true;
    }
    return fault_set(into, WITS_ERROR_TYPE, "key \"%s\" holds %s, not %s", name->bytes,
                     type_phrase(type),
                     wants_whole ? number_text(given->as.number, 14).bytes
                                 : type_phrase(value_is_number(given) ? WITS_NUMBER : given->type));
}

bool key_takes_saved(archive *a, wits_agent owner, const symbol *name, const key *now, value *saved)
{
    fault *why = &a->world->fault;
    if (now && key_accepts(name, now->type, saved, why))
        return true;
    if (saved->type != WITS_NIL)
        archive_lose(a, owner, name->bytes, now ? why->message : "it is no longer declared", saved);
    return false;
}

/* As a value's union stores it. */
static size_t item_size(wits_type type)
{
    static const uint8_t sizes[] = {
        [WITS_NUMBER] = sizeof(double),    [WITS_INTEGER] = sizeof(int64_t),
        [WITS_STRING] = sizeof(symbol *),  [WITS_VEC] = sizeof(wits_vec),
        [WITS_AGENT] = sizeof(wits_agent), [WITS_TABLE] = sizeof(script_ref),
        [WITS_PATH] = sizeof(symbol *),
    };
    return sizes[type];
}

size_t column_size(const key *of)
{
    size_t size = item_size(of->type) + (key_drifts(of) ? sizeof(double) : 0);
    return sizeof(column) + round_up(size * (of->wide ? LANE_COUNT : 1), 8);
}

value column_stored(const key *of, const column *values, unsigned at)
{
    if (!(values->present & lane_bit(at)))
        return value_nil();
    if (of->type == WITS_NUMBER)
        return value_number(column_numbers(values)[at]);
    if (of->type == WITS_BOOLEAN)
        return value_boolean(values->truth & lane_bit(at));
    value found = {.type = of->type};
    memcpy(&found.as, (const char *)(values + 1) + at * item_size(of->type), item_size(of->type));
    return found;
}

value column_read(const world *w, const key *of, const column *values, unsigned at)
{
    if (!key_drifts(of) || !(values->present & lane_bit(at)))
        return value_alive(w, column_stored(of, values, at));
    if (of->age_of) {
        const char *state = (const char *)values - of->offset;
        value belief = column_stored(of->age_of, (const column *)(state + of->age_of->offset), at);
        if (value_alive(w, belief).type == WITS_NIL)
            return value_nil();
    }
    return value_number(drift_value(of, values, at, w->now));
}

void column_store(world *w, const key *of, column *values, unsigned at, value given)
{
    value old = column_stored(of, values, at);
    bool present = given.type != WITS_NIL;
    value_hold(w, given);
    if (key_drifts(of) && present) {
        given.as.number = drift_clamp(&of->drift, given.as.number);
        drift_times(of, values)[at] = w->now;
    }
    values->present = lanes_merge(values->present, lane_bit(at), present ? ALL_LANES : 0);
    if (of->type == WITS_NUMBER)
        column_numbers(values)[at] = present ? given.as.number + 0.0 : NAN;
    else if (of->type == WITS_BOOLEAN)
        values->truth =
            lanes_merge(values->truth, lane_bit(at), value_truth(&given) ? ALL_LANES : 0);
    else if (present)
        memcpy((char *)(values + 1) + at * item_size(of->type), &given.as, item_size(of->type));
    value_drop(w, &old);
}

bool column_fill(world *w, const key *of, column *values, unsigned at)
{
    if (!of->initial_table) {
        column_store(w, of, values, at, of->initial);
        return true;
    }
    script_ref copy = w->script->copy(w, of->initial_table);
    if (copy)
        column_store(w, of, values, at, (value){WITS_TABLE, {.table = copy}});
    ref_drop(w, copy);
    return copy;
}

void column_wipe(world *w, const key *of, column *values, unsigned at)
{
    column_store(w, of, values, at, value_nil());
    values->tested &= ~lane_bit(at);
    values->changed &= ~lane_bit(at);
    values->shadowed &= ~lane_bit(at);
}
