-- wits.brain: checks a brain's table, and compiles it.
local act = require "wits.act"
local heat = require "wits.heat"
local jobs = require "wits.jobs"
local keys = require "wits.keys"
local memory = require "wits.memory"
local native = require "wits.native"
local options = require "wits.options"
local override = require "wits.override"
local read_sensors = require "wits.sensors"
local senses = require "wits.senses"

local brain_options = {
  extends = "brain",
  override = "table",
  name = "name",
  blackboard = "table",
  root = "any",
  on = "table",
  watch = "table",
  sensors = "table",
  mover = "mover",
  senses = "table",
  scent = "any",
  tags = "any",
  remembers = "any",
  heat_maps = "table",
  open = "boolean",
  restart = "boolean",
  rate = "amount",
}

---@param where string
---@param declared wits.KeySpec[]
---@param watch table
local function add_watchers(where, declared, watch)
  local by_name = {}
  for _, key in ipairs(declared) do
    by_name[key.name] = key
  end
  local watchers, names = options.map(where, "wits.brain: watch", watch, "function")
  for _, name in ipairs(names) do
    if not by_name[name] then
      options.refuse(where, 'wits.brain: no key "%s" to watch%s', name,
        options.suggest(name, options.names(by_name)))
    end
    by_name[name].watcher = watchers[name]
  end
end

---The options that are merged by name, each with whether `false` removes an entry.
local merged =
  { blackboard = false, on = true, watch = true, sensors = true, senses = true, heat_maps = true }

---The options of each brain, inherited ones too.
---@type table<wits.Brain, table>
local descriptions = setmetatable({}, { __mode = "k" })

---@param where string
---@param option string
---@param inherited table
---@param own table
---@return table
local function merge(where, option, inherited, own)
  local what = "wits.brain: " .. option
  local entries, names = options.map(where, what, own, "any")
  local all = options.copy(inherited, entries)
  for _, name in ipairs(merged[option] and names or {}) do
    if own[name] == false then
      if inherited[name] == nil then
        options.refuse(where, '%s: no "%s" to remove%s', what, name,
          options.suggest(name, options.names(inherited)))
      end
      all[name] = nil
    end
  end
  return all
end

---A brain's options, on top of those of the brain that it extends.
---@param where string
---@param given any
---@return table
local function describe(where, given)
  local own = options.read(where, "wits.brain", given, brain_options)
  local base = own.extends and descriptions[own.extends] or {}
  local all = options.copy(base, own)
  for _, option in ipairs(options.names(merged)) do
    all[option] = all[option] and merge(where, option, base[option] or {}, own[option] or {})
  end
  if own.override then
    if own.root ~= nil or base.root == nil then
      options.refuse(where, "wits.brain: override changes an inherited root; give it extends = a "
        .. "brain that has a root, and no root of its own")
    end
    all.root = override(where, base.root, own.override)
  elseif own.root ~= nil then
    all.root = act.child(where, "wits.brain: root", own.root)
  end
  all.extends, all.override = nil, nil
  return all
end

---@param where string
---@param given any
---@return wits.Brain
return function(where, given)
  local description = describe(where, given)
  local spec = options.copy(description)
  spec.where, spec.name, spec.restart = where, spec.name or "brain", spec.restart ~= false
  spec.base = given.extends
  spec.keys = keys.read(where, "wits.brain: blackboard", spec.blackboard or {}, true)
  spec.sensors = read_sensors(where, spec.sensors or {}, spec.keys)
  senses.read(where, spec)
  spec.remembers = spec.remembers and memory.read(where, spec.remembers, description.senses or {})
  spec.heat_maps = heat.read(where, spec.heat_maps or {}, description.senses or {})
  spec.on = options.map(where, "wits.brain: on", spec.on or {}, "function")
  add_watchers(where, spec.keys, spec.watch or {})
  local brain = native.brain(spec)
  jobs.check_names(where, spec.root)
  descriptions[brain] = description
  return brain
end
