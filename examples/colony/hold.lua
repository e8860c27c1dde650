-- A hold is an agent too. It keeps the stock, stands at the stockpile, and plays the part of the
-- player, who gives the orders, and of fate.

local wits = require "wits"
local creatures = require "creatures"
local land = require "land"
local work = require "work"
local vec = wits.vec

local NAMES = { "Urist", "Dagna", "Brokk", "Nali", "Thora" }

local hold = {}

local function order(self, kind, letters, priority)
  for _, at in ipairs((land.find(self.corner, letters))) do
    self:board():post(kind, { at = at, hold = self }, { priority = priority })
  end
end

-- Rubble fills a cell of floor, crushes whoever is there, and has to be cleared.
function hold.cave_in(self, pos)
  local at = land.floor(self:map(), pos)
  if self:map():get(at) ~= "air" then
    return
  end
  self:map():set(at, "solid", land.RUBBLE)
  self:board():post(work.mine, { at = at, hold = self }, { priority = "high" })
  for _, victim in ipairs(self:world():near(at, 1, { tag = { "dwarf", "goblin" } })) do
    victim.health = land.cell(victim.pos) == at and 0 or victim.health
  end
end

local function raid(self)
  local gate = land.find(self.corner, "G")[1]
  for i = 1, 3 do
    local foe = self:world():spawn(creatures.goblin, { pos = gate, home = self, speed = 2 + i / 3 })
    self:board():post(work.guard, { foe = foe, hold = self }, { priority = "urgent" })
  end
end

local function event(news, happen)
  return wits.action {
    start = function(self)
      self:emit("news", news)
      happen(self)
    end,
  }
end

local function when(cond, act)
  return wits.priority { wits.guard(cond, act), wits.wait(math.huge) }
end

local brain = wits.brain {
  name = "hold", restart = false,
  blackboard = {
    corner = vec(), pos = vec(), larder = vec(), beds = vec(), inn = vec(),
    iron = 0, traps = 0, axes = 0, ore = 0, done = 0,
    fire = wits.need { rate = -5, default = 0 }, -- in the forge
  },
  root = wits.parallel {
    event("Orders: five galleries, and a gem that lies deep in the rock.", function(self)
      order(self, work.mine, "xo", "normal")
      order(self, work.mine, "$", "high")
    end),
    when("iron >= 2", event("Orders: two traps.", function(self)
      order(self, work.build, "T", "high")
    end)),
    when("traps == 2 and iron >= 2", event("Orders: two axes.", function(self)
      order(self, work.craft, "F", "high")
      order(self, work.craft, "F", "high")
    end)),
    wits.delay(40, event("Goblins! Guarding is urgent.", raid)),
    wits.delay(70, event("Orders: a tunnel to the gem.", function(self)
      order(self, work.mine, "t", "normal")
    end)),
    wits.delay(85, event("The roof of a gallery falls in.", function(self)
      hold.cave_in(self, land.find(self.corner, "x")[5])
    end)),
  },
}

-- Spawns a hold with its five dwarves and its bat.
function hold.found(world, corner)
  local function place(letter) return land.find(corner, letter)[1] end
  local home = world:spawn(brain,
    { corner = corner, pos = place "S", larder = place "L", beds = place "B", inn = place "I" })
  for i, name in ipairs(NAMES) do
    world:spawn(creatures.dwarf, {
      name = name, home = home,
      pos = land.floor(world:map(), corner + vec(i, 0, land.HEIGHT - 1)),
      hunger = home:random(0, 40), tiredness = home:random(0, 40), boredom = home:random(0, 40),
      loneliness = home:random(0, 40),
    })
  end
  world:spawn(creatures.bat, { pos = place "I" + vec(0, 0, 1) })
  return home
end

return hold
