local stage = require "tests.spec.support.stage"
local wits = require "wits"

local WIDTH = 10000

local function each(make)
  local children = {}
  for i = 1, WIDTH do
    children[i] = make(i)
  end
  return children
end

describe("an act with ten thousand children", function()
  it("keeps the reason for which each failed", function()
    local bob = wits.world():spawn(wits.brain {
      root = wits.select(each(function(i)
        return wits.action { name = "try", start = function() return false, i end }
      end)),
    })
    stage.run(bob:world(), 2)
    local reasons = each(function(i) return "try failed: " .. i end)
    assert.equal("nothing runs: " .. table.concat(reasons, "; "), bob:why())
  end)

  it("shows each with its own path and reason", function()
    local bob = wits.world():spawn(wits.brain {
      blackboard = { n = 0 },
      root = wits.select(each(function(i)
        return wits.check("n == " .. i):named("try " .. i % (WIDTH - 1))
      end)),
    })
    stage.run(bob:world(), 1)
    local children = bob:inspect().root.children
    assert.same({ "select/try 1", "select/try 0", "select/try 1[10000]" },
      { children[1].path, children[WIDTH - 1].path, children[WIDTH].path })
    for i, child in ipairs(children) do
      assert(#child.reasons == 1 and child.reasons[1].source == "n == " .. i)
    end
  end)

  it("tries each that has a weight once, the heavier ones sooner", function()
    local order, place = {}, 0
    local try = wits.action { start = function(_, i)
      place = place + 1
      order[i] = not order[i] and place
      return false
    end }
    local children = each(try)
    children.weights = each(function(i) return i % 4 == 3 and 0 or i % 4 == 0 and 6 or 1 end)
    stage.run(wits.world():spawn(wits.brain { root = wits.random(children) }):world(), 1)
    local heavy = 0
    for i = 1, WIDTH do
      assert(not order[i] == (i % 4 == 3))
      heavy = heavy + (i % 4 == 0 and order[i] <= 400 and 1 or 0)
    end
    assert.equal(WIDTH * 3 / 4, place)
    assert.near(400 * 6 / 8, heavy, 40) -- the deviation is 9
  end)

  it("finds each slot by its name", function()
    local bob = wits.world():spawn(wits.brain {
      root = wits.select(each(function(i) return wits.slot("slot " .. i) end)),
    })
    bob:swap("slot 7777", wits.wait(9))
    stage.run(bob:world(), 1)
    assert.same({ "select/slot[7777]/wait" }, bob:inspect().running)
    assert.error_matches(function() bob:swap("slit 7777", nil) end, 'did you mean "slot 7777"')
  end)

  it("reports the error of each once", function()
    local told = 0
    local world = wits.world { on_error = function() told = told + 1 end }
    local broken = wits.action { name = "broken", start = function() error "no" end }
    world:spawn(wits.brain { root = wits.select(each(function() return broken end)) })
    stage.run(world, 2)
    assert.equal(WIDTH, told)
  end)

  it("runs an act of its own choice in each", function()
    local short, long = wits.wait(1), wits.cooldown(1, wits.wait(2))
    local work = wits.act("work", function(self, nested)
      self:run(nested)
      self.done = self.done + 1
    end)
    local bob = wits.world():spawn(wits.brain {
      blackboard = { done = 0 },
      root = wits.parallel(each(function(i) return work(i % 2 == 0 and short or long) end)),
    })
    stage.run(bob:world(), 2)
    assert.equal(WIDTH / 2, bob.done)
    stage.run(bob:world(), 1)
    assert.equal(WIDTH, bob.done)
  end)
end)
