/* The small games of tests/fuzz/scripts. Together they have every kind of act and every service. */
#ifndef WITS_TESTS_FUZZ_GAMES_H
#define WITS_TESTS_FUZZ_GAMES_H

#include "fuzz.h"

enum { GAME_COUNT = 4, GAME_BRAINS = 3 };
enum { MAP_EVEN, MAP_UNEVEN, MAP_VOXELS, MAP_WAYPOINTS, MAP_NONE, MAP_KINDS };

/* Their brains call the host acts "work", "herd" and "order", and the host function "ask". */
typedef struct {
    const char *script;
    const char *brains[GAME_BRAINS];
} game;

extern const game games[GAME_COUNT];

/* A small map, as far as memory allows. */
void make_map(wits_world *w, unsigned kind);

/* Work on it is rightly slow, and takes much memory. */
bool has_large_map(wits_world *w);

/* Asks all that can be asked about each agent. */
void explain_world(wits_world *w);

#endif
