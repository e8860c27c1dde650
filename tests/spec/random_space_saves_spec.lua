-- Seeded games of searching, sensing, remembering and squads, which move to a new world by a save.
-- WITS_SEEDS=500 plays that many of each, and WITS_SEEDS=70-70 plays one again.
local grammar = require "tests.spec.support.grammar"
local stage = require "tests.spec.support.stage"
local voyages = require "tests.spec.support.voyages"
local wits = require "wits"

local vec = wits.vec

local function field(dice, side, neighbours)
  local rows = {}
  for y = 1, side do
    rows[y] = ("."):rep(side):gsub(".", function() return dice:roll(5) == 1 and "#" or "." end)
  end
  rows.neighbours = neighbours
  return wits.grid(rows)
end

-- Searches that take many ticks, in every stage, on a map that is edited under them.
local function searchers(seed)
  local dice, side = grammar.dice(seed << 32), 28
  local function somewhere() return vec(dice:roll(side) - 1, dice:roll(side) - 1) end
  local options =
    { path_budget = dice:pick { 200, 600, 2000 }, tick_path = stage.paths[seed % 3 + 1] }
  local game = { empty = function() return wits.world(options) end, brains = {} }
  local many = {}
  for i = 1, 7 do many[i] = somewhere() end
  for i, root in ipairs {
    wits.find_path { to = "goal", into = "way", smooth = true },
    wits.find_path { to = "goal", into = "way", partial = true, smooth = false },
    wits.find_path { to = many, into = "way", next_to = true },
    wits.find_path { to = many, into = "way", within = 1.5, partial = true, smooth = true },
    wits.move_to("goal", { flow = true }),
  } do
    game.brains[i] = wits.brain { name = "seeker" .. i, root = root,
      blackboard = { pos = vec(), goal = vec(), way = wits.key "path" } }
  end
  game.world = game.empty()
  game.world:set_map(field(dice, side, dice:pick { 4, 8, 8, 8 }))
  for i = 1, 12 do
    local brain = game.brains[i < 12 and i % 4 + 1 or 5]
    game.world:spawn(brain, { pos = somewhere(), goal = somewhere() })
  end
  function game.turn(world)
    world:tick(0.5)
    for _ = 1, dice:pick { 0, 0, 0, 1, 8 } do
      world:map():set(somewhere(), dice:pick { "#", ".", "." })
    end
    world:map():set(vec(), dice:roll(6) == 1 and 0.5 or 1)
    local one = dice:pick(world:agents())
    one.pos, one.goal = somewhere(), somewhere()
  end
  return game
end

local function scout(name, root)
  return wits.brain {
    name = name,
    tags = name,
    blackboard = { pos = vec(), facing = vec(1, 0), team = "red", speed = 2, scared = false,
      health = 10, who = wits.key "agent", spot = wits.key "vec", scent = 0 },
    senses = {
      eyes = wits.sight { range = 5, cone = 200, every = 1 / 3, team = "other", into = "who" },
      ears = wits.hearing { every = 1, muffle = 0.5 },
      nose = wits.smell { every = 0.5, strength_into = "scent", tag = "rover" },
    },
    scent = { strength = 3, every = 1 },
    remembers = { seconds = 2, size = 4 },
    heat_maps = {
      seen = wits.heat_map { sense = "eyes", half_life = 2, radius = 1, size = 12 },
      noise = wits.heat_map { sense = "ears", shared = true },
      threat = wits.influence_map { team = "other", radius = 2, shared = true, every = 1 },
    },
    on = { lost = function(self) self.health = self.health + 1 end,
      new_leader = function(self) self.health = self.health + 2 end },
    root = wits.priority { wits.guard("scared", wits.wait(1)), root, wits.wait(0.5) },
  }
end

local function scouts()
  local go = wits.move_to "spot"
  local pause = wits.wait(1.5)
  return {
    scout("rover", wits.sequence { wits.recall { into = "spot" }, go }),
    scout("hunter", wits.sequence { wits.hottest("seen", { into = "spot" }), go }),
    scout("hider", wits.sequence {
      wits.find_place { radius = 2, into = "spot", { heat = "threat", range = { -1, 2 } } }, go }),
    scout("fighter", wits.token("t", 1, wits.sequence { wits.chase "who", wits.attack "who" })),
    scout("waiter", wits.token("t", 2, wits.token("t", 2, pause), { wait = true })),
    scout("dozer", wits.resumable(wits.token("t", 1, pause, { wait = true }))),
    scout("follower", wits.keep_formation()),
  }
end

local function patrols(seed)
  local dice, side = grammar.dice(seed << 32), 12
  local function somewhere() return vec(dice:roll(side * 2 - 2) / 2, dice:roll(side) - 1) end
  local options = { seed = seed, tick_path = stage.paths[seed % 3 + 1] }
  local game = { empty = function() return wits.world(options) end, brains = scouts() }
  local function recruit(world)
    world:spawn(dice:pick(game.brains), { pos = somewhere(), team = dice:pick { "red", "blue" } })
  end
  local function muster(world)
    world:squad { name = dice:roll(2) == 1 and "first" or nil, blackboard = { plan = 0 },
      rank = dice:roll(2) == 1 and "health" or nil, offsets = { vec(-1, 1) } }
  end
  local mishaps = {
    function(_, one) one.scared = not one.scared end,
    function(_, one, squad) squad:add(one) end,
    function(_, one, squad) squad:add(one) squad.leader = one end,
    function(_, one, squad) squad:dismiss(one) end,
    function(_, _, squad)
      squad.plan, squad.formation = dice:roll(9), dice:pick { "line", "custom" }
    end,
    function(_, one) one:swap(dice:pick(game.brains)) end,
    function(_, one) one:make_noise(one, dice:roll(12), "shout") end,
    function(world) world:make_noise(somewhere(), 8) end,
    function(world) world:leave_scent(somewhere(), 4, "smoke") end,
    function(world, one) one:make_noise(one, 9) world:despawn(one) recruit(world) end,
    function(world, _, squad) squad:disband() muster(world) end,
  }
  game.world = game.empty()
  game.world:set_map(field(dice, side, 8))
  for _ = 1, 14 do recruit(game.world) end
  for _ = 1, 2 do muster(game.world) end
  function game.turn(world)
    world:tick(dice:pick { 0, 0.1, 0.25, 0.25, 0.5 })
    for _ = 1, dice:roll(5) - 1 do
      dice:pick(mishaps)(world, dice:pick(world:agents()), dice:pick(world:squads()))
    end
  end
  return game
end

for _, case in ipairs { { "searches under a tiny budget", searchers }, { "patrols", patrols } } do
  describe(case[1], function()
    local first, last = stage.seeds(2)

    it("go on alike in a new world, after every tick or every few", function()
      for seed = first, last do
        voyages.agree(case[2], seed, 40, seed % 2 == 1 and 1 or 7)
      end
    end)

    it("are refused, or play on, when their save is damaged", function()
      for seed = first, last do
        voyages.survive_damage(case[2], seed, 12, 60)
      end
    end)
  end)
end
