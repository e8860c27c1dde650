local kit = require "wits.kit"
local stage = require "tests.spec.support.stage"
local wits = require "wits"

local busy, fails, takes = stage.busy, stage.fails, stage.takes

local function wanting(desires, keys)
  return kit.simulate(wits.desires(desires), keys, { dt = 1 })
end

local tick = stage.tick

local function evaluations(agent, position)
  return agent:inspect().root.children[position].state.evaluations
end

local function creature(meal)
  return wanting({
    { name = "rest", run = busy "doze" },
    { name = "hunger", when = "food < 3", go_on = "food < 9", priority = 1, run = meal },
    { name = "safety", when = "threat", priority = 2, run = busy "flee" },
  }, { food = 5, threat = false })
end

describe("desires", function()
  it("are wanted from `when` until `go_on` fails", function()
    local sim = creature(busy "eat")
    assert.equal("start doze", tick(sim))
    assert.equal("cancelled doze, start eat", tick(sim, { food = 2 }))
    assert.equal("", tick(sim, { food = 8 }))
    assert.equal("cancelled eat, start doze", tick(sim, { food = 9 }))
    assert.equal("", tick(sim, { food = 3 }))
  end)

  it("are not wanted while `when` holds and `go_on` does not", function()
    local sim = wanting { { name = "a", when = "true", go_on = "false", run = busy "a" } }
    assert.equal("", tick(sim))
    assert.equal("a is not wanted as false is false", sim.agent:why():match ": (.*);")
  end)

  it("stay wanted, or cease to be, while another pre-empts them", function()
    local sim = creature(busy "eat")
    tick(sim, { food = 2 })
    assert.equal("cancelled eat, start flee", tick(sim, { food = 5, threat = true }))
    assert.equal("cancelled flee, start eat", tick(sim, { threat = false }))
    tick(sim, { threat = true })
    tick(sim, { food = 9 })
    assert.equal("cancelled flee, start doze", tick(sim, { food = 5, threat = false }))
  end)

  it("rank by priority, then score, then the running one, then as written", function()
    local sim = wanting({
      { name = "a", score = "a", run = busy "a" },
      { name = "b", score = "b", run = busy "b" },
      { name = "low", priority = -1, score = 100, run = busy "low" },
    }, { a = 1, b = 1 })
    assert.equal("start a", tick(sim))
    assert.equal("cancelled a, start b", tick(sim, { b = 2 }))
    assert.equal("", tick(sim, { a = 2 }))
    assert.equal("cancelled b, start a", tick(sim, { a = -1, b = -2 }))
  end)

  it("suspend a resumable intention, and wait for an uninterruptible one", function()
    local sim = creature(wits.resumable(busy "eat"))
    tick(sim, { food = 0 })
    assert.equal("suspend eat, start flee", tick(sim, { threat = true }))
    assert.equal("cancelled flee, resume eat", tick(sim, { threat = false }))
    sim = creature(wits.uninterruptible(2, busy "eat"))
    tick(sim, { food = 0 })
    assert.equal("", tick(sim, { threat = true }))
    assert.equal("cancelled eat, start flee", tick(sim))
  end)

  it("cancel even an uninterruptible intention that is no longer wanted", function()
    local sim = creature(wits.uninterruptible(9, busy "eat"))
    tick(sim, { food = 0 })
    assert.equal("cancelled eat, start doze", tick(sim, { food = 9 }))
  end)

  it("leave the running intention alone if a better one fails at a check", function()
    local sim = creature(wits.guard("food > 1", busy "eat"))
    tick(sim)
    assert.equal("", tick(sim, { food = 0 }))
    assert.equal("cancelled doze, start eat", tick(sim, { food = 2 }))
  end)

  it("start an intention that has succeeded again in the next tick", function()
    local sim = creature(takes("eat", 1))
    assert.equal("start eat, success eat", tick(sim, { food = 0 }))
    assert.equal("start eat, success eat", tick(sim))
  end)

  it("set a failed one aside until what it reads changes", function()
    local sim = creature(fails("eat", 1))
    assert.equal("start eat, failure eat, start doze", tick(sim, { food = 0 }))
    assert.equal("", tick(sim))
    assert.equal("cancelled doze, start eat, failure eat, start doze", tick(sim, { food = 1 }))
  end)

  it("try it again when another intention succeeds or is given up", function()
    local sim = wanting({
      { name = "a", score = "1 + hunger", run = fails("a", 1) },
      { name = "b", when = "b", run = takes("b", 3) },
      { name = "c", run = busy "c" },
    }, { b = true, hunger = wits.need { rate = 1 } })
    assert.equal("start a, failure a, start b", tick(sim))
    assert.equal("", tick(sim))
    assert.equal("success b", tick(sim))
    assert.equal("start a, failure a, start b", tick(sim))
    assert.equal("cancelled b, start a, failure a, start c", tick(sim, { b = false }))
  end)

  it("choose the next by what a failed intention has found out", function()
    local sim = wanting({
      { name = "a", run = wits.fail(wits.set "empty = true") },
      { name = "b", when = "not empty", run = busy "b" },
      { name = "c", when = "empty", run = busy "c" },
    }, { empty = false })
    assert.equal("start c", tick(sim))
  end)

  it("succeed when none is left, and fail if none is wanted at first or all have failed", function()
    local function outcome(desires)
      local sim = wanting(desires, { n = 0 })
      sim:tick(5)
      return sim:status()
    end
    assert.equal("success", outcome { { name = "a", when = "n < 2", run = wits.set "n = n + 1" } })
    assert.equal("failure", outcome { { name = "a", when = "n > 0", run = busy "a" } })
    assert.equal("failure", outcome {})
    assert.equal("failure",
      outcome { { name = "a", run = fails("a", 2) }, { name = "b", run = fails("b", 2) } })
  end)

  it("start afresh, wanting nothing that only `go_on` held", function()
    local sim = kit.simulate(wits.loop(wits.desires {
      { name = "a", when = "n == 0", go_on = "n < 9", run = fails("a", 2) } }), { n = 0 })
    tick(sim)
    assert.equal("failure a", tick(sim, { n = 1 }))
    assert.equal("", tick(sim))
    assert.equal("start a", tick(sim, { n = 0 }))
  end)

  it("say for each why it is wanted or not", function()
    local sim = creature(wits.check "food > 1")
    tick(sim, { food = 0 })
    assert.equal("rest/doze runs: rest is wanted; hunger is set aside while food (0) < 9 is true; "
      .. "food (0) > 1 is false; safety is not wanted as threat (false) is false", sim.agent:why())
    sim = wanting({ { name = "a", score = "n / 4", run = busy "a" } }, { n = 1 })
    tick(sim)
    assert.equal("a runs: a is wanted (score 0.25)", sim.agent:why())
  end)

  it("report a score that is no number", function()
    local play = stage.once(wits.desires {
      { name = "a", score = "unset / 2", run = busy "x" },
      { name = "b", score = 0.5, run = busy "y" },
      { name = "c", when = "on", score = "'high'", run = busy "z" },
    }, { unset = wits.key "number", on = false })
    assert.equal("start b, start y", play:tick())
    play:ticks(3)
    play:reported("NaN", "desires/a")
    assert.equal("cancelled y, cancelled b => failure", play:tick { on = true })
    play:reported("the score is a string", "desires/c")
  end)

  it("are refused with the desire's name when ill made", function()
    local a = { name = "a", run = "true" }
    stage.refuses(function() wits.desires { a, a } end, 'two desires are named "a"')
    stage.refuses(function() wits.desires { wits.wait(1) } end, "an act, not a desire")
    stage.refuses(function() wits.desires { { name = "a" } } end, 'needs the option "run"')
    stage.refuses(function() wits.desires { { name = "a", run = "true", when = print } } end,
      'desire "a": when is a function', "reads")
    stage.refuses(function() wits.desires { { name = "a", run = "true", reads = { print } } } end,
      'desire "a": reads: item 1')
    stage.refuses(function()
      wits.brain { root = wits.desires { { name = "a", run = "true", reads = { "fod" } } } }
    end, "desires/a/read", 'no key "fod"')
  end)
end)

for _, path in ipairs(stage.paths) do
  describe("a desire on the " .. path .. " path", function()
    it("is evaluated only when what it reads has changed, though its agent is awake", function()
      local play = stage.once(wits.desires {
        { name = "a", when = "n > 5 or world.alarm", run = busy "a" },
        { name = "b", when = "hunger >= 70", run = busy "b" },
        { name = "c", run = wits.set "other = other + 1" },
      }, { n = 0, other = 0, hunger = wits.need { rate = 10 } },
        { tick_path = path, blackboard = { alarm = false } })
      local function counts()
        return { evaluations(play.agent, 1), evaluations(play.agent, 2) }
      end
      play:ticks(4)
      assert.same({ 1, 1 }, counts())
      play:tick { n = 1 }
      play:tick { n = 1 }
      assert.same({ 2, 1 }, counts())
      play.world.alarm = true
      play:tick()
      assert.same({ 3, 2 }, counts())
    end)

    it("calls its functions only when the value of one of its `reads` changes", function()
      local times = {}
      local play = stage.forever(wits.desires { { name = "a", run = busy "a",
        when = function(self) table.insert(times, self:now()) end,
        reads = { "n > 5", "rooms", "hunger >= 70" } },
      }, { n = 0, rooms = {}, hunger = wits.need { rate = 10 } }, { tick_path = path })
      for _, keys in ipairs { {}, { n = 5 }, { n = 6 }, { n = 7 }, { rooms = {} }, {}, {}, {} } do
        play:tick(keys)
      end
      assert.same({ 1, 3, 5, 7 }, times)
    end)

    it("is evaluated in every tick if it reads the time or another agent", function()
      local play = stage.forever(wits.desires {
        { name = "a", when = function() end, reads = { "now" }, run = busy "a" },
        { name = "b", when = "pal.n > 0", run = busy "b" },
      }, { pal = wits.key "agent" }, { tick_path = path })
      local pal = play.world:spawn(wits.brain { blackboard = { n = 0 } })
      play:tick { pal = pal }
      pal.n = 1
      assert.equal("start b, start b", play:tick())
      assert.equal(2, evaluations(play.agent, 1))
    end)
  end)
end
