-- A scene's parameters on the command line, and their values as text.

local exit = require "wits.cli.exit"
local options = require "wits.options"

local parameters = {}

---@type wits.cli.Flag
parameters.FLAG = {
  name = "--set",
  wants = "NAME=VALUE",
  many = true,
  read = function(text) return text:find "^[^=]+=" and text end,
}

local BOOLEANS = { ["true"] = true, ["false"] = false }

---A number has the fewest digits that read back as itself.
---@param value wits.Scalar
---@return string
function parameters.text(value)
  if math.type(value) ~= "float" then
    return tostring(value)
  end
  for digits = 15, 16 do
    local text = ("%." .. digits .. "g"):format(value)
    if tonumber(text) == value then
      return text
    end
  end
  return value ~= value and "nan" or ("%.17g"):format(value)
end

---As "a = 1, b = true".
---@param values table<string, wits.Scalar>
---@return string
function parameters.list(values)
  local parts = {}
  for i, name in ipairs(options.names(values)) do
    parts[i] = name .. " = " .. parameters.text(values[name])
  end
  return table.concat(parts, ", ")
end

---Gives a value the type of its default. However a number is spelled, it is an integer just when
---it is whole and the default is one, so its text in a row leads to the same play.
---@param name string
---@param text string
---@param default wits.Scalar
---@return wits.Scalar
function parameters.value(name, text, default)
  if type(default) == "string" then
    return text
  elseif type(default) == "boolean" then
    if BOOLEANS[text:lower()] == nil then
      exit.refuse('--set %s needs true or false, not "%s"', name, text)
    end
    return BOOLEANS[text:lower()]
  end
  local number = tonumber(text)
  if not number or math.abs(number) == math.huge then
    exit.refuse('--set %s needs a number, not "%s"', name, text)
  end
  return math.type(default) == "integer" and math.tointeger(number) or number + 0.0
end

---Splits each NAME=VALUE, and checks the names.
---@param defaults table<string, wits.Scalar>
---@param settings string[]
---@return { name: string, text: string }[]
function parameters.split(defaults, settings)
  local split, seen = {}, {}
  for i, setting in ipairs(settings) do
    local name, text = setting:match "^%s*(.-)%s*=(.*)$"
    if defaults[name] == nil then
      exit.refuse('--set: the scene has no parameter "%s"%s', name,
        next(defaults) and options.suggest(name, options.names(defaults))
        or ("; declare it, as in `parameters = { %s = 1 }`"):format(name))
    elseif seen[name] then
      exit.refuse("--set %s is given twice", name)
    end
    split[i], seen[name] = { name = name, text = text }, true
  end
  return split
end

---The option `parameters` of a play.
---@param scene wits.Scene
---@param settings string[]? the values of --set
---@return table<string, wits.Scalar>?
function parameters.choose(scene, settings)
  local chosen = {}
  for _, each in ipairs(parameters.split(scene.parameters, settings or {})) do
    chosen[each.name] = parameters.value(each.name, each.text, scene.parameters[each.name])
  end
  return next(chosen) and chosen
end

return parameters
