-- The rules of the game, and all its calls of Wits. main.lua has the keys and the drawing.
local wits = require "wits_ffi"
local vec = wits.vec

local Game = {}
Game.__index = Game

Game.FIELD = {
  "####################",
  "#......#...........#",
  "#......#...........#",
  "#..........~~~.....#",
  "#.........~~~~.....#",
  "#..####....~~......#",
  "#.....#......=====.#",
  "#.....#......=...=.#",
  "#................=.#",
  "#................=.#",
  "#............=...=.#",
  "####################",
  legend = {
    ["~"] = { cost = math.huge, opaque = false }, -- a pond
    ["="] = { cost = math.huge, opaque = false }, -- a fence
  },
}

local SPEED, PEN, SHEPHERD = 3, vec(15, 8.5), 1
local FLOCK = { vec(3, 2), vec(9, 2), vec(16, 2), vec(2, 7), vec(17, 4) }

function Game.new()
  local game = setmetatable({ grazing = {}, penned = 0, flock = #FLOCK }, Game)
  game.world = wits.world {
    seed = 1,
    scripts = "ai",
    map = wits.grid(Game.FIELD),
    blackboard = { pen = PEN },
    on_error = function(err) game.notice = err.message:match "[^\n]*" end,
  }
  game.world:load_file "ai/sheep.lua"
  game.shepherd = game.world:spawn("shepherd", { pos = vec(9, 9) })
  game.shepherd:set_host_id(SHEPHERD)
  for _, place in ipairs(FLOCK) do
    game.world:spawn("sheep", { pos = place })
  end
  return game
end

function Game:sheep()
  local list = {}
  for _, agent in ipairs(self.world:agents()) do
    list[#list + 1] = agent ~= self.shepherd and agent or nil
  end
  return list
end

local function is_grass(place)
  local x, y = math.floor(place.x + 0.5), math.floor(place.y + 0.5)
  return Game.FIELD[y + 1]:sub(x + 1, x + 1) == "."
end

function Game:walk(direction, dt)
  local stride = direction * (SPEED * dt / math.max(direction:length(), 1))
  for _, part in ipairs { vec(stride.x, 0), vec(0, stride.y) } do -- slides along walls
    local to = self.shepherd.pos + part
    if is_grass(to) then self.shepherd.pos = to end
  end
end

-- The host act "graze": it starts and is cancelled by the queue, and the game completes it.
function Game:serve_commands(dt)
  for _, command in ipairs(self.world:commands()) do
    local starts = command.kind == "start"
    self.grazing[command.agent] = starts and { id = command.id, left = command.args[1] } or nil
  end
  for _, sheep in ipairs(self:sheep()) do
    local meal = self.grazing[sheep]
    if meal and meal.left > dt then
      meal.left = meal.left - dt
    elseif meal then
      self.world:complete(meal.id, true)
      self.grazing[sheep] = nil
    end
  end
end

function Game:step(direction, dt)
  self:walk(direction, dt)
  self.world:tick(dt)
  self:serve_commands(dt)
  for _, event in ipairs(self.world:emitted()) do
    if event.name == "penned" then self.penned = self.penned + 1 end
  end
end

function Game:whistle()
  self.shepherd:make_noise(self.shepherd, 7, "whistle")
end

function Game:save()
  local saved, problem = love.filesystem.write("quick.save", self.world:save())
  self.notice = saved and "Saved." or problem
end

-- Commands that were unfinished start again by the queue, so `grazing` needs no saving.
function Game:load()
  local bytes = love.filesystem.read "quick.save"
  local loaded, problem = nil, "There is no save yet."
  if bytes then loaded, problem = self.world:load(bytes) end
  self.notice = loaded and "Loaded." or problem
  self.penned = 0
  for _, agent in ipairs(self.world:agents()) do
    if agent:host_id() == SHEPHERD then
      self.shepherd = agent
    elseif agent.penned then
      self.penned = self.penned + 1
    end
  end
end

function Game:reload()
  local reloaded, problem = self.world:reload_file "ai/sheep.lua"
  self.notice = reloaded and "Reloaded." or problem
end

return Game
