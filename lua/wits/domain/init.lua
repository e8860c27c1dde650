-- wits.domain, and the questions that can be put to one directly.
local clauses = require "wits.domain.clauses"
local describe = require "wits.domain.describe"
local native = require "wits.native"
local options = require "wits.options"
local pack = require "wits.domain.pack"

local check, refuse = options.check, options.refuse

local domains = { NODE_LIMIT = 100000, MEMORY_LIMIT = 64 << 20 }

local search_options = {
  fast = "boolean", node_limit = "count", memory_limit = "count", costs = "table",
  objects = "table",
}

---@type table<wits.Domain, wits.domain.Description>
local descriptions = setmetatable({}, { __mode = "k" })

---@param where string
---@param what string
---@param value any
---@return wits.domain.Description
function domains.description(where, what, value)
  if not descriptions[value] then
    refuse(where, "%s must be made by wits.domain, not %s", what, options.show(value))
  end
  return descriptions[value]
end

---@param domain wits.domain.Description
---@param where string
---@param what string
---@return wits.domain.Context
function domains.context(domain, where, what)
  return { where = where, what = what, relations = domain.relations, types = domain.types,
    terms = domain.terms }
end

---The packed objects and atoms that the domain's `sense` gives for an agent.
---@param domain wits.domain.Description
---@param agent wits.Agent
---@return string scene
---@return wits.domain.Context context with those objects
function domains.sense(domain, agent)
  local context = domains.context(domain, domain.where, "wits.domain: sense")
  local atoms, objects = {}, nil
  if domain.sense then
    atoms, objects = domain.sense(agent)
    local named = options.names(check(domain.where, "what sense returns", atoms, "table"))[1]
    if named then
      refuse(domain.where, 'sense must return a list of atoms, with no field such as "%s"', named)
    end
  end
  return pack.scene(domain, context, atoms, objects), context
end

---@param formula string|function
---@param agent wits.Agent?
---@param ... string
---@return any
local function value_of(formula, agent, ...)
  if type(formula) == "function" then
    return (formula(agent, ...))
  end
  return (select(2, native.holds(agent --[[@as wits.Agent]], formula)))
end

---@param context wits.domain.Context
---@param relation wits.domain.Relation
---@param value any
---@return string
local function pack_value(context, relation, value)
  if relation.kind == "counter" then
    if type(value or 0) ~= "number" or value ~= value then
      check(context.where, context.what .. ": " .. relation.name, value, "finite")
    end
    value = math.floor(math.max(relation.least, math.min(relation.most, value or 0)))
  end
  return pack.fact({ relation = relation, args = {} }, tonumber(value) or value and 1 or 0)
end

---@param domain wits.domain.Description
---@param where string
---@param start any
---@param objects table?
---@return string packed
---@return wits.domain.Context context with the start's objects
local function pack_start(domain, where, start, objects)
  local context, parts = domains.context(domain, where, "the start"), {}
  if native.type(start) == "agent" then
    local scene, sensed = domains.sense(domain, start)
    parts[1], context.terms = scene, sensed.terms
    for _, relation in ipairs(domain.ordered) do
      local value = relation.formula and value_of(relation.formula, start)
      parts[#parts + 1] = relation.formula
        and pack_value(context, relation, relation.kind == "fact" and value and true or value)
    end
    return table.concat(parts), context
  end
  parts[1] = pack.scene(domain, context, check(where, "the start", start, "table"), objects)
  for _, name in ipairs(options.names(start)) do
    local relation = clauses.find(context, "fact", name:match "^(.-)%(" or name, domain.relations)
    if #relation.types > 0 or relation.name ~= name then
      refuse(where, 'the start: "%s" takes no value; list the true atoms, as in { "%s(...)" }',
        name, relation.name)
    end
    check(where, "the start: " .. name, start[name],
      relation.kind == "counter" and "number" or "boolean")
    parts[#parts + 1] = pack_value(context, relation, start[name])
  end
  return table.concat(parts), context
end

---A function from an action's number and arguments to its cost, or to nil for the declared one.
---@param domain wits.domain.Description
---@param where string
---@param agent wits.Agent?
---@param costs table
---@return function
local function pricer(domain, where, agent, costs)
  for _, name in ipairs(select(2, options.map(where, "costs", costs, "any"))) do
    clauses.find(domains.context(domain, where, "costs"), "action", name, domain.by_name)
  end
  return function(number, ...)
    local action = domain.actions[number + 1]
    local cost = costs[action.name]
    local available = agent and action.available
    if cost == false or available and not value_of(available, agent, ...) then
      return math.huge
    elseif cost == nil and type(action.cost) == "number" then
      return nil
    elseif cost == nil and type(action.cost) == "string" and not agent then
      refuse(where, 'the cost of "%s" reads keys; start from an agent, or give it in `costs`',
        action.name)
    end
    cost = cost or value_of(action.cost, agent, ...)
    return cost == math.huge and cost
      or clauses.cost(where, ('the cost of "%s"'):format(action.name), cost)
  end
end

---@param domain wits.domain.Description
---@param where string
---@param start any
---@param goal any
---@param given any
---@param about integer? the number of an action to explain
---@return string
local function ask(domain, where, start, goal, given, about)
  given = options.optional(where, "a search", given, search_options)
  local packed, context = pack_start(domain, where, start, given.objects)
  context.what = "the goal"
  local node_limit = math.min(given.node_limit or domains.NODE_LIMIT, 0x7fffffff)
  local question = string.pack("<i4i4d", given.fast and 1 or 0, node_limit,
    given.memory_limit or domains.MEMORY_LIMIT) .. pack.goal(context, goal) .. packed
  local agent = native.type(start) == "agent" and start or nil
  local price = pricer(domain, where, agent, given.costs or {})
  return native.plan(domain.packed, question, price, about)
end

---@param where string
---@param self any
---@param start any
---@param goal any
---@param given any
---@return wits.Plan?, string?, string?
function domains.plan(where, self, start, goal, given)
  local domain = domains.description(where, "what plan is called on, with a colon,", self)
  return pack.read_answer(domain, ask(domain, where, start, goal, given))
end

---@param where string
---@param self any
---@param start any
---@param goal any
---@param name any
---@param given any
---@return string
local function why_not(where, self, start, goal, name, given)
  local domain = domains.description(where, "what why_not is called on, with a colon,", self)
  local action = clauses.find(domains.context(domain, where, "why_not"), "action",
    check(where, "why_not: the action", name, "name"), domain.by_name)
  local number = 0
  while domain.actions[number + 1] ~= action do
    number = number + 1
  end
  return ask(domain, where, start, goal, given, number)
end

local methods = { plan = native.located(domains.plan), why_not = native.located(why_not) }
local unchangeable = native.located(function(where) refuse(where, "a domain cannot be changed") end)

---@param where string
---@param given any
---@return wits.Domain
function domains.make(where, given)
  local domain = describe(where, given)
  domain.packed = pack.domain(domain)
  local made = setmetatable({}, {
    __index = options.copy(methods, { name = domain.name }),
    __newindex = unchangeable,
    __tostring = function() return ('domain "%s"'):format(domain.name) end,
    __metatable = false,
    __packed = domain.packed, -- for the C API's loader
  })
  descriptions[made] = domain
  return made
end

return domains
