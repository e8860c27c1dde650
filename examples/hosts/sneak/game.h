/* The game's own entities, movement and collision. It knows nothing of Wits. */
#ifndef GAME_H
#define GAME_H

#include <stdbool.h>

enum { COLUMNS = 30, ROWS = 16, GUARDS = 3, GEMS = 4, STEPS_A_SECOND = 60 };

#define PI 3.14159265358979323846
#define STEP (1.0 / STEPS_A_SECOND)
#define BODY 0.3      /* half the width of anyone, in tiles */
#define TORCH 6.0     /* how far a guard sees */
#define TORCH_CONE 70 /* degrees */

/* In tiles, whose centres are at whole numbers. */
typedef struct {
    double x, y;
} point;

typedef struct {
    point at, velocity;
    double angle;
} body;

typedef enum { CALM, CURIOUS, ALARMED } mood;

typedef struct {
    body body;
    point beat; /* the far end of its round */
    mood mood;
    double looking; /* seconds of looking around that are left */
} guard;

/* Plain data, so a save is a copy of it. */
typedef struct {
    body thief;
    guard guards[GUARDS];
    point gems[GEMS], door;
    bool taken[GEMS], running;
    int gems_left, steps;
    enum { PLAYING, CAUGHT, ESCAPED } ending;
} game;

void game_start(game *g);

/* Moves everyone by one STEP. `stick` is the way that the player pushes. */
void game_step(game *g, point stick, bool run);

/* '#' is a wall and 'x' a crate; the rest is floor. */
char tile_at(double x, double y);
bool is_solid(double x, double y);

#endif
