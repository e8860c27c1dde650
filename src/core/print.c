/* Prints tell whether a script has been edited since a save. They are the same on every platform.
 */
#include "base/hash.h"
#include "core/formula.h"

static uint64_t print_value(uint64_t hash, const value *of)
{
    return of->type == WITS_TABLE ? hash_word(hash, WITS_TABLE) : value_hash(NULL, hash, of);
}

static uint64_t print_keys(uint64_t hash, const scope *keys)
{
    for (const key *each = keys ? keys->first : NULL; each; each = each->next) {
        hash = hash_word(hash_word(hash, each->name->hash), each->type);
        hash = hash_number(hash_number(hash, each->drift.rate), each->drift.least);
        hash = hash_number(hash, each->drift.most);
    }
    return hash;
}

static uint64_t print_source(uint64_t hash, const expression *of)
{
    return hash_string(hash, of ? of->source : NULL);
}

static uint64_t print_param(uint64_t hash, param_type type, const void *given)
{
    switch (type) {
    case PARAM_NUMBER:
        return hash_number(hash, *(const double *)given);
    case PARAM_BOOLEAN:
        return hash_word(hash, *(const bool *)given);
    case PARAM_SYMBOL:
        return hash_word(hash, *(symbol *const *)given ? (*(symbol *const *)given)->hash : 0);
    case PARAM_VALUES:
        for (uint32_t i = 0; i < ((const value_list *)given)->count; i++)
            hash = print_value(hash, &((const value_list *)given)->items[i]);
        return hash;
    case PARAM_CONSTANT:
        return hash_word(hash, *(const script_constant *)given != 0);
    case PARAM_FORMULA:
        return hash_word(print_source(hash, ((const formula *)given)->expression),
                         ((const formula *)given)->function != 0);
    case PARAM_ASSIGNMENTS:
        return print_source(hash, *(const expression *const *)given);
    default:
        return hash;
    }
}

uint64_t node_arguments_print(const node *n)
{
    for (size_t i = 0; i < n->kind->param_count; i++)
        if (n->kind->params[i].type == PARAM_VALUES && strcmp(n->kind->params[i].name, "args") == 0)
            return print_param(0, n->kind->params[i].type,
                               (char *)n->def + n->kind->params[i].offset);
    return n->arguments;
}

uint64_t node_print(const node *n)
{
    uint64_t hash = hash_word(hash_string(0, n->kind->name), n->name ? n->name->hash : 0);
    for (size_t i = 0; i < n->kind->param_count; i++)
        hash = print_param(hash, n->kind->params[i].type,
                           (const char *)n->def + n->kind->params[i].offset);
    hash = print_keys(hash_word(hash, n->arguments), n->own_keys);
    for (uint32_t i = 0; i < n->child_count; i++)
        hash = hash_word(hash, node_print(&n->children[i]));
    return hash;
}

uint64_t program_print(program *p)
{
    if (!p->print)
        p->print =
            print_keys(p->root ? node_print(p->root) : 0, p->wide ? p->brain->keys : NULL) | 1;
    return p->print;
}
