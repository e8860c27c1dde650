#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

text text_in(char *buffer, size_t size)
{
    buffer[0] = '\0';
    return (text){.bytes = buffer, .capacity = size};
}

/* Returns how many of `more` bytes fit. */
static size_t make_room(text *to, size_t more)
{
    if (to->length + more >= to->capacity && to->mem) {
        size_t capacity = (to->length + more) * 2 + 64;
        char *bytes = memory_resize(to->mem, to->bytes, to->capacity, capacity);
        if (bytes) {
            to->bytes = bytes;
            to->capacity = capacity;
        }
    }
    if (to->length + more < to->capacity)
        return more;
    to->cut = true;
    return to->capacity ? to->capacity - to->length - 1 : 0;
}

void text_add_bytes(text *to, const char *bytes, size_t length)
{
    length = make_room(to, length);
    if (!to->bytes)
        return;
    memcpy(to->bytes + to->length, bytes, length);
    to->length += length;
    to->bytes[to->length] = '\0';
}

void text_add(text *to, const char *string)
{
    text_add_bytes(to, string, strlen(string));
}

void text_vformat(text *to, const char *format, va_list arguments)
{
    char brief[128];
    va_list again;
    va_copy(again, arguments);
    int wanted = vsnprintf(brief, sizeof brief, format, again);
    va_end(again);
    if (wanted >= 0 && (size_t)wanted < sizeof brief) {
        text_add_bytes(to, brief, (size_t)wanted);
        return;
    }
    size_t length = make_room(to, wanted > 0 ? (size_t)wanted : 0);
    if (to->bytes && vsnprintf(to->bytes + to->length, length + 1, format, arguments) >= 0)
        to->length += length;
}

void text_format(text *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vformat(to, format, arguments);
    va_end(arguments);
}

/* As "%.*g" would, and much sooner. False for a number that needs an exponent, or that lies so near
 * the middle of two answers that only exact arithmetic can choose. */
static bool write_plainly(char *out, double number, int digits)
{
    double size = fabs(number), scale = 1, limit = 1;
    int decimals = 0;
    for (int i = 0; i < digits; i++)
        limit *= 10;
    if (digits < 1 || digits > 9 || size < 1e-3 || size >= limit - 1)
        return false;
    for (; size * scale * 10 < limit; decimals++)
        scale *= 10;
    uint64_t figures = (uint64_t)(size * scale + 0.5);
    if (fabs(size * scale - (double)figures) > 0.4999)
        return false;
    for (; decimals && figures % 10 == 0; decimals--)
        figures /= 10;
    char backwards[24];
    int count = 0;
    for (; figures || count <= decimals; figures /= 10)
        backwards[count++] = (char)('0' + figures % 10);
    if (number < 0)
        *out++ = '-';
    while (count--) {
        *out++ = backwards[count];
        if (count && count == decimals)
            *out++ = '.';
    }
    return true;
}

short_text number_text(double number, int digits)
{
    short_text result = {{0}};
    text out = text_in(result.bytes, sizeof result.bytes);
    if (!isfinite(number)) {
        text_add(&out, isnan(number) ? "nan" : number > 0 ? "inf" : "-inf");
        return result;
    }
    if (write_plainly(result.bytes, number, digits))
        return result;
    char local[48];
    bool whole = number == floor(number) && fabs(number) < 1e15;
    (void)snprintf(local, sizeof local, "%.*g", whole ? 15 : digits, number + 0.0);
    /* Whatever is not part of a number is the locale's decimal point, of one byte or more. */
    for (const char *at = local; *at; at++) {
        if (strchr("0123456789e+-", *at))
            text_add_bytes(&out, at, 1);
        else if (!strchr(result.bytes, '.'))
            text_add(&out, ".");
    }
    return result;
}

void text_add_number(text *to, double number)
{
    text_add(to, number_text(number, 14).bytes);
}

void text_clear(text *to)
{
    to->length = 0;
    to->cut = false;
    if (to->bytes)
        to->bytes[0] = '\0';
}

void text_free(text *to)
{
    memory_free(to->mem, to->bytes, to->capacity);
    *to = (text){.mem = to->mem};
}

/* Goes through a copy, as an argument may be the old message itself. */
static void rewrite(fault *into, const char *before, const char *format, va_list arguments,
                    const char *after)
{
    char message[sizeof into->message];
    text out = text_in(message, sizeof message);
    text_add(&out, before);
    text_vformat(&out, format, arguments);
    text_add(&out, after);
    memcpy(into->message, message, out.length + 1);
}

bool fault_set(fault *into, wits_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    rewrite(into, "", format, arguments, "");
    va_end(arguments);
    into->status = status;
    return false;
}

bool fault_prefix(fault *into, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    rewrite(into, "", format, arguments, into->message);
    va_end(arguments);
    return false;
}

bool fault_append(fault *into, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    rewrite(into, into->message, format, arguments, "");
    va_end(arguments);
    return false;
}

bool fault_no_memory(fault *into)
{
    return fault_set(into, WITS_ERROR_MEMORY, "not enough memory");
}

enum { LONGEST_NAME = 64 };

static bool same_letter(char a, char b)
{
    return (a >= 'A' && a <= 'Z' ? a + 32 : a) == (b >= 'A' && b <= 'Z' ? b + 32 : b);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edits from one name to the other, where swapping two neighbours is one and case is free. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = least(least(above[j], row[j - 1]) + 1,
                           above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void nearest_offer(nearest *search, const char *candidate)
{
    size_t wanted = strlen(search->wanted), offered = strlen(candidate);
    if (wanted > LONGEST_NAME || offered > LONGEST_NAME)
        return;
    size_t distance = edit_distance(search->wanted, wanted, candidate, offered);
    if (distance > (wanted > offered ? wanted : offered) / 2 && distance > 1)
        return;
    if (!search->best || distance < search->distance ||
        (distance == search->distance && strcmp(candidate, search->best) < 0)) {
        search->best = candidate;
        search->distance = distance;
    }
}

bool fault_suggest(fault *into, const nearest *search)
{
    return search->best && fault_append(into, "; did you mean \"%s\"?", search->best);
}
