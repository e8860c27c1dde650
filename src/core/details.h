/* What an act tells an inspector: named values, lists and records, given to a writer that knows no
 * kind. An act's description never changes; its report is how it stands for one agent. Neither runs
 * a script, or changes anything. */
#ifndef WITS_CORE_DETAILS_H
#define WITS_CORE_DETAILS_H

#include "core/formula.h"
#include "core/script.h"

/* A writer begins inside a record. `name` is NULL for an item of a list. Nothing outlives a call.
 */
struct details {
    void (*put)(details *d, const char *name, const value *of);
    void (*put_text)(details *d, const char *name, const char *bytes, size_t length);
    void (*put_arguments)(details *d, const char *name, script_args args);
    void (*open)(details *d, const char *name, bool is_list);
    void (*close)(details *d, bool is_list);

    /* Its owner gives it a `mem`, and frees it. If `cut` is set, memory has run out. */
    text words;
    bool cut;
};

/* ---- For an inspector ---- */

/* `parameters`, a record of those that were given; `times`, the names of the fields that hold a
 * moment; then what its kind adds. */
void act_describe(details *d, const node *n);

/* A plan, a path or the like, which is not shown: it has bytes that no text has. */
bool symbol_is_packed(const symbol *of);

/* Writes nothing for most kinds. */
static inline void act_report(details *d, frame *f, const node *n, unsigned lane)
{
    if (n->kind->report)
        n->kind->report(d, f, n, lane);
}

/* ---- For a kind ---- */

void detail_number(details *d, const char *name, double number);
void detail_text(details *d, const char *name, const char *string);

/* Left out unless it is set. */
void detail_flag(details *d, const char *name, bool set);

/* Writes `words` as a text, and clears them. */
void detail_words(details *d, const char *name);

#endif
