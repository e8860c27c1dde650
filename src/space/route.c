/* The bytes are the cost, the flags and the count, and then steps of one size. */
#include "space/route.h"

#include "core/world.h"
#include "search/packed.h"

#include <math.h>

enum { PARTIAL = 1, WIDE = 2 }; /* WIDE: some coordinate is not a whole number of 16 bits */
enum { AT_FLAGS = 8, AT_COUNT = 12, AT_STEPS = 16, NARROW_STEP = 8, WIDE_STEP = 28 };

const char *const move_names[MOVE_COUNT + 1] = {"walk", "jump", "climb", "fall", "swim", "fly"};

static packed bytes_at(const symbol *route, size_t offset)
{
    return (packed){route->bytes + offset, route->bytes + route->length};
}

static uint32_t word_at(const symbol *route, size_t offset)
{
    packed in = bytes_at(route, offset);
    return unpack_word(&in);
}

uint32_t route_length(const symbol *route)
{
    return word_at(route, AT_COUNT);
}

double route_cost(const symbol *route)
{
    packed in = bytes_at(route, 0);
    return unpack_number(&in);
}

bool route_is_partial(const symbol *route)
{
    return word_at(route, AT_FLAGS) & PARTIAL;
}

path_step route_step(const symbol *route, uint32_t index)
{
    bool wide = word_at(route, AT_FLAGS) & WIDE;
    packed in = bytes_at(route, AT_STEPS + (size_t)index * (wide ? WIDE_STEP : NARROW_STEP));
    if (!wide) {
        uint32_t low = unpack_word(&in), high = unpack_word(&in);
        return (path_step){{low & 0xffff, low >> 16, high & 0xffff}, (move_kind)(high >> 16)};
    }
    path_step step;
    step.to.x = unpack_number(&in);
    step.to.y = unpack_number(&in);
    step.to.z = unpack_number(&in);
    step.move = (move_kind)unpack_word(&in);
    return step;
}

bool route_is_sound(const symbol *route)
{
    if (route->length < AT_STEPS)
        return false;
    uint64_t step_size = word_at(route, AT_FLAGS) & WIDE ? WIDE_STEP : NARROW_STEP;
    bool sound = route->length == AT_STEPS + route_length(route) * step_size;
    for (uint32_t i = 0; sound && i < route_length(route); i++) {
        path_step step = route_step(route, i);
        sound = (unsigned)step.move < MOVE_COUNT && isfinite(step.to.x) && isfinite(step.to.y) &&
                isfinite(step.to.z);
    }
    return sound;
}

static bool is_narrow(double number)
{
    return number >= 0 && number <= 0xffff && number == (uint32_t)number;
}

bool route_pack(text *out, const path_step *steps, uint32_t count, double cost, bool partial)
{
    bool narrow = true;
    for (uint32_t i = 0; i < count && narrow; i++)
        narrow = is_narrow(steps[i].to.x) && is_narrow(steps[i].to.y) && is_narrow(steps[i].to.z);
    text_clear(out);
    pack_number(out, cost + 0.0);
    pack_word(out, (partial ? PARTIAL : 0) | (narrow ? 0 : WIDE));
    pack_word(out, count);
    for (const path_step *step = steps; count--; step++) {
        wits_vec to = step->to;
        if (narrow) {
            pack_word(out, (uint32_t)to.x | (uint32_t)to.y << 16);
            pack_word(out, (uint32_t)to.z | (uint32_t)step->move << 16);
        } else {
            pack_number(out, to.x + 0.0);
            pack_number(out, to.y + 0.0);
            pack_number(out, to.z + 0.0);
            pack_word(out, step->move);
        }
    }
    return !out->cut;
}

symbol *route_intern(runtime *shared, const path_step *steps, uint32_t count, double cost,
                     bool partial)
{
    char room[256];
    bool fits = count < (sizeof room - AT_STEPS) / WIDE_STEP;
    text bytes = fits ? text_in(room, sizeof room) : (text){&shared->mem};
    symbol *made = route_pack(&bytes, steps, count, cost, partial)
                       ? symbol_make(&shared->symbols, bytes.bytes, bytes.length)
                       : NULL;
    if (!fits)
        text_free(&bytes);
    return made;
}

symbol *route_make(world *w, const path_step *steps, uint32_t count, double cost, bool partial)
{
    symbol *made = route_intern(w->shared, steps, count, cost, partial);
    if (!made)
        fault_no_memory(&w->fault);
    return made;
}

symbol *route_of_value(world *w, const value *of)
{
    if (of->type == WITS_PATH)
        return symbol_hold(of->as.string);
    if (of->type == WITS_TABLE)
        return w->script->route(w, of->as.table);
    fault_set(&w->fault, WITS_ERROR_TYPE, "a path must be a list of steps or vecs, not %s",
              type_phrase(of->type));
    return NULL;
}

_Static_assert(sizeof(wits_path_step) == sizeof(path_step) && (int)WITS_MOVE_FLY == (int)MOVE_FLY,
               "the host's steps are the engine's");

bool route_from_host(world *w, const wits_path *given, value *out)
{
    if (given->why)
        return value_from_host(w, &(wits_value){WITS_STRING, {.string = given->why}}, out);
    *out = value_nil();
    if ((given->step_count && !given->steps) || given->step_count > INT32_MAX ||
        !(given->cost >= 0))
        return fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                         "the host's path needs its steps, and a cost of 0 or more");
    for (uint32_t i = 0; i < given->step_count; i++)
        if (!point_is_finite(given->steps[i].to) || (unsigned)given->steps[i].move >= MOVE_COUNT)
            return fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                             "step %u of the host's path is not a finite point with a wits_move",
                             (unsigned)i);
    symbol *made = route_make(w, (const path_step *)given->steps, (uint32_t)given->step_count,
                              given->cost, given->partial);
    if (made)
        *out = (value){WITS_PATH, {.string = made}};
    return made;
}

uint32_t route_first_broken(const symbol *route, uint32_t first, wits_vec from, const terrain *land,
                            const mover *who)
{
    uint32_t length = route_length(route);
    for (uint32_t i = first; i < length; i++) {
        path_step step = route_step(route, i);
        if (!terrain_passes(land, who, from, step.to, step.move))
            return i;
        from = step.to;
    }
    return length;
}
