-- Puts a script together from pieces, one for each node, and keeps the notes of what is lost.
local code = require "wits.behavior3.code"
local helpers = require "wits.behavior3.helpers"
local options = require "wits.options"

-- The engine's limits for a brain.
local MAX_LEVELS, MAX_ACTS = 200, 100000
-- Lua has 255 registers, and a list in braces holds up to 50 of them while its next item is made.
local MAX_REGISTERS, MAX_PENDING = 120, 50
local MAX_INDENTS, MAX_LINE = 10, 100

---The code of one act.
---@class wits.behavior3.Piece
---@field text string an expression
---@field comment string the lines that go before it
---@field lasts boolean it may run for longer than a tick
---@field inert boolean it has no leaf but checks
---@field levels integer
---@field acts integer
---@field indents integer
---@field registers integer

---@class wits.behavior3.Writer
---@field name string of the source, for messages
---@field place string the node in hand
---@field depth integer how many nodes it is under
---@field nodes integer how many have been read
---@field notes string[]
---@field unsaid string[] the notes that are in no piece's comment yet
---@field used table<string, true> helpers
---@field parts string[] statements that define subtrees
---@field part_names table<string, true>
---@field blackboard table<string, any>
---@field open boolean
local Writer = {}
Writer.__index = Writer

---@param name string
---@return wits.behavior3.Writer
function Writer.new(name)
  return setmetatable({ name = name, place = name, depth = 0, nodes = 0, notes = {}, unsaid = {},
    used = {}, parts = {}, part_names = {}, blackboard = {}, open = false }, Writer)
end

---Raises a table, by which a mistake in the tree is told from any other error.
---@param format string
---@param ... any
function Writer:refuse(format, ...)
  error { mistake = self.place .. ": " .. format:format(...) }
end

---Tells of something in the node in hand that is not kept.
---@param format string
---@param ... any
function Writer:note(format, ...)
  local note = format:format(...)
  table.insert(self.notes, self.place .. ": " .. note)
  table.insert(self.unsaid, code.comment("NOT KEPT: " .. note))
end

---@param value any
---@return string
function Writer:literal(value)
  return code.literal(value, function(problem) self:refuse("%s", problem) end)
end

---A field of a node that may be left out.
---@param node table
---@param name string
---@param kind "string"|"table"
---@return any
function Writer:optional(node, name, kind)
  local value = node[name]
  if type(value) == kind then
    return value
  elseif value ~= nil and type(value) ~= "userdata" then
    self:refuse('"%s" must be %s, not %s', name,
      kind == "table" and "a list or an object" or "a string", options.show(value))
  end
end

---A number, which the editors may have stored as text.
---@param values table
---@param name string
---@param default? number without one, it must be there
---@return number
function Writer:number(values, name, default)
  local value = values[name]
  if value == nil or value == "" or type(value) == "userdata" then
    return default or self:refuse('it needs a number as "%s"', name) --[[@as any]]
  end
  return tonumber(value)
    or self:refuse('"%s" must be a number, not %s', name, options.show(value)) --[[@as any]]
end

---Converts one node. Its notes and `remark` become the comment on its piece.
---@param place string
---@param convert fun(): wits.behavior3.Piece, string? gives the piece and a remark
---@return wits.behavior3.Piece
function Writer:node(place, convert)
  local outer_place, outer_unsaid = self.place, self.unsaid
  self.place, self.unsaid, self.depth, self.nodes = place, {}, self.depth + 1, self.nodes + 1
  local piece, remark
  if self.depth <= MAX_LEVELS and self.nodes <= MAX_ACTS then
    piece, remark = convert()
  end
  if self.nodes > MAX_ACTS or piece and piece.acts > MAX_ACTS then
    self:refuse("the tree is too large: a brain has at most %d acts", MAX_ACTS)
  elseif not piece or piece.levels > MAX_LEVELS then
    self:refuse("the tree is too deep: acts nest at most %d levels", MAX_LEVELS)
  end
  local comment = code.comment(remark or "") .. table.concat(self.unsaid) .. piece.comment
  self.place, self.unsaid, self.depth = outer_place, outer_unsaid, self.depth - 1
  return options.copy(piece, { comment = comment })
end

---@param text string
---@param traits? { lasts: boolean?, inert: boolean? }
---@return wits.behavior3.Piece
function Writer:leaf(text, traits)
  self.used[text:match "^[%l_]*"] = true
  return options.copy({ text = text, comment = "", lasts = false, inert = false, levels = 1,
    acts = 1, indents = 0, registers = 0 }, traits)
end

---@param succeeds boolean
---@return wits.behavior3.Piece
function Writer:constant(succeeds)
  return self:leaf(('wits.check "%s"'):format(succeeds), { inert = true })
end

---Defines the piece once, above the brain, and gives a piece that refers to it.
---@param title string
---@param piece wits.behavior3.Piece
---@return wits.behavior3.Piece
function Writer:part(title, piece)
  local name = self.part_names[title] and ("%s_%d"):format(title, #self.parts + 1) or title
  while self.part_names[name] do
    name = name .. "_"
  end
  self.part_names[name] = true
  local text = code.field("tree", name)
  table.insert(self.parts, ("%s%s = %s"):format(piece.comment, text, piece.text))
  return options.copy(piece, { text = text, comment = "", indents = 0, registers = 0 })
end

---The measures of a piece that has these children. Those that Lua could not nest become parts.
---@param maker string a constructor or a helper
---@param children wits.behavior3.Piece[]
---@return wits.behavior3.Piece
function Writer:parent(maker, children)
  local helper, piece = helpers[maker] or {}, self:leaf(maker, { inert = true })
  for i, child in ipairs(children) do
    if child.indents >= MAX_INDENTS or child.registers > MAX_REGISTERS then
      child = self:part("part", child)
      children[i] = child
    end
    piece.lasts, piece.inert = piece.lasts or child.lasts, piece.inert and child.inert
    piece.levels = math.max(piece.levels, child.levels + (helper.levels or 1))
    piece.acts = piece.acts + child.acts + (helper.acts or 0)
    piece.indents = math.max(piece.indents, child.indents + 1)
    piece.registers = math.max(piece.registers, child.registers + math.min(i, MAX_PENDING) + 5)
  end
  piece.inert = piece.inert and not helper.source
  return piece
end

---As `maker { settings, children }`.
---@param maker string
---@param children wits.behavior3.Piece[]
---@param settings? table<string, any>
---@return wits.behavior3.Piece
function Writer:list(maker, children, settings)
  local piece, items = self:parent(maker, children), {}
  for i, name in ipairs(options.names(settings or {})) do
    items[i] = ("%s = %s"):format(name, self:literal(assert(settings)[name]))
  end
  for _, child in ipairs(children) do
    items[#items + 1] = child.comment .. child.text
  end
  piece.text = maker .. " " .. code.braces(items)
  return piece
end

---As `maker(values, child)`.
---@param maker string
---@param child wits.behavior3.Piece
---@param ... any
---@return wits.behavior3.Piece
function Writer:wrap(maker, child, ...)
  local children, items = { child }, {}
  local piece = self:parent(maker, children)
  for i = 1, select("#", ...) do
    items[i] = self:literal((select(i, ...)))
  end
  items[#items + 1] = children[1].text
  piece.text, piece.comment = ("%s(%s)"):format(maker, table.concat(items, ", ")),
    children[1].comment
  return piece
end

---A custom node. One with children has logic that no host act can stand for.
---@param name string
---@param children wits.behavior3.Piece[]
---@param properties table
---@param input? string[]
---@param output? string[]
---@return wits.behavior3.Piece
function Writer:custom(name, children, properties, input, output)
  if children[1] then
    self:note('the custom node "%s" has children, which a host act cannot run; a sequence of '
      .. "them stands in its place%s", name,
      next(properties) and ", without " .. self:literal(properties):gsub("\n *", " ") or "")
    return self:list("wits.sequence", children, { name = name })
  elseif code.length(properties) > 0 then
    self:refuse("its properties are a list; each needs a name")
  end
  local items = { code.quote(name), self:literal(properties), self:literal(input or {}),
    self:literal(output or {}) }
  while items[#items] == "{}" do
    items[#items] = nil
  end
  return self:leaf(items[2] and ("host(%s)"):format(table.concat(items, ", "))
    or "host " .. items[1], { lasts = true })
end

---@param name string the brain's
---@param description string?
---@param root wits.behavior3.Piece
---@return string
function Writer:script(name, description, root)
  local fields = { "name = " .. code.quote(name) }
  fields[#fields + 1] = self.open and "open = true" or nil
  fields[#fields + 1] = next(self.blackboard) and "blackboard = " .. self:literal(self.blackboard)
  fields[#fields + 1] = root.comment .. "root = " .. root.text

  local blocks = { code.comment(("Converted from the behavior3 tree %s."):format(name))
    .. code.comment(description or "") .. table.concat(self.unsaid)
    .. 'local wits = require "wits"' }
  self.used.reticking_priority = self.used.reticking_priority or self.used.reticking_sequence
  for _, helper in ipairs(options.names(helpers)) do
    blocks[#blocks + 1] = self.used[helper] and helpers[helper].source
  end
  blocks[#blocks + 1] = self.parts[1] and "local tree = {}"
  table.move(self.parts, 1, #self.parts, #blocks + 1, blocks)
  blocks[#blocks + 1] = "return wits.brain {\n" .. code.indent(table.concat(fields, ",\n"))
    .. ",\n}\n"
  local script = table.concat(blocks, "\n\n")
  for line in script:gmatch "[^\n]+" do
    if #line > MAX_LINE then
      return "-- luacheck: no max line length\n" .. script
    end
  end
  return script
end

return Writer
