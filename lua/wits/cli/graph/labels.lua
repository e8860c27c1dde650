-- The words on an act's box. A kind that is not known here shows its parameters as they are.

local native = require "wits.native"
local options = require "wits.options"

local labels = {}

local MAX_ITEMS = 8

---@param value any
---@param nested? boolean
---@return string
local function show(value, nested)
  local kind = native.type(value)
  if kind == "number" then
    return ("%.10g"):format(value)
  elseif kind == "function" then
    local info = debug.getinfo(value, "S")
    return info.source:find "^@"
      and ("function at %s:%d"):format(labels.place(info.source:sub(2)), info.linedefined)
      or "a function"
  elseif kind == "table" and not nested then
    local items = {}
    for i, item in ipairs(value) do
      items[i] = show(item, true)
    end
    for _, name in ipairs(options.names(value)) do
      items[#items + 1] = name .. " = " .. show(value[name], true)
    end
    local shown = math.min(#items, MAX_ITEMS)
    return "{" .. table.concat(items, ", ", 1, shown) .. (shown < #items and ", ...}" or "}")
  elseif kind == "string" or kind == "boolean" or kind == "nil" or kind == "vec" then
    return tostring(value)
  end
  return kind == "table" and "{...}" or kind
end
labels.show = show

---The lines of a list that may have holes.
---@param ... string|false|nil
---@return string[]
local function lines(...)
  local list = {}
  for i = 1, select("#", ...) do
    list[#list + 1] = select(i, ...) or nil
  end
  return list
end

---@param format string
---@param value any
---@param usual? any
---@return string? nil if the value is not given, or is the usual one
local function say(format, value, usual)
  return value and value ~= usual and format:format(show(value)) or nil
end

---@param declared? wits.KeySpec[]
---@return string?
local function keys_of(declared)
  local names = {}
  for i, key in ipairs(declared or {}) do
    names[i] = key.name
  end
  return names[1] and "keys: " .. table.concat(names, ", ")
end

---Arguments that are acts are left out, as they are drawn.
---@param spec wits.Spec
---@return string[]
local function arguments(spec)
  local shown = {}
  for i = 1, spec.args and spec.args.n or 0 do
    local value = spec.args[i]
    shown[#shown + 1] = type(value) == "string" and '"' .. value .. '"'
      or native.type(value) ~= "act" and show(value) or nil
  end
  return lines(spec.act ~= spec.name and spec.act,
    shown[1] and "(" .. table.concat(shown, ", ") .. ")")
end

-- By the engine's number for a shape.
local CURVES = { [0] = "linear", "power", "logistic", "step", "points" }

---@param spec wits.Spec a consideration
---@return string
function labels.curve(spec)
  if not spec.shape then
    return "a function's curve"
  elseif spec.points then
    return ("%d points"):format(#spec.points // 2)
  end
  return ("%s(%s)"):format(CURVES[spec.shape], table.concat(lines(say("%s", spec.a),
    say("%s", spec.b)), ", "))
end

local ENDINGS = { "success", "failure", "any ending" }

---What must hold for a transition.
---@param spec wits.Spec
---@return string[]
function labels.transition(spec)
  return lines(say("on %s", spec.on), say("into %s", spec.into), say("%s", spec.when),
    say("for %s s", spec.held), say("after %s s", spec.after),
    say("done: %s", ENDINGS[spec.done]), say("weight %s", spec.weight),
    say("every %s s", spec.every), say("priority %s", spec.priority, 0), spec.reenter and "reenter")
end

local function condition(spec) return lines(show(spec.condition)) end
local function seconds(spec)
  return lines(spec.seconds == math.huge and "for ever" or say("%s s", spec.seconds))
end
local function times(spec) return lines(say("%s times", spec.times, math.huge)) end
local function nothing() return {} end

---@type table<string, fun(spec: wits.Spec): string[]>
local details = {
  act = arguments, action = arguments, host = arguments, check = condition, guard = condition,
  wait = seconds, delay = seconds, timeout = seconds, uninterruptible = seconds,
  loop = times, retry = times, random = nothing, htn = nothing, planner = nothing, leg = nothing,
  set = function(spec) return lines(spec.assignments) end,
  switch = function(spec) return lines(show(spec.input)) end,
  scope = function(spec) return lines(keys_of(spec.keys)) end,
  machine = function(spec) return lines(spec.history and "with history") end,
  method = function(spec) return lines(say("when %s", spec.when)) end,
  fact = function(spec) return lines(say("%s", spec.input, spec.name)) end,
  parallel = function(spec)
    return lines(("succeeds with %d of %d, fails with %d"):format(spec.success, #spec,
      spec.failure))
  end,
  state = function(spec)
    local hooks = lines(spec.enter and "enter", spec.update and "update", spec.exit and "exit")
    return lines(say("final: %s", ENDINGS[spec.final]), keys_of(spec.keys),
      hooks[1] and "hooks: " .. table.concat(hooks, ", "))
  end,
  option = function(spec)
    return lines(say("weight %s", spec.weight, 1), say("priority %s", spec.priority, 0),
      say("at least %s s", spec.min_time, 0))
  end,
  consideration = function(spec)
    local mapping = ("%s to %s, %s"):format(show(spec.low), show(spec.high), labels.curve(spec))
    return lines(say("%s", spec.input), say("%s", mapping, "0 to 1, linear(1, 0)"))
  end,
  goal = function(spec)
    return lines(say("%s", spec.goal, spec.name), say("when %s", spec.when),
      say("priority %s", spec.priority), say("score %s", spec.score))
  end,
  operator = function(spec)
    local declared = spec.declared
    return lines(say("needs %s", declared.needs), say("gives %s", declared.gives),
      say("cost %s", declared.cost, 1), say("if %s", spec.available))
  end,
  worker = function(spec)
    return lines(say("board %s", spec.board), say("allow %s", spec.allow),
      say("prefer %s", spec.prefer))
  end,
  job = function(spec)
    return lines(say("category %s", spec.category), keys_of(spec.args), say("cost %s", spec.cost),
      say("can %s", spec.can), say("wanted %s", spec.wanted))
  end,
}

-- Fields that say nothing to a reader: always (true), or with this value.
local UNSAID = {
  kind = true, name = true, where = true, source = true, host_leg = true, least = true,
  most = true, moves = true, run = true, job = true, rule = true, pick = true, choices = true,
  state = true, tags = true, there_and_back = true, once = true, smooth = true, reachable = true,
  at = true, around = true, patience = 2, max_age = math.huge,
}

-- By kind, the script's words for fields that the engine calls otherwise.
local WORDS = {
  flee = { point = "from", target = "from" },
  move_to = { point = "to", target = "to" },
  patrol = { list = "points" },
  wander = { point = "around", target = "around" },
}

---@param spec wits.Spec
---@return string[]
local function parameters(spec)
  local list = {}
  for _, name in ipairs(options.names(spec)) do
    local value = spec[name]
    if name == "point" or name == "place" and type(value) == "table" then
      value = value[1]
    end
    local empty = type(value) == "table" and next(value) == nil
    local repeated = name == "radius" and spec.within ~= nil
    if value and not (empty or repeated) and UNSAID[name] ~= true and UNSAID[name] ~= value then
      list[#list + 1] = value == true and name
        or ("%s: %s"):format((WORDS[spec.kind] or {})[name] or name, show(value))
    end
  end
  return list
end

---@param where string?
---@return string "file:line", without the folder
function labels.place(where)
  return (where or "?"):match "[^/]*$"
end

local TITLES = { operator = "plan action" }

---The first line is the kind and the name.
---@param spec wits.Spec
---@return string[]
function labels.act(spec)
  local list = (details[spec.kind] or parameters)(spec)
  local title = TITLES[spec.kind] or spec.kind
  if spec.name and spec.name ~= title then
    title = ("%s: %s"):format(title, spec.name)
  elseif spec.kind == "action" then
    title = "action at " .. labels.place(spec.where)
  end
  table.insert(list, 1, title)
  return list
end

return labels
