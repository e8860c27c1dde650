/* Which operands each operator takes, and the messages for those that do not fit. */
#include "core/term.h"

#include <string.h>

enum { QUOTED_LENGTH = 200 };

bool expression_blame(const expression *in, fault *into)
{
    return fault_append(into, " in \"%.*s%s\"", QUOTED_LENGTH, in->source,
                        strlen(in->source) > QUOTED_LENGTH ? "..." : "");
}

bool expression_refuse_key(const expression *in, const char *whose, const nearest *search,
                           fault *into)
{
    fault_set(into, WITS_ERROR_LOAD, "no key \"%.80s\"%s", search->wanted, whose);
    if (strcmp(in->source, search->wanted) != 0)
        expression_blame(in, into);
    return search->best ? fault_suggest(into, search)
                        : fault_append(into, "; declare it in the blackboard%s", whose);
}

static bool is_open(term_type type)
{
    return type == TYPE_ANY || type == WITS_NIL;
}

wits_type expression_type(const expression *of)
{
    return is_open(of->root->type) ? WITS_NIL : (wits_type)of->root->type;
}

static bool may_be(term_type type, wits_type wanted)
{
    return is_open(type) || type == (term_type)wanted;
}

/* `part` is of a type that does not fit. */
static bool refuse(const expression *in, const term *part, term_type type, const char *wanted,
                   fault *into)
{
    int length = (int)(part->to - part->from);
    fault_set(into, WITS_ERROR_TYPE, "%.*s is %s, not %s,", length < 80 ? length : 80,
              in->source + part->from, type_phrase((wits_type)type), wanted);
    return expression_blame(in, into);
}

/* Both must be numbers, or both of the `other` type. */
static bool alike(const expression *in, const term *t, term_type a, term_type b, wits_type other,
                  fault *into)
{
    if (!may_be(a, WITS_NUMBER) && !may_be(a, other))
        return refuse(in, t->a, a, "a number", into);
    if (is_open(a) ? may_be(b, WITS_NUMBER) || may_be(b, other) : may_be(b, (wits_type)a))
        return true;
    return refuse(in, t->b, b, is_open(a) ? "a number" : type_phrase((wits_type)a), into);
}

static bool type_field(const expression *in, const term *t, term_type a, term_type *result,
                       fault *into)
{
    *result = a == WITS_VEC ? WITS_NUMBER : TYPE_ANY;
    if (a == WITS_VEC && (t->name->length != 1 || !strchr("xyz", t->name->bytes[0]))) {
        fault_set(into, WITS_ERROR_TYPE, "a vec has x, y and z, not \"%.80s\",", t->name->bytes);
        return expression_blame(in, into);
    }
    if (a == WITS_VEC || may_be(a, WITS_AGENT))
        return true;
    refuse(in, t->a, a, "an agent or a vec", into);
    return a == WITS_TABLE && fault_append(into, "; look into a table with a function");
}

static bool type_product(const expression *in, const term *t, term_type a, term_type b,
                         term_type *result, fault *into)
{
    bool scales_b = t->op == TERM_MULTIPLY && a != WITS_VEC;
    if (!may_be(a, WITS_NUMBER) && a != WITS_VEC)
        return refuse(in, t->a, a, "a number", into);
    if (!may_be(b, WITS_NUMBER) && !(scales_b && b == WITS_VEC))
        return refuse(in, t->b, b, "a number", into);
    *result = a == WITS_VEC || b == WITS_VEC                 ? WITS_VEC
              : a == TYPE_ANY || (scales_b && b == TYPE_ANY) ? TYPE_ANY
                                                             : WITS_NUMBER;
    return true;
}

bool term_typing(const expression *in, const term *t, term_type a, term_type b, term_type *result,
                 fault *into)
{
    *result = WITS_BOOLEAN;
    switch (t->op) {
    case TERM_NOT:
    case TERM_EQUAL:
    case TERM_UNEQUAL:
    case TERM_THEN:
        return true;
    case TERM_AND:
    case TERM_OR:
        *result = a == b ? a : TYPE_ANY;
        return true;
    case TERM_LESS:
    case TERM_AT_MOST:
    case TERM_MORE:
    case TERM_AT_LEAST:
        return alike(in, t, a, b, WITS_STRING, into);
    case TERM_FIELD:
        return type_field(in, t, a, result, into);
    case TERM_DISTANCE:
        *result = WITS_NUMBER;
        if (a == WITS_AGENT || b == WITS_AGENT)
            return refuse(in, a == WITS_AGENT ? t->a : t->b, WITS_AGENT, "a vec", into) ||
                   fault_append(into, "; add .pos to it");
        return alike(in, t, a, b, WITS_VEC, into);
    case TERM_ADD:
    case TERM_SUBTRACT:
    case TERM_NEGATE:
        *result = !is_open(a) ? a : !is_open(b) ? b : TYPE_ANY;
        return alike(in, t, a, b, WITS_VEC, into);
    case TERM_MULTIPLY:
    case TERM_DIVIDE:
        return type_product(in, t, a, b, result, into);
    case TERM_ASSIGN:
        if (t->a->op == TERM_KEY && t->a->key->read_only)
            return fault_set(into, WITS_ERROR_LOAD,
                             "key \"%s\" is kept by the engine, and cannot be written",
                             t->a->key->name->bytes);
        return is_open(a) || may_be(b, (wits_type)a) ||
               refuse(in, t->b, b, type_phrase((wits_type)a), into);
    default:
        *result = WITS_NUMBER;
        return alike(in, t, a, b, WITS_NUMBER, into);
    }
}

static bool check(const expression *in, const term *t, const scope *world_keys, term_type *type,
                  fault *into)
{
    *type = t ? t->type : WITS_NIL;
    if (t && t->op == TERM_WORLD) {
        const key *found = scope_find(world_keys, t->name);
        if (found) {
            *type = term_type_of(found->type);
            return true;
        }
        nearest search = {t->name->bytes};
        scope_offer(world_keys, &search);
        return expression_refuse_key(in, " of the world", &search, into);
    }
    term_type a, b;
    return !t || !t->a ||
           (check(in, t->a, world_keys, &a, into) && check(in, t->b, world_keys, &b, into) &&
            term_typing(in, t, a, b, type, into));
}

bool expression_check(const expression *of, const scope *world_keys, fault *into)
{
    term_type type;
    if (check(of, of->root, world_keys, &type, into))
        return true;
    into->status = WITS_ERROR_LOAD;
    return false;
}
