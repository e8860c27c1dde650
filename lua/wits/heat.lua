-- Heat maps: a brain's `heat_maps`, and the acts that use them.
local act = require "wits.act"
local area = require "wits.area"
local options = require "wits.options"

local refuse = options.refuse

local CELL_LIMIT = 65536

local constructors = {}

---What each wits.HeatMap declares.
---@type table<wits.HeatMap, table>
local declarations = setmetatable({}, { __mode = "k" })

local map_options = options.copy(area.of_agents, {
  cell = "amount", size = "positive_count", layered = "boolean", shared = "boolean",
  amount = "finite", radius = "amount", falloff = { "linear", "quadratic", "none" },
})

---@param where string
---@param what string
---@param spec table
---@return wits.HeatMap
local function declare(where, what, spec)
  local declared = {}
  area.no_zeros(where, what, spec, "cell", "half_life")
  area.at_most(where, what, spec.size, CELL_LIMIT)
  spec.falloff = ({ quadratic = 1, none = 2 })[spec.falloff]
  spec.tags = area.names(where, what .. ": tag", spec.tag)
  declarations[declared] = spec
  return declared
end

local heat_options = options.copy(map_options, { half_life = "seconds", sense = "name" })

---@param where string
---@param given any
---@return wits.HeatMap
function constructors.heat_map(where, given)
  local spec = options.optional(where, "wits.heat_map", given, heat_options)
  if (spec.tag ~= nil or spec.team) and not spec.sense then
    refuse(where, 'wits.heat_map: "tag" and "team" choose among what a sense perceives; name the '
      .. "sense, or use wits.influence_map")
  end
  return declare(where, "wits.heat_map", spec)
end

local influence_options =
  options.copy(map_options, { radius = "amount!", every = "amount", range = "amount" })

---@param where string
---@param given any
---@return wits.HeatMap
function constructors.influence_map(where, given)
  local spec = options.read(where, "wits.influence_map", given, influence_options)
  if spec.shared and spec.range then
    refuse(where, "wits.influence_map: a shared map has no one owner to take a range from")
  end
  spec.influence, spec.every = true, spec.every or 0.5
  return declare(where, "wits.influence_map", spec)
end

---The maps in the order of their names.
---@param where string
---@param given any
---@param senses table<string, any>
---@return table[]
local function read_maps(where, given, senses)
  local maps, names = options.map(where, "wits.brain: heat_maps", given, "any")
  local list = {}
  for position, name in ipairs(names) do
    local what, declared = "wits.brain: heat_maps." .. name, declarations[maps[name]]
    if not declared then
      refuse(where, "%s must be made by wits.heat_map or wits.influence_map", what)
    end
    area.check_sense(where, what, declared.sense, senses)
    list[position] = options.copy(declared, { name = name })
  end
  return list
end

---@param where string
---@param kind string
---@param name any
---@param given any
---@param schema table<string, wits.ValueKind>
---@return table spec, string what
local function read_heat_act(where, kind, name, given, schema)
  local what = "wits." .. kind
  options.check(where, what .. ": the heat map", name, "name")
  return options.copy(options.optional(where, what, given, schema), { map = name }), what
end

---@param where string
---@param name any
---@param given any
---@return wits.Act
function constructors.add_heat(where, name, given)
  local spec, what =
    read_heat_act(where, "add_heat", name, given, { at = "any", amount = "any", radius = "any" })
  local amount = spec.amount
  if type(amount) == "number" then
    local size = math.abs(options.check(where, what .. ": amount", amount + 0.0, "finite"))
    spec.amount = (amount < 0 and "-" or "") .. act.quantity(where, what, size)
  elseif amount ~= nil then
    spec.amount = act.quantity(where, what .. ": amount", amount)
  end
  return act.make(where, "add_heat", area.fill(where, what, spec, spec.at or "pos", "radius"))
end

---@param where string
---@param name any
---@param given any
---@return wits.Act
function constructors.clear_heat(where, name, given)
  local spec, what = read_heat_act(where, "clear_heat", name, given, { at = "any", radius = "any" })
  area.needs_place(where, what, spec, "radius")
  return act.make(where, "clear_heat", area.fill(where, what, spec, spec.at, "radius"))
end

---@param where string
---@param name any
---@param given any
---@return wits.Act
function constructors.hottest(where, name, given)
  local spec, what =
    read_heat_act(where, "hottest", name, given, { into = "name!", around = "any", within = "any" })
  return act.make(where, "hottest", area.fill(where, what, spec, spec.around or "pos", "within"))
end

return { constructors = constructors, read = read_maps }
