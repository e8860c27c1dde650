-- What all acts share: making one from a spec, naming it, and binding a leaf's arguments.
local native = require "wits.native"
local options = require "wits.options"

local act = {}

local takes_arguments = { act = true, action = true, host = true }
act.takes_arguments = takes_arguments

---@param where string
---@param kind string
---@param spec table children, and parameters by name
---@return wits.Act
function act.make(where, kind, spec)
  spec.kind, spec.where = kind, where
  return native.seal(spec)
end

---@param where string
---@param condition any
---@param ... any
---@return wits.Act
function act.check(where, condition, ...)
  options.no_more(where, "wits.check(condition)", ...)
  return act.make(where, "check", {
    condition = options.check(where, "wits.check: the condition", condition, "formula"),
  })
end

---The act that a value stands for where one is expected.
---@param where string
---@param what string
---@param value any
---@return wits.Act
function act.child(where, what, value)
  local kind = native.type(value)
  if kind == "string" then
    return act.check(where, value)
  elseif kind == "function" then
    options.refuse(where, "%s is a bare function; write wits.act(name, fn) to run it, or "
      .. "wits.check(fn) to test it", what)
  elseif kind ~= "act" then
    options.refuse(where, "%s must be an act, not %s%s", what, options.show(value),
      kind == "table" and "; put a list of acts in a wits.sequence" or "")
  end
  return value
end

---A weight or a score as a formula: it may also be given as a number, 0 or more.
---@param where string
---@param what string
---@param value any
---@return wits.Formula
function act.quantity(where, what, value)
  if type(value) == "string" or type(value) == "function" then
    return value
  end
  local short = ("%.14g"):format(options.check(where, what, value, "amount"))
  return ((tonumber(short) == value and short or ("%.17g"):format(value)):gsub(",", "."))
end

---Makes formulas of those of the named options that are given.
---@param where string
---@param what string
---@param spec table
---@param ... string
---@return table spec
function act.quantities(where, what, spec, ...)
  for _, name in ipairs { ... } do
    if spec[name] ~= nil then
      spec[name] = act.quantity(where, what .. ": " .. name, spec[name])
    end
  end
  return spec
end

---The same leaf with more arguments after those that it has.
---@param spec wits.Spec
---@param more table a list with `n`
---@return wits.Spec
local function with_arguments(spec, more)
  local old = spec.args or { n = 0 }
  local args = table.move(old, 1, old.n, 1, { n = old.n + more.n })
  spec = options.copy(spec)
  spec.args = table.move(more, 1, more.n, old.n + 1, args)
  return spec
end

---@param where string
---@param leaf wits.Act
---@param ... any
---@return wits.Act
local function call(where, leaf, ...)
  local spec = assert(native.unseal(leaf))
  if not takes_arguments[spec.kind] then
    options.refuse(where, "%s takes no arguments; only an act, an action or a host act does. "
      .. "Is a comma missing?", options.a(spec.kind))
  end
  return native.seal(with_arguments(spec, table.pack(...)))
end

---@param where string
---@param original any
---@param name any
---@return wits.Act
local function named(where, original, name)
  local spec = options.copy(assert(native.unseal(act.child(where, "what is named", original))))
  spec.name = options.check(where, "an act's name", name, "name")
  return native.seal(spec)
end

---The act that serves one use of a host act.
---@param stand_in any
---@param host wits.Spec
---@param chooses boolean whether `stand_in` is a function that gives the stand-in for a name
---@return wits.Act
local function bind(stand_in, host, chooses)
  if chooses then
    stand_in = stand_in(host.act)
  end
  local spec = native.unseal(stand_in)
    or { kind = "act", name = host.act, where = host.where, body = stand_in }
  return native.seal(host.args and takes_arguments[spec.kind] and with_arguments(spec, host.args)
    or spec)
end

native.equip({ named = native.located(named) }, native.located(call), act.check, bind)

return act
