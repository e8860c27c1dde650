/* Dijkstra's search for the tiny questions that games ask most: a state is a word, a set of actions
 * or of nodes is a word, and everything is on the stack. It breaks ties as the blind search does.
 */
#include "search/strips/planner.h"

enum { SLOT_BITS = 7, SLOTS = 1 << SLOT_BITS };

typedef struct {
    uint64_t states[GLANCE_NODES];
    double costs[GLANCE_NODES];
    uint8_t parents[GLANCE_NODES], actions[GLANCE_NODES];
    uint8_t slots[SLOTS]; /* a node's number plus 1 */
} glance_nodes;

static ALWAYS_INLINE uint8_t *slot_of(glance_nodes *nodes, uint64_t state)
{
    size_t at = state * 0x9e3779b97f4a7c15U >> (64 - SLOT_BITS);
    while (nodes->slots[at] && nodes->states[nodes->slots[at] - 1] != state)
        at = (at + 1) % SLOTS;
    return &nodes->slots[at];
}

static ALWAYS_INLINE unsigned cheapest_of(const glance_nodes *nodes, uint64_t set)
{
    unsigned best = bits_lowest(set);
    while (set &= set - 1)
        best = nodes->costs[bits_lowest(set)] < nodes->costs[best] ? bits_lowest(set) : best;
    return best;
}

static strips_status found(strips_search *search, const glance_nodes *nodes, unsigned goal)
{
    if (!array_reserve(search->mem, &search->steps, GLANCE_NODES))
        return STRIPS_OUT_OF_MEMORY;
    uint32_t *end = search->steps.items + GLANCE_NODES, *steps = end;
    for (unsigned node = goal; node != 0; node = nodes->parents[node])
        *--steps = nodes->actions[node];
    search->result.steps = steps;
    search->result.step_count = (uint32_t)(end - steps);
    search->result.cost = nodes->costs[goal];
    search->result.cheapest = true;
    return STRIPS_FOUND;
}

/* Gives how many nodes there are now, or 0 if they do not fit. Goals are kept out of `*open`. */
static ALWAYS_INLINE unsigned expand(const ground_problem *problem, glance_nodes *nodes,
                                     unsigned from, unsigned count, uint64_t *open, uint64_t *goals)
{
    const strips_task *task = problem->task;
    const uint64_t before = nodes->states[from];
    for (uint64_t left = task_small_applicable(task, &before, *problem->usable); left;
         left &= left - 1) {
        unsigned action = bits_lowest(left);
        const packed_effect *effect = &task->effects[task->first_effect[action]];
        const uint64_t state = (before & effect->keep) + effect->add;
        if (state == before)
            continue;
        double cost = nodes->costs[from] + problem->costs[action];
        uint8_t *slot = slot_of(nodes, state);
        unsigned to = *slot - 1U;
        if (*slot ? cost >= nodes->costs[to] : task_forbidding(task, &state) != STRIPS_NONE)
            continue;
        if (!*slot) {
            if (count == GLANCE_NODES)
                return 0;
            nodes->states[to = count] = state;
            *slot = (uint8_t)++count;
            if (problem_solved(problem, &state))
                *goals |= (uint64_t)1 << to;
            else
                *open |= (uint64_t)1 << to;
        }
        nodes->costs[to] = cost;
        nodes->parents[to] = (uint8_t)from;
        nodes->actions[to] = (uint8_t)action;
    }
    return count;
}

strips_status glance(strips_search *search)
{
    const ground_problem *problem = &search->problem;
    glance_nodes nodes;
    memset(nodes.slots, 0, sizeof nodes.slots);
    nodes.states[0] = *problem->start;
    nodes.costs[0] = 0;
    *slot_of(&nodes, nodes.states[0]) = 1;

    uint64_t goals = problem_solved(problem, problem->start), open = !goals;
    unsigned count = 1, expanded = 0;
    for (; open && count; expanded++) {
        unsigned from = cheapest_of(&nodes, open);
        if (goals &&
            nodes.costs[cheapest_of(&nodes, goals)] <= nodes.costs[from] + problem->least_cost)
            break;
        open ^= (uint64_t)1 << from;
        count = expand(problem, &nodes, from, count, &open, &goals);
    }
    search->fixed_work += expanded * (problem->task->fact_count + problem->task->action_count);
    if (!count || !goals)
        return STRIPS_SEARCHING;
    search->result.nodes = count;
    return found(search, &nodes, cheapest_of(&nodes, goals));
}
