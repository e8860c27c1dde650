-- The survivor: what she believes, how she finds out, and what she wants.

local wits = require "wits"
local intentions = require "intentions"
local ruin = require "ruin"

local keys = {
  name = "Edda",
  pos = ruin.MIDDLE.home,
  carried = 0,
  belly = wits.need { rate = -1, default = 50 },
  -- A wolf that has been out of sight for two seconds is out of mind.
  threat = wits.belief("number", 99, { expires = 2 }),
  wolf_at = wits.belief "vec",
  outside = 0, -- the food that she believes in, but for her store at home
}

-- How much food she thinks that each room holds. She may be wrong.
for room, food in pairs { home = 0, kitchen = 4, garden = 4, hall = 0, cellar = 4, pantry = 4 } do
  keys[room], keys.outside = wits.belief("number", food), keys.outside + food
end

local sensors = {
  food = { every = 0.5, sense = intentions.look_around },
  threat = { sense = "wolf_distance", into = "threat" },
  wolf = { sense = "wolf_at", into = "wolf_at" },
}

-- `ranking` is "priority" or "score", and `ranks` has one for each desire.
local function survivor(ranking, ranks)
  return wits.brain {
    name = "survivor",
    blackboard = keys,
    sensors = sensors,
    root = wits.desires {
      { name = "safety", [ranking] = ranks.safety, run = wits.uninterruptible(2, intentions.safety),
        when = "threat < 6", go_on = "threat < 12" },
      { name = "hunger", [ranking] = ranks.hunger, run = intentions.meal,
        when = "belly < 30", go_on = "belly < 90 and home + outside > 0" },
      { name = "stock", [ranking] = ranks.stock, run = intentions.stock_up,
        when = "home < 1", go_on = "home < 3 and carried + outside > 0" },
      { name = "rest", run = intentions.rest },
    },
  }
end

return {
  ranked = survivor("priority", { safety = 3, hunger = 2, stock = 1 }),
  -- This one, when starving, eats on until the wolf is nearly upon her.
  scored = survivor("score", {
    safety = "1.5 * (1 - threat / 12)", hunger = "1 - belly / 100", stock = 0.05,
  }),
}
