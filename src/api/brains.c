/* Loading scripts, and the handles of their brains. */
#include "api/api.h"

#include "bind/reload.h"

known_brain *api_brain(world *w, wits_brain handle)
{
    api_side *api = api_of(w);
    if (handle - api->brain_base < api->brains.count)
        return &api->brains.items[handle - api->brain_base];
    api_refuse_handle(w, "brain", handle);
    return NULL;
}

/* There is room for it. A brain that is known already, as a module's may be, keeps its handle. */
static void keep_brain(world *w, loaded_brain loaded)
{
    api_side *api = api_of(w);
    bool known = false;
    for (uint32_t i = 0; i < api->brains.count; i++) {
        known_brain *each = &api->brains.items[i];
        if (each->loaded.mind->name == loaded.mind->name)
            each->replaced = each->loaded.mind != loaded.mind;
        known = known || each->loaded.mind == loaded.mind;
    }
    if (!known)
        api->brains.items[api->brains.count++] =
            (known_brain){{loaded.mind, ref_hold(w, loaded.keep)}};
}

void api_follow_reload(world *w, brain *mind, script_ref keep)
{
    api_side *api = api_of(w);
    for (uint32_t i = 0; i < api->brains.count; i++) {
        known_brain *each = &api->brains.items[i];
        if (each->loaded.mind->name != mind->name)
            continue;
        ref_hold(w, keep);
        ref_drop(w, each->loaded.keep);
        each->loaded = (loaded_brain){mind, keep};
        api_find_keys_again(w, each);
    }
}

static bool reload_found(world *w, const loaded_brains *found, bool finish)
{
    ARRAY(known_mind) minds = {0};
    bool done = array_reserve(w->mem, &minds, found->count) || fault_no_memory(&w->fault);
    for (uint32_t i = 0; done && i < found->count; i++)
        if (found->items[i].mind)
            minds.items[minds.count++] = (known_mind){found->items[i].mind, found->items[i].keep};
    done = done && bind_reload(w, (reload_request){NULL, minds.items, minds.count, finish});
    array_free(w->mem, &minds);
    return done;
}

/* A recording has these numbers: 0, or a reload's flags plus one. */
typedef enum { BESIDE, IN_PLACE, IN_PLACE_BUT_FINISH } placing;

/* With `source` NULL, `name` is a file. */
static wits_status load(world *w, const char *name, const char *source, placing how)
{
    api_side *api = api_of(w);
    if (w->busy) {
        fault_set(&w->fault, WITS_ERROR_STATE,
                  "a script cannot be loaded from inside the world's own scripts or callbacks");
        return api_failure(w);
    }
    loaded_brains found = {0};
    api->has_loaded = true;
    if (!w->first_script.length)
        text_add(&w->first_script, name);
    API_NOTE(w, ENTRY_SCRIPT, TEXT_FIELD(name), TEXT_FIELD(source), {how});
    api_begin_scripts(w);
    script_ref modules = 0;
    bool loaded = world_is_open(w) && (how == BESIDE || loader_forget_modules(w, &modules)) &&
                  loader_run(w, &api->def, name, source, &found) &&
                  (array_reserve(w->mem, &api->brains, found.count) || fault_no_memory(&w->fault));
    uint32_t domains_before = api->domains.count;
    for (uint32_t i = 0; loaded && i < found.count; i++)
        loaded = found.items[i].mind || api_keep_domain(w, found.items[i].domain);
    loaded = loaded && (how == BESIDE || reload_found(w, &found, how == IN_PLACE_BUT_FINISH));
    if (!loaded) {
        api_forget_domains(w, domains_before);
        loader_recall_modules(w, modules);
    }
    ref_drop(w, modules);
    for (uint32_t i = 0; i < found.count; i++) {
        if (loaded && found.items[i].mind)
            keep_brain(w, found.items[i]);
        symbol_drop(found.items[i].domain);
        ref_drop(w, found.items[i].keep);
    }
    array_free(w->mem, &found);
    return api_end_scripts(w, loaded);
}

wits_status wits_load_file(wits_world *w, const char *path)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    return api_given(w, path, "path") ? load(w, path, NULL, BESIDE) : api_failure(w);
}

wits_status wits_load_string(wits_world *w, const char *name, const char *source)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    return api_given(w, name, "name") && api_given(w, source, "source")
               ? load(w, name, source, BESIDE)
               : api_failure(w);
}

static wits_status reload(world *w, const char *name, const char *source, uint32_t flags)
{
    if (flags <= WITS_RELOAD_FINISH)
        return load(w, name, source, flags ? IN_PLACE_BUT_FINISH : IN_PLACE);
    fault_set(&w->fault, WITS_ERROR_ARGUMENT, "`flags` must be 0 or WITS_RELOAD_FINISH");
    return api_failure(w);
}

wits_status wits_reload_file(wits_world *w, const char *path, uint32_t flags)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    return api_given(w, path, "path") ? reload(w, path, NULL, flags) : api_failure(w);
}

wits_status wits_reload_string(wits_world *w, const char *name, const char *source, uint32_t flags)
{
    if (!w)
        return WITS_ERROR_ARGUMENT;
    return api_given(w, name, "name") && api_given(w, source, "source")
               ? reload(w, name, source, flags)
               : api_failure(w);
}

/* A recording knows a brain by the finding of it, as edited scripts may return theirs in another
 * order. */
static wits_brain hand_out(world *w, uint32_t index)
{
    api_side *api = api_of(w);
    known_brain *known = &api->brains.items[index];
    if (API_RECORDS(w) && !known->found_as) {
        known->found_as = ++api->brains_found;
        API_NOTE(w, ENTRY_FIND_BRAIN, TEXT_FIELD(known->loaded.mind->name->bytes));
    }
    return api->brain_base + index;
}

static wits_brain find_brain(world *w, const char *name)
{
    const api_side *api = api_of(w);
    const symbol *wanted = runtime_find_symbol(w->shared, name);
    for (uint32_t i = 0; i < api->brains.count; i++)
        if (api->brains.items[i].loaded.mind->name == wanted && !api->brains.items[i].replaced)
            return hand_out(w, i);

    nearest search = {name};
    for (uint32_t i = 0; i < api->brains.count; i++)
        nearest_offer(&search, api->brains.items[i].loaded.mind->name->bytes);
    fault_set(&w->fault, WITS_ERROR_ARGUMENT, "no brain \"%s\" has been loaded", name);
    fault_suggest(&w->fault, &search);
    return 0;
}

wits_brain wits_find_brain(wits_world *w, const char *name)
{
    return w ? api_found(w, "brain", api_given(w, name, "name") ? find_brain(w, name) : 0) : 0;
}

const char *wits_brain_tick_path(wits_world *w, wits_brain handle)
{
    const known_brain *known = w ? api_brain(w, handle) : NULL;
    if (w && !known)
        api_failure(w);
    return known ? world_path_of(w, known->loaded.mind) : NULL;
}

void api_forget_handles(world *w)
{
    api_side *api = api_of(w);
    for (uint32_t i = 0; i < api->keys.count; i++)
        symbol_drop(api->keys.items[i].name);
    for (uint32_t i = 0; i < api->brains.count; i++) {
        map_free(w->mem, &api->brains.items[i].keys);
        ref_drop(w, api->brains.items[i].loaded.keep);
    }
    api_forget_domains(w, 0);
    array_free(w->mem, &api->domains);
    map_free(w->mem, &api->world_keys);
    array_free(w->mem, &api->keys);
    array_free(w->mem, &api->brains);
}
