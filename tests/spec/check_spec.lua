-- In each script here, a line that ends in `--! words` must have a finding with those words, and no
-- other line may have one.
local command = require "tests.spec.support.command"

local has = command.has

local PRELUDE = 'local wits = require "wits"; local guard, wait, host, curve = wits.guard, '
  .. "wits.wait, wits.host, wits.curve; "

local KEYS = [[{ health = 100, dist = 9, armed = false, mood = "calm",
  ammo = wits.key("integer", 1), hunger = wits.need { rate = 1 }, target = wits.key "agent",
  pos = wits.vec() } ]]

describe("wits check", function()
  local at = command.folder()

  local function script(text)
    at.write("b.lua", PRELUDE .. text)
    local result, expected, number = at.wits "check b.lua", {}, 0
    for line in (text .. "\n"):gmatch "(.-)\n" do
      number = number + 1
      local words = line:match "%-%-! (.*)"
      expected[#expected + 1] = words and ("b.lua:%d: %s"):format(number, words)
    end
    local found = {}
    for place, message in result.out:gmatch "(b.lua:%d+: )([^\n]*)\n" do
      local words = (expected[#found + 1] or ""):match ": (.*)"
      found[#found + 1] = place .. (words and message:find(words, 1, true) and words or message)
    end
    assert.same(expected, found, result.out .. result.err)
    assert.same({ expected[1] and 1 or 0, "" }, { result.status, result.err })
  end

  local function root(text)
    script(("return wits.brain { restart = false, blackboard = %s, "):format(KEYS:gsub("\n", " "))
      .. "on = { look = function(self) return self.health, self.dist, self.armed, self.mood, "
      .. "self.ammo, self.hunger, self.target end }, root = " .. text .. "\n}")
  end

  describe("in trees", function()
    it("finds what follows a child that cannot pass", function()
      root [[wits.parallel {
        wits.select { wait(1),
          host "a" }, --! "a" never runs: the wait before it (line 2) never fails
        wits.priority { wits.succeed(host "a"),
          host "b", --! never fails
          "armed" }, --! never fails
        wits.sequence { wits.loop(host "a"),
          host "b" }, --! the loop around "a" before it (line 7) never ends
        wits.sequence { wits.fail(host "a"),
          host "b" }, --! never succeeds
        wits.sequence { wits.invert(wits.set "armed = true"),
          host "b" }, --! never succeeds
        wits.sequence { wits.timeout(1, wait(2)),
          host "b" }, --! never succeeds
        wits.sequence { wits.wander {},
          host "b" }, --! never succeeds
        wits.sequence { wits.until_fail(wait(1)),
          host "b" }, --! never ends
        wits.select { wits.retry(math.huge, host "a"),
          host "b" }, --! never fails
        wits.select { "hunger >= 0 or true",
          host "b" }, --! never fails
        wits.sequence { wits.parallel { wait(1), wait(math.huge) },
          host "b" }, --! never ends
        wits.sequence { wits.machine { initial = "a", states = { a = {} } },
          host "b" }, --! never ends
      }]]
      root [[wits.parallel {
        wits.select { host "a", wits.cooldown(1, wait(1)), wits.once(wait(1)), host "b" },
        wits.select { wits.timeout(5, wait(1)), wits.slot("s", wait(1)), "false", host "b" },
        wits.sequence { wits.loop(2, host "a"), wits.until_fail(host "a"), host "b" },
        wits.sequence { wits.parallel { success = "any", wait(1), wait(math.huge) }, host "b" },
        wits.select { wits.act("a", function() end), guard(function() end, wait(1)), host "b" },
      }]]
    end)

    it("finds a condition that an earlier sibling's implies", function()
      for _, pair in ipairs {
        { "health < 30", "health < 10" }, { "health < 30", "30 > health" },
        { "health <= 30", "health == 30" }, { "armed", "armed and dist < 2" },
        { "armed or dist < 5", "dist < 2" }, { "health / 100 < 0.3", "health + 1 < 10" },
        { "not armed", "armed == false" }, { "health < dist", "dist > health" },
        { "mood ~= 'calm'", "mood == 'angry'" }, { "ammo >= 1", "ammo > 0" },
        { "target", "target ~= nil" }, { "world.alarm > 1", "world.alarm > 2" },
        { "distance(pos, target.pos) < 9", "distance(pos, target.pos) < 2" },
        { "armed and dist < 5", "dist < 1 and health > 3 and armed" },
      } do
        root(([[wits.priority { guard("%s", wait(1)),
          guard("%s", host "b"), --! (line 1), which is false here
          host "c" }]]):format(pair[1], pair[2]))
      end
      root [[wits.priority {
        wits.sequence { "health < 30", wits.loop(host "flee") },
        wits.sequence { "health < 10", host "beg" }, --! "beg" never runs: "health < 10" implies
        guard("dist < 2", wait(1)), guard("armed", wait(1)),
        guard("armed or dist < 1", wait(1)), --! rule out
      }]]
    end)

    it("leaves alone a condition that can still hold", function()
      for _, text in ipairs {
        'guard("health < 10", wait(1)), guard("health < 30", wait(1))',
        'guard("health < 30", wait(1)), guard("health <= 30", wait(1))',
        'guard("health < 30", host "may fail"), guard("health < 10", wait(1))',
        'guard("health < 30", wits.cooldown(5, wait(1))), guard("health < 10", wait(1))',
        'guard("health < 30", wait(1)), guard("health >= 30", wait(1)), host "if unset"',
        'guard("health >= 1", wait(1)), guard("health > 0", wait(1))',
        'guard("armed", wait(1)), wits.fail(wits.set "armed = true"), guard("armed", wait(1))',
        'guard("health < 30", wait(1)), wits.scope({ health = 1 }, guard("health < 10", wait(1)))',
        'guard("health < dist", wait(1)), guard("health > dist", wait(1)), "health == dist"',
      } do
        root("wits.priority { " .. text .. " }")
      end
      root 'wits.sequence { "armed", wait(1), "not armed", host "b" }'
      root 'guard("ammo == 0", wits.sequence { host "reload", "ammo > 0", host "b" })'
      root 'wits.select { guard("armed", wait(1)), wits.delay(1, guard("armed", wait(1))) }'
    end)

    it("finds conditions that cannot hold", function()
      root [[wits.parallel {
        guard("false", host "a"), --! "a" never runs: "false" can never be true
        guard("health < 10 and health > 20", host "a"), --! can never be true
        guard("1 + 1 > 2", host "a"), --! can never be true
        guard("hunger > 100", host "a"), --! can never be true
        guard("ammo > 1 and ammo < 2", host "a"), --! can never be true
        guard("abs(dist) < 0", host "a"), --! can never be true
        guard("mood == 3", host "a"), --! can never be true
        "armed and not armed", --! this check never succeeds
      }]]
      root [[guard("armed", wits.sequence { wait(1),
        "not armed", --! "not armed" contradicts "armed" (line 1)
        wait(1) })]]
    end)

    it("finds cases, weights and counts that let nothing run", function()
      root [[wits.switch("dist < 2", {
        [true] = host "a", [false] = host "b",
        near = host "c", --! the case "near" never runs
        default = host "d", --! the default never runs
      })]]
      root [[guard("ammo > 0", wits.switch("ammo", {
        [0] = wait(1), --! the case 0 never runs
        [1] = wait(1), default = wait(2) }))]]
      root [[wits.random { weights = { 1, 0, 1, 1 }, host "a",
        host "b", --! its weight is 0
        wits.loop(0, host "c"), --! a count of 0
        wits.timeout(0, host "d"), --! its timeout is 0
      }]]
    end)

    it("spares a shared subtree that is of use somewhere", function()
      script [[local fight = wits.priority { guard("not armed", wait(1)), host "shoot" }
        return wits.brain { blackboard = { armed = true },
          root = wits.sequence { guard("armed", fight), fight } }]]
    end)

    it("finds an action that restarts its neighbour", function()
      root [[wits.parallel {
        wits.sequence { reactive = true, "armed",
          host "aim", --! "aim" starts again on every tick
          host "shoot" },
        wits.sequence { reactive = true,
          guard("armed", wits.succeed(wits.action { start = print })), --! the wait (line 7)
          wait(1) },
      }]]
      root [[wits.sequence { reactive = true, "dist < 9", wits.set "ammo = 1",
        wits.action { instant = true, start = print }, wits.select { "armed", host "arm" },
        wits.succeed(wits.once(host "greet")), host "shoot", "armed" }]]
    end)
  end)

  describe("in machines", function()
    it("finds unreachable states, also behind a transition that cannot win", function()
      root [[wits.machine { initial = "a", states = {
        a = { { to = "b", when = "health < 30" },
          { to = "c", when = "health < 10" } }, --! the transition to "b" (line 2) is open whenever
        b = {},
        c = { { to = "d" } }, --! state "c" is unreachable: no transition to it is ever taken
        d = {}, --! state "d" is unreachable
        ["e f"] = { { to = "e f" } }, --! no transition leads to it
      } }]]
    end)

    local function ways(own, any)
      local text = 'wits.machine { initial = "a", any = { %s }, states = { a = { run = wait(5), '
      root((text .. "%s\n} } }"):format(any or "", own:gsub("TO", 'to = "a"')))
    end

    it("follows the ranking", function()
      for _, pair in ipairs {
        { "", "when = 'armed'" }, { "after = 2", "after = 5" },
        { "on = 'x'", "on = 'x', after = 1" },
        { "done = 'any'", "done = 'success'" }, { "after = 2", "done = 'success'" },
        { "after = 2", "when = 'state_time > 3'" }, { "when = 'state_time > 1'", "after = 2" },
        { "when = 'armed'", "when = 'armed', held = 1" }, { "weight = 1", "when = 'armed'" },
        { "when = 'dist < 5', held = 1", "when = 'dist < 2', held = 2" },
        { "when = 'armed'", "when = 'armed', weight = 1" },
      } do
        ways(("{ TO, %s },\n{ TO, %s } --! ranks higher"):format(pair[1], pair[2]))
      end
      ways '{ TO, when = "armed" }, --! give it a higher priority\n{ TO, priority = 1 }'
      ways('\n{ TO, when = "dist < 1" } --! the any transition', '{ to = "a", when = "dist < 2" }')
      ways '{ TO, when = "armed" }, { TO, when = "not armed" },\n{ TO } --! an earlier one or'
    end)

    it("leaves alone a transition that can win", function()
      for _, pair in ipairs {
        { "after = 5", "after = 2" }, { "on = 'x'", "on = 'y'" }, { "on = 'x'", "" },
        { "when = 'armed', held = 1", "when = 'armed'" }, { "weight = 1", "weight = 1" },
        { "weight = 1, every = 2", "" }, { "weight = 'dist'", "" },
        { "", "priority = 1, on = 'x'" },
        { "when = print", "when = print" }, { "done = 'any'", "after = 9" },
      } do
        ways(("{ TO, %s }, { TO, %s }"):format(pair[1] == "" and "after = 1" or pair[1], pair[2]))
      end
    end)

    it("finds transitions that never open", function()
      ways [[
        { TO, done = "failure" }, --! the state's act never fails
        { TO, when = "state_time < 0" }, --! can never be true
        { TO, weight = 0 }, --! its weight is never above 0
        { TO, after = 3, when = "state_time < 2" }, --! rules out the time]]
      ways("", '\n{ to = "a", done = "failure" } --! never fails\n')
    end)

    it("finds a root that would start again", function()
      local text = [[return wits.brain { %s root = wits.timeout(9, wits.machine { initial = "a",
        states = { a = { { to = "dead", after = 1 } },
          dead = { final = "failure" }, %s
      } }) }]]
      script(text:format("", '--! would start again in "a" on the next tick; give the brain'))
      script(text:format("restart = false,", ""))
    end)
  end)

  it("finds options that cannot reach the threshold", function()
    root [[wits.utility { threshold = 0.5, inertia = 9,
      { name = "light", run = host "a", weight = 0.4 }, --! at most 0.4, under 0.5; raise its weight
      { run = host "level", weight = 0.5 },
      { run = host "made up", weight = 0.3, { input = "health" } },
      { run = host "plain", weight = 0.3, compensate = false, { input = "health" } }, --! "plain"
      { run = host "two", weight = 0.3, { input = "health" }, { input = "dist" } }, --! 0.405
      { run = host "flat", { input = "dist", curve = curve.linear(0.1, 0) } }, --! curve of "dist"
      { run = host "peak",
        { input = "dist", curve = curve.points { { 0, 0 }, { 0.3, 1 }, { 1, 0 } } } },
      { run = host "wide", { input = "hunger", range = { 0, 1000 } } }, --! at most 0.19
      { run = host "step", { input = "dist", curve = curve.step(2) } }, --! at most 0,
      { run = host "never", { input = "armed and not armed" } }, --! at most 0,
      { run = host "both", --! "both"
        { input = "dist" }, { input = "dist", curve = curve.linear(-1, 1) } },
      { run = host "free", { input = print, curve = print } },
    }]]
    root [[wits.utility { { run = wait(1), priority = 1 },
      { run = host "a" } } --! is in a higher tier]]
  end)

  it("finds desires that are never wanted", function()
    root [[wits.desires {
      { name = "a", run = wait(1), when = "hunger > 70", go_on = "hunger < 10" }, --! together
      { name = "b", run = wait(1), when = "hunger > 700" }, --! desire "b" is never wanted
      { name = "c", run = wait(1), when = "hunger > 70", go_on = "hunger > 10" },
      { name = "d", run = wait(1), when = "hunger > 90", priority = -1 }, --! "c" (line 4) is wanted
      { name = "e", run = wait(1), when = "hunger > 90", go_on = "hunger > 20", priority = -1 },
    }]]
  end)

  it("finds goals that no action serves", function()
    script [[local domain = wits.domain {
        facts = { "armed", "dead", "seen", "warm" }, counters = { ammo = { max = 6 } },
        objects = { place = { "pit" }, ore = { "iron" } }, types = { thing = { "place", "ore" } },
        predicates = { "has(thing)" }, writes = true,
        actions = {
          { name = "shoot", needs = "seen", gives = "dead, ammo - 1" },
          { name = "dig(what: ore)", gives = "has(what)", run = wait(1) },
          { name = "arm", needs = "seen, not seen", gives = "armed" }, --! "arm" never applies
        } }
      return wits.brain { blackboard = { armed = false, dead = false, seen = false, warm = false,
        ammo = 0 }, root = wits.planner { domain = domain, goals = {
          { goal = "dead, not warm" }, { goal = "ammo < 2" }, { goal = "has(iron)" },
          { goal = print },
          { goal = "armed" }, --! no action serves goal "armed"
          { goal = "not dead" }, --! gives "not dead"
          { goal = "dead and warm" }, --! gives "warm"
          { goal = "ammo >= 2" }, --! gives "ammo >= 2"
          { goal = "ammo > 6" }, --! outside the counter's bounds
          { goal = "has(pit)" }, --! gives "has(pit)"
          { goal = "dead", when = "ammo < 0 and ammo > 0" }, --! never wanted
      } } }]]
  end)

  it("finds tasks that are not used, or cannot be done", function()
    root [[wits.htn { root = "live", tasks = {
      live = { { when = "armed", "spin" }, { "count" },
        { when = "hunger < 0", "eat" } }, --! method 3 of "live" never applies
      spin = { { "step", "spin" } }, --! task "spin" can never be done
      count = { { when = "ammo > 0", "step", "count" }, {} },
      eat = wait(1), --! task "eat" is unreachable
      step = wait(1),
    } }]]
    local text = [[wits.htn { root = "live", tasks = { flee = %s, live = {
      { when = "health < 30", "flee" },
      { when = "health < 10", "flee" }, %s
      {} } } }]]
    root(text:format("wait(1)", "--! an earlier one, which cannot fail, applies whenever it does"))
    root(text:format('host "may fail"', ""))
  end)

  describe("of keys", function()
    it("finds those that nothing reads", function()
      script [[return wits.brain {
        blackboard = { health = 1,
          spare = 0, --! key "spare" is never read
          score = 0, --! key "score" is never read
          noted = 0, name = "Tom",
          shadowed = 0, --! key "shadowed" is never read
        },
        root = wits.scope({ shadowed = 1,
          idle = 1, --! key "idle" is never read
        }, wits.sequence { "health > shadowed", wits.set "score = 1", -- self.spare
          wits.act("spare", function(self) self.noted = 1 end) }) }]]
    end)

    it("minds functions, other agents, heirs, watchers and the engine", function()
      script [[local function low(agent) return agent.fuel < agent:get "margin" end
        local prey = wits.brain { blackboard = { pos = wits.vec(),
          speed = 1, fat = 1, health = 9 } }
        local base = wits.brain { blackboard = { fuel = 1, margin = 1, late = 1, seen = 1,
          range = 1, pos = wits.vec(), target = wits.key "agent", news = wits.belief "number" },
          senses = { eyes = wits.sight { range = "range" } }, watch = { seen = print } }
        return prey, wits.brain { extends = base, root = wits.sequence { wits.check(low),
          "target.fat > age(news)", wits.attack("target", { damage = 1 }),
          wits.act("a", function(self) self:await "late > 1" end) } }]]
      script [[return wits.brain { blackboard = { slot1 = 1 },
        root = wits.check(function(me) return me["slot" .. 1] end) }]]
    end)

    it("minds the game's files beside the script", function()
      at.write("view.lua", 'require "b"; return function(who) return who.colour end')
      at.write("game.c", 'load("b.lua"); get("rank");')
      at.write("stranger.lua", "return function(who) return who.spare end")
      script [[return wits.brain { blackboard = { colour = 1, rank = 1,
        spare = 1 } } --! key "spare" is never read]]
    end)

    it("finds those that hide a method", function()
      script [[return wits.scene { setup = function() wits.brain {} end, blackboard = {
        spawn = 0 } } --! world:spawn()]]
      script [[wits.world { blackboard = {
          tick = 0 } } --! hides the method world:tick()
        local base = wits.brain { blackboard = {
          wait = 0 } } --! key "wait" hides the method agent:wait()
        return wits.brain { extends = base, root = wits.scope({
          send = 1 }, "wait < send") } --! agent:send()]]
    end)
  end)

  it("is silenced by a comment", function()
    script [[return wits.brain { blackboard = { a = 1, -- wits: ignore
      b = 1, --! "b"
      -- wits: ignore, as the game draws it
      c = 1,
      d = "-- wits: ignore" } } --! "d"]]
  end)

  it("checks a bare act, and a file as an editor on Windows saves it", function()
    at.write("b.lua", "\u{FEFF}" .. PRELUDE .. 'return wits.select {\r\nwait(1),\r\n"x" }\r\n')
    has(at.wits("check b.lua").out, "b.lua:3: the check \"x\" never runs")
  end)

  it("sorts the findings of several files, once each, with whole paths", function()
    local folder = ("long"):rep(20)
    at.write(folder .. "/parts.lua", PRELUDE .. "return wits.select { wait(1),\nwait(2) }")
    at.write(folder .. "/main.lua", PRELUDE .. 'print "hello"\nreturn wits.brain { blackboard = {\n'
      .. 'z = 1 }, root = require "parts" }')
    local result = at.wits(("check %s/parts.lua %s ."):format(folder, folder))
    assert.same(("%s/main.lua:3\n%s/parts.lua:2\n"):format(folder, folder),
      (result.out:gsub(": [^\n]*", "")))
  end)

  it("refuses bad input, and still checks the rest", function()
    at.write("none.lua", "return 1")
    at.write("bad.lua", PRELUDE .. 'return wits.brain { root = "amo" }')
    at.write("b.lua", PRELUDE .. "return wits.brain { blackboard = { a = 1 } }")
    at.refuses("check", "needs a script")
    at.refuses("check missing.lua", "missing.lua")
    at.refuses("check none.lua", "makes no brain")
    at.refuses("check bad.lua", 'bad.lua:1: brain "brain", check: no key "amo"')
    local result = at.wits "check bad.lua b.lua"
    assert.same(2, result.status)
    has(result.out, 'b.lua:1: key "a"')
  end)

  it("finds two kinds of job with one name", function()
    script [[local function dig() return wits.job { name = "dig", run = wait(1) } end
      wits.brain { root = wits.worker { jobs = { dig() } } }
      wits.brain { root = wits.worker { jobs = { dig() } } }
      wits.job { name = "dig", run = wait(2) } --! another kind of job is named "dig" (b.lua:1)]]
  end)

  it("passes over helpers and specs among its files, so long as one makes a brain", function()
    at.write("many/a.lua", PRELUDE .. "return wits.brain { root = wait(1) }")
    at.write("many/a_spec.lua", "describe('a', print)")
    at.write("many/helper.lua", "return {}")
    assert.same({ out = "", err = "", status = 0 }, at.wits "check many/*.lua")
    at.refuses("check many/helper.lua many/a_spec.lua", "these make no brain")
    at.refuses("check many/a.lua many/b_spec.lua", "No such file")
  end)

  it("tells why a brain runs singly, only when asked", function()
    at.write("b.lua", PRELUDE .. [[wits.brain { name = "quick", root = wait(1) }
      return wits.brain { name = "slow", blackboard = { pal = wits.key "agent" },
        root = wits.sequence { wits.act("think", print),
        guard(print, wait(1)),
        "pal.pal",
        host "walk",
      } }]])
    assert.same({ out = "", err = "", status = 0 }, at.wits "check b.lua")
    local result = at.wits "check b.lua --tuned"
    assert.same(0, result.status)
    has(result.out, 'b.lua:1: note: brain "quick" runs in batches')
    has(result.out, 'b.lua:3: note: brain "slow" runs singly: act "think" calls Lua')
    has(result.out, 'b.lua:4: note: brain "slow" runs singly: the guard has a Lua function')
    has(result.out, 'b.lua:5: note: brain "slow" runs singly: the check "pal.pal" reads another')
    has(result.out, 'b.lua:6: note: brain "slow" may run singly: host "walk"')
  end)

  it("says that a large brain of machines, utilities and timers stays on the tuned path", function()
    local result = at.wits(("check '%s/tests/bench/soldiers.lua' --tuned"):format(command.ROOT))
    assert.same(0, result.status)
    has(result.out, 'brain "soldier" runs in batches')
  end)

  it("finds nothing in the examples", function()
    assert.same({ out = "", err = "", status = 0 }, at.wits(("check '%s/examples' "
      .. "'%s/examples/ecosystem/life.lua'"):format(command.ROOT, command.ROOT)))
  end)

  it("calls nothing unreachable that starts in a random game", function()
    local result = at.wits(("run '%s/tests/spec/support/check_games.lua' -- '%s' %d"):format(
      command.ROOT, command.ROOT, os.getenv "WITS_CHECKED_GAMES" or 100))
    assert.same({ "", 0 }, { result.err, result.status })
    assert.is_true(tonumber(result.out) > 300)
  end)
end)
