/* Places in a formation. An offset is in spacings from the leader: x ahead of it, y to its left and
 * z up. The followers are numbered from 1, in joining order. */
#include "base/maths.h"
#include "space/body.h"
#include "space/maps.h"
#include "space/squads.h"
#include "space/vectors.h"

#include <math.h>
#include <string.h>

/* A blocked place is drawn towards the leader by half a cell at a time, in at most this many. */
enum { DRAW_IN_STEPS = 64 };

/* Left, then right, then further left. */
static wits_vec in_line(const squad *of, uint32_t number)
{
    uint32_t out = (number + 1) / 2;
    return (wits_vec){0, number % 2 ? out : -(double)out};
}

static wits_vec in_column(const squad *of, uint32_t number)
{
    return (wits_vec){-(double)number};
}

static wits_vec in_wedge(const squad *of, uint32_t number)
{
    double side = in_line(of, number).y;
    return (wits_vec){-fabs(side), side};
}

/* It widens so that neighbours stay a spacing apart. */
static wits_vec in_circle(const squad *of, uint32_t number)
{
    double count = of->board.members.count - 1, angle = FULL_TURN * (number - 1) / count;
    double radius = count > 6 ? 0.5 / maths_sin(FULL_TURN / 2 / count) : 1;
    return (wits_vec){radius * maths_cos(angle), radius * maths_sin(angle)};
}

/* Those left over trail behind the last offset. */
static wits_vec in_custom(const squad *of, uint32_t number)
{
    uint32_t listed = number < of->offsets.count ? number : of->offsets.count;
    wits_vec offset = of->offsets.items[listed - 1];
    offset.x -= number - listed;
    return offset;
}

static const struct formation {
    const char *name;
    wits_vec (*offset)(const squad *of, uint32_t number);
} formations[] = {{"line", in_line},
                  {"column", in_column},
                  {"wedge", in_wedge},
                  {"circle", in_circle},
                  {"custom", in_custom}};

static const struct formation *formation_named(const value *name)
{
    for (size_t i = 0; name->type == WITS_STRING && i < COUNT_OF(formations); i++)
        if (strcmp(formations[i].name, name->as.string->bytes) == 0)
            return &formations[i];
    return NULL;
}

bool formation_check(const squad *of, const value *given, fault *into)
{
    const struct formation *found = formation_named(given);
    if (found)
        return found->offset != in_custom || of->offsets.count ||
               fault_set(into, WITS_ERROR_ARGUMENT,
                         "the formation \"custom\" needs offsets, and %s was made with none",
                         board_title(&of->board));
    fault_set(into, WITS_ERROR_ARGUMENT,
              "a formation is \"line\", \"column\", \"wedge\", \"circle\" or \"custom\", not ");
    if (given->type != WITS_STRING)
        return fault_append(into, "nil");
    return fault_append(into, "\"%.80s\"", given->as.string->bytes);
}

bool formation_check_spacing(const value *given, fault *into)
{
    bool is_set = given->type == WITS_NUMBER;
    return (is_set && given->as.number > 0 && isfinite(given->as.number)) ||
           fault_set(into, WITS_ERROR_ARGUMENT, "spacing must be a finite number above 0, not %s",
                     is_set ? number_text(given->as.number, 14).bytes : "nil");
}

/* The leader, as places are measured from it. */
typedef struct {
    wits_vec pos;
    wits_vec ahead; /* level, and of length 1 */
    double spacing;
} anchor;

static bool find_anchor(const world *w, const squad *of, anchor *out)
{
    seat leader = squad_leader(w, of);
    body_keys body = body_keys_of(leader.block->brain);
    wits_vec facing = {0};
    body_vec(leader, body.facing, &facing);
    out->ahead = vec_unit(vec_level(facing));
    if (!(vec_length(out->ahead) > 0))
        out->ahead = (wits_vec){1};
    out->spacing = squad_read(w, of, SQUAD_SPACING).as.number;
    return body_vec(leader, body.pos, &out->pos) && point_is_finite(out->pos);
}

static wits_vec placed(const anchor *from, wits_vec offset, double share)
{
    double scale = from->spacing * share;
    return (wits_vec){from->pos.x + scale * (offset.x * from->ahead.x - offset.y * from->ahead.y),
                      from->pos.y + scale * (offset.x * from->ahead.y + offset.y * from->ahead.x),
                      from->pos.z + scale * offset.z};
}

/* Whether the agent can stand there, in the leader's sight. In voxels it may move a step up or
 * down. A graph has no walls. */
static bool settle(seat at, const anchor *from, wits_vec *place)
{
    static const double rises[] = {0, 1, -1};
    const terrain *land = world_terrain(at.block->world);
    if (!land || land->kind == TERRAIN_GRAPH)
        return true;
    for (size_t i = 0; i < (land->kind == TERRAIN_VOXELS ? COUNT_OF(rises) : 1); i++) {
        wits_vec tried = {place->x, place->y, place->z + rises[i]};
        if (terrain_admits(land, brain_mover(at.block->brain), tried) &&
            terrain_sees(land, from->pos, tried)) {
            *place = tried;
            return true;
        }
    }
    return false;
}

/* Its place in a column, or the nearest to that on the way to the leader. */
static wits_vec fall_in(seat at, const anchor *from, uint32_t number)
{
    double halves = ceil(2 * from->spacing * number);
    unsigned steps = halves < DRAW_IN_STEPS ? (unsigned)halves : DRAW_IN_STEPS;
    for (unsigned left = steps; left > 0; left--) {
        wits_vec place = placed(from, in_column(NULL, number), (double)left / steps);
        if (settle(at, from, &place))
            return place;
    }
    return from->pos;
}

bool formation_place(seat at, wits_vec *place)
{
    const world *w = at.block->world;
    const squad *of = squad_of(at);
    anchor from;
    if (!of || !find_anchor(w, of, &from))
        return false;
    uint32_t own = squad_position(at), leaders = squad_position(squad_leader(w, of));
    *place = from.pos;
    if (own == leaders)
        return true;
    uint32_t number = own + (own < leaders);
    value name = squad_read(w, of, SQUAD_FORMATION);
    *place = placed(&from, formation_named(&name)->offset(of, number), 1);
    if (!settle(at, &from, place))
        *place = fall_in(at, &from, number);
    return true;
}
