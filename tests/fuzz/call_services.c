/* Calls about squads, jobs, senses, maps, paths, plans and learned tables. */
#include "calls.h"

#include <math.h>

enum { FEW = 3 };

static size_t pick_vecs(caller *c, wits_vec vecs[FEW])
{
    size_t count = (pick(c, FEW + 1) + 1) % (FEW + 1);
    for (size_t i = 0; i < count; i++)
        vecs[i] = pick_vec(c);
    return count;
}

/* ---- Squads ---- */

static wits_status make_squad(caller *c, wits_world *w)
{
    wits_vec offsets[FEW];
    wits_squad squad = 0;
    wits_squad_def def = {pick_size(c, sizeof def), .offsets = offsets};
    def.name = PICK_NAME(c, "watch", "band");
    def.rank = pick(c, 2) ? PICK_NAME(c, "x", "-count", "mate.x", "x +") : NULL;
    def.offset_count = pick(c, 2) ? pick_vecs(c, offsets) : 0;
    wits_status status = wits_make_squad(w, OR_NULL(c, &def), &squad);
    keep_handle(&c->squads, squad ? squad : wits_find_squad(w, def.name));
    return status;
}

static wits_status change_squad(caller *c, wits_world *w)
{
    wits_squad squad = pick_handle(c, &c->squads);
    wits_agent agent = pick_agent(c), members[FEW];
    wits_squad_members(w, wits_squad_of(w, agent), members, FEW);
    wits_formation_place(w, agent, &(wits_vec){0});
    unsigned choice = pick(c, 6);
    return choice == 5   ? wits_disband_squad(w, squad)
           : choice == 4 ? wits_leave_squad(w, agent)
                         : wits_join_squad(w, agent, squad);
}

static wits_status use_squad(caller *c, wits_world *w)
{
    wits_squad squad = pick_handle(c, &c->squads);
    const char *name = PICK_NAME(c, "leader", "formation", "spacing", "size", "bell");
    wits_value read, given = pick_value(c);
    if (wits_squad_get(w, squad, name, &read) == WITS_OK)
        look_at_value(&read);
    const wits_value *value = OR_NULL(c, &given);
    unsigned choice = pick(c, 4);
    return choice == 3   ? wits_add_squad_key(w, squad, name, given.type, value)
           : choice == 2 ? wits_squad_send(w, squad, name, value)
                         : wits_squad_set(w, squad, name, value);
}

/* ---- Jobs and reservations ---- */

static wits_status post_job(caller *c, wits_world *w)
{
    wits_job job = 0, after = pick_handle(c, &c->jobs);
    wits_job_arg arg = {PICK_NAME(c, "at", "x")};
    arg.value = pick_value(c);
    wits_job_def def = wits_default_job_def();
    unsigned bits = pick(c, 128);
    def.kind = PICK_NAME(c, "saw", "haul", "nap");
    def.board = errs(c) ? "other" : NULL;
    def.priority = (wits_priority)pick(c, 6);
    def.args = &arg;
    def.arg_count = bits & 1;
    def.after = &after;
    def.after_count = bits >> 1 & 1;
    def.worker = bits & 4 ? pick_agent(c) : 0;
    def.notify = bits & 8 ? pick_agent(c) : 0;
    def.crew = bits & 16 ? pick(c, 4) : 1;
    def.size = pick_size(c, sizeof def);
    wits_status status = bits & 32 ? wits_change_job(w, pick_handle(c, &c->jobs), &def)
                                   : wits_post_job(w, OR_NULL(c, &def), &job);
    keep_handle(&c->jobs, job);
    return status;
}

static wits_status use_job(caller *c, wits_world *w)
{
    keep_handle(&c->jobs, wits_job_of(w, pick_agent(c)));
    wits_job job = pick_handle(c, &c->jobs);
    look_at(wits_why_job(w, job));
    wits_job_def terms = wits_default_job_def();
    if (wits_get_job_def(w, job, &terms) == WITS_OK)
        look_at(terms.kind);
    const wits_job_ending *ending = wits_next_job_ending(w);
    if (ending) {
        look_at(ending->kind);
        look_at(ending->why);
    }
    return pick(c, 2) ? wits_cancel_job(w, job)
                      : wits_signal_jobs(w, NULL, PICK_NAME(c, "bell", "map"));
}

static wits_status ask_reservations(caller *c, wits_world *w)
{
    wits_agent holders[FEW];
    wits_value what = pick_value(c);
    double capacity = pick_number(c);
    const char *key = pick(c, 2) ? pick_key_name(c) : NULL;
    wits_reserved_by(w, &what, holders, FEW, &(size_t){0});
    return wits_unreserved(w, &what, key, pick(c, 2) ? &capacity : NULL, &(double){0});
}

/* ---- Senses ---- */

static wits_status sense(caller *c, wits_world *w)
{
    wits_agent agent = pick_agent(c), found[FEW];
    wits_vec place = pick_vec(c);
    const wits_vec *where = OR_NULL(c, &place);
    double amount = pick_number(c), fade = pick_number(c), spread = pick_number(c);
    const char *name = PICK_NAME(c, "body", "own", "other", "red");
    wits_filter filter = {pick_size(c, sizeof filter), .asker = agent};
    *(pick(c, 2) ? &filter.tag : &filter.team) = name;
    unsigned choice = pick(c, 3);
    return choice == 0   ? wits_make_noise(w, agent, where, amount, name)
           : choice == 1 ? wits_leave_scent(w, agent, where, amount, name, fade, spread)
                         : wits_near(w, where, amount, &filter, found, FEW, &(size_t){0});
}

/* ---- Maps and paths ---- */

static wits_status replace_map(caller *c, wits_world *w)
{
    static const char file[] = "type octile\nheight 2\nwidth 3\nmap\n..@\n...\n";
    static const uint32_t sides[] = {8, 5, 4, 1, 0, 33, UINT32_MAX};
    uint32_t x = PICK(c, sides), y = PICK(c, sides), z = PICK(c, sides);
    switch (pick(c, 8)) {
    case 1:
        return wits_make_grid(w, x, y, z);
    case 2:
        return wits_make_voxels(w, x, y, z);
    case 3:
        return wits_read_grid(w, "a.map", file, errs(c) ? pick(c, sizeof file) : sizeof file - 1);
    case 4:
        wits_remove_map(w);
        return WITS_OK;
    default:
        make_map(w, pick(c, MAP_KINDS));
        return WITS_OK;
    }
}

static wits_status edit_map(caller *c, wits_world *w)
{
    wits_vec from = pick_vec(c), to = pick(c, 2) ? pick_vec(c) : from;
    double cost = pick(c, 2) ? pick_number(c) : INFINITY;
    uint32_t first = pick(c, 7), second = pick(c, 7);
    switch (pick(c, 7)) {
    case 2:
    case 3:
        return wits_set_voxels(w, &from, &to, &(wits_voxel){(uint8_t)first, (uint8_t)second}, 0);
    case 4:
        return wits_add_waypoint(w, &from, &first);
    case 5:
        return wits_remove_waypoint(w, first);
    case 6:
        return wits_link_waypoints(w, first, second, cost, pick(c, 2));
    default:
        return wits_set_cells(w, &from, &to, &(wits_cell){cost, first & 1}, 0);
    }
}

static wits_status find_path(caller *c, wits_world *w)
{
    wits_vec goals[FEW];
    wits_path path = {0};
    unsigned bits = pick(c, 32);
    wits_path_question question = {pick_size(c, sizeof question), .goals = goals,
                                   .next_to = bits & 1, .partial = bits & 2, .smooth = bits & 4};
    question.from = pick_vec(c);
    question.goal_count = pick_vecs(c, goals);
    question.within = bits & 8 ? pick_number(c) : 0;
    question.mover = bits & 16 ? pick_handle(c, &c->brains) : 0;
    wits_status status = wits_find_path(w, &question, OR_NULL(c, &path));
    if (status == WITS_OK)
        look_at_path(&path);
    return status;
}

static wits_path pick_path(caller *c)
{
    static wits_path_step steps[FEW];
    wits_path made = {steps, pick(c, FEW + 1)};
    for (size_t i = 0; i < made.step_count; i++) {
        steps[i].to = pick_vec(c);
        steps[i].move = (wits_move)(errs(c) ? 9 : pick(c, 6));
    }
    made.cost = pick_number(c);
    made.partial = errs(c);
    made.why = errs(c) ? "no way" : NULL;
    return made;
}

static void navigate(wits_world *w, void *user, wits_agent agent,
                     const wits_path_question *question, wits_path *path)
{
    call_back_in(user);
    for (size_t i = 0; i < question->goal_count; i++)
        REQUIRE(!isnan(question->goals[i].x));
    *path = pick_path(user);
}

static wits_status give_paths(caller *c, wits_world *w)
{
    if (!pick(c, 2))
        return wits_provide_paths(w, pick(c, 4) == 3 ? NULL : navigate, c);
    wits_path path = pick_path(c);
    return wits_complete_path(w, pick_handle(c, &c->commands), &path);
}

/* ---- Plans, assignment and learned tables ---- */

static wits_status plan(caller *c, wits_world *w)
{
    static const int32_t amounts[] = {1, 0, 2, 3, -1, INT32_MAX, INT32_MIN};
    keep_handle(&c->domains, wits_find_domain(w, PICK_NAME(c, "lamp")));
    wits_domain domain = pick_handle(c, &c->domains);
    wits_fact start = {pick(c, 4)};
    wits_goal goal = {pick(c, 4)};
    double costs[FEW] = {pick_number(c), 1, 2};
    start.value = PICK(c, amounts);
    goal.min = PICK(c, amounts);
    goal.max = PICK(c, amounts);
    wits_find_fact(w, domain, PICK_NAME(c, "lit", "count", "lid"), &goal.fact);
    unsigned bits = pick(c, 32);
    wits_plan_question question = {
        pick_size(c, sizeof question),    &start,   1,        &goal,   1, bits & 1 ? costs : NULL,
        bits & 1 ? FEW - (bits >> 4) : 0, bits & 2, bits & 4, bits & 8};
    const wits_plan *found = NULL;
    wits_status status = wits_make_plan(w, domain, &question, &found);
    for (size_t i = 0; status == WITS_OK && i < found->step_count; i++)
        look_at(found->steps[i].name);
    look_at(status == WITS_OK ? found->why : NULL);
    return status;
}

static wits_status assign(caller *c, wits_world *w)
{
    double costs[FEW * FEW];
    uint32_t chosen[FEW], rows = pick(c, FEW + 1), columns = pick(c, FEW + 1);
    for (uint32_t i = 0; i < rows * columns; i++)
        costs[i] = pick_number(c);
    wits_status status = wits_assign(w, costs, rows, columns, chosen, OR_NULL(c, &(double){0}));
    for (uint32_t i = 0; status == WITS_OK && i < rows; i++)
        REQUIRE(chosen[i] == WITS_UNASSIGNED ||
                (chosen[i] < columns && costs[i * columns + chosen[i]] < INFINITY));
    return status;
}

/* It hands the world its own text. */
static wits_status restore_table(caller *c, wits_world *w)
{
    const char *saved = wits_save_qtable(w, PICK_NAME(c, "moves"));
    return wits_load_qtable(w, "moves", saved, saved ? strlen(saved) / (1 + errs(c)) : 0);
}

static call_fn *const calls[] = {
    make_squad,  change_squad, change_squad, use_squad,  post_job, use_job, ask_reservations, sense,
    replace_map, edit_map,     find_path,    give_paths, plan,     assign,  restore_table};

const call_list service_calls = {calls, COUNT(calls)};
