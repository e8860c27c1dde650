/* The end of a live session's stream, in the form that live.h tells. Old bytes are dropped whether
 * or not they have been read, so no reader can make it grow. Start with `{{mem}}`. */
#ifndef WITS_INSPECT_BACKLOG_H
#define WITS_INSPECT_BACKLOG_H

#include "base/text.h"

typedef struct {
    text kept;
    uint64_t dropped; /* the offset of the first byte that is kept */
    size_t longest;   /* of the records */
} backlog;

/* False when out of memory, or if the record was cut short; the stream is then broken. */
bool backlog_add(backlog *log, char kind, const text *record);

bool backlog_has(const backlog *log, uint64_t offset);

/* From an offset that it has. Returns how many bytes it copied. */
size_t backlog_read(const backlog *log, uint64_t offset, char *into, size_t most);

/* It can then be used for another stream. */
void backlog_free(backlog *log);

#endif
