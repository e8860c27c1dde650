#include "core/pace.h"

#include "base/hash.h"
#include "core/archive.h"
#include "core/world.h"

#include <math.h>

bool pace_make(block *home)
{
    if (!home->pace && (home->pace = memory_alloc(home->world->mem, sizeof(pace))))
        home->world->paced = true;
    return home->pace;
}

/* Multiples of the golden ratio spread any run of ids evenly. */
double seat_phase(seat at)
{
    return 1 - bits_to_fraction(agent_id(seat_agent(at)) * GOLDEN_RATIO_64);
}

double next_beat(const world *w, double due, double period)
{
    double missed = floor((w->now + TIME_SLACK - due) / period);
    double next = due + (number_most(missed, 0) + 1) * period;
    return isfinite(next) ? next : w->now;
}

static double interval_of(double rate)
{
    return rate > 0 ? 1 / rate : 0;
}

static double seat_interval(seat at)
{
    const pace *p = at.block->pace;
    return p && p->throttled & lane_bit(at.lane) ? p->interval[at.lane] : 0;
}

/* The block has a pace, unless the interval is 0. */
static void set_interval(seat at, double interval)
{
    pace *p = at.block->pace;
    lanes bit = lane_bit(at.lane);
    if (!p || interval == seat_interval(at))
        return;
    if (interval == 0) {
        p->throttled &= ~bit;
        p->owed |= bit;
        return;
    }
    double now = at.block->world->now;
    if (!((p->throttled | p->owed) & bit))
        p->last_turn[at.lane] = now;
    p->throttled |= bit;
    p->interval[at.lane] = interval;
    p->due_at[at.lane] = now + interval * seat_phase(at);
    p->next_due = number_least(p->next_due, p->due_at[at.lane]);
}

bool pace_set_rate(seat at, double rate)
{
    world *w = at.block->world;
    if (!(rate >= 0) || !isfinite(interval_of(rate)))
        return fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                         "a rate is turns a second, or 0 for every tick, not %s",
                         number_text(rate, 14).bytes);
    if (rate > 0 && !pace_make(at.block))
        return fault_no_memory(&w->fault);
    set_interval(at, interval_of(rate));
    return true;
}

void pace_leave(seat at)
{
    pace *p = at.block->pace;
    if (p) {
        lanes others = ~lane_bit(at.lane);
        p->throttled &= others;
        p->owed &= others;
        p->refused &= others;
        p->own_dt &= others;
    }
}

static double interval_after_move(seat from, seat to)
{
    bool own = seat_interval(from) != interval_of(from.block->brain->rate);
    return own ? seat_interval(from) : interval_of(to.block->brain->rate);
}

bool pace_prepare_move(seat from, seat to)
{
    return interval_after_move(from, to) == 0 || pace_make(to.block);
}

void pace_move(seat from, seat to)
{
    set_interval(to, interval_after_move(from, to));
}

static void keep_lanes(archive *a, pace *p, lanes set)
{
    archive_lanes(a, &p->throttled, set);
    archive_lanes(a, &p->owed, set);
    archive_lanes(a, &p->own_dt, set);
    EACH_LANE (lane, set & p->throttled) {
        archive_number(a, &p->interval[lane]);
        archive_time(a, &p->due_at[lane]);
        archive_check(a, p->interval[lane] > 0 && isfinite(p->due_at[lane]), "a rate");
        p->next_due = number_least(p->next_due, p->due_at[lane]);
    }
    EACH_LANE (lane, set & (p->throttled | p->owed))
        archive_time(a, &p->last_turn[lane]);
    EACH_LANE (lane, set & p->own_dt)
        archive_number(a, &p->dt[lane]);
}

void pace_keep(archive *a, block *home, lanes set, double saved_rate)
{
    const pace *p = home->pace;
    bool paced = p && (p->throttled | p->owed | p->own_dt) & set;
    archive_flag(a, &paced);
    if (paced && (pace_make(home) || archive_no_memory(a)))
        keep_lanes(a, home->pace, set);
    else
        EACH_LANE (lane, a->loading && p ? set : 0)
            pace_leave((seat){home, lane});
    EACH_LANE (lane, saved_rate != home->brain->rate && !a->failed ? set : 0)
        if (seat_interval((seat){home, lane}) == interval_of(saved_rate))
            set_interval((seat){home, lane}, interval_of(home->brain->rate));
}

double seat_dt(seat at)
{
    const pace *p = at.block->pace;
    return p && p->own_dt & lane_bit(at.lane) ? p->dt[at.lane] : at.block->world->dt;
}

/* The throttled lanes that their rate makes due. Turns missed in a long tick are not made up. */
static lanes reach_rates(const world *w, pace *p)
{
    if (!time_reached(w, p->next_due))
        return 0;
    lanes reached = 0;
    p->next_due = INFINITY;
    EACH_LANE (lane, p->throttled) {
        if (time_reached(w, p->due_at[lane])) {
            p->due_at[lane] = next_beat(w, p->due_at[lane], p->interval[lane]);
            reached |= lane_bit(lane);
        }
        p->next_due = number_least(p->next_due, p->due_at[lane]);
    }
    return reached;
}

void pace_open(block *home, lanes rung, lanes awake)
{
    const world *w = home->world;
    pace *p = home->pace;
    p->opened_in = w->ticks;
    p->due = ~p->throttled | p->owed | rung | reach_rates(w, p);
    p->wanting = p->granted = p->due & awake;
    p->refused = 0;
    p->own_dt = (p->own_dt & ~p->due) | ((p->throttled | p->owed) & p->due);
    EACH_LANE (lane, p->own_dt & p->due)
        p->dt[lane] = w->now - p->last_turn[lane];
}

/* Grants turns in running order to those from `first` up to but not including `end`. */
static void grant_between(world *w, uint64_t first, uint64_t end, uint32_t *left, bool *short_of)
{
    for (uint32_t group = 0; group < w->populations.count; group++) {
        const population *members = w->populations.items[group];
        for (uint32_t i = 0; i < members->blocks.count; i++) {
            block *home = members->blocks.items[i];
            uint64_t base = seat_order((seat){home, 0});
            if (base + LANE_COUNT <= first || base >= end)
                continue;
            lanes asking = home->pace->wanting;
            if (first > base)
                asking &= ALL_LANES << (first - base);
            if (end - base < LANE_COUNT)
                asking &= ~(ALL_LANES << (end - base));
            for (; asking && *left > 0; asking &= asking - 1)
                --*left;
            home->pace->granted &= ~asking;
            if (asking && !*short_of) {
                *short_of = true;
                w->budget_cursor = base + bits_lowest(asking);
            }
        }
    }
}

uint32_t pace_share_budget(world *w)
{
    uint32_t left = w->turn_budget;
    uint64_t cursor = w->budget_cursor;
    bool short_of = false;
    grant_between(w, cursor, UINT64_MAX, &left, &short_of);
    grant_between(w, 0, cursor, &left, &short_of);
    return left;
}

lanes pace_admit(block *home, lanes wanting, uint32_t *spare_turns)
{
    pace *p = home->pace;
    if (!home->world->turn_budget)
        return wanting;
    lanes admitted = wanting & p->granted;
    /* Those woken during the tick get what is left. */
    for (lanes late = wanting & ~p->wanting; late && *spare_turns > 0; late &= late - 1) {
        admitted |= late & -late;
        --*spare_turns;
    }
    p->refused |= wanting & ~admitted;
    return admitted;
}

void pace_close(block *home)
{
    const world *w = home->world;
    pace *p = home->pace;
    if (p->opened_in != w->ticks)
        return;
    EACH_LANE (lane, p->refused & ~(p->throttled | p->owed))
        p->last_turn[lane] = w->now - w->dt;
    EACH_LANE (lane, p->throttled & p->due & ~p->refused)
        p->last_turn[lane] = w->now;
    p->owed = (p->owed & ~p->due) | p->refused;
}
