/* random: a select in weighted random order. A flag for each child says that it has been tried. */
#include "acts/acts.h"
#include "base/hash.h"

typedef struct {
    value_list weights;
    double *sums; /* of the weights up to each child and with it; NULL if there is no guessing */
} random_def;

/* A guess costs about as much as looking at this many children. */
enum { CHILDREN_A_GUESS = 32 };

static double weight_of(const random_def *def, uint32_t child)
{
    return def->weights.count ? value_to_number(&def->weights.items[child]) : 1;
}

static double weight_left(const frame *f, const node *n, unsigned lane, uint32_t child)
{
    return act_flags(f, n)[child] & lane_bit(lane) ? 0 : weight_of(n->def, child);
}

/* Draws among all the children, tried or not. */
static uint32_t guess(const node *n, uint64_t *stream)
{
    const double *sums = ((const random_def *)n->def)->sums;
    uint32_t low = 0, high = n->child_count - 1;
    double point = random_fraction(stream) * sums[high];
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (sums[middle] <= point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* NULL when none is left. A guess that meets an untried child has the same odds as a draw among
 * the untried, and spares a wide act from adding up their weights after each failure. */
static const node *draw(frame *f, const node *n, unsigned lane)
{
    uint64_t *stream = seat_random((seat){f->block, lane});
    for (uint32_t left = n->child_count / CHILDREN_A_GUESS; left > 0; left--) {
        uint32_t guessed = guess(n, stream);
        if (weight_left(f, n, lane, guessed) > 0)
            return &n->children[guessed];
    }
    double total = 0;
    for (uint32_t i = 0; i < n->child_count; i++)
        total += weight_left(f, n, lane, i);
    if (total == 0)
        return NULL;
    double point = random_fraction(stream) * total;
    uint32_t drawn = 0;
    for (uint32_t i = 0; i < n->child_count && point >= 0; i++) {
        double weight = weight_left(f, n, lane, i);
        drawn = weight > 0 ? i : drawn;
        point -= weight;
    }
    return &n->children[drawn];
}

static outcome random_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    outcome result = {.failure = fresh};
    for (uint32_t i = 0; i < n->child_count; i++) {
        const node *child = &n->children[i];
        act_flags(f, n)[i] &= ~fresh;
        const act_bits *bits = act_bits_of(f, child);
        lanes unfinished = bits->running | (act_flags(f, n)[i] & ~bits->failed);
        outcome_add(&result, act_tick(f, child, set & unfinished));
    }
    EACH_LANE (lane, result.failure) {
        for (const node *child; result.failure & lane_bit(lane) && (child = draw(f, n, lane));) {
            act_flags(f, n)[child - n->children] |= lane_bit(lane);
            result.failure &= ~lane_bit(lane);
            outcome_add(&result, act_tick(f, child, lane_bit(lane)));
        }
    }
    return result;
}

static bool random_prepare(node *n, fault *into)
{
    random_def *def = n->def;
    node_add_flags(n, n->child_count);
    if (n->child_count < CHILDREN_A_GUESS)
        return true;
    if (!(def->sums = arena_alloc(&n->program->arena, n->child_count * sizeof *def->sums)))
        return fault_no_memory(into);
    for (uint32_t i = 0; i < n->child_count; i++)
        def->sums[i] = (i ? def->sums[i - 1] : 0) + weight_of(def, i);
    return true;
}

static void random_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    for (uint32_t i = 0; i < n->child_count; i++)
        if (act_flags(f, n)[i] & lane_bit(lane))
            explain_act(x, f, &n->children[i], lane);
}

static const act_param random_params[] = {ACT_PARAM(random_def, weights, PARAM_VALUES)};

const act_kind random_kind = {"random",
                              ACT_INSTANT | ACT_FLAGS_CHILDREN,
                              ACT_DEF(random_def, random_params),
                              .tick = random_tick,
                              .prepare = random_prepare,
                              .explain = random_explain};
