/* The hash of a world: its time, keys, acts, events, timers and random streams. It leaves out
 * whatever depends on the path taken, on memory layout or on the order of a map. */
#include "core/world_hash.h"

#include "base/hash.h"
#include "core/chores.h"
#include "core/steer.h"

static uint64_t hash_key(world *w, const symbol *name, value held)
{
    return held.type == WITS_NIL ? 0 : value_hash(w, name->hash, &held);
}

static uint64_t hash_keys(world *w, const scope *keys, char *state, unsigned lane)
{
    uint64_t sum = 0;
    for (const key *each = keys->first; each; each = each->next)
        sum += hash_key(w, each->name,
                        column_read(w, each, column_in(state, each), key_lane(each, lane)));
    return sum;
}

uint64_t board_hash(world *w, const board *of)
{
    return hash_keys(w, &of->keys, of->state, 0);
}

static uint64_t hash_field(world *w, uint64_t hash, field_type type, const void *field)
{
    switch (type) {
    case FIELD_COUNT:
        return hash_word(hash, *(const uint32_t *)field);
    case FIELD_SYMBOL:
        return hash_word(hash, *(symbol *const *)field ? (*(symbol *const *)field)->hash : 0);
    case FIELD_VALUE: {
        value held = value_alive(w, *(const value *)field);
        return value_hash(w, hash, &held);
    }
    case FIELD_OPAQUE:
        return hash;
    case FIELD_REF:
        return hash_word(
            hash, *(const script_ref *)field ? w->script->hash(w, *(const script_ref *)field) : 0);
    default:
        return hash_number(hash, *(const double *)field);
    }
}

static NEVER_INLINE uint64_t hash_state(frame *f, const node *n, unsigned lane, bool running,
                                        uint64_t hash)
{
    const act_kind *kind = n->kind;
    const char *state = act_state(f, n, lane);
    for (size_t i = 0; (running || n->lasts) && i < kind->field_count; i++)
        if (running || kind->fields[i].lasting)
            hash = hash_field(f->world, hash, kind->fields[i].type, state + kind->fields[i].offset);
    for (uint32_t i = 0; i < n->flag_count; i++)
        hash = hash_word(hash, act_flags(f, n)[i] >> lane & 1);
    if (kind->hash)
        hash = kind->hash(f, n, lane, hash);
    if (running && n->own_keys)
        hash = hash_word(hash, hash_keys(f->world, n->own_keys, f->state, lane));
    return hash;
}

static NEVER_INLINE uint64_t hash_nested(frame *f, const node *n, unsigned lane, uint64_t hash)
{
    frame inner;
    return act_nested(f, n, lane, &inner) ? hash_act(&inner, inner.program->root, lane, hash)
                                          : hash;
}

/* Most acts of a large brain are idle and have nothing to add. */
uint64_t hash_act(frame *f, const node *n, unsigned lane, uint64_t hash)
{
    const act_bits *bits = act_bits_of(f, n);
    bool running = bits->running & lane_bit(lane);
    hash = hash_word(hash, running);
    if (running || n->lasts || n->flag_count || n->kind->hash)
        hash = hash_state(f, n, lane, running, hash);
    for (uint32_t i = 0; i < n->child_count; i++)
        hash = hash_act(f, &n->children[i], lane, hash);
    return bits->nested & lane_bit(lane) ? hash_nested(f, n, lane, hash) : hash;
}

uint64_t hash_agent(world *w, seat at)
{
    block *home = at.block;
    uint64_t hash = hash_word(home->brain->name->hash, agent_id(seat_agent(at)));
    hash = hash_word(hash_word(hash, *seat_random(at)), home->finished >> at.lane & 1);
    hash += hash_keys(w, home->brain->keys, home->state, at.lane);
    const agent_extras *extras = seat_extras(at);
    uint32_t cursor = 0;
    for (const loose_key *each; extras && (each = map_next(&extras->loose, &cursor));)
        hash += hash_key(w, each->name, value_alive(w, each->held));
    for (uint32_t i = 0; extras && i < extras->cooldowns.list.count; i++) {
        const named_time *each = &extras->cooldowns.list.items[i];
        hash += hash_number(each->name->hash, each->time);
    }
    hash = chores_hash(at, post_hash_agent(at, hash));
    frame f = frame_of(home);
    return f.program->root ? hash_act(&f, f.program->root, at.lane, hash) : hash;
}

bool world_hash(world *w, uint64_t *hash)
{
    steering_catch_up(w);
    w->fault.status = WITS_OK;
    *hash = hash_number(hash_word(hash_word(0, w->seed), w->last_id), w->now);
    *hash = post_hash(w, hash_word(*hash, board_hash(w, &w->board)));
    for (seat at = seat_next(w, (seat){0}); at.block; at = seat_next(w, at))
        *hash = hash_word(*hash, hash_agent(w, at));
    *hash = services_hash(w, *hash);
    return w->fault.status == WITS_OK; /* a table's hash may have run out of memory */
}
