#include "core/blackboard.h"

#include "core/act.h"
#include "core/chores.h"

#include <math.h>

column *column_in_frame(const frame *f, const key *of)
{
    if (of->wide)
        return column_in(f->block->state, of);
    while (f->program != of->owner)
        f = f->outer;
    return column_in(f->state, of);
}

cell cell_in_frame(const frame *f, const key *of, unsigned lane)
{
    return (cell){f->world, {f->block, lane}, of, column_in_frame(f, of), of->name};
}

cell cell_named(const frame *f, const key *of, symbol *name, unsigned lane)
{
    return of ? cell_in_frame(f, of, lane) : (cell){f->world, {f->block, lane}, .name = name};
}

/* The innermost keys that the running script sees on this agent. */
static const scope *visible_scope(const world *w, seat owner)
{
    if (!owner.block)
        return &w->board.keys;
    const script_call *call = w->call;
    bool own_act = call && call->node && seat_equal(call->self, owner);
    return own_act ? call->node->scope : owner.block->brain->keys;
}

bool cell_find(world *w, seat owner, symbol *name, cell *found)
{
    const key *declared = scope_find(visible_scope(w, owner), name);
    if (!owner.block) {
        if (declared)
            *found = cell_of_world(w, declared);
        return declared;
    }
    if (!declared)
        *found = (cell){w, owner, .name = name};
    else if (declared->wide)
        *found = cell_of_agent(owner, declared);
    else
        *found = cell_in_frame(w->call->frame, declared, owner.lane);
    return declared || owner.block->brain->open || loose_find(owner, name);
}

static bool offer_mend(const nearest *search, fault *into)
{
    return search->best ? fault_suggest(into, search)
                        : fault_append(into, "; declare it in its blackboard");
}

bool cell_refuse(world *w, seat owner, nearest *search)
{
    if (!owner.block)
        return board_refuse(&w->board, search, &w->fault);
    scope_offer(visible_scope(w, owner), search);
    return key_refuse(owner.block->brain, search, &w->fault);
}

bool board_refuse(const board *of, nearest *search, fault *into)
{
    scope_offer(&of->keys, search);
    fault_set(into, WITS_ERROR_ARGUMENT, "no key \"%.80s\" in %s", search->wanted, board_title(of));
    return offer_mend(search, into);
}

bool key_refuse(const brain *mind, const nearest *search, fault *into)
{
    fault_set(into, WITS_ERROR_ARGUMENT, "no key \"%.80s\" in brain \"%s\"", search->wanted,
              mind->name->bytes);
    return offer_mend(search, into);
}

value cell_read(const cell *from)
{
    if (from->key)
        return column_read(from->world, from->key, from->column, cell_lane(from));
    const loose_key *loose = loose_find(from->owner, from->name);
    return loose ? value_alive(from->world, loose->held) : value_nil();
}

value cell_read_tested(const cell *from)
{
    const column *values = from->column;
    if (!from->key || !(values->shadowed & ~values->tested & lane_bit(cell_lane(from))))
        return cell_read(from);
    double old = values->shadow[cell_lane(from)];
    if (isnan(old))
        return value_nil();
    return from->key->type == WITS_BOOLEAN ? value_boolean(old != 0) : value_number(old);
}

bool column_make_shadow(world *w, column *values)
{
    values->shadow = memory_alloc(w->mem, LANE_COUNT * sizeof(double));
    return values->shadow;
}

static void keep_shadow(const cell *of, const value *old)
{
    wits_type type = of->key->type;
    column *values = of->column;
    if (!of->key->wide || type > WITS_INTEGER || key_drifts(of->key) ||
        !(values->shadow || column_make_shadow(of->world, values)))
        return;
    values->shadowed |= lane_bit(of->owner.lane);
    values->shadow[of->owner.lane] = old->type == WITS_NIL  ? NAN
                                     : type == WITS_BOOLEAN ? old->as.boolean
                                                            : value_to_number(old);
}

static bool write_loose(const cell *to, value given)
{
    world *w = to->world;
    loose_key *loose = loose_find(to->owner, to->name);
    if (!key_accepts(to->name, loose ? loose->type : WITS_NIL, &given, &w->fault))
        return false;
    if (loose ? value_equal(w, &loose->held, &given) : given.type == WITS_NIL)
        return true;
    if (!loose && !(loose = loose_add(to->owner, to->name, WITS_NIL)))
        return fault_no_memory(&w->fault);
    value old = loose->held;
    loose->held = value_hold(w, given);
    value_drop(w, &old);
    if (given.type == WITS_NIL && loose->type == WITS_NIL)
        loose_remove(to->owner, loose);
    seat_disturb(to->owner);
    return true;
}

void cell_store(const cell *to, value given)
{
    column_store(to->world, to->key, to->column, cell_lane(to), given);
    if (to->owner.block && to->key->wide &&
        (to->key->type == WITS_VEC || to->key->type == WITS_STRING))
        seat_note_move(to->owner);
}

/* A path key takes a script's list as the path that it stands for. */
static bool write_as_route(const cell *to, script_ref list)
{
    world *w = to->world;
    value route = {WITS_PATH, {.string = w->script->route(w, list)}};
    bool written = route.as.string ? cell_write(to, route)
                                   : fault_prefix(&w->fault, "key \"%s\": ", to->name->bytes);
    value_drop(w, &route);
    return written;
}

bool cell_write(const cell *to, value given)
{
    if (!to->key)
        return write_loose(to, given);
    if (UNLIKELY(to->key->type == WITS_PATH && given.type == WITS_TABLE))
        return write_as_route(to, given.as.table);
    world *w = to->world;
    if (!key_is_writable(to->key, &w->fault) ||
        !key_accepts(to->name, to->key->type, &given, &w->fault))
        return false;
    if (UNLIKELY(to->board) && to->board->vet && !to->board->vet(w, to->board, to->key, &given))
        return false;
    if (UNLIKELY(to->key->age))
        belief_renew(to);
    value old = cell_read(to);
    if (value_equal(w, &old, &given))
        return true;

    lanes bit = lane_bit(cell_lane(to));
    if (to->key->watcher && !(to->column->changed & bit)) {
        if (!watch_note(w, to->owner, to->name, old))
            return false;
        to->column->changed |= bit;
    }
    if (to->column->tested & bit) {
        to->column->tested &= ~bit;
        keep_shadow(to, &old);
        if (to->owner.block)
            seat_wake(to->owner);
        else
            board_wake(w, to->board);
    }
    if (to->owner.block)
        to->owner.block->stale |= lane_bit(to->owner.lane);
    cell_store(to, given);
    return true;
}

void column_set_tested_number(block *home, column *values, unsigned lane, double number)
{
    lanes bit = lane_bit(lane);
    double old = column_numbers(values)[lane];
    if (old == number)
        return;
    values->tested &= ~bit;
    home->awake |= bit;
    if (values->shadow || column_make_shadow(home->world, values)) {
        values->shadow[lane] = old;
        values->shadowed |= bit;
    }
    home->stale |= bit;
    values->present |= bit;
    column_numbers(values)[lane] = number + 0.0;
}

void column_set_numbers(block *home, column *values, lanes set, const double *numbers)
{
    const lane_kernels *kernels = home->world->kernels;
    double *old = column_numbers(values);
    lanes woken = set & values->tested;
    if (woken)
        woken &= ~kernels->compare[COMPARE_EQUAL]((operand){old}, (operand){numbers});
    if (woken) {
        lanes kept = values->shadowed & ~values->tested;
        values->tested &= ~woken;
        home->awake |= woken;
        if (values->shadow || column_make_shadow(home->world, values)) {
            kernels->store(values->shadow, old, ~kept);
            values->shadowed |= woken;
        }
    }
    home->stale |= set;
    values->present |= set;
    kernels->store(old, numbers, set);
}

bool cell_reset(const cell *to)
{
    world *w = to->world;
    if (!to->key->initial_table)
        return cell_write(to, to->key->initial);
    value copy = {WITS_TABLE, {.table = w->script->copy(w, to->key->initial_table)}};
    bool written = copy.as.table && cell_write(to, copy);
    value_drop(w, &copy);
    return written;
}

bool blackboard_clear(world *w, seat owner)
{
    for (const key *each = (owner.block ? owner.block->brain->keys : &w->board.keys)->first; each;
         each = each->next) {
        cell to = owner.block ? cell_of_agent(owner, each) : cell_of_world(w, each);
        if (!each->read_only && !cell_write(&to, value_nil()))
            return false;
    }
    /* A removal may move another entry into the place just passed, so look there again. */
    agent_extras *extras = owner.block ? seat_extras(owner) : NULL;
    uint32_t cursor = 0;
    for (loose_key *each; extras && (each = map_next(&extras->loose, &cursor));) {
        cursor -= each->type == WITS_NIL;
        if (each->type == WITS_NIL)
            loose_remove(owner, each);
        else
            value_drop(w, &each->held);
        seat_disturb(owner);
    }
    return true;
}

loose_key *loose_find(seat owner, const symbol *name)
{
    const agent_extras *extras = seat_extras(owner);
    return extras && name ? map_get(&extras->loose, map_address(name)) : NULL;
}

loose_key *loose_add(seat owner, symbol *name, wits_type type)
{
    loose_key *loose = loose_find(owner, name);
    if (loose)
        return loose;
    memory *mem = owner.block->world->mem;
    agent_extras *extras = seat_make_extras(owner);
    loose = extras ? map_add(mem, &extras->loose, map_address(name), sizeof *loose) : NULL;
    if (loose)
        *loose = (loose_key){symbol_hold(name), type, value_nil()};
    return loose;
}

void loose_remove(seat owner, loose_key *gone)
{
    world *w = owner.block->world;
    map_remove(&seat_extras(owner)->loose, map_address(gone->name));
    symbol_drop(gone->name);
    value_drop(w, &gone->held);
    memory_free(w->mem, gone, sizeof *gone);
}
