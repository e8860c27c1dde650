/* Heat maps. Cells are filmed as they are stored, as of an epoch, so fading costs nothing. They go
 * in bands of rows, so a stamp rewrites only the bands that it touches. */
#include "inspect/scenery.h"
#include "space/heat_cells.h"

enum { ROWS_IN_A_BAND = 4, BITS_KEPT = 12 };

/* Small enough for a JavaScript number. */
static uint64_t channel_number(uint64_t hash)
{
    return hash >> 16;
}

static uint64_t band_of(uint64_t owner, const heat_cell *of)
{
    wits_vec index = cells_index(of);
    return channel_number(
        hash_number(hash_number(owner, index.z), floor(index.y / ROWS_IN_A_BAND)));
}

static double roughly(double heat)
{
    int exponent;
    double fraction = frexp(heat, &exponent);
    return ldexp(round(ldexp(fraction, BITS_KEPT)), exponent - BITS_KEPT);
}

/* Shoots the band that begins at this cell, and returns the first of the next. */
static uint32_t shoot_band(film *f, uint64_t owner, const heat_cells *of, uint32_t first)
{
    const heat_cell *cells = of->cells.items;
    uint64_t band = band_of(owner, &cells[first]), stamp = 0;
    uint32_t end = first;
    for (; end < of->cells.count && band_of(owner, &cells[end]) == band; end++)
        stamp = hash_number(stamp + cells[end].code, cells[end].heat);
    if (film_same(f, "warmth", band, stamp))
        return end;
    pen *p = film_pen(f);
    pen_open(p, '[');
    for (uint32_t i = first; i < end; i++) {
        wits_vec index = cells_index(&cells[i]);
        const double numbers[] = {index.x, index.y, index.z, roughly(cells[i].heat)};
        for (size_t part = 0; part < COUNT_OF(numbers); part++)
            pen_number(p, numbers[part]);
    }
    pen_close(p, ']');
    film_set(f, "warmth", band);
    return end;
}

static void shoot_cells(film *f, uint64_t owner, const heat_cells *of)
{
    for (uint32_t next = 0; next < of->cells.count;)
        next = shoot_band(f, owner, of, next);
    pen *p = film_pen(f);
    pen_open(p, '{');
    pen_number(pen_key(p, "cell"), of->shape.cell);
    pen_boolean(pen_key(p, "layered"), of->shape.layered);
    pen_number(pen_key(p, "halfLife"), of->shape.half_life);
    pen_number(pen_key(p, "epoch"), of->epoch);
    pen_open(pen_key(p, "bands"), '[');
    uint64_t last = UINT64_MAX;
    for (uint32_t i = 0; i < of->cells.count; i++) {
        uint64_t band = band_of(owner, &of->cells.items[i]);
        if (band != last)
            pen_number(p, (double)band);
        last = band;
    }
    pen_close(p, ']');
    pen_close(p, '}');
    film_set(f, "heat", owner);
}

static uint64_t owner_of(seat at, const heat_def *def)
{
    const symbol *team = def->shared ? body_team(at, def->team) : NULL;
    return channel_number(hash_word(def->name->hash, team ? team->hash : agent_id(seat_agent(at))));
}

void scenery_shoot_heat(film *f, seat at, memory *mem, map *shot)
{
    const heat_def *first = brain_heat_maps(at.block->brain);
    if (!first)
        return;
    for (const heat_def *def = first; def; def = def->next) {
        const heat_cells *found = heat_cells_of(at, def);
        if (!found || map_get(shot, map_address(found)))
            continue;
        if (def->shared) /* without memory, each member shoots it again */
            map_put(mem, shot, map_address(found), f);
        shoot_cells(f, owner_of(at, def), found);
    }
    pen *p = film_pen(f);
    pen_open(p, '[');
    for (const heat_def *def = first; def; def = def->next) {
        pen_open(p, '[');
        pen_string(p, def->name->bytes);
        pen_number(p, (double)owner_of(at, def));
        pen_close(p, ']');
    }
    pen_close(p, ']');
    film_set(f, "heats", agent_id(seat_agent(at)));
}
