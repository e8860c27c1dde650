-- A customer weighs bread against a stroll. A reservation lets one at a time go to the counter.

local wits = require "wits"

local COUNTER, SQUARE = wits.vec(10, 2), wits.vec(14, 5)

local order = wits.act("order", function(self)
  self:step("ask", function() self:world().shop:send("order", self) end)
  if not self:receive("loaf", 2) then
    return false, "the shop has shut"
  end
  self.hunger = 0
end)

-- The shop shuts as it sells its last loaf. Whoever has ordered that must stay to take it.
local buy = wits.sequence { wits.move_to(COUNTER), "world.shop", wits.uninterruptible(2, order) }

return wits.brain {
  name = "customer",
  blackboard = {
    name = "", pos = SQUARE, speed = 3, hunger = wits.need { rate = 1, default = 30 },
  },
  root = wits.utility {
    { name = "flee", priority = 1, run = wits.keep_distance("world.ogre", { min = 9, max = 99 }),
      { input = "world.ogre ~= nil" } },
    { name = "shop", run = wits.reserve(COUNTER, buy),
      { input = "world.shop ~= nil" },
      { input = "hunger", range = { 0, 100 }, curve = wits.curve.logistic(10, 0.4) } },
    { name = "stroll", weight = 0.3, run = wits.wander { around = SQUARE, radius = 3, pause = 2 } },
  },
}
