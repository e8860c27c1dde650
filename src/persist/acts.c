/* The state of acts in a save, for the lanes of a block: down the tree, each act in a part of its
 * own, so that one with no match can be passed over.
 *
 * An act that cannot go on is only noted while the save is read, as that may yet be refused. It
 * ends when the load is accepted, and its parent then starts it again. */
#include "core/formula.h"
#include "persist/saving.h"

#include <inttypes.h>

/* How an act is to end. One that is BROKEN has no state to be stopped with. */
typedef enum { GOES_ON, RESTARTS, BROKEN } ending;

static lanes keep_act(archive *a, frame *f, lanes set, const act_match *m);

/* ---- Starting again ---- */

static uint64_t run_key(const frame *f, const node *n, unsigned lane)
{
    return act_lane_key(act_bits_of(f, n), lane);
}

static ending ending_of(const archive *a, const frame *f, const node *n, unsigned lane)
{
    return (ending)(uintptr_t)map_get(&a->save->endings, run_key(f, n, lane));
}

static void report(archive *a, const frame *f, const node *n, lanes set, const char *cause)
{
    char path[1024];
    text out = text_in(path, sizeof path);
    act_path(f, n, &out);
    act_stay_awake((frame *)f, set);
    EACH_LANE (lane, set)
        archive_lose(a, f->block->handles[lane], path, cause, NULL);
}

/* A part takes the act that it belongs to with it, and the report names that. */
static void restart(archive *a, frame *f, const node *n, lanes set, ending how, const char *cause)
{
    EACH_LANE (lane, set & act_running(f, n)) {
        ending before = ending_of(a, f, n, lane);
        if (how > before &&
            !map_put(a->world->mem, &a->save->endings, run_key(f, n, lane), (void *)(uintptr_t)how))
            archive_no_memory(a);
        if (!before && n->traits & ACT_PART)
            restart(a, f, n->parent, lane_bit(lane), RESTARTS, cause);
        else if (!before)
            report(a, f, n, lane_bit(lane), cause);
    }
}

static const char *label_of(const outline_act *of)
{
    return (of->name ? of->name : of->kind)->bytes;
}

/* `was` ran under `n`, and has gone. A part, such as a state, goes on with the act it has now. */
static void lose_child(archive *a, frame *f, const node *n, lanes set, const outline_act *was)
{
    fault why;
    fault_set(&why, WITS_OK, "%.80s is no longer there", label_of(was));
    if (n->traits & ACT_PART && !was->is_part && n->child_count &&
        !(n->children->traits & ACT_PART))
        report(a, f, n->children, set, why.message);
    else if (set & ~act_running(f, n))
        report(a, f, n, set & ~act_running(f, n), why.message);
    else
        restart(a, f, n, set, RESTARTS, why.message);
}

/* ---- One act ---- */

static void keep_flags(archive *a, frame *f, lanes set, const act_match *m, lanes *used)
{
    const node *n = m->now;
    for (uint32_t i = 0; i < m->was->flag_count && !a->failed; i++) {
        uint32_t to = n->traits & ACT_FLAGS_CHILDREN && i < m->was->child_count
                          ? m->moves.children[i].position
                          : i;
        lanes none = 0, *flag = to < n->flag_count ? &act_flags(f, n)[to] : &none;
        archive_lanes(a, flag, set);
        *used |= *flag & set;
    }
}

/* Where each formula held, for why(). */
static void keep_formulas(archive *a, frame *f, lanes set, const act_match *m)
{
    const act_kind *kind = m->now->kind;
    size_t next = 0;
    for (uint32_t i = 0; i < m->was->formula_count && !a->failed; i++, next++) {
        while (next < kind->param_count && kind->params[next].type != PARAM_FORMULA)
            next++;
        const formula *each = next < kind->param_count
                                  ? (formula *)((char *)m->now->def + kind->params[next].offset)
                                  : NULL;
        archive_lanes(a, each && each->act ? formula_held(f, each) : &(lanes){0}, set);
    }
}

static bool field_is_set(field_type type, const void *field)
{
    static const double zero;
    switch (type) {
    case FIELD_COUNT:
    case FIELD_REF:
        return *(const uint32_t *)field;
    case FIELD_SYMBOL:
        return *(symbol *const *)field;
    case FIELD_VALUE:
        return ((const value *)field)->type != WITS_NIL;
    case FIELD_OPAQUE:
        return false;
    default:
        return memcmp(field, (const void *)&zero, sizeof zero) != 0;
    }
}

static void keep_field(archive *a, field_type type, void *field)
{
    switch (type) {
    case FIELD_COUNT:
        archive_count(a, field);
        break;
    case FIELD_NUMBER:
        archive_number(a, field);
        break;
    case FIELD_TIME:
        archive_time(a, field);
        break;
    case FIELD_SYMBOL:
        archive_symbol(a, (symbol **)field);
        break;
    case FIELD_VALUE:
        archive_value(a, field);
        break;
    case FIELD_REF:
        archive_table(a, field);
        break;
    default:
        break;
    }
}

static void pass_field(archive *a, field_type type)
{
    value unwanted;
    memset(&unwanted, 0, sizeof unwanted);
    keep_field(a, type, type == FIELD_VALUE ? (void *)&unwanted : &unwanted.as);
    if (type != FIELD_VALUE)
        unwanted.type = type == FIELD_SYMBOL ? WITS_STRING
                        : type == FIELD_REF  ? WITS_TABLE
                                             : WITS_NIL;
    value_drop(a->world, &unwanted);
}

static void place_refusal(archive *a, const frame *f, const node *n, unsigned lane,
                          const char *what)
{
    if (!a->unplaced)
        return;
    char path[256];
    text out = text_in(path, sizeof path);
    act_path(f, n, &out);
    archive_place(a, "agent %" PRIu32 " of brain \"%.80s\", %s: %s",
                  agent_id(f->block->handles[lane]), f->block->brain->name->bytes, path, what);
}

static void keep_fields(archive *a, frame *f, lanes set, const act_match *m, lanes *used)
{
    const node *n = m->now;
    for (uint32_t i = 0; i < m->was->field_count; i++) {
        const state_field *field = m->fields[i];
        lanes filled = 0;
        EACH_LANE (lane, a->loading ? 0 : set)
            filled |=
                (lanes)field_is_set(field->type, (char *)act_state(f, n, lane) + field->offset)
                << lane;
        archive_lanes(a, &filled, set);
        *used |= filled;
        EACH_LANE (lane, filled) {
            if (!field) {
                pass_field(a, m->was->fields[i].type);
                continue;
            }
            keep_field(a, field->type, (char *)act_state(f, n, lane) + field->offset);
            place_refusal(a, f, n, lane, field->name);
        }
    }
}

static void keep_notes(archive *a, frame *f, lanes set, const node *n)
{
    act_bits *bits = act_bits_of(f, n);
    lanes noted = 0;
    EACH_LANE (lane, a->loading ? 0 : set & bits->noted)
        noted |= act_note_of(f, n, lane) ? lane_bit(lane) : 0;
    archive_lanes(a, &noted, set);
    EACH_LANE (lane, noted) {
        value said = a->loading ? value_nil() : value_hold(a->world, *act_note_of(f, n, lane));
        archive_value(a, &said);
        place_refusal(a, f, n, lane, "result");
        if (a->loading)
            act_leave_note(f, n, lane, said);
        else
            value_drop(a->world, &said);
    }
    if (a->loading && f->noted != noted && !a->alone)
        archive_no_memory(a);
    bits->noted |= f->noted;
    f->noted = 0;
}

/* What the act has nested in the contents that a seamless load replaces, with the same programs. */
static const instance *nested_before(const archive *a, const frame *f, const node *n, unsigned lane)
{
    seat was = seat_of(a->before, f->block->handles[lane]);
    const agent_extras *extras = was.block ? seat_extras(was) : NULL;
    const instance *outer = extras && f->outer ? nested_before(a, f->outer, f->owner, lane) : NULL;
    if (!extras || (f->outer && !outer))
        return NULL;
    const char *state = outer ? (const char *)outer->state : was.block->state;
    return map_get(&extras->instances, map_address(state + n->bits_offset));
}

/* A program serves as it is under the one that it was compiled for. */
static program *nested_again(archive *a, const node *n, script_ref *keep)
{
    const save *s = a->save;
    if (s->was_nested->outer != n->scope->owner)
        return s->scripts->compile_again(a, s->was_nested, n->scope, keep);
    *keep = ref_hold(a->world, s->was_kept);
    return (program *)s->was_nested;
}

bool acts_seek_nested(archive *a, frame *f, const node *n, unsigned lane)
{
    const save *s = a->save;
    const instance *old = a->seamless && !a->reloading ? nested_before(a, f, n, lane) : NULL;
    script_ref keep = old ? ref_hold(a->world, old->keep) : 0;
    program *found = old ? old->program
                     : a->reloading
                         ? nested_again(a, n, &keep)
                         : s->scripts->find_act(a, s->asked->acts, n->scope, s->sought, &keep);
    bool nested = found && (act_nest(f, n, lane, found, keep) || archive_take_fault(a));
    ref_drop(a->world, keep);
    return nested;
}

static void find_nested(archive *a, frame *f, const node *n, unsigned lane, const outline *was)
{
    a->save->sought = was;
    if ((n->kind->renest ? n->kind->renest : acts_seek_nested)(a, f, n, lane))
        return;
    fault why;
    fault_set(&why, WITS_OK, "%.80s was chosen at run time, and has not been found again",
              label_of(was->root));
    if (act_running(f, n) & lane_bit(lane))
        restart(a, f, n, lane_bit(lane), RESTARTS, why.message);
    else
        report(a, f, n, lane_bit(lane), why.message);
}

/* The bytes of a nested act that is read later. */
typedef struct {
    uint8_t *at, *end;
} postponement;

static bool postpone(archive *a, frame *f, const node *n, unsigned lane)
{
    save *s = a->save;
    if (!(n->traits & ACT_RENESTS_LATE) || !a->loading || a->reloading)
        return false;
    uint64_t run = run_key(f, n, lane);
    if (map_get(&s->postponed, run))
        return false;
    postponement *later = arena_alloc(&s->room, sizeof *later);
    if (later && map_put(a->world->mem, &s->postponed, run, later))
        *later = (postponement){a->at, a->end};
    else
        archive_no_memory(a);
    return true;
}

static void keep_origin(archive *a, const frame *inner)
{
    uint64_t address = a->loading ? 0 : (uintptr_t)inner->state - offsetof(instance, state);
    archive_word(a, &address);
    const instance *old = (const instance *)(uintptr_t)address;
    a->save->was_nested = old ? old->program : NULL;
    a->save->was_kept = old ? old->keep : 0;
}

static void keep_nested(archive *a, frame *f, const node *n, unsigned lane)
{
    bool later = postpone(a, f, n, lane);
    frame inner = {0};
    bool nested = !a->loading && act_nested(f, n, lane, &inner);
    saved_program *was = program_keep(a, nested ? (program *)inner.program : NULL);
    size_t part = archive_begin_part(a);
    if (a->reloading)
        keep_origin(a, &inner);
    if (a->loading && archive_check(a, was && !was->outline.brain, "a nested act") && !later) {
        find_nested(a, f, n, lane, &was->outline);
        nested = act_nested(f, n, lane, &inner);
    }
    const program_match *m =
        nested && !a->failed ? program_matched(a, was, (program *)inner.program) : NULL;
    if (m)
        acts_keep(a, &inner, lane_bit(lane), m);
    archive_end_part(a, part);
}

/* Lets the kind have its say. */
static void keep_own(archive *a, frame *f, lanes set, const act_match *m)
{
    const node *n = m->now;
    a->edited = m->edited;
    a->moves = &m->moves;
    EACH_LANE (lane, set) {
        size_t part = m->was->keeps ? archive_begin_part(a) : 0;
        bool sound = a->failed || !n->kind->keep || (m->was->keeps && n->kind->keep(a, f, n, lane));
        if (m->was->keeps)
            archive_end_part(a, part);
        place_refusal(a, f, n, lane, n->traits & ACT_RENESTS_LATE ? "steps" : "value");
        if (a->loading && !sound) {
            act_wipe_state(f, n, lane);
            restart(a, f, n, lane_bit(lane), BROKEN, "what it was doing cannot go on");
        }
    }
}

/* A check that a script awaits has no state, and the script's rewind nests it again. */
static lanes nested_to_save(const archive *a, frame *f, const node *n, lanes set)
{
    lanes nested = act_bits_of(f, n)->nested & set;
    frame inner;
    EACH_LANE (lane, n->traits & ACT_RENESTS_LATE && !a->reloading ? nested : 0)
        if (act_nested(f, n, lane, &inner) && inner.program->root->traits & ACT_INSTANT &&
            !inner.program->root->child_count)
            nested &= ~lane_bit(lane);
    return nested;
}

/* Reservations know their act by its route, which an edit may change. */
static void keep_route(archive *a, const frame *f, const node *n, lanes keeping)
{
    const service *ledger = &a->world->services[SERVICE_RESERVATIONS];
    if (a->alone || !ledger->kind || !keeping)
        return;
    uint64_t now = act_route(f, n), was = now;
    archive_word(a, &was);
    EACH_LANE (lane, a->loading ? keeping & act_running(f, n) : 0)
        ledger->kind->owner_loaded(a->world, (seat){f->block, lane}, was, now);
}

static void keep_matched(archive *a, frame *f, lanes set, const act_match *m)
{
    const node *n = m->now;
    act_bits *bits = act_bits_of(f, n);
    lanes used = bits->running & set, nested = nested_to_save(a, f, n, set);
    archive_lanes(a, &bits->succeeded, set);
    archive_lanes(a, &bits->failed, set);
    archive_lanes(a, &bits->keeping, set);
    keep_route(a, f, n, bits->keeping & set);
    keep_notes(a, f, set, n);
    keep_flags(a, f, set, m, &used);
    keep_formulas(a, f, set, m);
    keep_fields(a, f, set, m, &used);
    keys_keep(a, f, set, &m->was->keys, m->keys, n->own_keys, n);
    for (uint32_t i = 0; i < m->was->child_count && !a->failed; i++) {
        lanes lost = keep_act(a, f, set, &m->children[i]);
        if (lost)
            lose_child(a, f, n, lost, &m->was->children[i]);
    }
    archive_lanes(a, &nested, set);
    EACH_LANE (lane, nested)
        keep_nested(a, f, n, lane);
    if (m->was->keeps || n->kind->keep)
        keep_own(a, f, used, m);
    if (m->edited && n->kind->mend)
        n->kind->mend(f, n, set & bits->running);
}

/* Tells a reload which runs of the old act go on in this one. */
static void note_survivors(archive *a, const frame *f, const node *n, lanes set)
{
    uint64_t address = (uintptr_t)act_bits_of(f, n);
    archive_word(a, &address);
    EACH_LANE (lane, a->loading && !a->failed ? set & act_running(f, n) : 0)
        if (!ending_of(a, f, n, lane) &&
            !map_put(a->world->mem, &a->save->scripts->reload->survivors,
                     act_lane_key((const act_bits *)(uintptr_t)address, lane), a))
            archive_no_memory(a);
}

/* Returns the lanes in which it was running, if it has gone. */
static lanes keep_act(archive *a, frame *f, lanes set, const act_match *m)
{
    lanes lost = 0;
    archive_lanes(a, m->now ? &act_bits_of(f, m->now)->running : &lost, set);
    size_t part = archive_begin_part(a);
    if (m->now && !a->failed)
        keep_matched(a, f, set, m);
    if (m->now && a->reloading)
        note_survivors(a, f, m->now, set);
    archive_end_part(a, part);
    return lost;
}

void acts_keep(archive *a, frame *f, lanes set, const program_match *m)
{
    const node *root = m->now->root;
    act_stay_awake(f, m->edited ? set : 0);
    lanes lost = m->was->root ? keep_act(a, f, set, &m->root) : 0;
    if (root && !m->root.now && !f->outer)
        f->block->finished &= ~set;
    if (lost && root) {
        fault why;
        fault_set(&why, WITS_OK, "%.80s is no longer there", label_of(m->was->root));
        report(a, f, root, lost, why.message);
    }
}

/* ---- Once the load is accepted ---- */

static void renest_late(archive *a, frame *f, const node *n, unsigned lane)
{
    const postponement *later = map_get(&a->save->postponed, run_key(f, n, lane));
    frame inner;
    if (later) {
        a->at = later->at;
        a->end = later->end;
        keep_nested(a, f, n, lane);
    }
    if (a->failed) {
        a->failed = false;
        a->world->reports.lost |= a->fault.status == WITS_ERROR_MEMORY;
        act_wipe_nested(f, n, lane);
        act_end(f, n, lane_bit(lane), WITS_REASON_RELOADED);
        act_stay_awake(f, lane_bit(lane));
    }
    for (uint32_t i = 0; i < n->child_count; i++)
        renest_late(a, f, &n->children[i], lane);
    if (act_nested(f, n, lane, &inner))
        renest_late(a, &inner, inner.program->root, lane);
}

void acts_renest_late(archive *a, block *home, lanes set)
{
    frame f = frame_of(home);
    EACH_LANE (lane, f.program->root ? set : 0)
        renest_late(a, &f, f.program->root, lane);
}

static void end_marked(const archive *a, frame *f, const node *n, lanes set)
{
    frame inner;
    for (uint32_t i = 0; i < n->child_count; i++)
        end_marked(a, f, &n->children[i], set);
    EACH_LANE (lane, set & act_bits_of(f, n)->nested)
        if (act_nested(f, n, lane, &inner))
            end_marked(a, &inner, inner.program->root, lane_bit(lane));
    EACH_LANE (lane, set & act_running(f, n)) {
        ending how = ending_of(a, f, n, lane);
        if (how == RESTARTS)
            act_end(f, n, lane_bit(lane), WITS_REASON_RELOADED);
        else if (how == BROKEN)
            act_abandon(f, n, lane_bit(lane), WITS_REASON_RELOADED);
    }
}

static void reissue(frame *f, const node *n, lanes set)
{
    frame inner;
    if (n->kind->reissue && set & act_running(f, n))
        n->kind->reissue(f, n, set & act_running(f, n));
    for (uint32_t i = 0; i < n->child_count; i++)
        reissue(f, &n->children[i], set);
    EACH_LANE (lane, set & act_bits_of(f, n)->nested)
        if (act_nested(f, n, lane, &inner))
            reissue(&inner, inner.program->root, lane_bit(lane));
}

void acts_go_on(archive *a, block *home, lanes set)
{
    frame f = frame_of(home);
    const node *root = f.program->root;
    if (root && a->save->endings.count)
        end_marked(a, &f, root, set);
    if (root && !a->seamless)
        reissue(&f, root, set);
}
