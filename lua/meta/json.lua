---@meta wits.cli.json

---Reads JSON for the command. Not public.
local json = {}

---Absent if the command was built without Jansson. A null is nil.
---@param text string an object or a list
---@return any value
---@return string? problem as "line:column: what"
function json.decode(text) end

return json
