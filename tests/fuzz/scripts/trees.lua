-- Leaves, trees, machines and events.
local common = require "common"
local wits = require "wits"

local edited = common.edited "trees"
local rest = wits.wait(edited and 2 or 1):named(edited and "doze" or "rest")

local tally = wits.action {
  name = "tally",
  update = function(self)
    local memory = self:memory()
    memory.ticks = (memory.ticks or 0) + 1
    self.bag.owner, self.bag[1] = self, self.pos
    return memory.ticks < 3 and wits.RUNNING
  end,
  stop = function(self, reason) self:emit("stopped", reason) end,
}

local errand = wits.act("errand", function(self)
  self:defer(function() self.count = self.count + 1 end)
  self:step("ask", function() return wits.game.ask(self, "way", self.pos) end)
  self:every(1.5, "bell", { loud = true })
  self:run(wits.sequence { rest, wits.host "work" (self.x) })
  self:receive("bell", 2)
  self:await "x < 3"
  print(self.x)
  assert(not self.flag, "flagged")
end)

return {
  common.brain("crowd", wits.priority {
    wits.guard("x > 2", wits.cooldown(2, wits.sequence { wits.host "herd", wits.set "x = 0" })),
    wits.resumable(wits.random {
      wits.loop(2, wits.sequence { rest, wits.set "x = x + 1" }),
      wits.timeout(1, wits.retry(3, wits.fail(wits.delay(0.5, "flag")))),
      wits.once(wits.succeed(wits.until_fail(wits.invert(rest)))),
    }),
  }),
  common.brain("servant", wits.parallel {
    errand,
    wits.slot("hand", wits.scope({ own = 1 }, wits.select { "own > 1", tally })),
    wits.switch("count % 3", {
      [0] = wits.uninterruptible(1, wits.host "order" ("tea", 2)),
      default = edited and rest or wits.host "work",
    }),
  }, {
    blackboard = { bag = {}, [edited and "new" or "old"] = 1 },
    on = { bell = function(self) self.x = self.x + 1 end },
    watch = { x = function(self, new) self:emit("changed", new) end },
  }),
  common.brain("clerk", wits.machine {
    initial = "idle", history = true,
    any = { { to = "shut", when = "flag", held = 1 } },
    states = {
      idle = { { to = "busy", after = 1 }, { to = "busy", on = "bell", into = "x" }, run = rest },
      busy = { { to = "idle", done = "any" }, { to = "shut", weight = 0.2, every = 1 },
        keys = { spent = 0 }, run = wits.host "work", exit = function() wits.game.ask() end },
      shut = { final = "success" },
    },
  }, { rate = 1, open = true }),
}
