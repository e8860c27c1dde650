/* An archive is a save that is being written or read. One function describes a piece of state for
 * both: `archive_count(a, &x)` writes x, or reads into it. See docs/formats.md for the bytes.
 *
 * Failure is sticky. After it, nothing is written and every read gives zero, so a description needs
 * no test after each call. What is read may be anything: check it before it is used as an index.
 *
 * A load is atomic because it builds beside what is there. The world's agents, keys, post, plans
 * and services are set aside, and the save is read into the emptied world. If it is refused, what
 * has been built is freed as a world is, by `agent_gone` and `free`, and the old contents come
 * back. So what a `keep` builds must be fit to free wherever it stops, and whatever lies outside
 * those contents, such as a shared map or the host, is changed only through archive_defer.
 *
 * The order of a load is: agents, with the handles and seats that they had; tables; keys; timers
 * and events; plans and services, in the order of their slots; acts. */
#ifndef WITS_CORE_ARCHIVE_H
#define WITS_CORE_ARCHIVE_H

#include "core/value.h"

typedef void archive_finish_fn(world *w, void *data, bool accepted);

typedef struct {
    archive_finish_fn *finish;
    void *data;
} deferral;

/* What a load could not bring back: an act that starts again, or a key and its saved value. */
typedef struct {
    wits_agent agent; /* 0: the world, or a squad */
    bool is_key;
    symbol *path, *cause; /* held, as `saved` is */
    value saved;
} loss;

/* Where an act and those under it have gone in an edited script. */
typedef struct act_moves {
    uint32_t position; /* among its parent's children; UINT32_MAX if it has gone */
    uint32_t child_count;
    struct act_moves *children; /* in the order in which they were saved */
} act_moves;

struct archive {
    world *world;
    bool loading, failed;
    bool hashing;     /* see archive_hash */
    fault fault;      /* why it failed */
    uint32_t version; /* of the service at hand, as it was saved */

    /* One agent goes to another world, with only its own part of a service. Others' handles read as
     * 0, and times are moved by `time_shift`. */
    bool alone;
    wits_agent was, is;
    double time_shift;

    /* A load of what has just been saved, of which neither scripts nor the host are to hear. */
    bool seamless;

    /* Such a load for persist/reload.h: the save may hold addresses in the old contents. */
    bool reloading;
    bool threads_go_on; /* those of the block at hand */

    /* While a whole world loads: its old contents, for what a save cannot hold, such as functions.
     * Only read them. Seats and handles mean nothing there. */
    const world *before;

    /* For a kind's `keep`, while loading: */
    bool edited;            /* the act, or one under it, is not as it was saved */
    const act_moves *moves; /* see archive_moved_child */

    /* In a kind's `renest`: nests the act that was saved there, if the load was given it, or it has
     * already been compiled for that place. */
    bool (*seek_nested)(archive *a, frame *f, const node *n, unsigned lane);

    /* The rest is the archive's own, and that of src/persist. */
    uint8_t *bytes, *at, *end;
    uint64_t hash;
    ARRAY(symbol *) symbols; /* held */
    map symbol_numbers;
    ARRAY(script_ref) tables; /* held; while loading */
    ARRAY(deferral) deferrals;
    ARRAY(loss) losses;
    ARRAY(map_entry) sorted;
    bool unplaced; /* the fault is about a table, and archive_place has yet to say whose */
    bool (*is_route)(const symbol *packed);
    bool (*number_table)(archive *a, script_ref table, uint32_t *number);
    struct save *save;
};

/* ---- Failing. These return false, and keep the first reason. ---- */

bool archive_fail(archive *a, wits_status status, const char *format, ...) PRINTF_LIKE(3);
bool archive_no_memory(archive *a);

/* Takes the reason from the world's fault. */
bool archive_take_fault(archive *a);

/* Refuses the save as damaged unless `sound`. `what` is a noun, such as "a timer". Returns whether
 * all is still well; but in saving just `sound`, so that no caller resets a live value. */
bool archive_check(archive *a, bool sound, const char *what);

/* If a table has just been refused, says what held it, as in `agent 3: bag`. */
void archive_place(archive *a, const char *format, ...) PRINTF_LIKE(2);

/* Adds to the load's report. `saved` is NULL for an act. */
void archive_lose(archive *a, wits_agent agent, const char *path, const char *cause,
                  const value *saved);

/* ---- Plain data ---- */

void archive_flag(archive *a, bool *flag);
void archive_count(archive *a, uint32_t *count);
void archive_total(archive *a, uint64_t *total); /* short if it is small */
void archive_word(archive *a, uint64_t *word);   /* always 8 bytes */
void archive_integer(archive *a, int64_t *integer);
void archive_number(archive *a, double *number); /* may be a NaN, or infinite */
void archive_time(archive *a, double *time);     /* a moment of game time */
void archive_vec(archive *a, wits_vec *vec);
void archive_bytes(archive *a, void *bytes, size_t size);

/* Returns `given` when saving, and when loading what was saved, which must be below `limit`. For
 * enums, small integers and indices: `x->mode = archive_below(a, x->mode, MODE_COUNT)`. */
uint32_t archive_below(archive *a, uint32_t given, uint32_t limit);

/* Likewise for the length of a list whose items each take at least `least` bytes, 1 or more. One
 * that the rest of the save cannot hold is refused, which bounds memory and time. */
uint32_t archive_length(archive *a, uint32_t given, size_t least);

/* The length of an ARRAY. Loading, the empty array gets that many zeroed items, in the world's
 * memory. The caller then describes each. */
#define archive_array(a, array, least)                                                             \
    archive_items(a, &(array)->items, &(array)->count, &(array)->capacity, ARRAY_ITEM_SIZE(array), \
                  least)
void archive_items(archive *a, void *items, uint32_t *count, uint32_t *capacity, size_t item_size,
                   size_t least);

/* The bits of `*bits` that are in `set`. The others are left alone. */
void archive_lanes(archive *a, lanes *bits, lanes set);

/* ---- What is held. Loading drops what was there, and the place holds what is read. ---- */

void archive_symbol(archive *a, symbol **held);   /* may be NULL */
void archive_name(archive *a, symbol **held);     /* is NULL only after a failure */
void archive_table(archive *a, script_ref *held); /* may be 0; refused unless it is plain data */
void archive_value(archive *a, value *held);
void archive_typed(archive *a, wits_type type, value *held); /* one whose type is known */

/* ---- Agents. A load gives each the handle that it had, so agent_number holds too. ---- */

/* May be 0, or stale. */
void archive_agent(archive *a, wits_agent *agent);

/* One that must be alive. No seat after a failure. */
seat archive_living(archive *a, wits_agent *agent);

/* Describes what some agents have: saving, those of whom `has` holds. A damaged save may name one
 * twice. */
void archive_agents(archive *a, bool (*has)(seat at),
                    void (*keep)(archive *a, void *state, seat at), void *state);

/* ---- Structure ---- */

/* A part has its length in front, so that a reader can pass over it, or over the rest of it.
 * Pass what the first returns to the second. */
size_t archive_begin_part(archive *a);
void archive_end_part(archive *a, size_t part);

static inline size_t archive_left(const archive *a)
{
    return (size_t)(a->end - a->at);
}

bool archive_grow(archive *a, size_t more);

/* Whether so many bytes can be written, or read, at `a->at`. If not, the archive has failed. */
static ALWAYS_INLINE bool archive_has_room(archive *a, size_t size)
{
    return !UNLIKELY(a->failed) && (!UNLIKELY(archive_left(a) < size) || archive_grow(a, size));
}

/* The length of a map, as archive_length. Saving, `a->sorted` then has its entries in this order,
 * which has no ties, until the next call. With no `order` they go by key. */
uint32_t archive_map(archive *a, const map *of, int (*order)(const void *, const void *),
                     size_t least);

/* Calls `finish` once when the load is over, in the order of asking. If it was accepted, the old
 * agents have despawned, the new contents are in place, and the old services are yet to be freed.
 * If not, the new contents are yet to be freed. It cannot fail. Without memory it is called at
 * once, as not accepted, and this returns false. */
bool archive_defer(archive *a, archive_finish_fn *finish, void *data);

/* For a kind's `keep`: turns the position that a child had, from 0, into the one that it has now.
 * False if it has gone, or never was. Saving, it changes nothing. */
bool archive_moved_child(const archive *a, uint32_t *position);

/* The same for a child of the child that had the position `parent`. */
bool archive_moved_grandchild(const archive *a, uint32_t parent, uint32_t *position);

/* Adds to a hash what `keep` would save, unless that is only a few zeros. This is for descriptions
 * with no parts, maps or tables, and nothing that differs from path to path. It cannot fail. */
uint64_t archive_hash(world *w, void (*keep)(archive *a, void *state), void *state, uint64_t hash);

/* Frees what the archive holds, but for the bytes that it was reading. */
void archive_free(archive *a);

#endif
