#include "core/details.h"

#include "core/why.h"

#include <string.h>

void detail_number(details *d, const char *name, double number)
{
    value given = value_number(number);
    d->put(d, name, &given);
}

void detail_text(details *d, const char *name, const char *string)
{
    d->put_text(d, name, string, strlen(string));
}

void detail_flag(details *d, const char *name, bool set)
{
    value yes = value_boolean(true);
    if (set)
        d->put(d, name, &yes);
}

void detail_words(details *d, const char *name)
{
    d->cut |= d->words.cut;
    d->put_text(d, name, text_string(&d->words), d->words.length);
    text_clear(&d->words);
}

bool symbol_is_packed(const symbol *of)
{
    for (size_t i = 0; i < of->length; i++)
        if ((unsigned char)of->bytes[i] < '\t')
            return true;
    return false;
}

static void describe_values(details *d, const char *name, const value_list *list)
{
    d->open(d, name, true);
    for (uint32_t i = 0; i < list->count; i++)
        d->put(d, NULL, &list->items[i]);
    d->close(d, true);
}

static void describe_parameter(details *d, const act_param *param, const void *field)
{
    switch (param->type) {
    case PARAM_NUMBER:
        if (*(const double *)field != 0)
            detail_number(d, param->name, *(const double *)field);
        break;
    case PARAM_BOOLEAN:
        detail_flag(d, param->name, *(const bool *)field);
        break;
    case PARAM_SYMBOL:
    case PARAM_REMARK: {
        const symbol *given = *(symbol *const *)field;
        if (given && given->length && !symbol_is_packed(given))
            detail_text(d, param->name, given->bytes);
        break;
    }
    case PARAM_VALUES:
        if (((const value_list *)field)->count)
            describe_values(d, param->name, field);
        break;
    case PARAM_ARGS:
        if (((const script_args *)field)->count)
            d->put_arguments(d, param->name, *(const script_args *)field);
        break;
    case PARAM_FORMULA:
        if (((const formula *)field)->act) {
            explain_source(&d->words, field);
            detail_words(d, param->name);
        }
        break;
    case PARAM_ASSIGNMENTS:
        if (*(const expression *const *)field)
            detail_text(d, param->name, (*(const expression *const *)field)->source);
        break;
    default:
        break;
    }
}

void act_describe(details *d, const node *n)
{
    const act_kind *kind = n->kind;
    d->open(d, "parameters", false);
    for (size_t i = 0; i < kind->param_count; i++)
        describe_parameter(d, &kind->params[i], (const char *)n->def + kind->params[i].offset);
    d->close(d, false);
    d->open(d, "times", true);
    for (size_t i = 0; i < kind->field_count; i++)
        if (kind->fields[i].type == FIELD_TIME)
            detail_text(d, NULL, kind->fields[i].name);
    d->close(d, true);
    if (kind->describe)
        kind->describe(d, n);
}
