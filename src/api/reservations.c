/* Asking about reservations. Only acts make them. */
#include "jobs/reservations.h"

#include "api/api.h"

wits_status wits_reserved_by(wits_world *w, const wits_value *what, wits_agent *holders,
                             size_t capacity, size_t *count)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    value thing;
    if (!api_given(w, count, "count"))
        return api_failure(w);
    *count = 0;
    if (!api_given(w, what, "what") || (capacity && !api_given(w, holders, "holders")) ||
        !api_value(w, what, &thing))
        return api_failure(w);
    bool valid = thing_check(&thing, &w->fault);
    uint32_t cursor = 0;
    for (wits_agent each; valid && (each = reserved_by(w, &thing, &cursor)); ++*count)
        if (*count < capacity)
            holders[*count] = each;
    value_drop(w, &thing);
    return api_status(w, valid);
}

wits_status wits_unreserved(wits_world *w, const wits_value *what, const char *key_name,
                            const double *capacity, double *amount)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    wish about = {.capacity = capacity ? *capacity : 0, .has_capacity = capacity};
    if (!api_given(w, amount, "amount"))
        return api_failure(w);
    *amount = 0;
    if (!api_given(w, what, "what") || !api_value(w, what, &about.thing))
        return api_failure(w);
    bool known = (!key_name || (about.key = api_name(w, key_name, "key_name"))) &&
                 unreserved(w, &about, amount);
    value_drop(w, &about.thing);
    symbol_drop(about.key);
    return api_status(w, known);
}
