-- Reads a command's words.

local exit = require "wits.cli.exit"
local files = require "wits.files"
local native = require "wits.native"
local system = require "wits.cli.system"

local flags = {}

-- There an operand's backslashes become slashes, which are all that the commands look for.
local ON_WINDOWS = package.config:sub(1, 1) == "\\"

---@class wits.cli.Flag
---@field name string such as "--ticks"
---@field wants? string what its value must be, in words; a switch has none
---@field read? fun(text: string): any nil for a bad value
---@field many? boolean it may be repeated, and reads as a list

---Refuses a word that is none of `known`.
---@param what string such as "flag"
---@param word string
---@param known string[]
---@param help string the command that lists them
function flags.unknown(what, word, known, help)
  local near = native.nearest(word, known)
  local mend = near and ('did you mean "%s"?'):format(near) or ("see `%s`"):format(help)
  exit.refuse('no %s "%s"; %s', what, word, mend)
end

---A flag with no value, which reads as true.
---@param name string
---@return wits.cli.Flag
function flags.switch(name)
  return { name = name }
end

---@param name string
---@param least? integer
---@return wits.cli.Flag
function flags.integer(name, least)
  return {
    name = name,
    wants = least and ("a whole number from %d up"):format(least) or "a whole number",
    read = function(text)
      local value = math.tointeger(tonumber(text))
      return value and value >= (least or value) and value or nil
    end,
  }
end

---@param name string
---@return wits.cli.Flag
function flags.seconds(name)
  return {
    name = name,
    wants = "a number of seconds above 0",
    read = function(text)
      local seconds = tonumber(text)
      return seconds and seconds > 0 and seconds or nil
    end,
  }
end

---@param name string
---@param wants string
---@return wits.cli.Flag
function flags.word(name, wants)
  return { name = name, wants = wants, read = function(text) return text ~= "" and text end }
end

---@param command string
---@param name string
---@param known wits.cli.Flag[]
---@return wits.cli.Flag
local function find(command, name, known)
  local names = { "--help" }
  for _, flag in ipairs(known) do
    if flag.name == name then
      return flag
    end
    names[#names + 1] = flag.name
  end
  return flags.unknown("flag", name, names, ("wits %s --help"):format(command)) --[[@as any]]
end

---A flag's value is the next word, or follows an "=".
---@param command string
---@param words string[]
---@param known wits.cli.Flag[]
---@return table<string, any> values by name, without the dashes
---@return string[] operands
---@return string[] rest what follows "--"
function flags.read(command, words, known)
  local values, operands, at = {}, {}, 1
  while words[at] and words[at] ~= "--" do
    local name, text = words[at]:match("^(%-[^=]+)=?(.*)$")
    local flag = name and find(command, name, known)
    if flag and not flag.read then
      values[name:sub(3)] = name == words[at] or exit.refuse("%s takes no value", name)
    elseif flag then
      if name == words[at] then
        at = at + 1
        text = words[at] or exit.refuse("%s needs %s after it", name, flag.wants)
      end
      local value = flag.read(text) or exit.refuse('%s needs %s, not "%s"', name, flag.wants, text)
      if flag.many then
        local list = values[name:sub(3)] or {}
        list[#list + 1], value = value, list
      end
      values[name:sub(3)] = value
    else
      operands[#operands + 1] = ON_WINDOWS and words[at]:gsub("\\", "/") or words[at]
    end
    at = at + 1
  end
  return values, operands, table.move(words, at + 1, #words, 1, {})
end

---The contents of the file that an operand names.
---@param path string
---@param kind string such as "PDDL"
---@return string
function flags.contents(path, kind)
  if system.kind(path) == "folder" then
    exit.refuse("%s is a folder; name a %s file in it", path, kind)
  end
  local stream <close>, refusal = io.open(path, "rb")
  return stream and stream:read("a") or exit.refuse("%s", refusal or path .. ": cannot read")
end

---The same as UTF-8 without a BOM.
---@param path string
---@param kind string
---@return string
function flags.text(path, kind)
  local text = flags.contents(path, kind)
  if text:find("^\xFF\xFE") or text:find("^\xFE\xFF") or text:find("^.?\0") then
    exit.refuse("%s is in UTF-16; save it as UTF-8", path)
  end
  return (text:gsub("^\u{FEFF}", ""))
end

---@class wits.cli.Format
---@field name string such as "save"
---@field opening string how each file of it begins

---@type table<string, wits.cli.Format>
flags.FORMATS = {
  save = { name = "save", opening = "wits\0wld" },
  recording = { name = "recording", opening = "WITSTAPE" },
  qtable = { name = "qtable", opening = "wits-qtable" },
  profile = { name = "profile", opening = '{"traceEvents"' },
  import = { name = "imported script", opening = "-- Converted from the behavior3 tree" },
}

---An empty file, or one that is cut short, is of any format that it could be the start of.
---@param path string
---@param format wits.cli.Format
---@return boolean
local function may_be(path, format)
  local stream <close> = io.open(path, "rb")
  local there = (stream and stream:read(256) or ""):gsub("^\u{FEFF}", ""):gsub("^%s+", "")
  return there:sub(1, #format.opening):lower() == format.opening:sub(1, #there):lower()
end

---Refuses a file that could not be written, before the work that would be lost.
---@param flag string
---@param path string
---@param format? wits.cli.Format a file of any other is not replaced
function flags.check_destination(flag, path, format)
  local folder, target = path:match "^.*/" or ".", native.file_to_replace(path)
  if path == "-" then
    exit.refuse('%s needs the name of a file, and "-" does not stand for stdout here', flag)
  elseif system.kind(folder) ~= "folder" then
    exit.refuse("%s %s: there is no folder %s", flag, path, folder)
  elseif not target then
    exit.refuse("%s %s is a folder or a device; name a file", flag, path)
  elseif format and not may_be(path, format) then
    exit.refuse("%s is there already, and is no %s; choose another file with %s", path,
      format.name, flag)
  end
  local stream, draft = files.open_draft(target --[[@as string]], io.open)
  if not stream then
    exit.refuse("%s %s cannot be written: %s", flag, path, draft)
  end
  assert(stream):close()
  os.remove(draft)
end

return flags
