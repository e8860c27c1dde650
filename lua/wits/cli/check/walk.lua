-- One pass down a brain, which carries what is known into each act and learns how it can end. Each
-- family of checks supplies the rules of its kinds. An act with no rule may do anything.
local acts = require "wits.cli.check.acts"
local logic = require "wits.cli.check.logic"

---@class wits.check.Endings
---@field success wits.check.Cases what is known just after it succeeds
---@field failure wits.check.Cases
---@field runs boolean it can outlast a tick

---`start` is what is known when the act starts, and `again` when it is ticked after that.
---@alias wits.check.Rule fun(walk: wits.check.Walk, act: wits.check.Act, start: wits.check.Cases,
---again: wits.check.Cases): wits.check.Endings

---@class wits.check.Finding
---@field place string "file:line"
---@field message string
---@field never wits.check.Act? the act that it says never starts

---@class wits.check.Walk
---@field scripts wits.check.Scripts
---@field rules table<string, wits.check.Rule>
---@field findings wits.check.Finding[]
---@field verdicts table<table, table<string, wits.check.Finding|false>> by spec and question
---@field tested { act: wits.check.Act, condition: wits.CompiledFormula }[] so far, in this brain
---@field brain wits.check.Brain the one at hand
local Walk = {}
Walk.__index = Walk

local LOOK_BACK = 200

---@param scripts wits.check.Scripts
---@param families table<string, wits.check.Rule>[]
---@return wits.check.Walk
function Walk.new(scripts, families)
  local rules = {}
  for _, family in ipairs(families) do
    for kind, rule in next, family do
      rules[kind] = rule
    end
  end
  return setmetatable({ scripts = scripts, rules = rules, findings = {}, verdicts = {} }, Walk)
end

---@param place string
---@param format string
---@param ... any
function Walk:report(place, format, ...)
  table.insert(self.findings, { place = place, message = format:format(...) })
end

---Answers a question about one use of an act, with no message if all is well. A subtree may serve
---in many places, and is at fault only if it is in all of them.
---@param act wits.check.Act
---@param question string
---@param message? string|false
---@param never? wits.check.Act
function Walk:judge(act, question, message, never)
  local owner = act.parent and act.parent.spec or act.spec
  local verdicts = self.verdicts[owner] or {}
  question = question .. (act.position or "")
  self.verdicts[owner] = verdicts
  if not message or verdicts[question] == nil then
    verdicts[question] = message and { place = act.place, message = message, never = never }
      or false
  end
end

---@return wits.check.Finding[]
function Walk:finish()
  for _, verdicts in next, self.verdicts do
    for _, finding in next, verdicts do
      self.findings[#self.findings + 1] = finding or nil
    end
  end
  return self.findings
end

---@param act wits.check.Act
---@param start wits.check.Cases
---@param again wits.check.Cases
---@return wits.check.Endings
function Walk:visit(act, start, again)
  if not start[1] then
    return { success = logic.NEVER, failure = logic.NEVER, runs = false }
  end
  local rule = self.rules[act.kind] or Walk.unknown
  local endings = rule(self, act, start, act.instant and logic.NEVER or again)
  act.endings = endings
  return endings
end

---What holds all through a tick of the act.
---@param act wits.check.Act
---@param start wits.check.Cases
---@param again wits.check.Cases
---@return wits.check.Cases
function Walk.throughout(act, start, again)
  return logic.forget(logic.either(start, again), act.writes)
end

---@param known wits.check.Cases
---@param succeeds any
---@param fails any
---@param runs boolean
---@return wits.check.Endings
function Walk.endings(known, succeeds, fails, runs)
  return { success = succeeds and known or logic.NEVER, failure = fails and known or logic.NEVER,
    runs = runs }
end

---@type wits.check.Rule
function Walk:unknown(act)
  for _, child in ipairs(act) do
    self:visit(child, logic.ALWAYS, logic.ALWAYS)
  end
  return Walk.endings(logic.ALWAYS, true, true, not act.instant)
end

---Why a condition cannot be true in these cases, and the mend; nil if it can.
---@param act wits.check.Act
---@param condition wits.CompiledFormula?
---@param cases wits.check.Cases
---@return string? cause
---@return string? mend
function Walk:ruled_out(act, condition, cases)
  if not condition or logic.can_be(cases, condition, true) then
    return nil
  end
  local alone = logic.assume(logic.ALWAYS, condition, true)
  if not alone[1] then
    return ('"%s" can never be true'):format(condition.source), "correct the condition"
  end
  for i = #self.tested, math.max(1, #self.tested - LOOK_BACK), -1 do
    local earlier = self.tested[i]
    for _, truth in ipairs { false, true } do
      if not logic.can_be(alone, earlier.condition, truth)
        and not logic.can_be(cases, earlier.condition, not truth) then
        local form = truth and '"%s" contradicts "%s" (%s), which holds here'
          or '"%s" implies "%s" (%s), which is false here'
        return form:format(condition.source, earlier.condition.source,
            acts.line_of(earlier.act, act)),
          truth and "correct one of them" or "put the narrower condition first, or correct it"
      end
    end
  end
  return ('the conditions that lead here rule out "%s"'):format(condition.source),
    "reorder or correct them"
end

return Walk
