-- Tables as lines of ASCII words, for a sweep's journal and its processes' messages.
--
--   { 'index 7 'results { 'speed 1.5 'won true } 'status 'ok } 50b1c2a7e3f09d14
--
-- A table is its keys and values in turn, in order. A string begins with ' and has %XX for other
-- than plain characters. The last word is a checksum, so a line is read whole or not at all.

local options = require "wits.options"
local parameters = require "wits.cli.parameters"
local system = require "wits.cli.system"

local lines = {}

local CONSTANTS = { ["true"] = true, ["false"] = false, inf = math.huge, ["-inf"] = -math.huge }

---@param character string
---@return string
local function escape(character)
  return ("%%%02X"):format(character:byte())
end

---@param digits string
---@return string
local function unescape(digits)
  return string.char(tonumber(digits, 16))
end

---@param value any
---@param words string[]
local function add(value, words)
  if type(value) == "string" then
    words[#words + 1] = "'" .. value:gsub("[%%\0- \127-\255]", escape)
  elseif type(value) ~= "table" then
    local text = parameters.text(value)
    words[#words + 1] = math.type(value) == "float" and text:gsub("^%-?%d+$", "%0.0") or text
  else
    words[#words + 1] = "{"
    for i, item in ipairs(value) do
      add(i, words)
      add(item, words)
    end
    for _, name in ipairs(options.names(value)) do
      add(name, words)
      add(value[name], words)
    end
    words[#words + 1] = "}"
  end
end

---@param word string
---@param next_word fun(): string
---@return any
local function take(word, next_word)
  if word == "{" then
    local read = {}
    for key in next_word do
      if key == "}" then
        break
      end
      local name = take(key, next_word)
      read[name] = take(next_word(), next_word)
    end
    return read
  elseif word:find "^'" then
    return (word:sub(2):gsub("%%(%x%x)", unescape))
  elseif word == "nan" then
    return 0 / 0
  end
  return tonumber(word) or CONSTANTS[word]
end

---@param record table of scalars and such tables
---@return string line with no end
function lines.write(record)
  local words = {}
  add(record, words)
  local text = table.concat(words, " ")
  return ("%s %016x"):format(text, system.hash(text))
end

---@param line string
---@return table? record nil if the line is damaged or cut short
function lines.read(line)
  local text, sum = line:match "^%s*({.*}) (%x+)%s*$"
  if text and #sum == 16 and tonumber(sum, 16) == system.hash(text) then
    local next_word = text:gmatch "%S+"
    return take(next_word(), next_word)
  end
end

return lines
