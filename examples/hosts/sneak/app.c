#include "app.h"

#define QUICK_SAVE "quick.sav"

static Uint32 checksum_of_brains(void)
{
    size_t size;
    void *bytes = SDL_LoadFile(BRAINS, &size);
    Uint32 checksum = bytes ? SDL_crc32(0, bytes, size) : 0;
    SDL_free(bytes);
    return checksum;
}

bool app_open(app *a)
{
    *a = (app){.brains_checksum = checksum_of_brains()};
    game_start(&a->game);
    if (!ai_open(&a->ai, &a->game)) {
        SDL_Log("%s", a->ai.error);
        return false;
    }
    if (SDL_Init(SDL_INIT_VIDEO) || SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, SDL_WINDOW_RESIZABLE,
                                                                &a->window, &a->renderer)) {
        SDL_Log("%s", SDL_GetError());
        return false;
    }
    SDL_SetWindowTitle(a->window, "Sneak");
    SDL_RenderSetLogicalSize(a->renderer, WIDTH, HEIGHT);
    SDL_SetRenderDrawBlendMode(a->renderer, SDL_BLENDMODE_BLEND);
    return true;
}

void app_close(app *a)
{
    ai_close(&a->ai);
    if (a->renderer)
        SDL_DestroyRenderer(a->renderer);
    if (a->window)
        SDL_DestroyWindow(a->window);
    SDL_Quit();
}

static void announce(app *a, bool done, const char *notice)
{
    a->notice = notice;
    a->notice_until = done ? a->frames + 2 * STEPS_A_SECOND : 0;
}

/* A new world is made first, so that a broken script does not cost the game that is being played.
 */
static bool restart(app *a)
{
    game fresh;
    ai trial;
    game_start(&fresh);
    bool sound = ai_open(&trial, &fresh);
    ai_close(&trial);
    if (!sound) {
        SDL_strlcpy(a->ai.error, trial.error, sizeof trial.error);
        return false;
    }
    ai_close(&a->ai);
    game_start(&a->game);
    return ai_open(&a->ai, &a->game);
}

static void press(app *a, SDL_Scancode key)
{
    if (key == SDL_SCANCODE_ESCAPE)
        a->quit = true;
    else if (key == SDL_SCANCODE_TAB)
        a->overlay = !a->overlay;
    else if (key == SDL_SCANCODE_SPACE)
        a->ai.error[0] = '\0';
    else if (key == SDL_SCANCODE_R)
        announce(a, restart(a), "A new night");
    else if (key == SDL_SCANCODE_F5)
        announce(a, ai_save(&a->ai, QUICK_SAVE), "Saved");
    else if (key == SDL_SCANCODE_F9)
        announce(a, ai_load(&a->ai, QUICK_SAVE), "Loaded");
}

static int either(const app *a, SDL_Scancode one, SDL_Scancode other)
{
    return a->held[one] || a->held[other];
}

void app_update(app *a)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT)
            a->quit = true;
        if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP)
            a->held[event.key.keysym.scancode] = event.type == SDL_KEYDOWN;
        if (event.type == SDL_KEYDOWN && !event.key.repeat)
            press(a, event.key.keysym.scancode);
    }

    Uint32 checksum = ++a->frames % 15 ? a->brains_checksum : checksum_of_brains();
    if (checksum != a->brains_checksum) {
        a->brains_checksum = checksum;
        announce(a, ai_reload(&a->ai), "Reloaded " BRAINS);
    }

    if (a->game.ending != PLAYING)
        return;
    point stick = {either(a, SDL_SCANCODE_RIGHT, SDL_SCANCODE_D) -
                       either(a, SDL_SCANCODE_LEFT, SDL_SCANCODE_A),
                   either(a, SDL_SCANCODE_DOWN, SDL_SCANCODE_S) -
                       either(a, SDL_SCANCODE_UP, SDL_SCANCODE_W)};
    game_step(&a->game, stick, either(a, SDL_SCANCODE_LSHIFT, SDL_SCANCODE_RSHIFT));
    ai_step(&a->ai); /* a failure is on the screen, until the script is mended */
}
