/* What a key, a payload or an argument holds. A value is borrowed unless a function says that its
 * caller holds it; whoever keeps one calls value_hold, and value_drop later. */
#ifndef WITS_CORE_VALUE_H
#define WITS_CORE_VALUE_H

#include "core/types.h"

typedef struct {
    wits_type type;
    union {
        bool boolean;
        double number;
        int64_t integer;
        symbol *string; /* also of a WITS_PATH: see space/route.h */
        wits_vec vec;
        wits_agent agent;
        script_ref table;
    } as;
} value;

typedef struct {
    const value *items;
    uint32_t count;
} value_list;

static inline value value_nil(void)
{
    return (value){.type = WITS_NIL};
}

static inline value value_boolean(bool boolean)
{
    return (value){WITS_BOOLEAN, {.boolean = boolean}};
}

static inline value value_number(double number)
{
    return (value){WITS_NUMBER, {.number = number}};
}

static inline value value_string(symbol *string)
{
    return (value){WITS_STRING, {.string = string}};
}

static inline value value_vec(wits_vec vec)
{
    return (value){WITS_VEC, {.vec = vec}};
}

static inline value value_agent(wits_agent agent)
{
    return (value){WITS_AGENT, {.agent = agent}};
}

static inline bool value_truth(const value *of)
{
    return of->type == WITS_BOOLEAN ? of->as.boolean : of->type != WITS_NIL;
}

static inline bool value_is_number(const value *of)
{
    return of->type == WITS_NUMBER || of->type == WITS_INTEGER;
}

/* `of` is a number or an integer. */
static inline double value_to_number(const value *of)
{
    return of->type == WITS_INTEGER ? (double)of->as.integer : of->as.number;
}

/* Whether a double is a whole number that fits an integer. */
static inline bool number_to_integer(double number, int64_t *integer)
{
    if (!(number >= -0x1p63 && number < 0x1p63))
        return false;
    *integer = (int64_t)number;
    return (double)*integer == number;
}

bool value_has_nan(const value *of);

double vec_distance(wits_vec a, wits_vec b);

/* A new ref, with nothing behind it yet. Zero when out of memory. */
script_ref ref_make(world *w);
script_ref ref_hold(world *w, script_ref ref);
void ref_drop(world *w, script_ref ref);

value value_hold(world *w, value held);

/* Leaves nil behind. */
void value_drop(world *w, value *held);

bool value_equal(world *w, const value *a, const value *b);
uint64_t value_hash(world *w, uint64_t hash, const value *of);
void value_describe(text *out, const value *of);

/* "number", and with its article, "a number". */
const char *type_name(wits_type type);
const char *type_phrase(wits_type type);

wits_value value_to_host(const value *of);

/* The caller holds the result. NULL reads as nil. On failure the world's fault says why. */
bool value_from_host(world *w, const wits_value *given, value *out);

#endif
