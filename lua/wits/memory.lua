-- Memory and heat maps: a brain's `remembers` and `heat_maps`, and the acts that use them.
local act = require "wits.act"
local area = require "wits.area"
local options = require "wits.options"

local refuse = options.refuse

local RECORD_LIMIT, CELL_LIMIT = 4096, 65536

local constructors = {}

---@param where string
---@param what string
---@param spec table
---@param ... string the options that cannot be 0
local function no_zeros(where, what, spec, ...)
  for _, name in ipairs { ... } do
    if spec[name] == 0 then
      refuse(where, "%s: %s must be more than 0", what, name)
    end
  end
end

---@param where string
---@param what string
---@param size integer?
---@param limit integer
local function at_most(where, what, size, limit)
  if size and size > limit then
    refuse(where, "%s: size must be at most %d, not %s", what, limit, size)
  end
end

---@param where string
---@param what string
---@param name string?
---@param senses table<string, any> the brain's
local function check_sense(where, what, name, senses)
  if name and not senses[name] then
    refuse(where, '%s: the brain has no sense "%s"%s', what, name,
      options.suggest(name, options.names(senses)))
  end
end

-- Memory

local memory_options =
  { seconds = "seconds", size = "positive_count", merge = "amount", senses = "any" }

---@param where string
---@param given any
---@param senses table<string, any>
---@return table
local function read_memory(where, given, senses)
  local what = "wits.brain: remembers"
  local spec = options.read(where, what, given, memory_options)
  no_zeros(where, what, spec, "seconds")
  spec.senses = area.names(where, what .. ": senses", spec.senses)
  for _, name in ipairs(spec.senses) do
    check_sense(where, what, name, senses)
  end
  at_most(where, what, spec.size, RECORD_LIMIT)
  return spec
end

local recall_options = options.copy(area.of_records, {
  into = "name", place_into = "name", around = "any", within = "any",
  pick = { "nearest", "newest", "strongest" },
})

---@param where string
---@param given any
---@return wits.Act
function constructors.recall(where, given)
  local spec = options.optional(where, "wits.recall", given, recall_options)
  spec.pick = ({ newest = 1, strongest = 2 })[spec.pick]
  area.fill(where, "wits.recall", spec, spec.around or "pos", "within")
  return act.make(where, "recall", spec)
end

local forget_options = { at = "any", within = "any", tag = "any", team = "name", sense = "name" }

---@param where string
---@param what string
---@param spec table
---@param radius string
local function needs_place(where, what, spec, radius)
  if spec[radius] ~= nil and spec.at == nil then
    refuse(where, '%s: "%s" needs a place; give it at = "pos", say', what, radius)
  end
end

---@param where string
---@param given any
---@return wits.Act
function constructors.forget(where, given)
  local spec = options.optional(where, "wits.forget", given, forget_options)
  needs_place(where, "wits.forget", spec, "within")
  return act.make(where, "forget", area.fill(where, "wits.forget", spec, spec.at, "within"))
end

-- Heat maps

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
  no_zeros(where, what, spec, "cell", "half_life")
  at_most(where, what, spec.size, CELL_LIMIT)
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
    check_sense(where, what, declared.sense, senses)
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
  needs_place(where, what, spec, "radius")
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

return {
  constructors = constructors,

  ---Checks `remembers` and `heat_maps`, and puts what the engine takes in their place.
  ---@param where string
  ---@param spec table
  ---@param senses table<string, any> the brain's, by name
  read = function(where, spec, senses)
    spec.remembers = spec.remembers and read_memory(where, spec.remembers, senses)
    spec.heat_maps = read_maps(where, spec.heat_maps or {}, senses)
  end,
}
