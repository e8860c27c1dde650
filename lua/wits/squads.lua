-- The options of world:squad, and the acts of squads.
local act = require "wits.act"
local keys = require "wits.keys"
local native = require "wits.native"
local options = require "wits.options"
local travel = require "wits.travel"

local check = options.check

local squad_options = {
  name = "name",
  members = "table",
  blackboard = "table",
  rank = "name",
  formation = { "line", "column", "wedge", "circle", "custom" },
  spacing = "finite",
  offsets = "table",
}

local engine_keys = { leader = true, size = true, formation = true, spacing = true }

---What world:squad is given, checked.
---@param where string
---@param given any
---@return table
local function read(where, given)
  if type(given) == "table" and native.type(rawget(given, 1)) == "agent" then
    options.refuse(where, "world:squad takes its agents as members = { ... }")
  elseif type(given) == "table" and type(rawget(given, "rank")) == "function" then
    options.refuse(where, "world:squad: rank must be an expression in a string, not a function")
  end
  local spec = options.optional(where, "world:squad", given, squad_options)
  spec.members = options.read(where, "world:squad: members", spec.members or {}, {},
    options.each "agent")
  spec.offsets = options.read(where, "world:squad: offsets", spec.offsets or {}, {}, travel.point)
  spec.keys = keys.read_shared(where, "world:squad", spec.blackboard)
  for _, key in ipairs(spec.keys) do
    if engine_keys[key.name] then
      options.refuse(where, 'world:squad: every squad has a key "%s"; choose another name',
        key.name)
    end
  end
  return spec
end

local acts = {}

function acts.keep_formation(where, given, ...)
  local what = "wits.keep_formation"
  options.no_more(where, what .. " { ... }", ...)
  local spec = travel.read(where, what, given, { within = "any" })
  return act.make(where, "keep_formation", act.quantities(where, what, spec, "within"))
end

function acts.token(where, name, limit, child, given, ...)
  options.no_more(where, "wits.token(name, limit, act, options)", ...)
  check(where, "wits.token: the name", name, "name")
  if type(limit) ~= "string" and type(limit) ~= "function" then
    check(where, "wits.token: the limit", limit, "count")
  end
  local spec = options.read(where, "wits.token", options.or_none(given), { wait = "boolean" })
  spec.token, spec.limit = name, act.quantity(where, "wits.token: the limit", limit)
  spec[1] = act.child(where, "wits.token: the child", child)
  return act.make(where, "token", spec)
end

return { read = read, acts = acts }
