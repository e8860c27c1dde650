/* Paths: finding one at once, reading one from a key, and the host's own navigation. */
#include "space/routes.h"
#include "api/api.h"

static bool check_question(world *w, const wits_path_question *question)
{
    if (!world_terrain(w))
        return fault_set(&w->fault, WITS_ERROR_STATE, "the world has no map");
    if (!question->goals || question->goal_count - 1 >= UINT32_MAX)
        return fault_set(&w->fault, WITS_ERROR_ARGUMENT, "the question has no goals");
    bool sound = question->within >= 0 && point_is_finite(question->from);
    for (size_t i = 0; i < question->goal_count; i++)
        sound &= point_is_finite(question->goals[i]);
    return sound || fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                              "the question's points must be finite, and its within 0 or more");
}

/* A search mends the map's caches, which would otherwise count against the next tick's budget. */
static void note_question(world *w, const wits_path_question *asked, const known_brain *known)
{
    API_NOTE_ROWS(w, ENTRY_FIND_ROUTE, asked->goal_count, {.p = asked->from}, {.n = asked->within},
                  {asked->next_to}, {asked->partial}, {asked->smooth},
                  {known ? known->found_as : 0});
    for (size_t i = 0; API_RECORDS(w) && i < asked->goal_count; i++)
        API_NOTE_ROW(w, {.p = asked->goals[i]});
}

wits_status wits_find_path(wits_world *w, const wits_path_question *given, wits_path *path)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    api_side *api = api_of(w);
    wits_path_question question = {0};
    if (!api_given(w, given, "question") || !api_given(w, path, "path") ||
        !api_read_def(&question, sizeof question, given, &w->fault) ||
        !check_question(w, &question))
        return api_failure(w);
    const known_brain *known = question.mover ? api_brain(w, question.mover) : NULL;
    if (question.mover && !known)
        return api_failure(w);
    if (!api->search && !(api->search = path_search_new(w->mem)))
        return api_status(w, fault_no_memory(&w->fault));
    note_question(w, &question, known);
    path_begin(api->search, world_terrain(w),
               &(path_question){question.from, question.goals, (uint32_t)question.goal_count,
                                question.within, question.next_to, question.partial,
                                question.smooth, known ? brain_mover(known->loaded.mind) : NULL});
    path_status status = path_advance(api->search, UINT64_MAX);
    const path_result *result = path_outcome(api->search);
    if (status == PATH_OUT_OF_MEMORY)
        return api_status(w, fault_no_memory(&w->fault));
    *path = status == PATH_FOUND || status == PATH_PARTIAL
                ? (wits_path){(const wits_path_step *)result->steps, result->step_count,
                              result->cost, status == PATH_PARTIAL}
                : (wits_path){.why = path_status_words(status)};
    return WITS_OK;
}

wits_status wits_get_path(wits_world *w, wits_agent agent, wits_key handle, wits_path *path)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    api_side *api = api_of(w);
    value held;
    if (!api_given(w, path, "path") || !api_read(w, agent, handle, WITS_PATH, &held))
        return api_failure(w);
    uint32_t length = route_length(held.as.string);
    if (!array_reserve(w->mem, &api->steps, length))
        return api_status(w, fault_no_memory(&w->fault));
    for (uint32_t i = 0; i < length; i++) {
        path_step step = route_step(held.as.string, i);
        api->steps.items[i] = (wits_path_step){step.to, (wits_move)step.move};
    }
    *path = (wits_path){api->steps.items, length, route_cost(held.as.string),
                        route_is_partial(held.as.string)};
    return WITS_OK;
}

wits_status wits_provide_paths(wits_world *w, wits_path_fn *find, void *user)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    w->host.find_route = find;
    w->host.find_route_user = user;
    if (API_RECORDS(w))
        api_tap_routes(w);
    return WITS_OK;
}

wits_status wits_complete_path(wits_world *w, uint64_t id, const wits_path *path)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    value answer;
    if (!api_given(w, path, "path") || !route_from_host(w, path, &answer))
        return api_failure(w);
    api_note_route(w, ENTRY_COMPLETE_ROUTE, path, id);
    command_complete(w, id, path->why ? WITS_FAILURE : WITS_SUCCESS, answer);
    return WITS_OK;
}
