-- wits.htn: checks a network's table, and makes its tasks, methods and steps.
local act = require "wits.act"
local native = require "wits.native"
local options = require "wits.options"

local check, refuse = options.check, options.refuse

local htn_options = {
  name = "name",
  root = "name!",
  tasks = "table!",
  depth_limit = "count",
  node_limit = "count",
}
local step_options = { run = "any!", when = "formula", effect = "string", expect = "string" }
local method_options = { name = "name", when = "formula" }

---The most that each limit may be, and its default.
local limits = { depth_limit = { 10000, 100 }, node_limit = { 10000000, 10000 } }

---@class wits.htn.Network
---@field where string
---@field names string[] of the tasks, in order
---@field positions table<string, integer> of the tasks, from 0

---@param network wits.htn.Network
---@param what string
---@param name any
---@return integer
local function position_of(network, what, name)
  if native.type(name) == "act" then
    refuse(network.where, "%s is an act; give it a name among the tasks, and write that here", what)
  elseif not network.positions[check(network.where, what, name, "name")] then
    refuse(network.where, '%s: no task "%s"%s', what, name, options.suggest(name, network.names))
  end
  return network.positions[name]
end

---@param network wits.htn.Network
---@param what string
---@param given any
---@return wits.Act
local function make_method(network, what, given)
  if type(given) == "string" then
    refuse(network.where, '%s is a name, not a method; write { "%s", ... }', what, given)
  end
  local read = options.read(network.where, what, given, method_options, function(_, item, name)
    return position_of(network, item, name)
  end)
  return act.make(network.where, "method",
    { name = read.name, when = read.when, subtasks = table.move(read, 1, #read, 1, {}) })
end

---@param network wits.htn.Network
---@param name string
---@param given any
---@return wits.Act
local function make_task(network, name, given)
  local where, what = network.where, ('wits.htn: task "%s"'):format(name)
  if type(given) == "table" and given[1] ~= nil and given.run == nil then
    local spec = options.read(where, what, given, { later = "boolean" }, function(_, item, method)
      return make_method(network, (item:gsub("item (%d+)$", "method %1")), method)
    end)
    spec.name = name
    return act.make(where, "task", spec)
  end
  local spec = options.read(where, what, type(given) == "table" and given or { run = given },
    step_options)
  spec.name, spec[1], spec.run = name, act.child(where, what, spec.run), nil
  return act.make(where, "step", spec)
end

---@param where string
---@param given any
---@return wits.Act
return function(where, given)
  local spec = options.read(where, "wits.htn", given, htn_options)
  local tasks, names = options.map(where, "wits.htn: tasks", spec.tasks, "any")
  local network = { where = where, names = names, positions = {} }
  for position, name in ipairs(names) do
    network.positions[name] = position - 1
  end
  for _, limit in ipairs(options.names(limits)) do
    spec[limit] = spec[limit] or limits[limit][2]
    if spec[limit] < 1 or spec[limit] > limits[limit][1] then
      refuse(where, "wits.htn: %s must be from 1 to %d, not %d", limit, limits[limit][1],
        spec[limit])
    end
  end
  spec.root, spec.tasks = position_of(network, "wits.htn: root", spec.root), nil
  for position, name in ipairs(names) do
    spec[position] = make_task(network, name, tasks[name])
  end
  return act.make(where, "htn", spec)
end
