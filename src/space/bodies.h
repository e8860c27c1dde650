/* The spatial index: finds the agents near a point, among all that have a finite `pos`.
 *
 * It is always exact. An answer is what a scan of every agent would give at that moment, so in a
 * tick it has the moves and spawns of earlier turns, and lacks those whose despawn is done. An act
 * that asks is ACT_SOLITARY, and nothing wakes it when the answer changes.
 *
 * The index is a cache, which catches up when it is asked: it costs nothing in between. */
#ifndef WITS_SPACE_BODIES_H
#define WITS_SPACE_BODIES_H

#include "space/body.h"

typedef struct {
    symbol *const *items;
    uint32_t count;
} tag_list;

/* Also the `kind` of a brain's part whose def is its tag_list. */
extern const service_kind bodies_service;

/* The program must own the items. False when out of memory. */
bool brain_set_tags(brain *mind, tag_list tags);

/* NULL if it has none. */
static inline const tag_list *brain_tags(const brain *mind)
{
    return mind->parts[SERVICE_BODIES].def;
}

/* An agent with no team is in nobody's own team, and in no other. */
typedef enum { TEAM_ANY, TEAM_SAME, TEAM_OTHER } team_rule;

/* A zeroed one lets everyone through. */
typedef struct {
    tag_list tags; /* any one of them will do */
    team_rule rule;
    const symbol *team; /* what the rule compares with; may be NULL */
    wits_agent except;
} body_filter;

/* The rule for a team as scripts name it: "own" and "other" leave `team` NULL, for
 * body_filter_for to fill in. `name` may be NULL. */
void body_filter_set_team(body_filter *filter, const symbol *name);

/* The filter as this agent uses it: without itself, and with its own team if none is named.
 * `team` is its brain's key, from body_keys_of. */
body_filter body_filter_for(body_filter filter, seat asker, const key *team);

/* Whether it lets through an agent with these tags and this team. Either may be NULL. */
bool body_filter_admits(const body_filter *filter, const tag_list *tags, const symbol *team);

typedef struct {
    wits_agent agent;
    wits_vec pos;
    double distance;
} neighbour;

typedef ARRAY(neighbour) neighbour_list;

/* Those at most `radius` from `centre`, nearest first, and at one distance in the order of their
 * ids. The radius may be infinite; a centre that is not finite has nobody near. `filter` may be
 * NULL. The list is the index's own, and lasts until the next call of this function. NULL, and a
 * fault, when out of memory. */
const neighbour_list *bodies_near(world *w, wits_vec centre, double radius,
                                  const body_filter *filter);

/* The same as a script or a host asks it. `asker` may be no seat, and `team` NULL. A bad question
 * is a fault. */
const neighbour_list *bodies_ask(world *w, seat asker, wits_vec centre, double radius,
                                 tag_list tags, const char *team);

/* ---- The same in parts, for threads. Nothing may move between the first and the others. ---- */

/* Catches up, for `count` questions of about this radius. False, and a fault, when out of memory.
 */
bool bodies_prepare(world *w, double radius, uint32_t count);

/* Adds them to `out`, in no order that may decide anything. False when out of memory. */
bool bodies_gather(const world *w, wits_vec centre, double radius, const body_filter *filter,
                   neighbour_list *out);
void neighbours_sort(neighbour *items, uint32_t count);

/* Which of `bands` strips of space the agent is in. To ask about one strip at a time is kind to the
 * cache. It must decide nothing. */
uint32_t bodies_band(const world *w, seat of, uint32_t bands);

#endif
