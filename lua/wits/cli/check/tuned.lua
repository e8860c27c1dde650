-- Puts into words why a brain runs singly. Which acts make it so is the engine's decision.
local acts = require "wits.cli.check.acts"
local options = require "wits.options"

local SCRIPTS = "calls Lua; a batched host act would not"
local BY_KIND = {
  act = SCRIPTS,
  action = SCRIPTS,
  planner = "asks the world's shared planning service",
  targets = "scores a list of targets, one agent at a time",
}

local BY_WORLD = {
  host = "is a host act; it runs in batches only if the game provides it with batched callbacks",
  learner = "writes to a table that agents share; it runs in batches once that is frozen",
}

---@param act wits.check.Act
---@return string
local function cause_of(act)
  if act.singly == "kind" then
    return BY_KIND[act.kind] or "uses state that agents share, such as places, jobs or tokens"
  elseif act.singly == "world" then
    return BY_WORLD[act.kind] or "depends on how its world is set up"
  end
  for _, name in ipairs(options.names(act.formulas)) do
    local formula = act.formulas[name]
    if not formula.source then
      return ("has a Lua function as its %s; write that as an expression in a string"):format(name)
    elseif formula.foreign then
      return ('reads another agent, or writes keys that are not its own, in "%s"')
        :format(formula.source)
    end
  end
  return act.kind == "consideration" and "has a Lua function as its curve; take one from wits.curve"
    or "has a Lua function as a hook"
end

---@param brain wits.check.Brain
---@return wits.check.Finding[] notes
return function(brain)
  local notes = {}
  for _, act in ipairs(brain.acts) do
    if act.singly then
      local name = act.spec.name and ('%s "%s"'):format(act.kind, act.spec.name) or acts.label(act)
      notes[#notes + 1] = { place = act.made_at, message = ('note: brain "%s" %s singly: %s %s')
        :format(brain.name, act.singly == "world" and "may run" or "runs", name, cause_of(act)) }
    end
  end
  if brain.root and not notes[1] then
    notes[1] = { place = brain.place,
      message = ('note: brain "%s" runs in batches, on the tuned path'):format(brain.name) }
  end
  return notes
end
