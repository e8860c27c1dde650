/* All that the game asks of Wits. A function that fails leaves the reason in `error`. */
#ifndef AI_H
#define AI_H

#include "game.h"

#include <wits/wits.h>

#define BRAINS "brains.lua"

typedef struct {
    game *game;
    wits_world *world;
    wits_agent thief, guards[GUARDS];
    wits_key thief_pos, pos, facing, velocity, mood;
    char error[1024]; /* the last one, or empty */
} ai;

/* Makes the world, and an agent for each of the game's bodies. Close it even after a failure. */
bool ai_open(ai *a, game *g);
void ai_close(ai *a);

/* Tells the brains where everyone is, ticks, and hands their wishes to the game. */
bool ai_step(ai *a);

bool ai_reload(ai *a);

/* One file holds the game and the world. A load that fails changes neither. */
bool ai_save(ai *a, const char *path);
bool ai_load(ai *a, const char *path);

#endif
