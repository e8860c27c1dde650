#include "inspect/roster.h"

#include "core/agent.h"

#include <inttypes.h>

uint32_t roster_size(const world *w)
{
    uint32_t size = 0;
    for (uint32_t i = 0; i < w->blocks.count; i++)
        size += bits_count(w->blocks.items[i]->live);
    return size;
}

static int folded(char byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

static bool has_word(const char *whole, const char *word, size_t length)
{
    for (; whole && *whole; whole++) {
        size_t same = 0;
        while (same < length && folded(whole[same]) == folded(word[same]))
            same++;
        if (same == length)
            return true;
    }
    return false;
}

static bool is_found(seat at, const char *name, const char *search)
{
    char digits[16];
    text id = text_in(digits, sizeof digits);
    for (size_t length; *(search += strspn(search, " ")); search += length) {
        length = strcspn(search, " ");
        if (!id.length)
            text_format(&id, "%" PRIu32, agent_id(seat_agent(at)));
        if (!has_word(name, search, length) && !has_word(digits, search, length) &&
            !has_word(at.block->brain->name->bytes, search, length))
            return false;
    }
    return true;
}

void roster_write(const world *w, const char *search, uint64_t from, uint64_t count, pen *p)
{
    uint64_t total = 0;
    pen_open(p, '{');
    pen_open(pen_key(p, "agents"), '[');
    for (seat at = seat_next(w, (seat){0}); at.block; at = seat_next(w, at)) {
        const char *name = agent_name(at);
        if (!is_found(at, name, search) || ++total <= from || total - from > count)
            continue;
        pen_open(p, '{');
        pen_number(pen_key(p, "id"), agent_id(seat_agent(at)));
        pen_string(pen_key(p, "name"), name);
        pen_string(pen_key(p, "brain"), at.block->brain->name->bytes);
        pen_close(p, '}');
    }
    pen_close(p, ']');
    pen_number(pen_key(p, "total"), (double)total);
    pen_close(p, '}');
}
