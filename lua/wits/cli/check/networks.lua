-- Task networks: tasks that nothing uses or that cannot be done, and methods that never apply.
-- A plan is made on a copy of the keys, so each condition is judged alone.
local Walk = require "wits.cli.check.walk"
local logic = require "wits.cli.check.logic"

local ALWAYS = logic.ALWAYS

---@param choice wits.check.Act a method or a step
---@return boolean
local function applies(choice)
  return logic.can_be(ALWAYS, choice.formulas.when, true)
end

---The tasks that can be broken down into steps. One that is left until later need not be.
---@param network wits.check.Act
---@return table<wits.check.Act, true>
local function doable_in(network)
  local doable, queue, users, missing = {}, {}, {}, {}
  local function add(task)
    queue[#queue + 1], doable[task] = not doable[task] and task or nil, true
  end
  for _, task in ipairs(network) do
    for _, method in ipairs(task.kind == "task" and task or {}) do
      missing[method] = applies(method) and #method.spec.subtasks or math.huge
      for _, index in ipairs(method.spec.subtasks) do
        users[network[index + 1]] = users[network[index + 1]] or {}
        table.insert(users[network[index + 1]], method)
      end
      if missing[method] == 0 or task.spec.later then
        add(task)
      end
    end
    if task.kind == "step" and applies(task) then
      add(task)
    end
  end
  for _, task in ipairs(queue) do
    for _, method in ipairs(users[task] or {}) do
      missing[method] = missing[method] - 1
      if missing[method] == 0 then
        add(method.parent)
      end
    end
  end
  return doable
end

---@param network wits.check.Act
---@return table<wits.check.Act, true> those that the root can come to, which get their `uses`
local function used_in(network)
  local queue = { network[network.spec.root + 1] }
  local used = { [queue[1]] = true }
  for _, task in ipairs(queue) do
    for _, method in ipairs(task.kind == "task" and task or {}) do
      for position, index in ipairs(applies(method) and method.spec.subtasks or {}) do
        local subtask = network[index + 1]
        subtask.uses = subtask.uses or {}
        table.insert(subtask.uses, { method = method, position = position })
        queue[#queue + 1], used[subtask] = not used[subtask] and subtask or nil, true
      end
    end
  end
  return used
end

---Whether the subtasks of a method, from one on, can always be planned and never fail.
---@param method wits.check.Act
---@param first integer
---@return boolean
local function is_sure(method, first)
  for i = first, #method.spec.subtasks do
    local task = method.parent.parent[method.spec.subtasks[i] + 1]
    if task.is_sure == nil then
      task.is_sure = false -- so that a recursion is not
      local sure = task.kind == "step" and not task.spec.when and task[1].endings
        and not task[1].endings.failure[1]
      for _, inner in ipairs(task.kind == "task" and task or {}) do
        sure = sure or not inner.spec.when and is_sure(inner, 1)
      end
      task.is_sure = sure or false
    end
    if not task.is_sure then
      return false
    end
  end
  return true
end

---Whether all that follows a task is sure, so that no plan goes back on its choice of method.
---@param task wits.check.Act
---@return boolean
local function is_settled(task)
  if task.is_settled == nil then
    task.is_settled = false
    for _, use in ipairs(task.uses or {}) do
      if not (is_sure(use.method, use.position + 1) and is_settled(use.method.parent)) then
        return false
      end
    end
    task.is_settled = true
  end
  return task.is_settled
end

---@param walk wits.check.Walk
---@param choice wits.check.Act
---@param what string
---@param is_tried? wits.check.Cases when the methods before it have all been refused
local function judge_condition(walk, choice, what, is_tried)
  local cause, mend = walk:ruled_out(choice, choice.formulas.when, ALWAYS)
  if not cause and is_tried and not logic.can_be(is_tried, choice.formulas.when, true) then
    cause, mend = "an earlier one, which cannot fail, applies whenever it does", "put it first"
  end
  walk:judge(choice, "applies", cause and ("%s never applies: %s; %s"):format(what, cause, mend),
    choice)
end

---@param walk wits.check.Walk
---@param task wits.check.Act
local function judge_methods(walk, task)
  local network, is_tried = task.parent --[[@as wits.check.Act]], ALWAYS
  for _, method in ipairs(task) do
    local name = method.spec.name and '"' .. method.spec.name .. '"' or method.position
    judge_condition(walk, method, ('method %s of "%s"'):format(name, task.spec.name), is_tried)
    if network.spec.depth_limit > #network and is_settled(task) and is_sure(method, 1) then
      is_tried = logic.assume(is_tried, method.formulas.when, false)
    end
  end
end

---@type wits.check.Rule
local function htn(walk, act)
  local doable, used = doable_in(act), used_in(act)
  local root = act[act.spec.root + 1]
  for _, task in ipairs(act) do
    local name = task.spec.name
    walk:judge(task, "used", not used[task] and ('task "%s" is unreachable: no method that can '
      .. 'apply leads to it from "%s"; name it in one, or remove it'):format(name, root.spec.name),
      task)
    if used[task] and task.kind == "step" then
      judge_condition(walk, task, ('step "%s"'):format(name))
      walk:visit(task[1], applies(task) and ALWAYS or logic.NEVER, ALWAYS)
    end
  end
  for _, task in ipairs(act) do
    if used[task] and task.kind == "task" then
      judge_methods(walk, task)
      walk:judge(task, "doable", not doable[task] and ('task "%s" can never be done: none of its '
        .. "methods comes down to steps that can apply; add one that does, such as an empty method "
        .. "to end a recursion"):format(task.spec.name))
    end
  end
  return Walk.endings(ALWAYS, doable[root], true, true)
end

return { htn = htn }
