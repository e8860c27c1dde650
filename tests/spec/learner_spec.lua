local stage = require "tests.spec.support.stage"
local wits = require "wits"

-- A table that takes each step whole, and so holds reward + next / 2. What is untried is worth 4.
local function simple(choices)
  return wits.qtable { choices = choices or { "go" }, rate = 1, discount = 0.5, exploration = 0,
    initial = 4 }
end

local function completed(values, options)
  options.table = options.table or values
  options.choices = options.choices or { go = wits.set "x = x + 1" }
  options.state, options.reward = options.state or "x", options.reward or "10 * x"
  return options
end

local function learner(values, options)
  return wits.learner(completed(values, options))
end

local function go_values(values, ...)
  local found = {}
  for i, state in ipairs { ... } do
    found[i] = values:values(state).go
  end
  return found
end

local KEYS = { x = 0, on = true, spare = wits.key "number" }

describe("a learner", function()
  it("takes a step a tick, and succeeds at a terminal state", function()
    local values = simple()
    local play = stage.once(learner(values, { terminal = "x == 2" }), KEYS)
    assert.same({ "start go, success go", "start go, success go", "=> success" }, play:ticks(3))
    assert.same({ 10 + 2, 20, 4 }, go_values(values, 0, 1, 2))
    assert.equal(1, values:info().episodes)
    stage.mentions(play.agent:why(), "the episode is over, as x (2) == 2 is true")
  end)

  it("fails at its limit of steps, where the future still counts", function()
    local values = simple()
    local play = stage.once(learner(values, { max_steps = 2 }), KEYS)
    assert.equal("=> failure", play:ticks(3)[3])
    assert.same({ 10 + 2, 20 + 2 }, go_values(values, 0, 1))
    assert.equal(1, values:info().episodes)
    stage.mentions(play.agent:why(), "at its limit of 2 steps")
  end)

  it("counts no episode when it starts in a terminal state", function()
    local values = simple()
    assert.equal("=> success", stage.once(learner(values, { terminal = "on" }), KEYS):tick())
    assert.equal(simple():save(), values:save())
  end)

  it("lets the game answer before it judges a step, even one that failed", function()
    local values = simple()
    local play = stage.once(learner(values, { choices = { go = "false" } }), KEYS)
    play:tick()
    play:tick { x = 3 }
    assert.same({ 30 + 2 }, go_values(values, 0))
  end)

  it("cancels a step at a terminal state, and learns where it led", function()
    local values = simple()
    local slow = learner(values, { choices = { go = wits.wait(9) }, terminal = "x < 0" })
    local play = stage.once(slow, KEYS)
    play:ticks(2)
    assert.equal("cancelled go => success", play:tick { x = -1 })
    assert.same({ -10 }, go_values(values, 0))
  end)

  it("learns nothing from a step that is cancelled, or whose agent leaves", function()
    local values = simple()
    local slow = learner(values, { choices = { go = wits.wait(2) } })
    local play = stage.forever(wits.guard("on", slow), KEYS)
    play:tick()
    assert.equal("cancelled go", play:tick { on = false, x = 5 })
    assert.equal("start go", play:tick { on = true })
    play.world:despawn(play.agent)
    assert.equal(simple():save(), values:save())
  end)

  it("learns nothing from a step that was suspended, and learns from the next", function()
    local values = simple()
    local slow = wits.resumable(learner(values, { choices = { go = wits.wait(1) } }))
    local play = stage.forever(wits.priority { wits.guard("not on", wits.wait(9)), slow }, KEYS)
    play:tick()
    play:tick { on = false, x = 5 }
    stage.mentions(play:tick { on = true }, "resume go")
    play:ticks(4)
    assert.same({ 4, 50 + 2 }, go_values(values, 0, 5))
  end)

  it("makes a state of expressions and functions, or by one function", function()
    for name, state in pairs {
      ["0,true,nil"] = { "x // 10", function(self) return self.on end, "spare" },
      ["0,far"] = function(self) return { self.x, "far" } end,
    } do
      local values = simple()
      stage.once(learner(values, { state = state, reward = function() return 7 end,
        terminal = function(self) return self.x == 1 end }), KEYS):ticks(2)
      assert.same({ 7 }, go_values(values, name))
    end
  end)

  it("runs from a coroutine", function()
    local values = simple()
    local episode = learner(values, { terminal = "x == 2" })
    local play = stage.once(wits.act("script", function(self) return self:run(episode) end), KEYS)
    stage.mentions(play:ticks(3)[3], "=> success")
    assert.same({ 12, 20 }, go_values(values, 0, 1))
  end)

  it("says the state, the values and whether it explored", function()
    local choices = { go = wits.wait(5), stay = wits.wait(5) }
    local values = simple { "go", "stay" }
    values:learn(0, "go", 1.5, nil, true)
    local play = stage.once(learner(values, { choices = choices }), KEYS)
    play:tick()
    stage.mentions(play.agent:why(), 'stay/wait runs: in state "0" it chose stay (values now: '
      .. "go 1.5, stay 4)")
    play = stage.once(learner(wits.qtable { choices = { "go" }, exploration = 1 }, {}), KEYS)
    play:tick()
    stage.mentions(play.agent:why(), 'in state "0" it explored go (values now: go 0)')
  end)

  it("shares its table, so an agent knows at once what an earlier one has learned", function()
    for _, path in ipairs(stage.paths) do
      local values, world = simple(), wits.world { tick_path = path }
      local brain = wits.brain { blackboard = KEYS, root = learner(values, {}) }
      world:spawn(brain, { x = 1 })
      world:spawn(brain, { x = 0 })
      stage.run(world, 2)
      assert.same({ 10 + 22 / 2, 20 + 2 }, go_values(values, 0, 1))
    end
  end)

  it("has its agents run one at a time again once its table is thawed", function()
    local values, world = wits.qtable { choices = { "go" }, rate = 0.5, discount = 0 }, wits.world()
    local function paid(reward)
      return learner(values, { choices = { go = "on" }, state = "on", reward = reward })
    end
    local brain = wits.brain { blackboard = KEYS, root = wits.parallel { paid "x", paid "2 * x" } }
    world:spawn(brain, { x = 16 })
    world:spawn(brain, { x = 0 })
    values:freeze()
    world:tick(1)
    values:freeze(false)
    world:tick(1)
    assert.same({ 5 }, go_values(values, true)) -- halfway to 16, 32, 0 and 0: 8, 20, 10, 5
  end)

  it("explores by its agent's own stream, whoever else is there", function()
    local function walk(crowd, seed)
      local values = wits.qtable { choices = { "go", "stay" }, exploration = 1, seed = crowd }
      local world = wits.world { seed = seed }
      local agent = stage.crowd(world, wits.brain { blackboard = KEYS, root = learner(values,
        { choices = { go = wits.set "x = 2 * x + 1", stay = wits.set "x = 2 * x" } }) }, crowd)[1]
      stage.run(world, 40)
      return agent.x
    end
    assert.equal(walk(1, 1), walk(5, 1))
    assert.are_not.equal(walk(1, 1), walk(1, 2))
  end)

  it("reads no reward from a frozen table's steps, and leaves it as it is", function()
    local values = simple()
    values:freeze()
    local play = stage.once(learner(values, { reward = error, terminal = "x == 2" }), KEYS)
    assert.equal("=> success", play:ticks(3)[3])
    assert.equal(simple():save(), values:save())
  end)

  it("puts its table's contents into the world's hash, however they came about", function()
    local function hash(saved, ...)
      local values = simple()
      assert(not saved or values:load(saved))
      for _, step in ipairs { ... } do
        values:learn(step[1], "go", step[2], nil, true)
      end
      return stage.once(learner(values, {}), KEYS).world:hash(), values:save()
    end
    local expected, saved = hash(nil, { "a", 1 }, { "b", 2 })
    assert.equal(expected, (hash(nil, { "b", 2 }, { "a", 1 })))
    assert.equal(expected, (hash(saved)))
    assert.are_not.equal(expected, (hash(nil, { "a", 2 }, { "b", 1 })))
  end)

  it("ends with an error, and learns nothing, if a reward or a state is bad", function()
    for words, options in pairs {
      ["the reward must be a number, not nil"] = { reward = "spare" },
      ["the reward must be a finite number, not inf"] = { reward = "x / 0" },
      ["part 2 of the state is an agent"] = { state = { "x", function(self) return self end } },
      ["what the state function returns must be"] = { state = function() end },
      ["returns several values"] = { state = function() return 1, 2 end },
    } do
      local values = simple()
      local play = stage.once(learner(values, options), KEYS)
      stage.mentions(table.concat(play:ticks(2)), "=> failure")
      play:reported(words, "learner")
      assert.equal(simple():save(), values:save())
    end
  end)

  it("refuses bad options", function()
    local values = simple()
    for words, options in pairs {
      ["table must be a qtable, not a table"] = { table = {} },
      ['no act for "go"'] = { choices = {} },
      ['did you mean "go"?'] = { choices = { og = "on" } },
      ["a bare function"] = { choices = { go = print } },
      ["state must be an expression"] = { state = {} },
      ["state: item 2 must be"] = { state = { "x", 2 } },
      ["1 or more"] = { max_steps = 0 },
    } do
      stage.refuses(function() wits.learner(completed(values, options)) end, words)
    end
    local ok, problem = pcall(stage.once, learner(values, { state = { "x", "no" } }), KEYS)
    assert.is_false(ok)
    stage.mentions(problem, "learner_spec.lua:", 'no key "no"')
  end)
end)
