-- Memory: a brain's `remembers`, and the acts that use it.
local act = require "wits.act"
local area = require "wits.area"
local options = require "wits.options"

local RECORD_LIMIT = 4096

local constructors = {}

local memory_options =
  { seconds = "seconds", size = "positive_count", merge = "amount", senses = "any" }

---@param where string
---@param given any
---@param senses table<string, any>
---@return table
local function read_memory(where, given, senses)
  local what = "wits.brain: remembers"
  local spec = options.read(where, what, given, memory_options)
  area.no_zeros(where, what, spec, "seconds")
  spec.senses = area.names(where, what .. ": senses", spec.senses)
  for _, name in ipairs(spec.senses) do
    area.check_sense(where, what, name, senses)
  end
  area.at_most(where, what, spec.size, RECORD_LIMIT)
  return spec
end

local recall_options = options.copy(area.of_records, {
  into = "name", place_into = "name", around = "any", within = "any",
  pick = { "nearest", "newest", "strongest" },
})

---@param where string
---@param given any
---@return wits.Act
function constructors.recall(where, given)
  local spec = options.optional(where, "wits.recall", given, recall_options)
  spec.pick = ({ newest = 1, strongest = 2 })[spec.pick]
  area.fill(where, "wits.recall", spec, spec.around or "pos", "within")
  return act.make(where, "recall", spec)
end

local forget_options = { at = "any", within = "any", tag = "any", team = "name", sense = "name" }

---@param where string
---@param given any
---@return wits.Act
function constructors.forget(where, given)
  local spec = options.optional(where, "wits.forget", given, forget_options)
  area.needs_place(where, "wits.forget", spec, "within")
  return act.make(where, "forget", area.fill(where, "wits.forget", spec, spec.at, "within"))
end

return { constructors = constructors, read = read_memory }
