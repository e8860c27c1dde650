/* Sneak: take the gems and reach the door, past guards whose brains are in brains.lua. */
#include "app.h"

int main(int argc, char **argv)
{
    (void)argc, (void)argv; /* SDL wants them */
    app a;
    bool opened = app_open(&a);
    if (opened)
        SDL_Log("Take the gems, and reach the door. Edit " BRAINS " as you play.");

    /* Steps are all of one length, so the same keys give the same game at any frame rate. */
    double owed = 0;
    for (Uint64 last = SDL_GetTicks64(); opened && !a.quit;) {
        Uint64 now = SDL_GetTicks64();
        owed = SDL_min(owed + (now - last) / 1000.0, 0.25);
        last = now;
        if (owed < STEP) {
            SDL_Delay(1);
            continue;
        }
        while (owed >= STEP) {
            app_update(&a);
            owed -= STEP;
        }
        app_draw(&a);
        SDL_RenderPresent(a.renderer);
    }
    app_close(&a);
    return opened ? 0 : 1;
}
