#include "bind/private.h"

#include "base/c_locale.h"
#include "base/slab.h"
#include "bind/sandbox.h"

/* The collector takes one basic step for each STEP_BYTES that scripts allocate. At the pace that is
 * set, a cycle ends in about the time that they take to allocate as much as is live. */
enum { STEP_BYTES = 4096 };

/* So much may gather in a tick before the collector runs in it; or half of the heap, if more. */
enum { URGENT_BYTES = 8 << 20 };

/* A script under no budget has no hook to collect from. Past this much, and three quarters of the
 * heap, one allocation is refused, which makes Lua collect and try it again. */
enum { OVERDUE_BYTES = 64 << 20 };

struct private_state {
    slab objects;
    size_t debt;  /* bytes allocated that the collector has not worked for */
    bool starved; /* an allocation has failed */
    lua_State *L;
    runtime *shared;
    world *world;
    sandbox box;
    c_locale locale;
};

static void *allocate(void *user, void *piece, size_t old_size, size_t new_size)
{
    private_state *state = user;
    size_t had = piece ? old_size : 0; /* with no piece, `old_size` is the type of the object */
    if (new_size <= had)
        return slab_resize(&state->objects, piece, old_size, new_size);
    if (UNLIKELY(state->debt > OVERDUE_BYTES) && state->debt > state->shared->mem.used / 4 * 3 &&
        !piece && old_size >= LUA_TSTRING && old_size <= LUA_TTHREAD) {
        state->debt = 0;
        return NULL;
    }
    uint32_t refusals = state->shared->mem.refusals;
    void *moved = slab_resize(&state->objects, piece, old_size, new_size);
    if (moved) {
        state->debt += new_size - had;
        return moved;
    }
    state->starved = true;
    state->shared->mem.refusals = refusals; /* Lua tries again, or raises an error */
    return NULL;
}

static bool is_urgent(const private_state *state)
{
    const memory *mem = &state->shared->mem;
    return (state->debt > URGENT_BYTES && state->debt > mem->used / 2) ||
           (mem->limit && mem->used + state->debt > mem->limit);
}

static void collect(world *w, lua_State *L, bool urgent)
{
    void *user;
    lua_getallocf(L, &user);
    private_state *state = user;
    if (urgent && !is_urgent(state))
        return;
    if (!urgent && state->starved) {
        state->starved = false;
        state->debt = 0;
        lua_gc(L, LUA_GCCOLLECT);
    }
    /* The second cycle that ends here also began here, and so has left nothing. */
    for (int cycles = 0; state->debt >= STEP_BYTES;) {
        state->debt -= STEP_BYTES;
        if (COMPAT_STEP_COLLECTOR(L, 0) && ++cycles == 2)
            state->debt = 0;
    }
}

wits_world_def *private_def(private_state *state)
{
    return &state->box.def;
}

void private_enter(private_state *state)
{
    c_locale_enter(&state->locale);
}

void private_leave(private_state *state)
{
    collect(state->world, state->L, false);
    c_locale_leave(&state->locale);
}

static int furnish(lua_State *L)
{
    private_state *state = lua_touserdata(L, 1);
    sandbox_open(L, &state->box, state->shared);
    wits_world_def def = state->box.def;
    def.allocate = NULL;
    world *made = bind_new_world(L, &def);
    lua_rawsetp(L, LUA_REGISTRYINDEX, state); /* if this fails, the collector frees the world */
    state->world = made;
    bind_set_collector(state->world, collect);
    return 0;
}

/* The library's own modules are known to load, so this fails only for lack of memory. */
static bool start(private_state *state)
{
    if (!c_locale_start(&state->locale))
        return false;
    lua_State *L = state->L = compat_new_state(allocate, state);
    if (!L)
        return false;
    lua_gc(L, LUA_GCSTOP);
    COMPAT_PACE_COLLECTOR(L);
    private_enter(state);
    lua_pushcfunction(L, furnish);
    lua_pushlightuserdata(L, state);
    bool furnished = lua_pcall(L, 1, 0, 0) == LUA_OK;
    private_leave(state);
    return furnished;
}

world *private_open(const wits_world_def *def, private_state **out, fault *problem)
{
    runtime *shared = runtime_create(def->allocate, def->user);
    private_state *state = shared ? memory_alloc(&shared->mem, sizeof *state) : NULL;
    if (state) {
        shared->mem.limit = def->memory_limit;
        *state = (private_state){{&shared->mem}, .shared = shared, .box = {*def}};
        if (start(state)) {
            *out = state;
            return state->world;
        }
        private_close(state);
    } else {
        runtime_drop(shared);
    }
    fault_no_memory(problem);
    return NULL;
}

void private_close(private_state *state)
{
    runtime *shared = state->shared;
    if (state->world)
        bind_free_world(state->world);
    if (state->L)
        lua_close(state->L);
    c_locale_finish(&state->locale);
    slab_finish(&state->objects);
    memory_free(&shared->mem, state, sizeof *state);
    runtime_drop(shared);
}
