/* The window, the keys, and what happens in a frame. */
#ifndef APP_H
#define APP_H

#include "ai.h"

#include <SDL.h>

enum { TILE = 32, WIDTH = COLUMNS * TILE, HEIGHT = (ROWS + 1) * TILE };

typedef struct {
    game game;
    ai ai;
    SDL_Window *window;
    SDL_Renderer *renderer;
    bool held[SDL_NUM_SCANCODES], overlay, quit;
    int frames;
    Uint32 brains_checksum;
    const char *notice;
    int notice_until; /* a frame */
} app;

/* Logs why, if it fails. Close it either way. */
bool app_open(app *a);
void app_close(app *a);

/* Takes the input, and plays one STEP. */
void app_update(app *a);

/* In draw.c. The caller presents the picture. */
void app_draw(const app *a);

#endif
