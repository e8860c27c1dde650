/* once: runs its child to an ending one time, and fails from then on. */
#include "acts/acts.h"

enum { DONE, REFUSED, FLAG_COUNT };

static outcome once_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    lanes *flags = act_flags(f, n);
    lanes refused = set & flags[DONE];
    outcome result = act_tick(f, n->children, set & ~refused);
    flags[DONE] |= outcome_ended(result);
    flags[REFUSED] |= refused;
    f->stirred |= outcome_ended(result);
    result.failure |= refused;
    return result;
}

static void once_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    if (act_flags(f, n)[REFUSED] & lane_bit(lane))
        text_format(explain_begin(x, f, n), "%s has run once", node_label(n->children));
    else
        explain_parts(x, f, n, lane);
}

const act_kind once_kind = {"once", ACT_QUIET | ACT_INSTANT | ACT_REMEMBERS,
                            .flag_count = FLAG_COUNT, .tick = once_tick, .explain = once_explain};
