/* Every query of four Moving AI maps in $WITS_TEST_DATA/movingai, against plain A*. */
#include "astar.h"
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRIES = 3, MOST_BYTES = 1 << 20, MOST_QUERIES = 10000 };

typedef struct {
    wits_vec from, to;
    double length; /* as published */
} query;

typedef struct {
    wits_world *world;
    astar *plain;
    query queries[MOST_QUERIES];
    size_t count;
} course;

static void check(const course *c, wits_status status)
{
    must(&(crowd){c->world}, status);
}

static char *read_file(const char *folder, const char *name, const char *ending)
{
    char path[4096], *bytes = allocate(MOST_BYTES + 1, 1);
    snprintf(path, sizeof path, "%s/movingai/%s%s", folder, name, ending);
    FILE *file = fopen(path, "rb");
    if (!file || fread(bytes, 1, MOST_BYTES, file) == 0) {
        perror(path);
        give_up("a map or its queries cannot be read");
    }
    fclose(file);
    return bytes;
}

/* The engine has accepted the text. */
static astar *plain_from(const char *text)
{
    int height = (int)strtol(strstr(text, "height") + strlen("height"), NULL, 10);
    int width = (int)strtol(strstr(text, "width") + strlen("width"), NULL, 10);
    bool *open = allocate((size_t)width * (size_t)height, sizeof *open), *cell = open;
    for (const char *at = strstr(text, "map") + strlen("map"); *at; at++)
        if (*at > ' ')
            *cell++ = *at == '.' || *at == 'G';
    astar *plain = astar_create(open, width, height);
    free(open);
    return plain;
}

/* Seven numbers follow the map's name, the first two being its size. */
static void read_queries(course *c, char *text)
{
    for (char *at = text; (at = strstr(at, ".map")) && c->count < MOST_QUERIES;) {
        double numbers[7];
        at += strlen(".map");
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            numbers[i] = strtod(at, &at);
        c->queries[c->count++] =
            (query){{numbers[2], numbers[3], 0}, {numbers[4], numbers[5], 0}, numbers[6]};
    }
}

static double ask(const course *c, const query *q)
{
    wits_path_question question = {sizeof question, q->from, &q->to, 1};
    wits_path route;
    check(c, wits_find_path(c->world, &question, &route));
    return route.why ? -1 : route.cost;
}

static double ask_plain(const course *c, const query *q)
{
    return astar_length(c->plain, (int)q->from.x, (int)q->from.y, (int)q->to.x, (int)q->to.y);
}

/* Walls up the start and opens it again, so whatever the engine keeps has to catch up. */
static double edit_and_ask(const course *c, const query *q)
{
    check(c, wits_set_cells(c->world, &q->from, &q->from, &(wits_cell){INFINITY, true}, 0));
    check(c, wits_set_cells(c->world, &q->from, &q->from, &(wits_cell){1, false}, 0));
    return ask(c, q);
}

/* Microseconds for a query. */
static double time_queries(const course *c, size_t count,
                           double (*answer)(const course *, const query *))
{
    double began = seconds_now();
    for (const query *q = c->queries; q < c->queries + count; q++)
        if (fabs(answer(c, q) - q->length) > 0.01)
            give_up("a path does not have its published length");
    return (seconds_now() - began) * 1e6 / (double)count;
}

static void race_on(const char *folder, const char *name, double target)
{
    course *c = allocate(1, sizeof *c);
    char *map = read_file(folder, name, ".map"), *queries = read_file(folder, name, ".map.scen");
    wits_world_def def = wits_default_world_def();
    wits_status created = wits_world_create(&def, &c->world);
    check(c, created);
    check(c, wits_read_grid(c->world, name, map, strlen(map)));
    c->plain = plain_from(map);
    read_queries(c, queries);

    double first = time_queries(c, 1, ask), ours = INFINITY, edited = INFINITY, plain = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        ours = fmin(ours, time_queries(c, c->count, ask));
        edited = fmin(edited, time_queries(c, c->count, edit_and_ask));
        plain = fmin(plain, time_queries(c, c->count, ask_plain));
    }
    printf("paths on %-37s %7.1f x as fast as A* (%.1f and %.0f us)  target %g: %s\n", name,
           plain / ours, ours, plain, target, plain / ours >= target ? "met" : "MISSED");
    report_figure("  a query after two edits", edited, "us", -1);
    report_figure("  the map's first query", first / 1000, "ms", -1);

    wits_world_destroy(c->world);
    astar_destroy(c->plain);
    free(map);
    free(queries);
    free(c);
}

void bench_paths(void)
{
    const char *folder = getenv("WITS_TEST_DATA");
    if (!folder || !*folder) {
        printf("paths: skipped, because WITS_TEST_DATA is not set\n");
        return;
    }
    race_on(folder, "den520d", 45);
    race_on(folder, "brc202d", 35);
    race_on(folder, "Aftershock", 65);
    race_on(folder, "random512-20-0", 2);
}
