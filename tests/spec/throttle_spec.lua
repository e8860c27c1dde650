local stage = require "tests.spec.support.stage"
local wits = require "wits"

local count = wits.set "turns = turns + 1; seconds = seconds + dt"

local function counter(rate)
  return wits.brain { blackboard = { turns = 0, seconds = 0 }, root = count, rate = rate }
end

local function total_turns(agents)
  local total = 0
  for _, agent in ipairs(agents) do
    total = total + agent.turns
  end
  return total
end

for _, path in ipairs(stage.paths) do
  describe("on the " .. path .. " path, a rate", function()
    it("gives each agent its turns, spread evenly over the ticks", function()
      local world = wits.world { tick_path = path }
      local agents, before = stage.crowd(world, counter(10), 600), 0
      for _ = 1, 60 do
        world:tick(1 / 60)
        assert.near(100, total_turns(agents) - before, 5)
        before = total_turns(agents)
      end
      for _, agent in ipairs(agents) do
        assert.equal(10, agent.turns)
      end
    end)

    it("makes dt the time since the agent's last turn", function()
      local world, sums = wits.world { tick_path = path }, {}
      local natives = stage.crowd(world, wits.brain {
        blackboard = { turns = 0, seconds = 0, last = 0 }, rate = 3,
        root = wits.sequence { count, wits.set "last = now" },
      }, 10)
      stage.crowd(world, wits.brain {
        rate = 3,
        root = wits.act("a", function(self)
          sums[self] = (sums[self] or 0) + self:dt()
          assert.equal(self:now(), sums[self])
        end),
      }, 10)
      stage.run(world, 64, 1 / 32)
      for _, agent in ipairs(natives) do
        assert.same({ 6, agent.last }, { agent.turns, agent.seconds })
      end
    end)

    it("that is huge gives a turn on every tick, as a tiny timer gives an event", function()
      local world, rings = wits.world { tick_path = path }, 0
      local agent = world:spawn(counter(1e308))
      world:spawn(wits.brain { on = { ring = function() rings = rings + 1 end } })
        :every(1e-308, "ring")
      for _ = 1, 3 do
        world:tick(10)
      end
      assert.same({ 3, 3 }, { agent.turns, rings })
      assert.is_string(world:save())
    end)

    it("can be set for one agent, and lifted", function()
      local world = wits.world { tick_path = path }
      local slow, other = table.unpack(stage.crowd(world, counter(), 2))
      slow:set_rate(2)
      stage.run(world, 32, 1 / 16)
      assert.same({ 4, 32 }, { slow.turns, other.turns })
      slow:set_rate(0)
      stage.run(world, 5, 1 / 16)
      assert.same({ 9, other.seconds }, { slow.turns, slow.seconds })
    end)

    it("gives one turn a tick at most, and makes none up", function()
      local world = wits.world { tick_path = path }
      local bob = world:spawn(counter(10))
      stage.run(world, 3, 5)
      stage.run(world, 3, 0)
      assert.equal(3, bob.turns)
    end)

    it("leaves waits and timers their time", function()
      local world, rings = wits.world { tick_path = path }, {}
      local agents = stage.crowd(world, wits.brain {
        blackboard = { began = 0, took = 0 }, rate = 1, restart = false,
        root = wits.sequence {
          wits.set "began = now", wits.wait(0.25), wits.set "took = now - began",
        },
        on = { ring = function(self) rings[self] = self:now() end },
      }, 20)
      for _, agent in ipairs(agents) do
        agent:after(0.5, "ring")
      end
      stage.run(world, 32, 1 / 16)
      for _, agent in ipairs(agents) do
        assert.same({ 0.25, 0.5 }, { agent.took, rings[agent] })
      end
    end)

    it("keeps events until the agent's next turn", function()
      local world = wits.world { tick_path = path }
      local bob = world:spawn(wits.brain {
        blackboard = { heard = "" }, rate = 1,
        root = wits.act("listen", function(self)
          while true do
            local word = self:receive "word"
            self.heard = self.heard .. word
          end
        end),
      })
      for letter in ("abcdefgh"):gmatch "." do
        bob:send("word", letter)
        world:tick(0.25)
      end
      stage.run(world, 4, 0.25)
      assert.equal("abcdefgh", bob.heard)
    end)
  end)

  describe("on the " .. path .. " path, a turn budget", function()
    it("is spent in full on each tick, and starves nobody in any brain", function()
      local world = wits.world { tick_path = path, turn_budget = 30 }
      stage.crowd(world, counter(), 100)
      stage.crowd(world, counter(), 40)
      for tick = 1, 14 do
        world:tick(1)
        assert.equal(30 * tick, total_turns(world:agents()))
      end
      for _, agent in ipairs(world:agents()) do
        assert.equal(3, agent.turns)
      end
    end)

    it("loses none of an agent's time", function()
      local world = wits.world { tick_path = path, turn_budget = 1 }
      local agents = stage.crowd(world, counter(), 3)
      stage.run(world, 6)
      assert.same({ 4, 5, 6 }, { agents[1].seconds, agents[2].seconds, agents[3].seconds })
    end)

    it("is not spent on sleepers", function()
      local world = wits.world { tick_path = path, turn_budget = 5 }
      stage.crowd(world, wits.brain { root = wits.wait(999) }, 50)
      stage.run(world, 10)
      local bob = world:spawn(counter())
      stage.run(world, 10)
      assert.equal(10, bob.turns)
    end)

    it("starves nobody while agents come and go", function()
      local world, brain = wits.world { tick_path = path, turn_budget = 2 }, counter()
      local passing = stage.crowd(world, brain, 4)
      local bob = world:spawn(counter())
      for tick = 1, 40 do
        world:despawn(passing[tick])
        passing[tick + 4] = world:spawn(brain)
        world:tick(1)
      end
      assert.is_true(bob.turns >= 40 // 3)
    end)

    it("starves nobody who is woken in the middle of a tick", function()
      local world = wits.world { tick_path = path, turn_budget = 1, blackboard = { n = 0 } }
      world:spawn(wits.brain { root = wits.set "world.n = world.n + 1" })
      local bob = world:spawn(wits.brain {
        blackboard = { done = false }, root = wits.guard("world.n > 5", wits.set "done = true"),
      })
      stage.run(world, 14)
      assert.is_true(bob.done)
    end)
  end)
end
