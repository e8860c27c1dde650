#include "space/area.h"

#include "core/term.h"
#include "space/sense.h"

static bool check_sense(const brain *mind, const symbol *name, fault *into)
{
    nearest search = {name->bytes};
    for (const sense *of = brain_senses(mind); of; of = of->next) {
        if (of->name == name)
            return true;
        nearest_offer(&search, of->name->bytes);
    }
    fault_set(into, WITS_ERROR_LOAD, "the brain has no sense \"%.80s\"", name->bytes);
    fault_suggest(into, &search);
    return false;
}

bool area_prepare(node *n, fault *into)
{
    area *def = n->def;
    symbol **tags = (symbol **)arena_alloc(&n->program->arena, def->tags.count * sizeof(symbol *));
    if (!tags)
        return fault_no_memory(into);
    for (uint32_t i = 0; i < def->tags.count; i++)
        tags[i] = def->tags.items[i].as.string;
    def->filter.tags = (tag_list){tags, def->tags.count};
    body_filter_set_team(&def->filter, def->team);
    def->body = body_keys_of(n->program->brain);
    if (def->team && !def->filter.team && !def->body.team)
        return fault_set(into, WITS_ERROR_LOAD, "team = \"%s\" needs the string key \"team\"",
                         def->team->bytes);
    return (!def->sense || check_sense(n->program->brain, def->sense, into)) &&
           place_check(&def->place, into) && amount_check(&def->radius, "the distance", into);
}

bool area_find_key(const node *n, symbol *name, wits_type type, const key **found, fault *into)
{
    if (!act_find_key(n, name, found, into))
        return false;
    return !*found || (*found)->type == type ||
           fault_set(into, WITS_ERROR_LOAD, "key \"%.80s\" must hold %s, not %s", name->bytes,
                     type_phrase(type), type_phrase((*found)->type));
}

outcome area_tick_each(frame *f, const node *n, lanes set,
                       bool (*run)(frame *f, const node *n, unsigned lane))
{
    lanes done = 0;
    EACH_LANE (lane, set)
        done |= run(f, n, lane) ? lane_bit(lane) : 0;
    return (outcome){done, set & ~done};
}

void area_fixed_number(const formula *of, double *number)
{
    const term *root = of->expression ? of->expression->root : NULL;
    if (root && root->op == TERM_CONSTANT && value_is_number(&root->constant))
        *number = value_to_number(&root->constant);
}

area_status area_read(frame *f, const node *n, unsigned lane, double usual, record_query *out)
{
    const area *def = n->def;
    *out = (record_query){body_filter_for(def->filter, (seat){f->block, lane}, def->body.team),
                          def->sense, .radius = usual, .max_age = def->max_age};
    if (area_is_placed(def) && !place_read(f, n, lane, &def->place, &out->centre, &out->subject))
        return act_halted(f, lane) ? AREA_ERROR : AREA_UNSET;
    return amount_read(f, &def->radius, lane, "the distance", &out->radius) ? AREA_FOUND
                                                                            : AREA_ERROR;
}

bool area_write(frame *f, const node *n, unsigned lane, const key *of, symbol *name, value given)
{
    cell to = cell_named(f, of, name, lane);
    bool written = cell_write(&to, given);
    if (!written)
        act_fail(f, n, lane);
    return written;
}

text *area_explain(explainer *x, const frame *f, const node *n, const node *part,
                   area_status status)
{
    text *out = explain_begin(x, f, n);
    text_format(out, "%s ", node_label(n));
    if (status == AREA_FOUND)
        return out;
    text_add(out, "failed");
    if (status == AREA_UNSET) {
        text_add(out, ": ");
        explain_source(out, &((const area *)part->def)->place.target);
        text_add(out, " gives no place");
    }
    return NULL;
}
