/* A profile as a file in Chrome's trace format, which Perfetto opens. The inspector's page reads
 * the same text, and offers it as it is. What the format has no place for is under the key "wits":
 * see docs/formats.md. */
#ifndef WITS_INSPECT_PROFILE_TRACE_H
#define WITS_INSPECT_PROFILE_TRACE_H

#include "core/profile.h"

/* Adds it to `out`, between ticks. At most `slice_limit` spans are written, those of the slowest
 * ticks. False when out of memory. */
bool profile_write_trace(const profile *p, const char *title, uint32_t slice_limit, text *out);

/* A `slice_limit` for a page, which must load quickly. */
enum { PROFILE_PAGE_SLICES = 2 * PROFILE_TICK_SLICES };

/* "engine", "scene", "service", "brain", "act" or "function". */
const char *part_kind_word(part_kind kind);

#endif
