local baker = require "baker"
local customer = require "customer"
local kit = require "wits.kit"
local ogre = require "ogre"
local wits = require "wits"

local body = wits.brain { name = "body", blackboard = { pos = wits.vec(29, 5), health = 100 } }

local function town(hour, keys)
  return kit.simulate(baker, keys, { dt = 0.25, world = {
    blackboard = { hour = hour, shop = wits.key "agent", ogre = wits.key "agent" },
  } })
end

local function states(sim)
  local entered = {}
  for _, entry in ipairs(sim:story()) do
    entered[#entered + 1] = entry:match "^enter (.*)"
  end
  return entered
end

describe("the baker", function()
  it("bakes at dawn, sells by day and shuts in the evening", function()
    local sim = town(4)
    for _, hour in ipairs { 4, 5, 8, 18 } do
      assert.equal(sim.world.hour == 8, sim.world.shop == sim.agent)
      sim.world.hour = hour
      sim:run(3)
    end
    assert.same({ "sleep", "bake", "sell", "sleep" }, states(sim))
    assert.is_nil(sim.world.shop)
  end)

  it("sells her last loaf to one of two customers", function()
    local sim = town(9, { loaves = 1 })
    local first = sim.world:spawn(customer, { hunger = 80 })
    local second = sim.world:spawn(customer, { hunger = 80 })
    sim:run(10)
    assert.same({ 0, 1 }, { sim.agent.loaves, sim.agent.gold })
    assert.is_true(first.hunger < 10)
    assert.equal(90, second.hunger)
  end)

  it("shuts for the ogre, and opens again once it has gone", function()
    local sim = town(9, { loaves = 1 })
    sim:run_until "world.shop"
    sim.world.ogre = sim.world:spawn(body)
    sim:tick()
    assert.is_nil(sim.world.shop)
    sim.world:despawn(sim.world.ogre)
    assert.is_true(sim:run_until "world.shop" < 2)
  end)
end)

describe("the ogre", function()
  local function fight()
    local sim = kit.simulate(ogre, {}, { dt = 0.25 })
    sim.agent.foe = sim.world:spawn(body)
    return sim
  end

  it("has another attack in each phase", function()
    local sim = fight()
    for phase, attack in ipairs { "club", "hurl", "bite" } do
      sim.agent.health = 400 - 100 * phase
      sim:run(2)
      assert.matches("success " .. attack, table.concat(sim:story(), ", "))
      sim:forget()
    end
    sim.agent.health = 0
    sim:tick()
    assert.equal("despawned", sim:status())
  end)

  it("goes through every phase, even after one great blow", function()
    local sim = fight()
    sim.agent.health = 50
    sim:run(3)
    assert.same({ "brawl", "siege", "frenzy" }, states(sim))
  end)
end)

describe("the market", function()
  it("ends with bread sold, the ogre dead and the knight alive", function()
    local game = require "main":play().game
    assert.is_true(game.baker.gold > 0 and game.knight.health > 0 and game.knight.health < 150)
    assert.is_nil(game.world.ogre)
  end)
end)
