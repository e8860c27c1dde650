/* How a film is encoded; web/film/channel.js reads it.
 *
 * A film is lines, each a piece of one track: its number, "z" or "r" for squeezed or raw, and the
 * bytes in base64. Track 0 is the index: lines of JSON, and the texts that others refer to by their
 * position. A piece of any other is, for each channel that has changed, the varints of its name's
 * text, its number, its part and a size, and then that many bytes of records.
 *
 * A record is a varint, (ticks since the last) * 4 + a record_mode, then perhaps a shape's text,
 * and then a code for each of the shape's holes. A code says how that number differs from the one
 * that the channel last had in that position. */
#ifndef WITS_INSPECT_TRACKS_H
#define WITS_INSPECT_TRACKS_H

#include "base/json.h"
#include "inspect/film.h"
#include "inspect/stamps.h"

/* An agent's track is its id plus TRACK_WORLD. */
enum { TRACK_INDEX, TRACK_WORLD };

typedef struct {
    double last, step;
} trend;

/* What a channel needs only when its value changes. */
typedef struct {
    uint64_t shape; /* a hash */
    uint64_t tick;  /* of its last record */
    bool begun;
    text records;
    ARRAY(trend) trends;
} channel_log;

/* Most shots only look at this part, so a track keeps them side by side. */
typedef struct {
    uint32_t name, part;
    uint64_t number;
    uint64_t stamp, print; /* the caller's, and a hash of its value */
    uint32_t shot;         /* in which it was last set */
    uint32_t then : 30;    /* the position of the one that was asked for after it, the last time */
    uint32_t holds : 1, stamped : 1;
    channel_log *log;
} channel;

typedef struct {
    uint64_t number;
    map by_key; /* a channel's position plus 1 */
    ARRAY(channel) channels;
    uint32_t latest;
    uint32_t holding; /* channels that hold a value */
    uint32_t set;     /* of those, the ones set since track_sweep */
    size_t pending;   /* bytes of records */
} track;

/* What the tracks of a film share. It must not move. */
typedef struct {
    memory mem;
    film_def def;
    bool failed; /* for lack of memory */
    uint64_t tick;
    uint32_t shot;
    text index;
    map texts, literals; /* by hash, and by address: a text's position plus 1 */
    uint32_t text_count;
    pen pen;
    text shape, piece, squeezed;
    number_list numbers;
} encoder;

void encoder_begin(encoder *e, memory mem, const film_def *def);
void encoder_free(encoder *e);

/* Notes a failure unless `done`, which it returns. */
static inline bool encoder_check(encoder *e, bool done)
{
    e->failed |= !done;
    return done;
}

/* A map whose items are numbers from 1; 0 is none. */
uint32_t numbered(const map *table, uint64_t hash);
void number_as(encoder *e, map *table, uint64_t hash, uint32_t number);

/* The position of a name among the texts. `literal` keeps its address and its bytes for good. */
uint32_t encoder_name(encoder *e, const symbol *name);
uint32_t encoder_literal(encoder *e, const char *literal);

/* A line of the index: a list that begins with `what` and the tick. Lines do not nest. */
pen index_begin(encoder *e, const char *what);
void index_end(pen *line);

/* Gives an empty pen for channel_set. */
pen *encoder_pen(encoder *e);

/* Found or made. NULL when out of memory, which the functions below accept. It lasts until the next
 * call. */
channel *track_channel(encoder *e, track *t, uint32_t name, uint64_t number, uint32_t part);

/* As film_same and film_set. A channel that is unset holds nothing from this tick on. */
bool channel_same(encoder *e, track *t, channel *c, uint64_t stamp);
void channel_set(encoder *e, track *t, channel *c);
void channel_unset(encoder *e, track *t, channel *c);

/* For a channel of events, which holds no value: a record with a varint in place of a shape. */
void channel_add_event(encoder *e, track *t, channel *c, uint64_t happening);

/* Unsets the channels that have not been set in this shot. */
void track_sweep(encoder *e, track *t);

/* Each adds a line, if there is anything to tell. */
void index_pack(encoder *e, text *out);
void track_pack(encoder *e, track *t, text *out);

void track_free(encoder *e, track *t);

#endif
