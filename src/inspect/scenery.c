#include "inspect/scenery.h"

#include "core/describe.h"
#include "inspect/shapes.h"
#include "jobs/ledger.h"
#include "space/route.h"

enum { SEEN_SHOWN = 16 };

static double thousandths(double number)
{
    return round(number * 1000) + 0.0;
}

void pen_place(pen *p, wits_vec place)
{
    pen_vec(p, (wits_vec){thousandths(place.x), thousandths(place.y), thousandths(place.z)});
}

static void shoot_place(film *f, const char *name, uint32_t id, wits_vec place)
{
    if (film_same(f, name, id, hash_vec(0, place)))
        return;
    pen_place(film_pen(f), place);
    film_set(f, name, id);
}

static void shoot_doing(film *f, uint32_t id, const char *doing)
{
    if (film_same(f, "doing", id, hash_string(0, doing)))
        return;
    pen_string(film_pen(f), doing);
    film_set(f, "doing", id);
}

static void shoot_path(film *f, uint32_t id, const symbol *path)
{
    if (film_same(f, "path", id, path->hash))
        return;
    pen *p = film_pen(f);
    pen_open(p, '[');
    for (uint32_t i = 0; i < route_length(path); i++)
        pen_place(p, route_step(path, i).to);
    pen_close(p, ']');
    film_set(f, "path", id);
}

static void shoot_course(film *f, uint32_t id, const course *way)
{
    if (way->path)
        shoot_path(f, id, way->path);
    uint64_t rest = (uint64_t)way->next_step << 2 | way->away << 1 | way->on_leg;
    if (film_same(f, "course", id, hash_vec(hash_vec(rest, way->goal), way->leg_end)))
        return;
    pen *p = film_pen(f);
    pen_open(p, '{');
    pen_place(pen_key(p, "goal"), way->goal);
    pen_boolean(pen_key(p, "away"), way->away);
    pen_number(pen_key(p, "next"), way->next_step);
    if (way->on_leg)
        pen_place(pen_key(p, "leg"), way->leg_end);
    pen_close(p, '}');
    film_set(f, "course", id);
}

static void shoot_cones(film *f, uint32_t id, seat at)
{
    view_cone cone = {0};
    if (!cone_next(at, &cone))
        return;
    pen *p = film_pen(f);
    pen_open(p, '[');
    do {
        pen_open(p, '{');
        pen_string(pen_key(p, "name"), cone.name);
        pen_number(pen_key(p, "range"), thousandths(cone.range));
        pen_number(pen_key(p, "half"), thousandths(cone.half_angle));
        pen_open(pen_key(p, "seen"), '[');
        for (uint32_t i = 0; i < cone.seen_count && i < SEEN_SHOWN; i++)
            pen_number(p, agent_id(cone.seen[i]));
        pen_close(p, ']');
        pen_close(p, '}');
    } while (cone_next(at, &cone));
    pen_close(p, ']');
    film_set(f, "cones", id);
}

static void shoot_memory(film *f, uint32_t id, seat at)
{
    uint64_t stamp = 0;
    uint32_t cursor = 0;
    const record *each;
    while ((each = remembered_next(at, &cursor)))
        stamp = hash_vec(hash_word(stamp, each->last.subject), each->last.place);
    if (!stamp || film_same(f, "memory", id, stamp))
        return;
    pen *p = film_pen(f);
    pen_open(p, '[');
    for (cursor = 0; (each = remembered_next(at, &cursor));) {
        pen_open(p, '{');
        pen_string(pen_key(p, "what"), remembered_name(each));
        pen_number(pen_key(p, "agent"), agent_id(each->last.subject));
        pen_place(pen_key(p, "at"), each->last.place);
        pen_close(p, '}');
    }
    pen_close(p, ']');
    film_set(f, "memory", id);
}

static void shoot_claims(film *f, seat at)
{
    world *w = at.block->world;
    const claim *each = claims_of(w, seat_agent(at));
    if (!each)
        return;
    pen *p = film_pen(f);
    pen_open(p, '[');
    for (; each; each = each->next) {
        const wish *wanted = &each->wanted;
        pen_open(p, '{');
        pen_value(pen_key(p, "thing"), w, &wanted->thing);
        pen_string(pen_key(p, "key"), wanted->key ? wanted->key->bytes : NULL);
        pen_number(pen_key(p, "amount"), wanted->has_amount ? wanted->amount : 1);
        pen_boolean(pen_key(p, "lapsed"), each->lapsed);
        pen_close(p, '}');
    }
    pen_close(p, ']');
    film_set(f, "claims", agent_id(seat_agent(at)));
}

typedef struct {
    film *film;
    const brain *mind; /* whose `body` this is */
    body_keys body;
    memory mem;
    map heat_shot;
} shot;

static void shoot_agent(shot *s, seat at)
{
    film *f = s->film;
    uint32_t id = agent_id(seat_agent(at));
    if (s->mind != at.block->brain)
        s->body = body_keys_of(s->mind = at.block->brain);
    shoot_claims(f, at);
    figure body;
    if (!figure_of(at, &s->body, &body))
        return;
    shoot_place(f, "place", id, body.pos);
    if (s->body.facing)
        shoot_place(f, "facing", id, body.facing);
    if (*body.doing)
        shoot_doing(f, id, body.doing);
    if (body.travels)
        shoot_course(f, id, &body.way);
    shoot_cones(f, id, at);
    shoot_memory(f, id, at);
    scenery_shoot_heat(f, at, &s->mem, &s->heat_shot);
}

static void shoot_services(film *f)
{
    pen *p = film_pen(f);
    pen_open(p, '{');
    pen_boolean(pen_key(p, "jobs"), service_state(film_world(f), SERVICE_JOBS));
    pen_boolean(pen_key(p, "claims"), service_state(film_world(f), SERVICE_RESERVATIONS));
    pen_boolean(pen_key(p, "oneAgent"), film_is_live(f));
    pen_close(p, '}');
    film_set(f, "scenery", 0);
}

void scenery_shoot(film *f)
{
    static const char *const swept[] = {"place",  "facing", "doing", "course", "path",
                                        "cones",  "memory", "heats", "heat",   "warmth",
                                        "claims", "job",    "holdup"};
    const memory *hosts = film_world(f)->mem;
    shot s = {f, .mem = memory_make(hosts->allocate, hosts->user)};
    if (film_followed(f).block)
        shoot_agent(&s, film_followed(f));
    for (seat at = {0}; !film_is_live(f) && (at = seat_next(film_world(f), at)).block;)
        shoot_agent(&s, at);
    map_free(&s.mem, &s.heat_shot);
    shoot_services(f);
    scenery_shoot_map(f);
    scenery_shoot_jobs(f);
    for (size_t i = 0; i < COUNT_OF(swept); i++)
        film_sweep(f, swept[i]);
}
