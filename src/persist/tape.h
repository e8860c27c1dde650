/* A tape is the bytes of a recording: entries, in checksummed chunks. See docs/formats.md.
 *
 * An entry is a kind, the fields of its head, and for some kinds a number of rows. A signature has
 * a letter for each field: u a count, a an agent, n a number, p a vec, s a text or none, v a value.
 */
#ifndef WITS_PERSIST_TAPE_H
#define WITS_PERSIST_TAPE_H

#include "base/bytes.h"
#include "core/archive.h"

/* A kind's place in this list is stored, so new ones go last. Each has its role, the public
 * functions that it stands for, and the signatures of its head and of its rows. */
#define EACH_ENTRY_KIND(X)                                                                         \
    X(GAME, ROLE_MARK, "", "suuuuuuuuu", "")                                                       \
    X(SCENE, ROLE_MARK, "", "sssvv", "s")                                                          \
    X(TICKED, ROLE_MARK, "", "us", "")                                                             \
    X(END, ROLE_MARK, "", "s", "")                                                                 \
    X(ANSWER, ROLE_MARK, "", "ss", "")                                                             \
    X(FILE, ROLE_ASIDE, "", "ss", "")                                                              \
    X(LOG, ROLE_ASIDE, "", "", "")                                                                 \
    X(LOGGED, ROLE_ASIDE, "", "", "")                                                              \
    X(CALLBACK, ROLE_MARK, "", "usu", "a")                                                         \
    X(ACTED, ROLE_MARK, "", "", "u")                                                               \
    X(RETURNED, ROLE_MARK, "", "uv", "")                                                           \
    X(ROUTED, ROLE_MARK, "", "nusu", "pu")                                                         \
    X(DONE, ROLE_MARK, "", "u", "")                                                                \
    X(TICK, ROLE_RUNS, "wits_tick", "n", "")                                                       \
    X(SCRIPT, ROLE_RUNS,                                                                           \
      "wits_load_file, wits_load_string, wits_reload_file or wits_reload_string", "ssu", "")       \
    X(SAVE, ROLE_RUNS, "wits_save or wits_save_agent", "a", "")                                    \
    X(LOAD, ROLE_RUNS, "wits_load or wits_load_agent", "suuu", "")                                 \
    X(SPAWN, ROLE_RUNS, "wits_spawn", "u", "")                                                     \
    X(DESPAWN, ROLE_RUNS, "wits_despawn", "a", "")                                                 \
    X(SWAP_BRAIN, ROLE_RUNS, "wits_swap_brain", "au", "")                                          \
    X(SWAP_SLOT, ROLE_RUNS, "wits_swap_slot", "asu", "")                                           \
    X(FIND_BRAIN, ROLE_CALL, "wits_find_brain", "s", "")                                           \
    X(FIND_KEY, ROLE_CALL, "wits_find_key", "us", "")                                              \
    X(ADD_WORLD_KEY, ROLE_CALL, "wits_add_world_key", "suv", "")                                   \
    X(SET, ROLE_CALL, "wits_set or wits_set_number", "auv", "")                                    \
    X(SET_NUMBERS, ROLE_CALL, "wits_set_numbers", "u", "an")                                       \
    X(SET_VECS, ROLE_CALL, "wits_set_vecs", "u", "ap")                                             \
    X(SET_HOST_ID, ROLE_CALL, "wits_set_host_id", "au", "")                                        \
    X(SET_RATE, ROLE_CALL, "wits_set_rate", "an", "")                                              \
    X(SEND, ROLE_CALL, "wits_send", "asv", "")                                                     \
    X(PROVIDE_ACT, ROLE_CALL, "wits_provide_act", "suuuu", "")                                     \
    X(PROVIDE_COMMAND, ROLE_CALL, "wits_provide_command", "s", "")                                 \
    X(PROVIDE_FUNCTION, ROLE_CALL, "wits_provide_function", "s", "")                               \
    X(PROVIDE_ROUTES, ROLE_CALL, "wits_provide_paths", "u", "")                                    \
    X(NEXT_COMMAND, ROLE_CALL, "wits_next_command", "", "")                                        \
    X(NEXT_EVENT, ROLE_CALL, "wits_next_event", "", "")                                            \
    X(COMPLETE, ROLE_CALL, "wits_complete", "uuv", "")                                             \
    X(COMPLETE_ROUTE, ROLE_CALL, "wits_complete_path", "nusu", "pu")                               \
    X(FIND_ROUTE, ROLE_CALL, "wits_find_path", "pnuuuu", "p")                                      \
    X(MAKE_SQUAD, ROLE_CALL, "wits_make_squad", "ss", "p")                                         \
    X(DISBAND, ROLE_CALL, "wits_disband_squad", "u", "")                                           \
    X(JOIN, ROLE_CALL, "wits_join_squad", "au", "")                                                \
    X(LEAVE, ROLE_CALL, "wits_leave_squad", "a", "")                                               \
    X(ADD_SQUAD_KEY, ROLE_CALL, "wits_add_squad_key", "usvu", "")                                  \
    X(SQUAD_SET, ROLE_CALL, "wits_squad_set", "usv", "")                                           \
    X(SQUAD_SEND, ROLE_CALL, "wits_squad_send", "usv", "")                                         \
    X(JOB, ROLE_CALL, "wits_post_job or wits_change_job", "ussuuaa", "sv")                         \
    X(CANCEL_JOB, ROLE_CALL, "wits_cancel_job", "u", "")                                           \
    X(SIGNAL_JOBS, ROLE_CALL, "wits_signal_jobs", "ss", "")                                        \
    X(RESTORE_QTABLE, ROLE_CALL, "wits_load_qtable", "ss", "")                                     \
    X(MAKE_NOISE, ROLE_CALL, "wits_make_noise", "apsnnn", "")                                      \
    X(LEAVE_SCENT, ROLE_CALL, "wits_leave_scent", "apsnnn", "")                                    \
    X(MAKE_GRID, ROLE_CALL, "wits_make_grid", "uuu", "")                                           \
    X(READ_GRID, ROLE_CALL, "wits_read_grid", "ss", "")                                            \
    X(MAKE_VOXELS, ROLE_CALL, "wits_make_voxels", "uuu", "")                                       \
    X(MAKE_WAYPOINTS, ROLE_CALL, "wits_make_waypoints", "", "")                                    \
    X(REMOVE_MAP, ROLE_CALL, "wits_remove_map", "", "")                                            \
    X(SET_CELLS, ROLE_CALL, "wits_set_cells", "pp", "nu")                                          \
    X(SET_VOXELS, ROLE_CALL, "wits_set_voxels", "pp", "uu")                                        \
    X(ADD_WAYPOINT, ROLE_CALL, "wits_add_waypoint", "p", "")                                       \
    X(REMOVE_WAYPOINT, ROLE_CALL, "wits_remove_waypoint", "u", "")                                 \
    X(LINK_WAYPOINTS, ROLE_CALL, "wits_link_waypoints", "uunu", "")

#define ENTRY_ENUMERATOR(name, role, functions, head, row) ENTRY_##name,
typedef enum { EACH_ENTRY_KIND(ENTRY_ENUMERATOR) ENTRY_KIND_COUNT } entry_kind;

typedef enum {
    ROLE_MARK,  /* is read only where it is expected */
    ROLE_ASIDE, /* may come anywhere */
    ROLE_CALL,  /* a call of the host's that has succeeded */
    ROLE_RUNS   /* one that may run scripts: its callbacks follow, and then its DONE */
} entry_role;

typedef struct {
    entry_role role;
    const char *functions, *head, *row;
} entry_form;

extern const entry_form entry_forms[ENTRY_KIND_COUNT];

/* Read from a tape, the bytes are in it, with a zero after them. NULL is no text. */
typedef struct {
    const char *bytes;
    size_t size;
} span;

static inline span span_of(const char *string)
{
    return (span){string, string ? strlen(string) : 0};
}

typedef union {
    uint64_t u;
    wits_agent a;
    double n;
    wits_vec p;
    span s;
    wits_value v; /* a table or a route is its hash, as an integer */
} tape_field;

enum { FIELD_LIMIT = 10 };

/* Each writes, or reads. */
void tape_text(archive *a, span *bytes);
void tape_value(archive *a, wits_value *of);

/* ---- Writing. Failure is the archive's, and sticky. ---- */

typedef struct {
    archive out; /* the chunk that is being filled */
    wits_write_fn *write;
    void *user;
    uint64_t chain; /* the last chunk's checksum */
    entry_kind last;
} tape_writer;

/* It uses the world's memory, which archive_free gives back. */
void tape_begin(tape_writer *to, world *w, wits_write_fn *write, void *user);

/* That many rows must follow. */
void tape_put(tape_writer *to, entry_kind kind, const tape_field *head, size_t rows);
void tape_put_row(tape_writer *to, const tape_field *row);

/* Hands the chunk to the host. */
void tape_flush(tape_writer *to);

/* ---- Reading ---- */

typedef struct {
    entry_kind kind; /* ENTRY_KIND_COUNT after the last */
    tape_field head[FIELD_LIMIT];
    uint32_t row_count;
    uint8_t *rows; /* those that are yet to be read */
} entry;

typedef struct {
    archive in;    /* the rest of the chunk at hand */
    uint8_t *end;  /* of the last whole chunk */
    entry opening; /* GAME or SCENE */
    entry next;
    uint64_t ticks;
    bool complete; /* it has its END */
} tape;

/* Checks every chunk and entry, so nothing can fail later. It needs no memory, and the bytes must
 * outlive it. One that is cut short opens, as far as its chunks are whole. */
bool tape_open(tape *from, span bytes, fault *problem);

entry tape_take(tape *from);

/* Reads the entry's next row. */
void tape_row(tape *from, entry *of, tape_field *row);

/* ---- What tape_text and tape_value write, with no call for the usual cases ---- */

static ALWAYS_INLINE void tape_write_text(archive *a, span bytes)
{
    if (!archive_has_room(a, LONGEST_VARINT + bytes.size + 1))
        return;
    uint8_t *at = put_varint(a->at, bytes.bytes ? bytes.size + 1 : 0);
    if (bytes.bytes) {
        memcpy(at, bytes.bytes, bytes.size);
        at += bytes.size;
        *at++ = 0;
    }
    a->at = at;
}

static ALWAYS_INLINE void tape_write_value(archive *a, wits_value *of)
{
    if (of->type != WITS_NUMBER && of->type != WITS_VEC) {
        tape_value(a, of);
    } else if (archive_has_room(a, 1 + sizeof(wits_vec))) {
        uint8_t *at = put_varint(a->at, of->type);
        if (of->type == WITS_VEC)
            at = put_eight(put_eight(at, number_bits(of->as.vec.x)), number_bits(of->as.vec.y));
        a->at = put_eight(at, number_bits(of->type == WITS_VEC ? of->as.vec.z : of->as.number));
    }
}

#endif
