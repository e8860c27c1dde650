/* A board is a blackboard that agents share: the world's, or a squad's. Its keys are narrow, and
 * can be added at any time. Cells read and write them: see blackboard.h. */
#ifndef WITS_CORE_BOARD_H
#define WITS_CORE_BOARD_H

#include "core/keys.h"

typedef struct board {
    scope keys;
    arena arena;
    char *state;
    size_t state_size;

    /* Of a squad's: */
    symbol *title;             /* as errors name it: `squad "red"` */
    ARRAY(wits_agent) members; /* living, in joining order */
    uint64_t woken_in;         /* the world's `visits` plus 1, when they were last all woken */

    /* Sees each value that is about to be written. It may change it, or refuse it with a fault. */
    bool (*vet)(world *w, struct board *self, const key *of, value *given);
} board;

/* An agent's tie to its squad. */
typedef struct {
    board *squad;      /* NULL: none */
    uint64_t joined;   /* rises along the members */
    uint32_t position; /* among them, when squad_position last looked */
    uint32_t moves;    /* how often it has joined or left one */
} membership;

/* "the world", or a squad's title. */
static inline const char *board_title(const board *of)
{
    return of->title ? of->title->bytes : "the world";
}

/* NULL, and a fault, on failure. */
const key *board_add_key(world *w, board *to, symbol *name, wits_type type, value initial);

/* Wakes whoever may have tested it: a squad's members, or all who listen to the world. */
void board_wake(world *w, board *of);

/* Its keys, by name. Loading, a key that the board lacks is declared, but for the world's board. */
void board_keep(archive *a, board *of);

uint64_t board_hash(world *w, const board *of);
void board_free(world *w, board *gone);

#endif
