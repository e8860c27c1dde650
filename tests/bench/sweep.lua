-- Usage: wits run tests/bench/sweep.lua -- WITS
-- What a sweep adds to a run, and what it gains from the machine's cores.
local system = require "wits.cli.system"

local WITS, TRIES = arg[1], 3
local examples = arg[0]:gsub("[^/]*$", "") .. "../../examples/"

-- The best real time and processor time, in seconds. The shell's `times` counts every process.
local function measure(words)
  local real, used = math.huge, math.huge
  for _ = 1, TRIES do
    local began = system.clock()
    local pipe = assert(io.popen(([[folder=$(mktemp -d) &&
      '%s' sweep %s --out "$folder/runs.csv" >/dev/null && times && rm -r "$folder"]])
      :format(WITS, words)))
    local total = 0
    for minutes, seconds in pipe:read "a":gmatch "(%d+)m([%d.]+)s" do
      total = total + 60 * minutes + seconds
    end
    assert(pipe:close())
    real, used = math.min(real, system.clock() - began), math.min(used, total)
  end
  return real, used
end

local empty = os.tmpname()
assert(io.open(empty, "w")):write 'return require "wits".scene { ticks = 0, setup = print }':close()
print(("a run of an empty scene: %.2f ms of processor time")
  :format(select(2, measure(empty .. " --seeds 1..1000"))))
os.remove(empty)

local colony = ("'%scolony' --seeds 1..40"):format(examples)
local alone, used = measure(colony .. " --jobs 1")
local together = measure(colony)
print(("a run of the colony: %.0f ms of processor time"):format(used / 40 * 1000))
print(("40 of them: %.2f s with --jobs 1, and %.2f s on all cores: %.2f times as fast")
  :format(alone, together, alone / together))
