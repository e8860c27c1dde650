/* A browser of sorts for the live inspector's suite. It runs on the game's thread, so it never
 * waits for the server: it calls wits_inspector_serve until there is an answer. */
#ifndef WITS_TESTS_VIEWER_H
#define WITS_TESTS_VIEWER_H

#include "fixture.h"

#include <wits/inspect.h>

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    host host;
    wits_world *world;
    wits_inspector *inspector;
    unsigned port;
    char token[64];
} game;

typedef struct {
    int socket;
    bool closed;
    size_t total;      /* of all bytes that have come */
    char bytes[65536]; /* the first of them, with zeros made spaces */
} reply;

static inline void start_inspector(game *g)
{
    ASSERT_OK(g->world, wits_inspector_open(g->world, 0, &g->inspector));
    static const char start[] = "http://127.0.0.1:";
    const char *address = wits_inspector_address(g->inspector);
    ck_assert_mem_eq(address, start, strlen(start));
    char *rest;
    g->port = (unsigned)strtoul(address + strlen(start), &rest, 10);
    (void)snprintf(g->token, sizeof g->token, "%.*s", (int)strlen(rest) - 2, rest + 1);
}

static inline void open_game(game *g, const char *script, const char *brain, int agents)
{
    g->world = open_world(&g->host, script);
    while (agents-- > 0)
        spawn(g->world, brain);
    start_inspector(g);
}

static inline void close_game(game *g)
{
    wits_inspector_close(g->inspector);
    close_world(&g->host);
}

static inline int dial(const game *g)
{
    struct sockaddr_in server = {.sin_family = AF_INET, .sin_port = htons((uint16_t)g->port)};
    server.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    int made = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert_int_ge(made, 0);
    ck_assert_int_eq(connect(made, (struct sockaddr *)&server, sizeof server), 0);
    ck_assert_int_eq(fcntl(made, F_SETFL, O_NONBLOCK), 0);
    return made;
}

/* Reads what has come. With `patience`, gives it that many milliseconds to begin. */
static inline void take(reply *r, int patience)
{
    char piece[65536];
    poll(&(struct pollfd){r->socket, POLLIN}, 1, patience);
    ssize_t size;
    while ((size = recv(r->socket, piece, sizeof piece, 0)) > 0) {
        for (ssize_t i = 0; i < size && r->total + (size_t)i + 1 < sizeof r->bytes; i++)
            r->bytes[r->total + (size_t)i] = (char)(piece[i] ? piece[i] : ' ');
        r->total += (size_t)size;
    }
    r->closed = size == 0 || errno != EAGAIN;
}

/* In the request, "$T" stands for the token and "$P" for the port. The reply is zeroed. */
static inline void send_request(game *g, reply *r, const char *request)
{
    char *whole = malloc(strlen(request) + 256), *end = whole;
    for (; *request; request++) {
        if (*request != '$')
            *end++ = *request;
        else if (*++request == 'T')
            end += snprintf(end, sizeof g->token, "%s", g->token);
        else
            end += snprintf(end, 8, "%u", g->port);
    }
    memset(r, 0, sizeof *r);
    r->socket = dial(g);
    for (const char *from = whole; from < end; wits_inspector_serve(g->inspector)) {
        ssize_t sent = send(r->socket, from, (size_t)(end - from), MSG_NOSIGNAL);
        from = sent >= 0 ? from + sent : errno == EAGAIN ? from : end;
    }
    free(whole);
}

/* Serves until the reply has this in it. With NULL, until the server has closed the connection. */
static inline void await(game *g, reply *r, const char *part)
{
    while (!r->closed && !(part && strstr(r->bytes, part))) {
        wits_inspector_serve(g->inspector);
        take(r, 1);
    }
    if (part)
        ASSERT_HAS(r->bytes, part);
}

/* `head` is a request's line and headers. Returns the status, or 0 for no answer. */
static inline int ask_raw(game *g, reply *r, const char *head)
{
    size_t size = strlen(head) + 32;
    char *request = malloc(size);
    (void)snprintf(request, size, "%s\r\nConnection: close\r\n\r\n", head);
    send_request(g, r, request);
    free(request);
    await(g, r, NULL);
    close(r->socket);
    return r->total ? (int)strtol(r->bytes + strlen("HTTP/1.1"), NULL, 10) : 0;
}

static inline int ask(game *g, reply *r, const char *method, const char *path)
{
    char head[2048];
    int length =
        snprintf(head, sizeof head, "%s /$T/%s HTTP/1.1\r\nHost: 127.0.0.1:$P", method, path);
    if (length < 0 || (size_t)length >= sizeof head)
        ck_abort_msg("the path is too long");
    return ask_raw(g, r, head);
}

static inline void order(game *g, const char *path)
{
    reply r;
    ck_assert_int_eq(ask(g, &r, "POST", path), 200);
}

/* HTTP/1.0, so that the stream is not cut into chunks. */
static inline void join(game *g, reply *r, const char *query)
{
    char request[256];
    (void)snprintf(request, sizeof request,
                   "POST /$T/stream?%s HTTP/1.0\r\nHost: 127.0.0.1:$P\r\n\r\n", query);
    send_request(g, r, request);
    await(g, r, "\r\n\r\n");
}

/* Closes the game, and reads the stream to its end. */
static inline void end_game(game *g, reply *stream)
{
    close_game(g);
    g->inspector = NULL;
    await(g, stream, NULL);
    close(stream->socket);
}

/* A host's loop. Returns how many ticks there were. */
static inline int play(game *g, int frames)
{
    int ticks = 0;
    for (; frames > 0; frames--) {
        if (wits_inspector_serve(g->inspector)) {
            tick(g->world, 1);
            ticks++;
        }
    }
    return ticks;
}

#endif
