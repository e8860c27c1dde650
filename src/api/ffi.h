/* Not public. What lua/wits_ffi takes from libwits besides the C API, so that it needs no
 * callback into LuaJIT. The wrapper accepts only a library of exactly its own version. */
#ifndef WITS_API_FFI_H
#define WITS_API_FFI_H

#include <wits/wits.h>

typedef struct wits_private_file {
    const char *path, *bytes;
    size_t size;
} wits_private_file;

/* Stands in for `read` and `log`. It and all that it points to are the wrapper's memory. */
typedef struct wits_private_mailbox {
    const wits_private_file *files; /* all that scripts can read */
    size_t file_count;
    char *log; /* for each message: its level as one byte, its text, and a zero */
    size_t log_used, log_room;
    uint32_t lost[2]; /* by level: messages for which there was no room */
} wits_private_mailbox;

/* Sets the def's `user`, `read` and `log`. */
WITS_API void wits_private_use_mailbox(wits_world_def *def, wits_private_mailbox *box);

/* Zero for a stale handle, and for a brain that no loaded script has returned. */
WITS_API wits_brain wits_private_brain_of(const wits_world *w, wits_agent agent);

/* Where the library's calls of lua_gettop go. If that is the host's own, so are the others. */
WITS_API uintptr_t wits_private_lua_address(void);

#endif
