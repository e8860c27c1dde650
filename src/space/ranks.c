/* Who ranks highest in a squad. Its members may have any brains, and it is seldom asked, so the
 * expression is compiled each time, once for each run of members with one brain. */
#include "space/space.h"
#include "space/squads.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    program *compiled; /* held */
    const expression *rank;
} ranking;

static bool compile_rank(world *w, const squad *of, const brain *mind, ranking *out)
{
    program_drop(out->compiled);
    *out = (ranking){program_create_narrow(mind->keys)};
    if (!out->compiled)
        return fault_no_memory(&w->fault);
    node *holder = program_add_act(out->compiled, NULL, 0, &check_kind, 0, &w->fault);
    if (!holder)
        return false;
    holder->scope = mind->keys;
    const expression *rank =
        expression_compile(holder, of->rank->bytes, of->rank->length, &w->fault);
    out->rank = rank && expression_check(rank, &w->board.keys, &w->fault) ? rank : NULL;
    return out->rank;
}

static bool rank_with(ranking *last, const squad *of, seat at, double *rank)
{
    world *w = at.block->world;
    *rank = -INFINITY;
    if (!of->rank)
        return true;
    frame f = frame_of(at.block);
    value found;
    bool ready = last->rank && last->compiled->brain == at.block->brain;
    if (!(ready || compile_rank(w, of, at.block->brain, last)) ||
        !expression_value(last->rank, &f, at.lane, &found))
        return false;
    if (value_is_number(&found) && !value_has_nan(&found))
        *rank = value_to_number(&found);
    return value_is_number(&found) || found.type == WITS_NIL ||
           fault_set(&w->fault, WITS_ERROR_TYPE, "\"%.200s\" is %s, not a number", of->rank->bytes,
                     type_phrase(found.type));
}

bool squad_rank(const squad *of, seat at, double *rank)
{
    ranking last = {0};
    fault *problem = &at.block->world->fault;
    bool known = rank_with(&last, of, at, rank);
    program_drop(last.compiled);
    if (known || problem->status == WITS_ERROR_MEMORY)
        return known;
    problem->status = WITS_ERROR_ARGUMENT;
    return fault_prefix(problem, "%s cannot rank agent %" PRIu32 " (%s): ", board_title(&of->board),
                        agent_id(seat_agent(at)), at.block->brain->name->bytes);
}

/* One that can no longer be ranked, as after a swap, comes last. That is no failure, so the fault
 * stays as it was: it may be why the leader is going. */
value squad_successor(world *w, const squad *of)
{
    fault before = w->fault;
    ranking last = {0};
    value best = value_nil();
    double highest = -INFINITY, rank;
    for (uint32_t i = 0; i < of->board.members.count && (!i || of->rank); i++) {
        wits_agent member = of->board.members.items[i];
        if (!rank_with(&last, of, seat_of_living(w, member), &rank))
            w->reports.lost |= w->fault.status == WITS_ERROR_MEMORY;
        if (!i || rank > highest) {
            best = value_agent(member);
            highest = rank;
        }
    }
    program_drop(last.compiled);
    w->fault = before;
    return best;
}
