/* A recording, which is given its right checksums; or, without the magic word, only the entries of
 * one. It is replayed under this harness's limits, with the scripts of tests/fuzz/scripts. */
#include "calls.h"

#include "api/player.h"
#include "base/hash.h"

enum { WORD = 8, FILE_HEAD = 16, CHUNK_HEAD = 16, FRAME = FILE_HEAD + CHUNK_HEAD + WORD };
enum { AT_MEMORY_LIMIT = 2, AT_INSTRUCTION_BUDGET = 3, TICK_LIMIT = 100, SEED_COUNT = 24 };

static const char magic[] = "WITSTAPE\1\0\0\0\0\0\0";

static void mend(char *bytes, size_t size)
{
    uint64_t chain = 1;
    for (size_t at = FILE_HEAD; at + CHUNK_HEAD + WORD <= size;) {
        uint64_t length = word_at(bytes + at);
        put_word(bytes + at + WORD, hash_word(chain, length));
        if (length > size - at - CHUNK_HEAD - WORD)
            return;
        chain = hash_bytes(chain, bytes + at + CHUNK_HEAD, (size_t)length);
        at += CHUNK_HEAD + (size_t)length + WORD;
        put_word(bytes + at - WORD, chain);
    }
}

/* A host may ask for any size of map, and a replay must oblige. */
static bool asks_for_much(tape from)
{
    while (from.next.kind != ENTRY_KIND_COUNT) {
        entry each = tape_take(&from);
        if (each.kind != ENTRY_MAKE_GRID && each.kind != ENTRY_MAKE_VOXELS)
            continue;
        for (int side = 0; side < 3; side++)
            if ((uint32_t)each.head[side].u > 64 && (uint32_t)each.head[side].u <= 1 << 16)
                return true;
    }
    return false;
}

bool replays_alike(const char *bytes, size_t size, fault *why)
{
    tape from;
    player p;
    if (!tape_open(&from, (span){bytes, size}, why) || from.opening.kind != ENTRY_GAME ||
        asks_for_much(from))
        return false;
    wits_world_def limits = limited_def(NULL);
    from.opening.head[AT_MEMORY_LIMIT].u = limits.memory_limit;
    from.opening.head[AT_INSTRUCTION_BUDGET].u = limits.instruction_budget;
    bool alike = player_open(&p, &from, "tests/fuzz/scripts");
    do {
        if (alike && p.found.count)
            alike = fault_set(why, WITS_ERROR_STATE, "%s", p.found.first[0].message);
    } while (!p.over && p.ticks < TICK_LIMIT && (player_step(&p), true));
    if (p.problem.status != WITS_OK)
        alike = fault_set(why, p.problem.status, "%s", p.problem.message);
    if (p.world)
        explain_world(p.world);
    player_free(&p);
    return alike;
}

static void run(char *bytes, size_t size)
{
    fault why;
    char *framed = NULL;
    if (size < WORD || memcmp(bytes, magic, WORD) != 0) {
        framed = malloc(size + FRAME);
        REQUIRE(framed);
        memcpy(framed, magic, FILE_HEAD);
        put_word(framed + FILE_HEAD, size);
        memcpy(framed + FILE_HEAD + CHUNK_HEAD, bytes, size);
        bytes = framed;
        size += FRAME;
    }
    mend(bytes, size);
    replays_alike(bytes, size, &why);
    free(framed);
}

/* ---- Seeds ---- */

/* In one chunk, and without the scripts' text. */
static void copy_entries(const text *recorded, text *out)
{
    tape from;
    tape_writer to;
    fault why;
    wits_world *w = NULL;
    wits_world_def def = wits_default_world_def();
    REQUIRE(wits_world_create(&def, &w) == WITS_OK);
    REQUIRE_THAT(tape_open(&from, (span){recorded->bytes, recorded->length}, &why), why.message);
    tape_begin(&to, w, write_to_text, out);
    for (entry each = from.opening; each.kind != ENTRY_KIND_COUNT; each = tape_take(&from)) {
        tape_field row[FIELD_LIMIT];
        if (each.kind != ENTRY_FILE)
            tape_put(&to, each.kind, each.head, each.row_count);
        for (uint32_t i = 0; i < each.row_count; i++) {
            tape_row(&from, &each, row);
            tape_put_row(&to, row);
        }
    }
    tape_flush(&to);
    archive_free(&to.out);
    wits_world_destroy(w);
}

static void seed(const char *folder)
{
    memory mem = memory_make(NULL, NULL);
    for (unsigned i = 0; i < SEED_COUNT; i++) {
        text recorded = {&mem}, entries = {&mem};
        record_random_calls(i, &recorded);
        copy_entries(&recorded, &entries);
        if (i == 0)
            write_seed(folder, i, entries.bytes, entries.length);
        else
            write_seed(folder, i, entries.bytes + FRAME - WORD, entries.length - FRAME);
        text_free(&recorded);
        text_free(&entries);
    }
}

const target recordings_target = {"recordings", run, NULL, seed};
