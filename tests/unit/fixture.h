/* A host for the suites of the public API: it counts its memory, keeps its log, and serves files.
 */
#ifndef WITS_TESTS_FIXTURE_H
#define WITS_TESTS_FIXTURE_H

#include "suite.h"

#include <wits/wits.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define SCRIPT(source) "local wits = require 'wits' " source
#define COUNT(items) (sizeof(items) / sizeof((items)[0]))

typedef struct {
    wits_world *world;
    size_t bytes, peak;
    size_t requests;          /* for more memory */
    size_t fail_at, fail_for; /* that many requests fail, from this one on */
    const char *const *files; /* a path, its text, and so on up to a NULL */
    int errors;
    char log[8192];
} host;

/* How far apart the allocations that a long test makes fail are. The sanitizers get a sample. */
static inline size_t failure_stride(void)
{
    return getenv("WITS_SANITIZED") ? 7 : 1;
}

static inline void *host_allocate(void *user, void *piece, size_t old_size, size_t new_size)
{
    host *h = user;
    if (new_size > old_size && h->requests++ - h->fail_at < h->fail_for)
        return NULL;
    h->bytes += new_size - old_size;
    h->peak = h->bytes > h->peak ? h->bytes : h->peak;
    if (new_size)
        return realloc(piece, new_size);
    free(piece);
    return NULL;
}

/* Its `nth` request fails, counted from 1; with 0, none does. */
static inline host failing_host(size_t nth)
{
    return (host){.fail_at = nth - 1, .fail_for = nth > 0};
}

static inline void note(host *h, const char *format, ...)
{
    size_t length = strlen(h->log);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(h->log + length, sizeof h->log - length, format, arguments);
    va_end(arguments);
}

static inline void host_log(void *user, wits_log_level level, const char *message)
{
    ((host *)user)->errors += level == WITS_LOG_ERROR;
    note(user, "%s\n", message);
}

static inline bool host_read(void *user, const char *path, const char **bytes, size_t *size)
{
    for (const char *const *file = ((host *)user)->files; file && *file; file += 2) {
        if (strcmp(*file, path) == 0) {
            *bytes = file[1];
            *size = strlen(file[1]);
            return true;
        }
    }
    return false;
}

static inline wits_world_def host_def(host *h)
{
    wits_world_def def = wits_default_world_def();
    def.user = h;
    def.allocate = host_allocate;
    def.log = host_log;
    def.read = host_read;
    return def;
}

#define ASSERT_HAS(text, part)                                                                     \
    do {                                                                                           \
        const char *whole = (text);                                                                \
        ck_assert_msg(whole &&strstr(whole, part), "no \"%s\" in: %.2000s", part, whole);          \
    } while (0)

#define ASSERT_OK(w, call) ck_assert_msg((call) == WITS_OK, "%s: %s", #call, wits_last_error(w))

#define ASSERT_FAILS(w, call, status, part)                                                        \
    do {                                                                                           \
        ck_assert_int_eq(call, status);                                                            \
        ASSERT_HAS(wits_last_error(w), part);                                                      \
    } while (0)

/* Also empties the log. */
#define ASSERT_LOG(h, expected)                                                                    \
    do {                                                                                           \
        ck_assert_str_eq((h)->log, expected);                                                      \
        (h)->log[0] = '\0';                                                                        \
    } while (0)

/* `source` may be NULL. */
static inline wits_world *open_with(host *h, wits_world_def def, const char *source)
{
    ck_assert_int_eq(wits_world_create(&def, &h->world), WITS_OK);
    if (source)
        ASSERT_OK(h->world, wits_load_string(h->world, "test.lua", source));
    return h->world;
}

static inline wits_world *open_world(host *h, const char *source)
{
    return open_with(h, host_def(h), source);
}

static inline void close_world(host *h)
{
    wits_world_destroy(h->world);
    ck_assert_uint_eq(h->bytes, 0);
}

static inline wits_agent spawn(wits_world *w, const char *brain)
{
    wits_agent agent;
    ASSERT_OK(w, wits_spawn(w, wits_find_brain(w, brain), &agent));
    return agent;
}

static inline wits_key key_of(wits_world *w, const char *brain, const char *name)
{
    wits_key key = wits_find_key(w, wits_find_brain(w, brain), name);
    ck_assert_msg(key, "%s", wits_last_error(w));
    return key;
}

static inline double number_of(wits_world *w, wits_agent agent, wits_key key)
{
    double number = 0;
    ASSERT_OK(w, wits_get_number(w, agent, key, &number));
    return number;
}

static inline void tick(wits_world *w, int times)
{
    while (times-- > 0)
        ASSERT_OK(w, wits_tick(w, 1));
}

/* Loads statements as a script. */
static inline wits_status run(wits_world *w, const char *statements)
{
    char source[8192];
    (void)snprintf(source, sizeof source, SCRIPT("do %s\nend return wits.brain {}"), statements);
    return wits_load_string(w, "run.lua", source);
}

#endif
