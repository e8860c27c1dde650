#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's; for uselocale */

#include "base/c_locale.h"

#include <locale.h>
#include <string.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#ifdef _WIN32

bool c_locale_start(c_locale *locale)
{
    return true;
}

void c_locale_finish(c_locale *locale)
{
}

/* The old msvcrt.dll has no locale for each thread, so there the whole process's is changed. */
void c_locale_enter(c_locale *locale)
{
    const char *name = setlocale(LC_ALL, NULL);
    locale->host_name[0] = '\0';
    if (!name || strcmp(name, "C") == 0 || strlen(name) >= sizeof locale->host_name)
        return;
    memcpy(locale->host_name, name, strlen(name) + 1);
    locale->host_mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    (void)setlocale(LC_ALL, "C");
}

void c_locale_leave(c_locale *locale)
{
    if (!locale->host_name[0])
        return;
    (void)setlocale(LC_ALL, locale->host_name);
    if (locale->host_mode != -1)
        _configthreadlocale(locale->host_mode);
}

#else

bool c_locale_start(c_locale *locale)
{
    locale->own = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return locale->own != NULL;
}

void c_locale_finish(c_locale *locale)
{
    if (locale->own)
        freelocale(locale->own);
}

void c_locale_enter(c_locale *locale)
{
    locale->host = uselocale(locale->own);
}

void c_locale_leave(c_locale *locale)
{
    uselocale(locale->host);
}

#endif
