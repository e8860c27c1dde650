/* find_path: asks the path service for a way from the agent's `pos`, and puts it into a key. */
#include "core/archive.h"
#include "core/why.h"
#include "space/body.h"
#include "space/routes.h"
#include "space/space.h"

typedef struct {
    formula to, within;
    value_list places; /* in place of `to` */
    symbol *into;
    bool next_to, partial, smooth;
    const key *into_key, *pos;
} find_path_def;

typedef struct {
    route_ticket ticket;
} find_path_state;

typedef ARRAY(wits_vec) goal_list;

/* Nil, and an agent with no `pos`, are passed over. */
static bool add_goal(world *w, goal_list *goals, const value *given)
{
    wits_vec place;
    if (given->type != WITS_NIL && given->type != WITS_VEC && given->type != WITS_AGENT)
        return fault_set(&w->fault, WITS_ERROR_TYPE,
                         "`to` must be a vec, an agent or a list of those, not %s",
                         type_phrase(given->type));
    if (value_has_nan(given))
        return fault_set(&w->fault, WITS_ERROR_ARGUMENT, "`to` has a NaN");
    return !body_place_of(w, given, &place) || array_push(w->mem, goals, place) ||
           fault_no_memory(&w->fault);
}

static bool add_goals(world *w, goal_list *goals, const value *given)
{
    if (given->type != WITS_TABLE)
        return add_goal(w, goals, given);
    bool sound = true;
    for (uint32_t i = 0, length = 1; sound && i < length; i++) {
        value item;
        sound = w->script->item(w, given->as.table, i, &item, &length) && add_goal(w, goals, &item);
        value_drop(w, &item);
    }
    return sound;
}

/* False if the act has had an error. */
static bool read_question(frame *f, const node *n, unsigned lane, goal_list *goals, double *within)
{
    const find_path_def *def = n->def;
    world *w = f->world;
    value to = value_nil(), reach = value_number(0);
    if (def->to.act && !formula_value(f, &def->to, lane, &to))
        return false;
    bool computed = !def->within.act || formula_value(f, &def->within, lane, &reach);
    bool sound = computed && add_goals(w, goals, &to);
    for (uint32_t i = 0; sound && i < def->places.count; i++)
        sound = add_goal(w, goals, &def->places.items[i]);
    *within = value_is_number(&reach) ? value_to_number(&reach) : -1;
    if (sound && !(*within >= 0))
        sound = fault_set(&w->fault, WITS_ERROR_ARGUMENT, "`within` must be a number, 0 or more");
    value_drop(w, &to);
    value_drop(w, &reach);
    if (computed && !sound)
        act_fail(f, n, lane);
    return sound;
}

/* Returns why there is nothing to ask, or NULL. */
static const char *ask(frame *f, const node *n, unsigned lane, route_ticket *ticket)
{
    const find_path_def *def = n->def;
    seat at = {f->block, lane};
    goal_list goals = {0};
    path_question question = {
        .next_to = def->next_to, .partial = def->partial, .smooth = def->smooth};
    bool read = read_question(f, n, lane, &goals, &question.range);
    const char *lack = !body_vec(at, def->pos, &question.from) ? "the agent has no pos"
                       : !goals.count                          ? "there is no place to go to"
                                                               : NULL;
    question.goals = goals.items;
    question.goal_count = goals.count;
    if (read && !lack && !(*ticket = route_ask(at, &question)))
        act_fail(f, n, lane);
    array_free(f->world->mem, &goals);
    return read ? lack : NULL;
}

/* It has no ticket as it starts or resumes. */
static route_status find(frame *f, const node *n, unsigned lane)
{
    const find_path_def *def = n->def;
    world *w = f->world;
    route_ticket *ticket = &((find_path_state *)act_state(f, n, lane))->ticket;
    const char *lack = *ticket ? NULL : ask(f, n, lane, ticket);
    if (!lack && !*ticket)
        return ROUTE_ERROR;
    symbol *answer = lack ? runtime_symbol(w->shared, lack) : NULL;
    route_status status = lack ? ROUTE_NONE : route_poll(w, ticket, &answer);
    if (status == ROUTE_WAITING)
        return status;
    cell into = cell_named(f, def->into_key, def->into, lane);
    value route = status == ROUTE_FOUND ? (value){WITS_PATH, {.string = answer}} : value_nil();
    if (status == ROUTE_ERROR || !cell_write(&into, route))
        act_fail(f, n, lane);
    else if (status == ROUTE_NONE && answer)
        act_leave_note(f, n, lane, value_string(symbol_hold(answer)));
    symbol_drop(answer);
    return status;
}

static outcome find_path_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    outcome result = {0};
    EACH_LANE (lane, set) {
        route_status status = find(f, n, lane);
        if (status != ROUTE_WAITING)
            *(status == ROUTE_FOUND ? &result.success : &result.failure) |= lane_bit(lane);
    }
    return result;
}

/* The agent may be elsewhere by the time that it resumes. */
static void find_path_suspend(frame *f, const node *n, lanes set)
{
    EACH_LANE (lane, set)
        route_cancel(f->world, &((find_path_state *)act_state(f, n, lane))->ticket);
}

static void find_path_stop(frame *f, const node *n, lanes set, wits_reason reason)
{
    find_path_suspend(f, n, set);
}

static bool find_path_keep(archive *a, frame *f, const node *n, unsigned lane)
{
    route_ticket *ticket = &((find_path_state *)act_state(f, n, lane))->ticket;
    return !a->loading || !*ticket ||
           (act_running(f, n) & lane_bit(lane) && route_claim(a, (seat){f->block, lane}, ticket));
}

static bool find_path_prepare(node *n, fault *into)
{
    find_path_def *def = n->def;
    if (!(def->pos = body_keys_of(n->program->brain).pos))
        return fault_set(into, WITS_ERROR_LOAD,
                         "a path starts at the key \"pos\"; declare it as a vec in the blackboard");
    if (!act_find_key(n, def->into, &def->into_key, into))
        return false;
    return !def->into_key || def->into_key->type == WITS_PATH ||
           fault_set(into, WITS_ERROR_LOAD, "key \"%s\" holds %s; declare it as wits.key \"path\"",
                     def->into->bytes, type_phrase(def->into_key->type));
}

static void find_path_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    if (act_running(f, n) & lane_bit(lane))
        text_add(explain_begin(x, f, n), routes_are_hosted(f->world) ? "waiting for the host's path"
                                                                     : "waiting for the search");
    else
        explain_parts(x, f, n, lane);
}

static const act_param find_path_params[] = {
    ACT_PARAM(find_path_def, to, PARAM_FORMULA),
    ACT_PARAM(find_path_def, within, PARAM_FORMULA),
    ACT_PARAM(find_path_def, places, PARAM_VALUES),
    ACT_PARAM(find_path_def, into, PARAM_SYMBOL),
    ACT_PARAM(find_path_def, next_to, PARAM_BOOLEAN),
    ACT_PARAM(find_path_def, partial, PARAM_BOOLEAN),
    ACT_PARAM(find_path_def, smooth, PARAM_BOOLEAN),
};

static const state_field find_path_fields[] = {RUN_FIELD(find_path_state, ticket, FIELD_COUNT)};

const act_kind find_path_kind = {"find_path",
                                 ACT_CLAIMS | ACT_SOLITARY,
                                 ACT_DEF(find_path_def, find_path_params),
                                 ACT_STATE(find_path_state, find_path_fields),
                                 .tick = find_path_tick,
                                 .prepare = find_path_prepare,
                                 .stop = find_path_stop,
                                 .suspend = find_path_suspend,
                                 .keep = find_path_keep,
                                 .explain = find_path_explain};
