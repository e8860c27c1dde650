-- Rabbits graze and foxes hunt them, for ten minutes in a valley.
--   wits run examples/ecosystem [--ticks N] [--seed N]
--   wits sweep examples/ecosystem --seeds 1..20 --set foxes=0..4 --plot valley.html

local wits = require "wits"
local species = require "species"
local valley = require "valley"

local SEEDS, DT = 60, 0.25

local function setup(world, play)
  local wind = world:spawn(valley.wind)
  for _ = 1, SEEDS do
    valley.sow(wind)
  end
  local function release(brain, count, names)
    for i = 1, count do
      world:spawn(brain, { name = names[i], pos = valley.somewhere(wind),
        hunger = wind:random(20, 60), energy = wind:random(30, 100), broody = wind:random(0, 60) })
    end
  end
  release(species.fox, play.parameters.foxes, { "Vixen", "Tod" })
  release(species.rabbit, play.parameters.rabbits, { "Hazel", "Clover" })
  return { events = {}, minutes = { valley.census(world) } }
end

local function step(game, play)
  for _, event in ipairs(play.world:emitted()) do
    local who = event.payload
    local what = who.kind .. " " .. event.name
    game.events[what] = (game.events[what] or 0) + 1
    if who.name then
      play:note(who.name .. (event.name == "eaten" and " is eaten." or " starves."))
    end
  end
  if play.world:now() + DT >= 60 * #game.minutes then
    table.insert(game.minutes, valley.census(play.world))
  end
end

local function picture(game, play)
  local lines = { valley.draw(play.world), "", "minute  plants  foxes       rabbits" }
  for i, count in ipairs(game.minutes) do
    lines[#lines + 1] = ("%6d  %6d  %-10s  %s")
      :format(i - 1, count.plant, ("F"):rep(count.fox), ("r"):rep(count.rabbit))
  end
  return table.concat(lines, "\n")
end

local function summary(game, play)
  local count, lines = valley.census(play.world), { "the valley's accounts are" }
  for _, kind in ipairs { "rabbit", "fox" } do
    local function were(what) return game.events[kind .. " " .. what] or 0 end
    lines[#lines + 1] = ("  %-6s  %2d alive, %3d born, %2d eaten, %2d starved")
      :format(kind, count[kind], were "born", were "eaten", were "starved")
  end
  return table.concat(lines, "\n")
end

local function results(game, play)
  local count = valley.census(play.world)
  return {
    rabbits_left = count.rabbit, foxes_left = count.fox, eaten = game.events["rabbit eaten"] or 0,
  }
end

return wits.scene {
  name = "Ecosystem",
  map = valley.map,
  brains = { species.plant, species.rabbit, species.fox },
  ticks = 2400,
  dt = DT,
  seed = 2,
  parameters = { rabbits = 16, foxes = 2 },
  setup = setup,
  step = step,
  picture = picture,
  summary = summary,
  results = results,
}
