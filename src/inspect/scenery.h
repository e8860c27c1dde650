/* The scenery of a film: the map, the agents' shapes and the job boards, as channels of the world's
 * track. web/panels/scenery/channels.js has the form of each. It keeps nothing between shots. */
#ifndef WITS_INSPECT_SCENERY_H
#define WITS_INSPECT_SCENERY_H

#include "base/hash.h"
#include "inspect/film.h"

/* In a film that follows one agent, all but the map is that agent's alone. */
void scenery_shoot(film *f);

/* ---- Its parts ---- */

void scenery_shoot_map(film *f);
void scenery_shoot_jobs(film *f);

/* `shot` has the shared maps that this shot has taken, by address, in the memory `mem`. */
void scenery_shoot_heat(film *f, seat at, memory *mem, map *shot);

/* A list of three whole thousandths, which take less room than exact numbers. */
void pen_place(pen *p, wits_vec place);

#endif
