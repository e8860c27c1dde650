/* token: runs its child only while its agent holds a token. Its flag says that it went without on
 * its last turn. The act is solitary, so its `tick` gets one lane. */
#include "core/archive.h"
#include "space/space.h"
#include "space/squads.h"

typedef struct {
    symbol *token;
    formula limit;
    bool wait;
} token_def;

typedef enum { STANDING_NONE, STANDING_WAITS, STANDING_HOLDS } standing;

typedef struct {
    uint32_t standing;
    uint32_t moves; /* of its membership: joining or leaving a squad has revoked its standing */
} token_state;

static uint32_t moves_of(seat at)
{
    return seat_extras(at) ? seat_extras(at)->member.moves : 0;
}

static standing standing_of(const frame *f, const node *n, unsigned lane)
{
    const token_state *state = act_state(f, n, lane);
    return state->moves == moves_of((seat){f->block, lane}) ? state->standing : STANDING_NONE;
}

static void set_standing(const frame *f, const node *n, unsigned lane, standing now)
{
    *(token_state *)act_state(f, n, lane) =
        (token_state){now, now ? moves_of((seat){f->block, lane}) : 0};
}

/* With `tell` false, nobody is woken. */
static void let_go(frame *f, const node *n, unsigned lane, bool tell)
{
    standing was = standing_of(f, n, lane);
    set_standing(f, n, lane, STANDING_NONE);
    if (!was)
        return;
    seat at = {f->block, lane};
    token_box *box = tokens_of(at);
    token_pool *pool = tokens_find(box, ((const token_def *)n->def)->token);
    (was == STANDING_HOLDS ? tokens_give_back : tokens_stop_waiting)(pool, seat_agent(at));
    if (tell)
        tokens_changed(f->world, box);
}

/* Takes a token, or else a place in the queue if the act waits. False when out of memory. */
static bool ask(frame *f, const node *n, unsigned lane, double limit)
{
    const token_def *def = n->def;
    world *w = f->world;
    seat at = {f->block, lane};
    token_box *box = service_start(w, &squads_service) ? tokens_of(at) : NULL;
    token_pool *pool = box ? tokens_open(w, box, def->token) : NULL;
    if (!pool)
        return false;
    box->tested = true;
    f->block->listening |= seat_squad(at) ? 0 : lane_bit(lane);
    if (tokens_allow(pool, seat_agent(at), limit)) {
        if (!tokens_take(w, pool, seat_agent(at)))
            return false;
        let_go(f, n, lane, true);
        set_standing(f, n, lane, STANDING_HOLDS);
    } else if (!def->wait || !(limit >= 1)) {
        let_go(f, n, lane, true); /* it must not hold up those who have a chance */
    } else if (standing_of(f, n, lane) != STANDING_WAITS) {
        if (!array_push(w->mem, &pool->queue, ((token_holder){seat_agent(at), 1})))
            return false;
        set_standing(f, n, lane, STANDING_WAITS);
        tokens_changed(w, box);
    }
    return true;
}

static outcome token_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    unsigned lane = bits_lowest(set);
    if (standing_of(f, n, lane) == STANDING_HOLDS)
        return act_tick(f, n->children, set);
    double limit;
    if (!formula_number(f, &((const token_def *)n->def)->limit, lane, "a token's limit", &limit))
        return (outcome){0};
    if (!ask(f, n, lane, limit)) {
        act_no_memory(f, n, lane);
        return (outcome){0};
    }
    bool holds = standing_of(f, n, lane) == STANDING_HOLDS;
    *act_flags(f, n) = lanes_merge(*act_flags(f, n), set, holds ? 0 : set);
    if (!holds) {
        act_cancel(f, n->children, set);
        return (outcome){.failure = ((const token_def *)n->def)->wait ? 0 : set};
    }
    /* Nobody can have seen a token that is back within the turn, so it lets sleepers be. */
    outcome result = act_tick(f, n->children, set);
    if (outcome_ended(result))
        let_go(f, n, lane, false);
    else
        tokens_changed(f->world, tokens_of((seat){f->block, lane}));
    return result;
}

static void token_suspend(frame *f, const node *n, lanes set)
{
    EACH_LANE (lane, set)
        let_go(f, n, lane, true);
}

static void token_stop(frame *f, const node *n, lanes set, wits_reason reason)
{
    token_suspend(f, n, set);
}

/* One that has lost its standing asks again on its next turn. */
static bool token_keep(archive *a, frame *f, const node *n, unsigned lane)
{
    seat at = {f->block, lane};
    const token_state *state = act_state(f, n, lane);
    if (!a->loading)
        return true;
    if (!service_start(f->world, &squads_service))
        return archive_no_memory(a);
    bool running = act_running(f, n) & lane_bit(lane);
    if (state->standing == STANDING_NONE || (!a->alone && state->moves < moves_of(at)))
        return true;
    standing was = running && !a->alone ? standing_of(f, n, lane) : STANDING_NONE;
    token_pool *pool = tokens_find(tokens_of(at), ((const token_def *)n->def)->token);
    if (!pool || (was != STANDING_HOLDS && was != STANDING_WAITS) ||
        !tokens_claim(pool, seat_agent(at), was == STANDING_HOLDS)) {
        set_standing(f, n, lane, STANDING_NONE);
        seat_disturb(at);
    }
    return true;
}

static bool token_prepare(node *n, fault *into)
{
    const token_def *def = n->def;
    n->traits |= def->wait ? 0 : ACT_INSTANT;
    return formula_is_number(&def->limit, "a token's limit", into);
}

static void token_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    const token_def *def = n->def;
    if (!(*act_flags(f, n) & lane_bit(lane))) {
        explain_parts(x, f, n, lane);
        return;
    }
    seat at = {f->block, lane};
    const token_pool *pool = tokens_find(tokens_of(at), def->token);
    text *out = explain_begin(x, f, n);
    text_format(out, "the token \"%s\"", def->token->bytes);
    if (pool && pool->holders.count) {
        text_add(out, " is held by ");
        for (uint32_t i = 0; i < pool->holders.count; i++)
            holder_describe(out, pool->holders.items[i].agent, i, pool->holders.count);
    } else {
        text_add(out, " was not free, with a limit of ");
        explain_formula_now(out, f, &def->limit, lane);
    }
    if (!pool || standing_of(f, n, lane) != STANDING_WAITS)
        return;
    uint32_t ahead = 0;
    while (pool->queue.items[ahead].agent != seat_agent(at))
        ahead++;
    text_format(out, ", and it is number %u in the queue", (unsigned)ahead + 1);
}

static const act_param token_params[] = {
    ACT_PARAM(token_def, token, PARAM_SYMBOL),
    ACT_PARAM(token_def, limit, PARAM_FORMULA),
    ACT_PARAM(token_def, wait, PARAM_BOOLEAN),
};

static const state_field token_fields[] = {
    RUN_FIELD(token_state, standing, FIELD_COUNT),
    RUN_FIELD(token_state, moves, FIELD_COUNT),
};

const act_kind token_kind = {"token",
                             ACT_QUIET | ACT_SOLITARY,
                             ACT_DEF(token_def, token_params),
                             ACT_STATE(token_state, token_fields),
                             .flag_count = 1,
                             .tick = token_tick,
                             .prepare = token_prepare,
                             .stop = token_stop,
                             .suspend = token_suspend,
                             .keep = token_keep,
                             .explain = token_explain};
