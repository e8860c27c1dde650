-- Reads the engine's terms: the range of each, and what a test says about one variable.
local values = require "wits.cli.check.values"

---Something with one value at a time: a key, or a term that is not looked into.
---@class wits.check.Variable
---@field id string the same for terms that are written alike
---@field can_be wits.check.Values
---@field names table<string, true> of the keys that it depends on
---@field whole boolean?

local terms = {}

local HUGE = math.huge

local arithmetic = {
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b end,
  ["/"] = function(a, b) return a / b end,
  min = math.min,
  max = math.max,
}

local orders = {
  ["<"] = function(a, b) return a < b end,
  ["<="] = function(a, b) return a <= b end,
  [">"] = function(a, b) return a > b end,
  [">="] = function(a, b) return a >= b end,
}

local mirrored = { ["<"] = ">", ["<="] = ">=", [">"] = "<", [">="] = "<=", ["=="] = "==" }

---The number that a term always is, if it is one.
---@param term wits.Term
---@return number?
local function number_of(term)
  if term.op == "constant" then
    return type(term.value) == "number" and term.value --[[@as number]] or nil
  elseif term.number == nil then
    local a = term.a and number_of(term.a)
    local b = a and arithmetic[term.op] and number_of(term.b)
    local result = b and arithmetic[term.op](a, b) or term.op == "negate" and a and -a
    term.number = result == result and result or false
  end
  return term.number or nil
end

---@param op string
---@param a number[] least and most
---@param b number[]
---@return number least, number most
local function combined(op, a, b)
  if op == "or" or op == "and" then
    return math.min(a[1], b[1]), math.max(a[2], b[2])
  elseif op == "%" and b[1] > 0 and b[2] < HUGE then
    return 0, b[2]
  elseif not arithmetic[op] or op == "/" and b[1] <= 0 and b[2] >= 0 then
    return -HUGE, HUGE
  end
  local least, most = HUGE, -HUGE
  for corner = 0, 3 do
    local result = arithmetic[op](a[corner // 2 + 1], b[corner % 2 + 1])
    if result ~= result then
      return -HUGE, HUGE
    end
    least, most = math.min(least, result), math.max(most, result)
  end
  return least, most
end

---Bounds on a term's value whenever that is a number.
---@param term wits.Term
---@param known? fun(leaf: wits.Term): number?, number? closer bounds on a key
---@return number least, number most
function terms.range(term, known)
  local op, fixed = term.op, number_of(term)
  if fixed then
    return fixed, fixed
  elseif known and not term.a then
    local least, most = known(term)
    if least and most then
      return least, most
    end
  end
  if op == "key" and term.key.least then
    return term.key.least, term.key.most
  elseif op == "distance" or op == "now" or op == "dt" then
    return 0, HUGE
  elseif not term.a or op == "field" or term.type ~= "number" then
    return -HUGE, HUGE
  end
  local least, most = terms.range(term.a, known)
  if op == "negate" then
    return -most, -least
  elseif op == "abs" then
    return math.max(0, least, -most), math.max(most, -least)
  end
  return combined(op, { least, most }, { terms.range(term.b, known) })
end

---@param term wits.Term
---@return wits.check.Values
local function values_of(term)
  if term.op == "constant" or number_of(term) then
    return values.only(number_of(term) or term.value)
  elseif term.type == "number" then
    local key = term.op == "key" and term.key
    local always_set = term.op == "now" or term.op == "dt" or key and key.kept and not key.age_of
    return values.either(values.between(terms.range(term)),
      always_set and {} or key and values.only(nil) or values.OTHERS)
  end
  return term.type == "boolean" and values.BOOLEANS or term.type == "string" and values.STRINGS
    or term.type and values.OTHERS or values.ALL
end

---Calls `each` for every term that names a key, the targets of assignments included.
---@param term wits.Term?
---@param each fun(name: string, term: wits.Term, assigned: boolean)
---@param assigned? boolean
function terms.each_key(term, each, assigned)
  if not term then
    return
  elseif term.key or term.name then
    each(term.name or (term.key.age_of or term.key).name, term, assigned or false)
  end
  terms.each_key(term.a, each, term.op == "=")
  terms.each_key(term.b, each)
end

---@param term wits.Term
---@return string
local function id_of(term)
  return term.op == "constant" and ("%q"):format(term.value) or ("%s(%s %s %s)"):format(term.op,
    term.key or term.name or "", term.a and id_of(term.a) or "", term.b and id_of(term.b) or "")
end

---@type table<string, wits.check.Variable>
local variables = setmetatable({}, { __mode = "v" })

---@param term wits.Term
---@param can_be? wits.check.Values
---@return wits.check.Variable
function terms.variable(term, can_be)
  if not term.variable then
    local id, names = id_of(term), {}
    terms.each_key(term, function(name) names[name] = true end)
    -- It holds its term, so that no other key gets an address that is in its id.
    term.variable = variables[id] or { id = id, names = names, can_be = can_be or values_of(term),
      whole = term.op == "key" and term.key.type == "integer", term = term }
    variables[id] = term.variable
  end
  return term.variable
end

---How two terms can stand: -1, 0 or 1 in order, or with no order `true` if equal, else nil.
local standings = {}
do
  local less, level, more = values.only(-1), values.only(0), values.only(1)
  standings["<"], standings["<="] = less, values.either(less, level)
  standings[">"], standings[">="] = more, values.either(more, level)
  standings["=="] = values.either(level, values.only(true))
  standings.itself = values.either(standings["=="], values.only(nil))
  standings.any = values.either(standings.itself, values.either(less, more))
end

---Strips arithmetic with a constant from a term, where that keeps or reverses its order.
---@param term wits.Term
---@param passes fun(number: number): boolean
---@return wits.Term, fun(number: number): boolean
local function stripped(term, passes)
  local op, apply = term.op, arithmetic[term.op]
  if op == "negate" then
    return stripped(term.a, function(x) return passes(-x) end)
  elseif not apply or op == "min" or op == "max" then
    return term, passes
  end
  local left, right = op ~= "/" and number_of(term.a), number_of(term.b)
  local by = right or left
  if not by or by == 0 or math.abs(by) == HUGE then
    return term, passes
  elseif right then
    return stripped(term.a, function(x) return passes(apply(x, by)) end)
  end
  return stripped(term.b, function(x) return passes(apply(by, x)) end)
end

---@param op string "==", or an order
---@param a wits.Term
---@param b wits.Term
---@return wits.check.Variable, wits.check.Values those with which the comparison holds
function terms.comparison(op, a, b)
  local is_fixed = b.op == "constant" or number_of(b)
  if not is_fixed and (a.op == "constant" or number_of(a)
    or terms.variable(a).id > terms.variable(b).id) then
    op, a, b = mirrored[op], b, a
  end
  local level = number_of(b)
  if op == "==" and (level or b.op == "constant") then
    return terms.variable(a), values.only(level or b.value)
  elseif level then
    local inner, passes = stripped(a, function(x) return orders[op](x, level) end)
    return terms.variable(inner), values.passing(passes)
  end
  local same = terms.variable(a) == terms.variable(b)
  return terms.variable({ op = "against", a = a, b = b }, standings[same and "itself" or "any"]),
    standings[op]
end

return terms
