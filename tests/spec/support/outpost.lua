-- A small game with something in each of the services of space, for saves that outlive a process.
local wits = require "wits"

local vec = wits.vec

local outpost = {}

local function soldier(name, root)
  return wits.brain {
    name = name, restart = false, root = root, remembers = { seconds = 60 },
    blackboard = { pos = vec(), speed = 4 }, scent = { strength = 2 },
    senses = { eyes = wits.sight { range = 3 }, ears = wits.hearing { every = 1 } },
    heat_maps = { danger = wits.heat_map { half_life = 7.5 } },
  }
end

outpost.brains = {
  soldier("runner", wits.token("gate", 1, wits.move_to(vec(0, 4)), { wait = true })),
  soldier("drifter", wits.move_to(vec(7, 4), { flow = true })),
}

function outpost.empty()
  return wits.world { path_budget = 5 }
end

function outpost.new()
  local world = outpost.empty()
  world:set_map(wits.grid { "........", "#######.", "........", ".#######", "........" })
  local men = { world:spawn(outpost.brains[1]), world:spawn(outpost.brains[1]) }
  world:squad { name = "watch", members = men }
  world:spawn(outpost.brains[2]):add_heat("danger", vec(), 8)
  men[1]:remember(vec(5, 2), "well")
  return world
end

function outpost.play(world, ticks)
  for _ = 1, ticks do
    world:tick(0.5)
    world:make_noise(vec(1), 3)
  end
  return world
end

return outpost
