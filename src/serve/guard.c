#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's */

#include "serve/guard.h"

#include <microhttpd.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { HTTP_PORT = 80 };

bool guard_make_token(guard *g)
{
    unsigned char bytes[TOKEN_LENGTH / 2];
    FILE *source = fopen("/dev/urandom", "rb");
    if (!source)
        return false;
    bool read = fread(bytes, sizeof bytes, 1, source) == 1;
    (void)fclose(source);
    for (size_t i = 0; read && i < sizeof bytes; i++)
        (void)snprintf(g->token + 2 * i, 3, "%02x", bytes[i]);
    return read;
}

/* Any other name may be one that a stranger has pointed at this machine. */
static bool is_own_host(const guard *g, const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char own[32];
        (void)snprintf(own, sizeof own, "%s:%u", names[i], (unsigned)g->port);
        if (strcasecmp(host, own) == 0 || (g->port == HTTP_PORT && strcasecmp(host, names[i]) == 0))
            return true;
    }
    return false;
}

typedef struct {
    const guard *guard;
    unsigned hosts;
    bool foreign;
} header_check;

/* Sees every header, as a look-up would give only one of two that have the same name. */
static enum MHD_Result check_header(void *user, enum MHD_ValueKind kind, const char *name,
                                    const char *value)
{
    static const char scheme[] = "http://";
    header_check *check = user;
    if (strcasecmp(name, MHD_HTTP_HEADER_HOST) == 0) {
        check->hosts++;
        check->foreign |= !value || !is_own_host(check->guard, value);
    } else if (strcasecmp(name, MHD_HTTP_HEADER_ORIGIN) == 0) {
        check->foreign |= !value || strncmp(value, scheme, strlen(scheme)) != 0 ||
                          !is_own_host(check->guard, value + strlen(scheme));
    }
    return MHD_YES;
}

/* Takes the same time wherever the first wrong character is. */
static bool is_token(const guard *g, const char *given)
{
    volatile unsigned char difference = 0;
    for (size_t i = 0; i < TOKEN_LENGTH; i++)
        difference |= (unsigned char)(g->token[i] ^ given[i]);
    return difference == 0;
}

const char *guard_admit(const guard *g, struct MHD_Connection *connection, const char *path)
{
    header_check check = {g};
    MHD_get_connection_values(connection, MHD_HEADER_KIND, check_header, &check);
    if (check.hosts != 1 || check.foreign)
        return NULL;
    bool shaped =
        strlen(path) > TOKEN_LENGTH + 1 && path[0] == '/' && path[TOKEN_LENGTH + 1] == '/';
    return shaped && is_token(g, path + 1) ? path + TOKEN_LENGTH + 2 : NULL;
}
