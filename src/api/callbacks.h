/* What a recording and its replay both make of a call to the host, so that they can be compared. */
#ifndef WITS_API_CALLBACKS_H
#define WITS_API_CALLBACKS_H

#include "api/api.h"

/* Stored by number. */
typedef enum {
    CALLBACK_START,
    CALLBACK_UPDATE,
    CALLBACK_STOP,
    CALLBACK_FUNCTION,
    CALLBACK_ROUTE,
    CALLBACK_MIGRATE,
    CALLBACK_KIND_COUNT
} callback_kind;

typedef struct {
    callback_kind kind;
    const char *name;
    uint32_t digest; /* of its arguments */
    const wits_agent *agents;
    size_t count;
} callback;

callback callback_of_act(callback_kind kind, const wits_call *call);
callback callback_of_function(const world *w, const char *name, const wits_value *args,
                              size_t count);
callback callback_of_route(const wits_agent *agent, const wits_path_question *question);
callback callback_of_migration(const wits_agent *agent);

/* Notes one that is about to be made. */
void api_note_callback(world *w, callback made);

#endif
