/* What all senses share: their beats, inputs and reports, and the service that runs them. */
#include "base/hash.h"
#include "core/act.h"
#include "core/chores.h"
#include "space/memories.h"
#include "space/sense.h"

#include <math.h>

/* ---- Building ---- */

bool sense_add(brain *mind, const sense *draft)
{
    sense *added = arena_alloc(&mind->program->arena, sizeof *added);
    if (!added)
        return false;
    *added = *draft;
    added->body = body_keys_of(mind);
    added->offset = program_reserve(mind->program, sizeof(organs));
    added->next = brain_senses(mind);
    mind->parts[SERVICE_SENSES] = (brain_part){&senses_service, added};
    return true;
}

/* An expression belongs to an act, so the sense gets one that is in no tree. */
const expression *sense_compile(brain *mind, symbol *name, const char *where, const char *source,
                                size_t length, bool is_number, fault *into)
{
    node *owner = arena_alloc(&mind->program->arena, sizeof *owner);
    if (!owner) {
        fault_no_memory(into);
        return NULL;
    }
    *owner = (node){.program = mind->program, .scope = mind->keys, .name = name, .where = where};
    const expression *made = expression_compile(owner, source, length, into);
    wits_type type = made && is_number ? expression_type(made) : WITS_NIL;
    if (type != WITS_NIL && type != WITS_NUMBER && type != WITS_INTEGER) {
        fault_set(into, WITS_ERROR_LOAD, "\"%.80s\" must be a number, not %s", made->source,
                  type_phrase(type));
        made = NULL;
    }
    if (!made && into->status != WITS_ERROR_MEMORY)
        node_blame(owner, into);
    return made;
}

/* ---- Inputs and beats ---- */

void sense_fail(seat at, const sense *of)
{
    fault *why = &at.block->world->fault;
    if (why->status != WITS_ERROR_LOAD) /* that begins with a script's line */
        fault_prefix(why, "sense \"%s\": ", of->name->bytes);
    report_fault(at, NULL, NULL);
}

/* Only its type and its number or truth may be used. A failure has been reported. */
static bool evaluate(seat at, const sense *of, const sense_input *input, value *out)
{
    world *w = at.block->world;
    *out = input->constant;
    if (input->expression) {
        frame f = frame_of(at.block);
        if (expression_value(input->expression, &f, at.lane, out))
            return true;
        sense_fail(at, of);
        return false;
    }
    if (!input->function)
        return true;
    value result = value_nil();
    script_call call = {at, .function = input->function, .wish = WANT_VALUE, .result = &result};
    bool failed = w->script->call(w, &call) == SCRIPT_ERROR;
    if (failed)
        report_problem(at, NULL, NULL);
    *out = result;
    value_drop(w, &result);
    return !failed;
}

bool sense_is_off(seat at, const sense *of)
{
    value off;
    return (of->unless.expression || of->unless.function) &&
           (!evaluate(at, of, &of->unless, &off) || value_truth(&off));
}

double sense_amount(seat at, const sense *of)
{
    value amount = of->amount.constant;
    if (sense_is_off(at, of) ||
        (amount.type == WITS_NIL &&
         (!evaluate(at, of, &of->amount, &amount) || amount.type == WITS_NIL)))
        return -1;
    if (value_is_number(&amount) && !isnan(value_to_number(&amount)))
        return value_to_number(&amount);
    fault_set(&at.block->world->fault, WITS_ERROR_TYPE, "%s must be a number, not %s",
              of->type == SENSE_SCENT ? "strength" : "range",
              value_is_number(&amount) ? "NaN" : type_phrase(amount.type));
    sense_fail(at, of);
    return -1;
}

lanes sense_due(const block *home, const sense *of)
{
    const world *w = home->world;
    lanes able = block_settled(w, home);
    if (of->interval == 0 || !able)
        return able;
    return able & w->kernels->within(organs_of(home, of)->due, -INFINITY, w->now + TIME_SLACK);
}

void sense_beat(seat at, const sense *of)
{
    if (of->interval == 0)
        return;
    organs *all = organs_of(at.block, of);
    double last = all->begun & lane_bit(at.lane) ? all->due[at.lane] : -INFINITY;
    all->due[at.lane] = beat_after(at, last, of->interval);
    all->begun |= lane_bit(at.lane);
}

/* ---- Reports ---- */

/* A belief is left to expire, not unset. */
static bool write(seat at, const key *into, const value *given)
{
    cell to = cell_of_agent(at, into);
    return (given->type == WITS_NIL && into->age) || cell_write(&to, *given);
}

static bool unset(seat at, const key *into)
{
    return !into || write(at, into, &(value){WITS_NIL});
}

/* Each of these three has a quick way for the commonest case. */
static bool write_number(seat at, const key *into, double number)
{
    if (into && !key_is_plain_number(into))
        return write(at, into, &(value){WITS_NUMBER, {.number = number}});
    if (into)
        column_set_number(at.block, column_in(at.block->state, into), at.lane, number);
    return true;
}

static bool write_place(seat at, const key *into, const wits_vec *place)
{
    if (into && !key_is_plain(into))
        return write(at, into, &(value){WITS_VEC, {.vec = *place}});
    if (into)
        column_set_vec(at.block, column_in(at.block->state, into), at.lane, *place);
    return true;
}

static bool write_subject(seat at, const key *into, wits_agent subject)
{
    const column *values = column_in(at.block->state, into);
    bool held = values->present & lane_bit(at.lane);
    if (!into->age && (held ? ((const wits_agent *)column_numbers(values))[at.lane] : 0) == subject)
        return true;
    value given = value_alive(at.block->world, value_agent(subject));
    return write(at, into, &given);
}

bool sense_write_keys(seat at, const sense *of, uint32_t count, const percept *best)
{
    bool wants_agent = of->into && of->into->type == WITS_AGENT;
    if (!write_number(at, of->count_into, count) ||
        (wants_agent && !write_subject(at, of->into, best ? best->subject : 0)))
        return false;
    if (!best)
        return (wants_agent || unset(at, of->into)) && unset(at, of->kind_into) &&
               (of->type == SENSE_SMELL ? write_number(at, of->measure_into, 0)
                                        : unset(at, of->measure_into));
    return (wants_agent || write_place(at, of->into, &best->place)) &&
           write_place(at, of->place_into, &best->place) &&
           write_number(at, of->measure_into, best->measure) &&
           (of->kind_into && best->kind
                ? write(at, of->kind_into, &(value){WITS_STRING, {.string = best->kind}})
                : unset(at, of->kind_into));
}

/* A scent leads to a cell nearby, which is not where its source is. */
bool sense_report(seat at, const sense *of, const percept *all, uint32_t count, const percept *best)
{
    for (uint32_t i = 0; i < count; i++) {
        perception each = {of->name, of->type == SENSE_SMELL ? 0 : all[i].subject, all[i].place,
                           of->type == SENSE_SIGHT ? 1 : all[i].measure, all[i].kind};
        if (!memories_perceive(at, &each))
            return false;
    }
    return sense_write_keys(at, of, count, best);
}

bool sense_send(seat at, symbol *event_name, value payload)
{
    return !event_name || post_send(at, event_name, payload);
}

void sense_drop_pending(seat at, const sense *of, uint32_t count, wits_reason reason)
{
    percept_list *pending = &organs_of(at.block, of)->pending[at.lane];
    if (!count)
        return;
    for (uint32_t i = 0; i < count; i++) {
        symbol_drop(pending->items[i].kind);
        if (pending->items[i].ray)
            ray_close(at, pending->items[i].ray, reason);
    }
    array_drop_first(pending, count);
}

/* ---- The service. Despawns and swaps wait until its part of the tick is over. ---- */

static void begin_tick(world *w, void *state)
{
    sense_service *all = state;
    scents_advance(w, &all->scents);
    noises_carry(w, all);
    for (uint32_t group = 0; group < w->populations.count; group++) {
        const population *members = w->populations.items[group];
        for (const sense *of = brain_senses(members->brain); of; of = of->next) {
            if (of->type == SENSE_SIGHT)
                sight_run(w, members, of);
            else if (of->type == SENSE_HEARING)
                hearing_run(members, of);
            else if (of->type == SENSE_SMELL)
                smell_run(members, of);
            else
                scent_run(members, of);
        }
    }
}

static void forget(world *w, seat at, wits_reason reason)
{
    for (const sense *of = brain_senses(at.block->brain); of; of = of->next) {
        organs *all = organs_of(at.block, of);
        sense_drop_pending(at, of, all->pending[at.lane].count, reason);
        array_free(w->mem, &all->pending[at.lane]);
        array_free(w->mem, &all->seen[at.lane]);
        all->due[at.lane] = all->range[at.lane] = 0;
        all->begun &= ~lane_bit(at.lane);
        all->waiting &= ~lane_bit(at.lane);
        all->smelling &= ~lane_bit(at.lane);
    }
}

static void agent_gone(world *w, void *state, seat at)
{
    forget(w, at, WITS_REASON_DESPAWNED);
}

static void agent_swaps(world *w, void *state, seat from)
{
    forget(w, from, WITS_REASON_CANCELLED);
}

static uint64_t hash_stimulus(uint64_t hash, wits_vec place, double measure, const symbol *kind)
{
    return hash_word(hash_number(hash_vec(hash, place), measure), kind ? kind->hash : 0);
}

static uint64_t hash_organ(const organs *all, unsigned lane, uint64_t hash)
{
    hash = hash_number(hash, all->due[lane]);
    hash = hash_word(hash_word(hash, all->waiting >> lane & 1), all->smelling >> lane & 1);
    for (uint32_t i = 0; i < all->seen[lane].count; i++)
        hash = hash_word(hash, agent_id(all->seen[lane].items[i]));
    for (uint32_t i = 0; i < all->pending[lane].count; i++) {
        const percept *each = &all->pending[lane].items[i];
        hash = hash_stimulus(hash, each->place, each->measure, each->kind);
        hash = hash_word(hash_number(hash, each->muffled), agent_id(each->subject));
        if (each->ray)
            hash = hash_word(hash_word(hash, each->ray->outcome), ray_is_clear(each->ray));
    }
    return hash;
}

static uint64_t hash_senses(world *w, void *state, uint64_t hash)
{
    const sense_service *all = state;
    for (seat at = seat_next(w, (seat){0}); at.block; at = seat_next(w, at))
        for (const sense *of = brain_senses(at.block->brain); of; of = of->next)
            hash = hash_organ(organs_of(at.block, of), at.lane, hash);
    for (uint32_t i = 0; i < all->noises.count; i++) {
        const noise *each = &all->noises.items[i];
        hash = hash_stimulus(hash, each->made.place, each->made.strength, each->made.kind);
        hash = origin_hash(&each->from, hash);
    }
    return scents_hash(&all->scents, hash);
}

static void free_senses(world *w, void *state)
{
    sense_service *all = state;
    noises_drop(all, all->noises.count);
    array_free(w->mem, &all->noises);
    scents_free(w, &all->scents);
    for (uint32_t i = 0; i < all->sightings.count; i++)
        array_free(w->mem, &all->sightings.items[i]);
    array_free(w->mem, &all->sightings);
    array_free(w->mem, &all->looks);
    array_free(w->mem, &all->looks_by_band);
    array_free(w->mem, &all->band_starts);
    array_free(w->mem, &all->listeners);
    array_free(w->mem, &all->percepts);
    array_free(w->mem, &all->ids);
}

const service_kind senses_service = {SERVICE_SENSES,
                                     sizeof(sense_service),
                                     .begin_tick = begin_tick,
                                     .agent_gone = agent_gone,
                                     .agent_swaps = agent_swaps,
                                     .hash = hash_senses,
                                     .keep = senses_keep,
                                     "senses",
                                     1,
                                     .keep_agent = senses_keep_agent,
                                     .free = free_senses};
