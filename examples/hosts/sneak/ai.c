#include "ai.h"

#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define FOOTSTEP 7.0 /* a running thief is heard this far off */

static bool fail(ai *a, const char *why)
{
    snprintf(a->error, sizeof a->error, "%s", why);
    return false;
}

static bool ok(ai *a, wits_status status)
{
    return status == WITS_OK || fail(a, wits_last_error(a->world));
}

/* A script's error ends one act, and comes here. The game goes on. */
static void on_log(void *user, wits_log_level level, const char *message)
{
    SDL_Log("%s", message);
    if (level == WITS_LOG_ERROR)
        fail(user, message);
}

static wits_value vec(point p)
{
    return (wits_value){WITS_VEC, {.vec = {p.x, p.y, 0}}};
}

static bool set(ai *a, wits_agent agent, wits_key key, wits_value value)
{
    return key ? ok(a, wits_set(a->world, agent, key, &value)) : fail(a, wits_last_error(a->world));
}

/* ---- The host act look_around(seconds) ---- */

static guard *guard_of(wits_world *world, const wits_call *call)
{
    return (guard *)call->user + wits_host_id(world, call->agent);
}

static void start_looking(wits_world *world, const wits_call *call)
{
    wits_value seconds = call->arg_count ? call->args[0] : (wits_value){WITS_NIL, {0}};
    guard_of(world, call)->looking = seconds.type == WITS_NUMBER    ? seconds.as.number
                                     : seconds.type == WITS_INTEGER ? (double)seconds.as.integer
                                                                    : 1;
}

static void keep_looking(wits_world *world, const wits_call *call)
{
    if (guard_of(world, call)->looking <= 0)
        call->outcomes[0] = WITS_SUCCESS;
}

static void stop_looking(wits_world *world, const wits_call *call)
{
    guard_of(world, call)->looking = 0;
}

/* ---- Setting up ---- */

static bool make_map(ai *a)
{
    wits_cell cells[ROWS][COLUMNS];
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++)
            cells[y][x] = (wits_cell){is_solid(x, y) ? INFINITY : 1, is_solid(x, y)};
    wits_vec first = {0, 0, 0}, last = {COLUMNS - 1, ROWS - 1, 0};
    return ok(a, wits_make_grid(a->world, COLUMNS, ROWS, 8)) &&
           ok(a, wits_set_cells(a->world, &first, &last, cells[0], sizeof cells[0][0]));
}

/* Brain and key handles are found once: they last through loads and reloads. */
static bool find_keys(ai *a, wits_brain *guards, wits_brain *thief)
{
    wits_world *w = a->world;
    return ((*guards = wits_find_brain(w, "guard")) && (*thief = wits_find_brain(w, "thief")) &&
            (a->thief_pos = wits_find_key(w, *thief, "pos")) &&
            (a->pos = wits_find_key(w, *guards, "pos")) &&
            (a->facing = wits_find_key(w, *guards, "facing")) &&
            (a->velocity = wits_find_key(w, *guards, "desired_velocity")) &&
            (a->mood = wits_find_key(w, *guards, "mood"))) ||
           fail(a, wits_last_error(w));
}

static bool spawn_guard(ai *a, wits_brain brain, int i)
{
    static const char *const names[GUARDS] = {"Ada", "Bram", "Cleo"};
    wits_world *w = a->world;
    const guard *g = &a->game->guards[i];
    wits_value name = {WITS_STRING, {.string = names[i]}};
    return ok(a, wits_spawn(w, brain, &a->guards[i])) &&
           ok(a, wits_set_host_id(w, a->guards[i], i)) &&
           set(a, a->guards[i], wits_find_key(w, brain, "name"), name) &&
           set(a, a->guards[i], wits_find_key(w, brain, "post"), vec(g->body.at)) &&
           set(a, a->guards[i], wits_find_key(w, brain, "beat"), vec(g->beat));
}

bool ai_open(ai *a, game *g)
{
    *a = (ai){.game = g};
    wits_world_def def = wits_default_world_def();
    def.user = a;
    def.log = on_log; /* it also hears why a world cannot be made */
    if (wits_world_create(&def, &a->world) != WITS_OK)
        return false;

    wits_act_def look = {sizeof look, g->guards, start_looking, keep_looking, stop_looking, false};
    wits_value torch = {WITS_NUMBER, {.number = TORCH}};
    wits_brain guards, thief;
    bool fine = make_map(a) && ok(a, wits_provide_act(a->world, "look_around", &look)) &&
                ok(a, wits_add_world_key(a->world, "torch", WITS_NUMBER, &torch, NULL)) &&
                ok(a, wits_load_file(a->world, BRAINS)) && find_keys(a, &guards, &thief) &&
                ok(a, wits_spawn(a->world, thief, &a->thief));
    for (int i = 0; fine && i < GUARDS; i++)
        fine = spawn_guard(a, guards, i);
    return fine;
}

void ai_close(ai *a)
{
    wits_world_destroy(a->world);
}

/* ---- A step: write, tick, read ---- */

static bool tell(ai *a)
{
    const game *g = a->game;
    wits_value thief = vec(g->thief.at);
    bool fine = set(a, a->thief, a->thief_pos, thief);
    if (fine && g->running && g->steps % 15 == 0)
        fine = ok(a, wits_make_noise(a->world, a->thief, &thief.as.vec, FOOTSTEP, "step"));
    for (int i = 0; fine && i < GUARDS; i++) {
        const body *b = &g->guards[i].body;
        fine = set(a, a->guards[i], a->pos, vec(b->at)) &&
               set(a, a->guards[i], a->facing, vec((point){cos(b->angle), sin(b->angle)}));
    }
    return fine;
}

static bool is_text(wits_value value, const char *text)
{
    return value.type == WITS_STRING && !strcmp(value.as.string, text);
}

static bool listen(ai *a)
{
    for (const wits_event *event; (event = wits_next_event(a->world));)
        if (!strcmp(event->name, "caught"))
            a->game->ending = CAUGHT;

    wits_vec wishes[GUARDS];
    if (!ok(a, wits_get_vecs(a->world, a->guards, GUARDS, a->velocity, wishes, sizeof *wishes)))
        return false;
    for (int i = 0; i < GUARDS; i++) {
        guard *g = &a->game->guards[i];
        wits_value mood;
        if (!ok(a, wits_get(a->world, a->guards[i], a->mood, &mood)))
            return false;
        g->body.velocity = (point){wishes[i].x, wishes[i].y};
        g->mood = is_text(mood, "alarmed") ? ALARMED : is_text(mood, "curious") ? CURIOUS : CALM;
    }
    return true;
}

bool ai_step(ai *a)
{
    return tell(a) && ok(a, wits_tick(a->world, STEP)) && listen(a);
}

bool ai_reload(ai *a)
{
    a->error[0] = '\0';
    return ok(a, wits_reload_file(a->world, BRAINS, 0));
}

/* ---- Saves: this header, and then the world's bytes, which Wits checks itself ---- */

typedef struct {
    game game;
    Uint32 checksum;
} header;

bool ai_save(ai *a, const char *path)
{
    const void *bytes;
    size_t size;
    if (!ok(a, wits_save(a->world, &bytes, &size)))
        return false;
    header head = {0};
    memcpy(&head.game, a->game, sizeof head.game);
    head.checksum = SDL_crc32(0, &head.game, sizeof head.game);

    char draft[256]; /* the last save stays whole until this one is */
    snprintf(draft, sizeof draft, "%s.new", path);
    FILE *file = fopen(draft, "wb");
    bool written = file && fwrite(&head, sizeof head, 1, file) && fwrite(bytes, size, 1, file);
    if (!file || fclose(file) != 0 || !written)
        return fail(a, "the save cannot be written");
#ifdef _WIN32
    remove(path); /* there, rename replaces nothing */
#endif
    return rename(draft, path) == 0 || fail(a, "the last save cannot be replaced");
}

bool ai_load(ai *a, const char *path)
{
    size_t size;
    header *head = SDL_LoadFile(path, &size);
    if (!head)
        return fail(a, "there is no save to read");
    bool whole = size > sizeof *head && head->checksum == SDL_crc32(0, &head->game, sizeof(game));
    bool fine = whole ? ok(a, wits_load(a->world, head + 1, size - sizeof *head, NULL))
                      : fail(a, "the save is damaged");
    /* The game comes second, as the load has stopped and started look_around. The agents have the
     * handles that they had, which are the same in every run. */
    if (fine)
        memcpy(a->game, &head->game, sizeof(game));
    SDL_free(head);
    return fine;
}
