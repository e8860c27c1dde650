-- Declaring keys: wits.key, and the blackboards of brains, worlds and scopes.
local native = require "wits.native"
local options = require "wits.options"

local keys = {}

local types = { "number", "integer", "boolean", "string", "vec", "agent", "table", "path" }

---What each wits.Key declares.
---@type table<wits.Key, table>
local declarations = setmetatable({}, { __mode = "k" })

---@param where string
---@param what string
---@param default any
---@param type string
local function check_default(where, what, default, type)
  if native.type(default) == "agent" then
    options.refuse(where, '%s cannot be an agent; use wits.key "agent", and set it later', what)
  elseif type == "path" and default ~= nil then
    options.refuse(where, "%s cannot be given for a path; set it when the agent is spawned", what)
  elseif default ~= default then
    options.refuse(where, "%s cannot be NaN", what)
  elseif default ~= nil then
    options.check(where, what, default, type)
  end
end

---@param where string
---@param what string
---@param declared table
---@return wits.Key
local function declare(where, what, declared)
  options.check(where, what .. ": the type", declared.type, types)
  check_default(where, what .. ": the default", declared.default, declared.type)
  local key = {}
  declarations[key] = declared
  return key
end

---@param where string
---@param type any
---@param default any
---@return wits.Key
function keys.key(where, type, default)
  return declare(where, "wits.key", { type = type, default = default })
end

---@param where string
---@param type any
---@param default any
---@param given any
---@return wits.Key
function keys.belief(where, type, default, given)
  if given == nil and native.type(default) == "table" and default.expires then
    options.refuse(where, "wits.belief: the options come third; write wits.belief(%s, nil, {...})",
      options.show(type))
  end
  local read = options.optional(where, "wits.belief", given, { expires = "seconds" })
  return declare(where, "wits.belief",
    { type = type, default = default, expires = read.expires or math.huge })
end

local need_options = { rate = "finite!", default = "finite", min = "finite", max = "finite" }

---@param where string
---@param given any
---@return wits.Key
function keys.need(where, given)
  local read = options.read(where, "wits.need", given, need_options)
  local least, most = read.min or 0, read.max or 100
  local value = read.default or read.rate < 0 and most or least
  if read.rate == 0 then
    options.refuse(where, "wits.need: a rate of 0 would never move it; use a plain number")
  elseif least >= most then
    options.refuse(where, "wits.need: min (%s) must be under max (%s)", least, most)
  elseif value < least or value > most then
    options.refuse(where, "wits.need: default (%s) must be from %s to %s", value, least, most)
  end
  return declare(where, "wits.need",
    { type = "number", default = value, rate = read.rate, least = least, most = most })
end

---A key that counts the seconds since the engine last reset it.
---@param name string
---@return wits.KeySpec
function keys.clock(name)
  return {
    name = name, type = "number", default = 0, rate = 1, least = 0, most = math.huge,
    read_only = true,
  }
end

---The keys of a blackboard, in the order of their names.
---@param where string
---@param what string
---@param blackboard any
---@param of_brain? boolean
---@return wits.KeySpec[]
function keys.read(where, what, blackboard, of_brain)
  local given, names = options.map(where, what, blackboard, "any")
  local list = {}
  for position, name in ipairs(names) do
    local value = given[name]
    local declared = declarations[value]
    if not declared then
      declared = { type = native.type(value), default = value }
      options.check(where, ("%s.%s: the default's type"):format(what, name), declared.type, types)
      check_default(where, what .. "." .. name, value, declared.type)
    elseif declared.expires and not of_brain then
      options.refuse(where, "%s.%s is a belief; declare it in a brain's blackboard", what, name)
    end
    list[position] = options.copy(declared)
    list[position].name = name
  end
  return list
end

---The same for the blackboard of a world or a squad, which has no needs.
---@param where string
---@param owner string its constructor, as the user writes it
---@param blackboard any may be left out
---@return wits.KeySpec[]
function keys.read_shared(where, owner, blackboard)
  local list = keys.read(where, owner .. ": blackboard", blackboard or {})
  for _, key in ipairs(list) do
    if key.rate then
      options.refuse(where, '%s: key "%s" is a need, which only an agent can have', owner, key.name)
    end
  end
  return list
end

return keys
