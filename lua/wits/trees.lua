-- The constructors of tree acts. Each takes its caller's "file:line" first.
local act = require "wits.act"
local keys = require "wits.keys"
local native = require "wits.native"
local options = require "wits.options"

local check, refuse = options.check, options.refuse

---@type table<string, fun(where: string, ...: any): wits.Act>
local trees = {}

-- Acts with a list of children

---@param where string
---@param kind string
---@param schema table<string, wits.ValueKind>
---@param given any
---@param ... any
---@return table
local function read_list(where, kind, schema, given, ...)
  if native.type(given) ~= "table" or select("#", ...) > 0 then
    refuse(where, "wits.%s takes its children in braces: wits.%s { a, b }", kind, kind)
  end
  local spec = options.read(where, "wits." .. kind, given, schema, act.child)
  if native.type(given[#spec - 1]) == "act" and native.is_origin(given[#spec]) then
    spec[#spec] = nil
  end
  return spec
end

for _, kind in ipairs { "sequence", "select" } do
  trees[kind] = function(where, ...)
    return act.make(where, kind,
      read_list(where, kind, { name = "name", reactive = "boolean" }, ...))
  end
end

function trees.priority(where, ...)
  return act.make(where, "priority", read_list(where, "priority", { name = "name" }, ...))
end

---How many children are enough for a policy.
---@param where string
---@param name string
---@param policy any
---@param children integer
---@return integer
local function enough(where, name, policy, children)
  local what = "wits.parallel: " .. name
  if type(policy) ~= "number" then
    return check(where, what, policy, { "all", "any" }) == "all" and children or 1
  elseif check(where, what, policy, "count") < 1 or policy > children then
    refuse(where, "%s must be from 1 to its %d children, not %d", what, children, policy)
  end
  return policy
end

function trees.parallel(where, ...)
  local schema = { name = "name", success = "any", failure = "any" }
  local spec = read_list(where, "parallel", schema, ...)
  spec.success = enough(where, "success", spec.success == nil and "all" or spec.success, #spec)
  spec.failure = enough(where, "failure", spec.failure == nil and "any" or spec.failure, #spec)
  return act.make(where, "parallel", spec)
end

function trees.random(where, ...)
  local spec = read_list(where, "random", { name = "name", weights = "table" }, ...)
  if spec.weights then
    spec.weights = options.read(where, "wits.random: weights", spec.weights, {},
      options.each "amount")
    if #spec.weights ~= #spec then
      refuse(where, "wits.random has %d weights for %d children; give one for each",
        #spec.weights, #spec)
    end
  end
  return act.make(where, "random", spec)
end

---Booleans, then numbers, then strings.
---@param a boolean|number|string
---@param b boolean|number|string
---@return boolean
local function case_before(a, b)
  if type(a) ~= type(b) then
    return native.before(type(a), type(b))
  elseif type(a) == "string" then
    return native.before(a, b --[[@as string]])
  end
  return b == true and a == false or type(a) == "number" and a < b
end

function trees.switch(where, input, cases, ...)
  options.no_more(where, "wits.switch(input, cases)", ...)
  local spec = { input = check(where, "wits.switch: the input", input, "formula"), cases = {} }
  for case in next, check(where, "wits.switch: the cases", cases, "table") do
    if type(case) ~= "string" and type(case) ~= "number" and type(case) ~= "boolean" then
      refuse(where, "wits.switch: a case is a string, a number or a boolean, not %s",
        options.show(case))
    elseif case ~= "default" then
      table.insert(spec.cases, case)
    end
  end
  table.sort(spec.cases, case_before)
  for position, case in ipairs(spec.cases) do
    spec[position] = act.child(where, "wits.switch: case " .. options.show(case), cases[case])
  end
  if cases.default ~= nil then
    spec[#spec + 1] = act.child(where, "wits.switch: the default", cases.default)
  end
  return act.make(where, "switch", spec)
end

-- Acts with one child

---@param where string
---@param kind string
---@param spec table
---@param child any
---@param ... any
---@return wits.Act
local function wrap(where, kind, spec, child, ...)
  options.no_more(where, "wits." .. kind, ...)
  spec[1] = act.child(where, ("wits.%s: the child"):format(kind), child)
  return act.make(where, kind, spec)
end

for _, kind in ipairs { "invert", "succeed", "fail", "until_fail", "once" } do
  trees[kind] = function(where, ...)
    return wrap(where, kind, {}, ...)
  end
end

-- Those with one parameter before the child: its name and its kind.
for kind, first in next, {
  guard = { "condition", "formula" },
  retry = { "times", "times" },
  timeout = { "seconds", "seconds" },
  delay = { "seconds", "seconds" },
  uninterruptible = { "seconds", "seconds" },
} do
  trees[kind] = function(where, value, ...)
    if native.type(value) == "table" then
      refuse(where, "wits.%s takes parentheses, not braces: wits.%s(%s, act)", kind, kind, first[1])
    end
    check(where, ("wits.%s: the first argument"):format(kind), value, first[2])
    return wrap(where, kind, { [first[1]] = value }, ...)
  end
end

function trees.loop(where, times, ...)
  if type(times) ~= "number" and type((...)) == "number" then
    refuse(where, "wits.loop takes its count first: wits.loop(%s, act)", options.show((...)))
  elseif type(times) ~= "number" then
    return wrap(where, "loop", { times = math.huge }, times, ...)
  end
  return wrap(where, "loop", { times = check(where, "wits.loop: the count", times, "times") }, ...)
end

function trees.cooldown(where, seconds, child, given, ...)
  check(where, "wits.cooldown: the first argument", seconds, "seconds")
  local read = options.read(where, "wits.cooldown", options.or_none(given),
    { from = { "success", "start" }, name = "name" })
  local spec = { seconds = seconds, from_start = read.from == "start", timer = read.name }
  return wrap(where, "cooldown", spec, child, ...)
end

function trees.resumable(where, child, hooks, ...)
  local spec = options.read(where, "wits.resumable", options.or_none(hooks),
    { suspend = "function", resume = "function" })
  return wrap(where, "resumable", spec, child, ...)
end

function trees.scope(where, blackboard, ...)
  return wrap(where, "scope", { keys = keys.read(where, "wits.scope: keys", blackboard) }, ...)
end

function trees.slot(where, name, child, ...)
  local spec = { slot = check(where, "wits.slot: the first argument", name, "name") }
  return child == nil and act.make(where, "slot", spec) or wrap(where, "slot", spec, child, ...)
end

return trees
