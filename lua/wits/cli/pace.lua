-- Keeps a play to real time.

local system = require "wits.cli.system"

-- A play that is further behind than this does not try to catch up.
local MOST_LAG = 0.25

---@param play wits.Play
---@param speed number times real time
---@param inspect wits.cli.Inspect? is served meanwhile
---@return fun() wait sleeps until the next tick is due
return function(play, speed, inspect)
  local due = system.clock()
  return function()
    due = math.max(due + play.dt / speed, system.clock() - MOST_LAG)
    if inspect then
      inspect:sleep(due - system.clock())
    else
      system.sleep(due - system.clock())
    end
  end
end
