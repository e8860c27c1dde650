-- Runs a script for the brains that it makes. A scene is set up, but not played.

local exit = require "wits.cli.exit"
local native = require "wits.native"
local options = require "wits.options"
local outside = require "wits.cli.outside"
local script = require "wits.cli.script"

---@class wits.cli.FoundBrain
---@field name string as the script gives it; a bare act's is its own name, or its kind
---@field label string the name, with "#2" and so on after it where that has been taken
---@field where string "file:line"
---@field root wits.Act? `native.unseal` gives an act's spec
---@field spec table? what was compiled: wits.brain's options, with `keys`; nil for a bare act
---@field brain wits.Brain? nil for a bare act
---@field returned boolean the script returns it, alone or in a table or as one of a scene's brains

---The specs of what a script makes besides brains.
---@class wits.cli.Others
---@field worlds table[]
---@field kinds table[] of job

local MAX_NESTING = 3

local EXITED = {}

---Calls `body`, which prints nothing and cannot end the process.
---@param body fun()
---@return { brain: wits.Brain, spec: table }[] made
---@return wits.cli.Others
local function watch(body)
  local made, others = {}, { worlds = {}, kinds = {} }
  local compile, make_world = native.brain, native.world
  local _ <close> = outside.enter {
    quiet = true,
    ask = function(_, real, ...) return real(...) end,
  }
  local leave = os.exit
  local _ <close> = setmetatable({}, {
    __close = function()
      rawset(native, "brain", compile)
      rawset(native, "world", make_world)
      rawset(os, "exit", leave)
    end,
  })
  rawset(os, "exit", function() error(EXITED) end)
  rawset(native, "brain", function(spec)
    local brain = compile(spec)
    if spec.keys then
      made[#made + 1] = { brain = brain, spec = spec }
    else -- the outline of a kind of job is compiled too
      table.insert(others.kinds, spec)
    end
    return brain
  end)
  rawset(native, "world", function(spec)
    others.worlds[#others.worlds + 1] = spec.where and spec
    return make_world(spec)
  end)
  local ok, ending = xpcall(body, function(problem)
    return problem == EXITED and problem or exit.explain(problem)
  end)
  if not ok and ending ~= EXITED then
    ending = type(ending) == "table" and ending or exit.explain(ending)
    exit.now(ending.status, ending.message)
  end
  return made, others
end

---Lists the brains and acts in a value, in the order of their places and then of their names.
---@param value any
---@param name string?
---@param nesting integer
---@param held { value: any, name: string? }[]
local function gather(value, name, nesting, held)
  local kind = native.type(value)
  if kind == "brain" or kind == "act" then
    held[#held + 1] = { value = value, name = name }
  elseif kind == "table" and nesting < MAX_NESTING and not getmetatable(value) then
    local named = {}
    for key, item in next, value do
      named[key] = type(key) == "string" and item or nil
    end
    for _, item in ipairs(value) do
      gather(item, nil, nesting + 1, held)
    end
    for _, key in ipairs(options.names(named)) do
      gather(named[key], key, nesting + 1, held)
    end
  end
end

---@param found wits.cli.FoundBrain[]
local function label(found)
  local uses = {}
  for _, entry in ipairs(found) do
    uses[entry.name] = (uses[entry.name] or 0) + 1
    entry.label = uses[entry.name] == 1 and entry.name
      or ("%s#%d"):format(entry.name, uses[entry.name])
  end
end

local brains = {}

---The brains in the order of their making, and then the bare acts: one that is returned alone,
---those among a scene's `brains`, and those in a returned table if the script makes no brain.
---The script's modules are forgotten afterwards, so that another script may follow.
---@param path string a file, or a folder with a main.lua
---@param arguments? string[] for the script
---@return wits.cli.FoundBrain[] found which may be none
---@return string file
---@return wits.SceneOptions? scene its options, if the script returns one
---@return wits.cli.Others
function brains.find(path, arguments)
  local _ <close> = script.forgetting()
  local result, file, scene = nil, path, nil
  local made, others = watch(function()
    result, file = script.run(path, arguments or {})
    if script.is_scene(result) then
      scene = result._given
      result:start { world = { on_error = function() end } }.world:close()
    end
  end)

  local held, returned, found = {}, {}, {}
  gather(scene and (scene.brains or {}) or result, nil, 0, held)
  for _, item in ipairs(held) do
    returned[item.value] = true
  end
  for i, item in ipairs(made) do
    local spec = item.spec
    found[i] = { name = spec.name, where = spec.where, root = spec.root, spec = spec,
      brain = item.brain, returned = returned[item.brain] or false }
  end
  for _, item in ipairs(held) do
    local spec = native.unseal(item.value)
    if spec and (scene or item.value == result or #made == 0) then
      found[#found + 1] = { name = item.name or spec.name or spec.kind, where = spec.where,
        root = item.value, returned = true }
    end
  end
  label(found)
  return found, file, scene, others
end

return brains
