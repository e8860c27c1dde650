-- Checks the table that wits.domain is given.
local act = require "wits.act"
local clauses = require "wits.domain.clauses"
local options = require "wits.options"

local check, refuse = options.check, options.refuse

local WHAT = "wits.domain"
local CASE_LIMIT = 64

local domain_options = {
  name = "name", facts = "table", counters = "table", objects = "table", types = "table",
  predicates = "table", atoms = "table", sense = "function", actions = "table!", forbid = "table",
  writes = "boolean",
}

local action_options = {
  name = "name!", needs = "string", gives = "string!", cost = "any", available = "formula",
  run = "any", watch = "boolean", writes = "boolean",
}

---An action, or a rule.
---@class wits.domain.Schema
---@field name string
---@field context wits.domain.Context with its parameters
---@field cases wits.domain.Clause[][] it applies where all the tests of one case hold
---@field effects wits.domain.Clause[]
---@field [string] any an action's options

---@class wits.domain.Description: wits.domain.Context
---@field name string
---@field ordered wits.domain.Relation[] facts and counters first
---@field type_names string[]
---@field objects string[]
---@field atoms wits.domain.Clause[]
---@field actions wits.domain.Schema[]
---@field by_name table<string, wits.domain.Schema>
---@field rules wits.domain.Schema[]
---@field sense function?
---@field [string] any

---Calls `each(item, what)` for the items of a list.
---@param where string
---@param what string
---@param list any
---@param each fun(item: any, what: string): any
local function for_items(where, what, list, each)
  options.read(where, what, list or {}, {}, function(_, item_what, item)
    each(item, item_what)
  end)
end

---@param domain wits.domain.Description
---@param what string
---@param from wits.domain.Context?
---@return wits.domain.Context
local function context_for(domain, what, from)
  from = from or domain
  return { where = domain.where, what = what, relations = domain.relations, types = domain.types,
    terms = options.copy(from.terms), parameters = options.copy(from.parameters or {}) }
end

---@param domain wits.domain.Description
---@param given table
local function read_types(domain, given)
  local where = domain.where
  local objects, plain = options.map(where, WHAT .. ": objects", given.objects or {}, "table")
  for _, type_name in ipairs(plain) do
    domain.types[clauses.name(domain, type_name)] = { [type_name] = true }
    for_items(where, WHAT .. ": objects." .. type_name, objects[type_name], function(name)
      if domain.terms[clauses.name(domain, name)] then
        refuse(where, '%s: two objects are named "%s"; rename one', WHAT, name)
      end
      domain.terms[name] = type_name
      table.insert(domain.objects, name)
    end)
  end
  domain.plain_types = options.copy(domain.types)
  local unions, names = options.map(where, WHAT .. ": types", given.types or {}, "table")
  for _, name in ipairs(names) do
    if domain.types[clauses.name(domain, name)] then
      refuse(where, '%s: "%s" is in both `objects` and `types`; rename one', WHAT, name)
    end
    domain.types[name] = {}
    for_items(where, WHAT .. ": types." .. name, unions[name], function(member, what)
      clauses.find(domain, "type", check(where, what, member, "name"), domain.plain_types)
      domain.types[name][member] = true
    end)
  end
  domain.type_names = options.names(domain.types)
end

---@param domain wits.domain.Description
---@param name string
---@param relation table
local function declare(domain, name, relation)
  if domain.relations[name] then
    refuse(domain.where, '%s: "%s" is declared twice; rename one', WHAT, name)
  end
  relation = options.copy({ name = name, index = #domain.ordered, types = {}, least = 0, most = 1 },
    relation)
  domain.relations[name] = relation
  table.insert(domain.ordered, relation)
end

---@param domain wits.domain.Description
---@param given table
local function read_facts(domain, given)
  local where, names, schema = domain.where, options.names(given), {}
  for _, name in ipairs(names) do
    schema[name] = "formula"
  end
  options.read(where, WHAT .. ": facts", given, schema, function(_, _, name)
    declare(domain, clauses.name(domain, name), { kind = "fact", formula = name, is_key = true })
  end)
  for _, name in ipairs(names) do
    declare(domain, clauses.name(domain, name), { kind = "fact", formula = given[name] })
  end
end

---@param domain wits.domain.Description
---@param given table
local function read_counters(domain, given)
  local where = domain.where
  local counters, names = options.map(where, WHAT .. ": counters", given, "table")
  for _, name in ipairs(names) do
    local what = ('%s: counter "%s"'):format(WHAT, clauses.name(domain, name))
    local read = options.read(where, what, counters[name],
      { min = "integer", max = "integer!", input = "formula" })
    local least, most = math.tointeger(read.min or 0), math.tointeger(read.max)
    if least > most or least < -1e9 or most > 1e9 then
      refuse(where, "%s: min must be at most max, and both within a thousand million", what)
    end
    declare(domain, name, { kind = "counter", least = least, most = most,
      formula = read.input or name, is_key = not read.input })
  end
end

---@param domain wits.domain.Description
---@param given table?
local function read_predicates(domain, given)
  for_items(domain.where, WHAT .. ": predicates", given, function(text, what)
    local context = context_for(domain, what)
    local name, types = clauses.signature(context, check(domain.where, what, text, "string"))
    for _, type_name in ipairs(types) do
      clauses.find(context, "type", type_name, domain.types)
    end
    declare(domain, name, { kind = "predicate", types = types })
  end)
  if #domain.type_names > 0 then
    declare(domain, "==", { kind = "equality", types = { false, false } })
  end
end

---Refuses an effect with which its action could never apply.
---@param where string
---@param what string
---@param effect wits.domain.Clause
local function check_room(where, what, effect)
  local counter, amount = effect.relation, effect.amount
  if effect.adds and math.abs(amount) > counter.most - counter.least then
    refuse(where, '%s can never apply: "%s %s %d" always leaves the counter\'s bounds, %d to %d; '
      .. "widen them, or set it with `=`", what, counter.name, amount < 0 and "-" or "+",
      math.abs(amount), counter.least, counter.most)
  end
end

---@param domain wits.domain.Description
---@param given any
---@param what string
local function read_action(domain, given, what)
  local where = domain.where
  local action = options.read(where, what, given, action_options)
  local name, parameters = clauses.signature(context_for(domain, what), action.name)
  what = ('%s: action "%s"'):format(WHAT, name)
  if domain.by_name[name] then
    refuse(where, '%s: two actions are named "%s"; rename one', WHAT, name)
  end
  action.name, action.context = name, context_for(domain, what)
  for _, parameter in ipairs(parameters) do
    clauses.parameter(action.context, parameter)
  end
  local closed = options.copy(action.context, { parameters = false })
  action.cases = { clauses.tests(closed, action.needs or "") }
  action.effects = clauses.effects(closed, action.gives)
  local changed = {}
  for _, effect in ipairs(action.effects) do
    local atom = effect.relation.name .. " " .. table.concat(effect.args, " ")
    if changed[atom] then
      refuse(where, '%s gives "%s" twice', what, effect.relation.name)
    end
    changed[atom] = true
    check_room(where, what, effect)
  end
  if type(action.cost) ~= "string" and type(action.cost) ~= "function" then
    action.cost = clauses.cost(where, what .. ": cost", action.cost == nil and 1 or action.cost)
  end
  action.run = action.run ~= nil and act.child(where, what .. ": run", action.run) or nil
  if action.writes == nil then
    action.writes = domain.writes
  end
  domain.by_name[name] = action
  table.insert(domain.actions, action)
end

---Splits each case of the action into those in which one of `tests` is the first to fail.
---@param action wits.domain.Schema
---@param tests wits.domain.Clause[]
local function exclude(action, tests)
  local cases = {}
  for _, case in ipairs(action.cases) do
    for i, test in ipairs(tests) do
      for _, opposite in ipairs(clauses.opposites(test)) do
        local narrower = table.move(tests, 1, i - 1, #case + 1, options.copy(case))
        narrower[#narrower + 1], cases[#cases + 1] = opposite, narrower
      end
    end
  end
  if #cases == 0 or #cases > CASE_LIMIT then
    refuse(action.context.where, "%s: %s", action.context.what, #cases == 0
      and "a rule always forbids it; remove the action"
      or "its rules have too many tests; name some conditions in `facts`")
  end
  action.cases = cases
end

---@param domain wits.domain.Description
---@param given any
---@param what string
local function read_rule(domain, given, what)
  if type(given) == "table" then
    local rule = options.read(domain.where, what, given, { action = "name!", when = "name!" })
    local action = clauses.find(context_for(domain, what), "action", rule.action, domain.by_name)
    local context = options.copy(context_for(domain, what, action.context), { parameters = false })
    exclude(action, clauses.tests(context, rule.when))
  else
    local context = context_for(domain, what)
    local tests = clauses.tests(context, check(domain.where, what, given, "name"))
    table.insert(domain.rules, { name = given, context = context, cases = { tests }, effects = {} })
  end
end

---@param where string
---@param given any
---@return wits.domain.Description
return function(where, given)
  given = options.read(where, WHAT, given, domain_options)
  ---@type wits.domain.Description
  local domain = { where = where, what = WHAT, name = given.name or "domain", sense = given.sense,
    writes = given.writes, relations = {}, ordered = {}, types = {}, type_names = {}, terms = {},
    objects = {}, atoms = {}, actions = {}, by_name = {}, rules = {},
    packed_atoms = setmetatable({}, { __mode = "v" }) }
  read_types(domain, given)
  read_facts(domain, given.facts or {})
  read_counters(domain, given.counters or {})
  read_predicates(domain, given.predicates)
  for_items(where, WHAT .. ": atoms", given.atoms, function(text)
    table.insert(domain.atoms, clauses.atom(domain, text))
  end)
  for_items(where, WHAT .. ": actions", given.actions, function(item, what)
    read_action(domain, item, what)
  end)
  for_items(where, WHAT .. ": forbid", given.forbid, function(item, what)
    read_rule(domain, item, what)
  end)
  return domain
end
