/* Expressions for one agent: the meaning of every term. */
#include "base/maths.h"
#include "core/act.h"
#include "core/blackboard.h"
#include "core/drift.h"
#include "core/term.h"
#include "core/trial.h"

#include <math.h>

double term_compute(term_op op, double a, double b)
{
    switch (op) {
    case TERM_ADD:
        return a + b;
    case TERM_SUBTRACT:
        return a - b;
    case TERM_MULTIPLY:
        return a * b;
    case TERM_DIVIDE:
        return a / b;
    case TERM_MIN:
        return number_least(a, b);
    case TERM_MAX:
        return number_most(a, b);
    case TERM_FLOOR_DIVIDE:
        return floor(a / b);
    case TERM_MODULO: {
        double rest = fmod(a, b);
        return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
    }
    case TERM_POWER:
        return isnan(a) || isnan(b) ? NAN : maths_pow(a, b);
    case TERM_NEGATE:
        return -a;
    default:
        return fabs(a);
    }
}

/* Arithmetic on an unset key has no number for a result, which is as good as unset. */
static term_type type_now(const value *of)
{
    return of->type == WITS_NUMBER && isnan(of->as.number) ? WITS_NIL : term_type_of(of->type);
}

static double number_or_nan(const value *of)
{
    return value_is_number(of) ? value_to_number(of) : NAN;
}

static wits_vec spread(const value *of)
{
    double number = number_or_nan(of);
    return of->type == WITS_VEC ? of->as.vec : (wits_vec){number, number, number};
}

static value compute(const term *t, const value *a, const value *b)
{
    if (a->type != WITS_VEC && b->type != WITS_VEC)
        return value_number(term_compute(t->op, number_or_nan(a), number_or_nan(b)));
    wits_vec u = spread(a), v = spread(b);
    return value_vec((wits_vec){term_compute(t->op, u.x, v.x), term_compute(t->op, u.y, v.y),
                                term_compute(t->op, u.z, v.z)});
}

static double distance(const value *a, const value *b)
{
    if (a->type == WITS_VEC && b->type == WITS_VEC)
        return vec_distance(a->as.vec, b->as.vec);
    return fabs(number_or_nan(a) - number_or_nan(b));
}

static bool ordered(const value *low, const value *high, bool or_equal)
{
    if (low->type == WITS_STRING && high->type == WITS_STRING) {
        const symbol *a = low->as.string, *b = high->as.string;
        return bytes_compare(a->bytes, a->length, b->bytes, b->length) < (int)or_equal;
    }
    double a = number_or_nan(low), b = number_or_nan(high);
    return or_equal ? a <= b : a < b;
}

static bool refuse_key(const reading *r, const term *t, const scope *keys, const char *whose)
{
    fault *into = &r->frame->world->fault;
    nearest search = {t->name->bytes};
    scope_offer(keys, &search);
    expression_refuse_key(r->in, whose, &search, into);
    into->status = WITS_ERROR_ARGUMENT;
    return false;
}

static bool foreign_cell(const reading *r, const term *t, wits_agent other, cell *found)
{
    world *w = r->frame->world;
    seat at = seat_of_living(w, other);
    const brain *mind = at.block->brain;
    const key *declared = scope_find(mind->keys, t->name);
    *found = declared ? cell_of_agent(at, declared) : (cell){w, at, .name = t->name};
    if (declared || mind->open || loose_find(at, t->name))
        return true;
    char whose[100];
    text out = text_in(whose, sizeof whose);
    text_format(&out, " of brain \"%.80s\"", mind->name->bytes);
    return refuse_key(r, t, mind->keys, whose);
}

static bool field_value(const reading *r, const term *t, const value *of, value *out)
{
    cell from;
    *out = value_nil();
    if (of->type == WITS_VEC) {
        char part = t->name->bytes[0];
        *out = value_number(part == 'x' ? of->as.vec.x : part == 'y' ? of->as.vec.y : of->as.vec.z);
    } else if (of->type == WITS_AGENT) {
        if (!foreign_cell(r, t, of->as.agent, &from))
            return false;
        *out = cell_read(&from);
    }
    return true;
}

/* With no squad, the cell has no key. */
static bool squad_cell(const reading *r, const term *t, cell *found)
{
    world *w = r->frame->world;
    board *squad = seat_squad((seat){r->frame->block, r->lane});
    const key *declared = squad ? scope_find(&squad->keys, t->name) : NULL;
    *found = declared ? cell_of_board(w, squad, declared) : (cell){w};
    if (declared || !squad)
        return true;
    char whose[120];
    text out = text_in(whose, sizeof whose);
    text_format(&out, " of %s", board_title(squad));
    return refuse_key(r, t, &squad->keys, whose);
}

static NEVER_INLINE bool squad_value(const reading *r, const term *t, value *out)
{
    cell from;
    bool known = squad_cell(r, t, &from);
    *out = from.key ? cell_read(&from) : value_nil();
    return known;
}

/* Nil unless the agent has a job with that argument. */
static NEVER_INLINE value job_value(const reading *r, const key *declared)
{
    const agent_extras *extras = seat_extras((seat){r->frame->block, r->lane});
    const job_arguments *job = extras ? extras->job : NULL;
    const key *found = job ? scope_find(job->keys, declared->name) : NULL;
    if (!found || found->type != declared->type)
        return value_nil();
    return value_alive(r->frame->world, job->values[found->index]);
}

/* `t` names a key of the agent or of the world. */
static cell near_cell(const reading *r, const term *t)
{
    world *w = r->frame->world;
    if (t->op == TERM_KEY)
        return cell_in_frame(r->frame, t->key, r->lane);
    if (t->op == TERM_WORLD)
        return cell_of_world(w, scope_find(&w->board.keys, t->name));
    return (cell){w, {r->frame->block, r->lane}, .name = t->name};
}

static value leaf_value(const reading *r, const term *t)
{
    const frame *f = r->frame;
    if (t->op == TERM_CONSTANT)
        return t->constant;
    if (t->op == TERM_NOW)
        return value_number(f->world->now);
    if (t->op == TERM_DT)
        return value_number(seat_dt((seat){f->block, r->lane}));
    if (t->op == TERM_KEY && t->key->wide && !r->as_tested)
        return column_read(f->world, t->key, column_in(f->block->state, t->key), r->lane);
    if (t->op == TERM_SELF)
        return value_agent(f->block->handles[r->lane]);
    if (t->op == TERM_JOB)
        return job_value(r, t->key);
    cell from = near_cell(r, t);
    return r->as_tested ? cell_read_tested(&from) : cell_read(&from);
}

static bool apply(const reading *r, const term *t, const value *a, const value *b, value *out)
{
    world *w = r->frame->world;
    term_type type;
    bool checked = t->a->type != TYPE_ANY && (!t->b || t->b->type != TYPE_ANY);
    if (!checked && !term_typing(r->in, t, type_now(a), type_now(b), &type, &w->fault))
        return false;
    switch (t->op) {
    case TERM_FIELD:
        return field_value(r, t, a, out);
    case TERM_NOT:
        *out = value_boolean(!value_truth(a));
        break;
    case TERM_EQUAL:
    case TERM_UNEQUAL:
        *out = value_boolean(value_equal(w, a, b) == (t->op == TERM_EQUAL));
        break;
    case TERM_LESS:
    case TERM_AT_MOST:
        *out = value_boolean(ordered(a, b, t->op == TERM_AT_MOST));
        break;
    case TERM_MORE:
    case TERM_AT_LEAST:
        *out = value_boolean(ordered(b, a, t->op == TERM_AT_LEAST));
        break;
    case TERM_DISTANCE:
        *out = value_number(distance(a, b));
        break;
    default:
        *out = compute(t, a, b);
    }
    return true;
}

/* The commonest term by far, such as "hunger >= 60", is worked out with no values made. */
static ALWAYS_INLINE bool orders_own_number(const reading *r, const term *t, bool *holds)
{
    const key *of = t->a->key;
    if (t->op < TERM_LESS || t->op > TERM_AT_LEAST || t->a->op != TERM_KEY ||
        t->b->op != TERM_CONSTANT || t->b->type != WITS_NUMBER || of->type != WITS_NUMBER ||
        !of->wide || of->age_of || r->as_tested)
        return false;
    const column *values = column_in(r->frame->block->state, of);
    double bound = t->b->constant.as.number;
    double number = key_drifts(of) ? drift_value(of, values, r->lane, r->frame->world->now)
                                   : column_numbers(values)[r->lane];
    *holds = values->present & lane_bit(r->lane) && (t->op == TERM_LESS      ? number < bound
                                                     : t->op == TERM_AT_MOST ? number <= bound
                                                     : t->op == TERM_MORE    ? number > bound
                                                                             : number >= bound);
    return true;
}

bool term_value(const reading *r, const term *t, value *out)
{
    if (!t->a) {
        if (UNLIKELY(t->op == TERM_SQUAD))
            return squad_value(r, t, out);
        *out = leaf_value(r, t);
        return true;
    }
    bool holds;
    if (orders_own_number(r, t, &holds)) {
        *out = value_boolean(holds);
        return true;
    }
    if (!term_value(r, t->a, out))
        return false;
    if (t->op == TERM_AND || t->op == TERM_OR)
        return value_truth(out) == (t->op == TERM_OR) || term_value(r, t->b, out);
    value a = *out, b = value_nil();
    return (!t->b || term_value(r, t->b, &b)) && apply(r, t, &a, &b, out);
}

bool expression_value(const expression *of, const frame *f, unsigned lane, value *out)
{
    return term_value(&(reading){of, f, lane}, of->root, out);
}

bool expression_recall(const expression *of, const frame *f, unsigned lane, value *out)
{
    return term_value(&(reading){of, f, lane, true}, of->root, out);
}

static bool target_cell(const reading *r, const term *target, cell *found)
{
    fault *into = &r->frame->world->fault;
    if (target->op == TERM_SQUAD) {
        if (seat_squad((seat){r->frame->block, r->lane}))
            return squad_cell(r, target, found);
        fault_set(into, WITS_ERROR_STATE, "cannot assign squad.%.80s, as the agent has no squad,",
                  target->name->bytes);
        return expression_blame(r->in, into);
    }
    if (target->op != TERM_FIELD) {
        *found = near_cell(r, target);
        return true;
    }
    value owner;
    if (!term_value(r, target->a, &owner))
        return false;
    if (owner.type == WITS_AGENT)
        return foreign_cell(r, target, owner.as.agent, found);
    fault_set(into, WITS_ERROR_TYPE, "cannot assign \"%.80s\" of %s", target->name->bytes,
              type_phrase(owner.type));
    return expression_blame(r->in, into);
}

static bool assign(const reading *r, const term *t, trial *copy)
{
    if (t->op == TERM_THEN)
        return assign(r, t->a, copy) && assign(r, t->b, copy);
    value given;
    cell to = {0};
    if (!term_value(r, t->b, &given) || !target_cell(r, t->a, &to))
        return false;
    return (copy ? trial_write(copy, &to, given) : cell_write(&to, given)) ||
           expression_blame(r->in, &r->frame->world->fault);
}

bool assignments_run(const expression *of, const frame *f, unsigned lane)
{
    return assign(&(reading){of, f, lane}, of->root, NULL);
}

bool assignments_try(const expression *of, const frame *f, unsigned lane, trial *copy)
{
    return assign(&(reading){of, f, lane}, of->root, copy);
}

static void mention(const reading *r, const term *t, mention_fn *tell, void *user)
{
    value held;
    if (!t || t->op == TERM_CONSTANT)
        return;
    if (t->op > TERM_DISTANCE) {
        mention(r, t->a, tell, user);
        mention(r, t->b, tell, user);
    } else if (term_value(r, t, &held)) {
        tell(user, t->from, t->to, &held);
    }
}

void expression_mentions(const expression *of, const frame *f, unsigned lane, bool as_tested,
                         mention_fn *tell, void *user)
{
    mention(&(reading){of, f, lane, as_tested}, of->root, tell, user);
}
