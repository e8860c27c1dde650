-- Plays the first game of docs/love.md, in LÖVE, and prints TAP. It takes the place of the game's
-- main.lua, which becomes real_main.lua.
require "real_main"

-- Where the dog is drawn after a while, and the texts.
local function after(seconds)
  local drawn = {}
  function love.graphics.circle(_, x, y) drawn.place = ("%.0f, %.0f"):format(x, y) end
  function love.graphics.print(text) drawn[#drawn + 1] = text end
  for _ = 1, seconds * 64 do love.update(1 / 64) end
  love.draw()
  return drawn
end

local function expect(name, holds, drawn)
  print(("%s - the dog %s"):format(holds and "ok" or "not ok", name))
  if not holds then print("# " .. drawn.place .. ": " .. table.concat(drawn, "; ")) end
end

function love.run()
  love.mousepressed(100, 300)
  local drawn = after(1)
  expect("runs, and says why", drawn.place == "200, 300" and drawn[1]:find "move_to", drawn)
  drawn = after(1)
  expect("barks at the ball", drawn.place == "100, 300" and drawn[2] == "Woof!", drawn)
  drawn = after(1)
  expect("stops barking", not drawn[2] and not drawn[1]:find "bark", drawn)
  local world = require "wits_ffi".world { scripts = "ai" }
  local _, problem = pcall(world.load_file, world, "dog.lua")
  expect("is not found by a short path, and the error says why", problem:find 'begin with "ai/"',
    { problem, place = "" })
  print "1..4"
  return function() return 0 end
end
