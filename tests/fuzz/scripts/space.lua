-- Paths, movement, senses, memory, heat and squads.
local common = require "common"
local wits = require "wits"

local edited, vec = common.edited "space", wits.vec

local function body(name, root, mover)
  return common.brain(name, root, {
    blackboard = { facing = vec(1), health = 9 }, tags = { "body" }, mover = mover,
    scent = { strength = 2, every = 1 }, remembers = { seconds = 9, size = 3 },
    senses = {
      eyes = wits.sight { range = 5, cone = 200, into = "mate" },
      ears = wits.hearing { every = 1, place_into = "goal" },
      nose = not edited and wits.smell { every = 1 } or nil,
    },
    heat_maps = {
      danger = wits.heat_map { half_life = 4, sense = "eyes", radius = 1, size = 8 },
      crowd = wits.influence_map { radius = 1, shared = true, size = 8 },
    },
  })
end

return {
  body("walker", wits.sequence {
    wits.succeed(wits.token("gate", 1, wits.move_to("goal", { partial = true }), { wait = true })),
    wits.find_path { to = vec(0, 4), into = "way", smooth = true },
    wits.follow_path "way",
    wits.patrol { vec(), vec(3), pause = 0.5 },
  }, wits.mover { jump = 2, fall = 1, swim = 2, climb = 1 }),
  body("hunter", wits.parallel { failure = "all", wits.add_heat "danger", wits.random {
    wits.sequence { wits.chase "mate", wits.attack("mate", { cooldown = 1, damage = 1 }) },
    wits.timeout(2, wits.keep_distance("mate", { min = 1, max = 2 })),
    wits.timeout(2, wits.keep_formation { separation = 1 }),
    wits.flee("mate", { distance = 3 }),
    wits.timeout(edited and 1 or 2, wits.wander { radius = 3 }),
  } }),
  body("scout", wits.sequence {
    wits.succeed(wits.move_to(vec(7, 4), { flow = true })),
    wits.random {
      wits.recall { place_into = "goal" },
      wits.hottest("danger", { into = "goal", within = 5 }),
      wits.find_place { into = "goal", radius = 2, { heat = "crowd" }, { hidden_from = "mate" } },
    },
    wits.move_to("goal", { moves = edited and { walk = wits.host "order" } or nil }),
    wits.forget {},
    wits.clear_heat "danger",
  }),
}
