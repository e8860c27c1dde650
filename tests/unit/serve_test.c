/* The live inspector, as a host and a browser meet it. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's */

#include "viewer.h"

#include "api/live.h"

#define OWN_HOST "\r\nHost: 127.0.0.1:$P"

/* It rests until `alarm` is set, and rolls a die on each tick. */
static const char sentry[] =
    SCRIPT("return wits.brain { name = 'sentry', blackboard = { alarm = 0, roll = 0, name = '' },"
           "  root = wits.priority {"
           "    wits.guard('alarm > 0', wits.wait(99):named('fight')),"
           "    wits.action { name = 'rest', update = function(self)"
           "      self.roll = self:random() return wits.RUNNING end } } }");

static wits_agent agent_at(wits_world *w, size_t index)
{
    static wits_agent all[10000];
    ck_assert_uint_gt(wits_agents(w, all, COUNT(all)), index);
    return all[index];
}

static void set_alarm(game *g, size_t index, double alarm)
{
    wits_key key = key_of(g->world, "sentry", "alarm");
    ASSERT_OK(g->world, wits_set_number(g->world, agent_at(g->world, index), key, alarm));
}

START_TEST(without_an_inspector_the_game_always_ticks)
{
    ck_assert(wits_inspector_serve(NULL));
    ck_assert_str_eq(wits_inspector_address(NULL), "");
    wits_inspector_close(NULL);
}
END_TEST

START_TEST(it_listens_on_loopback_only_with_a_fresh_secret)
{
    game g = {0}, other = {0};
    open_game(&g, sentry, "sentry", 1);
    open_game(&other, sentry, "sentry", 1);
    ck_assert_uint_eq(strspn(g.token, "0123456789abcdef"), 32);
    ck_assert_str_ne(g.token, other.token);

    int found = 0;
    for (int file = 0; file < 256; file++) {
        struct sockaddr_in bound = {0};
        socklen_t size = sizeof bound;
        if (getsockname(file, (struct sockaddr *)&bound, &size) == 0 &&
            bound.sin_family == AF_INET && ntohs(bound.sin_port) == g.port) {
            ck_assert_uint_eq(ntohl(bound.sin_addr.s_addr), INADDR_LOOPBACK);
            found++;
        }
    }
    ck_assert_int_eq(found, 1);
    close_game(&other);
    close_game(&g);
}
END_TEST

START_TEST(a_failed_opening_says_why)
{
    game g = {0};
    host h = {0};
    open_game(&g, sentry, "sentry", 1);
    wits_world *w = open_world(&h, sentry);
    wits_inspector *made = g.inspector;
    ASSERT_FAILS(w, wits_inspector_open(w, (uint16_t)g.port, &made), WITS_ERROR_STATE, "in use");
    ck_assert_ptr_null(made);
    ASSERT_FAILS(g.world, wits_inspector_open(g.world, 0, &made), WITS_ERROR_STATE, "already");
    ASSERT_FAILS(w, wits_inspector_open(w, 0, NULL), WITS_ERROR_ARGUMENT, "`inspector` is NULL");
    ck_assert_int_eq(wits_inspector_open(NULL, 0, &made), WITS_ERROR_ARGUMENT);
    ck_assert_ptr_null(wits_private_live(w, "0.0.1"));
    ASSERT_HAS(wits_last_error(w), "libwits-inspect 0.0.1 cannot be used with libwits");
    close_world(&h);
    close_game(&g);
}
END_TEST

START_TEST(only_its_own_page_is_obeyed)
{
    static const struct {
        int status;
        const char *head;
    } cases[] = {
        {200, "GET /$T/ HTTP/1.1" OWN_HOST},
        {200, "GET /$T/agents HTTP/1.1\r\nhost: LocalHost:$P\r\norigin: http://localhost:$P"},
        {403, "GET / HTTP/1.1" OWN_HOST},
        {403, "GET /$T0/ HTTP/1.1" OWN_HOST},
        {403, "POST /pause HTTP/1.1" OWN_HOST},
        {403, "POST /00000000000000000000000000000000/pause HTTP/1.1" OWN_HOST},
        {403, "POST /$T/pause HTTP/1.0"},
        {403, "POST /$T/pause HTTP/1.1\r\nHost: game.example:$P"},
        {403, "POST /$T/pause HTTP/1.1\r\nHost: 127.0.0.1"},
        {403, "POST /$T/pause HTTP/1.1\r\nHost: 127.0.0.1:$P.example"},
        {403, "POST /$T/pause HTTP/1.1" OWN_HOST "\r\nOrigin: http://game.example"},
        {403, "POST /$T/pause HTTP/1.1" OWN_HOST "\r\nOrigin: http://127.0.0.1:$P0"},
        {403, "POST /$T/pause HTTP/1.1" OWN_HOST "\r\nOrigin: null"},
        {403, "GET /$T/ HTTP/1.1" OWN_HOST "\r\nOrigin: http://127.0.0.1:$P\r\nOrigin: null"},
        {405, "GET /$T/pause HTTP/1.1" OWN_HOST},
        {405, "GET /$T/stream HTTP/1.1" OWN_HOST},
        {405, "OPTIONS /$T/pause HTTP/1.1" OWN_HOST},
        {405, "GET /$T/../test.lua HTTP/1.1" OWN_HOST},
        {413, "POST /$T/pause HTTP/1.1" OWN_HOST "\r\nContent-Length: 1000000000"},
        {413, "POST /$T/pause HTTP/1.1" OWN_HOST "\r\nTransfer-Encoding: chunked"},
        {400, "POST /$T/eval?act=print(1) HTTP/1.1" OWN_HOST},
        {400, "POST /$T/break HTTP/1.1" OWN_HOST},
        {400, "POST /$T/watch?agent=-1 HTTP/1.1" OWN_HOST},
        {400, "POST /$T/watch?agent=4294967296 HTTP/1.1" OWN_HOST},
        {400, "GET /$T/agents?count=ten HTTP/1.1" OWN_HOST},
    };
    game g = {0};
    reply r;
    open_game(&g, sentry, "sentry", 1);
    for (size_t i = 0; i < COUNT(cases); i++) {
        int status = ask_raw(&g, &r, cases[i].head);
        ck_assert_msg(status == cases[i].status, "%d for %s", status, cases[i].head);
        ck_assert_msg(wits_inspector_serve(g.inspector), "paused by %s", cases[i].head);
        ASSERT_HAS(r.bytes, "Cache-Control: no-store\r\n");
        ASSERT_HAS(r.bytes, "X-Content-Type-Options: nosniff\r\n");
        ASSERT_HAS(r.bytes, "Referrer-Policy: no-referrer\r\n");
        ASSERT_HAS(r.bytes, "Content-Security-Policy: frame-ancestors 'none'\r\n");
    }
    for (size_t i = 0; i < strlen(g.token); i++) {
        g.token[i] ^= 1;
        ck_assert_int_eq(ask(&g, &r, "GET", "agents"), 403);
        g.token[i] ^= 1;
    }
    close_game(&g);
}
END_TEST

START_TEST(requests_connections_and_breaks_are_bounded)
{
    static char head[100000];
    game g = {0};
    reply r;
    open_game(&g, sentry, "sentry", 1);
    (void)snprintf(head, sizeof head, "POST /$T/pause HTTP/1.1" OWN_HOST "\r\nX: %090000d", 0);
    ck_assert_int_ne(ask_raw(&g, &r, head), 200);
    (void)snprintf(head, sizeof head, "break?act=%01025d", 0);
    ck_assert_int_eq(ask(&g, &r, "POST", head), 400);
    for (int i = 0; i <= LIVE_BREAKS; i++) {
        (void)snprintf(head, sizeof head, "break?act=act%d", i);
        ck_assert_int_eq(ask(&g, &r, "POST", head), i < LIVE_BREAKS ? 200 : 400);
    }

    int idle[32];
    for (size_t i = 0; i < COUNT(idle); i++) {
        idle[i] = dial(&g);
        ck_assert_int_eq(play(&g, 2), 2);
    }
    send_request(&g, &r, "POST /$T/pause HTTP/1.1" OWN_HOST "\r\n\r\n");
    ck_assert_int_eq(play(&g, 20), 20);
    close(r.socket);
    for (size_t i = 0; i < COUNT(idle); i++)
        close(idle[i]);
    play(&g, 20);
    ck_assert_int_eq(ask(&g, &r, "GET", "agents"), 200);
    close_game(&g);
}
END_TEST

START_TEST(it_pauses_steps_and_goes_on)
{
    game g = {0};
    open_game(&g, sentry, "sentry", 1);
    ck_assert_int_eq(play(&g, 3), 3);
    order(&g, "pause");
    ck_assert_int_eq(play(&g, 5), 0);
    order(&g, "step");
    ck_assert_int_eq(play(&g, 5), 1);
    order(&g, "step");
    order(&g, "step");
    ck_assert_int_eq(play(&g, 5), 2);
    order(&g, "continue");
    ck_assert_int_eq(play(&g, 5), 5);
    close_game(&g);
}
END_TEST

/* Rests, and then raises one agent's alarm. Returns how many of five ticks are then allowed. */
static int ticks_after_alarm(game *g, size_t index)
{
    order(g, "continue");
    ck_assert_int_eq(play(g, 2), 2);
    set_alarm(g, index, 1);
    int ticks = play(g, 5);
    set_alarm(g, index, 0);
    return ticks;
}

static void check_breaks(int agents)
{
    game g = {0};
    reply stream;
    open_game(&g, sentry, "sentry", agents);
    order(&g, "break?act=fight&agent=2");
    ck_assert_msg(ticks_after_alarm(&g, 1) == 5, "it paused with nobody to see");
    join(&g, &stream, "");
    ck_assert_int_eq(ticks_after_alarm(&g, 0), 5);
    ck_assert_int_eq(ticks_after_alarm(&g, 1), 1);
    await(&g, &stream, "\"hit\":{\"agent\":2,\"act\":\"priority/guard[1]/fight\"}");

    order(&g, "unbreak?act=fight&agent=2");
    ck_assert_int_eq(ticks_after_alarm(&g, 1), 5);
    order(&g, "break?act=priority/guard%5B1%5D/fight");
    ck_assert_int_eq(ticks_after_alarm(&g, 2), 1);
    ASSERT_OK(g.world, wits_reload_string(g.world, "test.lua", sentry, 0));
    ck_assert_int_eq(ticks_after_alarm(&g, 0), 1);

    order(&g, "continue");
    ck_assert(wits_inspector_serve(g.inspector));
    for (int i = 0; i < 64; i++)
        spawn(g.world, "sentry");
    set_alarm(&g, (size_t)agents + 63, 1);
    tick(g.world, 1);
    ck_assert_msg(!wits_inspector_serve(g.inspector), "it missed an agent that had just come");
    close(stream.socket);
    close_game(&g);
}

START_TEST(a_break_pauses_after_the_tick_in_which_its_act_starts)
{
    check_breaks(3);
    check_breaks(LIVE_CROWD + 1);
}
END_TEST

START_TEST(a_viewer_goes_on_where_it_was_unless_time_has_gone_back)
{
    game g = {0};
    reply first, second;
    open_game(&g, sentry, "sentry", 3);
    const void *saved;
    size_t size;
    ASSERT_OK(g.world, wits_save(g.world, &saved, &size));
    join(&g, &first, "");
    await(&g, &first, "\"ended\":false");
    ASSERT_HAS(first.bytes, "Wits-Film: 1\r\n");
    join(&g, &second, "film=1&offset=5");
    await(&g, &second, "\"ended\":false");
    ck_assert_mem_eq(strstr(second.bytes, "\r\n\r\n") + 4, strstr(first.bytes, "\r\n\r\n") + 9, 20);
    close(second.socket);

    play(&g, 5);
    ASSERT_OK(g.world, wits_load(g.world, saved, size, NULL));
    await(&g, &first, NULL);
    close(first.socket);
    join(&g, &second, "film=1&offset=5");
    ASSERT_HAS(second.bytes, "Wits-Film: 2\r\n");
    play(&g, 2);
    end_game(&g, &second);
    ASSERT_HAS(second.bytes, "{\"tick\":2,\"paused\":false,\"ended\":true");
}
END_TEST

START_TEST(a_world_that_is_destroyed_first_has_ended)
{
    game g = {0};
    reply stream;
    open_game(&g, sentry, "sentry", 3);
    join(&g, &stream, "");
    wits_world_destroy(g.world);
    await(&g, &stream, "\"ended\":true");
    close(stream.socket);
    wits_inspector_close(g.inspector);
    ck_assert_uint_eq(g.host.bytes, 0);
}
END_TEST

static size_t bytes_streamed(int agents)
{
    game g = {0};
    reply stream;
    open_game(&g, sentry, "sentry", agents);
    order(&g, "watch?agent=7");
    join(&g, &stream, "");
    play(&g, 20);
    end_game(&g, &stream);
    ASSERT_HAS(stream.bytes, "\"watched\":7");
    return stream.total;
}

START_TEST(only_the_watched_agent_of_ten_thousand_is_streamed)
{
    /* Under a byte for each further agent, though each changes a key on each tick. */
    ck_assert_uint_lt(bytes_streamed(10000), bytes_streamed(1000) + 9000);
}
END_TEST

START_TEST(a_crowd_is_searched_and_paged_by_the_server)
{
    game g = {0};
    reply r;
    open_game(&g, sentry, "sentry", 10000);
    wits_value name = {WITS_STRING, {.string = "Urist <b>"}};
    wits_key key = key_of(g.world, "sentry", "name");
    ASSERT_OK(g.world, wits_set(g.world, agent_at(g.world, 4999), key, &name));

    ask(&g, &r, "GET", "agents?search=uRI+sentry&count=9");
    ASSERT_HAS(r.bytes, "{\"agents\":[{\"id\":5000,\"name\":\"Urist \\u003cb>\",\"brain\":"
                        "\"sentry\"}],\"total\":1}");
    /* 999, then 1999 to 8999, then 9990 to 9999. */
    ask(&g, &r, "GET", "agents?search=999&from=2&count=1");
    ASSERT_HAS(r.bytes, "[{\"id\":2999,\"name\":null,\"brain\":\"sentry\"}],\"total\":19}");
    ask(&g, &r, "GET", "agents?count=10000");
    ASSERT_HAS(r.bytes, "{\"id\":200,\"name\":null,\"brain\":\"sentry\"}],\"total\":10000}");
    close_game(&g);
}
END_TEST

/* The host has a file of 50,000 bytes, and a script is loaded under its name. */
static size_t bytes_with_script_named(const char *name)
{
    static char contents[50001];
    memset(contents, '-', sizeof contents - 1);
    game g = {{.files = (const char *const[]){name, contents, NULL}}};
    reply stream;
    g.world = open_world(&g.host, NULL);
    ASSERT_OK(g.world, wits_load_string(g.world, name, sentry));
    spawn(g.world, "sentry");
    start_inspector(&g);
    join(&g, &stream, "");
    end_game(&g, &stream);
    return stream.total;
}

START_TEST(it_shows_no_file_but_a_script)
{
    ck_assert_uint_gt(bytes_with_script_named("sentry.LUA"), 50000);
    ck_assert_uint_lt(bytes_with_script_named("passwords.txt"), 50000);
}
END_TEST

START_TEST(it_finds_a_script_whose_path_lua_has_cut)
{
    ck_assert_uint_gt(bytes_with_script_named("studio/projects/the-long-awaited-sequel/assets/"
                                              "scripts/behaviours/guards/sentry.lua"),
                      50000);
}
END_TEST

static bool count_bytes(void *user, const char *bytes, size_t size)
{
    *(size_t *)user += size;
    return true;
}

static size_t bytes_recorded(bool watched)
{
    game g = {{.files = (const char *const[]){"sentry.lua", sentry, NULL}}};
    reply stream = {0};
    size_t size = 0;
    g.world = open_world(&g.host, NULL);
    wits_recording_def def = {sizeof def, count_bytes, &size};
    ASSERT_OK(g.world, wits_start_recording(g.world, &def));
    ASSERT_OK(g.world, wits_load_file(g.world, "sentry.lua"));
    spawn(g.world, "sentry");
    if (watched) {
        start_inspector(&g);
        join(&g, &stream, "");
    }
    play(&g, 3);
    close_game(&g);
    if (watched)
        close(stream.socket);
    return size;
}

START_TEST(watching_adds_nothing_to_a_recording)
{
    ck_assert_uint_eq(bytes_recorded(true), bytes_recorded(false));
}
END_TEST

START_TEST(a_film_of_ever_new_strings_begins_again)
{
    static char bytes[1 << 20];
    host h = {0};
    wits_world *w =
        open_world(&h, SCRIPT("return wits.brain { name = 'idler', blackboard = { name = '' } }"));
    wits_agent talker = spawn(w, "idler");
    wits_key key = key_of(w, "idler", "name");
    const live_ops *ops = wits_private_live(w, WITS_VERSION);
    live *session;
    live_cursor at = {0};
    ASSERT_OK(w, ops->open(w, "game", NULL, &session));
    ck_assert(ops->join(session, &at));
    /* Each text takes 16 bytes at least. */
    for (int said = 0; ops->read(session, &at, bytes, sizeof bytes) >= 0; said++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%d", said);
        if (said > LIVE_GROWTH / 16 ||
            wits_set(w, talker, key, &(wits_value){WITS_STRING, {.string = name}}) != WITS_OK ||
            wits_tick(w, 1) != WITS_OK || !ops->may_tick(session))
            ck_abort_msg("the film goes on after %d strings", said);
    }
    ck_assert(ops->join(session, &at));
    ck_assert_uint_eq(at.film, 2);
    ops->close(session);
    close_world(&h);
}
END_TEST

START_TEST(a_profile_ends_with_the_last_viewer)
{
    host h = {0};
    wits_world *w = open_world(&h, sentry);
    const live_ops *ops = wits_private_live(w, WITS_VERSION);
    live *session;
    ASSERT_OK(w, ops->open(w, "game", NULL, &session));
    ck_assert(ops->join(session, &(live_cursor){0}));
    ck_assert(ops->obey(session, &(live_order){"profile", ""}));
    for (int second = 0; second < 20; second++) {
        if (second == 10) {
            ASSERT_HAS(ops->profile(session), "traceEvents");
            ops->leave(session);
        }
        ops->tell(session, false);
    }
    ck_assert_str_eq(ops->profile(session), "null");
    ops->close(session);
    close_world(&h);
}
END_TEST

START_TEST(a_profile_is_taken_on_request)
{
    game g = {0};
    reply r;
    open_game(&g, sentry, "sentry", 1);
    order(&g, "profile");
    play(&g, 3);
    ask(&g, &r, "GET", "trace");
    ASSERT_HAS(r.bytes, "\"traceEvents\"");
    ASSERT_HAS(r.bytes, "\"rest\"");
    order(&g, "unprofile");
    ask(&g, &r, "GET", "trace");
    ASSERT_HAS(r.bytes, "\r\n\r\nnull");
    close_game(&g);
}
END_TEST

/* Each tick gives the watched agent a new name of 2,000 random letters. */
static void play_noisily(game *g, int ticks, uint64_t *state)
{
    wits_agent watched = agent_at(g->world, 0);
    wits_key key = key_of(g->world, "idler", "name");
    while (ticks-- > 0) {
        char name[2001] = "";
        for (size_t i = 0; i + 1 < sizeof name; i++) {
            *state = *state * 6364136223846793005U + 1;
            name[i] = (char)('a' + (*state >> 33) % 26);
        }
        ASSERT_OK(g->world,
                  wits_set(g->world, watched, key, &(wits_value){WITS_STRING, {.string = name}}));
        ck_assert_int_eq(play(g, 1), 1);
    }
}

START_TEST(a_viewer_that_stops_reading_costs_no_tick_and_bounded_memory)
{
    game g = {0};
    reply stalled, next;
    uint64_t state = 1;
    open_game(&g, SCRIPT("return wits.brain { name = 'idler', blackboard = { name = '' } }"),
              "idler", 10000);
    order(&g, "watch?agent=1");
    size_t unwatched = g.host.bytes;
    join(&g, &stalled, "");
    play_noisily(&g, 100, &state);
    ck_assert_uint_gt(g.host.bytes, unwatched + 200000);

    /* However much the system's buffers take, the viewer falls behind in the end. */
    while (g.host.bytes > unwatched + 200000) {
        play_noisily(&g, 100, &state);
        ck_assert_uint_lt(g.host.peak, unwatched + (size_t)20 * LIVE_BACKLOG);
    }
    size_t peak = g.host.peak;
    play_noisily(&g, 1000, &state);
    ck_assert_uint_le(g.host.bytes, unwatched + 200000);
    ck_assert_uint_eq(g.host.peak, peak);

    await(&g, &stalled, NULL);
    close(stalled.socket);
    join(&g, &next, "film=1&offset=100");
    ASSERT_HAS(next.bytes, "Wits-Film: 2\r\n");
    close(next.socket);
    close_game(&g);
}
END_TEST

static uint64_t hash_after_play(int agents, bool watched)
{
    game g = {0};
    reply stream = {0};
    g.world = open_world(&g.host, sentry);
    for (int i = 0; i < agents; i++)
        spawn(g.world, "sentry");
    if (watched) {
        start_inspector(&g);
        join(&g, &stream, "");
        order(&g, "watch?agent=2");
        order(&g, "break?act=fight");
    }
    int pauses = 0;
    for (int ticks = 0; ticks < 30; ticks++) {
        if (!wits_inspector_serve(g.inspector)) {
            pauses++;
            order(&g, "continue");
        }
        set_alarm(&g, 1, ticks % 10 == 5);
        tick(g.world, 1);
    }
    ck_assert_int_eq(pauses, watched ? 3 : 0);
    uint64_t hash;
    ASSERT_OK(g.world, wits_hash(g.world, &hash));
    if (watched)
        close(stream.socket);
    close_game(&g);
    return hash;
}

START_TEST(watching_leaves_the_hash_as_it_was)
{
    ck_assert_uint_eq(hash_after_play(5, true), hash_after_play(5, false));
    ck_assert_uint_eq(hash_after_play(300, true), hash_after_play(300, false));
}
END_TEST

START_TEST(any_allocation_may_fail)
{
    for (size_t failing = 0;; failing += failure_stride()) {
        host h = {0};
        wits_world *w = open_world(&h, sentry);
        spawn(w, "sentry");
        tick(w, 1);
        const live_ops *ops = wits_private_live(w, WITS_VERSION);
        h.fail_at = h.requests + failing;
        h.fail_for = 1;
        live *session;
        if (ops->open(w, "game", NULL, &session) == WITS_OK) {
            live_cursor at = {0};
            ops->obey(session, &(live_order){"break", "rest"});
            ops->list(session, "", 0, 1);
            ops->join(session, &at);
            ops->tell(session, false);
            ck_assert(ops->may_tick(session));
            ops->close(session);
        }
        bool failed = h.requests > h.fail_at;
        h.fail_for = 0;
        close_world(&h);
        if (!failed)
            break;
    }
}
END_TEST

SUITE("serve", without_an_inspector_the_game_always_ticks,
      it_listens_on_loopback_only_with_a_fresh_secret, a_failed_opening_says_why,
      only_its_own_page_is_obeyed, requests_connections_and_breaks_are_bounded,
      it_pauses_steps_and_goes_on, a_break_pauses_after_the_tick_in_which_its_act_starts,
      a_viewer_goes_on_where_it_was_unless_time_has_gone_back,
      a_world_that_is_destroyed_first_has_ended, only_the_watched_agent_of_ten_thousand_is_streamed,
      a_crowd_is_searched_and_paged_by_the_server,
      a_viewer_that_stops_reading_costs_no_tick_and_bounded_memory, it_shows_no_file_but_a_script,
      it_finds_a_script_whose_path_lua_has_cut, watching_adds_nothing_to_a_recording,
      a_film_of_ever_new_strings_begins_again, a_profile_ends_with_the_last_viewer,
      a_profile_is_taken_on_request, watching_leaves_the_hash_as_it_was, any_allocation_may_fail)
