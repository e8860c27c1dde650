local wits = require "wits"
local kit = require "wits.kit"

local sentry = wits.brain {
  name = "sentry",
  blackboard = { health = 100, dist = 99 },
  root = wits.priority {
    wits.guard("health < 30", wits.host "flee"),
    wits.guard("dist <= 10", wits.host "chase" ("fast", 2)),
    wits.wait(1),
  },
}

local counting = wits.loop(wits.set "count = count + 1")

local function refused(text, fn)
  local _, message = pcall(fn)
  assert.matches("^[^:]*kit_spec.lua:%d+: .*" .. text:gsub("%p", "%%%0"), message)
end

describe("a simulation", function()
  it("tells the story of the named acts", function()
    local sim = kit.simulate(sentry, { dist = 5 })
    sim:tick()
    assert.same({ "start chase" }, sim:story())
    sim.agent.health = 10
    sim:tick()
    assert.same({ "start chase", "cancelled chase", "start flee" }, sim:story())
    sim:forget()
    sim.world:despawn(sim.agent)
    assert.same({ "despawned flee" }, sim:story())
  end)

  it("leaves other agents out", function()
    local sim = kit.simulate(sentry)
    sim.world:spawn(sentry, { dist = 1 }):emit("noise")
    sim:tick(2)
    assert.same({}, sim:story())
    assert.same({}, sim:emitted())
    refused("none is", function() sim:finish("chase") end)
  end)

  it("runs an act once, with the keys as its blackboard", function()
    local sim = kit.simulate(wits.sequence { wits.wait(1), wits.set "n = n + 1" }, { n = 0 })
    assert.equal("idle", sim:status())
    sim:tick()
    assert.equal("running", sim:status())
    sim:run(5)
    assert.same({ "success", 1 }, { sim:status(), sim.agent.n })
    sim.world:despawn(sim.agent)
    assert.equal("despawned", sim:status())
  end)

  it("runs for ticks or for seconds", function()
    local sim = kit.simulate(counting, { count = 0 }, { dt = 0.1 })
    sim:tick(3)
    sim:run(1)
    assert.equal(13, sim.agent.count)
  end)

  it("runs until an expression or a function holds", function()
    local how = { dt = 0.5, world = { blackboard = { goal = 4 } } }
    local sim = kit.simulate(counting, { count = 0, foe = wits.key "agent" }, how)
    assert.equal(2, sim:run_until("count >= world.goal"))
    assert.equal(0, sim:run_until("count >= 4 and not (foe.count > 0)"))
    assert.equal(1, sim:run_until(function(agent) return agent.count == 6 end, 1))
    refused('"count < 0" did not hold within 2 s', function() sim:run_until("count < 0", 2) end)
    assert.equal(10, sim.agent.count)
  end)

  it("keeps what the agent emits, over many ticks", function()
    local sim = kit.simulate(wits.act("shout", function(self)
      self:emit("sound", "halt")
      self:wait(1)
      self:emit("sigh")
    end))
    sim:run(2)
    assert.same({ { name = "sound", payload = "halt" }, { name = "sigh" } }, sim:emitted())
  end)

  it("raises the agent's errors", function()
    local sim = kit.simulate(wits.act("trip", function() error("ouch") end))
    refused("ouch", function() sim:tick() end)
    assert.same({ "start trip", "error trip" }, sim:story())
  end)

  it("names the place and the mend of a mistake", function()
    local sim = kit.simulate(sentry, { dist = 5 })
    sim:tick()
    refused("a brain or an act, not a table", function() kit.simulate {} end)
    refused('did you mean "provide"?', function() kit.simulate(sentry, {}, { provid = {} }) end)
    refused('did you mean "health"?', function() kit.simulate(sentry, { helth = 1 }) end)
    refused('did you mean "health"?', function() sim:run_until("helth > 1") end)
    refused('"alarm"', function() sim:run_until("world.alarm") end)
    refused("number of ticks must be", function() sim:tick(0.5) end)
    refused("seconds to run for must be", function() sim:run(math.huge) end)
    refused("with a colon", function() sim.tick() end)
    refused('waits for "chase"', function() sim:finish("flee") end)
    refused('did you mean "success"?', function() sim:finish("chase", "succes") end)
    refused("dt of 0", function() kit.simulate(sentry, {}, { dt = 0 }):run(1) end)
  end)
end)

describe("a stand-in for a host act", function()
  it("runs until the test finishes it, and shows its arguments", function()
    local sim = kit.simulate(sentry, { dist = 5 })
    sim:run(3)
    assert.same({ "fast", 2 }, { sim:args("chase") })
    sim:finish("chase")
    sim:tick()
    assert.same({ "start chase", "success chase" }, sim:story())
  end)

  it("hands over the outcome and the value", function()
    for _, ending in ipairs { { "success", 7 }, { "success", false }, { "failure", "locked" } } do
      local got
      local sim = kit.simulate(wits.act("enter", function(self)
        got = { self:run(wits.host "open") }
      end))
      sim:tick()
      sim:finish("open", table.unpack(ending))
      sim:tick()
      assert.same({ ending[1] == "success", ending[2] }, got)
    end
  end)

  it("is gone once it is cancelled", function()
    local sim = kit.simulate(sentry, { dist = 5 })
    sim:tick()
    sim.agent.dist = 99
    sim:tick()
    refused('no host act "chase" is running', function() sim:args("chase") end)
  end)

  it("is finished oldest first", function()
    local play = wits.host "play"
    local sim = kit.simulate(wits.parallel { play "wave", play "smile" })
    sim:tick()
    sim:finish("play")
    assert.equal("smile", sim:args("play"))
  end)

  it("can be the test's own", function()
    local function chase(self, _, speed) self.dist = self.dist - speed end
    local sim = kit.simulate(sentry, { dist = 5 }, { provide = { chase = chase } })
    sim:tick()
    assert.equal(3, sim.agent.dist)
    assert.same({ "start chase", "success chase" }, sim:story())
  end)
end)
