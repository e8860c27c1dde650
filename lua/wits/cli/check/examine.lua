-- Runs every family of checks on the brains of one script.
local Walk = require "wits.cli.check.walk"
local acts = require "wits.cli.check.acts"
local compiled = require "wits.cli.compiled"
local keys = require "wits.cli.check.keys"
local logic = require "wits.cli.check.logic"
local make_brain = require "wits.brain"
local native = require "wits.native"
local restarts = require "wits.cli.check.restarts"
local source = require "wits.cli.check.source"
local wits = require "wits"

---@class wits.check.Brain: wits.CompiledBrain
---@field root wits.check.Act?
---@field acts wits.check.Act[]
---@field spot wits.check.Spot? its table
---@field place string
---@field base wits.check.Brain? the one that it extends
---@field is_bare boolean it was made here, around an act
---@field cleans_up boolean a script may run when one of its acts is displaced

local FAMILIES = {
  require "wits.cli.check.branches",
  require "wits.cli.check.machines",
  require "wits.cli.check.choices",
  require "wits.cli.check.networks",
  (require "wits.cli.check.goals"),
}

---@param act wits.Act
---@param maps table<string, any> gets a heat map for each one that the act names
local function add_heat_maps(act, maps)
  local spec = assert(native.unseal(act))
  if type(spec.map) == "string" then
    maps[spec.map] = wits.heat_map {}
  end
  for _, child in ipairs(spec) do
    add_heat_maps(child, maps)
  end
end

---A brain for an act that comes without one. It has a body and a memory, and any other key may hold
---anything.
---@param found wits.cli.FoundBrain
---@param scripts wits.check.Scripts
---@return wits.Brain
local function brain_around(found, scripts)
  ---@type table<string, any>, table<string, any>
  local blackboard, maps = { pos = wits.vec(), facing = wits.vec(1, 0), speed = 1 }, {}
  for _, file in ipairs(scripts.files) do
    for name in file.text:gmatch "%f[%w_]age%(%s*([%a_][%w_]*)%s*%)" do
      blackboard[name] = wits.belief "number"
    end
  end
  add_heat_maps(found.root --[[@as wits.Act]], maps)
  return make_brain(found.where, { name = found.name, open = true, blackboard = blackboard,
    remembers = {}, heat_maps = maps, root = found.root })
end

---@param found wits.cli.FoundBrain
---@param scripts wits.check.Scripts
---@param world wits.World
---@return wits.check.Brain
local function prepare(found, scripts, world)
  local brain = compiled.describe(found.brain or brain_around(found, scripts), world)
  ---@cast brain wits.check.Brain
  local call, place = acts.call_at(scripts, brain.where, "brain")
  brain.spot, brain.place = source.options(call), place
  brain.acts, brain.is_bare = {}, not found.brain
  if brain.root then
    brain.root.spot = not brain.is_bare and source.item(brain.spot, "root") or nil
    acts.prepare(brain.root, scripts, brain.acts)
  end
  brain.cleans_up = brain.root ~= nil and brain.root.cleans_up
  return brain
end

---Those that one line makes again and again, as for each play, count as one.
---@param walk wits.check.Walk
---@param kinds table[]
local function check_kinds(walk, kinds)
  local places = {}
  for _, kind in ipairs(kinds) do
    local _, place = acts.call_at(walk.scripts, kind.where, "job")
    places[kind.name] = places[kind.name] or place
    if places[kind.name] ~= place then
      walk:report(place, 'another kind of job is named "%s" (%s), and boards cannot tell them '
        .. "apart; rename one", kind.name, places[kind.name])
    end
  end
end

---@param all wits.cli.FoundBrain[]
---@param others wits.cli.Others
---@param scripts wits.check.Scripts
---@return wits.check.Finding[] in no order, silenced ones too
---@return wits.check.Brain[]
return function(all, others, scripts)
  local walk, world, brains, by_handle = Walk.new(scripts, FAMILIES), wits.world(), {}, {}
  for i, found in ipairs(all) do
    local brain = prepare(found, scripts, world)
    brains[i], by_handle[found.brain or found] = brain, brain
    brain.base = found.spec and by_handle[found.spec.base]
    walk.brain, walk.tested = brain, {}
    if brain.root then
      walk:visit(brain.root, logic.ALWAYS, logic.ALWAYS)
    end
    for _, act in ipairs(brain.acts) do
      restarts.neighbours(walk, act)
    end
    restarts.root(walk, brain)
  end
  world:close()
  keys.check(walk, brains)
  for _, spec in ipairs(others.worlds) do
    keys.check_world(walk, spec)
  end
  check_kinds(walk, others.kinds)
  return walk:finish(), brains
end
