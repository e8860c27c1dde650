/* A packed question: reading it, grounding it, and putting its answer into bytes or words. */
#include "base/hash.h"
#include "search/domain.h"

enum {
    GROUND_ACTION_LIMIT = 100000,
    GROUND_WORK_LIMIT = 20000000,
    /* In the units of a search: */
    WORK_OF_GROUNDING = 8,
    WORK_OF_COMPILING = 50,
};

/* ---- Reading ---- */

static uint64_t name_key(const char *name)
{
    return hash_string(0, name) | 1;
}

lifted_term puzzle_object(const puzzle *p, const char *name)
{
    const lifted_term *found = map_get(&p->object_by_name, name_key(name));
    return found ? *found : -1;
}

static bool add_object(puzzle *p, const char *name, uint32_t type)
{
    lifted_term *number = arena_alloc(&p->arena, sizeof *number);
    if (!number)
        return false;
    *number = (lifted_term)p->objects.count;
    return array_push(p->arena.mem, &p->objects, ((lifted_object){name, type})) &&
           map_put(p->arena.mem, &p->object_by_name, name_key(name), number);
}

/* These give false when out of memory. */
static bool read_atom(puzzle *p, packed *in, lifted_atom *atom)
{
    const lifted_domain *lifted = &p->domain->lifted;
    atom->relation = unpack_below(in, lifted->relation_count);
    uint32_t arity = in->broken ? 0 : lifted->relations[atom->relation].arity;
    lifted_term *terms = arena_alloc(&p->arena, arity * sizeof *terms);
    for (uint32_t i = 0; terms && i < arity; i++) {
        const char *name = unpack_name(in);
        if (puzzle_object(p, name) < 0 && !add_object(p, name, LIFTED_ANY_TYPE))
            return false;
        terms[i] = puzzle_object(p, name);
    }
    return (atom->terms = terms);
}

static bool read_scene(puzzle *p, packed *in)
{
    for (uint32_t left = unpack_count(in); left; left--) {
        uint32_t type = unpack_below(in, p->domain->lifted.type_count);
        if (!add_object(p, unpack_name(in), type))
            return false;
    }
    while (packed_left(in)) {
        lifted_fact fact;
        if (!read_atom(p, in, &fact.atom))
            return false;
        fact.value = (int32_t)unpack_word(in);
        if (!array_push(p->arena.mem, &p->facts, fact))
            return false;
    }
    return true;
}

static bool read_goal(puzzle *p, packed *in)
{
    uint32_t count = p->problem.goal_count = unpack_count(in);
    lifted_test *goal = arena_alloc(&p->arena, count * sizeof *goal);
    for (uint32_t i = 0; goal && i < count; i++) {
        if (!read_atom(p, in, &goal[i].atom))
            return false;
        goal[i].least = (int32_t)unpack_word(in);
        goal[i].most = (int32_t)unpack_word(in);
    }
    return (p->problem.goal = goal);
}

bool puzzle_read(puzzle *p, packed question, fault *into)
{
    p->fast = unpack_word(&question);
    p->node_limit = unpack_word(&question);
    double bytes = unpack_number(&question);
    p->memory_limit = bytes >= 1 && bytes < (double)SIZE_MAX ? (size_t)bytes : 0;
    packed goal = question, always = p->domain->scene;
    for (uint32_t left = unpack_count(&question); left; left--) {
        domain_skip_atom(p->domain, &question);
        unpack_number(&question); /* its two bounds */
    }
    if (!read_scene(p, &always) || !read_scene(p, &question) || !read_goal(p, &goal))
        return fault_no_memory(into);
    p->problem.objects = p->objects.items;
    p->problem.object_count = p->objects.count;
    p->problem.facts = p->facts.items;
    p->problem.fact_count = p->facts.count;
    return (!always.broken && !question.broken && p->objects.count >= p->domain->object_count) ||
           fault_set(into, WITS_ERROR_ARGUMENT, "that is no question for this domain");
}

void puzzle_free(puzzle *p)
{
    memory *mem = p->arena.mem;
    strips_task_free(p->task);
    grounding_free(p->ground);
    map_free(mem, &p->values);
    map_free(mem, &p->object_by_name);
    array_free(mem, &p->objects);
    array_free(mem, &p->facts);
    arena_free(&p->arena);
    *p = (puzzle){p->domain, {mem}};
}

/* ---- Solving ---- */

uint64_t puzzle_ground(puzzle *p)
{
    lifted_limits limits = {GROUND_ACTION_LIMIT, .work = GROUND_WORK_LIMIT};
    p->ground = lifted_ground(p->arena.mem, &p->domain->lifted, &p->problem, &limits);
    if (!p->ground || p->ground->status == LIFTED_OUT_OF_MEMORY)
        return 0;
    if (p->ground->status == LIFTED_GROUNDED &&
        !(p->task = strips_compile(p->arena.mem, &p->ground->model)))
        return 0;
    return p->ground->work * WORK_OF_GROUNDING +
           (puzzle_action_count(p) + (uint64_t)1) * WORK_OF_COMPILING;
}

static uint32_t action_at(const puzzle *p, uint32_t index)
{
    return p->domain->action_of[p->ground->actions[index].schema - p->domain->lifted.schemas];
}

static void pack_arguments(const puzzle *p, uint32_t index, text *out)
{
    lifted_instance action = p->ground->actions[index];
    for (uint32_t i = 0; i < action.schema->parameter_count; i++)
        pack_name(out, p->objects.items[action.arguments[i]].name);
}

plan_step puzzle_step(const puzzle *p, uint32_t index, text *room)
{
    text_clear(room);
    pack_arguments(p, index, room);
    return (plan_step){action_at(p, index), p->ground->model.actions[index].cost,
                       packed_text(room)};
}

void puzzle_begin(const puzzle *p, strips_search *search, const double *costs)
{
    strips_question question = p->ground->question;
    question.costs = costs;
    question.mode = p->fast ? STRIPS_FAST : STRIPS_CHEAPEST;
    question.node_limit = p->node_limit;
    question.memory_limit = p->memory_limit;
    strips_begin(search, p->task, &question);
}

void puzzle_answer(const puzzle *p, strips_search *search, const double *costs, text *out)
{
    const strips_result *result = search ? strips_outcome(search) : NULL;
    if (!result || result->status != STRIPS_FOUND) {
        bool settled =
            result ? result->status == STRIPS_NO_PLAN : p->ground->status == LIFTED_UNREACHABLE;
        pack_word(out, settled ? ANSWER_IMPOSSIBLE : ANSWER_LIMIT);
        lifted_say_failure(out, p->ground, search);
        return;
    }
    pack_word(out, result->cheapest ? ANSWER_CHEAPEST : ANSWER_ANY);
    for (uint32_t i = 0; i < result->step_count; i++) {
        uint32_t index = result->steps[i];
        double cost = costs ? costs[index] : p->ground->model.actions[index].cost;
        step_write(out, &(plan_step){action_at(p, index), cost});
        pack_arguments(p, index, out);
    }
}

/* ---- Why an action was not used ---- */

/* Of the ways in which an action's instances fare, the one that comes nearest to being used. */
static uint32_t most_promising(const puzzle *p, strips_search *search, uint32_t action, text *out)
{
    static const int promise[] = {[STRIPS_NOT_RELEVANT] = 1,
                                  [STRIPS_NEVER_APPLIES] = 2,
                                  [STRIPS_NOT_AVAILABLE] = 3,
                                  [STRIPS_NOT_CHOSEN] = 4,
                                  [STRIPS_USED] = 5};
    uint32_t best = STRIPS_NONE;
    int best_promise = 0;
    strips_verdict verdict;
    for (uint32_t i = 0; i < puzzle_action_count(p); i++) {
        if (action_at(p, i) != action)
            continue;
        if (!strips_why_not(search, i, &verdict)) {
            out->cut = true;
        } else if (promise[verdict.use] > best_promise) {
            best_promise = promise[verdict.use];
            best = i;
        }
    }
    return best;
}

static void say_verdict(const puzzle *p, const strips_result *result, const strips_verdict *verdict,
                        text *out)
{
    if (verdict->use == STRIPS_USED) {
        text_add(out, " is in the plan");
    } else if (verdict->use == STRIPS_NOT_AVAILABLE) {
        text_add(out, " is not available");
    } else if (verdict->use == STRIPS_NOT_RELEVANT) {
        text_add(out, " brings about nothing that the goal needs");
    } else if (verdict->use == STRIPS_NEVER_APPLIES && verdict->link_count) {
        const strips_test *test = &verdict->links->test;
        lifted_test named = {p->ground->variables[test->variable], test->least, test->most};
        text_add(out, " needs ");
        lifted_say_test(out, p->ground, &named, NULL);
        text_add(out, ", which no available action can bring about");
    } else if (result->status != STRIPS_FOUND) {
        text_add(out, " could help, but no plan was found");
    } else {
        text_format(out, " could help, but a plan without it costs %s%s",
                    number_text(result->cost, 6).bytes,
                    result->cheapest ? ", and none costs less" : "");
    }
}

void puzzle_say_why_not(const puzzle *p, strips_search *search, uint32_t action, text *out)
{
    uint32_t best = most_promising(p, search, action, out);
    strips_verdict verdict;
    if (p->ground->status != LIFTED_GROUNDED && p->ground->status != LIFTED_UNREACHABLE) {
        lifted_say_failure(out, p->ground, NULL);
    } else if (best == STRIPS_NONE) {
        lifted_say_absence(out, p->ground, domain_action(p->domain, action));
    } else if (strips_why_not(search, best, &verdict)) {
        lifted_say_action(out, p->ground, p->ground->actions[best]);
        say_verdict(p, strips_outcome(search), &verdict, out);
    } else {
        out->cut = true;
    }
}
