local kit = require "wits.kit"
local scene = require "main"
local species = require "species"
local valley = require "valley"
local wits = require "wits"

local vec = wits.vec
local plant, rabbit, fox = species.plant, species.rabbit, species.fox

-- Stand-ins that stay where a test puts them.
local function stuffed(tag) return wits.brain { tags = tag, blackboard = { pos = vec() } } end
local stuffed_fox, stuffed_rabbit = stuffed "fox", stuffed "rabbit"

-- One animal on an endless plain, at the origin and facing along x.
local function alone(brain, keys, seed)
  return kit.simulate(brain, keys, { dt = 0.25, world = { seed = seed } })
end

local function put(sim, brain, ahead)
  return sim.world:spawn(brain, { pos = sim.agent.pos + sim.agent.facing * ahead })
end

local function entered(sim)
  local states = {}
  for _, step in ipairs(sim:story()) do
    states[#states + 1] = step:match "^enter (.*)"
  end
  return states
end

local function state(sim) return table.remove(entered(sim)) end

local function reach(sim, name) return sim:run_until(function() return state(sim) == name end) end

local function sleeper()
  local sim = alone(rabbit, { energy = 0, hunger = 0 })
  reach(sim, "sleeping")
  return sim
end

describe("one machine", function()
  it("has a rabbit flee from a threat, and a fox with the same threat stay", function()
    for brain, expected in pairs { [rabbit] = "fleeing", [fox] = "awake" } do
      local sim = alone(brain, { hunger = 0 })
      sim.agent.threat = put(sim, stuffed_fox, 3)
      sim:tick(2)
      assert.equal(expected, state(sim))
    end
  end)

  it("has a rabbit eat a plant and a fox a rabbit, and neither the other's food", function()
    for brain, expected in pairs { [rabbit] = { false, true }, [fox] = { true, false } } do
      local sim = alone(brain, { hunger = 60 })
      local greens, meat = put(sim, plant, 3), put(sim, stuffed_rabbit, 3)
      sim:run(3)
      assert.same(expected, { greens:alive(), meat:alive() })
      assert.is_true(sim.agent.hunger < 40)
    end
  end)

  it("serves a third species, which is only keys and eyes", function()
    local deer = wits.brain {
      name = "deer",
      extends = species.animal,
      blackboard = { herbivore = true, sprint = 6 },
      senses = { danger = species.eyes("wolf", "threat", 8, 300) },
    }
    local sim = alone(deer, { hunger = 60 })
    put(sim, stuffed_fox, 2)
    put(sim, plant, 4)
    sim:run(2)
    put(sim, stuffed "wolf", 2)
    reach(sim, "recovering")
    assert.same({ "awake", "hunting", "awake", "fleeing", "recovering" }, entered(sim))
  end)
end)

describe("a hungry and tired rabbit", function()
  it("flees rather than eats", function()
    local sim = alone(rabbit, { hunger = 60, energy = 0 })
    local greens = put(sim, plant, 4)
    reach(sim, "hunting")
    put(sim, stuffed_fox, 4)
    sim:tick()
    assert.same({ "fleeing", true }, { state(sim), greens:alive() })
  end)

  it("eats rather than sleeps, and then sleeps", function()
    for seed = 1, 10 do
      local sim = alone(rabbit, { hunger = 45, energy = 0 }, seed)
      put(sim, plant, 4)
      reach(sim, "sleeping")
      assert.same({ "awake", "hunting", "awake", "sleeping" }, entered(sim))
    end
  end)

  it("is woken by great hunger", function()
    local sim = sleeper()
    sim.agent.hunger = 70
    sim:tick()
    assert.same({ "searching", false }, { state(sim), sim.agent.asleep })
  end)
end)

describe("the next state, drawn by weights,", function()
  -- Of 200 rabbits in a state, how many go to another at their next draw.
  local function how_many(from, to, hunger, energy)
    local count = 0
    for seed = 1, 200 do
      local sim = alone(rabbit, { hunger = 0, energy = from == "awake" and 100 or 0 }, seed)
      reach(sim, from)
      sim:forget()
      repeat
        sim.agent.hunger, sim.agent.energy = hunger, energy
        sim:tick()
      until state(sim)
      count = count + (state(sim) == to and 1 or 0)
    end
    return count
  end

  -- The margin of 20 is over three standard deviations.
  it("is searching for the hungry and sleeping for the tired", function()
    assert.near(150, how_many("awake", "searching", 58, 44), 20) -- 18 against 6
    assert.near(50, how_many("awake", "searching", 47, 29), 20) -- 7 against 21
  end)

  it("is awake the more often, the more a sleeper has rested", function()
    assert.near(40, how_many("sleeping", "awake", 0, 60), 20) -- 10 against 40
    assert.near(140, how_many("sleeping", "awake", 0, 85), 20) -- 35 against 15
  end)
end)

describe("a rabbit that has fled", function()
  local function fled(keys)
    local sim = alone(rabbit, keys)
    local hunter = put(sim, stuffed_fox, 3)
    reach(sim, "recovering")
    sim.world:despawn(hunter)
    return sim
  end

  it("recovers for five seconds, even if it is hungry and sees food", function()
    local sim = fled { hunger = 60 }
    put(sim, plant, 2)
    assert.equal(5, reach(sim, "awake"))
    assert.same({ "awake", "fleeing", "recovering", "awake" }, entered(sim))
  end)

  it("starts to recover all over if the fox comes back", function()
    local sim = fled()
    sim:run(4)
    put(sim, stuffed_fox, 3)
    sim:tick()
    assert.equal("fleeing", state(sim))
    reach(sim, "recovering")
    assert.equal(5, reach(sim, "awake"))
  end)
end)

describe("an animal's eyes", function()
  it("see what is ahead, and not what is behind", function()
    local sim = alone(rabbit)
    put(sim, stuffed_fox, -2)
    local ahead = put(sim, stuffed_fox, 4)
    sim:tick()
    assert.equal(ahead, sim.agent.threat)
  end)

  it("see nothing while it sleeps, until another's thump wakes it", function()
    local sim = sleeper()
    put(sim, stuffed_fox, 2)
    put(sim, plant, 2)
    sim:run(2)
    assert.same({ "sleeping", {} }, { state(sim), sim.agent:recall() })
    assert.is_false(sim.agent:has "threat" or sim.agent:has "food")
    sim.world:make_noise(sim.agent, 5, "thump")
    sim:tick(2)
    assert.same({ "awake", "sleeping", "awake", "fleeing" }, entered(sim))
  end)

  it("leave one record of a thing however often they see it, and more heat each time", function()
    local sim = alone(rabbit, { hunger = 0, speed = 0 })
    local greens = put(sim, plant, 4)
    sim:tick()
    local first = sim.agent:heat("plenty", greens)
    sim:tick(3)
    local records = sim.agent:recall()
    assert.same({ 1, greens }, { #records, records[1].agent })
    assert.near(4 * first, sim.agent:heat("plenty", greens), 0.1)
    assert.is_true(first > 0)
  end)
end)

describe("searching", function()
  local function passes(sim, place)
    sim:run_until(function(self) return self.pos:distance(place) <= 2.5 end, 12)
  end

  it("goes to remembered places first, nearest first, and then to the hottest", function()
    local sim = alone(rabbit, { hunger = 45 })
    sim.agent:add_heat("plenty", vec(0, 8), 9)
    sim.agent:remember(vec(-12, 0), "plant")
    sim.agent:remember(vec(-6, -6), "plant")
    passes(sim, vec(-6, -6))
    passes(sim, vec(-12, 0))
    passes(sim, vec(0, 8))
    assert.same({}, sim.agent:recall())
  end)

  it("stops trusting its memory after three letdowns, until it is entered again", function()
    local sim = alone(rabbit, { hunger = 45, speed = 4 })
    for i = 1, 4 do
      sim.agent:remember(vec(-6 * i, 0), "plant")
    end
    sim:run(12)
    assert.equal(1, #sim.agent:recall())
    assert.matches("letdowns (3) < 3 is false", sim.agent:why(), 1, true)
    local scare = put(sim, stuffed_fox, 1)
    reach(sim, "fleeing")
    sim.world:despawn(scare)
    reach(sim, "searching")
    assert.matches("letdowns (0) < 3 is true; recall chose (-24, 0, 0)", sim.agent:why(), 1, true)
  end)
end)

describe("the valley", function()
  it("has rabbits and foxes after ten minutes, with this seed and with others", function()
    for seed = scene.seed, scene.seed + (tonumber(os.getenv "WITS_SEEDS") or 4) - 1 do
      local play = scene:play { seed = seed }
      local count, events = valley.census(play.world), play.game.events
      assert.equal(600, play.world:now())
      assert.is_true(count.rabbit > 0 and count.fox > 0, "seed " .. seed)
      assert.is_true(events["rabbit born"] > 0 and events["rabbit eaten"] > 0, "seed " .. seed)
      play.world:close()
    end
  end)

  it("feeds rabbits with a memory sooner than those with none, over 20 seeds", function()
    local forgetful = wits.brain {
      extends = rabbit,
      override = { searching = wits.loop(wits.wander { radius = 20 }) },
    }
    local seconds, finds = { [rabbit] = 0, [forgetful] = 0 }, { [rabbit] = 0, [forgetful] = 0 }
    -- Every other rabbit searches without its memory, and all compete for the same plants.
    for seed = 1, 20 do
      local play = scene:start { seed = seed, ticks = 720, world = { trace = true } }
      local brains, since = {}, {}
      for _, bunny in ipairs(play.world:near(vec(), math.huge, { tag = "rabbit" })) do
        brains[bunny] = bunny:id() % 2 == 0 and forgetful or rabbit
        bunny:swap(brains[bunny])
      end
      while play:tick() do
        for _, entry in ipairs(play.world:trace()) do
          local brain, bunny = brains[entry.agent], entry.agent
          if brain and entry.name == "searching" and entry.step == "start" then
            since[bunny] = entry.time
          elseif brain and entry.name == "searching" then
            seconds[brain] = seconds[brain] + entry.time - since[bunny]
            finds[brain] = finds[brain] + (bunny:alive() and bunny:has "food" and 1 or 0)
          end
        end
      end
      play.world:close()
    end
    assert.is_true(seconds[rabbit] / finds[rabbit] < 0.8 * seconds[forgetful] / finds[forgetful])
  end)

  it("plays the same on the plain and the tuned path", function()
    local function hash(path)
      return scene:play { ticks = 600, world = { tick_path = path } }.world:hash()
    end
    assert.equal(hash "plain", hash "tuned")
  end)

  it("goes on the same in a new world, whenever it is saved", function()
    local steady, moving = scene:start(), scene:start()
    for tick = 1, 300 do
      steady:tick()
      moving:tick()
      if tick % 7 == 0 then
        local bytes = moving.world:save()
        moving.world = wits.world()
        assert(moving.world:load(bytes, { valley.wind, plant, rabbit, fox }))
        assert.is_true(moving.world:save() == bytes)
        assert.equal(steady.world:hash(), moving.world:hash())
      end
    end
  end)
end)
