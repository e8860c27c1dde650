-- Means, and their 95% confidence intervals by Student's t.

local statistics = {}

local CONFIDENCE, NORMAL = 0.95, 1.959963984540054

-- Past this many degrees of freedom, the expansion is right to 11 digits.
local MANY = 300

---The chance that |t| is below sqrt(freedom) * tan(angle): Abramowitz and Stegun, 26.7.3-4.
---@param angle number
---@param freedom integer
---@return number
local function chance(angle, freedom)
  local odd, cosine = freedom % 2, math.cos(angle)
  local sum, term = 0, cosine ^ odd
  for power = odd, freedom - 2, 2 do
    sum, term = sum + term, term * cosine ^ 2 * (power + 1) / (power + 2)
  end
  return odd == 1 and (angle + math.sin(angle) * sum) * 2 / math.pi or math.sin(angle) * sum
end

---Abramowitz and Stegun, 26.7.5.
---@param freedom integer
---@return number
local function expansion(freedom)
  local x = NORMAL
  return x + (x ^ 3 + x) / 4 / freedom + (5 * x ^ 5 + 16 * x ^ 3 + 3 * x) / 96 / freedom ^ 2
    + (3 * x ^ 7 + 19 * x ^ 5 + 17 * x ^ 3 - 15 * x) / 384 / freedom ^ 3
    + (79 * x ^ 9 + 776 * x ^ 7 + 1482 * x ^ 5 - 1920 * x ^ 3 - 945 * x) / 92160 / freedom ^ 4
end

local known = {}

---How many standard errors the interval reaches to each side.
---@param freedom integer 1 or more
---@return number
function statistics.t(freedom)
  if freedom > MANY then
    return expansion(freedom)
  elseif not known[freedom] then
    local low, high = 0, math.pi / 2
    for _ = 1, 60 do
      local middle = (low + high) / 2
      if chance(middle, freedom) < CONFIDENCE then
        low = middle
      else
        high = middle
      end
    end
    known[freedom] = math.sqrt(freedom) * math.tan(low)
  end
  return known[freedom]
end

---@param values number[]
---@return number? mean nil of none
---@return number? margin half of the interval; nil of one
function statistics.mean(values)
  local mean, squares = 0.0, 0.0
  for count, value in ipairs(values) do
    local step = value - mean
    mean = mean + step / count
    squares = squares + step * (value - mean)
  end
  local count = #values
  return count > 0 and mean or nil,
    count > 1 and statistics.t(count - 1) * math.sqrt(squares / (count - 1) / count) or nil
end

return statistics
