#include "persist/differences.h"

#include "core/agent.h"
#include "core/blackboard.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FEW_DIGITS = 6, ALL_DIGITS = 17 };

typedef struct {
    aspect of;
    uint32_t id, place;
    const char *name;
    wits_value value;
    span bytes; /* of the value */
} change;

typedef ARRAY(change) change_list;

/* ---- Agents ---- */

void agent_describe(text *out, const world *w, uint32_t id)
{
    seat at = w ? seat_of_id(w, id) : (seat){0};
    text_format(out, "agent %" PRIu32, id);
    if (at.block)
        text_format(out, " (%.60s)",
                    agent_name(at) ? agent_name(at) : at.block->brain->name->bytes);
}

/* ---- Words ---- */

static void add_value(text *out, const wits_value *of, int digits)
{
    const wits_vec *vec = &of->as.vec;
    if (of->type == WITS_NUMBER)
        text_add(out, number_text(of->as.number, digits).bytes);
    else if (of->type == WITS_VEC)
        text_format(out, "(%s, %s, %s)", number_text(vec->x, digits).bytes,
                    number_text(vec->y, digits).bytes, number_text(vec->z, digits).bytes);
    else if (of->type == WITS_STRING)
        text_format(out, "\"%s\"", of->as.string ? of->as.string : "");
    else if (of->type >= WITS_TABLE)
        text_format(out, "%s #%06" PRIx64, of->type == WITS_PATH ? "a path" : "data",
                    (uint64_t)of->as.integer & 0xffffff);
    else {
        value plain = {of->type};
        memcpy(&plain.as, &of->as, sizeof plain.as);
        value_describe(out, &plain);
    }
}

/* Either side may be NULL, and not both. */
static void add_side(text *out, const change *own, const change *other, const sides *words,
                     int digits)
{
    aspect of = (own ? own : other)->of;
    bool holds = own ? own->value.type != WITS_NIL : other->value.type == WITS_NIL;
    if (of == ASPECT_BRAIN)
        text_add(out, holds ? "is there" : "is not there");
    else if (of == ASPECT_ACT)
        text_add(out, holds ? "runs" : "does not run");
    else if (of == ASPECT_EVENT && !own)
        text_add(out, "is not emitted");
    else if (!own || (!holds && of != ASPECT_EVENT))
        text_format(out, "is %s", own ? "unset" : words->unlisted);
    else {
        text_add(out, of == ASPECT_EVENT ? "is emitted with " : "is ");
        add_value(out, &own->value, digits);
    }
}

static void add_sides(text *out, const change *ours, const change *theirs, const sides *words)
{
    char said[2][256];
    for (int digits = FEW_DIGITS;; digits = ALL_DIGITS) {
        text first = text_in(said[0], sizeof said[0]), second = text_in(said[1], sizeof said[1]);
        add_side(&first, ours, theirs, words, digits);
        add_side(&second, theirs, ours, words, digits);
        if (digits == ALL_DIGITS || strcmp(said[0], said[1]) != 0)
            break;
    }
    text_format(out, " %s in %s, but %s in %s", said[0], words->names[0], said[1], words->names[1]);
}

static void describe(difference *into, const change *ours, const change *theirs, const sides *words)
{
    static const char *const subjects[ASPECT_COUNT][2] = {
        {", of brain \"", "\","},
        {": key \"", "\""},
        {"the world's key \"", "\""},
        {": key \"", "\""},
        {": act ", ""},
        {": event \"", "\""},
        {": its random stream differs", ""},
        {": the state of act ", " differs"},
        {": its timers, events or the state of its acts differ", ""},
        {"the worlds differ in their ", ""},
    };
    const change *about = ours ? ours : theirs;
    aspect of = about->of;
    bool of_agent = of != ASPECT_WORLD_KEY && of != ASPECT_SQUAD_KEY && of != ASPECT_WORLD_STATE;
    *into = (difference){of, of_agent ? about->id : 0};
    text name = text_in(into->name, sizeof into->name);
    text out = text_in(into->message, sizeof into->message);
    text_add(&name, about->name);
    if (of_agent)
        agent_describe(&out, words->world, about->id);
    else if (of == ASPECT_SQUAD_KEY)
        text_format(&out, "squad %" PRIu32, about->id);
    if (of == ASPECT_WORLD_KEY && !*about->name)
        text_add(&out, "the time");
    else
        text_format(&out, "%s%s%s", subjects[of][0], into->name, subjects[of][1]);
    if (of < ASPECT_RANDOM)
        add_sides(&out, ours, theirs, words);
}

/* ---- Comparing ---- */

static int by_subject(const change *a, const change *b)
{
    return a->of != b->of   ? (a->of < b->of ? -1 : 1)
           : a->id != b->id ? (a->id < b->id ? -1 : 1)
                            : strcmp(a->name, b->name);
}

/* An act that ends and starts again is listed twice, in an order that means nothing. */
static int by_order(const void *first, const void *second)
{
    const change *a = first, *b = second;
    int order = by_subject(a, b);
    if (!order && a->of != ASPECT_EVENT)
        order = bytes_compare(a->bytes.bytes, a->bytes.size, b->bytes.bytes, b->bytes.size);
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

static bool read_changes(memory *mem, span bytes, change_list *into, fault *problem)
{
    archive a = {.loading = true, .at = (uint8_t *)bytes.bytes};
    a.end = bytes.size ? a.at + bytes.size : a.at;
    while (a.at != a.end && !a.failed) {
        change each = {(aspect)archive_below(&a, 0, ASPECT_COUNT)};
        span name;
        tape_text(&a, &name);
        each.name = name.bytes;
        archive_check(&a, name.bytes, "a name");
        for (int64_t step = 0; archive_integer(&a, &step), step && !a.failed;) {
            each.id += (uint32_t)(step - (step > 0));
            each.place = into->count;
            each.bytes.bytes = (const char *)a.at;
            tape_value(&a, &each.value);
            each.bytes.size = (size_t)((const char *)a.at - each.bytes.bytes);
            archive_check(&a, (unsigned)each.value.type <= WITS_PATH, "a type");
            if (!array_push(mem, into, each))
                return fault_no_memory(problem);
        }
    }
    if (a.failed)
        return fault_set(problem, WITS_ERROR_LOAD,
                         "the recording is damaged: a tick's changes make no sense");
    if (into->count)
        qsort(into->items, into->count, sizeof(change), by_order);
    return true;
}

static bool same_bytes(span a, span b)
{
    return a.size == b.size && (!a.size || memcmp(a.bytes, b.bytes, a.size) == 0);
}

static void merge(const change_list *ours, const change_list *theirs, const sides *words,
                  differences *found)
{
    for (uint32_t i = 0, j = 0;;) {
        const change *a = i < ours->count ? &ours->items[i] : NULL;
        const change *b = j < theirs->count ? &theirs->items[j] : NULL;
        int order = a && b ? by_subject(a, b) : 0;
        a = order > 0 ? NULL : a;
        b = order < 0 ? NULL : b;
        if (!a && !b)
            return;
        i += a != NULL;
        j += b != NULL;
        if (a && b && same_bytes(a->bytes, b->bytes))
            continue;
        /* A hash covers keys and acts too, so it is told only where nothing else is. */
        aspect of = (a ? a : b)->of; /* NOLINT(*NullDereference): a list with a count has items */
        if (of >= ASPECT_ACT_STATE && found->count && found->first[0].of < of)
            return;
        if (found->count < DIFFERENCES_KEPT)
            describe(&found->first[found->count], a, b, words);
        found->count++;
    }
}

bool changes_compare(memory *mem, span ours, span theirs, const sides *words, differences *found,
                     fault *problem)
{
    found->count = 0;
    if (same_bytes(ours, theirs))
        return true;
    change_list lists[2] = {{0}};
    bool read = read_changes(mem, ours, &lists[0], problem) &&
                read_changes(mem, theirs, &lists[1], problem);
    if (read)
        merge(&lists[0], &lists[1], words, found);
    array_free(mem, &lists[0]);
    array_free(mem, &lists[1]);
    return read;
}

static bool look(observer *o, bool deep, span *changes, fault *problem)
{
    if (!observer_look(o, deep, changes))
        *problem = o->out.fault;
    return !o->out.failed;
}

bool changes_check(observer *o, const entry *mark, differences *found, fault *problem)
{
    world *w = o->out.world;
    bool last = mark->kind == ENTRY_END;
    span ours = {0}, theirs = mark->head[!last].s;
    sides words = {{"the replay", "the recording"}, "unchanged", w};
    found->count = 0;
    o->state_only = last;
    return !theirs.bytes || (look(o, last || mark->head[0].u, &ours, problem) &&
                             changes_compare(w->mem, ours, theirs, &words, found, problem));
}

bool worlds_compare(world *w, world *other, differences *found)
{
    observer first = {{w}, .state_only = true}, second = {{other}, .state_only = true};
    span ours = {0}, theirs = {0};
    sides words = {{"this world", "the other"}, "unset", w};
    bool compared = look(&first, true, &ours, &w->fault) &&
                    look(&second, true, &theirs, &w->fault) &&
                    changes_compare(w->mem, ours, theirs, &words, found, &w->fault);
    observer_free(&first);
    observer_free(&second);
    return compared;
}
