#include "api/live.h"

#include "api/api.h"
#include "base/file.h"

/* The command's worlds are made by scripts, and have no side for the C API. */
static wits_status failure(world *w)
{
    return api_of(w) ? api_failure(w) : w->fault.status;
}

static wits_status fail(world *w, wits_status status, const char *message)
{
    fault_set(&w->fault, status, "%s", message);
    return failure(w);
}

/* The path is a chunk's name, which a script can choose. So nothing is read but Lua files, and only
 * in the way that the host gives scripts. */
static bool read_script(world *w, const char *path, text *into)
{
    const char *ending = strrchr(path, '.');
    if (!ending || strlen(ending) != 4 || !strchr("lL", ending[1]) || !strchr("uU", ending[2]) ||
        !strchr("aA", ending[3]))
        return false;
    const wits_world_def *def = api_of(w) ? api_untapped_def(w) : NULL;
    if (!def || !def->read)
        return file_read(into, path);
    const char *bytes = NULL;
    size_t size = 0;
    if (!def->read(def->user, path, &bytes, &size) || !bytes)
        return false;
    text_clear(into);
    text_add_bytes(into, bytes, size);
    return !into->cut;
}

static wits_status open_live(world *w, const char *title, live_clock_fn *clock, live **made)
{
    *made = live_open(w, &(live_def){title, clock, read_script});
    return *made ? WITS_OK : failure(w);
}

const live_ops *wits_private_live(world *w, const char *version)
{
    static const live_ops ops = {fail,      open_live, live_close,   live_may_tick,
                                 live_obey, live_list, live_profile, live_tell,
                                 live_join, live_read, live_leave};
    if (strcmp(version, WITS_VERSION) == 0)
        return &ops;
    fault_set(&w->fault, WITS_ERROR_STATE, "libwits-inspect %s cannot be used with libwits %s",
              version, WITS_VERSION);
    failure(w);
    return NULL;
}
