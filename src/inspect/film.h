/* A film is a world's history for the inspector: after each tick, what has changed. It only reads
 * the world, and its memory is its own. web/film/ decodes it. It is no stored format: the page and
 * the film ship together.
 *
 * It has a track for each agent and one for the world. A track has channels, and a channel holds a
 * JSON value that may change from tick to tick. A value that has not changed costs nothing, and one
 * whose numbers alone have costs a byte or two for each of them.
 *
 * Once memory has run out the film takes no more, and film_shoot and film_pack say so. */
#ifndef WITS_INSPECT_FILM_H
#define WITS_INSPECT_FILM_H

#include "base/json.h"
#include "core/world.h"

typedef struct film film;

typedef struct {
    const char *title;
    bool live; /* it follows one agent at a time, and nobody at first */
    void *user;
    wits_allocate_fn *allocate; /* NULL for malloc */

    /* Puts a script's text in place of what `into` held. NULL reads the file. */
    bool (*read)(void *user, const char *path, text *into);

    /* Adds the bytes to `into` in zlib's format. NULL, or false, leaves them as they are. */
    bool (*squeeze)(void *user, const char *bytes, size_t size, text *into);
} film_def;

/* Between any two ticks. NULL when out of memory, or if the world has a film already. The film may
 * outlive the world; it then takes no more shots. */
film *film_begin(world *w, const film_def *def);
void film_free(film *f);

/* The bytes that it holds. Each new text, such as a string in a key, adds a few for good. */
size_t film_memory(const film *f);

/* For a live film: from the next shot on, this agent alone has its track written. 0 is nobody. It
 * lists only the agents that it has followed, and those that have had an error. */
void film_follow(film *f, uint32_t id);

/* Takes the world as it stands, between ticks, with the runs and errors since the last shot. Ticks
 * may be left out, or taken again; one that is before the last counts as the last. */
bool film_shoot(film *f, uint64_t tick);

/* Adds what has gathered to `out`, as lines of letters, digits, spaces and "+/=". The decoder takes
 * them in order, however they are grouped. Unless `all`, it adds only large pieces, which bounds
 * the film's memory; the decoder can then read nothing until a pack with `all`. */
bool film_pack(film *f, bool all, text *out);

/* Adds an error that the film could not hear, as it came before the first shot. */
void film_add_error(film *f, const char *message, const char *cause, const char *traceback);

/* Sets `film.notes[name]` in the page. */
void film_note(film *f, const char *name, const char *json, size_t length);

/* Adds the script of a "file:line". Those of acts are added by themselves. */
void film_add_source(film *f, const char *where);

/* ---- During a shot: the world's track. A channel is known by a name and a number. The name is a
 * string literal. ---- */

world *film_world(const film *f);

/* The agent that a live film follows, or no seat. */
bool film_is_live(const film *f);
seat film_followed(const film *f);

/* Gives an empty pen. Write one value with it, and then call film_set. */
pen *film_pen(film *f);

/* The channel holds that value from this tick on. */
void film_set(film *f, const char *name, uint64_t number);

/* Saves writing a value: true if the channel was last set after a call with the same `stamp`, such
 * as a hash or a count of changes. It then counts as set in this shot. */
bool film_same(film *f, const char *name, uint64_t number, uint64_t stamp);

/* Each channel of this name that has not been set in this shot holds nothing from this tick on. */
void film_sweep(film *f, const char *name);

#endif
