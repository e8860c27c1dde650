/* A world's contents are all that a load replaces. While it loads there are two sets: one in the
 * world, and one aside, in a `world` that only holds them. core/archive.h says why. */
#ifndef WITS_PERSIST_CONTENTS_H
#define WITS_PERSIST_CONTENTS_H

#include "core/world.h"

/* What points into either set points at `w`, so only the set that is there may be worked on. */
void contents_exchange(world *w, world *aside);

/* Empty contents, in which the world's keys have the values that they have now. The two sets share
 * the declarations of those, if there are any. NULL when out of memory. */
world *contents_make_aside(world *w, arena *room);

/* Frees the contents that are in the world, and puts the others there. */
void contents_discard(world *w, world *aside);

/* Scripts' handles follow their agents from one set of contents to the other. */
void contents_hand_over(world *w, const world *from, const world *to);

/* A script that runs in one set of contents must not reach the other through a handle that it has
 * kept, so meanwhile those are as of despawned agents. */
void contents_show_handles(world *w, const world *of, bool shown);

#endif
