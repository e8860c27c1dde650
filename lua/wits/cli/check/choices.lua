-- Options that cannot reach their threshold, and desires that are never wanted.
local Walk = require "wits.cli.check.walk"
local acts = require "wits.cli.check.acts"
local compiled = require "wits.cli.compiled"
local logic = require "wits.cli.check.logic"
local terms = require "wits.cli.check.terms"

local PIECES = 64 -- of each range, where considerations share an input
local RIVAL_LIMIT = 100 -- of the desires above one, so that the work for each is bounded
local ROUNDING = 1 + 1e-9

---@type table<string, wits.check.Rule>
local rules = {}

---The most that a consideration gives for an input from `least` to `most`. A curve turns only at
---its keyframes.
---@param factor wits.check.Act
---@param least number
---@param most number
---@return number
local function best_factor(factor, least, most)
  local spec = factor.spec
  if spec["function"] then
    return 1
  end
  local best, points = math.max(factor.curve(least), factor.curve(most)), spec.points or {}
  for i = 1, #points, 2 do
    local input = spec.low + points[i] * (spec.high - spec.low)
    if input >= least and input <= most then
      best = math.max(best, math.min(1, points[i + 1]))
    end
  end
  return best
end

---Stretches that cover the values of the input that these considerations share.
---@param group wits.check.Act[]
---@param known wits.check.Cases
---@return number[][]
local function stretches(group, known)
  local input = group[1].formulas.input
  if input.term and input.term.type == "boolean" then
    local list = { logic.can_be(known, input, false) and { 0, 0 } or nil }
    list[#list + 1] = logic.can_be(known, input, true) and { 1, 1 } or nil
    return list
  end
  local least, most = -math.huge, math.huge
  if input.term and input.term.type == "number" then
    least, most = logic.range(known, input.term)
  end
  local cuts, list = { least, most }, {}
  for _, factor in ipairs(group[2] and group or {}) do
    for piece = 0, PIECES do
      local cut = factor.spec.low + (factor.spec.high - factor.spec.low) * piece / PIECES
      cuts[#cuts + 1] = cut > least and cut < most and cut or nil
    end
  end
  table.sort(cuts)
  for i = 2, #cuts do
    list[i - 1] = { cuts[i - 1], cuts[i] }
  end
  return list
end

---The considerations of an option, in groups that read the same input.
---@param option wits.check.Act
---@return wits.check.Act[][], integer count
local function grouped(option)
  local groups, by_input, count = {}, {}, 0
  for _, part in ipairs(option) do
    if part.kind == "consideration" then
      local term = part.formulas.input.term
      local input = term and terms.variable(term) or part
      if not by_input[input] then
        by_input[input] = {}
        groups[#groups + 1] = by_input[input]
      end
      table.insert(by_input[input], part)
      count = count + 1
    end
  end
  return groups, count
end

---@param option wits.check.Act
---@param known wits.check.Cases
---@return number best no score of the option is higher
---@return string mend
local function best_score(option, known)
  local groups, count = grouped(option)
  local factors, weakest, mend = {}, math.min(1, option.spec.weight), "raise its weight"
  for i, group in ipairs(groups) do
    factors[i] = 0
    for _, stretch in ipairs(stretches(group, known)) do
      local product = ROUNDING
      for _, factor in ipairs(group) do
        product = product * best_factor(factor, stretch[1], stretch[2])
      end
      factors[i] = math.max(factors[i], product)
    end
    if factors[i] < weakest then
      local source = group[1].formulas.input.source
      weakest, mend = factors[i], ("correct the range or the curve of %s, which gives at most %.3g")
        :format(source and '"' .. source .. '"' or "its input", factors[i])
    end
  end
  local made_up = option.spec.compensate and count > 0 and count or math.huge
  return compiled.score(option.spec.weight, factors, made_up), mend
end

-- Inertia and min_time favour only an option that is running, so they start none.
function rules.utility(walk, act, start, again)
  local known = logic.forget(Walk.throughout(act, start, again), walk.brain.cleans_up or nil)
  local threshold, succeeds, runs = act.spec.threshold, false, false
  local sure -- the first option that always scores and never fails
  for _, option in ipairs(act) do
    local best, mend = best_score(option, known)
    walk:judge(option, "scores", best < threshold and ('option "%s" can never reach the threshold: '
      .. "it scores at most %.3g, under %g; %s, or lower the threshold"):format(option.spec.name,
      best, threshold, mend), option)
    local is_tried = not sure or sure.spec.priority == option.spec.priority
    walk:judge(option, "tried", not is_tried and ('option "%s" never runs: "%s" (%s) is in a '
      .. "higher tier, always scores and never fails; give that a consideration, or lower it")
      :format(option.spec.name, sure.spec.name, acts.line_of(sure, option)), option)
    if best >= threshold and is_tried then
      local ended = walk:visit(option[1], known, known)
      succeeds, runs = succeeds or ended.success[1] ~= nil, runs or ended.runs
      sure = sure or #option == 1 and not ended.failure[1] and option
    end
  end
  return Walk.endings(known, succeeds, not sure, runs)
end

---The desires that are never set aside, highest first.
---@param desires wits.check.Act
---@return wits.check.Act[]
local function unfailing(desires)
  local list = {}
  for _, desire in ipairs(desires) do
    list[#list + 1] = desire[1].endings and not desire[1].endings.failure[1] and desire or nil
  end
  table.sort(list, function(a, b)
    local first, second = a.spec.priority or 0, b.spec.priority or 0
    return first > second or first == second and a.position < b.position
  end)
  return table.move(list, 1, RIVAL_LIMIT, 1, {})
end

---One of the rivals that is wanted whenever this desire is, and outranks it.
---@param desire wits.check.Act
---@param rivals wits.check.Act[]
---@return wits.check.Act?
local function master_of(desire, rivals)
  local wanted = logic.assume(logic.ALWAYS, desire.formulas.go_on or desire.formulas.when, true)
  local is_opaque = type(desire.spec.when) == "function" or type(desire.spec.go_on) == "function"
  for _, other in ipairs(is_opaque and {} or rivals) do
    if (other.spec.priority or 0) > (desire.spec.priority or 0)
      and not logic.can_be(wanted, other.formulas.when, false)
      and not logic.can_be(wanted, other.formulas.go_on, false) then
      return other
    end
  end
end

function rules.desires(walk, act, start, again)
  local known = Walk.throughout(act, start, again)
  for _, desire in ipairs(act) do
    local when, go_on = desire.formulas.when, desire.formulas.go_on
    local cause, mend = walk:ruled_out(desire, when, known)
    if not cause then
      cause, mend = walk:ruled_out(desire, go_on, known)
    end
    if not cause and not logic.can_be(logic.assume(known, when, true), go_on, true) then
      cause = ('"%s" and "%s" are never true together'):format(when.source, go_on.source)
      mend = "go_on must hold when the desire begins, so correct one of them"
    end
    walk:judge(desire, "wanted", cause and ('desire "%s" is never wanted: %s; %s')
      :format(desire.spec.name, cause, mend), desire)
    walk:visit(desire[1], cause and logic.NEVER or known, known)
  end
  local rivals = unfailing(act)
  for _, desire in ipairs(act) do
    local master = desire[1].endings and master_of(desire, rivals)
    walk:judge(desire, "chosen", master and ('desire "%s" never runs: "%s" (%s) is wanted whenever '
      .. "it is, has a higher priority and never fails; raise its priority, or narrow the other")
      :format(desire.spec.name, master.spec.name, acts.line_of(master, desire)), desire)
  end
  return Walk.endings(known, true, true, true)
end

return rules
