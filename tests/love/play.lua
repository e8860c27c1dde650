-- Plays examples/hosts/love by its keys, in LÖVE, and prints TAP. It takes the place of the game's
-- main.lua, which becomes real_main.lua. With $WITS_PICTURE set, it writes a frame there.
local Game = require "game"
local wits = require "wits_ffi"

local game, held, count = nil, {}, 0
local new_game = Game.new
function Game.new()
  game = new_game()
  return game
end
require "real_main"
function love.keyboard.isDown(key) return held[key] end

local function expect(name, holds, detail)
  count = count + 1
  print(("%s %d - %s"):format(holds and "ok" or "not ok", count, name))
  if not holds then print("# " .. tostring(detail)) end
end

local function wait(seconds)
  for _ = 1, seconds * 60 do love.update(1 / 60) end
end

local function frame()
  local canvas = love.graphics.newCanvas()
  canvas:renderTo(function()
    love.graphics.clear(0, 0, 0, 1)
    love.draw()
  end)
  return canvas:newImageData()
end

local function colour_at(picture, place)
  local r, g, b = picture:getPixel((place.x + 0.5) * 40, (place.y + 0.5) * 40)
  return ("%.1f %.1f %.1f"):format(r + 0.01, g + 0.01, b + 0.01)
end

-- Walks along the map's path, and slowly enough for sheep to keep up.
local function walk_to(goal)
  for _, step in ipairs(assert(game.world:map():path(game.shepherd, goal))) do
    for _ = 1, 60 do
      local off = step.to - game.shepherd.pos
      held = { left = off.x < -0.1, right = off.x > 0.1, up = off.y < -0.1, down = off.y > 0.1 }
      if off:length() < 0.15 then break end
      love.update(1 / 60)
    end
    held = {}
    wait(0.15)
  end
end

local function check_start()
  wait(0.5)
  local sheep = game:sheep()[1]
  expect("a sheep grazes by a command", game.grazing[sheep] and sheep:why():find "graze")
  expect("it is drawn", colour_at(frame(), wits.vec(3, 2)) == "1.0 1.0 0.9")
  wait(3)
  expect("it moves on once the game completes that", sheep.pos ~= wits.vec(3, 2), sheep:why())
  held = { down = true }
  wait(1)
  held = {}
  local y = game.shepherd.pos.y
  expect("the keys walk the shepherd as far as the hedge", y > 10.4 and y < 10.5, y)
end

local function take_picture()
  love.keypressed "tab"
  local picture = frame()
  love.keypressed "tab"
  expect("the overlay is drawn", picture:getString() ~= frame():getString())
  if os.getenv "WITS_PICTURE" then
    local file = assert(io.open(os.getenv "WITS_PICTURE", "wb"))
    file:write(picture:encode("png"):getString())
    file:close()
  end
end

local function check_whistle()
  walk_to(wits.vec(8, 6))
  local sheep = game:sheep()[2]
  love.keypressed "space"
  wait(0.1)
  expect("a whistle calls a sheep", sheep.call == game.shepherd.pos, sheep:why())
  wait(0.5)
  take_picture()
  wait(3.5)
  expect("it comes", sheep.pos:distance(game.shepherd.pos) < 1.5, sheep:why())
end

local function check_save()
  love.keypressed "f9"
  expect("loading with no save says so", game.notice == "There is no save yet.", game.notice)
  love.keypressed "f5"
  local hash, place = game.world:hash(), game.shepherd.pos
  walk_to(wits.vec(8, 8))
  love.keypressed "f9"
  expect("a load brings the world back", game.world:hash() == hash and game.shepherd.pos == place)
  love.filesystem.write("quick.save", "junk")
  love.keypressed "f9"
  expect("a bad save changes nothing", game.notice ~= "Loaded." and game.world:hash() == hash)
end

-- LÖVE reads the save folder before the game's own, so a file there stands for an edit.
local function check_reload()
  local habits, hash = love.filesystem.read "ai/habits.lua", game.world:hash()
  love.filesystem.createDirectory "ai"
  love.filesystem.write("ai/habits.lua", "\nlocal = 1")
  love.keypressed "f6"
  expect("a broken module is refused by its line",
    game.notice:find "ai/habits.lua:2:" and game.world:hash() == hash, game.notice)
  love.filesystem.write("ai/habits.lua", (habits:gsub('"graze" %(2%)', '"graze" (50)')))
  love.keypressed "f6"
  wait(5)
  local meal = game.grazing[game:sheep()[3]]
  expect("an edited module takes effect", meal and meal.left > 40, game.notice)
  love.filesystem.remove "ai/habits.lua"
  love.keypressed "f6"
end

local function check_win()
  for round = 1, 3 * game.flock do
    local sheep = game:sheep()[(round - 1) % game.flock + 1]
    if not sheep.penned then
      walk_to(sheep.pos)
      love.keypressed "space"
      wait(1)
      walk_to(wits.vec(10, 8))
      walk_to(wits.vec(16, 9))
      wait(1)
    end
  end
  expect("leading each sheep to the pen wins", game.penned == 5, game.penned)
  expect("no script has failed", game.notice == nil, game.notice)
end

local function play()
  love.load()
  check_start()
  check_whistle()
  check_save()
  check_reload()
  check_win()
  print("# hash " .. tostring(game.world:hash()))
  love.quit()
end

function love.run()
  local played, problem = xpcall(play, debug.traceback)
  expect("the game runs to its end", played, problem)
  print("1.." .. count)
  return function() return 0 end
end
