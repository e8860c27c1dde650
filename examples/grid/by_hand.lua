-- The grid with no world and no agent: a loop that calls choose and learn.
--   wits run examples/grid/by_hand.lua [-- FILE]    FILE gets the table

local wits = require "wits"
local grid = require "grid"

local values = wits.qtable { choices = grid.MOVES, rate = 0.1, discount = 0.9, exploration = 0.1 }

local function episode()
  local x, y = 0, 0
  for _ = 1, grid.MAX_STEPS do
    local move = values:choose { x, y }
    local to_x, to_y, reward = grid.move(x, y, move)
    values:learn({ x, y }, move, reward, { to_x, to_y }, grid.is_goal(to_x, to_y))
    x, y = to_x, to_y
    if grid.is_goal(x, y) then
      return
    end
  end
  values:end_episode()
end

for _ = 1, 1000 do
  episode()
end
print(grid.draw(values))
print(grid.summary(values))

local file = ...
if file then
  assert(values:save_file(file))
end
