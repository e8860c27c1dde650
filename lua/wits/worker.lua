-- wits.worker: checks its kinds of job, needs and idle acts, and makes their parts.
local act = require "wits.act"
local jobs = require "wits.jobs"
local native = require "wits.native"
local options = require "wits.options"

local refuse = options.refuse

local worker_options = {
  name = "name", board = "name", jobs = "table", allow = "table", prefer = "table", needs = "table",
  idle = "table",
}

local need_options = { job = "any!", key = "name!", met = "finite", below = "boolean" }
for _, priority in ipairs(jobs.priorities) do
  need_options[priority] = "finite"
end

---The position of a kind in the list, to which it is added if need be.
---@param where string
---@param what string
---@param kinds wits.JobKind[]
---@param kind any
---@return integer
local function enlist(where, what, kinds, kind)
  jobs.act_of(where, what, kind)
  for position, other in ipairs(kinds) do
    if other == kind then
      return position
    elseif other.name == kind.name then
      refuse(where, 'wits.worker: two kinds of job are named "%s"; rename one', kind.name)
    end
  end
  kinds[#kinds + 1] = kind
  return #kinds
end

---@param where string
---@param field string
---@param given? table
---@param kinds wits.JobKind[]
---@return string[]?
local function read_categories(where, field, given, kinds)
  local known = {}
  for _, kind in ipairs(kinds) do
    known[kind.category or 1] = true
  end
  return given and options.read(where, "wits.worker: " .. field, given, {}, function(_, what, name)
    if not known[options.check(where, what, name, "name")] then
      refuse(where, 'wits.worker: %s: none of its jobs has the category "%s"%s', field, name,
        options.suggest(name, options.names(known)))
    end
    return name
  end)
end

---@param where string
---@param key string
---@param sign string
---@param level number
---@return string
local function comparison(where, key, sign, level)
  return ("%s %s %s%s"):format(key, sign, level < 0 and "-" or "",
    act.quantity(where, "a level", math.abs(level)))
end

---@param where string
---@param what string
---@param given any
---@param kinds wits.JobKind[]
---@return wits.Act
local function make_need(where, what, given, kinds)
  local read = options.read(where, what, given, need_options)
  ---@type table<any, any>
  local spec = { job = enlist(where, what .. ": job", kinds, read.job) - 1 }
  local direction, last = read.below and -1 or 1, read.met and "met"
  for _, priority in ipairs(jobs.priorities) do
    local level = read[priority]
    if level and last and (level - read[last]) * direction <= 0 then
      refuse(where, "%s: %s (%s) must be %s %s (%s)%s", what, priority, level,
        read.below and "below" or "above", last, read[last],
        read.below and "" or "; for a key that falls, add below = true")
    elseif level then
      spec[priority] = comparison(where, read.key, read.below and "<=" or ">=", level)
      last = priority
    end
  end
  if not spec[last] then
    refuse(where, "%s needs a level for at least one priority, such as normal = 50", what)
  end
  spec.met = read.met and comparison(where, read.key, read.below and ">=" or "<=", read.met)
  return act.make(where, "need", spec)
end

---@param where string
---@param what string
---@param given any an act, or a table with one
---@return wits.Act
local function make_idle(where, what, given)
  local read = native.type(given) ~= "table" and { run = given }
    or options.read(where, what, given, { run = "any!", weight = "any" })
  return act.make(where, "idle", {
    act.child(where, what, read.run),
    weight = act.quantities(where, what, read, "weight").weight,
  })
end

---@param where string
---@param given any
---@return wits.Act
return function(where, given)
  local read, kinds = options.read(where, "wits.worker", given, worker_options), {}
  options.no_loose_item(where, "wits.worker: jobs", read.jobs, { "name" }, "kind, as in { mine }")
  options.no_loose_item(where, "wits.worker: needs", read.needs, { "job", "key" },
    "need in a table of its own")
  options.no_loose_item(where, "wits.worker: idle", read.idle, { "run", "weight" },
    "idle act in a table of its own")
  options.read(where, "wits.worker: jobs", read.jobs or {}, {},
    function(_, what, kind) return enlist(where, what, kinds, kind) end)
  local spec = {
    name = read.name, board = read.board, personal = #kinds, choosy = read.allow ~= nil,
    allow = read_categories(where, "allow", read.allow, kinds),
    prefer = read_categories(where, "prefer", read.prefer, kinds),
  }
  local needs = options.read(where, "wits.worker: needs", read.needs or {}, {},
    function(_, what, need) return make_need(where, what, need, kinds) end)
  local idle = options.read(where, "wits.worker: idle", read.idle or {}, {}, make_idle)
  for position, kind in ipairs(kinds) do
    spec[position] = jobs.act_of(where, "a job", kind)
  end
  table.move(needs, 1, #needs, #spec + 1, spec)
  table.move(idle, 1, #idle, #spec + 1, spec)
  return act.make(where, "worker", spec)
end
