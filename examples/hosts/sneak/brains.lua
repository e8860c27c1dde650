-- Edit this while the game runs. A reload keeps the values of keys, so what you tune is in locals.

local wits = require "wits"
local vec = wits.vec

local WALKING, HURRYING, CHASING = 1.6, 2.6, 3.8 -- tiles a second; the thief runs at 4.6

local look_around = wits.host "look_around" -- the game turns the guard, for so many seconds

local function feeling(mood, act)
  return wits.sequence { wits.set(("mood = %q"):format(mood)), act }
end

local patrol = wits.loop(wits.sequence {
  wits.move_to("beat", { speed = WALKING }),
  look_around(1.4),
  wits.move_to("post", { speed = WALKING }),
  look_around(1.4),
}):named "patrol"

local search = wits.sequence {
  name = "search",
  wits.succeed(wits.move_to("lead", { speed = HURRYING, within = 0.5 })),
  look_around(2.8),
  wits.set "lead = nil",
}

local chase = wits.sequence {
  wits.chase("target", { speed = CHASING, within = 0.6 }):named "chase",
  wits.act("grab", function(self) self:emit "caught" end),
}

local guard = wits.brain {
  name = "guard",
  tags = "guard",
  blackboard = {
    name = "guard", pos = vec(), facing = vec(1, 0), post = vec(), beat = vec(), -- the game writes
    desired_velocity = vec(), mood = "calm", -- wits: ignore, as the game reads these
    target = wits.key "agent", lead = wits.key "vec",
  },
  senses = {
    eyes = wits.sight { range = "world.torch", cone = 70, tag = "thief", -- as wide as TORCH_CONE
                        into = "target", place_into = "lead" },
    ears = wits.hearing { muffle = 0.5, place_into = "lead", noticed = false },
  },
  on = {
    noticed = function(self)
      for _, other in ipairs(self:near(self, 9, { tag = "guard" })) do
        other:send("alarm", self.lead)
      end
    end,
    alarm = function(self, place) self.lead = place end,
  },
  root = wits.priority {
    wits.guard("target", feeling("alarmed", chase)),
    wits.guard("lead", feeling("curious", search)),
    feeling("calm", patrol),
  },
}

-- The player is an agent with no acts, so that it can be seen and heard.
local thief = wits.brain {
  name = "thief",
  tags = "thief",
  blackboard = { name = "you", pos = vec() },
}

return { guard, thief }
