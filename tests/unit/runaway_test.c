/* A script that never stops costs one act, or one load, whatever its shape and wherever it runs. */
#include "fixture.h"

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): scripts span lines */

#define HELPERS                                                                                    \
    "local function spin() while true do end end "                                                 \
    "local function trap(f) return setmetatable({}, { __close = f or spin }) end "                 \
    "local endless = setmetatable({}, { __index = rawlen, __newindex = rawequal,"                  \
    "  __len = function() return 1 << 60 end }) "

static const char *const shapes[] = {
    "spin()",
    "::top:: goto top",
    "local function f() return f() end f()",
    "local function f() return 1 + f() end f()",
    "while true do pcall(spin) end",
    "local function f() while true do pcall(f) end end f()",
    "while true do xpcall(spin, spin) end",
    "local x <close> = trap() spin()",
    "local function f() local x <close> = trap(f) spin() end f()",
    "while true do pcall(function() local x <close> = trap() spin() end) end",
    "while true do coroutine.resume(coroutine.create(spin)) end",
    "coroutine.wrap(function() local x <close> = trap() spin() end)()",
    "while true do local co = coroutine.create(function() local x <close> = trap() spin() end)"
    "  coroutine.resume(co) coroutine.close(co) end",
    "while true do local co = coroutine.create(function() local x <close> = trap() "
    "coroutine.yield() end)"
    "  coroutine.resume(co) coroutine.close(co) end",
    "local f = coroutine.wrap(function() while true do coroutine.yield() end end) while true do "
    "f() end",
    "local function f(n) for i = 1, n > 0 and 9 or 0 do pcall(coroutine.wrap(f), n - 1) end end "
    "f(40) spin()",
    "local last for i = 1, 400 do local inner = last"
    "  last = coroutine.create(function() local x <close> ="
    "    trap(function() assert(coroutine.close(inner)) end) coroutine.yield() end)"
    "  coroutine.resume(last) end assert(coroutine.close(last))",
    "while true do load(spin) end",
    "while true do (''):rep(1 << 60) end",
    "while true do local s = ('x'):rep(1 << 20) end",
    "while true do collectgarbage() end",
    "table.move({}, 1, 1 << 60, 2)",
    "table.insert(endless, 1, 0)",
    "table.remove(endless, 1)",
    "table.concat(endless)",
    "table.unpack(endless)",
    "table.sort(endless)",
    "table.sort({ 1, 2 }, spin)",
    "local t = {} for i = 60, 0, -1 do t[1 << i] = 0 end while true do table.insert(t, 1, 0) end",
    "local t = {} for i = 1, 9999 do t[-i] = i end while true do next(t) end",
    "('x'):gsub('.', spin)",
    "('a'):rep(99):find(('a*'):rep(20) .. 'b')",
    "('a'):rep(99):match(('a?'):rep(50) .. 'b', -60)",
    "('b' .. ('a'):rep(99)):gsub(('a-'):rep(20) .. 'b', '')",
    "for _ in ('bb' .. ('a'):rep(99)):gmatch(('a-'):rep(20) .. 'b') do end",
    "local s = ('a'):rep(9999) s:find(s:sub(5000) .. 'b', 1, true)",
    "('('):rep(9999):find '%b()'",
    "('a'):rep(9999):gsub('', ('%0'):rep(9999))",
    "print(setmetatable({}, { __tostring = spin }))",
    "error(setmetatable({}, { __tostring = spin }))",
};

static wits_world *open_budgeted(host *h)
{
    wits_world_def def = host_def(h);
    def.instruction_budget = 100000;
    return open_with(h, def,
                     SCRIPT("return wits.brain { name = 'calm', blackboard = { n = 0 }, root ="
                            "wits.act('count', function(self) for i = 1, 20000 do end"
                            "  self.n = self.n + 1 end) }"));
}

/* `place` is the fields of a brain, which call `runaway`. */
static void check_place(const char *place, const char *shape)
{
    host h = {0};
    wits_world *w = open_budgeted(&h);
    char source[2048];
    (void)snprintf(
        source, sizeof source,
        SCRIPT(HELPERS "local function runaway() %s end return wits.brain { name = 'wild', %s }"),
        shape, place);
    ASSERT_OK(w, wits_load_string(w, "wild.lua", source));
    wits_agent wild = spawn(w, "wild"), calm = spawn(w, "calm");
    ASSERT_OK(w, wits_send(w, wild, "go", NULL));
    tick(w, 2);
    ck_assert_msg(h.errors > 0, "no error from %s in %s", shape, place);
    ck_assert_msg(number_of(w, calm, key_of(w, "calm", "n")) == 2, "%s in %s: %.999s", shape, place,
                  h.log);
    close_world(&h);
}

START_TEST(a_runaway_script_fails_and_the_next_agent_runs)
{
    static const char *const places[] = {
        "root = wits.act('a', runaway)",
        "root = wits.action { update = runaway }",
        "root = wits.check(runaway)",
        "root = wits.wait(9), on = { go = runaway }",
        "root = wits.act('a', function(self) self:defer(runaway) end)",
        "root = wits.timeout(1, wits.act('a', function(self) local x <close> = trap(runaway) "
        "self:wait(9) end))",
    };
    for (size_t i = 0; i < COUNT(shapes) * COUNT(places); i++)
        check_place(places[i % COUNT(places)], shapes[i / COUNT(places)]);
}
END_TEST

START_TEST(a_runaway_load_fails_and_the_next_one_works)
{
    host h = {0};
    wits_world *w = open_budgeted(&h);
    for (size_t i = 0; i < COUNT(shapes); i++) {
        char source[2048];
        (void)snprintf(source, sizeof source, HELPERS "; %s", shapes[i]);
        ck_assert_msg(run(w, source) == WITS_ERROR_LOAD, "%s", shapes[i]);
        ck_assert_msg(!strstr(wits_last_error(w), " near "), "%s", wits_last_error(w));
        ASSERT_OK(w, run(w, "for i = 1, 20000 do end"));
    }
    close_world(&h);
}
END_TEST

START_TEST(an_act_that_never_gives_way_to_the_next_tick_fails)
{
    check_place("root = wits.act('a', function(self) while true do self:await 'true' end end)", "");
    check_place("root = wits.act('a', function(self) while true do self:run 'true' end end)", "");
    check_place("root = wits.act('a', function(self)"
                "  local function again() self:defer(again) end again() end)",
                "");
}
END_TEST

/* The pattern ends in a part that is far over the budget. Lua's own matcher, on the pattern without
 * that part, says whether it is reached. */
START_TEST(a_match_pays_for_just_the_ways_that_lua_tries)
{
    host h = {0};
    wits_world_def def = host_def(&h);
    def.instruction_budget = 5000;
    wits_world *w = open_with(&h, def, NULL);
    ASSERT_OK(
        w, run(w, "local items = { 'a', 'b', '.', '.', '%a', '%A', '%d', '%p', '%(', '[ab]',"
                  "  '[^a]', '[a-c1]', '[]%d]', '[a-]', '*', '*', '+', '-', '?', '(', ')', '()',"
                  "  '(.)', '(a*)', '%1', '%2', '%b()', '%f[%a]', '%f', '[', '$', '%z', '.-' }"
                  "local bytes = { 'a', 'a', 'b', '1', '(', ')', ']', '-', '$', '\\0' }"
                  "local function draw(from, most) local all = ''"
                  "  for _ = 1, math.random(0, most) do all = all .. from[math.random(#from)] "
                  "end return all end "
                  "function choose() s, p = draw(bytes, 3) .. '\\n', draw(items, 4) .. '\\n'"
                  "  local ok, found = pcall(string.match, s, p)"
                  "  assert(ok and found or not ok and found:find 'unfinished') end "
                  "function try() pcall(string.match, s .. 'xxxxxx', p .. ('x-'):rep(16) .. 'y') "
                  "end"));
    int reached_count = 0;
    for (int i = 0; i < 3000; i++) {
        bool reached = run(w, "choose()") == WITS_OK, stopped = run(w, "try()") != WITS_OK;
        reached_count += reached;
        if (reached != stopped) {
            run(w, "print(('%q in %q'):format(p, s))");
            ck_abort_msg("%s is %s", h.log, stopped ? "stopped" : "not stopped");
        }
    }
    ck_assert(reached_count > 500 && reached_count < 2500);
    close_world(&h);
}
END_TEST

/* NOLINTEND(bugprone-suspicious-missing-comma) */

SUITE("runaway", a_runaway_script_fails_and_the_next_agent_runs,
      a_runaway_load_fails_and_the_next_one_works,
      an_act_that_never_gives_way_to_the_next_tick_fails,
      a_match_pays_for_just_the_ways_that_lua_tries)
