-- The file in which a sweep, or a shard of one, keeps each run as it ends. It only grows, until
-- it is begun again.
--
-- After its first line come lines.lua's records: the plan and the share, and then hashes of the
-- scene's files and rows, in any order. A damaged line counts as not written.

local exit = require "wits.cli.exit"
local lines = require "wits.cli.sweep.lines"
local native = require "wits.native"
local plan = require "wits.cli.sweep.plan"
local processes = require "wits.cli.processes"

local FORMAT = 1
local OPENING = ("wits sweep journal %d\n"):format(FORMAT)

---Share `index` of `count` has every `count`th run, from run `index`.
---@class wits.sweep.Share
---@field index integer
---@field count integer

---@class wits.sweep.Journal
---@field path string
---@field plan wits.sweep.Plan absent until it has begun
---@field share wits.sweep.Share
---@field sources wits.sweep.Sources
---@field private places table<integer, integer> where each row begins in the file, by its index
---@field private stream file*
---@field private emptier file*? kept open, as closing any stream of a file gives up its lock
local Journal = {}
Journal.__index = Journal

---@private
---@param record table
---@param place integer
function Journal:take(record, place)
  if record.plan then
    self.plan, self.share = record.plan, record.share
  elseif record.sources then
    for name, hash in next, record.sources do
      self.sources[name] = hash
    end
  else
    self.places[record.index] = place
  end
end

---@private
function Journal:scan()
  self.stream:seek "set"
  local text = self.stream:read "a" or ""
  local format = text:gsub("^\u{FEFF}", ""):match "^%s*wits sweep journal (%d+)"
  if text:find "^\xFF\xFE" or text:find "^\xFE\xFF" then
    exit.refuse("%s is in UTF-16; a sweep's journal is ASCII", self.path)
  elseif not format and text ~= OPENING:sub(1, #text) then
    exit.refuse("%s is not a sweep's journal or shard, and is left as it is", self.path)
  elseif format and tonumber(format) ~= FORMAT then
    exit.refuse("%s is of format %s, and this version of Wits reads format %d", self.path, format,
      FORMAT)
  end
  for place, line in text:gmatch "()([^\r\n]+)" do
    local record = lines.read(line)
    if record and record.plan and self.plan then
      exit.refuse("%s holds several journals joined together; keep each in its own file", self.path)
    elseif record then
      self:take(record, place - 1)
    end
  end
  if next(self.places) and not self.plan then
    exit.refuse("%s is damaged: the line that says what it is of is lost; delete it", self.path)
  end
end

---To be written, it is made if need be, and no other sweep can write it until it is closed.
---@param path string
---@param mode "read"|"write"
---@return wits.sweep.Journal
function Journal.open(path, mode)
  if not native.file_to_replace(path) then
    exit.refuse("the journal %s is a folder or a device; name a file", path)
  end
  local stream, problem = io.open(path, mode == "read" and "rb" or "a+b")
  if not stream then
    exit.refuse("%s", problem)
  elseif mode == "write" and processes.lock and not processes.lock(stream) then
    exit.refuse("another sweep is writing %s; give each its own --shard or --out", path)
  end
  local self = setmetatable({ path = path, stream = stream, sources = {}, places = {} }, Journal)
  self:scan()
  return self
end

function Journal:__close()
  self.stream:close()
  if self.emptier then
    self.emptier:close()
  end
end

---@private
---@param text string
---@return integer place
function Journal:append(text)
  local place = self.stream:seek "end"
  local problem = select(2, self.stream:write(text))
  problem = select(2, self.stream:flush()) or problem
  if problem then
    exit.refuse("%s: %s; repeat the command to go on", self.path, problem)
  end
  return place
end

---A line that was cut short is ended first.
---@param record table a row, or one of the others
function Journal:add(record)
  local cut = self.stream:seek("end", -1) and self.stream:read(1) ~= "\n" and "\n" or ""
  self:take(record, self:append(cut .. lines.write(record) .. "\n") + #cut)
end

---Empties it, for a new sweep.
---@param sweep wits.sweep.Plan
---@param share wits.sweep.Share
function Journal:begin(sweep, share)
  if self.stream:seek "end" > 0 then
    self.emptier = assert(io.open(self.path, "wb"))
  end
  self.sources, self.places = {}, {}
  self:append(OPENING)
  self:add { plan = sweep, share = share }
end

---@param found wits.sweep.Sources
function Journal:add_sources(found)
  for name in next, found do
    if not self.sources[name] then
      return self:add { sources = found }
    end
  end
end

---@param index integer
---@return wits.sweep.Row?
function Journal:row(index)
  if self.places[index] then
    self.stream:seek("set", self.places[index])
    local line = ""
    repeat
      local more = self.stream:read(256)
      line = line .. (more or "\n")
    until not more or more:find "[\r\n]"
    return lines.read(line:match "^[^\r\n]*")
  end
end

---@return fun(): integer? indices of the share's runs that it has no row for
function Journal:missing()
  local index, size = self.share.index - self.share.count, plan.size(self.plan)
  return function()
    repeat
      index = index + self.share.count
    until not self.places[index]
    return index <= size and index or nil
  end
end

---@return boolean
function Journal:is_finished()
  return self.plan ~= nil and self:missing()() == nil
end

---@return integer done
---@return integer total of the share's runs
function Journal:count()
  local total = (plan.size(self.plan) - self.share.index) // self.share.count + 1
  local done = total
  for _ in self:missing() do
    done = done - 1
  end
  return done, total
end

return Journal
