-- Utility, desires, task networks, planners and learners.
local common = require "common"
local wits = require "wits"

local edited = common.edited "minds"
local rest = wits.wait(1):named(edited and "doze" or "rest")
local moves = wits.qtable { name = "moves", choices = { "left", "right" }, exploration = 0.5 }

local lamp = wits.domain {
  name = "lamp", facts = { "flag", "lit" }, counters = { count = { max = 3 } }, writes = true,
  actions = {
    { name = "fill", gives = "count + 1", run = wits.host "work", cost = "1 + abs(x)" },
    { name = edited and "trim" or "clean", gives = "flag", run = rest },
    { name = "light", needs = "flag and count >= 2", gives = "lit", run = wits.host "order" },
  },
}

return {
  lamp,
  common.brain("chooser", wits.desires {
    { name = "eat", when = "hunger > 2", go_on = "hunger > 0", priority = 1, reads = { "x" },
      run = wits.sequence { rest, wits.set "hunger = 0; seen = 'food'" } },
    { name = edited and "play" or "toil", run = wits.utility { inertia = 0.2, pick = "weighted",
      { run = rest, min_time = 1,
        { input = "hunger", range = { 0, 4 }, curve = wits.curve.power(2) } },
      { run = wits.host "work", into = "mate",
        each = function(self) return self:world():agents() end,
        { input = "distance(pos, mate.pos)", range = { 0, 9 } } },
    } },
  }, {
    blackboard = { hunger = wits.need { rate = 1, max = 4 },
      seen = wits.belief("string", nil, { expires = 2 }) },
    sensors = {
      feel = { sense = function(self) return self:random(3) end, every = 1, into = "x" },
    },
  }),
  common.brain("pupil", wits.htn { root = "day", tasks = {
    day = { { when = "x < 2", "study", "evening" }, { "sleep" } },
    evening = { later = true, edited and { "sleep", "study" } or { "sleep" } },
    study = { effect = "x = x + 1", run = wits.learner { table = moves, state = "count % 2",
      reward = "count", max_steps = 3,
      choices = { left = rest, right = wits.set "count = count + 1" } } },
    sleep = { effect = "x = 0", run = rest },
  } }),
  common.brain("schemer", wits.planner { domain = lamp, patience = 1, goals = {
    { goal = "lit" }, { goal = "count >= 3", when = "x > 1", priority = 1 },
  } }, { blackboard = { lit = false } }),
}
