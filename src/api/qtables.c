/* Taking a learned table out, and putting one in. */
#include "api/api.h"

static qtable *find(world *w, const char *name)
{
    return api_given(w, name, "name") ? bind_find_qtable(w, name) : NULL;
}

const char *wits_save_qtable(wits_world *w, const char *name)
{
    if (!w)
        return NULL;
    const qtable *table = find(w, name);
    text written = {w->mem};
    if (!table || !qtable_write(table, &written, &w->fault)) {
        text_free(&written);
        api_failure(w);
        return NULL;
    }
    text_free(&api_of(w)->dumped);
    api_of(w)->dumped = written;
    return written.bytes;
}

wits_status wits_load_qtable(wits_world *w, const char *name, const char *source, size_t size)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    if (w->busy) {
        fault_set(&w->fault, WITS_ERROR_STATE,
                  "a qtable cannot be restored from inside the world's own scripts or callbacks");
        return api_failure(w);
    }
    qtable *table = api_given(w, source, "source") ? find(w, name) : NULL;
    return API_NOTED(w, table && qtable_read(table, name, source, size, &w->fault),
                     ENTRY_RESTORE_QTABLE, TEXT_FIELD(name), {.s = {source, size}});
}
