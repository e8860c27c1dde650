-- wits.desires: checks a list of desires, and makes their parts.
local act = require "wits.act"
local native = require "wits.native"
local options = require "wits.options"

local refuse = options.refuse

local desire_options = {
  name = "name!",
  run = "any!",
  when = "formula",
  go_on = "formula",
  priority = "finite",
  score = "any",
  reads = "table",
}

---@param where string
---@param what string
---@param given any
---@return wits.Act
local function make_read(where, what, given)
  return act.make(where, "read", { input = options.check(where, what, given, "string") })
end

---@param where string
---@param what string
---@param given any
---@return table
local function read_desire(where, what, given)
  if native.type(given) == "act" then
    refuse(where, "%s is an act, not a desire; write { name = ..., run = ... }", what)
  end
  local read = options.read(where, what, given, desire_options)
  what = ('wits.desires: desire "%s"'):format(read.name)
  for _, field in ipairs { "when", "go_on", "score" } do
    if type(read[field]) == "function" and not read.reads then
      refuse(where, '%s: %s is a function, so list what it depends on, as in reads = { "threat", '
        .. '"hunger > 70" }, or { "now" } for every tick', what, field)
    end
  end
  local spec = options.read(where, what .. ": reads", read.reads or {}, {}, make_read)
  table.insert(spec, 1, act.child(where, what .. ": run", read.run))
  spec.name, spec.when, spec.go_on, spec.priority = read.name, read.when, read.go_on, read.priority
  spec.score = act.quantities(where, what, read, "score").score
  return spec
end

---@param where string
---@param given any
---@return wits.Act
return function(where, given)
  local spec = options.read(where, "wits.desires", given, { name = "name" }, read_desire)
  local taken = {}
  for position, desire in ipairs(spec) do
    if taken[desire.name] then
      refuse(where, 'wits.desires: two desires are named "%s"; rename one', desire.name)
    end
    taken[desire.name] = true
    spec[position] = act.make(where, "desire", desire)
  end
  return act.make(where, "desires", spec)
end
