-- The decorators that reserve something for their child.
local act = require "wits.act"
local native = require "wits.native"
local options = require "wits.options"

local acts = {}

local shared_options = { amount = "any", capacity = "any", key = "name", wait = "boolean" }
local nearest_options = options.copy(shared_options, { within = "any" })

---@param where string
---@param what string
---@param schema table
---@param child any
---@param given any
---@return table
local function read(where, what, schema, child, given)
  local spec = options.read(where, what, options.or_none(given), schema)
  act.quantities(where, what, spec, "amount", "capacity", "within")
  spec[1] = act.child(where, what .. ": the child", child)
  return spec
end

function acts.reserve(where, what, child, given, ...)
  options.no_more(where, "wits.reserve(what, act, options)", ...)
  local is_place = native.type(what) == "vec"
  if not is_place then
    options.check(where, "wits.reserve: what is reserved, unless it is a vec,", what, "formula")
  end
  local spec = read(where, "wits.reserve", shared_options, child, given)
  spec.place, spec.what = is_place and { what } or nil, not is_place and what or nil
  return act.make(where, "reserve", spec)
end

function acts.reserve_nearest(where, tag, into, child, given, ...)
  options.no_more(where, "wits.reserve_nearest(tag, key, act, options)", ...)
  options.check(where, "wits.reserve_nearest: the tag", tag, "name")
  options.check(where, "wits.reserve_nearest: the key for the item", into, "name")
  local spec = read(where, "wits.reserve_nearest", nearest_options, child, given)
  spec.tag, spec.into = tag, into
  return act.make(where, "reserve", spec)
end

return acts
