/* For changes.c: how an observer writes its groups, and the values in them. */
#ifndef WITS_PERSIST_GROUPS_H
#define WITS_PERSIST_GROUPS_H

#include "core/world.h"
#include "persist/changes.h"

enum { LONGEST_STRING = 200 };

static ALWAYS_INLINE void put_total(observer *o, uint64_t total)
{
    if (archive_has_room(&o->out, LONGEST_VARINT))
        o->out.at = put_varint(o->out.at, total);
}

static ALWAYS_INLINE void begin_group(observer *o, aspect of, span name)
{
    put_total(o, of);
    tape_write_text(&o->out, name);
    o->last_id = 0;
}

/* Ids go as steps from the last, with 0 kept for the end of the group. */
static ALWAYS_INLINE void put_at(observer *o, uint32_t id, wits_value *shown)
{
    int64_t step = (int64_t)id - o->last_id;
    put_total(o, zigzag(step + (step >= 0)));
    o->last_id = id;
    tape_write_value(&o->out, shown);
}

/* Copying a value that has just been made stalls the processor, so hot code uses put_at. */
static inline void put(observer *o, uint32_t id, wits_value shown)
{
    put_at(o, id, &shown);
}

static ALWAYS_INLINE void end_group(observer *o)
{
    put_total(o, 0);
}

static inline void put_alone(observer *o, aspect of, const char *name, uint32_t id,
                             wits_value shown)
{
    begin_group(o, of, span_of(name));
    put(o, id, shown);
    end_group(o);
}

static inline wits_value digest(wits_type type, uint64_t hash)
{
    return (wits_value){type, {.integer = (int64_t)hash}};
}

static inline wits_value yes_or_nil(bool yes)
{
    return (wits_value){yes ? WITS_BOOLEAN : WITS_NIL, {.boolean = yes}};
}

static ALWAYS_INLINE void show_number(wits_value *shown, double number)
{
    shown->type = number_to_integer(number, &shown->as.integer) ? WITS_INTEGER : WITS_NUMBER;
    if (shown->type == WITS_NUMBER)
        shown->as.number = number;
}

static ALWAYS_INLINE void show_vec(wits_value *shown, const wits_vec *vec)
{
    shown->type = WITS_VEC;
    shown->as.vec = (wits_vec){vec->x + 0.0, vec->y + 0.0, vec->z + 0.0};
}

/* Values that hash alike are shown alike. */
static inline wits_value show(world *w, value of)
{
    wits_value shown = value_to_host(&of);
    if (of.type == WITS_NUMBER)
        show_number(&shown, of.as.number);
    else if (of.type == WITS_VEC)
        show_vec(&shown, &of.as.vec);
    else if (of.type == WITS_AGENT)
        shown.as.agent -= agent_number(of.as.agent);
    else if (of.type >= WITS_TABLE)
        shown = digest(of.type, value_hash(w, 0, &of));
    else if (of.type == WITS_STRING && (of.as.string->length > LONGEST_STRING ||
                                        strlen(shown.as.string) < of.as.string->length))
        shown = digest(WITS_TABLE, of.as.string->hash);
    return shown;
}

#endif
