-- Plays a sweep's runs. Only their own processes run the user's code, each from the script's first
-- line, just as `wits run` would.

local exit = require "wits.cli.exit"
local options = require "wits.options"
local plan = require "wits.cli.sweep.plan"
local pool = require "wits.cli.sweep.pool"
local progress = require "wits.cli.sweep.progress"
local script = require "wits.cli.script"
local sources = require "wits.cli.sweep.sources"

local runs = {}

---@class wits.sweep.Row
---@field index integer
---@field status "ok"|"error"|"timeout"|"crash"
---@field error string?
---@field ticks integer?
---@field hash integer? the world's, at the end
---@field results table<string, wits.Scalar>?

---@param file string
---@param arguments string[]
---@param seed integer
---@param tell fun(message: table)
---@return wits.Scene
local function load_scene(file, arguments, seed, tell)
  sources.watch(file, tell)
  math.randomseed(seed)
  local scene = script.run(file, arguments)
  if not script.is_scene(scene) then
    exit.refuse("%s returns no wits.scene to sweep", file)
  end
  math.randomseed(seed)
  return scene
end

---@param text string
---@return string
local function one_line(text)
  return (text:gsub("%s+", " "):gsub("^ ", ""):gsub(" $", ""))
end

---What stands for the results of a scene that declares none.
---@param play wits.PlayPrivate
---@return table<string, wits.Scalar>
local function usual_results(play)
  local results, summary = {}, play:summary()
  for _, key in ipairs(options.names(play._scene._given.blackboard or {})) do
    local value = play.world[key]
    if type(value) == "number" or type(value) == "boolean" or type(value) == "string" then
      results[key] = value
    end
  end
  results.agents = results.agents or #play.world:agents()
  results.summary = summary and one_line(summary) or results.summary
  return results
end

---Without the folders and addresses that differ from one process or machine to the next.
---@param message string
---@param file string
---@return string
local function portable(message, file)
  local folder = file:gsub("^%./+", ""):match "^.*/"
  message = message:gsub("\n  from .*", ""):gsub("^%.%.%.[^:\n]*/", "")
  message = folder and message:gsub(folder:gsub("%p", "%%%0") .. "([^%s:]+%.lua)", "%1") or message
  return one_line((message:gsub("[^%s:'\"(]*/([^%s:/]+:%d)", "%1"):gsub("(%l): 0x%x%x%x%x+", "%1")))
end

---@param file string
---@param sweep wits.sweep.Plan
---@param index integer
---@param tell fun(message: table)
local function play_run(file, sweep, index, tell)
  local seed, values = plan.run(sweep, index)
  local row, chosen, play = { index = index }, {}, nil
  for i, axis in ipairs(sweep.axes) do
    chosen[axis.name] = values[i]
  end
  local sound, problem = xpcall(function()
    play = load_scene(file, sweep.arguments, seed, tell):start {
      seed = seed, ticks = sweep.ticks, parameters = chosen,
      world = { on_error = function(err) row.error = row.error or err.message end },
    }
    repeat until not play:tick()
    row.hash = play.world:hash()
    row.results = play:results() or usual_results(play --[[@as wits.PlayPrivate]])
    play.world:close()
  end, exit.explain)
  if not sound then
    row.error = row.error or (problem --[[@as any]]).message or tostring(problem)
  end
  row.ticks, row.status = play and play.ticks, row.error and "error" or "ok"
  row.error = row.error and portable(row.error, file)
  tell(row)
end

---The status and the reason of a process that gave no answer.
---@param ending wits.sweep.Ending
---@param seconds number
---@return "timeout"|"crash"
---@return string
local function failure(ending, seconds)
  if ending.how == "timeout" then
    return "timeout", ("it ran past the time limit of %g s"):format(seconds)
  end
  return "crash", (ending.how == "exit" and "its process exited with status %d"
    or "its process was ended by signal %d"):format(ending.number)
end

---Loads the script, and plays nothing.
---@param file string
---@param arguments string[]
---@param seed integer
---@param seconds number
---@return { name: string, parameters: table<string, wits.Scalar> } scene
---@return wits.sweep.Sources
function runs.probe(file, arguments, seed, seconds)
  local tasks, endings = { file }, {}
  pool {
    jobs = 1, seconds = seconds,
    next = function() return table.remove(tasks) end,
    done = function(_, ending) endings[1] = ending end,
    body = function(_, tell)
      local sound, scene = xpcall(load_scene, exit.explain, file, arguments, seed, tell)
      tell(sound and { name = scene.name, parameters = scene.parameters }
        or { problem = (scene --[[@as any]]).message or tostring(scene) })
    end,
  }
  local ending = endings[1]
  local answer = ending.messages[#ending.messages] or {}
  if answer.problem then
    exit.now(exit.BAD_INPUT, answer.problem)
  elseif not answer.parameters then
    exit.refuse("%s did not load: %s", file, select(2, failure(ending, seconds)))
  end
  return answer, sources.gather(ending.messages)
end

---Plays the runs of a journal's share that it lacks, and adds their rows.
---@param file string
---@param journal wits.sweep.Journal
---@param jobs integer
function runs.play(file, journal, jobs)
  local sweep = journal.plan
  local bar <close> = progress(journal:count())
  local missing = journal:missing()
  require "wits"
  collectgarbage()
  pool {
    jobs = jobs, seconds = sweep.time_limit, next = missing,
    body = function(index, tell) play_run(file, sweep, index, tell) end,
    idle = function() bar:draw() end,
    done = function(index, ending)
      local found, row = sources.gather(ending.messages), ending.messages[#ending.messages]
      local edited = sources.difference(found, journal.sources)
      if edited then
        exit.refuse("%s changed during the sweep; put it back and repeat the command, or add "
          .. "--restart", edited)
      elseif not (row and row.index) then
        local status, reason = failure(ending, sweep.time_limit)
        row = { index = index, status = status, error = reason }
      end
      journal:add_sources(found)
      journal:add(row)
      bar:advance(row.status ~= "ok")
    end,
  }
end

return runs
