/* page: the inspector's page, which build-aux/embed-page makes from web/.
 *
 * A film goes between the two halves, as the text of <script type="text/plain" id="film">, so it
 * must hold no '<'. Each half ends with a zero byte, which its size leaves out. */

#ifndef WITS_SERVE_PAGE_H
#define WITS_SERVE_PAGE_H

#include <stddef.h>

typedef struct {
    const char *before;
    size_t before_size;
    const char *after;
    size_t after_size;
} page_halves;

extern const page_halves inspector_page;

#endif
