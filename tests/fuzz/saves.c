/* The save of a world or of one agent, which is given its right size and checksum. A refusal must
 * change nothing. After an accepted load, the world must tick, explain itself, save and load. */
#include "games.h"

#include "base/hash.h"

#include <math.h>

enum { AT_SIZE = 16, HEAD_SIZE = 24, LEAST_SIZE = 32, SECTIONS = 32 };

typedef struct {
    char *bytes;
    size_t size;
} kept_save;

static tally from;
static wits_world *loader;
static kept_save home; /* what each input finds in the world */

static void mend(char *bytes, size_t size)
{
    if (size < LEAST_SIZE)
        return;
    put_word(bytes + AT_SIZE, size);
    put_word(bytes + size - 8, hash_bytes(0, bytes, size - 8));
}

/* ---- The host ---- */

static void work(wits_world *w, const wits_call *call)
{
    for (size_t i = 0; i < call->count; i++)
        call->outcomes[i] = fmod(wits_now(w), 1.5) < 0.5 ? WITS_SUCCESS : WITS_RUNNING;
}

static bool ask(wits_world *w, void *user, const wits_value *args, size_t count, wits_value *result)
{
    *result = (wits_value){WITS_STRING, {.string = "north"}};
    return true;
}

static void hear_loss(wits_world *w, void *user, const wits_loss *loss)
{
    look_at_loss(loss);
}

static const wits_load_def listening = {sizeof listening, .report = hear_loss};

static wits_world *open_games(tally *memory_from)
{
    wits_world *w = open_world(limited_def(memory_from), games[0].script);
    for (int i = 1; i < GAME_COUNT; i++)
        REQUIRE_OK(w, wits_load_file(w, games[i].script));
    wits_act_def act = {sizeof act, .update = work};
    REQUIRE_OK(w, wits_provide_act(w, "work", &act));
    act.batched = true;
    REQUIRE_OK(w, wits_provide_act(w, "herd", &act));
    REQUIRE_OK(w, wits_provide_command(w, "order"));
    REQUIRE_OK(w, wits_provide_function(w, "ask", ask, NULL));
    REQUIRE_OK(w, wits_add_world_key(w, "level", WITS_NUMBER, NULL, NULL));
    return w;
}

/* Commands are finished a tick late, so that saves have open ones. */
static void play(wits_world *w, int ticks)
{
    while (ticks-- > 0) {
        for (const wits_command *order; (order = wits_next_command(w));)
            wits_complete(w, order->id, WITS_SUCCESS, NULL);
        tick(w, 0.5);
    }
}

/* The caller frees its bytes. */
static kept_save save(wits_world *w, wits_agent only)
{
    const void *bytes = NULL;
    size_t size = 0;
    REQUIRE_OK(w, only ? wits_save_agent(w, only, &bytes, &size) : wits_save(w, &bytes, &size));
    return (kept_save){copy_bytes(bytes, size), size};
}

/* ---- The target ---- */

static void go_on(wits_world *w)
{
    explain_world(w);
    play(w, 3);
    explain_world(w);
    hash_of(w);
    kept_save again = save(w, 0);
    REQUIRE_OK(w, wits_load(w, again.bytes, again.size, &listening));
    free(again.bytes);
    play(w, 1);
}

static void open_loader(void)
{
    wits_agent agent = 0;
    loader = open_games(&from);
    make_map(loader, MAP_EVEN);
    REQUIRE_OK(loader, wits_spawn(loader, wits_find_brain(loader, "crowd"), &agent));
    play(loader, 1);
    home = save(loader, 0);
}

static void run(char *bytes, size_t size)
{
    if (!loader)
        open_loader();
    wits_world *w = loader;
    uint64_t before = hash_of(w);
    mend(bytes, size);
    wits_status status = size > 5 && bytes[5] == 'a'
                             ? wits_load_agent(w, bytes, size, &listening, &(wits_agent){0})
                             : wits_load(w, bytes, size, &listening);
    if (status == WITS_OK || status == WITS_ERROR_SCRIPT) {
        if (!has_large_map(w))
            go_on(w);
        REQUIRE_OK(w, wits_load(w, home.bytes, home.size, NULL));
    } else {
        REQUIRE_THAT(hash_of(w) == before, wits_last_error(w));
    }
}

static void rest(void)
{
    destroy_world(&loader, &from);
    free(home.bytes);
    home.bytes = NULL;
}

/* ---- Mutations ---- */

/* A section is its name's length, the name, a version, its size in 4 bytes and its contents. */
static size_t mutate(uint8_t *bytes, size_t size, size_t room, unsigned dice, mutate_fn *plain)
{
    size_t starts[SECTIONS], lengths[SECTIONS], count = 0;
    for (size_t at = HEAD_SIZE; count < SECTIONS && at < size; at += lengths[count++]) {
        at = starts[count] = at + bytes[at] + 6;
        if (at + 8 > size)
            break;
        lengths[count] = (uint32_t)word_at((char *)bytes + at - 4);
        if (!lengths[count] || lengths[count] > size - at - 8)
            break;
    }
    if (dice % (count + 1) == count || size > room)
        return plain(bytes, size, room);
    uint8_t *part = bytes + starts[dice % (count + 1)];
    size_t length = lengths[dice % (count + 1)], after = (size_t)(bytes + size - part) - length;
    char *tail = copy_bytes(part + length, after);
    size_t changed = plain(part, length, length + room - size);
    memcpy(part + changed, tail, after);
    free(tail);
    for (int i = 0; i < 4; i++)
        part[i - 4] = (uint8_t)(changed >> i * 8);
    return size - length + changed;
}

/* ---- Seeds ---- */

static void populate(wits_world *w, const game *of, wits_agent agents[GAME_BRAINS + 1])
{
    wits_squad squad = 0;
    REQUIRE_OK(w, wits_make_squad(w, NULL, &squad));
    for (int i = 0; i <= GAME_BRAINS; i++) {
        wits_brain brain = wits_find_brain(w, of->brains[i % GAME_BRAINS]);
        wits_value place = {WITS_VEC, {.vec = {i}}};
        REQUIRE_OK(w, wits_spawn(w, brain, &agents[i]));
        REQUIRE_OK(w, wits_set(w, agents[i], wits_find_key(w, brain, "pos"), &place));
        REQUIRE_OK(w, wits_join_squad(w, agents[i], squad));
    }
}

/* Each game on each kind of map, at two moments, and then one agent; with no map, from edited
 * scripts. */
static void seed(const char *folder)
{
    for (unsigned i = 0; i < GAME_COUNT * MAP_KINDS; i++) {
        const game *each = &games[i / MAP_KINDS];
        wits_agent agents[GAME_BRAINS + 1];
        wits_world *w = open_games(&from);
        if (i % MAP_KINDS == MAP_NONE)
            REQUIRE_OK(w, wits_load_file(w, each->script));
        make_map(w, i % MAP_KINDS);
        populate(w, each, agents);
        for (unsigned moment = 0; moment < 3; moment++) {
            play(w, (int)(1 + i % MAP_KINDS * moment));
            wits_make_noise(w, agents[0], &(wits_vec){5, 4}, 9, "bang");
            wits_send(w, agents[1], "bell", NULL);
            kept_save made = save(w, moment == 2 ? agents[i % GAME_BRAINS] : 0);
            write_seed(folder, i * 3 + moment, made.bytes, made.size);
            free(made.bytes);
        }
        destroy_world(&w, &from);
    }
}

const target saves_target = {"saves", run, rest, seed, mutate};
