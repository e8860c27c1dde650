local domains = require "tests.spec.support.domains"
local saves = require "tests.spec.support.saves"
local stage = require "tests.spec.support.stage"
local wits = require "wits"

local mentions = stage.mentions

local function whys(world)
  local counts = world:plan_stats()
  local lines = { table.concat({ counts.searches, counts.hits, counts.work, counts.waiting }, " ") }
  for _, agent in ipairs(world:agents()) do
    lines[#lines + 1] = agent:why()
  end
  return lines
end

-- Lamps that the host switches at random, for a crowd with too small a budget.
local lamps = { dt = 1, show = whys }

function lamps.make(seed)
  local domain, keys, goal = domains.lamps(7)
  local root = wits.planner { domain = domain, goal = goal, fast = seed % 4 == 3 }
  return wits.world { seed = seed, plan_budget = ({ 400, 6000, 40000 })[seed % 3 + 1],
    on_error = function() end }, { wits.brain { name = "keeper", blackboard = keys, root = root } }
end

function lamps.step(world, brains, dice)
  while #world:agents() < 12 do
    world:spawn(brains[1])
  end
  for _ = 1, 3 do
    dice:pick(world:agents())["lamp" .. dice:roll(6)] = dice:roll(2) == 1
  end
  if dice:roll(5) == 1 then
    world:despawn(dice:pick(world:agents()))
  end
end

-- Steps with arguments, which fail now and then, and iron that comes and goes.
local traps = { dt = 0.5, show = whys }

local function errand(self, place, to)
  local memory = self:memory()
  memory.turns = (memory.turns or 0) + 1
  if memory.turns < 3 then
    return wits.RUNNING
  end
  self.place = self:random(3) > 1 and to or place
  return self.place == to
end

local function rover(extra)
  return wits.brain { name = "rover", blackboard = domains.dwarf_keys, restart = true,
    root = wits.planner { goal = "has(iron)", tries = 1, domain = wits.domain {
      objects = { place = { "field", "stockpile", "worksite" }, resource = { "iron" } },
      predicates = { "at(place)", "lies(resource, place)", "has(resource)" },
      sense = function(self)
        return { "at(" .. self.place .. ")", self.iron == "held" and "has(iron)"
          or self.iron ~= "" and "lies(iron, " .. self.iron .. ")" }
      end,
      actions = {
        { name = "go(from: place, to: place)", needs = "at(from) and from ~= to",
          gives = "at(to), not at(from)", cost = function(self) return self:id() % 3 + 1 end,
          run = wits.action { name = "go", update = errand } },
        { name = "gather(what: resource, where: place)", needs = "at(where) and lies(what, where)",
          gives = "has(what)", run = wits.delay(1, wits.set "iron = 'held'") },
        extra,
      },
    } } }
end

function traps.make(seed)
  return wits.world { seed = seed, plan_budget = seed % 2 * 500, on_error = function() end },
    { rover() }
end

function traps.step(world, brains, dice)
  while #world:agents() < 4 do
    world:spawn(brains[1])
  end
  if dice:roll(2) == 1 then
    dice:pick(world:agents()).iron = dice:pick { "", "field", "stockpile", "worksite" }
  end
end

local function reopened(world, brain, options)
  local other = wits.world(options)
  local _, report = assert(other:load(world:save(), { brain }))
  return other, other:agents()[1], report
end

local function shooter(changes, goals)
  return wits.brain { name = "shooter", blackboard = domains.shooter_keys, root = wits.planner {
    domain = domains.shooter(changes), goals = goals or { { name = "kill", goal = "dead" } } } }
end

describe("saved planners", function()
  it("get their answers on the same ticks, for the same work", function()
    local first, last = stage.seeds(6)
    for seed = first, last do
      saves.goes_on_alike(lamps, seed, 20)
    end
  end)

  it("go on with steps that have arguments, and with setbacks and back-offs", function()
    local first, last = stage.seeds(4)
    for seed = first, last do
      saves.goes_on_alike(traps, seed, 40)
    end
  end)

  it("are refused, or run, whichever bytes are changed", function()
    local first, last = stage.seeds(2)
    for seed = first, last do
      saves.withstands_damage(lamps, seed, 5, "plans", 40)
      saves.withstands_damage(traps, seed, 9, "plans", 60)
    end
  end)

  it("finish their searches at once in a world with no budget", function()
    local world, brains = lamps.make(3)
    world:spawn(brains[1])
    world:tick(1)
    local other, keeper = reopened(world, brains[1], { plan_budget = 0 })
    mentions(keeper:why(), "waits for a search")
    stage.run(other, 3)
    mentions(keeper:why(), "light1 runs")
  end)

  it("plan again in a domain that has been edited", function()
    local world = wits.world()
    world:spawn(shooter())
    stage.run(world, 2)
    local other, bob, report = reopened(world, shooter {
      extra = { name = "stab", needs = "armed", gives = "dead" } })
    assert.same({ "planner" }, { report.restarted[1].path, report.restarted[2] })
    other:tick(1)
    mentions(bob:why(), "costs 1: [stab (cost 1)]")
  end)

  it("keep their plan and step when a goal is put before theirs", function()
    local slow, world = { get_weapon = { run = wits.wait(4) } }, wits.world()
    world:spawn(shooter(slow))
    stage.run(world, 2)
    local other, bob = reopened(world, shooter(slow, {
      { name = "hide", goal = "covered", when = "not allowed" }, { name = "kill", goal = "dead" },
    }))
    stage.run(other, 3)
    mentions(bob:why(), "the plan for kill costs 5: get_weapon (cost 1), [get_ammo")
    assert.equal(1, other:plan_stats().searches)
  end)

  it("ask again when they go to another world in the middle of a search", function()
    local world, brains = lamps.make(3)
    local keeper, other = world:spawn(brains[1]), wits.world()
    world:tick(1)
    keeper = assert(other:load_agent(world:save_agent(keeper), brains))
    other:tick(1)
    mentions(keeper:why(), "light1 runs")
  end)

  it("have a step set aside for just as long in a world with another clock", function()
    local brain = shooter { get_weapon = { run = wits.check "not allowed" } }
    local world, other = wits.world(), wits.world()
    local bob = world:spawn(brain)
    stage.run(world, 4)
    stage.run(other, 100)
    mentions(bob:why(), "get_weapon is set aside for")
    assert.equal(bob:why(), assert(other:load_agent(world:save_agent(bob), { brain })):why())
  end)
end)
