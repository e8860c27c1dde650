#include "base/json.h"

#include <math.h>

static void put(text *out, const char *bytes, size_t length)
{
    if (out->length + length >= out->capacity) {
        text_add_bytes(out, bytes, length);
        return;
    }
    memcpy(out->bytes + out->length, bytes, length);
    out->bytes[out->length += length] = '\0';
}

static void put_byte(text *out, char byte)
{
    put(out, &byte, 1);
}

static void begin_item(pen *p)
{
    if (p->after_item)
        put_byte(p->out, ',');
    p->after_item = true;
}

void pen_open(pen *p, char bracket)
{
    begin_item(p);
    put_byte(p->out, bracket);
    p->after_item = false;
}

void pen_close(pen *p, char bracket)
{
    put_byte(p->out, bracket);
    p->after_item = true;
}

pen *pen_key_bytes(pen *p, const char *bytes, size_t length)
{
    pen_bytes(p, bytes, length);
    put_byte(p->out, ':');
    p->after_item = false;
    return p;
}

pen *pen_key(pen *p, const char *name)
{
    return pen_key_bytes(p, name, strlen(name));
}

void pen_json(pen *p, const char *json, size_t length)
{
    begin_item(p);
    put(p->out, json, length);
}

static void put_literal(pen *p, const char *literal)
{
    pen_json(p, literal, strlen(literal));
}

void pen_null(pen *p)
{
    put_literal(p, "null");
}

void pen_boolean(pen *p, bool truth)
{
    put_literal(p, truth ? "true" : "false");
}

static void leave_hole(pen *p, char hole, double number)
{
    put_byte(p->out, hole);
    p->out->cut |= !array_push(p->out->mem, p->numbers, number);
}

/* Whether six decimals are all that it has, as with most numbers that people type. */
static bool is_short(double number)
{
    return fabs(number) < 1e9 && floor(number * 1e6 + 0.5) / 1e6 == number;
}

void pen_number(pen *p, double number)
{
    if (!isfinite(number)) {
        put_literal(p, isnan(number) ? "null" : number > 0 ? "1e999" : "-1e999");
    } else if (p->numbers) {
        begin_item(p);
        leave_hole(p, HOLE_NUMBER, number + 0.0);
    } else {
        put_literal(p, number_text(number, is_short(number) ? 15 : 17).bytes);
    }
}

/* The length of the character that begins with a byte above 127, or 0 if it is none. */
static size_t character_length(const unsigned char *at, size_t left)
{
    size_t length = *at < 0xc2 || *at > 0xf4 ? 0 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    if (!length || length > left)
        return 0;
    for (size_t i = 1; i < length; i++)
        if ((at[i] & 0xc0) != 0x80)
            return 0;
    unsigned start = (unsigned)at[0] << 8 | at[1];
    bool overlong = (start >= 0xe080 && start < 0xe0a0) || (start >= 0xf080 && start < 0xf090);
    bool surrogate = start >= 0xeda0 && start < 0xee00;
    return overlong || surrogate || start >= 0xf490 ? 0 : length;
}

static bool is_digit(unsigned char byte)
{
    return byte >= '0' && byte <= '9';
}

/* Writes one character that may need an escape, and returns its length. */
static size_t put_character(text *out, const unsigned char *at, size_t left)
{
    size_t length = *at < 0x80 ? 0 : character_length(at, left);
    if (length)
        put(out, (const char *)at, length);
    else if (*at == '"' || *at == '\\' || *at == '\n')
        put(out, (const char[]){'\\', (char)(*at == '\n' ? 'n' : *at)}, 2);
    else if (*at == '<')
        put(out, "\\u003c", 6);
    else
        text_format(out, "\\u%04x", *at < 0x80 ? *at : 0xfffdU);
    return length ? length : 1;
}

/* Writes the digits here and any decimals, and returns their length. They leave a hole if they are
 * the shortest way to write their number, so that it gives them back. */
static size_t put_figure(pen *p, const unsigned char *at, size_t left)
{
    enum { WHOLE_DIGITS = 6, DECIMALS = 9 };
    uint64_t billionths = 0;
    size_t whole = 0, decimals = 0;
    for (; whole < left && is_digit(at[whole]); whole++)
        billionths = billionths * 10 + (at[whole] - '0');
    const unsigned char *point = at + whole;
    for (; whole + decimals + 1 < left && *point == '.' && is_digit(point[decimals + 1]);
         decimals++)
        billionths = billionths * 10 + (point[decimals + 1] - '0');
    size_t length = whole + (decimals ? decimals + 1 : 0);
    bool padded = (whole > 1 && *at == '0') || (decimals && point[decimals] == '0');
    if (padded || whole > WHOLE_DIGITS || decimals > DECIMALS) {
        put(p->out, (const char *)at, length);
        return length;
    }
    for (; decimals < DECIMALS; decimals++)
        billionths *= 10;
    leave_hole(p, HOLE_IN_WORDS, (double)billionths);
    return length;
}

static void put_string(pen *p, const char *bytes, size_t length, bool with_holes)
{
    begin_item(p);
    put_byte(p->out, '"');
    for (const unsigned char *at = (const unsigned char *)bytes; length;) {
        size_t plain = 0;
        while (plain < length && at[plain] >= ' ' && at[plain] < 0x7f && at[plain] != '"' &&
               at[plain] != '\\' && at[plain] != '<' && !(with_holes && is_digit(at[plain])))
            plain++;
        if (plain)
            put(p->out, (const char *)at, plain);
        size_t done = plain           ? plain
                      : is_digit(*at) ? put_figure(p, at, length)
                                      : put_character(p->out, at, length);
        at += done;
        length -= done;
    }
    put_byte(p->out, '"');
}

void pen_bytes(pen *p, const char *bytes, size_t length)
{
    put_string(p, bytes, length, false);
}

void pen_words(pen *p, const char *bytes, size_t length)
{
    put_string(p, bytes, length, p->numbers != NULL);
}

void pen_string(pen *p, const char *string)
{
    if (string)
        pen_bytes(p, string, strlen(string));
    else
        pen_null(p);
}
