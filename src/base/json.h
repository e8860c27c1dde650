/* A pen writes JSON into a text. It puts the commas in, and whatever bytes a string has, the result
 * is valid UTF-8 with no control character and no "<", so it can stand in a page.
 *
 *     pen_open(p, '{');
 *     pen_number(pen_key(p, "cost"), 2);
 *     pen_close(p, '}');
 *
 * A pen with `numbers` writes a shape: numbers go to that list, and leave holes. Values that differ
 * only in their numbers thus have one shape. Lack of memory shows as the text's `cut`. */
#ifndef WITS_BASE_JSON_H
#define WITS_BASE_JSON_H

#include "base/array.h"
#include "base/text.h"

typedef ARRAY(double) number_list;

/* The second is inside a string, and its number counts billionths. */
enum { HOLE_NUMBER = 1, HOLE_IN_WORDS = 2 };

/* Start with `{&out}`. */
typedef struct pen {
    text *out;
    number_list *numbers; /* NULL for plain JSON; it uses the text's memory */
    bool after_item;
} pen;

/* With '{' and '}', or '[' and ']'. */
void pen_open(pen *p, char bracket);
void pen_close(pen *p, char bracket);

/* Both return `p`, for the value that must follow. */
pen *pen_key(pen *p, const char *name);
pen *pen_key_bytes(pen *p, const char *bytes, size_t length);

void pen_null(pen *p);
void pen_boolean(pen *p, bool truth);

/* Exact. An infinity is 1e999, which JavaScript reads as one, and a NaN is null. */
void pen_number(pen *p, double number);

/* NULL is null. A byte that is not UTF-8 becomes U+FFFD. */
void pen_string(pen *p, const char *string);
void pen_bytes(pen *p, const char *bytes, size_t length);

/* The same for a sentence whose figures change, as in "1.5 s left": they leave holes too. */
void pen_words(pen *p, const char *bytes, size_t length);

/* A value that is JSON already. */
void pen_json(pen *p, const char *json, size_t length);

#endif
