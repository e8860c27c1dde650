#include "inspect/overlay.h"

#include "base/maths.h"
#include "core/agent.h"
#include "core/steer.h"
#include "inspect/shapes.h"
#include "jobs/rounds.h"
#include "space/heat_cells.h"
#include "space/route.h"
#include "space/vectors.h"

#include <inttypes.h>

enum { LINES_IN_A_CIRCLE = 24 };

#define CROSS_ARM 0.25
#define LONGEST_CONE 1000.0

const char *const layer_names[] = {"label", "facing", "path", "sight", "memory",
                                   "heat",  "squad",  "job",  NULL};

typedef struct {
    overlay *onto;
    world *world;
    wits_agent agent;
    uint32_t layer;
    map heat_drawn; /* by address, as a team shares its maps */
    bool starved;
} sketch;

static void add_shape(sketch *s, wits_vec from, wits_vec to, const char *words)
{
    wits_shape made = {from, to, words, s->agent, s->layer};
    s->starved |= !array_push(&s->onto->mem, &s->onto->shapes, made);
}

static void line(sketch *s, wits_vec from, wits_vec to)
{
    if (!vec_same(from, to))
        add_shape(s, from, to, NULL);
}

/* Ends the words that have just been written. They may yet move, so they are pointed at last. */
static void label(sketch *s, wits_vec at)
{
    text_add_bytes(&s->onto->words, "", 1);
    add_shape(s, at, at, "");
}

static void cross(sketch *s, wits_vec at)
{
    const wits_vec arms[] = {{CROSS_ARM, 0, 0}, {0, CROSS_ARM, 0}, {0, 0, CROSS_ARM}};
    for (size_t i = 0; i < COUNT_OF(arms); i++)
        line(s, vec_minus(at, arms[i]), vec_plus(at, arms[i]));
}

/* ---- The layers ---- */

static void draw_label(sketch *s, seat at, const figure *body)
{
    if (agent_name(at))
        text_add(&s->onto->words, agent_name(at));
    else
        text_format(&s->onto->words, "%s %" PRIu32, at.block->brain->name->bytes,
                    agent_id(seat_agent(at)));
    text_format(&s->onto->words, "%s%s", *body->doing ? ": " : "", body->doing);
    label(s, body->pos);
}

static void draw_facing(sketch *s, seat at, const figure *body)
{
    line(s, body->pos, vec_plus(body->pos, body->facing));
}

static void draw_path(sketch *s, seat at, const figure *body)
{
    if (!body->travels)
        return;
    const course *way = &body->way;
    wits_vec from = way->on_leg ? way->leg_end : body->pos;
    line(s, body->pos, from);
    for (uint32_t i = way->next_step; way->path && i < route_length(way->path); i++) {
        line(s, from, route_step(way->path, i).to);
        from = route_step(way->path, i).to;
    }
    cross(s, way->goal);
}

/* The cone's outline in the plane of its facing and of the level line across that. */
static void draw_cone(sketch *s, const figure *body, const view_cone *cone)
{
    bool all_round = cone->half_angle >= FULL_TURN / 2 || vec_length(body->facing) == 0;
    double half = all_round ? FULL_TURN / 2 : cone->half_angle;
    double range = number_least(cone->range, LONGEST_CONE);
    wits_vec ahead = all_round ? (wits_vec){1, 0, 0} : body->facing;
    wits_vec aside = vec_unit((wits_vec){-ahead.y, ahead.x, 0});
    aside.x += vec_length(aside) == 0;
    int lines = (int)number_most(round(2 * half / FULL_TURN * LINES_IN_A_CIRCLE), 1);
    wits_vec last = body->pos;
    for (int i = 0; i <= lines; i++) {
        double angle = half * (2.0 * i / lines - 1);
        wits_vec next = vec_plus(body->pos, vec_plus(vec_times(ahead, range * maths_cos(angle)),
                                                     vec_times(aside, range * maths_sin(angle))));
        if (i || !all_round)
            line(s, last, next);
        last = next;
    }
    if (!all_round)
        line(s, last, body->pos);
}

static void draw_sight(sketch *s, seat at, const figure *body)
{
    wits_vec seen;
    for (view_cone cone = {0}; cone_next(at, &cone);) {
        draw_cone(s, body, &cone);
        for (uint32_t i = 0; i < cone.seen_count; i++)
            if (figure_place(s->world, cone.seen[i], &seen))
                line(s, body->pos, seen);
    }
}

static void draw_memory(sketch *s, seat at, const figure *body)
{
    uint32_t cursor = 0;
    for (const record *each; (each = remembered_next(at, &cursor));) {
        cross(s, each->last.place);
        text_add(&s->onto->words, remembered_name(each));
        label(s, each->last.place);
    }
}

static void draw_heat_map(sketch *s, const char *name, const heat_cells *of, double height)
{
    double left = cells_fading(of, s->world->now);
    for (uint32_t i = 0; i < of->cells.count; i++) {
        double heat = of->cells.items[i].heat * left;
        if (fabs(heat) < HEAT_COLD)
            continue;
        wits_vec centre = vec_times(cells_index(&of->cells.items[i]), of->shape.cell);
        centre.z = of->shape.layered ? centre.z : height;
        text_format(&s->onto->words, "%s %s", name, number_text(heat, 3).bytes);
        label(s, centre);
    }
}

static void draw_heat(sketch *s, seat at, const figure *body)
{
    for (const heat_def *def = brain_heat_maps(at.block->brain); def; def = def->next) {
        const heat_cells *found = heat_cells_of(at, def);
        if (!found || map_get(&s->heat_drawn, map_address(found)))
            continue;
        s->starved |= def->shared && !map_put(&s->onto->mem, &s->heat_drawn, map_address(found), s);
        draw_heat_map(s, def->name->bytes, found, body->pos.z);
    }
}

static void draw_squad(sketch *s, seat at, const figure *body)
{
    wits_vec leader;
    if (figure_place(s->world, leader_of(at), &leader))
        line(s, body->pos, leader);
}

static void draw_job(sketch *s, seat at, const figure *body)
{
    const worker *who = worker_of(at);
    const job *doing = who ? worker_current(who) : NULL;
    wits_vec place;
    if (!doing || !job_place(doing, &place) || !point_is_finite(place))
        return;
    line(s, body->pos, place);
    job_describe(&s->onto->words, doing);
    label(s, place);
}

static void draw_waiting_jobs(sketch *s)
{
    wits_vec place;
    s->agent = 0;
    s->layer = WITS_LAYER_JOB;
    EACH_IN_RING (job, each, &jobs_of(s->world)->jobs, in_world) {
        if (each->state >= JOB_RUNNING || !job_place(each, &place) || !point_is_finite(place))
            continue;
        job_describe(&s->onto->words, each);
        text_format(&s->onto->words, ": %s",
                    each->unreachable && each->state < JOB_QUEUED ? "unreachable"
                                                                  : job_state_word(each->state));
        label(s, place);
    }
}

/* ---- The whole ---- */

static void draw_agent(sketch *s, seat at, uint32_t layers)
{
    static void (*const by_bit[])(sketch * s, seat at, const figure *body) = {
        draw_label,  draw_facing, draw_path,  draw_sight,
        draw_memory, draw_heat,   draw_squad, draw_job};
    body_keys keys = body_keys_of(at.block->brain);
    figure body;
    if (!figure_of(at, &keys, &body))
        return;
    s->agent = seat_agent(at);
    for (size_t bit = 0; bit < COUNT_OF(by_bit); bit++) {
        s->layer = 1U << bit;
        if (layers & s->layer)
            by_bit[bit](s, at, &body);
    }
}

static void point_at_words(overlay *onto)
{
    const char *next = onto->words.bytes;
    for (uint32_t i = 0; i < onto->shapes.count; i++)
        if (onto->shapes.items[i].text) {
            onto->shapes.items[i].text = next;
            next += strlen(next) + 1;
        }
}

bool overlay_draw(overlay *onto, world *w, seat only, uint32_t layers)
{
    sketch s = {onto, w};
    onto->shapes.count = 0;
    if (!onto->words.mem)
        onto->mem = memory_make(w->mem->allocate, w->mem->user);
    onto->words.mem = &onto->mem;
    steering_catch_up(w);
    text_clear(&onto->words);
    if (only.block)
        draw_agent(&s, only, layers);
    for (seat at = {0}; !only.block && (at = seat_next(w, at)).block;)
        draw_agent(&s, at, layers);
    if (!only.block && layers & WITS_LAYER_JOB && jobs_of(w))
        draw_waiting_jobs(&s);
    map_free(&onto->mem, &s.heat_drawn);
    if (s.starved || onto->words.cut) {
        onto->shapes.count = 0;
        return fault_no_memory(&w->fault);
    }
    point_at_words(onto);
    return true;
}

void overlay_free(overlay *gone)
{
    array_free(&gone->mem, &gone->shapes);
    text_free(&gone->words);
}
