/* Domains that scripts have returned, and planning in them with no agent. */
#include "api/api.h"

#include "search/domain.h"

#include <inttypes.h>

enum { DEFAULT_NODE_LIMIT = 100000, DEFAULT_MEMORY_LIMIT = 64 << 20 };

/* A domain with no parameters needs no grounding: its facts are the task's variables and its
 * schemas the task's actions. The rest is room that lasts from one question to the next. */
struct known_domain {
    symbol *packed; /* held */
    arena arena;
    domain known;
    strips_task *task; /* NULL if it has parameters or predicates */
    strips_search *search;
    int32_t *defaults, *start;
    double *costs;
    ARRAY(strips_test) goal;
    ARRAY(wits_plan_step) steps;
    text why;
    wits_plan plan;
};

/* ---- Loading ---- */

static bool is_flat(const domain *of)
{
    const lifted_domain *lifted = &of->lifted;
    return lifted->type_count == 1 && lifted->relation_count == of->value_count;
}

static strips_test *flat_tests(arena *from, const lifted_schema *schema)
{
    strips_test *tests = arena_alloc(from, schema->test_count * sizeof *tests);
    for (uint32_t i = 0; tests && i < schema->test_count; i++) {
        const lifted_test *each = &schema->tests[i];
        tests[i] = (strips_test){each->atom.relation, each->least, each->most};
    }
    return tests;
}

static bool flat_action(arena *from, const lifted_schema *schema, strips_action *made)
{
    strips_effect *effects = arena_alloc(from, schema->effect_count * sizeof *effects);
    for (uint32_t i = 0; effects && i < schema->effect_count; i++) {
        const lifted_effect *each = &schema->effects[i];
        effects[i] = (strips_effect){each->atom.relation, each->amount, each->adds};
    }
    *made = (strips_action){flat_tests(from, schema), effects, schema->test_count,
                            schema->effect_count, schema->cost};
    return made->tests && effects;
}

static bool compile(struct known_domain *d, arena *from)
{
    const lifted_domain *lifted = &d->known.lifted;
    uint32_t count = lifted->relation_count;
    strips_variable *variables = arena_alloc(from, count * sizeof *variables);
    strips_action *actions = arena_alloc(from, lifted->schema_count * sizeof *actions);
    strips_rule *rules = arena_alloc(from, lifted->rule_count * sizeof *rules);
    d->defaults = arena_alloc(&d->arena, count * sizeof(int32_t));
    d->start = arena_alloc(&d->arena, count * sizeof(int32_t));
    d->costs = arena_alloc(&d->arena, lifted->schema_count * sizeof(double));
    bool built = variables && actions && rules && d->defaults && d->start && d->costs;
    for (uint32_t i = 0; built && i < count; i++) {
        variables[i] = (strips_variable){lifted->relations[i].least, lifted->relations[i].most};
        d->defaults[i] = relation_clamp(&lifted->relations[i], 0);
    }
    for (uint32_t i = 0; built && i < lifted->schema_count; i++)
        built = flat_action(from, &lifted->schemas[i], &actions[i]);
    for (uint32_t i = 0; built && i < lifted->rule_count; i++) {
        rules[i] = (strips_rule){flat_tests(from, &lifted->rules[i]), lifted->rules[i].test_count};
        built = rules[i].tests;
    }
    strips_model model = {variables,         actions, rules, count, lifted->schema_count,
                          lifted->rule_count};
    return built && (d->task = strips_compile(from->mem, &model)) &&
           (d->search = strips_search_new(from->mem));
}

static void forget(world *w, struct known_domain *gone)
{
    strips_search_free(gone->search);
    strips_task_free(gone->task);
    array_free(w->mem, &gone->goal);
    array_free(w->mem, &gone->steps);
    text_free(&gone->why);
    arena_free(&gone->arena);
    symbol_drop(gone->packed);
    memory_free(w->mem, gone, sizeof *gone);
}

/* The bytes of a domain begin with its name. */
static bool is_newest(const api_side *api, const symbol *bytes)
{
    for (uint32_t i = api->domains.count; i-- > 0;)
        if (strcmp(api->domains.items[i]->known.name, bytes->bytes) == 0)
            return api->domains.items[i]->packed == bytes;
    return false;
}

bool api_keep_domain(world *w, symbol *bytes)
{
    if (is_newest(api_of(w), bytes))
        return true;
    struct known_domain *made = memory_alloc(w->mem, sizeof *made);
    if (!made)
        return fault_no_memory(&w->fault);
    *made = (struct known_domain){symbol_hold(bytes), {w->mem}, .why = {w->mem}};
    arena scratch = {w->mem};
    bool kept = domain_read(&made->known, &made->arena, packed_symbol(bytes), &w->fault) &&
                (((!is_flat(&made->known) || compile(made, &scratch)) &&
                  array_push(w->mem, &api_of(w)->domains, made)) ||
                 fault_no_memory(&w->fault));
    arena_free(&scratch);
    if (!kept)
        forget(w, made);
    return kept;
}

void api_forget_domains(world *w, uint32_t keep)
{
    while (api_of(w)->domains.count > keep)
        forget(w, api_of(w)->domains.items[--api_of(w)->domains.count]);
}

/* ---- Handles ---- */

static uint64_t domain_base(const world *w)
{
    return api_of(w)->brain_base + ((uint64_t)1 << 32);
}

static struct known_domain *domain_of(world *w, wits_domain handle)
{
    if (handle - domain_base(w) < api_of(w)->domains.count)
        return api_of(w)->domains.items[handle - domain_base(w)];
    api_refuse_handle(w, "domain", handle);
    return NULL;
}

static wits_domain find_domain(world *w, const char *name)
{
    nearest search = {name};
    for (uint32_t i = api_of(w)->domains.count; i-- > 0;) {
        const struct known_domain *each = api_of(w)->domains.items[i];
        if (strcmp(each->known.name, name) != 0)
            nearest_offer(&search, each->known.name);
        else if (each->task)
            return domain_base(w) + i;
        else
            return fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                             "domain \"%s\" has objects or predicates; plan in it from a script",
                             name);
    }
    fault_set(&w->fault, WITS_ERROR_ARGUMENT, "no domain \"%s\" has been loaded", name);
    return fault_suggest(&w->fault, &search);
}

wits_domain wits_find_domain(wits_world *w, const char *name)
{
    return w ? api_found(w, "domain", api_given(w, name, "name") ? find_domain(w, name) : 0) : 0;
}

wits_status wits_find_fact(wits_world *w, wits_domain handle, const char *name, uint32_t *fact)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    const struct known_domain *d = domain_of(w, handle);
    if (!d || !api_given(w, name, "name") || !api_given(w, fact, "fact"))
        return api_failure(w);
    nearest search = {name};
    for (uint32_t i = 0; i < d->known.value_count; i++) {
        if (strcmp(d->known.lifted.relations[i].name, name) == 0) {
            *fact = i;
            return WITS_OK;
        }
        nearest_offer(&search, d->known.lifted.relations[i].name);
    }
    fault_set(&w->fault, WITS_ERROR_ARGUMENT, "no fact \"%s\" in domain \"%s\"", name,
              d->known.name);
    fault_suggest(&w->fault, &search);
    return api_failure(w);
}

/* ---- Questions ---- */

static bool refuse_fact(world *w, const struct known_domain *d, uint32_t fact)
{
    return fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                     "domain \"%s\" has no fact %" PRIu32 "; wits_find_fact gives their numbers",
                     d->known.name, fact);
}

static bool take_facts(world *w, struct known_domain *d, const wits_plan_question *asked)
{
    uint32_t count = d->known.value_count;
    if ((asked->start_count && !api_given(w, asked->start, "start")) ||
        (asked->goal_count && !api_given(w, asked->goal, "goal")))
        return false;
    memcpy(d->start, d->defaults, count * sizeof(int32_t));
    for (size_t i = 0; i < asked->start_count; i++) {
        wits_fact given = asked->start[i];
        if (given.fact >= count)
            return refuse_fact(w, d, given.fact);
        d->start[given.fact] = relation_clamp(&d->known.lifted.relations[given.fact], given.value);
    }
    d->goal.count = 0;
    if (!array_reserve(w->mem, &d->goal, asked->goal_count))
        return fault_no_memory(&w->fault);
    for (size_t i = 0; i < asked->goal_count; i++) {
        wits_goal given = asked->goal[i];
        if (given.fact >= count)
            return refuse_fact(w, d, given.fact);
        d->goal.items[d->goal.count++] = (strips_test){given.fact, given.min, given.max};
    }
    return true;
}

static bool take_costs(world *w, struct known_domain *d, const wits_plan_question *asked)
{
    const domain *known = &d->known;
    if (!asked->costs)
        return !known->costs_vary ||
               fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                         "some costs of domain \"%s\" depend on an agent; give `costs`",
                         known->name);
    if (asked->cost_count != known->action_count)
        return fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                         "`cost_count` is %zu, but domain \"%s\" has %" PRIu32 " actions",
                         asked->cost_count, known->name, known->action_count);
    for (uint32_t i = 0; i < known->lifted.schema_count; i++)
        if (!cost_is_allowed(d->costs[i] = asked->costs[known->action_of[i]]))
            return fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                             "the cost of \"%s\" must be from 0 to 1e12, or INFINITY",
                             known->lifted.schemas[i].name);
    return true;
}

static bool take_steps(world *w, struct known_domain *d, const strips_result *result)
{
    if (!array_reserve(w->mem, &d->steps, result->step_count))
        return fault_no_memory(&w->fault);
    for (uint32_t i = 0; i < result->step_count; i++)
        d->steps.items[i] = (wits_plan_step){d->known.action_of[result->steps[i]],
                                             d->known.lifted.schemas[result->steps[i]].name};
    d->plan = (wits_plan){d->steps.items, result->step_count, result->cost};
    return true;
}

static void write_question(const struct known_domain *d, const strips_question *asked, text *out)
{
    pack_word(out, asked->mode == STRIPS_FAST);
    pack_word(out, asked->node_limit);
    pack_number(out, (double)asked->memory_limit);
    pack_word(out, asked->goal_count);
    for (const strips_test *each = asked->goal; each < asked->goal + asked->goal_count; each++) {
        pack_word(out, each->variable);
        pack_word(out, (uint32_t)each->least);
        pack_word(out, (uint32_t)each->most);
    }
    pack_word(out, 0);
    for (uint32_t i = 0; i < d->known.value_count; i++) {
        pack_word(out, i);
        pack_word(out, (uint32_t)asked->start[i]);
    }
}

/* The words come from a grounding, so the question is put once more, as a script's would be. */
static bool say_why(world *w, struct known_domain *d, const strips_question *asked)
{
    text question = {w->mem};
    puzzle p = {&d->known, {w->mem}};
    write_question(d, asked, &question);
    bool ready =
        !question.cut && puzzle_read(&p, packed_text(&question), &w->fault) && puzzle_ground(&p);
    double *costs = ready ? arena_alloc(&p.arena, puzzle_action_count(&p) * sizeof *costs) : NULL;
    for (uint32_t i = 0; costs && i < puzzle_action_count(&p); i++) {
        const lifted_schema *schema = p.ground->actions[i].schema;
        costs[i] = asked->costs ? asked->costs[schema - d->known.lifted.schemas] : schema->cost;
    }
    text_clear(&d->why);
    if (costs && p.task) {
        puzzle_begin(&p, d->search, costs);
        strips_step(d->search, UINT64_MAX);
    }
    if (costs && p.task && strips_outcome(d->search)->status == STRIPS_FOUND)
        text_add(&d->why, "the search was cut short by its limit");
    else if (costs)
        lifted_say_failure(&d->why, p.ground, p.task ? d->search : NULL);
    puzzle_free(&p);
    text_free(&question);
    return (costs && !d->why.cut) || fault_no_memory(&w->fault);
}

static bool answer(world *w, struct known_domain *d, const wits_plan_question *asked)
{
    strips_question question = {d->start,
                                d->goal.items,
                                d->goal.count,
                                asked->costs ? d->costs : NULL,
                                asked->fast ? STRIPS_FAST : STRIPS_CHEAPEST,
                                .node_limit =
                                    asked->node_limit ? asked->node_limit : DEFAULT_NODE_LIMIT};
    question.memory_limit = asked->memory_limit ? asked->memory_limit : DEFAULT_MEMORY_LIMIT;
    strips_begin(d->search, d->task, &question);
    strips_status status = strips_step(d->search, UINT64_MAX);
    if (status == STRIPS_FOUND)
        return take_steps(w, d, strips_outcome(d->search));
    if (status == STRIPS_OUT_OF_MEMORY || !say_why(w, d, &question))
        return fault_no_memory(&w->fault);
    d->plan = (wits_plan){.why = text_string(&d->why), .cut_short = status != STRIPS_NO_PLAN};
    return true;
}

wits_status wits_make_plan(wits_world *w, wits_domain handle, const wits_plan_question *question,
                           const wits_plan **plan)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    struct known_domain *d = domain_of(w, handle);
    if (!d || !api_given(w, question, "question") || !api_given(w, plan, "plan"))
        return api_failure(w);
    wits_plan_question resized;
    if (question->size != sizeof resized) {
        resized = (wits_plan_question){0};
        if (!api_read_def(&resized, sizeof resized, question, &w->fault))
            return api_failure(w);
        question = &resized;
    }
    if (!take_facts(w, d, question) || !take_costs(w, d, question) || !answer(w, d, question))
        return api_failure(w);
    *plan = &d->plan;
    return WITS_OK;
}
