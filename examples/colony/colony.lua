-- The colony as a scene, with any number of holds. They share one map and one board.

local wits = require "wits"
local creatures = require "creatures"
local hold = require "hold"
local land = require "land"
local view = require "view"
local work = require "work"

local function step(_, play)
  for _, event in ipairs(play.world:emitted()) do
    play:note(event.payload)
  end
end

local function summary(holds)
  local first = holds[1]
  return ("orders done %d, ore mined %d, traps %d, axes %d, iron in stock %d.")
    :format(first.done, first.ore, first.traps, first.axes, first.iron)
end

local function results(holds, play)
  local first = holds[1]
  return {
    orders = first.done, ore = first.ore, traps = first.traps, axes = first.axes,
    dwarves = #play.world:near(first.pos, math.huge, { tag = "dwarf" }),
  }
end

return function(count)
  return wits.scene {
    name = "Colony",
    live = true,
    ticks = 1200,
    dt = 0.1,
    seed = 1,
    map = function() return land.map(count) end,
    brains = { creatures.goblin, work.lump, work.trap },
    parameters = { iron = 0 }, -- in stock at the start
    setup = function(world, play)
      local holds = {}
      for i, corner in ipairs(land.corners(count)) do
        holds[i] = hold.found(world, corner)
        holds[i].iron = play.parameters.iron
      end
      return holds
    end,
    step = step,
    picture = function(holds) return view(holds[1]) end,
    summary = summary,
    results = results,
  }
end
