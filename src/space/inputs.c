#include "space/inputs.h"

#include "space/vectors.h"

static bool may_be(const formula *of, wits_type one, wits_type other)
{
    wits_type type = of->expression ? expression_type(of->expression) : WITS_NIL;
    return type == WITS_NIL || type == one || type == other;
}

bool place_check(const place_input *of, fault *into)
{
    const expression *source = of->target.expression;
    return may_be(&of->target, WITS_VEC, WITS_AGENT) ||
           fault_set(into, WITS_ERROR_LOAD, "a place is a vec or an agent, but \"%.80s\" is %s",
                     source->source, type_phrase(expression_type(source)));
}

bool list_check(const formula *of, fault *into)
{
    return may_be(of, WITS_TABLE, WITS_PATH) ||
           fault_set(into, WITS_ERROR_LOAD, "it needs a path or a list, but \"%.80s\" is %s",
                     of->expression->source, type_phrase(expression_type(of->expression)));
}

bool amount_check(const formula *of, const char *name, fault *into)
{
    return may_be(of, WITS_NUMBER, WITS_INTEGER) ||
           fault_set(into, WITS_ERROR_LOAD, "%s must be a number, but \"%.80s\" is %s", name,
                     of->expression->source, type_phrase(expression_type(of->expression)));
}

bool body_require(const node *n, body_keys *found, fault *into)
{
    *found = body_keys_of(n->program->brain);
    return found->pos ||
           fault_set(into, WITS_ERROR_LOAD,
                     "%s needs a vec key \"pos\"; put pos = wits.vec() in the brain's blackboard",
                     n->kind->name);
}

static bool check_point(frame *f, const node *n, unsigned lane, const char *name, wits_vec point)
{
    if (fabs(point.x) <= SPACE_LIMIT && fabs(point.y) <= SPACE_LIMIT &&
        fabs(point.z) <= SPACE_LIMIT)
        return true;
    char shown[112];
    text out = text_in(shown, sizeof shown);
    point_describe(&out, point);
    fault_set(&f->world->fault, WITS_ERROR_ARGUMENT, "%s must be within 1e15 of the origin, not %s",
              name, shown);
    return act_fail(f, n, lane);
}

bool place_take(frame *f, const node *n, unsigned lane, const value *of, wits_vec *out)
{
    world *w = f->world;
    if (body_place_of(w, of, out))
        return check_point(f, n, lane, "a place", *out);
    seat other = of->type == WITS_AGENT ? seat_of(w, of->as.agent) : (seat){0};
    if (other.block && !body_keys_of(other.block->brain).pos)
        fault_set(&w->fault, WITS_ERROR_TYPE,
                  "an agent of brain \"%.80s\" is no place, as it has no vec key \"pos\"",
                  other.block->brain->name->bytes);
    else if (of->type != WITS_AGENT && of->type != WITS_NIL)
        fault_set(&w->fault, WITS_ERROR_TYPE, "a place is a vec or an agent, not %s",
                  type_phrase(of->type));
    else
        return false;
    return act_fail(f, n, lane);
}

bool place_read(frame *f, const node *n, unsigned lane, const place_input *of, wits_vec *out,
                wits_agent *who)
{
    value found = of->point.count ? of->point.items[0] : value_nil();
    bool known = (!of->target.act || formula_value(f, &of->target, lane, &found)) &&
                 place_take(f, n, lane, &found, out);
    if (who)
        *who = found.type == WITS_AGENT ? found.as.agent : 0;
    value_drop(f->world, &found);
    return known;
}

bool amount_take(frame *f, const node *n, unsigned lane, const value *of, const char *name,
                 double *out)
{
    double number = value_is_number(of) ? value_to_number(of) : NAN;
    if (number >= 0) {
        *out = number_least(number, SPACE_LIMIT);
        return true;
    }
    fault_set(&f->world->fault, WITS_ERROR_TYPE, "%s must be a number, 0 or more, not %s", name,
              value_is_number(of) ? number_text(number, 14).bytes : type_phrase(of->type));
    return act_fail(f, n, lane);
}

bool amount_read(frame *f, const formula *of, unsigned lane, const char *name, double *out)
{
    if (!of->act)
        return true;
    value found;
    bool known =
        formula_value(f, of, lane, &found) && amount_take(f, of->act, lane, &found, name, out);
    value_drop(f->world, &found);
    return known;
}

bool body_read_pos(frame *f, const node *n, unsigned lane, const key *pos, wits_vec *out)
{
    if (body_vec((seat){f->block, lane}, pos, out))
        return check_point(f, n, lane, "pos", *out);
    fault_set(&f->world->fault, WITS_ERROR_STATE, "pos is unset, so the agent is nowhere");
    return act_fail(f, n, lane);
}

bool body_write(frame *f, const node *n, unsigned lane, const key *to, wits_vec given)
{
    if (key_is_plain(to)) {
        wits_vec unsigned_zeros = vec_plus(given, (wits_vec){0});
        column_set_vec(f->block, column_in(f->block->state, to), lane, unsigned_zeros);
        return true;
    }
    cell into = cell_of_agent((seat){f->block, lane}, to);
    return cell_write(&into, value_vec(given)) || act_fail(f, n, lane);
}

bool body_face(frame *f, const node *n, unsigned lane, const key *facing, wits_vec way)
{
    double square = vec_dot(way, way);
    return !facing || square == 0 || isinf(square) || body_write(f, n, lane, facing, vec_unit(way));
}

void point_describe(text *out, wits_vec point)
{
    text_format(out, "(%s, %s, %s)", number_text(point.x, 6).bytes, number_text(point.y, 6).bytes,
                number_text(point.z, 6).bytes);
}

void explain_unset(explainer *x, const frame *f, const node *n, const formula *target)
{
    text *out = explain_begin(x, f, n);
    text_format(out, "%s failed: ", node_label(n));
    if (target && target->act)
        explain_source(out, target);
    else
        text_add(out, "its place");
    text_add(out, " is unset");
}
