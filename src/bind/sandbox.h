/* The standard libraries as a private state has them: nothing that reaches outside, nothing that
 * loops in C without paying the instruction budget, and nothing that differs from run to run. */
#ifndef WITS_BIND_SANDBOX_H
#define WITS_BIND_SANDBOX_H

#include "bind/handles.h"

/* Start with `{def}`. It must outlive its state, whose objects must come from a slab. */
typedef struct {
    wits_world_def def;
    uint64_t random;
    int closing; /* calls of coroutine.close that are under way */
} sandbox;

/* Opens the libraries and installs Wits, in a new state. */
void sandbox_open(lua_State *L, sandbox *box, runtime *shared);

/* The stream of its math.random; NULL for a world that is in no sandbox. */
uint64_t *sandbox_stream(world *w);

/* ---- For the sandbox's own files ---- */

/* What the sandbox puts in place of the stock functions, each list for one library. Each gets these
 * upvalues: the function that it replaces, the sandbox, and a weak-keyed table for its list. */
extern const luaL_Reg sandbox_order_functions[], sandbox_require_functions[],
    sandbox_table_functions[], sandbox_math_functions[], sandbox_coroutine_functions[],
    sandbox_pattern_functions[];

/* native.read_data, with the same upvalues. */
int sandbox_read_data(lua_State *L);

#define SANDBOX_NOTES lua_upvalueindex(3)

/* Carries on as the stock function, with the stack as it is. */
static inline int sandbox_stock(lua_State *L)
{
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

static inline sandbox *sandbox_of(lua_State *L)
{
    return lua_touserdata(L, lua_upvalueindex(2));
}

/* Bytes that are copied or scanned for the price of one instruction. */
enum { SANDBOX_BYTES_AN_INSTRUCTION = 64 };

/* The price of sorting. */
static inline uint64_t sandbox_sorting_cost(uint64_t count)
{
    uint64_t cost = count;
    for (uint64_t rest = count; rest > 1; rest /= 2)
        cost += count;
    return cost;
}

#endif
