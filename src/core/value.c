#include "core/value.h"

#include "base/hash.h"
#include "core/world.h"

#include <inttypes.h>
#include <math.h>

bool value_has_nan(const value *of)
{
    if (of->type == WITS_VEC)
        return isnan(of->as.vec.x) || isnan(of->as.vec.y) || isnan(of->as.vec.z);
    return of->type == WITS_NUMBER && isnan(of->as.number);
}

double vec_distance(wits_vec a, wits_vec b)
{
    double x = a.x - b.x, y = a.y - b.y, z = a.z - b.z;
    return sqrt(x * x + y * y + z * z);
}

script_ref ref_make(world *w)
{
    return pool_take(w->mem, &w->refs, 1);
}

script_ref ref_hold(world *w, script_ref ref)
{
    if (ref)
        ++*pool_word(&w->refs, ref);
    return ref;
}

void ref_drop(world *w, script_ref ref)
{
    if (!ref || --*pool_word(&w->refs, ref) > 0)
        return;
    w->script->release(w, ref);
    pool_give(&w->refs, ref);
}

value value_hold(world *w, value held)
{
    if (held.type == WITS_STRING || held.type == WITS_PATH)
        symbol_hold(held.as.string);
    else if (held.type == WITS_TABLE)
        ref_hold(w, held.as.table);
    return held;
}

void value_drop(world *w, value *held)
{
    if (held->type == WITS_STRING || held->type == WITS_PATH)
        symbol_drop(held->as.string);
    else if (held->type == WITS_TABLE)
        ref_drop(w, held->as.table);
    *held = value_nil();
}

bool value_equal(world *w, const value *a, const value *b)
{
    if (a->type != b->type)
        return value_is_number(a) && value_is_number(b) && value_to_number(a) == value_to_number(b);
    switch (a->type) {
    case WITS_BOOLEAN:
        return a->as.boolean == b->as.boolean;
    case WITS_NUMBER:
        return a->as.number == b->as.number;
    case WITS_INTEGER:
        return a->as.integer == b->as.integer;
    case WITS_STRING:
    case WITS_PATH:
        return a->as.string == b->as.string;
    case WITS_VEC:
        return a->as.vec.x == b->as.vec.x && a->as.vec.y == b->as.vec.y &&
               a->as.vec.z == b->as.vec.z;
    case WITS_AGENT:
        return a->as.agent == b->as.agent;
    case WITS_TABLE:
        return a->as.table == b->as.table || w->script->same(w, a->as.table, b->as.table);
    default:
        return true;
    }
}

uint64_t value_hash(world *w, uint64_t hash, const value *of)
{
    int64_t whole;
    if (of->type == WITS_NUMBER && number_to_integer(of->as.number, &whole))
        return hash_word(hash_word(hash, WITS_INTEGER), (uint64_t)whole);
    hash = hash_word(hash, of->type);
    switch (of->type) {
    case WITS_BOOLEAN:
        return hash_word(hash, of->as.boolean);
    case WITS_NUMBER:
        return hash_number(hash, of->as.number);
    case WITS_INTEGER:
        return hash_word(hash, (uint64_t)of->as.integer);
    case WITS_STRING:
    case WITS_PATH:
        return hash_word(hash, of->as.string->hash);
    case WITS_VEC:
        return hash_vec(hash, of->as.vec);
    case WITS_AGENT:
        return hash_word(hash, agent_id(of->as.agent));
    case WITS_TABLE:
        return hash_word(hash, w->script->hash(w, of->as.table));
    default:
        return hash;
    }
}

enum { SHOWN_DIGITS = 6 };

void value_describe(text *out, const value *of)
{
    switch (of->type) {
    case WITS_BOOLEAN:
        text_add(out, of->as.boolean ? "true" : "false");
        break;
    case WITS_NUMBER:
        text_add(out, number_text(of->as.number, SHOWN_DIGITS).bytes);
        break;
    case WITS_INTEGER:
        text_format(out, "%" PRId64, of->as.integer);
        break;
    case WITS_STRING:
        text_format(out, "\"%s\"", of->as.string->bytes);
        break;
    case WITS_VEC:
        text_format(out, "%s, %s, %s", number_text(of->as.vec.x, SHOWN_DIGITS).bytes,
                    number_text(of->as.vec.y, SHOWN_DIGITS).bytes,
                    number_text(of->as.vec.z, SHOWN_DIGITS).bytes);
        break;
    case WITS_AGENT:
        text_format(out, "agent %" PRIu32, agent_id(of->as.agent));
        break;
    default:
        text_add(out, type_phrase(of->type));
    }
}

const char *type_phrase(wits_type type)
{
    static const char *const phrases[] = {"nil",        "a boolean", "a number",
                                          "an integer", "a string",  "a vec",
                                          "an agent",   "a table",   "a path"};
    return phrases[type];
}

const char *type_name(wits_type type)
{
    const char *space = strchr(type_phrase(type), ' ');
    return space ? space + 1 : type_phrase(type);
}

wits_value value_to_host(const value *of)
{
    wits_value out = {.type = of->type};
    if (of->type == WITS_STRING)
        out.as.string = of->as.string->bytes;
    else if (of->type < WITS_TABLE)
        memcpy(&out.as, &of->as, sizeof out.as);
    return out;
}

bool value_from_host(world *w, const wits_value *given, value *out)
{
    *out = value_nil();
    if (!given || given->type == WITS_NIL || (given->type == WITS_AGENT && !given->as.agent))
        return true;
    if ((unsigned)given->type >= WITS_TABLE)
        return fault_set(&w->fault, WITS_ERROR_ARGUMENT, "a host cannot pass a value of type %d",
                         (int)given->type);
    if (given->type != WITS_STRING) {
        out->type = given->type;
        memcpy(&out->as, &given->as, sizeof out->as);
        return true;
    }
    if (!given->as.string)
        return fault_set(&w->fault, WITS_ERROR_ARGUMENT, "a string value is NULL");
    symbol *string = runtime_symbol(w->shared, given->as.string);
    if (!string)
        return fault_no_memory(&w->fault);
    *out = value_string(string);
    return true;
}
