-- The constructors of the acts that move an agent. Each takes its caller's "file:line" first.
local act = require "wits.act"
local native = require "wits.native"
local options = require "wits.options"
local travel = require "wits.travel"

local check, refuse = options.check, options.refuse

---@type table<string, fun(where: string, ...: any): wits.Act>
local movement = {}

---Checks what is common to the constructors that take a place and then options.
---@param where string
---@param kind string
---@param place any
---@param ... any what follows the options
---@return string what
local function begin(where, kind, place, ...)
  local what = "wits." .. kind
  if native.type(place) == "table" then
    refuse(where, "%s takes parentheses, not braces: %s(place, options)", what, what)
  end
  options.no_more(where, what .. "(place, options)", ...)
  return what
end

---The spec of an act that travels with regard to a place.
---@param where string
---@param kind string
---@param schema table<string, wits.ValueKind> "any" stands for a number or a formula
---@param place any
---@param given any
---@param ... any
---@return table
local function read(where, kind, schema, place, given, ...)
  local what = begin(where, kind, place, ...)
  local spec = travel.read(where, what, given, schema)
  for _, name in ipairs(options.names(schema)) do
    if schema[name] == "any" then
      act.quantities(where, what, spec, name)
    end
  end
  return travel.place(where, what .. ": the place", place, spec)
end

function movement.move_to(where, ...)
  local schema = { within = "any", next_to = "boolean", partial = "boolean", flow = "boolean" }
  local spec = read(where, "move_to", schema, ...)
  if spec.next_to and (spec.within or spec.flow) then
    refuse(where, "wits.move_to: next_to does not go with %s", spec.flow and "flow" or "within")
  end
  return act.make(where, "move_to", spec)
end

function movement.chase(where, ...)
  local spec = read(where, "chase", { within = "any" }, ...)
  spec.most = spec.within
  return act.make(where, "chase", spec)
end

function movement.flee(where, ...)
  local spec = read(where, "flee", { distance = "any" }, ...)
  spec.least = spec.distance
  return act.make(where, "flee", spec)
end

function movement.keep_distance(where, place, given, ...)
  local spec = read(where, "keep_distance", { min = "any", max = "any" }, place, given, ...)
  if not (spec.min or spec.max) then
    refuse(where, "wits.keep_distance needs a min, a max or both")
  elseif type(given.min) == "number" and type(given.max) == "number" and given.min > given.max then
    refuse(where, "wits.keep_distance: min (%s) is more than max (%s)", given.min, given.max)
  end
  spec.least, spec.most = spec.min, spec.max
  return act.make(where, "keep_distance", spec)
end

function movement.follow_path(where, path, given, ...)
  options.no_more(where, "wits.follow_path(path, options)", ...)
  local spec = travel.read(where, "wits.follow_path", given, {})
  spec.path = check(where, "wits.follow_path: the path", path, "formula")
  return act.make(where, "follow_path", spec)
end

local patrol_options = {
  points = "any",
  mode = { "loop", "there_and_back", "once" },
  pause = "any",
  within = "any",
}

function movement.patrol(where, given, ...)
  options.no_more(where, "wits.patrol { ... }", ...)
  local spec = travel.read(where, "wits.patrol", given, patrol_options, travel.point)
  if spec.points ~= nil and #spec.list > 0 then
    refuse(where, 'wits.patrol has both a list of points and the option "points"')
  elseif native.type(spec.points) == "table" then
    spec.list = options.read(where, "wits.patrol: points", spec.points, {}, travel.point)
    spec.points = nil
  end
  if spec.points ~= nil then
    check(where, "wits.patrol: points", spec.points, "formula")
  elseif #spec.list == 0 then
    refuse(where, 'wits.patrol has no points; list some vecs, or name a key with points = "key"')
  end
  spec.there_and_back, spec.once = spec.mode == "there_and_back", spec.mode == "once"
  act.quantities(where, "wits.patrol", spec, "pause", "within")
  return act.make(where, "patrol", spec)
end

function movement.wander(where, given, ...)
  options.no_more(where, "wits.wander { ... }", ...)
  local spec = travel.read(where, "wits.wander", given,
    { around = "any", radius = "any", pause = "any" })
  if spec.around ~= nil then
    travel.place(where, "wits.wander: around", spec.around, spec)
  end
  return act.make(where, "wander", act.quantities(where, "wits.wander", spec, "radius", "pause"))
end

local attack_options = {
  range = "any",
  cooldown = "any",
  damage = "any",
  key = "name",
  event = "name",
  on_hit = "function",
}

function movement.attack(where, place, given, ...)
  local what = begin(where, "attack", place, ...)
  local spec = options.read(where, what, options.or_none(given), attack_options)
  if spec.key and spec.damage == nil then
    refuse(where, 'wits.attack has a key to take damage from, but no "damage"')
  end
  spec.key = spec.key or "health"
  act.quantities(where, what, spec, "range", "cooldown", "damage")
  return act.make(where, "attack", travel.place(where, what .. ": the target", place, spec))
end

return movement
