local stage = require "tests.spec.support.stage"
local wits = require "wits"

local busy, takes = stage.busy, stage.takes
local forever, once = stage.forever, stage.once

local log, note
before_each(function() log, note = stage.log() end)

describe("an ending", function()
  it("reaches children before their parent, last to first, with the same reason", function()
    local play = once(wits.parallel {
      name = "all", busy "a", wits.sequence { name = "steps", busy "b" }, takes("c", 1), busy "d",
    })
    play:tick()
    play.world:despawn(play.agent)
    assert.equal("despawned d, despawned b, despawned steps, despawned a, despawned all",
      play:story())
  end)

  it("is in the trace with its agent, kind, path, place, tick and time", function()
    local world = wits.world { trace = true }
    local nap = load("return (...).wait(0.5):named 'nap'", "@nap.lua")(wits)
    local bob = world:spawn(wits.brain {
      root = wits.priority { "1 > 2", wits.guard("1 < 2", nap) },
    })
    stage.run(world, 2, 0.5)
    local trace = world:trace()
    assert.equal(6, #trace)
    assert.same({ step = "success", agent = bob, kind = "wait", name = "nap", tick = 2, time = 1,
      path = "priority/guard[2]/nap", where = "nap.lua:1" }, trace[4])
    assert.same({}, world:trace())
  end)

  it("is left out of the trace, on every path, if the act did nothing and ended at once", function()
    for _, path in ipairs(stage.paths) do
      local idle = wits.parallel { wits.delay(1, busy "a"), wits.loop "true", "false" }
      local world = forever(idle, nil, { tick_path = path }).world
      stage.run(world, 3)
      assert.same({}, world:trace())
    end
  end)
end)

describe("a script's error", function()
  local function stumble() error "tripped" end
  local line = debug.getinfo(stumble, "S").linedefined

  it("ends that act, and its parent sees a failure", function()
    assert.equal("start a, error a, start b",
      once(wits.select { wits.act("a", stumble), busy "b" }):tick())
  end)

  it("is reported with the agent, the path, the file, the line and a traceback", function()
    local play = once(wits.sequence { wits.act("run", function() stumble() end) })
    play:tick()
    local err = play:reported("tripped", "agent 1", "sequence/run", "stumble")
    assert.equal(play.agent, err.agent)
    assert.equal("sequence/run", err.path)
    assert.matches("life_cycle_spec.lua:" .. line .. ": tripped$", err.cause)
    stage.mentions(err.traceback, "stumble")
  end)

  it("may be any value", function()
    for words, thrown in pairs {
      ["42"] = 42,
      table = {},
      polite = setmetatable({}, { __tostring = function() return "polite" end }),
      [""] = setmetatable({}, { __tostring = error }),
    } do
      local play = once(wits.act("a", function() error(thrown) end))
      assert.equal("start a, error a => failure", play:tick())
      play:reported(words)
    end
  end)

  it("in a guard's condition cancels the guarded act", function()
    local play = once(wits.guard(function(self) return self:now() < 2 or stumble() end, busy "a")
      :named "guard")
    assert.equal("cancelled a, error guard => failure", play:ticks(2)[2])
    play:reported "tripped"
  end)

  it("in an act that a coroutine runs is that act's failure", function()
    once(wits.act("a", function(self) note(self:run(wits.act("b", stumble))) end)):tick()
    assert.matches("^false .*tripped$", log[1])
  end)

  it("lets every other agent run, and is reported once a minute", function()
    local play = forever(wits.act("work", function(self)
      assert(self:id() ~= 1, "tripped")
      self.done = self.done + 1
    end), { done = 0 })
    local other = play.world:spawn(play.brain)
    play:ticks(120, 0.5)
    assert.equal(120, other.done)
    play:reported "tripped"
    play:tick(nil, 0.5)
    play:reported("tripped", "119 more")
  end)

  it("is raised by the tick once it is over, if the world has no on_error", function()
    local world = wits.world()
    stage.crowd(world, wits.brain {
      root = wits.act("a", function(self)
        note(self:id())
        error("agent " .. self:id() .. " tripped")
      end),
    }, 3)
    assert.error_matches(function() world:tick(1) end, "agent 1 tripped")
    assert.same({ "1", "2", "3" }, log)
    world:tick(1)
    assert.equal(2, world:now())
  end)

  it("is delivered as the tick ends, to a handler that may change the world", function()
    local world
    world = wits.world {
      on_error = function(err)
        note("error", err.agent:id())
        world:despawn(err.agent)
      end,
    }
    stage.crowd(world, wits.brain {
      root = wits.act("a", function(self)
        note("run", self:id())
        stumble()
      end),
    }, 2)
    world:tick(1)
    assert.same({ "run 1", "run 2", "error 1", "error 2" }, log)
    assert.same({}, world:agents())
  end)

  it("reaches on_error one at a time, however many agents that despawns", function()
    local world, depth, deepest, told = nil, 0, 0, 0
    world = wits.world {
      on_error = function(err)
        depth, told = depth + 1, told + 1
        deepest = math.max(deepest, depth)
        world:despawn(err.agent)
        depth = depth - 1
      end,
    }
    stage.crowd(world, wits.brain { root = wits.act("a", stumble) }, 1000)
    world:tick(1)
    assert.same({ 1000, 1, 0 }, { told, deepest, #world:agents() })
  end)

  it("leaves the world working when on_error raises one too", function()
    local world = wits.world { on_error = function() error "handler broke" end }
    local bob = world:spawn(wits.brain {
      blackboard = { n = 0 }, root = wits.sequence { wits.set "n = n + 1", wits.act("a", stumble) },
    })
    assert.error_matches(function() world:tick(1) end, "handler broke")
    world:tick(1)
    assert.equal(2, bob.n)
  end)

  it("in clean-up is reported by the despawn that caused it", function()
    local play = once(wits.action { update = function() return wits.RUNNING end, stop = stumble })
    play:tick()
    play.world:despawn(play.agent)
    assert.equal(1, play:reported("tripped").agent:id())
  end)
end)

describe("despawning", function()
  local function leave(self)
    self:world():despawn(self)
    return true
  end

  local tidy = wits.act("tidy", function(self)
    self:defer(function(reason) note(self:id(), reason, self:alive()) end)
    self:wait(99)
  end)

  it("is done when it returns, and the handle works until clean-up is over", function()
    local play = once(tidy)
    play:tick()
    play.world:despawn(play.agent)
    assert.same({ "1 despawned true" }, log)
    assert.is_false(play.agent:alive())
    assert.same({}, play.world:agents())
  end)

  it("twice does nothing more, even when another agent has taken the place", function()
    local play = once(tidy)
    play.world:despawn(play.agent)
    local heir = play.world:spawn(play.brain)
    play.world:despawn(play.agent)
    assert.is_true(heir:alive())
    assert.same({ 1, 2 }, { play.agent:id(), heir:id() })
  end)

  for place, act in pairs {
    ["its own coroutine"] = wits.act("a", leave),
    ["a coroutine that then waits"] = wits.act("a", function(self)
      leave(self)
      self:wait(0)
      self:wait(1)
    end),
    ["a coroutine that then fails with an error"] = wits.act("a", function(self)
      error(leave(self))
    end),
    ["an act that a coroutine runs"] = wits.act("a", function(self)
      self:run(wits.act("b", leave))
      note "went on"
    end),
    ["an awaited condition"] = wits.act("a", function(self) self:await(leave) end),
    ["clean-up"] = wits.act("a", function(self) self:defer(function() leave(self) end) end),
    ["a check"] = wits.check(leave),
    ["a guard's condition"] = wits.guard(leave, busy "never"),
    ["a switch's input"] = wits.switch(leave, { default = busy "never" }),
    ["an action's start"] = wits.action { start = leave },
    ["an action's update"] = wits.action { update = leave },
    ["an action's stop"] = wits.action { start = function() end, stop = leave },
  } do
    it("from " .. place .. " ends the agent, and starts nothing more", function()
      local play = once(wits.parallel { tidy, wits.sequence { act, busy "never" }, busy "never" })
      local other = play.world:spawn(wits.brain { root = takes("other", 1) })
      local story = play:tick()
      assert.matches("despawned tidy, start other, success other$", story)
      assert.not_matches("never", story)
      assert.same({ "1 despawned true" }, log)
      assert.same({ other }, play.world:agents())
    end)
  end

  it("from the clean-up of a pre-empted act keeps the new act from starting", function()
    local walk = wits.action { name = "walk", update = function() return wits.RUNNING end,
      stop = leave }
    local play = once(wits.priority { wits.guard("now > 1", busy "never"), walk })
    assert.same({ "start walk", "cancelled walk" }, play:ticks(2))
    assert.is_false(play.agent:alive())
  end)

  it("from a handler or a watcher comes before the agent's turn", function()
    for _, cause in ipairs {
      function(agent) agent:send "die" end,
      function(agent) agent.health = 0 end,
    } do
      local play = stage.brain {
        root = takes("a", 2), blackboard = { health = 1 },
        on = { die = leave }, watch = { health = leave },
      }
      play:tick()
      cause(play.agent)
      assert.equal("despawned a", play:tick())
    end
  end)

  it("of another agent takes its turn away only if it has not had it", function()
    local world = wits.world()
    local agents
    agents = stage.crowd(world, wits.brain {
      root = wits.act("a", function(self)
        note(self:id())
        if self == agents[2] then
          world:despawn(agents[1])
          world:despawn(agents[3])
        end
      end),
    }, 4)
    stage.run(world, 2)
    assert.same({ "1", "2", "4", "2", "4" }, log)
  end)

  it("may run down a long chain of clean-ups", function()
    local world = wits.world()
    local agents
    agents = stage.crowd(world, wits.brain {
      root = wits.act("a", function(self)
        self:defer(function() world:despawn(agents[self:id() % #agents + 1]) end)
        self:wait(99)
      end),
    }, 1000)
    world:tick(1)
    world:despawn(agents[500])
    assert.same({}, world:agents())
  end)

  describe("everyone, by closing the world,", function()
    it("goes in running order, and once", function()
      local play = once(tidy)
      play.world:spawn(play.brain)
      play:tick()
      play.world:close()
      play.world:close()
      assert.same({ "1 despawned true", "2 despawned true" }, log)
      assert.is_false(play.agent:alive())
    end)

    it("happens as a <close> variable goes out of scope", function()
      do
        local world <close> = wits.world()
        world:spawn(wits.brain { root = tidy })
        world:tick(1)
      end
      assert.same({ "1 despawned true" }, log)
    end)

    it("is safe from an act", function()
      local world = wits.world()
      local bob = world:spawn(wits.brain {
        root = wits.parallel { tidy, wits.act("quit", function() world:close() end) },
      })
      world:tick(1)
      assert.same({ "1 despawned true" }, log)
      assert.is_false(bob:alive())
    end)

    it("ends although clean-up spawns", function()
      local play
      play = once(wits.action {
        update = function() return wits.RUNNING end,
        stop = function() play.world:spawn(play.brain) end,
      })
      play:tick()
      play.world:close()
      play:reported "closed"
    end)
  end)
end)
