#include "inspect/backlog.h"

#include "inspect/live.h"

#include <string.h>

/* Halves at a time, so that each byte is moved once at most. A huge record, such as a large map,
 * must last long enough to be read. */
static void trim(backlog *log)
{
    size_t keep = LIVE_BACKLOG + log->longest;
    if (log->kept.length < 2 * keep)
        return;
    size_t excess = log->kept.length - keep;
    memmove(log->kept.bytes, log->kept.bytes + excess, keep + 1);
    log->kept.length = keep;
    log->dropped += excess;
}

bool backlog_add(backlog *log, char kind, const text *record)
{
    size_t length = record->length;
    if (record->cut || length > INT32_MAX)
        return false;
    log->longest = length > log->longest ? length : log->longest;
    trim(log);
    const char head[] = {kind, (char)length, (char)(length >> 8), (char)(length >> 16),
                         (char)(length >> 24)};
    text_add_bytes(&log->kept, head, sizeof head);
    text_add_bytes(&log->kept, text_string(record), length);
    return !log->kept.cut;
}

bool backlog_has(const backlog *log, uint64_t offset)
{
    return offset >= log->dropped && offset - log->dropped <= log->kept.length;
}

size_t backlog_read(const backlog *log, uint64_t offset, char *into, size_t most)
{
    size_t from = (size_t)(offset - log->dropped), left = log->kept.length - from;
    size_t size = left < most ? left : most;
    memcpy(into, text_string(&log->kept) + from, size);
    return size;
}

void backlog_free(backlog *log)
{
    memory *mem = log->kept.mem;
    text_free(&log->kept);
    *log = (backlog){{mem}};
}
