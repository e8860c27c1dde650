-- Shepherd: lead the sheep into the pen. Copy the folder wits_ffi here and run `love .`
local Game = require "game"
local wits = require "wits_ffi"
local gfx = love.graphics

local CELL, DT = 40, 1 / 60
local HELP = "Arrows: walk    Space: whistle    Tab: overlay    F5: save    F9: load    F6: reload"
local GROUND = {
  ["."] = { 0.36, 0.56, 0.3 }, ["#"] = { 0.14, 0.3, 0.16 },
  ["~"] = { 0.3, 0.5, 0.74 }, ["="] = { 0.5, 0.35, 0.2 },
}
local LAYERS = { label = { 0.05, 0.05, 0.05 }, path = { 1, 0.85, 0.3 }, sight = { 1, 1, 1, 0.3 } }

local game, overlay, owed = nil, false, 0

function love.load()
  game = Game.new()
end

local function axis(less, more)
  return (love.keyboard.isDown(more) and 1 or 0) - (love.keyboard.isDown(less) and 1 or 0)
end

-- Fixed steps, so that the same keys give the same game at any frame rate.
function love.update(dt)
  owed = math.min(owed + dt, 0.25)
  while owed >= DT do
    game:step(wits.vec(axis("left", "right"), axis("up", "down")), DT)
    owed = owed - DT
  end
end

function love.keypressed(key)
  local action = ({ space = game.whistle, f5 = game.save, f9 = game.load, f6 = game.reload })[key]
  game.notice = nil
  if action then action(game) end
  if key == "tab" then overlay = not overlay end
  if key == "escape" then love.event.quit() end
end

function love.quit()
  game.world:close()
end

local function pixels(place)
  return (place.x + 0.5) * CELL, (place.y + 0.5) * CELL
end

local function disc(colour, place, radius)
  local x, y = pixels(place)
  gfx.setColor(colour)
  gfx.circle("fill", x, y, radius * CELL)
end

local function draw_field()
  for y, row in ipairs(Game.FIELD) do
    for x = 1, #row do
      gfx.setColor(GROUND[row:sub(x, x)])
      gfx.rectangle("fill", (x - 1) * CELL, (y - 1) * CELL, CELL, CELL)
    end
  end
  disc({ 0.75, 0.68, 0.38 }, game.world.pen, 1.4)
  for _, sheep in ipairs(game:sheep()) do
    local meal = game.grazing[sheep]
    local neck = meal and 0.34 + 0.05 * math.sin(meal.left * 12) or 0.26
    disc({ 0.95, 0.95, 0.9 }, sheep.pos, 0.3)
    disc({ 0.15, 0.13, 0.13 }, sheep.pos + sheep.facing * neck, 0.14)
  end
  disc({ 0.75, 0.2, 0.2 }, game.shepherd.pos, 0.32)
  disc({ 0.95, 0.8, 0.5 }, game.shepherd.pos, 0.18)
end

local function draw_overlay()
  for _, shape in ipairs(game.world:overlay(nil, { "label", "path", "sight" })) do
    local x, y = pixels(shape.from)
    gfx.setColor(LAYERS[shape.layer])
    if shape.text then
      gfx.printf(shape.text, math.floor(x) - 100, math.floor(y) - 30, 200, "center")
    else
      gfx.line(x, y, pixels(shape.to))
    end
  end
end

local function status()
  if game.penned == game.flock then return "All the sheep are in." end
  for _, sheep in ipairs(overlay and game:sheep() or {}) do
    if sheep.pos:distance(game.shepherd.pos) < 3 then return sheep:why() end
  end
  return "Sheep follow you while they see you. Lead them onto the straw."
end

function love.draw()
  draw_field()
  if overlay then draw_overlay() end
  local top = #Game.FIELD * CELL
  gfx.setColor(1, 1, 1)
  gfx.print(("%d of %d in the pen"):format(game.penned, game.flock), 8, 12)
  gfx.printf(HELP, 0, 12, gfx.getWidth() - 8, "right")
  gfx.printf(game.notice or status(), 8, top + 4, gfx.getWidth() - 16)
end
