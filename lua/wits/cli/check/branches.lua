-- Trees: the branches that can never run.
local Walk = require "wits.cli.check.walk"
local acts = require "wits.cli.check.acts"
local logic = require "wits.cli.check.logic"

local NEVER, either, label = logic.NEVER, logic.either, acts.label

local AT_ONCE = 1e-5 -- a time this short may be up in the tick in which it begins

---@type table<string, wits.check.Rule>
local rules = {}

-- Leaves

---@param seconds number
---@param start wits.check.Cases
---@param again wits.check.Cases
---@return wits.check.Cases when that time is up
local function after(seconds, start, again)
  return seconds == math.huge and NEVER or seconds < AT_ONCE and either(start, again) or again
end

function rules.wait(walk, act, start, again)
  -- It claims its agent first, which ends whatever it displaces.
  local success = after(act.spec.seconds, logic.forget(start, walk.brain.cleans_up or nil), again)
  return { success = success, failure = NEVER, runs = act.spec.seconds > 0 }
end

function rules.set(_, act, start)
  return Walk.endings(logic.forget(start, act.writes), true, false, false)
end

---@param walk wits.check.Walk
---@param act wits.check.Act a check or a guard
---@param cases wits.check.Cases
local function judge_condition(walk, act, cases)
  local condition = act.formulas.condition
  local cause, mend = walk:ruled_out(act, condition, cases)
  local parent, lost = act.parent, act[1]
  if not lost and parent and parent.kind == "sequence" then
    lost = parent[act.position + 1]
  end
  -- A bare "false" is the usual way to write a failure.
  if cause and (lost or condition.term.op ~= "constant") then
    act.blamed = true
    walk:judge(act, "holds", lost and ("%s never runs: %s; %s"):format(label(lost), cause, mend)
      or ("this check never succeeds: %s; %s"):format(cause, mend), lost)
  else
    walk:judge(act, "holds")
  end
  walk.tested[#walk.tested + 1] = condition.term and { act = act, condition = condition }
end

function rules.check(walk, act, start)
  judge_condition(walk, act, start)
  return { success = logic.assume(start, act.formulas.condition, true),
    failure = logic.assume(start, act.formulas.condition, false), runs = false }
end

-- Movement that goes on until it fails.
local function endless(walk, act)
  local endings = walk:unknown(act)
  return Walk.endings(endings.failure, act.spec.once, true, true)
end
rules.wander, rules.keep_distance, rules.patrol = endless, endless, endless

-- Acts with one child

function rules.guard(walk, act, start, again)
  local condition = act.formulas.condition
  judge_condition(walk, act, start)
  local child = walk:visit(act[1], logic.assume(start, condition, true),
    logic.assume(again, condition, true))
  local cancelled = child.runs and logic.assume(again, condition, false) or NEVER
  local refused = either(logic.assume(start, condition, false),
    logic.forget(cancelled, act.cleans_up or nil))
  return { success = child.success, failure = either(refused, child.failure), runs = child.runs }
end

---Each gives the cases of success and of failure, from those of its child and of its own start.
for kind, outcomes in next, {
  invert = function(child) return child.failure, child.success end,
  succeed = function(child) return either(child.success, child.failure), NEVER end,
  fail = function(child) return NEVER, either(child.success, child.failure) end,
  cooldown = function(child, start) return child.success, either(child.failure, start) end,
  once = function(child, start) return child.success, either(child.failure, start) end,
  uninterruptible = function(child) return child.success, child.failure end,
  scope = function(child) return child.success, child.failure end,
} do
  rules[kind] = function(walk, act, start, again)
    local child = walk:visit(act[1], start, again)
    local success, failure = outcomes(child, start)
    return { success = success, failure = failure, runs = child.runs }
  end
end

function rules.resumable(walk, act, start, again)
  local resumed = logic.forget(start, walk.brain.cleans_up or nil)
  return walk:visit(act[1], start, either(resumed, again))
end

---@param walk wits.check.Walk
---@param act wits.check.Act
---@param is_barred boolean
---@param cause string
local function judge_child(walk, act, is_barred, cause)
  walk:judge(act, "lets its child run",
    is_barred and ("%s never runs: %s"):format(label(act[1]), cause), act[1])
end

function rules.delay(walk, act, start, again)
  judge_child(walk, act, act.spec.seconds == math.huge, "its delay has no end; give a finite one")
  local child = walk:visit(act[1], after(act.spec.seconds, start, again), again)
  return { success = child.success, failure = child.failure, runs = true }
end

function rules.timeout(walk, act, start, again)
  local seconds = act.spec.seconds
  judge_child(walk, act, seconds == 0, "its timeout is 0; give it some time")
  local child = walk:visit(act[1], seconds == 0 and NEVER or start, again)
  local late = after(seconds, start, child.runs and again or NEVER)
  return { success = acts.least_time(act[1]) > seconds and NEVER or child.success,
    failure = either(child.failure, logic.forget(late, act.cleans_up or nil)), runs = child.runs }
end

---@type wits.check.Rule
local function repeating(walk, act, start, again)
  local times, kind = act.spec.times or math.huge, act.kind
  judge_child(walk, act, times == 0, ("its %s has a count of 0; give 1 or more"):format(kind))
  if times == 0 then
    return Walk.endings(start, kind == "loop", kind == "retry", false)
  end
  local child = walk:visit(act[1], times > 1 and either(start, again) or start, again)
  local is_counted = times < math.huge
  local success = kind == "retry" and child.success or kind == "until_fail" and child.failure
    or is_counted and either(child.success, child.failure) or NEVER
  local goes_on = kind == "loop" or child[kind == "retry" and "failure" or "success"][1] ~= nil
  return { success = success, failure = kind == "retry" and is_counted and child.failure or NEVER,
    runs = child.runs or times > 1 and goes_on }
end
rules.loop, rules.retry, rules.until_fail = repeating, repeating, repeating

-- Acts with a list of children

---@param child wits.check.Act
---@param blocker wits.check.Act
---@param passes "success"|"failure"
---@return string
local function blocked(child, blocker, passes)
  local endings = assert(blocker.endings)
  local never = not (endings.success[1] or endings.failure[1]) and "ends"
    or passes == "success" and "succeeds" or "fails"
  local name = label(blocker)
  if not blocker.spec.name and name:find '^"' then -- it is not the named act that never does so
    name = ("the %s around %s"):format(blocker.kind, name)
  end
  return ("%s never runs: %s before it (%s) never %s; %s"):format(label(child), name,
    acts.line_of(blocker, child), never,
    passes == "failure" and "put that last, or give it a guard that can be false"
    or "put that last, or let it succeed")
end

---Whether a finding already says why an act cannot succeed.
---@param act wits.check.Act
---@return boolean
local function is_blamed(act)
  for _, child in ipairs(act.kind == "sequence" and act or {}) do
    act.blamed = act.blamed or child.blamed
  end
  return act.blamed or false
end

-- While a child of a reactive chain holds off pre-emption, it is ticked whatever those before it
-- would say, and so are the instant ones among them.
---@type wits.check.Rule
local function chain(walk, act, start, again)
  local passes, settles = "failure", "success"
  if act.kind == "sequence" then
    passes, settles = settles, passes
  end
  local reactive = act.spec.reactive or act.kind == "priority"
  local going, blocker = reactive and either(start, again) or start, nil
  local endings = Walk.endings(NEVER, false, false, false)
  for _, child in ipairs(act) do
    if blocker and not (passes == "success" and is_blamed(blocker)) then
      walk:judge(child, "reached", blocked(child, blocker, passes), child)
    elseif not blocker then
      walk:judge(child, "reached")
      local held = reactive and act.holds and Walk.throughout(act, NEVER, again) or NEVER
      local ended = walk:visit(child, child.instant and either(going, held) or going,
        not reactive and again or child.holds and either(going, held) or going)
      going, endings[settles] = ended[passes], either(endings[settles], ended[settles])
      endings.runs, blocker = endings.runs or ended.runs, not going[1] and child or nil
    end
  end
  -- A displaced child cleans up before the chain ends.
  endings[settles] = logic.forget(endings[settles], reactive and act.cleans_up or nil)
  endings[passes] = going
  return endings
end
rules.sequence, rules.select, rules.priority = chain, chain, chain

function rules.parallel(walk, act, start, again)
  local known = Walk.throughout(act, start, again)
  local successes, failures, ends, runs = 0, 0, 0, false
  for _, child in ipairs(act) do
    local ended = walk:visit(child, known, known)
    local success, failure = ended.success[1] and 1 or 0, ended.failure[1] and 1 or 0
    successes, failures, ends = successes + success, failures + failure, ends + (success | failure)
    runs = runs or ended.runs
  end
  return Walk.endings(known, successes >= act.spec.success,
    failures >= act.spec.failure or ends == #act and failures > 0, runs)
end

function rules.random(walk, act, start, again)
  local known, succeeds, fails, runs = Walk.throughout(act, start, again), false, true, false
  for position, child in ipairs(act) do
    local is_drawn = not act.spec.weights or act.spec.weights[position] > 0
    walk:judge(child, "reached", not is_drawn
      and ("%s never runs: its weight is 0; raise that, or remove it"):format(label(child)), child)
    local ended = walk:visit(child, is_drawn and known or NEVER, known)
    succeeds, runs = succeeds or ended.success[1] ~= nil, runs or ended.runs
    fails = fails and (not is_drawn or ended.failure[1] ~= nil)
  end
  return Walk.endings(known, succeeds, fails, runs)
end

---@param act wits.check.Act a switch
---@param case any nil for the default
---@return string
local function unmatched(act, case)
  local input = act.formulas.input.source
  if case == nil then
    return ('the default never runs: "%s" always has one of the cases; remove it'):format(input)
  end
  return ('the case %s never runs: "%s" cannot have that value here; correct the case or the input')
    :format(type(case) == "string" and '"' .. case .. '"' or case, input)
end

function rules.switch(walk, act, start, again)
  local input, cases, rest = act.formulas.input, act.spec.cases, either(start, again)
  local endings, known = Walk.endings(NEVER, false, false, false), rest
  for position, child in ipairs(act) do
    local case, chosen = cases[position], rest
    if case ~= nil then
      chosen = logic.assume_value(known, input, case, true)
      rest = logic.assume_value(rest, input, case, false)
    end
    walk:judge(child, "reached", not chosen[1] and unmatched(act, case), child)
    local ended = walk:visit(child, logic.forget(chosen, act.cleans_up or nil),
      child.holds and again or chosen)
    endings = { success = either(endings.success, ended.success),
      failure = either(endings.failure, ended.failure), runs = endings.runs or ended.runs }
  end
  if #act == #cases then
    endings.failure = either(endings.failure, logic.forget(rest, act.cleans_up or nil))
  end
  return endings
end

return rules
