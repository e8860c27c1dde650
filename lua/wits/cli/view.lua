-- `wits view`

local Player = require "wits.cli.player"
local exit = require "wits.cli.exit"
local files = require "wits.files"
local films = require "wits.cli.films"
local flags = require "wits.cli.flags"
local native = require "wits.native"
local parameters = require "wits.cli.parameters"
local profile = require "wits.cli.profile"
local recordings = require "wits.cli.recordings"
local script = require "wits.cli.script"
local system = require "wits.cli.system"
local terminal = require "wits.cli.terminal"

local FLAGS = {
  flags.word("--out", "a file"), flags.integer("--ticks", 0), flags.integer "--seed",
  flags.word("--scripts", "a file or a folder"), parameters.FLAG,
}

---@class wits.cli.Viewed
---@field page string
---@field ticks integer
---@field status integer

---@param format string
---@param ... any
local function warn(format, ...)
  io.stdout:flush()
  io.stderr:write(terminal.safe("wits: " .. format:format(...)), "\n")
end

---@param path string
---@return string
local function base_name(path)
  return ((native.file_to_replace(path) or path):gsub("/+$", ""):match "[^/]*$")
end

---A recording is known by its contents, and may be damaged; whatever is text is a script.
---@param path string
---@return boolean
local function is_recording(path)
  if system.kind(path) ~= "file" or path:lower():find "%.lua$" then
    return false
  end
  local bytes = flags.contents(path, "recording")
  return path:lower():find "%.rec$" ~= nil or recordings.open(bytes) ~= nil
    or bytes:find("\0", 1, true) ~= nil
end

---@param path string
---@param given table<string, any> the flags
---@return wits.cli.Viewed
local function view_recording(path, given)
  local player <close> = Player.open(path, given.scripts)
  local title, last = base_name(path), math.min(given.ticks or math.maxinteger, player.info.ticks)
  local page <close> = films.begin(player:subject(), title, player.play and arg[0])
  if player.play then
    profile.count_step(player.play)
  end
  local status = exit.DONE
  repeat
    page:shoot(player.ticks)
    if player.difference and status == exit.DONE then
      status = exit.NO
      warn("the replay differs from the recording by tick %d: %s", player.ticks,
        player.difference.message)
    end
  until player.ticks >= last or not player:tick()
  if player.ticks < last then
    status = exit.NO
    warn("the replay cannot go on after tick %d", player.ticks)
  elseif not player.info.complete and last == player.info.ticks then
    warn("%s is cut short after tick %d", path, last)
  end
  return { page = page:finish(title), ticks = player.ticks, status = status }
end

---What has been played is kept when the scene's own code fails, as it may show why.
---@param path string
---@param given table<string, any> the flags
---@param arguments string[]
---@return wits.cli.Viewed
local function view_scene(path, given, arguments)
  if given.seed then
    math.randomseed(given.seed)
  end
  local scene, file = script.run(path, arguments)
  if not script.is_scene(scene) then
    exit.refuse("%s returns no scene; view needs a wits.scene, or a recording", file)
  end
  math.randomseed(given.seed or scene.seed)
  local early = {}
  local play = scene:start {
    ticks = given.ticks,
    seed = given.seed,
    parameters = parameters.choose(scene, given.set),
    world = { on_error = function(err) return early and table.insert(early, err) end },
  }
  local page <close> = films.begin(play.world, scene.name, file)
  for _, err in ipairs(early) do
    warn("before the first tick: %s", err.message)
    page:add_error(err.message, err.cause, err.traceback)
  end
  early = nil --[[@as any]]
  profile.count_step(play)
  local sound, result
  repeat
    page:shoot(play.ticks)
    sound, result = xpcall(play.tick, exit.explain, play)
  until not (sound and result)
  if not sound then
    warn("the scene fails after tick %d: %s", play.ticks, (result --[[@as any]]).message or result)
  end
  return {
    page = page:finish(scene.name), ticks = play.ticks,
    status = sound and exit.DONE or exit.BAD_INPUT,
  }
end

---@param path string
---@param given string? by --out
---@return string
local function destination(path, given)
  local main = system.kind(path) == "folder" and native.file_to_replace(script.locate(path))
  local name = main and main:match "([^/]+)/main%.lua$" or base_name(path):gsub("(.)%.%w*$", "%1")
  local out = given or (name:find "^%.*$" and "wits" or name) .. ".html"
  flags.check_destination("--out", out)
  local stream <close> = system.kind(out) and io.open(out, "rb") or nil
  local opening = stream and stream:read(256)
  if opening and not opening:lower():find("<!doctype html", 1, true) then
    exit.refuse("%s is there already, and is no web page; choose another file with --out", out)
  end
  return out
end

---@param words string[]
---@return integer status
local function main(words)
  local given, paths, arguments = flags.read("view", words, FLAGS)
  if #paths ~= 1 then
    exit.refuse("view takes one scene or recording, as in `wits view game.lua`")
  end
  local path = paths[1]
  local recorded = is_recording(path)
  if recorded and (given.seed or given.set or #arguments > 0) then
    exit.refuse("a recording has its own seed and arguments; leave out %s",
      given.seed and "--seed" or given.set and "--set" or 'what follows "--"')
  elseif given.scripts and not recorded then
    exit.refuse("--scripts is for a recording, and %s is none", path)
  end
  local out = destination(path, given.out)
  local viewed = (recorded and view_recording or view_scene)(path, given, arguments)
  local written, problem = files.replace(out, viewed.page)
  if not written then
    exit.refuse("%s", problem)
  end
  terminal.print(("%s: %d tick%s, %.1f MB; open it in a browser")
    :format(out, viewed.ticks, viewed.ticks == 1 and "" or "s", #viewed.page / 1e6))
  if not films.compresses then
    warn "the page is not compressed; for that, install zlib (Debian: zlib1g-dev) and build again"
  end
  return viewed.status
end

---@type wits.cli.Command
return {
  usage = "SCENE|RECORDING [--out FILE] [--ticks N] [--seed N] [FLAGS] [-- ARGS]",
  summary = "writes a page that shows what each agent was thinking at every tick",
  help = [[
Plays a scene, or replays a recording, and writes the inspector with all of it into one HTML file,
which works offline. The page holds the source of the brains' scripts.
If a replay differs from its recording, that is said, and the status is 1.

  --out FILE        default: the input's name with .html, in the current folder
  --ticks N         stops after N ticks
  --seed N          seeds a scene's world, and math.random
  --set NAME=VALUE  changes one of a scene's parameters; may be repeated
  --scripts PATH    for a recording, as in `wits replay`
  -- ARGS           go to a scene's script]],
  main = main,
}
