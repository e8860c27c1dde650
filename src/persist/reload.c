#include "persist/reload.h"

#include "persist/saving.h"

typedef struct {
    world *world;
    const reload_request *asked;
    reload_state state;
    bool rehearsed; /* the load was refused only because acts must end */
} reloading;

/* ---- Tables, which the old contents keep alive ---- */

static void lend_table(archive *out, script_ref *known, script_ref table, uint32_t *number,
                       uint32_t *count)
{
    archive_count(out, &table);
    *number = ++*count;
}

static void borrow_tables(archive *a)
{
    for (uint32_t i = 0; i < a->tables.count; i++) {
        archive_count(a, &a->tables.items[i]);
        ref_hold(a->world, a->tables.items[i]);
    }
}

/* ---- Acts that cannot go on ---- */

/* Whether a running act, at or under `n`, is no survivor. With `end`, ends all such. */
static bool find_doomed(const map *survivors, frame *f, const node *n, lanes set, bool end)
{
    lanes doomed = 0;
    EACH_LANE (lane, set & act_running(f, n))
        doomed |= map_get(survivors, act_lane_key(act_bits_of(f, n), lane)) ? 0 : lane_bit(lane);
    EACH_LANE (lane, end ? doomed : 0)
        act_end(f, n, lane_bit(lane), WITS_REASON_RELOADED);
    act_stay_awake(f, end ? doomed : 0);
    bool found = doomed;
    frame inner;
    EACH_LANE (lane, set & act_bits_of(f, n)->nested)
        if (act_nested(f, n, lane, &inner))
            found |= find_doomed(survivors, &inner, inner.program->root, lane_bit(lane), end);
    for (uint32_t i = n->child_count; i-- > 0;)
        found |= find_doomed(survivors, f, &n->children[i], set, end);
    return found;
}

static bool find_all_doomed(const world *in, const map *survivors, bool end)
{
    bool found = false;
    for (seat at = seat_next(in, (seat){0}); at.block && (end || !found); at = seat_next(in, at)) {
        frame f = frame_of(at.block);
        if (f.program->root)
            found |= find_doomed(survivors, &f, f.program->root, lane_bit(at.lane), end);
    }
    return found;
}

static void judge(archive *a, void *user)
{
    reloading *r = user;
    if (r->asked->report)
        r->asked->report(a, r->asked->user);
    r->rehearsed = !a->failed && find_all_doomed(a->before, &r->state.survivors, false);
    if (r->rehearsed)
        archive_fail(a, WITS_ERROR_STATE, "acts must end first");
}

/* ---- Which brain each population gets ---- */

static bool has_agents(const population *members)
{
    for (uint32_t i = 0; i < members->blocks.count; i++)
        if (members->blocks.items[i]->live)
            return true;
    return false;
}

/* Of the populations with its name, the one with agents gets the brain, or else the last. The
 * others get none, and so are dropped. */
static bool hand_out(world *w, const known_mind *new_mind, successor *successors, successor *first)
{
    successor *heir = NULL;
    bool living = false;
    for (successor *each = first; each; each = each->namesake) {
        const population *members = w->populations.items[each - successors];
        if (living && has_agents(members))
            return fault_set(&w->fault, WITS_ERROR_STATE,
                             "cannot reload: the world has agents of two brains named \"%.80s\"; "
                             "give each its own `name`",
                             members->brain->name->bytes);
        *each = (successor){.namesake = each->namesake};
        heir = living ? heir : each;
        living = living || has_agents(members);
    }
    if (heir)
        heir->given = *new_mind;
    return program_fits_world(new_mind->mind->program, w);
}

static bool plan_succession(const reloading *r, successor *successors)
{
    world *w = r->world;
    map by_name = {0};
    bool planned = true;
    for (uint32_t i = w->populations.count; planned && i-- > 0;) {
        const population *members = w->populations.items[i];
        uint64_t name = map_address(members->brain->name);
        successors[i] = (successor){
            {members->brain, members->keep}, .threads_go_on = true, map_get(&by_name, name)};
        planned = map_put(w->mem, &by_name, name, &successors[i]) || fault_no_memory(&w->fault);
    }
    for (uint32_t i = 0; planned && i < r->asked->brain_count; i++) {
        const known_mind *each = &r->asked->brains[i];
        planned = hand_out(w, each, successors, map_get(&by_name, map_address(each->mind->name)));
    }
    map_free(w->mem, &by_name);
    for (uint32_t i = 0; i < w->populations.count; i++)
        successors[i].threads_go_on |= r->asked->finish;
    return planned;
}

/* ---- The whole ---- */

static bool save_and_load(reloading *r)
{
    world *w = r->world;
    save_scripts scripts = *r->asked->scripts;
    scripts.write_table = lend_table;
    scripts.read_tables = borrow_tables;
    scripts.reload = &r->state;
    size_t size = (w->populations.count + 1) * sizeof(successor);
    successor *successors = memory_alloc(w->mem, size);
    if (!successors)
        return fault_no_memory(&w->fault);
    r->state.successors = successors;
    text saved = {w->mem};
    bool done = plan_succession(r, successors) && world_save(w, &scripts, (seat){0}, &saved);
    load_request load = {&scripts,
                         saved.bytes,
                         saved.length,
                         .seamless = true,
                         .report = r->rehearsed ? NULL : judge,
                         .user = r};
    done = done && world_load(w, &load, &(wits_agent){0});
    text_free(&saved);
    memory_free(w->mem, successors, size);
    return done;
}

bool world_can_reload(world *w)
{
    return world_is_open(w) &&
           (!w->busy || fault_set(&w->fault, WITS_ERROR_STATE,
                                  "a brain cannot be reloaded from inside the world's own scripts "
                                  "or callbacks; reload between ticks"));
}

bool world_reload(world *w, const reload_request *asked)
{
    reloading r = {w, asked};
    bool done = world_can_reload(w) && save_and_load(&r);
    if (r.rehearsed) {
        world_enter(w);
        find_all_doomed(w, &r.state.survivors, true);
        world_leave(w, true);
        done = world_is_open(w) && save_and_load(&r);
    }
    map_free(w->mem, &r.state.survivors);
    return done;
}
