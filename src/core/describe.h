/* Values as JSON, for the inspector. web/film/types.js has the forms, as `Value`. */
#ifndef WITS_CORE_DESCRIBE_H
#define WITS_CORE_DESCRIBE_H

#include "base/json.h"
#include "core/value.h"

/* A bare [x, y, z]. */
void pen_vec(pen *p, wits_vec vec);

/* Any value. An agent that has despawned is null. It runs no script. With `w` NULL, as for a
 * program's constants, a table or a path is only named. */
void pen_value(pen *p, world *w, const value *of);

/* What has no other form, in words: "a function". */
void pen_other(pen *p, const char *words);

#endif
