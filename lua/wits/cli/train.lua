-- `wits train`

local exit = require "wits.cli.exit"
local flags = require "wits.cli.flags"
local native = require "wits.native"
local options = require "wits.options"
local parameters = require "wits.cli.parameters"
local script = require "wits.cli.script"

local DEFAULT_EPISODES, REPORTS = 1000, 10
local ROW = "%9s  %9s  %10s  %11s  %8s"

local FLAGS = {
  flags.integer("--episodes", 1),
  flags.integer("--ticks", 1),
  flags.integer("--seed"),
  flags.word("--out", "a file"),
  flags.word("--load", "a file"),
  flags.word("--table", "the name of a qtable"),
  parameters.FLAG,
}

---@class wits.cli.Training
---@field given table<string, any> the flags
---@field episodes integer how many to train for
---@field table wits.QTable?
---@field first integer the table's episodes at the start
---@field told wits.QTableInfo as of the last line of progress
local Training = {}
Training.__index = Training

---@param name string?
---@return wits.QTable
local function find_table(name)
  local names = options.names(native.qtables)
  if #names == 0 then
    exit.refuse("there is nothing to train: the script has made no wits.qtable")
  elseif name and not native.qtables[name] then
    exit.refuse('no qtable "%s"%s', name, options.suggest(name, names))
  elseif not name and #names > 1 then
    exit.refuse("pick one of the qtables with --table: %s", table.concat(names, ", "))
  end
  return native.qtables[name or names[1]]
end

---@param done any
---@param problem string?
local function insist(done, problem)
  if not done then
    exit.refuse("%s", problem)
  end
end

---After a scene's setup. If that has made a new table, it takes over from the last.
function Training:adopt_table()
  local found, last = find_table(self.given.table), self.table
  self.table = found
  if last and last ~= found then
    self.told.reward = self.told.reward - last:info().reward
    insist(found:load(last:save(), "the last play's table"))
  elseif not last then
    if self.given.load then
      insist(found:load_file(self.given.load))
    end
    self.told = found:info()
    self.first = self.told.episodes
  end
  found:freeze(false)
end

---Prints a line at each tenth of the way, of means since the last.
---@return boolean finished
function Training:report()
  local now, told = self.table:info(), self.told
  local done, stride = now.episodes - self.first, (self.episodes - 1) // REPORTS + 1
  local finished, count = done >= self.episodes, now.episodes - told.episodes
  if count > 0 and (finished or done // stride > (done - count) // stride) then
    if count == done then
      print(ROW:format("episodes", "steps", "reward", "exploration", "states"))
    end
    print(ROW:format(now.episodes, ("%.1f"):format((now.steps - told.steps) / count),
      ("%.3f"):format((now.reward - told.reward) / count), ("%.3f"):format(now.exploration),
      now.states))
    io.stdout:flush()
    self.told = now
  end
  return finished
end

---@param scene wits.Scene
---@param seed integer
---@return boolean finished
function Training:play(scene, seed)
  math.randomseed(seed)
  local play = scene:start {
    seed = seed, ticks = self.given.ticks, parameters = parameters.choose(scene, self.given.set),
  }
  local _ <close> = play.world
  self:adopt_table()
  local before = self.table:info()
  while play:tick() do
    if self:report() then
      return true
    end
  end
  local after = self.table:info()
  if after.steps == before.steps then
    exit.refuse("%s learned nothing in a play of %d ticks; give it to a wits.learner, or call its "
      .. "learn", self.table, play.ticks)
  elseif after.episodes == before.episodes then
    self.table:end_episode()
  end
  return self:report()
end

---@param words string[]
---@return integer status
local function main(words)
  local given, paths, arguments = flags.read("train", words, FLAGS)
  if #paths ~= 1 then
    exit.refuse("train needs one script or folder, as in `wits train game.lua --out game.qtable`")
  elseif given.out then
    flags.check_destination("--out", given.out, flags.FORMATS.qtable)
  end
  math.randomseed(given.seed or 0)
  local scene, file = script.run(paths[1], arguments)
  local meta = getmetatable(scene)
  if type(meta) ~= "table" or meta.__name ~= "wits.scene" then
    exit.refuse("%s returns no wits.scene to train in", file)
  end
  local training = setmetatable({ given = given, episodes = given.episodes or DEFAULT_EPISODES },
    Training)
  local seed = given.seed or scene.seed
  while not training:play(scene, seed) do
    seed = seed + 1
  end
  if given.out then
    insist(training.table:save_file(given.out))
  end
  print(given.out and ("Saved %s in %s."):format(training.table, given.out)
    or "Nothing was saved; --out FILE does that.")
  return exit.DONE
end

---@type wits.cli.Command
return {
  usage = "SCENE [--episodes N] [--out FILE] [--load FILE] [FLAGS] [-- ARGS]",
  summary = "plays a scene again and again to train its qtable, and shows the progress",
  help = [[
Plays the scene that a script returns, again and again, until its wits.qtable has learned from
enough episodes. Each line of progress has the mean steps and reward of an episode since the last.

  --episodes N      how many episodes to train for; default 1000
  --out FILE        saves the table there at the end
  --load FILE       begins with a saved table
  --table NAME      picks the table, if the script makes several
  --ticks N         plays N ticks each time, in place of the scene's own number
  --seed N          seeds the first play; each later one takes the next number
  --set NAME=VALUE  changes one of the scene's parameters; may be repeated
  -- ARGS           go to the script, as `arg` and `...`]],
  main = main,
}
