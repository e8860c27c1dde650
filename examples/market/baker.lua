-- The baker keeps hours. A machine is her day, and a tree above it drops everything for the ogre.

local wits = require "wits"
local vec = wits.vec

local HOME, OVEN, COUNTER = vec(2, 1), vec(6, 1), vec(10, 1)

local knead = wits.sequence { wits.wait(1), wits.set "loaves = loaves + 2" }

local serve = wits.act("serve", function(self)
  local customer = self:step("take the order", function() return self:receive "order" end)
  self:wait(0.5)
  self.loaves, self.gold = self.loaves - 1, self.gold + 1
  customer:send "loaf"
end)

local day = wits.machine {
  initial = "sleep",
  states = {
    sleep = {
      run = wits.move_to(HOME),
      { to = "bake", when = "world.hour >= 5 and world.hour < 8" },
      { to = "sell", when = "world.hour >= 8 and world.hour < 18 and loaves > 0" },
    },
    bake = {
      run = wits.sequence { wits.move_to(OVEN), wits.loop(knead) },
      { to = "sell", when = "world.hour >= 8 and loaves > 0" },
    },
    sell = {
      run = wits.sequence { wits.move_to(COUNTER), wits.set "world.shop = self", wits.loop(serve) },
      exit = function(self) self:world().shop = nil end, -- however the state ends
      { to = "sleep", when = "world.hour >= 18 or loaves == 0" },
    },
  },
}

return wits.brain {
  name = "baker",
  blackboard = { name = "Berta", pos = HOME, speed = 4, loaves = 0, gold = 0 },
  root = wits.priority {
    wits.guard("world.ogre",
      wits.sequence { name = "hide", wits.move_to(HOME), wits.wait(math.huge) }),
    day, -- starts afresh at "sleep", which leads to whatever the hour calls for
  },
}
