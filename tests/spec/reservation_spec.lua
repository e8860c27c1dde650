local stage = require "tests.spec.support.stage"
local wits = require "wits"

local vec = wits.vec

local log = wits.brain { name = "log", tags = { "log" }, blackboard = { pos = vec(0, 0) } }
local chest = wits.brain {
  name = "chest", tags = { "chest" }, blackboard = { pos = vec(0, 0), wood = 5, label = "tools" },
}

local function dwarf(root, more)
  more = more or {}
  more.root, more.restart = root, more.restart or false
  more.blackboard = {
    item = wits.key "agent", pos = vec(0, 0), alarm = false, want = 1, done = 0, quit = false,
  }
  return wits.brain(more)
end

local function holders(world, what)
  local ids = {}
  for i, agent in ipairs(world:reserved_by(what)) do
    ids[i] = agent:id()
  end
  return ids
end

local function status(agent)
  return agent:inspect().root.status
end

local carry = wits.wait(3):named "carry"

---The two ways to hold the item while an act runs.
local ways = {
  ["wits.reserve"] = function(act) return wits.reserve("item", act) end,
  ["self:reserve"] = function(act)
    return wits.act("hold", function(self)
      local item, why = self:reserve(self.item)
      if not item then
        return false, why
      end
      return self:run(act)
    end)
  end,
}

for way, holding in pairs(ways) do
  describe("an item held by " .. way, function()
    local world, item, errors

    before_each(function()
      errors = {}
      world = wits.world { trace = true, on_error = function(err) errors[#errors + 1] = err end }
      item = world:spawn(log)
    end)

    it("is refused to another, who is told the holder", function()
      local brain = dwarf(holding(carry))
      local ann, bob = world:spawn(brain, { item = item }), world:spawn(brain, { item = item })
      world:tick(1)
      assert.same({ ann }, world:reserved_by(item))
      assert.equal(0, world:unreserved(item))
      assert.equal("failure", status(bob))
      stage.mentions(bob:why(), "agent 1 is reserved by agent 2")
    end)

    local endings = {
      success = function(ann) ann.want = 2 end,
      failure = function(ann) ann.want = 3 end,
      error = function(ann) ann.want = 4 end,
      cancellation = function(ann) ann.quit = true end,
      ["pre-emption"] = function(ann) ann.alarm = true end,
      death = function(ann) ann.want = 5 end,
      ["brain swap"] = function(ann) ann.want = 6 end,
    }
    for ending, bring_about in pairs(endings) do
      it("is free in the tick of its holder's " .. ending, function()
        local use = wits.action {
          name = "use",
          update = function(self)
            assert(self.want ~= 4, "the handle broke")
            if self.want == 5 then
              world:despawn(self)
            elseif self.want == 6 then
              self:swap(dwarf(carry))
            end
            return self.want == 2 or self.want ~= 3 and wits.RUNNING
          end,
        }
        local ann = world:spawn(dwarf(wits.priority {
          wits.guard("alarm", carry), wits.guard("not quit", holding(use)),
        }), { item = item })
        local bob = world:spawn(dwarf(holding(carry), { restart = true }), { item = item })
        stage.run(world, 2)
        assert.same({ ann }, world:reserved_by(item))
        bring_about(ann)
        world:tick(1)
        assert.same({ bob }, world:reserved_by(item))
        assert.equal(ending == "error" and 1 or 0, #errors)
      end)
    end

    it("is let go when it despawns, and the act goes on", function()
      local ann = world:spawn(dwarf(holding(carry)), { item = item })
      world:tick(1)
      world:despawn(item)
      assert.same({}, world:reserved_by(item))
      assert.equal(0, world:unreserved(item))
      stage.run(world, 3)
      assert.equal("success", status(ann))
    end)

    it("can be reserved again by the holder's inner acts", function()
      local ann = world:spawn(dwarf(holding(wits.sequence { holding(wits.wait(1)), carry })),
        { item = item })
      for _ = 1, 3 do
        world:tick(1)
        assert.same({ ann }, world:reserved_by(item))
      end
    end)

    describe("under a suspended act", function()
      local ann

      local function story()
        local steps = {}
        world:trace()
        world:tick(1)
        for _, entry in ipairs(world:trace()) do
          steps[#steps + 1] = entry.agent == ann and entry.name == "carry" and entry.step or nil
        end
        return table.concat(steps, " ")
      end

      before_each(function()
        ann = world:spawn(dwarf(wits.priority {
          wits.guard("alarm", wits.wait(9)), wits.resumable(holding(carry)),
        }), { item = item })
        world:tick(1)
        ann.alarm = true
        assert.equal("suspend", story())
      end)

      it("is free, and is taken back as the act resumes", function()
        assert.equal(1, world:unreserved(item))
        ann.alarm = false
        assert.equal("resume", story())
        assert.same({ ann }, world:reserved_by(item))
      end)

      it("makes the act start afresh if another has taken it", function()
        local bob = world:spawn(dwarf(holding(carry)), { item = item })
        world:tick(1)
        local other = world:spawn(log)
        ann.alarm, ann.item = false, other
        assert.equal("cancelled start", story())
        assert.same({ bob }, world:reserved_by(item))
        assert.same({ ann }, world:reserved_by(other))
      end)

      it("does so too if it has despawned", function()
        world:despawn(item)
        ann.alarm = false
        assert.equal("cancelled", story())
        stage.mentions(ann:why(), "has despawned")
      end)
    end)
  end)
end

describe("reserving", function()
  it("tells places apart by their exact coordinates", function()
    local world, brain = wits.world(), dwarf(wits.reserve("pos", carry))
    for _, pos in ipairs { vec(1, 0), vec(1, -0.0), vec(1, 0, 1) } do
      world:spawn(brain, { pos = pos })
    end
    local fixed = world:spawn(dwarf(wits.reserve(vec(1, 0), carry)))
    world:tick(1)
    assert.same({ { 1 }, { 3 } }, { holders(world, vec(1, 0)), holders(world, vec(1, 0, 1)) })
    stage.mentions(fixed:why(), "the place 1, 0, 0 is reserved by agent 1")
  end)

  it("seats as many as the capacity", function()
    local world = wits.world()
    local crowd = stage.crowd(world, dwarf(wits.reserve("'bench'", carry, { capacity = 2 })), 3)
    world:tick(1)
    stage.mentions(crowd[1]:why(), 'it has reserved "bench"')
    stage.mentions(crowd[3]:why(), '"bench" is reserved by agent 1 and agent 2')
    assert.equal(1, world:unreserved("bench", { capacity = 3 }))
  end)

  it("shares out a stock, up to the world's key of that name", function()
    local world = wits.world { blackboard = { wood = 10 } }
    local brain, crowd = dwarf(wits.reserve("'wood'", carry, { amount = "want" })), {}
    for i, want in ipairs { 4, 4, 4, 1.5 } do
      crowd[i] = world:spawn(brain, { want = want })
    end
    world:tick(1)
    assert.same({ 1, 2, 4 }, holders(world, "wood"))
    assert.equal(0.5, world:unreserved "wood")
    stage.mentions(crowd[1]:why(), 'it has reserved 4 of "wood"')
    stage.mentions(crowd[3]:why(),
      '"wood" has 2 free, and it needs 4; some is reserved by agent 1 and agent 2')
    world.wood = 3
    assert.same({ 0, 3 }, { world:unreserved "wood", #world:reserved_by "wood" })
  end)

  it("fits three tenths into 0.3", function()
    local world = wits.world { blackboard = { ale = 0.3 } }
    stage.crowd(world, dwarf(wits.reserve("'ale'", carry, { amount = 0.1 })), 4)
    world:tick(1)
    assert.same({ 1, 2, 3 }, holders(world, "ale"))
  end)

  it("shares out an item's key, and keeps the item from being carried off meanwhile", function()
    local world = wits.world()
    local box, spare = world:spawn(chest), world:spawn(chest)
    local takes = dwarf(wits.reserve("item", carry, { key = "wood", amount = 2 }))
    local moves = dwarf(wits.reserve("item", carry), { name = "mover" })
    world:spawn(moves, { item = spare })
    for _, item in ipairs { box, box, box, spare } do
      world:spawn(takes, { item = item })
    end
    world:tick(1)
    local late = world:spawn(moves, { item = box })
    world:tick(1)
    assert.same({ { 4, 5 }, { 3 } }, { holders(world, box), holders(world, spare) })
    assert.equal(1, world:unreserved(box, { key = "wood" }))
    assert.equal("failure", status(late))
  end)

  it("replaces what the same act had, and adds to what the agent's other acts have", function()
    local world, seen = wits.world { blackboard = { wood = 10 } }, {}
    world:spawn(dwarf(wits.reserve("'wood'", wits.act("saw", function(self)
      for _, amount in ipairs { 3, 3, 8, 9, 1 } do
        self:reserve("wood", amount)
        seen[#seen + 1] = world:unreserved "wood"
      end
      assert.same({ true, false }, { self:release "wood", (self:release "wood") })
      seen[#seen + 1] = world:unreserved "wood"
    end), { amount = 2 })))
    world:tick(1)
    assert.same({ 5, 5, 0, 0, 7, 8 }, seen)
  end)

  it("works in an action, whose clean-up still has the item, and in a state's hook", function()
    local world, in_stop = wits.world(), nil
    local ann = world:spawn(dwarf(wits.machine {
      initial = "busy",
      states = {
        busy = {
          enter = function(self) self:reserve(vec(1, 1)) end,
          run = wits.action {
            name = "dig",
            start = function(self) self:reserve(vec(2, 2)) end,
            update = function() return wits.RUNNING end,
            stop = function() in_stop = holders(world, vec(2, 2)) end,
          },
          { when = "quit", to = "rest" },
        },
        rest = { run = carry },
      },
    }))
    world:tick(1)
    assert.same({ { 1 }, { 1 } }, { holders(world, vec(1, 1)), holders(world, vec(2, 2)) })
    ann.quit = true
    world:tick(1)
    assert.same({ {}, {}, { 1 } },
      { holders(world, vec(1, 1)), holders(world, vec(2, 2)), in_stop })
  end)
end)

describe("the nearest free item", function()
  it("goes to each asker in turn, however far it is", function()
    local world = wits.world()
    local logs = {}
    for i, x in ipairs { 9000, 3, 40 } do
      logs[i] = world:spawn(log, { pos = vec(x, 0) })
    end
    world:spawn(chest)
    local crowd = stage.crowd(world, dwarf(wits.reserve_nearest("log", "item", carry)), 4)
    world:tick(1)
    assert.same({ 2, 3, 1 }, { crowd[1].item:id(), crowd[2].item:id(), crowd[3].item:id() })
    assert.same({ crowd[3] }, world:reserved_by(logs[1]))
    stage.mentions(crowd[4]:why(), 'no "log" is free')
  end)

  it("is in the key again when the act resumes", function()
    local world = wits.world()
    local oak = world:spawn(log)
    local ann = world:spawn(dwarf(wits.priority {
      wits.guard("alarm", carry), wits.resumable(wits.reserve_nearest("log", "item", carry)),
    }))
    for _, alarm in ipairs { false, true, false } do
      ann.alarm, ann.item = alarm, nil
      world:tick(1)
    end
    assert.equal(oak, ann.item)
  end)

  it("must be within the radius, have enough, and not be the asker's already", function()
    local world, got = wits.world(), {}
    for _, x in ipairs { 1, 2, 11 } do
      world:spawn(log, { pos = vec(x, 0) })
      world:spawn(chest, { pos = vec(x, 0), wood = x })
    end
    world:spawn(dwarf(wits.act("gather", function(self)
      for i = 1, 3 do
        local item, why = self:reserve_nearest("log", { within = 10 })
        got[i] = item and item.pos.x or why
      end
      got[4] = self:reserve_nearest("chest", { key = "wood", amount = 3 }).pos.x
      got[5] = select(2, self:reserve_nearest "gem")
      self:release()
      got[6] = self:reserve_nearest("log").pos.x
    end)))
    world:tick(1)
    assert.same({ 1, 2, 'no "log" within 10 is free', 11, 'there is no "gem"', 1 }, got)
  end)
end)

describe("one who was refused", function()
  local waiter = dwarf(wits.reserve("'wood'", carry, { wait = true }))

  for _, path in ipairs(stage.paths) do
    it("goes on when it is freed or the stock grows, on the " .. path .. " path", function()
      local world = wits.world { tick_path = path, blackboard = { wood = 1 } }
      local bob = stage.crowd(world, waiter, 2)[2]
      local cat = world:spawn(dwarf(wits.priority {
        wits.reserve("'wood'", carry, { amount = 2 }), wits.wait(99),
      }))
      stage.run(world, 3)
      stage.mentions(bob:why(), '"wood" is reserved by agent 1')
      world:tick(1)
      assert.same({ bob }, world:reserved_by "wood")
      world.wood = 3
      world:tick(1)
      assert.same({ bob, cat }, world:reserved_by "wood")
    end)
  end

  it("sleeps meanwhile", function()
    local world = wits.world { blackboard = { wood = 1 }, turn_budget = 1 }
    local queue = wits.reserve("'wood'", wits.wait(99), { wait = true })
    stage.crowd(world, dwarf(queue, { rate = 9 }), 5)
    local busy = world:spawn(dwarf(wits.set "done = done + 1", { restart = true, rate = 9 }))
    stage.run(world, 10)
    busy.done = 0
    stage.run(world, 10)
    assert.equal(10, busy.done, "it has had every turn of the budget")
  end)
end)

describe("a bad reservation", function()
  it("is refused as the brain is made", function()
    stage.refuses(function() wits.reserve(5, carry) end, "what is reserved", "not 5")
    stage.refuses(function() wits.reserve("item", carry, { amout = 1 }) end, 'mean "amount"')
    stage.refuses(function() wits.reserve("item", carry, { amount = -1 }) end, "0 or more")
    stage.refuses(function() dwarf(wits.reserve("want", carry)) end, "not a number", "'wood'")
    stage.refuses(function() dwarf(wits.reserve("item", carry, { amount = "pos" })) end,
      "the amount must be a number, not a vec")
    stage.refuses(function() dwarf(wits.reserve_nearest("log", "iten", carry)) end, 'mean "item"')
    stage.refuses(function() dwarf(wits.reserve_nearest("log", "pos", carry)) end,
      'key "pos" cannot take an item')
  end)

  it("is an error in the act that asks", function()
    for words, ask in pairs {
      ['did you mean "wood"'] = function(self) self:reserve "wod" end,
      ["not a table"] = function(self) self:reserve {} end,
      ["not nan"] = function(self) self:reserve("wood", 0 / 0) end,
      ["only an item has a `key`"] = function(self) self:reserve("wood", { key = "wood" }) end,
      ['no key "wod"'] = function(self) self:reserve(self.item, { key = "wod" }) end,
      ['key "label" is a string'] = function(self) self:reserve(self.item, { key = "label" }) end,
      ['no option "within"'] = function(self) self:reserve(self.item, { within = 1 }) end,
      ["0 or more, not -1"] = function(self) self:reserve_nearest("log", { within = -1 }) end,
      ["the agent's own acts"] = function(self) self.item:reserve(self) end,
      ["is not running"] = function(self) self:defer(function() self:reserve "wood" end) end,
    } do
      local play = stage.once(wits.act("ask", ask), { item = wits.key "agent", pos = vec(0, 0) },
        { blackboard = { wood = 1 } })
      play:tick { item = play.world:spawn(chest) }
      stage.mentions(play:reported().message:gsub("NaN", "nan"), words)
    end
  end)

  it("is an error outside any act", function()
    local ann = wits.world():spawn(dwarf(carry))
    stage.refuses(function() ann:reserve(ann) end, "only inside one of the agent's own acts")
  end)
end)
