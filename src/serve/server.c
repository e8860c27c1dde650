/* The live inspector's HTTP server. libmicrohttpd is given no thread, so every callback here runs
 * inside wits_inspector_serve or wits_inspector_close. Under the token there are:
 *
 *   GET  (nothing)                         the page
 *   GET  agents?search=TEXT&from=N&count=N see live_list
 *   GET  trace                             see live_profile
 *   POST stream?film=N&offset=N            see live_join; the header Wits-Film has the film
 *   POST VERB?agent=N&act=TEXT             see live_order */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's */

#include "serve/server.h"

#include "api/live.h"
#include "serve/guard.h"
#include "serve/page.h"

#include <arpa/inet.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    CONNECTION_LIMIT = 32,
    CONNECTION_MEMORY = 64 << 10, /* for a request's line and headers, then for the answer */
    IDLE_SECONDS = 30,
    ARGUMENT_LIMIT = 1024,
    SECOND = 1000000000,
    ROUNDS = 8,       /* of the library's loop in one frame, while it gets somewhere */
    LAST_ROUNDS = 512 /* enough for a whole backlog */
};

struct wits_inspector {
    const live_ops *ops;
    live *session;
    struct MHD_Daemon *daemon;
    guard guard;
    char address[80];
    uint64_t told_at; /* in seconds */
    bool progress, ended;
};

typedef struct {
    wits_inspector *server;
    live_cursor at;
} viewer;

/* ---- Answers ---- */

/* Takes the response, which may be NULL. */
static enum MHD_Result answer(struct MHD_Connection *to, unsigned status, const char *type,
                              struct MHD_Response *response)
{
    static const char *const headers[][2] = {{"Cache-Control", "no-store"},
                                             {"X-Content-Type-Options", "nosniff"},
                                             {"Referrer-Policy", "no-referrer"},
                                             {"Content-Security-Policy", "frame-ancestors 'none'"},
                                             {"Cross-Origin-Resource-Policy", "same-origin"}};
    if (!response)
        return MHD_NO;
    bool sound = MHD_add_response_header(response, "Content-Type", type) == MHD_YES;
    for (size_t i = 0; sound && i < sizeof headers / sizeof *headers; i++)
        sound = MHD_add_response_header(response, headers[i][0], headers[i][1]) == MHD_YES;
    enum MHD_Result queued = sound ? MHD_queue_response(to, status, response) : MHD_NO;
    MHD_destroy_response(response);
    return queued;
}

static struct MHD_Response *copy_of(const char *string)
{
    return MHD_create_response_from_buffer(strlen(string), (void *)string, MHD_RESPMEM_MUST_COPY);
}

static enum MHD_Result say(struct MHD_Connection *to, unsigned status, const char *words)
{
    return answer(to, status, "text/plain; charset=utf-8", copy_of(words));
}

static enum MHD_Result send_json(struct MHD_Connection *to, const char *json)
{
    return json ? answer(to, MHD_HTTP_OK, "application/json", copy_of(json)) : MHD_NO;
}

static enum MHD_Result refuse_method(struct MHD_Connection *to, const char *allowed)
{
    struct MHD_Response *response = copy_of("That is the wrong method.\n");
    if (response)
        MHD_add_response_header(response, "Allow", allowed);
    return answer(to, MHD_HTTP_METHOD_NOT_ALLOWED, "text/plain; charset=utf-8", response);
}

static enum MHD_Result refuse_arguments(struct MHD_Connection *to)
{
    return say(to, MHD_HTTP_BAD_REQUEST, "The inspector cannot do that.\n");
}

/* ---- Arguments. A missing one is empty or 0, and false is a bad one. ---- */

static bool read_text(struct MHD_Connection *from, const char *name, const char **string)
{
    const char *given = MHD_lookup_connection_value(from, MHD_GET_ARGUMENT_KIND, name);
    *string = given ? given : "";
    return strlen(*string) <= ARGUMENT_LIMIT;
}

static bool read_number(struct MHD_Connection *from, const char *name, uint64_t *number)
{
    enum { MOST_DIGITS = 18 };
    const char *string;
    bool sound = read_text(from, name, &string) && strlen(string) <= MOST_DIGITS &&
                 !string[strspn(string, "0123456789")];
    *number = sound ? strtoull(string, NULL, 10) : 0;
    return sound;
}

/* ---- Routes ---- */

static enum MHD_Result send_page(struct MHD_Connection *to)
{
    const struct MHD_IoVec halves[] = {{inspector_page.before, inspector_page.before_size},
                                       {inspector_page.after, inspector_page.after_size}};
    return answer(to, MHD_HTTP_OK, "text/html; charset=utf-8",
                  MHD_create_response_from_iovec(halves, 2, NULL, NULL));
}

static enum MHD_Result send_agents(wits_inspector *server, struct MHD_Connection *to)
{
    const char *search;
    uint64_t from, count;
    if (!read_text(to, "search", &search) || !read_number(to, "from", &from) ||
        !read_number(to, "count", &count))
        return refuse_arguments(to);
    return send_json(to, server->ops->list(server->session, search, from, count));
}

/* Without a thread of its own, the library takes 0 to mean "ask again in the next round". */
static ssize_t read_stream(void *user, uint64_t position, char *into, size_t most)
{
    viewer *reader = user;
    wits_inspector *server = reader->server;
    ptrdiff_t size = server->ops->read(server->session, &reader->at, into, most);
    if (size == 0 && !server->ended)
        return 0;
    server->progress = true;
    return size > 0 ? size : MHD_CONTENT_READER_END_OF_STREAM;
}

static void end_stream(void *user)
{
    const viewer *reader = user;
    reader->server->ops->leave(reader->server->session);
    free(user);
}

static enum MHD_Result send_stream(wits_inspector *server, struct MHD_Connection *to)
{
    live_cursor at;
    if (!read_number(to, "film", &at.film) || !read_number(to, "offset", &at.offset))
        return refuse_arguments(to);
    viewer *reader = malloc(sizeof *reader);
    if (!reader || !server->ops->join(server->session, &at)) {
        free(reader);
        return MHD_NO;
    }
    *reader = (viewer){server, at};
    struct MHD_Response *response = MHD_create_response_from_callback(
        MHD_SIZE_UNKNOWN, CONNECTION_MEMORY / 2, read_stream, reader, end_stream);
    if (!response) {
        end_stream(reader);
        return MHD_NO;
    }
    char film[24];
    (void)snprintf(film, sizeof film, "%llu", (unsigned long long)at.film);
    if (MHD_add_response_header(response, "Wits-Film", film) == MHD_YES)
        return answer(to, MHD_HTTP_OK, "application/octet-stream", response);
    MHD_destroy_response(response);
    return MHD_NO;
}

static enum MHD_Result take_order(wits_inspector *server, struct MHD_Connection *from,
                                  const char *verb)
{
    live_order order = {verb};
    if (!read_text(from, "act", &order.act) || !read_number(from, "agent", &order.agent) ||
        !server->ops->obey(server->session, &order))
        return refuse_arguments(from);
    return say(from, MHD_HTTP_OK, "Done.\n");
}

static enum MHD_Result route(wits_inspector *server, struct MHD_Connection *connection,
                             const char *method, const char *path)
{
    bool reads = !*path || strcmp(path, "agents") == 0 || strcmp(path, "trace") == 0;
    const char *allowed = reads ? MHD_HTTP_METHOD_GET : MHD_HTTP_METHOD_POST;
    if (strcmp(method, allowed) != 0)
        return refuse_method(connection, allowed);
    if (!*path)
        return send_page(connection);
    if (strcmp(path, "agents") == 0)
        return send_agents(server, connection);
    if (strcmp(path, "trace") == 0)
        return send_json(connection, server->ops->profile(server->session));
    if (strcmp(path, "stream") == 0)
        return send_stream(server, connection);
    return take_order(server, connection, path);
}

static bool has_body(struct MHD_Connection *connection)
{
    const char *length = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length");
    return (length && strcmp(length, "0") != 0) ||
           MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Transfer-Encoding");
}

/* The first call for a request has only its headers. To answer that one ends the connection, with
 * the rest unread. */
static enum MHD_Result on_request(void *user, struct MHD_Connection *connection, const char *url,
                                  const char *method, const char *version, const char *body,
                                  size_t *body_size, /* NOLINT: the library's type */
                                  void **seen)
{
    wits_inspector *server = user;
    server->progress = true;
    const char *path = guard_admit(&server->guard, connection, url);
    if (!path)
        return say(connection, MHD_HTTP_FORBIDDEN, "Open the address that the game printed.\n");
    if (has_body(connection))
        return say(connection, MHD_HTTP_CONTENT_TOO_LARGE, "No request has a body.\n");
    if (*seen)
        return route(server, connection, method, path);
    *seen = server;
    return MHD_YES;
}

/* ---- The public functions ---- */

static uint64_t nanoseconds(void *unused)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

static bool start_listening(wits_inspector *server, uint16_t port)
{
    struct sockaddr_in loopback = {.sin_family = AF_INET, .sin_port = htons(port)};
    loopback.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    server->daemon = MHD_start_daemon(
        MHD_USE_AUTO, port, NULL, NULL, on_request, server, MHD_OPTION_SOCK_ADDR,
        (struct sockaddr *)&loopback, MHD_OPTION_CONNECTION_LIMIT, (unsigned)CONNECTION_LIMIT,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_MEMORY,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    const union MHD_DaemonInfo *bound =
        server->daemon ? MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT) : NULL;
    server->guard.port = bound ? bound->port : 0;
    (void)snprintf(server->address, sizeof server->address, "http://127.0.0.1:%u/%s/",
                   (unsigned)server->guard.port, server->guard.token);
    return server->guard.port != 0;
}

static wits_status start(wits_inspector *server, wits_world *world, const char *title,
                         uint16_t port)
{
    wits_status status = server->ops->open(world, title, nanoseconds, &server->session);
    if (status != WITS_OK)
        return status;
    if (!guard_make_token(&server->guard))
        return server->ops->fail(world, WITS_ERROR_STATE,
                                 "the inspector cannot read /dev/urandom for its secret");
    if (start_listening(server, port))
        return WITS_OK;
    char message[128];
    (void)snprintf(message, sizeof message, "the inspector cannot listen on 127.0.0.1:%u%s",
                   (unsigned)port, port ? "; that port may be in use, or reserved" : "");
    return server->ops->fail(world, WITS_ERROR_STATE, message);
}

/* Stopping the library ends each stream, which leaves the session. */
static void free_server(wits_inspector *server)
{
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    if (server->session)
        server->ops->close(server->session);
    free(server);
}

static wits_status open_server(wits_world *world, const char *title, uint16_t port,
                               wits_inspector **inspector)
{
    if (inspector)
        *inspector = NULL;
    if (!world)
        return WITS_ERROR_ARGUMENT;
    const live_ops *ops = wits_private_live(world, WITS_VERSION);
    if (!ops)
        return WITS_ERROR_STATE;
    if (!inspector)
        return ops->fail(world, WITS_ERROR_ARGUMENT, "`inspector` is NULL");
    wits_inspector *server = calloc(1, sizeof *server);
    if (!server)
        return ops->fail(world, WITS_ERROR_MEMORY, "not enough memory");
    server->ops = ops;
    wits_status status = start(server, world, title, port);
    if (status == WITS_OK)
        *inspector = server;
    else
        free_server(server);
    return status;
}

wits_status wits_inspector_open(wits_world *world, uint16_t port, wits_inspector **inspector)
{
    return open_server(world, "game", port, inspector);
}

wits_status inspector_open_paused(wits_world *world, const char *title, uint16_t port,
                                  wits_inspector **inspector)
{
    wits_status status = open_server(world, title, port, inspector);
    if (*inspector)
        (*inspector)->ops->obey((*inspector)->session, &(live_order){"pause", ""});
    return status;
}

const char *wits_inspector_address(const wits_inspector *inspector)
{
    return inspector ? inspector->address : "";
}

static void run(wits_inspector *server, int rounds)
{
    do {
        server->progress = false;
        MHD_run(server->daemon);
    } while (server->progress && --rounds > 0);
}

/* The state is sent each second at least. That keeps a stream from seeming idle, and only a write
 * finds out that its viewer has gone. */
bool wits_inspector_serve(wits_inspector *inspector)
{
    if (!inspector)
        return true;
    uint64_t now = nanoseconds(NULL) / SECOND;
    if (now != inspector->told_at) {
        inspector->told_at = now;
        inspector->ops->tell(inspector->session, false);
    }
    run(inspector, ROUNDS);
    return inspector->ops->may_tick(inspector->session);
}

void wits_inspector_close(wits_inspector *inspector)
{
    if (!inspector)
        return;
    inspector->ops->tell(inspector->session, true);
    inspector->ended = true;
    run(inspector, LAST_ROUNDS);
    free_server(inspector);
}
