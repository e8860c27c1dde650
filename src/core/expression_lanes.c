/* Expressions for many agents at once, over columns. A term that has no form here is worked out
 * lane by lane, so this file only ever adds speed. */
#include "core/act.h"
#include "core/blackboard.h"
#include "core/term.h"

#include <math.h>

/* Each level of a term takes a column of the stack. */
enum { COLUMN_HEIGHT_LIMIT = 32 };

typedef struct {
    const expression *in;
    const frame *frame;
    const lane_kernels *kernels;
} batch;

static bool lane_value(const batch *b, const term *t, unsigned lane, value *out)
{
    return term_value(&(reading){b->in, b->frame, lane}, t, out);
}

static bool lane_number(const batch *b, const term *t, unsigned lane, double *number)
{
    value found;
    if (!lane_value(b, t, lane, &found))
        return false;
    *number = value_is_number(&found) ? value_to_number(&found) : NAN;
    return value_is_number(&found) || found.type == WITS_NIL;
}

static const column *wide_column(const batch *b, const term *t, wits_type type)
{
    bool fits = t->op == TERM_KEY && t->key->wide && t->key->type == type && !key_drifts(t->key);
    return fits ? column_in(b->frame->block->state, t->key) : NULL;
}

static bool other_numbers(const batch *b, const term *t, lanes set, double *room, operand *out);

/* Lanes outside `set` get any number. */
static ALWAYS_INLINE bool numbers(const batch *b, const term *t, lanes set, double *room,
                                  operand *out)
{
    const column *values = wide_column(b, t, WITS_NUMBER);
    if (values)
        *out = (operand){column_numbers(values)};
    else if (t->op == TERM_CONSTANT && t->type == WITS_NUMBER)
        *out = (operand){.number = t->constant.as.number};
    else
        return other_numbers(b, t, set, room, out);
    return true;
}

static bool arithmetic(const batch *b, const term *t, lanes set, double *room)
{
    double more_room[LANE_COUNT];
    operand x, y = {0};
    if (!numbers(b, t->a, set, room, &x) || (t->b && !numbers(b, t->b, set, more_room, &y)))
        return false;
    if (t->op <= TERM_MAX)
        b->kernels->combine[t->op - TERM_ADD](room, x, y);
    else
        for (unsigned lane = 0; lane < LANE_COUNT; lane++)
            room[lane] = set & lane_bit(lane)
                             ? term_compute(t->op, operand_at(x, lane), operand_at(y, lane))
                             : 0;
    return true;
}

static bool other_numbers(const batch *b, const term *t, lanes set, double *room, operand *out)
{
    const pace *throttle = b->frame->block->pace;
    if (t->uniform || (t->op == TERM_DT && !(throttle && throttle->own_dt & set))) {
        *out = (operand){0};
        return lane_number(b, t, bits_lowest(set), &out->number);
    }
    *out = (operand){room};
    if (term_is_arithmetic(t) && t->height <= COLUMN_HEIGHT_LIMIT)
        return arithmetic(b, t, set, room);
    const column *values = wide_column(b, t, WITS_INTEGER);
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        room[lane] = values && values->present & lane_bit(lane)
                         ? (double)column_integers(values)[lane]
                         : NAN;
    EACH_LANE (lane, values ? 0 : set)
        if (!lane_number(b, t, lane, &room[lane]))
            return false;
    return true;
}

static bool lane_truths(const batch *b, const term *t, lanes set, lanes *out)
{
    value found;
    *out = 0;
    EACH_LANE (lane, t->uniform ? set & -set : set) {
        if (!lane_value(b, t, lane, &found))
            return false;
        *out |= !value_truth(&found) ? 0 : t->uniform ? set : lane_bit(lane);
    }
    return true;
}

static ALWAYS_INLINE bool compare(const batch *b, comparison how, const term *left,
                                  const term *right, lanes set, lanes *out)
{
    double left_room[LANE_COUNT], right_room[LANE_COUNT];
    operand x, y;
    if (!numbers(b, left, set, left_room, &x) || !numbers(b, right, set, right_room, &y))
        return false;
    *out = b->kernels->compare[how](x, y) & set;
    return true;
}

static NEVER_INLINE bool order(const batch *b, const term *t, lanes set, lanes *out)
{
    bool swapped = t->op >= TERM_MORE;
    comparison how = t->op == TERM_LESS || t->op == TERM_MORE ? COMPARE_LESS : COMPARE_AT_MOST;
    return compare(b, how, swapped ? t->b : t->a, swapped ? t->a : t->b, set, out) ||
           lane_truths(b, t, set, out);
}

/* A column cannot tell an unset key from a NaN, so one side must be a number for certain. */
static bool is_always_number(const term *t)
{
    return t->type == WITS_NUMBER && (t->op == TERM_CONSTANT || term_is_arithmetic(t));
}

static NEVER_INLINE bool equal(const batch *b, const term *t, lanes set, lanes *out)
{
    const column *strings = wide_column(b, t->a, WITS_STRING);
    *out = 0;
    if (strings && t->b->op == TERM_CONSTANT && t->b->type == WITS_STRING) {
        EACH_LANE (lane, set & strings->present)
            *out |= (lanes)(column_strings(strings)[lane] == t->b->constant.as.string) << lane;
    } else if (!(is_always_number(t->a) || is_always_number(t->b)) ||
               !compare(b, COMPARE_EQUAL, t->a, t->b, set, out)) {
        return lane_truths(b, t, set, out);
    }
    if (t->op == TERM_UNEQUAL)
        *out ^= set;
    return true;
}

/* `set` is not empty, and `*out` is a part of it. */
static bool truths(const batch *b, const term *t, lanes set, lanes *out)
{
    lanes more = 0;
    switch (t->uniform ? TERM_CONSTANT : t->op) {
    case TERM_KEY:
        if (!t->key->wide || t->key->type == WITS_AGENT || t->key->age_of)
            break;
        const column *values = column_in(b->frame->block->state, t->key);
        *out = set & (t->key->type == WITS_BOOLEAN ? values->truth : values->present);
        return true;
    case TERM_NOT:
        if (!truths(b, t->a, set, &more))
            return false;
        *out = set & ~more;
        return true;
    case TERM_AND:
        return truths(b, t->a, set, out) && (!*out || truths(b, t->b, *out, out));
    case TERM_OR:
        if (!truths(b, t->a, set, out) || (set != *out && !truths(b, t->b, set & ~*out, &more)))
            return false;
        *out |= more;
        return true;
    case TERM_EQUAL:
    case TERM_UNEQUAL:
        return equal(b, t, set, out);
    case TERM_LESS:
    case TERM_AT_MOST:
    case TERM_MORE:
    case TERM_AT_LEAST:
        return order(b, t, set, out);
    default:
        break;
    }
    return lane_truths(b, t, set, out);
}

bool expression_truths(const expression *of, const frame *f, lanes set, lanes *out)
{
    if (!of->ranges)
        return truths(&(batch){of, f, f->world->kernels}, of->root, set, out);
    for (const key_range *each = of->ranges; each < of->ranges + of->range_count && set; each++) {
        const column *values = (const column *)(f->block->state + each->offset);
        set &= f->world->kernels->within(column_numbers(values), each->least, each->most);
    }
    *out = set;
    return true;
}

bool expression_numbers(const expression *of, const frame *f, lanes set, double room[LANE_COUNT],
                        operand *out)
{
    return numbers(&(batch){of, f, f->world->kernels}, of->root, set, room, out);
}

static NEVER_INLINE lanes assign_column(const expression *of, const frame *f, lanes set)
{
    const term *t = of->root;
    if (lanes_single(set) || t->op != TERM_ASSIGN || t->a->op != TERM_KEY ||
        !key_is_plain_number(t->a->key))
        return 0;
    batch b = {of, f, f->world->kernels};
    double room[LANE_COUNT];
    operand given;
    if (!numbers(&b, t->b, set, room, &given))
        return 0;
    if (!given.column)
        for (unsigned lane = 0; lane < LANE_COUNT; lane++)
            room[lane] = given.number;
    const double *results = given.column ? given.column : room;
    set &= lanes_numbered(b.kernels, results);
    column_set_numbers(f->block, column_in(f->block->state, t->a->key), set, results);
    return set;
}

lanes assignments_run_many(const expression *of, const frame *f, lanes set)
{
    block *home = f->block;
    column *values = (column *)(home->state + of->increased);
    if (!of->increased || set & ~values->present)
        return assign_column(of, f, set);
    if (lanes_single(set)) {
        unsigned lane = bits_lowest(set);
        column_set_number(home, values, lane, column_numbers(values)[lane] + of->amount);
    } else if (set & values->tested) {
        return assign_column(of, f, set);
    } else {
        home->stale |= set;
        f->world->kernels->increase(column_numbers(values), of->amount, set);
    }
    return set;
}
