-- `wits run --watch`: runs a script again when one of its files is saved, and reloads the brains
-- that this makes.

local exit = require "wits.cli.exit"
local native = require "wits.native"
local options = require "wits.options"
local script = require "wits.cli.script"
local system = require "wits.cli.system"
local wits = require "wits"

-- Files are looked at this often, and are read once two looks agree: an editor may be writing.
local EVERY = 0.05
local MAX_LOSSES = 5

---@class wits.cli.Watch
---@field enter fun(file: string): table for the script's first run: see `script.run`
---@field file string
---@field arguments string[]
---@field modules table<string, true> the names of those that were found in Lua files
---@field read table<string, string> each file's stamp when it was last read
---@field seen table<string, string> and at the last look
---@field looked_at number
---@field brains wits.Brain[] those of the first run, which the scene's functions still have
---@field latest wits.Brain[] those of the last run that was reloaded
local Watch = {}
Watch.__index = Watch

---@param file string
function Watch:add(file)
  self.read[file] = system.stamp(file) or ""
end

---A searcher that finds nothing, but sees each Lua file before it is loaded. One that is missing
---is watched for beside the script.
---@param name string
function Watch:notice(name)
  local file = script.find_module(name)
  self.modules[name] = file and true
  self:add(file or (self.file:match "^.*/" or "") .. name:gsub("%.", "/") .. ".lua")
end

---Adds each brain that is made to the list, until the result is closed.
---@param made wits.Brain[]
---@return table
local function gather(made)
  local make = wits.brain
  wits.brain = function(given)
    local brain = make(given)
    made[#made + 1] = brain
    return brain
  end
  return setmetatable({}, { __close = function() wits.brain = make end })
end

---@return string[] files that have been saved, once none is still changing
function Watch:saved_files()
  local saved, settled = {}, true
  for _, file in ipairs(options.names(self.read)) do
    local stamp = system.stamp(file)
    if stamp and stamp ~= self.read[file] then
      saved[#saved + 1] = file
      settled = settled and stamp == self.seen[file]
    end
    self.seen[file] = stamp
  end
  for _, file in ipairs(settled and saved or {}) do
    self.read[file] = self.seen[file]
  end
  return settled and saved or {}
end

---Brains may share a name, as one does that extends another. They are told apart by how many
---namesakes were made after them.
---@param made wits.Brain[]
---@return table<wits.Brain, integer>
local function ranks_of(made)
  local ranks, counts = {}, {}
  for i = #made, 1, -1 do
    ranks[made[i]] = counts[made[i].name] or 0
    counts[made[i].name] = ranks[made[i]] + 1
  end
  return ranks
end

---By name, the rank of the brain that agents have; -1 if they have several.
---@param world wits.World
---@param warn fun(text: string)
---@return table<string, integer>
function Watch:ranks_in_use(world, warn)
  local ranks, used, chosen = ranks_of(self.latest), {}, {}
  for _, agent in ipairs(world:agents()) do
    local brain = native.agent_methods.brain(agent)
    local name = brain.name
    if not used[name] then
      used[name], chosen[name] = brain, ranks[brain] or 0
    elseif used[name] ~= brain and chosen[name] >= 0 then
      chosen[name] = -1
      warn(('agents have two brains named "%s", and neither is reloaded; give each its own `name`')
        :format(name))
    end
  end
  return chosen
end

---One brain of each name: that of the chosen rank, or else the last.
---@param made wits.Brain[]
---@param chosen table<string, integer>
---@return wits.Brain[]
local function pick(made, chosen)
  local ranks, picked = ranks_of(made), {}
  for _, brain in ipairs(made) do
    picked[#picked + 1] = ranks[brain] == (chosen[brain.name] or 0) and brain or nil
  end
  return picked
end

---A brain that was renamed, or is made inside the scene's functions, would be passed over unseen.
---@param world wits.World
---@param made wits.Brain[]
---@param warn fun(text: string)
local function warn_of_unmade(world, made, warn)
  local known = {}
  for _, brain in ipairs(made) do
    known[brain.name] = true
  end
  for _, agent in ipairs(world:agents()) do
    local name = native.agent_methods.brain(agent).name
    if not known[name] then
      known[name] = true
      warn(('no brain "%s" was made again, so its agents keep the old one'):format(name))
    end
  end
end

---@param world wits.World
---@param warn fun(text: string)
---@return wits.LoadReport
function Watch:reload(world, warn)
  local made = {}
  do
    local _ <close> = gather(made)
    script.rerun(self.file, self.arguments)
  end
  local chosen = self:ranks_in_use(world, warn)
  local brains = pick(made, chosen)
  if #brains == 0 then
    exit.refuse("%s makes no brain to reload; make brains outside the scene's setup", self.file)
  end
  warn_of_unmade(world, made, warn)
  local reloaded, report = native.reload(world, brains, pick(self.brains, chosen))
  if not reloaded then
    exit.now(exit.BAD_INPUT, tostring(report))
  end
  self.latest = made
  return report --[[@as wits.LoadReport]]
end

---One line for each act or key, however many agents lost it.
---@param report wits.LoadReport
---@param tell fun(text: string)
local function tell_losses(report, tell)
  local lines = {}
  for _, restart in ipairs(report.restarted) do
    lines[("%s starts again: %s"):format(restart.path, restart.cause)] = true
  end
  for _, dropped in ipairs(report.dropped) do
    lines[('key "%s" is dropped: %s'):format(dropped.key, dropped.cause)] = true
  end
  local sorted = options.names(lines)
  for i = 1, math.min(#sorted, MAX_LOSSES) do
    tell("  " .. sorted[i])
  end
  if #sorted > MAX_LOSSES then
    tell(("  and %d more"):format(#sorted - MAX_LOSSES))
  end
end

---Reloads if a file has been saved. After an error the modules too are as they were.
---@param world wits.World
---@param tell fun(text: string)
---@param warn fun(text: string)
---@return boolean reloaded
function Watch:poll(world, tell, warn)
  if system.clock() < self.looked_at + EVERY then
    return false
  end
  self.looked_at = system.clock()
  local saved, before = self:saved_files(), {}
  if #saved == 0 then
    return false
  end
  for name in pairs(self.modules) do
    before[name], package.loaded[name] = package.loaded[name], nil
  end
  local ok, result = xpcall(self.reload, exit.explain, self, world, warn)
  if not ok then
    for name in pairs(self.modules) do
      package.loaded[name] = before[name]
    end
    local problem = result --[[@as wits.cli.Exit]]
    warn("not reloaded: " .. tostring(problem.message or problem):gsub("^wits: ", ""))
    return false
  end
  tell("reloaded " .. table.concat(saved, ", "))
  tell_losses(result, tell)
  return true
end

---@param arguments string[] the script's
---@return wits.cli.Watch
return function(arguments)
  local watch = setmetatable({
    arguments = arguments, modules = {}, read = {}, seen = {}, looked_at = 0, brains = {},
  }, Watch)
  function watch.enter(file)
    watch.file, watch.latest = file, watch.brains
    watch:add(file)
    table.insert(package.searchers, 2, function(name) watch:notice(name) end)
    return gather(watch.brains)
  end
  return watch
end
