-- The files of one game, and what their text may do with keys. A function can be looked into only
-- as text, so any mention that could be a read counts as one. So does a write by a function or by
-- an `into`, which is how a brain leaves news for its game.
local native = require "wits.native"
local source = require "wits.cli.check.source"
local system = require "wits.cli.system"

---@class wits.check.Scripts
---@field files wits.check.Source[]
---@field by_path table<string, wits.check.Source|false>
---@field folder string empty, or with its last slash
---@field words table<string, true> every token
---@field read table<string, true> names that are used as fields, or that a host's C file quotes
---@field written table<string, true> names that are assigned to
---@field quoted table<string, table<string, true>> for a name, the strings that may read it
---@field reads_any boolean? a key's name is worked out as the game runs
---@field runs_acts boolean? a coroutine runs an act, which is compiled only then
local Scripts = {}
Scripts.__index = Scripts

local LOADS = { require = true, dofile = true, loadfile = true }
local HOST_FILES = { c = true, cc = true, cpp = true, cxx = true, h = true, hpp = true }

---A string that follows one of these, or is given to it, is the name of something else.
local NOT_READS = {}
for word in ([[name named to on initial final done tag tags host act require emit send receive print
  error key belief slot]]):gmatch "%S+" do
  NOT_READS[word] = true
end

---@param path string
---@return string?
local function contents(path)
  local stream <close> = system.kind(path) == "file" and io.open(path, "rb") or nil
  return stream and stream:read "a"
end

---The paths of the files that one may load. A name that is worked out may be any of its strings.
---@param file wits.check.Source
---@param folder string
---@return string[]
local function loaded_by(file, folder)
  local names, words = {}, file.words
  for i, word in ipairs(words) do
    local at = words[i + 1] == "(" and i + 2 or i + 1
    if LOADS[word] and file.strings[at] and words[at + 1] ~= ".." then
      names[#names + 1] = file.strings[at]
    elseif LOADS[word] then
      for k = 1, #words do
        names[#names + 1] = file.strings[k]
      end
    end
  end
  local paths = {}
  for _, name in ipairs(names) do
    local stem = name:gsub("%.", "/")
    local forms = name:lower():find "%.lua$" and { name, folder .. name }
      or { folder .. stem .. ".lua", folder .. stem .. "/init.lua", stem .. ".lua" }
    table.move(forms, 1, #forms, #paths + 1, paths)
  end
  return paths
end

---@param file wits.check.Source
---@param at integer
function Scripts:note_string(file, at)
  local words, text = file.words, file.strings[at]
  local before = words[(words[at - 1] == "(" or words[at - 1] == "=") and at - 2 or at - 1]
  local assigned = words[at - 1] == "[" and words[at + 2] == "="
  for name, after in text:gmatch "([%a_][%w_]*)()" do
    local is_named_to_write = name == text and (before == "set" or (before or ""):find "into$")
    local is_target = text:find("^%s*=[^=]", after)
    self.written[name] = (is_target or assigned or is_named_to_write) and true or self.written[name]
    if not is_target and not NOT_READS[before] then
      self.quoted[name] = self.quoted[name] or {}
      self.quoted[name][text] = true
    end
  end
end

---@param file wits.check.Source
function Scripts:note_uses(file)
  local words, agents = file.words, { self = true, agent = true }
  for i, word in ipairs(words) do
    local after = words[i + 1]
    self.words[word] = true
    if file.strings[i] then
      self:note_string(file, i)
    elseif words[i - 1] == "." and words[i - 2] ~= "wits" then
      self.written[word] = (after == "=" or after == ",") or self.written[word]
      self.read[word] = true
    elseif word == "run" and words[i - 1] == ":" then
      self.runs_acts = true
    elseif word == "function" then
      agents[words[after == "(" and i + 2 or i + 3] or "self"] = true
    elseif after == "[" and agents[word] or word == "get" and words[i - 1] == ":" then
      local is_literal = file.strings[i + 2] and words[i + 3] ~= ".."
        or tonumber(words[i + 2] or "")
      local is_write = words[(file.closers[i + 1] or i) + 1] == "="
      self.reads_any = self.reads_any or not (is_literal or is_write or file.strings[i + 1])
    end
  end
end

---Adds a file, and those that it loads.
---@param path string
---@return wits.check.Source?
function Scripts:add(path)
  path = path:gsub("^%./+", "")
  if self.by_path[path] == nil then
    local text = contents(path)
    local file = text and source.read(path, text)
    self.by_path[path] = file or false
    if file then
      table.insert(self.files, file)
      self:note_uses(file)
      for _, other in ipairs(loaded_by(file, self.folder)) do
        self:add(other)
      end
    end
  end
  return self.by_path[path] or nil
end

---Whether a file beside the game's loads one of those. A host's does so by its name.
---@param path string
---@param text string
---@return boolean
function Scripts:is_used_by(path, text)
  local is_script, is_named = path:lower():find "%.lua$", false
  for _, file in ipairs(self.files) do
    local name = file.path:match "[^/]*$"
    local mention = is_script and name:gsub("%.[Ll][Uu][Aa]$", "") or name
    is_named = is_named or text:find(mention, 1, true) ~= nil
  end
  if not (is_script and is_named) then
    return is_named
  end
  for _, other in ipairs(loaded_by(source.read(path, text), self.folder)) do
    if self.by_path[other] then
      return true
    end
  end
  return false
end

---@param text string of a C or C++ file
function Scripts:note_host(text)
  for name in text:gmatch '"([%w_]+)"' do
    self.read[name], self.written[name] = true, true
  end
end

---Adds the files in the folder that use the game's, until there are no more.
function Scripts:add_users()
  local others = {}
  for _, name in ipairs(self.list(self.folder)) do
    local ending = name:match "%.(%a+)$"
    others[self.folder .. name] = (ending == "lua" or HOST_FILES[ending])
      and contents(self.folder .. name) or nil
  end
  repeat
    local count = #self.files
    for path, text in next, others do
      if not self.by_path[path] and self:is_used_by(path, text) then
        others[path] = nil
        if path:lower():find "%.lua$" then
          self:add(path)
        else
          self:note_host(text)
        end
      end
    end
  until #self.files == count
end

---The names in a folder, in order, but for hidden ones.
---@param folder string
---@return string[]
function Scripts.list(folder)
  local names = {}
  for _, name in ipairs(system.list(folder == "" and "." or folder)) do
    names[#names + 1] = not name:find "^%." and name or nil
  end
  table.sort(names, native.before)
  return names
end

---The file and the line of a "file:line". Lua cuts the front off a long path.
---@param where string
---@return wits.check.Source?, integer
function Scripts:locate(where)
  local path, line = where:match "^(.*):(%d+)$"
  local tail = path and path:match "^%.%.%.(.*)"
  for _, file in ipairs(tail and self.files or {}) do
    if file.path:sub(-#tail) == tail then
      path = file.path
      break
    end
  end
  return path and self:add(path), math.tointeger(tonumber(line)) or 0
end

---@param ... string
---@return boolean whether any of these words is in the scripts
function Scripts:mention(...)
  for _, word in ipairs { ... } do
    if self.words[word] then
      return true
    end
  end
  return false
end

---@param path string of the script that is checked
---@return wits.check.Scripts
function Scripts.around(path)
  local scripts = setmetatable({ files = {}, by_path = {}, words = {}, read = {}, written = {},
    quoted = {}, folder = path:gsub("^%./+", ""):match "^.*/" or "" }, Scripts)
  scripts:add(path)
  scripts:add_users()
  return scripts
end

return Scripts
