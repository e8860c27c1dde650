/* Puts the calling thread in the "C" locale for a while, as Lua reads, writes and compares numbers
 * and strings by the locale. */
#ifndef WITS_BASE_C_LOCALE_H
#define WITS_BASE_C_LOCALE_H

#include <stdbool.h>

typedef struct {
#ifdef _WIN32
    int host_mode;
    char host_name[720]; /* empty if the locale was left as it was */
#else
    void *own, *host;
#endif
} c_locale;

/* For a zeroed one. False if there is no memory; it may be finished even so. */
bool c_locale_start(c_locale *locale);
void c_locale_finish(c_locale *locale);

/* These do not nest. */
void c_locale_enter(c_locale *locale);
void c_locale_leave(c_locale *locale);

#endif
