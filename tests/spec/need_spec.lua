local stage = require "tests.spec.support.stage"
local wits = require "wits"

local function needy(options, root)
  return stage.forever(root, { hunger = wits.need(options), limit = 50 })
end

describe("a need", function()
  it("moves with game time from the bound behind it, and stops at the other", function()
    local rising, falling = needy { rate = 30 }, needy { rate = -2, min = 5, max = 10 }
    local seen = {}
    for i = 1, 5 do
      seen[i] = rising.agent.hunger .. " " .. falling.agent.hunger
      rising:tick()
      falling:tick()
    end
    assert.same({ "0 10", "30 8", "60 6", "90 5", "100 5" }, seen)
  end)

  it("gains exactly its rate in thirty ticks of 1/30", function()
    local play = needy { rate = 7, default = 1 }
    play:ticks(30, 1 / 30)
    assert.equal(8, play.agent.hunger)
  end)

  it("goes on from what is written, which is kept within its bounds", function()
    local play = needy { rate = 10 }
    play:ticks(20)
    play:tick { hunger = 100 }
    play:tick { hunger = 40 }
    assert.equal(50, play.agent.hunger)
    play:tick { hunger = -500 }
    assert.equal(10, play.agent.hunger)
    play.agent:remove "hunger"
    play:tick()
    assert.is_nil(play.agent.hunger)
  end)

  it("starts at the spawn, from the value given there", function()
    local play = needy { rate = 10 }
    play:ticks(3)
    local late, fed = play.world:spawn(play.brain), play.world:spawn(play.brain, { hunger = 5 })
    play:tick()
    assert.same({ 40, 10, 15 }, { play.agent.hunger, late.hunger, fed.hunger })
  end)

  for condition, expected in pairs {
    ["hunger >= 70"] = 7, ["hunger > 70"] = 8, ["70 <= hunger"] = 7, ["hunger > limit + 5"] = 6,
    ["hunger == 100"] = 10, ["hunger / 10 >= 4"] = 4, ["hunger > 20 and hunger < 40"] = 3,
  } do
    it("wakes its agent when " .. condition, function()
      local play = needy({ rate = 10 }, wits.guard(condition, wits.wait(99):named "eat"))
      assert.same({ expected }, play:when("start eat", 12))
    end)
  end

  it("costs no turns on the way to a threshold", function()
    local world = wits.world { turn_budget = 1 }
    local waiter = world:spawn(wits.brain {
      blackboard = { hunger = wits.need { rate = 10 }, ate = false },
      root = wits.guard("hunger >= 70", wits.set "ate = true; hunger = 0"),
    })
    local worker = world:spawn(wits.brain { blackboard = { turns = 0 },
      root = wits.set "turns = turns + 1" })
    stage.run(world, 6)
    assert.same({ 5, false }, { worker.turns, waiter.ate })
    stage.run(world, 2)
    assert.same({ 6, true }, { worker.turns, waiter.ate })
  end)

  it("sets its alarm anew when it or its level is written", function()
    local play = needy({ rate = 10 }, wits.guard("hunger >= limit", wits.wait(99):named "eat"))
    play:ticks(3)
    play:tick { hunger = 0 }
    play:tick { limit = 40 }
    assert.same({ 2 }, play:when("start eat", 6))
  end)

  it("tells a watcher of writes, and not of its drift", function()
    local lines, log = stage.log()
    local play = stage.brain { blackboard = { hunger = wits.need { rate = 10 } },
      watch = { hunger = function(_, new, old) log(new, old) end } }
    play:ticks(5)
    play:tick { hunger = 0 }
    play:ticks(5)
    assert.same({ "10 50" }, lines)
  end)

  it("keeps its value through a swap, and takes the new brain's rate", function()
    local play = needy { rate = 10 }
    play:ticks(3)
    play.agent:swap(wits.brain { blackboard = { hunger = wits.need { rate = -1 } } })
    play:ticks(2)
    assert.equal(28, play.agent.hunger)
    play.agent:swap(wits.brain {})
    play:ticks(2)
    assert.equal(28, play.agent.hunger)
  end)

  it("starts again with its scope, also in an act chosen at run time", function()
    local patient = wits.scope({ patience = wits.need { rate = -1, max = 3 } },
      wits.guard("patience > 0", wits.wait(99):named "queue"))
    for _, root in ipairs { patient, wits.act("a", function(self) self:run(patient) end) } do
      assert.same({ 4, 8 }, stage.forever(root):when("cancelled queue", 9))
    end
  end)

  it("is refused with no rate, an empty range or a default outside it, and in a world", function()
    stage.refuses(function() wits.need {} end, 'needs the option "rate"')
    stage.refuses(function() wits.need { rate = 0 } end, "use a plain number")
    stage.refuses(function() wits.need { rate = 1, min = 100 } end, "min (100) must be under")
    stage.refuses(function() wits.need { rate = 1, default = 101 } end, "must be from 0 to 100")
    stage.refuses(function() wits.world { blackboard = { fog = wits.need { rate = 1 } } } end,
      "only an agent")
  end)
end)
