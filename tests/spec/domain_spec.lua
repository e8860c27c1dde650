local domains = require "tests.spec.support.domains"
local grammar = require "tests.spec.support.grammar"
local kit = require "wits.kit"
local stage = require "tests.spec.support.stage"
local wits = require "wits"

local show, mentions, refuses = domains.show, stage.mentions, stage.refuses

describe("a domain", function()
  local shooter, trap = domains.shooter(), domains.trap()

  it("gives the cheapest plan, with each step's cost", function()
    assert.same({
      cost = 5, cheapest = true,
      { action = "get_weapon", args = {}, cost = 1 },
      { action = "get_ammo", args = {}, cost = 1 },
      { action = "shoot", args = {}, cost = 3 },
    }, shooter:plan({ visible = true }, "dead"))
    assert.equal(9, shooter:plan({}, "dead").cost)
    assert.same({ cost = 0, cheapest = true }, shooter:plan({ dead = true }, "dead"))
  end)

  it("plans with parameters", function()
    local plan = trap:plan({ "at(field)", "lies(iron, stockpile)" }, "built(trap)")
    assert.equal("go(field, stockpile), gather(iron, stockpile), go(stockpile, worksite), "
      .. "build(trap, iron, worksite)", show(plan))
    assert.equal(21, plan.cost)
    assert.equal(16, trap:plan({ "at(field)", "lies(iron, field)" }, "built(trap)").cost)
    assert.equal(21, trap:plan({ "at(field)", "lies(iron, mine)" }, "built(trap)",
      { objects = { place = { "mine" } } }).cost)
  end)

  it("names the fact that nothing can bring about, and the chain that needs it", function()
    local plan, why, kind = trap:plan({ "at(field)" }, "built(trap)")
    assert.same({ nil, "impossible" }, { plan, kind })
    mentions(why, "nothing can bring about lies(iron", "built(trap)", "has(iron)")
  end)

  it("names an argument that only one object can be, and the type of any other", function()
    local function why(ores)
      return (select(2, wits.domain {
        objects = { item = { "trap" }, ore = ores, place = { "field", "pit" } },
        predicates = { "lies(ore, place)", "has(ore)", "built(item)" },
        actions = { { name = "gather(r: ore, p: place)", needs = "lies(r, p)", gives = "has(r)" },
          { name = "build(i: item, r: ore, p: place)", needs = "has(r)", gives = "built(i)" } },
      }:plan({}, "built(trap)")))
    end
    mentions(why { "iron" }, "about lies(iron, ?place)", "(trap, iron, ?place) needs has(iron)")
    mentions(why { "iron", "tin" }, "about lies(?ore, ?place)", "gather(?ore, ?place) needs")
  end)

  it("says when a search was cut short, and when a plan may not be the cheapest", function()
    local lamps, _, goal = domains.lamps(8)
    local plan, why, kind = lamps:plan({}, goal, { node_limit = 3 })
    assert.same({ nil, "limit" }, { plan, kind })
    mentions(why, "node limit")
    assert.equal(15, lamps:plan({}, goal).cost)
    assert.is_false(lamps:plan({}, goal, { fast = true }).cheapest)
  end)

  it("searches within a memory limit, when asked directly and by a planner", function()
    local lamps, keys, goal = domains.lamps(8)
    local plan, why, kind = lamps:plan({}, goal, { memory_limit = 100 })
    assert.same({ nil, "limit" }, { plan, kind })
    mentions(why, "memory limit")
    assert.equal(15, lamps:plan({}, goal, { memory_limit = 0 }).cost)
    for limit, words in pairs { [100] = "memory limit", [1 << 40] = "costs 15" } do
      local sim = kit.simulate(wits.brain { blackboard = keys,
        root = wits.planner { domain = lamps, goal = goal, memory_limit = limit } })
      repeat sim:tick() until sim.world:plan_stats().waiting == 0
      sim:tick()
      mentions(sim.agent:why(), words)
    end
  end)

  it("says why an action was not used", function()
    local rich = domains.shooter { extra = { name = "buy", gives = "armed, loaded", cost = 7 } }
    local function why_not(action, options)
      return rich:why_not({}, "dead", action, options)
    end
    mentions(why_not "take_cover", "nothing that the goal needs")
    mentions(why_not "shoot", "is in the plan")
    mentions(why_not "buy", "a plan without it costs 9")
    mentions(why_not("buy", { costs = { buy = false } }), "not available")
    mentions(why_not("shoot", { costs = { flank = false } }), "needs visible")
  end)

  it("takes costs up to 1e12, so that no sum is infinite", function()
    local function priced(cost) return domains.shooter { shoot = { cost = cost } } end
    local function huge() return 1e308 end
    assert.equal(1e12 + 6, priced(1e12):plan({}, "dead").cost)
    mentions(select(2, pcall(priced, 2e12)), 'action "shoot": cost must be from 0 to 1e12')
    refuses(function() priced(huge):plan({}, "dead") end, '"shoot" must be from 0 to 1e12')
    refuses(function() shooter:plan({}, "dead", { costs = { shoot = 2e12 } }) end, "0 to 1e12")
    for _, cost in ipairs { huge, "2e12" } do
      local sim = kit.simulate(wits.brain { blackboard = domains.shooter_keys,
        root = wits.planner { domain = priced(cost), goal = "dead" } })
      mentions(select(2, pcall(sim.tick, sim)), "planner/shoot", "must be from 0 to 1e12")
    end
  end)

  it("counts within bounds", function()
    local camp = wits.domain {
      facts = { "hut" }, counters = { wood = { max = 4 } },
      actions = { { name = "chop", gives = "wood + 2" }, { name = "burn", gives = "wood - 1" },
        { name = "build", needs = "wood >= 3", gives = "hut, wood - 3" } },
    }
    assert.equal("chop, chop, build", show(camp:plan({}, "hut")))
    assert.equal("burn, chop", show(camp:plan({ wood = 3 }, "wood == 4")))
    assert.equal("build", show(camp:plan({ wood = 99 }, "hut and wood < 2")))
    assert.is_nil(camp:plan({}, "wood > 4"))
  end)

  it("reads a counter of an agent from its input, rounded down", function()
    local shop = wits.domain {
      counters = { coins = { max = 9, input = "pence / 100" } },
      actions = { { name = "beg", gives = "coins + 1" } },
    }
    local agent = wits.world():spawn(wits.brain { blackboard = { pence = 290 } })
    assert.equal("beg, beg", show(shop:plan(agent, "coins >= 4")))
  end)

  it("refuses an effect that can never fit its counter", function()
    local function giving(effect)
      return wits.domain { facts = { "dead" }, counters = { ammo = { max = 6 } },
        actions = { { name = "loot", gives = "dead, " .. effect } } }
    end
    assert.equal("loot", show(giving("ammo + 6"):plan({}, "dead")))
    for _, effect in ipairs { "ammo + 10", "ammo - 7" } do
      mentions(select(2, pcall(giving, effect)), '"loot" can never apply', effect, "bounds, 0 to 6")
    end
    mentions(select(2, pcall(giving, "ammo = 7")), '"loot"', "ammo")
  end)

  it("has no limit of 64 facts or actions", function()
    local facts, actions = { "f0" }, {}
    for i = 1, 200 do
      facts[i + 1] = "f" .. i
      actions[i] = { name = "a" .. i, needs = "f" .. i - 1, gives = "f" .. i }
    end
    assert.equal(200, #wits.domain { facts = facts, actions = actions }:plan({ f0 = true }, "f200"))
  end)

  it("lets a type stand for several", function()
    local zoo = wits.domain {
      objects = { cat = { "tom" }, dog = { "rex" }, rock = { "flint" } },
      types = { pet = { "cat", "dog" }, thing = { "cat", "dog", "rock" } },
      predicates = { "fed(thing)" }, actions = { { name = "feed(it: pet)", gives = "fed(it)" } },
    }
    assert.equal(2, #zoo:plan({}, "fed(tom), fed(rex)"))
    assert.is_nil(zoo:plan({}, "fed(flint)"))
  end)

  it("reads facts, costs and availability from an agent that it starts from", function()
    local domain = domains.shooter { get_ammo = { cost = "far * 2" },
      extra = { name = "stab", gives = "dead", cost = 4, available = "bold" } }
    local bob = wits.world():spawn(wits.brain { blackboard = { armed = true, loaded = false,
      covered = false, visible = true, dead = false, far = 3, bold = false } })
    assert.equal(9, domain:plan(bob, "dead").cost)
    bob.bold = true
    assert.equal("stab", show(domain:plan(bob, "dead")))
    refuses(function() domain:plan({}, "dead") end, 'the cost of "get_ammo" reads keys')
    local dwarf = wits.world():spawn(wits.brain { blackboard = domains.dwarf_keys })
    assert.equal(21, trap:plan(dwarf, "built(trap)").cost)
  end)

  it("keeps out of forbidden states", function()
    local careful = domains.shooter { forbid = { "armed and not covered" } }
    assert.equal("take_cover, get_weapon", show(careful:plan({}, "armed")))
    local ferry = wits.domain {
      objects = { beast = { "fox", "hen" } }, predicates = { "aboard(beast)", "over(beast)" },
      forbid = { "aboard(a: beast) and aboard(b: beast) and a ~= b" },
      actions = { { name = "load(it: beast)", gives = "aboard(it)" },
        { name = "land(it: beast)", needs = "aboard(it)", gives = "over(it), not aboard(it)" } },
    }
    assert.is_nil(ferry:plan({}, "aboard(fox), aboard(hen)"))
    assert.equal(3, #ferry:plan({}, "over(fox), aboard(hen)"))
  end)

  it("does not use an action where a rule forbids it", function()
    local cook = wits.domain {
      facts = { "fed", "starving" }, objects = { meat = { "dog", "ham" } },
      forbid = { { action = "cook", when = "it == dog and not starving" } },
      actions = { { name = "cook(it: meat)", gives = "fed",
        cost = function(_, it) return it == "dog" and 1 or 5 end } },
    }
    assert.equal("cook(ham)", show(cook:plan({}, "fed")))
    assert.equal("cook(dog)", show(cook:plan({ starving = true }, "fed")))
  end)

  it("costs what a plain search of the written rules does, on random domains", function()
    local first, last = stage.seeds(60)
    for seed = first, last do
      local dice = grammar.dice(seed)
      local function literals(count, is_effect) -- as text, and as a function of a state
        local words, parts = {}, {}
        for _ = 1, count do
          parts[dice:pick { "a", "b", "c", "n" }] = dice:roll(3) - 1
        end
        for name, k in pairs(parts) do
          words[#words + 1] = name ~= "n" and (k > 0 and "" or "not ") .. name
            or (is_effect and { "n - 1", "n + 1", "n = 3" }
              or { "n == 0", "n == 1", "n >= 2" })[k + 1]
        end
        return table.concat(words, ", "), function(s)
          local after, holds = { a = s.a, b = s.b, c = s.c, n = s.n }, true
          for name, k in pairs(parts) do
            after[name] = name == "n" and ({ s.n - 1, s.n + 1, 3 })[k + 1] or name ~= "n" and k > 0
            holds = holds and (name == "n" and math.min(s.n, 2) == k or s[name] == (k > 0))
          end
          return is_effect and after or not is_effect and holds
        end
      end
      local actions, rules = {}, {}
      for i = 1, 6 do
        local needs, applies = literals(dice:roll(3) - 1)
        local gives, apply = literals(dice:roll(2), true)
        actions[i] = { name = "x" .. i, needs = needs, gives = gives, cost = dice:roll(4) }
        rules[i] = { applies, apply }
      end
      local bad, is_bad = literals(3)
      local when, is_banned = literals(2)
      local goal, is_goal = literals(2)
      local function least_cost(s, spent, best)
        local key = ("%s%s%s%d"):format(s.a, s.b, s.c, s.n)
        if spent >= (best[key] or math.huge) then
          return math.huge
        end
        best[key] = spent
        local least = is_goal(s) and spent or math.huge
        for i, rule in ipairs(rules) do
          local after = rule[1](s) and not (i == 1 and is_banned(s)) and rule[2](s)
          if after and after.n >= 0 and after.n <= 3 and not is_bad(after) then
            least = math.min(least, least_cost(after, spent + actions[i].cost, best))
          end
        end
        return least
      end
      local domain = wits.domain { facts = { "a", "b", "c" }, counters = { n = { max = 3 } },
        actions = actions, forbid = { bad, { action = "x1", when = when } } }
      assert.equal(32, kit.check_plans(domain, goal, function(plan, start)
        assert.equal(least_cost(start, 0, {}), plan and plan.cost or math.huge, "seed " .. seed)
      end))
    end
  end)

  it("refuses mistakes with their place and the nearest name", function()
    local function with(action, more)
      local given = { facts = { "armed" }, counters = { wood = { max = 3 } }, actions = { action },
        objects = { place = { "home" }, tool = { "axe" } }, predicates = { "at(place)" } }
      for name, value in pairs(more or {}) do
        given[name] = value
      end
      return given
    end
    for words, given in pairs {
      ['action "x": no fact "armd"; did you mean "armed"?'] = with { name = "x", gives = "armd" },
      ['no type "plase"; did you mean "place"?'] = with { name = "x(p: plase)", gives = "armed" },
      ['no object or parameter "hom"'] = with { name = "x", gives = "at(hom)" },
      ['"axe" is of type tool, where place is'] = with { name = "x", gives = "at(axe)" },
      ["must be like at(place)"] = with { name = "x", gives = "at" },
      ['there is no "or"'] = with { name = "x", needs = "armed or armed", gives = "armed" },
      ['write "armed" or "not armed"'] = with { name = "x", gives = "armed = true" },
      ['write "at(place)" or "not at(place)"'] = with { name = "x", gives = "at(home) = true" },
      ['write "fact" or "not fact"'] = with { name = "x", gives = "!armed" },
      ['as in "wood >= 1" or "wood - 1"'] = with { name = "x", gives = "wood = wood - 1" },
      ['join the items with "and" or commas'] = with { name = "x", gives = "armed; wood - 1" },
      ["the choices are armed, at, wood"] = with { name = "x", gives = "invisible" },
      ['"wood" is a counter'] = with { name = "x", needs = "wood", gives = "armed" },
      ['"armed" is true or false'] = with { name = "x", gives = "armed + 1" },
      ["outside its bounds, 0 to 3"] = with { name = "x", gives = "wood = 4" },
      ["is no effect"] = with { name = "x", gives = "wood >= 1" },
      ["is no test"] = with { name = "x", needs = "wood = 1", gives = "armed" },
      ['gives "armed" twice'] = with { name = "x", gives = "armed, not armed" },
      ["cost must be a finite number"] = with { name = "x", gives = "armed", cost = -1 },
      ['needs the option "gives"'] = with { name = "x" },
      ['"armed" is declared twice'] = with(nil, { predicates = { "armed" } }),
      ['no action "y"'] = with(nil, { forbid = { { action = "y", when = "armed" } } }),
    } do
      refuses(function() wits.domain(given) end, words)
    end
    refuses(function() shooter:plan({ visibel = true }, "dead") end, 'did you mean "visible"?')
    refuses(function() shooter:plan({ visible = 1 }, "dead") end, "must be a boolean")
    refuses(function() shooter:plan({ "visible" }, "dead") end, "gives it as visible = value")
    refuses(function() trap:plan({ ["at(field)"] = true }, "built(trap)") end, '{ "at(...)" }')
    refuses(function() shooter:plan({}, "ded") end, 'the goal: no fact "ded"')
    refuses(function() shooter.plan({}, "dead") end, "with a colon")
    refuses(function() shooter:why_not({}, "dead", "shot") end, 'did you mean "shoot"?')
    refuses(function() shooter.name = "other" end, "cannot be changed")
  end)
end)

describe("kit.check_plans", function()
  local shooter = domains.shooter()

  it("tries every start when there are few, and a seeded sample when there are many", function()
    local seen = {}
    assert.equal(16, kit.check_plans(shooter, "dead", function(plan, s)
      local key = ("%s%s%s%s"):format(s.armed, s.loaded, s.covered, s.visible)
      assert.is_nil(seen[key])
      seen[key] = true
      return plan.cost == 3 + (s.armed and 0 or 1) + (s.loaded and 0 or 1) + (s.visible and 0 or 4)
    end, { given = { dead = false } }))
    assert.equal(10, kit.check_plans(shooter, "dead", function() end, { count = 10 }))
  end)

  it("takes a rule's nil for false", function()
    refuses(function()
      kit.check_plans(shooter, "dead", function(plan) return plan and #plan <= 5 end,
        { search = { costs = { shoot = false } } })
    end, "the rule does not hold", "no plan: ")
  end)

  it("shows the start and the plan that break the rule", function()
    refuses(function()
      kit.check_plans(shooter, "dead", function(plan) return #plan ~= 2 end,
        { given = { visible = true } })
    end, "start: { armed = true, visible = true }", "plan: get_ammo, shoot (cost 4)")
    refuses(function()
      kit.check_plans(domains.trap(), "built(trap)", function(plan) assert(plan, "stuck") end,
        { given = { "at(field)" }, vary = { "has(iron)" } })
    end, "stuck", 'start: { "at(field)" }', "no plan: nothing can bring about")
  end)
end)
