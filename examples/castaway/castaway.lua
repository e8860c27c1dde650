-- A castaway who is told what she can do, but not in which order.

local wits = require "wits"

local castaway = {}

castaway.domain = wits.domain {
  name = "island",
  facts = { "axe", "fire", "fish", "raft", fed = "hunger < 60", starving = "hunger > 95" },
  counters = { wood = { max = 8 } },
  writes = true,
  actions = {
    { name = "make_axe", gives = "axe", cost = 4, run = wits.wait(4) },
    { name = "chop", needs = "axe", gives = "wood + 3", cost = 2, run = wits.wait(2) },
    { name = "comb_beach", gives = "wood + 1", cost = 3, run = wits.wait(3) },
    { name = "light_fire", needs = "wood >= 1", gives = "fire, wood - 1",
      available = "not world.rain", run = wits.wait(1) },
    { name = "catch_fish", gives = "fish", cost = 3, run = wits.wait(3) },
    { name = "cook", needs = "fish and fire", gives = "fed, not fish", cost = 2,
      run = wits.delay(2, wits.set "hunger = 0") },
    { name = "build_raft", needs = "wood >= 6", gives = "raft, wood - 6", cost = 5,
      run = wits.wait(5) },
    { name = "burn_raft", needs = "raft", gives = "fire, not raft", run = wits.wait(1) },
  },
  -- Without this rule, in the rain she would build a raft just to burn it.
  forbid = { { action = "burn_raft", when = "not starving" } },
}

castaway.brain = wits.brain {
  name = "castaway",
  blackboard = {
    axe = false, fire = false, fish = false, raft = false, wood = 0,
    hunger = wits.need { rate = 2, default = 49 },
  },
  root = wits.planner {
    domain = castaway.domain,
    goals = {
      { name = "a meal", goal = "fed", priority = 1 },
      { name = "escape", goal = "raft" },
    },
  },
}

return castaway
