-- `wits run`

local exit = require "wits.cli.exit"
local files = require "wits.files"
local flags = require "wits.cli.flags"
local native = require "wits.native"
local parameters = require "wits.cli.parameters"
local script = require "wits.cli.script"
local system = require "wits.cli.system"
local terminal = require "wits.cli.terminal"

local SPEED = {
  name = "--speed",
  wants = "a number above 0",
  read = function(text) return (tonumber(text) or 0) > 0 and tonumber(text) or nil end,
}

local PORT = {
  name = "--port",
  wants = "a whole number from 1 to 65535",
  read = function(text)
    local port = math.tointeger(tonumber(text))
    return port and port >= 1 and port <= 65535 and port or nil
  end,
}

local FLAGS = {
  flags.integer("--ticks", 0), flags.integer("--seed"), flags.integer("--threads", 1), SPEED,
  flags.switch "--story", flags.word("--save", "a file"), flags.word("--load", "a file"),
  flags.word("--record", "a file"), flags.integer("--hash-every", 1), flags.switch "--watch",
  flags.word("--profile", "a file"), flags.switch "--inspect", PORT, parameters.FLAG,
}

local MAX_LOSSES = 10

---Begins the play as the flags say, with these options besides.
---@alias wits.cli.Start fun(options: wits.PlayOptions): wits.Play

---@param file string
---@param report wits.LoadReport
local function tell_losses(file, report)
  for _, list in ipairs { report.restarted, report.dropped } do
    for i = 1, math.min(#list, MAX_LOSSES) do
      local loss = list[i] --[[@as wits.Restart|wits.DroppedKey]]
      io.stderr:write(("wits: %s: %s: %s: %s\n"):format(file, loss.agent or "the world",
        loss.key and ('key "%s" is dropped'):format(loss.key) or loss.path .. " starts again",
        loss.cause))
    end
    if #list > MAX_LOSSES then
      io.stderr:write(("wits: %s: and %d more\n"):format(file, #list - MAX_LOSSES))
    end
  end
end

---@param scene wits.Scene
---@param given table<string, any> the flags
---@return wits.cli.Start
local function starter(scene, given)
  return function(options)
    options.ticks, options.seed = given.ticks, given.seed
    options.parameters = parameters.choose(scene, given.set)
    options.from = given.load and flags.contents(given.load, "saved")
    local started, report
    if given.recording then
      started, report = given.recording:start(scene, options)
    else
      started, report = scene:start(options)
    end
    if not started then
      exit.refuse("%s: %s", given.load, report)
    elseif report then
      tell_losses(given.load, report)
    end
    if given.profile then
      require "wits.cli.profile".start(started)
    end
    return started
  end
end

---@param scene wits.Scene
---@param given table<string, any> the flags
---@param watch wits.cli.Watch?
---@param file string
local function play(scene, given, watch, file)
  math.randomseed(given.seed or scene.seed)
  local live = (scene.live or given.speed) and not (given.story or given.inspect)
    and terminal.can_draw()
  local show = require(live and "wits.cli.live" or "wits.cli.story")
  local played, count_errors = show(scene, starter(scene, given), given.speed or 1, watch,
    given.inspect and require "wits.cli.inspect"(given.port, file))
  if given.save then
    local saved, problem = files.replace(given.save, played:save())
    if not saved then
      exit.refuse("%s", problem)
    end
  end
  if given.profile then
    require "wits.cli.profile".report(played, scene.name, given.profile)
  end
  played.world:close()
  local errors = count_errors()
  if errors > 0 then
    exit.refuse("the agents' scripts reported %d error%s", errors, errors == 1 and "" or "s")
  end
end

---@param given table<string, any> the flags
local function check_distinct(given)
  local writers = {}
  for _, flag in ipairs { "save", "record", "profile" } do
    local path = given[flag] and (native.file_to_replace(given[flag]) or given[flag])
    if path then
      path = path:gsub("^%./+", "")
      if writers[path] then
        exit.refuse("--%s and --%s both name %s; give each a file", writers[path], flag,
          given[flag])
      end
      writers[path] = flag
    end
  end
end

---@param words string[]
---@return integer status
local function main(words)
  local given, paths, arguments = flags.read("run", words, FLAGS)
  if #paths == 0 then
    exit.refuse("run needs a script or a folder, as in `wits run game.lua`")
  elseif #paths > 1 then
    exit.refuse('run takes one script; to pass it "%s", put that after "--"', paths[2])
  elseif given.load and given.seed then
    exit.refuse("a save has its own seed; with --load, leave out --seed")
  elseif given.load and given.set then
    exit.refuse("a save has its own parameters; with --load, leave out --set")
  elseif given.watch and given.record then
    exit.refuse("a recording of a scene cannot follow edits; with --watch, leave out --record")
  elseif given["hash-every"] and not given.record then
    exit.refuse("--hash-every is for a recording; add --record FILE")
  elseif given.port and not given.inspect then
    exit.refuse("--port is for the inspector; add --inspect")
  elseif given.save then
    flags.check_destination("--save", given.save, flags.FORMATS.save)
  end
  if given.profile then
    if not given.profile:lower():find "%.json$" then
      exit.refuse("--profile writes JSON; end the name of %s with .json", given.profile)
    end
    flags.check_destination("--profile", given.profile, flags.FORMATS.profile)
  end
  check_distinct(given)
  if given.seed then
    math.randomseed(given.seed)
  end
  if given.threads then
    local started, problem = pcall(system.start_threads, given.threads)
    if not started then
      exit.refuse("--threads: %s", problem)
    end
  end

  local recording <close> = given.record and require "wits.cli.record"(given, arguments)
  given.recording = recording
  local watch = given.watch and require "wits.cli.watch"(arguments)
  local result, file = script.run(paths[1], arguments, (recording or watch or {}).enter)
  if script.is_scene(result) then
    play(result, given, watch, file)
  elseif given.save or given.load or given.record or watch then
    exit.refuse("--%s needs a scene, and %s returns none",
      given.save and "save" or given.load and "load" or watch and "watch" or "record", file)
  elseif given.profile or given.inspect then
    exit.refuse("--%s needs a scene, and %s returns none", given.profile and "profile" or "inspect",
      file)
  elseif given.set then
    exit.refuse("--set needs a scene, and %s returns none", file)
  elseif native.type(result) == "brain" then
    io.stderr:write(("wits: %s returns a brain; to play it, return a wits.scene that spawns it\n")
      :format(file))
  elseif given.ticks then
    io.stderr:write(("wits: --ticks did nothing, as %s returns no scene\n"):format(file))
  end
  return exit.DONE
end

---@type wits.cli.Command
return {
  usage = "FILE|FOLDER [--ticks N] [--seed N] [--save FILE] [--load FILE] [FLAGS] [-- ARGS]",
  summary = "runs a Lua script, and plays the scene that it returns",
  help = [[
Runs a Lua script, or a folder's main.lua. It can require the modules beside it.
If it returns a wits.scene, plays that and prints what happened and why.
On a terminal, a live scene is shown in real time instead.

  --ticks N         plays N ticks in place of the scene's own number
  --seed N          seeds the scene's world, and math.random
  --set NAME=VALUE  changes one of the scene's parameters; may be repeated
  --save FILE       saves the play there at the end
  --load FILE       goes on from a saved play; --ticks counts from the play's beginning
  --record FILE     records the play there, for `wits replay` and `wits why`
  --hash-every N    in a recording, hashes the whole world every N ticks; default 64
  --profile FILE    times acts and functions, prints the top ones, and writes a trace as .json
  --speed N         on a terminal, shows any scene live, at N times real time
  --watch           plays in real time, and reloads the brains whenever a file is saved
  --inspect         serves the inspector on this machine, and plays as its page says
  --port N          the inspector's port; by default the system chooses one
  --story           prints the story even of a live scene
  --threads N       shares paths, plans and sight among N threads, with the same results
  -- ARGS           go to the script, as `arg` and `...`]],
  main = main,
}
