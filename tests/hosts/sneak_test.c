/* Plays examples/hosts/sneak through SDL's own events, in place of its main.c. It runs in a copy of
 * the game's folder, whose brains.lua it edits. With $SNEAK_PICTURE, it saves a BMP there. */
#include "../../examples/hosts/sneak/app.h"
#include "../unit/suite.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define ASSERT_HAS(text, part) ck_assert_msg(strstr(text, part), "no \"%s\" in: %s", part, text)

static app a;
static guard *const ada = &a.game.guards[0];
static const body *const thief = &a.game.thief;

static void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    ck_assert(file && fwrite(bytes, size, 1, file) && fclose(file) == 0);
}

/* Writes the shipped brains, with one piece of text in place of another. */
static void edit(const char *before, const char *after)
{
    char *source = SDL_LoadFile("shipped.lua", NULL), edited[8192];
    ck_assert_ptr_nonnull(source);
    const char *at = strstr(source, before);
    ck_assert_ptr_nonnull(at);
    snprintf(edited, sizeof edited, "%.*s%s%s", (int)(at - source), source, after,
             at + strlen(before));
    write_file(BRAINS, edited, strlen(edited));
    SDL_free(source);
}

static void begin(void)
{
    edit("", "");
    remove("quick.sav");
    ck_assert(app_open(&a));
}

static void key(SDL_Scancode code, bool down)
{
    SDL_Event event = {.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.scancode = code}};
    ck_assert_int_eq(SDL_PushEvent(&event), 1);
}

static void play(int frames)
{
    while (frames--)
        app_update(&a);
}

static void hold(SDL_Scancode code, int frames)
{
    key(code, true);
    play(frames);
    key(code, false);
}

static void tap(SDL_Scancode code)
{
    hold(code, 1);
}

static void play_until_ada_is(mood wanted, int most)
{
    while (ada->mood != wanted && most--)
        play(1);
    ck_assert_int_eq(ada->mood, wanted);
}

static double gap(void)
{
    return hypot(ada->body.at.x - thief->at.x, ada->body.at.y - thief->at.y);
}

static uint64_t hash(void)
{
    uint64_t result;
    ck_assert_int_eq(wits_hash(a.ai.world, &result), WITS_OK);
    return result;
}

static Uint32 screen[HEIGHT][WIDTH];

static int pixels_of(Uint32 colour)
{
    app_draw(&a);
    ck_assert(!SDL_RenderReadPixels(a.renderer, NULL, SDL_PIXELFORMAT_RGB888, screen, WIDTH * 4));
    int count = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            count += (screen[y][x] & 0xffffff) == colour;
    return count;
}

enum { BANNER = 0x82141e, PATH = 0x78ff8c };

/* A sneaking thief goes a tile in 25 frames. This is from (2, 2) to (6, 6), by the hall's door. */
static void go_to_the_door(void)
{
    hold(SDL_SCANCODE_DOWN, 100);
    hold(SDL_SCANCODE_RIGHT, 100);
}

/* Tiles a second. */
static double pace(void)
{
    point from = ada->body.at;
    play(30);
    return 2 * hypot(ada->body.at.x - from.x, ada->body.at.y - from.y);
}

START_TEST(walls_stop_the_thief)
{
    begin();
    hold(SDL_SCANCODE_D, 25);
    ck_assert_double_eq_tol(thief->at.x, 3, 1e-9);
    hold(SDL_SCANCODE_UP, 200);
    ck_assert_double_eq_tol(thief->at.y, 0.5 + BODY, 1e-9);
    tap(SDL_SCANCODE_ESCAPE);
    ck_assert(a.quit);
    app_close(&a);
}
END_TEST

START_TEST(guards_keep_walking_their_rounds_past_a_hidden_thief)
{
    begin();
    int arrivals[GUARDS] = {0};
    game start = a.game;
    for (int frame = 0; frame < 60 * STEPS_A_SECOND; frame++) {
        play(1);
        for (int i = 0; i < GUARDS; i++) {
            const guard *g = &a.game.guards[i];
            point end = arrivals[i] % 2 ? start.guards[i].body.at : g->beat;
            arrivals[i] += hypot(g->body.at.x - end.x, g->body.at.y - end.y) < 0.2;
            ck_assert(g->mood == CALM && !is_solid(g->body.at.x, g->body.at.y));
        }
    }
    for (int i = 0; i < GUARDS; i++) /* the longest leg is 9 tiles at 1.6, and then 1.4 s */
        ck_assert_int_ge(arrivals[i], 8);
    ck_assert_str_eq(a.ai.error, "");
    app_close(&a);
}
END_TEST

START_TEST(a_guard_sees_chases_and_catches)
{
    begin();
    go_to_the_door();
    play_until_ada_is(ALARMED, 900);
    ck_assert_double_eq_tol(gap(), TORCH, 0.05);
    ASSERT_HAS(wits_why(a.ai.world, a.ai.guards[0]), "chase runs");
    ck_assert_double_eq_tol(pace(), 3.8, 0.01);
    ck_assert_int_eq(a.game.guards[1].mood, CURIOUS); /* he has heard the alarm */

    ck_assert_int_eq(pixels_of(PATH), 0);
    tap(SDL_SCANCODE_TAB);
    ck_assert_int_gt(pixels_of(PATH), 3 * TILE);
    if (SDL_getenv("SNEAK_PICTURE")) {
        SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormatFrom(
            screen, WIDTH, HEIGHT, 32, WIDTH * 4, SDL_PIXELFORMAT_RGB888);
        ck_assert(!SDL_SaveBMP(picture, SDL_getenv("SNEAK_PICTURE")));
        SDL_FreeSurface(picture);
    }
    play(90);
    ck_assert_int_eq(a.game.ending, CAUGHT);
    tap(SDL_SCANCODE_R);
    ck_assert(a.game.ending == PLAYING && a.game.steps == 1 && ada->mood == CALM);
    app_close(&a);
}
END_TEST

START_TEST(a_guard_hears_running_but_not_sneaking)
{
    for (int run = 0; run < 2; run++) {
        begin();
        a.game.thief.at = (point){8, 6}; /* two tiles behind Ada */
        key(SDL_SCANCODE_LSHIFT, run);
        hold(SDL_SCANCODE_LEFT, 16);
        ck_assert_int_eq(ada->mood, run ? CURIOUS : CALM);
        app_close(&a);
    }
}
END_TEST

/* Wits finds the way and the game does the collision, so this is where a guard would stick. */
START_TEST(a_guard_gets_round_every_corner_to_an_alarm)
{
    begin();
    a.game.thief.at = (point){-9, -9};
    for (int i = 0; i < ROWS * COLUMNS; i += 3) {
        int cell = i * 77 % (ROWS * COLUMNS), x = cell % COLUMNS, y = cell / COLUMNS;
        if (is_solid(x, y))
            continue;
        wits_value place = {WITS_VEC, {.vec = {x, y, 0}}};
        ck_assert_int_eq(wits_send(a.ai.world, a.ai.guards[0], "alarm", &place), WITS_OK);
        play_until_ada_is(CURIOUS, 2);
        play_until_ada_is(CALM, 30 * STEPS_A_SECOND);
        ck_assert_msg(hypot(ada->body.at.x - x, ada->body.at.y - y) < 0.7,
                      "she is at (%g, %g), not (%d, %d)", ada->body.at.x, ada->body.at.y, x, y);
    }
    app_close(&a);
}
END_TEST

START_TEST(the_door_opens_to_one_who_has_the_gems)
{
    begin();
    a.game.thief.at = a.game.door;
    play(1);
    ck_assert_int_eq(a.game.ending, PLAYING);
    for (int i = 0; i <= GEMS; i++) {
        a.game.thief.at = i < GEMS ? a.game.gems[i] : a.game.door;
        play(1);
    }
    ck_assert_int_eq(a.game.ending, ESCAPED);
    app_close(&a);
}
END_TEST

/* The save is made as Ada looks around, which is a host act. The second load is in a new world. */
START_TEST(a_load_goes_on_as_the_saved_game_did)
{
    begin();
    go_to_the_door();
    play(170);
    ck_assert_double_gt(ada->looking, 0.5);
    tap(SDL_SCANCODE_F5);
    uint64_t saved = hash();
    play_until_ada_is(ALARMED, 900);
    int seen_at = a.game.steps;
    play(120);
    ck_assert_int_eq(a.game.ending, CAUGHT);
    uint64_t ended = hash();
    point end = ada->body.at;

    for (int round = 0; round < 2; round++) {
        tap(SDL_SCANCODE_F9);
        ck_assert(a.game.ending == PLAYING && hash() == saved);
        play_until_ada_is(ALARMED, 900);
        ck_assert_int_eq(a.game.steps, seen_at);
        play(120);
        ck_assert(hash() == ended && ada->body.at.x == end.x && ada->body.at.y == end.y);
        app_close(&a);
        ck_assert(app_open(&a));
    }
    app_close(&a);
}
END_TEST

START_TEST(a_missing_or_damaged_save_changes_nothing)
{
    begin();
    tap(SDL_SCANCODE_F9);
    ASSERT_HAS(a.ai.error, "no save");
    tap(SDL_SCANCODE_F5);
    size_t size;
    char *bytes = SDL_LoadFile("quick.sav", &size);
    size_t places[] = {0, size - 20}; /* in the game's part, and in the world's */
    for (int i = 0; i < 2; i++) {
        bytes[places[i]] ^= 1;
        write_file("quick.sav", bytes, size);
        bytes[places[i]] ^= 1;
        tap(SDL_SCANCODE_SPACE);
        tap(SDL_SCANCODE_F9);
        ASSERT_HAS(a.ai.error, "damaged");
        ck_assert_int_eq(a.game.steps, a.frames);
        ck_assert_double_eq_tol(wits_now(a.ai.world), a.frames * STEP, 1e-9);
    }
    SDL_free(bytes);
    app_close(&a);
}
END_TEST

START_TEST(an_edit_changes_the_guards_where_they_stand)
{
    begin();
    play(60);
    ck_assert_double_eq_tol(pace(), 1.6, 0.01);
    edit("= 1.6,", "= 0.5,");
    play(16);
    ck_assert_double_eq_tol(pace(), 0.5, 0.01);
    ck_assert_double_gt(ada->body.at.x, 12);
    ck_assert_str_eq(a.ai.error, "");
    app_close(&a);
}
END_TEST

START_TEST(a_broken_edit_is_shown_and_the_old_brain_plays_on)
{
    begin();
    edit("wits.guard(\"target\"", "wits.guard(\"targit\"");
    play(16);
    ASSERT_HAS(a.ai.error, "brains.lua:");
    ASSERT_HAS(a.ai.error, "did you mean \"target\"?");
    ck_assert_int_gt(pixels_of(BANNER), 20 * WIDTH);
    ck_assert_double_eq_tol(pace(), 1.6, 0.01);
    tap(SDL_SCANCODE_R);
    ck_assert_int_eq(a.game.steps, a.frames);
    go_to_the_door();
    play_until_ada_is(ALARMED, 900);

    edit("", "");
    play(16);
    ck_assert_int_eq(pixels_of(BANNER), 0);
    app_close(&a);
}
END_TEST

START_TEST(an_error_in_a_running_script_is_shown_and_the_game_goes_on)
{
    begin();
    edit("self:emit \"caught\"", "error \"butterfingers\"");
    go_to_the_door();
    play_until_ada_is(ALARMED, 900);
    play(120);
    ASSERT_HAS(a.ai.error, "butterfingers");
    ck_assert_int_eq(a.game.steps, a.frames);
    app_close(&a);
}
END_TEST

SUITE("sneak", walls_stop_the_thief, guards_keep_walking_their_rounds_past_a_hidden_thief,
      a_guard_sees_chases_and_catches, a_guard_hears_running_but_not_sneaking,
      a_guard_gets_round_every_corner_to_an_alarm, the_door_opens_to_one_who_has_the_gems,
      a_load_goes_on_as_the_saved_game_did, a_missing_or_damaged_save_changes_nothing,
      an_edit_changes_the_guards_where_they_stand,
      a_broken_edit_is_shown_and_the_old_brain_plays_on,
      an_error_in_a_running_script_is_shown_and_the_game_goes_on)
