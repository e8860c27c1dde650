/* The sandbox's `math`: the same bits on every platform, and a seeded `random`. */
#include "bind/sandbox.h"

#include "base/maths.h"
#include "persist/save.h"

static int push(lua_State *L, double result)
{
    lua_pushnumber(L, result);
    return 1;
}

#define UNARY(name)                                                                                \
    static int math_##name(lua_State *L)                                                           \
    {                                                                                              \
        return push(L, maths_##name(luaL_checknumber(L, 1)));                                      \
    }

UNARY(sin)
UNARY(cos)
UNARY(tan)
UNARY(asin)
UNARY(acos)
UNARY(exp)

static int math_atan(lua_State *L)
{
    double y = luaL_checknumber(L, 1);
    return push(L, maths_atan2(y, luaL_optnumber(L, 2, 1)));
}

static int math_log(lua_State *L)
{
    double x = luaL_checknumber(L, 1);
    if (lua_isnoneornil(L, 2))
        return push(L, maths_log(x));
    double base = luaL_checknumber(L, 2);
    return push(L, base == 2    ? maths_log2(x)
                   : base == 10 ? maths_log10(x)
                                : maths_log(x) / maths_log(base));
}

static int math_pow(lua_State *L)
{
    double x = luaL_checknumber(L, 1);
    return push(L, maths_pow(x, luaL_checknumber(L, 2)));
}

static int math_random(lua_State *L)
{
    return bind_random(L, 1, &sandbox_of(L)->random);
}

static uint64_t seed_part(lua_State *L, int index)
{
    int whole;
    lua_Integer part = lua_tointegerx(L, index, &whole);
    return whole ? (uint64_t)part : hash_number(0, luaL_checknumber(L, index));
}

/* With no seed it goes back to the world's, where Lua's own would ask the clock. Like that, it
 * returns two numbers that would give the same seed. */
static int math_randomseed(lua_State *L)
{
    const world *w = runtime_of(L)->current;
    uint64_t worlds = w ? w->seed : sandbox_of(L)->def.seed;
    uint64_t first = lua_isnoneornil(L, 1) ? worlds : seed_part(L, 1);
    uint64_t second = lua_isnoneornil(L, 2) ? 0 : seed_part(L, 2);
    uint64_t stream = shared_stream_start(first);
    sandbox_of(L)->random = second ? hash_word(stream, second) : stream;
    lua_pushinteger(L, (lua_Integer)first);
    lua_pushinteger(L, (lua_Integer)second);
    return 2;
}

const luaL_Reg sandbox_math_functions[] = {
    {"sin", math_sin},
    {"cos", math_cos},
    {"tan", math_tan},
    {"asin", math_asin},
    {"acos", math_acos},
    {"atan", math_atan},
    {"exp", math_exp},
    {"log", math_log},
    {"pow", math_pow},
    {"random", math_random},
    {"randomseed", math_randomseed},
    /* Only some builds of Lua have these. */
    {"cosh", NULL},
    {"sinh", NULL},
    {"tanh", NULL},
    {"log10", NULL},
    {"frexp", NULL},
    {"ldexp", NULL},
    {"atan2", NULL},
    {NULL, NULL},
};
