-- One of the game's own scripts. The game gives it `world` and `say`, and calls its two functions.
-- luacheck: read globals world say, globals on_bought on_closing

local shopper = require "shopper"
local takings = {}

world:spawn(shopper, { name = "Ann", way = 1 })
world:spawn(shopper, { name = "Bo", way = 2, wants = "cheese" })
world:spawn(shopper, { name = "Cy", way = 3 })

function on_bought(who, item)
  takings[#takings + 1] = item
  say(who, ("I have %s, and %d gold left"):format(item, who.gold))
end

function on_closing()
  print("Sold: " .. table.concat(takings, ", "))
end
