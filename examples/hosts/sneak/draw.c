/* The picture. Only draw_overlay calls Wits. */
#include "app.h"
#include "font.h"

#include <math.h>
#include <string.h>

enum { RAYS = 40 };

static const SDL_Color black = {10, 12, 20, 255}, white = {236, 240, 248, 255},
                       grey = {140, 150, 176, 255}, teal = {72, 226, 210, 255};
static const SDL_Color moods[] = {
    [CALM] = {255, 226, 140, 255}, [CURIOUS] = {255, 160, 60, 255}, [ALARMED] = {255, 72, 72, 255}};

static SDL_Color faded(SDL_Color colour, Uint8 alpha)
{
    colour.a = alpha;
    return colour;
}

static void ink(SDL_Renderer *r, SDL_Color colour)
{
    SDL_SetRenderDrawColor(r, colour.r, colour.g, colour.b, colour.a);
}

static SDL_FPoint on_screen(double x, double y)
{
    return (SDL_FPoint){(float)(x + 0.5) * TILE, (float)(y + 0.5) * TILE};
}

static point towards(point from, double angle, double distance)
{
    return (point){from.x + cos(angle) * distance, from.y + sin(angle) * distance};
}

static void box(SDL_Renderer *r, int x, int y, int width, int height, SDL_Color colour)
{
    ink(r, colour);
    SDL_RenderFillRect(r, &(SDL_Rect){x, y, width, height});
}

/* On a dark plate, with its middle at `at`. */
static void label(SDL_Renderer *r, SDL_FPoint at, int scale, SDL_Color colour, const char *text)
{
    int width = (int)strlen(text) * LETTER_WIDTH * scale, height = LETTER_HEIGHT * scale;
    int x = SDL_max(4, SDL_min((int)at.x - width / 2, WIDTH - width - 4));
    int y = (int)at.y - height / 2;
    box(r, x - 2 * scale, y - scale, width + 3 * scale, height + scale, faded(black, 200));
    ink(r, colour);
    font_draw(r, x, y + scale / 2, scale, -1, text);
}

static SDL_Vertex vertex(point at, SDL_Color colour)
{
    return (SDL_Vertex){on_screen(at.x, at.y), colour, {0, 0}};
}

static void polygon(SDL_Renderer *r, point at, double radius, int sides, SDL_Color middle,
                    SDL_Color rim)
{
    for (int i = 0; i < sides; i++) {
        SDL_Vertex slice[] = {vertex(at, middle),
                              vertex(towards(at, 2 * PI * i / sides, radius), rim),
                              vertex(towards(at, 2 * PI * (i + 1) / sides, radius), rim)};
        SDL_RenderGeometry(r, NULL, slice, 3, NULL, 0);
    }
}

static void disc(SDL_Renderer *r, point at, double radius, SDL_Color colour)
{
    polygon(r, at, radius, 16, colour, colour);
}

static void draw_floor(SDL_Renderer *r, int x, int y)
{
    SDL_Color stone = (x + y) % 2 ? (SDL_Color){29, 35, 54, 255} : (SDL_Color){25, 30, 47, 255};
    box(r, x * TILE, y * TILE, TILE - 1, TILE - 1, stone);
    if (is_solid(x, y - 1))
        box(r, x * TILE, y * TILE, TILE, 7, faded(black, 130));
}

static void draw_solid(SDL_Renderer *r, int x, int y)
{
    int left = x * TILE, top = y * TILE;
    if (tile_at(x, y) == '#') {
        box(r, left, top, TILE, TILE, (SDL_Color){70, 80, 116, 255});
        if (tile_at(x, y + 1) != '#')
            box(r, left, top + TILE - 9, TILE, 9, (SDL_Color){46, 53, 82, 255});
    } else if (tile_at(x, y) == 'x') {
        box(r, left, top, TILE, TILE, (SDL_Color){62, 44, 36, 255});
        for (int plank = 0; plank < 3; plank++)
            box(r, left + 2, top + 2 + plank * 10, TILE - 4, 8, (SDL_Color){116, 84, 58, 255});
    }
}

static void each_tile(SDL_Renderer *r, void (*draw)(SDL_Renderer *, int, int))
{
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++)
            draw(r, x, y);
}

static void draw_torch(SDL_Renderer *r, const guard *g)
{
    SDL_Vertex slice[3] = {vertex(g->body.at, faded(moods[g->mood], 150))};
    for (int ray = 0; ray <= RAYS; ray++) {
        double angle = g->body.angle + TORCH_CONE * PI / 180 * ((double)ray / RAYS - 0.5);
        double reach = 0;
        point end = g->body.at;
        while (reach < TORCH && !is_solid(end.x, end.y))
            end = towards(g->body.at, angle, reach += 0.05);
        slice[1] = slice[2];
        slice[2] = vertex(end, faded(moods[g->mood], (Uint8)(150 - 125 * reach / TORCH)));
        if (ray)
            SDL_RenderGeometry(r, NULL, slice, 3, NULL, 0);
    }
}

static void draw_body(SDL_Renderer *r, const body *b, SDL_Color coat, SDL_Color head)
{
    disc(r, (point){b->at.x + 0.05, b->at.y + 0.1}, BODY + 0.1, faded(black, 140));
    for (int side = -1; side <= 1; side += 2)
        disc(r, towards(b->at, b->angle + side * 1.1, BODY), 0.14, coat);
    disc(r, b->at, BODY, coat);
    disc(r, towards(b->at, b->angle, 0.08), 0.17, head);
}

static void draw_game(SDL_Renderer *r, const game *g)
{
    each_tile(r, draw_floor);
    for (int i = 0; i < GUARDS; i++)
        draw_torch(r, &g->guards[i]);
    SDL_Color door = g->gems_left ? grey : (SDL_Color){110, 240, 120, 255};
    polygon(r, g->door, 1, 16, faded(door, 120), faded(door, 0));
    label(r, on_screen(g->door.x, g->door.y), 1, door, "EXIT");
    for (int i = 0; i < GEMS; i++)
        if (!g->taken[i]) {
            SDL_Color pink = {240, 90, 220, 255};
            double glow = 0.9 + 0.15 * sin(g->steps * 0.08 + i);
            polygon(r, g->gems[i], glow, 16, faded(pink, 110), faded(pink, 0));
            polygon(r, g->gems[i], 0.3, 4, white, pink);
        }
    if (g->running)
        polygon(r, g->thief.at, 0.5 + g->steps % 15 * 0.1, 24, faded(teal, 0), faded(teal, 60));
    each_tile(r, draw_solid);
    draw_body(r, &g->thief, teal, black);
    for (const guard *each = g->guards; each < g->guards + GUARDS; each++) {
        draw_body(r, &each->body, moods[each->mood], (SDL_Color){52, 62, 110, 255});
        if (each->mood != CALM)
            label(r, on_screen(each->body.at.x, each->body.at.y - 0.9), 2, moods[each->mood],
                  each->mood == ALARMED ? "!" : "?");
    }
}

/* Wits hands over lines and labels, in the game's own units. */
static void draw_overlay(SDL_Renderer *r, wits_world *world)
{
    const wits_shape *shapes;
    size_t count;
    wits_overlay(world, 0, WITS_LAYER_LABEL | WITS_LAYER_PATH | WITS_LAYER_SIGHT, &shapes, &count);
    for (size_t i = 0; i < count; i++) {
        const wits_shape *s = &shapes[i];
        SDL_FPoint from = on_screen(s->from.x, s->from.y), to = on_screen(s->to.x, s->to.y);
        ink(r, s->layer == WITS_LAYER_PATH ? (SDL_Color){120, 255, 140, 255} : faded(white, 80));
        if (!s->text)
            SDL_RenderDrawLineF(r, from.x, from.y, to.x, to.y);
    }
    for (size_t i = 0; i < count; i++)
        if (shapes[i].text)
            label(r, on_screen(shapes[i].from.x, shapes[i].from.y + 1), 2, white, shapes[i].text);
}

static void draw_messages(SDL_Renderer *r, const app *a)
{
    char gems[32];
    SDL_snprintf(gems, sizeof gems, "Gems %d/%d", GEMS - a->game.gems_left, GEMS);
    box(r, 0, ROWS * TILE, WIDTH, TILE, black);
    ink(r, white);
    font_draw(r, 12, HEIGHT - 24, 2, -1, gems);
    ink(r, grey);
    font_draw(r, 156, HEIGHT - 24, 2, -1,
              "Arrows move  Shift runs  Tab overlay  F5 save  F9 load  R restart");
    if (a->frames < a->notice_until)
        label(r, (SDL_FPoint){WIDTH / 2.0f, TILE / 2.0f}, 2, teal, a->notice);
    if (a->game.ending != PLAYING)
        label(r, (SDL_FPoint){WIDTH / 2.0f, HEIGHT / 2.0f}, 6, white,
              a->game.ending == CAUGHT ? "Caught!" : "You got away!");
    if (a->ai.error[0]) {
        int columns = WIDTH / (2 * LETTER_WIDTH) - 2;
        int height = font_draw(NULL, 0, 0, 2, columns, a->ai.error) * 2 * LETTER_HEIGHT;
        box(r, 0, 0, WIDTH, height + 28, (SDL_Color){130, 20, 30, 255});
        ink(r, white);
        font_draw(r, 12, 8, 2, columns, a->ai.error);
        font_draw(r, 12, height + 14, 1, -1, "Space hides this");
    }
}

void app_draw(const app *a)
{
    ink(a->renderer, black);
    SDL_RenderClear(a->renderer);
    draw_game(a->renderer, &a->game);
    if (a->overlay)
        draw_overlay(a->renderer, a->ai.world);
    draw_messages(a->renderer, a);
}
