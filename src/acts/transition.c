/* A machine's transitions: which are open, which is taken, and what keeps the others shut. */
#include "acts/machine.h"
#include "base/hash.h"
#include "core/blackboard.h"
#include "core/details.h"

#include <math.h>
#include <stdlib.h>

static const transition_def *def_of(const node *transition)
{
    return transition->def;
}

static transition_state *state_of(const frame *f, const node *transition, unsigned lane)
{
    return act_state(f, transition, lane);
}

/* ---- Compiling ---- */

static int by_rank(const void *first, const void *second)
{
    const node *a = *(const node *const *)first, *b = *(const node *const *)second;
    if (def_of(a)->priority != def_of(b)->priority)
        return def_of(a)->priority > def_of(b)->priority ? -1 : 1;
    if (!def_of(a)->from != !def_of(b)->from)
        return def_of(a)->from ? 1 : -1;
    return a->index < b->index ? -1 : 1;
}

/* The payload goes into a key as the next state sees it. */
static bool find_into(const node *transition, fault *into)
{
    transition_def *def = transition->def;
    if (!def->into)
        return true;
    bool found = act_find_key(def->target, def->into, &def->into_key, into);
    if (found && def->into_key && def->into_key->read_only)
        found = fault_set(into, WITS_ERROR_LOAD, "the engine keeps \"%s\"; choose another key",
                          def->into->bytes);
    return found || fault_prefix(into, "%s%s%s: into: ", def->from ? node_label(def->from) : "",
                                 def->from ? "/" : "", node_label(transition));
}

static bool gather(const node *machine, const node *parent, fault *into)
{
    machine_def *all = machine->def;
    for (const node *each = parent->children; each < parent->children + parent->child_count;
         each++) {
        if (each->kind == &state_kind && !gather(machine, each, into))
            return false;
        if (each->kind != &transition_kind)
            continue;
        transition_def *def = each->def;
        def->from = parent == machine ? NULL : parent;
        def->target = &machine->children[(uint32_t)def->to];
        all->has_held |= def->held > 0;
        all->has_into |= def->into != NULL;
        all->ranked[all->transition_count++] = each;
        if (!find_into(each, into))
            return false;
    }
    return true;
}

bool transitions_prepare(node *machine, fault *into)
{
    machine_def *all = machine->def;
    size_t most = machine->child_count;
    for (uint32_t i = 0; i < all->state_count; i++)
        most += machine->children[i].child_count;
    if (!(all->ranked = arena_alloc(&machine->program->arena, most * sizeof(node *))))
        return fault_no_memory(into);
    if (!gather(machine, machine, into))
        return false;
    qsort((void *)all->ranked, all->transition_count, sizeof(node *), by_rank);
    for (uint32_t i = 0; i < all->transition_count; i++) {
        transition_def *def = all->ranked[i]->def;
        const transition_def *before = i ? def_of(all->ranked[i - 1]) : NULL;
        def->tier = before && before->priority == def->priority ? before->tier : i;
    }
    return true;
}

/* ---- The fields, each narrowing a set of lanes ---- */

const event *round_event(const frame *f, unsigned lane, uint32_t round)
{
    const agent_extras *extras = seat_extras((seat){f->block, lane});
    return extras && round < extras->inbox.count ? &extras->inbox.items[round] : NULL;
}

static lanes applying(const frame *f, const transition_def *def, lanes set)
{
    return def->from ? set & act_running(f, def->from) : set;
}

static lanes with_event(const frame *f, const transition_def *def, lanes set, uint32_t round)
{
    lanes heard = 0;
    EACH_LANE (lane, set & f->block->mail) {
        const event *came = round_event(f, lane, round);
        heard |= came && came->name == def->on ? lane_bit(lane) : 0;
    }
    return heard;
}

static lanes with_ending(const frame *f, const node *machine, const transition_def *def, lanes set)
{
    const machine_def *all = machine->def;
    unsigned wanted = (unsigned)def->done;
    lanes ended = 0;
    for (uint32_t i = 0; i < (def->from ? 1 : all->state_count); i++) {
        const node *state = def->from ? def->from : &machine->children[i];
        const lanes *flags = act_flags(f, state);
        ended |= act_running(f, state) & ((wanted & ENDS_IN_SUCCESS ? flags[STATE_SUCCEEDED] : 0) |
                                          (wanted & ENDS_IN_FAILURE ? flags[STATE_FAILED] : 0));
    }
    return set & ended;
}

/* The times at which the three timed fields open. */
static double after_time(const frame *f, const node *machine, const node *t, unsigned lane)
{
    return *machine_entered_at(f, machine, lane) + def_of(t)->after;
}

static double held_time(const frame *f, const node *machine, const node *t, unsigned lane)
{
    bool holding = act_flags(f, t)[TRANSITION_HOLDING] & lane_bit(lane);
    return holding ? state_of(f, t, lane)->held_since + def_of(t)->held : INFINITY;
}

/* Those that are drawn together wait for the longest `every` among them, so that none starves. */
static double draw_time(const frame *f, const node *machine, const node *t, unsigned lane)
{
    const machine_def *all = machine->def;
    uint32_t tier = def_of(t)->tier;
    double every = 0;
    if (!(act_flags(f, all->ranked[tier])[TRANSITION_DRAWN] & lane_bit(lane)))
        return 0;
    for (uint32_t i = tier; i < all->transition_count && def_of(all->ranked[i])->tier == tier; i++)
        if (applying(f, def_of(all->ranked[i]), lane_bit(lane)))
            every = number_most(every, def_of(all->ranked[i])->every);
    return state_of(f, all->ranked[tier], lane)->drawn_at + every;
}

typedef double opening_time(const frame *f, const node *machine, const node *t, unsigned lane);

static lanes in_time(frame *f, const node *machine, const node *t, opening_time *opens, lanes set)
{
    EACH_LANE (lane, set) {
        double time = opens(f, machine, t, lane);
        if (!time_reached(f->world, time)) {
            set &= ~lane_bit(lane);
            act_wake_at(f, lane, time);
        }
    }
    return set;
}

void transitions_keep_time(frame *f, const node *machine, lanes set)
{
    const machine_def *all = machine->def;
    for (uint32_t i = 0; i < all->transition_count; i++) {
        const node *t = all->ranked[i];
        lanes here = def_of(t)->held > 0 ? applying(f, def_of(t), set & ~f->block->halted) : 0;
        if (!here)
            continue;
        lanes holds = formula_test(f, &def_of(t)->when, here);
        lanes *holding = &act_flags(f, t)[TRANSITION_HOLDING];
        EACH_LANE (lane, holds & ~*holding)
            state_of(f, t, lane)->held_since = f->world->now;
        *holding = lanes_merge(*holding, here, holds);
    }
}

void transitions_reset(frame *f, const node *parent, lanes set)
{
    for (const node *each = parent->children; each < parent->children + parent->child_count; each++)
        if (each->kind == &transition_kind)
            act_flags(f, each)[TRANSITION_HOLDING] &= ~set;
}

/* The condition comes last, so that it is tested only when it matters. */
static lanes open_lanes(frame *f, const node *machine, const node *t, lanes set, uint32_t round)
{
    const transition_def *def = def_of(t);
    if (def->on)
        set = with_event(f, def, set, round);
    if (def->done > 0)
        set = with_ending(f, machine, def, set);
    if (def->after > 0)
        set = in_time(f, machine, t, after_time, set);
    if (def->weight.act)
        set = in_time(f, machine, t, draw_time, set);
    if (def->held > 0)
        return in_time(f, machine, t, held_time, set & act_flags(f, t)[TRANSITION_HOLDING]);
    return def->when.act && set ? formula_test(f, &def->when, set) : set;
}

/* ---- A round ---- */

/* So that a sum of weights stays finite. */
#define MOST_WEIGHT 1e300

/* Lanes that have an open weighted transition at the priority at hand. Each new one replaces the
 * pick with the chance of its share of the total so far. */
typedef struct {
    lanes set;
    double total[LANE_COUNT];
    uint32_t pick[LANE_COUNT];
} lottery;

static void offer(frame *f, const node *t, uint32_t place, lanes open, lottery *draw)
{
    EACH_LANE (lane, open) {
        value given;
        formula_value(f, &def_of(t)->weight, lane, &given);
        double weight = value_is_number(&given) ? value_to_number(&given) : 0;
        if (given.type != WITS_NIL && !value_is_number(&given)) {
            fault_set(&f->world->fault, WITS_ERROR_TYPE, "a weight must be a number, not %s",
                      type_phrase(given.type));
            act_fail(f, t, lane);
        }
        value_drop(f->world, &given);
        if (!(weight > 0))
            continue;
        weight = number_least(weight, MOST_WEIGHT);
        bool first = !(draw->set & lane_bit(lane));
        draw->set |= lane_bit(lane);
        draw->total[lane] = first ? weight : draw->total[lane] + weight;
        if (first ||
            random_fraction(seat_random((seat){f->block, lane})) * draw->total[lane] < weight)
            draw->pick[lane] = place;
    }
}

/* Returns the lanes that move: an `any` to the current state may leave the machine as it is. */
static lanes take(frame *f, const node *machine, uint32_t place, lanes set)
{
    const node *t = ((const machine_def *)machine->def)->ranked[place];
    const transition_def *def = def_of(t);
    set &= ~f->block->halted;
    /* Once the event is gone, those that this one has kept from being tried may be open. */
    act_stay_awake(f, def->on ? set : 0);
    if (!def->from && !def->reenter)
        set &= ~act_running(f, def->target);
    act_flags(f, def->target)[STATE_ENTERING] |= set;
    act_flags(f, t)[TRANSITION_TAKING] |= set;
    if (HOOKED(f->observed))
        t->tally->starts += bits_count(set);
    return set;
}

static NEVER_INLINE lanes take_drawn(frame *f, const node *machine, const lottery *draw)
{
    const machine_def *all = machine->def;
    lanes moving = 0;
    f->stirred |= draw->set;
    act_stay_awake(f, draw->set);
    EACH_LANE (lane, draw->set) {
        const node *keeper = all->ranked[def_of(all->ranked[draw->pick[lane]])->tier];
        act_flags(f, keeper)[TRANSITION_DRAWN] |= lane_bit(lane);
        state_of(f, keeper, lane)->drawn_at = f->world->now;
        moving |= take(f, machine, draw->pick[lane], lane_bit(lane));
    }
    return moving;
}

lanes transitions_choose(frame *f, const node *machine, lanes set, uint32_t round)
{
    const machine_def *all = machine->def;
    lanes moving = 0;
    lottery draw;
    draw.set = 0;
    for (uint32_t place = 0; place < all->transition_count && set; place++) {
        const node *t = all->ranked[place];
        const transition_def *def = def_of(t);
        if (draw.set && def->tier == place) {
            moving |= take_drawn(f, machine, &draw);
            set &= ~draw.set;
            draw.set = 0;
        }
        lanes here =
            applying(f, def, set & ~f->block->halted & (def->weight.act ? set : ~draw.set));
        lanes open = here ? open_lanes(f, machine, t, here, round) : 0;
        if (def->weight.act) {
            offer(f, t, place, open, &draw);
        } else if (open) {
            moving |= take(f, machine, place, open);
            set &= ~open;
        }
    }
    if (draw.set)
        moving |= take_drawn(f, machine, &draw);
    for (uint32_t place = 0; moving && place < all->transition_count; place++) {
        lanes *flags = act_flags(f, all->ranked[place]);
        flags[TRANSITION_TAKEN] = (flags[TRANSITION_TAKEN] & ~moving) | flags[TRANSITION_TAKING];
        flags[TRANSITION_TAKING] = 0;
    }
    return moving;
}

/* ---- Why ---- */

static bool explain_wait(explainer *x, const char *before, double time, const char *after)
{
    if (time_reached(x->world, time))
        return false;
    text_add(&x->words, before);
    explain_time_left(&x->words, x->world, time);
    text_add(&x->words, after);
    return true;
}

/* Says what keeps it shut, if that is not its condition. */
static bool explain_fields(explainer *x, frame *f, const node *machine, const node *t,
                           unsigned lane)
{
    const transition_def *def = def_of(t);
    if (def->on) {
        text_format(&x->words, "it waits for event \"%s\"", def->on->bytes);
        return true;
    }
    if (def->done > 0 && !with_ending(f, machine, def, lane_bit(lane))) {
        unsigned wanted = (unsigned)def->done;
        text_format(&x->words, "the state's act has not %s",
                    wanted == ENDS_IN_SUCCESS   ? "succeeded"
                    : wanted == ENDS_IN_FAILURE ? "failed"
                                                : "ended");
        return true;
    }
    return (def->after > 0 &&
            explain_wait(x, "it opens in ", after_time(f, machine, t, lane), "")) ||
           (def->weight.act &&
            explain_wait(x, "the next draw is in ", draw_time(f, machine, t, lane), ""));
}

static void explain_transition(explainer *x, frame *f, const node *machine, const node *t,
                               unsigned lane)
{
    const transition_def *def = def_of(t);
    bool stays = !def->from && !def->reenter && act_running(f, def->target) & lane_bit(lane);
    text_format(explain_begin(x, f, t), "%s %s: ", stays ? "in" : "to", node_label(def->target));
    if (explain_fields(x, f, machine, t, lane))
        return;
    if (def->when.act)
        explain_present(x, f, &def->when, lane);
    else if (!def->weight.act)
        text_add(&x->words, "it is open");
    double held_until = def->held > 0 ? held_time(f, machine, t, lane) : INFINITY;
    if (isfinite(held_until))
        explain_wait(x, ", and must hold for ", held_until, " more");
    if (def->weight.act) {
        text_add(&x->words, def->when.act ? ", with the weight " : "its weight is ");
        explain_formula_now(&x->words, f, &def->weight, lane);
    }
}

void transitions_explain(explainer *x, frame *f, const node *machine, unsigned lane)
{
    const machine_def *all = machine->def;
    for (uint32_t i = 0; i < all->transition_count; i++)
        if (applying(f, def_of(all->ranked[i]), lane_bit(lane)))
            explain_transition(x, f, machine, all->ranked[i], lane);
}

static void transition_report(details *d, frame *f, const node *n, unsigned lane)
{
    detail_flag(d, "taken", act_flags(f, n)[TRANSITION_TAKEN] & lane_bit(lane));
}

static const act_param transition_params[] = {
    ACT_PARAM(transition_def, to, PARAM_NUMBER),
    ACT_PARAM(transition_def, when, PARAM_FORMULA),
    ACT_PARAM(transition_def, weight, PARAM_FORMULA),
    ACT_PARAM(transition_def, on, PARAM_SYMBOL),
    ACT_PARAM(transition_def, into, PARAM_SYMBOL),
    ACT_PARAM(transition_def, held, PARAM_NUMBER),
    ACT_PARAM(transition_def, after, PARAM_NUMBER),
    ACT_PARAM(transition_def, every, PARAM_NUMBER),
    ACT_PARAM(transition_def, priority, PARAM_NUMBER),
    ACT_PARAM(transition_def, done, PARAM_NUMBER),
    ACT_PARAM(transition_def, reenter, PARAM_BOOLEAN),
};

/* Lasting, as a transition never runs. The machine resets them, and puts them off. */
static const state_field transition_fields[] = {
    LASTING_FIELD(transition_state, held_since, FIELD_TIME),
    LASTING_FIELD(transition_state, drawn_at, FIELD_TIME),
};

const act_kind transition_kind = {"transition",
                                  ACT_PART,
                                  ACT_DEF(transition_def, transition_params),
                                  ACT_STATE(transition_state, transition_fields),
                                  .flag_count = TRANSITION_FLAG_COUNT,
                                  .report = transition_report};
