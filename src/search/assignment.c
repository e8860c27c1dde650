/* A question falls into two parts (after Dulmage and Mendelsohn). The crowded part has the rows
 * that some largest matching leaves out, and the columns that they may take. Every largest matching
 * gives all those columns to such rows, and gives every other row a column of the roomy part. So
 * each part has a side that is matched in full, and no cost need stand in for a forbidden pair. */
#include "search/assignment.h"

#include "search/augment.h"

#include <math.h>

enum { ROOMY, CROWDED, PART_COUNT };
enum { WORD = 64 };

/* Brings any finite cost under AUGMENT_MOST_COST. A power of two, so it does not round. */
#define SHRINK 0x1p-44

typedef struct {
    ARRAY(uint32_t) rows, columns; /* the question's */
    ARRAY(double) costs;           /* a copy, unless the question's own will do */
    augmenter matching;            /* in the crowded part, its rows are the question's columns */
} part;

struct assignment {
    memory *mem;
    cost_matrix question;
    assignment_status status;
    assignment_result result;
    bool has_forbidden, has_huge;
    part parts[PART_COUNT];
    ARRAY(uint32_t) answer;
    ARRAY(uint64_t) bits; /* these two are room for a `matcher` */
    ARRAY(uint32_t) places;
};

static double cost_at(cost_matrix of, uint32_t row, uint32_t column)
{
    return of.costs[(size_t)row * of.columns + column];
}

/* False at a bad cost. */
static bool survey(assignment *s)
{
    const double *costs = s->question.costs;
    size_t count = (size_t)s->question.rows * s->question.columns;
    s->has_forbidden = s->has_huge = false;
    s->result.work += count;
    for (size_t i = 0; i < count; i++) {
        if (fabs(costs[i]) <= AUGMENT_MOST_COST)
            continue;
        if (costs[i] == INFINITY) {
            s->has_forbidden = true;
        } else if (costs[i] > -INFINITY) {
            s->has_huge = true;
        } else {
            s->result.bad_row = (uint32_t)(i / s->question.columns);
            s->result.bad_column = (uint32_t)(i % s->question.columns);
            return false;
        }
    }
    return true;
}

/* ---- A largest matching, whatever it costs ---- */

typedef struct {
    size_t words;                       /* in a set of columns */
    uint64_t *allowed;                  /* a set for each row */
    uint64_t *taken, *crowded, *seen;   /* a set each */
    uint32_t *column_of, *row_of, *via; /* `via`: the row from which a column was seen */
    uint32_t *queue;
    uint64_t work;
} matcher;

static bool set_has(const uint64_t *set, uint32_t column)
{
    return set[column / WORD] >> column % WORD & 1;
}

static void rematch(matcher *m, uint32_t row, uint32_t column)
{
    m->taken[column / WORD] |= (uint64_t)1 << column % WORD;
    for (;;) {
        uint32_t left = m->column_of[row];
        m->column_of[row] = column;
        m->row_of[column] = row;
        if (left == ASSIGNMENT_NONE)
            return;
        column = left;
        row = m->via[left];
    }
}

/* Breadth first. A search that fails has seen only crowded columns, which later ones pass over. */
static void match_row(matcher *m, uint32_t start)
{
    uint32_t queued = 0;
    m->queue[queued++] = start;
    memcpy(m->seen, m->crowded, m->words * sizeof *m->seen);
    for (uint32_t next = 0; next < queued; next++) {
        uint32_t row = m->queue[next];
        const uint64_t *allowed = m->allowed + row * m->words;
        m->work += 2 * m->words;
        for (size_t i = 0; i < m->words; i++)
            if (allowed[i] & ~m->taken[i]) {
                rematch(m, row, (uint32_t)(i * WORD + bits_lowest(allowed[i] & ~m->taken[i])));
                m->work += queued;
                return;
            }
        for (size_t i = 0; i < m->words; i++) {
            for (uint64_t fresh = allowed[i] & ~m->seen[i]; fresh; fresh &= fresh - 1) {
                size_t column = i * WORD + bits_lowest(fresh);
                m->via[column] = row;
                m->queue[queued++] = m->row_of[column];
            }
            m->seen[i] |= allowed[i];
        }
    }
    memcpy(m->crowded, m->seen, m->words * sizeof *m->seen);
}

static bool match_most(assignment *s, matcher *m)
{
    size_t rows = s->question.rows, columns = s->question.columns;
    size_t words = (columns + WORD - 1) / WORD;
    if (!array_reserve(s->mem, &s->bits, (rows + 3) * words) ||
        !array_reserve(s->mem, &s->places, 3 * columns + 1))
        return false;
    uint64_t *sets = memset(s->bits.items, 0, (rows + 3) * words * sizeof *sets);
    uint32_t *places = s->places.items;
    *m = (matcher){words,        sets + 3 * words, sets,
                   sets + words, sets + 2 * words, s->answer.items,
                   places,       places + columns, places + 2 * columns};
    for (uint32_t row = 0; row < rows; row++) {
        uint64_t *allowed = m->allowed + row * words;
        for (uint32_t column = 0; column < columns; column++)
            allowed[column / WORD] |= (uint64_t)(cost_at(s->question, row, column) < INFINITY)
                                      << column % WORD;
        match_row(m, row);
    }
    s->result.work += m->work + 2 * (uint64_t)rows * columns;
    return true;
}

/* ---- The parts ---- */

/* With nothing forbidden, the shape alone says which part the whole question is. */
static bool split(assignment *s)
{
    matcher m = {0};
    bool matched = s->has_forbidden, tall = s->question.rows > s->question.columns;
    if (matched && !match_most(s, &m))
        return false;
    for (uint32_t column = 0; column < s->question.columns; column++) {
        part *home = &s->parts[(matched ? set_has(m.crowded, column) : tall) ? CROWDED : ROOMY];
        if (!array_push(s->mem, &home->columns, column))
            return false;
    }
    for (uint32_t row = 0; row < s->question.rows; row++) {
        uint32_t column = s->answer.items[row];
        bool crowded = matched ? column == ASSIGNMENT_NONE || set_has(m.crowded, column) : tall;
        part *home = &s->parts[crowded ? CROWDED : ROOMY];
        if (!array_push(s->mem, &home->rows, row))
            return false;
    }
    return true;
}

/* A few rows at a time, so that a copy on its side fills whole cache lines. */
static void copy_costs(const assignment *s, part *into, size_t row_step, size_t column_step)
{
    enum { BAND = 8 };
    double scale = s->has_huge ? SHRINK : 1;
    for (size_t first = 0; first < into->rows.count; first += BAND)
        for (size_t column = 0; column < into->columns.count; column++)
            for (size_t row = first; row < first + BAND && row < into->rows.count; row++)
                into->costs.items[row * row_step + column * column_step] =
                    scale *
                    cost_at(s->question, into->rows.items[row], into->columns.items[column]);
}

static bool begin_part(assignment *s, part *each, bool on_its_side)
{
    uint32_t rows = each->rows.count, columns = each->columns.count;
    if (!rows || !columns)
        return true;
    cost_matrix matrix = s->question;
    if (on_its_side || s->has_huge || rows != matrix.rows || columns != matrix.columns) {
        if (!array_reserve(s->mem, &each->costs, (size_t)rows * columns))
            return false;
        copy_costs(s, each, on_its_side ? 1 : columns, on_its_side ? rows : 1);
        matrix = on_its_side ? (cost_matrix){each->costs.items, columns, rows}
                             : (cost_matrix){each->costs.items, rows, columns};
        s->result.work += 2 * (uint64_t)rows * columns;
    }
    if (!augment_begin(s->mem, &each->matching, matrix))
        return false;
    s->result.work += each->matching.work;
    return true;
}

static double total_at_scale(const assignment *s, double scale)
{
    double total = 0;
    for (uint32_t row = 0; row < s->question.rows; row++)
        if (s->answer.items[row] != ASSIGNMENT_NONE)
            total += scale * cost_at(s->question, row, s->answer.items[row]);
    return total / scale;
}

static void clear_answer(assignment *s)
{
    for (uint32_t row = 0; row < s->question.rows; row++)
        s->answer.items[row] = ASSIGNMENT_NONE;
}

static void write_answer(assignment *s)
{
    const part *roomy = &s->parts[ROOMY], *crowded = &s->parts[CROWDED];
    clear_answer(s);
    for (uint32_t i = 0; i < roomy->matching.added; i++)
        s->answer.items[roomy->rows.items[i]] =
            roomy->columns.items[augment_column_of(&roomy->matching, i)];
    for (uint32_t i = 0; i < crowded->matching.added; i++)
        s->answer.items[crowded->rows.items[augment_column_of(&crowded->matching, i)]] =
            crowded->columns.items[i];
    s->result.columns = s->answer.items;
    s->result.assigned = roomy->matching.added + crowded->matching.added;
    s->result.total = total_at_scale(s, 1);
    if (fabs(s->result.total) == INFINITY) /* perhaps only on the way */
        s->result.total = total_at_scale(s, SHRINK);
}

/* ---- Questions ---- */

assignment *assignment_new(memory *mem)
{
    assignment *made = memory_alloc(mem, sizeof *made);
    if (made)
        made->mem = mem;
    return made;
}

void assignment_free(assignment *solver)
{
    if (!solver)
        return;
    for (part *each = solver->parts; each < solver->parts + PART_COUNT; each++) {
        array_free(solver->mem, &each->rows);
        array_free(solver->mem, &each->columns);
        array_free(solver->mem, &each->costs);
        augment_free(solver->mem, &each->matching);
    }
    array_free(solver->mem, &solver->answer);
    array_free(solver->mem, &solver->bits);
    array_free(solver->mem, &solver->places);
    memory_free(solver->mem, solver, sizeof *solver);
}

assignment_status assignment_begin(assignment *solver, cost_matrix question)
{
    solver->question = question;
    solver->result = (assignment_result){0};
    for (part *each = solver->parts; each < solver->parts + PART_COUNT; each++) {
        each->rows.count = each->columns.count = 0;
        each->matching.matrix.rows = each->matching.added = 0;
    }
    if (!survey(solver))
        return solver->status = ASSIGNMENT_BAD_COST;
    if (!array_reserve(solver->mem, &solver->answer, question.rows))
        return solver->status = ASSIGNMENT_OUT_OF_MEMORY;
    clear_answer(solver);
    bool ready = split(solver) && begin_part(solver, &solver->parts[ROOMY], false) &&
                 begin_part(solver, &solver->parts[CROWDED], true);
    return solver->status = ready ? ASSIGNMENT_UNFINISHED : ASSIGNMENT_OUT_OF_MEMORY;
}

assignment_status assignment_advance(assignment *solver, uint64_t work)
{
    if (solver->status != ASSIGNMENT_UNFINISHED)
        return solver->status;
    uint64_t began = solver->result.work;
    for (part *each = solver->parts; each < solver->parts + PART_COUNT; each++)
        for (augmenter *matching = &each->matching; matching->added < matching->matrix.rows;) {
            if (solver->result.work - began >= work)
                return ASSIGNMENT_UNFINISHED;
            uint64_t before = matching->work;
            augment_add_row(matching);
            solver->result.work += matching->work - before;
        }
    write_answer(solver);
    return solver->status = ASSIGNMENT_DONE;
}

const assignment_result *assignment_outcome(const assignment *solver)
{
    return &solver->result;
}
