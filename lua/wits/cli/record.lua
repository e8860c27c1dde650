-- `wits run --record`

local exit = require "wits.cli.exit"
local files = require "wits.files"
local flags = require "wits.cli.flags"
local native = require "wits.native"
local outside = require "wits.cli.outside"
local recordings = require "wits.cli.recordings"
local system = require "wits.cli.system"

---@class wits.cli.Recording
---@field given table<string, any> the flags
---@field arguments string[]
---@field early string[][] the answers from before there was a world
---@field gate wits.cli.Gate
---@field enter fun(file: string): table for script.run
---@field file string? the scene's
---@field stream file*?
---@field recorder wits.cli.Recorder?
local Recording = {}
Recording.__index = Recording

---@param question string
---@param ... any
---@return any ...
function Recording:answer(question, ...)
  if self.recorder then
    self.recorder:answer(question, outside.pack(...))
  else
    table.insert(self.early, { question, outside.pack(...) })
  end
  return ...
end

---The way from the folder of one file to another.
---@param from string
---@param to string
---@return string
local function way(from, to)
  local shared = 0
  for after in from:gmatch "/()" do
    shared = from:sub(1, after - 1) == to:sub(1, after - 1) and after - 1 or shared
  end
  return ("../"):rep(select(2, from:sub(shared + 1):gsub("/", ""))) .. to:sub(shared + 1)
end

---An old recording stays whole until the new one, with its opening, takes its name.
---@param world wits.World
function Recording:open(world)
  local given = self.given
  local target = native.file_to_replace(given.record) or given.record
  local stream, draft = files.open_draft(target, system.open_new)
  if not stream then
    exit.refuse("--record: %s: %s", given.record, draft)
  end
  local beside = way(native.file_to_replace(draft) or "", native.file_to_replace(self.file) or "")
  self.stream = assert(stream)
  self.recorder = recordings.record(world, self.stream, given["hash-every"], self.file, beside,
    given.seed, given.ticks, table.unpack(self.arguments))
  local refusal = files.settle_draft(draft, target, (select(2, native.sync_file(self.stream))))
  if refusal then
    exit.refuse("--record: %s", refusal)
  end
  for _, each in ipairs(self.early) do
    self.recorder:answer(each[1], each[2])
  end
end

---@param checked boolean the scene has come to its end, and has not failed
function Recording:finish(checked)
  local recorder = self.recorder
  self.recorder = nil
  if recorder then
    local whole, problem = recorder:finish(checked)
    if whole then
      whole, problem = native.sync_file(self.stream)
    end
    self.stream:close()
    if not whole and checked then
      exit.refuse("--record: %s: %s", self.given.record, problem)
    end
  end
end

function Recording:__close()
  outside.leave()
  self:finish(false)
end

---As scene:start, for a play that records its ticks.
---@param scene wits.Scene
---@param options wits.PlayOptions
---@return wits.Play?
---@return wits.LoadReport|string?
function Recording:start(scene, options)
  local play, report
  do
    local _ <close> = outside.enter(self.gate)
    self:answer("--load", options.from)
    if self.given.set then
      self:answer("--set", table.unpack(self.given.set))
    end
    play, report = scene:start(options)
  end
  if not play then
    return nil, report
  end
  self:open(play.world)
  rawset(play, "tick",
    outside.gated(self.gate, play, self.recorder:marker(), function() self:finish(true) end))
  return play, report
end

---@param given table<string, any> the flags
---@param arguments string[]
---@return wits.cli.Recording
return function(given, arguments)
  if given.record:lower():find "%.lua$" then
    exit.refuse("--record would write over %s; name a recording, such as play.rec", given.record)
  end
  flags.check_destination("--record", given.record, flags.FORMATS.recording)
  local self = setmetatable({ given = given, arguments = arguments, early = {} }, Recording)
  self.gate = { ask = function(question, real, ...) return self:answer(question, real(...)) end }
  function self.enter(file)
    self.file = file
    local leave = outside.enter(self.gate)
    if not given.seed then
      math.randomseed()
    end
    return leave
  end
  return self
end
