-- Seeded games that mix movement acts, pre-emption, edits, swaps and despawns on each kind of map.
-- WITS_SEEDS=500 plays that many of each, and WITS_SEEDS=70-70 plays one again.
local grammar = require "tests.spec.support.grammar"
local life_cycle = require "tests.spec.support.life_cycle"
local stage = require "tests.spec.support.stage"
local voyages = require "tests.spec.support.voyages"
local wits = require "wits"

local vec = wits.vec

local SIDE, CROWD, TICKS = 10, 8, 60

local function cell(dice, height)
  return vec(dice:roll(SIDE) - 1, dice:roll(SIDE) - 1, dice:roll(height or 1) - 1)
end

-- Each kind makes an empty map, gives a place, edits a map, and says whether a point is in a wall.
local kinds = { grid = {}, voxels = {}, waypoints = {} }

function kinds.grid.make(dice)
  return wits.grid { width = SIDE, height = SIDE, neighbours = dice:pick { 4, 8, 8 } }
end

kinds.grid.place = cell

function kinds.grid.edit(dice, map)
  map:set(cell(dice), dice:roll(40) == 1 and 3 or dice:pick { "#", "#", "." })
end

function kinds.grid.walled(map, point)
  return (map:get(point) or math.huge) == math.huge
end

function kinds.voxels.make()
  return wits.voxels { size = vec(SIDE, SIDE, 4) }
end

function kinds.voxels.place(dice)
  return cell(dice, dice:pick { 1, 1, 2 })
end

function kinds.voxels.edit(dice, map)
  local fillings = { "solid", "solid", "solid", "air", "water", "ladder" }
  map:set(cell(dice, dice:roll(3)), dice:pick(fillings))
end

function kinds.voxels.walled(map, point)
  return (map:get(point) or "solid") == "solid"
end

function kinds.waypoints.make(dice)
  local map = wits.waypoints {}
  for i = 0, 19 do map:add(vec(i // 2, i % 2 * 5 + dice:roll(5) - 1)) end
  return map
end

kinds.waypoints.place = cell

function kinds.waypoints.edit(dice, map)
  local spot, other, roll = cell(dice), dice:roll(24), dice:roll(12)
  local one = map:nearest(spot)
  if not one or roll == 1 and map:node(one) ~= spot then
    map:add(spot)
  elseif roll == 2 then
    map:remove(one)
  elseif one ~= other and map:node(other) then
    if roll == 3 then map:unlink(one, other) else map:link(one, other, { one_way = roll == 4 }) end
  end
end

function kinds.waypoints.walled()
  return false
end

local function random_map(dice, kind)
  local map = kind.make(dice)
  for _ = 1, 20 + dice:roll(30) do kind.edit(dice, map) end
  return map
end

local function random_act(dice, kind)
  local function place() return kind.place(dice) + vec(dice:pick { 0, 0, 0.3, -0.5 }, 0) end
  local function gait(options)
    options.arrival, options.separation = dice:pick { 0, 0, 1 }, dice:pick { 0, 0, 1.5 }
    options.smooth = dice:roll(3) > 1
    if dice:roll(6) == 1 then
      options.moves = { [dice:pick { "walk", "jump", "fall" }] = wits.wait(0.2) }
    end
    return options
  end
  local act = dice:pick {
    function()
      return wits.move_to(place(), gait { [dice:pick { "next_to", "partial" }] = true })
    end,
    function() return wits.move_to(place(), gait { flow = true }) end,
    function() return wits.move_to("target", gait { within = "reach" }) end,
    function()
      local list = { place(), place(), place() }
      return wits.follow_path(function() return list end, gait {})
    end,
    function() return wits.patrol(gait { place(), place(), pause = dice:pick { 0, 0.4 } }) end,
    function() return wits.chase("target", gait {}) end,
    function() return wits.flee("target", gait { distance = 5 }) end,
    function() return wits.keep_distance("target", gait { min = "reach", max = "reach + 1" }) end,
    function() return wits.wander(gait { pause = dice:pick { 0, 0.6 } }) end,
    function() return wits.attack("target", { range = 2, damage = 1 }) end,
    function()
      return wits.sequence {
        wits.find_path { to = { place(), place() }, into = "way", partial = dice:roll(2) == 1 },
        wits.follow_path("way", gait {}),
      }
    end,
  } ()
  return dice:roll(3) == 1 and wits.resumable(act) or act
end

local function random_brain(dice, kind, name)
  return wits.brain {
    name = name,
    blackboard = { pos = vec(), facing = vec(1, 0), speed = 3, health = 0, reach = 1, alarm = false,
      target = wits.key "agent", way = wits.key "path" },
    rate = dice:roll(4) == 1 and 3 or nil,
    mover = wits.mover { jump = 2, fall = 1, climb = 2, swim = 2, height = dice:roll(2),
      scales_walls = dice:roll(3) == 1, fly = dice:roll(5) == 1 and 3 or nil },
    root = wits.priority {
      wits.guard("alarm", random_act(dice, kind)), random_act(dice, kind), random_act(dice, kind),
      wits.wait(1),
    },
  }
end

local function meddle(dice, kind, world, brains)
  local agents = world:agents()
  local one, roll = dice:pick(agents), dice:roll(40)
  if roll <= 10 then
    kind.edit(dice, world:map())
  elseif roll <= 20 then
    one.alarm = not one.alarm
  elseif roll <= 29 then
    one.target = roll > 22 and dice:pick(agents) or nil
  elseif roll <= 33 then
    one.reach, one.speed = dice:roll(4) - 1, dice:pick { 0, 1, 3, 3, 1e9 }
  elseif roll <= 35 then
    one.pos = kind.place(dice)
  elseif roll <= 37 then
    one:swap(dice:pick(brains))
  elseif roll <= 39 then
    world:despawn(one)
    world:spawn(dice:pick(brains), { pos = kind.place(dice) })
  else
    world:set_map(random_map(dice, kind))
    collectgarbage()
  end
end

-- Ticks, and holds that nobody who was out of the walls is then in one.
local function tick(dice, kind, world)
  local was = {}
  for _, agent in ipairs(world:agents()) do
    was[agent] = not kind.walled(world:map(), agent.pos) and agent.pos
  end
  world:tick(dice:pick { 0, 1 / 60, 0.1, 0.1, 0.25, 0.25, 0.25, 2, 50 })
  for _, agent in ipairs(world:agents()) do
    if was[agent] and kind.walled(world:map(), agent.pos) then
      error(("from %s into the wall at %s: %s"):format(was[agent], agent.pos, agent:why()), 0)
    end
  end
end

-- Gives the hash after each tick.
local function play(kind, seed, path)
  local dice, rules, hashes = grammar.dice(seed << 32), life_cycle.new(), {}
  local world = wits.world { map = random_map(dice, kind), seed = seed, tick_path = path,
    trace = true,
    path_budget = dice:pick { 0, 300, 3000, 500000 } }
  local function follow_trace()
    for _, entry in ipairs(world:trace()) do rules:follow(entry) end
  end
  local brains = { random_brain(dice, kind), random_brain(dice, kind), random_brain(dice, kind) }
  for _ = 1, CROWD do world:spawn(dice:pick(brains), { pos = kind.place(dice) }) end
  for i = 1, TICKS do
    for _ = 1, dice:roll(4) - 1 do meddle(dice, kind, world, brains) end
    tick(dice, kind, world)
    follow_trace()
    hashes[i] = world:hash()
  end
  for _, agent in ipairs(world:agents()) do world:despawn(agent) end
  follow_trace()
  rules:finish()
  return hashes
end

-- The same for voyages. Edits and swaps of the map come last, so that saves fall just after them.
local function game_on(kind)
  return function(seed)
    local dice = grammar.dice(seed << 32)
    local options = { seed = seed, tick_path = stage.paths[seed % 3 + 1],
      path_budget = dice:pick { 0, 40, 300, 300, 3000 } }
    local game = { empty = function() return wits.world(options) end, brains = {} }
    game.world = game.empty()
    game.world:set_map(random_map(dice, kind))
    for i = 1, 3 do game.brains[i] = random_brain(dice, kind, "mover" .. i) end
    for _ = 1, 2 * CROWD do game.world:spawn(dice:pick(game.brains), { pos = kind.place(dice) }) end
    function game.turn(world)
      tick(dice, kind, world)
      for _ = 1, dice:roll(4) - 1 do meddle(dice, kind, world, game.brains) end
    end
    return game
  end
end

describe("random movers", function()
  for _, name in ipairs { "grid", "voxels", "waypoints" } do
    it("keep the life cycle, stay out of walls, and agree on every path: " .. name, function()
      local first, last = stage.seeds(6)
      for seed = first, last do
        local ok, problem = pcall(function()
          assert.same(play(kinds[name], seed, "plain"), play(kinds[name], seed, "tuned"))
        end)
        assert(ok, ("seed %d: %s"):format(seed, tostring(problem)))
      end
    end)

    it("go on alike in a new world after every tick: " .. name, function()
      local first, last = stage.seeds(2)
      for seed = first, last do
        voyages.agree(game_on(kinds[name]), seed, TICKS // 2, 1)
      end
    end)

    it("are refused, or play on, when their save is damaged: " .. name, function()
      local first, last = stage.seeds(1)
      for seed = first, last do
        voyages.survive_damage(game_on(kinds[name]), seed, 10, 60)
      end
    end)
  end
end)
