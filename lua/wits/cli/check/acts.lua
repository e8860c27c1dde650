-- Adds to each compiled act what the checks ask of it: where it is written, and what it may do.
local native = require "wits.native"
local source = require "wits.cli.check.source"
local terms = require "wits.cli.check.terms"

---@class wits.check.Act: wits.CompiledAct
---@field [integer] wits.check.Act
---@field parent wits.check.Act?
---@field position integer among its parent's children
---@field spot wits.check.Spot? its item in its parent's table
---@field place string "file:line" of that, or else of its constructor's call
---@field made_at string "file:line" of that call; for a part, its place
---@field call wits.check.Spot? that call's arguments
---@field endings wits.check.Endings? once the walk has reached it
---@field [string] any what one family of checks notes for itself
---@field writes wits.check.Names? the keys that it, or an act under it, may change
---@field holds boolean it may hold off pre-emption
---@field cleans_up boolean a script may run when it is cancelled

local acts = {}

local item = source.item

---Those whose only writes are their assignments, their `into` and their hooks.
local PLAIN = {}
for kind in ([[check set wait sequence select priority parallel random switch guard invert succeed
  fail loop until_fail retry cooldown timeout delay once resumable uninterruptible scope utility
  option consideration targets desires desire read machine state transition]]):gmatch "%S+" do
  PLAIN[kind] = true
end

local HOOKS = { "enter", "update", "exit", "stop", "suspend", "resume" }

---For each kind, the spot of a child, from that of the act's own table or call.
---@type table<string, fun(own: wits.check.Spot?, child: table, act: table): wits.check.Spot?>
local spots = {}

function spots.sequence(own, child, act)
  local list = source.options(own) -- an override may have added children, or removed some
  return item(list, #act) and not item(list, #act + 1) and item(list, child.position) or nil
end
spots.select, spots.priority, spots.parallel = spots.sequence, spots.sequence, spots.sequence
spots.random, spots.desires = spots.sequence, spots.sequence

function spots.guard(own)
  return item(own, 2)
end

function spots.switch(own, child, act)
  local case = act.spec.cases[child.position]
  return item(own, 2, case == nil and "default" or type(case) == "string" and case
    or ("[%s]"):format(case)) or math.type(case) and item(own, 2, case) or nil
end

function spots.state(own, child)
  local position = child.kind == "transition" and tonumber(child.spec.name:match "(%d+)]$")
  return item(own, position or "run")
end

function spots.machine(own, child, act)
  if child.kind == "state" then
    return item(source.options(own), "states", child.spec.name)
  end
  return spots.state(item(source.options(own), "any"), child, act)
end

function spots.utility(own, child)
  return item(source.options(own), child.spec.position)
end

function spots.option(own, child)
  return item(own, child.position == 1 and "run" or child.position - 1)
end
spots.desire, spots.step = spots.option, spots.option

function spots.htn(own, child)
  return item(source.options(own), "tasks", child.spec.name)
end

function spots.task(own, child)
  return item(own, child.position)
end

function spots.planner(own, child)
  local given = child.kind == "goal" and source.options(own) or nil
  return item(given, "goals", child.position) or item(given, "goal")
end

local PARTS = { state = true, option = true, desire = true, step = true, task = true }

---@param spot wits.check.Spot?
---@return string? place
function acts.place_of(spot)
  return spot and ("%s:%d"):format(spot.source.path, spot.line)
end

---The arguments of a constructor's call, and its place with the whole of its path.
---@param scripts wits.check.Scripts
---@param where string
---@param name string
---@param near? wits.check.Spot
---@return wits.check.Spot?, string place
function acts.call_at(scripts, where, name, near)
  local file, line = scripts:locate(where)
  return file and source.call(file, line, name, near),
    file and ("%s:%d"):format(file.path, line) or where
end

---@param names wits.check.Names?
---@param more wits.check.Names?
---@return wits.check.Names?
local function joined(names, more)
  if names == true or more == true then
    return true
  end
  for name in next, more or {} do
    names = names or {}
    names[name] = true
  end
  return names
end

---@param act wits.check.Act
---@param scripts wits.check.Scripts
local function note_effects(act, scripts)
  local spec, writes = act.spec, {}
  local is_open = not PLAIN[act.kind] -- it may run acts that are chosen as the game runs
  for _, formula in next, act.formulas do
    terms.each_key(formula.term, function(name, _, assigned)
      writes[name] = assigned or writes[name]
    end)
  end
  if spec.into then
    writes[spec.into] = true
  end
  act.writes = is_open or next(writes) and writes
  act.holds = act.kind == "uninterruptible" or is_open and scripts:mention "uninterruptible"
  act.cleans_up = is_open and act.kind ~= "action"
    and scripts:mention("defer", "close", "stop", "exit")
  for _, hook in ipairs(HOOKS) do
    act.writes = spec[hook] and true or act.writes
    act.cleans_up = act.cleans_up or spec[hook] ~= nil and hook ~= "enter" and hook ~= "update"
  end
  for _, child in ipairs(act) do
    act.writes = joined(act.writes, child.writes)
    act.holds, act.cleans_up = act.holds or child.holds, act.cleans_up or child.cleans_up
  end
end

---Fills in an act and those under it, and adds them to `all`, parents first.
---@param act wits.check.Act
---@param scripts wits.check.Scripts
---@param all wits.check.Act[]
function acts.prepare(act, scripts, all)
  local call, place = acts.call_at(scripts, act.spec.where, act.kind, act.spot)
  local own = call
  if PARTS[act.kind] then
    own = act.spot
  end
  local inherits = act.parent and act.parent.spec.where == act.spec.where
  act.call, act.place = call, acts.place_of(act.spot) or inherits and act.parent.place or place
  act.made_at = native.role(act.kind) == "act" and not inherits and place or act.place
  all[#all + 1] = act
  for position, child in ipairs(act) do
    child.parent, child.position = act, position
    child.spot = own and spots[act.kind] and spots[act.kind](own, child, act)
    if child.kind == "operator" then
      local domain = source.options((acts.call_at(scripts, child.spec.where, "domain")))
      child.spot = item(domain, "actions", child.spec.position)
    end
    acts.prepare(child, scripts, all)
  end
  note_effects(act, scripts)
end

---How a message names an act: by its name, or else by the first one under it.
---@param act wits.check.Act
---@return string
function acts.label(act)
  local inner = act
  while not inner.spec.name and #inner == 1 do
    inner = inner[1]
  end
  local condition = act.formulas.condition
  if inner.spec.name then
    return ('"%s"'):format(inner.spec.name)
  elseif condition and condition.source then
    return ('the %s "%s"'):format(act.kind, condition.source)
  end
  return "the " .. act.kind
end

---Where an act is, as seen from another's line.
---@param act wits.check.Act
---@param from wits.check.Act
---@return string
function acts.line_of(act, from)
  local path, line = act.place:match "^(.*):(%d+)$"
  return path and path == from.place:match "^(.*):" and "line " .. line or act.place
end

---How long an act takes at least, from its start until it succeeds.
---@param act wits.check.Act
---@return number
function acts.least_time(act)
  local kind, time = act.kind, 0
  if kind == "wait" or kind == "delay" then
    time = act.spec.seconds - 1e-5 -- each is due a little early
  elseif kind ~= "sequence" and kind ~= "guard" and kind ~= "scope" or act.spec.reactive then
    return 0
  end
  for _, child in ipairs(act) do
    time = time + acts.least_time(child)
  end
  return time
end

return acts
