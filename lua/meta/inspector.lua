---@meta wits.cli.inspector

---The live inspector of <wits/inspect.h>, for the command. Not public.
---@class wits.cli.Inspector
---@field open? fun(world: wits.World, title: string, port: integer): wits.cli.Server?, string
---It begins paused. The text is its address, or else the problem. A build may lack this function.
local inspector = {}

---@class wits.cli.Server
local Server = {}

---@return boolean tick the game is not paused
function Server:serve() end

function Server:close() end

return inspector
