-- A boss. Each phase is a state with a tree of its own, and lost health leads on to the next.

local wits = require "wits"

local roar = wits.act("roar", function(self, news)
  self:step("tell the game", function() self:emit("news", news) end)
  self:wait(1)
end)

local club = wits.attack("foe", { range = 1.5, cooldown = 2, damage = 10 }):named "club"
local hurl = wits.attack("foe", { range = 8, cooldown = 1, damage = 6 }):named "hurl"
local bite = wits.attack("foe", { range = 1.5, cooldown = 0.5, damage = 6 }):named "bite"

-- No transition cuts the roar short. A state's act runs once and an attack ends with its hit, so
-- the fighting is in a loop.
local function phase(news, attack)
  return wits.sequence {
    wits.uninterruptible(1, roar(news)),
    wits.loop(wits.priority { attack, wits.chase "foe" }),
  }
end

return wits.brain {
  name = "ogre",
  blackboard = {
    name = "Ogre", pos = wits.vec(30, 5), speed = 2, health = 300, foe = wits.key "agent",
  },
  root = wits.machine {
    initial = "brawl",
    states = {
      brawl = {
        run = phase("An ogre comes to market with a club.", club),
        { to = "siege", when = "health <= 200" },
      },
      siege = {
        run = phase("The ogre starts to hurl barrels.", hurl),
        { to = "frenzy", when = "health <= 100" },
      },
      frenzy = {
        run = phase("The ogre goes into a frenzy.", bite),
        enter = function(self) self.speed = 5 end,
      },
      dead = { final = "failure", enter = function(self) self:world():despawn(self) end },
    },
    any = { { to = "dead", when = "health <= 0" } },
  },
}
