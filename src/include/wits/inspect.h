/* The live inspector: a page, served on this machine only, that shows a world as it runs.
 *
 * These functions are in libwits-inspect (`pkg-config wits-inspect`). They start no thread: call
 * them where you tick the world, and not from its callbacks. All but the first take NULL, so a game
 * that opens no inspector needs no other change. */
#ifndef WITS_INSPECT_H
#define WITS_INSPECT_H

#include <wits/wits.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wits_inspector wits_inspector;

/* Listens on 127.0.0.1; with port 0, the system chooses one. A world has one inspector at a time.
 * On failure `*inspector` is NULL, and wits_last_error has the text. */
WITS_API wits_status wits_inspector_open(wits_world *world, uint16_t port,
                                         wits_inspector **inspector);

/* What to open in a browser. It holds a secret: whoever has it can read and pause the world. */
WITS_API const char *wits_inspector_address(const wits_inspector *inspector);

/* Answers the page without waiting for it. Call it on each frame, and tick the world only if it
 * returns true; false means that the page has paused the game. */
WITS_API bool wits_inspector_serve(wits_inspector *inspector);

/* Tells the page that the game has ended. Call it before wits_world_destroy. */
WITS_API void wits_inspector_close(wits_inspector *inspector);

#ifdef __cplusplus
}
#endif

#endif
