-- What starts over without being meant to: the neighbour of an action in a reactive sequence, and a
-- root machine that has reached a final state. These read what the walk has learnt.
local acts = require "wits.cli.check.acts"

local restarts = {}

local OPPOSITE = { success = "failure", failure = "success" }

---These end as their child does, or else fail without it.
local PASSES_ON = { guard = true, scope = true, timeout = true, uninterruptible = true,
  resumable = true, retry = true }

local displacer

---@param list wits.check.Act[]
---@param ending "success"|"failure"
---@return wits.check.Act? that of the first, if every one that can end so has one
local function displacer_of_all(list, ending)
  local first
  for _, act in ipairs(list) do
    local found = displacer(act, ending)
    if not found and act.endings and act.endings[ending][1] then
      return nil
    end
    first = first or found
  end
  return first
end

---An act that claims the agent on every way by which `act` comes to this ending, each time.
---@param act wits.check.Act
---@param ending "success"|"failure"
---@return wits.check.Act?
function displacer(act, ending)
  local kind = act.kind
  if not (act.endings and act.endings[ending][1]) then
    return nil
  elseif act.claims or kind == "delay" and act.spec.seconds > 0.001 then
    return act
  elseif kind == "invert" then
    return displacer(act[1], OPPOSITE[ending])
  elseif kind == "succeed" or kind == "fail" or kind == "loop" then
    local success, failure = displacer(act[1], "success"), displacer(act[1], "failure")
    local child = act[1].endings
    return child and (success or not child.success[1]) and (failure or not child.failure[1])
      and (success or failure) or nil
  elseif kind == "sequence" and ending == "success" then
    for _, child in ipairs(act) do
      local found = displacer(child, ending)
      if found then
        return found
      end
    end
  elseif ending == "success" and (PASSES_ON[kind] or kind == "select" or kind == "priority"
    or kind == "random" or kind == "switch" or kind == "parallel" or kind == "sequence") then
    return displacer_of_all(act, ending)
  end
end

---Whether a pre-emption loses what the act has done so far.
---@param act wits.check.Act
---@return boolean
local function starts_over(act)
  if not (act.endings and act.endings.runs) or act.kind == "resumable"
    or act.kind == "uninterruptible" then
    return false
  end
  return not (PASSES_ON[act.kind] or act.kind == "succeed") or starts_over(act[1])
end

---@param walk wits.check.Walk
---@param act wits.check.Act any
function restarts.neighbours(walk, act)
  local neighbour
  for position = act.kind == "sequence" and act.spec.reactive and #act or 0, 1, -1 do
    local child = act[position]
    local culprit = neighbour and displacer(child, "success")
    walk:judge(child, "restarts", culprit and ("%s starts again on every tick of this reactive "
      .. "sequence, and so cancels and restarts %s (%s); use a plain sequence, or make it a check, "
      .. "a set or an instant action"):format(acts.label(culprit), acts.label(neighbour),
      acts.line_of(neighbour, child)))
    neighbour = starts_over(child) and child or neighbour
  end
end

---@param walk wits.check.Walk
---@param brain wits.check.Brain
function restarts.root(walk, brain)
  local act = brain.root
  while act and #act == 1 and act.kind ~= "retry" and (PASSES_ON[act.kind] or ({ invert = true,
    succeed = true, fail = true, delay = true, sequence = true, select = true, priority = true,
    slot = true })[act.kind]) do
    act = act[1]
  end
  if not act or act.kind ~= "machine" or not brain.restart or brain.is_bare then
    return
  end
  for _, state in ipairs(act) do
    local may_leave = state.cleans_up or state.spec.enter
    if state.reached and state.spec.final
      and not (may_leave and walk.scripts:mention("despawn", "swap")) then
      walk:report(state.place, 'the root ends in the final state "%s", and would start again in '
        .. '"%s" on the next tick; give the brain restart = false, or do not make the state final',
        state.spec.name, act[act.spec.initial + 1].spec.name)
    end
  end
end

return restarts
