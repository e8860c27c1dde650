local domains = require "tests.spec.support.domains"
local kit = require "wits.kit"
local stage = require "tests.spec.support.stage"
local wits = require "wits"

local mentions, refuses = stage.mentions, stage.refuses

-- Ticks are a second long.
local function simulate(options, keys, defaults)
  local brain = wits.brain { blackboard = defaults or domains.shooter_keys,
    root = wits.planner { domain = options.domain, goal = options.goal, goals = options.goals,
      patience = options.patience } }
  return kit.simulate(brain, keys, { dt = 1 })
end

local function shooter(changes, keys)
  return simulate({ domain = domains.shooter(changes), goal = "dead" }, keys)
end

local function dwarf(go, keys)
  return simulate({ domain = domains.trap(go), goal = "built(trap)" }, keys, domains.dwarf_keys)
end

local tick = stage.tick

local function searches(sim)
  return sim.world:plan_stats().searches
end

describe("a planner", function()
  it("runs the steps of one plan in turn, and succeeds when the goal holds", function()
    local sim = shooter()
    assert.equal("start get_weapon", tick(sim))
    assert.equal("success get_weapon, start get_ammo", tick(sim))
    assert.equal("get_ammo runs: the plan for dead costs 5: get_weapon (cost 1), "
      .. "[get_ammo (cost 1)], shoot (cost 3)",
      sim.agent:why())
    assert.equal("success get_ammo, start shoot", tick(sim))
    assert.equal("success shoot", tick(sim))
    assert.same({ "success", true, 1 }, { sim:status(), sim.agent.dead, searches(sim) })
    assert.equal("", tick(sim))
    assert.equal("nothing runs: dead is met", sim.agent:why())
  end)

  it("tells of a step's delay without naming the kind of act that follows", function()
    local sim = shooter { get_weapon = { run = wits.delay(2, wits.set "armed = true") } }
    tick(sim)
    mentions(sim.agent:why(), "the delay ends in 2 s")
  end)

  it("keeps a running step that the new plan begins with", function()
    local sim = shooter { get_weapon = { run = wits.wait(5) } }
    tick(sim)
    assert.equal("", tick(sim, { visible = false }))
    mentions(sim.agent:why(), "costs 9: [get_weapon (cost 1)]", "flank (cost 4)")
  end)

  it("does not plan again for a change that the plan survives, and skips what is done", function()
    local sim = shooter()
    tick(sim)
    assert.equal("success get_weapon, start shoot", tick(sim, { covered = true, loaded = true }))
    assert.equal(1, searches(sim))
  end)

  it("cancels a step whose precondition turns false, unless the action opts out", function()
    local ready = { armed = true, loaded = true }
    local sim = shooter({ shoot = { run = wits.wait(2) } }, ready)
    tick(sim)
    assert.equal("cancelled shoot, start flank", tick(sim, { visible = false }))
    sim = shooter({ shoot = { run = wits.wait(2), watch = false } }, ready)
    tick(sim)
    assert.equal("", tick(sim, { visible = false }))
    assert.equal("success shoot", tick(sim))
    assert.equal("success", sim:status())
  end)

  it("cancels a step that is no longer available, or no longer needed", function()
    local sim = shooter { get_weapon = { run = wits.wait(9), available = "allowed" } }
    tick(sim)
    assert.equal("cancelled get_weapon", tick(sim, { allowed = false }))
    mentions(sim.agent:why(), "dead has no plan", "get_weapon is not available")
    assert.equal("start get_weapon", tick(sim, { allowed = true }))
    assert.equal("cancelled get_weapon", tick(sim, { dead = true }))
    assert.equal("success", sim:status())
  end)

  it("tries a failed step again, a tick later, and then sets it aside for a while", function()
    local jam = wits.act("shoot", function() return false, "it jams" end)
    local sim = shooter({ shoot = { run = jam }, stab = { run = wits.wait(1), writes = false },
      extra = { name = "stab", gives = "dead", cost = 9 } }, { armed = true, loaded = true })
    assert.equal("start shoot, failure shoot", tick(sim))
    mentions(sim.agent:why(), "shoot failed on try 1 of 2: it jams")
    assert.equal("start shoot, failure shoot, start stab", tick(sim))
    mentions(sim.agent:why(), "[stab (cost 9)]", "shoot is set aside for 5 s: it jams")
    sim:tick(4)
    mentions(sim.agent:why(), "dead has no plan")
    assert.equal("start shoot, failure shoot", tick(sim))
  end)

  it("counts a step whose effects do not show as failed, after its patience", function()
    local domain = domains.shooter { shoot = { writes = false } }
    local sim = simulate({ domain = domain, goal = "dead", patience = 2 },
      { armed = true, loaded = true })
    assert.same({ "start shoot", "success shoot", "" }, { tick(sim), tick(sim), tick(sim) })
    mentions(sim.agent:why(), "waits for that step's effects")
    assert.equal("start shoot", tick(sim))
    sim:tick(3)
    mentions(sim.agent:why(), "shoot is set aside for 5 s", "its effects did not show")

    sim = simulate({ domain = domain, goal = "dead" }, { armed = true, loaded = true })
    sim:tick(2)
    assert.same({ "", "success" }, { tick(sim, { dead = true }), sim:status() })
  end)

  it("does not wait for an effect that is nothing to the goal", function()
    local domain = domains.shooter {
      get_weapon = { gives = "armed, covered", run = wits.set "visible = false" } }
    local sim = simulate { domain = domain, goal = "dead", patience = 5 }
    tick(sim)
    mentions(sim.agent:why(), "costs 8: [get_ammo (cost 1)]")
  end)

  it("never runs a step twice in a tick", function()
    local domain = wits.domain { facts = { "hut" }, counters = { wood = { max = 9 } },
      writes = true, actions = { { name = "chop", gives = "wood + 1" },
        { name = "build", needs = "wood >= 2", gives = "hut, wood - 2" } } }
    local sim = simulate({ domain = domain, goal = "hut" }, nil, { hut = false, wood = 0 })
    assert.equal("start chop, success chop", tick(sim))
    assert.equal("start chop, success chop, start build, success build", tick(sim))
    assert.same({ true, 0 }, { sim.agent.hut, sim.agent.wood })
  end)

  it("sleeps while its step only waits, until a fact changes", function()
    local world, turns = wits.world { turn_budget = 1 }, 0
    local brain = wits.brain { blackboard = domains.shooter_keys, root = wits.planner {
      domain = domains.shooter { get_weapon = { run = wits.wait(99) } }, goal = "dead" } }
    local bob = world:spawn(brain)
    world:spawn(wits.brain { root = wits.action { update = function() turns = turns + 1 end } })
    for _ = 1, 10 do
      world:tick(1)
    end
    assert.equal(9, turns) -- all but the first
    bob.dead = true
    world:tick(1)
    world:tick(1)
    assert.equal("nothing runs: dead is met", bob:why())
  end)

  describe("with several goals", function()
    local function soldier(changes)
      return simulate { domain = domains.shooter(changes), goals = {
        { name = "kill", goal = "dead" },
        { name = "hide", goal = "covered", when = "not allowed", priority = 1 },
      } }
    end

    it("turns to a better one, and back when that is no longer wanted", function()
      local sim = soldier { get_weapon = { run = wits.wait(9) },
        take_cover = { run = wits.wait(9) } }
      tick(sim)
      mentions(sim.agent:why(), "hide is not wanted as not allowed (true) is false")
      assert.equal("cancelled get_weapon, start take_cover", tick(sim, { allowed = false }))
      assert.equal("cancelled take_cover, start get_weapon", tick(sim, { allowed = true }))
    end)

    it("pre-empts, so a step may hold it off or be suspended", function()
      local sim = soldier { get_weapon = { run = wits.uninterruptible(2, wits.wait(9)) } }
      tick(sim)
      assert.equal("", tick(sim, { allowed = false }))
      assert.equal("cancelled get_weapon, start take_cover", tick(sim))
      sim = soldier { get_weapon = { run = wits.resumable(wits.wait(9):named "fetch") } }
      tick(sim)
      mentions(tick(sim, { allowed = false }), "suspend fetch")
      sim:tick()
      mentions(tick(sim), "resume fetch")
    end)

    it("stays with its plan when the better one has none", function()
      local sim = soldier { get_weapon = { run = wits.wait(9) },
        take_cover = { needs = "not visible" } }
      tick(sim)
      assert.equal("", tick(sim, { allowed = false }))
      mentions(sim.agent:why(), "[get_weapon (cost 1)]", "hide has no plan", "not visible")
    end)

    it("goes by score within a priority, and takes a goal from a function", function()
      local sim = simulate({ domain = domains.shooter(), goals = {
        { goal = "covered", score = 0.5 },
        { goal = function(self) return self.allowed and "loaded" or nil end, score = 0.7 },
      } })
      assert.equal("start get_ammo", tick(sim))
      assert.equal("cancelled get_ammo, start take_cover", tick(sim, { allowed = false }))
    end)
  end)

  describe("with parameters", function()
    it("builds the trap, and gives each leaf its arguments", function()
      local sim = dwarf()
      sim:tick()
      assert.equal("go runs: the plan for built(trap) costs 21: [go(field, stockpile) (cost 5)], "
        .. "gather(iron, stockpile) (cost 1), go(stockpile, worksite) (cost 5), "
        .. "build(trap, iron, worksite) (cost 10)",
        sim.agent:why())
      assert.equal(4, sim:run_until "built")
      assert.same({ "worksite", 1 }, { sim.agent.place, searches(sim) })
    end)

    it("goes back for iron that it has dropped", function()
      local sim = dwarf()
      sim:tick(3)
      assert.equal("cancelled go, start gather", tick(sim, { place = "field", iron = "field" }))
      mentions(sim.agent:why(),
        "costs 16: [gather(iron, field) (cost 1)], go(field, worksite) (cost 5), build")
    end)

    it("names what is missing while there is no plan, and plans once it is there", function()
      local sim = dwarf(nil, { iron = "" })
      assert.same({ "", "failure" }, { tick(sim), sim:status() })
      mentions(sim.agent:why(), "built(trap) has no plan: nothing can bring about lies(iron")
      sim.dt = 0
      assert.equal("start go", tick(sim, { iron = "worksite" }))
    end)

    it("prices and allows a step by its arguments", function()
      local function direct(_, from, to) return from == "field" and to == "stockpile" end
      local detour = "[go(field, worksite) (cost 5)], go(worksite, stockpile) (cost 5)"
      for _, go in ipairs { { cost = function(...) return direct(...) and 11 or 5 end },
        { available = function(...) return not direct(...) end } } do
        local sim = dwarf(go)
        sim:tick()
        mentions(sim.agent:why(), detour)
      end
    end)

    it("sets aside only the arguments that fail", function()
      local sim = dwarf { run = wits.host "walk" }
      for _ = 1, 2 do
        sim:tick()
        assert.same({ "field", "stockpile" }, { sim:args "walk" })
        sim:finish("walk", "failure", "a cave-in")
        sim:tick()
      end
      assert.same({ "field", "worksite" }, { sim:args "walk" })
      mentions(sim.agent:why(), "go(field, stockpile) is set aside for 5 s: a cave-in")
    end)

    it("sees the effects of a step that makes one atom both false and true", function()
      local domain = wits.domain {
        facts = { "walked", "rested", "done" }, objects = { place = { "yard" } },
        predicates = { "at(place)" }, sense = function() return { "at(yard)" } end,
        actions = {
          { name = "walk(from: place, to: place)", needs = "at(from)",
            gives = "not at(from), at(to), walked", run = wits.host "walk" },
          { name = "rest", gives = "rested", run = wits.wait(1) },
          { name = "work", needs = "walked and rested", gives = "done", run = wits.wait(1) },
        },
      }
      local sim = simulate({ domain = domain, goal = "done", patience = 5 }, nil,
        { walked = false, rested = true, done = false })
      sim:tick()
      assert.same({ "yard", "yard" }, { sim:args "walk" })
      sim:finish("walk", "success")
      assert.equal("success walk", tick(sim))
      assert.equal("start rest", tick(sim, { walked = true, rested = false }))
    end)

    it("gives up a step whose sensed object is gone, or that would break a rule", function()
      local apples, rotten = { "a1", "a2", "a3" }, {}
      local domain = wits.domain {
        facts = { "fed" }, objects = { food = {} }, predicates = { "rotten(food)", "eaten(food)" },
        sense = function() return rotten, { food = apples } end,
        forbid = { "eaten(it: food) and rotten(it)" },
        actions = { { name = "eat(it: food)", gives = "fed, eaten(it)", run = wits.host "eat",
          cost = function(_, it) return tonumber(it:sub(2)) end } },
      }
      local sim = simulate({ domain = domain, goal = "fed" }, nil, { fed = false })
      sim:tick()
      assert.equal("a1", sim:args "eat")
      table.remove(apples, 1)
      sim:tick()
      assert.equal("a2", sim:args "eat")
      rotten[1] = "rotten(a2)"
      sim:tick()
      assert.equal("a3", sim:args "eat")
    end)
  end)

  describe("in a crowd", function()
    local function crowd(count, root, keys, budget)
      local world, agents = wits.world { plan_budget = budget }, {}
      local brain = wits.brain { blackboard = keys, root = root }
      for i = 1, count do
        agents[i] = world:spawn(brain)
      end
      return world, agents
    end

    it("shares one search among all who ask the same, whatever else differs", function()
      local world, agents = crowd(100, wits.planner { domain = domains.shooter(), goal = "dead" },
        domains.shooter_keys)
      agents[1].covered, agents[2].armed = true, true
      world:tick(1)
      local counts = world:plan_stats()
      assert.same({ 2, 98, 0 }, { counts.searches, counts.hits, counts.waiting })
      mentions(agents[100]:why(), "get_weapon runs")
    end)

    it("backs off from an impossible goal", function()
      local world, agents = crowd(500,
        wits.planner { domain = domains.shooter(), goal = "not visible" }, domains.shooter_keys)
      for _ = 1, 160 do
        agents[1].covered = not agents[1].covered
        world:tick(1 / 16)
      end
      local counts = world:plan_stats() -- each has asked at the start, and after 1, 3 and 7 seconds
      assert.same({ 1, 500 * 4 - 1 }, { counts.searches, counts.hits })
      mentions(agents[500]:why(), "nothing can bring about not visible")
    end)

    it("spreads searches over ticks within the budget, and starves nobody", function()
      local lamps, keys, goal = domains.lamps(10)
      local function run(budget)
        local world, agents = crowd(32, wits.planner { domain = lamps, goal = goal }, keys, budget)
        for i, agent in ipairs(agents) do
          for bit = 0, 4 do
            agent["lamp" .. bit + 1] = i >> bit & 1 == 1
          end
        end
        local ticks, most, whys = 0, 0, {}
        repeat
          local before = world:plan_stats().work
          world:tick(0)
          ticks, most = ticks + 1, math.max(most, world:plan_stats().work - before)
          for i, agent in ipairs(agents) do
            whys[i] = agent:why()
          end
        until not table.concat(whys):find "waits for a search" or ticks == 1000
        return whys, ticks, most, world:plan_stats().work
      end
      local at_once, one, _, work = run(0)
      local spread, ticks, most = run(work // 20)
      assert.same(at_once, spread)
      assert.equal(1, one)
      assert.is_true(ticks >= 10 and ticks < 60, ticks)
      assert.is_true(most < work // 20 * 1.5, most)
    end)

    it("does not begin a step that was ruled out while it waited for the plan", function()
      local open = true
      local domain = domains.trap { available = function() return open end,
        run = wits.act("go", function(self, _, to) self.place = to end) }
      local world, agents = crowd(1, wits.planner { domain = domain, goal = "at(worksite)" },
        domains.dwarf_keys, 1)
      for _ = 1, 100 do
        world:tick(0)
        open = world:plan_stats().searches == 0
      end
      assert.equal("field", agents[1].place)
      mentions(agents[1]:why(), "has no plan")
    end)

    it("answers a small question at once, though a large one is under way", function()
      local lamps, keys, goal = domains.lamps(60)
      local world, agents = crowd(1, wits.planner { domain = lamps, goal = goal }, keys, 8000)
      world:tick(1)
      local bob = world:spawn(wits.brain { blackboard = domains.shooter_keys,
        root = wits.planner { domain = domains.shooter(), goal = "dead" } })
      world:tick(1)
      mentions(agents[1]:why(), "waits for a search")
      mentions(bob:why(), "get_weapon runs")
      world:despawn(agents[1])
      assert.equal(0, world:plan_stats().waiting)
    end)
  end)

  it("has an action's act overridden by its name", function()
    local base = wits.brain { blackboard = domains.shooter_keys,
      root = wits.planner { domain = domains.shooter(), goal = "armed" } }
    local sim = kit.simulate(wits.brain { extends = base,
      override = { get_weapon = stage.takes("steal", 1) } })
    assert.equal("start steal, success steal", tick(sim))
    assert.is_true(sim.agent.armed)
  end)

  it("reports a cost or an atom that is wrong", function()
    local function report_of(domain, goal, keys)
      local play = stage.once(wits.planner { domain = domain, goal = goal }, keys)
      assert.equal("=> failure", play:tick())
      return play:reported().message
    end
    mentions(report_of(domains.shooter { shoot = { cost = "0 - 2" } }, "dead",
      domains.shooter_keys), "the cost is -2", "planner/shoot")
    mentions(report_of(domains.trap(), "built(trap)",
      { place = "feild", iron = "", built = false }), 'did you mean "field"?')
  end)

  it("gives the error as the reason when a step's effects cannot be written", function()
    local domain = wits.domain { writes = true, counters = { wood = { max = 9 } },
      actions = { { name = "chop", gives = "wood + 1", run = "true" } } }
    local play = stage.once(wits.planner { domain = domain, goal = "wood >= 1", tries = 1 },
      { wood = wits.key "number" })
    play:tick()
    mentions(play:reported().message, 'key "wood" cannot hold NaN')
    mentions(play.agent:why(), 'chop is set aside for 5 s: key "wood" cannot hold NaN')
  end)

  it("refuses mistakes when it or its brain is made", function()
    local function brain_with(keys)
      wits.brain { blackboard = keys, root = wits.planner { goal = "armed", domain = wits.domain {
        facts = { "armed" }, actions = { { name = "arm", gives = "armed", run = "true" } } } } }
    end
    mentions(select(2, pcall(brain_with, { armd = true })), "planner_spec.lua:",
      'did you mean "armd"?')
    mentions(select(2, pcall(brain_with, {})), 'no key "armed"; declare it in the blackboard')
    mentions(select(2, pcall(brain_with, { armed = 0 })), "is a number, which is always true")
    local domain = domains.shooter()
    refuses(function() wits.planner { domain = domain, goal = "ded" } end, 'did you mean "dead"?')
    refuses(function() wits.planner { domain = domain } end, '"goal" and "goals"')
    refuses(function() wits.planner { domain = domain, goals = { "dead" } } end,
      'write { goal = "dead" }')
    refuses(function() wits.planner { domain = {}, goal = "dead" } end, "made by wits.domain")
    refuses(function()
      wits.planner { goal = "a", domain = wits.domain { facts = { "a" },
        actions = { { name = "x", gives = "a" } } } }
    end, 'action "x" does nothing')
  end)
end)
