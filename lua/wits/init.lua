-- The module "wits". Its reference is in lua/meta.
local keys = require "wits.keys"
local native = require "wits.native"
local options = require "wits.options"

local world_options = {
  seed = "integer",
  blackboard = "table",
  on_error = "function",
  instruction_budget = "count",
  turn_budget = "count",
  plan_budget = "count",
  path_budget = "count",
  job_budget = "count",
  map = "map",
  tick_path = { "tuned", "portable", "plain" },
  trace = "boolean",
}

local path_numbers = { tuned = 0, portable = 1, plain = 2 }

---@param where string
---@param given any
---@return wits.World
local function world(where, given)
  local spec = options.optional(where, "wits.world", given, world_options)
  spec.keys = keys.read_shared(where, "wits.world", spec.blackboard)
  spec.where, spec.tick_path = where, path_numbers[spec.tick_path]
  spec.turn_budget = math.min(spec.turn_budget or 0, 0xffffffff)
  return native.world(spec)
end

local wits = {
  version = native.version,
  RUNNING = native.RUNNING,
  game = native.game,
  vec = native.vec,
  assign = native.assign,
  curve = require("wits.curve").constructors,
}

for _, constructors in ipairs {
  { brain = require "wits.brain", world = world, key = keys.key, need = keys.need },
  { htn = require "wits.htn" },
  { pddl = require "wits.pddl" },
  { domain = require("wits.domain").make, planner = require "wits.planner" },
  { machine = require "wits.machine" },
  { worker = require "wits.worker" },
  { utility = require "wits.utility" },
  { belief = keys.belief, desires = require "wits.desires" },
  { job = require("wits.jobs").job },
  { scene = function(...) return require "wits.scene"(...) end },
  { behavior3 = function(...) return require("wits.behavior3").load(...) end },
  require("wits.senses").constructors,
  { find_place = require "wits.find_place" },
  require("wits.memory").constructors,
  require("wits.heat").constructors,
  (require "wits.learning"),
  (require "wits.leaves"),
  require("wits.squads").acts,
  (require "wits.maps"),
  (require "wits.movement"),
  (require "wits.reservations"),
  (require "wits.trees"),
} do
  for name, constructor in next, constructors do
    wits[name] = native.located(constructor)
  end
end

return wits
