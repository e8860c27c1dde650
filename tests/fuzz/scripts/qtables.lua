local wits = require "wits"

local moves = wits.qtable {
  name = "moves", choices = { "left", "right", "sit down" }, state_limit = 8,
  exploration = 0.5, decay = 0.9,
}

return wits.brain {
  name = "pupil", blackboard = { x = 0 },
  root = wits.learner { table = moves, state = "x", reward = "x", terminal = "x > 1", choices = {
    left = wits.set "x = x - 1", right = wits.set "x = x + 1", ["sit down"] = wits.wait(1),
  } },
}
