-- A survivor looks for food in a ruin where a wolf roams.
--   wits run examples/survival [--ticks N] [--seed N] [-- scored]

local wits = require "wits"
local ruin = require "ruin"
local survivor = require "survivor"

local brain = ... == "scored" and survivor.scored or survivor.ranked

local WOLF_SPEED, WOLF_NAP = 2.5, 6

-- It goes anywhere but to her home, the first room.
local wolf = wits.brain {
  name = "wolf",
  blackboard = { pos = ruin.MIDDLE.pantry },
  root = wits.delay(WOLF_NAP, wits.action {
    start = function(self)
      self:memory().goal = ruin.MIDDLE[ruin.ROOMS[self:random(2, #ruin.ROOMS)]]
    end,
    update = function(self)
      self.pos = self.pos:towards(self:memory().goal, WOLF_SPEED * self:dt())
      return self.pos == self:memory().goal or wits.RUNNING
    end,
  }),
}

local function setup(world, play)
  local game = {
    food = {
      home = 0, kitchen = 0, garden = 5, hall = 2, cellar = 6, pantry = play.parameters.pantry,
    },
    survivor = world:spawn(brain),
    wolf = play.parameters.wolf and world:spawn(wolf) or nil,
    believed = {},
  }
  for name, provided in pairs(ruin.functions(game)) do
    world:provide(name, provided)
  end
  return game
end

local function step(game, play)
  for _, room in ipairs(ruin.ROOMS) do
    local before, now = game.believed[room], game.survivor[room]
    if before and math.abs(now - before) > 1 then
      play:note(("She thought that the %s held %d, and finds %d."):format(room, before, now))
    end
    game.believed[room] = now
  end
end

local function summary(game)
  return ("Edda's belly is %.0f%% full, and she has %d in store.")
    :format(game.survivor.belly, game.food.home)
end

return wits.scene {
  name = "Survival",
  ticks = 1000,
  dt = 0.1,
  seed = 1,
  parameters = { pantry = 3, wolf = true },
  setup = setup,
  step = step,
  picture = ruin.draw,
  summary = summary,
  results = function(game) return { belly = game.survivor.belly, stored = game.food.home } end,
}
