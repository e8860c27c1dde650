/* job: a kind of job, as a brain has it. Its parent runs it while the agent has such a job. */
#include "base/hash.h"
#include "jobs/jobs.h"
#include "jobs/posting.h"

uint64_t job_kind_print(const node *act)
{
    const job_def *def = act->def;
    const double rule[] = {def->pause,  def->growth, def->longest,
                           def->demote, def->tries,  def->within};
    uint64_t hash = hash_word(def->place ? def->place->hash : 0, def->reach);
    for (size_t i = 0; i < COUNT_OF(rule); i++)
        hash = hash_number(hash, rule[i]);
    for (const key *each = def->args->first; each; each = each->next)
        hash = hash_word(hash_word(hash, each->name->hash), each->type);
    for (uint32_t i = 0; i < def->cares.count; i++)
        hash = hash_word(hash, def->cares.items[i].as.string->hash);
    return hash_word(hash, def->on_end != 0);
}

/* The board works a formula out between turns, when only the brain's own frame is at hand. */
static bool check_formula(const formula *of, const char *what, wits_type wanted, fault *into)
{
    const expression *source = of->expression;
    if (!source)
        return true;
    for (const key_read *each = source->reads; each; each = each->next)
        if (each->key && !each->key->wide)
            return fault_set(into, WITS_ERROR_LOAD,
                             "%s cannot read \"%s\", a key of an act chosen at run time", what,
                             each->key->name->bytes);
    wits_type type = expression_type(source);
    return wanted == WITS_NIL || type == WITS_NIL || type == wanted ||
           fault_set(into, WITS_ERROR_LOAD, "%s must be %s, but \"%.200s\" is %s", what,
                     type_phrase(wanted), source->source, type_phrase(type));
}

static bool job_prepare(node *n, fault *into)
{
    const job_def *def = n->def;
    n->own_keys = NULL;
    return check_formula(&def->cost, "cost", WITS_NUMBER, into) &&
           check_formula(&def->can, "can", WITS_NIL, into) &&
           check_formula(&def->wanted, "wanted", WITS_NIL, into);
}

static const act_param job_params[] = {
    ACT_PARAM(job_def, args, PARAM_KEYS),      ACT_PARAM(job_def, category, PARAM_SYMBOL),
    ACT_PARAM(job_def, cost, PARAM_FORMULA),   ACT_PARAM(job_def, can, PARAM_FORMULA),
    ACT_PARAM(job_def, wanted, PARAM_FORMULA), ACT_PARAM(job_def, pause, PARAM_NUMBER),
    ACT_PARAM(job_def, growth, PARAM_NUMBER),  ACT_PARAM(job_def, longest, PARAM_NUMBER),
    ACT_PARAM(job_def, demote, PARAM_NUMBER),  ACT_PARAM(job_def, tries, PARAM_NUMBER),
    ACT_PARAM(job_def, cares, PARAM_VALUES),   ACT_PARAM(job_def, place, PARAM_SYMBOL),
    ACT_PARAM(job_def, reach, PARAM_BOOLEAN),  ACT_PARAM(job_def, on_end, PARAM_CONSTANT),
    ACT_PARAM(job_def, within, PARAM_NUMBER),
};

const act_kind job_kind = {"job", ACT_SOLITARY | ACT_INSTANT, ACT_DEF(job_def, job_params),
                           .tick = holder_tick, .prepare = job_prepare};
