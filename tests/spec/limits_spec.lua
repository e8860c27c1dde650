-- Inputs that are a few lines long and stand for more than any machine holds. Each must be refused,
-- or be done at once; if not, its test never ends.
local stage = require "tests.spec.support.stage"
local wits = require "wits"

---Two to the power of `levels` leaves, in that many values.
local function doubled(levels, leaf, join)
  for _ = 1, levels do
    leaf = join { leaf, leaf }
  end
  return leaf
end

local function same(value) return value end

local function errors_of(root)
  local messages = {}
  local world = wits.world { on_error = function(report) messages[report.message] = true end }
  world:spawn(wits.brain { root = root })
  world:tick(1)
  local listed = {}
  for message in pairs(messages) do
    listed[#listed + 1] = message
  end
  return table.concat(listed, "\n")
end

describe("an input that doubles at each level", function()
  it("is refused as a tree of acts", function()
    local tree = doubled(60, wits.wait(1), wits.sequence)
    assert.error_matches(function() wits.brain { root = tree } end, "more than 100000 acts")
    stage.mentions(errors_of(wits.act("run", function(self) self:run(tree) end)),
      "more than 100000 acts")
  end)

  it("is refused as a value of a behavior3 node", function()
    local _, mistake =
      wits.behavior3 { root = { name = "Go", args = { what = doubled(30, {}, same) } } }
    stage.mentions(mistake, "a value holds more than 10000 tables")
  end)

  it("is copied, hashed, saved and loaded as a key's table", function()
    local world = wits.world()
    world:spawn(wits.brain { blackboard = { bag = doubled(60, {}, same) } })
    local hash, save = world:hash(), world:save()
    assert.is_true(#save < 2000)
    assert(world:load(save))
    assert.equal(hash, world:hash())
  end)

  it("is stopped as an act that runs itself twice", function()
    local starts, levels = 0, {}
    local split = wits.act("split", function(self, level)
      starts = starts + 1
      for _ = 1, level < 60 and 2 or 0 do
        self:run(levels[level + 1])
      end
    end)
    for level = 1, 60 do
      levels[level] = split(level)
    end
    stage.mentions(errors_of(levels[1]), "too many acts have run others in one turn")
    assert.near(1000000 / 57, starts, 100) -- a parent has 57 levels above it, on average
  end)
end)
