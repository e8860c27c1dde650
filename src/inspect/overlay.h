/* The overlay: the shapes of agents as plain lines and labels, for a game to draw over itself. */
#ifndef WITS_INSPECT_OVERLAY_H
#define WITS_INSPECT_OVERLAY_H

#include "core/world.h"

/* A zeroed one is empty. It is drawn from one world, and must not move. */
typedef struct {
    memory mem; /* its own, so that it counts against no script's limit */
    ARRAY(wits_shape) shapes;
    text words; /* of the labels, each ended by a zero byte */
} overlay;

/* "label", "facing" and so on, by the bits of wits_layer, and then NULL. */
extern const char *const layer_names[];

/* Replaces what it held with one agent's shapes, or with no seat the whole world's. False, with no
 * shapes and a fault, when out of memory. */
bool overlay_draw(overlay *onto, world *w, seat only, uint32_t layers);

void overlay_free(overlay *gone);

#endif
