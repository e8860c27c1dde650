-- `subject(use, source)` is a brain that puts an expression to one of its uses.
local wits = require "wits"

local function branch(source)
  return wits.priority { wits.guard(source, wits.wait(1):named "yes"), wits.wait(1):named "no" }
end

local uses = {
  branch,
  wits.set,
  function(source) return wits.set("x = " .. source) end,
  function(source) return wits.set("goal = " .. source) end,
  function(source) return wits.set("flag = " .. source) end,
  function(source)
    return wits.switch(source, { wits.wait(1), a = "flag", default = wits.wait(2) })
  end,
  function(source)
    return wits.utility { { run = wits.wait(1), { input = source, range = { -2, 2 } } },
      { run = wits.wait(2), weight = 0.5 } }
  end,
  function(source)
    local busy = wits.action { update = function() return wits.RUNNING end }
    return wits.priority { wits.guard(source, busy), wits.wait(9) }
  end,
}

rawset(_G, "subject", function(use, source)
  return wits.brain {
    name = "subject",
    blackboard = {
      x = 0, y = 0.5, count = wits.key("integer", 2), flag = false, name = "a", bag = {},
      pos = wits.vec(1, 2), goal = wits.key "vec", mate = wits.key "agent",
      unset = wits.key "number",
      hunger = wits.need { rate = 1, max = 3 }, seen = wits.belief("number", nil, { expires = 2 }),
    },
    root = uses[use % #uses + 1](source),
  }
end)

return wits.brain {}
