#include "space/memories.h"

#include "core/archive.h"
#include "search/paths.h"
#include "space/heat.h"

enum { LEAST_RECORD = 6 * sizeof(double) }; /* bytes, in a save */

typedef ARRAY(record) record_list;

typedef struct {
    ARRAY(record_list) by_agent; /* by agent_number, from 0 */
} memories;

const memory_def *memory_of(const brain *mind, fault *into)
{
    const memory_def *def = mind->parts[SERVICE_MEMORIES].def;
    if (!def)
        fault_set(into, WITS_ERROR_ARGUMENT,
                  "brain \"%.80s\" remembers nothing; give it remembers = {}", mind->name->bytes);
    return def;
}

/* NULL if there has been no need for one. */
static record_list *records_of(seat at)
{
    const memories *all = service_state(at.block->world, SERVICE_MEMORIES);
    uint32_t number = agent_number(seat_agent(at));
    return all && number < all->by_agent.count ? &all->by_agent.items[number] : NULL;
}

static record_list *make_records(seat at)
{
    world *w = at.block->world;
    memories *all = service_state(w, SERVICE_MEMORIES);
    while (all->by_agent.count <= agent_number(seat_agent(at)))
        if (!array_push(w->mem, &all->by_agent, (record_list){0}))
            return NULL;
    return records_of(at);
}

/* ---- Likenesses ---- */

likeness likeness_of(const world *w, wits_agent subject)
{
    likeness found = {0};
    seat at = seat_of(w, subject);
    if (!at.block)
        return found;
    const tag_list *tags = brain_tags(at.block->brain);
    if (tags)
        found.tags = *tags;
    found.team = body_team(at, body_keys_of(at.block->brain).team);
    return found;
}

static bool tags_equal(tag_list a, tag_list b)
{
    for (uint32_t i = 0; i < a.count && a.count == b.count; i++)
        if (a.items[i] != b.items[i])
            return false;
    return a.count == b.count;
}

static void drop_tags(world *w, tag_list tags)
{
    for (uint32_t i = 0; i < tags.count; i++)
        symbol_drop(tags.items[i]);
    memory_free(w->mem, (void *)tags.items, tags.count * sizeof(symbol *));
}

/* A record has its own copy, as it may outlive its subject's brain. */
static bool keep_tags(world *w, tag_list *kept, tag_list given)
{
    if (tags_equal(*kept, given))
        return true;
    symbol **copy =
        given.count ? (symbol **)memory_alloc(w->mem, given.count * sizeof(symbol *)) : NULL;
    if (given.count && !copy)
        return false;
    for (uint32_t i = 0; i < given.count; i++)
        copy[i] = symbol_hold(given.items[i]);
    drop_tags(w, *kept);
    *kept = (tag_list){copy, given.count};
    return true;
}

/* ---- Finding and forgetting ---- */

static bool has_expired(const world *w, const record *each)
{
    return time_reached(w, each->until);
}

static bool is_meant(const world *w, const record *each, const record_query *query)
{
    return !has_expired(w, each) && (!query->sense || query->sense == each->last.sense) &&
           (!query->subject || query->subject == each->last.subject) &&
           w->now - each->time <= query->max_age + TIME_SLACK &&
           vec_distance(each->last.place, query->centre) <= query->radius &&
           body_filter_admits(&query->filter, &each->looked.tags, each->looked.team);
}

const record *memories_next(seat at, const record_query *query, uint32_t *cursor)
{
    const record_list *list = records_of(at);
    while (list && *cursor < list->count) {
        const record *each = &list->items[(*cursor)++];
        if (is_meant(at.block->world, each, query))
            return each;
    }
    return NULL;
}

static void release(world *w, record *gone)
{
    symbol_drop(gone->last.sense);
    symbol_drop(gone->looked.team);
    drop_tags(w, gone->looked.tags);
}

/* Drops what has expired, and what the query means, if there is one. Counts the latter. */
static uint32_t sweep(world *w, record_list *list, const record_query *query)
{
    uint32_t kept = 0, meant = 0;
    for (record *each = list->items; each < array_end(list); each++) {
        bool is = query && is_meant(w, each, query);
        meant += is;
        if (is || has_expired(w, each))
            release(w, each);
        else if (each != &list->items[kept++])
            list->items[kept - 1] = *each;
    }
    list->count = kept;
    return meant;
}

uint32_t memories_forget(seat at, const record_query *query)
{
    record_list *list = records_of(at);
    return list ? sweep(at.block->world, list, query) : 0;
}

/* The oldest goes, and of equally old ones the farthest from the agent. */
static void drop_one(seat at, record_list *list)
{
    wits_vec pos = {0};
    body_vec(at, body_keys_of(at.block->brain).pos, &pos);
    record *worst = list->items, *end = list->items + list->count--;
    for (record *each = worst + 1; each < end; each++)
        if (each->time < worst->time ||
            (each->time == worst->time &&
             vec_distance(each->last.place, pos) > vec_distance(worst->last.place, pos)))
            worst = each;
    release(at.block->world, worst);
    memmove(worst, worst + 1, (size_t)(end - worst - 1) * sizeof *worst);
}

/* ---- Adding ---- */

/* The record that is of the same thing, or NULL. */
static record *find_same(record_list *list, const perception *what, tag_list tags, double merge)
{
    record *found = NULL;
    for (uint32_t i = 0; i < list->count; i++) {
        record *each = &list->items[i];
        if (each->last.subject != what->subject)
            continue;
        if (what->subject)
            return each;
        double distance = vec_distance(each->last.place, what->place);
        if (distance <= merge && each->last.sense == what->sense &&
            tags_equal(each->looked.tags, tags)) {
            found = each;
            merge = distance;
        }
    }
    return found;
}

static bool renew(world *w, record *kept, const perception *what, likeness looks, double seconds)
{
    if (!keep_tags(w, &kept->looked.tags, looks.tags))
        return false;
    symbol_hold(what->sense);
    symbol_hold(looks.team);
    symbol_drop(kept->last.sense);
    symbol_drop(kept->looked.team);
    *kept = (record){*what, {kept->looked.tags, looks.team}, w->now, w->now + seconds};
    kept->last.kind = NULL;
    return true;
}

bool memories_add(seat at, const perception *what, likeness looks)
{
    world *w = at.block->world;
    const memory_def *def = at.block->brain->parts[SERVICE_MEMORIES].def;
    record_list *list = make_records(at);
    if (!list || !array_reserve(w->mem, list, 1))
        return fault_no_memory(&w->fault);
    sweep(w, list, NULL);
    record fresh = {0}, *same = find_same(list, what, looks.tags, def->merge);
    if (same && what->subject && !seat_of(w, what->subject).block)
        looks = same->looked;
    if (!renew(w, same ? same : &fresh, what, looks, def->seconds))
        return fault_no_memory(&w->fault);
    if (!same)
        list->items[list->count++] = fresh;
    while (list->count > def->size)
        drop_one(at, list);
    return true;
}

static bool listens_to(const memory_def *def, const symbol *sense)
{
    for (uint32_t i = 0; i < def->senses.count; i++)
        if (def->senses.items[i] == sense)
            return true;
    return !def->senses.count;
}

bool memories_take_in(seat perceiver, const perception *what)
{
    const memory_def *def = perceiver.block->brain->parts[SERVICE_MEMORIES].def;
    likeness looks = likeness_of(perceiver.block->world, what->subject);
    if (what->kind && !seat_of(perceiver.block->world, what->subject).block)
        looks.tags = (tag_list){&what->kind, 1};
    return (!def || !listens_to(def, what->sense) || memories_add(perceiver, what, looks)) &&
           heat_perceive(perceiver, what, looks);
}

/* ---- The service ---- */

static void forget_agent(world *w, void *state, seat at)
{
    record_list *list = records_of(at);
    if (!list)
        return;
    for (uint32_t i = 0; i < list->count; i++)
        release(w, &list->items[i]);
    array_free(w->mem, list);
}

static void keep_tag_list(archive *a, tag_list *tags)
{
    uint32_t count = archive_length(a, tags->count, 1);
    symbol **items = (symbol **)tags->items;
    if (a->loading && count) {
        items = (symbol **)memory_alloc(a->world->mem, count * sizeof(symbol *));
        *tags = (tag_list){items, items ? count : archive_no_memory(a)};
    }
    for (uint32_t i = 0; i < tags->count; i++)
        archive_name(a, &items[i]);
}

static void keep_record(archive *a, record *each)
{
    perception *last = &each->last;
    archive_symbol(a, &last->sense);
    archive_agent(a, &last->subject);
    archive_vec(a, &last->place);
    archive_number(a, &last->strength);
    keep_tag_list(a, &each->looked.tags);
    archive_symbol(a, &each->looked.team);
    archive_time(a, &each->time);
    archive_time(a, &each->until);
    archive_check(a,
                  point_is_finite(last->place) && !isnan(last->strength) && isfinite(each->time) &&
                      !isnan(each->until),
                  "a memory");
}

/* Those that have not expired. */
static uint32_t count_records(seat at)
{
    const record_list *list = records_of(at);
    uint32_t count = 0;
    for (uint32_t i = 0; list && i < list->count; i++)
        count += !has_expired(at.block->world, &list->items[i]);
    return count;
}

static void keep_records(archive *a, void *state, seat at)
{
    record_list *list = a->loading ? make_records(at) : records_of(at);
    if (!a->loading)
        archive_length(a, count_records(at), LEAST_RECORD);
    else if (!list)
        archive_no_memory(a);
    else if (archive_check(a, !list->count, "a memory"))
        archive_array(a, list, LEAST_RECORD);
    for (uint32_t i = 0; list && i < list->count && !a->failed; i++)
        if (a->loading || !has_expired(a->world, &list->items[i]))
            keep_record(a, &list->items[i]);
}

static bool has_records(seat at)
{
    return count_records(at);
}

static void keep_memories(archive *a, void *state)
{
    archive_agents(a, has_records, keep_records, state);
}

static uint64_t hash_memories(world *w, void *state, uint64_t hash)
{
    return archive_hash(w, keep_memories, state, hash);
}

static void free_memories(world *w, void *state)
{
    array_free(w->mem, &((memories *)state)->by_agent);
}

const service_kind memories_service = {SERVICE_MEMORIES,
                                       sizeof(memories),
                                       .agent_gone = forget_agent,
                                       .hash = hash_memories,
                                       .keep = keep_memories,
                                       "memories",
                                       1,
                                       .keep_agent = keep_records,
                                       .free = free_memories};
