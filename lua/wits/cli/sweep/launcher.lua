-- What a launcher has given this process: its share of a sweep, and of the machine.

local exit = require "wits.cli.exit"
local processes = require "wits.cli.processes"

local launcher = {}

local MAX_SHARDS = 1000000

-- Open MPI is first, as its processes inherit Slurm's variables from their node's daemon. Only srun
-- sets SLURM_STEP_NUM_TASKS. A batch script has SLURM_PROCID and SLURM_NTASKS, but runs just once.
local LAUNCHERS = {
  { name = "Open MPI", rank = "OMPI_COMM_WORLD_RANK", size = "OMPI_COMM_WORLD_SIZE" },
  { name = "Slurm", rank = "SLURM_PROCID", size = "SLURM_STEP_NUM_TASKS" },
}

---@param text string?
---@return integer?
local function whole(text)
  return math.tointeger(tonumber(text and text:match "^%d+$" or ""))
end

---@param index integer?
---@param count integer?
---@return wits.sweep.Share?
local function share_of(index, count)
  return index and count and index >= 1 and index <= count and count <= MAX_SHARDS
    and { index = index, count = count } or nil
end

---@type wits.cli.Flag
launcher.SHARD = {
  name = "--shard",
  wants = "I/N with I from 1 to N, such as 2/8",
  read = function(text) return share_of(whole(text:match "^(.*)/"), whole(text:match "/(.*)$")) end,
}

---@return wits.sweep.Share?
---@return string? name the launcher's
function launcher.share()
  for _, each in ipairs(LAUNCHERS) do
    local rank, size = os.getenv(each.rank), os.getenv(each.size)
    if rank and size then
      return share_of(whole(rank) and whole(rank) + 1, whole(size))
        or exit.refuse('%s is "%s" and %s is "%s", which make no share; give --shard I/N',
          each.rank, rank, each.size, size), each.name
    end
  end
end

---The cores that this process may use, but no more than its part of those that its neighbours have.
---@return integer
function launcher.cores()
  local allowed, online = processes.cores()
  local neighbours = math.max(whole(os.getenv "OMPI_COMM_WORLD_LOCAL_SIZE") or 1, 1)
  return math.min(allowed, (online - 1) // neighbours + 1)
end

return launcher
