/* Copying, reading and hashing the tables that keys hold. None of that runs a metamethod. */
#include "base/hash.h"
#include "bind/handles.h"

/* Replaces the value on top with its copy. `seen` maps a table to its copy, or to false while that
 * is being made; the table there is made when first needed. */
static void copy_top(lua_State *L, int seen, int depth)
{
    if (!lua_istable(L, -1))
        return;
    int original = lua_gettop(L);
    need_stack(L, 8);
    if (depth > NESTING_LIMIT)
        raise_error(L, "a default nests tables more than %d deep", NESTING_LIMIT);
    if (depth > 1) {
        if (lua_isnil(L, seen)) {
            lua_newtable(L);
            lua_replace(L, seen);
        }
        lua_pushvalue(L, original);
        if (lua_rawget(L, seen) == LUA_TBOOLEAN)
            raise_error(L, "a default is a table that contains itself; break the cycle");
        if (lua_istable(L, -1)) {
            lua_replace(L, original);
            return;
        }
        lua_copy(L, original, -1);
        lua_pushboolean(L, false);
        lua_rawset(L, seen);
    }
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, original);) {
        copy_top(L, seen, depth + 1);
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, original + 1);
    }
    if (lua_getmetatable(L, original))
        lua_setmetatable(L, -2);
    if (depth > 1) {
        lua_pushvalue(L, original);
        lua_pushvalue(L, -2);
        lua_rawset(L, seen);
    }
    lua_replace(L, original);
}

void push_anchored(lua_State *L, world *w, script_ref *ref)
{
    if (*ref) {
        bind_push_ref(L, w, *ref);
        return;
    }
    lua_newtable(L);
    *ref = bind_ref(L, w, -1);
}

void push_deep_copy(lua_State *L, int index)
{
    index = lua_absindex(L, index);
    lua_pushnil(L);
    lua_pushvalue(L, index);
    copy_top(L, lua_gettop(L) - 1, 1);
    lua_remove(L, -2);
}

typedef struct {
    world *world;
    uint32_t table;
    uint64_t result;
} table_job;

static int copy_job(lua_State *L)
{
    table_job *job = lua_touserdata(L, 1);
    push_shared(L, SHARED_CONSTANTS);
    lua_rawgeti(L, -1, job->table);
    push_deep_copy(L, -1);
    job->result = bind_ref(L, job->world, -1);
    return 0;
}

script_ref copy_constant(world *w, script_constant table)
{
    table_job job = {w, table};
    bind_protect(w, copy_job, &job);
    return (script_ref)job.result;
}

typedef struct {
    world *world;
    script_ref list;
    uint32_t index, length;
    value item;
} item_job;

static int read_item(lua_State *L)
{
    item_job *job = lua_touserdata(L, 1);
    bind_push_ref(L, job->world, job->list);
    job->length = (uint32_t)lua_rawlen(L, -1);
    lua_rawgeti(L, -1, (lua_Integer)job->index + 1);
    const agent_handle *agent = TO_HANDLE(L, -1, TAG_AGENT, agent_handle);
    if (!agent || agent->home)
        job->item = check_value(L, job->world, -1, "an item of the list");
    return 0;
}

bool list_item(world *w, script_ref list, uint32_t index, value *out, uint32_t *length)
{
    item_job job = {w, list, index};
    bool read = bind_protect(w, read_item, &job);
    if (!read && w->fault.status == WITS_ERROR_LOAD)
        w->fault.status = WITS_ERROR_TYPE;
    *out = job.item;
    *length = job.length;
    return read;
}

/* What is below this depth is left out, which also ends cycles. The hash of a table then depends
 * on its depth, but not on the order of the walk. */
enum { HASHED_DEPTH = 100, AT_KNOWN = 2 };

static uint64_t hash_at(lua_State *L, world *w, int index, int depth);

static uint64_t hash_entries(lua_State *L, world *w, int index, int depth)
{
    need_stack(L, 8);
    if (lua_rawgeti(L, AT_KNOWN, depth) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_rawseti(L, AT_KNOWN, depth);
    }
    int known = lua_gettop(L);
    bool is_new = lua_rawgetp(L, known, lua_topointer(L, index)) == LUA_TNIL;
    uint64_t sum = (uint64_t)lua_tointeger(L, -1);
    if (is_new) {
        for (; lua_next(L, index); lua_pop(L, 1))
            sum +=
                hash_word(hash_at(L, w, known + 1, depth + 1), hash_at(L, w, known + 2, depth + 1));
        lua_pushinteger(L, (lua_Integer)sum);
        lua_rawsetp(L, known, lua_topointer(L, index));
    }
    lua_settop(L, known - 1);
    return sum;
}

static uint64_t hash_at(lua_State *L, world *w, int index, int depth)
{
    value plain;
    size_t length;
    if (!peek_value(L, index, &plain))
        return hash_word(1, (uint64_t)lua_type(L, index));
    if (plain.type == WITS_TABLE)
        return hash_word(2, depth > HASHED_DEPTH ? 0 : hash_entries(L, w, index, depth));
    if (plain.type != WITS_STRING)
        return value_hash(w, 0, &plain);
    const char *bytes = lua_tolstring(L, index, &length);
    return hash_bytes(3, bytes, length);
}

static int hash_job(lua_State *L)
{
    table_job *job = lua_touserdata(L, 1);
    lua_newtable(L);
    bind_push_ref(L, job->world, job->table);
    job->result = hash_at(L, job->world, AT_KNOWN + 1, 1);
    return 0;
}

uint64_t hash_table(world *w, script_ref table)
{
    table_job job = {w, table};
    bind_protect(w, hash_job, &job);
    return job.result;
}

uint64_t hash_value_at(lua_State *L, world *w, int index)
{
    if (!lua_istable(L, index))
        return hash_at(L, w, index, 1);
    table_job job = {w, bind_ref(L, w, index)};
    lua_pushcfunction(L, hash_job);
    lua_pushlightuserdata(L, &job);
    int status = lua_pcall(L, 1, 0, 0);
    ref_drop(w, job.table);
    return status == LUA_OK ? job.result : (uint64_t)lua_error(L);
}
