-- The built-in nodes of behavior3lua. A rule that gives nothing leaves its node to the host.
local code = require "wits.behavior3.code"
local expression = require "wits.behavior3.expression"

---A node, with its children converted and its variables as keys. A variable may be "".
---@class wits.behavior3.NestedNode
---@field name string
---@field args table
---@field input string[]
---@field output string[]
---@field children wits.behavior3.Piece[]
---@field key fun(variable: string): string

---@alias wits.behavior3.NestedRule
---| fun(out: wits.behavior3.Writer, node: wits.behavior3.NestedNode): wits.behavior3.Piece?

---Each rule, with the most children that it runs and the args that it reads.
---@type table<string, { convert: wits.behavior3.NestedRule, children: number, args: string[] }>
local nodes = {}

---@param names string
---@param children number
---@param args string[]
---@param convert wits.behavior3.NestedRule
local function define(names, children, args, convert)
  for name in names:gmatch "%a+" do
    nodes[name] = { convert = convert, children = children, args = args }
  end
end

local MANY = math.huge
local SHORTEST_WAIT = 0.001 -- a Wait always lasts into the next tick

---@param keys string[]
---@param position integer
---@return string?
local function key_at(keys, position)
  return keys[position] ~= "" and keys[position] or nil
end

---@param out wits.behavior3.Writer
---@param node wits.behavior3.NestedNode
---@param side "input"|"output"
---@param position integer
---@return string
local function required(out, node, side, position)
  return key_at(node[side], position)
    or out:refuse("it needs a variable as %s %d", side, position) --[[@as any]]
end

---@param out wits.behavior3.Writer
---@param node wits.behavior3.NestedNode
---@return wits.behavior3.Piece
local function child_of(out, node)
  return node.children[1] or out:refuse "it needs a child that is not disabled"
end

---Lua for an input; or for the arg that stands in when the input is left out.
---@param out wits.behavior3.Writer
---@param node wits.behavior3.NestedNode
---@param position integer
---@param arg? string
---@return string
local function value_of(out, node, position, arg)
  if arg and not key_at(node.input, position) then
    return out:literal(node.args[arg])
  end
  return "self." .. required(out, node, "input", position)
end

---Lua for a number: the input, or while that is unset, the arg.
---@param out wits.behavior3.Writer
---@param node wits.behavior3.NestedNode
---@param position integer
---@param arg string
---@return string
local function number_of(out, node, position, arg)
  local key = key_at(node.input, position)
  local given = (node.args[arg] or not key) and out:literal(out:number(node.args, arg))
  return key and given and ("(self.%s or %s)"):format(key, given) or given or "self." .. key
end

---@param body string a format, for lines of Lua
---@param ... string
---@return string
local function routine(body, ...)
  body = body:format(...)
  local reads_self = body:gsub("\\.", ""):gsub('"[^"]*"', ""):find "%f[%w_]self[.:]"
  return ("function(%s)\n%s\nend"):format(reads_self and "self" or "", code.indent(body))
end

---@param out wits.behavior3.Writer
---@param node wits.behavior3.NestedNode
---@param body string
---@param ... string
---@return wits.behavior3.Piece
local function action(out, node, body, ...)
  return out:leaf(('wits.action { name = "%s", instant = true, start = %s }')
    :format(node.name, routine(body, ...)))
end

---An action that writes its output, and fails if there is no value.
---@param out wits.behavior3.Writer
---@param node wits.behavior3.NestedNode
---@param body string
---@param ... string
---@return wits.behavior3.Piece
local function fetch(out, node, body, ...)
  return out:leaf(('fetch("%s", %s, %s)'):format(node.name, out:literal(key_at(node.output, 1)),
    routine(body, ...)))
end

---@param out wits.behavior3.Writer
---@param lua string
---@param plain string?
---@return wits.behavior3.Piece
local function check(out, lua, plain)
  return out:leaf(plain and "wits.check " .. code.quote(plain)
    or ("wits.check(%s)"):format(routine("return %s", lua)))
end

---@param out wits.behavior3.Writer
---@param node wits.behavior3.NestedNode
---@param lua string
---@param plain string?
---@return wits.behavior3.Piece
local function assign(out, node, lua, plain)
  local key = key_at(node.output, 1)
  return not key and out:constant(true)
    or plain and out:leaf("wits.set " .. code.quote(key .. " = " .. plain))
    or action(out, node, "self.%s = %s", key, lua)
end

---@param out wits.behavior3.Writer
---@param node wits.behavior3.NestedNode
---@return string? lua nil, with a note, if it cannot be kept
---@return string? plain
local function formula(out, node)
  local value = node.args.value
  local lua, plain = expression(type(value) == "string" and value or out:literal(value), node.key)
  if not lua then
    out:note("%s is more than an expression of variables and math, so this is a host act",
      out:literal(value))
  end
  return lua, plain
end

---@param out wits.behavior3.Writer
---@param children wits.behavior3.Piece[]
---@return wits.behavior3.Piece[]
local function succeeding(out, children)
  local wrapped = {}
  for i, child in ipairs(children) do
    wrapped[i] = out:wrap("wits.succeed", child)
  end
  return wrapped
end

-- Nodes with children

define("Sequence Selector", MANY, {}, function(out, node)
  return out:list(node.name == "Sequence" and "wits.sequence" or "wits.select", node.children)
end)

define("Parallel", MANY, {}, function(out, node)
  return out:list("wits.parallel", succeeding(out, node.children))
end)

define("IfElse", 3, {}, function(out, node)
  if not node.children[2] then
    out:refuse "it needs two or three children that are not disabled"
  end
  return out:list(node.children[3] and "if_else" or "wits.sequence", node.children)
end)

for names, maker in next, {
  ["Not Inverter Invert"] = "wits.invert", AlwaysSuccess = "wits.succeed", AlwaysFail = "wits.fail",
} do
  define(names, 1, {}, function(out, node) return out:wrap(maker, child_of(out, node)) end)
end

define("Once", 1, {}, function(out, node)
  return out:wrap("wits.once", succeeding(out, node.children)[1] or out:constant(true))
end)

define("RepeatUntilSuccess RepeatUntilFailure", 1, { "maxLoop" }, function(out, node)
  return out:wrap("repeat_until", child_of(out, node), node.name:sub(#"RepeatUntil" + 1):lower(),
    out:number(node.args, "maxLoop", math.huge), key_at(node.input, 1))
end)

---A Loop or a ForEach with several children is the older one, which ignores their failures.
---@param out wits.behavior3.Writer
---@param node wits.behavior3.NestedNode
---@return wits.behavior3.Piece
local function body_of(out, node)
  return node.children[2] and out:list("wits.sequence", succeeding(out, node.children))
    or child_of(out, node)
end

for name, children in next, { Repeat = 1, Loop = MANY } do
  define(name, children, { "count" }, function(out, node)
    local key = key_at(node.input, 1)
    return out:wrap("repeat_times", body_of(out, node),
      out:number(node.args, "count", key and 0), key)
  end)
end

define("ForEach", MANY, {}, function(out, node)
  return out:wrap("for_each", body_of(out, node), required(out, node, "input", 1),
    required(out, node, "output", 1))
end)

define("Filter", 1, {}, function(out, node)
  return out:wrap("filter", child_of(out, node), required(out, node, "input", 1),
    required(out, node, "output", 1), key_at(node.output, 2))
end)

define("Listen ListenTree", MANY, { "builtin", "event" }, function(out, node)
  out:note("it would run its child on the event %s; it only succeeds. Use the brain's `on`",
    out:literal(node.args.event or node.args.builtin))
  return out:list("wits.select", { out:constant(true), table.unpack(node.children, 1, 1) },
    { name = node.name })
end)

-- Conditions

define("Check", 0, { "value" }, function(out, node)
  local lua, plain = formula(out, node)
  return lua and check(out, lua, plain) or nil
end)

local COMPARISONS = { gt = ">", ge = ">=", eq = "==", lt = "<", le = "<=" }
local IN_ORDER = { "gt", "ge", "eq", "lt", "le" } -- only the first that is given counts

define("Cmp", 0, { "value", table.unpack(IN_ORDER) }, function(out, node)
  local key = key_at(node.input, 1)
  local lua, plain
  if (node.args.value or "") == "" then
    lua, plain = value_of(out, node, 1), key
  else
    lua, plain = formula(out, node)
    lua = lua and ("(%s%s)"):format(key and "self." .. key .. " or " or "", lua)
    plain = plain and ("(%s%s)"):format(key and key .. " or " or "", plain)
  end
  for _, name in ipairs(IN_ORDER) do
    if node.args[name] then
      local test = (" %s %s"):format(COMPARISONS[name], out:literal(out:number(node.args, name)))
      return lua and check(out, lua .. test, plain and plain .. test) or nil
    end
  end
  out:refuse('it needs one of "%s"', table.concat(IN_ORDER, '", "'))
end)

define("IsNull NotNull", 0, {}, function(out, node)
  return check(out, "", required(out, node, "input", 1)
    .. (node.name == "IsNull" and " == nil" or " ~= nil"))
end)

define("Includes", 0, {}, function(out, node)
  return action(out, node, "for _, item in ipairs(%s or {}) do\n  if item == %s then\n"
    .. "    return true\n  end\nend\nreturn false", value_of(out, node, 1), value_of(out, node, 2))
end)

-- Actions

define("Wait", 0, { "time" }, function(out, node)
  return out:leaf(("wits.wait(%s)")
    :format(out:literal(math.max(SHORTEST_WAIT, out:number(node.args, "time")))))
end)

define("WaitForCount", 0, { "tick" }, function(out, node)
  return out:leaf(("wait_ticks(%s)")
    :format(out:literal(math.max(1, math.ceil(out:number(node.args, "tick"))))))
end)

define("Log", 0, { "message", "str" }, function(out, node)
  return action(out, node, "print(%s)", out:literal(node.args.message or node.args.str))
end)

define("Now", 0, {}, function(out, node) return assign(out, node, "", "now") end)
define("Clear", 0, {}, function(out, node) return assign(out, node, "", "nil") end)

define("Calculate", 0, { "value" }, function(out, node)
  local lua, plain = formula(out, node)
  return lua and assign(out, node, lua, plain) or nil
end)

define("Let", 0, { "value" }, function(out, node)
  local lua = value_of(out, node, 1, "value")
  return assign(out, node, lua, key_at(node.input, 1) or select(2, expression(lua, node.key)))
end)

define("Random", 0, { "min", "max", "floor" }, function(out, node)
  return fetch(out, node, "local low, high = %s, %s\nreturn "
    .. (node.args.floor and "math.floor(%s)" or "%s"), number_of(out, node, 1, "min"),
    number_of(out, node, 2, "max"), "low + self:random() * (high - low)")
end)

define("RandomIndex", 0, {}, function(out, node)
  return fetch(out, node, "local list = %s or {}\nreturn list[#list > 0 and self:random(#list)]",
    value_of(out, node, 1))
end)

define("Index", 0, { "index" }, function(out, node)
  return fetch(out, node, 'local list, index = %s or {}, %s\n'
    .. 'return list[type(index) == "number" and index + 1]', value_of(out, node, 1),
    number_of(out, node, 2, "index"))
end)

define("Concat", 0, {}, function(out, node)
  return fetch(out, node, "local a, b = %s, %s\nif a and b then\n"
    .. "  return table.move(b, 1, #b, #a + 1, table.move(a, 1, #a, 1, {}))\nend",
    value_of(out, node, 1), value_of(out, node, 2))
end)

define("Push", 0, {}, function(out, node)
  return action(out, node, "local list = %s\nif not list then\n  return false\nend\n"
    .. "list[#list + 1] = %s", value_of(out, node, 1), value_of(out, node, 2))
end)

-- An agent has fields as a table does.
local IS_OBJECT =
  'local object = %s\nif type(object) ~= "table" and type(object) ~= "userdata" then'

define("GetField", 0, { "field" }, function(out, node)
  return fetch(out, node, IS_OBJECT .. "\n  return nil\nend\nreturn object[%s]",
    value_of(out, node, 1), value_of(out, node, 2, "field"))
end)

define("SetField", 0, { "field", "value" }, function(out, node)
  return action(out, node, IS_OBJECT .. "\n  return false\nend\nobject[%s] = %s",
    value_of(out, node, 1), value_of(out, node, 2, "field"), value_of(out, node, 3, "value"))
end)

return nodes
