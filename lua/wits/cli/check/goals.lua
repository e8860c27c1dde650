-- Planners: goals that no action serves or that nothing can meet, and actions that never apply.
-- The game may change any fact, so an action's needs are not held against it unless they clash.
local Walk = require "wits.cli.check.walk"
local clauses = require "wits.domain.clauses"
local domains = require "wits.domain"
local logic = require "wits.cli.check.logic"

local ALWAYS = logic.ALWAYS

---@param clause wits.domain.Clause
---@return string
local function atom_of(clause)
  local name = clause.relation.name
  return clause.args[1] and ("%s(%s)"):format(name, table.concat(clause.args, ", ")) or name
end

---@param test wits.domain.Clause
---@return string
local function words_of(test)
  local relation, atom = test.relation, atom_of(test)
  if relation.kind ~= "counter" then
    return test.most == 0 and "not " .. atom or atom
  end
  return test.least == test.most and ("%s == %d"):format(atom, test.least)
    or test.least > -0x80000000 and ("%s >= %d"):format(atom, test.least)
    or ("%s <= %d"):format(atom, test.most)
end

---Why these tests never hold together; nil if they can.
---@param tests wits.domain.Clause[]
---@return string?
local function clash_in(tests)
  local least, most = {}, {}
  for _, test in ipairs(tests) do
    local atom, relation = atom_of(test), test.relation
    least[atom] = math.max(least[atom] or relation.least, test.least)
    most[atom] = math.min(most[atom] or relation.most, test.most)
    if test.least > relation.most or test.most < relation.least then
      return ('"%s" is outside the counter\'s bounds, %d to %d; widen those'):format(words_of(test),
        relation.least, relation.most)
    elseif least[atom] > most[atom] then
      return ('its tests of "%s" contradict each other; correct one'):format(atom)
    end
  end
end

---Whether an effect can turn a test that fails into one that holds.
---@param action wits.domain.Schema
---@param effect wits.domain.Clause
---@param test wits.domain.Clause
---@return boolean
local function serves(action, effect, test)
  local relation, context = test.relation, action.context
  if effect.relation ~= relation then
    return false
  end
  for i, given in ipairs(effect.args) do
    local wanted, is_parameter = test.args[i], false
    for _, parameter in ipairs(context.parameters) do
      is_parameter = is_parameter or parameter == given
    end
    if given ~= wanted and not (is_parameter
      and context.types[context.terms[given]][context.terms[wanted]]) then
      return false
    end
  end
  if effect.adds then
    return effect.amount > 0 and test.least > relation.least
      or effect.amount < 0 and test.most < relation.most
  end
  return effect.amount >= test.least and effect.amount <= test.most
end

---@param actions wits.domain.Schema[]
---@param test wits.domain.Clause
---@return boolean
local function is_served(actions, test)
  for _, action in ipairs(actions) do
    for _, effect in ipairs(action.effects) do
      if serves(action, effect, test) then
        return true
      end
    end
  end
  return false
end

---Whether a test fails as an agent starts out, and no script or engine part is seen to change that.
---@param walk wits.check.Walk
---@param planner wits.check.Act
---@param test wits.domain.Clause
---@return boolean
local function stays_false(walk, planner, test)
  local domain, relation, value = planner.spec.described, test.relation, 0
  if relation.kind == "predicate" then
    for _, atom in ipairs(domain.atoms) do
      value = atom_of(atom) == atom_of(test) and 1 or value
    end
    return not domain.sense and (value < test.least or value > test.most)
  end
  local is_left_alone = relation.is_key and not walk.scripts.written[relation.name]
  for _, part in ipairs(is_left_alone and planner or {}) do
    local key = part.kind == "fact" and part.spec.name == relation.name
      and part.formulas.input.term.key
    if key and not key.least and key.type ~= "table" and key.type ~= "vec" then
      value = relation.kind == "fact" and (key.default and 1 or 0)
        or math.max(relation.least, math.min(relation.most, (tonumber(key.default) or 0) // 1))
      return value < test.least or value > test.most
    end
  end
  return false
end

---@param walk wits.check.Walk
---@param goal wits.check.Act
---@param actions wits.domain.Schema[] those that can apply
---@return string? message
local function fault_of(walk, goal, actions)
  local spec, planner = goal.spec, goal.parent --[[@as wits.check.Act]]
  local name = spec.name and ('goal "%s"'):format(spec.name) or "this goal"
  local cause, mend = walk:ruled_out(goal, goal.formulas.when, ALWAYS)
  if cause or type(spec.goal) ~= "string" then
    return cause and ("%s is never wanted: %s; %s"):format(name, cause, mend)
  end
  local tests = clauses.tests(domains.context(planner.spec.described, spec.where, name), spec.goal)
  local clash, any_served, stuck = clash_in(tests), false, nil
  if clash then
    return ("%s can never be met: %s"):format(name, clash)
  end
  for _, test in ipairs(tests) do
    local served = is_served(actions, test)
    any_served = any_served or served
    stuck = stuck or not served and stays_false(walk, planner, test) and test
  end
  stuck = stuck or not any_served and tests[1]
  return stuck and ('no action serves %s: none that can apply gives "%s"; add one, or correct the '
    .. "goal"):format(name, words_of(stuck)) or nil
end

---Why an action never applies; nil if it can.
---@param walk wits.check.Walk
---@param operator wits.check.Act
---@param action wits.domain.Schema
---@return string?
local function why_unusable(walk, operator, action)
  local cause, mend = walk:ruled_out(operator, operator.formulas.available, ALWAYS)
  for _, case in ipairs(cause and {} or action.cases) do
    if not clash_in(case) then
      return nil
    end
  end
  return cause and cause .. "; " .. mend or clash_in(action.cases[1])
end

---@type wits.check.Rule
local function planner(walk, act)
  local usable = {}
  for _, part in ipairs(act) do
    if part.kind == "operator" then
      local action = act.spec.described.actions[part.spec.position]
      local why = why_unusable(walk, part, action)
      walk:judge(part, "applies",
        why and ('action "%s" never applies: %s'):format(action.name, why), part)
      usable[#usable + 1] = not why and action or nil
      walk:visit(part, why and logic.NEVER or ALWAYS, ALWAYS)
    end
  end
  for _, part in ipairs(act) do
    walk:judge(part, "served", part.kind == "goal" and fault_of(walk, part, usable))
  end
  return Walk.endings(ALWAYS, true, true, true)
end

return { planner = planner }
