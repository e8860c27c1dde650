/* utility and option: scores, then a priority over the options, best first. That goes in rounds.
 * Each picks an untried option for every lane that is still looking, and ticks those. */
#include "acts/utility.h"

#include "base/hash.h"

#include <math.h>

typedef struct {
    double next_scoring; /* with `every` */
    double kept_until;   /* the end of the running option's `min_time` */
} utility_state;

/* One tick of a utility. */
typedef struct {
    frame *frame;
    const node *act;
    const utility_def *def;
    lanes going;  /* no option has settled the result */
    lanes scored; /* in this turn */
    lanes kept;   /* the running option is within its `min_time` */
    lanes held;   /* the running option holds off pre-emption */
    lanes succeeded;
    contest open;
    failed_targets *failed;
} turn;

/* Options of one priority. */
typedef struct {
    const node *first, *end;
} tier;

#define EACH_OPTION(option, of) for (const node *option = (of).first; option < (of).end; option++)

static tier all_options(const node *n)
{
    return (tier){n->children, n->children + n->child_count};
}

static const option_def *def_of(const node *option)
{
    return option->def;
}

/* ---- Scoring ---- */

/* Adds the lanes whose time has come to `due`. */
static lanes due_for_scoring(const turn *t, lanes due)
{
    frame *f = t->frame;
    EACH_LANE (lane, t->going) {
        utility_state *state = act_state(f, t->act, lane);
        due |= time_reached(f->world, state->next_scoring) ? lane_bit(lane) : 0;
        if (due & lane_bit(lane))
            state->next_scoring = f->world->now + t->def->every;
        act_wake_at(f, lane, state->next_scoring);
    }
    return due;
}

static lanes within_min_time(const turn *t, lanes set)
{
    EACH_LANE (lane, set) {
        double until = ((utility_state *)act_state(t->frame, t->act, lane))->kept_until;
        if (time_reached(t->frame->world, until))
            set &= ~lane_bit(lane);
        else
            act_wake_at(t->frame, lane, until);
    }
    return set;
}

/* Returns the lanes in which a best target has despawned. */
static lanes drop_gone_targets(const turn *t)
{
    lanes gone = 0;
    EACH_OPTION (option, all_options(t->act))
        EACH_LANE (lane, def_of(option)->targets ? t->going : 0)
            gone |= targets_drop_gone(t->frame, option, lane) ? lane_bit(lane) : 0;
    return gone;
}

/* A run that ends at once scores again at its next start, so it watches its keys despite `every`.
 */
static void score_options(turn *t, lanes fresh, lanes outdated)
{
    frame *f = t->frame;
    t->scored = t->def->every > 0 ? due_for_scoring(t, fresh | outdated) : t->going;
    lanes watching = t->def->every > 0 ? fresh : ALL_LANES;
    EACH_OPTION (option, all_options(t->act)) {
        act_flags(f, option)[OPTION_TRIED] &= ~t->going;
        if (!def_of(option)->targets)
            option_weigh(f, option, t->scored & ~f->block->halted, watching);
        else
            EACH_LANE (lane, t->scored & ~f->block->halted)
                targets_weigh(f, option, lane, (t->kept | t->held) & lane_bit(lane));
    }
}

/* ---- Picking ---- */

/* The lanes that have yet to try the option, and could. */
static lanes untried(const turn *t, const node *option, lanes set)
{
    set &= ~act_flags(t->frame, option)[OPTION_TRIED];
    EACH_LANE (lane, def_of(option)->targets ? set : 0)
        if (targets_best(t->frame, option, lane).type == WITS_NIL &&
            !(t->kept & act_running(t->frame, option) & lane_bit(lane)))
            set &= ~lane_bit(lane);
    return set;
}

/* The lanes in which the option's score is that of what runs. */
static lanes favoured(const frame *f, const node *option)
{
    return act_running(f, option) & ~act_flags(f, option)[OPTION_TURNING];
}

/* What the running option competes with. */
static double favoured_bid(const turn *t, const node *option, unsigned lane)
{
    return t->kept & lane_bit(lane) ? INFINITY
                                    : *option_score(t->frame, option, lane) * (1 + t->def->inertia);
}

static lanes outbid(const turn *t, double *best, const node *option, lanes set)
{
    if (!lanes_single(set))
        return t->frame->world->kernels->outbid(best, option_score(t->frame, option, 0), set);
    if (!set || *option_score(t->frame, option, bits_lowest(set)) <= best[bits_lowest(set)])
        return 0;
    best[bits_lowest(set)] = *option_score(t->frame, option, bits_lowest(set));
    return set;
}

/* The running option bids first and the others in order, and only a higher bid takes the lead. */
static lanes pick_best(const turn *t, tier among, lanes set)
{
    const frame *f = t->frame;
    double best[LANE_COUNT], too_low = t->def->under_threshold;
    if (lanes_single(set))
        best[bits_lowest(set)] = too_low;
    else
        for (unsigned lane = 0; lane < LANE_COUNT; lane++)
            best[lane] = too_low;
    lanes defended = 0, won = 0;
    EACH_OPTION (option, among) {
        EACH_LANE (lane, untried(t, option, set & favoured(f, option))) {
            double bid = favoured_bid(t, option, lane);
            best[lane] = bid > too_low ? bid : too_low;
            defended |= (lanes)(bid > too_low) << lane;
        }
    }
    EACH_OPTION (option, among)
        act_flags(f, option)[OPTION_PICKED] =
            outbid(t, best, option, untried(t, option, set & ~favoured(f, option)));
    for (const node *option = among.end; option-- > among.first;) {
        lanes *picked = &act_flags(f, option)[OPTION_PICKED];
        *picked &= ~won;
        won |= *picked;
    }
    EACH_OPTION (option, among)
        act_flags(f, option)[OPTION_PICKED] |= defended & ~won & favoured(f, option);
    return won | defended;
}

/* Below 0 if the option is not in the running. */
static double bid_of(const turn *t, const node *option, unsigned lane)
{
    double bid = favoured(t->frame, option) & lane_bit(lane)
                     ? favoured_bid(t, option, lane)
                     : *option_score(t->frame, option, lane);
    return bid >= t->def->threshold && untried(t, option, lane_bit(lane)) ? bid : -1;
}

/* A bid below this is not among the `top` best. */
static double least_top_bid(const turn *t, tier among, unsigned lane)
{
    double least = -1;
    for (uint32_t rank = 0; rank < t->def->top && (!rank || least >= 0); rank++) {
        double next = -1;
        EACH_OPTION (option, among) {
            double bid = bid_of(t, option, lane);
            next = bid > next && (!rank || bid < least) ? bid : next;
        }
        least = next;
    }
    return least;
}

/* Its bid if it is among the `top` best, else below 0. */
static double top_bid(const turn *t, tier among, const node *option, unsigned lane, double least)
{
    double bid = bid_of(t, option, lane);
    if (bid < least)
        return -1;
    if (t->def->top == 0 || bid < 0)
        return bid;
    uint32_t ahead = 0;
    lanes bit = lane_bit(lane);
    EACH_OPTION (other, among) {
        double rival = bid_of(t, other, lane);
        bool wins_tie = !(favoured(t->frame, option) & bit) &&
                        (other < option || favoured(t->frame, other) & bit);
        ahead += rival > bid || (rival == bid && wins_tie);
        if (ahead >= t->def->top)
            return -1;
    }
    return bid;
}

/* Each candidate replaces the pick with the chance of its share of the total so far. A running one
 * keeps its place with no draw, but for a scoring that `every` has timed. */
static const node *draw(const turn *t, tier among, unsigned lane)
{
    frame *f = t->frame;
    lanes bit = lane_bit(lane);
    if (!(t->def->every > 0 && t->scored & ~t->kept & bit))
        EACH_OPTION (option, among)
            if (act_running(f, option) & bit && top_bid(t, among, option, lane, -1) >= 0)
                return option;
    const node *pick = NULL;
    double total = 0, least = least_top_bid(t, among, lane);
    EACH_OPTION (option, among) {
        double bid = top_bid(t, among, option, lane, least), share = t->def->weighted ? bid : 1;
        if (bid < 0)
            continue;
        total += share;
        if (pick) {
            f->stirred |= bit;
            act_stay_awake(f, bit);
        }
        if (!pick || random_fraction(seat_random((seat){f->block, lane})) * total < share)
            pick = option;
    }
    return pick;
}

/* Marks an option for each lane that has a candidate left in the tier, and returns those. */
static lanes pick(const turn *t, tier among, lanes set)
{
    if (!t->def->weighted && t->def->top == 0)
        return pick_best(t, among, set);
    EACH_LANE (lane, set) {
        const node *drawn = draw(t, among, lane);
        if (drawn)
            act_flags(t->frame, drawn)[OPTION_PICKED] |= lane_bit(lane);
        else
            set &= ~lane_bit(lane);
    }
    return set;
}

/* ---- Ticking ---- */

/* A start changes who is favoured, so the next turn may go another way. */
static void note_start(const turn *t, const node *option, lanes set)
{
    act_stay_awake(t->frame, set);
    EACH_LANE (lane, t->def->has_min_time ? set : 0)
        ((utility_state *)act_state(t->frame, t->act, lane))->kept_until =
            t->frame->world->now + def_of(option)->min_time;
}

/* As in a priority: while the running option holds off pre-emption, only instant ones before it are
 * ticked, and they settle nothing. */
static void try_option(turn *t, const node *option, lanes set)
{
    frame *f = t->frame;
    lanes *tried = &act_flags(f, option)[OPTION_TRIED];
    t->open.trying = (uint32_t)(option - t->act->children);
    t->open.waiting &= ~(set & act_running(f, option));
    t->held &= t->open.waiting;
    *tried |= set;
    set &= option->traits & ACT_INSTANT ? ALL_LANES : ~t->held;
    lanes starting = set & ~favoured(f, option);
    EACH_LANE (lane, def_of(option)->targets ? starting : 0)
        targets_take(f, option, lane);
    outcome result = act_tick_repeatedly(f, option, set);
    lanes stopped = set & ~result.failure & ~t->held;
    if (t->open.waiting & stopped)
        contest_settle(&t->open, stopped);
    note_start(t, option, starting & act_running(f, option));
    t->succeeded |= result.success & stopped;
    t->going &= ~stopped;
    EACH_LANE (lane, def_of(option)->targets ? result.failure & ~f->block->halted : 0)
        if (targets_weigh_rest(f, option, lane, t->failed))
            *tried &= ~lane_bit(lane);
}

static void try_tier(turn *t, tier among)
{
    frame *f = t->frame;
    for (lanes looking = t->going; (looking &= t->going & ~f->block->halted);) {
        looking = pick(t, among, looking);
        EACH_OPTION (option, among) {
            lanes picked = act_flags(f, option)[OPTION_PICKED];
            act_flags(f, option)[OPTION_PICKED] = 0;
            if (picked)
                try_option(t, option, picked);
        }
    }
}

static void try_tiers(turn *t)
{
    tier all = all_options(t->act);
    for (tier next = {all.first, all.first}; next.first < all.end && t->going;
         next.first = next.end) {
        while (next.end < all.end && def_of(next.end)->priority == def_of(next.first)->priority)
            next.end++;
        try_tier(t, next);
    }
}

static outcome utility_tick(frame *f, const node *n, lanes set, lanes fresh)
{
    failed_targets failed;
    failed.count = 0;
    turn t = {f, n, n->def, set, .open = {f, n, 0, set & ~fresh, f->contest}, &failed};
    t.kept = t.def->has_min_time ? within_min_time(&t, set & ~fresh) : 0;
    lanes outdated = t.def->has_targets ? drop_gone_targets(&t) : 0;
    if (UNLIKELY(f->block->holders & set))
        EACH_OPTION (option, all_options(n))
            t.held |= act_holding(f, option, set);
    act_stay_awake(f, t.held);
    score_options(&t, fresh, outdated);
    if (t.open.waiting)
        f->contest = &t.open;
    try_tiers(&t);

    /* A running option that has sunk comes last. */
    EACH_OPTION (option, all_options(n))
        if (t.going & act_running(f, option))
            try_option(&t, option, t.going & act_running(f, option));
    f->contest = t.open.outer;
    targets_forget(f->world, &failed);
    return (outcome){t.succeeded, t.going};
}

/* ---- Why ---- */

static void explain_standing(explainer *x, frame *f, const node *option, unsigned lane)
{
    const utility_def *def = option->parent->def;
    const utility_state *state = act_state(f, option->parent, lane);
    bool runs = act_running(f, option) & lane_bit(lane);
    double score = *option_score(f, option, lane), bid = runs ? score * (1 + def->inertia) : score;
    if (bid != score)
        text_format(&x->words, ", %s with inertia", number_text(bid, 3).bytes);
    if (bid < def->threshold)
        text_format(&x->words, ", under the threshold of %s", number_text(def->threshold, 6).bytes);
    if (def_of(option)->priority != 0)
        text_format(&x->words, ", at priority %s", number_text(def_of(option)->priority, 6).bytes);
    if (runs && def->has_min_time && !time_reached(f->world, state->kept_until)) {
        text_add(&x->words, ", and is kept for ");
        explain_time_left(&x->words, f->world, state->kept_until);
    }
}

static void explain_option(explainer *x, frame *f, const node *option, unsigned lane)
{
    double score = *option_score(f, option, lane);
    value target = def_of(option)->targets ? targets_best(f, option, lane) : value_nil();
    bool scored = !def_of(option)->targets || target.type != WITS_NIL;
    text *out = explain_begin(x, f, option);
    text_format(out, "%s %s%s", node_label(option), scored ? "scores " : "has no target",
                scored ? number_text(score, 3).bytes : "");
    if (target.type != WITS_NIL) {
        text_add(out, " for ");
        value_describe(out, &target);
    }
    explain_score(x, score);
    if (scored) {
        explain_standing(x, f, option, lane);
        inputs_explain(x, f, option, lane);
    }
}

static void utility_explain(explainer *x, frame *f, const node *n, unsigned lane)
{
    if (!n->child_count)
        explain_parts(x, f, n, lane);
    EACH_OPTION (option, all_options(n)) {
        explain_option(x, f, option, lane);
        if (act_flags(f, option)[OPTION_TRIED] & lane_bit(lane))
            explain_act(x, f, option, lane);
    }
}

/* ---- Compiling ---- */

static bool option_prepare(node *n, fault *into)
{
    option_def *def = n->def;
    const node *last = &n->children[n->child_count - 1];
    def->targets = last->kind == &targets_kind ? last : NULL;
    def->consideration_count = n->child_count - (def->targets ? 2 : 1);
    if (def->targets)
        n->traits &= ~(unsigned)ACT_QUIET;
    return true;
}

static bool utility_prepare(node *n, fault *into)
{
    utility_def *def = n->def;
    def->under_threshold = def->threshold > 0 ? nextafter(def->threshold, 0) : -1;
    EACH_OPTION (option, all_options(n)) {
        def->has_min_time |= def_of(option)->min_time > 0;
        def->has_targets |= def_of(option)->targets != NULL;
    }
    return true;
}

typedef struct {
    double score;
} option_state;

static const act_param option_params[] = {
    ACT_PARAM(option_def, weight, PARAM_NUMBER),
    ACT_PARAM(option_def, priority, PARAM_NUMBER),
    ACT_PARAM(option_def, min_time, PARAM_NUMBER),
    ACT_PARAM(option_def, compensate, PARAM_BOOLEAN),
};

static const state_field option_fields[] = {LASTING_FIELD(option_state, score, FIELD_NUMBER)};

const act_kind option_kind = {"option",
                              ACT_PART | ACT_QUIET | ACT_INSTANT,
                              ACT_DEF(option_def, option_params),
                              ACT_STATE(option_state, option_fields),
                              .flag_count = OPTION_FLAG_COUNT,
                              .tick = holder_tick,
                              .prepare = option_prepare};

static const act_param utility_params[] = {
    ACT_PARAM(utility_def, threshold, PARAM_NUMBER),
    ACT_PARAM(utility_def, inertia, PARAM_NUMBER),
    ACT_PARAM(utility_def, every, PARAM_NUMBER),
    ACT_PARAM(utility_def, weighted, PARAM_BOOLEAN),
    ACT_PARAM(utility_def, top, PARAM_NUMBER),
};

static const state_field utility_fields[] = {
    RUN_FIELD(utility_state, next_scoring, FIELD_TIME),
    RUN_FIELD(utility_state, kept_until, FIELD_TIME),
};

const act_kind utility_kind = {"utility",
                               ACT_QUIET | ACT_INSTANT,
                               ACT_DEF(utility_def, utility_params),
                               ACT_STATE(utility_state, utility_fields),
                               .tick = utility_tick,
                               .prepare = utility_prepare,
                               .explain = utility_explain};
