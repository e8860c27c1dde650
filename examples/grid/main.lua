-- A walker learns its way across a grid.
--   wits run examples/grid                        learns as it goes
--   wits train examples/grid --out grid.qtable    learns, and saves the table
--   wits run examples/grid -- grid.qtable         walks once by a saved table

local wits = require "wits"
local grid = require "grid"

local saved = ...

local step = wits.action {
  start = function(self, move)
    self.x, self.y, self.reward = grid.move(self.x, self.y, move)
  end,
}

local function walker(values)
  return wits.brain {
    name = "walker",
    blackboard = { x = 0, y = 0, reward = 0 },
    root = wits.sequence {
      wits.set "x = 0; y = 0",
      wits.learner {
        table = values,
        choices = { up = step "up", down = step "down", left = step "left", right = step "right" },
        state = { "x", "y" },
        reward = "reward",
        terminal = "x == 4 and y == 4",
        max_steps = grid.MAX_STEPS,
      },
    },
  }
end

local function setup(world, play)
  local values = wits.qtable { name = "grid", choices = grid.MOVES, rate = play.parameters.rate }
  if saved then
    assert(values:load_file(saved))
    values:freeze()
  end
  return { values = values, walker = world:spawn(walker(values)) }
end

return wits.scene {
  name = "Grid",
  ticks = saved and grid.MAX_STEPS or 10000,
  dt = 1,
  parameters = { rate = 0.1 },
  setup = setup,
  step = function(game, play)
    if saved and grid.is_goal(game.walker.x, game.walker.y) then
      play:stop()
    end
  end,
  picture = function(game) return grid.draw(game.values) end,
  summary = function(game) return grid.summary(game.values) end,
  results = function(game)
    return { episodes = game.values:info().episodes, walk = #grid.walk(game.values) }
  end,
}
