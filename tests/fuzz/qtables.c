/* The file of a learned table. Each line that begins with "########" is given its checksum. A table
 * that is taken must be written and read back alike, and go on learning; a refusal changes nothing.
 */
#include "fuzz.h"

#include <stdio.h>

enum { SUM_DIGITS = 8 };

static tally from;
static wits_world *w;

static uint32_t crc_add(uint32_t crc, char byte)
{
    crc = ~crc ^ (uint8_t)byte;
    for (int bit = 0; bit < 8; bit++)
        crc = crc & 1 ? crc >> 1 ^ 0xedb88320U : crc >> 1;
    return ~crc;
}

/* A sum covers the words of its line and of those before, with one space between them. */
static uint32_t sum_words(uint32_t crc, const char *at, const char *end)
{
    bool gap = false, begun = false;
    for (; at < end; at++) {
        bool blank = *at == ' ' || *at == '\t';
        if (!blank)
            crc = crc_add(gap && begun ? crc_add(crc, ' ') : crc, *at);
        begun |= !blank;
        gap = blank;
    }
    return begun ? crc_add(crc, '\n') : crc;
}

static void mend(char *bytes, size_t size)
{
    uint32_t crc = 0;
    for (size_t line = 0, end = 0; line < size; line = ++end) {
        while (end < size && bytes[end] != '\n' && bytes[end] != '\r')
            end++;
        if (end - line < SUM_DIGITS || memcmp(bytes + line, "########", SUM_DIGITS) != 0)
            continue;
        char digits[SUM_DIGITS + 1];
        crc = sum_words(crc, bytes + line + SUM_DIGITS, bytes + end);
        (void)snprintf(digits, sizeof digits, "%08x", (unsigned)crc);
        memcpy(bytes + line, digits, SUM_DIGITS);
    }
}

/* The caller frees it. */
static char *dump(void)
{
    const char *saved = wits_save_qtable(w, "moves");
    REQUIRE_THAT(saved, wits_last_error(w));
    return copy_bytes(saved, strlen(saved) + 1);
}

static void require_dump(char *expected)
{
    char *now = dump();
    REQUIRE_THAT(strcmp(now, expected) == 0, now);
    free(now);
}

static void read_back(void)
{
    char *saved = dump();
    REQUIRE_OK(w, wits_load_qtable(w, "moves", saved, strlen(saved)));
    require_dump(saved);
    free(saved);
}

static void learn(void)
{
    wits_agent pupil = 0;
    REQUIRE_OK(w, wits_spawn(w, wits_find_brain(w, "pupil"), &pupil));
    for (int i = 0; i < 5; i++)
        tick(w, 1);
    look_at(wits_why(w, pupil));
    wits_despawn(w, pupil);
}

static void run(char *bytes, size_t size)
{
    if (!w)
        w = open_world(limited_def(&from), "qtables.lua");
    mend(bytes, size);
    char *before = dump();
    wits_status status = wits_load_qtable(w, "moves", bytes, size);
    if (status == WITS_OK) {
        read_back();
        learn();
        read_back();
        REQUIRE_OK(w, wits_load_qtable(w, "moves", before, strlen(before)));
    } else {
        REQUIRE_THAT(status == WITS_ERROR_LOAD, wits_last_error(w));
        require_dump(before);
    }
    free(before);
}

static void rest(void)
{
    destroy_world(&w, &from);
}

const target qtables_target = {"qtables", run, rest};
