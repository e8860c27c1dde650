/* A Q-table: for each state, the learned value of each choice. A state is a string. Every value is
 * finite, and a state with no row has `initial` for each. A function that fails changes nothing.
 *
 * The bindings own a table's own bytes, and keep them for as long as a program that uses it. */
#ifndef WITS_ACTS_QTABLE_H
#define WITS_ACTS_QTABLE_H

#include "core/runtime.h"
#include "core/value.h"

enum { QTABLE_NAME_SIZE = 1001 }; /* room for a state or a choice, and a zero byte */

typedef struct {
    symbol *state; /* held */
    double values[];
} qtable_row;

/* What a saved table holds. */
typedef struct {
    map rows;        /* by the address of the state */
    uint64_t digest; /* of the rows, whatever their order */
    uint64_t episodes, steps;
    uint64_t random; /* the stream for choices that no agent makes */
} qtable_contents;

typedef struct {
    runtime *shared; /* held; NULL once the table is closed */
    symbol *name;    /* held, as the choices are */
    ARRAY(symbol *) choices;
    double rate, discount, exploration, decay, min_exploration, initial, state_limit;
    bool frozen;
    double reward; /* in all, since it was made or loaded */
    qtable_contents learned;
} qtable;

/* Accepts a table that is zeroed or half made. */
void qtable_close(qtable *table);

/* The position of a choice, or their count if there is none. */
uint32_t qtable_position(const qtable *table, const symbol *choice);

/* ---- States ---- */

/* Writes part number `position`, from 0, of a state of `count` parts, in a text of
 * QTABLE_NAME_SIZE bytes. */
bool qtable_add_part(text *state, const value *part, uint32_t position, uint32_t count,
                     fault *into);

/* ---- Choosing and learning. A NULL state is one that the table has never seen. ---- */

double qtable_value(const qtable *table, const symbol *state, uint32_t choice);

/* The first choice of the highest value. */
uint32_t qtable_best(const qtable *table, const symbol *state);

/* The chance of exploring, as things stand. */
double qtable_exploration(const qtable *table);

/* Draws from `stream` to explore, and among choices that tie. */
uint32_t qtable_choose(const qtable *table, const symbol *state, uint64_t *stream, bool *explored);

typedef struct {
    symbol *state;
    uint32_t choice;
    double reward;
    const symbol *next;
    bool terminal; /* nothing follows, so `next` is not used */
} qtable_step;

/* These two leave a frozen table as it is. */
bool qtable_learn(qtable *table, qtable_step step, fault *into);
void qtable_end_episode(qtable *table);

void qtable_freeze(qtable *table, bool frozen);
uint64_t qtable_hash(const qtable *table, uint64_t hash);

/* ---- The saved form, in qtable_text.c. docs/learning.md defines it. ---- */

/* In place of what `out` held. */
bool qtable_write(const qtable *table, text *out, fault *into);

/* `source` names the bytes in a fault. */
bool qtable_read(qtable *table, const char *source, const char *bytes, size_t size, fault *into);

/* The shorter of 15 and 17 digits that gives the same number back. */
short_text qtable_number_text(double number);

/* ---- For reading: rows that are not yet the table's ---- */

qtable_row *qtable_add_row(const qtable *table, qtable_contents *to, symbol *state, fault *into);
void qtable_set(qtable_contents *in, qtable_row *row, uint32_t choice, double number);
void qtable_free_rows(const qtable *table, qtable_contents *of);

#endif
