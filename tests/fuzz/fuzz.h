/* What the fuzz targets share. A target takes any bytes, and aborts if the engine breaks a promise.
 * libfuzzer.c and replay.c are the two programs that run them, from the top of the sources. */
#ifndef WITS_TESTS_FUZZ_H
#define WITS_TESTS_FUZZ_H

#include "base/text.h"
#include "formats/scan.h"

#include <stdlib.h>
#include <string.h>

#define COUNT(items) (sizeof(items) / sizeof((items)[0]))

/* Changes the bytes, and returns their new size, which is at most `room`. */
typedef size_t mutate_fn(uint8_t *bytes, size_t size, size_t room);

typedef struct {
    const char *name;

    /* The bytes are its own to change, and nothing readable follows them. */
    void (*run)(char *bytes, size_t size);

    /* Frees what it keeps from one input to the next, and checks for leaks. May be NULL. */
    void (*rest)(void);

    /* Writes sound inputs, of today's formats, by write_seed. May be NULL. */
    void (*seed)(const char *folder);

    /* Has `plain` change one part of an input, and keeps the frame around it sound. May be NULL. */
    size_t (*mutate)(uint8_t *bytes, size_t size, size_t room, unsigned dice, mutate_fn *plain);
} target;

extern const target expressions_target, saves_target, recordings_target, qtables_target,
    pddl_target, maps_target, calls_target;

/* Ends the program if there is none. */
const target *find_target(const char *name);
void run_target(const target *chosen, const void *bytes, size_t size);

/* ---- Findings ---- */

void report_finding(const char *file, int line, const char *promise, const char *detail);

#define REQUIRE_THAT(promise, detail)                                                              \
    ((promise) ? (void)0 : (report_finding(__FILE__, __LINE__, #promise, detail), abort()))
#define REQUIRE(promise) REQUIRE_THAT(promise, "")
#define REQUIRE_OK(w, call) REQUIRE_THAT((call) == WITS_OK, wits_last_error(w))

/* Each reads all of it, for the sanitizers to watch. A string may be NULL. */
void look_at(const char *string);
void look_at_value(const wits_value *given);
void look_at_path(const wits_path *given);
void look_at_loss(const wits_loss *given);

/* ---- Bytes ---- */

/* The caller frees it. */
char *copy_bytes(const void *bytes, size_t size);

/* The parts before and after the first form feed, as two files. With none, both are the whole. */
void split_files(const char *bytes, size_t size, source_file files[2]);
void free_files(source_file files[2]);

/* A refusal of one of those must begin with its name and a line. */
void require_placed(const fault *why);

/* The formats' words: 8 bytes, the lowest first. */
uint64_t word_at(const char *bytes);
void put_word(char *bytes, uint64_t word);

void write_seed(const char *folder, unsigned number, const void *bytes, size_t size);

/* ---- A host ---- */

/* To hold more than the ceiling is a finding. Worlds have the limit as their `memory_limit`. */
enum { MEMORY_LIMIT = 8 << 20, MEMORY_CEILING = 64 << 20 };

typedef struct {
    size_t bytes;
    size_t requests;          /* for more memory */
    size_t fail_at, fail_for; /* that many requests fail, from this one on */
    size_t failures;
} tally;

/* Its `user` is a tally. */
wits_allocate_fn tally_allocate;

/* With small budgets, counted memory, and files from tests/fuzz/scripts. */
wits_world_def limited_def(tally *from);

/* `script` is a file's name. */
wits_world *open_world(wits_world_def def, const char *script);

/* Sets it to NULL, which it may be already. */
void destroy_world(wits_world **w, const tally *from);

uint64_t hash_of(wits_world *w);

/* Ticks, and allows a script to fail. */
void tick(wits_world *w, double dt);

#endif
