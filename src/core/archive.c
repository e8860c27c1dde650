#include "core/archive.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "core/world.h"

#include <math.h>
#include <stdlib.h>

enum { PART_HEAD = 4, FIRST_CAPACITY = 1024 };

/* ---- Failing ---- */

static bool stop(archive *a)
{
    a->failed = true;
    return false;
}

bool archive_fail(archive *a, wits_status status, const char *format, ...)
{
    if (a->failed)
        return false;
    text out = text_in(a->fault.message, sizeof a->fault.message);
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&out, format, arguments);
    va_end(arguments);
    a->fault.status = status;
    return stop(a);
}

bool archive_no_memory(archive *a)
{
    if (!a->failed)
        fault_no_memory(&a->fault);
    return stop(a);
}

bool archive_take_fault(archive *a)
{
    if (!a->failed)
        a->fault = a->world->fault;
    return stop(a);
}

bool archive_check(archive *a, bool sound, const char *what)
{
    if (!sound)
        archive_fail(a, WITS_ERROR_LOAD, "the save is damaged: %s makes no sense", what);
    return a->loading ? !a->failed : sound;
}

void archive_place(archive *a, const char *format, ...)
{
    if (!a->unplaced)
        return;
    char room[512];
    text out = text_in(room, sizeof room);
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&out, format, arguments);
    va_end(arguments);
    fault_prefix(&a->fault, "%s", room);
    a->unplaced = false;
}

void archive_lose(archive *a, wits_agent agent, const char *path, const char *cause,
                  const value *saved)
{
    world *w = a->world;
    if (!array_reserve(w->mem, &a->losses, 1)) {
        archive_no_memory(a);
        return;
    }
    loss *added = &a->losses.items[a->losses.count++];
    *added = (loss){agent, saved, runtime_symbol(w->shared, path), runtime_symbol(w->shared, cause),
                    saved ? value_hold(w, *saved) : value_nil()};
    if (!added->path || !added->cause)
        archive_no_memory(a);
}

/* ---- Bytes ---- */

NEVER_INLINE bool archive_grow(archive *a, size_t more)
{
    if (a->loading)
        return archive_fail(a, WITS_ERROR_LOAD, "the save is damaged: a part of it ends too soon");
    size_t used = (size_t)(a->at - a->bytes), capacity = (size_t)(a->end - a->bytes);
    if (a->hashing) {
        a->hash = hash_bytes(a->hash, (const char *)a->bytes, used);
        a->at = a->bytes;
        return more <= capacity;
    }
    if (more > UINT32_MAX - used)
        return archive_fail(a, WITS_ERROR_STATE, "a save cannot be larger than 4 GiB");
    size_t wanted = used + more + (used < SIZE_MAX / 4 ? used + FIRST_CAPACITY : 0);
    uint8_t *bytes = memory_resize(a->world->mem, a->bytes, capacity, wanted);
    if (!bytes)
        return archive_no_memory(a);
    a->bytes = bytes;
    a->at = bytes + used;
    a->end = bytes + wanted;
    return true;
}

void archive_bytes(archive *a, void *bytes, size_t size)
{
    if (!size)
        return;
    if (archive_has_room(a, size)) {
        memcpy(a->loading ? bytes : a->at, a->loading ? a->at : bytes, size);
        a->at += size;
    } else if (a->loading) {
        memset(bytes, 0, size);
    }
}

static ALWAYS_INLINE uint32_t get_four(const uint8_t *from)
{
    return from[0] | (uint32_t)from[1] << 8 | (uint32_t)from[2] << 16 | (uint32_t)from[3] << 24;
}

static ALWAYS_INLINE uint64_t pass_word(archive *a, uint64_t word)
{
    if (!archive_has_room(a, sizeof word))
        return a->loading ? 0 : word;
    uint8_t *at = a->at;
    a->at += sizeof word;
    if (a->loading)
        return get_four(at) | (uint64_t)get_four(at + 4) << 32;
    put_eight(at, word);
    return word;
}

static ALWAYS_INLINE uint64_t pass_total(archive *a, uint64_t total)
{
    if (!a->loading) {
        if (archive_has_room(a, LONGEST_VARINT))
            a->at = put_varint(a->at, total);
        return total;
    }
    total = 0;
    for (unsigned shift = 0; shift < 64 && archive_has_room(a, 1); shift += 7) {
        uint8_t next = *a->at++;
        total |= (uint64_t)(next & 0x7f) << shift;
        if (next < 0x80)
            return total;
    }
    return archive_check(a, false, "a number");
}

/* ---- Plain data ---- */

void archive_word(archive *a, uint64_t *word)
{
    *word = pass_word(a, *word);
}

void archive_total(archive *a, uint64_t *total)
{
    *total = pass_total(a, *total);
}

static ALWAYS_INLINE uint32_t pass_below(archive *a, uint32_t given, uint64_t limit)
{
    uint64_t total = pass_total(a, given);
    return !a->loading || total < limit ? (uint32_t)total : archive_check(a, false, "a count");
}

uint32_t archive_below(archive *a, uint32_t given, uint32_t limit)
{
    return pass_below(a, given, limit);
}

void archive_count(archive *a, uint32_t *count)
{
    *count = pass_below(a, *count, (uint64_t)UINT32_MAX + 1);
}

void archive_flag(archive *a, bool *flag)
{
    *flag = archive_below(a, !a->loading && *flag, 2);
}

void archive_integer(archive *a, int64_t *integer)
{
    uint64_t folded = pass_total(a, zigzag(*integer));
    *integer = (int64_t)(folded >> 1 ^ -(folded & 1));
}

static ALWAYS_INLINE void pass_number(archive *a, double *number)
{
    uint64_t bits = pass_word(a, a->loading ? 0 : number_bits(*number));
    if (a->loading)
        memcpy(number, &bits, sizeof bits);
}

void archive_number(archive *a, double *number)
{
    pass_number(a, number);
}

void archive_time(archive *a, double *time)
{
    archive_number(a, time);
    if (a->time_shift != 0)
        *time += a->time_shift;
    if (a->loading && !archive_check(a, !isnan(*time), "a time"))
        *time = 0;
}

void archive_vec(archive *a, wits_vec *vec)
{
    pass_number(a, &vec->x);
    pass_number(a, &vec->y);
    pass_number(a, &vec->z);
}

uint32_t archive_length(archive *a, uint32_t given, size_t least)
{
    archive_count(a, &given);
    return !a->loading || archive_check(a, given <= archive_left(a) / least, "a length") ? given
                                                                                         : 0;
}

void archive_items(archive *a, void *items, uint32_t *count, uint32_t *capacity, size_t item_size,
                   size_t least)
{
    uint32_t length = archive_length(a, *count, least);
    if (!a->loading || !length)
        return;
    if (length > *capacity && !array_grow(a->world->mem, items, capacity, length, item_size)) {
        archive_no_memory(a);
        return;
    }
    void *first;
    memcpy((void *)&first, items, sizeof first);
    memset(first, 0, length * item_size);
    *count = length;
}

/* The bits are packed together, so one agent's can be read into any lane. */
void archive_lanes(archive *a, lanes *bits, lanes set)
{
    bool packed = !(set & (set + 1));
    uint64_t word = packed ? *bits & set : 0;
    unsigned place = 0;
    EACH_LANE (lane, packed || a->loading ? 0 : set)
        word |= (*bits >> lane & 1) << place++;
    word = pass_total(a, word);
    if (!a->loading)
        return;
    lanes found = packed ? word : 0;
    EACH_LANE (lane, packed ? 0 : set)
        found |= (word >> place++ & 1) << lane;
    *bits = lanes_merge(*bits, set, found);
}

/* ---- What is held ---- */

static uint32_t number_symbol(archive *a, symbol *of)
{
    memory *mem = a->world->mem;
    uintptr_t number = (uintptr_t)map_get(&a->symbol_numbers, map_address(of));
    if (number)
        return (uint32_t)number;
    if (!array_push(mem, &a->symbols, of))
        return archive_no_memory(a);
    symbol_hold(of);
    number = a->symbols.count;
    return map_put(mem, &a->symbol_numbers, map_address(of), (void *)number) ? (uint32_t)number
                                                                             : archive_no_memory(a);
}

void archive_symbol(archive *a, symbol **held)
{
    if (!a->loading) {
        pass_total(a, !*held ? 0 : a->hashing ? (*held)->hash : number_symbol(a, *held));
        return;
    }
    uint32_t number = archive_below(a, 0, a->symbols.count + 1);
    symbol_drop(*held);
    *held = number ? symbol_hold(a->symbols.items[number - 1]) : NULL;
}

void archive_name(archive *a, symbol **held)
{
    archive_symbol(a, held);
    archive_check(a, *held, "a name");
}

void archive_table(archive *a, script_ref *held)
{
    uint32_t number = 0;
    if (!a->loading && *held && !a->failed)
        a->number_table(a, *held, &number);
    number = archive_below(a, number, a->tables.count + 1);
    if (a->loading) {
        ref_drop(a->world, *held);
        *held = number ? ref_hold(a->world, a->tables.items[number - 1]) : 0;
    }
}

void archive_value(archive *a, value *held)
{
    archive_typed(a, (wits_type)archive_below(a, held->type, WITS_PATH + 1), held);
}

void archive_typed(archive *a, wits_type type, value *held)
{
    if (a->loading) {
        value_drop(a->world, held);
        memset(held, 0, sizeof *held);
        held->type = type;
    }
    switch (type) {
    case WITS_BOOLEAN:
        archive_flag(a, &held->as.boolean);
        break;
    case WITS_NUMBER:
        archive_number(a, &held->as.number);
        break;
    case WITS_INTEGER:
        archive_integer(a, &held->as.integer);
        break;
    case WITS_VEC:
        archive_vec(a, &held->as.vec);
        break;
    case WITS_AGENT:
        archive_agent(a, &held->as.agent);
        held->type = held->as.agent ? WITS_AGENT : WITS_NIL;
        break;
    case WITS_TABLE:
        archive_table(a, &held->as.table);
        archive_check(a, held->as.table, "a table");
        break;
    case WITS_STRING:
    case WITS_PATH:
        archive_name(a, &held->as.string);
        if (type == WITS_PATH && a->loading && !a->failed)
            archive_check(a, a->is_route(held->as.string), "a path");
        break;
    default:
        break;
    }
    if (a->loading && a->failed)
        value_drop(a->world, held);
}

/* ---- Agents ---- */

void archive_agent(archive *a, wits_agent *agent)
{
    uint32_t id = agent_id(*agent), number = a->hashing ? 0 : agent_number(*agent);
    archive_count(a, &id);
    archive_count(a, &number);
    if (!a->loading)
        return;
    *agent = (uint64_t)id << 32 | number;
    if (a->alone)
        *agent = *agent == a->was ? a->is : 0;
}

seat archive_living(archive *a, wits_agent *agent)
{
    archive_agent(a, agent);
    seat at = seat_of(a->world, *agent);
    return archive_check(a, at.block, "an agent") ? at : (seat){0};
}

/* The list ends with no agent. */
void archive_agents(archive *a, bool (*has)(seat at),
                    void (*keep)(archive *a, void *state, seat at), void *state)
{
    for (seat at = {0}; !a->failed; keep(a, state, at)) {
        while (!a->loading && (at = seat_next(a->world, at)).block && !has(at))
            continue;
        wits_agent agent = at.block ? seat_agent(at) : 0;
        archive_agent(a, &agent);
        if (!agent || !archive_check(a, (at = seat_of(a->world, agent)).block, "an agent"))
            return;
    }
}

/* ---- Structure ---- */

/* Saving, a part is known by where it begins; loading, by how much comes after it. */
size_t archive_begin_part(archive *a)
{
    if (!archive_has_room(a, PART_HEAD))
        return 0;
    a->at += PART_HEAD;
    if (!a->loading)
        return (size_t)(a->at - a->bytes);
    size_t length = get_four(a->at - PART_HEAD);
    if (!archive_has_room(a, length))
        return 0;
    size_t after = archive_left(a) - length;
    a->end -= after;
    return after;
}

void archive_end_part(archive *a, size_t part)
{
    if (a->loading) {
        a->at = a->end;
        a->end += part;
    } else if (!a->failed) {
        put_four(a->bytes + part - PART_HEAD, (uint32_t)((size_t)(a->at - a->bytes) - part));
    }
}

static int by_key(const void *first, const void *second)
{
    const map_entry *a = first, *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

uint32_t archive_map(archive *a, const map *of, int (*order)(const void *, const void *),
                     size_t least)
{
    uint32_t count = archive_length(a, of->count, least);
    if (a->loading || !count)
        return count;
    a->sorted.count = 0;
    if (!array_reserve(a->world->mem, &a->sorted, count))
        return archive_no_memory(a);
    for (uint32_t i = 0; i < of->capacity; i++)
        if (of->entries[i].key)
            a->sorted.items[a->sorted.count++] = of->entries[i];
    qsort(a->sorted.items, count, sizeof(map_entry), order ? order : by_key);
    return count;
}

bool archive_defer(archive *a, archive_finish_fn *finish, void *data)
{
    if (array_push(a->world->mem, &a->deferrals, ((deferral){finish, data})))
        return true;
    finish(a->world, data, false);
    return archive_no_memory(a);
}

static bool follow(const act_moves *parent, uint32_t *position)
{
    if (*position >= parent->child_count || parent->children[*position].position == UINT32_MAX)
        return false;
    *position = parent->children[*position].position;
    return true;
}

bool archive_moved_child(const archive *a, uint32_t *position)
{
    return !a->loading || follow(a->moves, position);
}

bool archive_moved_grandchild(const archive *a, uint32_t parent, uint32_t *position)
{
    return !a->loading ||
           (parent < a->moves->child_count && follow(&a->moves->children[parent], position));
}

uint64_t archive_hash(world *w, void (*keep)(archive *a, void *state), void *state, uint64_t hash)
{
    uint8_t room[FIRST_CAPACITY];
    archive a = {w, .hashing = true, .bytes = room, room, room + sizeof room, hash};
    keep(&a, state);
    while (a.at > room && !a.at[-1])
        a.at--;
    return a.at > room ? hash_bytes(a.hash, (const char *)room, (size_t)(a.at - room)) : a.hash;
}

void archive_free(archive *a)
{
    memory *mem = a->world->mem;
    if (!a->loading)
        memory_free(mem, a->bytes, (size_t)(a->end - a->bytes));
    for (uint32_t i = 0; i < a->symbols.count; i++)
        symbol_drop(a->symbols.items[i]);
    for (uint32_t i = 0; i < a->tables.count; i++)
        ref_drop(a->world, a->tables.items[i]);
    for (uint32_t i = 0; i < a->losses.count; i++) {
        symbol_drop(a->losses.items[i].path);
        symbol_drop(a->losses.items[i].cause);
        value_drop(a->world, &a->losses.items[i].saved);
    }
    array_free(mem, &a->losses);
    array_free(mem, &a->sorted);
    array_free(mem, &a->symbols);
    array_free(mem, &a->tables);
    array_free(mem, &a->deferrals);
    map_free(mem, &a->symbol_numbers);
}
