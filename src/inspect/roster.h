/* The living agents of a world, searched and paged for a live page. */
#ifndef WITS_INSPECT_ROSTER_H
#define WITS_INSPECT_ROSTER_H

#include "base/json.h"
#include "core/world.h"

uint32_t roster_size(const world *w);

/* Writes {total, agents: [{id, name, brain}]}, in running order: see live_list. */
void roster_write(const world *w, const char *search, uint64_t from, uint64_t count, pen *p);

#endif
