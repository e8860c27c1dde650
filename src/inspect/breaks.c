#include "inspect/breaks.h"

#include "core/world.h"

static break_point *find(break_list *list, const char *act, uint64_t agent)
{
    for (break_point *each = list->items; each < array_end(list); each++)
        if (each->agent == agent && strcmp(text_string(&each->act), act) == 0)
            return each;
    return NULL;
}

bool breaks_add(break_list *list, const char *act, uint64_t agent)
{
    if (find(list, act, agent))
        return true;
    if (!*act || list->count == LIVE_BREAKS)
        return false;
    break_point made = {{list->mem}, agent};
    text_add(&made.act, act);
    if (made.act.cut) {
        text_free(&made.act);
        return false;
    }
    list->items[list->count++] = made;
    return true;
}

void breaks_remove(break_list *list, const char *act, uint64_t agent)
{
    break_point *found = find(list, act, agent);
    if (!found)
        return;
    text_free(&found->act);
    array_remove(list, (uint32_t)(found - list->items));
}

static const char *path_of(const trace_entry *entry, text *path)
{
    text_clear(path);
    if (entry->path)
        text_add(path, entry->path->bytes);
    else
        node_path(entry->act, path);
    return text_string(path);
}

bool breaks_match(const break_list *list, const trace_entry *entry, text *path)
{
    if (entry->step != TRACE_START)
        return false;
    const char *label = node_label(entry->act);
    for (const break_point *each = list->items; each < array_end(list); each++) {
        const char *wanted = text_string(&each->act);
        /* A path has its act's label in it, which spares making most paths. */
        if ((each->agent && each->agent != agent_id(entry->head.agent)) || !strstr(wanted, label))
            continue;
        if (strcmp(wanted, path_of(entry, path)) == 0 || strcmp(wanted, label) == 0)
            return true;
    }
    return false;
}

void breaks_write(const break_list *list, pen *p)
{
    pen_open(p, '[');
    for (const break_point *each = list->items; each < array_end(list); each++) {
        pen_open(p, '{');
        pen_string(pen_key(p, "act"), text_string(&each->act));
        pen_number(pen_key(p, "agent"), (double)each->agent);
        pen_close(p, '}');
    }
    pen_close(p, ']');
}

void breaks_free(break_list *list)
{
    while (list->count)
        text_free(&list->items[--list->count].act);
}
