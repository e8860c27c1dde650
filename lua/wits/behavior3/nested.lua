-- The dialect of behavior3lua and its editor: nodes inside nodes, with variables between them.
local built_in = require "wits.behavior3.nested_nodes"
local code = require "wits.behavior3.code"
local native = require "wits.native"
local options = require "wits.options"

-- Names that mean something else in an expression, or in a helper.
local RESERVED = {
  dt = true, if_passed = true, job = true, now = true, self = true, squad = true, world = true,
}

---@class wits.behavior3.Nested
---@field out wits.behavior3.Writer
---@field read_subtree? fun(path: string): table?, string?
---@field keys table<string, string> by variable
---@field taken table<string, true> keys
---@field subtrees table<string, wits.behavior3.Piece|false> by path; false while under way
---@field above table<table, true> the nodes under way
local Nested = {}
Nested.__index = Nested

---A variable keeps its name unless an expression could not say it, or it would hide a method.
---@param variable string
---@return string
function Nested:key(variable)
  self.out.open = true
  if not self.keys[variable] then
    local key = variable:gsub("[^A-Za-z0-9_]+", "_"):gsub("^%d", "_%0")
    while self.taken[key] or RESERVED[key] or code.KEYWORDS[key] or native.agent_methods[key] do
      key = key .. "_"
    end
    self.keys[variable], self.taken[key] = key, true
    if key ~= variable then
      self.out:note('no key can be named "%s", so that variable is the key "%s"', variable, key)
    end
  end
  return self.keys[variable]
end

---@param node table
---@param side "input"|"output"
---@return string[]
function Nested:keys_of(node, side)
  local variables, keys = self.out:optional(node, side, "table") or {}, {}
  for i = 1, code.length(variables) do
    local variable = self.out:optional({ [side] = variables[i] }, side, "string") or ""
    keys[i] = variable ~= "" and self:key(variable) or ""
  end
  return keys
end

---@param data table
---@param file string
---@return wits.behavior3.Piece
function Nested:root(data, file)
  if type(data.root) ~= "table" then
    self.out:refuse('%s has no "root" node', file)
  elseif type(data["$override"]) == "table" and next(data["$override"]) then
    self.out:note("the changes that %s makes to its subtrees' nodes", file)
  end
  return self:node(data.root, file)
end

---A subtree is written once, however often it is used.
---@param path string
---@return wits.behavior3.Piece
function Nested:subtree(path)
  local out = self.out
  if self.subtrees[path] == false then
    out:refuse('the subtree "%s" is inside itself, which makes a cycle', path)
  elseif not self.subtrees[path] then
    if not self.read_subtree then
      out:refuse('no subtree "%s": give the option "subtree"', path)
    end
    local data, problem = self.read_subtree(path)
    if type(data) ~= "table" then
      out:refuse('no subtree "%s"%s', path, problem and ": " .. tostring(problem) or "")
    end
    self.subtrees[path] = false
    self.subtrees[path] = out:part(path:match "[^/\\]*$":gsub("%.%a+$", ""),
      self:root(data --[[@as table]], path))
  end
  return self.subtrees[path] --[[@as wits.behavior3.Piece]]
end

---@param node table
---@param file string
---@param most number how many it runs
---@return wits.behavior3.Piece[]
function Nested:children(node, file, most)
  local out, pieces = self.out, {}
  local children = out:optional(node, "children", "table") or {}
  for i = 1, code.length(children) do
    local child = children[i]
    if type(child) ~= "table" then
      out:refuse("child %d is %s, not a node", i, options.show(child))
    elseif self.above[child] then
      out:refuse("child %d is above it, which makes a cycle", i)
    elseif child.disabled == true then
      out:note("child %d (%s) is disabled", i, child.name)
    elseif #pieces == most then
      out:note("child %d (%s) would never run", i, child.name)
    else
      pieces[#pieces + 1] = self:node(child, file)
    end
  end
  return pieces
end

---@param node table
---@param file string
---@return wits.behavior3.Piece
function Nested:convert(node, file)
  local out, rule = self.out, built_in[node.name]
  ---@type wits.behavior3.NestedNode
  local given = {
    name = node.name,
    args = out:optional(node, "args", "table") or {},
    input = self:keys_of(node, "input"),
    output = self:keys_of(node, "output"),
    children = self:children(node, file, rule and rule.children or math.huge),
    key = function(variable) return self:key(variable) end,
  }
  local unread = options.copy(rule and given.args or {})
  for _, name in ipairs(rule and rule.args or {}) do
    unread[name] = nil
  end
  for _, name in ipairs(options.names(unread)) do
    out:note('the arg "%s", which behavior3lua\'s %s does not read', name, node.name)
  end
  return rule and rule.convert(out, given)
    or out:custom(node.name, given.children, given.args, given.input, given.output)
end

---The editor's build puts a subtree's nodes in place, and keeps the path beside them.
---@param node table
---@param file string
---@return wits.behavior3.Piece
function Nested:node(node, file)
  local out = self.out
  local id = type(node.id) == "string" and node.id or out:literal(tonumber(node.id))
  local place = ("%s: %s"):format(file, id == "nil" and "a node" or "node " .. id)
  return out:node(place, function()
    local path = out:optional(node, "path", "string") or ""
    if path ~= "" and not (out:optional(node, "children", "table") or {})[1] then
      return self:subtree(path)
    elseif type(node.name) ~= "string" or node.name == "" then
      out:refuse('it has no "name"')
    end
    out.place, self.above[node] = ("%s (%s)"):format(place, node.name), true
    local piece = self:convert(node, file)
    self.above[node] = nil
    return piece, out:optional(node, "desc", "string")
  end)
end

---@param out wits.behavior3.Writer
---@param data table
---@param given wits.Behavior3Options
---@return string script
return function(out, data, given)
  local name = out:optional(data, "name", "string") or ""
  name = name ~= "" and name or "tree"
  if given.tree and given.tree ~= name then
    out:refuse('no tree "%s"; the only one is "%s"', given.tree, name)
  end
  local self = setmetatable({ out = out, read_subtree = given.subtree, keys = {}, taken = {},
    subtrees = {}, above = {} }, Nested)
  return out:script(name, out:optional(data, "desc", "string"), self:root(data, out.name))
end
