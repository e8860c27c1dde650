/* What scripts can and cannot do in a private Lua state. */
#include "fixture.h"

#include <locale.h>

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): scripts span lines */

/* Each script asserts for itself. */
static void check_scripts(const char *const *scripts, size_t count)
{
    host h = {0};
    wits_world *w = open_world(&h, NULL);
    ASSERT_OK(w,
              run(w, "function fails(part, ...) local ok, message = pcall(...)"
                     "  assert(not ok and message:find(part, 1, true), message or 'no error') end "
                     "function keys(...) local all = {}"
                     "  for k in ... do all[#all + 1] = tostring(k) end"
                     "  return table.concat(all, ' ') end "
                     "function same(a, b) if a ~= b then error(tostring(a), 2) end end"));
    for (size_t i = 0; i < count; i++)
        ck_assert_msg(run(w, scripts[i]) == WITS_OK, "%s\n%s", scripts[i], wits_last_error(w));
    close_world(&h);
}

#define CHECK_SCRIPTS(...)                                                                         \
    static const char *const scripts[] = {__VA_ARGS__};                                            \
    check_scripts(scripts, COUNT(scripts))

START_TEST(nothing_reaches_outside)
{
    CHECK_SCRIPTS(
        "assert(not (io or os or debug or package or dofile or loadfile or string.dump or "
        "('').dump))",
        "for _, name in ipairs { 'io', 'os', 'debug', 'package' } do"
        "  fails('no module', require, name) end",
        "assert(select(2, load('\\27Lua', 'x', 'b')):find 'binary')",
        "same(load('return x', 'x', 'b', { x = 3 })(), 3) same(load 'return math'(), math)",
        "fails('__gc', setmetatable, {}, { __gc = false })",
        "for _, option in ipairs { 'stop', 'restart', 'generational', 'incremental', 'setpause' } "
        "do"
        "  fails(option, collectgarbage, option) end",
        "assert(collectgarbage 'count' > 0) collectgarbage() collectgarbage 'step'",
        "fails('sandbox', wits.world, { instruction_budget = 0 })",
        "for _, each in ipairs { wits.vec(), wits.brain {}, wits.wait(1) } do"
        "  assert(type(getmetatable(each)) ~= 'table') end",
        "fails('engine', coroutine.close, (coroutine.running()))",
        "fails('engine', coroutine.resume, (coroutine.running()))");
}
END_TEST

START_TEST(a_decoded_behavior3_tree_loads)
{
    CHECK_SCRIPTS(
        "same(wits.behavior3 { title = 'flat', root = 'a', nodes = { b = { name = 'Go' },"
        "  a = { name = 'Sequence', children = { 'b', 'c' } }, c = { name = 'Wait' } } }.name,"
        "  'flat')",
        "local _, notes = wits.behavior3 { root = { name = 'Check', args = { value = 'a > 1' } } }"
        "same(#notes, 0)",
        "assert(select(2, wits.behavior3 { root = {} }):find 'has no \"name\"')");
}
END_TEST

START_TEST(pairs_and_next_go_in_order)
{
    CHECK_SCRIPTS(
        "local t = { 'x', 'y', [9] = 1, [0] = 1, [-4] = 1, [0.5] = 1, [-1.5] = 1, b = 1, B = 1,"
        "  ab = 1, a = 1, [true] = 1, [false] = 1 }"
        "same(keys(pairs(t)), '1 2 9 -4 0 -1.5 0.5 B a ab b false true')"
        "same(keys(next, t), keys(pairs(t))) same(next(t, 'ab'), 'b') same(next(t, true), nil)",
        "same(next {}, nil) same(keys(pairs {}), '') same(select(2, next { z = 1, y = 2 }), 2)",
        "local set, order = {}, {} for i = 1, 500 do set[i % 2 == 0 and {} or function() return i "
        "end] = i end "
        "for _, i in pairs(set) do order[#order + 1] = i same(i, #order) end same(#order, 500)",
        "for _, walk in ipairs { pairs, function(t) return next, t end } do"
        "  local t, seen = { 1, 2, a = 1, b = 1, c = 1, d = 1 }, ''"
        "  for k in walk(t) do seen = seen .. k t[k] = nil if k == 'a' then t.c = nil end end"
        "  same(seen, '12abd') same(next(t), nil) end",
        "local t, seen = { a = 1, b = 1, c = 1 }, '' "
        "for i in next, t do for j in next, t do seen = seen .. i .. j end end "
        "same(seen, 'aaabacbabbbccacbcc')",
        "local t = { a = 1, b = 1, d = 1 } next(t, next(t)) t.c = 1 same(keys(next, t), 'a b c d')",
        "local step, t = pairs { a = 1, b = 1 } same(step(t), 'a') same(step({ c = 1 }, 'a'), 'c')",
        "local t, n = {}, 0 for i = 1, 20000 do t['k' .. i] = i end "
        "for _, i in next, t do n = n + i end same(n, 200010000)",
        "same(keys(pairs(setmetatable({}, { __pairs = function() return ipairs { 7, 8 } end }))), "
        "'1 2')",
        "fails('table expected', pairs) fails('table expected', next, 1)");
}
END_TEST

START_TEST(agents_as_keys_go_by_id_even_when_gone)
{
    host h = {0};
    wits_world *w = open_world(
        &h, SCRIPT("return wits.brain { restart = false, root = wits.act('a', function(self)"
                   "  local world, set = self:world(), {}"
                   "  for i = 1, 5 do set[world:spawn(wits.brain {})] = true end"
                   "  world:despawn(world:agents()[4]) self:yield()"
                   "  for agent in pairs(set) do print(agent:id()) end end) }"));
    spawn(w, "brain");
    tick(w, 2);
    ASSERT_LOG(&h, "2\n3\n4\n5\n6\n");
    close_world(&h);
}
END_TEST

START_TEST(the_replaced_functions_keep_their_meaning)
{
    CHECK_SCRIPTS(
        "for n = 0, 70 do local t = {} for i = 1, n do t[i] = { rank = i * 7 % 5, at = i } end"
        "  table.sort(t, function(a, b) return a.rank < b.rank end) same(#t, n)"
        "  for i = 2, n do assert(t[i - 1].rank * 99 + t[i - 1].at < t[i].rank * 99 + t[i].at) end "
        "end",
        "local t = { 3, 1, 2 } table.sort(t) same(table.concat(t, ','), '1,2,3')"
        "table.sort(t, function() return true end) same(t[1] + t[2] + t[3], 6)"
        "fails('compare', table.sort, { 1, 'x' })",
        "local t = { 'b' } table.insert(t, 'd') table.insert(t, 1, 'a') table.insert(t, 3, 'c')"
        "same(table.concat(t), 'abcd') same(table.remove(t, 2), 'b') same(table.remove(t), 'd')"
        "same(table.concat(t), 'ac') same(table.remove(t, 3), nil) same(table.remove {}, nil)"
        "fails('out of bounds', table.insert, t, 4, 0) fails('out of bounds', table.remove, t, 4)"
        "fails('wrong number', table.insert, t)",
        "same(table.concat(table.move({ 1, 2, 3 }, 1, 3, 2), '', 2), '123')"
        "same(select('#', table.unpack({}, 1, 3)), 3) same(select(2, table.unpack { 4, 5 }), 5)",
        "same(keys(('a,b,,c'):gmatch('[^,]*', -4)), 'b  c') same(keys(('ab'):gmatch('', 4)), '')"
        "same(keys(string.gmatch(123, '()', nil)), '1 2 3 4') same(('^a'):gmatch '^a'(), '^a')"
        "same(('abc'):gsub('%w', '%0%0', 2), 'aabbc') same(('a.b'):find('.', 1, true), 2)"
        "fails('malformed', string.find, 'a', '[a') fails('malformed', ('a'):gmatch '%')"
        "fails('too complex', string.match, ('a'):rep(300), ('a?'):rep(300))",
        "same(('ab'):rep(3, '-'), 'ab-ab-ab') same((''):rep(math.maxinteger), '') "
        "same(('a'):rep(-1), '')",
        "same(table.concat({ select(2, xpcall(math.max, error, 1, 5)) }), '5')"
        "local ok, e = xpcall(error, function(e) return e .. '!' end, 'no') same(ok, false) "
        "same(e, 'no!')"
        "same(xpcall(error, error), false)",
        "local f = coroutine.wrap(function(a) return xpcall(function() error(coroutine.yield(a + "
        "1), 0) end,"
        "  string.upper) end) same(f(1), 2) same(select(2, f 'late'), 'LATE')",
        "local closed local co = coroutine.create(function()"
        "  local x <close> = setmetatable({}, { __close = function() closed = true end })"
        "  coroutine.yield(1, 2) end) same(select(3, coroutine.resume(co)), 2)"
        "assert(coroutine.close(co) and closed) same(coroutine.status(co), 'dead')",
        "same(math.log(8, 2), 3) same(math.log(1000, 10), 3) same(math.exp(0), 1)"
        "same(math.atan(1) * 4, math.pi) same(math.atan(0, -1), math.pi) same(math.sin(0), 0)"
        "same(math.cos(0), 1) same(math.asin(1) * 2, math.pi) same(math.acos(1), math.tan(0))"
        "same(math.pow(2, 10), 1024) assert(math.abs(math.log(81, 3) - 4) < 1e-15)");
}
END_TEST

START_TEST(random_numbers_follow_the_worlds_seed)
{
    host hosts[3] = {{0}};
    for (int i = 0; i < 3; i++) {
        wits_world_def def = host_def(&hosts[i]);
        def.seed = i / 2;
        wits_world *w = open_with(&hosts[i], def, NULL);
        ASSERT_OK(w, run(w, "local first = math.random(1 << 40) print(first, math.random())"
                            "math.randomseed() assert(math.random(1 << 40) == first)"
                            "math.randomseed(5) first = math.random()"
                            "math.randomseed(5) assert(math.random() == first)"
                            "local x, y = math.randomseed() first = math.random()"
                            "math.randomseed(x, y) assert(math.random() == first)"
                            "math.randomseed(x, y + 1) assert(math.random() ~= first)"));
        close_world(&hosts[i]);
    }
    ck_assert_str_eq(hosts[0].log, hosts[1].log);
    ck_assert_str_ne(hosts[0].log, hosts[2].log);
}
END_TEST

static bool character_size(wits_world *w, void *user, const wits_value *args, size_t count,
                           wits_value *result)
{
    *result = (wits_value){WITS_INTEGER, {.integer = (int64_t)MB_CUR_MAX}};
    return true;
}

START_TEST(scripts_run_in_the_c_locale_and_the_hosts_comes_back)
{
    /* With the first that this system has. */
    if (!setlocale(LC_ALL, "de_DE.UTF-8") && !setlocale(LC_ALL, "German_Germany.1252") &&
        !setlocale(LC_ALL, "en_US.UTF-8"))
        (void)setlocale(LC_ALL, "C.UTF-8");
    size_t before = MB_CUR_MAX;
    char point = *localeconv()->decimal_point;
    host h = {0};
    wits_world *w = open_world(&h, NULL);
    ASSERT_OK(w, wits_provide_function(w, "character_size", character_size, NULL));
    ASSERT_OK(w, run(w, "print(1.5, ('%.1f'):format(2), 'B' < 'a', wits.game.character_size())"));
    ASSERT_LOG(&h, "1.5\t2.0\ttrue\t1\n");
    ck_assert_uint_eq(MB_CUR_MAX, before);
    ck_assert(*localeconv()->decimal_point == point);
    close_world(&h);
    (void)setlocale(LC_ALL, "C");
}
END_TEST

START_TEST(require_looks_beside_the_script_and_then_from_the_root)
{
    static const char *const files[] = {
        "a/main.lua",
        SCRIPT("print(require 'util', require 'deep.one', require 'pack', require 'top',"
               "  require 'util', (require 'silent')) return wits.brain {}"),
        "a/util.lua",
        "\xEF\xBB\xBFprint('loading', ...)\r\nreturn 'a-util'",
        "a/deep/one.lua",
        "#!lua\nreturn 'one'",
        "a/pack/init.lua",
        "return 'pack'",
        "a/silent.lua",
        "",
        "b/main.lua",
        SCRIPT("print((require 'util')) return wits.brain {}"),
        "b/util.lua",
        "return 'b-util'",
        "util.lua",
        "return 'root-util'",
        "top.lua",
        "return 'top'",
        NULL};
    host h = {.files = files};
    wits_world *w = open_world(&h, NULL);
    ASSERT_OK(w, wits_load_file(w, "a/main.lua"));
    ASSERT_LOG(&h, "loading\tutil\ta/util.lua\na-util\tone\tpack\ttop\ta-util\ttrue\n");
    ASSERT_OK(w, wits_load_file(w, "b/main.lua"));
    ASSERT_LOG(&h, "b-util\n");
    close_world(&h);
}
END_TEST

START_TEST(require_refuses_escapes_cycles_and_broken_modules)
{
    static const char *const files[] = {"ping.lua", "require 'pong'",
                                        "pong.lua", "require 'ping'",
                                        "shy.lua",  "\nassert(READY, 'not yet')",
                                        NULL};
    static const char *const names[] = {"'../a'", "'/a'", "'a..b'", "'a/../b'", "'a\\\\b'",
                                        "'c:a'",  "''",   "'a.'",   "'a\\0b'"};
    host h = {.files = files};
    wits_world *w = open_world(&h, NULL);
    for (size_t i = 0; i < COUNT(names); i++) {
        char source[32];
        (void)snprintf(source, sizeof source, "require %s", names[i]);
        ASSERT_FAILS(w, run(w, source), WITS_ERROR_LOAD, "a module's name");
    }
    ASSERT_FAILS(w, run(w, "require 'wits.native'"), WITS_ERROR_LOAD, "the library's own");
    ASSERT_FAILS(w, run(w, "require 'x.y'"), WITS_ERROR_LOAD, "x/y.lua or x/y/init.lua");
    ASSERT_FAILS(w, run(w, "require 'ping'"), WITS_ERROR_LOAD,
                 "\"ping\" is required while it loads");
    ASSERT_FAILS(w, run(w, "require 'shy'"), WITS_ERROR_LOAD, "not yet");
    ASSERT_OK(w, run(w, "READY = true require 'shy'"));
    close_world(&h);
}
END_TEST

/* NOLINTEND(bugprone-suspicious-missing-comma) */

SUITE("sandbox", nothing_reaches_outside, a_decoded_behavior3_tree_loads,
      pairs_and_next_go_in_order, agents_as_keys_go_by_id_even_when_gone,
      the_replaced_functions_keep_their_meaning, random_numbers_follow_the_worlds_seed,
      scripts_run_in_the_c_locale_and_the_hosts_comes_back,
      require_looks_beside_the_script_and_then_from_the_root,
      require_refuses_escapes_cycles_and_broken_modules)
