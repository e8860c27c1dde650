/* slot: a named place in a brain, which each agent may fill with an act of its own. */
#include "acts/acts.h"
#include "core/agent.h"

#include <string.h>

typedef struct {
    symbol *slot;
} slot_def;

static const symbol *slot_name(const node *n)
{
    return ((const slot_def *)n->def)->slot;
}

static outcome slot_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    lanes filled = set & act_bits_of(f, n)->nested;
    outcome result =
        n->child_count ? act_tick(f, n->children, set & ~filled) : (outcome){0, set & ~filled};
    EACH_LANE (lane, filled)
        outcome_add(&result, act_tick_nested(f, n, lane));
    return result;
}

static void slot_forget(frame *f, const node *n, lanes set, wits_reason reason)
{
    frame inner;
    EACH_LANE (lane, set)
        if (act_nested(f, n, lane, &inner))
            act_leave(&inner, inner.program->root, lane, reason);
}

static bool slot_prepare(node *n, fault *into)
{
    program *p = n->program;
    const node *other = map_get(&p->slots, map_address(slot_name(n)));
    if (other)
        return fault_set(into, WITS_ERROR_LOAD,
                         "there is already a slot \"%.80s\", at %s; give each its own name",
                         slot_name(n)->bytes, other->where);
    return map_put(&p->shared->mem, &p->slots, map_address(slot_name(n)), n) ||
           fault_no_memory(into);
}

static void slot_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    if (n->child_count || act_bits_of(f, n)->nested & lane_bit(lane))
        explain_parts(x, f, n, lane);
    else
        text_format(explain_begin(x, f, n), "slot \"%s\" is empty", slot_name(n)->bytes);
}

const node *slot_find(seat at, const char *name)
{
    const brain *mind = at.block->brain;
    const program *p = mind->program;
    const symbol *known = symbol_find(&p->shared->symbols, name, strlen(name));
    const node *found = known ? map_get(&p->slots, map_address(known)) : NULL;
    if (found)
        return found;
    nearest search = {name};
    uint32_t cursor = 0;
    for (const node *each; (each = map_next(&p->slots, &cursor));)
        nearest_offer(&search, slot_name(each)->bytes);
    fault *into = &at.block->world->fault;
    fault_set(into, WITS_ERROR_ARGUMENT, "no slot \"%.80s\" in brain \"%s\"", name,
              mind->name->bytes);
    fault_suggest(into, &search);
    return NULL;
}

/* A slot that is running stays so, and starts what is new in it on the agent's next turn. */
static void fill(frame *f, const node *n, unsigned lane, program *filling, script_ref keep)
{
    seat at = {f->block, lane};
    if (!filling && !(act_bits_of(f, n)->nested & lane_bit(lane)))
        return;
    act_unnest(f, n, lane, WITS_REASON_CANCELLED);
    if (n->child_count)
        act_leave(f, n->children, lane, WITS_REASON_CANCELLED);
    if (filling && !act_nest(f, n, lane, filling, keep))
        report_fault(at, f, n);
    seat_wake(at);
}

bool slot_swap(seat at, const node *slot, program *filling, script_ref keep)
{
    world *w = at.block->world;
    return (!filling || act_can_nest(w, slot->depth, filling)) &&
           agent_request(w, (request){seat_agent(at), NULL, slot, filling, keep, fill});
}

static const act_param slot_params[] = {ACT_PARAM(slot_def, slot, PARAM_SYMBOL)};

const act_kind slot_kind = {"slot",
                            ACT_QUIET | ACT_KEEPS_NESTED | ACT_REMEMBERS,
                            ACT_DEF(slot_def, slot_params),
                            .tick = slot_tick,
                            .prepare = slot_prepare,
                            .forget = slot_forget,
                            .explain = slot_explain};
