-- wits.sight, wits.hearing and wits.smell, and the options of a brain that go with them.
local options = require "wits.options"

local refuse = options.refuse

---What each wits.Sense declares.
---@type table<wits.Sense, table>
local declarations = setmetatable({}, { __mode = "k" })

local shared_options = {
  every = "amount",
  unless = "formula",
  tag = "any",
  team = "name",
  noticed = "any",
  into = "name",
  place_into = "name",
  count_into = "name",
}

local sight_options = options.copy(shared_options,
  { range = "any!", cone = "amount", lost = "any", distance_into = "name" })

local faint_options = options.copy(shared_options,
  { kind = "name", threshold = "amount", strength_into = "name", kind_into = "name" })

local hearing_options = options.copy(faint_options, { falloff = "amount", muffle = "fraction" })
local smell_options = options.copy(faint_options, { range = "any", lost = "any" })

local scent_options = {
  strength = "any!",
  kind = "name",
  fade = "amount",
  spread = "any",
  every = "amount",
  unless = "formula",
}

---The types of key that each option can write.
local writes = {
  into = { agent = true, vec = true },
  place_into = { vec = true },
  count_into = { number = true, integer = true },
  distance_into = { number = true },
  strength_into = { number = true },
  kind_into = { string = true },
}

---@param where string
---@param what string
---@param given any a name, or a list of them
---@return string[]
local function read_tags(where, what, given)
  if type(given) ~= "table" then
    return { options.check(where, what, given, "name") }
  end
  return options.read(where, what, given, {}, options.each "name")
end

---@param where string
---@param what string
---@param given any
---@param most number
---@return number
local function read_number(where, what, given, most)
  if not (type(given) == "number" and given >= 0 and given <= most) then
    refuse(where, "%s must be a number%s, not %s", what,
      most == math.huge and ", 0 or more" or " from 0 to " .. most, options.show(given))
  end
  return given
end

---@param where string
---@param what string
---@param given any a number, or a formula that gives one
---@param most number
---@return number|wits.Formula
local function read_amount(where, what, given, most)
  local is_formula = type(given) == "string" or type(given) == "function"
  return is_formula and given or read_number(where, what, given, most)
end

---@param where string
---@param type string
---@param given any
---@param schema table
---@return table
local function read_sense(where, type, given, schema)
  local what = "wits." .. type
  local spec = options.optional(where, what, given, schema)
  spec.type, spec.where = type, where
  spec.tags = spec.tag ~= nil and read_tags(where, what .. ": tag", spec.tag) or nil
  if spec.tags and #spec.tags == 0 then
    refuse(where, "%s: tag is an empty list; leave it out to take every tag", what)
  end
  for _, event in ipairs { "noticed", "lost" } do
    if spec[event] == false or not schema[event] then
      spec[event] = nil
    else
      spec[event] = options.check(where, what .. ": " .. event, spec[event] or event, "name")
    end
  end
  return spec
end

---@param spec table
---@return wits.Sense
local function declare(spec)
  local sense = {}
  declarations[sense] = spec
  return sense
end

local constructors = {}

---@param where string
---@param given any
---@return wits.Sense
function constructors.sight(where, given)
  local spec = read_sense(where, "sight", given, sight_options)
  spec.amount = read_amount(where, "wits.sight: range", spec.range, math.huge)
  spec.cone = read_number(where, "wits.sight: cone, in degrees,", spec.cone or 360, 360)
  return declare(spec)
end

---@param where string
---@param given any
---@return wits.Sense
function constructors.hearing(where, given)
  if type(given) == "table" and given.range ~= nil then
    refuse(where, 'wits.hearing has no "range": a noise carries as far as its loudness, divided by '
      .. "the falloff")
  end
  local spec = read_sense(where, "hearing", given, hearing_options)
  if spec.falloff == 0 then
    refuse(where, "wits.hearing: falloff must be more than 0")
  end
  return declare(spec)
end

---@param where string
---@param given any
---@return wits.Sense
function constructors.smell(where, given)
  local spec = read_sense(where, "smell", given, smell_options)
  spec.amount = read_amount(where, "wits.smell: range", spec.range == nil and 2 or spec.range, 16)
  return declare(spec)
end

---@param where string
---@param given table
---@return table
local function read_scent(where, given)
  local what = "wits.brain: scent"
  local spec = options.read(where, what, given, scent_options)
  spec.type, spec.where, spec.name, spec.every = "scent", where, "scent", spec.every or 0.25
  spec.amount = read_amount(where, what .. ": strength", spec.strength, 100)
  if spec.spread ~= nil then
    read_number(where, what .. ": spread", spec.spread, math.huge)
  end
  return spec
end

---That the brain has the keys that the sense reads and writes.
---@param where string
---@param what string
---@param spec table
---@param types table<string, string> of the brain's keys
local function check_keys(where, what, spec, types)
  local function needs(key, type, reason)
    if types[key] ~= type then
      refuse(where, '%s needs the %s key "%s"%s; declare it in the blackboard', what, type, key,
        reason)
    end
  end
  needs("pos", "vec", "")
  if spec.cone and spec.cone < 360 then
    needs("facing", "vec", ", for its cone")
  end
  if spec.team == "own" or spec.team == "other" then
    needs("team", "string", ", to know its own team")
  end
  for _, option in ipairs(options.names(writes)) do
    local key = spec[option]
    if key and not types[key] then
      refuse(where, '%s: %s: no key "%s" to write into%s', what, option, key,
        options.suggest(key, options.names(types)))
    elseif key and not writes[option][types[key]] then
      refuse(where, '%s: %s: key "%s" is of type %s, not %s', what, option, key, types[key],
        table.concat(options.names(writes[option]), " or "))
    end
  end
end

---Turns the `tags`, `senses` and `scent` of a brain's spec into lists. Its keys have been read.
---@param where string
---@param brain table
local function read(where, brain)
  local types, list = {}, {}
  for _, key in ipairs(brain.keys) do
    types[key.name] = key.type
  end
  local senses, names = options.map(where, "wits.brain: senses", brain.senses or {}, "any")
  for position, name in ipairs(names) do
    local what = ('wits.brain: sense "%s"'):format(name)
    if not declarations[senses[name]] then
      refuse(where, "%s must be made with wits.sight, wits.hearing or wits.smell, but is %s", what,
        options.show(senses[name]))
    end
    list[position] = options.copy(declarations[senses[name]], { name = name })
    check_keys(where, what, list[position], types)
  end
  if brain.scent ~= nil and brain.scent ~= false then
    list[#list + 1] = read_scent(where, brain.scent)
    check_keys(where, "wits.brain: scent", list[#list], types)
  end
  brain.senses = list
  brain.tags = brain.tags ~= nil and read_tags(where, "wits.brain: tags", brain.tags) or nil
end

return {
  constructors = constructors,
  read = read,
  read_tags = read_tags,

  ---@param value any
  ---@return boolean
  is_sense = function(value) return declarations[value] ~= nil end,
}
