-- The dialect of behavior3js and behavior3editor: a flat map of nodes, alone or in a project.
local code = require "wits.behavior3.code"
local options = require "wits.options"

---A node, with its children converted.
---@class wits.behavior3.ClassicNode
---@field properties table
---@field children wits.behavior3.Piece[]
---@field title string? unless it is the usual one

---@alias wits.behavior3.ClassicRule
---| fun(out: wits.behavior3.Writer, node: wits.behavior3.ClassicNode): wits.behavior3.Piece

---A chain that begins again on each tick. It needs a helper only where a leaf in an earlier child
---would pre-empt a later child that is still running.
---@param maker string
---@param reticking? string the helper; without one, the chain resumes
---@return wits.behavior3.ClassicRule
local function chain(maker, reticking)
  return function(out, node)
    local settings, inert = { name = node.title }, true
    for i, child in ipairs(node.children) do
      if reticking and i > 1 and child.lasts then
        if not inert then
          return out:list(reticking, node.children, { name = node.title })
        end
        settings.reactive = true
      end
      inert = inert and child.inert
    end
    return out:list(maker, node.children, settings)
  end
end

---A time is over when more than its milliseconds have passed, by a clock that counts whole ones.
---@param milliseconds number
---@return number
local function seconds(milliseconds)
  return math.max(0, milliseconds // 1 + 1) / 1000
end

---@param last string the ending that stops it
---@return wits.behavior3.ClassicRule
local function repeating(last)
  return function(out, node)
    local times, child = math.ceil(out:number(node.properties, "maxLoop", -1)), node.children[1]
    if times <= 0 and last == "never" and not child.lasts then
      out:note("it would repeat for ever within one tick; it runs its child once a tick")
      return options.copy(out:wrap("wits.loop", child), { lasts = true })
    end
    local piece = out:wrap("repeater", child, times > 0 and times or math.huge, last)
    piece.lasts = piece.lasts or times <= 0
    return piece
  end
end

---@type table<string, wits.behavior3.ClassicRule>
local composites = {
  Sequence = chain("wits.sequence", "reticking_sequence"),
  Priority = chain("wits.select", "reticking_priority"),
  MemSequence = chain "wits.sequence",
  MemPriority = chain "wits.select",
}

---@type table<string, wits.behavior3.ClassicRule>
local decorators = {
  Inverter = function(out, node) return out:wrap("wits.invert", node.children[1]) end,
  Repeater = repeating "never",
  RepeatUntilFailure = repeating "failure",
  RepeatUntilSuccess = repeating "success",
  MaxTime = function(out, node)
    return out:wrap("max_time", node.children[1], seconds(out:number(node.properties, "maxTime")))
  end,
  Limiter = function(out, node)
    local times, key = out:number(node.properties, "maxLoop"), "limiter_" .. out.nodes
    while out.blackboard[key] do
      key = key .. "_"
    end
    out.blackboard[key] = 0
    out:note("behavior3js resets a Limiter's count at each start, so it never limits; this one "
      .. "counts for the agent's life")
    return out:wrap("limiter", node.children[1], key, times)
  end,
}

---@type table<string, wits.behavior3.ClassicRule>
local actions = {
  Succeeder = function(out) return out:constant(true) end,
  Failer = function(out) return out:constant(false) end,
  Runner = function(out) return out:leaf("wits.wait(math.huge)", { lasts = true }) end,
  Wait = function(out, node)
    local time = seconds(out:number(node.properties, "milliseconds", 0))
    return out:leaf(("wits.wait(%s)"):format(out:literal(time)), { lasts = true })
  end,
  Error = function(out)
    out:note("Wits has no ERROR status that ends the whole tree; this node only fails")
    return out:constant(false)
  end,
}

local USUAL_TITLES = {
  ["Limit <maxLoop> Activations"] = true, ["Max <maxTime>ms"] = true, ["Repeat <maxLoop>x"] = true,
  ["Repeat Until Failure"] = true, ["Repeat Until Success"] = true,
  ["Wait <milliseconds>ms"] = true, [""] = true,
}

---@class wits.behavior3.Project
---@field out wits.behavior3.Writer
---@field trees table[]
---@field by_id table<any, table>
---@field categories table<string, string> of the custom nodes
---@field pieces table<table, wits.behavior3.Piece|false> of the trees; false while under way
local Project = {}
Project.__index = Project

---@param tree table
---@return string
local function title_of(tree)
  return type(tree.title) == "string" and tree.title ~= "" and tree.title or "tree"
end

---@param id any
---@return string
local function id_text(id)
  return tostring(type(id) == "number" and math.tointeger(id) or id)
end

---@param node table
---@param properties table
---@return string? title with the properties that it names filled in
function Project:title(node, properties)
  local title = self.out:optional(node, "title", "string")
  if not title or title == node.name or USUAL_TITLES[title] then
    return nil
  end
  return (title:gsub("<([%w_]+)>", function(name)
    local value = properties[name]
    return type(value) == "string" and value or type(value) == "number" and self.out:literal(value)
  end))
end

---@param node table
---@param given wits.behavior3.ClassicNode
---@return wits.behavior3.Piece
function Project:apply(node, given)
  local out, name = self.out, node.name
  local category = node.category or self.categories[name]
  if actions[name] and given.children[1] or decorators[name] and given.children[2] then
    out:refuse("it has too many children")
  elseif decorators[name] and not given.children[1] then
    out:note("it has no child, which is an ERROR in behavior3; this node only fails")
    return out:constant(false)
  end
  local rule = composites[name] or decorators[name] or actions[name]
  if rule then
    return rule(out, given)
  elseif self.by_id[name] then
    return self:tree(self.by_id[name])
  elseif category == "tree" then
    out:note('the subtree "%s" is not in this file, so it is a host act; export the whole project',
      given.title or name)
  end
  local piece = out:custom(name, given.children, given.properties)
  piece.lasts = piece.lasts and category ~= "condition"
  return piece
end

---@param tree table
---@param id string
---@param seen table<string, "open"|"done">
---@return wits.behavior3.Piece
function Project:node(tree, id, seen)
  local out, node = self.out, tree.nodes[id]
  if type(node) ~= "table" then
    out:refuse('there is no node "%s"', id)
  elseif seen[id] then
    out:refuse(seen[id] == "open" and 'its child "%s" is above it, which makes a cycle'
      or 'its child "%s" already has a parent', id)
  end
  local place = ('%s: %snode "%s"'):format(out.name,
    self.trees[2] and ('tree "%s", '):format(title_of(tree)) or "", id)
  return out:node(place, function()
    if type(node.name) ~= "string" or node.name == "" then
      out:refuse('it has no "name"')
    end
    out.place, seen[id] = ("%s (%s)"):format(place, node.name), "open"
    local properties = options.copy(out:optional(node, "parameters", "table") or {},
      out:optional(node, "properties", "table"))
    local given = { properties = properties, children = {}, title = self:title(node, properties) }
    local ids = out:optional(node, "children", "table")
      or { type(node.child) ~= "userdata" and node.child or nil }
    for i = 1, code.length(ids) do
      given.children[i] = self:node(tree, id_text(ids[i]), seen)
    end
    seen[id] = "done"
    local remarks = {}
    remarks[1] = not (composites[node.name] or self.by_id[node.name]) and given.title or nil
    local description = out:optional(node, "description", "string")
    remarks[#remarks + 1] = description ~= "" and description or nil
    return self:apply(node, given), table.concat(remarks, ": ")
  end)
end

---@param tree table
---@return wits.behavior3.Piece
function Project:root(tree)
  local out, seen, title = self.out, {}, title_of(tree)
  if type(tree.nodes) ~= "table" or not (type(tree.root) == "string" or math.type(tree.root)) then
    out:refuse('the tree "%s" has no root; connect a node to it in the editor', title)
  end
  self.pieces[tree] = false
  local piece = self:node(tree, id_text(tree.root), seen)
  for _, id in ipairs(options.names(tree.nodes)) do
    if not seen[id] then
      local node = tree.nodes[id]
      out:note('node "%s" (%s) of the tree "%s" is not connected to the root', id,
        type(node) == "table" and node.name, title)
    end
  end
  if type(tree.properties) == "table" and next(tree.properties) then
    out:note('the tree "%s" has properties, which no act gets: %s', title,
      (out:literal(tree.properties):gsub("\n *", " ")))
  end
  return piece
end

---A subtree is written once, however often it is used.
---@param tree table
---@return wits.behavior3.Piece
function Project:tree(tree)
  if self.pieces[tree] == false then
    self.out:refuse('the tree "%s" is inside itself, which makes a cycle', title_of(tree))
  end
  self.pieces[tree] = self.pieces[tree] or self.out:part(title_of(tree), self:root(tree))
  return self.pieces[tree] --[[@as wits.behavior3.Piece]]
end

---The one that is named; or the only one that is no subtree; or the one that the editor had open.
---@param wanted string?
---@param selected any
---@return table
function Project:choose(wanted, selected)
  local titles, used, tops = {}, {}, {}
  for i, tree in ipairs(self.trees) do
    if wanted and (tree.id == wanted or title_of(tree) == wanted) then
      return tree
    end
    titles[i] = title_of(tree)
    for _, node in next, type(tree.nodes) == "table" and tree.nodes or {} do
      used[type(node) == "table" and self.by_id[node.name] or false] = true
    end
  end
  if wanted then
    self.out:refuse('no tree "%s"%s', wanted, options.suggest(wanted, titles))
  end
  for _, tree in ipairs(self.trees) do
    tops[#tops + 1] = not used[tree] and tree or nil
  end
  local open = self.by_id[selected]
  return open and not used[open] and open or tops[1] or self.trees[1]
    or self.out:refuse "the project has no trees"
end

---@param out wits.behavior3.Writer
---@param data table a tree or a project
---@param given wits.Behavior3Options
---@return string script
return function(out, data, given)
  local self = setmetatable({ out = out, trees = out:optional(data, "trees", "table") or { data },
    by_id = {}, categories = {}, pieces = {} }, Project)
  for i, tree in ipairs(self.trees) do
    if type(tree) ~= "table" then
      out:refuse("tree %d is %s, not an object", i, options.show(tree))
    elseif type(tree.id) == "string" then
      self.by_id[tree.id] = tree
    end
  end
  for _, custom in ipairs(out:optional(data, "custom_nodes", "table") or {}) do
    if type(custom) == "table" and type(custom.name) == "string" then
      self.categories[custom.name] = custom.category
    end
  end
  local main = self:choose(given.tree, data.selectedTree)
  local root = self:root(main)
  for _, tree in ipairs(self.trees) do
    if self.pieces[tree] == nil then
      out:note('the tree "%s" is no part of "%s"; convert it by its name', title_of(tree),
        title_of(main))
    end
  end
  return out:script(title_of(main), out:optional(main, "description", "string"), root)
end
