-- Checks what the game passes, and blames the game's line.
local ffi = require "ffi"

local EXACT = 2 ^ 53
local FOLDER = debug.getinfo(1, "S").source:match "^.*[/\\]"

local function is_ours(frame)
  return frame and FOLDER and frame.source:sub(1, #FOLDER) == FOLDER
end

-- Raises an error at the game's line.
local function fail(message, ...)
  local level = 2
  while is_ours(debug.getinfo(level, "S")) do level = level + 1 end
  error(message:format(...), level)
end

local function text(value, what)
  if type(value) ~= "string" then fail("%s must be a string, not %s", what, type(value)) end
  if value:find("\0", 1, true) then fail("%s cannot hold a zero byte", what) end
  return value
end

local function number(value, what)
  if type(value) ~= "number" then fail("%s must be a number, not %s", what, type(value)) end
  return value
end

local function is_64_bit(value)
  return type(value) == "cdata" and (ffi.istype("int64_t", value) or ffi.istype("uint64_t", value))
end

local function unsigned(value, what, most)
  local whole = type(value) == "number" and value % 1 == 0 or is_64_bit(value) and not most
  if not whole or value < 0 or type(value) == "number" and value > (most or EXACT) then
    local range = most and ("%.0f"):format(most) or "2^53, or a 64-bit integer such as 1ULL"
    fail("%s must be a whole number from 0 to %s, not %s", what, range, tostring(value))
  end
  return value
end

local function options_of(given, known)
  if given ~= nil and type(given) ~= "table" then fail("options must be a table") end
  for name in pairs(given or {}) do
    if type(name) == "string" and not (" " .. known .. " "):find(" " .. name .. " ", 1, true) then
      fail('no option "%s"; there are: %s', name, (known:gsub(" ", ", ")))
    end
  end
  return given or {}
end

-- So that the order of `pairs` never reaches the engine.
local function sorted_names(keys)
  if keys ~= nil and type(keys) ~= "table" then fail("keys must be a table, not %s", type(keys)) end
  local names = {}
  for name in pairs(keys or {}) do names[#names + 1] = text(name, "a key's name") end
  table.sort(names)
  return names
end

return {
  EXACT = EXACT, fail = fail, text = text, number = number, is_64_bit = is_64_bit,
  unsigned = unsigned, options_of = options_of, sorted_names = sorted_names,
}
