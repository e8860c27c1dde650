-- Dwarves, goblins and the bat.

local wits = require "wits"
local work = require "work"
local vec = wits.vec

local creatures = { LEGS = wits.mover { walk = 1, jump = 2, climb = 1.5, fall = 0.5 } }

-- Whatever it carried is left behind. The engine frees its job and its reservations.
function creatures.kill(who)
  for _ = 1, who.iron do
    work.drop_iron(who.home, who.pos)
  end
  who.iron = 0
  who:world():despawn(who)
end

local mortal = {
  health = function(self, health)
    if health <= 0 then
      self:emit("news", self.name .. " is slain.")
      creatures.kill(self)
    end
  end,
}

-- A job of its own: to go somewhere, and stay until a need is met.
local function visit(name, place, seconds, relief)
  return wits.job {
    name = name, retry = { longest = 10 },
    run = wits.sequence { wits.move_to(place), wits.delay(seconds, wits.set(relief)) },
  }
end

local needs = {
  { key = "hunger", normal = 60, high = 85, job = visit("eat", "home.larder", 3, "hunger = 0") },
  { key = "tiredness", low = 60, high = 90,
    job = visit("sleep", "home.beds", 8, "tiredness = 0; health = 100") },
  { key = "fear", urgent = 60, job = visit("hide", "home.beds", 3, "fear = 0") },
  { key = "boredom", low = 70, high = 95, job = visit("drink", "home.inn", 3, "boredom = 0") },
  { key = "loneliness", low = 70, job = visit("chat", "home.inn", 4, "loneliness = 0") },
  { key = "iron", low = 1, job = work.stow },
}

-- An idle dwarf first stands for a moment, as its next job is often on the way.
local BREATHER = 0.5
local wander = wits.wander { radius = 4, pause = 1, speed = 2 }:named "wander"
local play = wits.act("play", function(self)
  self:wait(self:step("choose", function() return self:random(2, 4) end))
  self.boredom = self.boredom - 10
end)

creatures.dwarf = wits.brain {
  name = "dwarf", tags = "dwarf", mover = creatures.LEGS,
  blackboard = {
    name = "", pos = vec(), speed = 4, home = wits.key "agent", health = 100, iron = 0, dug = 0,
    hunger = wits.need { rate = 1 },
    tiredness = wits.need { rate = 0.6 },
    boredom = wits.need { rate = 0.7 },
    loneliness = wits.need { rate = 0.6 },
    fear = wits.need { rate = -2, default = 0 }, -- it grows with each blow
  },
  on = { hit = function(self) self.fear = self.fear + 18 end },
  watch = mortal,
  root = wits.worker {
    jobs = { work.mine, work.haul, work.build, work.craft, work.guard },
    needs = needs,
    idle = {
      wits.delay(BREATHER, wits.timeout(5, wander)),
      { run = wits.delay(BREATHER, play), weight = "boredom / 40" },
    },
  },
}

creatures.goblin = wits.brain {
  name = "goblin", tags = "goblin", mover = creatures.LEGS,
  blackboard = {
    name = "A goblin", pos = vec(), speed = 2, home = wits.key "agent", health = 100, iron = 0,
    prey = wits.key "agent",
  },
  senses = { eyes = wits.sight { range = 6, every = 0.5, tag = "dwarf", into = "prey" } },
  watch = mortal,
  root = wits.priority {
    wits.attack("prey", { range = 1.5, damage = 6, event = "hit" }),
    wits.chase "prey",
    wits.sequence { wits.move_to "home", wits.wait(2) },
  },
}

creatures.bat = wits.brain {
  name = "bat", tags = "bat", mover = wits.mover { walk = false, fly = 1 },
  blackboard = { pos = vec(), speed = 5 },
  root = wits.wander { radius = 8, pause = 0.5 },
}

return creatures
