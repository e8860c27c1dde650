/* Who may talk to the inspector: a request must name this server, come from no other site's page,
 * and have the secret as the first part of its path. */
#ifndef WITS_SERVE_GUARD_H
#define WITS_SERVE_GUARD_H

#include <stdbool.h>
#include <stdint.h>

struct MHD_Connection;

enum { TOKEN_LENGTH = 32 };

typedef struct {
    uint16_t port;
    char token[TOKEN_LENGTH + 1]; /* 128 random bits, in hex */
} guard;

/* False if the system gives no random bytes. */
bool guard_make_token(guard *g);

/* The path after the token, or NULL if the request is refused. */
const char *guard_admit(const guard *g, struct MHD_Connection *connection, const char *path);

#endif
