#include "core/describe.h"

#include "core/world.h"

#include <inttypes.h>

void pen_vec(pen *p, wits_vec vec)
{
    pen_open(p, '[');
    pen_number(p, vec.x);
    pen_number(p, vec.y);
    pen_number(p, vec.z);
    pen_close(p, ']');
}

void pen_other(pen *p, const char *words)
{
    pen_open(p, '{');
    pen_string(pen_key(p, "other"), words);
    pen_close(p, '}');
}

static void pen_integer(pen *p, int64_t integer)
{
    if (integer >= -((int64_t)1 << 53) && integer <= (int64_t)1 << 53) {
        pen_number(p, (double)integer);
        return;
    }
    char digits[24];
    text out = text_in(digits, sizeof digits);
    text_format(&out, "%" PRId64, integer);
    pen_other(p, digits);
}

void pen_value(pen *p, world *w, const value *of)
{
    switch (w ? value_alive(w, *of).type : of->type) {
    case WITS_NIL:
        pen_null(p);
        break;
    case WITS_BOOLEAN:
        pen_boolean(p, of->as.boolean);
        break;
    case WITS_NUMBER:
        pen_number(p, of->as.number);
        break;
    case WITS_INTEGER:
        pen_integer(p, of->as.integer);
        break;
    case WITS_STRING:
        pen_bytes(p, of->as.string->bytes, of->as.string->length);
        break;
    case WITS_VEC:
        pen_open(p, '{');
        pen_vec(pen_key(p, "vec"), of->as.vec);
        pen_close(p, '}');
        break;
    case WITS_AGENT:
        pen_open(p, '{');
        pen_number(pen_key(p, "agent"), agent_id(of->as.agent));
        pen_close(p, '}');
        break;
    default:
        if (w)
            w->script->describe(w, of, p);
        else
            pen_other(p, type_phrase(of->type));
    }
}
