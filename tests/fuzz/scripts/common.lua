-- What the fuzzed games' brains share.
local wits = require "wits"

local common = {}

-- Whether this run of a script is to differ from the last, so that reloads and loads meet edits.
function common.edited(script)
  local runs = rawget(_G, "runs") or {}
  rawset(_G, "runs", runs)
  runs[script] = (runs[script] or 0) + 1
  return runs[script] % 2 == 0
end

function common.brain(name, root, options)
  options = options or {}
  local keys = options.blackboard or {}
  keys.x, keys.count, keys.flag = keys.x or 0, wits.key("integer", 0), false
  keys.pos, keys.goal, keys.speed = wits.vec(), wits.vec(5, 4), 2
  keys.team, keys.mate, keys.way = "red", wits.key "agent", wits.key "path"
  options.name, options.root, options.blackboard = name, root, keys
  return wits.brain(options)
end

return common
