#include "persist/changes.h"

#include "acts/acts.h"
#include "base/hash.h"
#include "core/blackboard.h"
#include "core/steer.h"
#include "core/world_hash.h"
#include "persist/groups.h"
#include "persist/shadows.h"
#include "space/squads.h"

/* A block as it was last seen. `words` has each act's running lanes, then for each key its present
 * lanes and its values. */
typedef struct block_shadow {
    program *program; /* held */
    size_t size;
    lanes live;
    unsigned span;               /* the lanes up to the last that is live */
    key_shadow *keys, *keys_end; /* after the words */
    wire_set key_wires, act_wires;
    wits_agent handles[LANE_COUNT];
    uint64_t random[LANE_COUNT];
    uint64_t words[];
} block_shadow;

typedef struct {
    aspect of;
    uint32_t id, look;
    symbol *name; /* held */
    uint64_t hash;
} sighting;

static const char *path_of(observer *o, const frame *f, const node *n)
{
    text_clear(&o->path);
    act_path(f, n, &o->path);
    if (o->path.cut)
        archive_no_memory(&o->out);
    return text_string(&o->path);
}

/* ---- What is in no column. What a look does not sight again has gone. ---- */

/* A new one has no name yet. NULL when out of memory. */
static sighting *sight(observer *o, aspect of, uint32_t id, uint64_t what)
{
    uint64_t number = hash_word(what, (uint64_t)id << 8 | of) | 1;
    sighting *found = map_get(&o->sightings, number);
    if (!found && !(found = map_add(o->out.world->mem, &o->sightings, number, sizeof *found))) {
        archive_no_memory(&o->out);
        return NULL;
    }
    o->sighted += found->look != o->looks;
    found->of = of;
    found->id = id;
    found->look = o->looks;
    return found;
}

static void sight_key(observer *o, aspect of, uint32_t id, symbol *name, value held)
{
    sighting *seen = held.type == WITS_NIL ? NULL : sight(o, of, id, name->hash);
    uint64_t hash = seen ? value_hash(o->out.world, 0, &held) : 0;
    if (!seen || (seen->name && seen->hash == hash))
        return;
    seen->name = seen->name ? seen->name : symbol_hold(name);
    seen->hash = hash;
    put_alone(o, of, name->bytes, id, show(o->out.world, held));
}

static void sight_board(observer *o, aspect of, uint32_t id, const board *shared)
{
    for (const key *each = shared->keys.first; each; each = each->next)
        sight_key(o, of, id, each->name,
                  column_read(o->out.world, each, column_in(shared->state, each), 0));
}

static void sight_loose_keys(observer *o, block *home)
{
    EACH_LANE (lane, home->live) {
        const agent_extras *extras = home->extras[lane];
        uint32_t cursor = 0;
        for (const loose_key *each;
             extras && extras->loose.count && (each = map_next(&extras->loose, &cursor));)
            sight_key(o, ASPECT_KEY, agent_id(home->handles[lane]), each->name,
                      value_alive(home->world, each->held));
    }
}

/* With `all` false, only those that this look has missed, which it lists. */
static void drop_sightings(observer *o, bool all)
{
    uint32_t cursor = 0;
    for (sighting *each; (each = map_next(&o->sightings, &cursor));) {
        if (!all && each->look == o->looks)
            continue;
        if (!all && each->name)
            put_alone(o, each->of, each->name->bytes, each->id, yes_or_nil(false));
        map_remove(&o->sightings, o->sightings.entries[--cursor].key);
        symbol_drop(each->name);
        memory_free(o->out.world->mem, each, sizeof *each);
    }
}

/* ---- Acts. Those between the named ones and the leaves tell nothing more. ---- */

static bool is_telling(const node *n)
{
    return n->name || !n->child_count;
}

static void put_act_states(observer *o, frame *f, const node *n, lanes set)
{
    begin_group(o, ASPECT_ACT_STATE, span_of(path_of(o, f, n)));
    EACH_LANE (lane, set)
        put(o, agent_id(f->block->handles[lane]), digest(WITS_TABLE, hash_act(f, n, lane, 0)));
    end_group(o);
}

static void sight_nested(observer *o, frame *f, const node *n, unsigned lane, uint64_t way);

/* `way` is a hash of the acts that lead to it. */
static void sight_act(observer *o, frame *f, const node *n, unsigned lane, uint64_t way)
{
    uint64_t kind = (uintptr_t)n->kind - (uintptr_t)&wait_kind; /* the same in every process */
    way = way * GOLDEN_RATIO_64 + n->index + (n->name ? n->name->hash : kind);
    uint32_t id = agent_id(f->block->handles[lane]);
    sighting *seen = is_telling(n) ? sight(o, ASPECT_ACT, id, way) : NULL;
    if (seen && !seen->name) {
        if ((seen->name = runtime_symbol(f->world->shared, path_of(o, f, n))))
            put_alone(o, ASPECT_ACT, seen->name->bytes, id, yes_or_nil(true));
        else
            archive_no_memory(&o->out);
    }
    for (const node *child = n->children; child < n->children + n->child_count; child++)
        if (act_running(f, child) & lane_bit(lane))
            sight_act(o, f, child, lane, way);
    if (act_bits_of(f, n)->nested & lane_bit(lane))
        sight_nested(o, f, n, lane, way);
}

static void sight_nested(observer *o, frame *f, const node *n, unsigned lane, uint64_t way)
{
    frame inner;
    if (act_nested(f, n, lane, &inner) && act_running(&inner, inner.program->root) & lane_bit(lane))
        sight_act(o, &inner, inner.program->root, lane, way);
}

typedef struct {
    observer *observer;
    frame frame;
    uint64_t *ran; /* by the act's index */
    lanes stayed;  /* the lanes whose agent was there at the last look */
    bool deep;
    wire_set *wires;
} act_look;

static NEVER_INLINE void put_act(act_look *look, const node *n, lanes running)
{
    observer *o = look->observer;
    frame *f = &look->frame;
    lanes changed = running ^ (look->ran[n->index] & look->stayed);
    if (changed && is_telling(n)) {
        begin_group(o, ASPECT_ACT, span_of(path_of(o, f, n)));
        EACH_LANE (lane, changed)
            put(o, agent_id(f->block->handles[lane]), yes_or_nil(running & lane_bit(lane)));
        end_group(o);
    }
    if (look->deep && running && !n->child_count)
        put_act_states(o, f, n, running);
    EACH_LANE (lane, running & act_bits_of(f, n)->nested)
        sight_nested(o, f, n, lane, n->index);
}

static void wire_act(act_look *look, const lanes *word)
{
    wires_lay(look->wires, look->frame.world->mem, look->frame.state, word, 1, 0);
}

/* An act counts as running only where its parent does, so a suspended one does not. Until one of
 * the words that this reads has changed, there is no need to look again. */
static void look_at_act(act_look *look, const node *n, lanes running)
{
    const frame *f = &look->frame;
    const uint64_t *ran = look->ran;
    if (running != (ran[n->index] & look->stayed) || look->deep || act_bits_of(f, n)->nested)
        put_act(look, n, running);
    look->ran[n->index] = running;
    if (running)
        wire_act(look, &act_bits_of(f, n)->nested);
    look->wires->unwired |= (running & act_bits_of(f, n)->nested) != 0;
    for (const node *child = n->children, *end = child + n->child_count; child < end; child++) {
        lanes inside = running & act_running(f, child);
        if (running)
            wire_act(look, &act_bits_of(f, child)->running);
        if (inside | ran[child->index])
            look_at_act(look, child, inside);
    }
}

/* ---- Keys ---- */

static NEVER_INLINE void look_at_key(observer *o, block *home, const key *of, uint64_t *old,
                                     lanes stayed, unsigned count)
{
    const column *values = column_in(home->state, of);
    lanes present = values->present & home->live;
    lanes changed = (present ^ (*old & stayed)) |
                    (present ? present & catch_up_values(home, of, old + 1, count) : 0);
    *old = present;
    if (!changed)
        return;
    begin_group(o, ASPECT_KEY, (span){of->name->bytes, of->name->length});
    EACH_LANE (lane, changed) {
        wits_type stored = present & lane_bit(lane) && !key_drifts(of) ? of->type : WITS_NIL;
        wits_value shown;
        if (stored == WITS_NUMBER)
            show_number(&shown, column_numbers(values)[lane]);
        else if (stored == WITS_VEC)
            show_vec(&shown, (const wits_vec *)column_numbers(values) + lane);
        else if (stored == WITS_TABLE)
            shown = digest(WITS_TABLE, hash_word(hash_word(0, WITS_TABLE), old[1 + lane]));
        else
            shown = show(home->world, column_read(home->world, of, values, lane));
        put_at(o, agent_id(home->handles[lane]), &shown);
    }
    end_group(o);
}

/* ---- Blocks ---- */

static void put_members(observer *o, const block_shadow *shadow, lanes set, bool there)
{
    if (!set)
        return;
    begin_group(o, ASPECT_BRAIN, span_of(shadow->program->brain->name->bytes));
    EACH_LANE (lane, set)
        put(o, agent_id(shadow->handles[lane]), yes_or_nil(there));
    end_group(o);
}

static void free_shadow(observer *o, block_shadow *gone)
{
    if (!gone)
        return;
    program_drop(gone->program);
    array_free(o->out.world->mem, &gone->key_wires.laid);
    array_free(o->out.world->mem, &gone->act_wires.laid);
    memory_free(o->out.world->mem, gone, gone->size);
}

static block_shadow *make_shadow(observer *o, const brain *mind)
{
    size_t words = mind->program->act_count, keys = 0;
    for (const key *each = mind->keys->first; each; each = each->next, keys++)
        words += key_words(each);
    size_t size = sizeof(block_shadow) + words * sizeof(uint64_t) + keys * sizeof(key_shadow);
    block_shadow *made = memory_alloc(o->out.world->mem, size);
    if (!made) {
        archive_no_memory(&o->out);
        return NULL;
    }
    made->program = program_hold(mind->program);
    made->size = size;
    made->keys = made->keys_end = (key_shadow *)(made->words + words);
    uint64_t *old = made->words + mind->program->act_count;
    for (const key *each = mind->keys->first; each; each = each->next) {
        *made->keys_end++ = (key_shadow){each, old};
        old += key_words(each);
    }
    return made;
}

/* Returns the lanes whose agent was there at the last look. */
static lanes look_at_members(observer *o, const block *home, block_shadow *shadow)
{
    lanes stayed = shadow->live;
    EACH_LANE (lane, shadow->live)
        stayed &= shadow->handles[lane] == home->handles[lane] ? ALL_LANES : ~lane_bit(lane);
    put_members(o, shadow, shadow->live & ~stayed, false);
    memcpy(shadow->handles, home->handles, sizeof home->handles);
    put_members(o, shadow, home->live & ~stayed, true);
    shadow->live = home->live;
    for (shadow->span = 0; shadow->span < LANE_COUNT && home->live >> shadow->span;)
        shadow->span++;
    return stayed;
}

static NEVER_INLINE void look_at_all_keys(observer *o, block *home, block_shadow *shadow,
                                          lanes stayed)
{
    wires_clear(&shadow->key_wires);
    for (const key_shadow *each = shadow->keys; each < shadow->keys_end; each++) {
        look_at_key(o, home, each->key, each->old, stayed, shadow->span);
        wire_key(&shadow->key_wires, home, each->key, shadow->span, (each - shadow->keys) % 64);
    }
}

/* While the same agents are there. */
static void look_at_alarmed_keys(observer *o, block *home, block_shadow *shadow)
{
    uint64_t alarms = wires_check(&shadow->key_wires, home->state);
    size_t count = (size_t)(shadow->keys_end - shadow->keys);
    for (size_t first = 0; alarms && first < count; first += 64)
        EACH_LANE (alarm, alarms) {
            const key_shadow *each = first + alarm < count ? &shadow->keys[first + alarm] : NULL;
            if (each && !is_unchanged(home, each, shadow->span))
                look_at_key(o, home, each->key, each->old, home->live, shadow->span);
        }
}

static NEVER_INLINE void look_at_acts(observer *o, block *home, block_shadow *shadow, lanes stayed,
                                      bool deep)
{
    act_look look = {o, frame_of(home), shadow->words, stayed, deep, &shadow->act_wires};
    const node *root = shadow->program->root;
    if (!root)
        return;
    wires_clear(look.wires);
    wire_act(&look, &act_bits_of(&look.frame, root)->running);
    look_at_act(&look, root, act_running(&look.frame, root) & home->live);
}

static void look_at_block(observer *o, block *home, block_shadow *shadow, bool deep)
{
    bool same =
        home->live == shadow->live && same_words(shadow->handles, home->handles, shadow->span);
    lanes stayed = same ? home->live : look_at_members(o, home, shadow);
    if (same)
        look_at_alarmed_keys(o, home, shadow);
    else
        look_at_all_keys(o, home, shadow, stayed);
    if (home->extras)
        sight_loose_keys(o, home);
    if (!same || deep || wires_check(&shadow->act_wires, home->state))
        look_at_acts(o, home, shadow, stayed, deep);
    lanes drew = (catch_up(shadow->random, home->random, 1, shadow->span) | ~stayed) & home->live;
    if (!drew)
        return;
    begin_group(o, ASPECT_RANDOM, span_of(""));
    EACH_LANE (lane, drew)
        put(o, agent_id(home->handles[lane]), digest(WITS_TABLE, home->random[lane] >> 40));
    end_group(o);
}

/* A load or a reload puts other blocks under the same numbers. */
static void look_at_blocks(observer *o, world *w, bool deep)
{
    while (o->blocks.count < w->blocks.count && !o->out.failed)
        if (!array_push(w->mem, &o->blocks, NULL))
            archive_no_memory(&o->out);
    for (uint32_t i = 0; i < o->blocks.count && !o->out.failed; i++) {
        block *home = i < w->blocks.count ? w->blocks.items[i] : NULL;
        block_shadow **shadow = &o->blocks.items[i];
        if (*shadow && (!home || (*shadow)->program != home->brain->program)) {
            put_members(o, *shadow, (*shadow)->live, false);
            free_shadow(o, *shadow);
            *shadow = NULL;
        }
        if (home && (*shadow || (*shadow = make_shadow(o, home->brain))))
            look_at_block(o, home, *shadow, deep);
    }
}

/* ---- The world ---- */

static void put_world_state(observer *o, const char *name, uint64_t hash)
{
    if (hash)
        put_alone(o, ASPECT_WORLD_STATE, name, 0, digest(WITS_TABLE, hash));
}

static void look_deep(observer *o, world *w)
{
    uint64_t order = 0;
    begin_group(o, ASPECT_AGENT_STATE, span_of(""));
    for (seat at = seat_next(w, (seat){0}); at.block; at = seat_next(w, at)) {
        put(o, agent_id(seat_agent(at)), digest(WITS_TABLE, hash_agent(w, at)));
        order = hash_word(order, agent_id(seat_agent(at)));
    }
    end_group(o);
    put_world_state(o, "running order", order);
    put_world_state(o, "seed", w->seed);
    put_world_state(o, "number of spawns", w->last_id);
    put_world_state(o, "events on their way", post_hash(w, 0));
    for (const service *each = w->services; each < w->services + SERVICE_COUNT; each++)
        if (each->kind && each->kind->hash)
            put_world_state(o, each->kind->name ? each->kind->name : "services",
                            each->kind->hash(w, each->state, 0));
}

static void look_at_world(observer *o, world *w, bool deep)
{
    wits_value now;
    show_number(&now, w->now);
    begin_group(o, ASPECT_WORLD_KEY, span_of(""));
    put_at(o, 0, &now);
    end_group(o);
    look_at_blocks(o, w, deep);
    sight_board(o, ASPECT_WORLD_KEY, 0, &w->board);
    const squad_service *all = service_state(w, SERVICE_SQUADS);
    for (uint32_t i = 0; all && i < all->squads.count; i++)
        sight_board(o, ASPECT_SQUAD_KEY, (uint32_t)all->squads.items[i]->number,
                    &all->squads.items[i]->board);
    if (o->sighted < o->sightings.count)
        drop_sightings(o, false);
    for (uint32_t i = 0; !o->state_only && i < w->host.emitted.count; i++) {
        const emitted_event *each = &w->host.emitted.items[i];
        put_alone(o, ASPECT_EVENT, each->content.name->bytes, agent_id(each->agent),
                  show(w, each->content.payload));
    }
    if (deep)
        look_deep(o, w);
}

/* The world is busy, as hashing a table may run a finalizer. */
bool observer_look(observer *o, bool deep, span *changes)
{
    archive *a = &o->out;
    world *w = a->world;
    if (a->failed)
        return false;
    bool outermost = world_enter(w);
    steering_catch_up(w);
    w->fault.status = WITS_OK;
    a->at = a->bytes;
    o->path.mem = w->mem;
    o->looks++;
    o->sighted = 0;
    look_at_world(o, w, deep);
    if (w->fault.status != WITS_OK)
        archive_take_fault(a);
    world_leave(w, outermost);
    *changes = (span){(const char *)a->bytes, (size_t)(a->at - a->bytes)};
    return !a->failed;
}

void observer_free(observer *o)
{
    memory *mem = o->out.world->mem;
    for (uint32_t i = 0; i < o->blocks.count; i++)
        free_shadow(o, o->blocks.items[i]);
    drop_sightings(o, true);
    array_free(mem, &o->blocks);
    map_free(mem, &o->sightings);
    text_free(&o->path);
    archive_free(&o->out);
}
