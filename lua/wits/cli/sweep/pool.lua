-- Does tasks side by side, each in a process of its own, so that no failure reaches another.

local exit = require "wits.cli.exit"
local lines = require "wits.cli.sweep.lines"
local processes = require "wits.cli.processes"
local system = require "wits.cli.system"

-- A task that is blocked uses no processor time. It is ended after this many times its limit.
local PATIENCE = 10
local POLL = 0.1

---@class wits.sweep.Ending
---@field how "exit"|"signal"|"timeout"
---@field number integer the status, or the signal
---@field messages table[] all that it told

---@class wits.sweep.Work
---@field jobs integer how many at once
---@field seconds number the limit of each
---@field next fun(): any the next task, or nil
---@field body fun(task: any, tell: fun(message: table)) is called in the task's process
---@field done fun(task: any, ending: wits.sweep.Ending)
---@field idle? fun() is called several times a second

---@class wits.sweep.Pool
---@field work wits.sweep.Work
---@field children table[]
local Pool = {}
Pool.__index = Pool

function Pool:__close()
  for _, child in ipairs(self.children) do
    processes.finish(child.id, child.channel, true)
  end
end

---@param task any
---@param again? boolean
function Pool:start(task, again)
  local id, channel = processes.start(function(send)
    self.children = {}
    self.work.body(task, function(message) send(lines.write(message) .. "\n") end)
  end, self.work.seconds)
  if not id then
    exit.refuse("the system would not start a process: %s; try fewer --jobs", channel)
  end
  table.insert(self.children,
    { id = id, channel = channel, task = task, again = again, heard = {}, waited = 0 })
end

---A signal may have come from outside, as when a launcher ends a job one process at a time. So it
---is the task's own only if it comes twice.
---@param child table
---@param overdue boolean
function Pool:finish(child, overdue)
  local how, number = processes.finish(child.id, child.channel, overdue)
  if how == "signal" and not (overdue or child.again) then
    return self:start(child.task, true)
  end
  local messages = {}
  for line in table.concat(child.heard):gmatch "[^\n]+" do
    messages[#messages + 1] = lines.read(line)
  end
  self.work.done(child.task,
    { how = overdue and "timeout" or how, number = number, messages = messages })
end

---Time in which the whole sweep was stopped, as by Ctrl-Z, is not held against a task.
function Pool:listen()
  local channels, began = {}, system.clock()
  for i, child in ipairs(self.children) do
    channels[i] = child.channel
  end
  local news = processes.listen(channels, POLL)
  local waited = math.min(system.clock() - began, 2 * POLL)
  for i = #channels, 1, -1 do
    local child = self.children[i]
    local bytes = news[child.channel]
    child.heard[#child.heard + 1], child.waited = bytes, child.waited + waited
    if bytes == "" or child.waited > PATIENCE * self.work.seconds then
      self:finish(table.remove(self.children, i), bytes ~= "")
    end
  end
end

---@param work wits.sweep.Work
return function(work)
  local pool <close> = setmetatable({ work = work, children = {} }, Pool)
  local task = work.next()
  while task or pool.children[1] do
    if task and #pool.children < work.jobs then
      pool:start(task)
      task = work.next()
    else
      pool:listen()
      if work.idle then
        work.idle()
      end
    end
  end
end
