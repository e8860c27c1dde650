/* A route is a path as a value: its steps, its cost and whether it is partial, packed into a
 * symbol. So it never changes, equal ones are one, and it is hashed and saved as any string is.
 * An act keeps one in a FIELD_SYMBOL.
 *
 * A key that is declared as wits.key "path" holds a value of type WITS_PATH, with the symbol in
 * `as.string`. A script reads that as a list of { to, move } with `cost` and `partial`, and may
 * write such a list, or one of vecs. The steps leave out the start, and there may be none. */
#ifndef WITS_SPACE_ROUTE_H
#define WITS_SPACE_ROUTE_H

#include "core/value.h"
#include "search/paths.h"

uint32_t route_length(const symbol *route);
path_step route_step(const symbol *route, uint32_t index); /* from 0 */
double route_cost(const symbol *route);
bool route_is_partial(const symbol *route);

/* Whether bytes from a save are a route, and fit for those. */
bool route_is_sound(const symbol *route);

/* "walk", "jump" and so on, by move_kind, and then NULL. */
extern const char *const move_names[MOVE_COUNT + 1];

/* Packs a route in place of what `out` held; false when out of memory. Threads may call it. */
bool route_pack(text *out, const path_step *steps, uint32_t count, double cost, bool partial);

/* The caller holds the result. NULL when out of memory. */
symbol *route_intern(runtime *shared, const path_step *steps, uint32_t count, double cost,
                     bool partial);

/* The caller holds the results of these two. NULL, and a fault, on failure. */
symbol *route_make(world *w, const path_step *steps, uint32_t count, double cost, bool partial);

/* The route that a value stands for: a route, or a script's list of steps or vecs. */
symbol *route_of_value(world *w, const value *of);

/* A route, or with `why` that as a string. The caller holds it. False, with nil and a fault, if it
 * is unsound. */
bool route_from_host(world *w, const wits_path *given, value *out);

/* The first step from `first` on that this mover can no longer take, or else the route's length.
 * Step `first` is taken from `from`. */
uint32_t route_first_broken(const symbol *route, uint32_t first, wits_vec from, const terrain *land,
                            const mover *who);

#endif
