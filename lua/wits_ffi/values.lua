-- Values and paths, to C and back.
local HERE = (...):match "^.*%."
local ffi = require "ffi"
local arguments = require(HERE .. "arguments")
local libwits = require(HERE .. "library")
local vectors = require(HERE .. "vec")
local handles = require(HERE .. "handles")

local EXACT, fail, text, number = arguments.EXACT, arguments.fail, arguments.text, arguments.number
local is_64_bit = arguments.is_64_bit
local C, enum = libwits.C, libwits.enum
local is_vec, vec_from = vectors.is_vec, vectors.vec_from
local exact, agent_type, agent_from = handles.exact, handles.agent_type, handles.agent_from
local handle_in = handles.handle_in

---@alias wits_ffi.Integer integer|ffi.cdata* a number, or past 2^53 a 64-bit integer
---@alias wits_ffi.Place wits_ffi.Vec|wits_ffi.Agent|{ x: number, y: number, z: number? }
---@alias wits_ffi.Value nil|boolean|number|string|wits_ffi.Integer|wits_ffi.Place
---@class ffi.cdata*

local function to_vec(place, what)
  if getmetatable(place) == agent_type then place = place.pos end
  if not is_vec(place) and (type(place) ~= "table" or not rawget(place, "x")) then
    fail("%s must be a vec or a table with x and y, not %s", what, type(place))
  end
  return ffi.new("wits_vec", number(place.x, "x"), number(place.y, "y"), number(place.z or 0, "z"))
end

-- The caller keeps a string alive until C has copied it.
local function to_value(w, value)
  local c, kind = ffi.new "wits_value", type(value)
  if kind == "boolean" then
    c.type, c.as.boolean = C.WITS_BOOLEAN, value
  elseif is_64_bit(value) or kind == "number" and value % 1 == 0 and math.abs(value) <= EXACT then
    c.type, c.as.integer = C.WITS_INTEGER, value
  elseif kind == "number" then
    c.type, c.as.number = C.WITS_NUMBER, value
  elseif kind == "string" then
    c.type, c.as.string = C.WITS_STRING, text(value, "a string")
  elseif getmetatable(value) == agent_type then
    c.type, c.as.agent = C.WITS_AGENT, handle_in(w, value)
  elseif is_vec(value) or kind == "table" and rawget(value, "x") then
    c.type, c.as.vec = C.WITS_VEC, to_vec(value)
  elseif kind == "table" then
    fail "a table cannot be passed, unless it has x and y and stands for a vec"
  elseif kind ~= "nil" then
    fail("a %s cannot be passed; use a boolean, a number, a string, a vec or an agent", kind)
  end
  return c
end

local TABLE = setmetatable({}, { __tostring = function() return "a script's table" end })

local function value_from(w, c)
  local kind, as = tonumber(c.type), c.as
  if kind == C.WITS_NIL then return nil end
  if kind == C.WITS_BOOLEAN then return as.boolean end
  if kind == C.WITS_NUMBER then return as.number end
  if kind == C.WITS_INTEGER then return exact(as.integer) end
  if kind == C.WITS_STRING then return ffi.string(as.string) end
  if kind == C.WITS_VEC then return vec_from(as.vec) end
  if kind == C.WITS_AGENT then return agent_from(w, as.agent) end
  return TABLE
end

local MOVES = enum("wits_move", "WITS_MOVE_", "walk jump climb fall swim fly")

---@class wits_ffi.Path
---@field [integer] { to: wits_ffi.Vec, move: string } the steps, without the start
---@field cost number
---@field partial boolean

-- Copies `w.path`. Its steps are the world's memory, so each is reached through `w`: a world that
-- only this call holds must not be collected under it.
local function copy_path(w)
  local path = { cost = w.path.cost, partial = w.path.partial }
  for i = 1, tonumber(w.path.step_count) do
    local step = w.path.steps[i - 1]
    path[i] = { to = vec_from(step.to), move = MOVES[tonumber(step.move)] }
  end
  return path
end

return {
  TABLE = TABLE, to_vec = to_vec, to_value = to_value, value_from = value_from,
  copy_path = copy_path,
}
