/* The inside of a strips_search: a glance, then a blind search and a guided one, which take turns.
 */
#ifndef WITS_SEARCH_STRIPS_PLANNER_H
#define WITS_SEARCH_STRIPS_PLANNER_H

#include "search/strips/frontier.h"
#include "search/strips/landmarks.h"
#include "search/strips/stubborn.h"

#include <math.h>

/* What the greedy search keeps besides its frontier. */
typedef struct {
    bool *planned; /* by action: it is in the relaxed plan */
    uint32_t *plan, plan_count;
    double best;    /* the lowest estimate so far */
    int64_t credit; /* while it is positive, the preferred queue has the turn */
} greedy_guide;

typedef enum {
    STAGE_GLANCE,  /* neither has begun */
    STAGE_OPENING, /* blind, for about as long as a heuristic takes to set up */
    STAGE_RACE,    /* both */
    STAGE_ALONE,   /* `turn`, to the end */
} search_stage;

struct strips_search {
    memory *mem;
    ground_problem problem;
    ARRAY(uint64_t) question; /* the problem's arrays, and `applicable` */
    uint32_t *applicable;
    strips_mode mode;
    uint32_t node_limit;
    uint64_t memory_limit;

    strips_result result;
    ARRAY(uint32_t) steps;
    uint32_t refusing_rule;

    frontier blind, guided, *turn;
    search_stage stage;
    uint64_t fixed_work;     /* of taking the question, and of the glance */
    uint64_t review_at;      /* the work at which to think again about whose turn it is */
    double earlier_bound[2]; /* of the blind search, at the last two doublings of its work */
    uint64_t doubling_at;

    stock tables; /* of the heuristics */
    relaxation relaxed;
    landmark_store landmarks;
    stubborn_set stubborn;
    greedy_guide greedy;

    stock reasons; /* of the last explanation */
    ARRAY(strips_link) links;
};

enum { GLANCE_NODES = 64 };

/* For a small task of one word. Gives STRIPS_SEARCHING unless so many nodes settle on a plan. */
strips_status glance(strips_search *search);

/* Each search has a `begin` and an `advance`, which deals with one state. They give the status. */
strips_status blind_begin(strips_search *search);
strips_status blind_advance(strips_search *search);
strips_status astar_begin(strips_search *search);
strips_status astar_advance(strips_search *search);
strips_status greedy_begin(strips_search *search);
strips_status greedy_advance(strips_search *search);

/* Puts the way to the node in the result. */
strips_status search_found(strips_search *search, const frontier *met, uint32_t number);

/* The bytes that count against the limit, with room for `more` nodes. */
static inline uint64_t search_bytes(const strips_search *search, const frontier *met, uint32_t more)
{
    uint64_t pool = met == &search->guided ? search->landmarks.pool.count : 0;
    return frontier_bytes(met, more) + pool * 6;
}

static inline strips_status search_reserve(strips_search *search, frontier *met, uint32_t more)
{
    if (search->memory_limit && search_bytes(search, met, more) > search->memory_limit)
        return STRIPS_MEMORY_LIMIT;
    return frontier_reserve(search->mem, met, more) ? STRIPS_SEARCHING : STRIPS_OUT_OF_MEMORY;
}

/* Empties the frontier, and makes the start its node 0, which is not queued. */
static inline strips_status search_open(strips_search *search, frontier *met, uint32_t spare_words)
{
    uint32_t words = search->problem.task->words;
    frontier_reset(met, words, spare_words);
    strips_status status = search_reserve(search, met, 1);
    if (status != STRIPS_SEARCHING)
        return status;
    frontier_node *start = frontier_at(met, met->count++);
    *start = (frontier_node){0, STRIPS_NONE, STRIPS_NONE};
    for (uint32_t i = 0; i < words; i++)
        start->state[i] = search->problem.start[i];
    uint32_t hash = state_hash(start->state, words);
    met->slots.items[hash & met->slot_mask] = (uint64_t)hash << 32 | 1;
    return STRIPS_SEARCHING;
}

typedef enum {
    REACHED_NOTHING, /* a forbidden state, or the same one */
    REACHED_NEW,
    REACHED_CHEAPER,
    REACHED_AGAIN,
    REACHED_LIMIT,
} reached;

/* Takes a step from node `from`, in room that was reserved, and sets `*to` to the node it leads to.
 * A new node, or one reached more cheaply, gets this step as its last. */
static ALWAYS_INLINE reached search_reach(strips_search *search, frontier *met, uint32_t from,
                                          uint32_t action, uint32_t words, uint32_t *to)
{
    const strips_task *task = search->problem.task;
    const frontier_node *parent = frontier_at(met, from);
    frontier_node *node = frontier_at(met, met->count);
    uint64_t changed = 0;
    for (uint32_t i = 0; i < words; i++)
        node->state[i] = parent->state[i];
    for (uint32_t i = task->first_effect[action]; i < task->first_effect[action + 1]; i++) {
        const packed_effect *effect = &task->effects[i];
        uint32_t word = words == 1 ? 0 : effect->word;
        node->state[word] = (parent->state[word] & effect->keep) + effect->add;
        changed |= node->state[word] ^ parent->state[word];
    }
    if (!changed)
        return REACHED_NOTHING;

    double cost = parent->cost + search->problem.costs[action];
    uint32_t hash = state_hash(node->state, words);
    uint64_t *slot = frontier_slot(met, node->state, hash, words);
    reached how = *slot ? REACHED_CHEAPER : REACHED_NEW;
    if (how == REACHED_NEW) {
        uint32_t rule = task_forbidding(task, node->state);
        if (rule != STRIPS_NONE) {
            if (search->refusing_rule == STRIPS_NONE)
                search->refusing_rule = rule;
            return REACHED_NOTHING;
        }
        if (met->count == search->node_limit)
            return REACHED_LIMIT;
        *slot = (uint64_t)hash << 32 | ++met->count;
    }
    node = frontier_at(met, *to = (uint32_t)*slot - 1);
    if (how == REACHED_CHEAPER && cost >= node->cost)
        return REACHED_AGAIN;
    *node = (frontier_node){cost, from, action};
    return how;
}

/* Counts an expansion that takes `count` steps, and makes room for where they lead. */
static inline strips_status search_expanding(strips_search *search, frontier *met, uint32_t count)
{
    const strips_task *task = search->problem.task;
    met->work += 16 + (uint64_t)count * (12 + task->words + task->rule_count);
    return search_reserve(search, met, count);
}

#endif
