/* The public function behind each kind of entry. The functions check what they are given, so this
 * checks only the lengths of lists. */
#include "api/player.h"

#include "space/map_checks.h"
#include "space/maps.h"

static wits_brain brain_at(const player *p, uint64_t number)
{
    return number - 1 < p->brains.count ? p->brains.items[number - 1] : 0;
}

/* Edited scripts may lack a key that the game finds and never writes. */
static wits_status key_at(player *p, uint64_t index, wits_key *handle)
{
    played_key *known = index < p->keys.count ? &p->keys.items[index] : NULL;
    if (known && !known->handle)
        known->handle = wits_find_key(p->world, brain_at(p, known->owner), known->name);
    *handle = known ? known->handle : 0;
    return known && !*handle ? WITS_ERROR_HANDLE : WITS_OK;
}

static wits_status find_brain(player *p, const char *name)
{
    wits_brain found = wits_find_brain(p->world, name);
    return !found                                   ? WITS_ERROR_HANDLE
           : array_push(&p->mem, &p->brains, found) ? WITS_OK
                                                    : player_no_memory(p);
}

static wits_status run_script(player *p, const char *name, const char *source, uint64_t reload)
{
    const char *edited = name && source ? player_edited(p, name, &p->source) : NULL;
    if (source)
        player_keep_string(p, name, source);
    source = edited ? edited : source;
    if (reload)
        return source ? wits_reload_string(p->world, name, source, (uint32_t)reload - 1)
                      : wits_reload_file(p->world, name, (uint32_t)reload - 1);
    return source ? wits_load_string(p->world, name, source) : wits_load_file(p->world, name);
}

/* ---- Calls with rows. `room` has ROW_ROOM bytes for each. ---- */

enum { ROW_ROOM = sizeof(wits_job_arg) + sizeof(wits_job) };

static wits_status set_many(player *p, entry *call, void *room)
{
    uint32_t count = call->row_count;
    wits_vec *values = room;
    wits_agent *agents = (wits_agent *)(values + count);
    for (uint32_t i = 0; i < count; i++) {
        tape_field row[2];
        tape_row(p->from, call, row);
        agents[i] = row[0].a;
        values[i] = row[1].p;
    }
    wits_key handle;
    wits_status status = key_at(p, call->head[0].u, &handle);
    return status != WITS_OK ? status
           : call->kind == ENTRY_SET_VECS
               ? wits_set_vecs(p->world, agents, count, handle, values, sizeof *values)
               : wits_set_numbers(p->world, agents, count, handle, room, sizeof *values);
}

static wits_status use_points(player *p, entry *call, wits_vec *points)
{
    const tape_field *f = call->head;
    for (uint32_t i = 0; i < call->row_count; i++) {
        tape_field point;
        tape_row(p->from, call, &point);
        points[i] = point.p;
    }
    wits_squad_def squad = {sizeof squad, f[0].s.bytes, f[1].s.bytes, points, call->row_count};
    if (call->kind == ENTRY_MAKE_SQUAD)
        return wits_make_squad(p->world, &squad, &(wits_squad){0});
    wits_path_question question = {sizeof question, f[0].p, points, call->row_count,    f[1].n,
                                   f[2].u,          f[3].u, f[4].u, brain_at(p, f[5].u)};
    return wits_find_path(p->world, &question, &(wits_path){0});
}

static wits_status post_or_change(player *p, entry *call, wits_job_arg *args)
{
    const tape_field *f = call->head;
    wits_job *after = (wits_job *)(args + call->row_count);
    wits_job_def def = {
        sizeof def,       f[1].s.bytes, f[2].s.bytes, args, 0, (wits_priority)f[3].u,
        (uint32_t)f[4].u, f[5].a,       f[6].a,       after};
    for (uint32_t i = 0; i < call->row_count; i++) {
        tape_field row[2];
        tape_row(p->from, call, row);
        if (row[0].s.bytes)
            args[def.arg_count++] = (wits_job_arg){row[0].s.bytes, row[1].v};
        else
            after[def.after_count++] = (wits_job)row[1].v.as.integer;
    }
    return f[0].u ? wits_change_job(p->world, f[0].u, &def) : wits_post_job(p->world, &def, NULL);
}

/* One row fills the box. */
static wits_status set_box(player *p, entry *call, void *room)
{
    const tape_field *f = call->head;
    world *w = p->world;
    bool flat = call->kind == ENTRY_SET_CELLS;
    for (uint32_t i = 0; i < call->row_count; i++) {
        tape_field row[2];
        tape_row(p->from, call, row);
        if (flat)
            ((wits_cell *)room)[i] = (wits_cell){row[0].n, row[1].u};
        else
            ((wits_voxel *)room)[i] = (wits_voxel){(uint8_t)row[0].u, (uint8_t)row[1].u};
    }
    cell_box box;
    bool many = call->row_count != 1;
    if (many && world_terrain(w) && world_terrain(w)->kind != TERRAIN_GRAPH &&
        terrain_box(world_terrain(w), f[0].p, f[1].p, &box, &w->fault) &&
        cell_box_count(&box) != call->row_count)
        return api_status(
            w, fault_set(&w->fault, WITS_ERROR_LOAD,
                         "the recording is damaged: a box has the wrong number of cells"));
    return flat ? wits_set_cells(w, &f[0].p, &f[1].p, room, many * sizeof(wits_cell))
                : wits_set_voxels(w, &f[0].p, &f[1].p, room, many * sizeof(wits_voxel));
}

static wits_status call_with_rows(player *p, entry *call)
{
    entry_kind kind = call->kind;
    size_t each = kind == ENTRY_SET_VOXELS  ? sizeof(wits_voxel)
                  : kind == ENTRY_SET_CELLS ? sizeof(wits_cell)
                                            : ROW_ROOM;
    size_t size = (call->row_count + (size_t)1) * each;
    void *room = call->row_count < SIZE_MAX / each - 1 ? memory_alloc(&p->mem, size) : NULL;
    wits_status status =
        !room                                                 ? player_no_memory(p)
        : kind == ENTRY_JOB                                   ? post_or_change(p, call, room)
        : kind == ENTRY_SET_NUMBERS || kind == ENTRY_SET_VECS ? set_many(p, call, room)
        : kind == ENTRY_SET_CELLS || kind == ENTRY_SET_VOXELS ? set_box(p, call, room)
                                                              : use_points(p, call, room);
    memory_free(&p->mem, room, size);
    return status;
}

/* ---- The rest, by topic. Each passes on what is not its own. ---- */

static wits_status call_maps(player *p, entry *call)
{
    const tape_field *f = call->head;
    world *w = p->world;
    wits_path route;
    switch (call->kind) {
    case ENTRY_MAKE_GRID:
        return wits_make_grid(w, (uint32_t)f[0].u, (uint32_t)f[1].u, (uint32_t)f[2].u);
    case ENTRY_READ_GRID:
        return wits_read_grid(w, f[0].s.bytes, f[1].s.bytes, f[1].s.size);
    case ENTRY_MAKE_VOXELS:
        return wits_make_voxels(w, (uint32_t)f[0].u, (uint32_t)f[1].u, (uint32_t)f[2].u);
    case ENTRY_MAKE_WAYPOINTS:
        return wits_make_waypoints(w);
    case ENTRY_REMOVE_MAP:
        wits_remove_map(w);
        return WITS_OK;
    case ENTRY_ADD_WAYPOINT:
        return wits_add_waypoint(w, &f[0].p, NULL);
    case ENTRY_REMOVE_WAYPOINT:
        return wits_remove_waypoint(w, (uint32_t)f[0].u);
    case ENTRY_LINK_WAYPOINTS:
        return wits_link_waypoints(w, (uint32_t)f[0].u, (uint32_t)f[1].u, f[2].n, f[3].u);
    case ENTRY_COMPLETE_ROUTE:
        return player_read_route(p, call, &route) == WITS_OK ? wits_complete_path(w, f[3].u, &route)
                                                             : WITS_ERROR_MEMORY;
    case ENTRY_MAKE_NOISE:
        return wits_make_noise(w, f[0].a, &f[1].p, f[3].n, f[2].s.bytes);
    case ENTRY_LEAVE_SCENT:
        return wits_leave_scent(w, f[0].a, &f[1].p, f[3].n, f[2].s.bytes, f[4].n, f[5].n);
    default:
        return call_with_rows(p, call);
    }
}

static wits_status call_groups(player *p, entry *call)
{
    const tape_field *f = call->head;
    world *w = p->world;
    switch (call->kind) {
    case ENTRY_DISBAND:
        return wits_disband_squad(w, f[0].u);
    case ENTRY_JOIN:
        return wits_join_squad(w, f[0].a, f[1].u);
    case ENTRY_LEAVE:
        return wits_leave_squad(w, f[0].a);
    case ENTRY_ADD_SQUAD_KEY:
        return wits_add_squad_key(w, f[0].u, f[1].s.bytes, (wits_type)f[3].u, &f[2].v);
    case ENTRY_SQUAD_SET:
        return wits_squad_set(w, f[0].u, f[1].s.bytes, &f[2].v);
    case ENTRY_SQUAD_SEND:
        return wits_squad_send(w, f[0].u, f[1].s.bytes, &f[2].v);
    case ENTRY_CANCEL_JOB:
        return wits_cancel_job(w, f[0].u);
    case ENTRY_SIGNAL_JOBS:
        return wits_signal_jobs(w, f[0].s.bytes, f[1].s.bytes);
    default:
        return call_maps(p, call);
    }
}

static wits_status call_game_side(player *p, entry *call)
{
    const tape_field *f = call->head;
    world *w = p->world;
    switch (call->kind) {
    case ENTRY_SCRIPT:
        return run_script(p, f[0].s.bytes, f[1].s.bytes, f[2].u);
    case ENTRY_SAVE:
        return f[0].a ? wits_save_agent(w, f[0].a, &(const void *){0}, &(size_t){0})
                      : wits_save(w, &(const void *){0}, &(size_t){0});
    case ENTRY_LOAD:
        return player_load(p, call);
    case ENTRY_RESTORE_QTABLE:
        return wits_load_qtable(w, f[0].s.bytes, f[1].s.bytes, f[1].s.size);
    case ENTRY_FIND_BRAIN:
        return find_brain(p, f[0].s.bytes);
    case ENTRY_FIND_KEY:
        return array_push(&p->mem, &p->keys, ((played_key){f[0].u, f[1].s.bytes}))
                   ? WITS_OK
                   : player_no_memory(p);
    case ENTRY_PROVIDE_ACT:
    case ENTRY_PROVIDE_FUNCTION:
    case ENTRY_PROVIDE_ROUTES:
        return player_provide(p, call);
    case ENTRY_PROVIDE_COMMAND:
        return wits_provide_command(w, f[0].s.bytes);
    case ENTRY_NEXT_COMMAND:
        wits_next_command(w);
        return WITS_OK;
    case ENTRY_NEXT_EVENT:
        wits_next_event(w);
        return WITS_OK;
    case ENTRY_COMPLETE:
        return wits_complete(w, f[0].u, (wits_outcome)f[1].u, &f[2].v);
    default:
        return call_groups(p, call);
    }
}

wits_status player_call(player *p, entry *call)
{
    const tape_field *f = call->head;
    world *w = p->world;
    wits_key handle;
    switch (call->kind) {
    case ENTRY_TICK:
        return wits_tick(w, f[0].n);
    case ENTRY_SPAWN:
        return wits_spawn(w, brain_at(p, f[0].u), &(wits_agent){0});
    case ENTRY_DESPAWN:
        return wits_despawn(w, f[0].a);
    case ENTRY_SWAP_BRAIN:
        return wits_swap_brain(w, f[0].a, brain_at(p, f[1].u));
    case ENTRY_SWAP_SLOT:
        return wits_swap_slot(w, f[0].a, f[1].s.bytes, brain_at(p, f[2].u));
    case ENTRY_ADD_WORLD_KEY:
        return wits_add_world_key(w, f[0].s.bytes, (wits_type)f[1].u, &f[2].v, NULL);
    case ENTRY_SET:
        return key_at(p, f[1].u, &handle) == WITS_OK ? wits_set(w, f[0].a, handle, &f[2].v)
                                                     : WITS_ERROR_HANDLE;
    case ENTRY_SET_HOST_ID:
        return wits_set_host_id(w, f[0].a, f[1].u);
    case ENTRY_SET_RATE:
        return wits_set_rate(w, f[0].a, f[1].n);
    case ENTRY_SEND:
        return wits_send(w, f[0].a, f[1].s.bytes, &f[2].v);
    default:
        return call_game_side(p, call);
    }
}
