#include "core/inquiry.h"

enum {
    SLICES = 8,    /* an inquiry's first turn is this part of the budget */
    GLANCES = 128, /* behind a queue it gets this part at once, and its first turn on a thread */
    SEATS = 8,     /* only the oldest keep their searches between turns, which bounds the memory */
    CACHE_WEIGHT = 1 << 16, /* about as many ground actions */
    LEAST_WEIGHT = 16,
    WORK_OF_AN_ATOM = 4,
    LEAST_WORK = 50,
    HEAD_SIZE = sizeof(uint64_t),
    SPARE_NODE_LIMIT = 4096,
};

/* A grounding keeps every atom that it has reached, though few actions may be of use. Bytes would
 * differ between platforms, and what is cached decides when an answer comes. */
static uint64_t weight_of(const inquiry *of)
{
    uint64_t actions = puzzle_action_count(&of->puzzle);
    uint64_t reached = of->puzzle.ground ? of->puzzle.ground->work / WORK_OF_AN_ATOM : 0;
    return LEAST_WEIGHT + (actions > reached ? actions : reached) + of->puzzle.facts.count +
           of->question->length / 128;
}

static void drop_search(world *w, inquiry *of)
{
    inquiries *desk = &w->plans;
    bool keeps = of->search && desk->spares.count < 2 * SEATS &&
                 strips_outcome(of->search)->nodes <= SPARE_NODE_LIMIT;
    if (!keeps || !array_push(w->mem, &desk->spares, of->search))
        strips_search_free(of->search);
    if (of->costs && of->basis)
        memory_free(w->mem, of->costs, puzzle_action_count(&of->basis->puzzle) * sizeof(double));
    of->search = NULL;
    of->costs = NULL;
}

/* Takes it off the queue, and lets go of what its search needs. */
static void finish(world *w, inquiry *of)
{
    inquiries *desk = &w->plans;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < desk->queue.count; i++)
        if (desk->queue.items[i] != of)
            desk->queue.items[kept++] = desk->queue.items[i];
    desk->queue.count = kept;
    of->done = true;
    of->weight = weight_of(of);
    drop_search(w, of);
    inquiry_release(w, of->basis);
    of->basis = NULL;
}

static void destroy(world *w, inquiry *gone)
{
    if (!gone->done)
        finish(w, gone);
    map_remove(&w->plans.by_question, map_address(gone->question));
    puzzle_free(&gone->puzzle);
    program_drop(gone->owner);
    symbol_drop(gone->question);
    symbol_drop(gone->answer);
    memory_free(w->mem, gone, sizeof *gone);
}

static void take_from_idle(inquiries *desk, inquiry *of)
{
    heap_remove(&desk->idle, &of->idle);
    desk->idle_weight -= of->weight;
}

/* Forgets the least recently used. */
static void trim(world *w, uint64_t weight, uint32_t count)
{
    inquiries *desk = &w->plans;
    while (desk->idle_weight > weight && desk->idle.count > count) {
        inquiry *oldest = (inquiry *)heap_least(&desk->idle);
        take_from_idle(desk, oldest);
        destroy(w, oldest);
    }
}

void inquiry_release(world *w, inquiry *held)
{
    inquiries *desk = &w->plans;
    if (!held || --held->holders)
        return;
    held->idle = (heap_node){.order = desk->releases++};
    if (!held->done || held->starved || !heap_push(w->mem, &desk->idle, &held->idle)) {
        destroy(w, held);
        return;
    }
    desk->idle_weight += held->weight;
    trim(w, CACHE_WEIGHT, 2);
}

inquiry *inquiry_find(const world *w, const symbol *question)
{
    return question ? map_get(&w->plans.by_question, map_address(question)) : NULL;
}

/* ---- Work. Each of these returns how much it has done, or 0 when out of memory. ---- */

static packed own_bytes(const inquiry *of)
{
    packed bytes = packed_symbol(of->question);
    bytes.at += HEAD_SIZE;
    return bytes;
}

/* Frees `answer`. */
static bool keep_answer(world *w, inquiry *of, text *answer)
{
    of->answer =
        answer->cut ? NULL : symbol_make(&w->shared->symbols, answer->bytes, answer->length);
    text_free(answer);
    return of->answer;
}

/* A grounding that gives no task may be huge, so only its answer is kept. */
static uint64_t ground(world *w, inquiry *of)
{
    fault ignored; /* its asker has read the same bytes */
    puzzle *p = &of->puzzle;
    uint64_t work = puzzle_read(p, own_bytes(of), &ignored) ? puzzle_ground(p) : 0;
    if (!p->task) {
        text answer = {w->mem};
        if (work)
            puzzle_answer(p, NULL, NULL, &answer);
        work = work && keep_answer(w, of, &answer) ? work : 0;
        puzzle_free(p);
    }
    return work;
}

void inquiry_restore(world *w, inquiry *held)
{
    if (!held->done || held->starved || held->answer || held->puzzle.task)
        return;
    held->starved = !ground(w, held);
    held->weight = weight_of(held);
}

/* With no memory, it leaves `search` NULL. */
static void begin_search(world *w, inquiry *of)
{
    const puzzle *p = &of->basis->puzzle;
    uint32_t count = puzzle_action_count(p);
    packed changes = own_bytes(of);
    if (packed_left(&changes) && !(of->costs = memory_alloc(w->mem, count * sizeof(double))))
        return;
    for (uint32_t i = 0; of->costs && i < count; i++)
        of->costs[i] = p->ground->model.actions[i].cost;
    while (of->costs && packed_left(&changes)) {
        uint32_t index = unpack_below(&changes, count);
        double cost = unpack_number(&changes);
        if (!changes.broken && cost_is_allowed(cost))
            of->costs[index] = cost;
    }
    inquiries *desk = &w->plans;
    of->search =
        desk->spares.count ? desk->spares.items[--desk->spares.count] : strips_search_new(w->mem);
    if (of->search)
        puzzle_begin(p, of->search, of->costs);
}

/* One turn of a search. Only its middle part may run on a thread. */
typedef struct {
    inquiry *of;
    uint64_t slice, work_before;
    text answer; /* if the search has found a plan */
} turn;

static turn open_turn(world *w, inquiry *of, uint64_t slice)
{
    inquiry_restore(w, of->basis);
    if (!of->search && of->basis->puzzle.task)
        begin_search(w, of);
    return (turn){of, slice, .answer = {w->mem}};
}

/* A search stops as soon as its work reaches a mark, so doing that work again in one step leaves it
 * just as it was. */
static void take_turn(void *turns, uint32_t item, uint32_t thread)
{
    turn *taken = (turn *)turns + item;
    inquiry *of = taken->of;
    if (!of->search)
        return;
    if (of->lost_work)
        strips_step(of->search, of->lost_work);
    of->lost_work = 0;
    taken->work_before = strips_outcome(of->search)->work;
    strips_step(of->search, taken->slice);
    if (strips_outcome(of->search)->status == STRIPS_FOUND)
        puzzle_answer(&of->basis->puzzle, of->search, of->costs, &taken->answer);
}

static uint64_t close_turn(world *w, turn *taken)
{
    inquiry *of = taken->of;
    if (!of->basis->puzzle.task) {
        of->answer = symbol_hold(of->basis->answer);
        return of->answer ? LEAST_WORK : 0;
    }
    if (!of->search)
        return 0;
    const strips_result *result = strips_outcome(of->search);
    uint64_t work = LEAST_WORK + result->work - taken->work_before;
    if (result->status == STRIPS_SEARCHING)
        return work;
    if (result->status == STRIPS_OUT_OF_MEMORY)
        return 0;
    if (result->status != STRIPS_FOUND) /* explaining that works on the shared grounding */
        puzzle_answer(&of->basis->puzzle, of->search, of->costs, &taken->answer);
    return keep_answer(w, of, &taken->answer) ? work : 0;
}

static void account(world *w, inquiry *of, uint64_t work)
{
    w->plans.spent += work;
    w->plans.work += work;
    of->tried = true;
    of->starved = !work;
    if (!of->basis || of->answer || of->starved)
        finish(w, of);
}

static uint64_t slice_of(const inquiries *desk, uint64_t parts)
{
    return desk->budget ? desk->budget / parts + 1 : UINT64_MAX;
}

/* Gives the searches at these places in the queue, at most SEATS, a turn side by side. */
static void serve_searches(world *w, const uint32_t *places, uint32_t count, uint64_t slice)
{
    turn turns[SEATS];
    for (uint32_t i = 0; i < count; i++)
        turns[i] = open_turn(w, w->plans.queue.items[places[i]], slice);
    tasks_run(w, count, take_turn, turns);
    for (uint32_t i = 0; i < count; i++) {
        account(w, turns[i].of, close_turn(w, &turns[i]));
        if (turns[i].of->basis && places[i] >= SEATS)
            drop_search(w, turns[i].of);
    }
}

static void serve(world *w, uint32_t place, uint64_t slice)
{
    inquiry *of = w->plans.queue.items[place];
    if (of->basis)
        serve_searches(w, &place, 1, slice);
    else
        account(w, of, ground(w, of));
}

/* The searches among the first `seated` share what is left of the budget. */
static void serve_seated(world *w, uint32_t seated)
{
    inquiries *desk = &w->plans;
    uint32_t places[SEATS], count = 0;
    for (uint32_t place = 0; place < seated; place++)
        if (desk->queue.items[place]->basis)
            places[count++] = place;
    uint64_t left = desk->spent < desk->budget ? desk->budget - desk->spent : desk->budget / SLICES;
    serve_searches(w, places, count, left / (count ? count : 1) + 1);
}

/* Gives first turns, oldest first, until `limit` is spent. Searches go a few at a time, and in
 * pairs, so that a second thread is not idle. */
static void serve_untried(world *w, uint64_t limit)
{
    inquiries *desk = &w->plans;
    for (uint32_t next = 0; next < desk->queue.count && desk->spent < limit;) {
        uint32_t places[SEATS], count = 0, before = desk->queue.count;
        uint64_t slice = slice_of(desk, SLICES), room = ((limit - desk->spent) / slice | 1) + 1;
        for (; next < before && count < room && count < SEATS; next++) {
            const inquiry *of = desk->queue.items[next];
            if (!of->tried && !of->basis)
                break;
            if (!of->tried)
                places[count++] = next;
        }
        if (count)
            serve_searches(w, places, count, slice);
        else if (next < before)
            serve(w, next++, 0);
        uint32_t ended = before - desk->queue.count;
        next = next > ended ? next - ended : 0;
    }
}

/* ---- Sharing the budget. While there is a queue, half is kept for it: for first turns, which
 * settle small questions, and for the oldest searches. ---- */

void inquiries_end_tick(world *w)
{
    inquiries *desk = &w->plans;
    uint64_t half = desk->budget / 2;
    while (!desk->budget && desk->queue.count) /* from a save of a world that had one */
        serve(w, 0, UINT64_MAX);
    if (desk->behind && desk->spent > half)
        desk->spent = half;
    serve_untried(w, desk->spent / 2 + half);
    for (bool owed = desk->behind; desk->queue.count && (owed || desk->spent < desk->budget);) {
        uint32_t seated = desk->queue.count < SEATS ? desk->queue.count : SEATS;
        uint32_t place = desk->turn++ % seated;
        if (desk->queue.items[place]->basis)
            serve_seated(w, seated);
        else
            serve(w, place, 0);
        owed = false;
    }
    desk->spent = 0;
    desk->behind = desk->queue.count;
}

text *inquiry_write(world *w, uint64_t builds_on)
{
    text *out = &w->plans.bytes;
    out->mem = w->mem;
    text_clear(out);
    pack_bits(out, builds_on);
    return out;
}

static inquiry *enqueue(world *w, symbol *question, inquiry like)
{
    inquiries *desk = &w->plans;
    inquiry *made = memory_alloc(w->mem, sizeof *made);
    if (!made || !array_reserve(w->mem, &desk->queue, 1) ||
        !map_put(w->mem, &desk->by_question, map_address(question), made)) {
        memory_free(w->mem, made, sizeof *made);
        return NULL;
    }
    *made = like;
    made->question = symbol_hold(question);
    made->holders = 1;
    made->serial = desk->made++;
    if (like.basis)
        like.basis->holders++;
    if (like.owner)
        program_hold(like.owner);
    desk->queue.items[desk->queue.count++] = made;
    if (desk->budget && desk->spent >= (desk->behind ? desk->budget / 2 : desk->budget))
        return made;
    uint64_t slice = slice_of(desk, desk->behind ? GLANCES : SLICES);
    PROFILED(w, PART_SERVICE, "planning", serve(w, desk->queue.count - 1, slice));
    made->tried = made->done || !desk->behind;
    return made;
}

static inquiry *ask(world *w, inquiry like)
{
    inquiries *desk = &w->plans;
    const text *bytes = &desk->bytes;
    symbol *question =
        bytes->cut ? NULL : symbol_make(&w->shared->symbols, bytes->bytes, bytes->length);
    inquiry *found = inquiry_find(w, question);
    if (like.basis)
        (found ? &desk->hits : &desk->searches)[0]++;
    if (found && !found->holders++)
        take_from_idle(desk, found);
    else if (!found && question)
        found = enqueue(w, question, like);
    if (found && like.owner)
        inquiry_give_domain(w, found, like.owner, like.puzzle.domain);
    symbol_drop(question);
    return found;
}

void inquiry_give_domain(world *w, inquiry *basis, program *owner, const domain *of)
{
    if (basis->owner)
        return;
    basis->owner = program_hold(owner);
    basis->puzzle = (puzzle){of, {w->mem}};
}

inquiry *inquiry_ground(world *w, program *owner, const domain *of)
{
    return ask(w, (inquiry){.owner = owner, .puzzle = {of, {w->mem}}});
}

inquiry *inquiry_search(world *w, inquiry *basis)
{
    return ask(w, (inquiry){.basis = basis});
}

void inquiries_free(world *w)
{
    inquiries *desk = &w->plans;
    while (desk->queue.count)
        finish(w, desk->queue.items[0]);
    trim(w, 0, 0);
    for (uint32_t cursor = 0; desk->by_question.count; cursor = 0)
        destroy(w, map_next(&desk->by_question, &cursor));
    for (uint32_t i = 0; i < desk->spares.count; i++)
        strips_search_free(desk->spares.items[i]);
    array_free(w->mem, &desk->spares);
    map_free(w->mem, &desk->by_question);
    array_free(w->mem, &desk->queue);
    array_free(w->mem, &desk->idle);
    array_free(w->mem, &desk->marks);
    array_free(w->mem, &desk->listed);
    text_free(&desk->bytes);
}
