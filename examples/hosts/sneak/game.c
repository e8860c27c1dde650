#include "game.h"

#include <math.h>
#include <string.h>

#define SNEAKING 2.4 /* tiles a second */
#define RUNNING 4.6
#define TURNING 7.0 /* radians a second */
#define LOOKING 2.2

/* @ is the thief, * a gem and > the door. Guard A walks to a and back. */
static const char level[ROWS][COLUMNS + 1] = {
    "##############################", //
    "#......#.............#.......#", //
    "#.@....#.*.......x...#..C..*.#", //
    "#......#....xx...x...#.......#", //
    "#...x..#....xx.......#...xx..#", //
    "#...x....................xx..#", //
    "#.........A........a.........#", //
    "#......#.............#.......#", //
    "###..######..#####..##..c....#", //
    "#......#.............#.......#", //
    "#......#..b........B.####..###", //
    "#.xx.........................#", //
    "#.xx.........xxx.............#", //
    "#......#..x........x.#..x....#", //
    "#*.....#..x...*....x.#..x...>#", //
    "##############################",
};

char tile_at(double x, double y)
{
    long column = lround(x), row = lround(y);
    return column >= 0 && column < COLUMNS && row >= 0 && row < ROWS ? level[row][column] : '#';
}

bool is_solid(double x, double y)
{
    return tile_at(x, y) == '#' || tile_at(x, y) == 'x';
}

void game_start(game *g)
{
    memset(g, 0, sizeof *g);
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++) {
            char tile = level[y][x];
            point here = {x, y};
            if (tile == '@')
                g->thief.at = here;
            else if (tile == '>')
                g->door = here;
            else if (tile == '*' && g->gems_left < GEMS)
                g->gems[g->gems_left++] = here;
            else if (tile >= 'A' && tile < 'A' + GUARDS)
                g->guards[tile - 'A'].body.at = here;
            else if (tile >= 'a' && tile < 'a' + GUARDS)
                g->guards[tile - 'a'].beat = here;
        }
}

/* Bodies are round, so one that clips a corner slides round it. */
static void push_out(body *b, double x, double y)
{
    double dx = b->at.x - fmax(x - 0.5, fmin(b->at.x, x + 0.5));
    double dy = b->at.y - fmax(y - 0.5, fmin(b->at.y, y + 0.5));
    double gap = hypot(dx, dy);
    if (gap > 0 && gap < BODY)
        b->at = (point){b->at.x + dx * (BODY / gap - 1), b->at.y + dy * (BODY / gap - 1)};
}

static void move(body *b)
{
    static const point around[] = {{1, 0}, {-1, 0}, {0, 1},  {0, -1},
                                   {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};
    if (b->velocity.x == 0 && b->velocity.y == 0)
        return;
    double turn = remainder(atan2(b->velocity.y, b->velocity.x) - b->angle, 2 * PI);
    b->angle += fmax(-TURNING * STEP, fmin(turn, TURNING * STEP));
    b->at = (point){b->at.x + b->velocity.x * STEP, b->at.y + b->velocity.y * STEP};
    for (int i = 0; i < 8; i++) {
        double x = round(b->at.x) + around[i].x, y = round(b->at.y) + around[i].y;
        if (is_solid(x, y))
            push_out(b, x, y);
    }
}

static bool touches(const body *b, point thing)
{
    return hypot(b->at.x - thing.x, b->at.y - thing.y) < 2 * BODY;
}

void game_step(game *g, point stick, bool run)
{
    double push = hypot(stick.x, stick.y), speed = push ? (run ? RUNNING : SNEAKING) / push : 0;
    g->steps++;
    g->running = run && push;
    g->thief.velocity = (point){stick.x * speed, stick.y * speed};
    move(&g->thief);

    for (guard *each = g->guards; each < g->guards + GUARDS; each++) {
        move(&each->body);
        if (each->looking > 0) {
            each->looking -= STEP;
            each->body.angle += LOOKING * STEP;
        }
    }
    for (int i = 0; i < GEMS; i++)
        if (!g->taken[i] && touches(&g->thief, g->gems[i])) {
            g->taken[i] = true;
            g->gems_left--;
        }
    if (!g->gems_left && touches(&g->thief, g->door))
        g->ending = ESCAPED;
}
