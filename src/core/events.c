#include "core/events.h"

#include "base/hash.h"
#include "core/act.h"
#include "core/agent.h"
#include "core/archive.h"
#include "core/blackboard.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static event event_hold(world *w, event held)
{
    return (event){symbol_hold(held.name), value_hold(w, held.payload)};
}

static void event_drop(world *w, event *held)
{
    symbol_drop(held->name);
    value_drop(w, &held->payload);
}

static bool post(world *w, letters *box, wits_agent agent, event content)
{
    if (!array_reserve(w->mem, box, 1))
        return fault_no_memory(&w->fault);
    box->items[box->count] = (letter){agent, event_hold(w, content), .order = box->count};
    box->count++;
    return true;
}

static void empty(world *w, letters *box)
{
    for (uint32_t i = 0; i < box->count; i++)
        event_drop(w, &box->items[i].content);
    box->count = 0;
}

bool post_send(seat to, symbol *name, value payload)
{
    world *w = to.block->world;
    return post(w, &w->post.sent, seat_agent(to), (event){name, payload});
}

bool watch_note(world *w, seat owner, symbol *name, value old)
{
    return post(w, &w->post.changes, seat_agent(owner), (event){name, old});
}

/* ---- Timers ---- */

static void timer_free(world *w, timer *gone)
{
    heap_remove(&w->post.timers, &gone->due);
    event_drop(w, &gone->content);
    memory_free(w->mem, gone, sizeof *gone);
}

bool timer_stop(seat of, const symbol *name)
{
    agent_extras *extras = seat_extras(of);
    timer *found = extras && name ? map_get(&extras->timers, map_address(name)) : NULL;
    if (found) {
        map_remove(&extras->timers, map_address(name));
        timer_free(of.block->world, found);
    }
    return found;
}

bool timer_start(seat to, symbol *name, value payload, double seconds, bool repeats)
{
    world *w = to.block->world;
    agent_extras *extras = seat_make_extras(to);
    timer *old = extras ? map_get(&extras->timers, map_address(name)) : NULL;
    timer *made = extras ? memory_alloc(w->mem, sizeof *made) : NULL;
    if (!made || !array_reserve(w->mem, &w->post.timers, 1) ||
        !map_put(w->mem, &extras->timers, map_address(name), made)) {
        memory_free(w->mem, made, sizeof *made);
        return fault_no_memory(&w->fault);
    }
    *made = (timer){{w->now + seconds, w->post.timers_set++},
                    seat_agent(to),
                    event_hold(w, (event){name, payload}),
                    repeats ? seconds : 0};
    heap_push(w->mem, &w->post.timers, &made->due);
    if (old)
        timer_free(w, old);
    return true;
}

/* A repeating timer fires once in a tick at most, and keeps its beat. */
static void fire_timers(world *w)
{
    for (timer *due; (due = (timer *)heap_least(&w->post.timers));) {
        if (!time_reached(w, due->due.rank) || !post(w, &w->post.sent, due->agent, due->content))
            return;
        if (due->period == 0) {
            timer_stop(seat_of_living(w, due->agent), due->content.name);
            continue;
        }
        double next = next_beat(w, due->due.rank, due->period);
        heap_remove(&w->post.timers, &due->due);
        due->due.rank = time_reached(w, next) ? nextafter(w->now + 2 * TIME_SLACK, INFINITY) : next;
        heap_push(w->mem, &w->post.timers, &due->due);
    }
}

/* ---- Delivery ---- */

static void run_handler(seat at, script_constant function, const value *values, uint32_t count)
{
    act_run_hook(&(script_call){at, .function = function, .values = {values, count}});
    agents_settle(at.block->world);
}

static const key *watched_key(seat at, const symbol *name)
{
    const key *found = at.block ? scope_find(at.block->brain->keys, name) : NULL;
    return found && found->watcher ? found : NULL;
}

static int by_running_order(const void *first, const void *second)
{
    const letter *a = first, *b = second;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void tell_watchers(world *w, letters *changes)
{
    for (uint32_t i = 0; i < changes->count; i++) {
        letter *change = &changes->items[i];
        seat at = seat_of(w, change->agent);
        const key *watched = watched_key(at, change->content.name);
        change->place = watched ? seat_order(at) : 0;
        change->order |= watched ? (uint64_t)watched->index << 32 : 0;
    }
    if (changes->count > 1)
        qsort(changes->items, changes->count, sizeof(letter), by_running_order);

    for (uint32_t i = 0; i < changes->count; i++) {
        const letter *change = &changes->items[i];
        seat at = seat_of(w, change->agent);
        const key *watched = watched_key(at, change->content.name);
        /* A key can be noted twice if its agent swapped brains between two changes. */
        if (!watched || (i > 0 && change[-1].agent == change->agent &&
                         change[-1].content.name == change->content.name))
            continue;
        cell from = cell_of_agent(at, watched);
        from.column->changed &= ~lane_bit(at.lane);
        value values[] = {value_hold(w, cell_read(&from)), value_alive(w, change->content.payload)};
        if (!value_equal(w, &values[0], &values[1]))
            run_handler(at, watched->watcher, values, 2);
        value_drop(w, &values[0]);
    }
}

static void deliver(world *w, const letter *sent)
{
    seat at = seat_of(w, sent->agent);
    if (!at.block)
        return;
    const brain *mind = at.block->brain;
    if (mind->program->root && !(at.block->finished & lane_bit(at.lane))) {
        agent_extras *extras = seat_make_extras(at);
        if (extras && array_push(w->mem, &extras->inbox, sent->content)) {
            event_hold(w, sent->content);
            at.block->mail |= lane_bit(at.lane);
            seat_wake(at);
        } else {
            fault_no_memory(&w->fault);
            report_fault(at, NULL, NULL);
        }
    }
    const script_constant *handler = map_get(&mind->handlers, map_address(sent->content.name));
    if (handler)
        run_handler(at, *handler, &sent->content.payload, 1);
}

/* Takes what is in a box, so that what the handlers add waits for the next tick. */
static letters *take_from(world *w, letters *box)
{
    letters taken = *box;
    *box = w->post.delivering;
    w->post.delivering = taken;
    return &w->post.delivering;
}

void post_deliver(world *w)
{
    post_office *office = &w->post;
    fire_timers(w);
    uint32_t due = office->sent.count;
    if (office->changes.count) {
        tell_watchers(w, take_from(w, &office->changes));
        empty(w, &office->delivering);
    }
    if (!due)
        return;
    for (uint32_t i = 0; i < due; i++) {
        letter sent = office->sent.items[i];
        deliver(w, &sent);
        event_drop(w, &sent.content);
        office->sent.items[i].content = (event){0};
    }
    array_drop_first(&office->sent, due);
}

const event *post_receive(seat of, uint64_t receiver, const symbol *name)
{
    if (!(of.block->mail & lane_bit(of.lane)))
        return NULL;
    world *w = of.block->world;
    uint32_t mark = 0;
    receiver = hash_word(receiver, of.lane);
    while (mark < w->post.bookmarks.count && (w->post.bookmarks.items[mark].listener != receiver ||
                                              w->post.bookmarks.items[mark].name != name))
        mark++;
    const agent_extras *extras = seat_extras(of);
    uint32_t at = mark < w->post.bookmarks.count ? w->post.bookmarks.items[mark].next : 0;
    while (at < extras->inbox.count && extras->inbox.items[at].name != name)
        at++;
    if (at == extras->inbox.count ||
        (mark == w->post.bookmarks.count && !array_push(w->mem, &w->post.bookmarks, (bookmark){0})))
        return NULL;
    w->post.bookmarks.items[mark] = (bookmark){receiver, name, at + 1};
    return &extras->inbox.items[at];
}

static void empty_inbox(seat of)
{
    agent_extras *extras = seat_extras(of);
    for (uint32_t i = 0; i < extras->inbox.count; i++)
        event_drop(of.block->world, &extras->inbox.items[i]);
    extras->inbox.count = 0;
}

void post_end_turn(block *home, lanes set)
{
    EACH_LANE (lane, home->mail & set)
        empty_inbox((seat){home, lane});
    home->mail &= ~set;
    home->world->post.bookmarks.count = 0;
}

/* ---- Saving and loading ---- */

static void keep_event(archive *a, wits_agent agent, event *of, const char *what)
{
    archive_name(a, &of->name);
    archive_value(a, &of->payload);
    if (a->unplaced)
        archive_place(a, "agent %" PRIu32 ", %s \"%.80s\": value", agent_id(agent), what,
                      of->name->bytes);
}

static int as_started(const void *first, const void *second)
{
    const timer *a = ((const map_entry *)first)->item, *b = ((const map_entry *)second)->item;
    return (a->due.order > b->due.order) - (a->due.order < b->due.order);
}

static void restart_timer(archive *a, seat of, const timer *saved)
{
    post_office *office = &a->world->post;
    bool sound = !isnan(saved->due.rank) && saved->period >= 0;
    if (!archive_check(a, sound, "a timer"))
        return;
    if (!timer_start(of, saved->content.name, saved->content.payload, saved->period, true)) {
        archive_no_memory(a);
        return;
    }
    timer *made = map_get(&seat_extras(of)->timers, map_address(saved->content.name));
    heap_remove(&office->timers, &made->due);
    made->due.rank = saved->due.rank;
    made->due.order = a->alone ? made->due.order : saved->due.order;
    heap_push(a->world->mem, &office->timers, &made->due);
}

void post_keep_agent(archive *a, seat of)
{
    agent_extras *extras = seat_extras(of);
    archive_array(a, &extras->inbox, 2);
    for (uint32_t i = 0; i < extras->inbox.count; i++)
        keep_event(a, seat_agent(of), &extras->inbox.items[i], "event");
    of.block->mail |= extras->inbox.count ? lane_bit(of.lane) : 0;

    uint32_t count = archive_map(a, &extras->timers, as_started, 19);
    for (uint32_t i = 0; i < count && !a->failed; i++) {
        timer read = {0}, *each = a->loading ? &read : a->sorted.items[i].item;
        keep_event(a, seat_agent(of), &each->content, "timer");
        archive_time(a, &each->due.rank);
        archive_total(a, &each->due.order);
        archive_number(a, &each->period);
        if (a->loading)
            restart_timer(a, of, &read);
        event_drop(a->world, &read.content);
    }
}

static void keep_letters(archive *a, letters *box, const char *what)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < box->count; i++)
        count += !a->alone || box->items[i].agent == a->was;
    count = archive_length(a, count, 4);
    for (uint32_t next = 0; count && !a->failed; next++) {
        letter read = {0}, *each = a->loading ? &read : &box->items[next];
        if (!a->loading && a->alone && each->agent != a->was)
            continue;
        count--;
        archive_agent(a, &each->agent);
        archive_check(a, !a->alone || each->agent == a->is, "an event");
        keep_event(a, each->agent, &each->content, what);
        if (a->loading && !a->failed && !post(a->world, box, read.agent, read.content))
            archive_no_memory(a);
        event_drop(a->world, &read.content);
    }
}

void post_keep(archive *a)
{
    post_office *office = &a->world->post;
    if (!a->alone)
        archive_total(a, &office->timers_set);
    keep_letters(a, &office->changes, "the last change of");
    keep_letters(a, &office->sent, "event");
}

void post_recall(seat to)
{
    world *w = to.block->world;
    letters *boxes[] = {&w->post.sent, &w->post.changes};
    for (size_t i = 0; i < COUNT_OF(boxes); i++)
        while (boxes[i]->count && boxes[i]->items[boxes[i]->count - 1].agent == seat_agent(to))
            event_drop(w, &boxes[i]->items[--boxes[i]->count].content);
}

/* ---- Hashing and freeing ---- */

static uint64_t event_hash(world *w, uint64_t hash, const event *of)
{
    return value_hash(w, hash_word(hash, of->name ? of->name->hash : 0), &of->payload);
}

uint64_t post_hash_agent(seat of, uint64_t hash)
{
    world *w = of.block->world;
    const agent_extras *extras = seat_extras(of);
    if (!extras)
        return hash;
    for (uint32_t i = 0; i < extras->inbox.count; i++)
        hash = event_hash(w, hash, &extras->inbox.items[i]);
    uint32_t cursor = 0;
    for (const timer *each; (each = map_next(&extras->timers, &cursor));)
        hash += event_hash(w, hash_number(hash_number(0, each->due.rank), each->period),
                           &each->content);
    return hash;
}

uint64_t post_hash(world *w, uint64_t hash)
{
    for (uint32_t i = 0; i < w->post.sent.count; i++) {
        const letter *sent = &w->post.sent.items[i];
        hash = event_hash(w, hash_word(hash, agent_id(sent->agent)), &sent->content);
    }
    /* A sum, as a batch notes changes in another order than single turns do. */
    for (uint32_t i = 0; i < w->post.changes.count; i++) {
        const letter *change = &w->post.changes.items[i];
        hash += event_hash(w, agent_id(change->agent), &change->content);
    }
    return hash;
}

void post_forget(seat of)
{
    world *w = of.block->world;
    agent_extras *extras = seat_extras(of);
    empty_inbox(of);
    array_free(w->mem, &extras->inbox);
    uint32_t cursor = 0;
    for (timer *each; (each = map_next(&extras->timers, &cursor));)
        timer_free(w, each);
    map_free(w->mem, &extras->timers);
}

void post_free(world *w)
{
    letters *boxes[] = {&w->post.sent, &w->post.changes, &w->post.delivering};
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        empty(w, boxes[i]);
        array_free(w->mem, boxes[i]);
    }
    array_free(w->mem, &w->post.timers);
    array_free(w->mem, &w->post.bookmarks);
}
