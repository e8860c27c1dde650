-- Reads a command's help into parts, for the man page and the shells' completion.

---@class Entry a line of help that is about a flag
---@field term string such as "--ticks N" or "-o TAP, -o junit"
---@field text string
---@field name string such as "--ticks"
---@field value string? such as "N"
---@field choices string[] the values that it can have, where the help lists them

---@param line string without its indent
---@param usage string
---@return Entry
local function read_entry(line, usage)
  local term, text = line:match "^(.-)  +(.*)$"
  if not term then
    term, text = line:match "^(%S+ %u%S*) ?(.*)$"
  end
  if not term then
    term, text = line:match "^(%S+) ?(.*)$"
  end
  local name, value = term:match "^([%w-]+) ?([^%s,]*)"
  local pattern, choices = name:gsub("%-", "%%-") .. " ", {}
  for choice in (usage:match(pattern .. "(%l+|[%l|]+)") or ""):gmatch "%l+" do
    choices[#choices + 1] = choice
  end
  for choice in (term:find ", " and term or ""):gmatch(pattern .. "(%w+)") do
    choices[#choices + 1] = choice
  end
  value = value ~= "" and value or nil
  return { term = term, text = text, name = name, value = value, choices = choices }
end

---@param command wits.cli.Command
---@return (string|Entry)[] parts with a string for each line of prose, or blank line
return function(command)
  local parts = {}
  for indent, line in (command.help .. "\n"):gmatch "( *)(.-)\n" do
    local last = parts[#parts]
    if #indent == 2 and line:find "^%-" then
      parts[#parts + 1] = read_entry(line, command.usage)
    elseif #indent > 2 and type(last) == "table" then
      last.text = last.text == "" and line or last.text .. " " .. line
    else
      parts[#parts + 1] = line
    end
  end
  return parts
end
