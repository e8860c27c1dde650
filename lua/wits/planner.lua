-- wits.planner: checks its goals, and makes parts of them and of the domain's actions and facts.
local act = require "wits.act"
local domains = require "wits.domain"
local native = require "wits.native"
local options = require "wits.options"
local pack = require "wits.domain.pack"

local refuse = options.refuse

local WHAT = "wits.planner"
local BOUND_LIMIT = 1000 -- leaves that an action keeps, each with its arguments

local planner_options = {
  name = "name", domain = "any!", goal = "formula", goals = "table", tries = "count",
  set_aside = "seconds", patience = "seconds", back_off = "seconds", fast = "boolean",
  node_limit = "count", memory_limit = "count",
}

local defaults = { tries = 2, set_aside = 5, patience = 0, back_off = 1,
  node_limit = domains.NODE_LIMIT, memory_limit = domains.MEMORY_LIMIT }

local goal_options = {
  goal = "formula!", name = "name", when = "formula", priority = "finite", score = "any",
}

---@param domain wits.domain.Description
---@param where string
---@param what string
---@param given any
---@return wits.Act
local function make_goal(domain, where, what, given)
  local spec = options.read(where, what, given, goal_options)
  local goal, context = spec.goal, domains.context(domain, where, what)
  act.quantities(where, what, spec, "score")
  if type(goal) == "string" then
    spec.name, spec.tests = spec.name or goal, pack.goal(context, goal)
  else
    context.open = domain.sense ~= nil
    spec.choose = function(self)
      local tests = goal(self)
      return tests and pack.goal(context, tests) or nil
    end
  end
  return act.make(where, "goal", spec)
end

---The assignments that make an action's effects true of keys, or nil if there are none.
---@param action wits.domain.Schema
---@return string?
local function assignments_of(action)
  local list = {}
  for _, effect in ipairs(action.effects) do
    local name, amount = effect.relation.name, effect.amount
    local value = effect.relation.kind == "fact" and tostring(amount == 1)
      or effect.adds and ("%s + %d"):format(name, amount) or amount
    list[#list + 1] = effect.relation.is_key and name .. " = " .. value or nil
  end
  return list[1] and table.concat(list, "; ")
end

---@param leaf wits.Act
---@return fun(self: wits.Agent, ...: string): wits.Act
local function binder(leaf)
  local bound, count = {}, 0
  return function(_, ...)
    local key = table.concat({ ... }, ",")
    if not bound[key] then
      count = count % BOUND_LIMIT + 1
      bound = count == 1 and {} or bound
      bound[key] = leaf(...)
    end
    return bound[key]
  end
end

---@param clauses string?
---@return string?
local function one_line(clauses)
  return clauses and clauses:gsub("%s+", " "):match "^ ?(.-) ?$"
end

---@param where string
---@param action wits.domain.Schema
---@param position integer among the domain's actions
---@return wits.Act
local function make_operator(where, action, position)
  local spec = { name = action.name, position = position, available = action.available,
    committed = action.watch == false, declared = action,
    needs = one_line(action.needs), gives = one_line(action.gives),
    cost = type(action.cost) ~= "number" and action.cost or nil,
    writes = action.writes and assignments_of(action) or nil }
  if not (action.run or spec.writes) then
    refuse(where, '%s: action "%s" does nothing; give it a `run`, or `writes = true` if it only '
      .. "changes keys", WHAT, action.name)
  end
  local run = action.run or act.make(action.context.where, "set", { assignments = spec.writes })
  spec.writes = action.run and spec.writes
  local leaf = assert(native.unseal(run))
  run = leaf.name and run or native.seal(options.copy(leaf, { name = action.name }))
  if action.context.parameters[1] and act.takes_arguments[leaf.kind] then
    spec.bind = binder(run)
  else
    spec[1] = run
  end
  return act.make(action.context.where, "operator", spec)
end

---@param where string
---@param given any
---@return wits.Act
return function(where, given)
  local read = options.copy(defaults, options.read(where, WHAT, given, planner_options))
  local domain = domains.description(where, WHAT .. ": domain", read.domain)
  if (read.goal == nil) == (read.goals == nil) then
    refuse(where, '%s needs one of the options "goal" and "goals"', WHAT)
  elseif read.back_off < 0.001 or read.tries == 0 then
    refuse(where, "%s: back_off must be at least 0.001, and tries at least 1", WHAT)
  end
  local spec = read.goal and { make_goal(domain, where, WHAT .. ": goal", { goal = read.goal }) }
    or options.read(where, WHAT .. ": goals", read.goals, {}, function(_, what, item)
      if type(item) == "string" then
        refuse(where, '%s is a string; write { goal = "%s" }', what, item)
      end
      return make_goal(domain, where, what, item)
    end)
  for position, action in ipairs(domain.actions) do
    spec[#spec + 1] = make_operator(where, action, position)
  end
  for _, relation in ipairs(domain.ordered) do
    spec[#spec + 1] = relation.formula and act.make(domain.where, "fact",
      { name = relation.name, input = relation.formula,
        is_key = relation.is_key and relation.kind == "fact" })
  end
  read.domain, read.goal, read.goals = domain.packed, nil, nil
  read.described = domain
  read.sense = domain.sense and function(self) return (domains.sense(domain, self)) end
  return act.make(where, "planner", options.copy(read, spec))
end
