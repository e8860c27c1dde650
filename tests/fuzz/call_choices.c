/* Arguments, read from the input: mostly sound, and now and then as wrong as C allows. */
#include "calls.h"

#include <math.h>

static unsigned next_byte(caller *c)
{
    return c->at < c->end ? *c->at++ : 0;
}

unsigned pick(caller *c, unsigned limit)
{
    return next_byte(c) % limit;
}

bool errs(caller *c)
{
    return next_byte(c) >= 248;
}

double pick_number(caller *c)
{
    static const double odd[] = {-1,  -0.0, 0.25,  0.5,    1.5,      1e-300,    100, 1e6,
                                 3e9, 1e19, 1e300, -1e300, INFINITY, -INFINITY, NAN, -3e9};
    unsigned byte = next_byte(c);
    return byte < 256 - COUNT(odd) ? byte % 5 : odd[byte % COUNT(odd)];
}

wits_vec pick_vec(caller *c)
{
    unsigned byte = next_byte(c), row = byte / 8 % 5;
    wits_vec place = {byte % 8, row};
    if (byte >= 224) {
        place.x = pick_number(c);
        place.y = pick_number(c);
        place.z = pick_number(c);
    }
    return place;
}

wits_value pick_value(caller *c)
{
    static const int64_t integers[] = {0, 1, 2, -1, 7, INT64_MAX, INT64_MIN};
    wits_value made = {(wits_type)pick(c, WITS_PATH + 2)};
    if (made.type == WITS_BOOLEAN)
        made.as.boolean = pick(c, 2);
    else if (made.type == WITS_NUMBER)
        made.as.number = pick_number(c);
    else if (made.type == WITS_INTEGER)
        made.as.integer = PICK(c, integers);
    else if (made.type == WITS_STRING)
        made.as.string = PICK_NAME(c, "red", "blue", "bench", "wedge", "circle", "custom");
    else if (made.type == WITS_VEC)
        made.as.vec = pick_vec(c);
    else if (made.type == WITS_AGENT)
        made.as.agent = pick_agent(c);
    return made;
}

uint64_t pick_handle(caller *c, const recent *from)
{
    const uint64_t wrong[] = {0,
                              1,
                              UINT64_MAX,
                              (uint64_t)1 << 32,
                              c->agents.handles[0],
                              c->squads.handles[0],
                              c->jobs.handles[0],
                              c->commands.handles[0]};
    unsigned byte = next_byte(c), held = from->count < RECENT_COUNT ? from->count : RECENT_COUNT;
    if (byte >= 256 - COUNT(wrong))
        return wrong[byte % COUNT(wrong)];
    return held ? from->handles[(from->count - 1 - byte % held) % RECENT_COUNT] : 0;
}

wits_agent pick_agent(caller *c)
{
    return pick_handle(c, &c->agents);
}

const char *pick_name(caller *c, const char *const *names)
{
    static const char *const wrong[] = {NULL, "", "%s%n", "\xff\n"};
    unsigned byte = next_byte(c), count = 1;
    while (names[count])
        count++;
    return byte < 256 - COUNT(wrong) ? names[byte % count] : wrong[byte % COUNT(wrong)];
}

const char *pick_key_name(caller *c)
{
    return PICK_NAME(c, "x", "pos", "flag", "mate", "goal", "count", "speed", "team", "way", "bag",
                     "old", "hunger", "seen", "facing", "leader", "formation", "spacing", "size");
}

size_t pick_size(caller *c, size_t right)
{
    return errs(c) ? (size_t)pick(c, 3) * 4 : right;
}

void keep_handle(recent *into, uint64_t handle)
{
    if (handle)
        into->handles[into->count++ % RECENT_COUNT] = handle;
}
