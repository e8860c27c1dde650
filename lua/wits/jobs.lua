-- Kinds of job, and the options of a board's methods.
local act = require "wits.act"
local keys = require "wits.keys"
local native = require "wits.native"
local options = require "wits.options"

local jobs = {}

jobs.priorities = { "eventually", "low", "normal", "high", "urgent" }

local kind_options = {
  name = "name!", category = "name", args = "table", cost = "any", can = "formula",
  wanted = "formula", retry = "table", cares = "table", place = "name", reach = "boolean",
  within = "amount", on_end = "function", run = "any!",
}

local retry_options = {
  pause = "amount", growth = "amount", longest = "amount", demote = "times", tries = "times",
}

local retry_defaults = { pause = 1, growth = 2, longest = 60, demote = 3, tries = math.huge }

---The `job` act of each kind.
---@type table<wits.JobKind, wits.Act>
local acts = setmetatable({}, { __mode = "k" })

---What boards are told of each kind: a brain whose root is its act, with no work and no tests.
---@type table<wits.JobKind, wits.Brain>
local outlines = setmetatable({}, { __mode = "k" })

---The last kind that was made with each name.
---@type table<string, wits.JobKind>
local named = {}

---The `job` acts of the kinds whose name another has or had, as when a script is reloaded.
---@type table<wits.Act, true>
local namesakes = setmetatable({}, { __mode = "k" })

local kind_metatable = {
  __name = "wits.job_kind",
  __tostring = function(kind) return ('kind of job "%s"'):format(kind.name) end,
}

---@param where string
---@param given any
---@return table
local function read_retry(where, given)
  local retry = options.copy(retry_defaults,
    options.read(where, "wits.job: retry", given or {}, retry_options))
  for _, name in ipairs { "growth", "demote", "tries" } do
    if retry[name] < 1 then
      options.refuse(where, "wits.job: retry: %s must be 1 or more, not %s", name, retry[name])
    end
  end
  retry.longest = given and given.longest or math.max(retry.longest, retry.pause)
  return retry
end

---The arguments as keys named "job.x", and the one that is the job's place.
---@param where string
---@param read table
---@return wits.KeySpec[], string?
local function read_args(where, read)
  local args, place = keys.read(where, "wits.job: args", read.args or {}), nil
  for _, arg in ipairs(args) do
    if arg.rate then
      options.refuse(where, "wits.job: args.%s is a need, which only an agent can have", arg.name)
    end
    if arg.name == "id" or arg.name == "state" then
      options.refuse(where, "wits.job: args.%s would hide the job's own %s; give it another name",
        arg.name, arg.name)
    end
    local is_place = arg.name == (read.place or "at") and (arg.type == "vec" or arg.type == "agent")
    arg.name = "job." .. arg.name
    place = is_place and arg.name or place
  end
  if read.place and not place then
    options.refuse(where, 'wits.job: place must name a vec or an agent in args, not "%s"',
      read.place)
  end
  return args, place
end

---A formula whose function takes the job too.
---@param formula? wits.Formula|fun(self: wits.Agent, job: wits.Job): any
---@return wits.Formula?
local function with_job(formula)
  if type(formula) ~= "function" then
    return formula
  end
  return function(self) return formula(self, native.job_of(self)) end
end

---@param where string
---@param given any
---@return wits.JobKind
function jobs.job(where, given)
  local read = options.read(where, "wits.job", given, kind_options)
  local outline = read_retry(where, read.retry)
  outline.name, outline.category, outline.on_end = read.name, read.category, read.on_end
  outline.args, outline.place = read_args(where, read)
  outline.reach = outline.place ~= nil and read.reach ~= false
  outline.within = read.within or math.huge
  if read.within and not outline.place then
    options.refuse(where, 'wits.job: within needs a place, such as args = { at = wits.key "vec" }')
  end
  outline.cares = options.read(where, "wits.job: cares", read.cares or { outline.place and "map" },
    {}, options.each "name")
  local wanted = read.wanted
  local spec = options.copy(outline, {
    act.child(where, "wits.job: run", read.run),
    cost = read.cost ~= nil and with_job(act.quantity(where, "wits.job: cost", read.cost)) or nil,
    can = with_job(read.can),
    wanted = type(wanted) == "function" and function(self) return wanted(native.job_of(self)) end
      or wanted,
  })
  local kind = setmetatable({ name = read.name, category = read.category }, kind_metatable)
  acts[kind] = act.make(where, "job", spec)
  outlines[kind] = native.brain {
    name = read.name, where = where, root = act.make(where, "job", outline),
  }
  if named[read.name] then
    namesakes[acts[kind]], namesakes[acts[named[read.name]]] = true, true
  end
  named[read.name] = kind
  return kind
end

---Boards know a kind by its name, so the workers of one brain may not have two with one name.
---@param where string
---@param root wits.Act? of a brain that has been compiled, so that its depth is bounded
function jobs.check_names(where, root)
  local seen, places = {}, {}
  local function visit(each)
    local spec = not seen[each] and native.unseal(each) or {}
    if namesakes[each] and not seen[each] then
      if places[spec.name] then
        options.refuse(where, 'wits.brain: two kinds of job are named "%s" (%s and %s); rename one',
          spec.name, places[spec.name], spec.where)
      end
      places[spec.name] = spec.where
    end
    seen[each] = true
    for _, child in ipairs(spec) do
      visit(child)
    end
  end
  if root and next(namesakes) then
    visit(root)
  end
end

---The `job` act of a kind, for a worker to have as a child.
---@param where string
---@param what string
---@param kind any
---@return wits.Act
function jobs.act_of(where, what, kind)
  return acts[kind] or options.refuse(where, "%s must be a kind of job, from wits.job, not %s",
    what, options.show(kind))
end

---@param where string
---@param kind any a kind, or its name
---@return wits.Brain
function jobs.outline(where, kind)
  if type(kind) == "string" then
    kind = named[kind] or options.refuse(where, 'no kind of job "%s"%s', kind,
      options.suggest(kind, options.names(named)))
  end
  jobs.act_of(where, "what is posted", kind)
  return outlines[kind]
end

---For a saved job: the outline of the last kind with this name, or else a blank one.
---@param name string
---@return wits.Brain
---@return boolean blank
function jobs.saved_outline(name)
  if named[name] then
    return outlines[named[name]], false
  end
  local blank = act.make("?", "job", options.copy(retry_defaults, { name = "gone", args = {} }))
  return native.brain { name = "gone", where = "?", root = blank }, true
end

local post_options = {
  priority = jobs.priorities, crew = "positive_count", worker = "any", notify = "any",
  after = "table",
}

local change_options = options.copy(post_options, { args = "table" })

---@param where string
---@param what string
---@param given any
---@param schema table<string, wits.ValueKind>
---@return table
local function read_terms(where, what, given, schema)
  local terms = options.read(where, what, given, schema)
  for position, word in ipairs(jobs.priorities) do
    terms.priority = terms.priority == word and position - 1 or terms.priority
  end
  terms.crew = terms.crew and math.min(terms.crew, 0xffffffff)
  terms.after = terms.after and options.read(where, what .. ": after", terms.after, {},
    function(_, _, item) return item end)
  return terms
end

---@param where string
---@param given any
---@return table
function jobs.read_post(where, given)
  return read_terms(where, "board:post", given, post_options)
end

---@param where string
---@param given any
---@return table
function jobs.read_change(where, given)
  return read_terms(where, "board:change", given, change_options)
end

return jobs
