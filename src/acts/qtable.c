#include "acts/qtable.h"

#include "base/hash.h"
#include "base/maths.h"

#include <inttypes.h>
#include <math.h>

static size_t row_size(const qtable *table)
{
    return sizeof(qtable_row) + table->choices.count * sizeof(double);
}

static uint64_t cell_hash(const qtable_row *row, uint32_t choice)
{
    return hash_number(hash_word(row->state->hash, choice), row->values[choice]);
}

qtable_row *qtable_add_row(const qtable *table, qtable_contents *to, symbol *state, fault *into)
{
    if (to->rows.count >= table->state_limit) {
        fault_set(into, WITS_ERROR_ARGUMENT,
                  "qtable \"%.80s\" is full at %" PRIu32 " state%s, and has no room for \"%.80s\"; "
                  "round the numbers in a state, as in \"x // 10\", or raise state_limit",
                  table->name->bytes, to->rows.count, to->rows.count == 1 ? "" : "s", state->bytes);
        return NULL;
    }
    memory *mem = &table->shared->mem;
    qtable_row *row = memory_alloc(mem, row_size(table));
    if (!row || !map_put(mem, &to->rows, map_address(state), row)) {
        memory_free(mem, row, row ? row_size(table) : 0);
        fault_no_memory(into);
        return NULL;
    }
    row->state = symbol_hold(state);
    for (uint32_t i = 0; i < table->choices.count; i++) {
        row->values[i] = table->initial;
        to->digest += cell_hash(row, i);
    }
    return row;
}

void qtable_set(qtable_contents *in, qtable_row *row, uint32_t choice, double number)
{
    in->digest -= cell_hash(row, choice);
    row->values[choice] = number + 0.0; /* there is one zero */
    in->digest += cell_hash(row, choice);
}

void qtable_free_rows(const qtable *table, qtable_contents *of)
{
    uint32_t cursor = 0;
    for (qtable_row *row; (row = map_next(&of->rows, &cursor));) {
        symbol_drop(row->state);
        memory_free(&table->shared->mem, row, row_size(table));
    }
    map_free(&table->shared->mem, &of->rows);
}

void qtable_close(qtable *table)
{
    if (!table->shared)
        return;
    qtable_free_rows(table, &table->learned);
    for (uint32_t i = 0; i < table->choices.count; i++)
        symbol_drop(table->choices.items[i]);
    array_free(&table->shared->mem, &table->choices);
    symbol_drop(table->name);
    runtime_drop(table->shared);
    *table = (qtable){0};
}

uint32_t qtable_position(const qtable *table, const symbol *choice)
{
    uint32_t at = 0;
    while (at < table->choices.count && table->choices.items[at] != choice)
        at++;
    return at;
}

/* ---- States ---- */

static void add_number(text *state, double number)
{
    int64_t whole;
    if (number_to_integer(number, &whole))
        text_format(state, "%" PRId64, whole);
    else
        text_add(state, qtable_number_text(number).bytes);
}

/* Among other parts, its commas must not pass for those between them. */
static void add_string(text *state, const symbol *string, bool alone)
{
    for (size_t i = 0; i < string->length && !state->cut; i++) {
        if (!alone && (string->bytes[i] == ',' || string->bytes[i] == '\\'))
            text_add(state, "\\");
        text_add_bytes(state, &string->bytes[i], 1);
    }
}

bool qtable_add_part(text *state, const value *part, uint32_t position, uint32_t count, fault *into)
{
    if (part->type >= WITS_AGENT || value_has_nan(part))
        return fault_set(into, WITS_ERROR_TYPE,
                         "part %" PRIu32 " of the state is %s; a state is made of strings, "
                         "numbers, booleans and vecs",
                         position + 1, value_has_nan(part) ? "NaN" : type_phrase(part->type));
    text_add(state, position ? "," : "");
    if (part->type == WITS_STRING) {
        add_string(state, part->as.string, count == 1);
    } else if (part->type == WITS_NUMBER) {
        add_number(state, part->as.number);
    } else if (part->type == WITS_VEC) {
        const double axes[] = {part->as.vec.x, part->as.vec.y, part->as.vec.z};
        for (size_t i = 0; i < COUNT_OF(axes); i++) {
            text_add(state, i ? "," : "");
            add_number(state, axes[i]);
        }
    } else {
        value_describe(state, part);
    }
    return !state->cut || fault_set(into, WITS_ERROR_ARGUMENT,
                                    "the state is longer than %d bytes; make it of fewer parts",
                                    QTABLE_NAME_SIZE - 1);
}

/* ---- Choosing and learning ---- */

static qtable_row *row_of(const qtable *table, const symbol *state)
{
    return state ? map_get(&table->learned.rows, map_address(state)) : NULL;
}

double qtable_value(const qtable *table, const symbol *state, uint32_t choice)
{
    const qtable_row *row = row_of(table, state);
    return row ? row->values[choice] : table->initial;
}

uint32_t qtable_best(const qtable *table, const symbol *state)
{
    const qtable_row *row = row_of(table, state);
    uint32_t best = 0;
    for (uint32_t i = 1; row && i < table->choices.count; i++)
        best = row->values[i] > row->values[best] ? i : best;
    return best;
}

double qtable_exploration(const qtable *table)
{
    if (table->frozen)
        return 0;
    double left = table->decay == 1 ? 1 : maths_pow(table->decay, (double)table->learned.episodes);
    return number_most(table->exploration * left, table->min_exploration);
}

uint32_t qtable_choose(const qtable *table, const symbol *state, uint64_t *stream, bool *explored)
{
    const qtable_row *row = row_of(table, state);
    double chance = qtable_exploration(table);
    *explored = chance > 0 && random_fraction(stream) < chance;
    if (*explored || !row)
        return (uint32_t)random_up_to(stream, table->choices.count - 1);
    uint32_t chosen = qtable_best(table, state), others = 0;
    double top = row->values[chosen];
    for (uint32_t i = chosen + 1; i < table->choices.count; i++)
        others += row->values[i] == top;
    for (uint64_t passed = others ? random_up_to(stream, others) : 0; passed;)
        passed -= row->values[++chosen] == top;
    return chosen;
}

bool qtable_learn(qtable *table, qtable_step step, fault *into)
{
    if (!isfinite(step.reward))
        return fault_set(into, WITS_ERROR_ARGUMENT, "the reward must be a finite number, not %s",
                         number_text(step.reward, 14).bytes);
    if (table->frozen)
        return true;
    double ahead =
        step.terminal ? 0 : qtable_value(table, step.next, qtable_best(table, step.next));
    double old = qtable_value(table, step.state, step.choice);
    double updated = old + table->rate * (step.reward + table->discount * ahead - old);
    if (!isfinite(updated))
        return fault_set(into, WITS_ERROR_ARGUMENT,
                         "a reward of %s makes a value overflow; scale the rewards down",
                         number_text(step.reward, 14).bytes);
    qtable_row *row = row_of(table, step.state);
    if (!row && !(row = qtable_add_row(table, &table->learned, step.state, into)))
        return false;
    qtable_set(&table->learned, row, step.choice, updated);
    table->learned.steps += table->learned.steps < INT64_MAX;
    table->reward += step.reward;
    return true;
}

void qtable_end_episode(qtable *table)
{
    table->learned.episodes += !table->frozen && table->learned.episodes < INT64_MAX;
}

void qtable_freeze(qtable *table, bool frozen)
{
    table->shared->batch_changes += table->frozen != frozen;
    table->frozen = frozen;
}

uint64_t qtable_hash(const qtable *table, uint64_t hash)
{
    const qtable_contents *learned = &table->learned;
    hash = hash_word(hash_word(hash, learned->digest), table->frozen);
    return hash_word(hash_word(hash_word(hash, learned->episodes), learned->steps),
                     learned->random);
}
