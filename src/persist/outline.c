#include "persist/outline.h"

#include "base/hash.h"
#include "persist/saving.h"

/* ---- Making, writing and reading ---- */

/* Returns room for the items of a list, whose count is then 0 if that has failed. */
static void *keep_list(archive *a, arena *room, uint32_t *count, size_t item_size, size_t least)
{
    *count = archive_length(a, *count, least);
    void *items = *count ? arena_alloc(room, *count * item_size) : NULL;
    if (*count && !items)
        *count = archive_no_memory(a);
    return items;
}

/* Leaves a symbol that the archive holds. */
static void keep_borrowed(archive *a, symbol **name)
{
    symbol *held = symbol_hold(*name);
    archive_symbol(a, &held);
    *name = a->failed ? NULL : held;
    symbol_drop(held);
}

static void keep_name(archive *a, symbol **name)
{
    keep_borrowed(a, name);
    archive_check(a, *name, "a name");
}

static void keep_word(archive *a, symbol **name, const char *word)
{
    symbol *made = word ? runtime_symbol(a->world->shared, word) : NULL;
    if (word && !made)
        archive_no_memory(a);
    *name = made;
    keep_name(a, name);
    symbol_drop(made);
}

static void keep_keys(archive *a, arena *room, outline_keys *keys, const scope *source)
{
    keys->count = source ? source->count : 0;
    keys->items = keep_list(a, room, &keys->count, sizeof(outline_key), 4);
    const key *from = source ? source->first : NULL;
    for (uint32_t i = 0; i < keys->count; i++, from = from ? from->next : NULL) {
        outline_key *each = &keys->items[i];
        if (from)
            *each = (outline_key){from->name, from->type, from->drift, from->read_only};
        bool drifts = each->drift.rate != 0;
        keep_name(a, &each->name);
        each->type = (wits_type)archive_below(a, each->type, WITS_PATH + 1);
        archive_flag(a, &each->read_only);
        archive_flag(a, &drifts);
        archive_check(a, drifts ? each->type == WITS_NUMBER : each->type != WITS_NIL, "a key");
        if (drifts) {
            archive_number(a, &each->drift.rate);
            archive_number(a, &each->drift.least);
            archive_number(a, &each->drift.most);
        }
    }
}

qtable *node_qtable(const node *n)
{
    for (size_t i = 0; i < n->kind->param_count; i++)
        if (n->kind->params[i].type == PARAM_QTABLE)
            return *(qtable **)((char *)n->def + n->kind->params[i].offset);
    return NULL;
}

static void sketch(archive *a, outline_act *of, const node *n)
{
    *of = (outline_act){.name = n->name,
                        .print = node_print(n),
                        .is_part = n->traits & ACT_PART,
                        .keeps = n->kind->keep,
                        .flag_count = n->flag_count,
                        .qtable = qtable_number(a, node_qtable(n)),
                        .field_count = (uint32_t)n->kind->field_count,
                        .child_count = n->child_count};
    for (size_t i = 0; i < n->kind->param_count; i++)
        of->formula_count += n->kind->params[i].type == PARAM_FORMULA;
}

static uint64_t shape_begins(const char *kind, const symbol *name)
{
    return hash_string(name ? name->hash : 0, kind);
}

static void keep_act(archive *a, arena *room, outline_act *of, const node *n, unsigned depth)
{
    if (n)
        sketch(a, of, n);
    keep_word(a, &of->kind, n ? n->kind->name : NULL);
    keep_borrowed(a, &of->name);
    archive_word(a, &of->print);
    archive_flag(a, &of->is_part);
    archive_flag(a, &of->keeps);
    archive_count(a, &of->flag_count);
    archive_count(a, &of->formula_count);
    archive_count(a, &of->qtable);
    of->fields = keep_list(a, room, &of->field_count, sizeof(outline_field), 2);
    for (uint32_t i = 0; i < of->field_count; i++) {
        keep_word(a, &of->fields[i].name, n ? n->kind->fields[i].name : NULL);
        of->fields[i].type =
            (field_type)archive_below(a, n ? n->kind->fields[i].type : 0, FIELD_OPAQUE + 1);
    }
    keep_keys(a, room, &of->keys, n ? n->own_keys : NULL);
    of->children = keep_list(a, room, &of->child_count, sizeof(outline_act), 18);
    a->save->acts_read += a->loading ? of->child_count : 0;
    bool fits = depth <= NESTING_LIMIT && a->save->acts_read <= a->save->size / 18;
    if (!archive_check(a, fits, "a tree of acts") || a->failed)
        return;
    of->shape = shape_begins(of->kind->bytes, of->name);
    for (uint32_t i = 0; i < of->child_count && !a->failed; i++) {
        keep_act(a, room, &of->children[i], n ? &n->children[i] : NULL, depth + 1);
        of->shape = hash_word(of->shape, of->children[i].shape);
    }
}

static symbol *chore_name(const chore *of)
{
    return of->name ? (symbol *)of->name : of->key->name;
}

static void keep_brain(archive *a, arena *room, outline *of, const brain *mind)
{
    of->rate = mind ? mind->rate : 0;
    archive_number(a, &of->rate);
    keep_keys(a, room, &of->keys, mind ? mind->keys : NULL);
    const chore *from = mind ? mind->chores : NULL;
    for (const chore *each = from; each; each = each->next)
        of->chore_count++;
    of->chores = keep_list(a, room, &of->chore_count, sizeof(outline_chore), 10);
    for (uint32_t i = 0; i < of->chore_count; i++, from = from ? from->next : NULL) {
        outline_chore *each = &of->chores[i];
        if (from)
            *each = (outline_chore){chore_name(from), !from->name, from->seconds};
        keep_name(a, &each->name);
        archive_flag(a, &each->expires);
        archive_number(a, &each->seconds);
    }
}

void outline_keep(archive *a, arena *room, outline *of, program *source)
{
    const brain *mind = source && source->wide ? source->brain : NULL;
    *of = (outline){source ? program_print(source) : 0, .brain = mind ? mind->name : NULL};
    archive_word(a, &of->print);
    of->arguments = source && source->root ? node_arguments_print(source->root) : 0;
    archive_word(a, &of->arguments);
    keep_borrowed(a, &of->brain);
    if (of->brain)
        keep_brain(a, room, of, mind);
    uint32_t roots = source && source->root;
    of->root = keep_list(a, room, &roots, sizeof(outline_act), 18);
    if (archive_check(a, roots == 1 || (!roots && of->brain), "a tree of acts") && roots)
        keep_act(a, room, of->root, source ? source->root : NULL, 1);
}

/* ---- Matching ---- */

static const key **match_keys(arena *room, const outline_keys *was, const scope *now)
{
    const key **found = (const key **)arena_alloc(room, was->count * sizeof(key *));
    for (uint32_t i = 0; found && now && i < was->count; i++)
        found[i] = map_get(&now->by_name, map_address(was->items[i].name));
    return found;
}

static const state_field *match_field(const outline_field *was, const act_kind *kind)
{
    for (size_t i = 0; i < kind->field_count; i++)
        if (kind->fields[i].type == was->type &&
            strcmp(kind->fields[i].name, was->name->bytes) == 0)
            return &kind->fields[i];
    return NULL;
}

static uint64_t shape_of(const node *n)
{
    uint64_t shape = shape_begins(n->kind->name, n->name);
    for (uint32_t i = 0; i < n->child_count; i++)
        shape = hash_word(shape, shape_of(&n->children[i]));
    return shape;
}

static bool is_namesake(const outline_act *was, const node *now)
{
    return was->name == now->name && strcmp(was->kind->bytes, now->kind->name) == 0;
}

typedef struct {
    uint64_t print, shape;
    bool taken;
} candidate;

/* The steps of the header's list. */
typedef enum { BY_PRINT, BY_SHAPE, BY_NAME, LIKENESS_COUNT } likeness;

static bool may_pair(const act_match *m, const outline_act *old, likeness by, bool in_place)
{
    if (by == BY_PRINT)
        return old->name || old->is_part || m->was->child_count != m->now->child_count;
    return by == BY_SHAPE || in_place || old->name;
}

static void pair_children(act_match *m, candidate *open, likeness by, bool in_place)
{
    uint32_t first_open = 0;
    for (uint32_t i = 0; i < m->was->child_count; i++) {
        while (first_open < m->now->child_count && open[first_open].taken)
            first_open++;
        const outline_act *old = &m->was->children[i];
        uint32_t *found = &m->moves.children[i].position;
        uint32_t end = in_place && i < m->now->child_count ? i + 1 : m->now->child_count;
        if (!may_pair(m, old, by, in_place))
            continue;
        for (uint32_t to = in_place ? i : first_open; *found == UINT32_MAX && to < end; to++) {
            bool alike = by == BY_NAME || (by == BY_SHAPE ? open[to].shape == old->shape
                                                          : open[to].print == old->print);
            if (alike && !open[to].taken && is_namesake(old, &m->now->children[to])) {
                open[to].taken = true;
                *found = to;
            }
        }
    }
}

static bool match_act(arena *room, const outline_act *was, const node *now, act_match *m)
{
    *m = (act_match){was, now};
    if (!now)
        return true;
    m->edited = was->print != node_print(now);
    m->fields = (const state_field **)arena_alloc(room, was->field_count * sizeof(state_field *));
    m->keys = match_keys(room, &was->keys, now->own_keys);
    m->children = arena_alloc(room, was->child_count * sizeof(act_match));
    m->moves =
        (act_moves){0, was->child_count, arena_alloc(room, was->child_count * sizeof(act_moves))};
    candidate *open = arena_alloc(room, now->child_count * sizeof(candidate));
    if (!m->fields || !m->keys || !m->children || !m->moves.children || !open)
        return false;
    for (uint32_t i = 0; i < was->field_count; i++)
        m->fields[i] = match_field(&was->fields[i], now->kind);
    for (uint32_t i = 0; i < now->child_count; i++)
        open[i] = (candidate){node_print(&now->children[i]), shape_of(&now->children[i])};
    for (uint32_t i = 0; i < was->child_count; i++)
        m->moves.children[i].position = UINT32_MAX;
    for (unsigned pass = 0; pass < 2 * LIKENESS_COUNT; pass++)
        pair_children(m, open, (likeness)(pass / 2), pass % 2 == 0);
    for (uint32_t i = 0; i < was->child_count; i++) {
        uint32_t to = m->moves.children[i].position;
        if (!match_act(room, &was->children[i], to == UINT32_MAX ? NULL : &now->children[to],
                       &m->children[i]))
            return false;
        m->moves.children[i] = m->children[i].moves;
        m->moves.children[i].position = to;
        m->edited |= to != i || m->children[i].edited;
    }
    return true;
}

static bool is_same_chore(const outline_chore *was, const chore *now)
{
    return now && chore_name(now) == was->name && !now->name == was->expires;
}

/* Each is first looked for after the last that was found, where it is unless the brain is edited.
 */
static void match_chores(const outline *was, const brain *now, const chore **found)
{
    const chore *next = now->chores;
    for (uint32_t i = 0; i < was->chore_count; i++) {
        const chore *each = is_same_chore(&was->chores[i], next) ? next : now->chores;
        while (each && !is_same_chore(&was->chores[i], each))
            each = each->next;
        found[i] = each;
        next = each ? each->next : next;
    }
}

bool outline_match(arena *room, const outline *was, program *now, program_match *made)
{
    *made = (program_match){was, now, was->print != program_print(now)};
    made->keys = match_keys(room, &was->keys, now->brain->keys);
    made->chores = (const chore **)arena_alloc(room, was->chore_count * sizeof(chore *));
    if (!made->keys || !made->chores)
        return false;
    match_chores(was, now->brain, made->chores);
    bool alike = was->root && now->root && is_namesake(was->root, now->root);
    return match_act(room, was->root, alike ? now->root : NULL, &made->root);
}
