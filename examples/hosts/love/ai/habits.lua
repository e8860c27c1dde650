-- What a sheep does when it is left alone. A module, which sheep.lua requires.
local wits = require "wits"

local habits = {}

-- Grazing is the game's to do: it arrives in world:commands().
function habits.roam(around, radius)
  return wits.sequence {
    wits.host "graze" (2),
    wits.succeed(wits.timeout(2, wits.wander { around = around, radius = radius, speed = 0.8 })),
  }
end

return habits
