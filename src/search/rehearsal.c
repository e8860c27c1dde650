/* Whether a plan still works, found out without grounding or search. */
#include "base/hash.h"
#include "search/domain.h"

static uint64_t atom_key(const puzzle *p, const lifted_atom *atom, const lifted_term *arguments)
{
    uint64_t hash = hash_word(0, atom->relation);
    for (uint32_t i = 0; i < p->domain->lifted.relations[atom->relation].arity; i++)
        hash = hash_word(hash, (uint64_t)lifted_bind(atom->terms[i], arguments));
    return hash | 1;
}

static int64_t value_of(const puzzle *p, const lifted_atom *atom, const lifted_term *arguments)
{
    const lifted_relation *relation = &p->domain->lifted.relations[atom->relation];
    if (relation->kind == LIFTED_EQUALITY)
        return lifted_bind(atom->terms[0], arguments) == lifted_bind(atom->terms[1], arguments);
    const int64_t *found = map_get(&p->values, atom_key(p, atom, arguments));
    return found ? *found : relation_clamp(relation, 0);
}

static bool set_value(puzzle *p, const lifted_atom *atom, const lifted_term *arguments, int64_t to)
{
    uint64_t key = atom_key(p, atom, arguments);
    int64_t *cell = map_get(&p->values, key);
    if (!cell && (!(cell = arena_alloc(&p->arena, sizeof *cell)) ||
                  !map_put(p->arena.mem, &p->values, key, cell)))
        return false;
    *cell = to;
    return true;
}

/* Passes over the tests that have a parameter beyond the first `bound`. */
static bool tests_hold(const puzzle *p, const lifted_test *tests, uint32_t count,
                       const lifted_term *arguments, uint32_t bound)
{
    for (uint32_t i = 0; i < count; i++) {
        const lifted_atom *atom = &tests[i].atom;
        bool known = true;
        for (uint32_t j = 0; j < p->domain->lifted.relations[atom->relation].arity; j++)
            known &= atom->terms[j] > LIFTED_PARAMETER(bound);
        int64_t value = known ? value_of(p, atom, arguments) : 0;
        if (known && (value < tests[i].least || value > tests[i].most))
            return false;
    }
    return true;
}

/* A domain's types are one level deep. */
static bool is_of_type(const puzzle *p, lifted_term object, uint32_t type)
{
    const lifted_domain *lifted = &p->domain->lifted;
    uint32_t own = p->objects.items[object].type;
    for (uint32_t i = 0; i < lifted->subtype_count; i++)
        if (lifted->subtypes[i].sub == own && lifted->subtypes[i].super == type)
            return true;
    return own == type;
}

static bool is_broken(const puzzle *p, const lifted_schema *rule, lifted_term *arguments,
                      uint32_t bound)
{
    if (!tests_hold(p, rule->tests, rule->test_count, arguments, bound))
        return false;
    if (bound == rule->parameter_count)
        return true;
    for (uint32_t object = 0; object < p->objects.count; object++) {
        arguments[bound] = (lifted_term)object;
        if (is_of_type(p, arguments[bound], rule->types[bound]) &&
            is_broken(p, rule, arguments, bound + 1))
            return true;
    }
    return false;
}

/* False if an object is gone. */
static bool find_arguments(const puzzle *p, const plan_step *step, lifted_term *arguments)
{
    const lifted_schema *schema = domain_action(p->domain, step->action);
    packed names = step->names;
    for (uint32_t i = 0; i < schema->parameter_count; i++) {
        arguments[i] = puzzle_object(p, unpack_name(&names));
        if (arguments[i] < 0 || !is_of_type(p, arguments[i], schema->types[i]))
            return false;
    }
    return true;
}

bool rehearsal_allows(const puzzle *p, const plan_step *step)
{
    const domain *of = p->domain;
    lifted_term arguments[PARAMETER_LIMIT] = {0};
    if (!find_arguments(p, step, arguments))
        return false;
    for (const lifted_schema *each = domain_action(of, step->action);
         each < domain_action(of, step->action + 1); each++)
        if (tests_hold(p, each->tests, each->test_count, arguments, PARAMETER_LIMIT))
            return true;
    return false;
}

/* With some arguments two effects meet on one atom, and then making true wins. */
static bool is_overruled(const puzzle *p, const lifted_schema *schema, const lifted_effect *effect,
                         const lifted_term *arguments)
{
    for (uint32_t i = 0; i < schema->effect_count; i++) {
        const lifted_effect *other = &schema->effects[i];
        if (other->amount > effect->amount &&
            atom_key(p, &other->atom, arguments) == atom_key(p, &effect->atom, arguments))
            return true;
    }
    return false;
}

bool rehearsal_shows(const puzzle *p, const plan_step *step, const uint32_t *marks)
{
    const lifted_schema *schema = domain_action(p->domain, step->action);
    lifted_term arguments[PARAMETER_LIMIT] = {0};
    if (!find_arguments(p, step, arguments))
        return true;
    for (uint32_t i = 0; i < schema->effect_count; i++) {
        const lifted_effect *effect = &schema->effects[i];
        if (marks[effect->atom.relation] && !effect->adds &&
            value_of(p, &effect->atom, arguments) != effect->amount &&
            !is_overruled(p, schema, effect, arguments))
            return false;
    }
    return true;
}

/* Making false comes first, so that making true wins. */
static bool take_step(puzzle *p, const plan_step *step)
{
    const lifted_domain *lifted = &p->domain->lifted;
    const lifted_schema *schema = domain_action(p->domain, step->action);
    lifted_term arguments[PARAMETER_LIMIT] = {0};
    if (!rehearsal_allows(p, step) || !find_arguments(p, step, arguments))
        return false;
    for (uint32_t i = 0, count = schema->effect_count; i < 2 * count; i++) {
        const lifted_effect *effect = &schema->effects[i < count ? i : i - count];
        const lifted_relation *relation = &lifted->relations[effect->atom.relation];
        if ((effect->amount == 0) != (i < count))
            continue;
        int64_t to = effect->amount + (effect->adds ? value_of(p, &effect->atom, arguments) : 0);
        if (to < relation->least || to > relation->most ||
            !set_value(p, &effect->atom, arguments, to))
            return false;
    }
    for (uint32_t i = 0; i < lifted->rule_count; i++)
        if (is_broken(p, &lifted->rules[i], arguments, 0))
            return false;
    return true;
}

bool rehearse(puzzle *p, packed steps, uint32_t most)
{
    static const lifted_term none[PARAMETER_LIMIT];
    map_free(p->arena.mem, &p->values);
    for (uint32_t i = 0; i < p->facts.count; i++)
        if (!set_value(p, &p->facts.items[i].atom, none, (int64_t)p->facts.items[i].value))
            return false;
    for (plan_step step; most && step_read(p->domain, &steps, &step); most--)
        if (!take_step(p, &step))
            return false;
    return true;
}

bool rehearsal_meets_goal(const puzzle *p)
{
    static const lifted_term none[PARAMETER_LIMIT];
    return tests_hold(p, p->problem.goal, p->problem.goal_count, none, PARAMETER_LIMIT);
}
