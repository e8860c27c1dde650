-- What is known at one point of a turn. Every operation may forget, and none may invent: so where
-- no case is left, the point cannot be reached.
local terms = require "wits.cli.check.terms"
local values = require "wits.cli.check.values"

---@alias wits.check.Case table<wits.check.Variable, wits.check.Values>
---@alias wits.check.Cases wits.check.Case[] of which at least one holds
---@alias wits.check.Names table<string, true>|true of keys; true is all of them

local logic = { ALWAYS = { {} }, NEVER = {} }

-- These keep the work for each act bounded.
local CASE_LIMIT, VARIABLE_LIMIT, SET_LIMIT = 32, 48, 256

local TRUTHY = values.outside(values.FALSY)
local COMPARES = { ["=="] = true, ["~="] = true, ["<"] = true, ["<="] = true, [">"] = true,
  [">="] = true }

---One case that covers them all.
---@param cases wits.check.Cases at least one
---@return wits.check.Case
local function merged(cases)
  local all = {}
  for variable, set in next, cases[1] do
    for i = 2, #cases do
      local other = set and cases[i][variable]
      set = other and (other == set and set or values.either(set, other))
    end
    all[variable] = set
  end
  return all
end

---@param wide wits.check.Case
---@param narrow wits.check.Case
---@return boolean
local function covers(wide, narrow)
  for variable, set in next, wide do
    if not (narrow[variable] and values.within(narrow[variable], set)) then
      return false
    end
  end
  return true
end

---@param cases wits.check.Cases
---@param case wits.check.Case
---@return boolean
local function any_covers(cases, case)
  for _, other in ipairs(cases) do
    if other == case or covers(other, case) then
      return true
    end
  end
  return false
end

---@param a wits.check.Cases
---@param b wits.check.Cases
---@return wits.check.Cases
function logic.either(a, b)
  if a == b or not a[1] or not b[1] then
    return a[1] and a or b
  end
  local added, all = {}, {}
  for _, case in ipairs(b) do
    added[#added + 1] = not any_covers(a, case) and case or nil
  end
  for _, case in ipairs(a) do
    all[#all + 1] = not any_covers(added, case) and case or nil
  end
  table.move(added, 1, #added, #all + 1, all)
  return #all > CASE_LIMIT and { merged(all) } or all
end

---@param case wits.check.Case
---@param variable wits.check.Variable
---@param set wits.check.Values
---@return wits.check.Case
local function with(case, variable, set)
  local copy, count = {}, 0
  for other, its in next, case do
    copy[other], count = its, count + 1
  end
  copy = count < VARIABLE_LIMIT and copy or {}
  copy[variable] = #set < SET_LIMIT and set or nil
  return copy
end

---The cases in which a variable is in a set, or with `truth` false is not.
---@param cases wits.check.Cases
---@param truth boolean
---@param variable wits.check.Variable
---@param set wits.check.Values
---@return wits.check.Cases
function logic.narrow(cases, truth, variable, set)
  local kept = {}
  set = truth and set or values.outside(set)
  for _, case in ipairs(cases) do
    local before = case[variable] or variable.can_be
    local left = values.both(before, set)
    left = variable.whole and values.whole(left) or left
    if left[1] then
      kept[#kept + 1] = values.within(before, left) and case or with(case, variable, left)
    end
  end
  return kept
end

local assume_term

---@param cases wits.check.Cases
---@param a wits.Term
---@param b wits.Term
---@param truth boolean
---@return wits.check.Cases
local function assume_equal(cases, a, b, truth)
  if b.op ~= "constant" or a.op ~= "not" and not COMPARES[a.op] then
    return logic.narrow(cases, truth, terms.comparison("==", a, b))
  elseif type(b.value) == "boolean" then
    return assume_term(cases, a, b.value == truth)
  end
  return truth and logic.NEVER or cases
end

---@param cases wits.check.Cases
---@param term wits.Term
---@param truth boolean
---@return wits.check.Cases
function assume_term(cases, term, truth)
  local op = term.op
  if not cases[1] then
    return cases
  elseif op == "not" then
    return assume_term(cases, term.a, not truth)
  elseif op == (truth and "and" or "or") then
    return assume_term(assume_term(cases, term.a, truth), term.b, truth)
  elseif op == "and" or op == "or" then
    cases = #cases * 2 > CASE_LIMIT and { merged(cases) } or cases
    return logic.either(assume_term(cases, term.a, truth), assume_term(cases, term.b, truth))
  elseif op == "==" or op == "~=" then
    return assume_equal(cases, term.a, term.b, truth == (op == "=="))
  elseif COMPARES[op] then
    if not term.holds_with then
      term.tested, term.holds_with = terms.comparison(op, term.a, term.b)
    end
    return logic.narrow(cases, truth, term.tested, term.holds_with)
  end
  return logic.narrow(cases, truth, terms.variable(term), TRUTHY)
end

---The cases in which a condition is true, or false. A function may be either; with no condition
---at all, it is true.
---@param cases wits.check.Cases
---@param formula wits.CompiledFormula?
---@param truth boolean
---@return wits.check.Cases
function logic.assume(cases, formula, truth)
  if not formula then
    return truth and cases or logic.NEVER
  end
  return formula.term and assume_term(cases, formula.term, truth) or cases
end

---The same for an input's having a value.
---@param cases wits.check.Cases
---@param formula wits.CompiledFormula
---@param value boolean|number|string
---@param truth boolean
---@return wits.check.Cases
function logic.assume_value(cases, formula, value, truth)
  return formula.term and value == value
    and assume_equal(cases, formula.term, { op = "constant", value = value }, truth) or cases
end

---@param cases wits.check.Cases
---@param formula wits.CompiledFormula?
---@param truth boolean
---@return boolean
function logic.can_be(cases, formula, truth)
  return logic.assume(cases, formula, truth)[1] ~= nil
end

---What is still known after these keys may have been written.
---@param cases wits.check.Cases
---@param names wits.check.Names?
---@return wits.check.Cases
function logic.forget(cases, names)
  if not names or not cases[1] then
    return cases
  elseif names == true then
    return logic.ALWAYS
  end
  local rest = logic.NEVER
  for _, case in ipairs(cases) do
    local kept = {}
    for variable, set in next, case do
      kept[variable] = set
      for name in next, variable.names do
        kept[variable] = not names[name] and kept[variable] or nil
      end
    end
    rest = logic.either(rest, { kept })
  end
  return rest
end

---Bounds on a term's value in these cases, whenever that is a number.
---@param cases wits.check.Cases at least one
---@param term wits.Term
---@return number least, number most
function logic.range(cases, term)
  local all = merged(cases)
  return terms.range(term, function(leaf) return values.bounds(all[terms.variable(leaf)] or {}) end)
end

return logic
