local stage = require "tests.spec.support.stage"
local wits = require "wits"

local refuses = stage.refuses
local nan, rest = 0 / 0, wits.wait(1)

describe("a constructor", function()
  it("refuses an unknown option, and offers the nearest", function()
    refuses(function() wits.world { sead = 1 } end, '"sead"', '"seed"')
    refuses(function() wits.brain { blackbord = {} } end, '"blackbord"', '"blackboard"')
    refuses(function() wits.action { updat = print } end, '"updat"', '"update"')
    refuses(function() wits.sequence { reactiv = true } end, '"reactiv"', '"reactive"')
    refuses(function() wits.parallel { sucess = "any", rest } end, '"sucess"', '"success"')
    refuses(function() wits.random { weight = { 1 }, rest } end, '"weight"', '"weights"')
    refuses(function() wits.cooldown(1, rest, { frm = "start" }) end, '"frm"', '"from"')
    refuses(function() wits.resumable(rest, { resum = print }) end, '"resum"', '"resume"')
  end)

  it("refuses an option's wrong value, and says what it takes", function()
    refuses(function() wits.world { seed = 1.5 } end, "seed", "1.5")
    refuses(function() wits.world { tick_path = "fast" } end, "path", "tuned")
    refuses(function() wits.world { turn_budget = -1 } end, "turn_budget", "-1")
    refuses(function() wits.world { instruction_budget = "lots" } end, "instruction_budget")
    refuses(function() wits.world { on_error = true } end, "on_error", "function")
    refuses(function() wits.brain { rate = -1 } end, "rate", "-1")
    refuses(function() wits.brain { restart = "no" } end, "restart")
    refuses(function() wits.brain { on = { noise = 1 } } end, "noise", "function")
    refuses(function() wits.brain "sentry" end, "table")
    refuses(function() wits.parallel { success = "most", rest } end, "success", '"all"', '"any"')
    refuses(function() wits.parallel { failure = 3, rest, rest } end, "failure", "3")
    refuses(function() wits.cooldown(1, rest, { from = "end" }) end, "from", '"start"')
    refuses(function() wits.random { weights = { 1 }, rest, rest } end, "weight")
    refuses(function() wits.random { weights = { -1 }, rest } end, "weight", "-1")
    refuses(function() wits.action {} end, "start", "update")
  end)

  it("gives a kind its own article", function()
    refuses(function() wits.key("agent", 5) end, "must be an agent, not 5")
    refuses(function() wits.invert(rest)(1) end, "an invert takes no arguments")
    refuses(function() wits.until_fail(rest)(1) end, "an until_fail takes no arguments")
    refuses(function() wits.guard("true", rest)(1) end, "a guard takes no arguments")
    refuses(function() wits.wait(wits.RUNNING) end, "not a userdata")
  end)

  it("refuses a time or a count that is none", function()
    for _, bad in ipairs { -1, nan, "soon" } do
      refuses(function() wits.wait(bad) end, "wait", "seconds")
      for kind in ("cooldown timeout delay uninterruptible loop retry"):gmatch "%a+" do
        refuses(function() wits[kind](bad, rest) end, kind)
      end
    end
    refuses(function() wits.loop(1.5, rest) end, "1.5")
  end)

  it("offers act and check for a bare function", function()
    refuses(function() wits.sequence { rest, print } end, "wits.act", "wits.check")
    refuses(function() wits.invert(print) end, "wits.act", "wits.check")
    refuses(function() wits.brain { root = print } end, "wits.act", "wits.check")
  end)

  it("refuses a child that is missing, extra or no act", function()
    refuses(function() wits.sequence { rest, nil, rest } end, "2", "nil")
    refuses(function() wits.sequence { { rest } } end, "table")
    refuses(function() wits.sequence(rest, rest) end, "sequence")
    refuses(function() wits.guard "true" end, "guard", "nil")
    refuses(function() wits.guard("true", rest, rest) end, "guard")
    refuses(function() wits.guard(rest, "true") end, "guard")
    refuses(function() wits.switch("1", { 5 }) end, "switch", "5")
  end)

  it("fits its advice to the extra argument", function()
    refuses(function() wits.invert(rest, rest) end, "wits.sequence")
    refuses(function() wits.loop(rest, 3) end, "wits.loop(3, act)")
    assert.matches("wits.wait%(seconds%)$", select(2, pcall(wits.wait, 1, 3)))
  end)

  it("says how to write self.key and math.abs in an expression", function()
    refuses(function() wits.brain { root = "self.n > 1" } end, 'keys are written without "self."')
    refuses(function() wits.brain { root = "math.abs(1) > 1" } end, 'written without "math."')
  end)

  it("refuses a leaf with no name or no function, and arguments for what takes none", function()
    refuses(function() wits.act(print) end, "name")
    refuses(function() wits.act "dig" end, "function")
    refuses(function() wits.host() end, "name")
    refuses(function() rest:named(5) end, "name")
    refuses(function() rest(5) end, "wait", "arguments")
  end)

  it("refuses a key that cannot be", function()
    refuses(function() wits.key "vector" end, '"vector"', '"vec"')
    refuses(function() wits.brain { blackboard = { n = wits.key("integer", 1.5) } } end, "integer")
    refuses(function() wits.brain { blackboard = { n = nan } } end, "blackboard.n", "NaN")
    refuses(function() wits.brain { blackboard = { f = print } } end, "blackboard.f", "function")
    local ring = {}
    ring[1] = { ring }
    refuses(function() wits.brain { blackboard = { bag = ring } } end, "cycle")
    refuses(function() wits.brain { blackboard = { "health" } } end, "name")
    refuses(function() wits.brain { blackboard = { hp = 1 }, watch = { hq = print } } end, '"hq"')
  end)

  it("takes its own copy of the tables that it is given", function()
    local children = { stage.takes("a", 1) }
    local sequence = wits.sequence(children)
    children[1], children[2] = sequence, sequence
    assert.equal("start a, success a => success", stage.once(sequence):tick())
  end)
end)

describe("a brain", function()
  it("does not load with a key misspelt three subtrees deep", function()
    local source = [[
      local wits = ...
      local shoot = wits.guard("dist <= 2 and amo > 0", wits.wait(1))
      local fight = wits.sequence { wits.select { wits.wait(1), shoot } }
      return wits.brain { name = "sentry", blackboard = { dist = 9, ammo = 6 },
        root = wits.priority { fight } }]]
    assert.same({ false, 'sentry.lua:2: brain "sentry", priority/sequence/select/guard[2]: '
      .. 'no key "amo" in "dist <= 2 and amo > 0"; did you mean "ammo"?' },
      { pcall(load(source, "@sentry.lua"), wits) })
  end)

  local function nested(depth)
    local act = rest
    for _ = 2, depth do
      act = wits.succeed(act)
    end
    return act
  end

  it("nests 200 deep, and no more", function()
    local play = stage.once(nested(200))
    assert.same({ "", "=> success" }, play:ticks(2))
    for _, depth in ipairs { 201, 100000 } do
      local _, problem = pcall(wits.brain, { root = nested(depth) })
      assert.matches("bad_input_spec.lua:%d+: .*200", problem)
    end
  end)

  it("refuses a tree that doubles at every level, before it fills the memory", function()
    refuses(function()
      local act = rest
      for _ = 1, 60 do
        act = wits.sequence { act, act }
      end
      wits.brain { root = act }
    end, "acts")
  end)

  it("does not change", function()
    local brain = wits.brain {}
    assert.error(function() brain.name = "other" end)
    assert.error(function() rest.seconds = 5 end)
  end)
end)

describe("a world is left as it was by", function()
  local world, brain, bob, gone, hash
  before_each(function()
    world = wits.world { blackboard = { alarm = false } }
    brain = wits.brain { blackboard = { health = 9, foe = wits.key "agent" }, root = rest }
    gone, bob = world:spawn(brain), world:spawn(brain)
    world:despawn(gone)
    world:tick(0.5)
    hash = world:hash()
  end)
  after_each(function()
    assert.equal(hash, world:hash())
    assert.equal(3, world:spawn(brain):id())
  end)

  it("a dt that is negative, not finite or no number", function()
    for _, dt in ipairs { -1, nan, math.huge, "fast", {} } do
      refuses(function() world:tick(dt) end, "dt")
    end
    refuses(function() world:tick() end, "dt")
  end)

  it("a spawn with a wrong brain, key or value", function()
    refuses(function() world:spawn(rest) end, "brain")
    refuses(function() world:spawn(brain, 5) end, "table")
    refuses(function() world:spawn(brain, { foe = bob, helth = 1 }) end, 'did you mean "health"')
    refuses(function() world:spawn(brain, { health = "good" }) end, '"health"', "number")
    refuses(function() world:spawn(brain, { 5 }) end, "name")
  end)

  it("a brain that reads a key which the world lacks", function()
    refuses(function() world:spawn(wits.brain { root = "world.alarn" }) end, '"alarm"')
    refuses(function() bob:swap(wits.brain { root = "world.alarn" }) end, '"alarm"')
  end)

  it("the handle of a despawned agent", function()
    refuses(function() return gone.health end, "despawned")
    refuses(function() gone.health = 1 end, "despawned")
    for _, method in ipairs { "why", "inspect", "now", "random", "world", "clear", "send" } do
      refuses(function() gone[method](gone, "noise") end, "despawned")
    end
  end)

  it("an agent of another world", function()
    local stranger = wits.world():spawn(brain)
    refuses(function() world:despawn(stranger) end, "another world")
    refuses(function() bob.foe = stranger end, "another world")
    refuses(function() bob:send("noise", stranger) end, "another world")
  end)

  it("a dot in place of a colon", function()
    refuses(function() world.tick(1) end, ":")
    refuses(function() bob.send "noise" end, ":")
    refuses(function() bob.why(world) end, "agent")
  end)

  it("a wrong argument of a method", function()
    refuses(function() world:despawn "bob" end, "agent")
    refuses(function() world:provide("walk", 5) end, "act", "function")
    refuses(function() bob:send() end, "name")
    refuses(function() bob:send("noise", print) end, "function")
    refuses(function() bob:after(-1, "ring") end, "seconds")
    refuses(function() bob:after(nan, "ring") end, "seconds")
    refuses(function() bob:every(0, "ring") end, "seconds")
    refuses(function() bob:set_rate(-1) end, "rate")
    refuses(function() bob:set_host_id(1.5) end, "integer")
    refuses(function() bob:swap(5) end, "brain")
    refuses(function() return bob[1] end, "name")
  end)

  it("a coroutine's method outside any act", function()
    for method, argument in pairs {
      yield = 1, wait = 1, await = "true", receive = "noise", run = rest, defer = print, memory = 1,
    } do
      refuses(function() bob[method](bob, argument) end, method, "act")
    end
  end)
end)

describe("a closed world", function()
  it("says so", function()
    local world = wits.world()
    world:close()
    refuses(function() world:tick(1) end, "closed")
    refuses(function() world:spawn(wits.brain {}) end, "closed")
  end)
end)

describe("a script's misuse is an error of its act:", function()
  local function wait(self) self:wait(1) end

  local function other(self)
    return self:world():spawn(wits.brain {})
  end

  for name, case in pairs {
    ["a wait in an action"] = { wits.action { update = wait }, "wits.act" },
    ["a wait in a condition"] = { wits.check(wait), "wits.act" },
    ["a wait in clean-up"] = { function(self) self:defer(function() wait(self) end) end, "clean" },
    ["a wait in a coroutine.wrap"] = { function(self) coroutine.wrap(wait)(self) end, "coroutine" },
    ["a wait in a sort"] = {
      function(self) table.sort({ 1, 2 }, function() wait(self) end) end, "wait",
    },
    ["another agent's wait"] = { function(self) wait(other(self)) end, "own" },
    ["a negative wait"] = { function(self) self:wait(-1) end, "seconds" },
    ["RUNNING from a coroutine"] = { function() return wits.RUNNING end, "self:yield" },
    ["running a function"] = { function(self) self:run(print) end, "wits.act" },
    ["arguments after the act to run"] = { function(self) self:run(rest, 3) end, "self:run(act(" },
    ["awaiting a misspelt key"] = { function(self) self:await "helth > 0" end, '"health"' },
    ["deferring no function"] = { function(self) self:defer(5) end, "function" },
    ["ticking its world"] = { function(self) self:world():tick(1) end, "inside" },
  } do
    it(name, function()
      local act = type(case[1]) == "function" and wits.act("a", case[1]) or case[1]
      local play = stage.once(wits.sequence { wits.succeed(act), stage.busy "b" }, { health = 1 })
      assert.matches("start b$", play:tick())
      local cause = play:reported().cause
      assert.matches("bad_input_spec.lua:%d+: ", cause)
      stage.mentions(cause, case[2])
    end)
  end
end)
