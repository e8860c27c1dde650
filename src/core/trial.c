#include "core/trial.h"

#include "core/drift.h"

static bool store(trial *copy, const cell *to, value given)
{
    world *w = to->world;
    if (!array_reserve(w->mem, &copy->changes, 1))
        return fault_no_memory(&w->fault);
    trial_change *change = &copy->changes.items[copy->changes.count++];
    *change = (trial_change){*to, value_hold(w, cell_read(to))};
    if (key_drifts(to->key)) {
        change->base = column_numbers(to->column)[cell_lane(to)];
        change->since = drift_times(to->key, to->column)[cell_lane(to)];
    }
    cell_store(to, given);
    return true;
}

/* The age of an unset belief reads as unset too, so it could not be put back, and is left alone. */
static bool renew(trial *copy, const cell *belief)
{
    cell age = cell_of_agent(belief->owner, belief->key->age);
    return cell_read(&age).type == WITS_NIL || store(copy, &age, value_number(0));
}

bool trial_write(trial *copy, const cell *to, value given)
{
    world *w = to->world;
    if (!to->key || to->key->read_only)
        return fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                         "a plan can change only keys that a blackboard declares, not \"%s\",",
                         to->name->bytes);
    return key_accepts(to->name, to->key->type, &given, &w->fault) && store(copy, to, given) &&
           (!to->key->age || renew(copy, to));
}

void trial_undo(world *w, trial *copy, uint32_t kept)
{
    while (copy->changes.count > kept) {
        trial_change *change = &copy->changes.items[--copy->changes.count];
        const cell *to = &change->at;
        cell_store(to, change->old);
        if (key_drifts(to->key)) {
            column_numbers(to->column)[cell_lane(to)] = change->base;
            drift_times(to->key, to->column)[cell_lane(to)] = change->since;
        }
        value_drop(w, &change->old);
    }
    if (!kept)
        array_free(w->mem, &copy->changes);
}
