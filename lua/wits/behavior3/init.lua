-- Converts a decoded behavior3 tree to a script, and runs that for its brain. `wits import` prints
-- the script, and `wits.behavior3` returns the brain.
local Writer = require "wits.behavior3.writer"
local options = require "wits.options"

local behavior3 = {}

---@class wits.behavior3.Conversion
---@field script string
---@field brain wits.Brain
---@field notes string[] what is not kept

---@param out wits.behavior3.Writer
---@param data any
---@param given wits.Behavior3Options
---@return string script
local function write(out, data, given)
  if type(data) == "table" and type(data.data) == "table" and not data.root then
    data = data.data -- the classic editor's own file, around its export
  end
  if type(data) == "table" and (data.trees or data.nodes) then
    return require "wits.behavior3.classic"(out, data, given)
  elseif type(data) ~= "table" or type(data.root) ~= "table" then
    out:refuse('this is no behavior3 tree: it has no "root" node, "nodes" or "trees"')
  end
  return require "wits.behavior3.nested"(out, data, given)
end

---@param data any
---@param given wits.Behavior3Options
---@return wits.behavior3.Conversion?
---@return string? mistake
function behavior3.convert(data, given)
  local out = Writer.new(given.name or "behavior3")
  local written, script = pcall(write, out, data, given)
  if not written then
    return nil, type(script) == "table" and script.mistake or error(script, 0)
  end
  local chunk, problem = load(script, ("=%s (converted)"):format(out.name), "t")
  if chunk then
    local made, brain = pcall(chunk)
    if made then
      return { script = script, brain = brain, notes = out.notes }
    end
    problem = brain
  end
  return nil, tostring(problem)
end

---@param where string
---@param data any
---@param given any
---@return wits.Brain?
---@return string[]|string notes or the mistake
function behavior3.load(where, data, given)
  options.check(where, "wits.behavior3: the decoded tree", data, "table")
  local conversion, mistake = behavior3.convert(data, options.read(where, "wits.behavior3",
    options.or_none(given), { name = "name", tree = "name", subtree = "function" }))
  if not conversion then
    return nil, mistake --[[@as string]]
  end
  return conversion.brain, conversion.notes
end

return behavior3
