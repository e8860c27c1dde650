/* What the files that save and load a world share. */
#ifndef WITS_PERSIST_SAVING_H
#define WITS_PERSIST_SAVING_H

#include "acts/qtable.h"
#include "core/act.h"
#include "persist/outline.h"
#include "persist/save.h"

enum { SECTION_LIMIT = 64, SECTION_NAME_SIZE = 32 };

typedef struct {
    char name[SECTION_NAME_SIZE];
    uint32_t version;
    uint8_t *begin, *end;
    bool opened;
} section;

/* One saved program. */
typedef struct {
    outline outline;
    map matches; /* by the address of a program, which is held: program_match */
} saved_program;

/* What a population gets in a reload. With no brain it is dropped. */
typedef struct successor {
    known_mind given;
    bool threads_go_on;
    struct successor *namesake; /* that of the next population whose old brain has the same name */
} successor;

typedef struct reload_state {
    const successor *successors; /* by the order of the old populations */
    map survivors;               /* by act_lane_key: the old running acts that go on */
} reload_state;

/* One agent's run of an act, as a map's key. */
static inline uint64_t act_lane_key(const act_bits *bits, unsigned lane)
{
    return map_address(bits) / sizeof(lanes) * LANE_COUNT + lane;
}

typedef struct save {
    archive archive;
    const save_scripts *scripts;
    const saved_play *play; /* may be NULL */
    arena room;
    ARRAY(saved_program *) programs;
    ARRAY(qtable *) qtables; /* loading, NULL for one that no act uses any longer */
    uint64_t shared_stream;
    map brains; /* by the address of a population: program_match */

    /* Saving: */
    archive outlines, tables; /* sections that grow beside the others */
    map program_numbers;      /* by print */
    script_ref known_tables;
    uint32_t table_count;
    bool collected;

    /* Loading: */
    const load_request *asked;
    size_t size, acts_read;
    section sections[SECTION_LIMIT];
    uint32_t section_count;
    map namesakes;             /* by name: the offered brains; see agents.c */
    const outline *sought;     /* the nested act that is being found again */
    map endings;               /* the acts that must end once the load is accepted: see acts.c */
    map postponed;             /* by act_lane_key: the nested acts of ACT_RENESTS_LATE */
    const program *was_nested; /* reloading: what `sought` was made from */
    script_ref was_kept;
} save;

/* ---- format.c: the head, the sections and the checksum ---- */

void format_begin(archive *a);
void format_end(archive *a);

/* Checks the bytes as a whole, finds the sections and reads the symbols. */
bool format_open(archive *a, const char *bytes, size_t size);

/* Saving, begins a section. Loading, goes to it and sets the archive's `version`; false if there is
 * none, or it is too new, which is a failure. Pass `*part` to section_end. */
bool section_begin(archive *a, const char *name, uint32_t version, size_t *part);
void section_end(archive *a, size_t part);

/* A section of the first version, which a save must have. */
void section_keep(archive *a, const char *name, void (*describe)(archive *a));

/* ---- programs.c ---- */

/* Saving, describes the program. Loading, gives the one that was described; NULL on failure. */
saved_program *program_keep(archive *a, program *source);
void programs_keep(archive *a);

/* NULL on failure. */
const program_match *program_matched(archive *a, saved_program *was, program *now);
void programs_free(save *s);

/* ---- columns.c ---- */

/* The keys of a brain, or of one act. Loading, those of `now` that were not saved get their
 * defaults. `place` is the act that declares them, or NULL. */
void keys_keep(archive *a, frame *f, lanes set, const outline_keys *was, const key *const *matched,
               const scope *now, const node *place);

/* ---- acts.c ---- */

void acts_keep(archive *a, frame *f, lanes set, const program_match *m);
bool acts_seek_nested(archive *a, frame *f, const node *n, unsigned lane);

/* Once the load is accepted, and the old agents have gone: reads what was postponed. If that fails,
 * the act starts again. */
void acts_renest_late(archive *a, block *home, lanes set);

/* Once the load is accepted: ends what cannot go on, and tells the host of the rest. */
void acts_go_on(archive *a, block *home, lanes set);

/* ---- agents.c ---- */

/* Who there is, and where they sit. */
void roster_keep(archive *a);
void agents_keep_keys(archive *a);
void agents_keep_acts(archive *a);

/* The next block that has some of the save's agents, and those. Start from NULL. */
block *next_saved(const archive *a, const block *after, lanes *set);

/* ---- qtables.c ---- */

/* Saving: the table's number, from 1. NULL is 0. */
uint32_t qtable_number(archive *a, qtable *table);
void qtables_keep(archive *a);

#endif
