/* A small font, so that the game needs no files and no other library. */
#ifndef FONT_H
#define FONT_H

#include <SDL.h>

enum { LETTER_WIDTH = 6, LETTER_HEIGHT = 10 };

/* Draws in the renderer's colour, `scale` times that size. A line breaks at `columns` letters.
 * Returns the number of lines; with no renderer, it only counts them. */
int font_draw(SDL_Renderer *renderer, int x, int y, int scale, int columns, const char *text);

#endif
