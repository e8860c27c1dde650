-- The brains. They run in the Lua 5.4 of Wits, not in LÖVE's. Edit them and press F6.
local wits = require "wits"
local habits = require "habits"

local settle = wits.act("settle", function(self)
  self.penned = true
  self:emit("penned")
end)

local sheep = wits.brain {
  name = "sheep",
  blackboard = {
    pos = wits.vec(), facing = wits.vec(1, 0), speed = 2.6, penned = false,
    leader = wits.key "agent", call = wits.key "vec",
  },
  senses = {
    eyes = wits.sight { range = 3.5, cone = 240, tag = "shepherd", into = "leader",
                        unless = "penned" },
    ears = wits.hearing { noticed = "whistled" },
  },
  on = { whistled = function(self, place) self.call = place end },
  root = wits.priority {
    wits.guard("penned", habits.roam("world.pen", 1.5)),
    wits.guard("distance(pos, world.pen) < 2", settle),
    wits.chase("leader", { within = 0.8, separation = 0.7 }):named "follow",
    wits.guard("call", wits.sequence {
      wits.succeed(wits.move_to("call", { within = 1 }):named "come"),
      wits.set "call = nil",
    }),
    habits.roam("pos", 2),
  },
}

-- With no root it never runs: it is the player, as the sheep see her.
local shepherd = wits.brain {
  name = "shepherd", tags = "shepherd", blackboard = { pos = wits.vec() },
}

return { sheep, shepherd }
