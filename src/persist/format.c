/* The frame of a save: a head, named sections, and a checksum. */
#include "base/hash.h"
#include "persist/saving.h"

#include <inttypes.h>

enum { FORMAT = 1, WORD = 8, AT_SIZE = 2 * WORD, HEAD_SIZE = 3 * WORD };

static const char world_magic[] = "wits\0wld", agent_magic[] = "wits\0agt";

static void keep_symbols(archive *a)
{
    archive_array(a, &a->symbols, 1);
    for (uint32_t i = 0; i < a->symbols.count; i++) {
        symbol **each = &a->symbols.items[i];
        uint32_t length = archive_length(a, *each ? (uint32_t)(*each)->length : 0, 1);
        if (!a->loading)
            archive_bytes(a, (*each)->bytes, length);
        else if ((*each = symbol_make(&a->world->shared->symbols, (const char *)a->at, length)))
            a->at += length;
        else
            archive_no_memory(a);
    }
}

/* ---- Sections ---- */

static size_t keep_section_head(archive *a, section *of)
{
    archive_bytes(a, of->name, archive_below(a, (uint32_t)strlen(of->name), sizeof of->name));
    archive_count(a, &of->version);
    return archive_begin_part(a);
}

static bool refuse_newer(archive *a, const char *what, uint64_t saved, uint32_t known)
{
    return archive_fail(a, WITS_ERROR_LOAD,
                        "the save is from a newer version of Wits: its %s is version %" PRIu64
                        ", and Wits " WITS_VERSION " reads up to %" PRIu32,
                        what, saved, known);
}

bool section_begin(archive *a, const char *name, uint32_t version, size_t *part)
{
    a->version = version;
    if (!a->loading) {
        section head = {.version = version};
        memcpy(head.name, name, strlen(name));
        *part = keep_section_head(a, &head);
        return !a->failed;
    }
    for (uint32_t i = 0; i < a->save->section_count && !a->failed; i++) {
        section *each = &a->save->sections[i];
        if (strcmp(each->name, name) != 0)
            continue;
        each->opened = true;
        a->version = each->version;
        a->at = each->begin;
        a->end = each->end;
        return each->version <= version || refuse_newer(a, name, each->version, version);
    }
    return false;
}

void section_end(archive *a, size_t part)
{
    if (!a->loading)
        archive_end_part(a, part);
}

void section_keep(archive *a, const char *name, void (*describe)(archive *a))
{
    size_t part = 0;
    if (!archive_check(a, section_begin(a, name, 1, &part), "its list of sections") || a->failed)
        return;
    describe(a);
    section_end(a, part);
}

/* ---- The whole ---- */

void format_begin(archive *a)
{
    archive_bytes(a, (char *)(a->alone ? agent_magic : world_magic), WORD);
    archive_word(a, &(uint64_t){FORMAT});
    archive_word(a, &(uint64_t){0});
}

void format_end(archive *a)
{
    section_keep(a, "symbols", keep_symbols);
    if (a->failed)
        return;
    size_t size = (size_t)(a->at - a->bytes);
    a->at = a->bytes + AT_SIZE;
    archive_word(a, &(uint64_t){size + WORD});
    a->at = a->bytes + size;
    archive_word(a, &(uint64_t){hash_bytes(0, (const char *)a->bytes, size)});
}

static bool check_magic(archive *a, const char *bytes, size_t size)
{
    size_t compared = size < WORD ? size : WORD;
    if (!size || memcmp(bytes, a->alone ? agent_magic : world_magic, compared) == 0)
        return true;
    if (memcmp(bytes, a->alone ? world_magic : agent_magic, compared) == 0)
        return archive_fail(a, WITS_ERROR_LOAD, "the save is of %s, not of %s",
                            a->alone ? "a whole world" : "one agent",
                            a->alone ? "one agent" : "a whole world");
    return archive_fail(a, WITS_ERROR_LOAD, "this is not a Wits save");
}

static bool check_whole(archive *a, size_t size)
{
    uint64_t format = 0, whole = 0, sum = 0;
    if (size < HEAD_SIZE + WORD)
        return archive_fail(a, WITS_ERROR_LOAD, "the save is cut short: it has only %zu bytes",
                            size);
    a->at += WORD;
    archive_word(a, &format);
    archive_word(a, &whole);
    if (format > FORMAT)
        return refuse_newer(a, "format", format, FORMAT);
    if (whole != size)
        return archive_fail(a, WITS_ERROR_LOAD, "the save is %s: it has %zu bytes, not %" PRIu64,
                            whole > size ? "cut short" : "damaged", size, whole);
    a->at = a->end - WORD;
    archive_word(a, &sum);
    a->at = a->bytes + HEAD_SIZE;
    a->end -= WORD;
    return (format && sum == hash_bytes(0, (const char *)a->bytes, size - WORD)) ||
           archive_fail(a, WITS_ERROR_LOAD, "the save is damaged: its checksum is wrong");
}

bool format_open(archive *a, const char *bytes, size_t size)
{
    save *s = a->save;
    s->size = size;
    a->bytes = a->at = (uint8_t *)(size ? bytes : "");
    a->end = a->bytes + size;
    if (!check_magic(a, bytes, size) || !check_whole(a, size))
        return false;
    while (archive_left(a) &&
           archive_check(a, s->section_count < SECTION_LIMIT, "its list of sections")) {
        section *each = &s->sections[s->section_count++];
        size_t part = keep_section_head(a, each);
        each->begin = a->at;
        each->end = a->end;
        archive_end_part(a, part);
    }
    section_keep(a, "symbols", keep_symbols);
    return !a->failed;
}
