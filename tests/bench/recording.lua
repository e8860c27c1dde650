-- What recording adds to examples/colony: wits run tests/bench/recording.lua [-- DWARVES...]

package.path = arg[0]:gsub("[^/]*$", "", 1) .. "../../examples/colony/?.lua;" .. package.path
local colony = require "colony"
local record = require "wits.cli.record"
local wits = require "wits"

local DWARVES_A_HOLD, TICKS_A_TURN, LEAST_DWARVES, MOST_ADDED = 5, 20, 500, 15
local CROWD, CROWD_TICKS = 10000, 256

local function options(dwarves)
  return { world = {
    path_budget = 2000 * dwarves, plan_budget = 1000 * dwarves, job_budget = 40 * dwarves,
  } }
end

-- Two plays of the whole scene take turns. The second is recorded.
local function race(make_scene, dwarves, file, seconds)
  local recording <close> = record({ record = file }, {})
  recording.file = arg[0]
  local plays = {
    make_scene(dwarves // DWARVES_A_HOLD):start(options(dwarves)),
    recording:start(make_scene(dwarves // DWARVES_A_HOLD), options(dwarves)),
  }
  local going = true
  while going do
    for i, play in ipairs(plays) do
      local began = os.clock()
      for _ = 1, TICKS_A_TURN do
        going = play:tick()
      end
      seconds[i] = seconds[i] + os.clock() - began
    end
  end
  assert(plays[1].world:hash() == plays[2].world:hash(), "recording has changed the play")
  return plays[1].ticks
end

local file = os.tmpname()
for _, word in ipairs(#arg > 0 and arg or { 5, 50, 500 }) do
  local dwarves, seconds, ticks = math.tointeger(tonumber(word)), { 0, 0 }, 0
  for _ = 1, math.max(1, LEAST_DWARVES // dwarves) do
    ticks = race(colony, dwarves, file, seconds)
  end
  local stream <close> = assert(io.open(file, "rb"))
  local added = (seconds[2] / seconds[1] - 1) * 100
  print(("colony of %4d, recorded: %+.1f%%, %.0f bytes a dwarf and tick  target %d: %s")
    :format(dwarves, added, stream:seek "end" / ticks / dwarves, MOST_ADDED,
      added <= MOST_ADDED and "met" or "MISSED"))
end

-- The worst case: a crowd that does nothing but change a key, in batches.
local function counters()
  local counter = wits.brain { blackboard = { n = 0.5 }, root = wits.set "n = n + 1" }
  return wits.scene { ticks = CROWD_TICKS, setup = function(world)
    for _ = 1, CROWD do
      world:spawn(counter)
    end
  end }
end

local seconds = { 0, 0 }
race(counters, CROWD, file, seconds)
print(("a crowd that only counts, recorded: %.1f x, %.0f ns more for each changed key")
  :format(seconds[2] / seconds[1], (seconds[2] - seconds[1]) / CROWD / CROWD_TICKS * 1e9))
os.remove(file)
