/* A profile's parts, and the spans that are open. */
#include "core/profile.h"

#include "base/hash.h"
#include "core/act.h"

/* ---- Parts and branches ---- */

profile_part *profile_find_part(const profile *p, uint64_t hash)
{
    return map_get(&p->part_by_hash, hash | 1);
}

static bool copy_string(profile *p, const char **string)
{
    if (!*string)
        return true;
    size_t size = strlen(*string) + 1;
    char *copy = arena_alloc(&p->arena, size);
    if (copy)
        *string = memcpy(copy, *string, size);
    return copy;
}

profile_part *profile_add_part(profile *p, uint64_t hash, part_label label)
{
    if (p->parts.count == PROFILE_PART_LIMIT || !array_reserve(&p->mem, &p->parts, 1))
        return NULL;
    profile_part *added = arena_alloc(&p->arena, sizeof *added);
    if (!added || !copy_string(p, &label.name) || !copy_string(p, &label.where) ||
        !copy_string(p, &label.brain) || !copy_string(p, &label.path) ||
        !map_put(&p->mem, &p->part_by_hash, hash | 1, added))
        return NULL;
    *added = (profile_part){label, p->parts.count};
    return p->parts.items[p->parts.count++] = added;
}

static uint64_t hash_of(const part_label *label)
{
    uint64_t hash = hash_string(hash_string(label->kind, label->name), label->where);
    return hash_string(hash_string(hash, label->brain), label->path);
}

static profile_part *part_of(profile *p, uint64_t hash, const part_label *label)
{
    profile_part *found = profile_find_part(p, hash);
    return found ? found : profile_add_part(p, hash, *label);
}

/* An act is known by its label and not its address, as one that is made at run time may be compiled
 * afresh for each run. A state or an option has no span, so it lends its name to its act. */
static NEVER_INLINE profile_part *introduce_act(profile *p, const node *n)
{
    bool was_running = profile_pause(p);
    char name_bytes[160], path_bytes[512];
    text name = text_in(name_bytes, sizeof name_bytes);
    text path = text_in(path_bytes, sizeof path_bytes);
    if (!n->name && n->parent && n->parent->traits & ACT_PART && n->parent->name)
        text_format(&name, "%s/", n->parent->name->bytes);
    text_add(&name, node_label(n));
    node_path(n, &path);
    part_label label = {PART_ACT, name_bytes, n->where, n->program->brain->name->bytes, path_bytes};
    n->tally->profile_hash = hash_word(hash_of(&label), n->index);
    profile_part *part = part_of(p, n->tally->profile_hash, &label);
    profile_go_on(p, was_running);
    return part;
}

static profile_branch *add_branch(profile *p, uint64_t hash, const profile_branch *parent,
                                  profile_part *part)
{
    if (p->branches.count == PROFILE_BRANCH_LIMIT || !array_reserve(&p->mem, &p->branches, 1))
        return NULL;
    profile_branch *added = arena_alloc(&p->arena, sizeof *added);
    if (!added || !map_put(&p->mem, &p->branch_by_hash, hash, added))
        return NULL;
    *added = (profile_branch){part, parent, p->branches.count};
    return p->branches.items[p->branches.count++] = added;
}

/* A function that calls itself stays in one branch. */
static profile_branch *branch_to(profile *p, profile_branch *from, profile_part *part)
{
    if (from->part == part)
        return from;
    uint64_t hash = (uint64_t)(from->number + 1) << 32 | part->number;
    profile_branch *found = map_get(&p->branch_by_hash, hash);
    return found ? found : add_branch(p, hash, from, part);
}

/* ---- Time ---- */

static profile_branch *innermost(const profile *p)
{
    return p->open.items[p->open.count - 1].branch;
}

/* Gives the innermost span the time since the last reading. */
static void account(profile *p)
{
    if (!p->running)
        return;
    uint64_t reading = p->clock(p->user);
    uint64_t passed = reading > p->reading ? reading - p->reading : 0;
    profile_branch *branch = innermost(p);
    p->reading = reading;
    p->time += passed;
    branch->own += passed;
    branch->part->own += passed;
    p->bar.own[branch->part->label.kind] += passed;
}

bool profile_pause(profile *p)
{
    if (!p || !p->running)
        return false;
    account(p);
    p->running = false;
    return true;
}

void profile_go_on(profile *p, bool was_running)
{
    if (!was_running)
        return;
    p->running = true;
    p->reading = p->clock(p->user);
}

/* ---- Spans ---- */

static void open_span(profile *p, profile_branch *branch, uint32_t calls, uint32_t agent)
{
    branch->calls += calls;
    branch->part->calls += calls;
    branch->part->open++;
    p->open.items[p->open.count++] = (profile_slice){branch, p->time, 0, calls, agent};
}

static const profile_slice *close_span(profile *p)
{
    profile_slice *closed = &p->open.items[--p->open.count];
    closed->time = p->time - closed->start;
    if (--closed->branch->part->open == 0)
        closed->branch->part->total += closed->time;
    profile_keep_slice(p, closed);
    return closed;
}

uint32_t profile_enter(profile *p, profile_part *part, uint32_t calls, uint32_t agent)
{
    uint32_t depth = p->open.count;
    if (!p->running)
        return depth;
    profile_branch *branch = part ? branch_to(p, innermost(p), part) : NULL;
    if (branch && array_reserve(&p->mem, &p->open, 1)) {
        account(p);
        open_span(p, branch, calls, agent);
    } else {
        p->unplaced += calls;
    }
    return depth;
}

uint32_t profile_enter_named(profile *p, part_label label)
{
    return profile_enter(p, p->running ? part_of(p, hash_of(&label), &label) : NULL, 1, 0);
}

uint32_t profile_enter_act(profile *p, const frame *f, const node *n, lanes set)
{
    uint64_t hash = n->tally->profile_hash;
    profile_part *part = hash ? profile_find_part(p, hash) : NULL;
    return profile_enter(p, part ? part : introduce_act(p, n), bits_count(set),
                         lanes_single(set) ? agent_id(f->block->handles[bits_lowest(set)]) : 0);
}

void profile_leave(profile *p, uint32_t depth)
{
    if (p->open.count <= depth)
        return;
    account(p);
    while (p->open.count > depth)
        close_span(p);
}

/* ---- Ticks ---- */

void profile_begin_tick(profile *p)
{
    if (p->open.count)
        profile_leave(p, 1);
    else
        open_span(p, p->branches.items[0], 0, 0);
    profile_go_on(p, !p->running);
}

void profile_end_tick(profile *p, uint64_t number)
{
    profile_leave(p, 1);
    profile_pause(p);
    profile_branch *tick = p->branches.items[0];
    p->open.items[0].calls = 1;
    tick->calls = tick->part->calls = ++p->ticks;
    profile_keep_tick(p, close_span(p), number);
}

void profile_begin_step(profile *p, const char *where)
{
    profile_begin_tick(p);
    profile_enter_named(p, (part_label){PART_SCENE, "step", where});
}

void profile_end_step(profile *p)
{
    profile_leave(p, 1);
    profile_pause(p);
}

/* ---- The whole ---- */

static void free_profile(profile *p)
{
    profile_free_ticks(p);
    array_free(&p->mem, &p->parts);
    array_free(&p->mem, &p->branches);
    array_free(&p->mem, &p->open);
    array_free(&p->mem, &p->calls);
    map_free(&p->mem, &p->part_by_hash);
    map_free(&p->mem, &p->branch_by_hash);
    arena_free(&p->arena);
    memory own = p->mem;
    memory_free(&own, p, sizeof *p);
}

bool profile_start(world *w, profile_clock_fn *clock, void *user)
{
    if (w->profile)
        return true;
    memory own = memory_make(w->mem->allocate, w->mem->user);
    profile *p = memory_alloc(&own, sizeof *p);
    if (!p)
        return false;
    *p = (profile){own, clock, user, .arena = {&p->mem}, .ticks_a_bar = 1};
    profile_part *tick = profile_add_part(p, 1, (part_label){PART_ENGINE, "tick"});
    if (!tick || !add_branch(p, 1, NULL, tick) || !array_reserve(&p->mem, &p->open, 1) ||
        !array_reserve(&p->mem, &p->bars, PROFILE_BAR_LIMIT) ||
        !array_reserve(&p->mem, &p->slices, PROFILE_TICK_SLICES)) {
        free_profile(p);
        return false;
    }
    w->profile = p;
    w->script->profile(w, true);
    return true;
}

void profile_stop(world *w)
{
    if (!w->profile)
        return;
    free_profile(w->profile);
    w->profile = NULL;
    w->script->profile(w, false);
}
