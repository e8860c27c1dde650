-- Replays a recording a tick at a time, be it a C host's or a scene's.
--
--   local player <close> = require "wits.cli.player".open(path)
--   while player:tick() do ... player.difference, player:agents(), player:inspect(id) ... end
--
-- To go back, close it and open another. A bad file or script ends the command.

local exit = require "wits.cli.exit"
local flags = require "wits.cli.flags"
local native = require "wits.native"
local outside = require "wits.cli.outside"
local parameters = require "wits.cli.parameters"
local recordings = require "wits.cli.recordings"
local script = require "wits.cli.script"
local system = require "wits.cli.system"

---@class wits.cli.Player
---@field path string
---@field info wits.cli.RecordingInfo
---@field ticks integer how many have been played
---@field difference wits.Difference? from the recording, in the last step
---@field over boolean it can go no further
---@field play wits.Play? of a scene
---@field trace wits.TraceEntry[]? of a scene's last tick
---@field edits integer? how many of a game's scripts have been read from the folder of edits
---@field private reel wits.cli.Reel
---@field private answers table<string, { taken: integer, [integer]: table }> for the coming tick
---@field private gate wits.cli.Gate
---@field private modules table? closing it forgets a scene's modules
local Player = {}
Player.__index = Player

---Opens a recording, and runs nothing.
---@param path string
---@return wits.cli.Reel
---@return wits.cli.RecordingInfo
function Player.read(path)
  local reel, info = recordings.open(flags.contents(path, "recording"))
  if not reel then
    exit.refuse("%s: %s", path, info)
  end
  return reel --[[@as wits.cli.Reel]], info --[[@as wits.cli.RecordingInfo]]
end

---@private
---@param progress wits.cli.Progress?
---@param problem string?
function Player:take(progress, problem)
  progress = progress or exit.refuse("%s: %s", self.path, problem) --[[@as any]]
  self.ticks, self.difference = progress.ticks, progress.difference
  self.over, self.edits = progress.over, progress.edits
end

---@private
function Player:read_answers()
  self.answers = {}
  for question, bytes in self.reel.answer, self.reel do
    local sound, results = pcall(outside.unpack, bytes)
    if not sound then
      exit.refuse("%s: the recording is damaged: an answer makes no sense", self.path)
    end
    self.answers[question] = self.answers[question] or { taken = 0 }
    table.insert(self.answers[question], results)
  end
end

---What an edited scene asks anew is really done.
---@private
---@param question string
---@param real function
---@param ... any
---@return any ...
function Player:ask(question, real, ...)
  local queue = self.answers[question]
  if not queue or queue.taken == #queue then
    return real(...)
  end
  queue.taken = queue.taken + 1
  return table.unpack(queue[queue.taken], 1, queue[queue.taken].n)
end

---The scene is sought where it was from the recording, and then where it was from the command. The
---name that it had is kept where that leads to the same file, as messages have it in them.
---@param path string
---@param recorded wits.cli.RecordedScene
---@return string
local function locate(path, recorded)
  local function real(file)
    return system.kind(file) and native.file_to_replace(file)
  end
  local named = real(recorded.named)
  local beside = real((real(path) or ""):gsub("[^/]*$", "", 1) .. recorded.beside)
  if not (named or beside) then
    exit.refuse("%s is of the scene %s, which is not there; say where it is with --scripts", path,
      recorded.named)
  end
  return beside ~= named and beside or recorded.named
end

---@private
---@param recorded wits.cli.RecordedScene
---@param scripts string?
function Player:start_scene(recorded, scripts)
  self.modules = script.forgetting()
  self.gate = { quiet = true, ask = function(...) return self:ask(...) end }
  self:read_answers()
  local path = scripts or locate(self.path, recorded)
  local scene, file = script.run(path, recorded.arguments, function()
    local leave = outside.enter(self.gate)
    math.randomseed(table.unpack { recorded.seed })
    return leave
  end)
  if not script.is_scene(scene) then
    exit.refuse("%s is of a scene, and %s returns none", self.path, file)
  end
  math.randomseed(recorded.seed or scene.seed)
  local _ <close> = outside.enter(self.gate)
  local play, problem = scene:start {
    ticks = recorded.ticks,
    seed = recorded.seed,
    parameters = parameters.choose(scene, { self:ask("--set", function() end) }),
    from = self:ask("--load", function() end),
    world = { trace = true, on_error = function() end },
  }
  self.play = play or exit.refuse("%s: the save that it began from: %s", self.path, problem)
  self.reel:watch(self.play.world)
end

---@private
function Player:step_scene()
  local last = self.ticks == self.info.ticks
  if last and not self.reel:runs_on() then
    self.over = true
    return
  end
  local ticked
  do
    local _ <close> = outside.enter(self.gate)
    ticked = self.play:tick()
  end
  self.trace = self.play.world:trace()
  self:take(self.reel:check())
  self:read_answers()
  if ticked == last then
    local message = last and "the scene goes on in the replay, but has ended in the recording"
      or "the scene has ended in the replay, but goes on in the recording"
    self.over, self.difference = true, { message = message, count = 1, others = {} }
  end
end

---Plays all that comes before the first tick, which may already differ.
---@param path string
---@param scripts string? edited ones: a scene, or the folder of a game's
---@return wits.cli.Player
function Player.open(path, scripts)
  local reel, info = Player.read(path)
  local self =
    setmetatable({ path = path, reel = reel, info = info, ticks = 0, over = false }, Player)
  if info.scene then
    self:start_scene(info.scene, scripts)
  elseif scripts and system.kind(scripts) ~= "folder" then
    exit.refuse("--scripts: %s is no folder; name the one that has the game's scripts", scripts)
  else
    self:take(reel:start(scripts))
  end
  return self
end

---Plays the next tick. After the last, it plays what the host still did, and returns false.
---@return boolean ticked
function Player:tick()
  local before = self.ticks
  self.difference = nil
  if not self.over and self.play then
    self:step_scene()
  elseif not self.over then
    self:take(self.reel:step())
  end
  return self.ticks > before
end

---@return wits.World|wits.cli.Reel what a film of it takes
function Player:subject()
  return self.play and self.play.world or self.reel
end

---@return number seconds of game time
function Player:now()
  return self.reel:now()
end

---@return wits.cli.PlayedAgent[] in running order
function Player:agents()
  return self.reel:agents()
end

---As agent:inspect(), with "agent 3" in place of an agent.
---@param id integer
---@return wits.Inspection? nil if it is not there
function Player:inspect(id)
  return (self.reel:inspect(id))
end

function Player:__close()
  local _ <close> = self.modules
  self.reel:close()
end

return Player
