local kit = require "wits.kit"
local stage = require "tests.spec.support.stage"
local wits = require "wits"

local busy, curve, refuses = stage.busy, wits.curve, stage.refuses

-- The kit's story leaves the options out.
local tick = stage.tick

local function simulate(root, keys, errors)
  local on_error = errors and function(err) table.insert(errors, err.message) end
  return kit.simulate(wits.brain { root = root, blackboard = keys }, nil,
    { dt = 1, world = { on_error = on_error } })
end

-- Options a, b and c, each scored by the key of its name. `more` adds to each option's table.
local function abc(spec, more)
  for i, name in ipairs { "a", "b", "c" } do
    spec[i] = { run = busy(name), { input = name } }
    for field, value in pairs(more and more[name] or {}) do
      spec[i][field] = value
    end
  end
  spec.compensate = false
  return simulate(wits.utility(spec), { a = 0, b = 0, c = 0, ok = false })
end

local function scores(agent)
  local found = {}
  for _, option in ipairs(agent:inspect().root.children) do
    found[option.name] = option.state.score
  end
  return found
end

-- The score of one option, which must be the same alone and in a batch, on every path.
local function score(option, x)
  option.run = wits.wait(1)
  local keys = { x = wits.key "number" }
  local brain = wits.brain { blackboard = keys, root = wits.utility { option } }
  local first
  for _, path in ipairs(stage.paths) do
    local world <close> = wits.world { tick_path = path }
    for _ = 1, 9 do
      world:spawn(brain, { x = x })
    end
    world:tick(1)
    local found = scores(world:agents()[5]).wait
    first = first or found
    assert.equal(first, found)
  end
  return first
end

local function result(shape, x, range)
  return score({ compensate = false, { input = "x", curve = shape, range = range } }, x)
end

describe("a utility's scores", function()
  it("follow each curve", function()
    local hill = curve.points { { 0.2, 0.1 }, { 0.6, 0.9 }, { 0.8, 0.5 } }
    for _, case in ipairs {
      { curve.linear(), 0.25, 0.25 }, { curve.linear(-1, 1), 0.25, 0.75 },
      { curve.linear(4), 0.5, 1 }, { curve.linear(1, -0.5), 0.25, 0 },
      { curve.power(), 0.5, 0.25 }, { curve.power(3), 0.5, 0.125 }, { curve.power(0.5), 0.25, 0.5 },
      { curve.logistic(), 0.5, 0.5 }, { curve.logistic(1e300), 0.6, 1 },
      { curve.logistic(-1e300), 0.6, 0 },
      { curve.step(), 0.5, 1 }, { curve.step(), 0.49, 0 }, { curve.step(0.2), 0.3, 1 },
      { hill, 0, 0.1 }, { hill, 0.3, 0.3 }, { hill, 0.6, 0.9 }, { hill, 0.7, 0.7 },
      { hill, 1, 0.5 },
      { function(x) return 1 - x end, 0.25, 0.75 }, { function(x) return 9 * x end, 0.25, 1 },
    } do
      assert.near(case[3], result(case[1], case[2]), 1e-15)
    end
  end)

  it("follow the logistic function closely", function()
    for i = 0, 40 do
      local x, steepness = i / 40, ({ 6, -6, 15 })[i % 3 + 1]
      local exact = 1 / (1 + math.exp(steepness * (0.3 - x)))
      assert.near(exact, result(curve.logistic(steepness, 0.3), x), 1e-14)
    end
  end)

  it("map an input from its range, and clamp it", function()
    assert.equal(0.75, result(nil, 10, { -20, 20 }))
    assert.equal(1, result(nil, 49, { 0, 49 }))
    assert.equal(1, result(nil, math.huge))
    assert.equal(0.5, result(curve.linear(1, 0.5), -3))
    assert.equal(0.5, result(function(x) return x end, 5, { 0, 10 }))
  end)

  it("are compensated for their number of considerations, but never lowered", function()
    local x = { input = "x" }
    assert.equal(0.75, score({ x }, 0.5))
    assert.equal(0.25 * 1.375, score({ x, x }, 0.5))
    assert.equal(0.3, score { weight = 0.3 })
    assert.equal(2, score({ weight = 4, x }, 0.5))
  end)

  it("are 0 as soon as they drop under 0.01, and read no further input", function()
    local never = { input = function() error "read" end }
    assert.equal(0.01, result(nil, 0.01))
    assert.equal(0, score({ { input = "x" }, never }, 0.0099))
    assert.equal(0, score({ { input = "x" }, { input = "x" } }, 0.09))
    assert.equal(0, score { weight = 0.009, never })
  end)

  it("take a boolean as 1 or 0, and no value as a result of 0", function()
    local falling = curve.linear(-0.5, 1)
    local function of(input, x)
      return score({ compensate = false, { input = input, curve = falling } }, x)
    end
    assert.same({ 0.5, 1, 0.5 }, { of("x > 1", 2), of("x > 1", 0), of(function() return true end) })
    assert.same({ 0, 0, 0 }, { of "x", of "x / 2", of(function() end) })
  end)

  it("are 0 for a NaN, which is reported once and ends nothing", function()
    for _, consideration in ipairs {
      { input = "x / x" }, { input = function() return 0 / 0 end },
      { input = "x", curve = function() return 0 / 0 end },
    } do
      local errors = {}
      local sim = simulate(wits.utility {
        { run = busy "odd", consideration }, { run = busy "idle", weight = 0.2 },
      }, { x = 0 }, errors)
      sim:tick(200)
      assert.same({ "start idle" }, sim:story())
      assert.equal(1, #errors)
      stage.mentions(errors[1], "utility_spec.lua:", 'gave NaN, so option "odd" scores 0')
    end
  end)

  it("end the act with an error when an input fails", function()
    for words, input in pairs {
      oops = function() error "oops" end,
      ["must give a number or a boolean, not a string"] = function() return "far" end,
    } do
      local play = stage.once(wits.utility { name = "u", { run = busy "a", { input = input } } })
      assert.equal("start u, error u => failure", play:tick())
      play:reported(words, "u/a/consideration")
    end
  end)
end)

describe("a utility", function()
  it("runs the best option, and ends the old act first", function()
    local sim = abc {}
    assert.equal("start b", tick(sim, { a = 0.3, b = 0.6 }))
    assert.equal("cancelled b, start a", tick(sim, { a = 0.7 }))
  end)

  it("gives a tie to the running option, then to the first written", function()
    local sim = abc {}
    assert.equal("start b", tick(sim, { b = 0.5, c = 0.5 }))
    assert.equal("", tick(sim, { a = 0.5 }))
  end)

  it("fails with nothing at the threshold, but keeps a running option that has sunk", function()
    local sim = abc {}
    tick(sim, { a = 0.09 })
    assert.equal("failure", sim:status())
    assert.equal("start a", tick(sim, { a = 0.1 }))
    assert.equal("", tick(sim, { a = 0, b = 0.09 }))
    assert.equal("cancelled a, start b", tick(sim, { b = 0.1 }))
    assert.equal("start a", tick(abc { threshold = 0 }))
  end)

  it("goes on to the next when one fails, and succeeds when one does", function()
    local sim = abc({}, { a = { run = stage.fails("a", 2) }, c = { run = stage.takes("c", 1) } })
    assert.equal("start a", tick(sim, { a = 0.9, b = 0.2, c = 0.5 }))
    assert.equal("failure a, start c, success c", tick(sim))
    assert.equal("success", sim:status())
  end)

  it("leaves the running act alone while a better option's guard is shut", function()
    local sim = abc({}, { a = { run = wits.guard("ok", busy "a") } })
    assert.equal("start b", tick(sim, { a = 0.9, b = 0.2 }))
    assert.equal("", tick(sim))
    assert.equal("cancelled b, start a", tick(sim, { ok = true }))
  end)

  it("suspends a resumable act, and waits for an uninterruptible one", function()
    local sim = abc({}, { a = { run = wits.resumable(wits.uninterruptible(2, busy "a")) } })
    tick(sim, { a = 0.5 })
    assert.same({ "", "suspend a, start b" }, { tick(sim, { b = 0.9 }), tick(sim) })
    assert.equal("cancelled b, resume a", tick(sim, { b = 0 }))
  end)

  it("does not flap between crossing scores, with inertia or a least time", function()
    local function changes(spec)
      local sim, at = abc(spec), {}
      for i = 1, 7 do
        at[#at + 1] = tick(sim, { a = 0.5 + i % 2 / 50, b = 0.51 }) ~= "" and i or nil
      end
      return at
    end
    assert.same({ 1, 2, 3, 4, 5, 6, 7 }, changes {})
    assert.same({ 1 }, changes { inertia = 0.1 })
    assert.same({ 1, 4, 7 }, changes { min_time = 3 })
  end)

  it("gives way once inertia is outweighed", function()
    local sim = abc { inertia = 0.5 }
    tick(sim, { a = 0.5 })
    assert.equal("", tick(sim, { b = 0.75 }))
    assert.equal("cancelled a, start b", tick(sim, { b = 0.76 }))
  end)

  it("tries a higher tier first, even within a least time", function()
    local sim = abc({}, { a = { min_time = 9 }, c = { priority = 1 } })
    assert.equal("start a", tick(sim, { a = 0.9, c = 0.05 }))
    assert.equal("", tick(sim, { a = 0, b = 1 }))
    assert.equal("cancelled a, start c", tick(sim, { c = 0.1 }))
    assert.equal("cancelled c, start b", tick(sim, { c = 0.05 }))
  end)

  it("scores only every so many seconds", function()
    local sim = abc { every = 3 }
    tick(sim, { a = 0.5 })
    assert.same({ "", "", "cancelled a, start b" }, { tick(sim, { b = 1 }), tick(sim), tick(sim) })
  end)

  it("lets its agent sleep until an input changes, or a time comes", function()
    -- With one turn a tick to share, the worker gets each that the other does not need.
    local function turns(spec)
      spec[1] = { run = wits.wait(99), { input = "x" } }
      spec[2] = { run = wits.wait(99), weight = 0.6 }
      local world <close> = wits.world { turn_budget = 1 }
      local agent = world:spawn(wits.brain { blackboard = { x = 1 }, root = wits.utility(spec) })
      local worker = world:spawn(wits.brain { blackboard = { n = 0 }, root = wits.set "n = n + 1" })
      for i = 1, 30 do
        worker.n = i == 21 and 0 or worker.n
        agent.x = spec.every and 1 - i / 100 or agent.x
        world:tick(1)
      end
      return 10 - worker.n
    end
    assert.same({ 0, 0, 1 }, { turns {}, turns { every = 50 }, turns { min_time = 25 } })
  end)

  it("runs when a coroutine chooses it", function()
    local choice = wits.utility {
      { run = busy "a", { input = "x" } }, { run = busy "b", weight = 0.5 },
    }
    local sim = simulate(wits.act("outer", function(self) self:run(choice) end), { x = 0 })
    assert.equal("start outer, start b", tick(sim))
    assert.equal("cancelled b, start a", tick(sim, { x = 1 }))
  end)
end)

describe("a utility that draws", function()
  -- The share of 2,000 agents that run each option, and the share that changed on the last tick.
  local function shares(spec, ticks)
    for i, weight in ipairs { 0.2, 0.6, 0.4, 0.05 } do
      spec[i] = { weight = weight, run = wits.sequence { wits.set("n = " .. i), wits.wait(99) } }
    end
    local world <close> = wits.world()
    local brain = wits.brain { blackboard = { n = 0 }, root = wits.utility(spec) }
    local agents = stage.crowd(world, brain, 2000)
    stage.run(world, ticks - 1)
    local before, found, changed = {}, { 0, 0, 0, 0 }, 0
    for i, agent in ipairs(agents) do
      before[i] = agent.n
    end
    world:tick(1)
    for i, agent in ipairs(agents) do
      found[agent.n] = found[agent.n] + 1 / #agents
      changed = changed + (agent.n == before[i] and 0 or 1 / #agents)
    end
    return found, changed
  end

  it("does so by score, evenly among the top, or by score among the top", function()
    for spec, expected in pairs {
      [{ pick = "weighted" }] = { 1 / 6, 1 / 2, 1 / 3, 0 },
      [{ top = 2 }] = { 0, 1 / 2, 1 / 2, 0 },
      [{ top = 2, pick = "weighted" }] = { 0, 0.6, 0.4, 0 },
    } do
      for i, share in ipairs((shares(spec, 1))) do
        assert.near(expected[i], share, expected[i] > 0 and 0.04 or 0)
      end
    end
  end)

  it("keeps what it drew, until the next timed scoring", function()
    assert.equal(0, select(2, shares({ top = 2 }, 2)))
    assert.equal(0, select(2, shares({ top = 2, every = 2 }, 2)))
    assert.near(0.5, select(2, shares({ top = 2, every = 2 }, 3)), 0.04)
  end)

  it("drops an option that has left the top", function()
    local sim = abc { top = 2 }
    tick(sim, { a = 0.5 })
    assert.equal("", tick(sim, { b = 0.9 }))
    stage.mentions(tick(sim, { c = 0.9 }), "cancelled a, start ")
  end)
end)

describe("an option with targets", function()
  local enemy = wits.brain { blackboard = { threat = 0, hidden = false } }

  -- Five enemies, of which the fourth is the worst. `said` takes what the attack has logged.
  local function battle(spec, wrap)
    local lines, log = stage.log()
    local attack = wits.act("attack", function(self)
      log("at", self.target:id() - 1)
      self:defer(function() log("off", self.target and self.target:id() - 1) end)
      self:await "false"
    end)
    spec[1] = { run = wrap and wrap(attack) or attack, name = "attack", each = "enemies",
      into = "target", { input = "target.threat" } }
    spec[2], spec.compensate = { run = busy "rest", { input = "tired" } }, false
    local sim = kit.simulate(wits.brain {
      blackboard = { enemies = {}, target = wits.key "agent", tired = 0.15, changes = 0 },
      watch = { target = function(self) self.changes = self.changes + 1 end },
      root = wits.utility(spec),
    }, nil, { dt = 1 })
    for i, threat in ipairs { 0.2, 0.5, 0.3, 0.8, 0.5 } do
      sim.agent.enemies[i] = sim.world:spawn(enemy, { threat = threat })
    end
    return sim, sim.agent.enemies, function(keys)
      tick(sim, keys)
      local said = table.concat(lines, ", ")
      table.move({}, 1, #lines, 1, lines)
      return said
    end
  end

  it("runs the best pair, and tells nobody of the others", function()
    local sim, enemies, said = battle {}
    assert.same({ "at 4", "", "" }, { said(), said(), said() })
    assert.equal(enemies[4], sim.agent.target)
    assert.equal(1, sim.agent.changes)
    assert.equal("attack runs: attack scores 0.8 for agent 5; target.threat is 0.8, giving 0.8",
      sim.agent:why():match "^[^;]*;[^;]*")
  end)

  it("ends its act for a better target before the key changes", function()
    local _, enemies, said = battle {}
    said()
    enemies[1].threat = 0.8
    assert.equal("", said())
    enemies[1].threat = 0.9
    assert.equal("off 4, at 1", said())
  end)

  it("favours only the running pair, by inertia, a least time or holding on", function()
    local _, enemies, said = battle { inertia = 0.1 }
    said()
    enemies[1].threat = 0.85
    assert.equal("", said())
    enemies[1].threat, enemies[4].threat = 0.7, 0.1
    assert.equal("off 4", said { tired = 0.75 })
    for _, setup in ipairs {
      { { min_time = 2 } }, { {}, function(act) return wits.uninterruptible(2, act) end },
    } do
      enemies, said = select(2, battle(table.unpack(setup)))
      said()
      enemies[1].threat = 1
      assert.same({ "", "off 4, at 1" }, { said(), said() })
    end
  end)

  it("drops a target that despawns at once, and one that leaves the list for the next", function()
    local sim, enemies, said = battle { every = 99 }
    said()
    sim:tick(3)
    sim.world:despawn(enemies[4])
    assert.equal("off nil, at 2", said())
    sim, enemies, said = battle {}
    said()
    table.remove(enemies, 4)
    assert.equal("off 4, at 2", said())
    assert.equal("off 2", said { enemies = {} })
    stage.mentions(sim.agent:why(), "rest runs: attack has no target")
  end)

  it("gives way to the next target when its act fails", function()
    local _, enemies, said = battle({}, function(act)
      return wits.sequence { "not target.hidden", act }
    end)
    enemies[4].hidden, enemies[2].hidden = true, true
    assert.equal("at 5", said())
  end)

  it("resumes a suspended act only for the same target", function()
    local _, enemies, said = battle({}, wits.resumable)
    assert.same({ "at 4", "", "" }, { said(), said { tired = 1 }, said { tired = 0 } })
    said { tired = 1 }
    enemies[1].threat = 0.9
    assert.equal("off 4, at 1", said { tired = 0 })
  end)

  it("takes any values from a function, and reports a list that does not fit", function()
    local list, errors = { 3, 9, 6 }, {}
    local sim = simulate(wits.utility { { run = busy "go", into = "spot",
      each = function() return list end, { input = "spot", range = { 0, 10 } } },
    }, { spot = 0 }, errors)
    sim:tick()
    assert.equal(9, sim.agent.spot)
    for i, case in ipairs {
      { { "north" }, 'key "spot" holds a number, not a string' }, { 7, "must give a list, not an" },
      { { print }, "an item of the list must be" },
    } do
      list = case[1]
      sim:tick()
      stage.mentions(errors[i], case[2], "utility_spec.lua:")
    end
  end)
end)

describe("a utility's reasons", function()
  local sim = simulate(wits.utility { inertia = 0.2, min_time = 3,
    { name = "eat", run = wits.guard("food > 0", busy "eat"), { name = "hunger", input = "1" } },
    { run = busy "hide", { input = "dist", range = { 0, 10 } }, { input = "fear / 2" } },
    { run = busy "call", priority = -1, { input = "friend" }, { input = "dist" } },
  }, { food = 0, dist = 8, fear = 1, friend = wits.key "number" })
  sim:tick()
  sim.agent.dist = 0

  it("give a boolean input as true or false", function()
    local other = simulate(wits.utility {
      { run = busy "hide", { input = "dist > 5" },
        { input = "dist > 9", curve = wits.curve.step(0) } },
    }, { dist = 8 })
    other:tick()
    stage.mentions(other.agent:why(), "dist > 5 is true, giving 1; dist > 9 is false, giving 1")
  end)

  it("give every input, result and score as they were", function()
    assert.equal([[
hide runs
  [##########] eat scores 1
  [##########]   hunger is 1, giving 1
               food (0) > 0 is false
  [#####.....] hide scores 0.52, 0.624 with inertia, and is kept for 3 s
  [########..]   dist is 8, giving 0.8
  [#####.....]   fear / 2 is 0.5, giving 0.5
  [..........] call scores 0, under the threshold of 0.1, at priority -1
  [..........]   friend has no value, giving 0]], sim.agent:why { bars = true })
    stage.mentions(sim.agent:why(), "hide runs: eat scores 1; hunger is 1, giving 1; food (0) > 0")
    refuses(function() sim.agent:why { bar = true } end, 'only the option "bars"')
  end)

  it("are numbers in an inspection", function()
    local hide = sim.agent:inspect().root.children[2]
    assert.near(0.52, hide.reasons[1].score, 1e-15)
    assert.same({ text = "dist is 8, giving 0.8", input = 8, score = 0.8 },
      hide.children[2].reasons[1])
  end)
end)

describe("a mistake in a utility", function()
  local run = busy "go"

  it("is refused with its place", function()
    for words, option in pairs {
      ['option "go": weight must be a finite number, 0 or more, not -1'] = { weight = -1 },
      ["item 1: range is empty, as both its ends are 5"] = { { input = "x", range = { 5, 5 } } },
      ["range is reversed; write { 0, 9 }"] = { { input = "x", range = { 9, 0 } } },
      ["range must be two numbers"] = { { input = "x", range = { 9 } } },
      ["its width must be a finite number"] = { { input = "x", range = { -1e308, 1e308 } } },
      ["call it, as in wits.curve.step()"] = { { input = "x", curve = curve.step } },
      ["curve must come from wits.curve"] = { { input = "x", curve = "linear" } },
      ['needs the option "input"'] = { {} },
      ["write { input = ... }"] = { "x" },
      ['did you mean "weight"?'] = { wieght = 1 },
      ['needs both "each" and "into"'] = { each = "list" },
      ['did you mean "list"?'] = { each = "lisp", into = "x" },
      ['no key "other"'] = { each = "list", into = "other" },
      ['"each" must give a list, but "x" is a number'] = { each = "x", into = "x" },
      ['"list" must give a number or a boolean, not a table'] = { { input = "list" } },
    } do
      option.name, option.run = "go", run
      refuses(function()
        wits.brain { blackboard = { x = 0, list = {} }, root = wits.utility { option } }
      end, words)
    end
    refuses(function() wits.utility { run } end, "write { run = ... }")
    for _, field in ipairs { "input", "score", "considerations" } do
      refuses(function() wits.utility { { run = run, [field] = "x" } } end,
        ('no option "%s"; list each consideration in braces of its own'):format(field))
    end
    refuses(function() wits.utility { top = 0 } end, "top must be 1 or more")
    refuses(function() wits.utility { top = 2, pick = "best" } end, "leave out pick")
  end)

  it("in a curve is refused with its place", function()
    refuses(function() curve.points { { 0, 0 }, { 0.6, 1 }, { 0.6, 0 } } end,
      "item 3 has x = 0.6, which is not after 0.6")
    refuses(function() curve.points { { 0, 0 }, { 10, 1 } } end, "x must be from 0 to 1, not 10")
    refuses(function() curve.points { { 0, 0 } } end, "at least two keyframes")
    refuses(function() curve.points { 0, 1 } end, "item 1 must be a keyframe")
    refuses(function() curve.power(-1) end, "the exponent must be a finite number, 0 or more")
    refuses(function() curve.linear(0 / 0) end, "the slope must be a finite number, not NaN")
    refuses(function() curve.step(1, 2) end, "too many arguments")
  end)

  it("counts an option's considerations from 1 in a path", function()
    local play = stage.once(wits.utility { { name = "rest", run = wits.wait(1), { input = "x" } } },
      { x = 1 })
    assert.equal("utility/rest/consideration[1]",
      play.agent:inspect().root.children[1].children[2].path)
  end)
end)
