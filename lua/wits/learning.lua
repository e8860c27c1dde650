-- wits.qtable, with the methods that use files, and wits.learner.
local act = require "wits.act"
local files = require "wits.files"
local native = require "wits.native"
local options = require "wits.options"

local check, refuse = options.check, options.refuse

local learning = {}

local LONGEST_CHOICE = 1000

local table_options = {
  name = "name",
  choices = "table!",
  rate = "fraction",
  discount = "fraction",
  exploration = "fraction",
  decay = "fraction",
  min_exploration = "fraction",
  initial = "finite",
  state_limit = "positive_count",
  seed = "integer",
}

local table_defaults = {
  name = "qtable",
  rate = 0.1,
  discount = 0.9,
  exploration = 0.1,
  decay = 1,
  min_exploration = 0,
  state_limit = 1000000,
}

---@param where string
---@param given table
---@return string[]
local function read_choices(where, given)
  if #given == 0 then
    refuse(where, 'wits.qtable: choices must be a list of names, as in { "left", "right" }')
  end
  local seen = {}
  return options.read(where, "wits.qtable: choices", given, {}, function(_, what, name)
    if #check(where, what, name, "name") > LONGEST_CHOICE then
      refuse(where, "%s is longer than %d bytes", what, LONGEST_CHOICE)
    elseif seen[name] then
      refuse(where, 'wits.qtable: the choice "%s" is there twice', name)
    end
    seen[name] = true
    return name
  end)
end

---@param where string
---@param given any
---@return wits.QTable
function learning.qtable(where, given)
  local read = options.read(where, "wits.qtable", given, table_options)
  local spec = options.copy(table_defaults, read)
  spec.choices = read_choices(where, spec.choices)
  if spec.min_exploration > spec.exploration then
    refuse(where, "wits.qtable: min_exploration (%s) is above exploration (%s)",
      spec.min_exploration, spec.exploration)
  end
  native.qtables[spec.name] = native.qtable(spec)
  return native.qtables[spec.name]
end

---@param where string
---@param method string
---@param self any
---@param path any
local function check_file_call(where, method, self, path)
  if native.type(self) ~= "qtable" then
    refuse(where, "call a qtable's methods with a colon, as in qtable:%s(path)", method)
  elseif type(path) ~= "string" or not path:find "^[^\0]+$" then
    refuse(where, "qtable:%s needs the path of a file, not %s", method, options.show(path))
  end
end

native.qtable_methods.save_file = native.located(function(where, self, path)
  check_file_call(where, "save_file", self, path)
  return files.replace(path, self:save(), "hand qtable:save() to the host")
end)

native.qtable_methods.load_file = native.located(function(where, self, path)
  check_file_call(where, "load_file", self, path)
  local bytes, problem = files.read(path, "qtable", "hand the text to qtable:load")
  if not bytes then
    return nil, problem
  end
  return self:load(bytes, path)
end)

local learner_options = {
  name = "name",
  table = "qtable!",
  choices = "table!",
  state = "any!",
  reward = "formula!",
  terminal = "formula",
  max_steps = "positive_count",
}

---@param where string
---@param given any
---@return wits.Formula[]
local function read_state(where, given)
  if type(given) == "function" then
    return {
      function(self)
        local state, more = given(self)
        if more ~= nil then
          refuse(where, "the state function returns several values; put them in a list: { x, y }")
        end
        return native.state_name(state)
      end,
    }
  elseif type(given) == "string" then
    return { given }
  elseif type(given) ~= "table" or #given == 0 then
    refuse(where, "wits.learner: state must be an expression, a function(self) or a list of "
      .. 'them, as in { "x", "y" }')
  end
  return options.read(where, "wits.learner: state", given, {}, options.each "formula")
end

---@param where string
---@param given any
---@return wits.Act
function learning.learner(where, given)
  local spec = options.read(where, "wits.learner", given, learner_options)
  local acts = options.map(where, "wits.learner: choices", spec.choices, "any")
  local names, spare = spec.table:info().choices, options.copy(acts)
  for _, name in ipairs(names) do
    spare[name] = nil
  end
  local unknown = options.names(spare)[1]
  if unknown then
    refuse(where, 'wits.learner: %s has no choice "%s"%s', spec.table, unknown,
      options.suggest(unknown, names))
  end
  for position, name in ipairs(names) do
    if acts[name] == nil then
      refuse(where, 'wits.learner: choices has no act for "%s"; write %s = ...', name, name)
    end
    spec[position] = act.make(where, "choice",
      { name = name, act.child(where, "wits.learner: choices." .. name, acts[name]) })
  end
  for _, input in ipairs(read_state(where, spec.state)) do
    spec[#spec + 1] = act.make(where, "aspect", { input = input })
  end
  return act.make(where, "learner", spec)
end

return learning
