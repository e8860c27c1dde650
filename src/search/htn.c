#include "search/htn.h"

#define NO_ITEM UINT32_MAX

/* What is left to do is a linked list. Lists share their tails, so backtracking copies nothing. */
typedef struct {
    uint32_t task, depth, next;
} item;

/* What it takes to go back on an entry of the plan. */
typedef struct {
    uint32_t item, item_count, mark, steps;
} choice;

typedef struct {
    memory *mem;
    const htn_problem *problem;
    htn_plan *plan;
    ARRAY(item) items;
    ARRAY(choice) choices;
    uint32_t head, steps, tries;
    bool too_deep;
} search;

static bool put_in_front(search *s, uint32_t task, uint32_t depth)
{
    if (!array_push(s->mem, &s->items, ((item){task, depth, s->head})))
        return false;
    s->head = s->items.count - 1;
    return true;
}

/* The entry at `from`, and each later one that is not a subtask of such an entry. */
static bool list_rest(search *s, const htn_plan *old, uint32_t from)
{
    uint32_t depth = old->items[from].depth;
    for (const htn_entry *each = old->items + from; each < array_end(old); each++) {
        if (each->depth > depth)
            continue;
        depth = each->depth;
        item last = {each->task, depth, NO_ITEM};
        if (!array_push(s->mem, &s->items, last))
            return false;
        if (s->items.count > 1)
            s->items.items[s->items.count - 2].next = s->items.count - 1;
    }
    return s->items.count > 0;
}

static bool keep_enclosing(search *s, const htn_plan *old, uint32_t from)
{
    uint32_t depth = old->items[from].depth;
    s->plan->count = 0;
    if (!array_reserve(s->mem, s->plan, depth + 1))
        return false;
    s->plan->count = depth;
    for (uint32_t i = from; depth > 0 && i-- > 0;)
        if (old->items[i].depth < depth)
            s->plan->items[--depth] = old->items[i];
    return true;
}

static bool leave_undecided(search *s)
{
    for (; s->head != NO_ITEM; s->head = s->items.items[s->head].next) {
        const item *rest = &s->items.items[s->head];
        if (!array_push(s->mem, s->plan, ((htn_entry){rest->task, rest->depth, HTN_UNDECIDED})))
            return false;
    }
    return true;
}

/* Puts the first task into the plan, and its subtasks in its place. */
static bool expand(search *s, uint32_t method, uint32_t mark)
{
    item first = s->items.items[s->head];
    const htn_method *methods = s->problem->tasks[first.task].methods;
    if (!array_push(s->mem, &s->choices, ((choice){s->head, s->items.count, mark, s->steps})) ||
        !array_push(s->mem, s->plan, ((htn_entry){first.task, first.depth, method})))
        return false;
    s->head = first.next;
    s->steps += !methods;
    for (uint32_t i = methods ? methods[method].count : 0; i-- > 0;)
        if (!put_in_front(s, methods[method].subtasks[i], first.depth + 1))
            return false;
    return true;
}

/* Takes back the last entry, and returns the next method to try there. */
static uint32_t backtrack(search *s)
{
    choice last = s->choices.items[--s->choices.count];
    s->problem->undo(s->problem->user, last.mark);
    s->head = last.item;
    s->items.count = last.item_count;
    s->steps = last.steps;
    return s->plan->items[--s->plan->count].method + 1;
}

static htn_result decompose(search *s, uint32_t methods_below)
{
    const htn_problem *problem = s->problem;
    for (uint32_t method = 0; s->head != NO_ITEM;) {
        item first = s->items.items[s->head];
        const htn_task *task = &problem->tasks[first.task];
        if (task->later && s->steps)
            return leave_undecided(s) ? HTN_FOUND : HTN_NO_MEMORY;
        if (++s->tries > problem->try_limit)
            return HTN_TOO_LONG;
        uint32_t end = task->methods ? task->method_count : 1, mark = problem->mark(problem->user);
        end = !s->choices.count && methods_below < end ? methods_below : end;
        if (task->methods && first.depth >= problem->depth_limit) {
            s->too_deep = true;
            end = 0;
        }
        while (method < end && !problem->admits(problem->user, first.task, method))
            method++;
        if (task->methods)
            problem->tried(problem->user, first.task, method >= end);
        if (method < end) {
            if (!expand(s, method, mark))
                return HTN_NO_MEMORY;
            method = 0;
        } else if (s->choices.count) {
            method = backtrack(s);
        } else {
            return s->too_deep ? HTN_TOO_DEEP : HTN_IMPOSSIBLE;
        }
    }
    return HTN_FOUND;
}

htn_result htn_replan(memory *mem, const htn_problem *problem, const htn_plan *old, uint32_t from,
                      uint32_t methods_below, htn_plan *made)
{
    search s = {mem, problem, made};
    uint32_t mark = problem->mark(problem->user);
    htn_result result = keep_enclosing(&s, old, from) && list_rest(&s, old, from)
                            ? decompose(&s, methods_below)
                            : HTN_NO_MEMORY;
    problem->undo(problem->user, mark);
    array_free(mem, &s.items);
    array_free(mem, &s.choices);
    return result;
}
