/* A C host is recorded, and replayed with no game. With WITS_FIXTURE set to a path, the first test
 * also writes its recording there. */
#include "fixture.h"

#include "api/player.h"
#include "base/hash.h"

#include <math.h>

static const char guard_script[] = SCRIPT(
    "local guard = wits.brain { name = 'guard', blackboard = { name = 'Ada', dist = 99,"
    "  steps = 0, luck = 0, heard = 0, pos = wits.vec(), bag = {} },"
    "on = { ping = function(self, n) self.heard = n self.bag[n] = true self:emit('pong', n) end },"
    "root = wits.priority {"
    "  wits.guard('dist < 5', wits.host 'walk' ('run')),"
    "  wits.act('rest', function(self) self.luck = wits.game.roll(6) + self:random(9)"
    "    print(self:run(wits.host 'play' ('yawn'))) end) } }"
    "return guard");

static const char *const files[] = {"ai/main.lua", "return require 'guard'", "ai/guard.lua",
                                    guard_script, NULL};

enum { TICKS = 12, CAPACITY = 1 << 16 };

typedef struct {
    host h;
    char bytes[CAPACITY];
    size_t size, room;
    size_t size_after[TICKS + 1];
    uint64_t hash_after[TICKS + 1];
    uint64_t dice;
    bool batched;
} game;

static bool keep_bytes(void *user, const char *bytes, size_t size)
{
    game *g = user;
    if (g->size + size > (g->room ? g->room : CAPACITY))
        return false;
    memcpy(g->bytes + g->size, bytes, size);
    g->size += size;
    return true;
}

static wits_status record(game *g, uint32_t hash_every)
{
    return wits_start_recording(
        g->h.world, &(wits_recording_def){sizeof(wits_recording_def), keep_bytes, g, hash_every});
}

static wits_world *open_recorded(game *g, const char *source)
{
    wits_world *w = open_world(&g->h, NULL);
    ASSERT_OK(w, record(g, 1));
    if (source)
        ASSERT_OK(w, wits_load_string(w, "test.lua", source));
    return w;
}

static void walk(wits_world *w, const wits_call *call)
{
    game *g = call->user;
    wits_key taken = wits_find_key(w, wits_find_brain(w, "guard"), "steps");
    double steps[64] = {0};
    wits_get_numbers(w, call->agents, call->count, taken, steps, sizeof *steps);
    for (size_t i = 0; i < call->count; i++)
        call->outcomes[i] =
            (steps[i] += 1) == 3 + (double)(g->dice % 2) ? WITS_SUCCESS : WITS_RUNNING;
    wits_set_numbers(w, call->agents, call->count, taken, steps, sizeof *steps);
}

static void halt(wits_world *w, const wits_call *call)
{
    wits_send(w, call->agent, "ping", &(wits_value){WITS_INTEGER, {.integer = call->reason + 1}});
}

static bool roll(wits_world *w, void *user, const wits_value *args, size_t count,
                 wits_value *result)
{
    uint64_t face = random_up_to(&((game *)user)->dice, (uint64_t)args[0].as.integer);
    *result = (wits_value){WITS_INTEGER, {.integer = (int64_t)face}};
    return true;
}

/* Two guards; an intruder comes a metre nearer in each tick, from 10 and from 12 metres. */
static void play(game *g)
{
    wits_world *w = g->h.world;
    wits_agent guards[2] = {0};
    g->h.files = files;
    wits_load_file(w, "ai/main.lua");
    wits_provide_act(w, "walk",
                     &(wits_act_def){sizeof(wits_act_def), g, NULL, walk, halt, g->batched});
    wits_provide_function(w, "roll", roll, g);
    wits_provide_command(w, "play");
    wits_brain guard = wits_find_brain(w, "guard");
    wits_spawn(w, guard, &guards[0]);
    wits_spawn(w, guard, &guards[1]);
    wits_set(w, guards[1], wits_find_key(w, guard, "name"),
             &(wits_value){WITS_STRING, {.string = "Bram"}});
    for (int t = 1; t <= TICKS; t++) {
        wits_set_numbers(w, guards, 2, wits_find_key(w, guard, "dist"), (double[]){11 - t, 13 - t},
                         sizeof(double));
        wits_tick(w, 0.5);
        g->size_after[t] = g->size;
        wits_hash(w, &g->hash_after[t]);
        for (const wits_command *each; (each = wits_next_command(w));)
            wits_complete(w, each->id, WITS_SUCCESS, &(wits_value){WITS_STRING, {.string = "ah"}});
        while (wits_next_event(w))
            g->dice++;
    }
}

static void record_guards(game *g)
{
    open_recorded(g, NULL);
    play(g);
    ck_assert_int_eq(g->h.errors, 0);
    close_world(&g->h);
}

typedef struct {
    tape tape;
    player player;
} replay;

static player *begin_replay(replay *r, const char *bytes, size_t size)
{
    fault problem;
    ck_assert_msg(tape_open(&r->tape, (span){bytes, size}, &problem), "%s", problem.message);
    ck_assert_msg(player_open(&r->player, &r->tape, NULL), "%s", r->player.problem.message);
    return &r->player;
}

static void step_alike(player *p)
{
    ck_assert_msg(player_step(p), "%s", p->problem.message);
    ck_assert_msg(!p->found.count, "tick %d: %s", (int)p->ticks, p->found.first[0].message);
}

/* Ends the recording and the world. The replay must come to a world that is just like it. */
static void assert_replays(game *g)
{
    wits_world *w = g->h.world;
    ASSERT_OK(w, wits_stop_recording(w));
    replay r;
    player *p = begin_replay(&r, g->bytes, g->size);
    while (!p->over)
        step_alike(p);
    uint64_t ours, theirs;
    ASSERT_OK(w, wits_hash(w, &theirs));
    ASSERT_OK(p->world, wits_hash(p->world, &ours));
    ck_assert(ours == theirs && r.tape.complete);
    player_free(p);
    close_world(&g->h);
}

START_TEST(a_host_with_callbacks_and_a_queue_replays_tick_by_tick)
{
    for (int batched = 0; batched < 2; batched++) {
        game g = {.batched = batched}, unrecorded = {.batched = batched};
        record_guards(&g);
        open_world(&unrecorded.h, NULL);
        play(&unrecorded);
        close_world(&unrecorded.h);
        ck_assert_mem_eq(g.hash_after, unrecorded.hash_after, sizeof g.hash_after);
        ck_assert_str_eq(g.h.log, unrecorded.h.log);

        replay r;
        player *p = begin_replay(&r, g.bytes, g.size);
        ck_assert(r.tape.complete && r.tape.ticks == TICKS && wits_agents(p->world, NULL, 0) == 2);
        for (int t = 1; t <= TICKS; t++) {
            uint64_t hash;
            step_alike(p);
            ck_assert(wits_hash(p->world, &hash) == WITS_OK && hash == g.hash_after[t]);
        }
        step_alike(p);
        ck_assert(p->over);
        player_free(p);
        const char *path = batched ? NULL : getenv("WITS_FIXTURE");
        FILE *fixture = path ? fopen(path, "wb") : NULL;
        ck_assert(!fixture ||
                  (fwrite(g.bytes, 1, g.size, fixture) == g.size && fclose(fixture) == 0));
    }
}
END_TEST

static void find_way(wits_world *w, void *user, wits_agent agent,
                     const wits_path_question *question, wits_path *route)
{
    wits_path_step *step = user;
    *step = (wits_path_step){question->goals[0], WITS_MOVE_JUMP};
    *route = (wits_path){step, 1, 7};
}

static const char walkers[] = SCRIPT(
    "return wits.brain { name = 'walker', blackboard = { pos = wits.vec(), goal = wits.vec(2, 1),"
    "  path = wits.key 'path', heard = 0, smelt = 0 },"
    "senses = { ears = wits.hearing { strength_into = 'heard' }, nose = wits.smell { strength_into "
    "= 'smelt' } },"
    "root = wits.find_path { to = 'goal', into = 'path' } }");

START_TEST(maps_routes_and_senses_are_recorded)
{
    static const char yard[] = "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n";
    game g = {0};
    wits_world *w = open_recorded(&g, walkers);
    wits_agent walker = spawn(w, "walker");
    wits_vec origin = {0}, far = {2, 1};
    wits_path_step step;
    ASSERT_OK(w, wits_read_grid(w, "a.map", yard, strlen(yard)));
    ASSERT_OK(w, wits_make_noise(w, 0, &far, 9, "bang"));
    ASSERT_OK(w, wits_leave_scent(w, 0, &origin, 3, NULL, 0.1, 1));
    tick(w, 2);
    ASSERT_OK(w, wits_make_grid(w, 3, 2, 4));
    ASSERT_OK(w, wits_set_cells(w, &origin, &far, &(wits_cell){2}, 0));
    tick(w, 1);
    ASSERT_OK(w, wits_set_cells(w, &origin, &far,
                                (wits_cell[]){{1}, {INFINITY, true}, {1}, {1}, {3}, {1}},
                                sizeof(wits_cell)));
    ASSERT_OK(w,
              wits_find_path(w, &(wits_path_question){sizeof(wits_path_question), .goals = &far, 1},
                             &(wits_path){0}));
    tick(w, 2);
    ASSERT_OK(w, wits_make_voxels(w, 3, 2, 2));
    ASSERT_OK(w, wits_set_voxels(w, &origin, &(wits_vec){1},
                                 (wits_voxel[]){{WITS_VOXEL_WATER, 1}, {WITS_VOXEL_SOLID, 2}},
                                 sizeof(wits_voxel)));
    tick(w, 1);
    ASSERT_OK(w, wits_make_waypoints(w));
    for (int i = 0; i < 3; i++)
        ASSERT_OK(w, wits_add_waypoint(w, &(wits_vec){i, i / 2.0}, NULL));
    ASSERT_OK(w, wits_link_waypoints(w, 0, 2, 4, true));
    ASSERT_OK(w, wits_remove_waypoint(w, 1));
    tick(w, 2);
    wits_remove_map(w);
    ASSERT_OK(w, wits_provide_paths(w, find_way, &step));
    ASSERT_OK(w, wits_set_vecs(w, &walker, 1, key_of(w, "walker", "goal"), &(wits_vec){5, 5},
                               sizeof far));
    tick(w, 3);
    ASSERT_OK(w, wits_provide_paths(w, NULL, NULL));
    ASSERT_OK(w, wits_provide_command(w, "find_path"));
    tick(w, 3);
    ASSERT_OK(w, wits_complete_path(w, wits_next_command(w)->id, &(wits_path){&step, 1, 11}));
    tick(w, 2);
    assert_replays(&g);
}
END_TEST

static const char dwarves[] =
    SCRIPT("q = wits.qtable { name = 'moves', choices = { 'go' } }"
           "local mine = wits.job { name = 'mine', args = { ore = 1 }, cares = { 'tools' },"
           "  run = wits.sequence { wits.wait(1), wits.set 'mined = mined + job.ore' } }"
           "return { wits.brain { name = 'dwarf', root = wits.slot('work', wits.worker { jobs = { "
           "mine } }), open = true,"
           "  blackboard = { pos = wits.vec(), mined = 0 }, on = { ping = function(self, n) "
           "self.told = n end } },"
           "wits.brain { name = 'pupil', blackboard = { mined = 0 }, root = wits.learner { table = "
           "q, state = 'mined',"
           "  reward = '1', choices = { go = wits.set 'mined = mined + 1' } } } }");

START_TEST(squads_jobs_swaps_and_tables_are_recorded)
{
    game g = {0};
    wits_world *w = open_recorded(&g, dwarves);
    wits_agent ann = spawn(w, "dwarf"), bo = spawn(w, "dwarf"), cy = spawn(w, "dwarf");
    wits_value three = {WITS_INTEGER, {.integer = 3}};
    wits_squad band, gone;
    wits_key alarm;
    wits_job jobs[3];
    wits_job_def def = wits_default_job_def();
    char untaught[512];
    (void)snprintf(untaught, sizeof untaught, "%s", wits_save_qtable(w, "moves"));
    ASSERT_OK(w, wits_add_world_key(w, "alarm", WITS_NUMBER, &three, &alarm));
    ASSERT_OK(w,
              wits_make_squad(
                  w, &(wits_squad_def){sizeof(wits_squad_def), "red", "mined", &(wits_vec){1}, 1},
                  &band));
    ASSERT_OK(w, wits_make_squad(w, NULL, &gone));
    ck_assert(!wits_join_squad(w, ann, band) && !wits_join_squad(w, bo, band) &&
              !wits_join_squad(w, cy, gone));
    ASSERT_OK(w, wits_add_squad_key(w, band, "mood", WITS_NUMBER, NULL));
    def.kind = "mine";
    ck_assert(!wits_post_job(w, &def, &jobs[0]) && !wits_post_job(w, &def, &jobs[1]));
    def = (wits_job_def){
        sizeof def, NULL, "mine", &(wits_job_arg){"ore", three}, 1, WITS_PRIORITY_HIGH, 1, bo,
        ann,        jobs, 1};
    ASSERT_OK(w, wits_post_job(w, &def, &jobs[2]));
    ASSERT_OK(w, wits_change_job(w, jobs[1], &def));
    tick(w, 2);
    ck_assert(!wits_squad_set(w, band, "mood", &three) &&
              !wits_squad_send(w, band, "ping", &three));
    ck_assert(!wits_set_number(w, 0, alarm, 4) &&
              !wits_set_number(w, cy, key_of(w, "dwarf", "loose"), 1));
    ck_assert(!wits_cancel_job(w, jobs[2]) && !wits_signal_jobs(w, NULL, "tools"));
    ck_assert(!wits_set_rate(w, cy, 0.5) && !wits_set_host_id(w, cy, 77) &&
              !wits_disband_squad(w, gone));
    tick(w, 4);
    ck_assert(!wits_leave_squad(w, bo) && !wits_swap_brain(w, bo, wits_find_brain(w, "pupil")));
    ASSERT_OK(w, wits_swap_slot(w, cy, "work", wits_find_brain(w, "pupil")));
    tick(w, 3);
    ck_assert(!wits_load_qtable(w, "moves", untaught, strlen(untaught)) && !wits_despawn(w, ann));
    ck_assert(wits_set_number(w, ann, alarm, 1) && wits_tick(w, -1) &&
              wits_load_string(w, "x", "("));
    tick(w, 2);
    assert_replays(&g);
}
END_TEST

static bool migrate(wits_world *w, void *user, wits_agent agent)
{
    return !agent || wits_set_number(w, agent, key_of(w, "count", "n"), 100) == WITS_OK;
}

#define COUNTER(step)                                                                              \
    SCRIPT("return wits.brain { name = 'count', blackboard = { n = 0 }, root = wits.set 'n = n "   \
           "+ " step "' }")

START_TEST(loads_and_reloads_are_recorded)
{
    game g = {0};
    wits_world *w = open_recorded(&g, COUNTER("1"));
    wits_agent agent = spawn(w, "count"), twin;
    const void *bytes;
    size_t size;
    tick(w, 2);
    ASSERT_OK(w, wits_save(w, &bytes, &size));
    tick(w, 2);
    ck_assert_int_eq(wits_load(w, bytes, size - 1, NULL), WITS_ERROR_LOAD);
    ASSERT_OK(
        w, wits_load(w, bytes, size, &(wits_load_def){sizeof(wits_load_def), .migrate = migrate}));
    tick(w, 1);
    ASSERT_OK(w, wits_save_agent(w, agent, &bytes, &size));
    ASSERT_OK(w, wits_load_agent(w, bytes, size, NULL, &twin));
    ASSERT_OK(w, wits_reload_string(w, "test.lua", COUNTER("10"), 0));
    ASSERT_OK(w, wits_set_number(w, agent, key_of(w, "count", "n"), 0));
    tick(w, 2);
    ck_assert_double_eq(number_of(w, twin, key_of(w, "count", "n")), 121);
    assert_replays(&g);
}
END_TEST

static void despawn_on_error(void *user, wits_log_level level, const char *message)
{
    wits_agent first;
    if (level == WITS_LOG_ERROR && wits_agents(((host *)user)->world, &first, 1))
        wits_despawn(((host *)user)->world, first);
}

START_TEST(what_a_log_does_is_recorded)
{
    game g = {0};
    wits_world_def def = host_def(&g.h);
    def.log = despawn_on_error;
    wits_world *w = open_with(&g.h, def, NULL);
    ASSERT_OK(w, record(&g, 0));
    ASSERT_OK(w, wits_load_string(w, "a",
                                  SCRIPT("return wits.brain { name = 'a', root = wits.act('a', "
                                         "function() print 'a' error 'oh' end) }")));
    spawn(w, "a");
    tick(w, 2);
    ck_assert_uint_eq(wits_agents(w, NULL, 0), 0);
    assert_replays(&g);
}
END_TEST

START_TEST(a_recording_cut_anywhere_replays_its_whole_ticks)
{
    game g = {0};
    record_guards(&g);
    uint64_t whole = 0;
    for (size_t size = 0; size < g.size; size++) {
        replay r;
        fault problem;
        whole += whole < TICKS && size == g.size_after[whole + 1];
        bool opened = tape_open(&r.tape, (span){g.bytes, size}, &problem);
        ck_assert(opened ? r.tape.ticks == whole && !r.tape.complete : size < 100);
        if (size != g.size_after[5] + 9)
            continue;
        player *p = begin_replay(&r, g.bytes, size);
        while (!p->over)
            step_alike(p);
        ck_assert_uint_eq(p->ticks, 5);
        player_free(p);
    }
}
END_TEST

START_TEST(any_damaged_byte_is_refused)
{
    game g = {0};
    record_guards(&g);
    for (size_t at = 0; at < g.size; at++) {
        tape from;
        fault problem;
        g.bytes[at] ^= 2;
        if (tape_open(&from, (span){g.bytes, g.size}, &problem) ||
            !strstr(problem.message, at < 8    ? "not a Wits recording"
                                     : at < 16 ? "newer version"
                                               : "damaged"))
            ck_abort_msg("byte %zu: %s", at, problem.message);
        g.bytes[at] ^= 2;
    }
}
END_TEST

/* As docs/formats.md has it. */
static void forge_checksums(char *bytes, size_t size)
{
    uint64_t chain = 1;
    for (size_t at = 16, length; at < size; at += 24 + length) {
        length = (uint8_t)bytes[at] + 256U * (uint8_t)bytes[at + 1];
        uint64_t words[] = {hash_word(chain, length), hash_bytes(chain, bytes + at + 16, length)};
        for (size_t i = 0; i < 16; i++)
            bytes[at + 8 + i + i / 8 * length] = (char)(words[i / 8] >> i % 8 * 8);
        chain = words[1];
    }
}

START_TEST(damage_with_good_checksums_does_no_harm)
{
    game g = {0};
    record_guards(&g);
    char bytes[CAPACITY];
    uint64_t seed = 1;
    const char *seeds = getenv("WITS_SEEDS");
    long tries = seeds ? strtol(seeds, NULL, 10) : 40, noticed = 0;
    for (long i = 0; i < tries; i++) {
        size_t t = 1 + random_up_to(&seed, TICKS - 2);
        size_t at =
            g.size_after[t] + 16 + random_up_to(&seed, g.size_after[t + 1] - g.size_after[t] - 25);
        memcpy(bytes, g.bytes, g.size);
        bytes[at] = (char)(bytes[at] ^ 1 << random_up_to(&seed, 7));
        forge_checksums(bytes, g.size);
        replay r;
        fault problem;
        if (!tape_open(&r.tape, (span){bytes, g.size}, &problem)) {
            ASSERT_HAS(problem.message, "makes no sense");
            continue;
        }
        bool fine = player_open(&r.player, &r.tape, NULL);
        while (fine && !r.player.over)
            fine = player_step(&r.player) && !r.player.found.count;
        noticed += !fine;
        player_free(&r.player);
    }
    ck_assert_int_gt(noticed, 0);
}
END_TEST

START_TEST(a_failed_write_ends_the_recording_and_not_the_game)
{
    game g = {.room = 1500}, unbroken = {0};
    wits_world *w = open_recorded(&g, NULL);
    play(&g);
    record_guards(&unbroken);
    ck_assert(g.hash_after[TICKS] == unbroken.hash_after[TICKS]);
    ASSERT_FAILS(w, wits_stop_recording(w), WITS_ERROR_STATE, "could not be written");
    ASSERT_FAILS(w, wits_stop_recording(w), WITS_ERROR_STATE, "not being recorded");
    tick(w, 1);
    close_world(&g.h);
}
END_TEST

START_TEST(memory_may_run_out_while_recording)
{
    game fresh = {0};
    open_world(&fresh.h, NULL);
    size_t to_create = fresh.h.requests;
    close_world(&fresh.h);
    for (size_t at = 0;; at += 1 + at / 4) {
        game g = {{.fail_at = to_create + at, .fail_for = 2}};
        open_world(&g.h, NULL);
        wits_status status = record(&g, 1);
        ck_assert(status == WITS_OK || status == WITS_ERROR_MEMORY);
        play(&g);
        close_world(&g.h);
        if (g.h.requests <= g.h.fail_at)
            break;
    }
}
END_TEST

START_TEST(a_recording_begins_with_its_world)
{
    game g = {0};
    wits_world *w = open_world(&g.h, NULL);
    ASSERT_FAILS(w, wits_start_recording(w, &(wits_recording_def){sizeof(wits_recording_def)}),
                 WITS_ERROR_ARGUMENT, "`write` is NULL");
    ASSERT_OK(w, wits_make_grid(w, 2, 2, 4));
    ASSERT_FAILS(w, record(&g, 0), WITS_ERROR_STATE, "call wits_start_recording first");
    ck_assert_uint_eq(g.size, 0);
    close_world(&g.h);
}
END_TEST

START_TEST(two_worlds_are_compared)
{
    host a = {0}, b = {0};
    wits_world *w = open_world(&a, COUNTER("1")), *other = open_world(&b, COUNTER("1"));
    const char *said;
    spawn(w, "count");
    wits_agent twin = spawn(other, "count");
    ASSERT_OK(w, wits_compare(w, other, &said));
    ck_assert_ptr_null(said);
    ASSERT_OK(other, wits_set_number(other, twin, key_of(other, "count", "n"), 0.5));
    ASSERT_OK(w, wits_compare(w, other, &said));
    ck_assert_str_eq(said,
                     "agent 1 (count): key \"n\" is 0 in this world, but is 0.5 in the other");
    ASSERT_FAILS(w, wits_compare(w, NULL, &said), WITS_ERROR_ARGUMENT, "`other` is NULL");
    close_world(&a);
    close_world(&b);
}
END_TEST

SUITE("recording", a_host_with_callbacks_and_a_queue_replays_tick_by_tick,
      maps_routes_and_senses_are_recorded, squads_jobs_swaps_and_tables_are_recorded,
      loads_and_reloads_are_recorded, what_a_log_does_is_recorded,
      a_recording_cut_anywhere_replays_its_whole_ticks, any_damaged_byte_is_refused,
      damage_with_good_checksums_does_no_harm, a_failed_write_ends_the_recording_and_not_the_game,
      memory_may_run_out_while_recording, a_recording_begins_with_its_world,
      two_worlds_are_compared)
