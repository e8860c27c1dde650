#include "inspect/walk.h"

static value field_value(field_type type, const void *field)
{
    if (type == FIELD_COUNT)
        return (value){WITS_INTEGER, {.integer = *(const uint32_t *)field}};
    if (type == FIELD_NUMBER || type == FIELD_TIME)
        return value_number(*(const double *)field);
    if (type == FIELD_SYMBOL && *(symbol *const *)field)
        return value_string(*(symbol *const *)field);
    if (type == FIELD_REF && *(const script_ref *)field)
        return (value){WITS_TABLE, {.table = *(const script_ref *)field}};
    return type == FIELD_VALUE ? *(const value *)field : value_nil();
}

static void show_cell(viewer *to, cell from)
{
    value held = cell_read(&from);
    to->key(to, from.name, &held);
}

void show_state(viewer *to, const frame *f, const node *n, unsigned lane)
{
    bool running = act_running(f, n) & lane_bit(lane);
    for (size_t i = 0; i < n->kind->field_count; i++) {
        const state_field *field = &n->kind->fields[i];
        if (running || field->lasting) {
            value held = field_value(field->type, (char *)act_state(f, n, lane) + field->offset);
            to->field(to, field, &held);
        }
    }
    for (const key *each = running && n->own_keys ? n->own_keys->first : NULL; each;
         each = each->next)
        show_cell(to, cell_in_frame(f, each, lane));
}

void show_keys(viewer *to, seat at)
{
    for (const key *each = at.block->brain->keys->first; each; each = each->next)
        show_cell(to, cell_of_agent(at, each));
    const agent_extras *extras = seat_extras(at);
    uint32_t cursor = 0;
    for (const loose_key *each; extras && (each = map_next(&extras->loose, &cursor));)
        to->key(to, each->name, &each->held);
}

void show_board(viewer *to, world *w, board *of)
{
    for (const key *each = of->keys.first; each; each = each->next)
        show_cell(to, cell_of_board(w, of, each));
}
