-- Agents that ask again as soon as they have an answer. The host gives them new questions.
local wits = require "wits"

local traveller = wits.brain {
  name = "traveller",
  blackboard = { pos = wits.vec(), goal = wits.vec(), path = wits.key "path" },
  root = wits.find_path { to = "goal", into = "path" },
}

local counters, actions = {}, {}
for i, name in ipairs { "wood", "stone", "iron" } do
  counters[name] = { max = 30 }
  actions[i] = { name = "fetch_" .. name, gives = name .. " + 1", cost = "effort + " .. i,
    run = wits.check "false" }
end

local gatherer = wits.brain {
  name = "gatherer",
  blackboard = { wood = 0, stone = 0, iron = 0, effort = 1 },
  root = wits.planner {
    domain = wits.domain { counters = counters, actions = actions },
    goal = "wood >= 25 and stone >= 25 and iron >= 25",
    set_aside = 0,
  },
}

return { traveller, gatherer }
