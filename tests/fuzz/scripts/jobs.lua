-- Job boards, workers and reservations.
local common = require "common"
local wits = require "wits"

local edited = common.edited "jobs"

local saw = wits.job {
  name = "saw", category = "craft", args = { at = wits.vec(2), x = 1 }, cares = { "bell" },
  retry = { tries = 3 }, wanted = "job.x < 9",
  run = wits.reserve("'bench'", wits.sequence { wits.host "work", wits.wait(edited and 1 or 2) },
    { capacity = 1, wait = true }),
  on_end = function() wits.game.ask() end,
}
local haul = wits.job {
  name = "haul", cost = function(self) return self.count end, can = "not flag",
  run = wits.reserve_nearest("log", "mate", wits.host "order"),
}
local nap = wits.job { name = "nap", run = wits.sequence { wits.wait(1), wits.set "x = 0" } }

return {
  common.brain("sawyer", wits.worker {
    jobs = { saw, haul }, prefer = { "craft" },
    needs = { { job = nap, key = "x", low = 2, urgent = 4 } },
    idle = { wits.wait(1), { run = wits.host "work", weight = 2 } },
  }, { blackboard = { x = wits.need { rate = 1, max = 5 } } }),
  common.brain("foreman", wits.act("order", function(self)
    local first = self:board():post(saw, {}, { crew = edited and 2 or 1 })
    self:board():post(haul, {}, { after = { first } })
    self:board():post(haul, {}, { priority = "high" })
    self:reserve(self.pos)
    self:receive("job_done", 4)
  end)),
  common.brain("log", nil, { tags = { "log" } }),
}
