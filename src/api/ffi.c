#include "api/ffi.h"

#include "api/api.h"

static bool read_from_mailbox(void *user, const char *path, const char **bytes, size_t *size)
{
    const wits_private_mailbox *box = user;
    for (size_t i = 0; i < box->file_count; i++) {
        if (strcmp(box->files[i].path, path) == 0) {
            *bytes = box->files[i].bytes;
            *size = box->files[i].size;
            return true;
        }
    }
    return false;
}

/* A message is cut to a quarter of the room, and prints leave half of it to errors. */
static void log_to_mailbox(void *user, wits_log_level level, const char *message)
{
    wits_private_mailbox *box = user;
    size_t length = strlen(message);
    if (length > box->log_room / 4) {
        length = box->log_room / 4;
        while (length > 0 && (message[length] & 0xC0) == 0x80) /* inside a UTF-8 character */
            length--;
    }
    if (box->log_used + length + 2 > box->log_room / (level == WITS_LOG_ERROR ? 1 : 2)) {
        box->lost[level]++;
        return;
    }
    char *next = box->log + box->log_used;
    next[0] = (char)level;
    memcpy(next + 1, message, length);
    next[length + 1] = '\0';
    box->log_used += length + 2;
}

void wits_private_use_mailbox(wits_world_def *def, wits_private_mailbox *box)
{
    def->user = box;
    def->read = read_from_mailbox;
    def->log = log_to_mailbox;
}

wits_brain wits_private_brain_of(const wits_world *w, wits_agent agent)
{
    const api_side *api = api_of(w);
    seat at = seat_of(w, agent);
    for (uint32_t i = 0; at.block && i < api->brains.count; i++)
        if (api->brains.items[i].loaded.mind == at.block->brain)
            return api->brain_base + i;
    return 0;
}

uintptr_t wits_private_lua_address(void)
{
    return (uintptr_t)lua_gettop;
}
