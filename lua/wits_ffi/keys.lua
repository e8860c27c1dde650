-- Keys, as the fields of agents and worlds. The world's are those of agent 0.
local HERE = (...):match "^.*%."
local arguments = require(HERE .. "arguments")
local libwits = require(HERE .. "library")
local handles = require(HERE .. "handles")
local values = require(HERE .. "values")

local fail, text = arguments.fail, arguments.text
local C, enum = libwits.C, libwits.enum
local INSIDE, last_error, check = handles.INSIDE, handles.last_error, handles.check
local to_value, value_from, copy_path = values.to_value, values.value_from, values.copy_path

-- Key handles by name, for the agent's brain as it is now; and that brain. A world's brain handles
-- count up from one base, so their low bits tell them apart, and fit a number.
local function keys_of(w, agent)
  local brain, place = 0, -1
  if agent ~= 0 then
    brain = C.wits_private_brain_of(w.handle, agent)
    if brain == 0 then return nil end
    place = tonumber(brain % 2 ^ 32) --[[@as integer]]
  end
  w.keys[place] = w.keys[place] or {}
  return w.keys[place], brain
end

local function find_key(w, agent, name)
  local keys, brain = keys_of(w, agent)
  if not keys then return false end
  if keys[name] == nil then
    local key = C.wits_find_key(w.handle, brain, text(name, "a key's name"))
    keys[name] = key ~= 0 and key
  end
  return keys[name]
end

local function need_key(w, agent, name)
  local key = find_key(w, agent, name)
  if key then return key end
  local _, brain = keys_of(w, agent)
  if brain then
    C.wits_find_key(w.handle, brain, name) -- for its message
    fail("%s", last_error(w))
  elseif C.wits_alive(w.handle, agent) then
    fail('cannot reach key "%s": no loaded script has returned the brain of this agent', name)
  end
  fail('cannot reach key "%s": the agent has despawned', name)
end

local function read_key(w, agent, key)
  check(w, C.wits_get(w.handle, agent, key, w.value))
  if w.value.type ~= C.WITS_PATH then return value_from(w, w.value) end
  check(w, C.wits_get_path(w.handle, agent, key, w.path))
  return copy_path(w)
end

local function write_key(w, agent, name, value)
  check(w, C.wits_set(w.handle, agent, need_key(w, agent, name), to_value(w, value)))
end

-- Fields are keys, and a key that is set wins over a method of its name.
local function give_fields(kind, methods, seat)
  function kind.__index(object, name)
    local a, method = object[INSIDE], methods[name]
    if method and not (a.w or a).handle then return method end
    local w, agent = seat(object)
    local key = method and find_key(w, agent, name) or not method and need_key(w, agent, name)
    local value
    if key then value = read_key(w, agent, key) end
    if value == nil then return method end
    return value
  end
  function kind.__newindex(object, name, value)
    local w, agent = seat(object)
    write_key(w, agent, name, value)
  end
end

local KEY_TYPES = enum("wits_type", "WITS_", "boolean number integer string vec agent")
local key_type = {}

local function declare_key(type, default)
  local known = KEY_TYPES[text(type, "a key's type")] or fail('no type of key "%s"', type)
  return setmetatable({ type = known, default = default }, key_type)
end

local function add_world_key(w, name, given)
  local declared = getmetatable(given) == key_type and given or { default = given }
  local initial = to_value(w, declared.default)
  local kind = declared.type or type(given) == "number" and C.WITS_NUMBER or initial.type
  check(w, C.wits_add_world_key(w.handle, name, kind, initial, nil))
end

return {
  write_key = write_key, give_fields = give_fields, declare_key = declare_key,
  add_world_key = add_world_key,
}
