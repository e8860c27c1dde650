#include "api/callbacks.h"

#include "base/hash.h"

/* The host does not see into a table or a route. */
static uint32_t digest_of(uint64_t hash, const wits_value *args, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        value plain = {args[i].type < WITS_TABLE ? args[i].type : WITS_NIL};
        memcpy(&plain.as, &args[i].as, sizeof plain.as);
        hash = plain.type == WITS_STRING ? hash_string(hash, args[i].as.string)
                                         : value_hash(NULL, hash, &plain);
    }
    return (uint32_t)hash;
}

callback callback_of_act(callback_kind kind, const wits_call *call)
{
    uint64_t how = kind == CALLBACK_STOP ? call->reason : call->resumed;
    return (callback){kind, call->name, digest_of(how, call->args, call->arg_count), call->agents,
                      call->count};
}

/* It is for the agent whose script calls it, or else for the first that it is given. */
callback callback_of_function(const world *w, const char *name, const wits_value *args,
                              size_t count)
{
    const wits_agent *agent = NULL;
    if (w->call && w->call->self.block)
        agent = &w->call->self.block->handles[w->call->self.lane];
    for (size_t i = 0; !agent && i < count; i++)
        agent = args[i].type == WITS_AGENT ? &args[i].as.agent : NULL;
    return (callback){CALLBACK_FUNCTION, name, digest_of(0, args, count), agent, agent != NULL};
}

callback callback_of_route(const wits_agent *agent, const wits_path_question *question)
{
    uint64_t flags = question->next_to + 2U * question->partial + 4U * question->smooth;
    uint64_t hash = hash_vec(hash_number(flags, question->within), question->from);
    for (size_t i = 0; i < question->goal_count; i++)
        hash = hash_vec(hash, question->goals[i]);
    return (callback){CALLBACK_ROUTE, "find_path", (uint32_t)hash, agent, 1};
}

callback callback_of_migration(const wits_agent *agent)
{
    return (callback){CALLBACK_MIGRATE, "migrate", 0, agent, *agent != 0};
}
