/* Flapping. A run is *cut short* if it is cancelled or suspended, or ends because an act under it
 * is, within a second or two ticks of when it started or resumed. A *flap* is four or more such
 * runs in a row, with at most a tick between them, by turns of two acts with one parent. */
#ifndef WITS_INSPECT_FLAPS_H
#define WITS_INSPECT_FLAPS_H

#include "inspect/cast.h"

/* Of one agent. */
typedef struct {
    map acts;          /* by number */
    uint32_t last_cut; /* the act that was last cancelled or suspended, or one above it */
    uint64_t cut_in;
} flap_watch;

/* Adds a line to the index whenever a flap has begun or grown. */
void flaps_hear(flap_watch *watch, cast *all, const trace_entry *entry);
void flaps_free(flap_watch *watch, memory *mem);

#endif
