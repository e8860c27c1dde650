-- Writes Lua. Whatever comes from a tree enters the code through `literal`, `field` or `comment`.
local options = require "wits.options"

local code = {}

local WIDTH, MAX_NESTING, MAX_TABLES = 72, 32, 10000
local COMMENT_WIDTH = 70

code.KEYWORDS = {}
for word in ([[and break do else elseif end false for function goto if in local nil not or repeat
  return then true until while]]):gmatch "%l+" do
  code.KEYWORDS[word] = true
end

---@param text any
---@return boolean
function code.is_name(text)
  return type(text) == "string" and text:find "^[A-Za-z_][A-Za-z0-9_]*$" ~= nil
    and not code.KEYWORDS[text]
end

local ESCAPES = { ["\n"] = "\\n", ["\t"] = "\\t", ["\r"] = "\\r", ['"'] = '\\"', ["\\"] = "\\\\" }

---@param byte string
---@return string
local function escape(byte)
  return ESCAPES[byte] or ("\\x%02X"):format(byte:byte())
end

---With escapes for control characters, and for all bytes above ASCII unless it is UTF-8.
---@param text string
---@return string
local function printable(text)
  return (text:gsub(utf8.len(text) and "[\0-\31\127]" or "[\0-\31\127-\255]", escape))
end

---@param number number
---@return string
local function numeral(number)
  if number ~= number then
    return "0 / 0"
  elseif number == math.huge or number == -math.huge then
    return number > 0 and "math.huge" or "-math.huge"
  elseif math.tointeger(number) then
    return ("%d"):format(number)
  end
  local short = ("%.14g"):format(number)
  return ((tonumber(short) == number and short or ("%.17g"):format(number)):gsub(",", "."))
end

---@param text string
---@return string
local function indent(text)
  return "  " .. text:gsub("\n", "\n  ")
end

---On one line if they are short, and otherwise one to a line.
---@param items string[]
---@return string
local function braces(items)
  local line = table.concat(items, ", ")
  if #line <= WIDTH and not line:find "\n" then
    return line == "" and "{}" or "{ " .. line .. " }"
  end
  return "{\n" .. indent(table.concat(items, ",\n")) .. ",\n}"
end
code.braces, code.indent = braces, indent

---The greatest index of a list, which may have holes where JSON has null.
---@param list table
---@return integer
function code.length(list)
  local length = 0
  for index in next, list do
    length = math.type(index) == "integer" and index > length and index or length
  end
  return length
end

---@param value any
---@param refuse fun(problem: string)
---@param nesting integer
---@param written { tables: integer } one that is shared counts at each use
---@return string
local function literal(value, refuse, nesting, written)
  if type(value) == "string" then
    return '"' .. printable((value:gsub('["\\]', escape))) .. '"'
  elseif type(value) == "number" then
    return numeral(value)
  elseif type(value) ~= "table" then
    return type(value) == "boolean" and tostring(value) or "nil"
  elseif nesting == MAX_NESTING then
    refuse(("a value is nested more than %d deep"):format(MAX_NESTING))
  elseif written.tables == MAX_TABLES then
    refuse(("a value holds more than %d tables"):format(MAX_TABLES))
  end
  written.tables = written.tables + 1
  local items = {}
  for i = 1, code.length(value) do
    items[i] = literal(value[i], refuse, nesting + 1, written)
  end
  for _, name in ipairs(options.names(value)) do
    local item = literal(value[name], refuse, nesting + 1, written)
    items[#items + 1] = item ~= "nil" and code.field("", name):gsub("^%.", "") .. " = " .. item
      or nil
  end
  return braces(items)
end

---A value that JSON cannot hold, such as a decoder's null, is nil.
---@param value any
---@param refuse fun(problem: string)
---@return string
function code.literal(value, refuse)
  return literal(value, refuse, 0, { tables = 0 })
end

---@param text string
---@return string
function code.quote(text)
  return code.literal(text, error)
end

---@param owner string code
---@param name string
---@return string
function code.field(owner, name)
  return owner .. (code.is_name(name) and "." .. name or "[" .. code.quote(name) .. "]")
end

---Lines of comment, each with its end. None can be taken for an order to luacheck.
---@param text string
---@return string
function code.comment(text)
  local lines = {}
  for word in text:gsub("luacheck:", "luacheck :"):gmatch "[^ \t\r\n]+" do
    if not lines[1] or #lines[#lines] + #word > COMMENT_WIDTH then
      lines[#lines + 1] = "--"
    end
    lines[#lines] = lines[#lines] .. " " .. printable(word)
  end
  return lines[1] and table.concat(lines, "\n") .. "\n" or ""
end

return code
