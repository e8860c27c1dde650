-- Turns users' text into what is safe to show. Only this module and src/cli write escape codes.

local parameters = require "wits.cli.parameters"
local picture = require "wits.picture"
local system = require "wits.cli.system"

local terminal = {}

---With "?" for each control character but a line's end or a tab, and for bytes that are not UTF-8.
---@param text string
---@return string
function terminal.safe(text)
  local parts, from = {}, 1
  repeat
    local _, bad = utf8.len(text, from)
    parts[#parts + 1], from = text:sub(from, (bad or 0) - 1), (bad or 0) + 1
  until not bad
  return (table.concat(parts, "?"):gsub("\r\n", "\n"):gsub("[\0-\8\11-\31\127]", "?")
    :gsub("\xC2[\x80-\x9F]", "?"))
end

---A word as a shell takes it.
---@param word string
---@return string
function terminal.quote(word)
  return word:find "^[%w_./=+:,@-]+$" and word or "'" .. word:gsub("'", [['\'']]) .. "'"
end

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" }

---Text as it stands between the tags of HTML or SVG.
---@param text string
---@return string
function terminal.markup(text)
  return (text:gsub("[&<>]", ENTITIES))
end

---@param text string
function terminal.print(text)
  print(terminal.safe(text))
end

---Whether stdout can be drawn on.
---@return boolean
function terminal.can_draw()
  return system.is_terminal() and os.getenv "TERM" ~= "dumb"
end

---@param span wits.Span
---@return string
local function style_of(span)
  local colour = picture.COLOURS[span.colour]
  return (span.bold and ";1" or "") .. (colour and ";" .. colour or "")
end

---A line of a picture, in colour where that is wanted.
---@param spans wits.Span[]
---@param columns? integer the most characters
---@return string
function terminal.paint(spans, columns)
  local coloured = terminal.can_draw() and (os.getenv "NO_COLOR" or "") == ""
  local parts, style, room = {}, "", columns or math.maxinteger - 1
  for _, span in ipairs(spans) do
    local text = terminal.safe(span[1]):gsub(columns and "[\n\t]" or "\n", " ")
    text = text:sub(1, (utf8.offset(text, room + 1) or 0) - 1)
    room = room - utf8.len(text)
    if coloured and text ~= "" and style_of(span) ~= style then
      style = style_of(span)
      parts[#parts + 1] = "\27[0" .. style .. "m"
    end
    parts[#parts + 1] = text
  end
  return table.concat(parts) .. (style ~= "" and "\27[0m" or "")
end

---Replaces what is on the screen.
---@param lines wits.Span[][]
---@param columns integer
function terminal.draw(lines, columns)
  local parts = {}
  for row, spans in ipairs(lines) do
    parts[row] = ("\27[%dH\27[K%s"):format(row, terminal.paint(spans, columns))
  end
  io.stdout:write(table.concat(parts)):flush()
end

---Prints the last picture, the summary and the results.
---@param play wits.Play
function terminal.print_ending(play)
  local lines, summary = play:lines(), play:summary()
  for _, spans in ipairs(lines or {}) do
    print(terminal.paint(spans))
  end
  terminal.print(("%sAfter %d ticks (%g s)%s"):format(lines and "\n" or "", play.ticks,
    play.world:now(), summary and ": " .. summary or "."))
  local results = play:results()
  if results and next(results) then
    terminal.print("Results: " .. parameters.list(results))
  end
end

return terminal
