-- What the hooks of tracing, profiling and recording cost in examples/colony while they are off:
--   wits run tests/bench/hooks.lua -- WITS BASELINE [DWARVES...]
-- BASELINE is a wits that was built with WITS_NO_HOOKS. Each of the two is asked in turn to
--   wits run tests/bench/hooks.lua -- play DWARVES

package.path = arg[0]:gsub("[^/]*$", "", 1) .. "../../examples/colony/?.lua;" .. package.path

local DWARVES_A_HOLD, TICKS_A_STRETCH, LEAST_DWARVES, TRIES, MOST_ADDED = 5, 20, 100, 7, 2

-- Prints the processor time of each stretch of ticks, and each play's hash.
local function play_colony(dwarves)
  for seed = 1, math.max(1, LEAST_DWARVES // dwarves) do
    local play = require "colony"(dwarves // DWARVES_A_HOLD):start { seed = seed, world = {
      path_budget = 2000 * dwarves, plan_budget = 1000 * dwarves, job_budget = 40 * dwarves,
    } }
    local going = true
    while going do
      local began = os.clock()
      for _ = 1, TICKS_A_STRETCH do
        going = play:tick()
      end
      print(os.clock() - began)
    end
    print("hash " .. play.world:hash())
  end
end

local function quoted(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

-- Keeps the best time of each stretch, and returns the hashes.
local function try(command, dwarves, best)
  local pipe = assert(io.popen(("%s run %s -- play %d"):format(quoted(command), quoted(arg[0]),
    dwarves)))
  local stretch, hashes = 0, ""
  for line in pipe:lines() do
    if tonumber(line) then
      stretch = stretch + 1
      best[stretch] = math.min(best[stretch] or math.huge, tonumber(line))
    else
      hashes = hashes .. line
    end
  end
  assert(pipe:close())
  return hashes
end

local function sum(times)
  local total = 0
  for _, time in ipairs(times) do
    total = total + time
  end
  return total
end

if arg[1] == "play" then
  return play_colony(math.tointeger(tonumber(arg[2])))
end

for _, word in ipairs(#arg > 2 and { table.unpack(arg, 3) } or { 5, 50, 500 }) do
  local dwarves, hooked, bare = math.tointeger(tonumber(word)), {}, {}
  for _ = 1, TRIES do
    assert(try(arg[1], dwarves, hooked) == try(arg[2], dwarves, bare), "the two builds differ")
  end
  local added = (sum(hooked) / sum(bare) - 1) * 100
  print(("colony of %4d, hooks built in but off: %+.1f%%  target %d: %s")
    :format(dwarves, added, MOST_ADDED, added <= MOST_ADDED and "met" or "MISSED"))
end
