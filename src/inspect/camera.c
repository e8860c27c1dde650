#include "inspect/camera.h"

#include "core/describe.h"

#include <math.h>

enum { STATUSES_IN_A_NUMBER = 14 };

static channel *channel_for(camera *c, uint32_t name, uint64_t number, uint32_t part)
{
    return track_channel(c->encoder, c->track, name, number, part);
}

static void set(camera *c, uint32_t name, uint64_t number, uint32_t part)
{
    channel_set(c->encoder, c->track, channel_for(c, name, number, part));
}

/* ---- Keys and state ---- */

/* A table may have changed inside, so its stamp is new in each shot. */
static uint64_t stamp_value(const camera *c, uint64_t stamp, const value *of)
{
    uint64_t bits;
    switch (of->type) {
    case WITS_NIL:
        return stamp_word(stamp, 0);
    case WITS_NUMBER:
    case WITS_INTEGER:
        memcpy(&bits, &of->as, sizeof bits);
        return stamp_word(stamp + of->type * GOLDEN_RATIO_64, bits);
    case WITS_TABLE:
        return hash_word(stamp, c->encoder->shot);
    default: {
        value held = value_alive(c->world, *of);
        return value_hash(c->world, stamp, &held);
    }
    }
}

static void take_key(viewer *self, const symbol *name, const value *held)
{
    camera *c = (camera *)self;
    channel *to = channel_for(c, c->names.key, 0, encoder_name(c->encoder, name));
    if (channel_same(c->encoder, c->track, to, stamp_value(c, 0, held)))
        return;
    pen_value(encoder_pen(c->encoder), c->world, held);
    channel_set(c->encoder, c->track, to);
}

/* An act's state is gone through for its stamp, and again only if that is new. */
typedef struct {
    viewer viewer;
    camera *camera;
    uint64_t stamp;
} state_viewer;

static void stamp_key(viewer *self, const symbol *name, const value *held)
{
    state_viewer *v = (state_viewer *)self;
    v->stamp = stamp_value(v->camera, v->stamp, held);
}

static void stamp_field(viewer *self, const state_field *which, const value *held)
{
    stamp_key(self, NULL, held);
}

static void put_named(viewer *self, const char *name, const value *held)
{
    camera *c = ((state_viewer *)self)->camera;
    if (value_alive(c->world, *held).type != WITS_NIL)
        pen_value(pen_key(&c->encoder->pen, name), c->world, held);
}

static void put_key(viewer *self, const symbol *name, const value *held)
{
    put_named(self, name->bytes, held);
}

static void put_field(viewer *self, const state_field *which, const value *held)
{
    if (held->type != WITS_STRING || which->type != FIELD_SYMBOL ||
        !symbol_is_packed(held->as.string))
        put_named(self, which->name, held);
}

static void take_state(camera *c, const frame *f, const node *n, uint32_t act)
{
    state_viewer v = {{stamp_field, stamp_key}, c};
    show_state(&v.viewer, f, n, c->lane);
    channel *to = v.stamp ? channel_for(c, c->names.state, act, 0) : NULL;
    if (!to || channel_same(c->encoder, c->track, to, v.stamp))
        return;
    pen *p = encoder_pen(c->encoder);
    pen_open(p, '{');
    v.viewer = (viewer){put_field, put_key};
    show_state(&v.viewer, f, n, c->lane);
    pen_close(p, '}');
    channel_set(c->encoder, c->track, to);
}

/* ---- Reasons ---- */

static void put_mention(void *user, size_t from, size_t to, const value *held)
{
    camera *c = user;
    pen_value(pen_key_bytes(&c->encoder->pen, c->source + from, to - from), c->world, held);
}

static void put_reason(camera *c, pen *p, const frame *f, uint32_t index)
{
    const clause *of = &c->reasons.reasons.items[index];
    pen_open(p, '{');
    pen_words(pen_key(p, "text"), text_string(&c->reasons.words) + of->from,
              reason_length(&c->reasons, index));
    if (of->scored)
        pen_number(pen_key(p, "score"), of->score);
    if (of->scored && !isnan(of->input))
        pen_number(pen_key(p, "input"), of->input);
    if (of->is_detail)
        pen_boolean(pen_key(p, "factor"), true);
    if (of->condition)
        pen_boolean(pen_key(p, "result"), of->held);
    if (of->condition && of->condition->expression) {
        c->source = of->condition->expression->source;
        pen_string(pen_key(p, "source"), c->source);
        pen_open(pen_key(p, "values"), '{');
        expression_mentions(of->condition->expression, f, c->lane, of->as_tested, put_mention, c);
        pen_close(p, '}');
    }
    pen_close(p, '}');
}

static bool link_reasons(camera *c)
{
    encoder *e = c->encoder;
    if (!encoder_check(e, array_reserve(&e->mem, &c->links, c->reasons.reasons.count)))
        return false;
    for (uint32_t i = c->reasons.reasons.count; i-- > 0;) {
        uint64_t state = map_address(c->reasons.reasons.items[i].state);
        c->links.items[i] = (reason_link){.next = numbered(&c->first_reasons, state)};
        number_as(e, &c->first_reasons, state, i + 1);
    }
    return !e->failed;
}

static void unlink_reasons(camera *c)
{
    for (uint32_t i = 0; i < c->reasons.reasons.count; i++)
        map_remove(&c->first_reasons, map_address(c->reasons.reasons.items[i].state));
}

/* Each reason is taken while the frame of its act is at hand, as its condition reads from that. */
static void take_reasons_in(camera *c, const frame *f, mount in)
{
    encoder *e = c->encoder;
    uint32_t next = numbered(&c->first_reasons, map_address(f->state));
    uint32_t acts = in.of->positions.count;
    if (!next || e->failed || !encoder_check(e, array_reserve(&e->mem, &c->places, acts)))
        return;
    memset(c->places.items, 0, acts * sizeof *c->places.items);
    while (next) {
        uint32_t i = next - 1;
        uint32_t act =
            mount_act(in, (size_t)((const char *)c->reasons.reasons.items[i].act - f->state));
        c->links.items[i].act = act;
        put_reason(c, encoder_pen(e), f, i);
        set(c, c->names.reason, act, c->places.items[act - in.root]++);
        next = c->links.items[i].next;
    }
}

static void take_why(camera *c, seat at)
{
    text_clear(&c->heading);
    explain_heading(&c->reasons, &c->heading);
    text_add(&c->heading, at.block->brain->program->root ? "" : ": its brain has no root");
    encoder_check(c->encoder, !c->heading.cut);
    pen *p = encoder_pen(c->encoder);
    pen_open(p, '[');
    pen_bytes(p, text_string(&c->heading), c->heading.length);
    for (uint32_t i = 0; i < c->reasons.reasons.count; i++)
        pen_number(p, c->links.items[i].act);
    pen_close(p, ']');
    set(c, c->names.why, 0, 0);
}

/* ---- Acts ---- */

static void take_frame(camera *c, frame *f, uint32_t owner, bool owner_runs);

static void take_details(camera *c, frame *f, const node *n, uint32_t act)
{
    pen *p = encoder_pen(c->encoder);
    pen_open(p, '{');
    act_report(cast_details(c->cast, p), f, n, c->lane);
    if (!p->after_item)
        return;
    pen_close(p, '}');
    set(c, c->names.details, act, 0);
}

/* Returns the act after the last one under it. `statuses` is where the root's would be if that were
 * act 0. */
static uint32_t take_act(camera *c, frame *f, const node *n, uint32_t act, uint32_t statuses,
                         bool parent_runs)
{
    const act_bits *bits = act_bits_of(f, n);
    act_status status = status_of(bits, lane_bit(c->lane), parent_runs);
    c->statuses.items[statuses + act] = (uint8_t)status;
    if (n->kind->field_count || n->own_keys)
        take_state(c, f, n, act);
    if (n->kind->report)
        take_details(c, f, n, act);
    uint32_t next = act + 1;
    for (uint32_t i = 0; i < n->child_count; i++)
        next = take_act(c, f, &n->children[i], next, statuses, status == STATUS_RUNNING);
    frame inner;
    if (bits->nested & lane_bit(c->lane) && act_nested(f, n, c->lane, &inner))
        take_frame(c, &inner, act, status == STATUS_RUNNING);
    return next;
}

static void take_statuses(camera *c, uint32_t root, const uint8_t *statuses, uint32_t count)
{
    channel *to = channel_for(c, c->names.status, root, 0);
    if (channel_same(c->encoder, c->track, to, stamp_all(0, statuses, count)))
        return;
    pen *p = encoder_pen(c->encoder);
    pen_open(p, '[');
    for (uint32_t first = 0; first < count; first += STATUSES_IN_A_NUMBER) {
        uint64_t digits = 0;
        for (uint32_t i = 0; i < STATUSES_IN_A_NUMBER && first + i < count; i++)
            digits |= (uint64_t)statuses[first + i] << 3 * i;
        pen_number(p, (double)digits);
    }
    pen_close(p, ']');
    channel_set(c->encoder, c->track, to);
}

static void take_frame(camera *c, frame *f, uint32_t owner, bool owner_runs)
{
    memory *mem = &c->encoder->mem;
    mount in = cast_mount(c->cast, owner, f->program);
    if (!in.of)
        return;
    uint32_t first = c->statuses.count, count = in.of->positions.count;
    if (!encoder_check(c->encoder, array_reserve(mem, &c->statuses, count)))
        return;
    c->statuses.count += count;
    take_act(c, f, f->program->root, in.root, first - in.root, owner_runs);
    take_statuses(c, in.root, c->statuses.items + first, count);
    take_reasons_in(c, f, in);
}

/* ---- Shots ---- */

void camera_begin(camera *c, encoder *e, cast *all, world *w)
{
    *c = (camera){{.key = take_key}, e, all, .world = w, .heading = {&e->mem}};
    c->reasons = explainer_in(&e->mem);
    c->names.key = encoder_literal(e, "key");
    c->names.status = encoder_literal(e, "status");
    c->names.state = encoder_literal(e, "state");
    c->names.details = encoder_literal(e, "details");
    c->names.reason = encoder_literal(e, "reason");
    c->names.why = encoder_literal(e, "why");
    c->names.runs = encoder_literal(e, "runs");
}

void camera_free(camera *c)
{
    array_free(&c->encoder->mem, &c->statuses);
    array_free(&c->encoder->mem, &c->links);
    array_free(&c->encoder->mem, &c->places);
    map_free(&c->encoder->mem, &c->first_reasons);
    explainer_free(&c->reasons);
    text_free(&c->heading);
}

void camera_take_agent(camera *c, track *into, seat at)
{
    encoder *e = c->encoder;
    frame f = frame_of(at.block);
    c->track = into;
    c->lane = at.lane;
    c->statuses.count = 0;
    show_keys(&c->viewer, at);
    if (!encoder_check(e, agent_explain_again(at, &c->reasons)))
        return;
    if (link_reasons(c))
        take_frame(c, &f, 0, true);
    unlink_reasons(c);
    if (!e->failed)
        take_why(c, at);
    track_sweep(e, into);
}

void camera_take_board(camera *c, track *into, board *of)
{
    c->track = into;
    show_board(&c->viewer, c->world, of);
}

void camera_take_step(camera *c, track *into, const trace_entry *entry)
{
    channel_add_event(c->encoder, into, track_channel(c->encoder, into, c->names.runs, 0, 0),
                      (uint64_t)entry->head.act_id * 16 + entry->step);
}
