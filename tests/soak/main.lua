-- Plays an example game over and over in one world, and prints TAP on whether memory stays flat.
--   wits run tests/soak -- GAME [TICKS]
-- Visitors come, fail and go all the while, and brains are reloaded. Each round ends with a save
-- and a load, after which the agents, jobs and squads go, and the game is set up again.
local wits = require "wits"

local name, goal = arg[1], math.tointeger(arg[2] or 1000000)
local VISIT_EVERY, RELOAD_EVERY, LONGEST_ROUND = 10, 250, 1200
local SLACK = { ["the Lua heap"] = 64 << 10, ["a save"] = 4 << 10, ["the process"] = 1 << 20 }

-- A scene makes a world for each play, so its parts are taken and used on one.
local function parts_of_scene()
  local make_scene, parts = wits.scene, nil
  wits.scene = function(given)
    parts = given
    return make_scene(given)
  end
  package.path = ("examples/%s/?.lua;%s"):format(name, package.path)
  dofile(("examples/%s/main.lua"):format(name))
  wits.scene = make_scene
  return parts
end

local function visitor_brain(patience)
  return wits.brain {
    name = "visitor",
    blackboard = { words = "", notes = {} },
    on = { ring = function(self) error("a handler fails at " .. self:now()) end },
    root = wits.act("blunder", function(self)
      self:after(patience, "ring", { self:now() })
      self.words, self.notes = "visitor " .. self:id(), { self:id() }
      self:step("linger", function() self:wait(patience) end)
      error("an act fails at " .. self:now())
    end),
  }
end

local scene = parts_of_scene()
local counts = { ticks = 0, spawns = 0, errors = 0, reloads = 0, loads = 0 }
local visitor = visitor_brain(0.5)

local world = wits.world {
  seed = scene.seed,
  blackboard = scene.blackboard,
  on_error = function(err)
    assert(err.cause:find " fails at ", err.message)
    counts.errors = counts.errors + 1
  end,
}

local function count(what)
  counts[what] = counts[what] + 1
end

local function reload()
  local brains, seen = {}, { [visitor] = true }
  for _, agent in ipairs(world:agents()) do
    if not seen[agent:brain()] then
      seen[agent:brain()], brains[#brains + 1] = true, agent:brain()
    end
  end
  visitor = visitor_brain(0.3 + counts.reloads % 5 / 10)
  brains[#brains + 1] = visitor
  assert(world:reload(brains, { finish = true }))
  count "reloads"
end

local function play_round()
  local play = { world = world, ticks = 0, dt = scene.dt, parameters = scene.parameters }
  function play.note() end
  function play.stop() play.stopped = true end
  local map = scene.map
  world:set_map(type(map) == "function" and map(scene.seed, scene.parameters) or map)
  local game, visitors = scene.setup(world, play), {}
  while play.ticks < LONGEST_ROUND and not play.stopped do
    if play.ticks % VISIT_EVERY == 0 then
      table.insert(visitors, world:spawn(visitor))
      count "spawns"
      if #visitors > 3 then
        world:despawn(table.remove(visitors, 1))
      end
    end
    if counts.ticks % RELOAD_EVERY == 0 then
      reload()
    end
    scene.step(game, play)
    world:tick(scene.dt)
    play.ticks = play.ticks + 1
    count "ticks"
  end
end

local function end_round()
  local hash = world:hash()
  assert(world:load(world:save()))
  assert(world:hash() == hash, "a load has changed the hash")
  count "loads"
  while world:agents()[1] do
    for _, agent in ipairs(world:agents()) do
      world:despawn(agent)
    end
  end
  for _, job in ipairs(world:board():jobs()) do
    world:board():cancel(job)
  end
  for _, squad in ipairs(world:squads()) do
    squad:disband()
  end
end

-- Nil where the system does not say.
local function resident_bytes()
  local status <close> = io.open "/proc/self/status"
  local kilobytes = status and status:read "a":match "RssAnon:%s*(%d+)"
  return kilobytes and kilobytes * 1024
end

-- The largest sizes between rounds, in the first half of the ticks and in the last quarter.
local early, late = {}, {}
while counts.ticks < goal do
  play_round()
  end_round()
  collectgarbage()
  local peaks = counts.ticks > goal * 3 / 4 and late or counts.ticks <= goal / 2 and early or {}
  for what, size in pairs {
    ["the Lua heap"] = collectgarbage "count" * 1024,
    ["a save"] = #world:save(),
    ["the process"] = resident_bytes(),
  } do
    peaks[what] = math.max(peaks[what] or 0, size)
  end
end

print(("%s 1 - %s: %d ticks, %d visitors, %d errors, %d reloads and %d loads"):format(
  counts.errors >= counts.spawns and "ok" or "not ok",
  name, counts.ticks, counts.spawns, counts.errors, counts.reloads, counts.loads))
for i, what in ipairs { "the Lua heap", "a save", "the process" } do
  if late[what] then
    print(("%s %d - %s: %s goes from %d to %d bytes"):format(
      late[what] <= early[what] + SLACK[what] and "ok" or "not ok",
      i + 1, name, what, early[what], late[what]))
  else
    print(("ok %d - %s # SKIP it cannot be measured here"):format(i + 1, what))
  end
end
print "1..4"
