-- A brain. It shares the game's Lua state, so it sees the game's globals, such as `say`.
-- luacheck: read globals say

local wits = require "wits"

local walk = wits.act("walk", function(self) self:wait(self.way) end)

local buy = wits.act("buy", function(self)
  local paid, price = pcall(wits.game.sell, self.wants)
  if paid then
    self.gold = self.gold - price
    self:emit("bought", self.wants)
  else
    say(self, "Oh, " .. price:gsub(".*: ", ""))
  end
  return paid
end)

return wits.brain {
  name = "shopper",
  blackboard = { name = "", wants = "bread", gold = 5, way = 1 },
  restart = false,
  root = wits.sequence { walk, wits.guard("gold > 0", buy) },
}
