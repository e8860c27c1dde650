local stage = require "tests.spec.support.stage"
local wits = require "wits"

local forever, once, takes = stage.forever, stage.once, stage.takes

local log, note
before_each(function() log, note = stage.log() end)

describe("time", function()
  it("is added before the agents run", function()
    local play = forever(wits.act("a", function(self) note(self:now(), self:dt()) end))
    assert.equal(0, play.world:now())
    play:tick(nil, 0.25)
    play:tick(nil, 0.5)
    assert.same({ "0.25 0.25", "0.75 0.5" }, log)
    assert.equal(0.75, play.world:now())
  end)

  it("makes a second of thirty ticks of 1/30, time after time", function()
    local ends = forever(wits.wait(1):named "a"):when("success a", 31 * 50, 1 / 30)
    assert.equal(50, #ends)
    assert.equal(31 * 50, ends[50])
  end)

  it("makes a timer due one microsecond early, and no more", function()
    local play = once(wits.wait(1))
    play:tick(nil, 0)
    assert.equal("", play:tick(nil, 1 - 2e-6))
    assert.equal("=> success", play:tick(nil, 1.5e-6))
  end)

  it("is all that timers follow, in a game that is paused, slow or fast", function()
    for _, timed in ipairs {
      wits.wait(2),
      wits.delay(2, "true"),
      wits.timeout(2, stage.busy "a"),
      wits.act("a", function(self) self:wait(2) end),
    } do
      assert.same({}, once(timed):when("=>", 50, 0))
      assert.same({ 129 }, once(timed):when("=>", 130, 1 / 64))
      assert.same({ 2 }, once(timed):when("=>", 3, 100))
    end
  end)
end)

describe("the order of agents", function()
  local function speaker(name)
    return wits.brain { root = wits.act("say", function(self) note(name .. self:id()) end) }
  end

  it("is brains by their first spawn, then spawn order", function()
    local world, cat, dog = wits.world(), speaker "cat", speaker "dog"
    local agents = { world:spawn(dog), world:spawn(cat), world:spawn(dog), world:spawn(cat) }
    world:tick(1)
    assert.same({ "dog1", "dog3", "cat2", "cat4" }, log)
    assert.same({ agents[1], agents[3], agents[2], agents[4] }, world:agents())
  end)

  it("comes as a new list each time", function()
    local world = wits.world()
    world:spawn(speaker "cat")
    table.remove(world:agents())
    assert.equal(1, #world:agents())
  end)

  for _, path in ipairs(stage.paths) do
    it("lets each see what those before it wrote, on the " .. path .. " path", function()
      local world = wits.world { tick_path = path, blackboard = { tickets = 100 } }
      local buyers = stage.crowd(world, wits.brain {
        blackboard = { ticket = 0 },
        root = wits.guard("world.tickets > 0",
          wits.set "ticket = world.tickets; world.tickets = world.tickets - 1"),
      }, 150)
      local queue = stage.crowd(world, wits.brain {
        blackboard = { place = 0, ahead = wits.key "agent" },
        root = wits.guard("ahead", wits.set "place = ahead.place + 1"),
      }, 150)
      for i = 2, 150 do
        queue[i].ahead = queue[i - 1]
      end
      world:tick(1)
      for i = 1, 150 do
        assert.same({ math.max(101 - i, 0), i - 1 }, { buyers[i].ticket, queue[i].place })
      end
    end)

    it("tests a key as an earlier script has left it, on the " .. path .. " path", function()
      local world = wits.world { tick_path = path }
      local agents
      agents = stage.crowd(world, wits.brain {
        blackboard = { batons = 0 },
        root = wits.guard("batons > 0", wits.act("pass", function(self)
          agents[self:id() % 100 + 1].batons = self.batons + 1
        end)),
      }, 100)
      agents[1].batons = 1
      world:tick(1)
      assert.equal(101, agents[1].batons)
    end)

    it("wakes a later sleeper in the same tick, on the " .. path .. " path", function()
      local world = wits.world { tick_path = path }
      local agents
      agents = stage.crowd(world, wits.brain {
        blackboard = { poked = false, at = 0 }, restart = false,
        root = wits.act("relay", function(self)
          self:await "poked"
          self.at = self:now()
          agents[self:id() % 100 + 1].poked = true
        end),
      }, 100)
      world:tick(1)
      agents[51].poked = true
      stage.run(world, 2)
      for i, agent in ipairs(agents) do
        assert.equal(i > 50 and 2 or 3, agent.at)
      end
    end)
  end
end)

describe("a root", function()
  it("starts again on the tick after it ends", function()
    assert.same({ 1, 3, 5 }, forever(takes("a", 2)):when("start a", 5))
  end)

  it("does not with restart = false", function()
    assert.same({ 1 }, once(takes("a", 2)):when("start a", 5))
  end)

  it("first runs in the tick after the one in which its agent was spawned", function()
    local world, brain = wits.world(), nil
    brain = wits.brain {
      root = wits.act("breed", function(self)
        note(self:id(), self:now())
        world:spawn(brain)
        self:wait(99)
      end),
    }
    world:spawn(brain)
    stage.run(world, 3)
    assert.same({ "1 1.0", "2 2.0", "3 3.0" }, log)
  end)
end)

describe("an agent's random stream", function()
  local brain = wits.brain {}

  local function draws(agent)
    return { agent:random(), agent:random(1000), agent:random(-1000, 1000) }
  end

  it("depends on the seed and the agent, and not on what others draw", function()
    local first = stage.crowd(wits.world { seed = 7 }, brain, 2)
    local again = stage.crowd(wits.world { seed = 7 }, brain, 2)
    local one, two = draws(first[1]), draws(first[2])
    assert.same(two, draws(again[2]))
    assert.same(one, draws(again[1]))
    assert.not_same(one, two)
    assert.not_same(one, draws(wits.world({ seed = 8 }):spawn(brain)))
  end)

  it("takes the arguments of math.random", function()
    local bob, dice, signs, sum = wits.world():spawn(brain), {}, {}, 0
    for _ = 1, 1000 do
      local fraction = bob:random()
      assert.is_true(fraction >= 0 and fraction < 1)
      sum = sum + fraction
      dice[bob:random(3)], signs[bob:random(-1, 1)] = true, true
    end
    assert.near(500, sum, 40)
    assert.same({ true, true, true }, dice)
    assert.same({ [-1] = true, [0] = true, true }, signs)
    assert.equal("integer", math.type(bob:random(0)))
    assert.equal("integer", math.type(bob:random(math.mininteger, math.maxinteger)))
    stage.refuses(function() bob:random(2, 1) end, "empty")
  end)
end)

describe("a world's hash", function()
  local function hash_after(change, seed)
    local world = wits.world { seed = seed, blackboard = { alarm = false } }
    local bob = world:spawn(wits.brain {
      blackboard = { n = 0, name = "bob", pos = wits.vec(), bag = { tools = { "pick" } } },
      open = true,
      root = wits.priority { wits.guard("n > 0", wits.wait(5)), wits.wait(5) },
    })
    world:tick(1)
    change(bob, world)
    world:tick(1)
    bob.n = 0
    return world:hash()
  end

  it("is the same for the same scripts, seed and inputs", function()
    local function fill(from, to, step)
      return function(bob)
        for i = from, to, step do
          bob["key" .. i], bob.bag["item" .. i] = i, { i }
        end
      end
    end
    assert.equal(hash_after(fill(1, 40, 1)), hash_after(fill(40, 1, -1)))
  end)

  it("differs with any key, act, timer, draw or seed", function()
    local seen = { [hash_after(function() end, 1)] = true }
    for i, change in ipairs {
      function() end,
      function(bob) bob.n = 1 end,
      function(bob) bob.name = "eve" end,
      function(bob) bob.name = nil end,
      function(bob) bob.pos = wits.vec(0, 0, 1) end,
      function(bob) bob.bag.tools[1] = "axe" end,
      function(bob) bob.mood = "glad" end,
      function(bob) bob:random() end,
      function(bob) bob:after(9, "ring") end,
      function(bob, world) world:spawn(bob:brain()) end,
      function(_, world) world.alarm = true end,
      function(_, world) world:tick(1) end,
    } do
      local hash = hash_after(change)
      assert.is_nil(seen[hash], "change " .. i)
      seen[hash] = true
    end
  end)

  it("is not changed by looking", function()
    assert.equal(hash_after(function() end), hash_after(function(bob, world)
      return bob:why(), bob:inspect(), bob.bag, bob.mood, world:agents(), world:hash()
    end))
  end)
end)
