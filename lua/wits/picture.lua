-- Reads what a scene's `picture` returns, as lines of spans.

local options = require "wits.options"

local picture = {}

---Each colour's number on a terminal.
picture.COLOURS = {
  red = 31, green = 32, yellow = 33, blue = 94, magenta = 35, cyan = 36, white = 97, grey = 90,
}

local SPAN_OPTIONS = { colour = options.names(picture.COLOURS), bold = "boolean" }

local read_text = options.each "string"

---@param where string
---@param what string
---@param given any
---@return wits.Span
local function read_span(where, what, given)
  local span = type(given) ~= "table" and { read_text(where, what, given) }
    or options.read(where, what, given, SPAN_OPTIONS, read_text)
  if #span ~= 1 then
    options.refuse(where, '%s must have one text, as in { "@", colour = "red" }', what)
  end
  return span
end

---@param where string
---@param what string
---@param given any
---@return wits.Span[]
local function read_line(where, what, given)
  options.no_loose_item(where, what, given, { "colour", "bold" }, "span in a table of its own")
  return type(given) ~= "table" and { read_span(where, what, given) }
    or options.read(where, what, given, {}, read_span)
end

---@param where string
---@param given any
---@return wits.Span[][]
function picture.read(where, given)
  if type(given) == "table" then
    return options.read(where, "wits.scene: picture", given, {}, read_line)
  elseif type(given) ~= "string" then
    options.refuse(where, "wits.scene: picture must return a string or a list of lines, not %s",
      options.show(given))
  end
  local lines = {}
  for line in given:gsub("[\r\n]*$", "\n", 1):gmatch "(.-)\r?\n" do
    lines[#lines + 1] = { { line } }
  end
  return lines
end

---@param lines wits.Span[][]
---@return string
function picture.text(lines)
  local texts = {}
  for row, spans in ipairs(lines) do
    local parts = {}
    for i, span in ipairs(spans) do
      parts[i] = span[1]
    end
    texts[row] = table.concat(parts)
  end
  return table.concat(texts, "\n")
end

return picture
