#include "core/program.h"

#include "core/act.h"
#include "core/expression.h"

static program *program_create(runtime *shared)
{
    program *p = memory_alloc(&shared->mem, sizeof *p);
    if (p)
        *p = (program){runtime_hold(shared), .holders = 1, .arena = {&shared->mem}};
    return p;
}

program *program_create_brain(runtime *shared)
{
    program *p = program_create(shared);
    if (!p)
        return NULL;
    p->wide = true;
    p->state_size = sizeof(lanes); /* so that no offset is 0 */
    p->brain = arena_alloc(&p->arena, sizeof(brain));
    if (!p->brain || !(p->brain->keys = program_add_scope(p, NULL))) {
        program_drop(p);
        return NULL;
    }
    p->brain->program = p;
    return p;
}

program *program_create_narrow(const scope *around)
{
    program *p = program_create(around->owner->shared);
    if (p) {
        p->outer = program_hold(around->owner);
        p->brain = p->outer->brain;
    }
    return p;
}

void program_drop(program *held)
{
    if (!held || --held->holders > 0)
        return;
    runtime *shared = held->shared;
    instances_free_spare(held);
    if (held->wide && held->brain)
        map_free(&shared->mem, &held->brain->handlers);
    map_free(&shared->mem, &held->slots);
    for (scope *each = held->last_scope; each; each = each->previous)
        scope_free(each, &shared->mem);
    for (uint32_t i = 0; i < held->symbols.count; i++)
        symbol_drop(held->symbols.items[i]);
    for (uint32_t i = 0; i < held->constants.count; i++)
        pool_give(&shared->constants, held->constants.items[i]);
    array_free(&shared->mem, &held->symbols);
    array_free(&shared->mem, &held->constants);
    arena_free(&held->arena);
    program_drop(held->outer);
    memory_free(&shared->mem, held, sizeof *held);
    runtime_drop(shared);
}

symbol *program_symbol(program *p, const char *bytes, size_t length)
{
    if (!array_reserve(&p->shared->mem, &p->symbols, 1))
        return NULL;
    symbol *made = symbol_make(&p->shared->symbols, bytes, length);
    if (made)
        p->symbols.items[p->symbols.count++] = made;
    return made;
}

script_constant program_constant(program *p)
{
    if (!array_reserve(&p->shared->mem, &p->constants, 1))
        return 0;
    script_constant made = pool_take(&p->shared->mem, &p->shared->constants, 0);
    if (made)
        p->constants.items[p->constants.count++] = made;
    return made;
}

scope *program_add_scope(program *p, const scope *outer)
{
    scope *added = arena_alloc(&p->arena, sizeof *added);
    if (added) {
        *added = (scope){.owner = p, .outer = outer, .previous = p->last_scope};
        p->last_scope = added;
    }
    return added;
}

uint32_t program_reserve(program *p, size_t size)
{
    size_t offset = p->state_size;
    if (offset <= STATE_SIZE_LIMIT)
        p->state_size += round_up(size, sizeof(lanes));
    return (uint32_t)offset;
}

key *program_add_key(scope *to, symbol *name, wits_type type, drift moves)
{
    program *p = to->owner;
    key *added = p->state_size < STATE_SIZE_LIMIT ? scope_add(to, &p->arena, name, type) : NULL;
    if (added) {
        added->owner = p;
        added->wide = p->wide;
        added->drift = moves;
        /* Wide values start on a cache line. */
        if (p->wide)
            p->state_size = round_up(p->state_size + sizeof(column), 64) - sizeof(column);
        added->offset = program_reserve(p, column_size(added));
    }
    return added;
}

node *program_add_act(program *p, node *parent, uint32_t position, const act_kind *kind,
                      uint32_t child_count, fault *into)
{
    uint32_t depth = parent ? parent->depth + 1 : 1;
    if (depth > NESTING_LIMIT) {
        fault_set(into, WITS_ERROR_LOAD, "acts nest more than %d deep; flatten the tree",
                  NESTING_LIMIT);
        return NULL;
    }
    if ((size_t)p->act_count + child_count >= ACT_COUNT_LIMIT) {
        fault_set(into, WITS_ERROR_LOAD, "more than %d acts in one tree, counting each use",
                  ACT_COUNT_LIMIT);
        return NULL;
    }
    node *n = parent ? &parent->children[position] : arena_alloc(&p->arena, sizeof *n);
    void *def = arena_alloc(&p->arena, kind->def_size);
    node *children = arena_alloc(&p->arena, child_count * sizeof(node));
    act_tally *tally = arena_alloc(&p->arena, sizeof *tally);
    if (!n || !def || !children || !tally) {
        fault_no_memory(into);
        return NULL;
    }
    *n = (node){.tick = kind->tick,
                .def = def,
                .children = children,
                .traits = kind->traits,
                .kind = kind,
                .program = p,
                .parent = parent,
                .previous = p->last,
                .where = "?",
                .index = p->act_count++,
                .depth = depth,
                .tally = tally};
    n->bits_offset = program_reserve(p, sizeof(act_bits));
    n->child_count = child_count;
    if (!parent)
        p->root = n;
    p->last = n;
    if (depth > p->depth)
        p->depth = depth;
    return n;
}

void node_add_flags(node *n, uint32_t count)
{
    n->flag_offset = program_reserve(n->program, count * sizeof(lanes));
    n->flag_count = count;
}

static bool mark_repeated_names(node *parent, fault *into)
{
    memory *mem = &parent->program->shared->mem;
    map seen = {0};
    bool marked = true;
    for (uint32_t i = 0; marked && parent->child_count > 1 && i < parent->child_count; i++) {
        node *child = &parent->children[i];
        if (!child->name)
            continue;
        child->repeats_name = map_get(&seen, map_address(child->name));
        marked = map_put(mem, &seen, map_address(child->name), child);
    }
    map_free(mem, &seen);
    return marked || fault_no_memory(into);
}

bool program_finish_act(node *n, fault *into)
{
    const act_kind *kind = n->kind;
    program *p = n->program;
    n->state_offset = program_reserve(p, kind->state_size * (p->wide ? LANE_COUNT : 1));
    n->state_stride = p->wide ? (uint32_t)kind->state_size : 0;
    n->needs_stop = kind->stop;
    for (size_t i = 0; i < kind->field_count; i++) {
        n->needs_stop |= kind->fields[i].type >= FIELD_SYMBOL;
        n->lasts |= kind->fields[i].lasting;
    }
    if (kind->flag_count)
        node_add_flags(n, kind->flag_count);
    if (kind->prepare && !kind->prepare(n, into)) {
        into->status = into->status == WITS_ERROR_MEMORY ? WITS_ERROR_MEMORY : WITS_ERROR_LOAD;
        return false;
    }
    if (!mark_repeated_names(n, into))
        return false;
    n->finished = true;
    for (uint32_t i = 0; i < n->child_count; i++)
        n->traits &= n->children[i].traits | ~(unsigned)ACT_INSTANT;
    p->traits |= n->traits;
    return p->state_size <= STATE_SIZE_LIMIT ||
           fault_set(into, WITS_ERROR_LOAD, "the brain needs too much state for each agent");
}

const char *node_label(const node *n)
{
    return n->name ? n->name->bytes : n->kind->name;
}

static bool needs_position(const node *n)
{
    if (!n->parent)
        return false;
    /* The act of a part, such as a state, comes first and is the only one. */
    if (!n->name)
        return n->parent->child_count > 1 &&
               (!(n->parent->traits & ACT_PART) || n->traits & ACT_PART);
    if (n->parent->finished)
        return n->repeats_name;
    for (const node *sibling = n->parent->children; sibling != n; sibling++)
        if (sibling->name == n->name)
            return true;
    return false;
}

/* Traces and recordings spell out many paths, and printf is slow. */
static void add_position(text *out, unsigned position)
{
    char bytes[16], *end = bytes + sizeof bytes, *at = end;
    *--at = ']';
    do
        *--at = (char)('0' + position % 10);
    while (position /= 10);
    *--at = '[';
    text_add_bytes(out, at, (size_t)(end - at));
}

/* Only the last `steps` of the path. */
static void add_path(const node *n, text *out, unsigned steps)
{
    if (n->parent) {
        if (steps > 1)
            add_path(n->parent, out, steps - 1);
        text_add(out, steps > 1 ? "/" : ".../");
    }
    text_add(out, node_label(n));
    if (!needs_position(n))
        return;
    const node *first = n->parent->children;
    bool after_act = n->parent->traits & ACT_PART && !(first->traits & ACT_PART);
    add_position(out, (unsigned)(n - first) + !after_act);
}

void node_path(const node *n, text *out)
{
    add_path(n, out, NESTING_LIMIT);
}

bool node_blame(const node *n, fault *into)
{
    char path[256];
    text out = text_in(path, sizeof path);
    add_path(n, &out, 8);
    return fault_prefix(into, "%s: brain \"%.80s\", %s: ", n->where, n->program->brain->name->bytes,
                        path);
}

bool program_fits_world(const program *p, world *w)
{
    /* The list runs backwards, and the first mistake as written is the one to report. */
    const expression *wrong = NULL;
    for (const expression *each = p->last_world_reader; each; each = each->previous_world_reader)
        if (!expression_check(each, &w->board.keys, &w->fault))
            wrong = each;
    return !wrong || node_blame(wrong->act, &w->fault);
}
