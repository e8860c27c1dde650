-- The colony's kinds of job. Iron lies in a lump, is carried, is in a hold's stock, or is used up.

local wits = require "wits"
local land = require "land"

local VEC, AGENT = wits.key "vec", wits.key "agent"
local RETRY = { pause = 1, longest = 10 }
local HAS_IRON = "iron + home.iron > 0"

local work = {}

work.lump = wits.brain { name = "lump", tags = "lump", blackboard = { pos = wits.vec() } }

-- Leaves a lump of iron on the floor, and orders it to be hauled.
function work.drop_iron(hold, pos)
  local item = hold:world():spawn(work.lump, { pos = land.floor(hold:map(), pos) })
  hold:board():post(work.haul, { item = item, hold = hold })
end

local function tally(job, ending)
  if ending == "done" then
    job.hold.done = job.hold.done + 1
  end
end

-- A kind of job that a hold orders, and its own dwarves do.
local function order(kind)
  kind.args.hold, kind.retry, kind.on_end = AGENT, RETRY, tally
  kind.can, kind.within = "home == job.hold" .. (kind.can and " and " .. kind.can or ""), land.WIDTH
  return wits.job(kind)
end

-- Mining: a miner that is called away goes on later from where it stopped.

local dig = wits.act("dig", function(self)
  self:wait(2.5)
  local job = self:job()
  local _, material = self:map():get(job.at)
  self:map():set(job.at, "air")
  self.dug = self.dug + 1
  if material == land.ORE then
    job.hold.ore = job.hold.ore + 1
    work.drop_iron(job.hold, job.at)
  elseif material == land.GEM then
    self:emit("news", self.name .. " digs out the gem.")
  end
end)

work.mine = order {
  name = "mine", args = { at = VEC },
  run = wits.resumable(wits.sequence { wits.move_to("job.at", { next_to = true }), dig }),
}

-- Hauling. The stockpile is where the hold stands.

local to_stockpile = wits.move_to "home"

local pick_up = wits.act("pick_up", function(self)
  self:wait(0.5)
  self:world():despawn(self:job().item)
  self.iron = self.iron + 1
end)

local put_away = wits.select {
  "iron == 0",
  wits.sequence { to_stockpile, wits.set "home.iron = home.iron + iron; iron = 0" },
}

work.haul = order {
  name = "haul", args = { item = AGENT }, place = "item",
  run = wits.sequence {
    wits.select {
      "not job.item",
      wits.reserve("job.item",
        wits.sequence { wits.move_to("job.item", { next_to = true }), pick_up }),
    },
    put_away,
  },
}

-- The job of a dwarf that is left with iron in its hands.
work.stow = wits.job { name = "stow", retry = RETRY, run = put_away }

-- Building: a funnel, written from the goal backwards. It takes up the work at whatever stage the
-- dwarf is, so nothing says what to do when the iron is lost on the way.

work.trap = wits.brain {
  name = "trap", tags = "trap",
  blackboard = { pos = wits.vec(), prey = AGENT },
  senses = { wire = wits.sight { range = 1, every = 0.25, tag = "goblin", into = "prey" } },
  root = wits.attack("prey", { range = 1, cooldown = 2, damage = 25 }),
}

local hammer = wits.act("hammer", function(self)
  self:wait(3)
  self.iron, self.home.traps, self.built = self.iron - 1, self.home.traps + 1, true
  self:world():spawn(work.trap, { pos = self:job().at })
  self:emit("news", self.name .. " builds a trap.")
end)

local fetch_iron = wits.reserve("home", wits.priority {
  wits.guard("pos == home.pos", wits.delay(0.5, wits.set "home.iron = home.iron - 1; iron = 1")),
  to_stockpile,
}, { key = "iron", amount = 1 }):named "fetch_iron"

local funnel = wits.priority {
  wits.guard("iron > 0 and pos == job.at", hammer),
  wits.guard("iron > 0", wits.move_to "job.at"),
  wits.guard("iron == 0", fetch_iron),
}

work.build = order {
  name = "build", args = { at = VEC }, can = HAS_IRON,
  run = wits.scope({ built = false },
    wits.sequence { wits.until_fail(wits.guard("not built", funnel)), "built" }),
}

-- Crafting: the planner works out the steps, and skips those that are not needed.

local smithy = wits.domain {
  facts = {
    "forged", has_iron = "iron > 0", at_forge = "pos == job.at", hot = "home.fire > 0",
  },
  actions = {
    { name = "fetch", gives = "has_iron, not at_forge", cost = 5, watch = false,
      run = wits.sequence { wits.until_fail(wits.guard("iron == 0", fetch_iron)), "iron > 0" } },
    { name = "walk", gives = "at_forge", cost = 5, run = wits.move_to "job.at" },
    { name = "stoke", needs = "at_forge", gives = "hot", cost = 2,
      run = wits.delay(2, wits.set "home.fire = 100") },
    { name = "forge", needs = "at_forge and hot and has_iron", gives = "forged", cost = 4,
      run = wits.delay(4, wits.set "iron = iron - 1; home.axes = home.axes + 1; forged = true") },
  },
}

work.craft = order {
  name = "craft", args = { at = VEC }, can = HAS_IRON,
  run = wits.scope({ forged = false }, wits.planner { domain = smithy, goal = "forged" }),
}

-- Guarding: a dwarf that loses its nerve fails, and the board sends another.

local fight = wits.priority {
  wits.attack("job.foe", { range = 1.5, damage = "10 + 5 * home.axes" }),
  wits.chase "job.foe",
}

work.guard = order {
  name = "guard", args = { foe = AGENT }, place = "foe",
  run = wits.sequence {
    wits.until_fail(wits.guard("job.foe and fear < 60", fight)),
    "not job.foe",
  },
}

return work
