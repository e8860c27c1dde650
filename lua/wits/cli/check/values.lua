-- Sets of the values that a key or a term can have. Every value has an integer code: numbers in
-- their order, one apart, and then the others. A set is a sorted list of first and last codes.

---@alias wits.check.Values integer[]

local values = {}

local INFINITE = 0x7FF0000000000000
local LAST = math.maxinteger - 1
local UNSET, FALSE, TRUE, OTHER = INFINITE + 1, INFINITE + 2, INFINITE + 3, INFINITE + 4

local strings, string_count = {}, 0

---@param value nil|boolean|number|string not NaN
---@return integer
local function code_of(value)
  if type(value) == "number" then
    local bits = string.unpack("<i8", string.pack("<d", value))
    return bits < 0 and -(bits & math.maxinteger) or bits
  elseif type(value) ~= "string" then
    return value == nil and UNSET or value and TRUE or FALSE
  elseif not strings[value] then
    string_count = string_count + 1
    strings[value] = OTHER + string_count
  end
  return strings[value]
end

---@param code integer
---@return number
local function number_of(code)
  return (string.unpack("<d", string.pack("<i8", code < 0 and -code | math.mininteger or code)))
end

values.ALL = { -INFINITE, LAST }
values.FALSY = { UNSET, FALSE }
values.BOOLEANS = { UNSET, TRUE }
values.STRINGS = { UNSET, UNSET, OTHER + 1, LAST }
---No value, NaN, a vec, an agent or a table.
values.OTHERS = { UNSET, UNSET, OTHER, OTHER }

---@param value nil|boolean|number|string
---@return wits.check.Values
function values.only(value)
  return { code_of(value), code_of(value) }
end

---@param least number
---@param most number
---@return wits.check.Values
function values.between(least, most)
  return { code_of(least), code_of(most) }
end

---The numbers that pass a test whose answer changes at most once as they rise.
---@param passes fun(number: number): boolean
---@return wits.check.Values
function values.passing(passes)
  local low, high, first = -INFINITE, INFINITE, passes(-math.huge)
  if first == passes(math.huge) then
    return first and { low, high } or {}
  end
  while low + 1 < high do
    local middle = (low & high) + (low ~ high) // 2
    if passes(number_of(middle)) == first then
      low = middle
    else
      high = middle
    end
  end
  return first and { -INFINITE, low } or { high, INFINITE }
end

---@param set wits.check.Values
---@return wits.check.Values
function values.outside(set)
  local rest, from = {}, -INFINITE
  for i = 1, #set + 1, 2 do
    local to = set[i] and set[i] - 1 or LAST
    if from <= to then
      rest[#rest + 1], rest[#rest + 2] = from, to
    end
    from = set[i] and set[i + 1] + 1
  end
  return rest
end

---@param a wits.check.Values
---@param b wits.check.Values
---@return wits.check.Values
function values.both(a, b)
  local common, i, k = {}, 1, 1
  while a[i] and b[k] do
    local from, to = math.max(a[i], b[k]), math.min(a[i + 1], b[k + 1])
    if from <= to then
      common[#common + 1], common[#common + 2] = from, to
    end
    if a[i + 1] == to then
      i = i + 2
    else
      k = k + 2
    end
  end
  return common
end

---@param a wits.check.Values
---@param b wits.check.Values
---@return wits.check.Values
function values.either(a, b)
  return values.outside(values.both(values.outside(a), values.outside(b)))
end

---@param part wits.check.Values
---@param whole wits.check.Values
---@return boolean
function values.within(part, whole)
  local k = 1
  for i = 1, part == whole and 0 or #part, 2 do
    while whole[k] and whole[k + 1] < part[i] do
      k = k + 2
    end
    if not whole[k] or whole[k] > part[i] or whole[k + 1] < part[i + 1] then
      return false
    end
  end
  return true
end

---Without the stretches of numbers that hold no whole one.
---@param set wits.check.Values
---@return wits.check.Values
function values.whole(set)
  local kept = {}
  for i = 1, #set, 2 do
    if set[i + 1] >= INFINITE or number_of(set[i]) <= math.floor(number_of(set[i + 1])) then
      kept[#kept + 1], kept[#kept + 2] = set[i], set[i + 1]
    end
  end
  return kept
end

---@param set wits.check.Values
---@return number? least, number? most nil if it has no number
function values.bounds(set)
  local numbers = values.both(set, { -INFINITE, INFINITE })
  return numbers[1] and number_of(numbers[1]), numbers[1] and number_of(numbers[#numbers])
end

return values
