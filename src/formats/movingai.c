#include "formats/movingai.h"

#include "search/grid.h"

#include <string.h>

enum { QUERY_COLUMNS = 9, WORD_SIZE = 40 };

typedef struct {
    const char *at, *end;
} span;

typedef struct {
    const char *name;
    span rest;         /* of the file */
    span line;         /* what is unread of the current one */
    const char *start; /* of that line */
    unsigned long number;
    fault *why;
} reader;

/* The beginning of a word, to compare and to show. */
typedef struct {
    char typed[WORD_SIZE], lower[WORD_SIZE];
} word;

/* ---- Lines and words ---- */

static bool placed(const reader *r)
{
    r->why->status = WITS_ERROR_LOAD;
    return fault_prefix(r->why, "%s:%lu: ", r->name, r->number ? r->number : 1);
}

#define REFUSE(r, ...) (fault_set((r)->why, WITS_ERROR_LOAD, __VA_ARGS__), placed(r))

static bool open_reader(reader *r, source_file file, fault *why)
{
    *r = (reader){file.name, {file.bytes, file.bytes + file.length}, .why = why};
    return !scan_is_utf16(file) || REFUSE(r, "this is in UTF-16; save it as UTF-8");
}

static void skip_blanks(span *s)
{
    for (size_t length; s->at < s->end && (length = scan_blank(s->at, s->end));)
        s->at += length;
}

/* Goes to the next line that is not blank. False at the end of the file. */
static bool next_line(reader *r)
{
    while (r->rest.at < r->rest.end) {
        const char *end = r->start = r->rest.at;
        while (end < r->rest.end && !scan_ends_line(end, r->rest.end))
            end++;
        r->rest.at = end + (end < r->rest.end);
        r->line = (span){r->start, end};
        r->number++;
        skip_blanks(&r->line);
        if (r->line.at < end)
            return true;
    }
    return false;
}

/* Empty at the end of the line. One that is too long ends in "...". */
static word next_word(span *line)
{
    word w = {{0}, {0}};
    for (size_t i = 0; line->at < line->end && !scan_blank(line->at, line->end); line->at++) {
        if (i == WORD_SIZE - 1)
            continue;
        char c = (char)(i >= WORD_SIZE - 4               ? '.'
                        : (unsigned char)*line->at < ' ' ? '?'
                                                         : *line->at);
        w.typed[i] = c;
        w.lower[i++] = scan_lower(c);
    }
    skip_blanks(line);
    return w;
}

static size_t count_words(span line)
{
    size_t count = 0;
    while (next_word(&line).typed[0])
        count++;
    return count;
}

static bool is(const word *w, const char *name)
{
    return strcmp(w->lower, name) == 0;
}

static bool read_whole(reader *r, const char *what, int64_t *out)
{
    word w = next_word(&r->line);
    double value;
    if (!scan_number(w.lower, &value) || value != floor(value))
        return REFUSE(r, "the %s must be a whole number, not \"%s\"", what, w.typed);
    if (fabs(value) > 1e15)
        return REFUSE(r, "the %s, %s, is far too large", what, w.typed);
    *out = (int64_t)value;
    return true;
}

/* ---- Maps ---- */

static bool read_side(reader *r, const char *what, int64_t *side)
{
    if (*side)
        return REFUSE(r, "the %s is given twice", what);
    return read_whole(r, what, side) && ((*side >= 1 && *side <= GRID_MAX_SIDE) ||
                                         REFUSE(r, "the %s must be from 1 to %d, not %lld", what,
                                                GRID_MAX_SIDE, (long long)*side));
}

static bool read_setting(reader *r, const word *name, int64_t *width, int64_t *height)
{
    if (is(name, "width") || is(name, "height"))
        return read_side(r, name->lower, is(name, "width") ? width : height);
    if (is(name, "version"))
        return REFUSE(r, "this is a .scen file, where a .map file is wanted");
    if (!is(name, "type"))
        return REFUSE(r, "expected \"type\", \"height\", \"width\" or \"map\", not \"%s\"",
                      name->typed);
    word type = next_word(&r->line);
    return is(&type, "octile") ||
           REFUSE(r, "the type \"%s\" is not supported; Wits reads \"octile\"", type.typed);
}

static bool read_header(reader *r, int64_t *width, int64_t *height)
{
    while (next_line(r)) {
        word name = next_word(&r->line);
        if (!is(&name, "map") && !read_setting(r, &name, width, height))
            return false;
        if (r->line.at < r->line.end)
            return REFUSE(r, "expected the line to end before \"%s\"", next_word(&r->line).typed);
        if (is(&name, "map"))
            return (*width && *height) ||
                   REFUSE(r, "no %s is given before \"map\"", *width ? "height" : "width");
    }
    return REFUSE(r, "the file ends before the line \"map\"; is it cut short?");
}

typedef enum { NO_TERRAIN, GROUND, WATER, WALL } terrain_class;

/* As in HOG2, which the benchmarks' lengths come from, a swamp is ground, and no step leads from
 * one class to another. */
static terrain_class class_of(char letter)
{
    switch (scan_lower(letter)) {
    case '.':
    case 'g':
    case 's':
        return GROUND;
    case 'w':
        return WATER;
    case '@':
    case 'o':
    case 't':
        return WALL;
    default:
        return NO_TERRAIN;
    }
}

static bool refuse_letter(reader *r, const char *at)
{
    unsigned char c = (unsigned char)*at;
    if (c < ' ' || c > '~')
        fault_set(r->why, WITS_ERROR_LOAD, "the byte 0x%02X", c);
    else
        fault_set(r->why, WITS_ERROR_LOAD, "the terrain \"%c\"", c);
    fault_append(r->why,
                 " in column %lu is not supported; Wits reads \".\", \"G\" and \"S\" as ground, "
                 "\"W\" as water, and \"@\", \"O\" and \"T\" as walls",
                 (unsigned long)(at - r->start) + 1);
    return placed(r);
}

static bool read_row(reader *r, grid *cells, uint32_t y, terrain_class open)
{
    const char *row = r->line.at, *end = row;
    while (end < r->line.end && class_of(*end) != NO_TERRAIN)
        end++;
    r->line.at = end;
    skip_blanks(&r->line);
    if (r->line.at < r->line.end)
        return refuse_letter(r, end);
    size_t length = (size_t)(end - row);
    if (length != cells->width)
        return REFUSE(r, "this row's length is %lu, but the width is %u%s", (unsigned long)length,
                      cells->width,
                      length < cells->width && end == r->rest.end ? "; is the file cut short?"
                                                                  : "");

    for (uint32_t x = 0; x < length;) {
        uint32_t first = x;
        terrain_class run = class_of(row[x]);
        while (x < length && class_of(row[x]) == run)
            x++;
        grid_cell closed = {INFINITY, run == WALL};
        if (run != open &&
            !grid_fill(cells, (wits_vec){first, y, 0}, (wits_vec){x - 1, y, 0}, closed, r->why))
            return false;
    }
    return true;
}

static bool read_rows(reader *r, grid *cells, terrain_class open)
{
    for (uint32_t y = 0; y < cells->height; y++) {
        if (!next_line(r))
            return REFUSE(r, "the file ends after %u of %u rows; is it cut short?", y,
                          cells->height);
        if (!read_row(r, cells, y, open))
            return false;
    }
    return !next_line(r) || REFUSE(r, "there are more rows than the height, %u", cells->height);
}

static terrain *read_map(memory *mem, source_file file, terrain_class open, fault *why)
{
    reader r;
    int64_t width = 0, height = 0;
    if (!open_reader(&r, file, why) || !read_header(&r, &width, &height))
        return NULL;
    grid *cells = grid_new(mem, width, height, 8, why);
    if (cells && !read_rows(&r, cells, open)) {
        terrain_free(&cells->land);
        return NULL;
    }
    return cells ? &cells->land : NULL;
}

terrain *movingai_read_map(memory *mem, source_file file, fault *why)
{
    return read_map(mem, file, GROUND, why);
}

terrain *movingai_read_waters(memory *mem, source_file file, fault *why)
{
    return read_map(mem, file, WATER, why);
}

/* ---- Queries ---- */

static bool read_point(reader *r, const grid *cells, bool start, wits_vec *point)
{
    int64_t x = 0, y = 0;
    if (!read_whole(r, start ? "start's x" : "goal's x", &x) ||
        !read_whole(r, start ? "start's y" : "goal's y", &y))
        return false;
    *point = (wits_vec){(double)x, (double)y, 0};
    return terrain_contains(&cells->land, *point) ||
           REFUSE(r, "the %s (%lld, %lld) is outside the map, which ends at (%u, %u)",
                  start ? "start" : "goal", (long long)x, (long long)y, cells->width - 1,
                  cells->height - 1);
}

/* A map's name may have spaces, so columns count from the right. The bucket, the name and the
 * length are not used. */
static bool read_query(reader *r, const grid *cells, movingai_query *query)
{
    size_t count = count_words(r->line);
    if (count < QUERY_COLUMNS)
        return REFUSE(r,
                      "a query has 9 columns (bucket, map, width, height, start x and y, goal x "
                      "and y, length), but this line has %u%s",
                      (unsigned)count,
                      r->line.end == r->rest.end ? "; is the file cut short?" : "");
    for (; count > QUERY_COLUMNS - 2; count--)
        next_word(&r->line);

    int64_t width = 0, height = 0;
    if (!read_whole(r, "map's width", &width) || !read_whole(r, "map's height", &height))
        return false;
    if (width != cells->width || height != cells->height)
        return REFUSE(r, "this query is for a map of %lld by %lld, but the map is %u by %u",
                      (long long)width, (long long)height, cells->width, cells->height);
    return read_point(r, cells, true, &query->from) && read_point(r, cells, false, &query->to);
}

static bool read_version(reader *r, span rest)
{
    word version = next_word(&rest);
    double number;
    return (scan_number(version.lower, &number) && number == 1 && rest.at == rest.end) ||
           REFUSE(r, "expected \"version 1\" alone on this line; Wits reads no other version");
}

bool movingai_read_queries(memory *mem, source_file file, const terrain *land,
                           movingai_queries *into, fault *why)
{
    reader r;
    if (!open_reader(&r, file, why))
        return false;
    if (!next_line(&r))
        return REFUSE(&r, "the file is empty");
    do {
        span rest = r.line;
        word first = next_word(&rest);
        movingai_query query;
        if (is(&first, "type"))
            return REFUSE(&r, "this is a .map file, where a .scen file is wanted");
        if (is(&first, "version")) {
            if (!read_version(&r, rest))
                return false;
        } else if (!read_query(&r, (const grid *)land, &query)) {
            return false;
        } else if (!array_push(mem, into, query)) {
            return fault_no_memory(why);
        }
    } while (next_line(&r));
    return true;
}
