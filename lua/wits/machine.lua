-- wits.machine: checks a machine's table, and makes its states and transitions.
local act = require "wits.act"
local keys = require "wits.keys"
local native = require "wits.native"
local options = require "wits.options"

local refuse = options.refuse

local machine_options = {
  name = "name",
  initial = "name!",
  states = "table!",
  any = "table",
  history = "boolean",
  every = "seconds",
}

local state_options = {
  run = "any",
  enter = "function",
  update = "function",
  exit = "function",
  final = { "success", "failure" },
  keys = "table",
  every = "seconds",
}

local transition_options = {
  to = "name!",
  when = "formula",
  held = "seconds",
  after = "seconds",
  on = "name",
  into = "name",
  done = { "success", "failure", "any" },
  priority = "finite",
  weight = "any",
  every = "seconds",
  reenter = "boolean",
}

local endings = { success = 1, failure = 2, any = 3 }

---The field that each of these is of no use without.
local needs = { held = "when", into = "on", every = "weight" }

---@param where string
---@param what string
---@param given any a state, or `any`
local function no_loose_transition(where, what, given)
  options.no_loose_item(where, what, given, { "to", "transitions" },
    'transition in braces of its own, as in { { to = "flee", when = "health < 30" } }')
end

---@class wits.MachineContext
---@field where string
---@field names string[] of the states, in order
---@field positions table<string, integer> of the states, from 0

---@param context wits.MachineContext
---@param what string
---@param name string
---@return integer
local function position_of(context, what, name)
  if not context.positions[name] then
    refuse(context.where, '%s: no state "%s"%s', what, name, options.suggest(name, context.names))
  end
  return context.positions[name]
end

---@param context wits.MachineContext
---@param what string
---@param given any
---@return table
local function read_transition(context, what, given)
  local where = context.where
  if native.type(given) == "act" then
    refuse(where, "%s is an act, not a transition; write run = ...", what)
  end
  local spec = options.read(where, what, given, transition_options)
  spec.to = position_of(context, what, given.to)
  for _, field in ipairs(options.names(needs)) do
    if spec[field] and not spec[needs[field]] then
      refuse(where, '%s has "%s", which needs "%s"', what, field, needs[field])
    end
  end
  spec.done = endings[spec.done]
  return act.quantities(where, what, spec, "weight")
end

---Adds transitions to `parent`. Each has a name with its item's number, for paths and errors.
---@param context wits.MachineContext
---@param parent table
---@param transitions table[]
---@param every number? for the weighted ones that give none
local function add_transitions(context, parent, transitions, every)
  for item, spec in ipairs(transitions) do
    spec.name = ("%sto %s[%d]"):format(parent.initial and "any " or "", context.names[spec.to + 1],
      item)
    spec.every = spec.weight and (spec.every or every)
    parent[#parent + 1] = act.make(context.where, "transition", spec)
  end
end

---A table with copies of the items in its list: what an override starts from.
---@param given table
---@return table
local function snapshot(given)
  local copied = options.copy(given)
  for item, transition in ipairs(given) do
    copied[item] = options.copy(transition)
  end
  return copied
end

---@param context wits.MachineContext
---@param name string
---@param given any
---@param every number?
---@return wits.Act
local function make_state(context, name, given, every)
  local where, what = context.where, ('wits.machine: state "%s"'):format(name)
  if native.type(given) == "act" then
    refuse(where, "%s is an act; write %s = { run = ... }", what, name)
  end
  no_loose_transition(where, what, given)
  local read = options.read(where, what, given, state_options, function(_, item, transition)
    return read_transition(context, item, transition)
  end)
  if read.final and (read.run ~= nil or read.update or #read > 0) then
    refuse(where, "%s is final, so it can have no run, update or transition", what)
  end
  local spec = {
    name = name,
    source = snapshot(given),
    enter = read.enter,
    update = read.update,
    exit = read.exit,
    final = endings[read.final],
    keys = read.keys and keys.read(where, what .. ": keys", read.keys),
    read.run ~= nil and act.child(where, what .. ": run", read.run) or nil,
  }
  for _, transition in ipairs(read) do
    if transition.done and not spec[1] then
      refuse(where, '%s has a transition with "done", but no act to run', what)
    end
  end
  add_transitions(context, spec, read, read.every or every)
  return act.make(where, "state", spec)
end

---@param where string
---@param given any
---@return wits.Act
return function(where, given)
  local read = options.read(where, "wits.machine", given, machine_options)
  no_loose_transition(where, "wits.machine: any", read.any)
  local states, names = options.map(where, "wits.machine: states", read.states, "any")
  local context = { where = where, names = names, positions = {} }
  for position, name in ipairs(names) do
    context.positions[name] = position - 1
  end
  local spec = {
    name = read.name,
    history = read.history,
    initial = position_of(context, "wits.machine: initial", read.initial),
    keys = { keys.clock "state_time" },
  }
  for position, name in ipairs(names) do
    spec[position] = make_state(context, name, states[name], read.every)
  end
  local any = options.read(where, "wits.machine: any", read.any or {}, {}, function(_, item, each)
    return read_transition(context, item, each)
  end)
  add_transitions(context, spec, any, read.every)
  spec.source = options.copy(read, { states = {}, any = snapshot(read.any or {}) })
  return act.make(where, "machine", spec)
end
