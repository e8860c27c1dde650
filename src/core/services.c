#include "core/agent.h"

#define EACH_SERVICE(each, w, operation)                                                           \
    for (const service *each = (w)->services; (each) < (w)->services + SERVICE_COUNT; (each)++)    \
        if ((each)->kind && (each)->kind->operation)

void *service_start(world *w, const service_kind *kind)
{
    service *place = &w->services[kind->slot];
    if (!place->state && !(place->state = memory_alloc(w->mem, kind->size))) {
        fault_no_memory(&w->fault);
        return NULL;
    }
    place->kind = kind;
    return place->state;
}

bool services_start_for(world *w, const brain *mind)
{
    for (unsigned slot = 0; slot < SERVICE_COUNT; slot++)
        if (mind->parts[slot].kind && !service_start(w, mind->parts[slot].kind))
            return false;
    return true;
}

void services_begin_tick(world *w)
{
    EACH_SERVICE (each, w, begin_tick) {
        PROFILED(w, PART_SERVICE, each->kind->name, each->kind->begin_tick(w, each->state));
        if (w->requests.count)
            agents_settle(w);
    }
}

void services_end_tick(world *w)
{
    EACH_SERVICE (each, w, end_tick) {
        PROFILED(w, PART_SERVICE, each->kind->name, each->kind->end_tick(w, each->state));
        if (w->requests.count)
            agents_settle(w);
    }
}

void services_agent_gone(seat at)
{
    world *w = at.block->world;
    EACH_SERVICE (each, w, agent_gone)
        each->kind->agent_gone(w, each->state, at);
}

void services_agent_swaps(seat from)
{
    world *w = from.block->world;
    EACH_SERVICE (each, w, agent_swaps)
        each->kind->agent_swaps(w, each->state, from);
}

uint64_t services_hash(world *w, uint64_t hash)
{
    EACH_SERVICE (each, w, hash)
        hash = each->kind->hash(w, each->state, hash);
    return hash;
}

void services_free(world *w)
{
    for (unsigned slot = SERVICE_COUNT; slot-- > 0;) {
        service gone = w->services[slot];
        if (!gone.kind)
            continue;
        if (gone.kind->free)
            gone.kind->free(w, gone.state);
        memory_free(w->mem, gone.state, gone.kind->size);
        w->services[slot] = (service){0};
    }
}
