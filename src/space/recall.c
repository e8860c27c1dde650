/* recall and forget: an agent's memory, as acts. */
#include "space/area.h"
#include "space/space.h"

typedef enum { PICK_NEAREST, PICK_NEWEST, PICK_STRONGEST } pick_rule;

typedef struct {
    area where;
    double pick;
    symbol *into, *place_into;
    const key *into_key, *place_key;
    bool wants_agent; /* in `into` */
} recall_def;

/* All of it is for why(). */
typedef struct {
    double x, y, z, age;
    uint32_t status, count;
} memory_state;

static bool memory_prepare(node *n, fault *into)
{
    return memory_of(n->program->brain, into) && area_prepare(n, into);
}

/* ---- recall ---- */

/* Of equals, the nearer is better. */
static bool is_better(pick_rule pick, const record *a, const record *b, wits_vec centre)
{
    if (pick == PICK_NEWEST && a->time != b->time)
        return a->time > b->time;
    if (pick == PICK_STRONGEST && a->last.strength != b->last.strength)
        return a->last.strength > b->last.strength;
    return vec_distance(a->last.place, centre) < vec_distance(b->last.place, centre);
}

static bool recall_one(frame *f, const node *n, unsigned lane)
{
    const recall_def *def = n->def;
    memory_state *state = act_state(f, n, lane);
    record_query query;
    *state = (memory_state){.status = area_read(f, n, lane, INFINITY, &query)};
    if (state->status != AREA_FOUND)
        return false;
    query.subject = 0;
    const record *best = NULL;
    uint32_t cursor = 0;
    for (const record *each; (each = memories_next((seat){f->block, lane}, &query, &cursor));) {
        state->count++;
        best = !best || is_better((pick_rule)def->pick, each, best, query.centre) ? each : best;
    }
    if (!best)
        return false;
    wits_vec place = best->last.place;
    *state = (memory_state){place.x,    place.y,     place.z, f->world->now - best->time,
                            AREA_FOUND, state->count};
    value chosen = def->wants_agent ? value_alive(f->world, value_agent(best->last.subject))
                                    : value_vec(place);
    return (!def->into || area_write(f, n, lane, def->into_key, def->into, chosen)) &&
           (!def->place_into ||
            area_write(f, n, lane, def->place_key, def->place_into, value_vec(place)));
}

static outcome recall_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    return area_tick_each(f, n, set, recall_one);
}

static void explain_wanted(text *out, const area *def)
{
    for (uint32_t i = 0; i < def->tags.count; i++)
        text_format(out, " %s \"%s\"", i ? "or" : "tagged", def->tags.items[i].as.string->bytes);
    if (def->team)
        text_format(out, " of team \"%s\"", def->team->bytes);
    if (def->sense)
        text_format(out, " from sense \"%s\"", def->sense->bytes);
    if (def->radius.act) {
        text_add(out, " within ");
        explain_source(out, &def->radius);
    }
    if (!isinf(def->max_age))
        text_format(out, " in the last %s s", number_text(def->max_age, 6).bytes);
}

static void recall_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    const memory_state *state = act_state(f, n, lane);
    text *out = area_explain(x, f, n, n, (area_status)state->status);
    if (out && state->count) {
        text_add(out, "chose ");
        point_describe(out, (wits_vec){state->x, state->y, state->z});
        text_format(out, ", then %s s old, out of %u", number_text(state->age, 3).bytes,
                    (unsigned)state->count);
    } else if (out) {
        text_add(out, "failed: it remembers nothing");
        explain_wanted(out, n->def);
    }
}

static bool recall_prepare(node *n, fault *into)
{
    recall_def *def = n->def;
    const key *declared = scope_find(n->scope, def->into);
    def->wants_agent = declared && declared->type == WITS_AGENT;
    wits_type type = def->wants_agent ? WITS_AGENT : WITS_VEC;
    return memory_prepare(n, into) &&
           (!def->into || area_find_key(n, def->into, type, &def->into_key, into)) &&
           (!def->place_into || area_find_key(n, def->place_into, WITS_VEC, &def->place_key, into));
}

/* ---- forget ---- */

static bool forget_one(frame *f, const node *n, unsigned lane)
{
    const area *def = n->def;
    memory_state *state = act_state(f, n, lane);
    double usual =
        area_is_placed(def) ? memory_of(f->block->brain, &f->world->fault)->merge : INFINITY;
    record_query query;
    *state = (memory_state){.status = area_read(f, n, lane, usual, &query)};
    if (state->status != AREA_FOUND)
        return false;
    if (def->radius.act)
        query.subject = 0;
    else if (query.subject)
        query.radius = INFINITY;
    state->count = memories_forget((seat){f->block, lane}, &query);
    return true;
}

static outcome forget_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    return area_tick_each(f, n, set, forget_one);
}

static void forget_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    const memory_state *state = act_state(f, n, lane);
    text *out = area_explain(x, f, n, n, (area_status)state->status);
    if (out)
        text_format(out, "dropped %u record%s", (unsigned)state->count,
                    state->count == 1 ? "" : "s");
}

static const act_param recall_params[] = {
    AREA_PARAMS,
    ACT_PARAM(recall_def, pick, PARAM_NUMBER),
    ACT_PARAM(recall_def, into, PARAM_SYMBOL),
    ACT_PARAM(recall_def, place_into, PARAM_SYMBOL),
};

static const act_param forget_params[] = {AREA_PARAMS};

static const state_field memory_fields[] = {
    LASTING_FIELD(memory_state, x, FIELD_NUMBER),
    LASTING_FIELD(memory_state, y, FIELD_NUMBER),
    LASTING_FIELD(memory_state, z, FIELD_NUMBER),
    LASTING_FIELD(memory_state, age, FIELD_NUMBER),
    LASTING_FIELD(memory_state, status, FIELD_COUNT),
    LASTING_FIELD(memory_state, count, FIELD_COUNT),
};

const act_kind recall_kind = {"recall",
                              AREA_TRAITS,
                              ACT_DEF(recall_def, recall_params),
                              ACT_STATE(memory_state, memory_fields),
                              .tick = recall_tick,
                              .prepare = recall_prepare,
                              .explain = recall_explain};

const act_kind forget_kind = {"forget",
                              AREA_TRAITS,
                              ACT_DEF(area, forget_params),
                              ACT_STATE(memory_state, memory_fields),
                              .tick = forget_tick,
                              .prepare = memory_prepare,
                              .explain = forget_explain};
