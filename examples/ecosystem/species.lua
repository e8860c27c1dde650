-- What lives in the valley. A species is an animal with its own numbers and its own eyes.

local wits = require "wits"
local life = require "life"

local species = {}

local function starve(self)
  if self.hunger >= 100 then
    self:emit("starved", { kind = self:brain().name, name = self.name })
    self:world():despawn(self)
  end
end

-- Eyes that put the nearest thing with this tag into a key.
function species.eyes(tag, into, range, cone)
  return wits.sight { tag = tag, into = into, range = range, cone = cone, unless = "asleep",
    every = 0.25, noticed = false, lost = false }
end

species.plant = wits.brain { name = "plant", tags = "plant", blackboard = { pos = wits.vec() } }

species.animal = wits.brain {
  name = "animal",
  blackboard = {
    name = wits.key "string",
    pos = wits.vec(), facing = wits.vec(1, 0), asleep = false,
    food = wits.key "agent", threat = wits.key "agent",
    herbivore = false, speed = 1.5, sprint = 4,
    meal = 30,                     -- the hunger that one stills
    territory = 8, neighbours = 3, -- it breeds with no more of its kind this near
    hunger = wits.need { rate = 1, default = 30 },
    energy = wits.need { rate = -1 },
    broody = wits.need { rate = 3 },
  },
  senses = { food = species.eyes("plant", "food", 6, 240) },
  remembers = { seconds = 120, size = 12, senses = "food" },
  heat_maps = { plenty = wits.heat_map { sense = "food", cell = 4, half_life = 60 } },
  sensors = { stomach = { every = 5, sense = starve } },
  root = life,
}

species.rabbit = wits.brain {
  name = "rabbit",
  tags = "rabbit",
  extends = species.animal,
  blackboard = { herbivore = true },
  senses = {
    danger = species.eyes("fox", "threat", 5, 240),
    ears = wits.hearing { kind = "thump", noticed = "thump" },
  },
}

species.fox = wits.brain {
  name = "fox",
  tags = "fox",
  extends = species.animal,
  blackboard = {
    speed = 2, sprint = 4.5, meal = 40, territory = 32, neighbours = 0,
    broody = wits.need { rate = 0.7 },
  },
  senses = { food = species.eyes("rabbit", "food", 8, 120) },
}

return species
