/* Optimal assignment, against brute force and a check that no exchange improves the answer. */
#include "expect.h"
#include "fixture.h"

#include "base/hash.h"
#include "search/assignment.h"

enum { SMALL = 6, LARGE = 150 };
enum { TIED, SIGNED, FRACTIONS, DISTANCES, PRODUCTS, KIND_COUNT };

static double cells[LARGE * LARGE];

static uint64_t seed_count(uint64_t usual)
{
    const char *given = getenv("WITS_SEEDS");
    uint64_t wanted = given ? strtoull(given, NULL, 10) : 0;
    return wanted > usual ? wanted : usual;
}

static double at(cost_matrix m, uint32_t row, uint32_t column)
{
    return m.costs[row * m.columns + column];
}

/* Every kind has exact sums, so totals can be compared with ==. */
static double draw_cost(uint64_t *stream, uint64_t kind, uint64_t row, uint64_t column)
{
    double dx = (double)(row % 1000) - (double)(column % 1000);
    double dy = (double)(row >> 54) - (double)(column >> 54);
    switch (kind) {
    case TIED:
        return (double)random_up_to(stream, 2);
    case SIGNED:
        return (double)random_up_to(stream, 200) - 100;
    case FRACTIONS:
        return (double)random_up_to(stream, 1 << 30) * 0x1p-30;
    case DISTANCES:
        return floor(sqrt(dx * dx + dy * dy));
    default:
        return (double)(row % 100) * (double)(column % 100);
    }
}

/* Pairs are forbidden at random, and also by trade, which crowds some columns and not others. */
static cost_matrix draw(uint64_t seed, uint32_t rows, uint32_t columns)
{
    static const double chances[] = {0, 0, 0.2, 0.6, 0.97};
    uint64_t stream = seed, kind = random_up_to(&stream, KIND_COUNT - 1);
    double forbidden = chances[random_up_to(&stream, COUNT(chances) - 1)];
    bool trades = random_up_to(&stream, 2) == 0;
    for (uint32_t i = 0; i < rows * columns; i++) {
        uint64_t row = hash_word(seed, i / columns), column = hash_word(~seed, i % columns);
        cells[i] = draw_cost(&stream, kind, row, column);
        if (random_fraction(&stream) < forbidden || (trades && row % 3 && column % 3))
            cells[i] = INFINITY;
    }
    return (cost_matrix){cells, rows, columns};
}

typedef struct {
    uint32_t assigned;
    double total;
} score;

/* Checks that the answer is an assignment, and adds it up. */
static score score_of(cost_matrix m, const uint32_t *columns)
{
    bool used[LARGE] = {false};
    score sum = {0};
    for (uint32_t row = 0; row < m.rows; row++) {
        if (columns[row] == ASSIGNMENT_NONE)
            continue;
        EXPECT(columns[row] < m.columns && !used[columns[row]]);
        EXPECT(at(m, row, columns[row]) < INFINITY);
        used[columns[row]] = true;
        sum = (score){sum.assigned + 1, sum.total + at(m, row, columns[row])};
    }
    return sum;
}

static const assignment_result *solve(assignment *solver, cost_matrix m)
{
    EXPECT(assignment_solve(solver, m) == ASSIGNMENT_DONE);
    const assignment_result *result = assignment_outcome(solver);
    EXPECT(score_of(m, result->columns).assigned == result->assigned);
    return result;
}

static score brute_force(cost_matrix m, uint32_t row, uint32_t used)
{
    if (row == m.rows)
        return (score){0};
    score best = brute_force(m, row + 1, used);
    for (uint32_t column = 0; column < m.columns; column++) {
        if (used >> column & 1 || at(m, row, column) == INFINITY)
            continue;
        score rest = brute_force(m, row + 1, used | 1U << column);
        score with = {rest.assigned + 1, rest.total + at(m, row, column)};
        if (with.assigned > best.assigned ||
            (with.assigned == best.assigned && with.total < best.total))
            best = with;
    }
    return best;
}

static bool shorten(double *distance, double to)
{
    if (to >= *distance)
        return false;
    *distance = to;
    return true;
}

/* As a flow, the answer is best if its residual graph has no negative cycle, by Bellman and Ford.
 * An arc from sink to source pays more for one more row than any of these matrices could cost. */
static bool is_optimal(cost_matrix m, const uint32_t *chosen)
{
    const double reward = 0x1p22;
    double rows[LARGE] = {0}, columns[LARGE] = {0}, source = 0, sink = 0;
    bool taken[LARGE] = {false};
    for (uint32_t row = 0; row < m.rows; row++)
        if (chosen[row] != ASSIGNMENT_NONE)
            taken[chosen[row]] = true;
    for (uint32_t round = 0; round < m.rows + m.columns + 3; round++) {
        int changes = shorten(&source, sink - reward);
        for (uint32_t i = 0; i < m.rows; i++) {
            changes += chosen[i] == ASSIGNMENT_NONE ? shorten(&rows[i], source)
                                                    : shorten(&source, rows[i]);
            for (uint32_t j = 0; j < m.columns; j++)
                changes += chosen[i] == j ? shorten(&rows[i], columns[j] - at(m, i, j))
                                          : shorten(&columns[j], rows[i] + at(m, i, j));
        }
        for (uint32_t j = 0; j < m.columns; j++)
            changes += taken[j] ? shorten(&columns[j], sink) : shorten(&sink, columns[j]);
        if (!changes)
            return true;
    }
    return false;
}

static cost_matrix draw_large(uint64_t seed)
{
    uint32_t rows = 20 + hash_word(seed, 1) % (LARGE - 20);
    return draw(seed, rows, seed % 2 ? rows : 20 + hash_word(seed, 2) % (LARGE - 20));
}

static memory mem;

static assignment *new_solver(void)
{
    mem = memory_make(NULL, NULL);
    return assignment_new(&mem);
}

static void finish(assignment *solver)
{
    assignment_free(solver);
    ck_assert_uint_eq(mem.used, 0);
}

START_TEST(small_matrices_of_every_shape_equal_brute_force)
{
    assignment *solver = new_solver();
    for (uint64_t seed = 0; seed < seed_count(200) * (SMALL + 1) * (SMALL + 1); seed++) {
        cost_matrix m = draw(seed, seed % (SMALL + 1), seed / (SMALL + 1) % (SMALL + 1));
        const assignment_result *result = solve(solver, m);
        score best = brute_force(m, 0, 0);
        EXPECT(result->assigned == best.assigned && result->total == best.total);
        EXPECT(score_of(m, result->columns).total == best.total);
    }
    finish(solver);
}
END_TEST

START_TEST(no_exchange_improves_a_large_answer)
{
    cost_matrix two = {(double[]){1, 2, 3, 10}, 2, 2};
    EXPECT(!is_optimal(two, (uint32_t[]){0, 1}));
    EXPECT(!is_optimal(two, (uint32_t[]){0, ASSIGNMENT_NONE}));
    assignment *solver = new_solver();
    for (uint64_t seed = 0; seed < seed_count(300); seed++) {
        cost_matrix m = draw_large(seed);
        EXPECT(is_optimal(m, solve(solver, m)->columns));
    }
    finish(solver);
}
END_TEST

/* Scaling by a power of two is exact, so it changes no comparison. */
START_TEST(costs_at_the_ends_of_the_range_give_the_same_answer)
{
    assignment *solver = new_solver();
    for (uint64_t seed = 0; seed < seed_count(40); seed++) {
        cost_matrix m = draw_large(seed);
        uint32_t usual[LARGE];
        memcpy(usual, solve(solver, m)->columns, m.rows * sizeof *usual);
        for (uint32_t i = 0; i < m.rows * m.columns; i++)
            cells[i] *= seed % 4 < 2 ? 0x1p1010 : 0x1p-990;
        EXPECT(memcmp(usual, solve(solver, m)->columns, m.rows * sizeof *usual) == 0);
    }
    const double no = INFINITY, big = 0x1p1023;
    double cancelling[] = {big, no, no, no, big, no, no, no, -big};
    EXPECT(solve(solver, (cost_matrix){cancelling, 3, 3})->total == big);
    finish(solver);
}
END_TEST

START_TEST(rounding_never_loses_a_row)
{
    assignment *solver = new_solver();
    for (uint64_t seed = 0; seed < seed_count(60); seed++) {
        cost_matrix m = draw_large(seed);
        uint32_t most = solve(solver, m)->assigned;
        uint64_t stream = seed;
        for (uint32_t i = 0; i < m.rows * m.columns; i++)
            if (cells[i] < INFINITY)
                cells[i] = ldexp(2 * random_fraction(&stream) - 1,
                                 1023 - (int)random_up_to(&stream, seed % 3 ? 60 : 2090));
        EXPECT(solve(solver, m)->assigned == most);
    }
    finish(solver);
}
END_TEST

START_TEST(a_used_solver_in_steps_does_what_a_new_one_does_at_once)
{
    assignment *used = new_solver();
    for (uint64_t seed = 0; seed < seed_count(30); seed++) {
        assignment_begin(used, draw_large(~seed));
        assignment_advance(used, 5000);
        cost_matrix m = draw_large(seed);
        assignment *fresh = assignment_new(&mem);
        const assignment_result *whole = solve(fresh, m), *stepped = assignment_outcome(used);
        uint32_t steps = 1;
        for (assignment_begin(used, m); assignment_advance(used, 1) == ASSIGNMENT_UNFINISHED;)
            steps++;
        EXPECT(steps == whole->assigned && stepped->work == whole->work);
        EXPECT(memcmp(stepped->columns, whole->columns, m.rows * sizeof(uint32_t)) == 0);
        assignment_free(fresh);
    }
    finish(used);
}
END_TEST

START_TEST(the_host_gets_columns_or_the_place_of_a_bad_cost)
{
    host h = {0};
    wits_world *w = open_world(&h, SCRIPT("return wits.brain { name = 'b' }"));
    double costs[] = {1, 2, 3, INFINITY, 9, 9}, total;
    uint32_t chosen[3];
    ASSERT_OK(w, wits_assign(w, costs, 3, 2, chosen, &total));
    ck_assert(chosen[0] == 1 && chosen[1] == 0 && chosen[2] == WITS_UNASSIGNED && total == 5);
    costs[5] = NAN;
    ASSERT_FAILS(w, wits_assign(w, costs, 3, 2, chosen, NULL), WITS_ERROR_ARGUMENT,
                 "row 2, column 1");
    costs[2] = -INFINITY;
    ASSERT_FAILS(w, wits_assign(w, costs, 3, 2, chosen, NULL), WITS_ERROR_ARGUMENT,
                 "row 1, column 0");
    ASSERT_FAILS(w, wits_assign(w, NULL, 3, 2, chosen, NULL), WITS_ERROR_ARGUMENT, "`costs`");
    ASSERT_FAILS(w, wits_assign(w, costs, 1, 2, NULL, NULL), WITS_ERROR_ARGUMENT, "`chosen`");
    ck_assert_uint_eq(chosen[0], 1);
    ASSERT_OK(w, wits_assign(w, NULL, 0, 2, NULL, &total));
    ck_assert(total == 0);
    close_world(&h);
}
END_TEST

/* Two rows crowd the first column, and the third has the other two. */
START_TEST(each_allocation_fails_in_turn)
{
    const double no = INFINITY;
    cost_matrix m = {(double[]){2, no, no, 1, no, no, 0, 5, 4}, 3, 3};
    bool failed = true;
    for (size_t turn = 0; failed; turn++) {
        host h = {.fail_at = turn, .fail_for = 1};
        mem = memory_make(host_allocate, &h);
        assignment *solver = assignment_new(&mem);
        if (solver) {
            assignment_status status = assignment_solve(solver, m);
            size_t requests = h.requests;
            failed = requests > turn;
            EXPECT(status == (failed ? ASSIGNMENT_OUT_OF_MEMORY : ASSIGNMENT_DONE));
            EXPECT(solve(solver, m)->total == 5);
            EXPECT(failed || h.requests == requests);
        }
        finish(solver);
    }
}
END_TEST

SUITE("assignment", small_matrices_of_every_shape_equal_brute_force,
      no_exchange_improves_a_large_answer, costs_at_the_ends_of_the_range_give_the_same_answer,
      rounding_never_loses_a_row, a_used_solver_in_steps_does_what_a_new_one_does_at_once,
      the_host_gets_columns_or_the_place_of_a_bad_cost, each_allocation_fails_in_turn)
