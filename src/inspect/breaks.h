/* The acts at whose start a live game is to pause. Start with `{mem}`. */
#ifndef WITS_INSPECT_BREAKS_H
#define WITS_INSPECT_BREAKS_H

#include "base/json.h"
#include "core/report.h"
#include "inspect/live.h"

/* Words, not pointers, so a break outlives a load or a reload. */
typedef struct {
    text act;       /* a name, a kind, or a whole path */
    uint64_t agent; /* an id, or 0 for any */
} break_point;

typedef struct {
    memory *mem;
    break_point items[LIVE_BREAKS];
    uint32_t count;
} break_list;

/* False if there is no room, or no act is named. To add one twice, or remove none, does nothing. */
bool breaks_add(break_list *list, const char *act, uint64_t agent);
void breaks_remove(break_list *list, const char *act, uint64_t agent);

/* Whether the entry is a start that one of them waits for. If so, `path` is that of its act. */
bool breaks_match(const break_list *list, const trace_entry *entry, text *path);

/* Writes [{act, agent}]. */
void breaks_write(const break_list *list, pen *p);
void breaks_free(break_list *list);

#endif
