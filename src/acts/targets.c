/* targets: the list that an option is scored over. Each item is put into a key while it is scored,
 * and nobody is told. The option then competes as its best pair. */
#include "acts/utility.h"
#include "core/blackboard.h"

typedef struct {
    formula each;
    symbol *into;
    const key *key;
} targets_def;

typedef struct {
    value best;  /* whose score the option has */
    value taken; /* what its act was last started for */
} targets_state;

static const node *targets_of(const node *option)
{
    return ((const option_def *)option->def)->targets;
}

static targets_state *state_of(const frame *f, const node *option, unsigned lane)
{
    return act_state(f, targets_of(option), lane);
}

static void keep(world *w, value *field, value given)
{
    value old = *field;
    *field = value_hold(w, given);
    value_drop(w, &old);
}

value targets_best(const frame *f, const node *option, unsigned lane)
{
    return state_of(f, option, lane)->best;
}

/* ---- Scoring ---- */

typedef struct {
    frame *frame;
    const node *option;
    unsigned lane;
    const failed_targets *failed; /* may be NULL */
    bool running, stays;

    value best; /* held; nil until one has been found */
    double score, bid;
} search;

static bool has_failed(const search *s, const value *target)
{
    for (uint32_t i = 0; s->failed && i < s->failed->count; i++)
        if (s->failed->pairs[i].option == s->option &&
            value_equal(s->frame->world, &s->failed->pairs[i].target, target))
            return true;
    return false;
}

double option_weigh_with(frame *f, const node *option, unsigned lane, const key *into, value target)
{
    column *values = column_in_frame(f, into);
    unsigned at = key_lane(into, lane);
    value old = value_hold(f->world, column_read(f->world, into, values, at));
    column_store(f->world, into, values, at, target);
    option_weigh(f, option, lane_bit(lane), 0);
    column_store(f->world, into, values, at, old);
    value_drop(f->world, &old);
    return *option_score(f, option, lane);
}

/* The rules among options hold among targets: a tie goes to the running pair, then to the first,
 * and a running pair gives way only to one at the threshold. */
static void offer(search *s, value target)
{
    const utility_def *all = s->option->parent->def;
    world *w = s->frame->world;
    bool runs =
        s->running && value_equal(w, &target, &state_of(s->frame, s->option, s->lane)->taken);
    if (s->running && s->stays && !runs)
        return;
    const key *into = ((const targets_def *)targets_of(s->option)->def)->key;
    double score = option_weigh_with(s->frame, s->option, s->lane, into, target);
    double bid = runs ? score * (1 + all->inertia) : score;
    bool better = runs ? bid >= s->bid : bid > s->bid;
    if (!better || (!runs && (s->running || s->failed) && score < all->threshold))
        return;
    keep(w, &s->best, target);
    s->score = score;
    s->bid = bid;
    inputs_put_aside(s->frame, s->option, s->lane);
}

/* The list may be changed with no notice, so its agent stays awake. */
static void search_list(search *s)
{
    frame *f = s->frame;
    world *w = f->world;
    const node *n = targets_of(s->option);
    const targets_def *def = n->def;
    value list;
    uint32_t length = 1;
    act_stay_awake(f, lane_bit(s->lane));
    input_value(f, &def->each, s->lane, 0, &list);
    bool sound = list.type == WITS_TABLE || list.type == WITS_NIL ||
                 fault_set(&w->fault, WITS_ERROR_TYPE, "\"each\" must give a list, not %s",
                           type_phrase(list.type));
    for (uint32_t i = 0, now; list.type == WITS_TABLE && sound && i < length; i++) {
        value item = value_nil();
        sound = w->script->item(w, list.as.table, i, &item, i ? &now : &length) &&
                key_accepts(def->into, def->key->type, &item, &w->fault);
        if (sound && item.type != WITS_NIL && !has_failed(s, &item) && !act_halted(f, s->lane))
            offer(s, item);
        value_drop(w, &item);
    }
    if (!sound)
        act_fail(f, n, s->lane);
    value_drop(w, &list);
}

static search begin_search(frame *f, const node *option, unsigned lane)
{
    inputs_put_aside(f, option, lane);
    return (search){f, option, lane, .running = act_running(f, option) & lane_bit(lane), .bid = -1};
}

static void end_search(search *s)
{
    inputs_bring_back(s->frame, s->option, s->lane);
    *option_score(s->frame, s->option, s->lane) = s->score;
    keep(s->frame->world, &state_of(s->frame, s->option, s->lane)->best, s->best);
    value_drop(s->frame->world, &s->best);
}

/* A running pair that has left the list has no score, but may go on as one that has sunk does. */
void targets_weigh(frame *f, const node *option, unsigned lane, bool stays)
{
    search s = begin_search(f, option, lane);
    s.stays = stays;
    search_list(&s);
    bool turning = s.running && s.best.type != WITS_NIL &&
                   !value_equal(f->world, &s.best, &state_of(f, option, lane)->taken);
    lanes *flags = &act_flags(f, option)[OPTION_TURNING];
    *flags = lanes_merge(*flags, lane_bit(lane), turning ? ALL_LANES : 0);
    end_search(&s);
}

bool targets_weigh_rest(frame *f, const node *option, unsigned lane, failed_targets *failed)
{
    if (failed->count == FAILED_TARGET_LIMIT)
        return false;
    targets_state *state = state_of(f, option, lane);
    failed->pairs[failed->count].option = option;
    failed->pairs[failed->count++].target = value_hold(f->world, state->taken);
    search s = begin_search(f, option, lane);
    s.failed = failed;
    s.score = *option_score(f, option, lane);
    search_list(&s);
    bool found = s.best.type != WITS_NIL;
    if (!found)
        keep(f->world, &s.best, state->best);
    end_search(&s);
    return found;
}

void targets_forget(world *w, failed_targets *failed)
{
    while (failed->count)
        value_drop(w, &failed->pairs[--failed->count].target);
}

/* ---- Running ---- */

static bool is_gone(const world *w, value target)
{
    return value_alive(w, target).type != target.type;
}

bool targets_drop_gone(frame *f, const node *option, unsigned lane)
{
    const targets_state *state = state_of(f, option, lane);
    f->block->listening |= lane_bit(lane);
    if (is_gone(f->world, state->taken))
        act_cancel(f, option, lane_bit(lane));
    return is_gone(f->world, state->best);
}

/* What was suspended for one target does not go on for another. */
static void end_suspended(frame *f, const node *n, lanes set)
{
    for (uint32_t i = n->child_count; i-- > 0;)
        end_suspended(f, &n->children[i], set);
    if (n->kind == &resumable_kind)
        n->kind->forget(f, n, set, WITS_REASON_CANCELLED);
}

void targets_take(frame *f, const node *option, unsigned lane)
{
    targets_state *state = state_of(f, option, lane);
    lanes bit = lane_bit(lane);
    act_flags(f, option)[OPTION_TURNING] &= ~bit;
    act_claim(f, bit);
    act_cancel(f, option, bit);
    if (f->block->halted & bit)
        return;
    if (!value_equal(f->world, &state->best, &state->taken))
        end_suspended(f, option, bit);
    keep(f->world, &state->taken, state->best);
    cell to = cell_in_frame(f, ((const targets_def *)targets_of(option)->def)->key, lane);
    if (!cell_write(&to, value_alive(f->world, state->taken)))
        act_fail(f, option, lane);
}

/* ---- Compiling ---- */

bool targets_find_key(const node *n, const symbol *name, const key **found, fault *into)
{
    if (!act_find_key(n, name, found, into))
        return false;
    return (*found && !(*found)->read_only && !key_drifts(*found)) ||
           fault_set(into, WITS_ERROR_LOAD,
                     "key \"%.80s\" cannot take the targets; declare a plain key for them",
                     name->bytes);
}

static bool targets_prepare(node *n, fault *into)
{
    targets_def *def = n->def;
    const expression *source = def->each.expression;
    wits_type type = source ? expression_type(source) : WITS_NIL;
    if (type != WITS_NIL && type != WITS_TABLE)
        return fault_set(into, WITS_ERROR_LOAD, "\"each\" must give a list, but \"%.200s\" is %s",
                         source->source, type_phrase(type));
    return targets_find_key(n, def->into, &def->key, into);
}

static const act_param targets_params[] = {
    ACT_PARAM(targets_def, each, PARAM_FORMULA),
    ACT_PARAM(targets_def, into, PARAM_SYMBOL),
};

static const state_field targets_fields[] = {
    LASTING_FIELD(targets_state, best, FIELD_VALUE),
    LASTING_FIELD(targets_state, taken, FIELD_VALUE),
};

const act_kind targets_kind = {
    "targets", ACT_PART | ACT_SOLITARY, ACT_DEF(targets_def, targets_params),
    ACT_STATE(targets_state, targets_fields), .prepare = targets_prepare};
