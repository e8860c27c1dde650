/* What the command needs of the server, besides <wits/inspect.h>. */
#ifndef WITS_SERVE_SERVER_H
#define WITS_SERVE_SERVER_H

#include <wits/inspect.h>

/* As wits_inspector_open, with a title for the page, and with the game paused. */
wits_status inspector_open_paused(wits_world *world, const char *title, uint16_t port,
                                  wits_inspector **inspector);

#endif
