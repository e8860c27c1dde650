/* The debug overlay. */
#include "api/api.h"

wits_status wits_overlay(wits_world *w, wits_agent agent, uint32_t layers,
                         const wits_shape **shapes, size_t *count)
{
    if (shapes)
        *shapes = NULL;
    if (count)
        *count = 0;
    if (!w)
        return WITS_ERROR_ARGUMENT;
    overlay *drawn = &api_of(w)->drawn;
    seat only = {0};
    if (!api_given(w, shapes, "shapes") || !api_given(w, count, "count") ||
        (agent && !(only = api_seat(w, agent)).block) || !overlay_draw(drawn, w, only, layers))
        return api_failure(w);
    *shapes = drawn->shapes.items;
    *count = drawn->shapes.count;
    return WITS_OK;
}
