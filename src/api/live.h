/* Not public. All that libwits-inspect takes from libwits: one exported function, which gives the
 * operations of inspect/live.h only to a caller of exactly this version. */
#ifndef WITS_API_LIVE_H
#define WITS_API_LIVE_H

#include "inspect/live.h"

typedef struct {
    /* Sets what wits_last_error gives, and returns the status. */
    wits_status (*fail)(wits_world *w, wits_status status, const char *message);

    wits_status (*open)(wits_world *w, const char *title, live_clock_fn *clock, live **made);
    void (*close)(live *l);
    bool (*may_tick)(live *l);
    bool (*obey)(live *l, const live_order *order);
    const char *(*list)(live *l, const char *search, uint64_t from, uint64_t count);
    const char *(*profile)(live *l);
    void (*tell)(live *l, bool ended);
    bool (*join)(live *l, live_cursor *at);
    ptrdiff_t (*read)(live *l, live_cursor *at, char *into, size_t most);
    void (*leave)(live *l);
} live_ops;

/* NULL, with the reason in wits_last_error, for another version. */
WITS_API const live_ops *wits_private_live(wits_world *w, const char *version);

#endif
