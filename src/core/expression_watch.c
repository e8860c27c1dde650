/* When an expression's value may change, so that its agent can sleep until then. */
#include "base/hash.h"
#include "core/act.h"
#include "core/blackboard.h"
#include "core/drift.h"
#include "core/term.h"

static bool drifts(const term *t)
{
    return t->op == TERM_KEY && key_drifts(t->key);
}

static bool is_steady(const term *t)
{
    return !t || (!drifts(t) && is_steady(t->a) && is_steady(t->b));
}

/* A comparison of a drifting key with something that does not drift. */
static bool is_threshold(const term *t)
{
    return t->op >= TERM_EQUAL && t->op <= TERM_AT_LEAST &&
           (drifts(t->a) ? is_steady(t->b) : drifts(t->b) && is_steady(t->a));
}

static void find_drift(expression *of, const term *t)
{
    if (!t)
        return;
    if (is_threshold(t)) {
        of->has_thresholds = true;
        return;
    }
    of->restless |= drifts(t);
    find_drift(of, t->a);
    find_drift(of, t->b);
}

void expression_find_drift(expression *of)
{
    find_drift(of, of->root);
}

static double next_threshold(const reading *r, const term *t)
{
    if (!t)
        return INFINITY;
    if (!is_threshold(t))
        return number_least(next_threshold(r, t->a), next_threshold(r, t->b));
    const key *moving = drifts(t->a) ? t->a->key : t->b->key;
    const term *steady = drifts(t->a) ? t->b : t->a;
    value level = steady->constant;
    if ((steady->op != TERM_CONSTANT && !term_value(r, steady, &level)) || !value_is_number(&level))
        return INFINITY;
    return drift_reaches(moving, column_in_frame(r->frame, moving), key_lane(moving, r->lane),
                         r->frame->world->now, value_to_number(&level));
}

double expression_steady_until(const expression *of, const frame *f, unsigned lane)
{
    return of->restless         ? f->world->now
           : of->has_thresholds ? next_threshold(&(reading){of, f, lane}, of->root)
                                : INFINITY;
}

static bool may_be_table(const term *t)
{
    return t->type == WITS_TABLE || t->type == TYPE_ANY;
}

/* All that an expression can tell of a table is that it is set, and whether it is another. */
static uint64_t fingerprint(const reading *r, const term *t, uint64_t hash)
{
    if (!t || t->op == TERM_CONSTANT || t->op == TERM_NOW || t->op == TERM_DT)
        return hash;
    if (drifts(t)) {
        const column *values = column_in_frame(r->frame, t->key);
        unsigned at = key_lane(t->key, r->lane);
        hash = hash_word(hash, column_read(r->frame->world, t->key, values, at).type);
        return hash_number(hash_number(hash, column_numbers(values)[at]),
                           drift_times(t->key, values)[at]);
    }
    bool compares = t->op == TERM_EQUAL || t->op == TERM_UNEQUAL;
    value found;
    if ((t->op <= TERM_FIELD || (compares && may_be_table(t->a) && may_be_table(t->b))) &&
        term_value(r, t, &found))
        hash = found.type == WITS_TABLE ? hash_word(hash, WITS_TABLE)
                                        : value_hash(r->frame->world, hash, &found);
    return fingerprint(r, t->b, fingerprint(r, t->a, hash));
}

uint64_t expression_fingerprint(const expression *of, const frame *f, unsigned lane, uint64_t hash)
{
    return fingerprint(&(reading){of, f, lane}, of->root, hash);
}

static void watch_board(const board *of, const symbol *name)
{
    const key *declared = of ? scope_find(&of->keys, name) : NULL;
    if (declared)
        column_in(of->state, declared)->tested = 1;
}

static NEVER_INLINE void watch_squads(const frame *f, const symbol *name, lanes set)
{
    EACH_LANE (lane, set)
        watch_board(seat_squad((seat){f->block, lane}), name);
}

void expression_watch(const expression *of, const frame *f, lanes set)
{
    world *w = f->world;
    for (const key_read *each = of->reads; each; each = each->next) {
        if (each->of_squad)
            watch_squads(f, each->name, set);
        else if (!each->key)
            watch_board(&w->board, each->name);
        else if (each->key->wide)
            column_in(f->block->state, each->key)->tested |= set;
        else
            column_in_frame(f, each->key)->tested = 1;
    }
    f->block->listening |= of->listens ? set : 0;
    f->block->awake |= of->restless ? set : 0;
    EACH_LANE (lane, of->has_thresholds && !of->restless ? set : 0)
        act_wake_at(f, lane, expression_steady_until(of, f, lane));
}
