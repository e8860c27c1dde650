/* Reads the .map and .scen files of the Moving AI path benchmarks. A bad file is a WITS_ERROR_LOAD,
 * whose message begins with "name:line: ". */
#ifndef WITS_FORMATS_MOVINGAI_H
#define WITS_FORMATS_MOVINGAI_H

#include "base/array.h"
#include "formats/scan.h"
#include "search/paths.h"

/* A new grid of 8 neighbours, which is the caller's to free; NULL with a fault. The first row is
 * y = 0. ".", "G" and "S" cost 1; "W" is closed but clear; "@", "O" and "T" are walls; any other
 * letter is refused by name. */
terrain *movingai_read_map(memory *mem, source_file file, fault *why);

/* The same for a way that begins in water, and so cannot leave it: only "W" is open. */
terrain *movingai_read_waters(memory *mem, source_file file, fault *why);

typedef struct {
    wits_vec from, to;
} movingai_query;

typedef ARRAY(movingai_query) movingai_queries;

/* Adds a .scen file's queries, which must be for a map of this grid's size and lie within it. The
 * caller frees the array, also after a failure. */
bool movingai_read_queries(memory *mem, source_file file, const terrain *land,
                           movingai_queries *into, fault *why);

#endif
