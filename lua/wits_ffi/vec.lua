-- Positions and directions.
local HERE = (...):match "^.*%."
local ffi = require "ffi"
local arguments = require(HERE .. "arguments")

local fail, number = arguments.fail, arguments.number

---A position or a direction. It does not change; `==` compares its parts.
---@class wits_ffi.Vec
---@field x number
---@field y number
---@field z number
---@operator add(wits_ffi.Vec): wits_ffi.Vec
---@operator sub(wits_ffi.Vec): wits_ffi.Vec
---@operator mul(number): wits_ffi.Vec
---@operator div(number): wits_ffi.Vec
---@operator unm: wits_ffi.Vec
local Vec = {}

local vec = ffi.typeof "struct { const double x, y, z; }"
local function is_vec(value) return type(value) == "cdata" and ffi.istype(vec, value) end
local function vec_from(c) return vec(c.x, c.y, c.z) end

local function need_vecs(a, b)
  if not is_vec(a) then fail("expected a vec, not %s", type(a)) end
  if not is_vec(b) then fail("expected a vec, not %s", type(b)) end
end

---@return number
function Vec:length() return math.sqrt(self:dot(self)) end

---@param other wits_ffi.Vec
---@return number
function Vec:distance(other) return (self - other):length() end

---@param other wits_ffi.Vec
---@return number
function Vec:dot(other)
  need_vecs(self, other)
  return self.x * other.x + self.y * other.y + self.z * other.z
end

---Of length 1; a zero vec stays zero.
---@return wits_ffi.Vec
function Vec:normalized()
  local length = self:length()
  return length > 0 and self / length or self
end

---The point `step` nearer to `goal`, and `goal` itself once that is within reach.
---@param goal wits_ffi.Vec
---@param step number
---@return wits_ffi.Vec
function Vec:towards(goal, step)
  local length = self:distance(goal)
  if length <= number(step, "the step") or length == 0 then return goal end
  return self + (goal - self) * (step / length)
end

ffi.metatype(vec, {
  __index = Vec,
  __add = function(a, b)
    need_vecs(a, b)
    return vec(a.x + b.x, a.y + b.y, a.z + b.z)
  end,
  __sub = function(a, b)
    need_vecs(a, b)
    return vec(a.x - b.x, a.y - b.y, a.z - b.z)
  end,
  __mul = function(a, b)
    if is_vec(b) then a, b = b, a end
    return vec(a.x * number(b, "a vec's factor"), a.y * b, a.z * b)
  end,
  __div = function(a, b)
    number(b, "a vec's divisor")
    return vec(a.x / b, a.y / b, a.z / b)
  end,
  __unm = function(a) return vec(0 - a.x, 0 - a.y, 0 - a.z) end,
  __eq = function(a, b)
    return is_vec(a) and is_vec(b) and a.x == b.x and a.y == b.y and a.z == b.z
  end,
  __tostring = function(v) return ("(%.14g, %.14g, %.14g)"):format(v.x, v.y, v.z) end,
})

return { vec = vec, is_vec = is_vec, vec_from = vec_from }
