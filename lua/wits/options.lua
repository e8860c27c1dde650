-- Checks what a constructor is given. An error names the script's line, the cause and the mend.
local native = require "wits.native"

local options = {}

---Raises an error at a place in the user's script.
---@param where string "file:line"
---@param format string
---@param ... any
function options.refuse(where, format, ...)
  error(where .. ": " .. format:format(...), 0)
end

local refuse = options.refuse

---A kind or a type with its article.
---@param word string
---@return string
function options.a(word)
  return (word:find "^[aeio]" or word:find "^un") and "an " .. word or "a " .. word
end

---A value as an error shows it.
---@param value any
---@return string
function options.show(value)
  local kind = native.type(value)
  if kind == "string" then
    return '"' .. value:sub(1, 60) .. '"'
  elseif kind == "number" then
    return value ~= value and "NaN" or tostring(value)
  elseif kind == "nil" or kind == "boolean" then
    return tostring(value)
  end
  return options.a(kind)
end

---The string keys of a table, in byte order.
---@param map table
---@return string[]
function options.names(map)
  local names = {}
  for name in next, map do
    if type(name) == "string" then
      names[#names + 1] = name
    end
  end
  table.sort(names, native.before)
  return names
end

---A shallow copy, with the entries of `changes` in place of its own.
---@param original table
---@param changes? table
---@return table
function options.copy(original, changes)
  local copied = {}
  for _, source in ipairs { original, changes } do
    for name, value in next, source do
      copied[name] = value
    end
  end
  return copied
end

---The end of a message about a name that is not among `known`.
---@param name string
---@param known string[]
---@return string
function options.suggest(name, known)
  local nearest = native.nearest(name, known)
  if nearest then
    return ('; did you mean "%s"?'):format(nearest)
  end
  return #known > 0 and "; the choices are " .. table.concat(known, ", ") or ""
end

---@param value any
---@return boolean
local function is_whole(value)
  return type(value) == "number" and math.tointeger(value) ~= nil
end

---What each kind of value is called, and how to know one. Other kinds are those of `native.type`.
---@type table<string, { [1]: string, [2]: fun(value: any): boolean }>
local kinds = {
  any = { "anything", function() return true end },
  integer = { "an integer", is_whole },
  count = { "a whole number, 0 or more", function(v) return is_whole(v) and v >= 0 end },
  positive_count = { "a whole number, 1 or more", function(v) return is_whole(v) and v >= 1 end },
  times = {
    "a whole number, 0 or more, or math.huge",
    function(v) return v == math.huge or is_whole(v) and v >= 0 end,
  },
  seconds = {
    "a number of seconds, 0 or more",
    function(v) return type(v) == "number" and v >= 0 end,
  },
  amount = {
    "a finite number, 0 or more",
    function(v) return type(v) == "number" and v >= 0 and v < math.huge end,
  },
  fraction = {
    "a number from 0 to 1",
    function(v) return type(v) == "number" and v >= 0 and v <= 1 end,
  },
  finite = {
    "a finite number",
    function(v) return type(v) == "number" and v > -math.huge and v < math.huge end,
  },
  name = { "a name, in a string", function(v) return type(v) == "string" and v ~= "" end },
  formula = {
    "an expression in a string, or a function(self)",
    function(v) return type(v) == "string" or type(v) == "function" end,
  },
}

---@alias wits.ValueKind string|string[] a kind, or the strings to choose from

---Returns `value` if it is of that kind.
---@generic T
---@param where string
---@param what string how the error names the value
---@param value T
---@param kind wits.ValueKind
---@return T
function options.check(where, what, value, kind)
  if type(kind) == "table" then
    for _, choice in ipairs(kind) do
      if value == choice then
        return value
      end
    end
    local nearest = type(value) == "string" and native.nearest(value, kind)
    refuse(where, '%s must be one of "%s", not %s%s', what, table.concat(kind, '", "'),
      options.show(value), nearest and options.suggest(value --[[@as string]], kind) or "")
  end
  local rule = kinds[kind]
  if not (rule and rule[2](value) or native.type(value) == kind) then
    refuse(where, "%s must be %s, not %s", what,
      rule and rule[1] or options.a(kind --[[@as string]]), options.show(value))
  end
  return value
end

---The length of a table's list. Holes and keys that are no names are refused.
---@param where string
---@param what string
---@param given table
---@return integer
local function list_length(where, what, given)
  local count = 0
  for key in next, given do
    if math.type(key) == "integer" and key > 0 then
      count = count + 1
    elseif type(key) ~= "string" then
      refuse(where, "%s has %s as a key", what, options.show(key))
    end
  end
  for position = 1, count do
    if rawget(given, position) == nil then
      refuse(where, "%s: item %d is nil; is its name misspelt, or defined further down?", what,
        position)
    end
  end
  return count
end

---Refuses a table that has, as its own, a field that belongs to an item of its list.
---@param where string
---@param what string
---@param given any
---@param fields string[] that give the mistake away
---@param example string an item, with what it is called
function options.no_loose_item(where, what, given, fields, example)
  for _, field in ipairs(type(given) == "table" and fields or {}) do
    if rawget(given, field) ~= nil then
      refuse(where, '%s has no option "%s"; list each %s', what, field, example)
    end
  end
end

---A checked copy of a table of options. A kind that ends in "!" must be given.
---@param where string
---@param what string the constructor, as the user writes it
---@param given any
---@param schema table<string, wits.ValueKind>
---@param item? fun(where: string, what: string, value: any): any checks each item of the list
---@return table
function options.read(where, what, given, schema, item)
  options.check(where, "what " .. what .. " is given", given, "table")
  local read = {}
  for _, name in ipairs(options.names(given)) do
    local kind = schema[name]
    if not kind then
      refuse(where, '%s has no option "%s"%s', what, name,
        options.suggest(name, options.names(schema)))
    end
    read[name] = options.check(where, what .. ": " .. name, given[name],
      type(kind) == "string" and kind:match "[^!]*" or kind)
  end
  for _, name in ipairs(options.names(schema)) do
    local kind = schema[name]
    if read[name] == nil and type(kind) == "string" and kind:find "!$" then
      refuse(where, '%s needs the option "%s"', what, name)
    end
  end
  for position = 1, list_length(where, what, given) do
    if not item then
      refuse(where, "%s takes only named options, but has %s with no name", what,
        options.show(given[position]))
    else
      read[position] = item(where, ("%s: item %d"):format(what, position), given[position])
    end
  end
  return read
end

---A checked copy of a table whose keys are names of the user's own, and those names in order.
---@param where string
---@param what string
---@param given any
---@param kind wits.ValueKind
---@return table<string, any>, string[]
function options.map(where, what, given, kind)
  options.check(where, what, given, "table")
  if list_length(where, what, given) > 0 then
    refuse(where, "%s has %s with no name; write name = value", what, options.show(given[1]))
  end
  local read, names = {}, options.names(given)
  for _, name in ipairs(names) do
    read[name] = options.check(where, what .. "." .. name, given[name], kind)
  end
  return read, names
end

---As `options.read`, for a table that may be left out.
---@param where string
---@param what string
---@param given any
---@param schema table<string, wits.ValueKind>
---@return table
function options.optional(where, what, given, schema)
  return options.read(where, what, given == nil and {} or given, schema)
end

---The `item` of `options.read` for a list of one kind of value.
---@param kind wits.ValueKind
---@return fun(where: string, what: string, value: any): any
function options.each(kind)
  return function(where, what, value) return options.check(where, what, value, kind) end
end

---A table of options that may be left out, after an act. What `require` adds there is passed over.
---@param given any
---@return any
function options.or_none(given)
  return (given == nil or native.is_origin(given)) and {} or given
end

---Refuses arguments that a constructor has no use for.
---@param where string
---@param usage string such as "wits.guard(condition, act)"
---@param ... any
function options.no_more(where, usage, ...)
  for position = 1, select("#", ...) do
    local extra = select(position, ...)
    if extra ~= nil and not native.is_origin(extra) then
      refuse(where, "too many arguments for %s%s", usage,
        native.type(extra) == "act" and "; put several acts in a wits.sequence" or "")
    end
  end
end

return options
