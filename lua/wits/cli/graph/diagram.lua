-- Turns brains into boxes and arrows. A machine is a state diagram and a task network is a network;
-- all else is a tree.

local exit = require "wits.cli.exit"
local labels = require "wits.cli.graph.labels"
local native = require "wits.native"
local options = require "wits.options"

---@alias wits.graph.Style "brain"|"branch"|"leaf"|"test"|"part"|"detail"|"state"|"final"

---@class wits.graph.Box
---@field id string
---@field lines string[]
---@field style wits.graph.Style

---@class wits.graph.Arrow
---@field from wits.graph.Box
---@field to wits.graph.Box
---@field lines string[]
---@field style "child"|"transition"|"aside"

---@class wits.graph.Diagram
---@field boxes wits.graph.Box[] those in no machine
---@field machines wits.graph.Box[][]
---@field arrows wits.graph.Arrow[]
---@field count integer of all the boxes
---@field most integer the count at which the brain in hand is too large
local Diagram = {}
Diagram.__index = Diagram

-- As for a brain. A bare act has not been held to them.
local MAX_ACTS, MAX_DEPTH = 100000, 200

---@param lines string[]
---@param style wits.graph.Style
---@param group? wits.graph.Box[]
---@return wits.graph.Box
function Diagram:box(lines, style, group)
  self.count = self.count + 1
  local box = { id = "n" .. self.count, lines = lines, style = style }
  table.insert(group or self.boxes, box)
  return box
end

---@param from wits.graph.Box
---@param to wits.graph.Box
---@param style "child"|"transition"|"aside"
---@param lines? string[]
function Diagram:arrow(from, to, style, lines)
  table.insert(self.arrows, { from = from, to = to, style = style, lines = lines or {} })
end

---@param spec wits.Spec
---@return wits.Spec[]
local function children_of(spec)
  local children = {}
  for i, child in ipairs(spec) do
    children[i] = native.unseal(child)
  end
  return children
end

---The acts that a leaf is given, which it may run.
---@param spec wits.Spec
---@return wits.Spec[]
local function given_acts(spec)
  local given = {}
  for i = 1, spec.args and spec.args.n or 0 do
    given[#given + 1] = native.unseal(spec.args[i])
  end
  return given
end

---@param spec wits.Spec
---@return wits.graph.Style
local function style_of(spec)
  local known, role = pcall(native.role, spec.kind)
  if spec.kind == "check" or spec.kind == "guard" then
    return "test"
  elseif known and role ~= "act" then
    return role == "detail" and "detail" or "part"
  end
  return spec[1] and "branch" or "leaf"
end

local MOVES = { [0] = "walk", "jump", "climb", "fall", "swim", "fly" }
local ORDERED = { sequence = true, select = true, priority = true, task = true }

---@param parent wits.Spec
---@param position integer
---@param child wits.Spec
---@return string?
local function arrow_label(parent, position, child)
  if parent.kind == "switch" then
    return position > #parent.cases and "default" or labels.show(parent.cases[position])
  elseif parent.kind == "random" and parent.weights then
    return "weight " .. labels.show(parent.weights[position])
  end
  return child.kind == "leg" and MOVES[child.move]
    or ORDERED[parent.kind] and parent[2] and tostring(position) or nil
end

-- By kind, in place of `Diagram.tree`.
local special = {}

---@param spec wits.Spec
---@param depth integer
---@return wits.graph.Box
function Diagram:act(spec, depth)
  if depth > MAX_DEPTH or self.count > self.most then
    exit.refuse("%s: too much to draw: the limits are %d acts in a brain, and %d levels",
      spec.where, MAX_ACTS, MAX_DEPTH)
  end
  return (special[spec.kind] or Diagram.tree)(self, spec, depth)
end

---@param spec wits.Spec
---@param depth integer
---@return wits.graph.Box
function Diagram:tree(spec, depth)
  local box = self:box(labels.act(spec), style_of(spec))
  for position, child in ipairs(children_of(spec)) do
    local drawn = self:act(child, depth + 1)
    self:arrow(box, drawn, drawn.style == "detail" and "aside" or "child",
      { arrow_label(spec, position, child) })
  end
  for _, given in ipairs(given_acts(spec)) do
    self:arrow(box, self:act(given, depth + 1), "aside", { "is given" })
  end
  return box
end

---A leaf is written in the box of the state or the step that runs it.
---@param holder wits.graph.Box
---@param run wits.Spec
---@param depth integer
function Diagram:runs(holder, run, depth)
  if run[1] or given_acts(run)[1] then
    self:arrow(holder, self:act(run, depth + 1), "aside", { "runs" })
  else
    local lines = labels.act(run)
    lines[1] = "runs " .. lines[1]
    table.move(lines, 1, #lines, #holder.lines + 1, holder.lines)
  end
end

---@param self wits.graph.Diagram
---@param spec wits.Spec
---@param depth integer
---@return wits.graph.Box
function special.machine(self, spec, depth)
  local group, children, states = {}, children_of(spec), {}
  table.insert(self.machines, group)
  local box = self:box(labels.act(spec), "branch", group)
  for position, child in ipairs(children) do
    if child.kind == "state" then
      local lines = labels.act(child)
      lines[1] = child.name
      states[position] = self:box(lines, child.final and "final" or "state", group)
    end
  end
  self:arrow(box, states[spec.initial + 1], "child", { "initial" })

  local any
  for position, child in ipairs(children) do
    any = any or not states[position] and self:box({ "any state" }, "detail", group)
    for _, part in ipairs(states[position] and children_of(child) or { child }) do
      if part.kind == "transition" then
        self:arrow(states[position] or any, states[part.to + 1], "transition",
          labels.transition(part))
      else
        self:runs(states[position], part, depth + 1)
      end
    end
  end
  return box
end

---@param self wits.graph.Diagram
---@param spec wits.Spec
---@param depth integer
---@return wits.graph.Box
function special.htn(self, spec, depth)
  local box, children, tasks = self:box(labels.act(spec), "branch"), children_of(spec), {}
  for position, task in ipairs(children) do
    tasks[position] = self:box(labels.act(task), task.kind == "task" and "branch" or "leaf")
  end
  self:arrow(box, tasks[spec.root + 1], "child")
  for position, task in ipairs(children) do
    for order, part in ipairs(children_of(task)) do
      if task.kind == "task" then
        local method = self:box(labels.act(part), "part")
        self:arrow(tasks[position], method, "child", { arrow_label(task, order, part) })
        for step, subtask in ipairs(part.subtasks) do
          self:arrow(method, tasks[subtask + 1], "child", { part.subtasks[2] and tostring(step) })
        end
      else
        self:runs(tasks[position], part, depth + 1)
      end
    end
  end
  return box
end

---The job of a need hangs from the need, unless the worker also takes it from the board.
---@param self wits.graph.Diagram
---@param spec wits.Spec
---@param depth integer
---@return wits.graph.Box
function special.worker(self, spec, depth)
  local box, drawn = self:box(labels.act(spec), "branch"), {}
  for position, child in ipairs(children_of(spec)) do
    drawn[position] = self:act(child, depth + 1)
    if child.kind == "need" then
      self:arrow(drawn[position], drawn[child.job + 1], "child")
    end
    if child.kind ~= "job" or position <= spec.personal then
      self:arrow(box, drawn[position], "child")
    end
  end
  return box
end

---@param self wits.graph.Diagram
---@param spec wits.Spec
---@param depth integer
---@return wits.graph.Box
function special.leg(self, spec, depth)
  return self:act(children_of(spec)[1], depth + 1)
end

---@param found wits.cli.FoundBrain
---@return string[]
local function brain_lines(found)
  local lines = { found.name, labels.place(found.where) }
  for _, option in ipairs { "senses", "on", "watch" } do
    local names = options.names(found.spec[option] or {})
    lines[#lines + 1] = names[1] and ("%s: %s"):format(option, table.concat(names, ", "))
  end
  return lines
end

---Brains that share a root share its picture.
---@param chosen wits.cli.FoundBrain[]
---@return wits.graph.Diagram
return function(chosen)
  local self = setmetatable({ boxes = {}, machines = {}, arrows = {}, count = 0 }, Diagram)
  local roots = {}
  for _, found in ipairs(chosen) do
    local top = found.spec and self:box(brain_lines(found), "brain")
    self.most = self.count + MAX_ACTS
    if found.root then
      roots[found.root] = roots[found.root] or self:act(assert(native.unseal(found.root)), 1)
    end
    if top and found.root then
      self:arrow(top, roots[found.root], "child")
    end
  end
  return self
end
