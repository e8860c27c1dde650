-- The options that every act that moves an agent shares. See src/space/travel.h.
local act = require "wits.act"
local keys = require "wits.keys"
local native = require "wits.native"
local options = require "wits.options"

local check = options.check

local travel = {}

local HOST_ACT = "travel"

-- In the order of move_kind.
travel.MOVES = { "walk", "jump", "climb", "fall", "swim", "fly" }

local shared_options = {
  speed = "any",
  arrival = "amount",
  separation = "amount",
  patience = "seconds",
  smooth = "boolean",
  moves = "table",
}

local move_options = {}
for _, name in ipairs(travel.MOVES) do
  move_options[name] = "any"
end

---An act that is told where one leg of a journey ends.
---@param where string
---@param move integer
---@param child wits.Act
---@return wits.Act
local function leg(where, move, child)
  local told = { -- in the order of a host act's arguments
    keys.read(where, "leg", { leg_to = native.vec() })[1],
    keys.read(where, "leg", { leg_speed = 0 })[1],
  }
  return act.make(where, "leg", { child, move = move, keys = told })
end

local host_leg = leg(HOST_ACT, 0, act.make(HOST_ACT, "host", { name = HOST_ACT, act = HOST_ACT }))

local function give_host_leg()
  return host_leg
end

---Returns `value` if it is a vec that an agent could be at.
---@param where string
---@param what string
---@param value any
---@return wits.Vec
function travel.point(where, what, value)
  check(where, what, value, "vec")
  for _, part in ipairs { value.x, value.y, value.z } do
    if part ~= part or math.abs(part) > 1e15 then
      options.refuse(where, "%s must be within 1e15 of the origin, not %s", what, tostring(value))
    end
  end
  return value
end

---Puts a place into a spec: a formula as `target`, or a vec as `point`.
---@param where string
---@param what string
---@param value any
---@param spec table
---@return table spec
function travel.place(where, what, value, spec)
  local kind = native.type(value)
  if kind == "vec" then
    spec.point = { travel.point(where, what, value) }
  elseif kind == "string" or kind == "function" then
    spec.target = value
  else
    options.refuse(where, "%s must be a vec, an expression in a string or a function(self), not %s",
      what, options.show(value))
  end
  return spec
end

---As `options.read`, with the shared options too. The result is a spec for `act.make`.
---@param where string
---@param what string the constructor, as the user writes it
---@param given any may be left out
---@param schema table<string, wits.ValueKind> the act's own options
---@param item? fun(where: string, what: string, value: any): any its results become `spec.list`
---@return table
function travel.read(where, what, given, schema, item)
  local spec = options.read(where, what, options.or_none(given),
    options.copy(shared_options, schema), item)
  spec.list = table.move(spec, 1, #spec, 1, {})
  table.move({}, 1, #spec, 1, spec)
  act.quantities(where, what, spec, "speed")
  if spec.patience == 0 then
    options.refuse(where, "%s: patience must be more than 0; math.huge never gives up", what)
  end
  spec.patience, spec.smooth = spec.patience or 2, spec.smooth ~= false
  spec.host_leg = give_host_leg
  local moves = options.read(where, what .. ": moves", spec.moves or {}, move_options)
  for position, name in ipairs(travel.MOVES) do
    if moves[name] ~= nil then
      local child = act.child(where, ("%s: moves.%s"):format(what, name), moves[name])
      spec[#spec + 1] = leg(where, position - 1, child)
    end
  end
  return spec
end

return travel
