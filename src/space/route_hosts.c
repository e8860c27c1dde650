/* Paths that the engine does not search for: the host's, by a callback, a script's stand-in or the
 * command queue, and straight lines. */
#include "space/route_service.h"

#include <math.h>

#define HOSTED_NAME "find_path"

/* Of a command: from, to, range, next_to and partial. Any further goals follow. */
enum { FIXED_ARGS = 5 };

static const provider *provider_of_paths(const world *w)
{
    return w->host.providers.count ? provider_find(w, runtime_find_symbol(w->shared, HOSTED_NAME))
                                   : NULL;
}

static bool is_commanded(const world *w)
{
    const provider *by = provider_of_paths(w);
    return by && by->how == PROVIDED_COMMAND;
}

bool host_calls_back(const world *w)
{
    const provider *by = provider_of_paths(w);
    return w->host.find_route ||
           (by && by->how != PROVIDED_COMMAND && (by->how != PROVIDED_NOT || by->function));
}

bool routes_are_hosted(const world *w)
{
    return host_calls_back(w) || is_commanded(w);
}

static void finish_with_fault(world *w, ticket *asked)
{
    bool no_memory = w->fault.status == WITS_ERROR_MEMORY;
    ticket_finish(w, asked, ROUTE_ERROR,
                  no_memory ? NULL : runtime_symbol(w->shared, w->fault.message));
}

/* `answer` is a route, or else a reason or nil. */
static void finish_with(world *w, ticket *asked, const value *answer)
{
    if (answer->type == WITS_PATH &&
        (asked->question.partial || !route_is_partial(answer->as.string)))
        ticket_finish(w, asked, ROUTE_FOUND, symbol_hold(answer->as.string));
    else if (answer->type == WITS_STRING)
        ticket_finish(w, asked, ROUTE_NONE, symbol_hold(answer->as.string));
    else
        ticket_refuse(w, asked, path_status_words(PATH_NONE));
}

/* ---- Straight lines ---- */

static wits_vec between(wits_vec a, wits_vec b, double share)
{
    return (wits_vec){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share,
                      a.z + (b.z - a.z) * share};
}

static void draw_line(world *w, ticket *asked)
{
    const path_question *question = &asked->question;
    wits_vec from = question->from, goal = question->goals[0];
    double range = number_most(question->range, question->next_to), gap = vec_distance(from, goal);
    if (!isfinite(gap)) {
        ticket_refuse(w, asked, "the start or the goal is infinitely far");
        return;
    }
    path_step step = {gap > range ? between(goal, from, range / gap) : from, MOVE_WALK};
    if (vec_distance(step.to, goal) > range) /* by rounding */
        step.to = between(goal, step.to, 1 - 1e-9);
    ticket_finish(w, asked, ROUTE_FOUND,
                  route_make(w, &step, gap > range, number_most(gap - range, 0), false));
}

/* ---- The host ---- */

static uint32_t arg_count(const path_question *question)
{
    return FIXED_ARGS + question->goal_count - 1;
}

static value arg_at(const path_question *question, uint32_t index)
{
    value fixed[FIXED_ARGS] = {value_vec(question->from), value_vec(question->goals[0]),
                               value_number(question->range), value_boolean(question->next_to),
                               value_boolean(question->partial)};
    return index < FIXED_ARGS ? fixed[index] : value_vec(question->goals[index - FIXED_ARGS + 1]);
}

/* With `loaded`, that command is issued again. False when out of memory. */
static bool issue(world *w, const ticket *asked, command *loaded)
{
    seat at = seat_of_living(w, asked->agent);
    uint32_t count = arg_count(&asked->question);
    wits_value *args = memory_alloc(w->mem, count * sizeof *args);
    for (uint32_t i = 0; args && i < count; i++) {
        value each = arg_at(&asked->question, i);
        args[i] = value_to_host(&each);
    }
    wits_command record = {.name = HOSTED_NAME, .args = args, .arg_count = count};
    if (args && loaded)
        command_reissue(at, loaded, NULL, record);
    if (args && (loaded || command_start(at, asked, NULL, record)))
        return true;
    memory_free(w->mem, args, count * sizeof *args);
    return false;
}

static void start_command(world *w, ticket *asked)
{
    if (issue(w, asked, NULL))
        asked->stage = TICKET_COMMANDED;
    else
        ticket_finish(w, asked, ROUTE_ERROR, NULL);
}

/* If it cannot be, the question is put afresh to whoever finds paths now. */
void ticket_reissue(world *w, route_service *routes, ticket *asked)
{
    command *open = command_find(seat_of_living(w, asked->agent), asked);
    if (!open->unsent || (!w->host.find_route && is_commanded(w) && issue(w, asked, open)))
        return;
    ticket_check_command(w, asked, true);
    ticket_queue(w, routes, asked, TICKET_FRESH);
}

void ticket_check_command(world *w, ticket *asked, bool cancel)
{
    seat at = seat_of_living(w, asked->agent);
    command *open = command_find(at, asked);
    if (!cancel && open->outcome == WITS_RUNNING)
        return;
    if (!cancel && open->outcome == WITS_SUCCESS && open->result.type != WITS_PATH) {
        fault_set(&w->fault, WITS_ERROR_TYPE,
                  "the host completed " HOSTED_NAME " with no path; use wits_complete_path");
        finish_with_fault(w, asked);
    } else if (!cancel) {
        finish_with(w, asked, &open->result);
    }
    command_close(at, open, NULL,
                  (wits_command){.name = HOSTED_NAME, .reason = WITS_REASON_CANCELLED});
}

static void ask_script(world *w, ticket *asked)
{
    if (!provider_of_paths(w)->script_function) {
        fault_set(&w->fault, WITS_ERROR_STATE,
                  "what is provided as \"" HOSTED_NAME "\" cannot give paths; provide a Lua "
                  "function, use wits_provide_paths or wits_provide_command, or rename it");
        finish_with_fault(w, asked);
        return;
    }
    uint32_t count = arg_count(&asked->question) + 1;
    value *args = memory_alloc(w->mem, count * sizeof *args), answer = value_nil();
    for (uint32_t i = 0; args && i < count; i++)
        args[i] = i ? arg_at(&asked->question, i - 1) : value_agent(asked->agent);
    if (args ? w->script->navigate(w, provider_of_paths(w)->script_function,
                                   (value_list){args, count}, &answer)
             : fault_no_memory(&w->fault))
        finish_with(w, asked, &answer);
    else
        finish_with_fault(w, asked);
    value_drop(w, &answer);
    memory_free(w->mem, args, count * sizeof *args);
}

static void ask_callback(world *w, ticket *asked)
{
    const path_question *own = &asked->question;
    wits_path_question question = {sizeof question, own->from,    own->goals,   own->goal_count,
                                   own->range,      own->next_to, own->partial, own->smooth};
    wits_path given = {0};
    w->host.find_route(w, w->host.find_route_user, asked->agent, &question, &given);
    value answer;
    if (route_from_host(w, &given, &answer))
        finish_with(w, asked, &answer);
    else
        finish_with_fault(w, asked);
    value_drop(w, &answer);
}

/* The goal that is nearest as the crow flies comes first, for a host that takes only one. */
void ticket_answer_elsewhere(world *w, ticket *asked)
{
    wits_vec *goals = asked->goals.items, from = asked->question.from;
    for (uint32_t i = 1; i < asked->question.goal_count; i++) {
        wits_vec first = goals[0];
        if (vec_distance(from, goals[i]) < vec_distance(from, first)) {
            goals[0] = goals[i];
            goals[i] = first;
        }
    }
    asked->searched = false;
    if (w->host.find_route)
        ask_callback(w, asked);
    else if (is_commanded(w))
        start_command(w, asked);
    else if (host_calls_back(w))
        ask_script(w, asked);
    else
        draw_line(w, asked);
}
