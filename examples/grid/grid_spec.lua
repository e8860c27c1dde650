local wits = require "wits"
local grid = require "grid"

local WITS = os.getenv "WITS" or "wits"
local folder = debug.getinfo(1, "S").source:match "^@(.-)[^/]*$"

-- Seven steps at -0.1 and then 1, each discounted by 0.9: -(1 - 0.9^7) + 0.9^7.
local START_VALUE = -0.0434062

local function command(...)
  local pipe = assert(io.popen(("'%s' '%s'"):format(WITS, table.concat({ ... }, "' '"))))
  local output = pipe:read "a"
  assert(pipe:close(), output)
  return output
end

local function knows_the_way(values)
  assert.equal(8, #grid.walk(values))
  assert.near(START_VALUE, select(2, values:best { 0, 0 }), 1e-7)
end

describe("the grid", function()
  local file

  local function loaded()
    local values = wits.qtable { choices = grid.MOVES }
    assert(values:load_file(file))
    return values
  end

  before_each(function() file = os.tmpname() end)
  after_each(function() os.remove(file) end)

  it("is learned by hand, and the table loads in another process", function()
    local output = command("run", folder .. "by_hand.lua", "--", file)
    knows_the_way(loaded())
    assert.equal(grid.draw(loaded()), output:match "^(.*%*)")
  end)

  it("is learned by an act, whatever the seed", function()
    local scene = assert(loadfile(folder .. "main.lua"))()
    for seed = 1, 5 do
      knows_the_way(scene:play { seed = seed }.game.values)
    end
  end)

  it("is learned by the command, and walked the same way by another", function()
    command("train", folder .. "main.lua", "--out", file)
    knows_the_way(loaded())
    local output = command("run", folder .. "main.lua", "--", file)
    assert.matches("After 8 ticks", output)
    assert.matches(grid.draw(loaded()), output, 1, true)

    local play, moves = assert(loadfile(folder .. "main.lua"))(file):start(), {}
    while play:tick() do
      moves[#moves + 1] = play.game.walker:why():match "it chose (%a+)"
    end
    assert.same(grid.walk(loaded()), moves)
  end)
end)
