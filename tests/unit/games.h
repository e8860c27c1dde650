/* A host that takes the games of tests/fuzz/scripts through the whole C API, step by step. Together
 * they have every kind of act and every service. */
#ifndef WITS_TESTS_GAMES_H
#define WITS_TESTS_GAMES_H

#include "shortage.h"

#include "base/file.h"
#include "inspect/film.h"

enum { BRAINS = 3, CAST = 2 * BRAINS };

typedef struct match match;

typedef struct {
    const char *script;
    const char *brains[BRAINS];
    void (*prepare)(match *m); /* before anyone is spawned */
    void (*meddle)(match *m);  /* in the middle of the game */
} game;

struct match {
    trial s;
    const game *of;
    void (*open)(match *m); /* makes the world */
    void *lua;
    bool watched; /* it is recorded and filmed */
    film *film;
    wits_agent cast[CAST];
    char file[16384];
};

/* `make check` runs the suites in another folder. */
static inline const char *source_root(void)
{
    const char *root = getenv("srcdir");
    return root ? root : ".";
}

static inline bool read_game(void *user, const char *path, const char **bytes, size_t *size)
{
    match *m = user;
    char place[1024];
    (void)snprintf(place, sizeof place, "%s/tests/fuzz/scripts/%s", source_root(), path);
    text contents = text_in(m->file, sizeof m->file);
    bool found = file_read(&contents, place);
    *bytes = m->file;
    *size = contents.length;
    return found;
}

static inline void log_game(void *user, wits_log_level level, const char *message)
{
    if (level == WITS_LOG_ERROR)
        trial_report(user, message);
}

static inline wits_world_def match_def(match *m)
{
    wits_world_def def = wits_default_world_def();
    def.user = m;
    def.allocate = trial_allocate;
    def.read = read_game;
    def.log = log_game;
    def.plan_budget = 2000;
    def.path_budget = 200;
    return def;
}

static inline void open_private(match *m)
{
    wits_world_def def = match_def(m);
    REQUIRE_OK(&m->s, wits_world_create(&def, &m->s.h.world));
}

static inline uint64_t hash_match(trial *s)
{
    uint64_t hash = 0;
    if (s->h.world)
        REQUIRE_OK(s, wits_hash(s->h.world, &hash));
    return hash;
}

/* ---- The host's side ---- */

static inline void work_on_even_seconds(wits_world *w, const wits_call *call)
{
    for (size_t i = 0; i < call->count; i++)
        call->outcomes[i] = (int)wits_now(w) % 2 ? WITS_RUNNING : WITS_SUCCESS;
}

static inline bool answer(wits_world *w, void *user, const wits_value *args, size_t count,
                          wits_value *result)
{
    *result = (wits_value){WITS_STRING, {.string = "that way"}};
    return true;
}

static inline bool discard(void *user, const char *bytes, size_t size)
{
    return true;
}

/* The scripts count their runs to know whether to differ from the last. This stops the count. */
static inline void choose_edition(match *m, int edition)
{
    char statement[256];
    (void)snprintf(statement, sizeof statement,
                   "rawset(_G, 'runs', setmetatable({}, { __newindex = function() end,"
                   "  __index = function() return %d end }))",
                   edition);
    REQUIRE_OK(&m->s, run(m->s.h.world, statement));
}

/* ---- What is special to each game ---- */

#define VEC(...) (&(wits_vec){__VA_ARGS__})
#define WORD(word) (&(wits_value){WITS_STRING, {.string = word}})

static inline void meddle_with_trees(match *m)
{
    trial *s = &m->s;
    wits_world *w = s->h.world;
    wits_brain crowd = wits_find_brain(w, "crowd");
    wits_key x = wits_find_key(w, crowd, "x"), team = 0;
    STEP_TO_GET(s, team = wits_find_key(w, crowd, "team"));
    STEP(s, wits_add_world_key(w, "motto", WITS_STRING, WORD("onward"), NULL));
    STEP(s, wits_set(w, m->cast[0], team, WORD("blue")));
    STEP(s, wits_set_numbers(w, m->cast, 2, x, (double[]){3, 1}, sizeof(double)));
    STEP(s, wits_set_host_id(w, m->cast[0], 7));
    STEP(s, wits_set_rate(w, m->cast[1], 0.5));
    STEP(s, wits_send(w, m->cast[4], "bell", &(wits_value){WITS_NUMBER, {.number = 1}}));
    STEP(s, wits_swap_slot(w, m->cast[2], "hand", crowd));
}

static inline void meddle_with_minds(match *m)
{
    trial *s = &m->s;
    wits_world *w = s->h.world;
    wits_domain lamp = wits_find_domain(w, "lamp");
    wits_goal lit = {0, 1, 1};
    wits_plan_question question = {sizeof question, .goal = &lit, .goal_count = 1,
                                   (double[]){1, 1, 1}, 3};
    const wits_plan *plan = NULL;
    STEP(s, wits_find_fact(w, lamp, "lit", &lit.fact));
    STEP(s, wits_make_plan(w, lamp, &question, &plan));
    const char *learned = NULL;
    STEP_TO_GET(s, learned = wits_save_qtable(w, "moves"));
    (void)snprintf(m->file, sizeof m->file, "%s", learned);
    STEP(s, wits_load_qtable(w, "moves", m->file, strlen(m->file)));
}

static inline void lay_grid(match *m)
{
    wits_world *w = m->s.h.world;
    static const char file[] = "type octile\nheight 1\nwidth 2\nmap\n.@\n";
    STEP(&m->s, wits_read_grid(w, "tiny.map", file, sizeof file - 1));
    STEP(&m->s, wits_make_grid(w, 8, 5, 8));
    STEP(&m->s, wits_set_cells(w, VEC(1, 2), VEC(6, 2), &(wits_cell){INFINITY, true}, 0));
}

static inline void lay_voxels(match *m)
{
    wits_world *w = m->s.h.world;
    STEP(&m->s, wits_make_voxels(w, 8, 5, 3));
    STEP(&m->s, wits_set_voxels(w, VEC(1, 2), VEC(6, 2), &(wits_voxel){WITS_VOXEL_SOLID, 7}, 0));
}

static inline void lay_waypoints(match *m)
{
    static const wits_vec points[] = {{0, 0}, {3, 0}, {5, 4}, {0, 4}, {7, 4}};
    wits_world *w = m->s.h.world;
    STEP(&m->s, wits_make_waypoints(w));
    for (uint32_t i = 0; i < COUNT(points); i++) {
        STEP(&m->s, wits_add_waypoint(w, &points[i], NULL));
        if (i)
            STEP(&m->s, wits_link_waypoints(w, i / 2, i, -1, false));
    }
}

static inline void meddle_with_space(match *m)
{
    trial *s = &m->s;
    wits_world *w = s->h.world;
    wits_squad_def def = {sizeof def, "pack", "health", VEC(1, 1), 1};
    wits_squad pack = 0;
    STEP(s, wits_make_squad(w, &def, &pack));
    for (int i = 1; i < 4; i++)
        STEP(s, wits_join_squad(w, m->cast[i], pack));
    STEP(s, wits_add_squad_key(w, pack, "cry", WITS_STRING, WORD("hush")));
    STEP(s, wits_squad_set(w, pack, "cry", WORD("charge")));
    STEP(s, wits_squad_send(w, pack, "bell", WORD("ding")));
    STEP(s, wits_leave_squad(w, m->cast[1]));
    STEP(s, wits_make_noise(w, m->cast[0], VEC(3, 0), 9, "bang"));
    STEP(s, wits_leave_scent(w, 0, VEC(3, 0), 5, "musk", 1, 2));
    wits_agent near[CAST];
    size_t count = 0;
    wits_filter filter = {sizeof filter, "body", "red"};
    STEP(s, wits_near(w, VEC(0), 9, &filter, near, CAST, &count));
    wits_path path;
    wits_path_question question = {sizeof question, {0}, VEC(7, 4), 1, .smooth = true};
    STEP(s, wits_find_path(w, &question, &path));
}

static inline void meddle_with_jobs(match *m)
{
    trial *s = &m->s;
    wits_world *w = s->h.world;
    wits_job first = 0, second = 0;
    wits_job_def def = wits_default_job_def();
    def.kind = "saw";
    STEP(s, wits_post_job(w, &def, &first));
    def.after = &first;
    def.after_count = 1;
    def.notify = m->cast[2];
    STEP(s, wits_post_job(w, &def, &second));
    def.args = &(wits_job_arg){"x", {WITS_NUMBER, {.number = 2}}};
    def.arg_count = 1;
    def.worker = m->cast[0];
    STEP(s, wits_change_job(w, second, &def));
    STEP_TO_GET(s, wits_why_job(w, second));
    STEP(s, wits_signal_jobs(w, NULL, "bell"));
    STEP(s, wits_cancel_job(w, first));
    double spare = 0;
    STEP(s, wits_unreserved(w, WORD("bench"), NULL, &(double){1}, &spare));
    uint32_t chosen[2];
    STEP(s, wits_assign(w, (double[]){1, 2, 3, INFINITY}, 2, 2, chosen, NULL));
}

static const game games[] = {
    {"trees.lua", {"crowd", "servant", "clerk"}, NULL, meddle_with_trees},
    {"minds.lua", {"chooser", "pupil", "schemer"}, NULL, meddle_with_minds},
    {"jobs.lua", {"sawyer", "foreman", "log"}, lay_grid, meddle_with_jobs},
    {"space.lua", {"walker", "hunter", "scout"}, lay_grid, meddle_with_space},
    {"space.lua", {"walker", "hunter", "scout"}, lay_voxels, meddle_with_space},
    {"space.lua", {"walker", "hunter", "scout"}, lay_waypoints, meddle_with_space},
};

/* ---- The story ---- */

/* A film that has run out of memory takes no more shots, and the game goes on. */
static inline void shoot(match *m)
{
    trial_begin(&m->s, "film_shoot");
    bool taken = film_shoot(m->film, m->s.step);
    trial_require(&m->s, taken || m->s.failing, "the film has stopped", "");
    trial_end(&m->s, NULL, LEAVES_NOTHING);
}

static inline void play_ticks(match *m, int ticks)
{
    wits_world *w = m->s.h.world;
    while (ticks-- > 0) {
        STEP(&m->s, wits_tick(w, 1));
        if (m->film)
            shoot(m);
        for (const wits_command *next; (next = wits_next_command(w));) {
            uint64_t id = next->id;
            STEP(&m->s, wits_complete(w, id, WITS_SUCCESS, WORD("done")));
        }
    }
}

static inline void set_up(match *m)
{
    trial *s = &m->s;
    wits_world *w = s->h.world;
    wits_recording_def recording = {sizeof recording, discard, .hash_every = 4};
    if (m->watched)
        STEP(s, wits_start_recording(w, &recording));
    choose_edition(m, 1);
    wits_act_def work = {sizeof work, .update = work_on_even_seconds}, herd = work;
    herd.batched = true;
    STEP(s, wits_provide_act(w, "work", &work));
    STEP(s, wits_provide_act(w, "herd", &herd));
    STEP(s, wits_provide_command(w, "order"));
    STEP(s, wits_provide_function(w, "ask", answer, NULL));
    STEP(s, wits_load_file(w, m->of->script));
    if (m->of->prepare)
        m->of->prepare(m);
    for (int i = 0; i < CAST; i++)
        STEP(s, wits_spawn(w, wits_find_brain(w, m->of->brains[i / 2]), &m->cast[i]));
    if (m->watched)
        m->film = film_begin(w, &(film_def){"game", false, s, trial_allocate});
}

static inline void explain(match *m)
{
    wits_world *w = m->s.h.world;
    for (int i = 0; i < CAST; i += 2)
        STEP_TO_GET(&m->s, wits_why(w, m->cast[i]));
    const wits_shape *shapes = NULL;
    size_t count = 0;
    STEP(&m->s, wits_overlay(w, 0, WITS_ALL_LAYERS, &shapes, &count));
    uint64_t hash = 0;
    STEP(&m->s, wits_hash(w, &hash));
}

static inline void save_and_load(match *m)
{
    wits_world *w = m->s.h.world;
    const void *bytes = NULL;
    size_t size = 0;
    wits_agent twin = 0;
    STEP(&m->s, wits_save(w, &bytes, &size));
    STEP(&m->s, wits_load(w, bytes, size, NULL));
    STEP(&m->s, wits_save_agent(w, m->cast[2], &bytes, &size));
    STEP(&m->s, wits_load_agent(w, bytes, size, NULL, &twin));
}

static inline void end_match(match *m)
{
    film_free(m->film);
    m->film = NULL;
    wits_world_destroy(m->s.h.world);
    m->s.h.world = NULL;
}

static inline void play_match(trial *s)
{
    match *m = (match *)s;
    m->open(m);
    wits_world *w = s->h.world;
    s->hashes[s->step] = hash_match(s);
    set_up(m);
    play_ticks(m, 2);
    m->of->meddle(m);
    play_ticks(m, 8);
    explain(m);
    save_and_load(m);
    play_ticks(m, 2);
    choose_edition(m, 2);
    STEP_THAT(s, LEAVES_SOME, wits_reload_file(w, m->of->script, 0));
    play_ticks(m, 2);
    STEP(s, wits_swap_brain(w, m->cast[0], wits_find_brain(w, m->of->brains[2])));
    STEP(s, wits_despawn(w, m->cast[2]));
    play_ticks(m, 1);
    if (m->watched)
        REQUIRE_OK(s, wits_stop_recording(w));
    trial_begin(s, "wits_world_destroy");
    end_match(m);
    trial_end(s, NULL, LEAVES_NOTHING);
}

static inline void recover_match(trial *s)
{
    wits_world *w = s->h.world;
    const void *bytes = NULL;
    size_t size = 0;
    if (w) {
        REQUIRE_OK(s, wits_tick(w, 1));
        REQUIRE_OK(s, wits_save(w, &bytes, &size));
        REQUIRE_OK(s, wits_load(w, bytes, size, NULL));
        REQUIRE_OK(s, wits_tick(w, 1));
    }
    end_match((match *)s);
}

static inline match match_of(const game *of)
{
    return (match){{.hash = hash_match, .recover = recover_match}, of, open_private};
}

#endif
